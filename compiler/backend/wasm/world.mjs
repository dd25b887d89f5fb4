// Worlds and games. types.d.ts documents them.
import { RelError, STATUSES } from "./instance.mjs";
import { Codec, toInt, wordsOf, wordsOfAll } from "./values.mjs";

/** @typedef {import("./types").AnyWorld} AnyWorld */
/** @typedef {import("./types").Callable} Callable */
/** @typedef {import("./instance.mjs").Instance} WasmInstance */
/** @typedef {import("./types").Id} Id */
/** @typedef {import("./types").Outcome} Outcome */
/** @typedef {import("./types").Output} Output */
/** @typedef {import("./types").Value} AnyValue */

const [COMMIT, DRY_RUN, REPEAT] = [0, 1, 2];
const ELEMENT_ARRAYS = [
  Uint8Array,
  Int8Array,
  Uint16Array,
  Int16Array,
  Uint32Array,
  Int32Array,
  BigInt64Array,
  Float32Array,
];
const [OPTIONS_BYTES, ERROR_BYTES] = [32, 272];
const [ERASED, WRITTEN, GLOBAL_WRITTEN, CHANGE_BYTES] = [0, 2, 3, 32];

/** @param {number | bigint} bits @returns {string} */
function hexadecimal(bits) {
  return BigInt.asUintN(64, BigInt(bits)).toString(16).padStart(16, "0");
}

/** @param {Callable} callable @returns {boolean} */
function changesWorld(callable) {
  return callable.kind === "transaction" || callable.kind === "action";
}

/** @param {{name: string}[]} items @param {string} name @param {string} what @returns {number} */
function indexOfName(items, name, what) {
  const index = items.findIndex((item) => item.name === name);
  if (index < 0) throw new TypeError(`there is no ${what} named ${name}`);
  return index;
}

/** @template T @param {{name: string}[]} items @param {(name: string) => T} make @returns {Record<string, T>} */
function byName(items, make) {
  return Object.fromEntries(items.map((item) => [item.name, make(item.name)]));
}

/** @param {import("./types").Schema} schema @returns {import("./types").Player[]} */
function playersOf({ players, enums }) {
  if (players?.kind === "enum") return enums[indexOfName(enums, players.name, "enum")].members;
  if (players?.kind !== "int") return [0];
  return Array.from(
    { length: Number(players.high) - Number(players.low) + 1 },
    (_, seat) => Number(players.low) + seat,
  );
}

/** @implements {AnyWorld} */
class World {
  #game;
  #wasm;
  #handle;

  /** @param {Game} game @param {number} handle */
  constructor(game, handle) {
    this.#game = game;
    this.#wasm = game.wasm;
    this.#handle = handle;
    game.finaliser.register(this, handle, this);

    const readable = [...game.schema.constants, ...game.schema.globals, ...game.pure];
    this.do = byName(game.transactions, (name) => this.call.bind(this, name));
    this.check = byName(game.transactions, (name) => this.dryRun.bind(this, name));
    this.get = byName(readable, (name) => this.read.bind(this, name));
  }

  /** Calls a function of the C interface on this world. @param {string} name @param {(number | bigint)[]} args */
  #api(name, ...args) {
    const flag = this.#wasm.interruptFlags.get(this.#handle);
    if (flag) Atomics.store(flag, 0, 0);
    return this.#wasm.api[`game_world_${name}`](this.#liveHandle(), ...args);
  }

  #liveHandle() {
    if (this.#handle === 0) throw new TypeError("the world has been freed");
    return this.#handle;
  }

  /** @param {number} status */
  #orThrow(status) {
    if (status !== 0) throw new RelError(this.#wasm.failure(status, this.#api("error")));
  }

  /**
   * @param {Callable} callable @param {number} mode @param {unknown[]} args @param {bigint[]} more
   * @returns {Outcome}
   */
  #invoke(callable, mode, args, more = []) {
    const words = this.#game.codec.encodeAll(callable.name, callable.parameters, args).concat(more);
    const resultWords = wordsOf(callable.result);
    return this.#wasm.withWords(words, resultWords, (address) => {
      const result = address + 8 * words.length;
      const status = this.#api("call", callable.index, mode, address, result);
      if (status !== 0) return this.#wasm.failure(status, this.#api("error"));
      const value = mode === COMMIT && resultWords > 0 ? this.#decode(callable.result, result) : undefined;
      return { status: "ok", value, output: mode !== DRY_RUN && changesWorld(callable) ? this.output() : [] };
    });
  }

  /** @param {Callable} callable @param {unknown[]} args @returns {AnyValue} */
  #evaluate(callable, args) {
    const outcome = this.#invoke(callable, COMMIT, args);
    if (outcome.status !== "ok") throw new RelError(outcome);
    return outcome.value ?? null;
  }

  /** @param {import("./types").Type} type @param {number} address */
  #decode(type, address) {
    return this.#game.codec.decode(type, this.#wasm.words(address, wordsOf(type)).slice());
  }

  /** @param {string} name */
  #transaction(name) {
    return this.#game.transactions[indexOfName(this.#game.transactions, name, "transaction")];
  }

  /** @param {string} name */
  #type(name) {
    return indexOfName(this.#game.schema.objectTypes, name, "kind or relation");
  }

  /** @param {Id | null} id */
  #id(id) {
    return this.#game.codec.encode({ kind: "reference", name: null }, id, "id")[0];
  }

  /** @param {string} name @param {number[]} args @returns {Id[]} */
  #ids(name, ...args) {
    const count = this.#api(name, ...args, 0, 0);
    return this.#wasm.withWords([], count, (address) => {
      this.#api(name, ...args, address, count);
      return Array.from(this.#wasm.words(address, count), toInt);
    });
  }

  /** @param {string} name @param {AnyValue[]} args */
  call(name, ...args) {
    return this.#invoke(this.#transaction(name), COMMIT, args);
  }

  /** @param {string} name @param {AnyValue[]} args */
  dryRun(name, ...args) {
    return this.#invoke(this.#transaction(name), DRY_RUN, args);
  }

  /** @param {number | bigint} count @param {string} name @param {AnyValue[]} args */
  repeat(count, name, ...args) {
    const more = this.#game.codec.encode({ kind: "int" }, count, "count");
    return this.#invoke(this.#transaction(name), REPEAT, args, more);
  }

  /** @param {string} name @param {AnyValue[]} args */
  read(name, ...args) {
    const { schema, pure } = this.#game;
    const constant = schema.constants.find((variable) => variable.name === name);
    if (constant) return structuredClone(constant.value);
    const global = schema.globals.findIndex((variable) => variable.name === name);
    if (global < 0) return this.#evaluate(pure[indexOfName(pure, name, "global, constant, formula or fn")], args);
    const { type } = schema.globals[global];
    return this.#wasm.withWords([], wordsOf(type), (address) => {
      this.#orThrow(this.#api("read_global", global, address));
      return this.#decode(type, address);
    });
  }

  /** @param {number} move The address of a `rel_move`. */
  #move(move) {
    const [, nameAddress, address, size] = this.#wasm.members(move, 4);
    const { name, parameters } = this.#transaction(this.#wasm.string(nameAddress));
    const args = Object.values(this.#game.codec.decodeAll(parameters, this.#wasm.words(address, size)));
    return { name, args, text: this.#wasm.string(this.#api("move_text", move)) };
  }

  /**
   * Runs `body` with the address of the move as a `rel_move`.
   * @template T @param {import("./types").Move} move @param {(address: number) => T} body @returns {T}
   */
  #withMove({ name, args }, body) {
    const { index, parameters } = this.#transaction(name);
    const words = this.#game.codec.encodeAll(name, parameters, args);
    return this.#wasm.withWords(words, 2, (address) => {
      this.#wasm.members(address + 8 * words.length, 4).set([index, 0, address, words.length]);
      return body(address + 8 * words.length);
    });
  }

  /** @param {import("./types").Player} player @returns {number} */
  #seat(player) {
    if (!this.#wasm.api.game_world_view)
      throw new TypeError("the game has no players; build it with --console for bots and views");
    const seat = this.#game.players.indexOf(player);
    if (seat < 0) throw new TypeError(`there is no player ${player}`);
    return seat;
  }

  /** Calls a function whose last parameter takes a text. @param {string} name @param {number[]} args */
  #text(name, ...args) {
    return this.#wasm.withBytes(4, (out) => {
      this.#orThrow(this.#api(name, ...args, out));
      return this.#wasm.string(this.#wasm.members(out, 1)[0]);
    });
  }

  /** @param {import("./types").Player} [player] */
  moves(player) {
    return this.#wasm.withBytes(8, (out) => {
      this.#orThrow(
        player === undefined
          ? this.#api("moves", out, out + 4)
          : this.#api("seat_moves", this.#seat(player), out, out + 4),
      );
      const [first, count] = this.#wasm.members(out, 2);
      return Array.from({ length: count }, (_, index) => this.#move(first + 16 * index));
    });
  }

  /** @param {import("./types").Move} move */
  mover(move) {
    if (!this.#game.schema.players) return null;
    return this.#withMove(move, (address) =>
      this.#wasm.withBytes(4, (out) => {
        this.#orThrow(this.#api("mover", address, out));
        return this.#game.players[this.#wasm.members(out, 1)[0]] ?? null;
      }),
    );
  }

  isAsking() {
    return Boolean(this.#wasm.api.game_world_is_asking) && this.#api("is_asking") !== 0;
  }

  asked() {
    return this.isAsking() ? (this.#game.players[this.#api("asked")] ?? null) : null;
  }

  /** @param {import("./types").Player} player */
  view(player) {
    return JSON.parse(this.#text("view", this.#seat(player)));
  }

  /** @param {import("./types").Player} player */
  seenOutput(player) {
    return this.#text("seen_output", this.#seat(player)).split("\n").slice(0, -1);
  }

  /** @param {import("./types").Player} player @param {import("./types").Move} move */
  seenMove(player, move) {
    return this.#withMove(move, (address) => this.#text("seen_move", this.#seat(player), address));
  }

  /** @param {import("./types").Player} player @param {number | bigint} seed */
  choose(player, bot = "mcts", seed = 0) {
    return this.#wasm.withCopy(new TextEncoder().encode(bot), (name) =>
      this.#wasm.withBytes(16, (move) => {
        const status = this.#api("choose", this.#seat(player), name, BigInt(seed), move);
        if (STATUSES[status] === "refused") return null;
        this.#orThrow(status);
        return this.#move(move);
      }),
    );
  }

  /** @param {number | bigint} seed */
  reseed(seed) {
    this.#api("reseed", BigInt(seed));
  }

  /** @param {import("./types").Move} move */
  play(move) {
    return this.call(move.name, ...move.args);
  }

  output() {
    return this.#wasm.withBytes(16, (cursor) => {
      const output = cursor + 4;
      /** @type {Output[]} */
      const outputs = [];
      while (this.#api("next_output", cursor, output)) {
        const [index, address, size] = this.#wasm.members(output, 3);
        const event = this.#game.schema.events[index];
        const values = this.#game.codec.decodeAll(event?.fields ?? [], this.#wasm.words(address, size).slice());
        outputs.push({ event: event?.name ?? null, values, text: this.#wasm.string(this.#api("output_text", output)) });
      }
      return outputs;
    });
  }

  /** @param {string} line */
  console(line) {
    if (!this.#wasm.api.game_world_console) throw new TypeError("build the game with --console to use its console");
    return this.#wasm.withCopy(new TextEncoder().encode(line), (address) =>
      this.#wasm.withBytes(4, (out) => {
        const status = STATUSES[this.#api("console", address, out)];
        return { status, text: this.#wasm.string(this.#wasm.members(out, 1)[0]) };
      }),
    );
  }

  /** @param {string} type */
  count(type) {
    return this.#api("count", this.#type(type));
  }

  /** @param {string} type */
  list(type) {
    return this.#ids("list", this.#type(type));
  }

  /** @param {Id | null} id */
  typeOf(id) {
    return this.#game.schema.objectTypes[this.#api("type_of", this.#id(id))]?.name ?? null;
  }

  /** @param {Id | null} id */
  object(id) {
    const type = this.#api("type_of", this.#id(id));
    if (type < 0) return null;
    const { fields } = this.#game.schema.objectTypes[type];
    const size = wordsOfAll(fields);
    return this.#wasm.withWords([], size, (address) => {
      this.#orThrow(this.#api("read_object", type, this.#id(id), address));
      return this.#game.codec.decodeAll(fields, this.#wasm.words(address, size).slice());
    });
  }

  /** @param {Id | null} id @param {string} name */
  field(id, name) {
    const fields = this.object(id);
    if (fields === null) throw new RelError({ status: "fault", code: "none", message: "none", file: "", line: 0 });
    if (Object.hasOwn(fields, name)) return fields[name];
    const type = this.typeOf(id);
    const formulas = this.#game.schema.functions.filter((callable) => callable.owner === type);
    return this.#evaluate(formulas[indexOfName(formulas, name, `field of ${type}`)], [id]);
  }

  /** @param {string} relation @param {AnyValue[]} keys */
  find(relation, ...keys) {
    const type = this.#relation(relation);
    const { fields, keys: count } = this.#game.schema.objectTypes[type];
    const words = this.#game.codec.encodeAll(relation, fields.slice(0, count), keys);
    return toInt(BigInt(this.#wasm.withWords(words, 0, (address) => this.#api("find", type, address)))) || null;
  }

  /** @param {string} relation @param {(AnyValue | undefined)[]} keys */
  match(relation, ...keys) {
    const type = this.#relation(relation);
    const { fields, keys: count } = this.#game.schema.objectTypes[type];
    if (keys.length > count) throw new TypeError(`${relation} has ${count} keys, not ${keys.length}`);
    const given = Uint8Array.from({ length: count }, (_, key) => Number(keys[key] !== undefined));
    const words = Array.from(given, (isGiven, key) =>
      isGiven ? this.#game.codec.encode(fields[key].type, keys[key], fields[key].name)[0] : 0n,
    );
    return this.#wasm.withWords(words, 0, (address) =>
      this.#wasm.withCopy(given, (flags) => this.#ids("match", type, address, flags)),
    );
  }

  /** @param {string} name */
  #relation(name) {
    const type = this.#type(name);
    if (this.#game.schema.objectTypes[type].keys === 0) throw new TypeError(`${name} is not a relation`);
    return type;
  }

  /** @param {string} type @param {string} field */
  column(type, field, element = 0) {
    const leaves = this.#game.leaves[this.#type(type)];
    const leaf = leaves[indexOfName(leaves, field, `column of ${type}`)];
    if (!Number.isInteger(element) || element < 0 || element >= leaf.count) {
      throw new TypeError(`${type}.${field} has no element ${element}`);
    }
    return this.#wasm.withBytes(24, (out) => {
      this.#orThrow(this.#api("column", this.#type(type), leaf.first + element, out));
      const [address, storage, strideBytes, count, live, ids] = this.#wasm.members(out, 6);
      const Elements = ELEMENT_ARRAYS[storage];
      const stride = strideBytes / Elements.BYTES_PER_ELEMENT;
      const data = new Elements(this.#wasm.memory.buffer, address, count === 0 ? 0 : (count - 1) * stride + 1);
      return { data, stride, count, live: this.#wasm.bytes(live, count), ids: this.#wasm.words(ids, count) };
    });
  }

  /** @param {boolean} on */
  trackChanges(on) {
    this.#api("track_changes", on ? 1 : 0);
  }

  spawned() {
    return this.#ids("spawned");
  }

  erased() {
    return this.#ids("erased");
  }

  hash() {
    return hexadecimal(this.#api("hash"));
  }

  memory() {
    return this.#api("memory") >>> 0;
  }

  /** @param {AnyWorld} other */
  copyFrom(other) {
    if (!(other instanceof World) || other.#game !== this.#game) throw new TypeError("not a world of this game");
    this.#orThrow(this.#api("copy", other.#liveHandle()));
  }

  /** @param {string} name @param {(number | bigint)[]} args */
  #tracking(name, ...args) {
    if (!this.#wasm.api.game_world_mark) throw new TypeError("build the game with --track to use marks");
    return this.#api(name, ...args);
  }

  mark() {
    return this.#wasm.withWords([], 1, (out) => {
      this.#orThrow(this.#tracking("mark", out));
      return Number(this.#wasm.words(out, 1)[0]);
    });
  }

  /** @param {number} mark */
  goBack(mark) {
    this.#orThrow(this.#tracking("go_back", BigInt(mark)));
  }

  /** @param {number} before */
  forgetMarks(before) {
    this.#tracking("forget_marks", BigInt(before));
  }

  /** @param {number} since */
  changes(since) {
    const { objectTypes, globals } = this.#game.schema;
    return this.#wasm.withBytes(8, (out) => {
      this.#orThrow(this.#tracking("changes", BigInt(since), out, out + 4));
      const [address, size] = this.#wasm.members(out, 2);
      /** @type {import("./types").Changes} */
      const changes = { erased: [], spawned: [], written: [], globals: [] };
      for (let at = address; at < address + CHANGE_BYTES * size; at += CHANGE_BYTES) {
        const [kind, type, field, first, count] = this.#wasm.members(at, 5);
        if (kind === GLOBAL_WRITTEN) {
          if (globals[field]) changes.globals.push({ name: globals[field].name, first, count });
          continue;
        }
        const object = { id: toInt(this.#wasm.words(at + 24, 1)[0]), type: objectTypes[type].name };
        if (kind === WRITTEN) changes.written.push({ ...object, field: objectTypes[type].fields[field].name });
        else (kind === ERASED ? changes.erased : changes.spawned).push(object);
      }
      return changes;
    });
  }

  /** @param {number} since @param {import("./types").Player} [player] */
  delta(since, player) {
    return this.#wasm.withBytes(8, (out) => {
      const seat = player === undefined ? -1 : this.#seat(player);
      this.#orThrow(this.#tracking("delta", BigInt(since), seat, out, out + 4));
      const [address, size] = this.#wasm.members(out, 2);
      return this.#wasm.bytes(address, size).slice();
    });
  }

  /** @param {Uint8Array | ArrayBuffer} delta */
  applyDelta(delta) {
    const bytes = new Uint8Array(delta);
    this.#orThrow(this.#wasm.withCopy(bytes, (address) => this.#tracking("apply_delta", address, bytes.length)));
  }

  interruptFlag() {
    if (!this.#wasm.api.game_world_interrupt) throw new TypeError("the game was not built with --interruptible");
    const flags = this.#wasm.interruptFlags;
    const flag = flags.get(this.#liveHandle()) ?? new Int32Array(new SharedArrayBuffer(4));
    flags.set(this.#handle, flag);
    return flag;
  }

  /** @param {number} format */
  #save(format) {
    return this.#wasm.withBytes(8, (out) => {
      this.#orThrow(this.#api("save", format, out, out + 4));
      const [address, size] = this.#wasm.members(out, 2);
      return this.#wasm.bytes(address, size).slice();
    });
  }

  save() {
    return this.#save(0);
  }

  saveJson() {
    return new TextDecoder().decode(this.#save(1));
  }

  /** @param {Uint8Array | ArrayBuffer | string} save */
  load(save, { drop = false } = {}) {
    const bytes = typeof save === "string" ? new TextEncoder().encode(save) : new Uint8Array(save);
    this.#orThrow(this.#wasm.withCopy(bytes, (address) => this.#api("load", address, bytes.length, drop ? 1 : 0)));
  }

  free() {
    if (this.#handle === 0) return;
    this.#game.finaliser.unregister(this);
    this.#api("free");
    this.#wasm.interruptFlags.delete(this.#handle);
    this.#handle = 0;
  }
}

export class Game {
  /** @param {import("./types").Schema} schema @param {string} rulesHash @param {WasmInstance} wasm */
  constructor(schema, rulesHash, wasm) {
    this.schema = schema;
    this.rulesHash = hexadecimal(wasm.api.game_rules_hash());
    if (this.rulesHash !== rulesHash) throw new Error("the .wasm file and this module were built from different rules");
    this.wasm = wasm;
    this.codec = new Codec(schema, wasm);
    this.leaves = schema.objectTypes.map(({ fields }) => this.codec.leaves(fields));
    this.players = playersOf(schema);
    this.transactions = schema.functions.filter(changesWorld);
    this.pure = schema.functions.filter((callable) => !changesWorld(callable) && callable.owner === null);
    /** @type {FinalizationRegistry<number>} */
    this.finaliser = new FinalizationRegistry((handle) => {
      wasm.interruptFlags.delete(handle);
      wasm.api.game_world_free(handle);
    });
  }

  /** @param {import("./types").WorldOptions} options @returns {World} */
  createWorld({ seed = 0, memoryCap = 0 } = {}) {
    const { wasm } = this;
    return wasm.withBytes(OPTIONS_BYTES + ERROR_BYTES + 4, (options) => {
      const error = options + OPTIONS_BYTES;
      const out = error + ERROR_BYTES;
      wasm.members(options, 8).set([OPTIONS_BYTES, 0, 0, 0, 0, 0, 0, Math.min(memoryCap, 2 ** 32 - 1)]);
      wasm.words(options + 8, 1)[0] = BigInt(seed);
      const status = wasm.api.game_world_create(options, out, error);
      if (status !== 0) throw new RelError(wasm.failure(status, error));
      return new World(this, wasm.members(out, 1)[0]);
    });
  }
}
