// Play and pause, undo, a new game, saving and loading, and their keys.
import { button, element, setText, textInput } from "./dom.mjs";
import { toneOf } from "./log.mjs";
import { arrowMove } from "./moves.mjs";
import { callablesOf } from "./types.mjs";
/** @import { Panel } from "./dom.mjs" */
/** @import { Session } from "./session.mjs" */

const TICK_RATES = [1, 2, 5, 10, 20, 60, 600];
/** The most of one frame that ticks may take, in milliseconds. Slower rules fall behind, and the page stays usable. */
const TICK_BUDGET = 10;

/** @param {Session} session @param {() => number} rate In ticks a second. */
function runClock(session, rate) {
  let owed = 0;
  let last = performance.now();
  const frame = () => {
    const now = performance.now();
    owed = session.playing ? Math.min(owed + ((now - last) * rate()) / 1000, 1 + rate() / 10) : 0;
    last = now;
    if (owed >= 1) {
      do session.tickQuietly();
      while (--owed >= 1 && session.playing && performance.now() < now + TICK_BUDGET);
      session.onChange();
    }
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

/** @param {Session} session @returns {Panel} */
function clockControls(session) {
  const play = button("Play", () => session.togglePlay(), "Key: P");
  play.className = "primary";
  const rate = element("select", { ariaLabel: "Ticks a second" });
  rate.append(...TICK_RATES.map((each) => new Option(`${each} a second`, `${each}`, false, each === 10)));
  const follows = element("input", { type: "checkbox", checked: session.ticksAfterMoves });
  follows.onchange = () => (session.ticksAfterMoves = follows.checked);
  const hasMoves = callablesOf(session.schema, ["action"]).length > 0;
  const node = element("div", { className: "row", hidden: !session.schema.ticks });
  node.append(play, button("Tick", () => session.call(":tick"), "Key: T"), rate);
  node.append(element("label", { hidden: !hasMoves }, follows, "tick after each move"));
  if (session.schema.ticks) runClock(session, () => Number(rate.value));
  return { node, refresh: () => setText(play, session.playing ? "Pause" : "Play") };
}

/** @param {Session} session @param {string} name */
function fileControls(session, name) {
  const save = () => {
    const href = URL.createObjectURL(new Blob([session.save()], { type: "application/json" }));
    element("a", { href, download: `${name}.json` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  const picker = element("input", { type: "file", hidden: true });
  picker.addEventListener("change", async () => {
    const file = picker.files?.[0];
    if (file) session.load(file.name, new Uint8Array(await file.arrayBuffer()));
    picker.value = ""; // So that the same file can be picked again.
  });
  return [button("Save", save), button("Load", () => picker.click()), picker];
}

/** @param {Session} session */
function restartForm(session) {
  const seed = textInput({ value: "0", pattern: "-?[0-9]{1,20}", required: true, title: "A whole number" });
  const form = element("form", { className: "row" }, element("button", {}, "New game"));
  form.append(element("label", {}, "seed", seed));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    session.restart(BigInt(seed.value));
  });
  return form;
}

/** @param {Session} session @param {KeyboardEvent} event */
function handleKey(session, event) {
  const isTyping = event.target instanceof Element && event.target.matches("input:not([type=checkbox]), select");
  if (isTyping || event.altKey) return;
  const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase();
  const move = arrowMove(session.schema, key);
  if (move) session.move(move);
  else if (key === "u" || key === "ctrl+z") session.undo();
  else if (key === "p" && session.schema.ticks) session.togglePlay();
  else if (key === "t" && session.schema.ticks) session.call(":tick");
  else return;
  event.preventDefault();
}

/** @param {Session} session @param {string} name @returns {Panel} */
export function toolbar(session, name) {
  const clock = clockControls(session);
  const undo = button("Undo", () => session.undo(), "Key: U");
  const ended = element("span", { className: "badge good" }, "The game has ended");
  const title = element("div", { className: "row" }, element("h1", {}, name), ended);
  const history = element("div", { className: "row" }, undo, ...fileControls(session, name));
  const tools = element("div", { className: "row tools" }, clock.node, history, restartForm(session));
  const status = element("p", { id: "status", role: "status" });
  document.addEventListener("keydown", (event) => handleKey(session, event));
  return {
    node: element("header", {}, title, tools, status),
    refresh() {
      clock.refresh();
      undo.classList.toggle("refused", !session.canUndo());
      ended.hidden = !session.hasEnded();
      status.className = `mono ${toneOf(session.status.at(-1) ?? "")}`;
      setText(status, session.status.join("\n"));
    },
  };
}
