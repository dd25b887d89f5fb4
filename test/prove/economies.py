#!/usr/bin/python3
"""Generates economies, and plays every rule that `relc check` proves: none may change the quantity.

    economies.py --relc build/bin/relc --seeds 0..500
    economies.py --print 7

Most rules are written to balance, and then some get one slip. The generator does not know which really balance. The
interpreter is the judge.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

RULES = [f"rule{number}" for number in range(12)]
PLAYS = 40

DECLARATIONS = """\
enum Good(value: int) { wood(1), ore(3) }
kind Trader { gold: int = 2, rank: 0..4, friend: Trader }
kind Item { worth: int }
relation stock(of: Trader, good: Good) { amount: int }
relation holds(holder: HOLDER, MARK item: Item) { fee: int = 1 }
global bank = 0
global jars: [int; 3]
global rate = 0.5
"""

PARTS = [
    "bank + sum(t.gold for t in Trader)",
    "sum(jars)",
    "sum(i.worth for i in Item)",
    "sum(s.amount for s in stock)",
    "sum(h.fee for h in holds)",
]

# Fills the world afresh, and is the one rule that may change the quantity.
SHUFFLE = """\
transaction shuffle() {
  for t in Trader { erase t }
  for i in Item { erase i }
  repeat random(1..=3) { spawn Trader(random(-2..12), random(0..4)) }
  repeat random(1..=3) { spawn Item(random(0..3)) }
  for t in Trader {
    if chance(0.8) { t.friend = random(u for u in Trader) }
    for good in Good where chance(0.6) { link stock(t, good, random(0..4)) }
  }
  for i in Item where chance(0.6) { link holds(ANY_HOLDER, i, random(0..3)) }
  bank, jars, rate = random(-3..20), [random(0..5), random(0..5), random(0..5)], random(0..8) * 0.25
}
fn trader(n: int) = argmin((t.id + n) % 3 for t in Trader)
fn item(n: int) = argmin((i.id + n) % 3 for i in Item)
"""

PARAMETERS = "a: Trader, b: Trader, thing: Item, n: int, k: 0..3, good: Good"

# Each slip turns one match into something that may or may not still balance.
SLIPS = [
    (r"\+=", "="),
    (r"-=", "+="),
    (r"\ba\.", "b."),
    (r"\bb\b", "a"),
    (r"/ 2", "/ 3"),
    (r"require [^\n;}]*", "require true"),
    (r" \?\? 0", " ?? 1"),
    (r"= 0\b", "= 1"),
    (r"if try", "if can"),
    (r"; (?=[a-z(])", "; if n == 1 { return }; "),
    (r"; (?=[a-z(])", "; erase a.friend; "),
    (r"; (?=[a-z(])", "; a.gold, b.gold = b.gold, a.gold; "),
    (r"; (?=[a-z(])", "; b.gold += 1; bank -= 1; "),
    (r" where v\d+\.\w+ > \w+", ""),
    (r"\bmin\(", "max("),
]


class Writer:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = 0
        self.callees = []
        self.traders = ["a", "b"]
        self.loops = 0

    def pick(self, *choices):
        return self.random.choice(choices)

    def name(self):
        self.names += 1
        return f"v{self.names}"

    def trader(self):
        return self.pick(*self.traders * 3, f"({self.pick(*self.traders)}.friend ?? a)", "first(Trader)")

    def slot(self):
        trader = self.trader()
        return self.pick("bank", f"{trader}.gold", f"{trader}.gold", "jars[k]", "jars[1]", "thing.worth",
                         f"(link stock({trader}, good)).amount")

    def amount(self):
        gold = f"{self.trader()}.gold"
        return self.pick("n", "1", "k", "good.value", gold, f"{gold} / 2", f"min(n, {gold})", "clamp(bank, 0, 3)",
                         "random(0..3)", f"floor({gold} * rate)", "n * k", f"stock({self.trader()}, good).amount ?? 0",
                         "count(Trader)")

    def condition(self):
        trader = self.trader()
        return self.pick("n > 0", "a != b", f"{trader}.gold >= n", f"{trader}.rank == k", "chance(0.5)", "k != 1",
                         f"stock({trader}, good)", "bank % 2 == 0", f"any(holds({trader}, _))")

    def transfer(self):
        v, source, target, t, u = self.name(), self.slot(), self.slot(), self.trader(), self.trader()
        return self.pick(
            f"let {v} = {self.amount()}; {source} -= {v}; {target} += {v}",
            f"let {v} = {self.amount()}; {source} -= {v}; {target} += {v} / 2; bank += ({v} + 1) / 2",
            f"bank += min(n, {t}.gold); {t}.gold = max(0, {t}.gold - n)",
            f"require {t} != {u}; {t}.gold, {u}.gold = {t}.gold - n, {u}.gold + n",
            f"{t}.gold, {u}.gold = {u}.gold, {t}.gold",
            f"apply [[1, 0, 1], [0, 1, -1]] to [{t}.gold, {u}.gold, n]",
            "jars = [jars[2], jars[0], jars[1]]",
            f"{t}.friend = {u}",
            f"require {self.condition()}",
        )

    def change_objects(self):
        v, t = self.name(), self.trader()
        return self.pick(
            f"let {v} = spawn Trader; bank -= {v}.gold",
            "bank -= n + 1; link holds(a, spawn Item(n))",
            f"bank += stock({t}, good).amount ?? 0; erase stock({t}, good)",
            f"bank += stock({t}, good).amount ?? 0; link stock({t}, good, 0)",
            f"for {v} in holds(_, thing) {{ bank += {v}.fee }}; link holds({t}, thing, 0)",
            f"bank += thing.worth + sum({v}.fee for {v} in holds(_, thing)); erase thing",
            f"require not any(holds(b, _)); bank += b.gold + sum({v}.amount for {v} in stock(b, _)); erase b",
            f"for {v} in stock({t}, _) {{ bank += {v}.amount }}; erase stock({t}, _)",
        )

    def sweep(self):
        v, total = self.name(), self.name()
        exit_ = self.pick("", f"; if {total} > n {{ break }}", f"; require {v}.rank != 3")
        return self.pick(
            f"var {total} = 0; for {v} in Trader {{ {total} += {v}.gold; {v}.gold = 0{exit_} }}; bank += {total}",
            f"bank += sum({v}.gold / 2 for {v} in Trader where {v}.rank > k); "
            f"for {v} in Trader where {v}.rank > k {{ {v}.gold -= {v}.gold / 2 }}",
            f"for {v} in Trader {{ {v}.gold += k }}; bank -= k * count(Trader)",
            "require n >= 0; repeat n { a.gold -= 1 }; bank += n",
            f"var {total} = false; for {v} in Trader where {v}.gold > n {{ {v}.gold -= 1; {total} = true; break }}; "
            f"if {total} {{ bank += 1 }}",
        )

    def loop(self, depth):
        v = self.name()
        over_traders = self.random.random() < 0.6
        header = self.pick("repeat n", "repeat 2", f"for {v} in stock(a, _)", f"for {v} in k..3")
        if over_traders:
            self.traders.append(v)
            header = f"for {v} in Trader" + self.pick("", f" where {self.condition()}")
        self.loops += 1
        body = self.block(depth + 1)
        self.loops -= 1
        if over_traders:
            self.traders.pop()
        return f"{header} {{ {body} }}"

    def call(self):
        call = f"{self.pick(*self.callees)}({self.trader()}, {self.trader()}, thing, {self.pick('n', '1')}, k, good)"
        return self.pick(call, f"try {call}", f"if try {call} {{ {self.transfer()} }}",
                         f"if can {call} {{ {self.transfer()} }}")

    def statement(self, depth):
        kinds = [self.transfer] * 3 + [self.change_objects] * 2 + [self.sweep] * (depth < 2)
        kinds += [self.call] * bool(self.callees)
        kinds.append(lambda: f"if {self.condition()} {{ {self.pick('return', *['break', 'continue'] * self.loops)} }}")
        kinds.append(lambda: f"if try withdraw({self.trader()}, n) {{ bank += n }}")
        if depth < 2:
            kinds.append(lambda: self.loop(depth))
            kinds.append(lambda: f"if {self.condition()} {{ {self.block(depth + 1)} }} else {{ {self.transfer()} }}")
        return self.pick(*kinds)()

    def block(self, depth):
        return "\n".join(self.statement(depth) for _ in range(self.pick(1, 1, 2)))

    def rule(self, name):
        body = self.block(0)
        if self.random.random() < 0.5:
            places = [(m, new) for old, new in SLIPS for m in re.finditer(old, body)]
            if places:
                match, new = self.pick(*places)
                body = body[:match.start()] + new + body[match.end():]
        return f"transaction {name}({PARAMETERS}) {{\n{body}\n}}\n"

    def program(self):
        holder = self.pick("Trader", "Trader", "object")
        text = DECLARATIONS.replace("HOLDER", holder).replace("MARK", self.pick("owned", "unique"))
        text += SHUFFLE.replace("ANY_HOLDER", "random(Trader)" if holder == "Trader" else
                                "if chance(0.5) { random(Trader) } else { random(Item) }")
        text += "private transaction withdraw(t: Trader, n: int) { t.gold -= n; require t.gold >= 0 }\n"
        text += f"conserve gold = {' + '.join(PARTS)} except shuffle\n"
        # Callees are private, or an error in one would stand for its callers too.
        for name in ("helper0", "helper1"):
            text += "private " + self.rule(name)
        self.callees = ["helper0", "helper1"]
        return text + "".join(self.rule(name) for name in RULES)


def script_for(rule, dice):
    lines = []
    for _ in range(PLAYS):
        a, b, thing, k = (dice.randrange(3) for _ in range(4))
        arguments = f"trader({a}), trader({b}), item({thing}), {dice.randrange(-1, 5)}, {k}"
        lines += ["shuffle()", "gold", f"{rule}({arguments}, {dice.choice(['wood', 'ore'])})", "gold"]
    return lines


def examine(relc, seed, folder, tally):
    """Returns the proved rules that changed the quantity."""
    text = Writer(seed).program()
    path = folder / "economy.rel"
    path.write_text(text)
    checked = subprocess.run([relc, "check", "--json", path], capture_output=True, text=True, check=False)
    verdicts = dict.fromkeys(RULES, "proved")
    for diagnostic in json.loads(checked.stdout)["diagnostics"]:
        if diagnostic["severity"] == "error":
            rule = re.search(r"`(rule\d+)` (does not )?conserve", diagnostic["message"])
            assert rule, f"seed {seed}: {diagnostic}"
            verdicts[rule[1]] = "refuted" if rule[2] else "undecided"
    tally.update(verdicts.values())
    for rule, verdict in verdicts.items():
        if verdict == "undecided":
            print(f"seed {seed}: {rule} is undecided", file=sys.stderr)

    proved = [rule for rule, verdict in verdicts.items() if verdict == "proved"]
    path.write_text(re.sub(r"conserve (gold = .*) except shuffle", r"formula \1", text))
    dice = random.Random(seed)
    script = [line for rule in proved for line in script_for(rule, dice)]
    played = subprocess.run([relc, "run", "--engine=interp", path], input="\n".join(script), capture_output=True,
                            text=True, check=False)
    answers = played.stdout.splitlines()
    assert len(answers) == len(script) and not any(answer.startswith("error") for answer in answers), played.stderr
    tally["ok calls"] += answers[2::4].count("ok")
    return {script[i + 2].split("(")[0] for i in range(0, len(script), 4) if answers[i + 1] != answers[i + 3]}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--relc", default="relc")
    parser.add_argument("--seeds", default="0..20", metavar="A..B")
    parser.add_argument("--print", type=int, metavar="SEED", help="print one program")
    options = parser.parse_args()
    if options.print is not None:
        print(Writer(options.print).program(), end="")
        return 0
    tally = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(*map(int, options.seeds.split(".."))):
            for rule in sorted(examine(options.relc, seed, Path(folder), tally)):
                print(f"seed {seed}: {rule} was proved, and changes the quantity")
                tally["unsound"] += 1
    print(", ".join(f"{tally[key]} {key}" for key in ("proved", "refuted", "undecided", "ok calls", "unsound")))
    rules = tally["proved"] + tally["refuted"] + tally["undecided"]
    is_telling = 2 * tally["proved"] > rules and 10 * tally["refuted"] > rules > 10 * tally["undecided"]
    return 0 if is_telling and not tally["unsound"] else 1


if __name__ == "__main__":
    sys.exit(main())
