// The game as its players meet it: who sits where, whose view is shown, and what that person can pick.
import { Thinker } from "./bots.mjs";
import { findBoards } from "./layers.mjs";
import { Picker, choicesOf } from "./picking.mjs";
import { callablesOf } from "./types.mjs";
import { Glossary, asTitle } from "./words.mjs";
/** @import { Id, Move, Player, Type } from "../../wasm/types.js" */
/** @import { Notes } from "./main.mjs" */
/** @import { Session } from "./session.mjs" */
/** @import { Thing } from "./sight.mjs" */

/** So that a person can follow what a quick bot does, in milliseconds. */
const LEAST_BOT_PAUSE = 350;

export class Table {
  /** Who plays each seat: "person", "bot" or "random". @type {Map<Player, string>} */
  seats;
  /** Whose view is shown. @type {Player} */
  viewer;
  /** A person who has to move, but has yet to be handed the screen. @type {Player | null} */
  awaited = null;
  /** The bot that is choosing. @type {Player | null} */
  thinking = null;
  picker = new Picker();
  #thinker = new Thinker();
  #thought = "";
  #clicks;

  /** @param {Session} session @param {Notes} notes */
  constructor(session, notes) {
    const { schema, players } = session;
    this.session = session;
    this.schema = schema;
    this.#clicks = notes.clicks;
    this.boards = findBoards(schema);
    this.words = new Glossary(schema, notes.members);
    this.words.nameObject = (id) => this.nameOf(this.sight.thing(/** @type {Id} */ (id)));
    this.canSearch = schema.functions.some(({ name }) => name === "payoff") && (!schema.hasSecrets || schema.imagines);
    this.seats = new Map(
      players.map((player, seat) => [player, seat === 0 ? "person" : this.canSearch ? "bot" : "random"]),
    );
    this.viewer = players[0];
    this.sight = session.sight(this.viewer);
    session.waitsForPerson = () => !this.hasPeople() || this.#offers().some(({ mover }) => this.#isPersons(mover));
    session.tell = (move, player) => this.#told(move, player);
  }

  hasPeople() {
    return [...this.seats.values()].includes("person");
  }

  /** @param {Player | null} mover */
  #isPersons(mover) {
    return mover === null ? this.hasPeople() : this.seats.get(mover) === "person";
  }

  #offers() {
    return this.session.moves().map((move) => ({ move, mover: this.session.moverOf(move) }));
  }

  /** Looks at the world afresh. */
  refresh() {
    const offers = this.#offers();
    const own = offers.filter(({ mover }) => this.#isPersons(mover));
    const people = [...this.seats.keys()].filter((player) => this.seats.get(player) === "person");
    const next = own.some(({ mover }) => mover === this.viewer)
      ? this.viewer
      : (own.find(({ mover }) => mover !== null)?.mover ??
        (people.includes(this.viewer) ? this.viewer : people[0]) ??
        this.viewer);
    this.awaited = next !== this.viewer && this.schema.hasSecrets && people.length > 1 ? next : null;
    if (this.awaited === null) this.viewer = next;
    this.sight = this.session.sight(this.viewer);
    const actions = new Map(callablesOf(this.schema, ["action"]).map((action) => [action.name, action]));
    this.picker.offer(
      own
        .filter(({ mover }) => mover === null || mover === this.viewer)
        .flatMap(({ move }) => {
          const action = actions.get(move.name);
          return action ? { move, choices: choicesOf(action, move, this.boards[0], this.#clicks) } : [];
        }),
    );
    const [idle] = this.hasPeople() || offers.length === 0 ? [] : this.seats.keys();
    this.#think(
      this.session.isInspected
        ? null
        : (offers.find(({ mover }) => mover !== null && !this.#isPersons(mover))?.mover ?? idle ?? null),
    );
  }

  /** @param {Player | null} player */
  async #think(player) {
    this.thinking = player;
    // While the clock runs, the world changes faster than a bot thinks, so its move is tried on a later world.
    const thought =
      player === null ? "" : `${player} ${this.seats.get(player)} ${this.session.playing ? "" : this.session.version}`;
    if (thought === this.#thought) return;
    this.#thought = thought;
    if (player === null) return;
    const pause = new Promise((done) => setTimeout(done, LEAST_BOT_PAUSE));
    const { text, error } = await this.#thinker.choose(
      this.session.snapshot(),
      player,
      this.seats.get(player) === "bot",
    );
    await pause;
    if (this.#thought !== thought) return;
    const move = this.session.moves().find((each) => each.text === text);
    if (error) this.seats.set(player, "person");
    this.#thought = "";
    if (move) this.session.play(move);
    else this.session.notify(error ? `error: the bot gives its seat to you: ${error}` : "");
  }

  /** @param {string} key @param {string} [action] */
  pick(key, action) {
    const move = this.picker.pick(key, action);
    if (move) this.session.play(move);
    else this.session.onChange();
  }

  /** @param {Player} player */
  nameOfPlayer(player) {
    const type = this.schema.players;
    return type?.kind === "enum"
      ? this.words.member(type.name, String(player)).title
      : type
        ? `Player ${player}`
        : "You";
  }

  /** The enum that says most about an object: one with fields, or else any but its owner. @param {string} type */
  speciesOf(type) {
    const fields = this.schema.objectTypes.find(({ name }) => name === type)?.fields ?? [];
    return fields.find(
      (field) =>
        field.type.kind === "enum" &&
        this.schema.enums.some(
          ({ name, fields: own }) => "name" in field.type && name === field.type.name && own?.length,
        ) &&
        !/side|owner|team/.test(field.name),
    );
  }

  /** By the global that holds it, or else by what it is. @param {Thing | undefined} thing @returns {string} */
  nameOf(thing) {
    if (!thing) return "something gone";
    const holder = this.schema.globals.find(
      ({ name, type }) => type.kind === "reference" && this.sight.value(name) === thing.id,
    );
    if (holder) return asTitle(holder.name);
    const species = this.speciesOf(thing.type);
    return species ? this.words.value(species.type, thing.fields[species.name]) : `${asTitle(thing.type)} ${thing.id}`;
  }

  /**
   * A square as its board labels it, or any other argument in words.
   * @param {string} key @param {Type} type @param {import("../../wasm/types.js").Value} value
   */
  nameOfChoice(key, type, value) {
    const [kind, at] = key.split(" ");
    const columns = this.boards[0]?.columns;
    if (type.kind !== "int" || kind === "int") return this.words.value(type, value);
    if (kind !== "square") return `${kind} ${Number(at) + 1}`;
    const [column, row] = [Number(at) % columns, Math.floor(Number(at) / columns) + 1];
    return columns <= 26 ? `${String.fromCharCode(97 + column)}${row}` : `${column + 1}/${row}`;
  }

  /** A move that is about to be made, as `player` may see it. @param {Move} move @param {Player} player */
  #told(move, player) {
    const action = this.schema.functions.find(({ name, kind }) => name === move.name && kind === "action");
    const mover = this.session.moverOf(move);
    const shown = this.sight;
    this.sight = this.session.sight(player);
    const isOpen = this.session.seenMove(player, move) === move.text;
    const choices = action && isOpen ? choicesOf(action, move, this.boards[0], this.#clicks) : [];
    const said = choices
      .filter(({ value }) => value !== null && value !== "no" && value !== "none")
      .map(({ key, type, value }) => this.nameOfChoice(key, type, value));
    this.sight = shown;
    return `${mover === null ? "" : `${this.nameOfPlayer(mover)}: `}${asTitle(move.name)} ${said.join(", ")}`.trim();
  }

  /**
   * Once the game is over: who won, and how the viewer should feel.
   * @returns {{ text: string, tone: string } | undefined}
   */
  outcome() {
    const isWon = ["won", "solved"].map((name) => this.sight.value(name)).find((value) => typeof value === "boolean");
    if (isWon) return { text: "You win", tone: "good" };
    if (!this.session.hasEnded()) return undefined;
    const payoffs = this.session.payoffs();
    if (payoffs.length > 1) {
      const winners = this.session.players.filter((_, seat) => payoffs[seat] === Math.max(...payoffs));
      if (winners.length === payoffs.length) return { text: "A draw", tone: "muted" };
      const names = winners.map((player) => this.nameOfPlayer(player));
      const text = `${names.join(" and ")} ${names.length > 1 ? "win" : "wins"}`;
      const isPersons = winners.some((player) => this.seats.get(player) === "person");
      return { text, tone: isPersons ? "good" : this.hasPeople() ? "bad" : "accent" };
    }
    if (payoffs.length === 1) return { text: `The game has ended, with a payoff of ${payoffs[0]}`, tone: "accent" };
    const [winner, result] = [["winner"], ["result", "outcome", "phase"]].map((names) =>
      names.map((name) => this.sight.value(name)).find((value) => typeof value === "string"),
    );
    if (winner) {
      return /^(empty|none|nobody|draw)$/.test(winner)
        ? { text: "A draw", tone: "muted" }
        : { text: `${asTitle(winner)} wins`, tone: "accent" };
    }
    if (result && /^(won|win|victory)$/.test(result)) return { text: "You win", tone: "good" };
    const canWin = this.schema.enums.some(
      ({ members }) => members.includes(String(result)) && members.some((one) => /^(won|win|victory)$/.test(one)),
    );
    if (result && canWin && !/draw|tie/.test(result))
      return { text: /^los/.test(result) ? "You lose" : `You lose: ${asTitle(result).toLowerCase()}`, tone: "bad" };
    if (result) return { text: asTitle(result), tone: "accent" };
    return isWon === false ? { text: "You lose", tone: "bad" } : { text: "The game has ended", tone: "muted" };
  }
}
