"""Statements of every kind. Each maker returns a list of lines, or None if it has nothing to work with."""

from .forms import Forms
from .literals import declared_type, scalar_type
from .model import BOOL, FIXED, FLOAT, INT, NUMBERS, OBJECT, Term
from .scope import BREAK


def braced(head, body):
    return [head + " {", *("  " + line for line in body), "}"]


class Statements(Forms):
    def block(self, size, depth):
        with self.nested():
            return [line for _ in range(size) for line in self.statement(depth)]

    def statement(self, depth):
        makers = [
            (3, self.declaration),
            (4, self.assignment),
            (6, self.update),
            (0.7, self.swap),
            (1, self.matrix),
            (0.8, self.jump),
        ]
        if depth > 0:
            makers += [
                (2.5, lambda: self.branch(depth - 1)),
                (3, lambda: self.for_loop(depth - 1)),
                (0.8, lambda: self.repeat_loop(depth - 1)),
                (1.5, lambda: self.with_reference(depth - 1)),
            ]
        if not self.pure:
            makers += [
                (1.5, self.guard),
                (1.2, self.erasure),
                (1.5, self.make),
                (1.5, self.message),
                (2.5, self.transaction_call),
            ]
        return self.dice.first_of(makers)

    def place(self, accepts=lambda _: True):
        if not self.pure and self.risky():
            object_type = self.dice.choice(self.rules.object_types)
            owner = Term(self.expression(object_type.type, 1), object_type.type)
            members = self.fields_within(self.members(owner))
            if found := [term for term in members if term.writable and accepts(term.type)]:
                return self.dice.choice(found)
        return self.term(accepts, writable=True)

    def declaration(self):
        dice = self.dice
        local = self.variable(declared_type(self.rules), writable=dice.chance(0.6))
        head = f"{'var' if local.writable else 'let'} {local.text}"
        if local.writable and dice.chance(0.15):
            line = f"{head}: {local.type.name}"
        elif local.type.plain != local.type or dice.chance(0.3):
            line = f"{head}: {local.type.name} = {self.value(local.type)}"
        else:
            line = f"{head} = {self.expression(local.type, 3)}"
        self.locals.append(local)
        return [line]

    def assignment(self):
        place = self.place()
        return place and [f"{place.text} = {self.value(place.type, 3)}"]

    def update(self):
        dice = self.dice
        place = self.place(lambda type_: type_.scalar.plain in NUMBERS or type_ == BOOL)
        if not place:
            return None
        type_ = place.type.plain
        if place.type.scalar.bounds and not dice.chance(0.15 + self.rules.risk):
            low, high = place.type.scalar.bounds
            return [f"{place.text} = clamp({place.text} + {self.expression(type_, 1)}, {low}, {high})"]
        operators = ["+", "+", "+", "-", "-", "*", "/"] + ["%"] * (type_.scalar != FLOAT)
        operators += [dice.choice(["&", "|", "^", "<<", ">>"])] * (type_ == INT)
        operator = dice.choice("&|^" if type_ == BOOL else operators)
        if operator in ("/", "%"):
            operand = self.divisor(type_, 1)
        elif operator in ("<<", ">>"):
            operand = f"{self.expression(INT, 0)} & {dice.choice([3, 3, 63])}"
        else:
            operand = self.value(dice.choice([type_, type_.scalar]), 2)
        return [f"{place.text} {operator}= {operand}"]

    def swap(self):
        first = self.place()
        if not first:
            return None
        second = self.place(lambda type_: type_ == first.type) or first
        values = [second.text, first.text] if self.dice.chance(0.5) else [self.value(first.type, 1) for _ in "ab"]
        return [f"{first.text}, {second.text} = {', '.join(values)}"]

    def matrix(self):
        dice = self.dice
        type_ = dice.choice([INT, INT, INT, FIXED, FLOAT])
        places = [self.place(lambda declared: declared.plain == type_) for _ in range(dice.randint(1, 3))]
        if not all(places):
            return None
        entries = [place.text for place in places]
        if not self.risky():
            entries = list(dict.fromkeys(entries))
        coefficients = ["0", "0", "1", "1", "-1", "2"] + {INT: ["-3"], FIXED: ["0.5"], FLOAT: ["0.5f"]}[type_]
        rows = [[dice.choice(coefficients) for _ in range(len(entries) + 2)] for _ in entries]
        entries += [self.expression(type_, 1), "1"]
        if dice.chance(0.4):
            entries.append(dice.choice(["max(0, _ - {})", "clamp(_, -50, {})", "_ * _ - {}"]).format(self.leaf(type_)))
            rows = [row + [dice.choice("01")] for row in rows]
        if not self.pure and dice.chance(0.15):
            entries.insert(0, self.expression(dice.choice(self.rules.object_types).type, 1))
            rows = [["0"] * len(entries)] + [["0"] + row for row in rows]
        written = ", ".join("[" + ", ".join(row) + "]" for row in rows)
        return [f"apply [{written}] to [{', '.join(entries)}]"]

    def jump(self):
        words = ["break", "continue"] * 2 * self.in_loop
        words.append("return" + (f" {self.value(self.result)}" if self.result else ""))
        return braced(f"if {self.rarely()}", [self.dice.choice(words)])

    def rarely(self):
        return f"{self.condition(1)} and {self.expression(INT, 1)} % 3 == 0"

    def branch(self, depth):
        dice = self.dice
        lines = braced(f"if {self.condition()}", self.block(dice.randint(1, 2), depth))
        if dice.chance(0.2):
            lines[-1:] = braced(f"}} else if {self.condition()}", self.block(1, depth))
        if dice.chance(0.4):
            lines[-1:] = braced("} else", self.block(dice.randint(1, 2), depth))
        return lines

    def for_loop(self, depth):
        if not self.affords(60):
            return None
        text, variable, size = self.source(1)
        with self.nested(variable, iterations=size, in_loop=True):
            where = f" where {self.condition(1)}" if self.dice.chance(0.3) else ""
            return braced(f"for {variable.text} in {text}{where}", self.block(self.dice.randint(1, 3), depth))

    def repeat_loop(self, depth):
        if not self.affords(60):
            return None
        count = self.dice.choice([str(self.dice.randint(0, 5)), f"{self.expression(INT, 1)} % 7 - 1"])
        with self.nested(iterations=5, in_loop=True):
            return braced(f"repeat {count}", self.block(self.dice.randint(1, 2), depth))

    def with_reference(self, depth):
        local = self.variable(self.dice.choice(self.rules.object_types).type, live=True)
        line = f"let {local.text} = {self.expression(local.type)}"
        with self.nested(local):
            return [line, *braced(f"if {local.text}", self.block(2, depth))]

    def text(self, *shown):
        """A string with holes, some of which may fault."""
        with self.nested(pure=True):
            holes = [*shown, self.expression(scalar_type(self.rules).plain, 1)]
            if self.dice.chance(0.2):
                holes.append(
                    f"100 / {self.expression(INT, 0)}" if self.risky() else self.term(lambda t: t.words < 16).text
                )
        holes = [hole.replace(BREAK, " ") for hole in holes if "{" not in hole]
        return '"' + self.rules.name("s") + "".join(f" {{{hole}}}" for hole in holes) + '"'

    def guard(self):
        condition = self.condition() if self.dice.chance(0.15) else f"not ({self.rarely()})"
        return [f"require {condition}" + (f", {self.text()}" if self.dice.chance(0.7) else "")]

    def erasure(self):
        dice, rules = self.dice, self.rules
        self.spend(10)
        if dice.chance(0.25):
            return [f"erase {self.pattern(dice.choice(rules.relations), 1)}"]
        type_ = dice.choice(rules.object_types).type
        victim = self.live_reference(OBJECT) if dice.chance(0.5) else self.expression(type_)
        return braced(f"if {self.rarely()}", [f"erase {victim}"]) if self.iterations > 1 else [f"erase {victim}"]

    def make(self):
        object_type = self.dice.choice(self.rules.object_types)
        line = self.creation(object_type, 1)
        if self.dice.chance(0.5):
            return [line]
        self.locals.append(self.variable(object_type.type, live=True))
        return [f"let {self.locals[-1].text} = {line}"]

    def message(self):
        if self.dice.chance(0.5):
            return [f"print {self.text()}"]
        event = self.dice.choice(self.rules.events)
        return ["emit " + self.call(event.name, *(self.value(term.type, 1) for term in event.fields))]

    def transaction_call(self):
        function = self.callee(lambda f: f.keyword != "fn")
        return function and [self.dice.choice(["", "try "]) + self.invocation(function, 1)]
