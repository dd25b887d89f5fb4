"""The ways to make a value of each kind of type, as (weight, maker) pairs. A maker may give None."""

from .compounds import Compounds
from .model import BOOL, FIXED, FLOAT, INT, NUMBERS, OBJECT, array

COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]


class Forms(Compounds):
    def divisor(self, type_, depth):
        if self.risky() or type_.scalar == FLOAT:
            return self.expression(type_, depth)
        if self.dice.chance(0.4):
            return f"max({self.expression(type_, depth)}, 1)"
        return self.dice.choice(
            ["2", "3", "8", "(-1)", "(-4)", "7", "1000"] + ["0.5", "(-0.3)"] * (type_.scalar == FIXED)
        )

    def arithmetic_forms(self, type_, depth):
        dice = self.dice

        def operand():
            return self.expression(type_, depth)

        def beside():
            return self.value(dice.choice([type_, type_.scalar]), depth)

        def operation():
            sides = [operand(), beside()]
            dice.shuffle(sides)
            return self.binary(sides[0], dice.choice("+++--*"), sides[1])

        divisions = "/" if type_.scalar == FLOAT else "/%"
        return [
            (8, operation),
            (2, lambda: self.binary(operand(), dice.choice(divisions), self.divisor(type_, depth))),
            (
                1.5,
                lambda: self.call(
                    dice.choice(["min", "max"]), operand(), *(beside() for _ in range(dice.randint(1, 2)))
                ),
            ),
            (0.7, lambda: self.call("clamp", operand(), beside(), beside())),
            (1, lambda: f"{dice.choice(['(-', 'abs('])}{operand()})"),
            (0.4, lambda: self.product(type_, depth)),
        ]

    def product(self, type_, depth):
        if type_.words > 9 or (type_.element and type_.element.element and type_.element.element.element):
            return None
        terms, scalar = self.dice.randint(2, 3), type_.scalar
        vector = array(scalar, terms)
        if not type_.element:
            left, right = vector, vector
        elif type_.element.element:
            left, right = array(vector, type_.length), array(type_.element, terms)
        else:
            left, right = self.dice.choice([(array(vector, type_.length), vector), (vector, array(type_, terms))])
        return self.binary(self.expression(left, min(depth, 1)), "@", self.expression(right, 0))

    def number_forms(self, type_, depth):
        dice = self.dice

        def root():
            number = self.expression(type_, depth)
            return f"sqrt({number})" if self.risky() else f"sqrt(abs({number}))"

        def power():
            if self.risky() and type_ == INT:
                return f"pow({self.expression(INT, depth)}, {self.expression(INT, depth)})"
            return f"pow({self.expression(type_, depth)}, {self.expression(INT, 0)} % {dice.choice([3, 3, 5, 40])})"

        def conversion():
            origins = [other for other in NUMBERS if other != type_] + [BOOL]
            return f"({self.expression(dice.choice(origins), depth)} as {type_.name})"

        return self.arithmetic_forms(type_, depth) + [
            (0.4, root),
            (0.3, power),
            (1.5, conversion),
            (1.2, lambda: self.total(type_, depth)),
        ]

    fixed_forms = float_forms = number_forms

    def int_forms(self, _, depth):
        rules, dice = self.rules, self.dice

        def number():
            return self.expression(INT, depth)

        def shift():
            count = number() if self.risky() else dice.choice([f"({number()} & 63)", str(dice.randint(0, 8))])
            return self.binary(number(), dice.choice(["<<", ">>", ">>"]) if self.risky() else ">>", count)

        def draw():
            if self.pure:
                return None
            with self.nested(pure=True):
                if self.risky():
                    return dice.choice([f"random({number()}..{number()})", "random(MIN_INT..=MAX_INT)"])
            return f"random({dice.randint(-3, 1)}..{dice.choice(['', '='])}{dice.randint(2, 100)})"

        def mask():
            type_ = dice.choice([INT, INT, FLOAT, rules.enums[0], rules.kinds[0].type])
            return self.call("eq", self.expression(type_, depth), self.expression(type_, depth))

        alias = dice.choice(rules.aliases)
        return self.number_forms(INT, depth) + [
            (1, lambda: self.binary(number(), dice.choice("&|^"), number())),
            (0.6, shift),
            (0.8, draw),
            (0.6, mask),
            (0.2, lambda: f"(({number()} & 255) << {dice.randint(0, 20)})"),
            (0.3, lambda: f"{dice.choice(['(~', 'popcount('])}{number()})"),
            (
                0.7,
                lambda: self.call(
                    dice.choice(["floor", "ceil", "round"]), self.expression(dice.choice([FIXED, FLOAT]), depth)
                ),
            ),
            (0.6, lambda: self.expression(dice.choice(rules.object_types).type, depth) + ".id"),
            (0.2, lambda: f"({self.expression(dice.choice(rules.object_types).type, depth)}.id ?? {number()})"),
            (0.4, lambda: f"({self.expression(dice.choice(rules.enums), depth)} as int)"),
            (0.3, lambda: f"({self.value(alias, depth)} as {alias.name})"),
            (0.1, lambda: f"len({self.expression(array(INT, 3), depth)})"),
            (1.2, lambda: self.census(depth)),
        ]

    def bool_forms(self, _, depth):
        rules, dice = self.rules, self.dice

        def comparison(type_, operators):
            return self.binary(self.expression(type_, depth), dice.choice(operators), self.value(type_, depth))

        def whole_equality():
            term = self.term(lambda type_: (type_.element or type_.is_compound) and type_.words < 16, 0)
            return comparison(
                dice.choice([term.type.plain if term else BOOL, OBJECT, rules.kinds[0].type]), ["==", "!="]
            )

        def luck():
            return None if self.pure else f"chance({dice.choice(['0.5', '0.9', self.expression(FIXED, depth)])})"

        return [
            (9, lambda: comparison(dice.choice([INT, INT, INT, FIXED, FLOAT, rules.enums[0]]), COMPARISONS)),
            (1.5, whole_equality),
            (0.7, luck),
            (2, lambda: self.trial(depth)),
            (2, lambda: self.binary(self.condition(depth), dice.choice(["and", "or"]), self.condition(depth))),
            (1, lambda: f"(not {self.condition(depth)})"),
            (0.4, lambda: self.binary(self.expression(BOOL, depth), dice.choice("&|^"), self.expression(BOOL, depth))),
            (0.6, lambda: f"({self.expression(OBJECT, depth)} is {dice.choice(rules.object_types).name})"),
            (0.4, lambda: f"({self.expression(dice.choice([INT, OBJECT]), depth)} as bool)"),
            (1, lambda: self.aggregate(dice.choice(["any", "all"]), BOOL, depth)),
        ]

    def enum_forms(self, type_, depth):
        def by_position():
            number = self.expression(INT, depth)
            return f"({number if self.risky() else f'({number} % {len(type_.members)})'} as {type_.name})"

        return [(3, by_position), (1, lambda: None if self.pure else f"random({type_.name})")]

    def ref_forms(self, type_, depth):
        dice, object_type = self.dice, self.rules.object_type(type_)

        def lookup():
            if not object_type or not object_type.keys:
                return None
            return self.call(object_type.name, *(self.key(key, depth) for key in object_type.keys))

        def any_one():
            if not object_type or self.pure or not self.affords(self.rules.population * 2):
                return None
            self.spend(self.rules.population * 2)
            return f"random({object_type.name})"

        other = OBJECT if object_type else dice.choice(self.rules.object_types).type
        return [
            (6, lookup),
            (1, any_one),
            (1, lambda: f"({self.expression(other, depth)} as {type_.name})"),
            (1, lambda: f"(({self.expression(INT, depth)} % {3 * self.rules.population}) as {type_.name})"),
            (1, lambda: f"({self.expression(type_, depth)} ?? {self.expression(type_, depth)})"),
            (0.7, lambda: f"({self.creation(object_type, depth)})" if object_type and not self.pure else None),
        ]

    def creation(self, object_type, depth):
        """A `spawn` or `link`, with some positional arguments and then some named ones."""
        self.grown.add(object_type.name)
        self.spend(10)
        positional = self.dice.randint(0, min(2, len(object_type.fields)))
        named = [term for term in object_type.fields[positional:] if self.dice.chance(0.4)]
        self.dice.shuffle(named)
        arguments = [self.key(key, depth) for key in object_type.keys]
        arguments += [self.value(term.type, depth) for term in object_type.fields[:positional]]
        arguments += [f"{term.text}: {self.value(term.type, depth)}" for term in named]
        if not arguments:
            return f"spawn {object_type.name}"
        return ("link " if object_type.keys else "spawn ") + self.call(object_type.name, *arguments)

    def array_forms(self, type_, depth):
        def listed():
            if type_.length > 4:
                return None
            return "[" + ", ".join(self.expression(type_.element, depth) for _ in range(type_.length)) + "]"

        def comprehension():
            if not self.affords(type_.length * 5):
                return None
            counter = self.variable(INT)
            with self.nested(counter, iterations=type_.length):
                return f"[{self.expression(type_.element, depth + 1)} for {counter.text} in 0..{type_.length}]"

        forms = [
            (5, listed),
            (1.5, comprehension),
            (1, lambda: f"[{self.expression(type_.element, depth)}; {type_.length}]"),
        ]
        return forms + (self.arithmetic_forms(type_, depth) if type_.scalar in NUMBERS else [])
