// What the Inspect switch shows: every value, object and call under its own name, and the console.
import { box, element } from "./dom.mjs";
import { transactionsPanel } from "./forms.mjs";
import { logPanel } from "./log.mjs";
import { mapPanel } from "./map.mjs";
import { movesPanel } from "./moves.mjs";
import { tablePanel } from "./tables.mjs";
import { asVariable, callablesOf } from "./types.mjs";
import { gridPanel, isGrid, valuesPanel } from "./values.mjs";
/** @import { Panel } from "./dom.mjs" */
/** @import { Session } from "./session.mjs" */
/** @import { Click } from "./values.mjs" */

/** @param {Session} session @param {Click[]} clicks @returns {Panel} */
export function inspector(session, clicks) {
  const { schema } = session;
  const formulas = callablesOf(schema, ["formula", "conserved"]).filter(({ name }) => name !== "ended");
  const values = [...schema.globals, ...formulas.map(asVariable)];
  const grids = values.filter(isGrid).map((value) =>
    gridPanel(
      session,
      value,
      clicks.find((click) => click.grid === value.name),
    ),
  );

  const top = valuesPanel(
    session,
    values.filter((value) => !isGrid(value)),
  );
  const pictures = [...grids, mapPanel(session, () => session.sight(null))].filter(({ node }) => !node.hidden);
  const controls = [movesPanel(session), transactionsPanel(session, "Transactions")];
  const log = logPanel(session);
  const tables = schema.objectTypes.map((table) => tablePanel(session, table));
  const columns = element("div", { className: pictures.length > 0 ? "columns illustrated" : "columns" });
  columns.append(box(pictures), box(controls, "controls"), box([log]));
  const panels = [top, ...pictures, ...controls, log, ...tables];
  return {
    node: element("div", {}, top.node, columns, box(tables, "grid")),
    refresh: () => panels.forEach((panel) => panel.refresh()),
  };
}
