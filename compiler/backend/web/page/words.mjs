// Names and values as a player reads them.
/** @import { Schema, Type, Value } from "../../wasm/types.js" */

export const HIDDEN = "?";

/** For members and layers with these names. */
const ICONS = new Map(
  Object.entries({
    pawn: "♟\ufe0e",
    knight: "♞",
    bishop: "♝",
    rook: "♜",
    queen: "♛",
    king: "♚",
    wall: "▦",
    rock: "▲",
    water: "≈",
    tree: "♣",
    box: "▣",
    crate: "▣",
    goal: "◎",
    target: "◎",
    exit: "⚑",
    flag: "⚑",
    star: "★",
    gem: "◆",
    coin: "●",
    light: "☼",
    lit: "☼",
    player: "☺",
    hero: "☺",
    up: "↑",
    down: "↓",
    left: "←",
    right: "→",
    x: "✕",
    o: "◯",
  }),
);

/** `flame_imp` and `FlameImp` become "flame imp". @param {string} name */
export function inWords(name) {
  return (
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replace(/_+/g, " ")
      .trim()
      .toLowerCase() || name
  );
}

/** @param {string} name */
export function asTitle(name) {
  const [first, ...rest] = inWords(name);
  return first.toUpperCase() + rest.join("");
}

/** @param {string} name */
export function iconFor(name) {
  const plain = name.toLowerCase().replace(/_(at|pos|position)$/, "");
  return ICONS.get(plain) ?? ICONS.get(plain.replace(/s$/, "")) ?? ICONS.get(plain.replace(/es$/, ""));
}

/** The shortest start of `name` that no other has. @param {string} name @param {string[]} names */
export function distinctLabel(name, names) {
  for (let length = 1; length <= 3; length++) {
    const start = name.slice(0, length);
    if (names.every((other) => other === name || !other.startsWith(start))) return start;
  }
  return `${name[0]}${names.indexOf(name)}`;
}

/** @typedef {{ title: string, icon?: string, facts: string[], prose: string[] }} Description */

export class Glossary {
  #docs;
  /** Names an object. The table replaces it once there is a world to look at. @type {(id: Value) => string} */
  nameObject = String;

  /** @param {Schema} schema @param {[string, string][]} memberDocs */
  constructor(schema, memberDocs) {
    this.schema = schema;
    this.#docs = new Map(memberDocs);
  }

  /**
   * Its fields `name` and `icon` name it; other texts and its comment are prose.
   * @param {string} type @param {string} member
   */
  member(type, member) {
    const declared = this.schema.enums.find(({ name }) => name === type);
    const index = declared?.members.indexOf(member) ?? -1;
    /** @type {Description} */
    const description = { title: asTitle(member), facts: [], prose: [] };
    for (const field of index < 0 ? [] : (declared?.fields ?? [])) {
      const value = field.values[index];
      if (field.type.kind !== "text") description.facts.push(this.fact(field.name, field.type, value));
      else if (field.name === "name") description.title = String(value) || description.title;
      else if (field.name === "icon") description.icon = String(value) || description.icon;
      else description.prose.push(String(value));
    }
    description.prose.push(this.#docs.get(`${type}.${member}`) ?? "");
    return { ...description, facts: description.facts.filter(Boolean), prose: description.prose.filter(Boolean) };
  }

  /**
   * "cost 2"; or nothing, for a value that says nothing.
   * @param {string} name @param {Type} type @param {Value} value
   */
  fact(name, type, value) {
    const isBlank = [false, null, "nothing", "none"].includes(/** @type {string} */ (value));
    if (isBlank || (value === 0 && !/cost|price|health/.test(name)) || (Array.isArray(value) && value.length === 0))
      return "";
    return value === true ? inWords(name.replace(/^is_/, "")) : `${inWords(name)} ${this.value(type, value)}`;
  }

  /** @param {Type} type @param {Value} value @returns {string} */
  value(type, value) {
    if (value === HIDDEN) return HIDDEN;
    const parts = /** @type {Record<string, Value>} */ (value);
    switch (type.kind) {
      case "bool":
        return value ? "yes" : "no";
      case "enum":
        return this.member(type.name, String(value)).title;
      case "reference":
        return value === null ? "none" : this.nameObject(value);
      case "array":
      case "list": {
        const index = type.kind === "array" ? type.indexEnum : undefined;
        const members = this.schema.enums.find(({ name }) => name === index)?.members;
        const label = (/** @type {number} */ at) =>
          index && members ? `${this.member(index, members[at]).title} ` : "";
        return (
          Object.values(parts)
            .map((item, at) => label(at) + this.value(type.element, item))
            .join(", ") || "none"
        );
      }
      case "record":
        return this.#fields(this.schema.records.find(({ name }) => name === type.name)?.fields, parts);
      case "union": {
        if (typeof value === "string") return inWords(value);
        const [[which, fields]] = Object.entries(parts);
        const known = this.schema.unions
          .find(({ name }) => name === type.name)
          ?.cases.find(({ name }) => name === which);
        return `${inWords(which)} (${this.#fields(known?.fields, /** @type {Record<string, Value>} */ (fields))})`;
      }
      case "big":
        return String(value).includes("e")
          ? String(value).replace(/(\.\d{3})\d+/, "$1")
          : this.value({ kind: "fixed" }, value);
      case "fixed":
      case "float":
        return Number(value).toLocaleString("en", { maximumFractionDigits: Math.abs(Number(value)) < 1 ? 6 : 2 });
      case "int":
        return BigInt(String(value)).toLocaleString("en");
      case "text":
      case "void":
        return String(value ?? "");
    }
  }

  /** @param {{ name: string, type: Type }[] | undefined} fields @param {Record<string, Value>} values */
  #fields(fields, values) {
    return (fields ?? []).map(({ name, type }) => `${inWords(name)} ${this.value(type, values[name])}`).join(", ");
  }
}
