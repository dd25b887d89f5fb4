"""Programs with handlers, questions and `flow`. The script copies or saves the world after every step."""

from .program import Case
from .templates import Writer
from .values import declarations, value_grammar

ANSWERS = ["yes()", "no()", "pick(0)", "pick(1)", "pick(2)", "aim(#1, true)", "aim(#2, false)", "aim(none, false)"]
QUESTIONS = [
    "ask <seat> {\n  yes() => <body>\n  no() where <~bool> => <body>\n}",
    "ask <seat> {\n  pick(<k:int>: 0..3) where <then><k> != <~int> => <body>\n}",
    "ask <seat> {\n  aim(<u:unit>: Unit?, <b:bool>: bool) where <then><~bool> => <body>\n} else <ELSE>",
]
HEAD = """\
enum Seat { north, south }
players Seat
event Hit(who: Unit, by_how_much: int)
event Sang(ys: Ints)
global fuel = 0
end when n > 90
transaction _declare() {
  ask Seat.north {
    yes() => {}
    no() => {}
    pick(_k: 0..3) => {}
    aim(_u: Unit?, _b: bool) => {}
  }
}
"""


def generate_course(seed):
    g = value_grammar()
    writer = Writer(seed, g)
    dice = writer.dice
    # Most statements should be about the course, so the others are thinned out.
    g.statements = [
        one for one in g.statements if "<loop>" in one or "<body>" in one or "<v:" in one or dice.random() < 0.4
    ]
    g.statements = [one for one in g.statements if dice.random() < 0.5] + ["var <v:int!> = <int>", "<int!> += <int>"]
    g.statements += [
        "for <x:int> in 0..=<int> % 3<then> <loop>",
        "for <u:unit> in Unit<then> where <~bool> <loop>",
        "repeat 2 <loop>",
        "for <f:fact> in under(hero, _)<then> <loop>",
    ]
    g.changes = [one for one in g.changes if dice.random() < 0.4] + ["xs = [<~int>]", 'print "{<~int>}"'] * 2
    g.add("leaves", "seat", "Seat.north", "((n % 2) as Seat)")
    lines = [declarations(dice), HEAD]
    emits = ["emit Hit(<unit>, <int>)", "emit Sang(<list>)"]
    g.changes += emits * 3
    lines.append(writer.function("transaction quiet(_k: int)", [("_k", "int", False)], most=2))
    g.changes += ["try quiet(<int>)"] * 2
    g.add("forms", "bool", "(can quiet(<~int>))")

    g.changes += [question.replace("<ELSE>", "{ n += 1 }") for question in QUESTIONS] * 3
    lines.append(writer.function("private transaction choose(_k: int) -> int", [("_k", "int", False)], "int", most=2))
    g.changes += [
        "n = choose(<int>) % 9",
        "<int!> += <int> + choose(<int>)",
        "if <bool> and choose(1) > 1 <body>",
        "<list!>.push(choose(<int>))",
        "var <v:int!> = (<unit>.hp ?? choose(2))",
        "for <x:int> in 0..choose(0) % 3<then> <loop>",
    ]
    # Fuel keeps a chain of events short.
    for head, parameters in [
        ("Hit(_u, _k)", [("_u", "unit", False), ("_k", "int", False)]),
        ("Sang(_ys)", [("_ys", "list", False)]),
        ("Hit", []),
    ]:
        if dice.random() < 0.7:
            lines.append(
                writer.function(f"on {head} where fuel > 0", parameters, most=2).replace("{\n", "{\n  fuel -= 1\n", 1)
            )
    g.changes += ["resolve"] * 2
    for index in range(2):
        head = f"action rule{index}(_k: 0..2) by Seat.south"
        lines.append(writer.function(head, [("_k", "int", False)]).replace("{\n", "{\n  fuel = 4\n", 1))
    if dice.random() < 0.3:
        lines.append(
            writer.function("flow", []).replace("flow {\n", "flow {\n  fuel = 4\n  ask Seat.north { yes() => {} }\n", 1)
        )

    script = []
    for _ in range(40):
        script += dice.sample([*ANSWERS, "rule0(0)", "rule0(1)", "rule1(1)"], 3)
        name = dice.choice(["world.save", "world.json", None])
        script += (
            [f":save {name}", ":hash", f":load {name}"]
            if name
            else [":snapshot", ":hash", dice.choice(ANSWERS), ":restore"]
        )
        script += [":hash", dice.choice([":moves", ":moves south"])]
    return Case("\n".join(lines) + "\n", "\n".join([*script, ":dump\n"]))
