// Keeps the game in the browser, so that it outlives a reload.
/** @import { Table } from "./table.mjs" */

/** Browsers give a page about 5 MB. */
const MOST_BYTES_KEPT = 1 << 20;
const KEEPING_DELAY = 500;

/** Takes up the game that was kept. Call the result after each change. @param {Table} table */
export function keepInStorage({ session, seats }) {
  const key = `relc ${document.title} ${session.rulesHash}`;
  let timer = 0;
  const keep = () => {
    timer = 0;
    try {
      if (session.memory() > MOST_BYTES_KEPT) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify({ save: session.save(), seats: [...seats.values()] }));
    } catch {
      // Storage may be full or forbidden. The game goes on, and Save still works.
    }
  };
  try {
    const kept = JSON.parse(localStorage.getItem(key) ?? "null");
    if (kept) {
      session.resume(kept.save);
      [...seats.keys()].forEach((player, seat) => seats.set(player, kept.seats[seat]));
    }
  } catch {
    // What cannot be read is a new game.
  }
  addEventListener("pagehide", keep);
  return () => void (timer ||= window.setTimeout(keep, KEEPING_DELAY));
}
