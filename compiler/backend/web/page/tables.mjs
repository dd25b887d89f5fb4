// A table for each kind and relation. Only the page in view is read, so its cost does not follow the world's size.
import { wordsOfAll } from "../../wasm/values.mjs";
import { button, card, docNote, element, resize, setText } from "./dom.mjs";
import { asVariable, callablesOf, spreadRecords, typeName } from "./types.mjs";
import { readable } from "./values.mjs";
/** @import { StructType } from "../../wasm/types.js" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Session } from "./session.mjs" */

const ROWS_ON_PAGE = 15;

/** @param {Session} session @param {StructType} table @returns {Panel} */
export function tablePanel(session, table) {
  const formulas = callablesOf(session.schema, ["formula"], table.name).map(asVariable);
  const columns = [...spreadRecords(session.schema, table.fields), ...formulas];
  const headings = columns.map(({ name, doc, type }) => element("th", { title: doc || typeName(type) }, name));
  const head = element("thead", {}, element("tr", {}, element("th", {}, "id"), ...headings));
  const body = element("tbody", { className: "mono" });
  const page = element("input", { type: "number", value: "1", min: "1", ariaLabel: `Page of ${table.name}` });
  page.addEventListener("change", refresh);
  const flip = (/** @type {number} */ by) => () => {
    page.valueAsNumber += by;
    refresh();
  };
  const pages = element("span", { className: "muted" });
  const pager = element("div", { className: "row pager" });
  pager.append(button("Previous", flip(-1)), page, pages, button("Next", flip(1)));
  const total = element("span", { className: "muted" });
  const rows = element("div", { className: "scroll" }, element("table", {}, head, body));
  const node = card(table.name, docNote(table.doc), rows, pager);
  const makeRow = () => element("tr", {}, element("td", { className: "muted" }), ...columns.map(() => element("td")));
  node.firstElementChild?.append(" ", total);
  node.classList.toggle("wide", wordsOfAll(columns) > 4);

  function refresh() {
    const count = session.count(table.name);
    const last = Math.max(1, Math.ceil(count / ROWS_ON_PAGE));
    const current = Math.min(Math.max(Math.floor(page.valueAsNumber) || 1, 1), last);
    if (document.activeElement !== page) page.valueAsNumber = current;
    pager.hidden = last === 1;
    setText(pages, `of ${last.toLocaleString("en")}`);
    setText(total, count.toLocaleString("en"));
    const ids = session.ids(table.name, ROWS_ON_PAGE, (current - 1) * ROWS_ON_PAGE);
    resize(body, ids.length, makeRow);
    ids.forEach((id, row) => {
      const [first, ...cells] = body.children[row].children;
      setText(first, `#${id}`);
      columns.forEach(({ name, type }, column) => setText(cells[column], readable(session, `#${id}.${name}`, type)));
    });
  }
  return { node, refresh };
}
