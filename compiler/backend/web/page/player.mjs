// The player's view: the introduction, the seats, the table, the prompt and the story so far.
import { wordsOf } from "../../wasm/values.mjs";
import { boardPanel, marksOn, typesOnBoard } from "./board.mjs";
import { cardPanels, isPile } from "./cards.mjs";
import { box, button, card, element, rebuilt, setText } from "./dom.mjs";
import { transactionsPanel } from "./forms.mjs";
import { groundOf } from "./layers.mjs";
import { mapPanel } from "./map.mjs";
import { promptPanel } from "./prompt.mjs";
import { asVariable, callablesOf } from "./types.mjs";
import { asTitle, inWords } from "./words.mjs";
/** @import { Variable } from "../../wasm/types.js" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Entry } from "./session.mjs" */
/** @import { Table } from "./table.mjs" */

const MOST_WORDS_IN_STAT = 32;
const MOST_STORY_LINES = 30;

/** @param {Table} table @param {Variable[]} variables @returns {Panel} */
function statsPanel(table, variables) {
  const totals = new Set(callablesOf(table.schema, ["conserved"]).map(({ name }) => name));
  const entries = variables.map(({ name, doc }) => {
    const [value, detail] = [element("dd"), element("dd", { className: "detail" })];
    const label = totals.has(name) ? `Total ${inWords(name)} (conserved)` : asTitle(name);
    return { value, detail, node: element("div", { title: doc }, element("dt", {}, label), value, detail) };
  });
  const node = element(
    "section",
    { className: "card stats", ariaLabel: "Values" },
    element("dl", {}, ...entries.map((entry) => entry.node)),
  );
  return {
    node,
    refresh() {
      variables.forEach(({ name, type }, index) => {
        const value = table.sight.value(name);
        // An object that a global holds goes by that global's name.
        entries[index].node.hidden =
          value === undefined || (type.kind === "reference" && table.words.value(type, value) === asTitle(name));
        if (value === undefined) return;
        setText(entries[index].value, table.words.value(type, value));
        const member = type.kind === "enum" ? table.words.member(type.name, String(value)) : undefined;
        setText(entries[index].detail, member ? [...member.facts, ...member.prose].join(" · ") : "");
      });
      node.hidden = entries.every((entry) => entry.node.hidden);
    },
  };
}

/** @param {Table} table @returns {Panel} */
function seatsPanel(table) {
  const { session, seats } = table;
  const selects = [...seats.keys()].map((player) => {
    const select = element(
      "select",
      { ariaLabel: `Who plays ${table.nameOfPlayer(player)}` },
      new Option("a person", "person"),
      ...(table.canSearch ? [new Option("a bot", "bot")] : []),
      new Option("a random bot", "random"),
    );
    select.onchange = () => {
      seats.set(player, select.value);
      session.onChange();
    };
    return { player, select };
  });
  const node = element("div", { className: "row seats", hidden: !table.schema.players });
  node.append(...selects.map(({ player, select }) => element("label", {}, `${table.nameOfPlayer(player)} is`, select)));
  return { node, refresh: () => selects.forEach(({ player, select }) => (select.value = seats.get(player) ?? "")) };
}

/** @param {Table} table @returns {Panel} */
function storyPanel(table) {
  const lines = rebuilt(element("div", { className: "story", role: "log" }));
  const node = card("So far", lines.node);
  /** An entry is put into words once, while the objects in it are still there. @type {WeakMap<Entry, string>} */
  const worded = new WeakMap();
  const word = (/** @type {Entry} */ entry) => {
    const event = table.schema.events.find(({ name }) => name === entry.event);
    const values = event?.fields.flatMap(({ name, type }) =>
      entry.values?.[name] === null ? [] : table.words.fact(name, type, entry.values?.[name] ?? null) || [],
    );
    const text =
      worded.get(entry) ?? (event ? [asTitle(event.name), values?.join(", ")].filter(Boolean).join(": ") : entry.text);
    worded.set(entry, text);
    return text;
  };
  return {
    node,
    refresh() {
      const told = table.session
        .storyOf(table.viewer)
        .slice(-MOST_STORY_LINES)
        .map((entry) => [word(entry), entry.event ? "muted" : ""])
        .reverse();
      node.hidden = told.length === 0;
      lines.show(told, () => told.map(([text, className]) => element("div", { className }, text)));
    },
  };
}

/**
 * Stands in for the table until the next person has the screen.
 * @param {Table} table @param {import("../../wasm/types.js").Player} player
 */
export function curtain(table, player) {
  const name = table.nameOfPlayer(player);
  const show = button(`I am ${name}`, () => {
    table.viewer = player;
    table.session.onChange();
  });
  show.className = "primary";
  return card(`Pass the screen to ${name}`, show);
}

/** @param {Table} table @returns {Panel} */
export function playerView(table) {
  const { schema, session, boards } = table;
  const ground = groundOf(schema, boards);
  const drawn = boards.flatMap(({ layers, markers }) => [
    ...layers.map(({ name }) => name),
    ...markers.flatMap(({ uses }) => uses),
  ]);
  const formulas = callablesOf(schema, ["formula", "conserved"])
    .filter(({ name }) => name !== "ended")
    .map(asVariable);
  const values = [...schema.globals, ...formulas].filter(({ name }) => !drawn.includes(name));
  const map = mapPanel(session, () => table.sight, ground && { ...ground, marks: () => marksOn(table, ground.board) });
  const pictures = [
    ...boards.filter((board) => board !== ground?.board).map((board) => boardPanel(table, board)),
    ...(map.node.hidden || typesOnBoard(table).length > 0 ? [] : [map]),
    ...cardPanels(table, values.filter(isPile)),
  ];
  const stats = statsPanel(
    table,
    values.filter((value) => !isPile(value) && wordsOf(value.type) <= MOST_WORDS_IN_STAT),
  );
  // Rules with no action are played through their transactions.
  const prompt =
    callablesOf(schema, ["action"]).length > 0 ? promptPanel(table) : transactionsPanel(session, "Things to do");
  const [seats, story] = [seatsPanel(table), storyPanel(table)];
  const columns = element("div", { className: "play" });
  columns.append(stats.node, box(pictures, "pictures"), prompt.node, story.node);
  const panels = [seats, stats, ...pictures, prompt, story];
  return {
    node: element("div", {}, seats.node, columns),
    refresh() {
      panels.forEach((panel) => panel.refresh());
      // It stays so, since the page would jump each time that the table was empty.
      if (columns.matches(".illustrated") || pictures.every(({ node }) => node.hidden || node.matches(".stacked")))
        return;
      columns.classList.add("illustrated");
      pictures.forEach((picture) => picture.refresh()); // A canvas is drawn at the size that it has on the page.
    },
  };
}
