// Globals and formulas: an entry for each, or a grid for a 2-D array.
import { wordsOf } from "../../wasm/values.mjs";
import { card, colourVariable, docNote, element, setText } from "./dom.mjs";
import { callablesOf, isFlat, membersOf, scalarOf, typeName } from "./types.mjs";
/** @import { Variable, Type } from "../../wasm/types.js" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Session } from "./session.mjs" */

/** What a click on a grid calls, from clicks.cpp. @typedef {{ grid: string, action: string, axes: string[] }} Click */

const MOST_WORDS_IN_GRID = 128 * 128;
const MOST_WORDS_IN_LINE = 256;
const MOST_LETTERS_IN_ENTRY = 11;

/** @param {Variable} value */
export function isGrid({ type }) {
  if (type.kind !== "array" || type.element.kind !== "array") return false;
  return type.element.element.kind !== "array" && isFlat(type) && wordsOf(type) <= MOST_WORDS_IN_GRID;
}

/** The scalars in the console's text for an array. @param {string} text */
function scalarsIn(text) {
  return text.replace(/[[\]]/g, "").split(", ");
}

/** @param {Session} session @param {string} place @param {Type} type */
export function readable(session, place, type) {
  if (wordsOf(type) > MOST_WORDS_IN_LINE) return typeName(type);
  const text = session.read(place);
  const members = text.startsWith("[") ? membersOf(session.schema, type) : undefined;
  if (members?.length !== wordsOf(type) || !isFlat(type)) return text;
  return scalarsIn(text).map((scalar, index) => `${members[index]}: ${scalar}`).join(", ");
}

/** @param {Session} session @param {Variable[]} values @returns {Panel} */
export function valuesPanel(session, values) {
  const cells = values.map(() => element("dd", { className: "mono" }));
  const entries = values.map(({ name, doc }, index) =>
    element("div", { title: doc }, element("dt", {}, name), cells[index]));
  const alarm = element("p", { className: "bad" });
  const node = element("section", { className: "card values", ariaLabel: "Values" });
  node.append(element("dl", {}, ...entries), alarm);
  const invariants = callablesOf(session.schema, ["invariant"]);
  return {
    node,
    refresh() {
      values.forEach(({ name, type }, index) => {
        const text = readable(session, name, type);
        setText(cells[index], text);
        // An entry never narrows again, so that the others do not shake.
        if (text.length > MOST_LETTERS_IN_ENTRY) entries[index].className = "long";
      });
      const broken = invariants.filter(({ name }) => session.read(name) !== "true");
      setText(alarm, broken.map(({ name }) => `The invariant ${name} is broken.`).join(" "));
      node.hidden = values.length + broken.length === 0;
    },
  };
}

/**
 * An enum's first member and `false` are the background. The other members are coloured, and named in short.
 * @param {HTMLElement} cell @param {string[] | undefined} members @param {string} text
 */
function paintCell(cell, members, text) {
  if (cell.title === text) return;
  cell.title = text;
  const member = members?.indexOf(text) ?? -1;
  cell.className = member > 0 ? "cell piece" : /^(0|0\.0|none)$/.test(text) ? "cell muted" : "cell";
  cell.style.setProperty("--piece", `var(${colourVariable(text, Math.max(member - 1, 0))})`);
  if (!members) cell.textContent = text;
  else cell.textContent = member === 0 || text === "true" ? "" : text.slice(0, text.length > 2 ? 1 : 2);
}

/** @param {Session} session @param {Click | undefined} click @param {number} row @param {number} column */
function makeCell(session, click, row, column) {
  if (!click) return element("div");
  const line = `${click.action}(${click.axes.map((axis) => (axis === "row" ? row : column)).join(", ")})`;
  // The same calls are among the moves, which is where the keyboard finds them.
  return element("button", { type: "button", tabIndex: -1, ariaLabel: line, onclick: () => session.move(line) });
}

/** @param {Session} session @param {Variable} value @param {Click | undefined} click @returns {Panel} */
export function gridPanel(session, { name, doc, type }, click) {
  const rows = type.kind === "array" ? type.length : 1;
  const columns = wordsOf(type) / rows;
  const members = membersOf(session.schema, scalarOf(type));
  const cells = Array.from({ length: rows * columns }, (_, index) =>
    makeCell(session, click, Math.floor(index / columns), index % columns));
  const grid = element("div", { className: members ? "board" : "board numbers" }, ...cells);
  grid.style.setProperty("--rows", String(rows));
  grid.style.setProperty("--columns", String(columns));
  const fault = element("p", { className: "bad" });
  return {
    node: card(name, docNote(doc), element("div", { className: "scroll frame" }, grid), fault),
    refresh() {
      const text = session.read(name);
      grid.hidden = !text.startsWith("[");
      setText(fault, grid.hidden ? text : "");
      if (!grid.hidden) scalarsIn(text).forEach((scalar, index) => paintCell(cells[index], members, scalar));
    },
  };
}
