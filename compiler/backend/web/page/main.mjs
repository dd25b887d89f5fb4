// Loads the rules, and shows either the player's view or the inspector.
import { serveAsBot } from "./bots.mjs";
import { card, element, guardDoubleClicks } from "./dom.mjs";
import { inspector } from "./inspector.mjs";
import { curtain, playerView } from "./player.mjs";
import { Session } from "./session.mjs";
import { keepInStorage } from "./storage.mjs";
import { Table } from "./table.mjs";
import { toolbar } from "./toolbar.mjs";
/** @import { AnyGame } from "../../wasm/types.js" */
/** @import { Panel } from "./dom.mjs" */
/** @import { Click } from "./values.mjs" */

/** From page.cpp. `members` has the comment of each `Enum.member`. */
/** @typedef {{ introduction: string, members: [string, string][], clicks: Click[] }} Notes */

/** @param {Session} session @param {Notes} notes */
function layOut(session, notes) {
  const table = new Table(session, notes);
  const keep = keepInStorage(table);
  const top = toolbar(table, document.title, notes.introduction);
  const body = element("div");
  document.body.append(element("main", {}, top.node, body));
  // What is not shown is not in the document either, since it may hold a secret.
  /** @type {Panel | undefined} */
  let shown;
  let shownFor = "";
  session.onChange = () => {
    table.refresh();
    const purpose = session.isInspected
      ? "inspect"
      : table.awaited !== null
        ? `wait ${table.awaited}`
        : `play ${session.schema.hasSecrets && table.viewer}`;
    if (!shown || purpose !== shownFor) {
      shown = session.isInspected
        ? inspector(session, notes.clicks)
        : table.awaited === null
          ? playerView(table)
          : { node: curtain(table, table.awaited), refresh() {} };
      shownFor = purpose;
      body.replaceChildren(shown.node);
    }
    top.refresh();
    shown.refresh();
    keep();
  };
}

/** @param {(bytes: BufferSource) => Promise<AnyGame>} load @param {string} base64 @param {Notes} notes */
export async function start(load, base64, notes) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  if (typeof document === "undefined") return serveAsBot(await load(bytes));
  let session;
  try {
    session = new Session(await load(bytes));
  } catch (error) {
    const cause = element("p", { className: "bad" }, error instanceof Error ? error.message : String(error));
    document.body.append(element("main", {}, card(`${document.title} cannot start`, cause)));
    return;
  }
  layOut(session, notes);
  guardDoubleClicks();
  session.onChange();
  addEventListener("resize", session.onChange);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", session.onChange);
}
