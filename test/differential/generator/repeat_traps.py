"""Traps for fast-forwarding a `repeat`."""

from .affine import AffineSteps
from .model import FIXED, INT, int_range
from .statements import braced


class RepeatTraps(AffineSteps):
    def affine_body(self, places, constants):
        """Chains, caps, guards and branches that flip, short cycles, and growth that overflows part way."""
        dice = self.dice
        dice.shuffle(places)

        def step(index):
            sources = places[index + 1:] if dice.chance(0.85) else places
            return [self.affine_step(places[index], sources + constants)]

        def scaled(index):
            source = dice.choice([term for term in places if term.type.plain in (INT, places[index].type.plain)])
            return [f"{places[index].text} += {dice.choice(constants).text} * {source.text}"]

        def cycle(index):
            place = places[index]
            other = dice.choice([term for term in places if term.type.plain == place.type.plain]).text
            return [
                dice.choice(
                    [
                        f"{place.text}, {other} = {other}, {place.text}",
                        f"{place.text} = 5 - {place.text}",
                        f"{place.text}, {other} = -{other}, {place.text}",
                        f"{place.text} = ({place.text} + 1) % {dice.randint(2, 7)}",
                    ]
                )
            ]

        def branch(index):
            lines = braced(f"if {self.threshold(dice.choice(places))}", step(index))
            return lines[:-1] + braced("} else", dice.choice([step(index), ["break"]])) if dice.chance(0.5) else lines

        def steep(index):
            size = 2**63 // dice.choice([40, 700, 5000]) // (10**6 if places[index].type == FIXED else 1)
            return [f"{places[index].text} {dice.choice('+-')}= {size}"] + [
                f"{places[index].text} -= {size}"
            ] * dice.chance(0.3)

        def guard(index):
            return [f"require {self.threshold(places[index])}, {self.text(places[index].text)}"]

        forms = [(8, step), (1.5, scaled), (1.5, cycle), (2, branch), (0.7, steep), (1, guard)]
        return [line for _ in range(dice.randint(1, 4)) for line in dice.weighted(forms)(dice.randrange(len(places)))]

    def affine_repeat(self):
        dice, rules = self.dice, self.rules
        types = dice.choice([(INT,), (INT,), (INT, FIXED)])
        globals_ = self.number_globals(types)
        constants = [self.parameter(dice.choice([INT, int_range(0, 9)]))]
        places = dice.sample(globals_, min(len(globals_), dice.randint(1, 4)))
        before, after = [], []
        if dice.chance(0.3):
            places += self.numbers_of(self.parameter(rules.kinds[0].type), types)[:2]
            places += self.numbers_of(self.parameter(rules.kinds[0].type), types)[:1]
        if dice.chance(0.3):
            places.append(self.variable(INT))
            before, after = [f"var {places[-1].text} = {self.leaf(INT)}"], [f'print "{{{places[-1].text}}}"']
        over_rows = dice.chance(0.3)
        most = max(20, 600 // rules.population) if over_rows else 600
        with self.nested(iterations=most):
            body = self.affine_body(places, constants)
            self.spend(len(body) * 3)
            if over_rows:
                row = self.variable(dice.choice(rules.kinds).type, live=True)
                inner = self.affine_body(
                    self.numbers_of(row, types), constants + [s for s in places if s.type == INT][:1]
                )
                inner += [f"{globals_[0].text} += {self.numbers_of(row)[0].text}"] * dice.chance(0.3)
                body += braced(f"for {row.text} in {row.type.name}", inner)
                self.spend(len(inner) * 3 * rules.population)
        return before + braced(f"repeat {self.count_parameter(most)}", body) + after

    def affine_tick(self):
        """A body for `:repeat`, or for a `repeat` that calls it."""
        places = self.dice.sample(self.number_globals(), 2)
        with self.nested():
            lines = self.affine_body(places, self.rules.constants[:1])
        self.spend(len(lines) * 3)
        return [line.replace("break", "return") for line in lines]

    def repeated_call(self):
        with self.nested(iterations=100):
            function = self.callee(lambda f: f.keyword != "fn" and f.cost < 100)
            call = function and self.dice.choice(["", "", "try "]) + self.invocation(function, 0)
        return braced(f"repeat {self.count_parameter(100)}", [call] if call else self.affine_tick())
