"""Traps for taking a compound value apart into leaves: each part must be read, checked and stored at the right time."""

from typing import Optional

from .affine import AffineSteps
from .model import BOOL, Term, Type
from .statements import braced


class CompoundTraps(AffineSteps):
    def compound_place(self) -> Optional[Term]:
        return self.place(lambda type_: type_.is_compound and type_.words < 40)

    def shown(self, *texts: str) -> list[str]:
        return [f"print {self.text(*texts)}"]

    def mixed_from(self, whole: Term) -> str:
        """A new value made of the old one's parts, so that storing a leaf too early spoils a later one."""
        type_ = whole.type
        if type_.element:
            if type_.length > 4:
                return f"[{whole.text}[{type_.length - 1}]; {type_.length}]"
            order = self.dice.sample(range(type_.length), type_.length)
            return "[" + ", ".join(f"{whole.text}[{at}]" for at in order) + "]"
        arguments = []
        for field in self.dice.sample(type_.fields, len(type_.fields)):
            alike = [term.text for term in self.fields_within([whole]) if term.type.plain == field.type.plain]
            value = self.dice.choice(alike) if alike and self.dice.chance(0.8) else self.value(field.type, 1)
            arguments.append(f"{field.name}: {value}")
        return self.call(type_.name, *arguments)

    def compound_step(self) -> Optional[list[str]]:
        dice = self.dice
        if not (place := self.compound_place()):
            return None
        type_: Type = place.type.plain

        def copy() -> list[str]:
            kept = self.variable(type_, writable=dice.chance(0.5))
            lines = [f"{'var' if kept.writable else 'let'} {kept.text} = {place.text}"]
            self.locals.append(kept)
            same = self.variable(BOOL).text
            lines += [*(self.update() or []), f"let {same} = {kept.text} == {place.text}"]
            return lines + self.shown(kept.text, same)

        def swap() -> list[str]:
            other = self.place(lambda declared: declared.plain == type_) or place
            return [f"{place.text}, {other.text} = {other.text}, {place.text}"]

        def whole_and_part() -> list[str]:
            inner = dice.choice(self.fields_within([place]))
            pairs = dice.sample([(term.text, self.value(term.type, 1)) for term in (place, inner)], 2)
            return [f"{pairs[0][0]}, {pairs[1][0]} = {pairs[0][1]}, {pairs[1][1]}"]

        def compare() -> list[str]:
            sides = dice.sample([place.text, dice.choice([self.expression(type_), self.mixed_from(place)])], 2)
            self.locals.append(same := self.variable(BOOL))
            return [f"let {same.text} = {sides[0]} {dice.choice(['==', '!='])} {sides[1]}", *self.shown(same.text)]

        def walk() -> Optional[list[str]]:
            if not type_.element:
                return None
            element = self.variable(type_.element)
            with self.nested(element, iterations=type_.length, in_loop=True):
                body = [f"{place.text}{self.subscript(type_, 1)} = {self.value(element.type, 1)}"]
                return braced(f"for {element.text} in {place.text}", body + self.shown(element.text))

        steps = [
            (3, lambda: [f"{place.text} = {self.value(place.type, 2)}"]),
            (2, lambda: [f"{place.text} = {self.mixed_from(place)}"]),
            (1.5, copy),
            (1, swap),
            (1, whole_and_part),
            (1.5, compare),
            (1.5, walk),
        ]
        return dice.first_of(steps)

    def compound_values(self) -> list[str]:
        """Whole values that are copied, compared and passed, while their operands change the world."""
        dice = self.dice
        self.parameter(dice.choice(self.rules.kinds).type)
        self.parameter(dice.choice(self.rules.compounds))
        makers = [
            (8, self.compound_step),
            (2, self.update),
            (1, self.make),
            (1, self.message),
            (1, self.transaction_call),
            (0.5, self.erasure),
        ]
        with self.nested(noisy=dice.chance(0.7)):
            lines = [line for _ in range(dice.randint(2, 5)) for line in dice.first_of(makers)]
        return lines + [f"require {self.parameter(BOOL).text}"] * dice.chance(0.4)
