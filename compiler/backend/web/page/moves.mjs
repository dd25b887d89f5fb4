// The moves, as buttons. One that would be refused is dimmed, and says why.
import { card, docNote, element, resize, setText } from "./dom.mjs";
import { callForm } from "./forms.mjs";
import { candidatesFor } from "./candidates.mjs";
import { callablesOf, membersOf } from "./types.mjs";
/** @import { Callable, Schema } from "../../wasm/types.js" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Session } from "./session.mjs" */

/** An action with more candidates than this gets a form, and buttons for its first legal moves alone. */
const MOST_BUTTONS = 81;

/** @param {Session} session @param {Callable} action @returns {Panel} */
function actionGroup(session, action) {
  const buttons = element("div", { className: "row moves" });
  const form = callForm(session, action, (line) => session.move(line));
  const makeButton = () => {
    const made = element("button", { type: "button" }, element("span"), element("small"));
    made.onclick = () => session.move(made.value);
    return made;
  };
  const node = element("div", { className: "group" }, buttons, form.node, docNote(action.doc));
  return {
    node,
    refresh() {
      node.hidden = Boolean(action.isAnswer) && !session.isAsking();
      if (node.hidden) return;
      const candidates = candidatesFor(session, action) ?? [];
      const showsAll = candidates.length > 0 && candidates.length <= MOST_BUTTONS;
      form.node.hidden = showsAll;
      if (!showsAll) form.refresh();
      const shown = [];
      for (const list of candidates) {
        const reason = session.obstacle(action.name, list.map(({ value }) => value));
        if ((showsAll || reason === "") && shown.push({ list, reason }) === MOST_BUTTONS) break;
      }
      resize(buttons, shown.length, makeButton);
      shown.forEach(({ list, reason }, index) => {
        const move = /** @type {HTMLButtonElement} */ (buttons.children[index]);
        move.value = `${action.name}(${list.map(({ text }) => text).join(", ")})`;
        move.title = reason;
        move.classList.toggle("refused", reason !== "");
        setText(move.children[0], move.value);
        setText(move.children[1], list.map(({ id }) => id && session.varietyOf(id)).filter(Boolean).join(", "));
      });
    },
  };
}

/** @param {Session} session @returns {Panel} */
export function movesPanel(session) {
  const groups = callablesOf(session.schema, ["action"]).map((action) => actionGroup(session, action));
  const node = card("Moves", ...groups.map((group) => group.node));
  node.hidden = groups.length === 0;
  return { node, refresh: () => groups.forEach((group) => group.refresh()) };
}

/** The arrow keys call the first action that takes just a direction. @param {Schema} schema @param {string} key */
export function arrowMove(schema, key) {
  const directions = ["up", "down", "left", "right"];
  const direction = directions.find((name) => key === `arrow${name}`);
  const action = callablesOf(schema, ["action"]).find(({ parameters }) =>
    parameters.length === 1 && directions.every((name) => membersOf(schema, parameters[0].type)?.includes(name)));
  return action && direction && `${action.name}(${direction})`;
}
