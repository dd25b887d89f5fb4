// Bots think in a worker, which runs the page's own script, so that the page never waits for them.
/** @import { AnyGame, Player } from "../../wasm/types.js" */

/** About how long a search may take, in milliseconds. */
const THINKING_TIME = 1000;
const FEWEST_PLAYOUTS = 16;
const MOST_PLAYOUTS = 20_000;

/** @typedef {{ save: Uint8Array, player: Player, searches: boolean }} Request */
/** @typedef {{ text?: string, error?: string }} Reply */

export class Thinker {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {((reply: Reply) => void) | undefined} */
  #answer;

  /**
   * A choice that is still being made is given up.
   * @param {Uint8Array} save @param {Player} player @param {boolean} searches
   */
  choose(save, player, searches) {
    if (this.#answer) {
      this.#worker?.terminate();
      this.#worker = undefined;
      this.#answer({});
    }
    const send = () => this.#worker?.postMessage({ save, player, searches });
    const finish = (/** @type {Reply} */ reply) => {
      this.#answer?.(reply);
      this.#answer = undefined;
    };
    if (this.#worker) {
      send();
    } else {
      // A page that is opened from a disk may start a module only from a `data:` address.
      const source = encodeURIComponent(document.querySelector("script")?.textContent ?? "");
      this.#worker = new Worker(`data:text/javascript;charset=utf-8,${source}`, { type: "module" });
      this.#worker.onmessage = ({ data }) => (data === "ready" ? send() : finish(data));
      this.#worker.onerror = () => finish({ error: "this browser does not let the page start a worker" });
    }
    return /** @type {Promise<Reply>} */ (new Promise((resolve) => (this.#answer = resolve)));
  }
}

/** The worker's side. A short search shows how long a full one may be. @param {AnyGame} game */
export function serveAsBot(game) {
  const world = game.createWorld();
  self.onmessage = (/** @type {MessageEvent<Request>} */ { data: { save, player, searches } }) => {
    try {
      world.load(save);
      const seed = Math.floor(Math.random() * 2 ** 32);
      const began = performance.now();
      let move = world.choose(player, searches ? `mcts:${FEWEST_PLAYOUTS}` : "random", seed);
      const playouts = Math.floor((FEWEST_PLAYOUTS * THINKING_TIME) / (performance.now() - began + 0.1));
      if (searches && playouts > FEWEST_PLAYOUTS)
        move = world.choose(player, `mcts:${Math.min(playouts, MOST_PLAYOUTS)}`, seed);
      self.postMessage({ text: move?.text });
    } catch (error) {
      self.postMessage({ error: error instanceof Error ? error.message : String(error) });
    }
  };
  self.postMessage("ready");
}
