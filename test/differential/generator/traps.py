"""Whole bodies in the shapes that the optimiser looks for, each with the twists that make a shortcut wrong.

A trap adds the parameters that it needs, and returns the body's lines.
"""

from .compound_traps import CompoundTraps
from .key_traps import KeyTraps
from .library import MATH
from .literals import extreme
from .model import BOOL, FIXED, FLOAT, INT, NUMBERS, Term, int_range
from .repeat_traps import RepeatTraps
from .row_traps import RowTraps
from .statements import braced


class Traps(RowTraps, RepeatTraps, KeyTraps, CompoundTraps):
    def straight_line(self):
        """One object under two names, overflow that cancels, and guards after stores."""
        dice = self.dice
        kind = dice.choice(self.rules.kinds)
        types = dice.choice([(INT,), (INT,), (INT, FIXED), (INT, FLOAT)])
        owners = [self.parameter(kind.type) for _ in range(dice.randint(2, 3))]
        amount = self.parameter(dice.choice([INT, INT, int_range(0, 100)]))
        places = [term for owner in owners for term in self.numbers_of(owner, types)[:3]]
        places += self.number_globals(types)[:2]
        places += [term for _ in "ab" if (term := self.term(lambda type_: type_.plain == INT, writable=True))]

        def cancelling(place):
            big = amount.text if dice.chance(0.6) else extreme(dice, INT)
            return dice.choice(
                [
                    [f"{place.text} += {big}", f"{place.text} -= {big}"],
                    [f"{place.text} = {place.text} * {big} - {place.text} * {big} + 1"],
                    [f"{place.text} = -{place.text}", f"{place.text} = -{place.text}"],
                ]
            )

        def guard(place):
            return [f"require {self.threshold(place)}, {self.text(place.text, dice.choice(places).text)}"]

        def step(place):
            return [self.affine_step(place, places + [amount] * 3)]

        forms = [
            (6, step),
            (1.2, cancelling),
            (2.5, guard),
            (1, lambda _: self.matrix() or []),
            (1, lambda place: braced(f"if {self.threshold(dice.choice(places))}", step(place))),
            (1, lambda _: self.statement(0)),
        ]
        return [line for _ in range(dice.randint(3, 8)) for line in dice.weighted(forms)(dice.choice(places))]

    def churn(self):
        """Enough births and deaths for rows to move while loops, references and savepoints are alive."""
        dice, rules = self.dice, self.rules
        kind = dice.choice(rules.kinds)
        kept = self.parameter(kind.type)
        born, row = (self.variable(kind.type, live=True) for _ in "ab")
        period = dice.choice([2, 5, 50])
        with self.nested(iterations=150):
            births = [f"let {born.text} = {self.creation(kind, 0)}"]
            with self.nested(born):
                births += [self.creation(dice.choice(rules.relations), 0)] * dice.chance(0.5) + self.update()
            births += braced(f"if {born.text}.id % {period} != 0", [f"erase {born.text}"])
        with self.nested(row, iterations=rules.population + 75, in_loop=True):
            sweep = self.update() + braced(
                f"if {row.text} != {kept.text} and {row.text}.id % {dice.randint(2, 9)} != 0", [f"erase {row.text}"]
            )
            if dice.chance(0.4):
                sweep += [f"erase ({row.text}.id + {dice.randint(1, 3)}) as {kind.name}", self.creation(kind, 0)]
        phases = [
            braced(f"repeat {self.count_parameter(150)}", births),
            braced(f"for {row.text} in {kind.name}", sweep),
        ]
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
            with self.nested(row, iterations=self.rules.population, in_loop=True):
                lines = shown_trial()
                return lines and braced(f"for {row.text} in {row.type.name}", lines + self.update())

        makers = [
            (4, shown_trial),
            (1, trial_in_loop),
            (2, self.make),
            (1.5, self.erasure),
            (1, self.message),
            (2, self.update),
            (1, lambda: [f"{self.number_globals()[0].text} = random(0..100)"]),
        ]
        lines = [line for _ in range(dice.randint(3, 6)) for line in dice.first_of(makers)]
        return lines + [f"require {dice.choice([self.parameter(BOOL).text, 'chance(0.6)'])}"]

    def erasing_operand(self):
        """An operand that erases or changes what an earlier one has already found."""
        dice = self.dice
        victim = self.parameter(dice.choice(self.rules.kinds).type)
        place, total = dice.choice(self.numbers_of(victim)).text, self.number_globals()[0].text
        effect = f"disturb({victim.text}, {self.parameter(BOOL).text})"
        vector = self.term(lambda type_: type_.element and type_.element.plain == INT, 0)
        return [
            dice.choice(
                [
                    f"{place} = {effect}",
                    f"{place} += {effect}",
                    f"{total} += {effect}",
                    f"{total} = {total} + {effect} + {total}",
                    f"{total}, {place} = {place}, {effect}",
                    f"{total} = {place} - {effect}",
                    f"{total} = eq({victim.text}, if {effect} > 0 {{ {victim.text} }} else {{ none }})",
                    f"apply [[1, 1]] to [{place}, {effect}]",
                    f"{total} = {vector.text}[{effect} % {vector.type.length}]",
                ]
            ),
            f"print {self.text(victim.text, total)}",
        ]

    def array_sweep(self):
        """Counted loops over an array, large or small, with neighbours and indexes that may fall outside."""
        dice = self.dice
        target = self.term(lambda type_: type_.element and type_.element.plain in NUMBERS, 0, writable=True)
        length, offset = target.type.length, self.parameter(int_range(0, 3))
        counter = self.variable(int_range(0, length - 1))
        with self.nested(counter, iterations=length, in_loop=True):
            cell = Term(f"{target.text}[{counter.text}]", target.type.element)
            near = Term(
                f"{target.text}["
                + dice.choice(
                    [
                        f"({counter.text} + {offset.text}) % {length}",
                        f"max({counter.text} - 1, 0)",
                        f"{counter.text} + {offset.text} / 3",
                    ]
                )
                + "]",
                cell.type,
            )
            body = [self.affine_step(cell, [near, near, counter])] + self.block(dice.randint(0, 2), 0)
        copy = self.variable(target.type.plain)
        return [
            f"let {copy.text} = {target.text}",
            *braced(f"for {counter.text} in 0..{length}", body),
            f'print "{{{copy.text} == {target.text}}} {{sum({copy.text})}}"',
            *self.guard(),
        ]

    def guarded_squares(self):
        """Elements of a global array beside an index, each read only if a test says that it is there."""
        dice = self.dice
        globals_ = self.fields_within(self.rules.globals)
        arrays = [term for term in globals_ if term.type.element and term.type.element.plain in NUMBERS]
        if not (board := dice.pick(arrays)):
            return self.array_sweep()
        length, at = board.type.length, self.parameter(int_range(0, board.type.length - 1)).text
        lines = []
        for step in dice.sample([-2, -1, 1, 3], 2):
            walk = "0"
            for distance in range(dice.randint(1, 3), 0, -1):
                index = f"{at} + {step * distance}"
                square = f"{board.text}[{index}]"
                outside = f"{index} < 0 or {index} >= {length}"
                stops = dice.choice([f"{square} != {board.text}[{at}]", f"{square} < 1"])
                walk = f"if {outside} or {stops} {{ {distance} }} else {{ {walk} }}"
            lines += [f'print "{{{self.number_globals()[0].text}}}"', f"{self.number_globals()[0].text} = {walk}"]
        return lines + [self.affine_step(Term(f"{board.text}[{at}]", board.type.element), self.number_globals())]

    def library_calls(self):
        """Calls of the standard library, on arguments from outside and on each object of a kind."""
        dice = self.dice
        once, for_each = dice.sample([function for function in self.rules.functions if function in MATH], 2)
        call = self.call(once.name, *(self.parameter(term.type).text for term in once.parameters))
        row = self.variable(dice.choice(self.rules.kinds).type, live=True)
        with self.nested(row, iterations=self.rules.population, in_loop=True):
            self.spend(for_each.cost)
            place = self.place(lambda type_: type_ == for_each.result.scalar)
            step = f"{place.text} += {self.invocation(for_each, 1)}{'.y' if for_each.result.element else ''}"
        return [f'print "{{{call}}}"', *braced(f"for {row.text} in {row.type.name}", [step])]


# Those that suit any world.
TRAPS = [
    (3, Traps.straight_line),
    (4, Traps.neighbouring_loops),
    (1.5, Traps.row_folds),
    (1.2, Traps.mask),
    (1.5, Traps.sums_by_key),
    (3, Traps.affine_repeat),
    (1, Traps.affine_tick),
    (0.8, Traps.repeated_call),
    (1.2, Traps.churn),
    (2.5, Traps.trials),
    (0.7, Traps.erasing_operand),
    (1, Traps.array_sweep),
    (1, Traps.guarded_squares),
]
