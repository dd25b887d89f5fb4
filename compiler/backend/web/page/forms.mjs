// A form that calls a transaction or action. Its fields take whatever the console takes as an argument.
import { wordsOf } from "../../wasm/values.mjs";
import { card, docNote, element, resize, setText, textInput } from "./dom.mjs";
import { callablesOf, fieldsOf, membersOf, spreadRecords, typeName } from "./types.mjs";
/** @import { Callable, Schema, Type, Value, Variable } from "../../wasm/types.js" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Session } from "./session.mjs" */

const MOST_SUGGESTIONS = 50;
const MOST_WORDS_IN_FIELD = 64;

/**
 * A value as the console reads it. Without one, what the type starts as.
 * @param {Schema} schema @param {Type} type @param {Value} [value] @returns {string}
 */
function startingText(schema, type, value) {
  if (type.kind !== "list" && wordsOf(type) > MOST_WORDS_IN_FIELD) return "";
  const parts = /** @type {Record<string | number, Value> | undefined} */ (value);
  const built = (
    /** @type {string} */ name,
    /** @type {Variable[]} */ fields,
    /** @type {Value | undefined} */ all,
  ) => {
    const texts = fields.map(
      (field) =>
        `${field.name}: ${startingText(schema, field.type, all ? Reflect.get(Object(all), field.name) : field.value)}`,
    );
    return `${name}(${texts.join(", ")})`;
  };
  switch (type.kind) {
    case "array": {
      const elements = Array.from({ length: type.length }, (_, at) => startingText(schema, type.element, parts?.[at]));
      return `[${elements.join(", ")}]`;
    }
    case "list":
      return `[${Object.values(parts ?? [])
        .map((item) => startingText(schema, type.element, item))
        .join(", ")}]`;
    case "record":
      return built(type.name, fieldsOf(schema, type) ?? [], parts);
    case "union": {
      const cases = schema.unions.find(({ name }) => name === type.name)?.cases ?? [];
      const given = typeof value === "object" ? Object.keys(parts ?? {})[0] : value;
      const { name, fields } = cases.find((one) => one.name === given) ?? cases[0];
      return fields.length === 0 ? name : built(name, fields, typeof value === "object" ? parts?.[name] : undefined);
    }
    case "reference":
      return "none";
    case "int":
      return String(value ?? (Number(type.low) > 0 || Number(type.high) < 0 ? type.low : 0));
    case "void":
    case "text":
    case "big":
    case "fixed":
    case "float":
    case "bool":
    case "enum":
      return String(value ?? membersOf(schema, type)?.[0] ?? 0);
  }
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

/** @param {Session} session @param {Callable} call @param {Variable} parameter */
function makeField(session, call, { name, type, value }) {
  const start = startingText(session.schema, type, value);
  const choices = type.kind === "array" ? undefined : membersOf(session.schema, type);
  if (choices) {
    const select = element("select", {}, ...choices.map((choice) => element("option", {}, choice)));
    select.value = start;
    return { nodes: [select], text: () => select.value, refresh() {} };
  }
  const hint = typeName(type);
  const input = textInput({ value: start, placeholder: hint, title: hint });
  if (type.kind === "reference") return referenceField(session, input, type.name, `${call.name}.${name}`);
  return { nodes: [input], text: () => input.value.trim(), refresh() {} };
}

/**
 * `name(…)`, with each record built from the texts of its fields. It takes them from the front of `texts`.
 * @param {Schema} schema @param {string} name @param {Variable[]} variables @param {string[]} texts @returns {string}
 */
function callText(schema, name, variables, texts) {
  const values = variables.map(({ type }) => {
    const fields = fieldsOf(schema, type);
    return fields ? callText(schema, typeName(type), fields, texts) : texts.shift();
  });
  return `${name}(${values.join(", ")})`;
}

/** @param {Session} session @param {Callable} call @param {(line: string) => void} submit @returns {Panel} */
export function callForm(session, call, submit) {
  const inputs = spreadRecords(session.schema, call.parameters);
  const fields = inputs.map((input) => makeField(session, call, input));
  const labels = fields.map(({ nodes }, index) => element("label", {}, inputs[index].name, ...nodes));
  const node = element("form", { className: "row call", ariaLabel: call.name }, element("button", {}, call.name));
  node.append(...labels);
  node.addEventListener("submit", (event) => {
    event.preventDefault();
    submit(
      callText(
        session.schema,
        call.name,
        call.parameters,
        fields.map((field) => field.text()),
      ),
    );
  });
  return { node, refresh: () => fields.forEach((field) => field.refresh()) };
}

/** `tick` is in the toolbar instead. @param {Session} session @param {string} heading @returns {Panel} */
export function transactionsPanel(session, heading) {
  const { schema } = session;
  const calls = callablesOf(schema, ["transaction"]).filter(({ name }) => name !== "tick" || !schema.ticks);
  const forms = calls.map((call) => callForm(session, call, (line) => session.call(line)));
  const groups = calls.map(({ doc }, index) => element("div", { className: "group" }, forms[index].node, docNote(doc)));
  const node = card(heading, ...groups);
  node.hidden = calls.length === 0;
  return { node, refresh: () => forms.forEach((form) => form.refresh()) };
}
