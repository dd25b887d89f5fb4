// Counts the positions that chess.rel reaches, and compares its moves with Stockfish's.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { load } from "./chess.mjs";

const game = await load();
const spares = Array.from({ length: 4 }, () => game.createWorld());

function perft(world, depth) {
  const moves = world.moves();
  if (depth === 1) return moves.length;
  return moves.reduce((sum, move) => {
    spares[depth - 1].copyFrom(world);
    assert.equal(spares[depth - 1].play(move).status, "ok");
    return sum + perft(spares[depth - 1], depth - 1);
  }, 0);
}

const start = game.createWorld();
assert.deepEqual(
  [1, 2, 3, 4].map((depth) => perft(start, depth)),
  [20, 400, 8902, 197281],
);

// The position known as Kiwipete, which has castling, pins and captures in passing.
const ranks = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R".split("/").reverse();
const squares = [...ranks.join("").replace(/\d/g, (count) => " ".repeat(count))];
const PIECES = { " ": "empty", p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };
const kiwipete = game.createWorld();
kiwipete.do.setup(
  squares.map((letter) => PIECES[letter.toLowerCase()]),
  squares.map((letter) => (/[a-z]/.test(letter) ? "black" : "white")),
  "white",
  [true, true],
  [true, true],
  -1,
);
assert.deepEqual(
  [1, 2, 3].map((depth) => perft(kiwipete, depth)),
  [48, 2039, 97862],
);

const square = (index) => "abcdefgh"[index % 8] + (1 + Math.floor(index / 8));
const uci = ({ args: [from, to, promotion] }) =>
  square(from) + square(to) + { no: "", knight: "n", bishop: "b", rook: "r", queen: "q" }[promotion];

const positions = [];
for (let round = 0, state = 1; round < 20; round++) {
  const world = game.createWorld();
  const played = [];
  // A game that is drawn by the 75-move rule has no moves, though Stockfish lists some.
  while (played.length < 300 && world.get.quiet() < 150) {
    const moves = world.moves();
    positions.push({ played: played.join(" "), moves: moves.map(uci).sort() });
    if (moves.length === 0) break;
    state = (state * 48271) % 2147483647;
    played.push(uci(moves[state % moves.length]));
    world.play(moves[state % moves.length]);
  }
}
// `ucinewgame` waits for the search before it.
const input =
  positions.map(({ played }) => `position startpos moves ${played}\ngo perft 1\n`).join("") + "ucinewgame\n";
const answers = execFileSync("stockfish", { input, encoding: "utf8", maxBuffer: 1 << 26 }).split("Nodes searched");
assert.equal(answers.length, positions.length + 1);
positions.forEach(({ played, moves }, index) =>
  assert.deepEqual(moves, (answers[index].match(/^\w+(?=: 1$)/gm) ?? []).sort(), played),
);
