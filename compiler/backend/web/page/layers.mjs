// Finds the boards among the declarations: arrays of one shape are layers of one board, and positions are its markers.
import { asVariable, callablesOf, fieldsOf, positionOf } from "./types.mjs";
/** @import { Schema, Type, Value, Variable } from "../../wasm/types.js" */

const MOST_SQUARES_ON_BOARD = 64 * 64;
const MAP_NAMES = /map|wall|goal|target|level|terrain|maze|board|grid|tile/i;
const AXIS_NAMES = [
  ["x", "y"],
  ["column", "row"],
  ["col", "row"],
];

/** @typedef {{ name: string, doc: string, cell: Type, isConstant: boolean }} BoardLayer */
/** `squares` reads its squares, each as `[column, row]`. */
/**
 * @typedef {{ name: string, uses: string[], squares: (read: (name: string) => Value | undefined) => number[][] }}
 * Marker
 */
/** @typedef {{ rows: number, columns: number, isFlat: boolean, layers: BoardLayer[], markers: Marker[] }} Board */

/** @param {Schema} schema @param {string} name */
export function constantOf(schema, name) {
  return schema.constants.find((constant) => constant.name === name)?.value;
}

/** @param {Schema} schema @param {Type} type */
function shapeOf(schema, type) {
  const isCell = (/** @type {Type} */ { kind }) => ["int", "bool", "enum", "fixed"].includes(kind);
  if (type.kind !== "array" || type.indexEnum) return undefined;
  const inner = type.element;
  if (inner.kind === "array") {
    const isGrid = isCell(inner.element) && !inner.indexEnum && type.length > 1 && inner.length > 2;
    return isGrid ? { rows: type.length, columns: inner.length, isFlat: false, cell: inner.element } : undefined;
  }
  const given = Number(constantOf(schema, "COLUMNS") ?? constantOf(schema, "WIDTH"));
  const columns = type.length > given && type.length % given === 0 ? given : Math.sqrt(type.length);
  const isBoard = isCell(inner) && Number.isInteger(columns) && columns > 2;
  return isBoard ? { rows: type.length / columns, columns, isFlat: true, cell: inner } : undefined;
}

/** Whether it is the range of so many indexes. @param {Type} type @param {number} length */
export function spans(type, length) {
  return type.kind === "int" && Number(type.low) === 0 && Number(type.high) === length - 1;
}

/**
 * How to read one position of this type, if it is one.
 * @param {Schema} schema @param {Board} board @param {Type} type
 */
function squareReader(schema, { rows, columns, isFlat }, type) {
  if (isFlat && spans(type, rows * columns)) {
    return (/** @type {Value} */ at) => [Number(at) % columns, Math.floor(Number(at) / columns)];
  }
  const names = fieldsOf(schema, type)?.map(({ name }) => name) ?? [];
  const isPair = type.kind === "array" && type.length === 2 && type.element.kind === "int" && !type.indexEnum;
  const axes = isPair ? ["0", "1"] : AXIS_NAMES.find((pair) => pair.every((name) => names.includes(name)));
  return axes && ((/** @type {Value} */ at) => axes.map((axis) => Number(Reflect.get(Object(at), axis))));
}

/** @param {Schema} schema @param {Board} board @param {Variable} variable @returns {Marker[]} */
function markersIn(schema, board, { name, type }) {
  const one = squareReader(schema, board, type);
  if (one) return [{ name, uses: [name], squares: (read) => [one(read(name) ?? NaN)] }];
  const isMany = type.kind === "list" || (type.kind === "array" && !type.indexEnum && !shapeOf(schema, type));
  const each = isMany ? squareReader(schema, board, type.element) : undefined;
  if (each) return [{ name, uses: [name], squares: (read) => Object.values(read(name) ?? []).map(each) }];
  return AXIS_NAMES.flatMap(([across, down]) => {
    const stem = name.slice(0, -across.length);
    const isAcross = name.endsWith(across) && /^$|_$/.test(stem) && type.kind === "int";
    if (!isAcross || !schema.globals.some((other) => other.name === stem + down)) return [];
    const uses = [name, stem + down];
    return { name: stem.slice(0, -1) || "player", uses, squares: (read) => [uses.map((axis) => Number(read(axis)))] };
  });
}

/** @param {Schema} schema @returns {Board[]} */
export function findBoards(schema) {
  /** @type {Board[]} */
  const boards = [];
  const formulas = callablesOf(schema, ["formula"]).map(asVariable);
  for (const variable of [...schema.globals, ...formulas, ...schema.constants]) {
    const shape = shapeOf(schema, variable.type);
    if (!shape || shape.rows * shape.columns > MOST_SQUARES_ON_BOARD) continue;
    const isConstant = schema.constants.some((constant) => constant === variable);
    let board = boards.find(({ rows, columns }) => rows === shape.rows && columns === shape.columns);
    // Any other constant is a table of numbers, such as the worth of each square.
    const isFewValues = shape.cell.kind === "bool" || shape.cell.kind === "enum";
    if (isConstant && !MAP_NAMES.test(variable.name) && !isFewValues) continue;
    if (board?.layers.some(({ name }) => name === variable.name.toLowerCase())) continue;
    if (!board) boards.push((board = { ...shape, layers: [], markers: [] }));
    board.layers[isConstant ? "unshift" : "push"]({ ...variable, cell: shape.cell, isConstant });
  }
  const places = schema.constants.filter(({ name }) => /goal|target|exit|wall/i.test(name));
  for (const board of boards.slice(0, 1)) {
    board.markers = [...places, ...schema.globals].flatMap((variable) => markersIn(schema, board, variable));
  }
  return boards;
}

/**
 * The board that lies under the map, if objects have positions that fit it.
 * @param {Schema} schema @param {Board[]} boards
 */
export function groundOf(schema, [board]) {
  const positions = schema.objectTypes.flatMap((table) => positionOf(schema, table) ?? []);
  const isOnSquares = positions.every(({ type }) => type.kind === "int");
  const cell = Number(constantOf(schema, "CELL"));
  return board && positions.length > 0 && !isOnSquares && cell > 0 ? { board, cell } : undefined;
}
