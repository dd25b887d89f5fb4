// A move is made by picking its arguments one after another, on the table or among the buttons.
import { spans } from "./layers.mjs";
/** @import { Callable, Move, Type, Value } from "../../wasm/types.js" */
/** @import { Board } from "./layers.mjs" */
/** @import { Click } from "./values.mjs" */

/**
 * One pick. Its `key` is that of whatever on the table stands for it, such as `square 12`, `column 3`, `Card squire` or
 * `object 7`.
 * @typedef {{ key: string, parameter: string, type: Type, value: Value, isOnBoard: boolean }} Choice
 */
/** @typedef {{ move: Move, choices: Choice[] }} Path */

/** @param {Type} type @param {Value} value */
export function keyOf(type, value) {
  return `${type.kind === "enum" ? type.name : type.kind === "reference" ? "object" : type.kind} ${value}`;
}

/** @param {Callable} action @param {Move} move @param {Board | undefined} board @param {Click[]} clicks */
export function choicesOf({ name, parameters }, { args }, board, clicks) {
  const axes = clicks.find(
    (click) => click.action === name && board?.layers.some((layer) => layer.name === click.grid),
  )?.axes;
  /** @type {Choice[]} */
  const choices = [];
  for (let at = 0; at < parameters.length; at++) {
    const { name: parameter, type } = parameters[at];
    const next = parameters.at(at + 1);
    const isAcrossFirst = axes ? axes[0] === "column" : /(^|_)(x|c|col|column|file)\d*$/.test(parameter);
    const [across, down] = isAcrossFirst ? [at, at + 1] : [at + 1, at];
    const isPair =
      board &&
      next &&
      (axes?.length === 2 ||
        (spans(parameters[across].type, board.columns) && spans(parameters[down].type, board.rows)));
    let key;
    if (isPair) key = `square ${Number(args[down]) * board.columns + Number(args[across])}`;
    else if (board && spans(type, board.rows * board.columns)) key = `square ${args[at]}`;
    else if (axes?.length === 1) key = `${axes[0]} ${args[at]}`;
    else if (board && isAcrossFirst && spans(type, board.columns)) key = `column ${args[at]}`;
    choices.push({ key: key ?? keyOf(type, args[at]), parameter, type, value: args[at], isOnBoard: key !== undefined });
    if (isPair) at++;
  }
  return choices;
}

export class Picker {
  /** @type {Path[]} */
  paths = [];
  /** @type {Choice[]} */
  picked = [];
  /** Empty while it could still be any. */
  action = "";

  /** Keeps the picks if they still lead somewhere, as the clock runs. @param {Path[]} paths */
  offer(paths) {
    this.paths = paths;
    if (this.open().length === 0) this.cancel();
  }

  cancel() {
    this.picked = [];
    this.action = "";
  }

  /** The moves that start with the picks so far. */
  open() {
    return this.paths.filter(
      ({ move, choices }) =>
        (this.action === "" || move.name === this.action) &&
        this.picked.every(({ key }, at) => choices[at]?.key === key),
    );
  }

  /** The keys that can be picked next. */
  lit() {
    return new Set(this.open().flatMap(({ choices }) => choices[this.picked.length]?.key ?? []));
  }

  /** Gives the move once nothing is left to pick. @param {string} key @param {string} action */
  pick(key, action = this.action) {
    this.action = action;
    if (!this.lit().has(key)) {
      const wasPicked = this.picked.some((choice) => choice.key === key);
      this.cancel();
      if (wasPicked || !this.lit().has(key)) return undefined;
    }
    const at = this.picked.length;
    const [first, ...others] = this.open().filter(({ choices }) => choices[at]?.key === key);
    this.picked.push(first.choices[at]);
    // A square or a target is always picked, even if it is the only one, so that a first click never moves a piece.
    const rest = first.choices.slice(at + 1);
    if (others.length > 0 || rest.some(({ isOnBoard, type }) => isOnBoard || type.kind === "reference"))
      return undefined;
    this.cancel();
    return first.move;
  }
}
