// What one player can see of the world just now. The player's view reads nothing else, so it cannot show a secret.
import { RelError } from "../../wasm/instance.mjs";
import { HIDDEN } from "./words.mjs";
/** @import { AnyWorld, Id, Player, Schema, Value, Values } from "../../wasm/types.js" */
/** @import { Scalar } from "./types.mjs" */

/** @typedef {{ id: Id, type: string, fields: Values }} Thing */

export class Sight {
  #world;
  #schema;
  #view;

  /** A null `viewer` sees everything. @param {Schema} schema @param {AnyWorld} world @param {Player | null} viewer */
  constructor(schema, world, viewer) {
    this.#world = world;
    this.#schema = schema;
    this.#view = schema.hasSecrets && viewer !== null ? world.view(viewer) : undefined;
  }

  /**
   * A constant, global or formula; undefined if it is withheld or faults.
   * @param {string} name @returns {Value | undefined}
   */
  value(name) {
    const constant = this.#schema.constants.find((each) => each.name === name);
    if (constant) return constant.value;
    if (this.#view)
      return Object.entries({ ...this.#view.globals, ...this.#view.formulas }).find(([key]) => key === name)?.[1];
    const { globals, functions } = this.#schema;
    const formulas = functions.filter(({ owner, parameters }) => owner === null && parameters.length === 0);
    try {
      return [...globals, ...formulas].some((each) => each.name === name) ? this.#world.read(name) : undefined;
    } catch (error) {
      if (error instanceof RelError) return undefined;
      throw error;
    }
  }

  /** @param {string} type */
  count(type) {
    return this.#view ? this.things(type, Infinity).length : this.#world.count(type);
  }

  /** The oldest. @param {string} type @param {number} most @returns {Thing[]} */
  things(type, most) {
    if (this.#view) return this.#view.objects.filter((thing) => thing.type === type).slice(0, most);
    return this.#world
      .list(type)
      .slice(0, most)
      .map((id) => ({ id, type, fields: this.#world.object(id) ?? {} }));
  }

  /** @param {Id} id @returns {Thing | undefined} */
  thing(id) {
    if (this.#view) return this.#view.objects.find((thing) => thing.id === id);
    const type = this.#world.typeOf(id);
    return type === null ? undefined : { id, type, fields: this.#world.object(id) ?? {} };
  }

  /**
   * One number of each object: an enum's position, and NaN if it is hidden.
   * @param {string} table @param {Scalar} scalar
   */
  numbers(table, { field, element, type }) {
    if (this.#view) {
      const members = this.#schema.enums.find(({ name }) => type.kind === "enum" && name === type.name)?.members;
      return Float64Array.from(this.things(table, Infinity), ({ fields }) => {
        const whole = field
          .split(".")
          .reduce((part, name) => Reflect.get(Object(part), name), /** @type {Value} */ (fields));
        const value = Array.isArray(whole) ? whole[element] : whole;
        return value === HIDDEN ? NaN : members ? members.indexOf(String(value)) : Number(value);
      });
    }
    const numbers = new Float64Array(this.#world.count(table));
    const { data, stride, count, live } = this.#world.column(table, field, element);
    const unit = type.kind === "fixed" ? 1e-6 : 1;
    for (let row = 0, found = 0; row < count; row++) {
      if (live[row]) numbers[found++] = Number(data[row * stride]) * unit;
    }
    return numbers;
  }
}
