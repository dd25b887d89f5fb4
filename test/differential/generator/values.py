"""Programs of lists, unions, bigs, ordered loops and `var` parameters."""

from .program import Case
from .templates import Grammar, Writer

TYPES = {"int": "int", "list": "Ints", "order": "Order", "orders": "Orders", "big": "big", "point": "Point"}


def declarations(dice):
    return f"""\
type Ints = [{dice.choice(["int", "int", "-100..=100"])}; ..={dice.choice([4, 8, 20, 40])}]
type Orders = [Order; ..={dice.choice([3, 20])}]
enum Suit(label: text) {{ clubs("c"), hearts("h"), spades("s") }}
record Point {{ x: int = 1, trail: Ints }}
union Order {{ idle, go(to: [fixed; 2]), hit(target: Unit, ticks: 0..=9 = 5), carry(load: Ints) }}
kind Unit {{ hp: int, speed: float, bag: Ints, order: Order, plan: Orders, at: Point, gold: big }}
relation under(boss: Unit, member: Unit)
event Told(n: int, xs: Ints, order: Order)
global n = 2
global small: 0..=9
global xs: Ints = [3, 1, 2]
global rows: [Ints; 2] = [[5], [6, 7]]
global spare_rows: [Ints; 2]
global order: Order
global orders: Orders = [Order.idle]
global point: Point
global points: [Point; ..=3] = [Point()]
global gold = 1e3
global hero = spawn Unit(4, bag: [9, 8])
init {{
  for i in 0..4 {{ link under(first(u for u in Unit where u.id > i / 2), spawn Unit(7 - i * i, i - 1f, [i])) }}
}}
fn total(ys: Ints) = sum(ys)
"""


def value_grammar():
    g = Grammar()
    sources = ["<list>", "reversed(<list>)", "0..(<int>) % 6", "reversed(-1..=(<int>) % 4)"]
    options = [
        "",
        " where <~bool>",
        " by <x> % 3",
        " by [-<x>, <~int>] limit 1",
        " limit <~int>",
        " where <x> > 1 by -<x> limit 2",
    ]
    # A limit cannot see the loop's name.
    clauses = [
        f"for <x:int> in {source}{option if 'limit <' in option else '<then>' + option}<then>"
        for source in sources
        for option in options
    ]
    unit_clauses = [
        "for <u:unit> in Unit<then> by <u>.speed",
        "for <u:unit> in Unit<then> where <~bool> by [<u>.hp % 2, <u>.gold] limit 2",
        "for <u:unit> in Unit<then> by -<u>.hp limit 1",
        "for <u:unit> in Unit limit 2<then>",
        "for <u:unit> in reachable(under(<unit>, _))<then>",
        "for <u:unit> in reachable(under(_, <unit>))<then> where <~bool>",
    ]
    pure = [
        clause.replace("in <", "in <~").replace("(<", "(<~").replace(", <unit", ", <~unit")
        for clause in clauses + unit_clauses
    ]
    g.add("leaves", "int", "n", "0", "1", "2", "3", "7", "small", "len(xs)", "(hero.hp ?? 0)")
    g.add(
        "forms",
        "int",
        "(<int> + <int>)",
        "(<int> - <int>)",
        "(<int> * <int> % 50)",
        "len(<list>)",
        "len(<orders>)",
        "total(<list>)",
        "<list>[<int> % 2]",
        "(<unit>.bag[0] ?? <int>)",
        "<point>.x",
        "(hash(<list>, <order>) % 9)",
        "sign(<big>)",
        "(max(<~list>) ?? -1)",
        "(match <order> { hit(_, <t:int>) where <then><~bool> => <t>, _ => 4 })",
        "(match <order> { carry(<l:list>) => <then>len(<l>), idle | go => 1, hit => 2 })",
        "(match <int> { 0 | 1 => <int>, 2..5 => <int>, _ => <int> })",
        "(if <bool> { <int> } else { <int> })",
        "scale(<int>, 7, 3)",
        "(wrapping_mul(<int>, MAX_INT) % 5)",
        "(pow([[1, 1], [1, 0]], <int> % 5)[0][1])",
    )
    for clause in pure[::3] + pure[-6:]:
        g.add("forms", "int", f" {clause}) ?? 0)@@({['first', 'min', 'max'][len(clause) % 3]}(<~int>")
    g.add(
        "forms",
        "int",
        f" {pure[2]})@@sum(<~int>",
        f" {pure[7]})[1]@@sum([<~int>, <~int>]",
        f" {pure[-1]})@@count(<~bool>",
    )
    g.add("effects", "int", "<list!>.pop()", "<list!>.remove(<int> % 2)", "<list!>.remove(0)", "random(<~list>)")
    g.add("leaves", "bool", "(n > 1)", "true", "(len(xs) > 2)", "(order is Order.idle)")
    g.add(
        "forms",
        "bool",
        "(<int> < <int>)",
        "(<list> == <list>)",
        "(<list> != [<int>, <int>])",
        "(<order> == <order>)",
        "(<point> != <point>)",
        "(<orders> == <orders>)",
        "(<big> <= <big>)",
        "(<bool> and <bool>)",
        "(<bool> or <bool>)",
        "(<order> is Order.hit)",
        '(((<int> % 3) as Suit).label == "h")',
        "near([<int>, 1], [2, <int>], <int>)",
    )
    g.add("leaves", "unit", "hero", "(2 as Unit)", "(3 as Unit)", "first(Unit)")
    g.add("leaves", "list", "xs", "rows[0]", "rows[1]", "point.trail")
    g.add(
        "forms",
        "list",
        "<unit>.bag",
        "<point>.trail",
        "(if <bool> { <list> } else { <list> })",
        "(<unit>.bag ?? <list>)",
    )
    g.add("leaves", "order", "order", "Order.idle", "Order.go([1, 0.5])")
    g.add(
        "forms",
        "order",
        "Order.hit(<unit>)",
        "Order.hit(<unit>, <int> % 11)",
        "Order.carry(<list>)",
        "Order.carry([<int>])",
        "<unit>.order",
        "<orders>[0]",
        "(match <order> { idle => <order>, _ => Order.idle })",
    )
    g.add("effects", "order", "<orders!>.remove(0)", "<orders!>.pop()")
    g.add("leaves", "orders", "orders")
    g.add("forms", "orders", "<unit>.plan")
    g.add("leaves", "point", "point", "Point()")
    g.add("forms", "point", "Point(<int>, <list>)", "points[0]", "<unit>.at")
    g.add("leaves", "big", "gold", "1.5e0", "1e200", "-3e-150", "0e0")
    g.add(
        "forms",
        "big",
        "(<big> + <big>)",
        "(<big> - <int>)",
        "(<big> * <big>)",
        "(<big> / <big>)",
        "sqrt(abs(<big>))",
        "max(<big>, <big>)",
        "floor(<big>)",
        "pow(1.15e0, <int>)",
        "log10(abs(<big>) + 1)",
        "<unit>.gold",
    )
    g.add("places", "int", "n", "small", "<unit>.hp", "<list!>[0]", "<list!>[<int> % 2]", "<point!>.x")
    g.add("places", "list", "xs", "xs", "rows[<int> % 2]", "<unit>.bag", "<point!>.trail")
    g.add("places", "order", "order", "<unit>.order", "<orders!>[0]")
    g.add("places", "orders", "orders", "<unit>.plan")
    g.add("places", "point", "point", "points[0]", "<unit>.at")
    g.add("places", "big", "gold", "<unit>.gold")
    for type_, written in TYPES.items():
        g.statements += [f"var <v:{type_}!>: {written} = <{type_}>", f"<{type_}!> = <{type_}>"]
    g.statements += [
        "<int!> += <int>",
        "<big!> *= <big>",
        "<list!>.push(<int>)",
        "<list!>.push(<int>)",
        "<list!>.insert(<int> % 2, <int>)",
        "<orders!>.push(<order>)",
        "<int!>, <int!> = <int>, <int>",
        "<list!>, <list!> = <list>, <list>",
        "<list!> = [<int>, <int>, <int>]",
        "if <bool> <body> else <body>",
        "if <bool> { <list!>.clear() }",
        "var <w:int> = 0\nwhile <w> < 3 and <bool> {\n  <w> += 1\n  if true <loop>\n}",
        "match <order> {\n  idle => <body>\n  carry(<l:list>) => <then><body>\n  _ => {}\n}",
        "match <int> {\n  1 where <~bool> => <body>\n  0..3 => <body>\n  _ => {}\n}",
        "for <o:order> in <orders><then> <loop>",
        "for <p:point> in points<then> <loop>",
    ]
    g.statements += [f"{clause} <loop>" for clause in clauses[1::4] + unit_clauses]
    g.changes += [f" {clause}]@@xs = [<~int>" for clause in pure[::7]]
    g.changes += [
        "<list!>.shuffle()",
        "rows = [<list>; 2]",
        "spare_rows = rows",
        "rows = spare_rows",
        'require <bool>, "{<~list>} {<~order>}"',
        "emit Told(<int>, <list>, <order>)",
        'print "{<~big>} {<~point>}"',
        "erase 4 as Unit",
        "spawn Unit(<int>, 0f / 0f, <list>, <order>)",
        "if len(points) < 3 { points.push(<point>) }",
    ]
    return g


def add_helpers(writer, lines):
    """Each can call those before it."""
    g, dice = writer.grammar, writer.dice
    for index in range(dice.randint(1, 3)):
        first, second = dice.choice(list(TYPES)), dice.choice(list(TYPES))
        is_var, is_pure = dice.random() < 0.6, dice.random() < 0.5
        head = (
            f"{'fn' if is_pure else 'transaction'} help{index}({'var ' if is_var else ''}_a: {TYPES[first]}, _b:"
            f" {TYPES[second]}) -> int"
        )
        lines.append(writer.function(head, [("_a", first, is_var), ("_b", second, False)], "int", is_pure, most=3))
        call = f"help{index}({f'var <{first}!>' if is_var else f'<{first}>'}, <{second}>)"
        g.add("effects" if is_var or not is_pure else "forms", "int", call, call)
        if not is_pure:
            g.add("effects", "bool", f"(try {call})", f"(can {call})")
            g.changes.append(f"try {call}")


def generate_values(seed):
    writer = Writer(seed, value_grammar())
    dice = writer.dice
    lines = [declarations(dice)]
    add_helpers(writer, lines)
    script = []
    for index in range(3):
        lines.append(
            writer.function(
                f"transaction rule{index}(_k: int, _ys: Ints)", [("_k", "int", False), ("_ys", "list", False)]
            )
        )
    for _ in range(16):
        call = (
            f"rule{dice.randrange(3)}({dice.randint(-1, 4)},"
            f" {[dice.randint(-3, 9) for _ in range(dice.randint(0, 3))]})"
        )
        script += [dice.choice([call, call, call, f":repeat 3 {call}"]), ":hash"]
        if dice.random() < 0.15:
            name = dice.choice(["world.save", "world.json"])
            script += [f":save {name}", call, f":load {name}", ":hash"]
    return Case("\n".join(lines) + "\n", "\n".join([*script, ":dump\n"]))
