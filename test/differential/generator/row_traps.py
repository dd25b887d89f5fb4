"""Traps for the passes that fuse, vectorise or replace loops over objects."""

from .affine import AffineSteps
from .model import BOOL, FIXED, FLOAT, INT, NUMBERS, Term, int_range
from .statements import braced


class RowTraps(AffineSteps):
    def row_statement(self, row, shared, totals):
        dice = self.dice
        fields = self.numbers_of(row, NUMBERS)
        place, whole = dice.choice(fields), dice.choice(self.numbers_of(row))
        total = dice.choice(totals)
        neighbour = self.dice.choice(
            [
                f"first({row.type.name})",
                f"(({row.text}.id + 1) as {row.type.name})",
                f"(({row.text}.id - 1) as {row.type.name})",
            ]
        )
        other_row = f"({neighbour}{whole.text.removeprefix(row.text)} ?? 0)"
        addend = dice.choice([term for term in fields if term.type.plain in (INT, total.type.plain)])
        return dice.first_of(
            [
                (8, lambda: [self.affine_step(place, fields + shared)]),
                (2.5, lambda: [f"{total.text} {dice.choice('++-')}= {addend.text}"]),
                (0.6, lambda: [f"{total.text} = {dice.choice(['min', 'max'])}({total.text}, {addend.text})"]),
                (2, lambda: braced(f"if {self.threshold(whole)}", [self.affine_step(place, fields + shared)])),
                (0.7, lambda: [f"{whole.text} += {whole.text} / {dice.choice([2, 7, 100, -3])}"]),
                (0.6, lambda: [f"require {self.threshold(place)}, {self.text(row.text, place.text)}"]),
                (0.5, lambda: [self.affine_step(whole, [Term(other_row, INT)] * 2)]),
                (0.5, lambda: [self.affine_step(place, totals)]),
                (0.4, lambda: braced(f"if not ({self.threshold(whole)})", [f"erase {row.text}", "continue"])),
                (1.5, self.update),
                (0.5, lambda: self.statement(0)),
            ]
        )

    def neighbouring_loops(self):
        """Row-local loops with sums into globals, which may read another row or what the last loop wrote."""
        dice = self.dice
        object_type = dice.weighted([(5, dice.choice(self.rules.kinds)), (1, dice.choice(self.rules.relations))])
        shared = [self.parameter(dice.choice([INT, int_range(-3, 3), FIXED, FLOAT])) for _ in range(dice.randint(0, 2))]
        totals = self.number_globals(NUMBERS)
        lines = []
        for _ in range(dice.randint(1, 4)):
            row = self.variable(object_type.type, live=True)
            with self.nested(row, iterations=self.rules.population, in_loop=True):
                where = f" where {self.threshold(dice.choice(self.numbers_of(row)))}" if dice.chance(0.25) else ""
                body = [line for _ in range(dice.randint(1, 3)) for line in self.row_statement(row, shared, totals)]
            lines += braced(f"for {row.text} in {object_type.name}{where}", body)
            if dice.chance(0.2):
                lines += self.statement(0)
        return lines

    def row_folds(self):
        """The least, the greatest, an exact sum and flags over a kind, as aggregates and as statements."""
        dice = self.dice
        row = self.variable(dice.choice(self.rules.kinds).type, live=True)
        flag, best = self.variable(BOOL), self.variable(INT)
        start = self.parameter(dice.choice([INT, int_range(-3, 3)]))
        fields = self.numbers_of(row)
        with self.nested(row, iterations=self.rules.population * 3, pure=True):
            term = dice.choice([term.text for term in fields] + [self.expression(INT, 1)])
            tests = [self.threshold(dice.choice(fields)) for _ in "abc"]
        clause = f"for {row.text} in {row.type.name}" + f" where {tests[0]}" * dice.chance(0.5)
        steps = [
            f"{best.text} = {dice.choice(['min', 'max'])}({best.text}, {term})",
            f"if {tests[1]} {{ {best.text} = {dice.choice(['min', 'max'])}({term}, {best.text}) }}",
            f"if {tests[1]} {{ {flag.text} = {dice.choice(['true', 'false'])} }}",
            f"{flag.text} = {flag.text} {dice.choice(['and', 'or', '^'])} ({tests[2]})",
        ]
        return [
            f"var {best.text} = {start.text}",
            f"var {flag.text} = {self.parameter(BOOL).text}",
            *braced(clause, dice.sample(steps, dice.randint(1, 2))),
            f'print "{{{best.text}}} {{{flag.text}}}"',
            f"{self.number_globals()[0].text} = {dice.choice(['min', 'max', 'sum'])}({term} {clause}) ?? -1",
        ]

    def mask(self):
        """`eq(f.id, x)`, where the other rows may change or fault all the same."""
        dice = self.dice
        row = self.variable(dice.choice(self.rules.kinds).type, live=True)
        target = dice.choice([lambda: self.parameter(INT).text, lambda: self.parameter(row.type).text + ".id"])()
        mask = dice.choice([f"eq({row.text}.id, {target})", f"eq({target}, {row.text}.id)"])
        place = dice.choice(self.numbers_of(row, NUMBERS))
        amount = self.parameter(place.type.plain)
        with self.nested(row, iterations=self.rules.population, in_loop=True):
            factor = dice.choice(
                [amount.text, amount.text, f"({place.text} + {amount.text})", self.leaf(place.type.plain)]
            )
            line = dice.choice(
                [
                    f"{place.text} -= {mask} * {factor}",
                    f"{place.text} += {factor} * {mask}",
                    f"{place.text} = max(0, {place.text} - {mask} * {factor})",
                    f"apply [[1, -1]] to [{place.text}, {mask} * {factor}]",
                    f"{place.text} *= 1 - {mask}",
                    f"if {row.text}.id == {target} {{ {place.text} += 1 }}",
                ]
            )
            body = [line] + (self.update() if dice.chance(0.2) else [])
            total = (
                f"{self.number_globals()[0].text} = sum({mask} * {self.leaf(INT)} for {row.text} in {row.type.name})"
            )
        return braced(f"for {row.text} in {row.type.name}", body) + [total] * dice.chance(0.4)

    def sums_by_key(self):
        """For each object, a sum or count over the facts that have it as a key."""
        dice, rules = self.dice, self.rules
        lines = []
        for _ in range(dice.randint(1, 2)):
            relation, key = dice.choice(
                [
                    (relation, key)
                    for relation in rules.relations
                    for key in relation.keys
                    if key.type.kind == "ref" and len(relation.keys) > 1
                ]
            )
            row = self.variable((rules.object_type(key.type) or dice.choice(rules.kinds)).type, live=True)
            fact = self.variable(relation.type, live=True)
            pattern = self.call(relation.name, *(row.text if other is key else "_" for other in relation.keys))
            place = dice.choice(self.numbers_of(row, NUMBERS) * 2 + self.number_globals()[:1])
            with self.nested(
                row, fact, *[key for key in self.members(fact) if key.live], iterations=rules.population * 3, pure=True
            ):
                own = [
                    term.text for term in self.members(fact) if term.type.plain == place.type.plain and not term.cost
                ]
                term = dice.choice(own) if own and dice.chance(0.6) else self.expression(place.type.plain, 1)
                where = f" where {self.condition(1)}" if dice.chance(0.25) else ""
            clause = f"for {fact.text} in {pattern}{where}"
            body = dice.weighted(
                [
                    (3, [f"{place.text} = sum({term} {clause})"]),
                    (2, [f"{place.text} += sum({term} {clause})"]),
                    (1, [f"{place.text} = count({pattern})"]),
                    (1, braced(clause, [f"{place.text} += {term}"])),
                ]
            )
            lines += braced(f"for {row.text} in {row.type.name}", body)
        return lines
