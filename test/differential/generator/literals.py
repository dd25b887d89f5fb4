"""Literal values and declared types, leaning toward the edges at which storage and arithmetic change."""

from .model import BOOL, FIXED, FLOAT, INT, OBJECT, array, int_range

EXTREME_INTS = [
    "MAX_INT",
    "MIN_INT",
    "9223372036854775800",
    "-9223372036854775800",
    "4611686018427387904",
    "-4611686018427387905",
    "3074457345618258603",
    "9223372036854",
    "9223372036855",
    "3037000500",
    "4294967296",
    "2147483647",
    "-2147483649",
    "16777217",
    "0x7FFF_FFFF_FFFF_0000",
]
EXTREME_FIXED = ["9223372036854.775807", "-9223372036854.775807", "4611686018427.387904", "3037000.499976", "0.000001"]
EXTREME_FLOATS = ["3e38f", "-3e38f", "1e-40f", "-0f", "16777216f", "9.223372e18f", "1e13f", "1.0000001f"]
RANGES = [
    (0, 1),
    (0, 9),
    (1, 6),
    (-5, 5),
    (0, 100),
    (0, 255),
    (-128, 127),
    (0, 256),
    (3, 300),
    (-1000, -1),
    (0, 65535),
    (-32768, 32767),
    (0, 1000000),
    (0, 4294967295),
    (-2147483648, 2147483647),
    (0, 2**63 - 1),
    (1000, 1200),
    (-(2**40), 2**40),
]


def extreme(dice, type_):
    if type_.bounds:
        return str(dice.choice(type_.bounds))
    return dice.choice({"int": EXTREME_INTS, "fixed": EXTREME_FIXED, "float": EXTREME_FLOATS}[type_.kind])


def literal(rules, type_, risk=None):
    """A constant that fits the type. The console takes it too, unless it is an array of more than 8."""
    dice = rules.dice
    risk = rules.risk if risk is None else risk
    if type_.kind == "array":
        if type_.length > 8:
            return f"[{literal(rules, type_.element, risk)}; {type_.length}]"
        return "[" + ", ".join(literal(rules, type_.element, risk) for _ in range(type_.length)) + "]"
    if type_.kind == "record":
        return f"{type_.name}({', '.join(literal_fields(rules, type_.fields, risk))})"
    if type_.kind == "ref":
        return "none"
    if type_.kind == "bool":
        return dice.choice(["true", "false"])
    if type_.kind == "enum":
        return f"{type_.name}.{dice.choice(type_.members)}"
    if dice.chance(risk):
        return extreme(dice, type_)
    if type_.bounds:
        low, high = type_.bounds
        return str(min(max(dice.randint(-20, 60), low + dice.randint(0, 3)), high))
    if type_.kind == "int":
        return str(dice.choice([0, 1, 1, 2, 3, -1, dice.randint(-9, 20), dice.randint(-100, 300)]))
    digits = dice.choice(
        ["0.0", "1.0", "0.5", "-0.25", "2.5", "0.1", "-1.5", "0.333333", f"{dice.uniform(-9, 30):.3f}"]
    )
    return digits + ("f" if type_.kind == "float" else "")


def chosen_fields(dice, fields):
    """Some fields to give by position, then some of the rest in any order, each with the label to write before it."""
    positional = dice.randint(0, len(fields))
    named = [field for field in fields[positional:] if dice.chance(0.6)]
    dice.shuffle(named)
    return [("", field) for field in fields[:positional]] + [(f"{field.name}: ", field) for field in named]


def literal_fields(rules, fields, risk):
    arguments, skipped = [], False
    for label, field in chosen_fields(rules.dice, fields):
        # An array of `none` has no type of its own, so it is left at its default.
        if field.type.element and field.type.scalar.kind == "ref":
            skipped = True
        else:
            arguments.append((f"{field.name}: " if skipped else label) + literal(rules, field.type, risk))
    return arguments


def range_type(rules):
    dice = rules.dice
    return dice.choice(rules.aliases) if rules.aliases and dice.chance(0.3) else int_range(*dice.choice(RANGES))


def scalar_type(rules, references=True):
    dice = rules.dice
    options = [(6, INT), (3, range_type(rules)), (2, FIXED), (2, FLOAT), (1, BOOL), (1, dice.choice(rules.enums))]
    if references:
        options += [(2, dice.choice(rules.object_types).type), (0.5, OBJECT)]
    return dice.weighted(options)


def declared_type(rules, references=True):
    dice = rules.dice
    compounds = [type_ for type_ in rules.compounds if references or not type_.holds_references]
    element = dice.choice(compounds) if compounds and dice.chance(0.35) else scalar_type(rules, references)
    if not dice.chance(0.2) or element.words > 12:
        return element
    enum = dice.choice(rules.enums)
    return dice.weighted(
        [
            (4, array(element, dice.randint(1, 4))),
            (1, array(array(element, 2), dice.randint(2, 3))),
            (1, array(element, len(enum.members), enum.name)),
        ]
    )
