"""Expressions of a wanted type. Each is a name, a call or in brackets, so it can stand anywhere."""

from .literals import literal
from .model import BOOL, INT, NUMBERS, OBJECT, Slot, array
from .scope import BREAK, Scope


class Expressions(Scope):
    """`Aggregates` and `Forms` complete it."""

    def expression(self, type_, depth=2):
        """Has exactly this type, which holds no range."""
        self.spend(min(type_.words, 50))
        made = None
        if depth > 0 and self.dice.chance(0.85):
            made = self.dice.first_of(
                getattr(self, f"{type_.kind}_forms")(type_, depth - 1) + self.common_forms(type_, depth - 1)
            )
        return made or self.leaf(type_)

    def leaf(self, type_):
        if self.dice.chance(0.8) or type_.kind == "ref":
            if slot := self.slot(lambda declared: declared.plain == type_, depth=0):
                return slot.text
        if type_.kind == "ref":
            return f"first({type_.name})" if type_ != OBJECT else f"(first({self.rules.kinds[0].name}) as object)"
        if type_.scalar.kind == "ref":
            return f"[{self.leaf(type_.element)}; {type_.length}]"
        text = literal(self.rules, type_)
        return f"({text})" if text.startswith("-") else text

    def value(self, declared, depth=2):
        """For a slot of this type: it may need widening, and mostly fits a range."""
        dice = self.dice
        if declared.scalar.bounds:
            return self.bounded(declared, depth)
        if declared in NUMBERS and dice.chance(0.1):
            return self.expression(BOOL if declared == INT else dice.choice([INT, INT, BOOL]), depth)
        if declared.kind == "ref" and self.risky():
            return "none"
        if declared == OBJECT and dice.chance(0.8):
            return self.expression(dice.choice(self.rules.records).type, depth)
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
        records = self.rules.records
        return self.expression(self.dice.weighted([(10, BOOL), (1, INT), (1, self.dice.choice(records).type)]), depth)

    def slot(self, accepts, depth=1, writable=False):
        """A slot, or an element of one, whose declared type is accepted."""
        found = []
        for slot in self.slots():
            type_, levels = slot.type, 0
            while type_ and (slot.writable or not writable):
                if accepts(type_):
                    found.append((slot, levels))
                type_, levels = type_.element, levels + 1
        if not found:
            return None
        slot, levels = self.dice.choice(found)
        self.spend(slot.cost)
        for _ in range(levels):
            slot = Slot(slot.text + self.subscript(slot.type.length, depth), slot.type.element, slot.writable)
        return slot

    def subscript(self, length, depth):
        dice = self.dice
        position = dice.randrange(length)
        counters = [slot.text for slot in self.locals if slot.type.bounds == (0, length - 1)]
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
            return (slot := self.slot(lambda declared: declared.plain == type_, depth + 1)) and slot.text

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
        ]

    def literal_element(self, type_, depth):
        if type_.words > 4:
            return None
        return self.expression(array(type_, 2), depth) + self.subscript(2, depth)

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
        known = [slot.text for slot in self.slots() if slot.live and (slot.type == type_ or type_ == OBJECT)]
        if known and self.dice.chance(0.8):
            return self.dice.choice(known)
        if type_ == OBJECT:
            type_ = self.dice.choice(self.rules.kinds).type
        reference = self.expression(type_, depth)
        return reference if self.risky() else f"({reference} ?? first({type_.name}))"

    def far_member(self, type_, depth):
        """A member of a reference that may well be none."""
        found = [
            (record, slot)
            for record in self.rules.records
            for slot in record.keys + record.fields + record.formulas
            if type_ in (slot.type.plain, slot.type.plain.element) and self.affords(slot.cost)
        ]
        if not found:
            return None
        record, slot = self.dice.choice(found)
        self.spend(slot.cost)
        chain = f"{self.expression(record.type, depth)}.{slot.text}"
        if slot.type.plain != type_:
            chain += self.subscript(slot.type.length, depth)
        return chain if self.risky() else f"({chain} ?? {self.expression(type_, depth)})"

    def enum_field(self, type_, depth):
        found = [
            (enum, slot) for enum, slots in self.rules.enum_fields.items() for slot in slots if slot.type.plain == type_
        ]
        if not found:
            return None
        enum, slot = self.dice.choice(found)
        return f"{self.expression(enum, depth)}.{slot.text}"
