// Lists as hands and piles, and objects as cards, in groups.
import { card, docNote, element, rebuilt } from "./dom.mjs";
import { keyOf } from "./picking.mjs";
import { membersOf, positionOf } from "./types.mjs";
import { HIDDEN, asTitle, inWords } from "./words.mjs";
/** @import { Id, StructType, Type, Value, Variable } from "../../wasm/types.js" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Thing } from "./sight.mjs" */
/** @import { Table } from "./table.mjs" */
/** @import { Description } from "./words.mjs" */

const MOST_CARDS = 60;
const MOST_FACTS = 2000;
const STACKED_NAMES = /deck|discard|spent|library|graveyard|draw|stock/;

/** @typedef {Description & { key: string, state?: string }} Face */
/** @typedef {{ title: string, faces: Face[], count: number | string, isStacked?: boolean }} Pile */

/** @param {Description} description */
export function faceNodes({ title, icon, facts, prose }) {
  return [
    element("b", {}, icon ? `${icon} ${title}` : title),
    ...(facts.length > 0 ? [element("small", {}, ...facts.map((fact) => element("span", {}, `${fact} `)))] : []),
    ...prose.map((line) => element("i", {}, line)),
  ];
}

/** The facts whose first key is each object. @param {Table} table */
function factsByObject({ schema, sight, words }) {
  /** @type {Map<Value, { type: StructType, thing: Thing, text: string }[]>} */
  const facts = new Map();
  for (const type of schema.objectTypes.filter(({ keys, fields }) => keys > 0 && fields[0].type.kind === "reference")) {
    for (const thing of sight.count(type.name) > MOST_FACTS ? [] : sight.things(type.name, MOST_FACTS)) {
      const [owner, ...rest] = type.fields;
      const text = [inWords(type.name), ...rest.map((field) => words.value(field.type, thing.fields[field.name]))].join(
        " ",
      );
      facts.set(thing.fields[owner.name], [...(facts.get(thing.fields[owner.name]) ?? []), { type, thing, text }]);
    }
  }
  return facts;
}

/** @param {Table} table @param {Thing} thing @param {string[]} more @param {string} [skipped] @returns {Description} */
export function describeThing(table, thing, more = [], skipped = undefined) {
  const fields = table.schema.objectTypes.find(({ name }) => name === thing.type)?.fields ?? [];
  const species = table.speciesOf(thing.type);
  const kind =
    species?.type.kind === "enum"
      ? table.words.member(species.type.name, String(thing.fields[species.name]))
      : undefined;
  const own = fields.filter((field) => field !== species && field.name !== skipped);
  // The object's own health replaces that of its card.
  const printed = kind?.facts.filter((fact) => !own.some(({ name }) => fact.startsWith(`${inWords(name)} `))) ?? [];
  const facts = [...own.map(({ name, type }) => table.words.fact(name, type, thing.fields[name])), ...printed, ...more];
  return { title: table.nameOf(thing), icon: kind?.icon, facts: facts.filter(Boolean), prose: kind?.prose ?? [] };
}

/** @param {Table} table @param {Type} type @param {Value} value @returns {Face} */
export function faceOf(table, type, value) {
  const key = keyOf(type, value);
  if (value === HIDDEN) return { key: "", title: HIDDEN, facts: [], prose: [], state: "back" };
  if (type.kind === "enum") return { key, ...table.words.member(type.name, String(value)) };
  const thing = type.kind === "reference" && value !== null ? table.sight.thing(/** @type {Id} */ (value)) : undefined;
  return {
    key,
    ...(thing ? describeThing(table, thing) : { title: table.words.value(type, value), facts: [], prose: [] }),
  };
}

/** Whether it is shown as one pile, or one for each member. @param {Variable} variable */
export function isPile({ name, type }) {
  if (type.kind === "array" && type.element.kind === "enum" && /hand|card/.test(name)) return type.length <= MOST_CARDS;
  return type.kind === "list" || (type.kind === "array" && type.element.kind === "list" && type.length <= MOST_CARDS);
}

/** @param {Table} table @param {Variable} variable @returns {Pile[]} */
function pilesOf(table, { name, type }) {
  const whole = table.sight.value(name);
  if (whole === undefined || (type.kind !== "list" && type.kind !== "array")) return [];
  const list = type.kind === "array" && type.element.kind === "list" ? type.element : type;
  const members = type.kind === "array" ? membersOf(table.schema, type) : undefined;
  const isByPlayer =
    type.kind === "array" && table.schema.players?.kind === "enum" && type.indexEnum === table.schema.players.name;
  const parts = type.kind === "list" || !Array.isArray(whole) ? [whole] : whole;
  const lists = list.kind === "list" ? parts : members ? parts.map((single) => [single]) : [parts];
  return lists.map((items, at) => {
    const isStacked = STACKED_NAMES.test(name);
    const faces = (Array.isArray(items) ? items.slice(0, MOST_CARDS) : [HIDDEN]).map((item) =>
      faceOf(table, list.element, item),
    );
    // A card of the same name in another pile is not the one that would be played.
    if (isStacked || (isByPlayer && members?.[at] !== table.viewer)) for (const face of faces) face.key = "";
    return {
      title: lists.length === 1 ? "" : asTitle(members?.[at] ?? `${at + 1}`),
      faces,
      count: Array.isArray(items) ? items.length : "hidden",
      isStacked,
    };
  });
}

/**
 * By their first enum, or by that of a fact which each has, as in `on(disc, post)`.
 * @param {Table} table @param {StructType} type
 */
function groupsOf(table, type) {
  const { schema, sight } = table;
  const facts = factsByObject(table);
  const field = type.fields.find((each) => each.type.kind === "enum" && each !== table.speciesOf(type.name));
  const link = field
    ? undefined
    : schema.objectTypes.find(
        ({ keys, fields }) =>
          keys === 2 &&
          fields.length === 2 &&
          fields[0].type.kind === "reference" &&
          fields[0].type.name === type.name &&
          fields[1].type.kind === "enum",
      );
  const by = field ?? link?.fields[1];
  /** @type {Map<string, Face[]>} */
  const groups = new Map(((by && membersOf(schema, by.type)) || []).slice(0, 8).map((member) => [member, []]));
  for (const thing of sight.things(type.name, MOST_CARDS)) {
    const own = facts.get(thing.id) ?? [];
    const places = own.filter((fact) => fact.type === link);
    const member = String(
      (field ? thing.fields[field.name] : by && places.length === 1 ? places[0].thing.fields[by.name] : "") ?? "",
    );
    const more = own.filter((fact) => places.length > 1 || !places.includes(fact)).map(({ text }) => text);
    groups.set(member, [
      ...(groups.get(member) ?? []),
      { key: `object ${thing.id}`, ...describeThing(table, thing, more, field?.name) },
    ]);
  }
  const rest = sight.count(type.name) - MOST_CARDS;
  const piles = [...groups].map(([member, faces]) => ({
    title: member && asTitle(member),
    faces,
    count: faces.length,
  }));
  return rest > 0 ? [...piles, { title: "Not shown", faces: [], count: rest.toLocaleString("en") }] : piles;
}

/** @param {Table} table @param {Pile} pile */
function pileNode(table, { title, faces, count, isStacked }) {
  const cards = element(
    "div",
    { className: "cards" },
    ...faces.map((face) => {
      const node = element("button", { type: "button", className: `face ${face.state ?? ""}` }, ...faceNodes(face));
      node.tabIndex = face.state === "lit" || face.state === "picked" ? 0 : -1;
      node.dataset.key = face.key;
      node.onclick = () => table.pick(face.key);
      return node;
    }),
  );
  const heading = title ? `${title}: ${count}` : `${count} in all`;
  if (isStacked) return element("details", {}, element("summary", {}, heading), cards);
  return element(
    "div",
    { className: "pile" },
    element("p", { className: "muted", hidden: title === "" }, heading),
    cards,
  );
}

/** @param {Table} table @param {{ name: string, doc: string }} what @param {() => Pile[]} read @returns {Panel} */
function pilesPanel(table, { name, doc }, read) {
  const body = rebuilt(element("div", { className: "piles" }));
  const node = card(asTitle(name), docNote(doc), body.node);
  node.classList.toggle("stacked", STACKED_NAMES.test(name));
  return {
    node,
    refresh() {
      const piles = read();
      const lit = table.picker.lit();
      for (const face of piles.flatMap(({ faces }) => faces)) {
        face.state ??= lit.has(face.key)
          ? "lit"
          : table.picker.picked.some(({ key }) => key === face.key)
            ? "picked"
            : "";
      }
      node.hidden = !STACKED_NAMES.test(name) && piles.every(({ count }) => count === 0);
      body.show(piles, () => piles.map((pile) => pileNode(table, pile)));
    },
  };
}

/** @param {Table} table @param {Variable[]} lists @returns {Panel[]} */
export function cardPanels(table, lists) {
  const kinds = table.schema.objectTypes.filter((type) => type.keys === 0 && !positionOf(table.schema, type));
  const isStacked = (/** @type {Variable} */ { name }) => Number(STACKED_NAMES.test(name));
  return [
    ...kinds.map((type) => pilesPanel(table, type, () => groupsOf(table, type))),
    ...lists
      .slice().sort((a, b) => isStacked(a) - isStacked(b))
      .map((list) => pilesPanel(table, list, () => pilesOf(table, list))),
  ];
}
