"""The state of one body while it is written: what is visible, what is allowed, and what it has cost."""

from contextlib import contextmanager

from .model import Field, Term, routes

# Marks where a line may break, so that the operators of one statement fault at different lines.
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
        self.noisy = False  # whether numbers pass through `note`, which shows when each is evaluated
        self.iterations = 1  # how often the code being written runs in one call
        self.cost = 1
        self.grown = set()  # the kinds and relations that it adds to

    @contextmanager
    def nested(self, *new_locals, iterations=1, **changes):
        saved = {name: getattr(self, name) for name in ("locals", "iterations", *changes)}
        vars(self).update(changes, locals=self.locals + list(new_locals), iterations=self.iterations * iterations)
        self.cost += self.iterations
        yield
        vars(self).update(saved)

    def risky(self):
        return self.dice.chance(self.rules.risk)

    def affords(self, steps):
        return steps <= 1 or self.cost + self.iterations * steps <= BUDGET

    def spend(self, steps):
        self.cost += self.iterations * steps

    def variable(self, type_, **traits):
        return Term(self.rules.name("v"), type_, **traits)

    def members(self, owner):
        """The keys, fields and formulas of a reference."""
        object_type = self.rules.object_type(owner.type) if owner.type.kind == "ref" else None
        if not object_type:
            return []
        return [
            Term(f"{owner.text}.{term.text}", term.type, term.writable and not self.pure, term.live, term.cost)
            for term in object_type.keys + object_type.fields + object_type.formulas
        ]

    def fields_within(self, terms):
        """The terms, each followed by the parts of it that fields alone lead to."""
        return [
            Term(term.text + "".join(f".{step.name}" for step in steps), type_, term.writable, cost=term.cost)
            if steps
            else term
            for term in terms
            for steps, type_ in routes(term.type)
            if all(isinstance(step, Field) for step in steps)
        ]

    def terms(self):
        """What can be read with little risk. Nearer things are listed more often."""
        rules = self.rules
        near = self.locals + [member for owner in self.locals if owner.live for member in self.members(owner)]
        globals_ = [Term(term.text, term.type, not self.pure) for term in rules.globals]
        return [term for term in near * 3 + globals_ + rules.constants + rules.formulas if self.affords(term.cost)]
