// Loads the rules, and lays out the page.
import { card, element } from "./dom.mjs";
import { transactionsPanel } from "./forms.mjs";
import { logPanel } from "./log.mjs";
import { mapPanel } from "./map.mjs";
import { movesPanel } from "./moves.mjs";
import { Session } from "./session.mjs";
import { tablePanel } from "./tables.mjs";
import { toolbar } from "./toolbar.mjs";
import { asVariable, callablesOf } from "./types.mjs";
import { gridPanel, isGrid, valuesPanel } from "./values.mjs";
/** @import { AnyGame } from "../../wasm/types.js" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Click } from "./values.mjs" */

/** @param {Session} session @param {Click[]} clicks */
function layOut(session, clicks) {
  const { schema } = session;
  const formulas = callablesOf(schema, ["formula", "conserved"]).filter(({ name }) => name !== "ended");
  const values = [...schema.globals, ...formulas.map(asVariable)];
  const grids = values.filter(isGrid).map((value) =>
    gridPanel(session, value, clicks.find((click) => click.grid === value.name)));

  const top = [toolbar(session, document.title), valuesPanel(session, values.filter((value) => !isGrid(value)))];
  const pictures = [...grids, mapPanel(session)].filter(({ node }) => !node.hidden);
  const controls = [movesPanel(session), transactionsPanel(session)];
  const log = [logPanel(session)];
  const tables = schema.objectTypes.map((table) => tablePanel(session, table));
  const box = (/** @type {Panel[]} */ panels, className = "") =>
    element("div", { className, hidden: panels.length === 0 }, ...panels.map(({ node }) => node));
  const columns = element("div", { className: pictures.length > 0 ? "columns illustrated" : "columns" });
  columns.append(box(pictures), box(controls, "controls"), box(log));
  document.body.append(element("main", {}, box(top), columns, box(tables, "grid")));
  return [...top, ...pictures, ...controls, ...log, ...tables];
}

/** @param {(bytes: BufferSource) => Promise<AnyGame>} load @param {string} base64 @param {Click[]} clicks */
export async function start(load, base64, clicks) {
  let session;
  try {
    session = new Session(await load(Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))));
  } catch (error) {
    const cause = element("p", { className: "bad" }, error instanceof Error ? error.message : String(error));
    document.body.append(element("main", {}, card(`${document.title} cannot start`, cause)));
    return;
  }
  const panels = layOut(session, clicks);
  session.onChange = () => panels.forEach((panel) => panel.refresh());
  session.onChange();
  addEventListener("resize", session.onChange);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", session.onChange);
}
