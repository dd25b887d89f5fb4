// Draws a board: its layers from the bottom up, then its markers and objects, with a legend.
import { card, colourVariable, docNote, element, rebuilt } from "./dom.mjs";
import { constantOf } from "./layers.mjs";
import { membersOf, positionOf } from "./types.mjs";
import { HIDDEN, asTitle, distinctLabel, iconFor } from "./words.mjs";
/** @import { Value } from "../../wasm/types.js" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Board, BoardLayer } from "./layers.mjs" */
/** @import { Table } from "./table.mjs" */

const MOST_OBJECTS_ON_BOARD = 500;
const BLANK_MEMBERS = /^(empty|none|no|nothing|nobody|blank|floor|open|air|dead|off)$/;
const OWNER_NAMES = /^(colou?r|owner|side|team)s?$/;

/** @typedef {{ glyph: string, name: string, colour: string, note?: string, key?: string }} Mark */

/** @param {string} name @param {number} index */
function inkOf(name, index) {
  return name === "white" || name === "black" ? `--piece-${name}` : colourVariable(name, index);
}

/**
 * @param {Table} table
 * @param {Board} board @param {BoardLayer} layer @param {Value} value @returns {Mark | undefined}
 */
function markOf({ schema, words }, { layers }, layer, value) {
  const { name, cell } = layer;
  const depth = layers.indexOf(layer);
  if (value === HIDDEN) return { glyph: HIDDEN, name: "Hidden", colour: "--muted" };
  if (cell.kind === "enum") {
    const member = String(value);
    const members = membersOf(schema, cell)?.filter((each) => !BLANK_MEMBERS.test(each)) ?? [];
    if (!members.includes(member)) return undefined;
    const { title, facts, prose } = words.member(cell.name, member);
    const iconOf = (/** @type {string} */ each) => words.member(cell.name, each).icon ?? iconFor(each);
    const isColour = inkOf(member, 0) !== inkOf("", 0) || member === "blue";
    const isOwn = members.every((other) => other === member || iconOf(other) !== iconOf(member));
    const glyph = (isOwn ? iconOf(member) : undefined) ?? (isColour ? "●" : distinctLabel(member, members));
    return {
      glyph,
      name: title,
      colour: inkOf(member, members.indexOf(member) + 3 * depth),
      note: [...facts, ...prose].join(", "),
    };
  }
  if (!value) return undefined;
  const isFlag =
    cell.kind === "bool" || (cell.kind === "int" && (cell.high === 1 || (layer.isConstant && value === 1)));
  if (!isFlag) return { glyph: words.value(cell, value), name: "", colour: "--text" };
  const glyph =
    iconFor(name) ??
    (layers.length === 1
      ? "●"
      : distinctLabel(
          name,
          layers.map((each) => each.name),
        ));
  return { glyph, name: asTitle(name), colour: /wall/i.test(name) ? "--muted" : colourVariable("", depth) };
}

/** What is on each square, from the bottom up. @param {Table} table @param {Board} board */
export function marksOn(table, board) {
  const { sight, schema } = table;
  const { rows, columns, layers, markers } = board;
  /** @type {Mark[][]} */
  const squares = Array.from({ length: rows * columns }, () => []);
  const cellsOf = (/** @type {BoardLayer} */ { name }) => {
    const whole = sight.value(name) ?? [];
    const spread = (/** @type {Value} */ part, /** @type {number} */ length) =>
      Array.isArray(part) ? part : Array(length).fill(part);
    return spread(whole, rows * columns)
      .flatMap((part) => (Array.isArray(part) || board.isFlat ? part : spread(part, columns)))
      .slice(0, rows * columns);
  };
  const owners =
    layers.length > 1 ? layers.find(({ name, cell }) => OWNER_NAMES.test(name) && cell.kind === "enum") : undefined;
  const owned = owners ? cellsOf(owners).map(String) : [];
  for (const layer of layers.filter((each) => each !== owners)) {
    cellsOf(layer).forEach((value, at) => {
      const mark = markOf(table, board, layer, value);
      if (mark && owners && !layer.isConstant) {
        mark.colour = inkOf(owned[at], membersOf(schema, owners.cell)?.indexOf(owned[at]) ?? 0);
        mark.name = `${asTitle(owned[at])} ${mark.name.toLowerCase()}`;
      }
      if (mark) squares[at].push(mark);
    });
  }
  const place = (/** @type {number[]} */ [column, row], /** @type {Mark} */ mark) =>
    column >= 0 && column < columns && squares[row * columns + column]?.push(mark);
  markers.forEach(({ name, squares: read }, index) => {
    const glyph =
      iconFor(name) ??
      (/^(at|pos|position)$/.test(name)
        ? "☺"
        : distinctLabel(
            name,
            markers.map((each) => each.name),
          ));
    const mark = {
      glyph,
      name: glyph === "☺" ? "You" : asTitle(name),
      colour: colourVariable("", layers.length + index),
    };
    for (const square of read((each) => sight.value(each))) place(square, mark);
  });
  for (const [index, type] of board === table.boards[0] ? typesOnBoard(table).entries() : []) {
    const [xs, ys] = (positionOf(schema, type) ?? []).map((scalar) => sight.numbers(type.name, scalar));
    sight.things(type.name, MOST_OBJECTS_ON_BOARD).forEach((thing, at) => {
      const species = table.speciesOf(type.name);
      const name = String(species ? thing.fields[species.name] : type.name);
      const glyph =
        iconFor(name) ??
        distinctLabel(
          name,
          (species && membersOf(schema, species.type)) ?? schema.objectTypes.map((each) => each.name),
        );
      place([xs[at], ys[at]], {
        glyph,
        name: asTitle(name),
        colour: colourVariable("", index + 1),
        key: `object ${thing.id}`,
      });
    });
  }
  return squares;
}

/** The types whose objects stand on the squares of the first board. @param {Table} table */
export function typesOnBoard({ schema, boards }) {
  const placed = schema.objectTypes.filter((type) => positionOf(schema, type));
  const isOnSquares = placed.every((type) => positionOf(schema, type)?.[0].type.kind === "int");
  return boards.length > 0 && isOnSquares ? placed : [];
}

/** @param {Mark} mark */
function glyphNode({ glyph, colour }) {
  const node = element("span", { className: `glyph${[...glyph].length > 2 ? " small" : ""}` }, glyph);
  node.style.color = `var(${colour})`;
  node.classList.toggle("outlined", colour.startsWith("--piece"));
  return node;
}

/** @param {Table} table @param {Board} board @returns {Panel} */
export function boardPanel(table, board) {
  const { rows, columns, layers } = board;
  const rowsGoUp = constantOf(table.schema, "ROWS_GO_UP") === true;
  const isPlayedOn = board === table.boards[0];
  const grid = element("div", { className: "squares" });
  grid.style.setProperty("--rows", String(rows));
  grid.style.setProperty("--columns", String(columns));
  /** The key that a click on each square picks. @type {string[]} */
  const keys = [];
  const cells = Array.from({ length: rows * columns }, (_, at) => {
    const [column, row] = [at % columns, Math.floor(at / columns)];
    const cell = element("button", { type: "button", className: `square${(row + column) % 2 ? "" : " dark"}` });
    cell.dataset.key = `square ${at}`;
    cell.onclick = () => table.pick(keys[at]);
    return { cell, column, row, drawn: "" };
  });
  grid.append(...cells.slice().sort((a, b) => (rowsGoUp ? b.row - a.row : 0)).map(({ cell }) => cell));
  const legend = rebuilt(element("p", { className: "row legend" }));
  /** It only grows, so that it does not shake. @type {Map<string, Mark>} */
  const known = new Map();
  const main = layers.find(({ isConstant }) => !isConstant) ?? layers[0];
  return {
    node: card(
      isPlayedOn ? "Board" : asTitle(main.name),
      docNote(main.doc),
      element("div", { className: "frame" }, grid),
      legend.node,
    ),
    refresh() {
      const lit = isPlayedOn ? table.picker.lit() : new Set();
      marksOn(table, board).forEach((marks, at) => {
        const square = cells[at];
        const own = [
          `square ${at}`,
          `column ${square.column}`,
          `row ${square.row}`,
          ...marks.flatMap(({ key }) => key ?? []),
        ];
        keys[at] = own.find((key) => lit.has(key)) ?? own[0];
        const isPicked = isPlayedOn && table.picker.picked.some(({ key }) => own.includes(key));
        const drawing = JSON.stringify([marks, lit.has(keys[at]), isPicked]);
        if (drawing === square.drawn) return;
        square.drawn = drawing;
        const place = isPlayedOn
          ? table.nameOfChoice(own[0], { kind: "int" }, at)
          : `${square.column + 1}/${square.row + 1}`;
        square.cell.ariaLabel = square.cell.title = [place, ...marks.map(({ name, glyph }) => name || glyph)].join(
          ", ",
        );
        square.cell.tabIndex = lit.has(keys[at]) || isPicked ? 0 : -1;
        square.cell.classList.toggle("lit", lit.has(keys[at]));
        square.cell.classList.toggle("picked", isPicked);
        square.cell.replaceChildren(...marks.map(glyphNode));
        for (const mark of marks) if (mark.name) known.set(mark.name, mark);
      });
      legend.show(known.size, () =>
        [...known.values()].map((mark) =>
          element("span", {}, glyphNode(mark), ` ${mark.name}`, mark.note ? ` (${mark.note})` : ""),
        ),
      );
    },
  };
}
