// One instance of the WebAssembly module: its functions, its memory, and the structs of the C interface.

/** @typedef {import("./types").Failure} Failure */
/** @typedef {import("./types").Source} Source */

export const STATUSES = /** @type {const} */ (["ok", "refused", "fault"]);
/** @type {Record<number, string>} */
const CODES = {
  1: "required",
  2: "bad argument",
  3: "ended",
  4: "overflow",
  5: "divide by zero",
  6: "out of range",
  7: "none",
  8: "empty",
  9: "same slot",
  10: "out of memory",
  12: "interrupted",
  13: "runaway",
  32: "bad save",
  33: "would lose data",
  34: "misuse",
};

export class RelError extends Error {
  /** @param {Failure} failure */
  constructor(failure) {
    super(failure.line === 0 ? failure.message : `${failure.message} (${failure.file}:${failure.line})`);
    this.name = "RelError";
    this.failure = failure;
  }
}

/** @param {Source} source @returns {Promise<WebAssembly.Module>} */
async function compileSource(source) {
  if (source instanceof WebAssembly.Module) return source;
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) return WebAssembly.compile(source);
  const location = /** @type {Response | URL | string} */ (source);
  if (location instanceof Response) {
    if (!location.ok) throw new Error(`cannot load ${location.url}: status ${location.status}`);
    return WebAssembly.compile(await location.arrayBuffer());
  }
  const isUrl = /^[a-z]{2,}:/.test(String(location));
  if (!("process" in globalThis) || (isUrl && !String(location).startsWith("file:"))) {
    return compileSource(await fetch(location));
  }
  // In a variable, so that bundlers for the browser leave it alone.
  const files = "node:fs/promises";
  return WebAssembly.compile(await (await import(files)).readFile(isUrl ? new URL(location) : location));
}

export class Instance {
  /** @param {Source} source @returns {Promise<Instance>} */
  static async load(source) {
    /** @type {Map<number, Int32Array>} */
    const flags = new Map();
    const imports = { rel: { is_interrupted: (/** @type {number} */ world) => {
      const flag = flags.get(world >>> 0);
      return flag ? Atomics.load(flag, 0) : 0;
    } } };
    return new Instance((await WebAssembly.instantiate(await compileSource(source), imports)).exports, flags);
  }

  /** @param {WebAssembly.Exports} exports @param {Map<number, Int32Array>} interruptFlags By a world's address. */
  constructor(exports, interruptFlags) {
    this.interruptFlags = interruptFlags;
    this.api = /** @type {Record<string, (...args: (number | bigint)[]) => number>} */ (exports);
    this.memory = /** @type {WebAssembly.Memory} */ (exports.memory);
  }

  /**
   * Runs `body` with the address of `size` zeroed bytes.
   * @template T @param {number} size @param {(address: number) => T} body @returns {T}
   */
  withBytes(size, body) {
    const address = size < 2 ** 31 ? this.api.calloc(size + 1, 1) >>> 0 : 0;
    if (address === 0) throw new RelError({ status: "fault", code: CODES[10], message: CODES[10], file: "", line: 0 });
    try {
      return body(address);
    } finally {
      this.api.free(address);
    }
  }

  /**
   * Runs `body` with the address of a copy of `bytes`, which has a zero after it.
   * @template T @param {Uint8Array} bytes @param {(address: number) => T} body @returns {T}
   */
  withCopy(bytes, body) {
    return this.withBytes(bytes.length, (address) => {
      this.bytes(address, bytes.length).set(bytes);
      return body(address);
    });
  }

  /**
   * Runs `body` with the address of a copy of `words`, which has space for `extra` more after it.
   * @template T @param {bigint[]} words @param {number} extra @param {(address: number) => T} body @returns {T}
   */
  withWords(words, extra, body) {
    return this.withBytes(8 * (words.length + extra), (address) => {
      this.words(address, words.length).set(words);
      return body(address);
    });
  }

  // Any call may grow the memory, so a view is made afresh for each use.

  /** @param {number} address @param {number} count @returns {Uint8Array} */
  bytes(address, count) {
    return new Uint8Array(this.memory.buffer, address, count);
  }

  /** @param {number} address @param {number} count @returns {BigInt64Array} */
  words(address, count) {
    return new BigInt64Array(this.memory.buffer, address, count);
  }

  /** The 32-bit members of a struct. @param {number} address @param {number} count @returns {Uint32Array} */
  members(address, count) {
    return new Uint32Array(this.memory.buffer, address >>> 0, count);
  }

  /** @param {number} address @returns {string} */
  string(address) {
    const rest = new Uint8Array(this.memory.buffer, address >>> 0);
    return new TextDecoder().decode(rest.subarray(0, rest.indexOf(0)));
  }

  /** @param {bigint[]} words The two of a big. @returns {string} */
  writeBig(words) {
    return this.withWords(words, 8, (address) => {
      this.api.game_write_big(address, address + 16);
      return this.string(address + 16);
    });
  }

  /** @param {string} text @returns {bigint[] | undefined} */
  readBig(text) {
    return this.withCopy(new TextEncoder().encode(text), (digits) =>
      this.withWords([], 2, (out) => (this.api.game_read_big(digits, out) ? [...this.words(out, 2)] : undefined)));
  }

  /** @param {number} status @param {number} error The address of a `rel_error`. @returns {Failure} */
  failure(status, error) {
    const [code, message, file, line] = this.members(error, 4);
    return {
      status: status === 1 ? "refused" : "fault",
      code: CODES[code],
      message: this.string(message),
      file: this.string(file),
      line,
    };
  }
}
