// The console on a WebAssembly build:  node wasm_console.mjs GAME.mjs [SCRIPT] [--seed=N]
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

const { values, positionals } = parseArgs({ options: { seed: { type: "string" } }, allowPositionals: true });
const { load, RelError } = await import(pathToFileURL(positionals[0]));
const game = await load();

try {
  const world = game.createWorld({ seed: BigInt(values.seed ?? 0) });
  for (const { text } of world.output()) console.log(text);
  for (const line of readFileSync(positionals[1] ?? 0, "utf8").split("\n")) {
    const { status, text } = world.console(line);
    process.stdout.write(text);
    if (status === "fault") process.exitCode = 1;
  }
} catch (error) {
  if (!(error instanceof RelError)) throw error;
  console.log(`${error.failure.status}: ${error.message}`);
  process.exitCode = 1;
}
