"""Crowds with neighbour and equality queries, loops that erase or branch, and loops along grids.

The worlds are large enough for an index to pay, and the loops move, erase and spawn the rows that they search.
"""

import random

from .program import Case

LITERALS = {"int": "{}", "fixed": "{}.5", "float": "{}.25f"}
AXES = "xyz"


class Crowd:
    def __init__(self, dice):
        self.dice = dice
        self.number = dice.choice(list(LITERALS))
        self.literal = LITERALS[self.number].format
        self.axes = AXES[: dice.choice([2, 2, 3])]
        self.is_vector = dice.random() < 0.65

    def at(self, who, axis):
        return f"{who}.pos.{axis}" if self.is_vector else f"{who}.{axis}"

    def position(self, who):
        return f"{who}.pos" if self.is_vector else f"[{', '.join(self.at(who, axis) for axis in self.axes)}]"

    def head(self):
        n, size = self.number, len(self.axes)
        place = f"pos: [{n}; {size}]" if self.is_vector else ", ".join(f"{axis}: {n}" for axis in self.axes)
        drawn = [f"(random(-span..=span) as {n})" for _ in self.axes]
        if n != "int":
            drawn = [f"({one} / 2)" for one in drawn]
        placed = f"[{', '.join(drawn)}]" if self.is_vector else ", ".join(drawn)
        return f"""\
import "std/math.rel"
enum Team {{ red, blue, green }}
kind Guild {{ total: int, weight: float, best: Unit }}
kind Unit {{ {place}, team: Team, reach: {n}, hp: int, life: 0..=200, cell: int, guild: Guild, target: Unit, sum: {n} }}
kind Tower {{ {place}, reach: {n}, seen: int }}
relation sees(who: Unit, what: object) {{ times: int }}
relation picked(who: Unit)
global counter = 0
global range = {self.literal(3)}
fn dist2(a: [{n}; {size}], b: [{n}; {size}]) = (a - b) @ (a - b)
init {{ repeat 5 {{ spawn Guild }} }}
transaction fill(count: int, span: int) {{
  for i in 0..count {{
    spawn Unit({placed}, (i % 3) as Team, (i % 7) as {n}, 5 + i % 20, 3 + i % 9, random(0..40),
      random(g for g in Guild))
    if i % 3 == 0 {{ spawn Tower({placed}, (i % 5) as {n}) }}
  }}
  for u in Unit {{
    if u.cell < 3 {{ link picked(u) }}
    repeat u.cell % {self.dice.choice([1, 3, 9])} {{
      let seen = (u.id + random(-40..40)) as object
      if seen {{ link sees(u, seen, times: random(0..4)) }}
    }}
  }}
}}
transaction fling(u: Unit, to: {n}) {{ {self.at("u", "x")} = to }}
transaction shove_Unit(u: Unit) {{ {self.at("u", "x")} += 4; require u.id % 2 == 0 }}
transaction shove_Tower(u: Tower) {{ {self.at("u", "x")} += 4; require u.id % 2 == 0 }}
transaction widen(to: {n}) {{ range = to }}
"""

    def gap(self, a, b):
        manhattan = " + ".join(f"abs({self.at(a, axis)} - {self.at(b, axis)})" for axis in self.axes)
        return self.dice.choice([manhattan, f"dist2({self.position(a)}, {self.position(b)})"])

    def is_near(self, a, b):
        dice = self.dice
        r = dice.choice([self.literal(dice.randint(0, 6))] * 3 + [f"{a}.reach", f"{b}.reach", "range"])
        gaps = [f"({self.at(a, axis)} - {self.at(b, axis)})" for axis in self.axes]
        if dice.random() < 0.5:
            a, b = b, a
        less = dice.choice(["<", "<="])
        forms = [
            f"near({self.position(a)}, {self.position(b)}, {r})",
            f"dist2({self.position(a)}, {self.position(b)}) {less} {r} * {r}",
            f"{' + '.join(f'{gap} * {gap}' for gap in gaps)} {less} {r} * {r}",
            f"{' + '.join(f'abs{gap}' for gap in gaps)} {less} {r}",
            " and ".join(f"abs{gap} {less} {r}" for gap in gaps),
            f"max({', '.join(f'abs{gap}' for gap in gaps)}) {less} {r}",
            f"sqrt(dist2({self.position(a)}, {self.position(b)})) {less} {r}",
            " and ".join(
                f"{self.at(a, axis)} >= {self.at(b, axis)} - {r} and {self.at(a, axis)} {less} {self.at(b, axis)} + {r}"
                for axis in self.axes
            ),
        ]
        if self.number != "int":
            name = f"distance{'3' * (len(self.axes) == 3)}{'f' * (self.number == 'float')}"
            forms.append(f"{name}({self.position(a)}, {self.position(b)}) {less} {r}")
        return dice.choice(forms)

    def filter(self, outer, kind):
        dice = self.dice
        equalities = ["e.cell == u.cell", "e.guild == u.guild", "e.cell == u.hp", "e.target == u"]
        main = dice.choice(equalities) if outer == kind == "Unit" and dice.random() < 0.3 else self.is_near("u", "e")
        if outer == "Unit" and dice.random() < 0.2:
            facts = ["sees(u, e)", "(sees(u, e).times ?? 0) > 1", "(sees(u, e).times ?? 2) > 1", "not sees(u, e)"]
            main = dice.choice(facts + ["sees(e, u)", "picked(e)"] * (kind == "Unit"))
        if dice.random() < 0.1:
            main = f"(counter % 2 == 1 or {main})"
        others = ["e.reach > 1"]
        if kind == "Unit":
            others += ["e.team != Team.red", "e.hp > 6", "100 / (e.hp - 30) < 5", "e.guild.total >= 0"]
        if kind == outer:
            others.append("e != u")
        tests = [main] + dice.sample(others, dice.choice([0, 0, 1, 1]))
        dice.shuffle(tests)
        return " and ".join(tests)

    def search(self):
        dice = self.dice
        outer, kind = dice.choice([("Unit", "Unit")] * 4 + [("Tower", "Unit"), ("Unit", "Tower")])
        source = f"for e in {kind} where {self.filter(outer, kind)}"
        mine, theirs = ("u.hp" if outer == "Unit" else "u.seen"), ("e.hp" if kind == "Unit" else "e.seen")
        step = self.literal(dice.randint(0, 4))
        bodies = [
            f"{mine} = count(true {source})",
            f"{mine} += any(true {source})",
            f"u.reach = sum({self.at('e', 'y')} - {self.at('u', 'y')} {source}) / 9",
            f"{mine} = argmin({self.at('e', 'x')} {source}).id",
            f"{mine} = sum(if {self.filter(outer, kind)} {{ {theirs} }} else {{ 0 }} for e in {kind}) % 1000",
            f"{mine} = argmin({self.gap('u', 'e')} for e in {kind} where e.reach > 1).id",
            f"{source} {{ {theirs} -= 1 }}",
            f"{source} {{ counter = (counter * 3 + e.id) % 1000003 }}",
            f"{source} {{ {self.at('e', 'x')} += {step} }}",
            f"{source} {{ {self.at('u', 'y')} -= {step} }}",
            f"{source} {{\n      {theirs} -= 4\n      if {theirs} < 0 and e.id != u.id {{ erase e }}\n    }}",
            f"{source} {{\n      counter += e.id\n      if e.id % 3 == 0 {{ break }}\n    }}",
            f"{source} {{ {mine} += random(0..3) }}",
            f"{source} {{ try shove_{kind}(e) }}",
        ]
        if kind == outer == "Unit":
            bodies += [
                f"u.target = argmin(dist2({self.position('u')}, {self.position('e')}) {source})",
                f"{source} {{ e.cell = (e.cell + 1) % 40 }}",
                f"{source} {{ {dice.choice(['erase sees(u, e)', 'link sees(e, u)', 'link picked(u)'])} }}",
            ] * 2
        after = [
            "",
            "",
            f"{self.at('u', 'x')} += {step}",
            "if u.id % 17 == 0 { erase u }",
            "if u.id % 50 == 0 { spawn Unit }",
        ]
        return f"  for u in {outer} {{\n    {dice.choice(bodies)}\n    {dice.choice(after)}\n  }}"

    def group(self):
        members = "for m in Unit where m.guild == g" + self.dice.choice(["", " and m.hp > 8"])
        bodies = [
            f"g.total = sum(m.hp {members})",
            f"g.total = count(true {members})",
            f"g.weight = sum(m.hp as float / 3 {members})",
            f"g.best = argmax(m.hp {members})",
            f"{members} {{ m.guild = random(o for o in Guild) }}",
            f"{members} {{ m.hp += g.total % 3 }}",
        ]
        return "  for g in Guild {\n    " + "\n    ".join(self.dice.sample(bodies, 2)) + "\n  }"

    def survey(self):
        """Aggregates inside a loop that are the same for every row, or for a team, unless the loop changes them."""
        dice = self.dice
        values = [
            "max(o.hp for o in Unit)",
            "sum(o.life for o in Unit) / count(Unit)",
            "count(o.team == u.team for o in Unit)",
            "sum(o.life for o in Unit where o.team != u.team and o.hp > 9)",
            "argmin(o.cell for o in Unit).id",
            "sum(100 / (t.seen - 3) for t in Tower)",
            "any(o.cell == 7 and can shove_Unit(o) for o in Unit)",
            "first(o.life for o in Unit where o.team == u.team)",
            "sum(o.hp as float for o in Unit) as int",
        ]
        changes = ["u.hp = {} % 20", "u.cell = {} % 40", "counter += {}", "if {} % 2 == 0 {{ u.life = 3 }}"]
        steps = [change.format(f"({dice.choice(values)} + 0)") for change in dice.sample(changes, 2)]
        steps += dice.sample(["if u.id % 9 == 0 { erase u }", "if u.id % 31 == 0 { spawn Tower }", "", "", ""], 1)
        condition = dice.choice(["", "", " where u.life > 5", " where counter % 3 != 1"])
        return f"  for u in Unit{condition} {{\n    " + "\n    ".join(steps) + "\n  }"

    def sift(self):
        statements = [
            "u.life -= 1",
            "u.hp += u.life % 3",
            "if u.life == 1 { erase u }",
            "if u.life <= 2 { erase u } else { u.hp += 1 }",
            "if u.hp % 11 == 0 { counter += 1 }",
            "if u.hp > 22 { u.guild.total += 1 } else if u.hp < 3 { u.cell = 0 }",
            "counter += u.cell",
            "if u.cell == 7 { u.target.hp -= 1 }",
            "if u.cell == 9 { continue }",
            f"{self.at('u', 'x')} += u.reach",
        ]
        chosen = self.dice.sample(statements, self.dice.randint(2, 4))
        if self.dice.random() < 0.7:
            chosen.sort(key=lambda statement: "erase" in statement)
        return "  for u in Unit {\n    " + "\n    ".join(chosen) + "\n  }"


def grid_rules(dice):
    side = dice.choice([9, 40, 70])
    cell = dice.choice(["bool", "0..=255", "-100..=100", "0..=60000", "int"])
    read = "old" if dice.random() < 0.6 else "grid"

    def near():
        return f"{read}[y + {dice.randint(-1, 1)}][x + {dice.randint(-1, 1)}]"

    around = f"sum({read}[y + dy][x + dx] as int for dy in -1..=1 for dx in -1..=1)"
    value = dice.choice(
        [
            around,
            f"({near()} as int + {near()}) / 2",
            f"max({near()} as int, {near()} as int) + heat",
            f"{near()} * heat - x % 3",
        ]
    )
    stored = (
        f"{value} % 3 == 1" if cell == "bool" else dice.choice([value, f"clamp({value}, 0, 100)", f"({value}) % 90"])
    )
    store = dice.choice(["grid[y][x] = {}", "if old[y][x] as int != 1 {{ grid[y][x] = {} }}"]).format(stored)
    last = dice.choice([f"{side - 1}", f"{side - 1}", "edge"])
    reaches = dice.choice(
        [
            "abs(x - cx) + abs(y - cy) <= r",
            "(x - cx) * (x - cx) + (y - cy) * (y - cy) < r * r",
            "x / r == cx and y > cy",
        ]
    )
    seed = "random(0..3) == 0" if cell == "bool" else "random(0..60)"
    return f"""\
global grid: [[{cell}; {side}]; {side}]
init {{ for y in 0..{side} {{ for x in 0..{side} {{ grid[y][x] = {seed} }} }} }}
transaction spread(heat: int, edge: int) {{
  let old = grid
  for y in 1..{side - 1} {{
    for x in 1..{last} {{
      {store}
      {dice.choice(["", "", "counter += old[y][x]"])}
    }}
  }}
  require heat != 3
}}
transaction blast(cx: int, cy: int, r: int) {{
  for y in 0..{side} {{
    for x in 0..{dice.choice([side, side, side + 1])} where {reaches} {{ grid[y][x] = {seed} }}
  }}
}}
""", [f"blast({', '.join(dice.choice(['3', '8', '35', '-2', '4000000000']) for _ in range(3))})" for _ in range(2)] + [
        f"spread({dice.choice([0, 1, 1, 2, 3, 90])}, {dice.choice([side - 1, side - 1, side, 4])})" for _ in range(3)
    ]


def generate_queries(seed):
    dice = random.Random(seed)
    crowd = Crowd(dice)
    lines, calls = [crowd.head()], []
    for index in range(3):
        writers = [crowd.search] * 4 + [crowd.group, crowd.sift, crowd.survey]
        parts = [dice.choice(writers)() for _ in range(dice.choice([1, 1, 2]))]
        lines.append(f"transaction rule{index}(keeps: bool) {{\n" + "\n".join(parts) + "\n  require keeps\n}")
        calls += [f"rule{index}(true)", f"rule{index}(true)", f"rule{index}({dice.choice(['true', 'false'])})"]
    if dice.random() < 0.4:
        rules, spreads = grid_rules(dice)
        lines.append(rules)
        calls += spreads
    far = {
        "int": ["4000000000", "9223372036854775807"],
        "fixed": ["4000000.0", "9000000000000.0"],
        "float": ["1e30f", "3e38f"],
    }
    calls += [f"widen({dice.choice(['0', '-2', '9', '500'])})", f"fill({dice.choice([5, 60])}, {dice.choice([0, 20])})"]
    calls += [f"fling(#{dice.randint(8, 10)}, {dice.choice(far[crowd.number] + ['70', '1000', '100000'])})"]
    dice.shuffle(calls)
    first = f"fill({dice.choice([30, 150, 250, 400])}, {dice.choice([0, 6, 25, 25, 60, 60, 100000])})"
    script = [first] + [line for call in calls for line in (call, ":hash")]
    return Case("\n".join(lines) + "\n", "\n".join(script) + "\n")
