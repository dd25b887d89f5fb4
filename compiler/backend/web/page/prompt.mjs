// What the person to move can do: the answers to a question, the actions, or the next argument of one.
import { faceNodes, faceOf } from "./cards.mjs";
import { card, docNote, element, rebuilt } from "./dom.mjs";
import { callForm } from "./forms.mjs";
import { callablesOf, membersOf } from "./types.mjs";
import { asTitle, inWords } from "./words.mjs";
/** @import { Callable, Move } from "../../wasm/types.js" */
/** @import { Face } from "./cards.mjs" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Path } from "./picking.mjs" */
/** @import { Table } from "./table.mjs" */

const MOST_OPTIONS = 60;
/** Of an enum with no more members than this, those that are refused are shown too, with the reason. */
const MOST_REFUSED = 8;

/** `move` is set if it needs no more picks. @typedef {Face & { move?: Move, reason?: string }} Option */
/** @typedef {{ action: string, doc: string, heading: string, options: Option[], hasForm: boolean }} OptionGroup */

/** @param {Table} table @param {Callable} action @param {Path[]} paths @returns {OptionGroup} */
function optionsFor(table, action, paths) {
  const { picker, session } = table;
  const { name, doc, parameters } = action;
  const at = picker.picked.length;
  const title = asTitle(name);
  const group = { action: name, doc, heading: "", options: /** @type {Option[]} */ ([]), hasForm: false };
  const plain = { key: "", title, facts: [], prose: [] };
  const whole = paths.find(({ choices }) => choices.length === at);
  if (whole || parameters.length === 0) {
    return {
      ...group,
      options: [{ ...plain, move: whole?.move, reason: whole ? undefined : session.obstacle(name, []) }],
    };
  }
  const next = new Map(paths.map(({ choices }) => [choices[at].key, choices[at]]));
  const [first] = next.values();
  const { type } = first ?? parameters[0];
  const parameter = inWords(first?.parameter ?? parameters[0].name);
  if (first?.isOnBoard) return { ...group, heading: `${title}: pick a lit square` };
  if (next.size > MOST_OPTIONS || session.isUnlisted(action)) return { ...group, hasForm: true };
  const members = type.kind === "enum" && at === 0 && !action.isAnswer ? (membersOf(table.schema, type) ?? []) : [];
  const values =
    members.length > 0 && members.length <= MOST_REFUSED ? members : [...next.values()].map(({ value }) => value);
  const options = values.map((value) => {
    const face =
      value === null ? { ...plain, key: "object null", title: `No ${parameter}` } : faceOf(table, type, value);
    if (next.has(face.key)) return face;
    return { ...face, reason: parameters.length === 1 ? session.obstacle(name, [value]) : "refused: not now" };
  });
  return {
    ...group,
    heading: options.length === 0 ? `${title}: not now` : parameters.length > 1 ? `${title}: ${parameter}` : title,
    options,
  };
}

/** @param {Table} table @param {OptionGroup} group @param {Option} option */
function optionNode(table, { action }, option) {
  const node = element(
    "button",
    { type: "button", className: option.reason ? "option refused" : "option" },
    ...faceNodes(option),
  );
  node.title = option.reason ?? "";
  node.dataset.key = `${action} ${option.key}`;
  if (!option.key.startsWith("object")) node.dataset.repeats = "";
  node.onclick = () => {
    if (option.reason) return table.session.notify(option.reason);
    if (!option.move) return table.pick(option.key, action);
    table.picker.cancel();
    table.session.play(option.move);
  };
  return node;
}

/** @param {Table} table @returns {Panel} */
export function promptPanel(table) {
  const { session, picker, schema } = table;
  const body = rebuilt(element("div"));
  const node = card("Your move", body.node);
  node.classList.add("prompt");
  const actions = callablesOf(schema, ["action"]);
  const forms = new Map(
    actions.map((action) => [action.name, callForm(session, action, (line) => session.move(line))]),
  );
  const cancel = element("button", { type: "button", title: "Key: Escape" }, "Cancel");
  cancel.onclick = () => {
    picker.cancel();
    session.onChange();
  };
  const groupNode = (/** @type {OptionGroup} */ group) =>
    element(
      "div",
      { className: "options" },
      element("p", { hidden: group.heading === "" }, element("b", {}, group.heading)),
      element("div", { className: "cards" }, ...group.options.map((option) => optionNode(table, group, option))),
      (group.hasForm && forms.get(group.action)?.node) || "",
      docNote(group.doc),
    );
  return {
    node,
    refresh() {
      const open = picker.open();
      const isAsking = session.isAsking();
      const isWaiting = table.thinking !== null && open.length === 0;
      const groups =
        isWaiting || session.hasEnded()
          ? []
          : actions.flatMap((action) => {
              const paths = open.filter(({ move }) => move.name === action.name);
              const isOffered =
                paths.length > 0 ||
                (picker.picked.length === 0 && (action.isAnswer ? isAsking && session.isUnlisted(action) : !isAsking));
              return isOffered ? optionsFor(table, action, paths) : [];
            });
      const who = schema.players
        ? table.nameOfPlayer(table.thinking !== null && isWaiting ? table.thinking : table.viewer)
        : "";
      const picks = picker.picked.map(({ key, type, value }) => table.nameOfChoice(key, type, value)).join(", ");
      const heading = isWaiting
        ? `${who || "The bot"} is thinking…`
        : picks
          ? `${picks}, and then…`
          : isAsking
            ? `${who ? `${who}, choose` : "Choose"} one`
            : who
              ? `${who} to move`
              : "Your move";
      node.hidden = groups.length === 0 && !isWaiting;
      body.show([heading, groups], () => {
        node.firstElementChild?.replaceChildren(heading);
        return [...groups.map(groupNode), ...(picks ? [cancel] : [])];
      });
      for (const { action, hasForm } of groups) if (hasForm) forms.get(action)?.refresh();
    },
  };
}
