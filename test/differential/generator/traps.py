"""Whole bodies in the shapes that the optimiser looks for, each with the twists that make a shortcut wrong.

A trap adds the parameters that it needs, and returns the body's lines.
"""

from .literals import extreme, literal
from .model import BOOL, FIXED, FLOAT, INT, NUMBERS, Slot, int_range
from .statements import Statements, braced


class Traps(Statements):
    def __init__(self, rules):
        super().__init__(rules)
        self.parameters = []
        self.counts = {}
        self.uses_ranges = self.dice.chance(0.4)

    def parameter(self, type_):
        self.parameters.append(Slot(self.rules.name("p"), type_, live=type_.kind == "ref"))
        self.locals.append(self.parameters[-1])
        return self.parameters[-1]

    def count_parameter(self, most):
        """It is kept out of expressions, so that other code never makes it large."""
        self.parameters.append(Slot(self.rules.name("n"), INT))
        self.counts[self.parameters[-1].text] = most
        return self.parameters[-1].text

    def is_number(self, slot, types):
        return slot.type.plain in types and (self.uses_ranges or not slot.type.bounds)

    def numbers_of(self, owner, types=(INT,)):
        return [slot for slot in self.members(owner) if slot.writable and self.is_number(slot, types)]

    def number_globals(self, types=(INT,)):
        return [slot for slot in self.rules.globals if self.is_number(slot, types)]

    def linear(self, type_, terms, most=2):
        """A sum of multiples of some of the terms that can widen to the type."""
        dice = self.dice
        usable = [slot.text for slot in terms if slot.type.plain in (type_, INT)]
        parts = [dice.choice(["", "", "", "2 * ", "3 * ", "-"]) + text
                 for text in dice.sample(usable, min(len(usable), dice.randint(0, most)))]
        if not parts or dice.chance(0.5):
            parts.append(literal(self.rules, type_))
        return parts[0] + "".join(f" {dice.choice('++-')} {part}" for part in parts[1:])

    def affine_step(self, place, terms):
        dice, type_ = self.dice, place.type.plain
        change = self.linear(type_, terms)
        low, high = place.type.bounds or (dice.randint(-500, 0), dice.choice([40, 1000, 10**6, 10**12]))
        capped = [f"clamp({place.text} + {change}, {low}, {high})", f"min({place.text} + {change}, {high})",
                  f"max({low}, {place.text} - ({change}))"]
        return dice.weighted([(4, f"{place.text} += {change}"), (2, f"{place.text} -= {change}"),
                              (1, f"{place.text} = {change}"), (0.4, f"{place.text} *= {dice.choice([2, -1, 3, 0])}"),
                              (2, f"{place.text} = {dice.choice(capped)}"),
                              (12 * bool(place.type.bounds), f"{place.text} = {capped[0]}")])

    def threshold(self, place):
        """A comparison that is true at first, for most values."""
        limit = self.dice.choice([0, 10, 100, 5000, 10**6, 10**9])
        return self.dice.choice([f"{place.text} <= {limit + 50}", f"{place.text} > -{limit + 9}", f"{place.text} != {limit}"])

    def straight_line(self):
        """One object under two names, overflow that cancels, and guards after stores."""
        dice = self.dice
        kind = dice.choice(self.rules.kinds)
        types = dice.choice([(INT,), (INT,), (INT, FIXED), (INT, FLOAT)])
        owners = [self.parameter(kind.type) for _ in range(dice.randint(2, 3))]
        amount = self.parameter(dice.choice([INT, INT, int_range(0, 100)]))
        places = [slot for owner in owners for slot in self.numbers_of(owner, types)[:3]]
        places += self.number_globals(types)[:2]
        places += [slot for _ in "ab" if (slot := self.slot(lambda type_: type_.plain == INT, writable=True))]

        def cancelling(place):
            big = amount.text if dice.chance(0.6) else extreme(dice, INT)
            return dice.choice([[f"{place.text} += {big}", f"{place.text} -= {big}"],
                                [f"{place.text} = {place.text} * {big} - {place.text} * {big} + 1"],
                                [f"{place.text} = -{place.text}", f"{place.text} = -{place.text}"]])

        def guard(place):
            return [f"require {self.threshold(place)}, {self.text(place.text, dice.choice(places).text)}"]

        def step(place):
            return [self.affine_step(place, places + [amount] * 3)]

        forms = [(6, step), (1.2, cancelling), (2.5, guard), (1, lambda _: self.matrix() or []),
                 (1, lambda place: braced(f"if {self.threshold(dice.choice(places))}", step(place))),
                 (1, lambda _: self.statement(0))]
        return [line for _ in range(dice.randint(3, 8)) for line in dice.weighted(forms)(dice.choice(places))]

    def row_statement(self, row, shared, totals):
        dice = self.dice
        fields = self.numbers_of(row, NUMBERS)
        place, whole = dice.choice(fields), dice.choice(self.numbers_of(row))
        total = dice.choice(totals)
        neighbour = self.dice.choice([f"first({row.type.name})", f"(({row.text}.id + 1) as {row.type.name})",
                                      f"(({row.text}.id - 1) as {row.type.name})"])
        other_row = f"({neighbour}{whole.text.removeprefix(row.text)} ?? 0)"
        addend = dice.choice([slot for slot in fields if slot.type.plain in (INT, total.type.plain)])
        return dice.first_of([
            (8, lambda: [self.affine_step(place, fields + shared)]),
            (2.5, lambda: [f"{total.text} {dice.choice('++-')}= {addend.text}"]),
            (0.6, lambda: [f"{total.text} = {dice.choice(['min', 'max'])}({total.text}, {addend.text})"]),
            (2, lambda: braced(f"if {self.threshold(whole)}", [self.affine_step(place, fields + shared)])),
            (0.7, lambda: [f"{whole.text} += {whole.text} / {dice.choice([2, 7, 100, -3])}"]),
            (0.6, lambda: [f"require {self.threshold(place)}, {self.text(row.text, place.text)}"]),
            (0.5, lambda: [self.affine_step(whole, [Slot(other_row, INT)] * 2)]),
            (0.5, lambda: [self.affine_step(place, totals)]),
            (0.4, lambda: braced(f"if not ({self.threshold(whole)})", [f"erase {row.text}", "continue"])),
            (1.5, self.update), (0.5, lambda: self.statement(0))])

    def neighbouring_loops(self):
        """Row-local loops with sums into globals, which may read another row or what the last loop wrote."""
        dice = self.dice
        record = dice.weighted([(5, dice.choice(self.rules.kinds)), (1, dice.choice(self.rules.relations))])
        shared = [self.parameter(dice.choice([INT, int_range(-3, 3), FIXED, FLOAT])) for _ in range(dice.randint(0, 2))]
        totals = self.number_globals(NUMBERS)
        lines = []
        for _ in range(dice.randint(1, 4)):
            row = self.variable(record.type, live=True)
            with self.nested(row, turns=self.rules.population, in_loop=True):
                where = f" where {self.threshold(dice.choice(self.numbers_of(row)))}" if dice.chance(0.25) else ""
                body = [line for _ in range(dice.randint(1, 3)) for line in self.row_statement(row, shared, totals)]
            lines += braced(f"for {row.text} in {record.name}{where}", body)
            if dice.chance(0.2):
                lines += self.statement(0)
        return lines

    def mask(self):
        """`eq(f.id, x)`, where the other rows may change or fault all the same."""
        dice = self.dice
        row = self.variable(dice.choice(self.rules.kinds).type, live=True)
        target = dice.choice([lambda: self.parameter(INT).text, lambda: self.parameter(row.type).text + ".id"])()
        mask = dice.choice([f"eq({row.text}.id, {target})", f"eq({target}, {row.text}.id)"])
        place = dice.choice(self.numbers_of(row, NUMBERS))
        amount = self.parameter(place.type.plain)
        with self.nested(row, turns=self.rules.population, in_loop=True):
            factor = dice.choice([amount.text, amount.text, f"({place.text} + {amount.text})", self.leaf(place.type.plain)])
            line = dice.choice([f"{place.text} -= {mask} * {factor}", f"{place.text} += {factor} * {mask}",
                                f"{place.text} = max(0, {place.text} - {mask} * {factor})",
                                f"apply [[1, -1]] to [{place.text}, {mask} * {factor}]",
                                f"{place.text} *= 1 - {mask}", f"if {row.text}.id == {target} {{ {place.text} += 1 }}"])
            body = [line] + (self.update() if dice.chance(0.2) else [])
            total = f"{self.number_globals()[0].text} = sum({mask} * {self.leaf(INT)} for {row.text} in {row.type.name})"
        return braced(f"for {row.text} in {row.type.name}", body) + [total] * dice.chance(0.4)

    def sums_by_key(self):
        """For each object, a sum or count over the facts that have it as a key."""
        dice, rules = self.dice, self.rules
        lines = []
        for _ in range(dice.randint(1, 2)):
            relation, key = dice.choice([(relation, key) for relation in rules.relations for key in relation.keys
                                         if key.type.kind == "ref" and len(relation.keys) > 1])
            row = self.variable((rules.record(key.type) or dice.choice(rules.kinds)).type, live=True)
            fact = self.variable(relation.type, live=True)
            pattern = self.call(relation.name, *(row.text if other is key else "_" for other in relation.keys))
            place = dice.choice(self.numbers_of(row, NUMBERS) * 2 + self.number_globals()[:1])
            with self.nested(row, fact, *[key for key in self.members(fact) if key.live],
                             turns=rules.population * 3, pure=True):
                own = [slot.text for slot in self.members(fact) if slot.type.plain == place.type.plain and not slot.cost]
                term = dice.choice(own) if own and dice.chance(0.6) else self.expression(place.type.plain, 1)
                where = f" where {self.condition(1)}" if dice.chance(0.25) else ""
            clause = f"for {fact.text} in {pattern}{where}"
            body = dice.weighted([(3, [f"{place.text} = sum({term} {clause})"]),
                                  (2, [f"{place.text} += sum({term} {clause})"]),
                                  (1, [f"{place.text} = count({pattern})"]),
                                  (1, braced(clause, [f"{place.text} += {term}"]))])
            lines += braced(f"for {row.text} in {row.type.name}", body)
        return lines

    def affine_body(self, places, constants):
        """Chains, caps, guards and branches that flip, short cycles, and growth that overflows part way."""
        dice = self.dice
        dice.shuffle(places)

        def step(index):
            sources = places[index + 1:] if dice.chance(0.85) else places
            return [self.affine_step(places[index], sources + constants)]

        def scaled(index):
            source = dice.choice([slot for slot in places if slot.type.plain in (INT, places[index].type.plain)])
            return [f"{places[index].text} += {dice.choice(constants).text} * {source.text}"]

        def cycle(index):
            place = places[index]
            other = dice.choice([slot for slot in places if slot.type.plain == place.type.plain]).text
            return [dice.choice([f"{place.text}, {other} = {other}, {place.text}", f"{place.text} = 5 - {place.text}",
                                 f"{place.text}, {other} = -{other}, {place.text}",
                                 f"{place.text} = ({place.text} + 1) % {dice.randint(2, 7)}"])]

        def branch(index):
            lines = braced(f"if {self.threshold(dice.choice(places))}", step(index))
            return lines[:-1] + braced("} else", dice.choice([step(index), ["break"]])) if dice.chance(0.5) else lines

        def steep(index):
            size = 2**63 // dice.choice([40, 700, 5000]) // (10**6 if places[index].type == FIXED else 1)
            return [f"{places[index].text} {dice.choice('+-')}= {size}"] + [f"{places[index].text} -= {size}"] * dice.chance(0.3)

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
        with self.nested(turns=most):
            body = self.affine_body(places, constants)
            self.spend(len(body) * 3)
            if over_rows:
                row = self.variable(dice.choice(rules.kinds).type, live=True)
                inner = self.affine_body(self.numbers_of(row, types), constants + [s for s in places if s.type == INT][:1])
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
        with self.nested(turns=100):
            function = self.callee(lambda f: f.keyword != "fn" and f.cost < 100)
            call = function and self.dice.choice(["", "", "try "]) + self.invocation(function, 0)
        return braced(f"repeat {self.count_parameter(100)}", [call] if call else self.affine_tick())

    def churn(self):
        """Enough births and deaths for rows to move while loops, references and savepoints are alive."""
        dice, rules = self.dice, self.rules
        kind = dice.choice(rules.kinds)
        kept = self.parameter(kind.type)
        born, row = (self.variable(kind.type, live=True) for _ in "ab")
        period = dice.choice([2, 5, 50])
        with self.nested(turns=150):
            births = [f"let {born.text} = {self.creation(kind, 0)}"]
            with self.nested(born):
                births += [self.creation(dice.choice(rules.relations), 0)] * dice.chance(0.5) + self.update()
            births += braced(f"if {born.text}.id % {period} != 0", [f"erase {born.text}"])
        with self.nested(row, turns=rules.population + 75, in_loop=True):
            sweep = self.update() + braced(f"if {row.text} != {kept.text} and {row.text}.id % {dice.randint(2, 9)} != 0",
                                           [f"erase {row.text}"])
            if dice.chance(0.4):
                sweep += [f"erase ({row.text}.id + {dice.randint(1, 3)}) as {kind.name}", self.creation(kind, 0)]
        phases = [braced(f"repeat {self.count_parameter(150)}", births), braced(f"for {row.text} in {kind.name}", sweep)]
        dice.shuffle(phases)
        ending = [f'print "{{{self.numbers_of(kept)[0].text} ?? -1}} {{count({kind.name})}}"']
        return phases[0] + phases[1] + ending + [f"require {self.parameter(BOOL).text}"] * dice.chance(0.6)

    def trials(self):
        """`try` and `can` among spawns, erasures, links, events and draws, then perhaps a refusal of it all."""
        dice = self.dice
        self.parameter(dice.choice(self.rules.kinds).type)

        def shown_trial():
            if not (trial := self.trial(1)):
                return None
            self.locals.append(self.variable(BOOL))
            return [f"let {self.locals[-1].text} = {trial}", f"print {self.text(self.locals[-1].text)}"]

        def trial_in_loop():
            row = self.variable(dice.choice(self.rules.kinds).type, live=True)
            with self.nested(row, turns=self.rules.population, in_loop=True):
                lines = shown_trial()
                return lines and braced(f"for {row.text} in {row.type.name}", lines + self.update())

        makers = [(4, shown_trial), (1, trial_in_loop), (2, self.make), (1.5, self.erasure), (1, self.message),
                  (2, self.update), (1, lambda: [f"{self.number_globals()[0].text} = random(0..100)"])]
        lines = [line for _ in range(dice.randint(3, 6)) for line in dice.first_of(makers)]
        return lines + [f"require {dice.choice([self.parameter(BOOL).text, 'chance(0.6)'])}"]

    def erasing_operand(self):
        """An operand that erases or changes what an earlier one has already found."""
        dice = self.dice
        victim = self.parameter(dice.choice(self.rules.kinds).type)
        place, total = dice.choice(self.numbers_of(victim)).text, self.number_globals()[0].text
        effect = f"disturb({victim.text}, {self.parameter(BOOL).text})"
        vector = self.slot(lambda type_: type_.element and type_.element.plain == INT, 0)
        return [dice.choice([
            f"{place} = {effect}", f"{place} += {effect}", f"{total} += {effect}", f"{total} = {total} + {effect} + {total}",
            f"{total}, {place} = {place}, {effect}", f"{total} = {place} - {effect}",
            f"{total} = eq({victim.text}, if {effect} > 0 {{ {victim.text} }} else {{ none }})",
            f"apply [[1, 1]] to [{place}, {effect}]", f"{total} = {vector.text}[{effect} % {vector.type.length}]",
        ]), f"print {self.text(victim.text, total)}"]

    def array_sweep(self):
        """Counted loops over an array, large or small, with neighbours and indexes that may fall outside."""
        dice = self.dice
        target = self.slot(lambda type_: type_.element and type_.element.plain in NUMBERS, 0, writable=True)
        length, offset = target.type.length, self.parameter(int_range(0, 3))
        counter = self.variable(int_range(0, length - 1))
        with self.nested(counter, turns=length, in_loop=True):
            cell = Slot(f"{target.text}[{counter.text}]", target.type.element)
            near = Slot(f"{target.text}[" + dice.choice([f"({counter.text} + {offset.text}) % {length}",
                                                         f"max({counter.text} - 1, 0)",
                                                         f"{counter.text} + {offset.text} / 3"]) + "]", cell.type)
            body = [self.affine_step(cell, [near, near, counter])] + self.block(dice.randint(0, 2), 0)
        copy = self.variable(target.type.plain)
        return [f"let {copy.text} = {target.text}", *braced(f"for {counter.text} in 0..{length}", body),
                f'print "{{{copy.text} == {target.text}}} {{sum({copy.text})}}"', *self.guard()]


TRAPS = [(3, Traps.straight_line), (4, Traps.neighbouring_loops), (1.2, Traps.mask), (1.5, Traps.sums_by_key),
         (3, Traps.affine_repeat), (1, Traps.affine_tick), (0.8, Traps.repeated_call), (1.2, Traps.churn),
         (2.5, Traps.trials), (0.7, Traps.erasing_operand), (1, Traps.array_sweep)]
