// The game being played: its world, the worlds that undo goes back to, and what it has said.
import { RelError } from "../../wasm/instance.mjs";
import { scalarOf, varietyField } from "./types.mjs";
/** @import { AnyGame, AnyWorld, Id, Value } from "../../wasm/types.js" */
/** @import { Scalar } from "./types.mjs" */

export const MOST_LOG_LINES = 200;
const MOST_STATUS_LINES = 3;
const MOST_UNDO_STEPS = 1000;
const MOST_UNDO_BYTES = 128 << 20;

/** Every change to the world goes through its console, so the page answers exactly as `relc run` does. */
export class Session {
  playing = false;
  /** The end of the game's last answer. @type {string[]} */
  status = [];
  /** Goes up when the world is replaced by an unrelated one. */
  games = 0;
  onChange = () => {};

  #game;
  #world;
  /** @type {AnyWorld[]} */
  #history = [];
  /** @type {string[]} */
  #news = [];

  /** Throws if the rules cannot make a world. @param {AnyGame} game */
  constructor(game) {
    this.#game = game;
    this.schema = game.schema;
    this.ticksAfterMoves = game.schema.ticks;
    this.#world = game.createWorld();
    this.#say(this.#world.output().map(({ text }) => text));
  }

  // Changing the world.

  /** @param {string[]} lines Each is run if the one before it was ok, and one undo takes them all back. */
  call(...lines) {
    this.#undoably(() => {
      /** @type {string[]} */
      let said = [];
      for (const line of lines) {
        if (line === ":tick" && line !== lines[0] && this.hasEnded()) break;
        const { status, text } = this.#world.console(line);
        said = said.concat(`> ${line}`, text.split("\n"));
        if (status !== "ok") break;
      }
      this.#say(said);
    });
  }

  /** @param {string} line */
  move(line) {
    this.call(line, ...(this.ticksAfterMoves && !this.playing ? [":tick"] : []));
  }

  /** For the clock: it keeps no undo step, logs only what is news, and leaves the redrawing to its caller. */
  tickQuietly() {
    if (this.hasEnded()) {
      this.playing = false;
      return;
    }
    const { status, text } = this.#world.console(":tick");
    const lines = text.trimEnd().split("\n");
    if (status === "ok" || lines[0] === this.status.at(-1)) lines.pop();
    this.#say(lines);
    if (status === "fault" || this.hasEnded()) this.playing = false;
  }

  togglePlay() {
    this.playing = !this.playing && !this.hasEnded();
    if (this.playing) this.#remember(this.#copy());
    this.onChange();
  }

  undo() {
    const earlier = this.#history.pop();
    if (earlier) {
      this.#world.free();
      this.#world = earlier;
    }
    this.playing = false;
    this.#say([earlier ? "undone" : "there is nothing to undo"]);
    this.onChange();
  }

  /** @param {bigint} seed */
  restart(seed) {
    this.#replace(() => {
      const fresh = this.#game.createWorld({ seed });
      this.#world.free();
      this.#world = fresh;
      this.#say([`a new game, with seed ${seed}`, ...fresh.output().map(({ text }) => text)]);
    });
  }

  /** @param {string} name @param {Uint8Array} bytes */
  load(name, bytes) {
    this.#replace(() => {
      this.#world.load(bytes);
      this.#say([`loaded ${name}`]);
    });
  }

  /** @param {() => void} replace */
  #replace(replace) {
    this.playing = false;
    this.#undoably(() => {
      replace();
      this.games++;
    });
  }

  /** @param {() => void} change */
  #undoably(change) {
    const before = this.#copy();
    try {
      change();
    } catch (error) {
      if (!(error instanceof RelError)) throw error;
      this.#say([`error: ${error.message}`]);
    }
    if (before?.hash() === this.#world.hash()) before.free();
    else this.#remember(before);
    this.onChange();
  }

  /** Undefined without memory: the game goes on, and has no undo. */
  #copy() {
    let copy;
    try {
      copy = this.#game.createWorld();
      copy.copyFrom(this.#world);
      return copy;
    } catch (error) {
      if (!(error instanceof RelError)) throw error;
      copy?.free();
      return undefined;
    }
  }

  /** @param {AnyWorld | undefined} world */
  #remember(world) {
    if (world) this.#history.push(world);
    const most = world ? Math.max(1, Math.min(MOST_UNDO_STEPS, MOST_UNDO_BYTES / world.memory())) : 0;
    while (this.#history.length > most) this.#history.shift()?.free();
  }

  /** @param {string[]} lines */
  #say(lines) {
    const said = lines.filter((line) => line !== "");
    this.#news = this.#news.concat(said).slice(-MOST_LOG_LINES);
    if (said.length === 0) return;
    const answers = said.filter((line) => line !== "ok" && !line.startsWith("> "));
    this.status = answers.length > 0 ? answers.slice(-MOST_STATUS_LINES) : ["ok"];
  }

  // Reading it.

  /** The lines said since the last time. */
  takeNews() {
    return this.#news.splice(0);
  }

  canUndo() {
    return this.#history.length > 0;
  }

  hasEnded() {
    return this.read("ended") === "true";
  }

  save() {
    return this.#world.saveJson();
  }

  /** A value as the console shows it, or its fault. @param {string} place */
  read(place) {
    return this.#world.console(place).text.trimEnd();
  }

  /** Why a call would not be ok, or nothing. @param {string} name @param {Value[]} values */
  obstacle(name, values) {
    const outcome = this.#world.dryRun(name, ...values);
    return outcome.status === "ok" ? "" : `${outcome.status}: ${outcome.message}`;
  }

  /** A null type stands for all types. @param {string | null} type */
  count(type) {
    return this.#tables(type).reduce((sum, { name }) => sum + this.#world.count(name), 0);
  }

  /** A null type stands for all types. @param {string | null} type @param {number} most @returns {Id[]} */
  ids(type, most, skip = 0) {
    const ids = this.#tables(type).flatMap(({ name, fields }) => {
      const field = fields.find((each) => scalarOf(each.type).kind !== "record");
      if (!field) return this.#world.list(name).slice(skip, skip + most);
      const column = this.#world.column(name, field.name);
      const found = [];
      for (let row = 0, seen = 0; row < column.count && found.length < most; row++) {
        if (column.live[row] && seen++ >= skip) found.push(column.ids[row]);
      }
      return found;
    });
    return ids.sort((left, right) => (left < right ? -1 : 1)).slice(0, most);
  }

  /** The member in an object's first enum, or nothing. @param {Id} id */
  varietyOf(id) {
    const [table] = this.#tables(this.#world.typeOf(id));
    const field = varietyField(table);
    return field ? this.read(`#${id}.${field.name}`) : "";
  }

  /** One number of each live object. @param {string} table @param {Scalar} scalar */
  numbers(table, { field, element, type }) {
    const numbers = new Float64Array(this.#world.count(table));
    const { data, stride, count, live } = this.#world.column(table, field, element);
    const unit = type.kind === "fixed" ? 1e-6 : 1;
    for (let row = 0, found = 0; row < count; row++) {
      if (live[row]) numbers[found++] = Number(data[row * stride]) * unit;
    }
    return numbers;
  }

  /** @param {string | null} type */
  #tables(type) {
    return this.schema.objectTypes.filter(({ name }) => type === null || name === type);
  }
}
