"""Actions with several parameters, whose guards are mixed with stores and with what may fault."""

from .program import Case
from .templates import Grammar, Writer

HEAD = """\
enum Mark { empty, x, o }
kind Unit { gold: int, side: Mark }
global board = [(i * i % 3) as Mark for i in 0..12]
global turn = Mark.x
global n = 3
global small: 0..=9
global me = spawn Unit(5, Mark.x)
kind Rock {}
init { for i in 0..3 { spawn Unit(i, i as Mark); spawn Rock } }
fn is_clear(from: int, to: int) = all(board[i] == Mark.empty for i in from + 1..to)
fn step(k: int) -> int {
  if k > 6 { return -1 }
  return k % 3
}
fn reach(from: int, way: int) -> int {
  for k in 1..7 {
    let at = from + k * way
    if at < 0 or at > 11 or board[at] == Mark.empty { return k - 1 }
  }
  return 0
}
"""
PARAMETERS = [
    ("0..12", "int"),
    ("0..12", "int"),
    ("-2..=20", "int"),
    ("1..=3", "int"),
    ("bool", "bool"),
    ("Mark", "mark"),
    ("Unit", "unit"),
    ("Unit?", "unit"),
]
WIDE_PARAMETERS = [("-9..=45", "int"), ("1..=60", "int")]


def bounding_guard(dice, numbers):
    """A guard from which bounds on an argument can be worked out."""
    a, b = dice.choice(numbers), dice.choice(numbers + ["small"])
    known = ["n", "small", "me.gold", "(n - 4)", "(n * 1000000000000000000)", "7"]
    k, m = dice.choice(known), dice.choice(known)
    order = dice.choice(["<", "<=", "==", ">=", ">"])
    forms = [
        f"{a} {order} {k}",
        f"{a} * {k} {order} {m}",
        f"{k} - {a} - 1 {order} {m}",
        f"{a} + {b} {order} {k}",
        f"{a} / {k} {order} {m}",
        f"abs({a} - {k}) + abs({b} - {m}) <= {dice.choice(known)}",
        f"max(abs({a} - {k}), abs({b} - 2)) == 1",
        f"({a} - {k}) * ({a} - {k}) + {b} * {b} < {m}",
        f"({a} + 10) * ({b} + 10) <= {k} * 20",
        f"{a} == {k} or {a} == {m} + 3",
        f"n > 4 or {a} {order} {k}",
        f"(if {b} > 3 {{ {a} }} else {{ 30 }}) {order} {k}",
        f"any({a} {order} u.gold for u in Unit)",
        f"all({a} + i {order} {k} for i in 0..n)",
        f"near([{a}, {b}], [{k}, 1], {m})",
    ]
    return f"  require {dice.choice(forms)}\n"


def move_grammar():
    g = Grammar()
    g.add("leaves", "int", "n", "0", "2", "5", "small", "11")
    g.add(
        "forms",
        "int",
        "(<int> + <int>)",
        "(<int> - <int>)",
        "(<int> % 4)",
        "(<int> / 4)",
        "abs(<int> - <int>)",
        "step(<int>)",
        "(<unit>.gold ?? 1)",
        "(if <bool> { <int> } else { <int> })",
        "<unit>.gold",
        "(<unit>.side as int)",
        "(<int> * <int>)",
        "(12 / (<int> - 19))",
    )
    g.add("leaves", "bool", "(n > 1)", "true", "(turn == Mark.x)")
    g.add(
        "forms",
        "bool",
        "(<int> < <int>)",
        "(<int> <= <int>)",
        "(<int> == <int>)",
        "(<int> != <int>)",
        "(<mark> == <mark>)",
        "(<mark> != <mark>)",
        "(<bool> and <bool>)",
        "(<bool> or <bool>)",
        "(not <bool>)",
        "(<bool> & <bool>)",
        "is_clear(<int> % 12, <int> % 12)",
        "(<unit> != <unit>)",
        "(<bool> == <bool>)",
    )
    g.add("leaves", "mark", "turn", "Mark.empty")
    g.add("forms", "mark", "board[<int> % 12]", "board[<int> % 12]", "board[<int>]", "(<unit>.side ?? Mark.o)")
    g.add("leaves", "unit", "me")
    g.add("places", "int", "n", "n", "me.gold", "small")
    g.add("places", "mark", "turn", "board[<int> % 12]")
    g.statements += [
        "let <v:int> = <int>",
        "var <v:int!> = <int>",
        "let <v:bool> = <bool>",
        "if <bool> <body> else <body>",
        "if <bool> <body>",
        "for <i:int> in 0..<int> % 3<then> <loop>",
    ]
    g.changes += [
        "require <bool>",
        "require <bool> or <bool>",
        "require <~int> <= <int> + 6",
        "require <bool> and <bool> or <bool>",
    ] * 2
    g.changes += ["<int!> = <int> % 10", "<mark!> = <mark>", "if <bool> { return }", "<int!> += 1"]
    return g


def generate_moves(seed):
    writer = Writer(seed, move_grammar())
    dice = writer.dice
    lines, script, calls = [HEAD], [], []
    for index in range(dice.randint(1, 2)):
        count = dice.randint(1, 3)
        # Three wide parameters would take the interpreter too long.
        chosen = [dice.choice(PARAMETERS + WIDE_PARAMETERS * (count < 3)) for _ in range(count)]
        names = [f"_p{i}" for i in range(len(chosen))]
        written = ", ".join(f"{name}: {type_}" for name, (type_, _) in zip(names, chosen, strict=True))
        # Parameters are listed twice, so that guards mostly speak of them.
        body = writer.function(
            f"action act{index}({written})",
            [(name, kind, False) for name, (_, kind) in zip(names, chosen, strict=True)] * 2,
            most=5,
        )
        numbers = [name for name, (_, kind) in zip(names, chosen, strict=True) if kind == "int"]
        bound = "".join(bounding_guard(dice, numbers) for _ in range(dice.choice([0, 1, 1, 2]) if numbers else 0))
        if chosen[0][1] == "int" and len(chosen) > 1 and dice.random() < 0.4:
            # Changes ahead of any guard on the last argument.
            change = dice.choice(["board[_p0 % 12] = turn", "me.gold -= _p0", "small = _p0", "spawn Unit(_p0)"])
            bound = f"  {change}\n{bound}"
        if dice.random() < 0.2:
            bound += f"  require {dice.choice(['count(m == turn for m in board)', 'sum(u.gold for u in Unit)'])} > 2\n"
        if chosen[0][1] == "int" and dice.random() < 0.2:
            stop = dice.choice(["k < 3", "_p0 + k < 11", "_p0 + k <= 12"])
            walk = f"  var k = 0\n  while {stop} and _p0 >= 0 and board[_p0 % 12 + k] != turn {{ k += 1 }}\n}}"
            body = body.rstrip().removesuffix("}") + walk
        elif chosen[0][1] == "int" and dice.random() < 0.4:
            # A last walk along the board, which is safe for every argument unless it goes one step too far.
            way, extra = dice.choice([1, -1, 2, -3]), dice.choice([0, 0, 1])
            walk = f"  for k in 1..=reach(_p0, {way}) + {extra} {{ board[_p0 + k * {way}] = turn }}\n}}"
            body = body.rstrip().removesuffix("}") + walk
        lines.append(body.replace("{\n", "{\n" + bound, 1))
        loops = " ".join(
            f"for {name} in {type_.rstrip('?')}".replace("in bool", "in [false, true]")
            for name, (type_, _) in zip(names, chosen, strict=True)
        )
        call = f"act{index}({', '.join(names)})"
        lines.append(
            f"formula how_many{index} = count(can {call} {loops})\nformula has{index} = any(_p0 == _p0 and can"
            f" {call} {loops})"
        )
        nested = (
            "".join(f"{loop} {{ " for loop in ("for" + part for part in loops.split("for")[1:-1]))
            + "for"
            + loops.split("for")[-1]
        )
        lines.append(f"transaction all{index}() {{ {nested} where can {call} {{ {call} }}{' }' * (len(chosen) - 1)} }}")
        if index == 0 and dice.random() < 0.3:
            lines.append(f"end when not any(can {call} {loops})")
        calls += [f"how_many{index}", f"has{index}"]
        samples = {"bool": ["true", "false"], "mark": ["x", "o"], "unit": ["#1", "#2", "#4"], "int": ["1", "2", "3"]}
        script += [f"act{index}({', '.join(dice.choice(samples[kind]) for _, kind in chosen)})" for _ in range(4)] + [
            f"all{index}()"
        ]
    if dice.random() < 0.3:
        types = dice.choice([["object"], ["object?", "Unit"], ["Unit?", "Unit?", "Unit?"]])
        written = ", ".join(f"_p{i}: {type_}" for i, type_ in enumerate(types))
        lines.append(f"action point({written}) {{ require (_p0.id + _p{len(types) - 1}.id + n) % 3 != 0 }}")
    lines.append("transaction set(to: int) { n, turn = to, (to % 3) as Mark }")
    script += [f"set({dice.randint(-1, 12)})" for _ in range(4)]
    dice.shuffle(script)
    steps = [line for step in script for line in (":moves", *calls, step, ":hash")]
    return Case("\n".join(lines) + "\n", "\n".join(steps) + "\n")
