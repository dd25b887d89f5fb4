"""What the generator knows of the program so far: its types, terms and functions."""

import functools
import random
from dataclasses import dataclass, field
from typing import Callable, Optional

# The parts of the language that can be left out of a program. Without any, the first release can compile it.
FEATURES = ("records",)
# Those that are used unless others are asked for.
DEFAULT_FEATURES = FEATURES

# Weighted ways to write something. A maker gives None if it has nothing to work with.
Makers = list[tuple[float, Callable[[], Optional[str]]]]


@dataclass(frozen=True)
class Field:
    name: str
    type: "Type"


@dataclass(frozen=True)
class Type:
    kind: str  # int, fixed, float, bool, enum, ref, array or record
    name: str  # as it is written
    bounds: tuple = None  # of a range, both ends included
    members: tuple = ()
    element: "Type" = None
    length: int = 0
    fields: tuple = ()  # of a record

    @property
    def plain(self):
        """The type of its value once read."""
        if self.element:
            return array(self.element.plain, self.length)
        return INT if self.bounds else self

    @property
    def scalar(self):
        """What is left without the arrays around it."""
        return self.element.scalar if self.element else self

    @property
    def words(self):
        if self.fields:
            return sum(part.type.words for part in self.fields)
        return self.length * self.element.words if self.element else 1

    @property
    def is_compound(self):
        return bool(self.scalar.fields)

    @property
    def holds_references(self):
        return any(part.kind == "ref" for _, part in routes(self))


@functools.cache
def routes(type_):
    """The type itself and each part of it, with the steps that lead there: a field, or an array's type to index."""
    inner = [(type_, type_.element)] if type_.element else [(part, part.type) for part in type_.fields]
    return [((), type_)] + [((step, *steps), end) for step, part in inner for steps, end in routes(part)]


INT, FIXED, FLOAT, BOOL = (Type(name, name) for name in ("int", "fixed", "float", "bool"))
OBJECT = Type("ref", "object")
NUMBERS = (INT, FIXED, FLOAT)


def int_range(low, high):
    return Type("int", f"{low}..={high}", bounds=(low, high))


def array(element, length, written_length=None):
    return Type("array", f"[{element.name}; {written_length or length}]", element=element, length=length)


@dataclass
class Term:
    """Anything that can be read by its text: a constant, global, formula, field, parameter or local."""

    text: str
    type: Type
    writable: bool = False
    live: bool = False  # a reference that is unlikely to be none
    cost: int = 0  # of reading it
    mark: str = ""  # of a key: "", "unique" or "owned"


@dataclass
class ObjectType:
    """A kind, relation or event."""

    name: str
    keys: list = field(default_factory=list)
    fields: list = field(default_factory=list)
    formulas: list = field(default_factory=list)

    @property
    def type(self):
        return Type("ref", self.name)


@dataclass
class Function:
    name: str
    keyword: str  # fn, transaction, private transaction or action
    parameters: list
    result: Type = None
    cost: int = 1  # roughly how many steps a call takes on the interpreter
    counts: dict = field(default_factory=dict)  # the largest value for each parameter that counts iterations


class Dice(random.Random):
    def chance(self, probability):
        return self.random() < probability

    def weighted(self, options):
        """Takes (weight, option) pairs."""
        return self.choices([option for _, option in options], [weight for weight, _ in options])[0]

    def first_of(self, makers):
        """Tries (weight, maker) pairs in a weighted random order until one gives something."""
        for _, maker in sorted(makers, key=lambda pair: -self.random() ** (1 / pair[0])):
            if (made := maker()) is not None:
                return made
        return None

    def pick(self, options):
        return self.choice(options) if options else None


@dataclass
class Rules:
    dice: Dice
    risk: float  # how often something that may well fault is written
    population: int  # of each kind
    features: frozenset = frozenset()
    compounds: list = field(default_factory=list)  # the declared records
    enums: list = field(default_factory=list)
    enum_fields: dict = field(default_factory=dict)
    aliases: list = field(default_factory=list)  # named range types
    constants: list = field(default_factory=list)
    globals: list = field(default_factory=list)
    formulas: list = field(default_factory=list)
    kinds: list = field(default_factory=list)
    relations: list = field(default_factory=list)
    events: list = field(default_factory=list)
    functions: list = field(default_factory=list)
    lines: list = field(default_factory=list)
    names: int = 0

    @property
    def object_types(self):
        return self.kinds + self.relations

    @property
    def wide_relation(self):
        """The one with three or four keys, if there is one."""
        return next((relation for relation in self.relations if len(relation.keys) > 2), None)

    def object_type(self, reference):
        return next((object_type for object_type in self.object_types if object_type.name == reference.name), None)

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"
