// Converts between JavaScript's values and the words of the C interface.

/** @typedef {import("./types").Schema} Schema */
/** @typedef {import("./types").Slot} Slot */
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

/** @param {Type} type @returns {number} */
export function wordsOf(type) {
  if (type.kind === "array") return type.length * wordsOf(type.element);
  return type.kind === "void" ? 0 : 1;
}

/** @param {Slot[]} slots @returns {number} */
export function wordsOfSlots(slots) {
  return slots.reduce((sum, slot) => sum + wordsOf(slot.type), 0);
}

export class Codec {
  /** @param {Schema} schema */
  constructor(schema) {
    this.members = new Map(schema.enums.map((declared) => [declared.name, declared.members]));
  }

  /** @param {Type} type @param {Iterator<bigint>} words @returns {Value} */
  decode(type, words) {
    if (type.kind === "array") return Array.from({ length: type.length }, () => this.decode(type.element, words));
    const word = words.next().value;
    switch (type.kind) {
      case "fixed":
        return toFixed(word);
      case "float":
        bitsView[0] = Number(word);
        return floatView[0];
      case "bool":
        return word !== 0n;
      case "enum":
        return this.members.get(type.name)?.[Number(word)] ?? null;
      case "reference":
        return word === 0n ? null : toInt(word);
      default:
        return toInt(word);
    }
  }

  /** @param {Slot[]} slots @param {Iterator<bigint>} words @returns {Record<string, Value>} */
  decodeSlots(slots, words) {
    return Object.fromEntries(slots.map((slot) => [slot.name, this.decode(slot.type, words)]));
  }

  /**
   * Appends to `words`, and returns them.
   * @param {Type} type @param {unknown} value @param {string} name @param {bigint[]} words @returns {bigint[]}
   */
  encode(type, value, name, words = []) {
    if (type.kind === "array") {
      const items = /** @type {unknown[]} */ (value);
      if (!(Array.isArray(value) || ArrayBuffer.isView(value)) || items.length !== type.length) {
        throw new TypeError(`${name} must be an array of ${type.length}`);
      }
      items.forEach((item, index) => this.encode(type.element, item, `${name}[${index}]`, words));
      return words;
    }
    const word = this.encodeScalar(type, value);
    if (word === undefined || BigInt.asIntN(64, word) !== word) {
      const wanted = type.kind === "enum" ? type.name : type.kind;
      throw new TypeError(`${name} must be of type ${wanted}, not ${String(value)}`);
    }
    words.push(word);
    return words;
  }

  /** @param {Type} type @param {unknown} value @returns {bigint | undefined} */
  encodeScalar(type, value) {
    switch (type.kind) {
      case "fixed":
        return parseMillionths(value);
      case "float":
        if (typeof value !== "number") return undefined;
        floatView[0] = value;
        return BigInt(bitsView[0]);
      case "bool":
        return typeof value === "boolean" ? BigInt(value) : undefined;
      case "enum": {
        const position = this.members.get(type.name)?.indexOf(/** @type {string} */ (value)) ?? -1;
        return position < 0 ? undefined : BigInt(position);
      }
      case "reference":
        return value === null ? 0n : parseWhole(value);
      default:
        return parseWhole(value);
    }
  }

  /** @param {string} callee @param {Slot[]} slots @param {unknown[]} values @returns {bigint[]} */
  encodeSlots(callee, slots, values) {
    if (values.length !== slots.length) {
      const names = slots.map((slot) => slot.name).join(", ");
      throw new TypeError(`${callee} takes (${names}), but was given ${values.length}`);
    }
    /** @type {bigint[]} */
    const words = [];
    slots.forEach((slot, index) => this.encode(slot.type, values[index], slot.name, words));
    return words;
  }
}
