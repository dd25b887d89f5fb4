"""Expressions of a wanted type. Each is a name, a call or in brackets, so it can stand anywhere."""

from .literals import literal
from .model import BOOL, FIXED, FLOAT, INT, NUMBERS, OBJECT, Slot, array
from .scope import BREAK, Scope

COMPARISONS = ["==", "!=", "<", "<=", ">", ">="]


class Expressions(Scope):
    def expression(self, type_, depth=2):
        """Has exactly this type, which holds no range."""
        self.spend(min(type_.words, 50))
        made = None
        if depth > 0 and self.dice.chance(0.85):
            made = self.dice.first_of(getattr(self, f"{type_.kind}_forms")(type_, depth - 1) +
                                      self.common_forms(type_, depth - 1))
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
            return (f"(if {self.condition(depth)} {{ {self.expression(type_, depth)} }} "
                    f"else {{ {self.expression(type_, depth)} }})")

        return [(3, element), (1, choice), (1.5, lambda: self.function_call(type_, depth)),
                (1.5, lambda: self.far_member(type_, depth)), (0.7, lambda: self.selection(type_, depth)),
                (0.3, lambda: self.enum_field(type_, depth)), (0.2, lambda: self.literal_element(type_, depth))]

    def literal_element(self, type_, depth):
        if type_.words > 4:
            return None
        return self.expression(array(type_, 2), depth) + self.subscript(2, depth)

    def callee(self, accepts):
        function = self.dice.pick([function for function in self.rules.functions
                                   if accepts(function) and self.affords(function.cost)])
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
        found = [(record, slot) for record in self.rules.records for slot in record.keys + record.fields + record.formulas
                 if type_ in (slot.type.plain, slot.type.plain.element) and self.affords(slot.cost)]
        if not found:
            return None
        record, slot = self.dice.choice(found)
        self.spend(slot.cost)
        chain = f"{self.expression(record.type, depth)}.{slot.text}"
        if slot.type.plain != type_:
            chain += self.subscript(slot.type.length, depth)
        return chain if self.risky() else f"({chain} ?? {self.expression(type_, depth)})"

    def enum_field(self, type_, depth):
        found = [(enum, slot) for enum, slots in self.rules.enum_fields.items() for slot in slots
                 if slot.type.plain == type_]
        if not found:
            return None
        enum, slot = self.dice.choice(found)
        return f"{self.expression(enum, depth)}.{slot.text}"

    # Sources and aggregates.

    def key(self, slot, depth):
        return self.live_reference(slot.type, depth) if slot.type.kind == "ref" else self.value(slot.type, depth)

    def pattern(self, relation, depth):
        open_key = self.dice.choice(relation.keys)
        return self.call(relation.name, *("_" if key is open_key or self.dice.chance(0.2) else self.key(key, depth)
                                          for key in relation.keys))

    def source(self, depth, wanted=None):
        """Its text, its loop variable and about how many elements it has; None if `wanted` cannot be had."""
        rules, dice = self.rules, self.dice

        def objects(records, size, as_pattern=False):
            record = dice.pick([record for record in records if wanted in (None, record.type)])
            if not record or not self.affords(size * 5):
                return None
            text = self.pattern(record, depth) if as_pattern else record.name
            return text, self.variable(record.type, live=True), size

        def numbers():
            if wanted not in (None, INT):
                return None
            low, size = dice.randint(-2, 3), dice.randint(0, 5)
            return dice.choice([f"{low}..{low + size}", f"{low}..={self.expression(INT, depth)} % 6",
                                f"{self.expression(INT, depth)} % 4..{size}", f"MAX_INT - {size}..=MAX_INT"
                                if self.risky() else f"0..{size}"]), self.variable(INT), 5

        def members():
            named = [type_ for type_ in rules.enums + rules.aliases[:1] if wanted in (None, type_.plain)]
            return (type_ := dice.pick(named)) and (type_.name, self.variable(type_), 5)

        def elements():
            slot = self.slot(lambda t: t.element and wanted in (None, t.element.plain) and self.affords(t.words * 5), depth)
            return slot and (slot.text, self.variable(slot.type.element.plain), slot.type.length)

        return dice.first_of([(4, lambda: objects(rules.kinds, rules.population)),
                              (1.5, lambda: objects(rules.relations, 2 * rules.population)),
                              (2.5, lambda: objects(rules.relations, 2 + rules.population // 4, as_pattern=True)),
                              (2, numbers), (1, members), (1.5, elements)])

    def aggregate(self, name, type_, depth, wanted=None, clauses=None):
        """Its elements have `type_`. The first loop variable has the type `wanted`, if that is given."""
        def rest(remaining, wanted):
            source = self.source(depth, wanted)
            if not source:
                return None
            text, variable, size = source
            with self.nested(variable, turns=size):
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
            return self.call("count", dice.first_of([
                (3, lambda: dice.choice(self.rules.records + self.rules.enums).name),
                (3, lambda: self.pattern(dice.choice(self.rules.relations), depth)),
                (1, lambda: f"{self.expression(INT, depth)}..={self.expression(INT, depth)}")]))

    # The forms of each kind of type.

    def divisor(self, type_, depth):
        if self.risky() or type_.scalar == FLOAT:
            return self.expression(type_, depth)
        if self.dice.chance(0.4):
            return f"max({self.expression(type_, depth)}, 1)"
        return self.dice.choice(["2", "3", "8", "(-1)", "(-4)", "7", "1000"] + ["0.5", "(-0.3)"] * (type_.scalar == FIXED))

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
        return [(8, operation),
                (2, lambda: self.binary(operand(), dice.choice(divisions), self.divisor(type_, depth))),
                (1.5, lambda: self.call(dice.choice(["min", "max"]), operand(),
                                        *(beside() for _ in range(dice.randint(1, 2))))),
                (0.7, lambda: self.call("clamp", operand(), beside(), beside())),
                (1, lambda: f"{dice.choice(['(-', 'abs('])}{operand()})"),
                (0.4, lambda: self.product(type_, depth))]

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
            (0.4, root), (0.3, power), (1.5, conversion), (1.2, lambda: self.total(type_, depth))]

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
            (1, lambda: self.binary(number(), dice.choice("&|^"), number())), (0.6, shift), (0.8, draw), (0.6, mask),
            (0.2, lambda: f"(({number()} & 255) << {dice.randint(0, 20)})"),
            (0.3, lambda: f"{dice.choice(['(~', 'popcount('])}{number()})"),
            (0.7, lambda: self.call(dice.choice(["floor", "ceil", "round"]),
                                    self.expression(dice.choice([FIXED, FLOAT]), depth))),
            (0.6, lambda: self.expression(dice.choice(rules.records).type, depth) + ".id"),
            (0.2, lambda: f"({self.expression(dice.choice(rules.records).type, depth)}.id ?? {number()})"),
            (0.4, lambda: f"({self.expression(dice.choice(rules.enums), depth)} as int)"),
            (0.3, lambda: f"({self.value(alias, depth)} as {alias.name})"),
            (0.1, lambda: f"len({self.expression(array(INT, 3), depth)})"), (1.2, lambda: self.census(depth))]

    def bool_forms(self, _, depth):
        rules, dice = self.rules, self.dice

        def comparison(type_, operators):
            return self.binary(self.expression(type_, depth), dice.choice(operators), self.value(type_, depth))

        def whole_equality():
            slot = self.slot(lambda type_: type_.element and type_.words < 10, 0)
            return comparison(dice.choice([slot.type.plain if slot else BOOL, OBJECT, rules.kinds[0].type]), ["==", "!="])

        def luck():
            return None if self.pure else f"chance({dice.choice(['0.5', '0.9', self.expression(FIXED, depth)])})"

        return [(9, lambda: comparison(dice.choice([INT, INT, INT, FIXED, FLOAT, rules.enums[0]]), COMPARISONS)),
                (1.5, whole_equality), (0.7, luck), (2, lambda: self.trial(depth)),
                (2, lambda: self.binary(self.condition(depth), dice.choice(["and", "or"]), self.condition(depth))),
                (1, lambda: f"(not {self.condition(depth)})"),
                (0.4, lambda: self.binary(self.expression(BOOL, depth), dice.choice("&|^"), self.expression(BOOL, depth))),
                (0.6, lambda: f"({self.expression(OBJECT, depth)} is {dice.choice(rules.records).name})"),
                (0.4, lambda: f"({self.expression(dice.choice([INT, OBJECT]), depth)} as bool)"),
                (1, lambda: self.aggregate(dice.choice(["any", "all"]), BOOL, depth))]

    def enum_forms(self, type_, depth):
        def by_position():
            number = self.expression(INT, depth)
            return f"({number if self.risky() else f'({number} % {len(type_.members)})'} as {type_.name})"

        return [(3, by_position), (1, lambda: None if self.pure else f"random({type_.name})")]

    def ref_forms(self, type_, depth):
        dice, record = self.dice, self.rules.record(type_)

        def lookup():
            if not record or not record.keys:
                return None
            return self.call(record.name, *(self.key(key, depth) for key in record.keys))

        def any_one():
            if not record or self.pure or not self.affords(self.rules.population * 2):
                return None
            self.spend(self.rules.population * 2)
            return f"random({record.name})"

        other = OBJECT if record else dice.choice(self.rules.records).type
        return [(6, lookup), (1, any_one), (1, lambda: f"({self.expression(other, depth)} as {type_.name})"),
                (1, lambda: f"(({self.expression(INT, depth)} % {3 * self.rules.population}) as {type_.name})"),
                (1, lambda: f"({self.expression(type_, depth)} ?? {self.expression(type_, depth)})"),
                (0.7, lambda: f"({self.creation(record, depth)})" if record and not self.pure else None)]

    def creation(self, record, depth):
        """A `spawn` or `link`, with some positional arguments and then some named ones."""
        self.grown.add(record.name)
        self.spend(10)
        positional = self.dice.randint(0, min(2, len(record.fields)))
        named = [slot for slot in record.fields[positional:] if self.dice.chance(0.4)]
        self.dice.shuffle(named)
        arguments = [self.key(key, depth) for key in record.keys]
        arguments += [self.value(slot.type, depth) for slot in record.fields[:positional]]
        arguments += [f"{slot.text}: {self.value(slot.type, depth)}" for slot in named]
        if not arguments:
            return f"spawn {record.name}"
        return ("link " if record.keys else "spawn ") + self.call(record.name, *arguments)

    def array_forms(self, type_, depth):
        def listed():
            if type_.length > 4:
                return None
            return "[" + ", ".join(self.expression(type_.element, depth) for _ in range(type_.length)) + "]"

        def comprehension():
            if not self.affords(type_.length * 5):
                return None
            counter = self.variable(INT)
            with self.nested(counter, turns=type_.length):
                return f"[{self.expression(type_.element, depth + 1)} for {counter.text} in 0..{type_.length}]"

        forms = [(5, listed), (1.5, comprehension),
                 (1, lambda: f"[{self.expression(type_.element, depth)}; {type_.length}]")]
        return forms + (self.arithmetic_forms(type_, depth) if type_.scalar in NUMBERS else [])
