// Converts between JavaScript's values and the words of the C interface.

/** @typedef {import("./types").Schema} Schema */
/** @typedef {import("./types").Variable} Variable */
/** @typedef {import("./types").Type} Type */
/** @typedef {import("./types").Value} Value */

const FIXED_ONE = 1_000_000n;
/** A number keeps any 15 decimal digits. */
const EXACT_MILLIONTHS = 10n ** 15n;
const floatView = new Float32Array(1);
const bitsView = new Uint32Array(floatView.buffer);

/** @param {bigint} word @returns {number | bigint} */
export function toInt(word) {
  return Number.isSafeInteger(Number(word)) ? Number(word) : word;
}

/** @param {bigint} millionths @returns {number | string} */
function toFixed(millionths) {
  const size = millionths < 0n ? -millionths : millionths;
  if (size < EXACT_MILLIONTHS) return Number(millionths) / 1e6;
  const places = String(size % FIXED_ONE).padStart(6, "0").replace(/0{1,5}$/, "");
  return `${millionths < 0n ? "-" : ""}${size / FIXED_ONE}.${places}`;
}

/** @param {unknown} value @returns {bigint | undefined} */
function parseWhole(value) {
  if (typeof value === "bigint") return value;
  return typeof value === "number" && Number.isSafeInteger(value) ? BigInt(value) : undefined;
}

/** @param {unknown} value @returns {bigint | undefined} */
function parseMillionths(value) {
  if (!["number", "bigint", "string"].includes(typeof value)) return undefined;
  const parts = /^(-?\d+)(?:\.(\d{1,6}))?$/.exec(typeof value === "number" ? value.toFixed(6) : String(value));
  return parts ? BigInt(parts[1] + (parts[2] ?? "").padEnd(6, "0")) : undefined;
}

/** @param {unknown} value @returns {bigint | undefined} */
function parseFloatBits(value) {
  if (typeof value !== "number") return undefined;
  floatView[0] = value;
  return BigInt(bitsView[0]);
}

/** @param {Type} type @returns {number} */
export function wordsOf(type) {
  if (type.kind === "array") return type.length * wordsOf(type.element);
  if (type.kind === "record") return type.words;
  return type.kind === "void" ? 0 : 1;
}

/** @param {Variable[]} variables @returns {number} */
export function wordsOfAll(variables) {
  return variables.reduce((sum, variable) => sum + wordsOf(variable.type), 0);
}

/**
 * Where a value is among words, which are laid out leaf by leaf: an array of records holds all its first fields, then
 * all its second ones. The value is number `index` of `outer` values that are laid out together from word `base`.
 */
class Part {
  constructor(base = 0, outer = 1, index = 0) {
    this.base = base;
    this.outer = outer;
    this.index = index;
  }

  /** The word that holds a scalar. */
  get position() {
    return this.base + this.index;
  }

  /** @param {number} length @param {number} at */
  element(length, at) {
    return new Part(this.base, this.outer * length, this.index * length + at);
  }

  /** @param {number} offset The words of the fields before it. */
  member(offset) {
    return new Part(this.base + this.outer * offset, this.outer, this.index);
  }

  /** @param {Variable[]} fields @returns {Part[]} */
  members(fields) {
    let offset = 0;
    return fields.map(({ type }) => {
      const part = this.member(offset);
      offset += wordsOf(type);
      return part;
    });
  }
}

/** @param {string} name @param {string} wanted @param {unknown} value */
function wrongType(name, wanted, value) {
  const isObject = typeof value === "object" && value !== null;
  const given = Array.isArray(value) ? "an array" : isObject ? "an object" : String(value);
  return new TypeError(`${name} must be of type ${wanted}, not ${given}`);
}

export class Codec {
  #enums;
  #records;

  /** @param {Schema} schema */
  constructor(schema) {
    this.#enums = new Map(schema.enums.map(({ name, members }) => [name, members]));
    this.#records = new Map(schema.records.map(({ name, fields }) => [name, fields]));
  }

  /** @param {{name: string}} type */
  #members({ name }) {
    return this.#enums.get(name) ?? [];
  }

  /** @param {{name: string}} type */
  #fields({ name }) {
    return this.#records.get(name) ?? [];
  }

  /** @param {Type} type @param {BigInt64Array} words @returns {Value} */
  decode(type, words, part = new Part()) {
    const word = words[part.position];
    switch (type.kind) {
      case "void":
        return null;
      case "int":
        return toInt(word);
      case "fixed":
        return toFixed(word);
      case "float":
        bitsView[0] = Number(word);
        return floatView[0];
      case "bool":
        return word !== 0n;
      case "enum":
        return this.#members(type)[Number(word)];
      case "reference":
        return word === 0n ? null : toInt(word);
      case "array":
        return Array.from({ length: type.length }, (_, at) =>
          this.decode(type.element, words, part.element(type.length, at)));
      case "record":
        return this.decodeAll(this.#fields(type), words, part);
    }
  }

  /** @param {Variable[]} variables @param {BigInt64Array} words @returns {Record<string, Value>} */
  decodeAll(variables, words, part = new Part()) {
    const parts = part.members(variables);
    return Object.fromEntries(variables.map(({ name, type }, index) => [name, this.decode(type, words, parts[index])]));
  }

  /**
   * Throws a TypeError that starts with `name` if the value is not of the type.
   * @param {Type} type @param {unknown} value @param {string} name @param {bigint[]} words @returns {bigint[]}
   */
  encode(type, value, name, words = [], part = new Part()) {
    /** @param {bigint | undefined} word */
    const store = (word, wanted = String(type.kind)) => {
      if (word === undefined || BigInt.asIntN(64, word) !== word) throw wrongType(name, wanted, value);
      words[part.position] = word;
      return words;
    };
    switch (type.kind) {
      case "void":
        return words;
      case "int":
        return store(parseWhole(value));
      case "fixed":
        return store(parseMillionths(value));
      case "float":
        return store(parseFloatBits(value));
      case "bool":
        return store(typeof value === "boolean" ? BigInt(value) : undefined);
      case "enum": {
        const position = this.#members(type).findIndex((member) => member === value);
        return store(position < 0 ? undefined : BigInt(position), type.name);
      }
      case "reference":
        return store(value === null ? 0n : parseWhole(value));
      case "array": {
        const items = /** @type {unknown[]} */ (value);
        if (!(Array.isArray(value) || ArrayBuffer.isView(value)) || items.length !== type.length) {
          throw new TypeError(`${name} must be an array of ${type.length}`);
        }
        for (let at = 0; at < type.length; at++) {
          this.encode(type.element, items[at], `${name}[${at}]`, words, part.element(type.length, at));
        }
        return words;
      }
      case "record":
        return this.#encodeFields(type.name, this.#fields(type), value, name, words, part);
    }
  }

  /**
   * @param {string} owner @param {Variable[]} fields @param {unknown} value @param {string} name
   * @param {bigint[]} words @param {Part} part
   */
  #encodeFields(owner, fields, value, name, words, part) {
    if (typeof value !== "object" || value === null || Array.isArray(value)) throw wrongType(name, owner, value);
    const stray = Object.keys(value).find((key) => !fields.some((field) => field.name === key));
    if (stray !== undefined) throw new TypeError(`${name} has ${stray}, which is not a field of ${owner}`);
    const parts = part.members(fields);
    fields.forEach((field, index) =>
      this.encode(field.type, Reflect.get(value, field.name), `${name}.${field.name}`, words, parts[index]));
    return words;
  }

  /** @param {string} callee @param {Variable[]} parameters @param {unknown[]} values @returns {bigint[]} */
  encodeAll(callee, parameters, values) {
    if (values.length !== parameters.length) {
      const names = parameters.map(({ name }) => name).join(", ");
      throw new TypeError(`${callee} takes (${names}), but was given ${values.length}`);
    }
    /** @type {bigint[]} */
    const words = [];
    const parts = new Part().members(parameters);
    parameters.forEach(({ name, type }, index) => this.encode(type, values[index], name, words, parts[index]));
    return words;
  }

  /**
   * Each scalar field with the arrays around it: a path such as `stats.attack`, its first word, and how many it has.
   * @param {Variable[]} variables @returns {{name: string, first: number, count: number}[]}
   */
  leaves(variables, prefix = "", part = new Part()) {
    return part.members(variables).flatMap((member, index) => {
      let { type } = variables[index];
      for (; type.kind === "array"; type = type.element) member = member.element(type.length, 0);
      const name = prefix + variables[index].name;
      if (type.kind === "record") return this.leaves(this.#fields(type), `${name}.`, member);
      return { name, first: member.base, count: member.outer };
    });
  }
}
