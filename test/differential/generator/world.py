"""The declarations of a world, and the transactions with which a script fills it and pushes it to extremes."""

from .literals import RANGES, declared_type, literal, range_type, scalar_type
from .model import BOOL, FIXED, FLOAT, INT, OBJECT, Field, ObjectType, Term, Type, array, int_range, routes
from .statements import Statements, braced


def declare_world(rules):
    dice = rules.dice
    for low, high in [(dice.randint(-1, 1), 3), dice.choice(RANGES)]:
        rules.aliases.append(Type("int", rules.name("Range"), bounds=(low, high)))
        rules.lines.append(f"type {rules.aliases[-1].name} = {low}..={high}")
    declare_enum(rules)
    if "records" in rules.features:
        declare_record(rules, references=False)
    if dice.chance(0.5):
        declare_enum(rules)
    for type_ in [INT, declared_type(rules, references=False)]:
        rules.constants.append(Term(rules.name("C"), type_))
        rules.lines.append(f"const {rules.constants[-1].text}: {type_.name} = {literal(rules, type_)}")
    rules.kinds = [ObjectType(rules.name("Kind")) for _ in range(dice.randint(1, 2))]
    widths = [2] + [dice.randint(1, 2)] * dice.chance(0.5) + [dice.randint(3, 4)] * dice.chance(0.4)
    for width in widths:
        rules.relations.append(ObjectType(rules.name("fact"), keys=relation_keys(rules, width)))
    for _ in range(dice.randint(1, 2) if "records" in rules.features else 0):
        declare_record(rules, references=True)
    for object_type in rules.object_types:
        types = [INT] + [declared_type(rules) for _ in range(dice.randint(0, 1 if object_type.keys else 3))]
        types += [] if object_type.keys else [dice.choice([INT, range_type(rules)]), dice.choice([INT, FIXED, FLOAT])]
        types += [dice.choice(rules.compounds)] if rules.compounds and dice.chance(0.6) else []
        object_type.fields = [Term(rules.name("f"), type_, writable=True) for type_ in types]
    declare_globals(rules)
    for object_type in rules.object_types:
        declare_object_type(rules, object_type)
    for _ in range(2):
        event = ObjectType(
            rules.name("Event"), fields=[Term(name, declared_type(rules)) for name in "ab"[: dice.randint(1, 2)]]
        )
        rules.events.append(event)
        rules.lines.append(
            f"event {event.name}({', '.join(f'{term.text}: {term.type.name}' for term in event.fields)})"
        )


def declare_enum(rules):
    enum = Type("enum", rules.name("Enum"), members=tuple(rules.name("m") for _ in range(rules.dice.randint(2, 4))))
    rules.enums.append(enum)
    if rules.dice.chance(0.5):
        rules.lines.append(f"enum {enum.name} {{ {', '.join(enum.members)} }}")
        return
    other = rules.dice.choice([FIXED, FLOAT, BOOL, array(INT, 2)] + rules.compounds * 4)
    rules.enum_fields[enum] = [Term("cost", INT), Term("extra", other)]
    members = [
        f"{member}({literal(rules, INT)}{rules.dice.choice(['', f', extra: {literal(rules, other)}'])})"
        for member in enum.members
    ]
    rules.lines.append(
        f"enum {enum.name}(cost: int, extra: {other.name} = {literal(rules, other)}) " f"{{ {', '.join(members)} }}"
    )


def field_line(rules, name, type_):
    has_default = type_.scalar.kind != "ref" and rules.dice.chance(0.5)
    return f"{name}: {type_.name}" + (f" = {literal(rules, type_)}" if has_default else "")


def declare_record(rules, references):
    dice = rules.dice
    types = [INT] * dice.randint(0, 2) + [declared_type(rules, references) for _ in range(dice.randint(1, 3))]
    types = [type_ if type_.words <= 12 else INT for type_ in types]
    dice.shuffle(types)
    record = Type("record", rules.name("Record"), fields=tuple(Field(rules.name("r"), type_) for type_ in types))
    rules.lines += braced(f"record {record.name}", [field_line(rules, part.name, part.type) for part in record.fields])
    rules.compounds.append(record)


def relation_keys(rules, width):
    """The first relation starts with a reference, so that every world has a pattern for an object."""
    dice = rules.dice
    keys = []
    for position in range(width):
        options = [(6, dice.choice(rules.kinds).type), (1.5, OBJECT), (1, dice.choice(rules.object_types).type)]
        if rules.relations or position > 0:
            values = [(1, int_range(0, 5)), (0.7, INT), (0.7, rules.enums[0]), (0.4, BOOL)]
            options += values * (3 if width > 2 else 1)
        type_ = dice.weighted(options)
        mark = dice.weighted([(4 * max(width, 2), ""), (1, "unique"), (1.2 * (type_.kind == "ref"), "owned")])
        keys.append(Term(rules.name("k"), type_, live=type_.kind == "ref", mark=mark))
    return keys


def declare_globals(rules):
    dice = rules.dice
    types = [INT, INT, INT, range_type(rules), FIXED, FLOAT, rules.kinds[0].type, array(INT, dice.randint(2, 5))]
    types += [declared_type(rules) for _ in range(dice.randint(0, 3))]
    if dice.chance(0.25):
        types.append(dice.choice([array(scalar_type(rules), dice.choice([17, 70, 300])), array(array(INT, 7), 9)]))
    if rules.compounds:
        types += [dice.choice(rules.compounds), array(dice.choice(rules.compounds), dice.choice([2, 3, 3, 20]))]
    for type_ in types:
        rules.globals.append(Term(rules.name("g"), type_, writable=True))
        value = f"spawn {type_.name}" if type_ == rules.kinds[0].type else literal(rules, type_)
        has_value = type_.kind == "ref" or (type_.scalar.kind != "ref" and dice.chance(0.8))
        rules.lines.append(f"global {rules.globals[-1].text}: {type_.name}" + f" = {value}" * has_value)


def declare_object_type(rules, object_type):
    dice = rules.dice
    body = [field_line(rules, term.text, term.type) for term in object_type.fields]
    if dice.chance(0.5):
        scope = Statements(
            rules,
            [
                Term("self", object_type.type, live=True),
                *object_type.keys,
                *(Term(term.text, term.type) for term in object_type.fields),
            ],
            pure=True,
        )
        with scope.nested(iterations=20):
            formula = Term(rules.name("derived"), scalar_type(rules).plain)
            body.append(f"formula {formula.text} = {scope.expression(formula.type)}")
        formula.cost = scope.cost // 20
        object_type.formulas.append(formula)
    keys = ", ".join(f"{key.mark} {key.text}: {key.type.name}".strip() for key in object_type.keys)
    rules.lines += braced(f"relation {object_type.name}({keys})" if keys else f"kind {object_type.name}", body)


def drawn(rules, type_):
    """An ordinary value that differs from one object to the next."""
    if type_.kind == "int":
        low, high = type_.bounds or (-20, 60)
        low = max(low, min(-20, high - 80))
        return f"random({low}..={min(high, low + 80)})"
    if type_.kind == "ref":
        return f"random({rules.dice.choice(rules.object_types).name if type_ == OBJECT else type_.name})"
    if type_.kind == "array":
        return f"[{drawn(rules, type_.element)} for {rules.name('i')} in 0..{type_.length}]"
    if type_.kind == "record":
        return f"{type_.name}({', '.join(drawn(rules, part.type) for part in type_.fields)})"
    return {
        "fixed": "random(-40..90) * 0.125",
        "float": "random(-40..90) * 0.3f",
        "bool": "chance(0.5)",
        "enum": f"random({type_.name})",
    }[type_.kind]


def declare_levers(rules):
    """`populate`, `cull`, `poke`, `disturb`, `note` and each `pick_…`, which scripts and traps know by name."""
    lines = rules.lines
    for object_type in rules.object_types:
        lines.append(
            f"fn pick_{object_type.name}(n: int) = first(x for x in {object_type.name} where x.id >= n) "
            f"?? first({object_type.name})"
        )

    def fields(object_type):
        values = [term for term in object_type.fields if term.type.scalar.kind != "ref"]
        return [f"{term.text}: {drawn(rules, term.type)}" for term in values]

    def key(relation, term):
        # Facts of many keys share some of them only if each has few values.
        is_narrow = relation is rules.wide_relation and not term.mark
        if term.type.kind != "ref":
            return "random(0..3)" if is_narrow and term.type.kind == "int" else drawn(rules, term.type)
        object_type = rules.object_type(term.type) or rules.dice.choice(rules.kinds)
        return f"pick_{object_type.name}(random(0..{6 if is_narrow else '4 * n'}))"

    body = braced("repeat n", [f"spawn {kind.name}({', '.join(fields(kind))})" for kind in rules.kinds])
    for relation in rules.relations:
        names = [term.text for term in relation.keys]
        is_live = " and ".join(term.text for term in relation.keys if term.type.kind == "ref") or "true"
        # An owned key that is replaced can take the new fact's other keys along.
        if sum(bool(term.mark) for term in relation.keys) > 0:
            is_live += "".join(
                f" and not any({relation.name}({', '.join(n if n == s.text else '_' for n in names)}))"
                for s in relation.keys
                if s.mark and len(names) > 1
            )
        body += braced(
            "repeat n",
            [f"let {term.text} = {key(relation, term)}" for term in relation.keys]
            + [f"if {is_live} {{ link {relation.name}({', '.join(names + fields(relation))}) }}"],
        )
    for kind in rules.kinds:
        body += [
            f"for x in {kind.name} {{ x.{term.text} = (x.id * 7 % (2 * n + 1)) as {term.type.name} }}"
            for term in kind.fields
            if term.type.kind == "ref"
        ]
    lines += braced("transaction populate(n: int)", body)

    kind = rules.dice.choice(rules.kinds)
    spoil = [
        f"x.{term.text} = {term.type.bounds[1] if term.type.bounds else 'v'}"
        for term in kind.fields
        if term.type.kind == "int"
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
            for index, (owner, text, value) in enumerate(poked_places(rules))
        ],
    )
    lines += braced(
        "private transaction disturb(o: object, kills: bool) -> int",
        [f"{rules.globals[0].text} += 1", f"{rules.globals[7].text} += 1", "if kills { erase o }", "return 2"],
    )
    if rules.compounds:
        lines += braced("private transaction note(k: int, v: int) -> int", ['print "{k}"', *stirs(rules), "return v"])


def constant_path(dice, steps):
    return "".join(
        f".{step.name}" if isinstance(step, Field) else f"[{dice.randrange(min(step.length, 3))}]" for step in steps
    )


def stirs(rules):
    """Statements that change parts of the compound globals, so that it shows when one of them is read."""
    dice = rules.dice
    parts = [
        (term.text + constant_path(dice, steps), type_)
        for term in rules.globals
        for steps, type_ in routes(term.type)
        if term.type.is_compound and steps and type_.words == 1 and type_.scalar.kind != "ref"
    ]
    return [f"{place} = {drawn(rules, type_)}" for place, type_ in dice.sample(parts, min(len(parts), 5))]


def poked_places(rules):
    """For each place that `poke` can set: the object type that has it, if any, its text and its new value."""
    terms = [(None, term.text, term.type) for term in rules.globals]
    terms += [
        (object_type, f"(o as {object_type.name}).{term.text}", term.type)
        for object_type in rules.object_types
        for term in object_type.fields
    ]
    return [
        (
            owner,
            text + "".join(f".{step.name}" if isinstance(step, Field) else "[0]" for step in steps),
            "clamp(v, {}, {})".format(*type_.bounds) if type_.bounds else {INT: "v", FIXED: "d", FLOAT: "f"}[type_],
        )
        for owner, text, whole in terms
        for steps, type_ in routes(whole)
        if type_.plain in (INT, FIXED, FLOAT) and (not steps or whole.is_compound)
    ]
