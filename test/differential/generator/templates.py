"""Writes code by filling templates, in which `<int>` is an expression of that type and `<int!>` a place of it.

`<x:int>` declares a name, or `<x:int!>` a mutable one, and `<x>` repeats it. It is in scope from `<then>` to the end of
the template, or else after the template. `<~int>` is pure whatever the code around it is. `<body>` and `<loop>` are
blocks.
"""

import random
import re
from dataclasses import dataclass, field

HOLE = re.compile(r"<(~?)([a-zA-Z]\w*)(!|:\w+!?)?>")


@dataclass
class Grammar:
    leaves: dict = field(default_factory=dict)
    forms: dict = field(default_factory=dict)
    effects: dict = field(default_factory=dict)  # Expressions that pure code cannot have.
    places: dict = field(default_factory=dict)  # Those in the world.
    statements: list = field(default_factory=list)
    changes: list = field(default_factory=list)  # Statements that pure code cannot have.

    def add(self, table, type_, *templates):
        getattr(self, table).setdefault(type_, []).extend(templates)


class Writer:
    def __init__(self, seed, grammar):
        self.dice = random.Random(seed)
        self.grammar = grammar
        self.names = 0
        self.locals = []  # Of (name, type, is_mutable).
        self.is_pure = False
        self.in_loop = False

    def name(self):
        self.names += 1
        return f"_v{self.names}"

    def fill(self, template, depth):
        own = {}

        def hole(match):
            purity, word, suffix = match.groups()
            if suffix and suffix != "!":
                own[word] = self.name()
                pending.append((own[word], suffix.strip(":!"), suffix.endswith("!")))
                return own[word]
            if word == "then":
                self.locals += pending
                pending.clear()
                return ""
            if word in own:
                return own[word]
            if word in ("body", "loop"):
                return self.block(depth - 1, word == "loop")
            was_pure, self.is_pure = self.is_pure, self.is_pure or bool(purity)
            text = self.place(word, depth - 1) if suffix else self.expression(word, depth - 1)
            self.is_pure = was_pure
            return text

        pending = []
        outer = len(self.locals)
        # What follows `@@` is written first, though it is filled last.
        text, _, front = HOLE.sub(hole, template).partition("@@")
        self.locals[outer:] = pending
        return front + text

    def place(self, type_, depth):
        own = [name for name, known, is_mutable in self.locals if known == type_ and is_mutable]
        if not own and self.is_pure:
            raise LookupError(type_)
        if own and (self.is_pure or self.dice.random() < 0.5):
            return self.dice.choice(own)
        return self.fill(self.dice.choice(self.grammar.places[type_]), min(depth, 1))

    def expression(self, type_, depth):
        grammar = self.grammar
        own = [name for name, known, _ in self.locals if known == type_]
        if depth <= 0 or self.dice.random() < 0.2:
            if own and self.dice.random() < 0.6:
                return self.dice.choice(own)
            return self.fill(self.dice.choice(grammar.leaves[type_]), 0)
        effects = [] if self.is_pure else grammar.effects.get(type_, [])
        return self.attempt(grammar.forms.get(type_, []) + effects + grammar.leaves[type_][:1], depth)

    def attempt(self, templates, depth):
        while True:
            state = (list(self.locals), self.is_pure, self.in_loop)
            try:
                return self.fill(self.dice.choice(templates), depth)
            except LookupError:
                self.locals, self.is_pure, self.in_loop = state

    def block(self, depth, is_loop=False, most=3):
        outer, was_in_loop = len(self.locals), self.in_loop
        self.in_loop = was_in_loop or is_loop
        templates = self.grammar.statements + ([] if self.is_pure else self.grammar.changes)
        templates = [one for one in templates if depth > 0 or ("<body>" not in one and "<loop>" not in one)]
        lines = []
        for _ in range(self.dice.randint(1, most)):
            if self.in_loop and self.dice.random() < 0.1:
                lines.append(f"if {self.expression('bool', 1)} {{ {self.dice.choice(['break', 'continue'])} }}")
            lines.append(self.attempt(templates, depth if depth > 0 else 2))
        del self.locals[outer:]
        self.in_loop = was_in_loop
        return "{\n" + "".join(f"  {line}\n" for text in lines for line in text.splitlines()) + "}"

    def function(self, head, parameters, result=None, is_pure=False, most=4):
        """`parameters` are (name, type, is_mutable), and `result` is the type of what it returns."""
        self.locals, self.is_pure = list(parameters), is_pure
        body = self.block(self.dice.randint(1, 3), most=most)
        if result:
            body = body[:-1] + f"  return {self.expression(result, 2)}\n}}"
        return f"{head} {body}"
