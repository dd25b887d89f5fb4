"""What every trap is made of: its own parameters, and affine steps on places that hold numbers."""

from .literals import literal
from .model import INT, Term
from .statements import Statements


class AffineSteps(Statements):
    def __init__(self, rules):
        super().__init__(rules)
        self.parameters = []
        self.counts = {}
        self.uses_ranges = self.dice.chance(0.4)

    def parameter(self, type_):
        self.parameters.append(Term(self.rules.name("p"), type_, live=type_.kind == "ref"))
        self.locals.append(self.parameters[-1])
        return self.parameters[-1]

    def count_parameter(self, most):
        """It is kept out of expressions, so that other code never makes it large."""
        self.parameters.append(Term(self.rules.name("n"), INT))
        self.counts[self.parameters[-1].text] = most
        return self.parameters[-1].text

    def is_number(self, term, types):
        return term.type.plain in types and (self.uses_ranges or not term.type.bounds)

    def numbers_of(self, owner, types=(INT,)):
        members = self.fields_within(self.members(owner))
        return [term for term in members if term.writable and self.is_number(term, types)]

    def number_globals(self, types=(INT,)):
        return [term for term in self.fields_within(self.rules.globals) if self.is_number(term, types)]

    def linear(self, type_, terms, most=2):
        """A sum of multiples of some of the terms that can widen to the type."""
        dice = self.dice
        usable = [term.text for term in terms if term.type.plain in (type_, INT)]
        parts = [
            dice.choice(["", "", "", "2 * ", "3 * ", "-"]) + text
            for text in dice.sample(usable, min(len(usable), dice.randint(0, most)))
        ]
        if not parts or dice.chance(0.5):
            parts.append(literal(self.rules, type_))
        return parts[0] + "".join(f" {dice.choice('++-')} {part}" for part in parts[1:])

    def affine_step(self, place, terms):
        dice, type_ = self.dice, place.type.plain
        change = self.linear(type_, terms)
        low, high = place.type.bounds or (dice.randint(-500, 0), dice.choice([40, 1000, 10**6, 10**12]))
        capped = [
            f"clamp({place.text} + {change}, {low}, {high})",
            f"min({place.text} + {change}, {high})",
            f"max({low}, {place.text} - ({change}))",
        ]
        return dice.weighted(
            [
                (4, f"{place.text} += {change}"),
                (2, f"{place.text} -= {change}"),
                (1, f"{place.text} = {change}"),
                (0.4, f"{place.text} *= {dice.choice([2, -1, 3, 0])}"),
                (2, f"{place.text} = {dice.choice(capped)}"),
                (12 * bool(place.type.bounds), f"{place.text} = {capped[0]}"),
            ]
        )

    def threshold(self, place):
        """A comparison that is true at first, for most values."""
        limit = self.dice.choice([0, 10, 100, 5000, 10**6, 10**9])
        return self.dice.choice(
            [f"{place.text} <= {limit + 50}", f"{place.text} > -{limit + 9}", f"{place.text} != {limit}"]
        )
