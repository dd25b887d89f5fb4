// The calls made and what they answered, with a line for typing at the console.
import { card, element, textInput } from "./dom.mjs";
/** @import { Panel } from "./dom.mjs" */
/** @import { Session } from "./session.mjs" */

/** @param {string} line */
export function toneOf(line) {
  if (/^(fault|error):/.test(line)) return "bad";
  if (line.startsWith("refused:")) return "warn";
  return line.startsWith("> ") ? "accent" : "";
}

/** @param {Session} session @returns {Panel} */
export function logPanel(session) {
  const lines = element("div", { className: "log mono", role: "log", tabIndex: 0, ariaLabel: "Events" });
  const input = textInput({ placeholder: "Any console line, such as :help", ariaLabel: "Console" });
  const form = element("form", { className: "console" }, input);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (input.value.trim() !== "") session.call(input.value.trim());
    input.value = "";
  });
  /** @type {string[] | undefined} */
  let shown;
  return {
    node: card("Log", lines, form),
    refresh() {
      if (shown === session.log) return;
      shown = session.log;
      lines.replaceChildren(...shown.map((line) => element("div", { className: toneOf(line) }, line)));
      lines.scrollTop = lines.scrollHeight;
    },
  };
}
