"""The declarations of a world, and the transactions with which a script fills it and pushes it to extremes."""

from .literals import RANGES, declared_type, literal, range_type, scalar_type
from .model import BOOL, FIXED, FLOAT, INT, OBJECT, Record, Slot, Type, array, int_range
from .statements import Statements, braced


def declare_world(rules):
    dice = rules.dice
    for low, high in [(dice.randint(-1, 1), 3), dice.choice(RANGES)]:
        rules.aliases.append(Type("int", rules.name("Range"), bounds=(low, high)))
        rules.lines.append(f"type {rules.aliases[-1].name} = {low}..={high}")
    for _ in range(dice.randint(1, 2)):
        declare_enum(rules)
    for type_ in [INT, declared_type(rules, references=False)]:
        rules.constants.append(Slot(rules.name("C"), type_))
        rules.lines.append(f"const {rules.constants[-1].text}: {type_.name} = {literal(rules, type_)}")
    rules.kinds = [Record(rules.name("Kind")) for _ in range(dice.randint(1, 2))]
    widths = [2] + [dice.randint(1, 2)] * dice.chance(0.5) + [dice.randint(3, 4)] * dice.chance(0.4)
    for width in widths:
        rules.relations.append(Record(rules.name("fact"), keys=relation_keys(rules, width)))
    for record in rules.records:
        types = [INT] + [declared_type(rules) for _ in range(dice.randint(0, 1 if record.keys else 3))]
        types += [] if record.keys else [dice.choice([INT, range_type(rules)]), dice.choice([INT, FIXED, FLOAT])]
        record.fields = [Slot(rules.name("f"), type_, writable=True) for type_ in types]
    declare_globals(rules)
    for record in rules.records:
        declare_record(rules, record)
    for _ in range(2):
        event = Record(
            rules.name("Event"), fields=[Slot(name, declared_type(rules)) for name in "ab"[: dice.randint(1, 2)]]
        )
        rules.events.append(event)
        rules.lines.append(
            f"event {event.name}({', '.join(f'{slot.text}: {slot.type.name}' for slot in event.fields)})"
        )


def declare_enum(rules):
    enum = Type("enum", rules.name("Enum"), members=tuple(rules.name("m") for _ in range(rules.dice.randint(2, 4))))
    rules.enums.append(enum)
    if rules.dice.chance(0.5):
        rules.lines.append(f"enum {enum.name} {{ {', '.join(enum.members)} }}")
        return
    other = rules.dice.choice([FIXED, FLOAT, BOOL, array(INT, 2)])
    rules.enum_fields[enum] = [Slot("cost", INT), Slot("extra", other)]
    members = [
        f"{member}({literal(rules, INT)}{rules.dice.choice(['', f', extra: {literal(rules, other)}'])})"
        for member in enum.members
    ]
    rules.lines.append(
        f"enum {enum.name}(cost: int, extra: {other.name} = {literal(rules, other)}) " f"{{ {', '.join(members)} }}"
    )


def relation_keys(rules, width):
    """The first relation starts with a reference, so that every world has a pattern for an object."""
    dice = rules.dice
    keys = []
    for position in range(width):
        options = [(6, dice.choice(rules.kinds).type), (1.5, OBJECT), (1, dice.choice(rules.records).type)]
        if rules.relations or position > 0:
            values = [(1, int_range(0, 5)), (0.7, INT), (0.7, rules.enums[0]), (0.4, BOOL)]
            options += values * (3 if width > 2 else 1)
        type_ = dice.weighted(options)
        mark = dice.weighted([(4 * max(width, 2), ""), (1, "unique"), (1.2 * (type_.kind == "ref"), "owned")])
        keys.append(Slot(rules.name("k"), type_, live=type_.kind == "ref", mark=mark))
    return keys


def declare_globals(rules):
    dice = rules.dice
    types = [INT, INT, INT, range_type(rules), FIXED, FLOAT, rules.kinds[0].type, array(INT, dice.randint(2, 5))]
    types += [declared_type(rules) for _ in range(dice.randint(0, 3))]
    if dice.chance(0.25):
        types.append(dice.choice([array(scalar_type(rules), dice.choice([17, 70, 300])), array(array(INT, 7), 9)]))
    for type_ in types:
        rules.globals.append(Slot(rules.name("g"), type_, writable=True))
        value = f"spawn {type_.name}" if type_ == rules.kinds[0].type else literal(rules, type_)
        has_value = type_.kind == "ref" or (type_.scalar.kind != "ref" and dice.chance(0.8))
        rules.lines.append(f"global {rules.globals[-1].text}: {type_.name}" + f" = {value}" * has_value)


def declare_record(rules, record):
    dice = rules.dice
    body = [
        f"{slot.text}: {slot.type.name}"
        + (f" = {literal(rules, slot.type)}" if slot.type.scalar.kind != "ref" and dice.chance(0.5) else "")
        for slot in record.fields
    ]
    if dice.chance(0.5):
        scope = Statements(
            rules,
            [
                Slot("self", record.type, live=True),
                *record.keys,
                *(Slot(slot.text, slot.type) for slot in record.fields),
            ],
            pure=True,
        )
        with scope.nested(turns=20):
            formula = Slot(rules.name("derived"), scalar_type(rules).plain)
            body.append(f"formula {formula.text} = {scope.expression(formula.type)}")
        formula.cost = scope.cost // 20
        record.formulas.append(formula)
    keys = ", ".join(f"{key.mark} {key.text}: {key.type.name}".strip() for key in record.keys)
    rules.lines += braced(f"relation {record.name}({keys})" if keys else f"kind {record.name}", body)


def drawn(rules, type_):
    """An ordinary value that differs from one object to the next."""
    if type_.kind == "int":
        low, high = type_.bounds or (-20, 60)
        low = max(low, min(-20, high - 80))
        return f"random({low}..={min(high, low + 80)})"
    if type_.kind == "ref":
        return f"random({rules.dice.choice(rules.records).name if type_ == OBJECT else type_.name})"
    if type_.kind == "array":
        return f"[{drawn(rules, type_.element)} for {rules.name('i')} in 0..{type_.length}]"
    return {
        "fixed": "random(-40..90) * 0.125",
        "float": "random(-40..90) * 0.3f",
        "bool": "chance(0.5)",
        "enum": f"random({type_.name})",
    }[type_.kind]


def declare_levers(rules):
    """`populate`, `cull`, `poke`, `disturb` and each `pick_…`, which scripts and traps know by name."""
    lines = rules.lines
    for record in rules.records:
        lines.append(
            f"fn pick_{record.name}(n: int) = first(x for x in {record.name} where x.id >= n) "
            f"?? first({record.name})"
        )

    def fields(record):
        return [f"{slot.text}: {drawn(rules, slot.type)}" for slot in record.fields if slot.type.scalar.kind != "ref"]

    def key(relation, slot):
        # Facts of many keys share some of them only if each has few values.
        is_narrow = relation is rules.wide_relation and not slot.mark
        if slot.type.kind != "ref":
            return "random(0..3)" if is_narrow and slot.type.kind == "int" else drawn(rules, slot.type)
        record = rules.record(slot.type) or rules.dice.choice(rules.kinds)
        return f"pick_{record.name}(random(0..{6 if is_narrow else '4 * n'}))"

    body = braced("repeat n", [f"spawn {kind.name}({', '.join(fields(kind))})" for kind in rules.kinds])
    for relation in rules.relations:
        names = [slot.text for slot in relation.keys]
        is_live = " and ".join(slot.text for slot in relation.keys if slot.type.kind == "ref") or "true"
        # An owned key that is replaced can take the new fact's other keys along.
        if sum(bool(slot.mark) for slot in relation.keys) > 0:
            is_live += "".join(
                f" and not any({relation.name}({', '.join(n if n == s.text else '_' for n in names)}))"
                for s in relation.keys
                if s.mark and len(names) > 1
            )
        body += braced(
            "repeat n",
            [f"let {slot.text} = {key(relation, slot)}" for slot in relation.keys]
            + [f"if {is_live} {{ link {relation.name}({', '.join(names + fields(relation))}) }}"],
        )
    for kind in rules.kinds:
        body += [
            f"for x in {kind.name} {{ x.{slot.text} = (x.id * 7 % (2 * n + 1)) as {slot.type.name} }}"
            for slot in kind.fields
            if slot.type.kind == "ref"
        ]
    lines += braced("transaction populate(n: int)", body)

    kind = rules.dice.choice(rules.kinds)
    spoil = [
        f"x.{slot.text} = {slot.type.bounds[1] if slot.type.bounds else 'v'}"
        for slot in kind.fields
        if slot.type.kind == "int"
    ]
    lines.append("/// Leaves extreme values in erased rows.")
    lines += braced(
        "transaction cull(every: 1..=9, v: int)",
        braced(f"for x in {kind.name} where x.id % every == 0", spoil + ["erase x"]),
    )
    lines += braced(
        "transaction poke(slot: int, o: object?, v: int, d: fixed, f: float)",
        [
            f"if slot == {index}{f' and o is {owner.name}' if owner else ''} {{ {text} = {value} }}"
            for index, (owner, text, value) in enumerate(poked_slots(rules))
        ],
    )
    lines += braced(
        "private transaction disturb(o: object, kills: bool) -> int",
        [f"{rules.globals[0].text} += 1", f"{rules.globals[7].text} += 1", "if kills { erase o }", "return 2"],
    )


def poked_slots(rules):
    """For each slot that `poke` can set: the record that has it, if any, its place and its new value."""
    slots = [(None, slot.text, slot.type) for slot in rules.globals]
    slots += [
        (record, f"(o as {record.name}).{slot.text}", slot.type) for record in rules.records for slot in record.fields
    ]
    return [
        (
            owner,
            text,
            "clamp(v, {}, {})".format(*type_.bounds) if type_.bounds else {INT: "v", FIXED: "d", FLOAT: "f"}[type_],
        )
        for owner, text, type_ in slots
        if type_.plain in (INT, FIXED, FLOAT)
    ]
