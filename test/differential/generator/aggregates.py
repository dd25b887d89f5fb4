"""Sources of loops, and the aggregates over them."""

from .expressions import Expressions
from .model import BOOL, INT, NUMBERS


class Aggregates(Expressions):
    def key(self, term, depth):
        return self.live_reference(term.type, depth) if term.type.kind == "ref" else self.value(term.type, depth)

    def pattern(self, relation, depth):
        open_key = self.dice.choice(relation.keys)
        return self.call(
            relation.name,
            *("_" if key is open_key or self.dice.chance(0.2) else self.key(key, depth) for key in relation.keys),
        )

    def source(self, depth, wanted=None):
        """Its text, its loop variable and about how many elements it has; None if `wanted` cannot be had."""
        rules, dice = self.rules, self.dice

        def objects(object_types, size, as_pattern=False):
            object_type = dice.pick([object_type for object_type in object_types if wanted in (None, object_type.type)])
            if not object_type or not self.affords(size * 5):
                return None
            text = self.pattern(object_type, depth) if as_pattern else object_type.name
            return text, self.variable(object_type.type, live=True), size

        def numbers():
            if wanted not in (None, INT):
                return None
            low, size = dice.randint(-2, 3), dice.randint(0, 5)
            return (
                dice.choice(
                    [
                        f"{low}..{low + size}",
                        f"{low}..={self.expression(INT, depth)} % 6",
                        f"{self.expression(INT, depth)} % 4..{size}",
                        f"MAX_INT - {size}..=MAX_INT" if self.risky() else f"0..{size}",
                    ]
                ),
                self.variable(INT),
                5,
            )

        def members():
            named = [type_ for type_ in rules.enums + rules.aliases[:1] if wanted in (None, type_.plain)]
            return (type_ := dice.pick(named)) and (type_.name, self.variable(type_), 5)

        def elements():
            term = self.term(
                lambda t: t.element and wanted in (None, t.element.plain) and self.affords(t.words * 5), depth
            )
            return term and (term.text, self.variable(term.type.element.plain), term.type.length)

        return dice.first_of(
            [
                (4, lambda: objects(rules.kinds, rules.population)),
                (1.5, lambda: objects(rules.relations, 2 * rules.population)),
                (2.5, lambda: objects(rules.relations, 2 + rules.population // 4, as_pattern=True)),
                (2, numbers),
                (1, members),
                (1.5, elements),
            ]
        )

    def aggregate(self, name, type_, depth, wanted=None, clauses=None):
        """Its elements have `type_`. The first loop variable has the type `wanted`, if that is given."""

        def rest(remaining, wanted):
            source = self.source(depth, wanted)
            if not source:
                return None
            text, variable, size = source
            with self.nested(variable, iterations=size):
                clause = f" for {variable.text} in {text}"
                clause += f" where {self.condition(depth)}" if self.dice.chance(0.4) else ""
                if remaining > 1 and (inner := rest(remaining - 1, None)):
                    return inner[0], clause + inner[1]
                is_itself = variable.type.plain == type_ and self.dice.chance(0.6)
                return variable.text if is_itself else self.expression(type_, max(depth, 1)), clause

        if not self.affords(40):
            return None
        with self.nested(pure=True):
            parts = rest(clauses or self.dice.weighted([(6, 1), (1, 2)]), wanted)
        return parts and f"{name}({parts[0]}{parts[1]})"

    def selection(self, type_, depth):
        dice = self.dice
        if type_.element:
            return None
        names = ["first", "argmin", "argmax"] + ["min", "max"] * (type_ in NUMBERS) + ["random"] * (not self.pure)
        name = dice.choice(names)
        if name.startswith("arg"):
            made = self.aggregate(name, dice.choice(NUMBERS), depth, wanted=type_, clauses=1)
        else:
            made = self.aggregate(name, type_, depth, wanted=type_ if type_.kind == "ref" else None)
        if not made or type_.kind == "ref" or self.risky():
            return made
        return f"({made} ?? {self.leaf(type_)})"

    def total(self, type_, depth):
        made = self.aggregate("sum", type_, depth)
        return f"({made} ?? {self.leaf(type_)})" if made and self.dice.chance(0.1) else made

    def census(self, depth):
        dice = self.dice
        if dice.chance(0.4):
            return self.aggregate("count", dice.choice([BOOL, BOOL, self.rules.kinds[0].type]), depth)
        with self.nested(pure=True):
            self.spend(self.rules.population // 4)
            return self.call(
                "count",
                dice.first_of(
                    [
                        (3, lambda: dice.choice(self.rules.object_types + self.rules.enums).name),
                        (3, lambda: self.pattern(dice.choice(self.rules.relations), depth)),
                        (1, lambda: f"{self.expression(INT, depth)}..={self.expression(INT, depth)}"),
                    ]
                ),
            )
