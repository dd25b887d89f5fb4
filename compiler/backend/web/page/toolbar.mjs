// Play and pause, undo, a new game, saving and loading, and their keys.
import { button, element, setText, textInput } from "./dom.mjs";
import { toneOf } from "./log.mjs";
import { arrowMove } from "./moves.mjs";
import { callablesOf } from "./types.mjs";
import { asTitle } from "./words.mjs";
/** @import { Panel } from "./dom.mjs" */
/** @import { Session } from "./session.mjs" */
/** @import { Table } from "./table.mjs" */

const PHONE_WIDTH = 760;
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
  rate.onchange = () => rate.blur();
  const follows = element("input", { type: "checkbox", checked: session.ticksAfterMoves });
  follows.onchange = () => (session.ticksAfterMoves = follows.checked);
  const hasMoves = callablesOf(session.schema, ["action"]).length > 0;
  const node = element("div", { className: "row", hidden: !session.schema.ticks });
  node.append(
    play,
    button("Tick", () => session.call(":tick"), "Key: T"),
    rate,
  );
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
    session.notify(`saved ${name}.json among your downloads`);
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
  seed.inputMode = "numeric";
  const form = element("form", { className: "row" }, element("button", {}, "New game"));
  form.append(element("label", {}, "seed", seed));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // Otherwise Space would start yet another.
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    session.restart(BigInt(seed.value));
  });
  return form;
}

/** @param {Table} table @param {KeyboardEvent} event */
function handleKey({ session, picker }, event) {
  const key = (event.ctrlKey || event.metaKey ? "ctrl+" : "") + event.key.toLowerCase();
  const field = event.target instanceof HTMLInputElement && event.target.type !== "checkbox" ? event.target : undefined;
  // The seed has no use for letters, or for up and down.
  const isTyping = field
    ? field.inputMode !== "numeric" || /^(ctrl|arrowleft|arrowright)/.test(key)
    : event.target instanceof Element && event.target.matches("form select");
  if (isTyping || event.altKey) return;
  const move = arrowMove(session.schema, key);
  if (move) session.move(move);
  else if (key === "u" || key === "ctrl+z") session.undo();
  else if (key === "p" && session.schema.ticks) session.togglePlay();
  else if (key === "t" && session.schema.ticks) session.call(":tick");
  else if (key === "escape") {
    picker.cancel();
    session.onChange();
  } else return;
  event.preventDefault();
}

/** @param {Table} table @param {string} name @param {string} introduction @returns {Panel} */
export function toolbar(table, name, introduction) {
  const { session } = table;
  const clock = clockControls(session);
  const undo = button("Undo", () => session.undo(), "Key: U");
  const inspect = button(
    "Inspect",
    () => {
      session.isInspected = !session.isInspected;
      session.onChange();
    },
    "Shows every value, object and call, secrets included",
  );
  const outcome = element("p", { id: "outcome", role: "alert" });
  const title = element("div", { className: "row title" }, element("h1", {}, asTitle(name)), inspect);
  const paragraphs = introduction
    .split("\n\n")
    .filter((text) => text.trim() !== "")
    .map((text) => element("p", {}, text));
  const about = element("details", { open: innerWidth > PHONE_WIDTH, hidden: paragraphs.length === 0 });
  about.append(element("summary", {}, "How to play"), ...paragraphs);
  const history = element("div", { className: "row" }, undo, ...fileControls(session, name));
  const tools = element("div", { className: "row tools" }, clock.node, history, restartForm(session));
  const status = element("p", { id: "status", role: "status" });
  document.addEventListener("keydown", (event) => handleKey(table, event));
  return {
    node: element("header", {}, title, about, tools, outcome, status),
    refresh() {
      const { isInspected } = session;
      clock.refresh();
      undo.classList.toggle("refused", !session.canUndo());
      inspect.ariaPressed = String(isInspected);
      document.body.classList.toggle("inspected", isInspected);
      const { text = "", tone = "" } = table.outcome() ?? {};
      setText(
        outcome,
        isInspected && session.hasEnded() && !text.includes("has ended") ? `The game has ended. ${text}` : text,
      );
      outcome.className = tone;
      status.className = isInspected ? `mono ${toneOf(session.status.at(-1) ?? "")}` : toneOf(session.notice);
      setText(
        status,
        isInspected ? session.status.join("\n") : session.notice.replace(/^refused: (.*?)( \(\S+:\d+\))?$/, "$1"),
      );
    },
  };
}
