"""The state of one body while it is written: what is visible, what is allowed, and what it has cost."""

from contextlib import contextmanager

from .model import Slot

# Marks a place where a line may break, so that the operators of one statement fault at different lines.
BREAK = "\x01"
# The steps that one call may take, roughly.
BUDGET = 30000


class Scope:
    def __init__(self, rules, parameters=(), pure=False, result=None):
        self.rules = rules
        self.dice = rules.dice
        self.locals = list(parameters)
        self.pure = pure
        self.result = result
        self.in_loop = False
        self.turns = 1  # how often the code being written runs in one call
        self.cost = 1
        self.grown = set()  # the kinds and relations that it adds to

    @contextmanager
    def nested(self, *new_locals, turns=1, **changes):
        saved = {name: getattr(self, name) for name in ("locals", "turns", *changes)}
        vars(self).update(changes, locals=self.locals + list(new_locals), turns=self.turns * turns)
        self.cost += self.turns
        yield
        vars(self).update(saved)

    def risky(self):
        return self.dice.chance(self.rules.risk)

    def affords(self, steps):
        return steps <= 1 or self.cost + self.turns * steps <= BUDGET

    def spend(self, steps):
        self.cost += self.turns * steps

    def variable(self, type_, **traits):
        return Slot(self.rules.name("v"), type_, **traits)

    def members(self, owner):
        """The keys, fields and formulas of a reference."""
        record = self.rules.record(owner.type) if owner.type.kind == "ref" else None
        if not record:
            return []
        return [
            Slot(f"{owner.text}.{slot.text}", slot.type, slot.writable and not self.pure, slot.live, slot.cost)
            for slot in record.keys + record.fields + record.formulas
        ]

    def slots(self):
        """What can be read with little risk. Nearer things are listed more often."""
        rules = self.rules
        near = self.locals + [member for owner in self.locals if owner.live for member in self.members(owner)]
        globals_ = [Slot(slot.text, slot.type, not self.pure) for slot in rules.globals]
        return [slot for slot in near * 3 + globals_ + rules.constants + rules.formulas if self.affords(slot.cost)]
