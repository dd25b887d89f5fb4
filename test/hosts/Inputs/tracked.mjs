// Marks and interrupts from JavaScript, on guild.rel.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";

const game = await (await import(pathToFileURL("guild.mjs").href)).load();
const [world, client] = [game.createWorld(), game.createWorld()];
world.do.crowd();
client.applyDelta(world.delta(0));
const [mark, before] = [world.mark(), world.hash()];
world.do.hurt(1, 5);
world.do.crowd();
assert.deepEqual(world.changes(mark), {
  erased: [],
  spawned: [{ id: 2, type: "Hero" }],
  written: [{ id: 1, type: "Hero", field: "hit_points" }],
  globals: [],
});
const delta = world.delta(mark);
client.applyDelta(delta);
assert.equal(client.hash(), world.hash());
assert.throws(() => client.applyDelta(delta), /does not start from this world/);
world.goBack(mark);
assert.equal(world.hash(), before);

const worker = new Worker(
  "setInterval(() => Atomics.store(require('node:worker_threads').workerData, 0, 1), 10)",
  { eval: true, workerData: world.interruptFlag() },
);
assert.equal(world.do.spin().code, "interrupted");
assert.equal(world.hash(), before);
await worker.terminate();
assert.equal(world.do.hurt(1, 5).status, "ok");
console.log("all pass");
