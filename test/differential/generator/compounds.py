"""Values that have named parts: how each is built, and how a part is taken from a value that is no place."""

from typing import Optional

from .aggregates import Aggregates
from .model import Makers, Type, routes


class Compounds(Aggregates):
    def record_forms(self, type_: Type, depth: int) -> Makers:
        return [(6, lambda: self.call(type_.name, *self.field_arguments(type_.fields, depth)))]

    def part(self, type_: Type, depth: int) -> Optional[str]:
        """A field of any expression. The parts that are not wanted must still have their effects and faults."""
        found = [
            (whole, steps)
            for whole in self.rules.compounds
            for steps, declared in routes(whole)
            if steps and declared.plain == type_
        ]
        if not found:
            return None
        whole, steps = self.dice.choice(found)
        if self.dice.chance(0.2) and (chosen := self.aggregate("first", whole, depth)):
            return f"({chosen}{self.follow(steps, depth)} ?? {self.leaf(type_)})"
        return self.expression(whole, depth + self.dice.chance(0.3)) + self.follow(steps, depth)
