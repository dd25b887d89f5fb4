// A form that calls a transaction or action. Its fields take whatever the console takes as an argument.
import { wordsOf } from "../../wasm/values.mjs";
import { card, docNote, element, resize, setText, textInput } from "./dom.mjs";
import { callablesOf, membersOf, typeName } from "./types.mjs";
/** @import { Callable, Schema, Slot, Type } from "../../wasm/types.js" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Session } from "./session.mjs" */

const MOST_SUGGESTIONS = 50;

/** @param {Schema} schema @param {Type} type @returns {string} */
function zeroText(schema, type) {
  if (type.kind === "reference") return "none";
  if (type.kind === "int" && (Number(type.low) > 0 || Number(type.high) < 0)) return String(type.low);
  if (type.kind !== "array") return membersOf(schema, type)?.[0] ?? "0";
  return wordsOf(type) > 64 ? "" : `[${Array(type.length).fill(zeroText(schema, type.element)).join(", ")}]`;
}

/** @param {Session} session @param {HTMLInputElement} input @param {string | null} table @param {string} id */
function referenceField(session, input, table, id) {
  const suggestions = element("datalist", { id });
  input.setAttribute("list", id);
  let offered = input.value;
  return {
    nodes: [input, suggestions],
    text: () => input.value.trim().replace(/^\d+$/, "#$&") || "none",
    refresh() {
      const ids = session.ids(table, MOST_SUGGESTIONS);
      resize(suggestions, ids.length, () => element("option"));
      ids.forEach((object, index) => setText(suggestions.children[index], `#${object}`));
      // Until the player types something else, the field follows the first object.
      if (input.value !== offered || document.activeElement === input) return;
      input.value = offered = ids.length === 0 ? "" : `#${ids[0]}`;
    },
  };
}

/** @param {Session} session @param {Callable} call @param {Slot} parameter */
function makeField(session, call, { name, type }) {
  const choices = type.kind === "array" ? undefined : membersOf(session.schema, type);
  if (choices) {
    const select = element("select", {}, ...choices.map((choice) => element("option", {}, choice)));
    return { nodes: [select], text: () => select.value, refresh() {} };
  }
  const hint = typeName(type);
  const input = textInput({ value: zeroText(session.schema, type), placeholder: hint, title: hint });
  if (type.kind === "reference") return referenceField(session, input, type.name, `${call.name}.${name}`);
  return { nodes: [input], text: () => input.value.trim(), refresh() {} };
}

/** @param {Session} session @param {Callable} call @param {(line: string) => void} submit @returns {Panel} */
export function callForm(session, call, submit) {
  const fields = call.parameters.map((parameter) => makeField(session, call, parameter));
  const labels = fields.map(({ nodes }, index) => element("label", {}, call.parameters[index].name, ...nodes));
  const node = element("form", { className: "row call", ariaLabel: call.name }, element("button", {}, call.name));
  node.append(...labels);
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(`${call.name}(${fields.map((field) => field.text()).join(", ")})`);
  });
  return { node, refresh: () => fields.forEach((field) => field.refresh()) };
}

/** `tick` is in the toolbar instead. @param {Session} session @returns {Panel} */
export function transactionsPanel(session) {
  const { schema } = session;
  const calls = callablesOf(schema, ["transaction"]).filter(({ name }) => name !== "tick" || !schema.ticks);
  const forms = calls.map((call) => callForm(session, call, (line) => session.call(line)));
  const groups = calls.map(({ doc }, index) => element("div", { className: "group" }, forms[index].node, docNote(doc)));
  const node = card("Transactions", ...groups);
  node.hidden = calls.length === 0;
  return { node, refresh: () => forms.forEach((form) => form.refresh()) };
}
