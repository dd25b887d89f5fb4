"""What the generator knows of the program so far: its types, slots and functions."""

import random
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Type:
    kind: str  # int, fixed, float, bool, enum, ref or array
    name: str  # as it is written
    bounds: tuple = None  # of a range, both ends included
    members: tuple = ()
    element: "Type" = None
    length: int = 0

    @property
    def plain(self):
        """The type of its value once read."""
        if self.element:
            return array(self.element.plain, self.length)
        return INT if self.bounds else self

    @property
    def scalar(self):
        return self.element.scalar if self.element else self

    @property
    def words(self):
        return self.length * self.element.words if self.element else 1


INT, FIXED, FLOAT, BOOL = (Type(name, name) for name in ("int", "fixed", "float", "bool"))
OBJECT = Type("ref", "object")
NUMBERS = (INT, FIXED, FLOAT)


def int_range(low, high):
    return Type("int", f"{low}..={high}", bounds=(low, high))


def array(element, length, written_length=None):
    return Type("array", f"[{element.name}; {written_length or length}]", element=element, length=length)


@dataclass
class Slot:
    """Anything that can be read by its text: a constant, global, formula, field, parameter or local."""

    text: str
    type: Type
    writable: bool = False
    live: bool = False  # a reference that is unlikely to be none
    cost: int = 0  # of reading it
    mark: str = ""  # of a key: "", "unique" or "owned"


@dataclass
class Record:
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
    counts: dict = field(default_factory=dict)  # the largest value for each parameter that counts turns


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
    def records(self):
        return self.kinds + self.relations

    @property
    def wide_relation(self):
        """The one with three or four keys, if there is one."""
        return next((relation for relation in self.relations if len(relation.keys) > 2), None)

    def record(self, reference):
        return next((record for record in self.records if record.name == reference.name), None)

    def name(self, stem):
        self.names += 1
        return f"{stem}{self.names}"
