"""Expressions of a wanted type. Each is a name, a call or in brackets, so it can stand anywhere."""

from .literals import chosen_fields, literal
from .model import BOOL, INT, NUMBERS, OBJECT, Field, Term, array, routes
from .scope import BREAK, Scope


class Expressions(Scope):
    """`Aggregates`, `Compounds` and `Forms` complete it."""

    def expression(self, type_, depth=2):
        """Has exactly this type, which holds no range."""
        self.spend(min(type_.words, 50))
        made = None
        if depth > 0 and self.dice.chance(0.85):
            made = self.dice.first_of(
                getattr(self, f"{type_.kind}_forms")(type_, depth - 1) + self.common_forms(type_, depth - 1)
            )
        made = made or self.leaf(type_)
        if self.noisy and not self.pure and type_ == INT and self.dice.chance(0.4):
            self.spend(20)
            return f"note({self.rules.name('')}, {made})"
        return made

    def leaf(self, type_):
        if self.dice.chance(0.8) or type_.kind == "ref":
            if term := self.term(lambda declared: declared.plain == type_, depth=0):
                return term.text
        if type_.kind == "ref":
            return f"first({type_.name})" if type_ != OBJECT else f"(first({self.rules.kinds[0].name}) as object)"
        if type_.scalar.kind == "ref":
            return f"[{self.leaf(type_.element)}; {type_.length}]"
        text = literal(self.rules, type_)
        return f"({text})" if text.startswith("-") else text

    def value(self, declared, depth=2):
        """For a place of this type: it may need widening, and mostly fits a range."""
        dice = self.dice
        if declared.scalar.bounds:
            return self.bounded(declared, depth)
        if declared in NUMBERS and dice.chance(0.1):
            return self.expression(BOOL if declared == INT else dice.choice([INT, INT, BOOL]), depth)
        if declared.kind == "ref" and self.risky():
            return "none"
        if declared == OBJECT and dice.chance(0.8):
            return self.expression(dice.choice(self.rules.object_types).type, depth)
        return self.expression(declared.plain, depth)

    def bounded(self, declared, depth):
        low, high = declared.scalar.bounds
        number = self.expression(declared.plain, depth)
        if self.risky():
            return number
        if high - low < 2**32 and self.dice.chance(0.4):
            return f"({number} % {high - low + 1} + {low})" if low else f"({number} % {high + 1})"
        return f"clamp({number}, {low}, {high})"

    def condition(self, depth=2):
        reference = self.dice.choice(self.rules.object_types).type
        return self.expression(self.dice.weighted([(10, BOOL), (1, INT), (1, reference)]), depth)

    def term(self, accepts, depth=1, writable=False):
        """A term, or a part of one, whose declared type is accepted."""
        found = [
            (term, steps, type_)
            for term in self.terms()
            if term.writable or not writable
            for steps, type_ in routes(term.type)
            if accepts(type_)
        ]
        if not found:
            return None
        term, steps, type_ = self.dice.choice(found)
        self.spend(term.cost)
        return Term(term.text + self.follow(steps, depth), type_, term.writable) if steps else term

    def follow(self, steps, depth):
        return "".join(f".{step.name}" if isinstance(step, Field) else self.subscript(step, depth) for step in steps)

    def field_arguments(self, fields, depth):
        return [label + self.value(field.type, depth) for label, field in chosen_fields(self.dice, fields)]

    def subscript(self, indexed, depth):
        dice, length = self.dice, indexed.length
        position = dice.randrange(length)
        counters = [term.text for term in self.locals if term.type.bounds == (0, length - 1)]
        enums = [enum for enum in self.rules.enums if len(enum.members) == length]
        if counters and dice.chance(0.7):
            return f"[{dice.choice(counters)}]"
        if depth <= 0 or dice.chance(0.3):
            return "." + "xyzw"[position] if position < 4 and dice.chance(0.3) else f"[{position}]"
        if enums and dice.chance(0.4):
            return f"[{self.expression(dice.choice(enums), depth - 1)}]"
        index = self.expression(INT, depth - 1)
        return f"[{index}]" if self.risky() else f"[{index} % {length}]"

    def binary(self, left, operator, right):
        return f"({left} {operator}{BREAK if self.dice.chance(0.05) else ' '}{right})"

    def call(self, name, *arguments):
        return f"{name}({', '.join(arguments)})"

    # Forms that any type has.

    def common_forms(self, type_, depth):
        def element():
            return (term := self.term(lambda declared: declared.plain == type_, depth + 1)) and term.text

        def choice():
            return (
                f"(if {self.condition(depth)} {{ {self.expression(type_, depth)} }} "
                f"else {{ {self.expression(type_, depth)} }})"
            )

        return [
            (3, element),
            (1, choice),
            (1.5, lambda: self.function_call(type_, depth)),
            (1.5, lambda: self.far_member(type_, depth)),
            (0.7, lambda: self.selection(type_, depth)),
            (0.3, lambda: self.enum_field(type_, depth)),
            (0.2, lambda: self.literal_element(type_, depth)),
        ] + [(0.8, lambda: self.part(type_, depth))] * bool(self.rules.compounds)

    def literal_element(self, type_, depth):
        if type_.words > 4:
            return None
        return self.expression(array(type_, 2), depth) + self.subscript(array(type_, 2), depth)

    def callee(self, accepts):
        function = self.dice.pick(
            [function for function in self.rules.functions if accepts(function) and self.affords(function.cost)]
        )
        if function:
            self.spend(function.cost)
        return function

    def invocation(self, function, depth):
        arguments = []
        for parameter in function.parameters:
            if parameter.text in function.counts:
                arguments.append(str(self.dice.randint(0, function.counts[parameter.text])))
            elif parameter.live:
                arguments.append(self.live_reference(parameter.type, depth))
            else:
                arguments.append(self.value(parameter.type, depth))
        return self.call(function.name, *arguments)

    def function_call(self, type_, depth):
        function = self.callee(lambda f: f.result and f.result.plain == type_ and (f.keyword == "fn" or not self.pure))
        return function and self.invocation(function, depth)

    def trial(self, depth):
        function = self.callee(lambda f: f.keyword != "fn")
        word = "can" if self.pure or self.dice.chance(0.4) else "try"
        return function and f"({word} {self.invocation(function, depth)})"

    def live_reference(self, type_, depth=1):
        known = [term.text for term in self.terms() if term.live and (term.type == type_ or type_ == OBJECT)]
        if known and self.dice.chance(0.8):
            return self.dice.choice(known)
        if type_ == OBJECT:
            type_ = self.dice.choice(self.rules.kinds).type
        reference = self.expression(type_, depth)
        return reference if self.risky() else f"({reference} ?? first({type_.name}))"

    def far_member(self, type_, depth):
        """A member of a reference that may well be none."""
        found = [
            (object_type, term, steps)
            for object_type in self.rules.object_types
            for term in object_type.keys + object_type.fields + object_type.formulas
            for steps, declared in routes(term.type)
            if declared.plain == type_ and self.affords(term.cost)
        ]
        if not found:
            return None
        object_type, term, steps = self.dice.choice(found)
        self.spend(term.cost)
        chain = f"{self.expression(object_type.type, depth)}.{term.text}{self.follow(steps, depth)}"
        return chain if self.risky() else f"({chain} ?? {self.expression(type_, depth)})"

    def enum_field(self, type_, depth):
        found = [
            (enum, term, steps)
            for enum, terms in self.rules.enum_fields.items()
            for term in terms
            for steps, declared in routes(term.type)
            if declared.plain == type_
        ]
        if not found:
            return None
        enum, term, steps = self.dice.choice(found)
        return f"{self.expression(enum, depth)}.{term.text}{self.follow(steps, depth)}"
