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
  const places = String(size % FIXED_ONE)
    .padStart(6, "0")
    .replace(/0{1,5}$/, "");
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
  if (type.kind === "list") return 2 + type.capacity * wordsOf(type.element);
  if (type.kind === "record" || type.kind === "union") return type.words;
  if (type.kind === "big") return 2;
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
  #unions;
  #texts;
  #bigs;

  /** @param {Schema} schema @param {Pick<import("./instance.mjs").Instance, "readBig" | "writeBig">} bigs */
  constructor(schema, bigs) {
    this.#texts = schema.texts;
    this.#bigs = bigs;
    this.#unions = new Map(
      schema.unions.map(({ name, cases }) => {
        let end = 1;
        return [
          name,
          cases.map((one) => ({ ...one, offset: (end += wordsOfAll(one.fields)) - wordsOfAll(one.fields) })),
        ];
      }),
    );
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

  /** Each has the offset of its first field. @param {{name: string}} type */
  #cases({ name }) {
    return this.#unions.get(name) ?? [];
  }

  /**
   * `words` is a copy, since a big's text may grow the memory.
   * @param {Type} type @param {BigInt64Array} words @returns {Value}
   */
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
          this.decode(type.element, words, part.element(type.length, at)),
        );
      case "record":
        return this.decodeAll(this.#fields(type), words, part);
      case "text":
        return this.#texts[Number(word)];
      case "big":
        return this.#bigs.writeBig([word, words[part.member(1).position]]);
      case "list": {
        const start = Number(words[part.member(1).position]);
        return Array.from({ length: Number(word) }, (_, at) =>
          this.decode(type.element, words, part.member(2).element(type.capacity, (start + at) % type.capacity)),
        );
      }
      case "union": {
        const { name, fields, offset } = this.#cases(type)[Number(word)];
        return fields.length === 0 ? name : { [name]: this.decodeAll(fields, words, part.member(offset)) };
      }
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
      case "text":
        return store(undefined);
      case "big": {
        const both = ["number", "bigint", "string"].includes(typeof value)
          ? this.#bigs.readBig(String(value))
          : undefined;
        words[part.member(1).position] = both?.[1] ?? 0n;
        return store(both?.[0]);
      }
      case "list": {
        const items = /** @type {unknown[]} */ (value);
        if (!(Array.isArray(value) || ArrayBuffer.isView(value)) || !(items.length <= type.capacity)) {
          throw new TypeError(`${name} must be an array of at most ${type.capacity}`);
        }
        for (let at = 0; at < items.length; at++) {
          this.encode(type.element, items[at], `${name}[${at}]`, words, part.member(2).element(type.capacity, at));
        }
        return store(BigInt(items.length));
      }
      case "union": {
        const entries = typeof value === "object" && value !== null ? Object.entries(value) : [[value, {}]];
        const position = this.#cases(type).findIndex((one) => entries.length === 1 && one.name === entries[0][0]);
        store(position < 0 ? undefined : BigInt(position), type.name);
        const { name: own, fields, offset } = this.#cases(type)[position];
        return this.#encodeFields(
          `${type.name}.${own}`,
          fields,
          entries[0][1],
          `${name}.${own}`,
          words,
          part.member(offset),
        );
      }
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
      this.encode(field.type, Reflect.get(value, field.name), `${name}.${field.name}`, words, parts[index]),
    );
    return words;
  }

  /** @param {string} callee @param {Variable[]} parameters @param {unknown[]} values @returns {bigint[]} */
  encodeAll(callee, parameters, values) {
    if (values.length !== parameters.length) {
      const names = parameters.map(({ name }) => name).join(", ");
      throw new TypeError(`${callee} takes (${names}), but was given ${values.length}`);
    }
    /** @type {bigint[]} */
    const words = new Array(wordsOfAll(parameters)).fill(0n);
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
      if (type.kind === "union") {
        const inside = this.#cases(type).map((one) =>
          this.leaves(one.fields, `${name}.${one.name}.`, member.member(one.offset)),
        );
        return [{ name: `${name}.case`, first: member.base, count: member.outer }, ...inside.flat()];
      }
      if (type.kind === "list") return { name: `${name}.length`, first: member.base, count: member.outer };
      return { name, first: member.base, count: member.outer };
    });
  }
}
