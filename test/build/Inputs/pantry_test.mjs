// Drives the ES module of pantry.rel.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";

import { load, RelError, schema } from "./pantry.mjs";

const game = await load();
const world = game.createWorld();
assert.deepEqual(world.output(), [{ event: null, values: {}, text: "open </script>" }]);
assert.ok(!readFileSync("pantry.mjs", "utf8").includes("</script"));
assert.deepEqual(schema.enums, [{ name: "Food", members: ["bread", "fish"] }]);
assert.deepEqual([world.get.LIMITS(), world.get.RATE()], [[2n ** 63n - 1n, 3], 0.25]);

// Calls, their outcomes, and moves.
world.trackChanges(true);
const shelf = world.do.build([1.5, -2]).value;
assert.deepEqual(world.spawned(), [shelf]);
assert.deepEqual(world.moves()[1], { name: "stock", args: [shelf, "fish"], text: "stock(#1, fish)" });
assert.deepEqual(world.play(world.moves()[1]).output, [
  { event: "Stocked", values: { shelf, food: "fish" }, text: "event Stocked(#1, fish)" },
]);
assert.equal(world.check.stock(shelf, "bread").status, "ok");
assert.equal(world.get.cash(), 1.5);
assert.deepEqual(world.repeat(2, "stock", shelf, "bread"), {
  status: "refused",
  code: "required",
  message: "only 0.5 left",
  file: "pantry.rel",
  line: 22,
});
assert.equal(world.do.stock(null, "bread").code, "bad argument");
assert.equal(world.do.swap("fish", "fish").code, "same slot");
assert.equal(world.get.share(2n ** 62n, 2), 2n ** 61n);
assert.throws(() => world.get.share(1, 0), { name: "RelError", message: /^divide by zero \(pantry.rel:/ });
for (const misuse of [
  () => world.do.stock(shelf, "cake"),
  () => world.do.stock(shelf),
  () => world.do.build([1]),
  () => world.do.build(new Array(2)),
  () => world.get.share(0.5, 1),
  () => world.get.share(2n ** 63n, 1),
  () => world.call("steal"),
]) {
  assert.throws(misuse, TypeError);
}

// Objects, facts and columns.
assert.deepEqual(world.get.counts(), [0, 1]);
assert.deepEqual(world.object(shelf), { at: [1.5, -2], free: 199 });
assert.deepEqual([world.typeOf(shelf), world.typeOf(99), world.field(shelf, "used")], ["Shelf", null, 1]);
assert.deepEqual([world.find("holds", shelf, "fish"), world.find("holds", shelf, "bread")], [2, null]);
assert.deepEqual(world.match("holds", undefined, "fish"), [2]);
assert.deepEqual([...world.column("Shelf", "at", 1).data], [-2]);
assert.deepEqual(world.column("Shelf", "free").data, Uint8Array.of(199));

// Snapshots and saves.
const snapshot = game.createWorld();
snapshot.copyFrom(world);
world.do.demolish(shelf);
assert.deepEqual([world.erased(), world.list("Shelf"), snapshot.count("Shelf")], [[1, 2], [], 1]);
for (const save of [snapshot.save(), snapshot.saveJson()]) {
  world.do.earn("9000000000000.000001");
  assert.equal(typeof world.get.cash(), "string");
  world.load(save);
  assert.equal(world.hash(), snapshot.hash());
}
assert.throws(() => world.load("{"), RelError);
writeFileSync("from_node.save", world.save());
writeFileSync("from_node.hash", `${world.hash()}\n`);

// Options, growing memory, and the end of a world.
assert.notEqual(game.createWorld({ seed: 2n ** 63n }).do.roll().value, game.createWorld().do.roll().value);
assert.equal(game.createWorld({ memoryCap: 100_000 }).repeat(1e6, "build", [0, 0]).code, "out of memory");
assert.equal(world.repeat(200_000, "build", [0, 0]).status, "ok");
assert.equal(world.list("Shelf").length, 200_001);
world.free();
assert.throws(() => world.hash(), /freed/);
await assert.rejects(load("tictactoe.wasm"), /different rules/);
