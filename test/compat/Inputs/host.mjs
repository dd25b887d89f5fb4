// A JavaScript host written against the first release's module. It picks the fields that existed then.
import { load, RelError, schema } from "./town.mjs";

const fields = [
  "status",
  "value",
  "output",
  "event",
  "values",
  "text",
  "code",
  "message",
  "file",
  "line",
  "name",
  "args",
];
const show = (...values) => console.log(JSON.stringify(values, (_, v) => (typeof v === "bigint" ? `${v}n` : v)));
const known = (object) =>
  Object.fromEntries(
    fields.filter((f) => f in object).map((f) => [f, f === "output" ? object[f].map(known) : object[f]]),
  );

const game = await load();
const world = game.createWorld({ seed: 7 });
const report = (outcome) => show(known(outcome), world.hash());
show(game.rulesHash, world.output().map(known));
show(schema.globals.map(({ name, type }) => [name, type.kind, type.length, type.high, type.indexEnum]));
show(schema.objectTypes.map(({ name, keys, fields }) => [name, keys, fields.map((field) => field.name)]));
show(schema.enums.map(({ name, members }) => [name, members]));

world.trackChanges(true);
const plot = world.do.dig("kale", [0.5, -2]).value;
show(plot, world.spawned(), world.typeOf(plot), world.object(plot), world.field(plot, "worth"));
report(world.do.hire("1234567890123.000001", null));
report(world.call("assign", world.get.boss(), plot, 8));
report(world.dryRun("assign", null, plot, 8));
report(world.check.trade("kale"));
report(world.do.mint(2n ** 60n));
report(world.do.mint(2n ** 63n - 1n));
report(world.do.view(1));
report(world.do.question());
report(world.repeat(3, "tick"));
show(
  world.get.gold(),
  world.get.stock(),
  world.get.field(),
  world.get.DAYS(),
  world.read("payoff", 2),
  world.object(3),
);
show(world.count("Hand"), world.list("Hand"), world.find("works", 1, plot), world.match("works", undefined, plot));
const column = world.column("Plot", "at", 1);
show(column.count, column.data[0], column.live[0], column.ids[0]);

const copy = game.createWorld();
copy.load(world.save());
show(world.moves().map(known), copy.hash(), world.saveJson());
report(world.play(world.moves().at(-1)));
show(world.erased(), world.console("wealth").text);
world.copyFrom(copy);
show(world.hash());
for (const misuse of [() => world.do.dig("kale", [1]), () => world.get.payoff(2n ** 62n)]) {
  try {
    misuse();
  } catch (error) {
    show(error instanceof TypeError, error instanceof RelError && known(error.failure));
  }
}
world.free();
