// The game being played: its world, the worlds that undo goes back to, and what it has said.
import { RelError } from "../../wasm/instance.mjs";
import { candidatesFor, countCandidates } from "./candidates.mjs";
import { Sight } from "./sight.mjs";
import { callablesOf, isFlat, varietyField } from "./types.mjs";
/** @import { AnyGame, AnyWorld, Callable, Id, Move, Player, Value, Values } from "../../wasm/types.js" */

const MOST_LOG_LINES = 200;
const MOST_STATUS_LINES = 3;
const MOST_UNDO_STEPS = 1000;
const MOST_UNDO_BYTES = 128 << 20;
/** With more lists of arguments than this, the actions that have many get a form instead of a list of moves. */
const MOST_LISTED = 300_000;
/** A page has no files, and cannot be left. */
const FILE_COMMANDS = /^\s*:(save|load|quit)\b/;

/**
 * A move, event or printed line, as one player knows of it.
 * @typedef {{ text: string, event?: string | null, values?: Values }} Entry
 */

/** Every change to the world goes through its console, so the page answers exactly as `relc run` does. */
export class Session {
  playing = false;
  /** The end of the game's last answer. @type {string[]} */
  status = [];
  /** The console's last lines. @type {string[]} */
  log = [];
  /** What a player should be told of the last thing that they did. It never has a secret. */
  notice = "";
  /** Goes up with each change. */
  version = 0;
  /** Goes up when the world is replaced by an unrelated one. */
  games = 0;
  /** While it is, the bots wait. */
  isInspected = false;
  onChange = () => {};
  /** Undo goes back until this holds, since a bot would only make its move again. */
  waitsForPerson = () => true;
  /** @type {(move: Move, player: Player) => string} */
  tell = (move) => move.text;

  #game;
  #world;
  /** @type {{ world: AnyWorld, stories: Map<Player, Entry[]> }[]} */
  #history = [];
  /** Replaced and never changed, so that undo can keep the old one. @type {Map<Player, Entry[]>} */
  #stories = new Map();
  #listed = { version: -1, moves: /** @type {Move[]} */ ([]) };

  /** Throws if the rules cannot make a world. @param {AnyGame} game */
  constructor(game) {
    this.#game = game;
    this.schema = game.schema;
    this.players = game.players;
    this.rulesHash = game.rulesHash;
    this.ticksAfterMoves = game.schema.ticks;
    this.#world = game.createWorld();
    this.#say(this.#world.output().map(({ text }) => text));
    this.#narrate();
  }

  // Changing the world.

  /** @param {string[]} lines Each is run if the one before it was ok, and one undo takes them all back. */
  call(...lines) {
    this.#run(lines);
  }

  /** @param {string[]} lines @param {Move} [move] That of the first line. */
  #run(lines, move) {
    if (FILE_COMMANDS.test(lines[0])) return this.notify("error: a page has no files; use Save and Load");
    const told = move && new Map(this.players.map((player) => [player, this.tell(move, player)]));
    this.#undoably(() => {
      /** @type {string[]} */
      let said = [];
      for (const [index, line] of lines.entries()) {
        if (index > 0 && this.hasEnded()) break;
        const { status, text } = this.#world.console(line);
        const answer = text.trimEnd().split("\n");
        said = said.concat(`> ${line}`, line === ":help" ? answer.filter((each) => !FILE_COMMANDS.test(each)) : answer);
        if (status !== "ok" && (index === 0 || status === "fault")) this.notice = answer.at(-1) ?? "";
        if (status !== "ok") break;
        if ((index === 0 && told) || (answer.length > 1 && /^ok\b/.test(answer.at(-1) ?? "")))
          this.#narrate(index === 0 ? told : undefined);
      }
      this.#say(said);
    });
  }

  /** @param {string} line @param {Move} [move] */
  move(line, move = this.moves().find(({ text }) => text === line)) {
    this.#run([line, ...(this.ticksAfterMoves && !this.playing ? [":tick"] : [])], move);
  }

  /** @param {Move} move */
  play(move) {
    this.move(move.text, move);
  }

  /** @param {string} notice */
  notify(notice) {
    this.notice = notice;
    this.#say([notice]);
    this.onChange();
  }

  /** Adds a move, and the last call's output, to each player's story. @param {Map<Player, string>} [told] */
  #narrate(told) {
    const output = this.#world.output().slice(-MOST_LOG_LINES);
    this.#stories = new Map(
      this.players.map((player) => {
        const seen = this.schema.hasSecrets ? this.#world.seenOutput(player) : undefined;
        const entries = seen?.map((text) => output.find((each) => each.text === text) ?? { text }) ?? output;
        const move = told ? [{ text: told.get(player) ?? "" }] : [];
        return [
          player,
          [...this.storyOf(player), ...move, ...entries.map((entry) => ({ ...entry }))].slice(-MOST_LOG_LINES),
        ];
      }),
    );
  }

  /** For the clock: it keeps no undo step, logs only what is news, and leaves the redrawing to its caller. */
  tickQuietly() {
    if (this.hasEnded()) {
      this.playing = false;
      return;
    }
    const { status, text } = this.#world.console(":tick");
    const lines = text.trimEnd().split("\n");
    this.version++;
    if (status === "ok" && lines.length > 1) this.#narrate();
    if (status === "fault") this.notice = lines.at(-1) ?? "";
    if (status === "ok" || lines[0] === this.status.at(-1)) lines.pop();
    this.#say(lines);
    if (status === "fault" || this.hasEnded()) this.playing = false;
  }

  togglePlay() {
    if (this.hasEnded()) return this.notify("the game has ended; Undo goes back, and New game starts again");
    this.playing = !this.playing;
    if (this.playing) this.#remember(this.#copy(), this.#stories);
    this.onChange();
  }

  undo() {
    const canUndo = this.canUndo();
    do {
      const earlier = this.#history.pop();
      if (!earlier) break;
      // The world stays the same object, and with it the console's `:snapshot`.
      this.#world.copyFrom(earlier.world);
      earlier.world.free();
      this.#stories = earlier.stories;
      this.version++;
    } while (!this.isInspected && !this.waitsForPerson());
    this.playing = false;
    this.notify(canUndo ? "undone" : "there is nothing to undo");
  }

  /** @param {bigint} seed */
  restart(seed) {
    this.#replace(() => {
      const fresh = this.#game.createWorld({ seed });
      this.#world.free();
      this.#world = fresh;
      this.#stories = new Map();
      this.#narrate();
      this.notice = `a new game, with seed ${seed}`;
      this.#say([`a new game, with seed ${seed}`, ...fresh.output().map(({ text }) => text)]);
    });
  }

  /** @param {string} name @param {Uint8Array} bytes */
  load(name, bytes) {
    this.#replace(() => {
      this.#world.load(bytes);
      this.#stories = new Map();
      this.#say([(this.notice = `loaded ${name}`)]);
    });
  }

  /** Takes up the game from before a reload. Throws if it cannot. @param {string} save */
  resume(save) {
    const fresh = this.#world.hash();
    this.#world.load(save);
    this.version++;
    if (this.#world.hash() !== fresh) this.#say([(this.notice = "the game goes on where you left it")]);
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
    const [before, stories] = [this.#copy(), this.#stories];
    this.notice = "";
    try {
      change();
    } catch (error) {
      if (!(error instanceof RelError)) throw error;
      this.#say([(this.notice = `error: ${error.message}`)]);
    }
    this.version++;
    if (before?.hash() === this.#world.hash()) before.free();
    else this.#remember(before, stories);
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

  /** @param {AnyWorld | undefined} world @param {Map<Player, Entry[]>} stories */
  #remember(world, stories) {
    if (world) this.#history.push({ world, stories });
    const most = world ? Math.max(1, Math.min(MOST_UNDO_STEPS, MOST_UNDO_BYTES / world.memory())) : 0;
    while (this.#history.length > most) this.#history.shift()?.world.free();
  }

  /** @param {string[]} lines */
  #say(lines) {
    const said = lines.filter((line) => line !== "");
    if (said.length === 0) return;
    this.log = this.log.concat(said).slice(-MOST_LOG_LINES);
    const answers = said.filter((line) => line !== "ok" && !line.startsWith("> "));
    this.status = answers.length > 0 ? answers.slice(-MOST_STATUS_LINES) : ["ok"];
  }

  // Reading it.

  /** @param {Player} player */
  storyOf(player) {
    return this.#stories.get(player) ?? [];
  }

  /** @param {Player | null} viewer */
  sight(viewer) {
    return new Sight(this.schema, this.#world, viewer);
  }

  /** Every player's, but for those of the actions that are unlisted. */
  moves() {
    if (this.#listed.version === this.version) return this.#listed.moves;
    /** @type {Move[]} */
    let moves = [];
    try {
      moves = !this.#hasManyCandidates()
        ? this.#world.moves()
        : callablesOf(this.schema, ["action"]).flatMap((action) =>
            (candidatesFor(this, action) ?? []).flatMap((list) => {
              const args = list.map(({ value }) => value);
              const text = `${action.name}(${list.map((argument) => argument.text).join(", ")})`;
              return this.obstacle(action.name, args) === "" ? { name: action.name, args, text } : [];
            }),
          );
    } catch (error) {
      if (!(error instanceof RelError)) throw error;
      this.notice = `fault: ${error.message}`;
    }
    this.#listed = { version: this.version, moves };
    return moves;
  }

  #hasManyCandidates() {
    return !(
      callablesOf(this.schema, ["action"]).reduce((sum, action) => sum + countCandidates(this, action), 0) <=
      MOST_LISTED
    );
  }

  /** @param {Callable} action */
  isUnlisted(action) {
    return this.#hasManyCandidates() && !candidatesFor(this, action);
  }

  /** @param {Move} move */
  moverOf(move) {
    return this.#world.mover(move);
  }

  /** @param {Player} player @param {Move} move */
  seenMove(player, move) {
    return this.schema.hasSecrets ? this.#world.seenMove(player, move) : move.text;
  }

  /** One for each player, or none if the rules have no `payoff`. */
  payoffs() {
    if (!this.schema.functions.some(({ name, parameters }) => name === "payoff" && parameters.length === 1)) return [];
    return this.players.map((player) => Number(this.read(`payoff(${player})`)));
  }

  memory() {
    return this.#world.memory();
  }

  snapshot() {
    return this.#world.save();
  }

  canUndo() {
    return this.#history.length > 0;
  }

  isAsking() {
    return this.#world.isAsking();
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
      const field = fields.find((each) => isFlat(each.type));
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

  /** @param {string | null} type */
  #tables(type) {
    return this.schema.objectTypes.filter(({ name }) => type === null || name === type);
  }
}
