// Questions about the types in a game's schema.
/** @import { Callable, StructType, Schema, Type, Values, Variable } from "../../wasm/types.js" */

/** One number of an object. @typedef {{ field: string, element: number, type: Type }} Scalar */

/** @param {Type} type @returns {Type} */
export function scalarOf(type) {
  return type.kind === "array" ? scalarOf(type.element) : type;
}

/** Whether each of its innermost elements is one word, shown without a comma or a bracket. @param {Type} type */
export function isFlat(type) {
  return !["record", "union", "list", "text", "big"].includes(scalarOf(type).kind);
}

/** Of a record; undefined for any other type. @param {Schema} schema @param {Type} type */
export function fieldsOf(schema, type) {
  return type.kind === "record" ? schema.records.find(({ name }) => name === type.name)?.fields : undefined;
}

/**
 * The variables with each record replaced by its fields, at any depth, under names such as `stats.attack`.
 * @param {Schema} schema @param {Variable[]} variables @returns {Variable[]}
 */
export function spreadRecords(schema, variables) {
  return variables.flatMap((variable) => {
    const defaults = /** @type {Values | undefined} */ (variable.value);
    const fields = fieldsOf(schema, variable.type)?.map((field) =>
      ({ ...field, name: `${variable.name}.${field.name}`, value: defaults ? defaults[field.name] : field.value }));
    return fields ? spreadRecords(schema, fields) : variable;
  });
}

/** Of an enum or bool, or of the enum that indexes an array. @param {Schema} schema @param {Type} type */
export function membersOf(schema, type) {
  if (type.kind === "bool") return ["false", "true"];
  const name = type.kind === "enum" ? type.name : type.kind === "array" ? type.indexEnum : undefined;
  return schema.enums.find((declared) => declared.name === name)?.members;
}

/** As the source writes it. @param {Type} type @returns {string} */
export function typeName(type) {
  if (type.kind === "array") return `[${typeName(type.element)}; ${type.indexEnum ?? type.length}]`;
  if (type.kind === "list") return `[${typeName(type.element)}; ..=${type.capacity}]`;
  if ("name" in type) return type.name ?? "object";
  return type.kind === "int" && type.low !== undefined ? `${type.low}..=${type.high}` : type.kind;
}

/** @param {Schema} schema @param {Callable["kind"][]} kinds @param {string | null} owner */
export function callablesOf(schema, kinds, owner = null) {
  return schema.functions.filter((callable) => kinds.includes(callable.kind) && callable.owner === owner);
}

/** A formula, as if it were a global or field. @param {Callable} formula @returns {Variable} */
export function asVariable({ name, doc, result }) {
  return { name, doc, type: result };
}

/** The first enum, which tells objects apart in colours and labels. @param {StructType} table */
export function varietyField(table) {
  return table.fields.find(({ type }) => type.kind === "enum");
}

/**
 * Across and down, if the names of its fields say that it has a position.
 * @param {Schema} schema @param {StructType} table
 */
export function positionOf(schema, table) {
  const all = spreadRecords(schema, table.fields);
  const isPosition = (/** @type {string} */ name) => /(^|\.)(pos|position|location|at)$/i.test(name);
  const isNumber = (/** @type {Type} */ { kind }) => kind === "int" || kind === "fixed" || kind === "float";
  for (const { name, type } of all) {
    const isVector = type.kind === "array" && (type.length === 2 || type.length === 3) && isNumber(type.element);
    if (isVector && (isPosition(name) || isPosition(table.name))) {
      return [0, 1].map((element) => ({ field: name, element, type: type.element }));
    }
  }
  const records = table.fields.filter(({ name }) => isPosition(name) || isPosition(table.name));
  for (const prefix of ["", ...records.map(({ name }) => `${name}.`)]) {
    for (const names of [["x", "y"], ["column", "row"], ["col", "row"]]) {
      const fields = names.flatMap((axis) => all.filter(({ name, type }) => name === prefix + axis && isNumber(type)));
      if (fields.length === 2) return fields.map(({ name, type }) => ({ field: name, element: 0, type }));
    }
  }
  return undefined;
}
