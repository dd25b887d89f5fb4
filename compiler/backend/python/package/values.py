"""Converts between Python's values and the words that the rules take and give."""

import ctypes
import dataclasses
import enum
import numbers
import operator
import struct
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

Words = Any  # A ctypes array or pointer of 64-bit integers.


def integer(value: Any, what: str, low: int = -(2**63), high: int = 2**63 - 1) -> int:
    """ctypes would silently cut a number that does not fit."""
    if isinstance(value, (bool, np.bool_)) or not hasattr(value, "__index__"):
        raise TypeError(f"{what} must be an int, not {type(value).__name__}")
    number = operator.index(value)
    if not low <= number <= high:
        raise ValueError(f"{what} must be from {low} to {high}, not {number}")
    return number


def c_text(value: Any, what: str) -> bytes:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a str, not {type(value).__name__}")
    if "\0" in value:
        raise ValueError(f"{what} holds a zero character")
    return value.encode()


def real(value: Any, what: str) -> Any:
    if isinstance(value, bool) or not isinstance(value, (numbers.Real, Decimal)):
        raise TypeError(f"{what} must be a number, not {type(value).__name__}")
    return value


class Part(NamedTuple):
    """Value number `at` of `outer` that are laid out together, leaf by leaf, from word `base`."""

    base: int = 0
    outer: int = 1
    at: int = 0

    def element(self, length: int, position: int) -> "Part":
        return Part(self.base, self.outer * length, self.at * length + position)

    def member(self, offset: int) -> "Part":
        return Part(self.base + self.outer * offset, self.outer, self.at)


class Codec:
    """One of the rules' types. This class is the one with no value."""

    words = 0

    def read(self, world: Any, words: Words, part: Part) -> Any:
        return None

    def write(self, world: Any, value: Any, words: Words, part: Part, what: str) -> None:
        raise TypeError(f"{what} cannot be given")

    def leaves(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """The path and the shape of each leaf, in the order of their words."""
        yield "", ()


class Scalar(Codec):
    """This class is `int`."""

    words = 1

    def decode(self, world: Any, word: int) -> Any:
        return word

    def encode(self, world: Any, value: Any, what: str) -> int:
        return integer(value, what)

    def read(self, world: Any, words: Words, part: Part) -> Any:
        return self.decode(world, words[part.base + part.at])

    def write(self, world: Any, value: Any, words: Words, part: Part, what: str) -> None:
        words[part.base + part.at] = self.encode(world, value, what)


class Fixed(Scalar):
    def decode(self, world: Any, word: int) -> Any:
        return word / 1_000_000

    def encode(self, world: Any, value: Any, what: str) -> int:
        return integer(round(Fraction(str(real(value, what))) * 1_000_000), f"{what}, in millionths,")


class Float(Scalar):
    def decode(self, world: Any, word: int) -> Any:
        return struct.unpack("f", struct.pack("I", word & 0xFFFFFFFF))[0]

    def encode(self, world: Any, value: Any, what: str) -> int:
        return int.from_bytes(bytes(ctypes.c_float(float(real(value, what)))), "little")


class Bool(Scalar):
    def decode(self, world: Any, word: int) -> Any:
        return word != 0

    def encode(self, world: Any, value: Any, what: str) -> int:
        if not isinstance(value, (bool, np.bool_)):
            raise TypeError(f"{what} must be a bool, not {type(value).__name__}")
        return int(value)


class Member(Scalar):
    def __init__(self, members: type[enum.IntEnum]) -> None:
        self.members = members

    def decode(self, world: Any, word: int) -> Any:
        return self.members(word)

    def encode(self, world: Any, value: Any, what: str) -> int:
        if isinstance(value, enum.Enum) and not isinstance(value, self.members):
            raise TypeError(f"{what} must be a {self.members.__name__}, not {type(value).__name__}")
        return self.members(integer(value, what)).value


class Text(Scalar):
    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts

    def decode(self, world: Any, word: int) -> Any:
        return self.texts[word]

    def encode(self, world: Any, value: Any, what: str) -> int:
        if value not in self.texts:
            raise ValueError(f"{what} must be a text that the rules have")
        return self.texts.index(value)


class Reference(Scalar):
    def __init__(self, kind: Any) -> None:
        self.kind = kind

    def decode(self, world: Any, word: int) -> Any:
        if word == 0:
            return None
        return self.kind(world, word) if self.kind._type >= 0 else world.object(word) or self.kind(world, word)

    def encode(self, world: Any, value: Any, what: str) -> int:
        if value is not None and not isinstance(value, self.kind):
            raise TypeError(f"{what} must be a {self.kind.__name__} or None, not {type(value).__name__}")
        return 0 if value is None else int(value.id)


class Big(Codec):
    words = 2

    def read(self, world: Any, words: Words, part: Part) -> Any:
        text = ctypes.create_string_buffer(64)
        world._api.write_big(
            (ctypes.c_int64 * 2)(words[part.base + part.at], words[part.base + part.outer + part.at]), text
        )
        return Decimal(text.value.decode())

    def write(self, world: Any, value: Any, words: Words, part: Part, what: str) -> None:
        both = (ctypes.c_int64 * 2)()
        if not world._api.read_big(f"{Decimal(str(real(value, what))):e}".replace("+", "").encode(), both):
            raise ValueError(f"{what} must be a finite number that a big can hold")
        words[part.base + part.at], words[part.base + part.outer + part.at] = both

    def leaves(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        yield from ((".significand", ()), (".scale", ()))


class Array(Codec):
    def __init__(self, item: Codec, length: int) -> None:
        self.item, self.length = item, length
        self.words = item.words * length

    def read(self, world: Any, words: Words, part: Part) -> Any:
        return [self.item.read(world, words, part.element(self.length, at)) for at in range(self.length)]

    def write_items(self, world: Any, value: Any, words: Words, part: Part, what: str, least: int) -> None:
        if isinstance(value, (str, bytes)) or not isinstance(value, (Sequence, np.ndarray)):
            raise TypeError(f"{what} must be a sequence, not {type(value).__name__}")
        if not least <= len(value) <= self.length:
            raise ValueError(f"{what} must have {'' if least else 'at most '}{self.length} items, not {len(value)}")
        for at, item in zip(range(self.length), value):
            self.item.write(world, item, words, part.element(self.length, at), f"{what}[{at}]")

    def write(self, world: Any, value: Any, words: Words, part: Part, what: str) -> None:
        self.write_items(world, value, words, part, what, self.length)

    def leaves(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        return ((path, (self.length, *shape)) for path, shape in self.item.leaves())


class List(Codec):
    """A length, a start, and a ring of items."""

    def __init__(self, item: Codec, capacity: int) -> None:
        self.items = Array(item, capacity)
        self.words = 2 + self.items.words

    def read(self, world: Any, words: Words, part: Part) -> Any:
        length, start = words[part.base + part.at], words[part.base + part.outer + part.at]
        ring, size = part.member(2), self.items.length
        return [self.items.item.read(world, words, ring.element(size, (start + at) % size)) for at in range(length)]

    def write(self, world: Any, value: Any, words: Words, part: Part, what: str) -> None:
        self.items.write_items(world, value, words, part.member(2), what, 0)
        words[part.base + part.at] = len(value)

    def leaves(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        yield from ((".length", ()), (".start", ()))
        yield from ((".items" + path, shape) for path, shape in self.items.leaves())


class Variable(NamedTuple):
    """A global, field or parameter, with its name in the rules."""

    name: str
    codec: Codec
    offset: int


def read_all(world: Any, variables: Sequence[Variable], words: Words, part: Part = Part()) -> list[Any]:
    return [codec.read(world, words, part.member(offset)) for _, codec, offset in variables]


def leaves_of(variables: Sequence[Variable]) -> Iterator[tuple[str, tuple[int, ...]]]:
    return ((f".{name}{path}", shape) for name, codec, _ in variables for path, shape in codec.leaves())


class Record(Codec):
    """Also an event, or one case of a union."""

    def __init__(self, cls: Any, fields: Sequence[Variable]) -> None:
        self.cls, self.fields = cls, fields
        self.words = sum(field.codec.words for field in fields)

    def read(self, world: Any, words: Words, part: Part) -> Any:
        return self.cls(*read_all(world, self.fields, words, part))

    def write(self, world: Any, value: Any, words: Words, part: Part, what: str) -> None:
        if not isinstance(value, self.cls):
            raise TypeError(f"{what} must be a {self.cls.__name__}, not {type(value).__name__}")
        for own, (name, codec, offset) in zip(dataclasses.fields(self.cls), self.fields):
            codec.write(world, getattr(value, own.name), words, part.member(offset), f"{what}.{name}")

    def leaves(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        return leaves_of(self.fields)


class Union(Codec):
    def __init__(self, cls: type, cases: dict[str, Record]) -> None:
        self.cls, self.names, self.cases = cls, list(cases), list(cases.values())
        self.words = 1 + sum(case.words for case in self.cases)

    def read(self, world: Any, words: Words, part: Part) -> Any:
        return self.cases[words[part.base + part.at]].read(world, words, part)

    def write(self, world: Any, value: Any, words: Words, part: Part, what: str) -> None:
        for which, case in enumerate(self.cases):
            if isinstance(value, case.cls):
                words[part.base + part.at] = which
                return case.write(world, value, words, part, what)
        raise TypeError(f"{what} must be a case of {self.cls.__name__}, not {type(value).__name__}")

    def leaves(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        yield ".which", ()
        yield from (
            (f".{name}{path}", shape) for name, case in zip(self.names, self.cases) for path, shape in case.leaves()
        )
