"""What every game's `World` can do."""

import ctypes
import json
import math
import threading
import weakref
from ctypes import POINTER, byref, c_char_p, c_double, c_int32, c_int64, c_size_t, c_void_p
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Optional, TypeVar, Union

import numpy as np
from numpy.typing import NDArray

from . import native
from .values import Codec, Part, Record, Variable, c_text, integer, leaves_of, read_all

AnyWorld = TypeVar("AnyWorld", bound="World")
AnyObject = TypeVar("AnyObject", bound="Object")

CODES = dict(
    enumerate(
        (
            "",
            "required",
            "bad argument",
            "ended",
            "overflow",
            "divide by zero",
            "out of range",
            "none",
            "empty",
            "same slot",
            "out of memory",
            "",
            "interrupted",
            "runaway",
        )
    )
)
CODES.update({32: "bad save", 33: "would lose data", 34: "misuse"})


class Failure(Exception):
    """The call did not happen, and the world is as it was. `line` is 0 if the failure has no place in the rules."""

    def __init__(self, code: str, message: str, file: str, line: int) -> None:
        super().__init__(code, message, file, line)
        self.code, self.message, self.file, self.line = code, message, file, line

    def __str__(self) -> str:
        return f"{self.message} ({self.file}:{self.line})" if self.line else self.message


class Refused(Failure):
    """The rules do not allow the call, or a save is bad."""


class Fault(Failure):
    """The rules went wrong, or ran out of memory, or were interrupted."""


def failure(status: int, error: native.Error) -> Failure:
    kind = Refused if status == native.REFUSED else Fault
    return kind(
        CODES[error.code], error.message.decode(errors="replace"), error.file.decode(errors="replace"), error.line
    )


def seed_word(seed: int) -> int:
    return c_int64(integer(seed, "seed", high=2**64 - 1)).value


class Event:
    """The base of each event's class."""


class Object:
    """An object of a world, by its ID. Reading a field of one that has been erased raises `Fault`."""

    _type: ClassVar[int] = -1

    def __init__(self, world: "World", id: int) -> None:
        self._world, self._id = world, integer(id, "id")

    @property
    def id(self) -> int:
        return self._id

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Object) and other._id == self._id

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        return f"{type(self).__name__}(#{self._id})"

    def _field(self, index: int) -> Any:
        world = self._world
        return world._read(world._game.kinds[self._type].fields[index].codec, "read_field", self._type, index, self._id)


@dataclass(frozen=True)
class Move:
    """A call of an action. It can be played in any world of the game."""

    name: str
    arguments: tuple[Any, ...] = field(compare=False)
    text: str
    _action: int = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.text


class Kind(NamedTuple):
    cls: type[Object]
    keys: int
    fields: list[Variable]


class Function(NamedTuple):
    parameters: list[Variable]
    result: Codec


class Game:
    """What the package's own module says of its rules."""

    def __init__(self, api: Any, seats: list[str]) -> None:
        self.api, self.seats = api, seats
        self.globals: list[Variable] = []
        self.kinds: list[Kind] = []
        self.events: list[Record] = []
        self.functions: dict[int, Function] = {}


class Rules:
    """The base of a world's `do`, `can`, `repeat` and `get`."""

    def __init__(self, world: "World") -> None:
        self._world = world


class Memory:
    """Owns a native world. NumPy's views keep this alive, and pin the blocks that they look at."""

    def __init__(self, api: Any) -> None:
        self.api = api
        self.handle = c_void_p()
        self.pins = native.Pins()
        self.views: list[weakref.ref[Any]] = []

    def pin(self, view: Any, address: int) -> None:
        pins = [(owner, self.pins.addresses[at], self.pins.blocks[at]) for at, owner in enumerate(self.views)]
        self.keep([pin for pin in pins if pin[0]() is not None] + [(weakref.ref(view), address, None)])

    def keep(self, pins: list[tuple[Any, int, Optional[int]]]) -> None:
        unpinned = {self.pins.blocks[at] for at in range(len(self.views))} - {block for _, _, block in pins}
        self.views = [owner for owner, _, _ in pins]
        self.pins.addresses = (c_void_p * len(pins))(*(address for _, address, _ in pins))
        self.pins.blocks = (c_void_p * len(pins))(*(block for _, _, block in pins))
        self.pins.count = len(pins)
        for block in unpinned:
            self.api.free_pinned(block)

    def __del__(self) -> None:
        self.keep([])
        self.api.free(self.handle)


class Window:
    """Shows NumPy some of a world's memory, to read."""

    def __init__(self, memory: Memory, address: int, element: str, shape: tuple[int, ...], strides: Any) -> None:
        self.memory = memory
        self.__array_interface__ = {
            "version": 3,
            "data": (address, True),
            "typestr": "<" + element,
            "shape": shape,
            "strides": strides,
        }
        memory.pin(self, address)


class World:
    """One game. Threads may share it, and then take turns. A seat is a player's position, from 0."""

    _game: ClassVar[Game]

    def __init__(self, seed: int = 0, *, memory_cap: int = 0, threads: int = 1) -> None:
        """`memory_cap` is in bytes, and 0 for none. Large loops are split among the `threads`."""
        self._api = self._game.api
        self._memory = Memory(self._api)
        self._handle = self._memory.handle
        self._lock = threading.RLock()
        self._options = {
            "memory_cap": integer(memory_cap, "memory_cap", 0),
            "threads": integer(threads, "threads", 1, 1024),
        }
        options = native.Options(
            ctypes.sizeof(native.Options), seed_word(seed), user=ctypes.addressof(self._memory.pins), **self._options
        )
        error = native.Error()
        if status := self._api.create_pinned(byref(options), byref(self._handle), byref(error)):
            raise failure(status, error)

    def _check(self, status: int) -> None:
        if status != native.OK:
            raise failure(status, native.Error.from_address(self._api.error(self._handle)))

    def _run(self, name: str, *arguments: Any) -> None:
        with self._lock:
            self._check(getattr(self._api, name)(self._handle, *arguments))

    def _ask(self, name: str, *arguments: Any) -> Any:
        with self._lock:
            return getattr(self._api, name)(self._handle, *arguments)

    def _read(self, codec: Codec, name: str, *arguments: Any) -> Any:
        words = (c_int64 * codec.words)()
        self._run(name, *arguments, words)
        return codec.read(self, words, Part())

    def _text(self, name: str, *arguments: Any) -> str:
        text = c_char_p()
        with self._lock:
            self._run(name, *arguments, byref(text))
            return (text.value or b"").decode(errors="replace")

    def _bytes(self, name: str, *arguments: Any) -> bytes:
        address, size = c_void_p(), c_size_t()
        with self._lock:
            self._run(name, *arguments, byref(address), byref(size))
            return ctypes.string_at(address, size.value)

    def _pack(self, variables: list[Variable], values: tuple[Any, ...]) -> Any:
        if len(values) != len(variables):
            raise TypeError(f"{len(variables)} values are needed, not {len(values)}")
        words = (c_int64 * (1 + sum(variable.codec.words for variable in variables)))()
        for (name, codec, offset), value in zip(variables, values):
            codec.write(self, value, words, Part(offset), name)
        return words

    def _call(self, function: int, *arguments: Any) -> Any:
        parameters, result = self._game.functions[function]
        return self._read(result, "call", function, native.COMMIT, self._pack(parameters, arguments))

    def _can(self, function: int, *arguments: Any) -> bool:
        try:
            self._run(
                "call", function, native.DRY_RUN, self._pack(self._game.functions[function].parameters, arguments), None
            )
        except Refused:
            return False
        return True

    def _repeat(self, function: int, times: int, *arguments: Any) -> None:
        words = self._pack(self._game.functions[function].parameters, arguments)
        words[-1] = integer(times, "times")
        self._run("call", function, native.REPEAT, words, None)

    def _global(self, index: int) -> Any:
        return self._read(self._game.globals[index].codec, "read_global", index)

    def _seat(self, seat: int) -> int:
        return integer(seat, "seat", 0, max(len(self._game.seats), 1) - 1)

    def _kind(self, kind: type[Object]) -> Kind:
        if not any(known.cls is kind for known in self._game.kinds):
            raise TypeError(f"{kind!r} is not a kind or relation of this game")
        return self._game.kinds[kind._type]

    def copy(self: AnyWorld) -> AnyWorld:
        """A world of its own that is equal to this one. `copy_from` is quicker."""
        twin = type(self).__new__(type(self))
        twin._api, twin._options, twin._lock = self._api, self._options, threading.RLock()
        twin._memory = Memory(self._api)
        twin._handle = twin._memory.handle
        self._run("twin", byref(twin._memory.pins), byref(twin._handle))
        return twin

    __copy__ = copy

    def __deepcopy__(self: AnyWorld, memo: Any) -> AnyWorld:
        return self.copy()

    def __getstate__(self) -> tuple[dict[str, int], bytes]:
        return self._options, self.save()

    def __setstate__(self, state: tuple[dict[str, int], bytes]) -> None:
        World.__init__(self, **state[0])
        self.load(state[1])

    def copy_from(self: AnyWorld, other: AnyWorld) -> None:
        if not isinstance(other, World) or other._game is not self._game:
            raise TypeError("not a world of this game")
        first, second = sorted((self, other), key=id)
        with first._lock, second._lock:
            self._run("copy", other._handle)

    def hash(self) -> int:
        """Equal worlds have equal hashes on every platform."""
        return int(self._ask("hash")) % 2**64

    def memory(self) -> int:
        """In bytes."""
        return int(self._ask("memory"))

    def reseed(self, seed: int) -> None:
        """Changes the draws to come, and nothing else."""
        self._ask("reseed", seed_word(seed))

    def save(self) -> bytes:
        return self._bytes("save", 0)

    def save_json(self) -> str:
        return self._bytes("save", 1).decode()

    def load(self, save: Union[bytes, str], *, drop: bool = False) -> None:
        """Takes a save of either form. If data would be lost, it is refused unless `drop` is set."""
        data = save.encode() if isinstance(save, str) else bytes(memoryview(save))
        self._run("load", data, len(data), bool(drop))

    def console(self, line: str) -> str:
        """The console's answer to one line."""
        answer = c_char_p()
        with self._lock:
            self._api.console(self._handle, c_text(line, "line"), byref(answer))
            return (answer.value or b"").decode(errors="replace")

    def output(self) -> list[Union[Event, str]]:
        """The events and printed lines of the last transaction."""
        cursor, item = c_size_t(), native.Output()
        items: list[Union[Event, str]] = []
        with self._lock:
            while self._api.next_output(self._handle, byref(cursor), byref(item)):
                if item.event < 0:
                    items.append(ctypes.string_at(self._api.output_text(self._handle, byref(item))).decode())
                else:
                    items.append(self._game.events[item.event].read(self, item.values, Part()))
        return items

    def _move(self, move: native.Move) -> Move:
        arguments = read_all(self, self._game.functions[move.action].parameters, move.arguments)
        text = ctypes.string_at(self._api.move_text(self._handle, byref(move))).decode()
        return Move(move.name.decode(), tuple(arguments), text, move.action)

    def _native_move(self, move: Move) -> Any:
        if not isinstance(move, Move):
            raise TypeError(f"a move must be one from `moves`, not {type(move).__name__}")
        return byref(
            native.Move(move._action, None, self._pack(self._game.functions[move._action].parameters, move.arguments))
        )

    def moves(self, seat: Optional[int] = None) -> list[Move]:
        """Each action call that would be ok: all, or those of one seat and those that are anyone's."""
        first, count = POINTER(native.Move)(), c_size_t()
        with self._lock:
            if seat is None:
                self._run("moves", byref(first), byref(count))
            else:
                self._run("seat_moves", self._seat(seat), byref(first), byref(count))
            return [self._move(first[at]) for at in range(count.value)]

    def play(self, move: Move) -> None:
        self._run("play", self._native_move(move))

    def mover(self, move: Move) -> Optional[int]:
        """The seat whose move it would be, or None for anyone's."""
        seat = c_int32()
        self._run("mover", self._native_move(move), byref(seat))
        return seat.value if seat.value >= 0 else None

    def choose(self, seat: int = 0, bot: str = "mcts", seed: int = 0) -> Move:
        """The move that "random", "greedy:NAME" or "mcts:N" picks. It is refused if the seat has none."""
        move = native.Move()
        with self._lock:
            self._run("choose", self._seat(seat), c_text(bot, "bot"), seed_word(seed), byref(move))
            return self._move(move)

    def is_asking(self) -> bool:
        """Whether a question is open, so that only its answers can be played."""
        return bool(self._ask("is_asking"))

    def asked(self) -> Optional[int]:
        """The seat that must answer."""
        seat: int = self._ask("asked")
        return seat if seat >= 0 else None

    def payoff(self, seat: int) -> float:
        won = c_double()
        self._run("seat_payoff", self._seat(seat), byref(won))
        return won.value

    def view(self, seat: int = 0) -> dict[str, Any]:
        """What the player sees of the world, as `:view` shows it."""
        return dict(json.loads(self._text("view", self._seat(seat))))

    def seen_output(self, seat: int) -> list[str]:
        """What the player sees of the last transaction's events and printed lines."""
        return self._text("seen_output", self._seat(seat)).split("\n")[:-1]

    def seen_move(self, seat: int, move: Move) -> str:
        """What the player sees of a move that is about to be made."""
        return self._text("seen_move", self._seat(seat), self._native_move(move))

    def object(self, id: int) -> Optional[Object]:
        """The live object with this ID."""
        kind = self._ask("type_of", integer(id, "id"))
        return self._game.kinds[kind].cls(self, id) if kind >= 0 else None

    def count(self, kind: type[Object]) -> int:
        return int(self._ask("count", self._kind(kind).cls._type))

    def _ids(self, name: str, *arguments: Any) -> list[int]:
        with self._lock:
            ids = (c_int64 * self._ask(name, *arguments, None, 0))()
            self._ask(name, *arguments, ids, len(ids))
        return list(ids)

    def objects(self, kind: type[AnyObject]) -> list[AnyObject]:
        """In the order of their IDs."""
        return [kind(self, id) for id in self._ids("list", self._kind(kind).cls._type)]

    def facts(self, relation: type[AnyObject], *keys: Any) -> list[AnyObject]:
        """The facts with these keys. `...` matches anything."""
        _, count, fields = self._kind(relation)
        if count == 0 or len(keys) != count:
            raise TypeError(f"{relation.__name__} has {count} keys, not {len(keys)}")
        words = (c_int64 * count)()
        for (name, codec, offset), key in zip(fields, keys):
            if key is not ...:
                codec.write(self, key, words, Part(offset), name)
        given = bytes(key is not ... for key in keys)
        return [relation(self, id) for id in self._ids("match", relation._type, words, given)]

    def _window(
        self, address: Optional[int], element: str, shape: tuple[int, ...], strides: Any = None
    ) -> NDArray[Any]:
        if not address or 0 in shape:
            return np.empty(shape, element)
        return np.asarray(Window(self._memory, address, element, shape, strides))

    def _column(self, kind: type[Object], word: int) -> native.Column:
        column = native.Column()
        self._run("column", self._kind(kind).cls._type, word, byref(column))
        return column

    def column(self, kind: type[Object], path: str, element: int = 0) -> NDArray[Any]:
        """One scalar of every row, in place and as stored. `path` is as in "stats.attack", and `element` counts
        through arrays. A row counts only where `live` is true. After the world changes, ask again."""
        word = 0
        for name, shape in leaves_of(self._kind(kind).fields):
            if name == f".{path}":
                with self._lock:
                    found = self._column(kind, word + integer(element, "element", 0, math.prod(shape) - 1))
                    return self._window(found.data, native.ELEMENTS[found.element], (found.count,), (found.stride,))
            word += math.prod(shape)
        raise KeyError(f"{kind.__name__} has no column {path!r}")

    def live(self, kind: type[Object]) -> NDArray[np.bool_]:
        """Which rows of a kind's columns hold an object."""
        with self._lock:
            found = self._column(kind, -1)
            return self._window(found.live, "b1", (found.count,))

    def ids(self, kind: type[Object]) -> NDArray[np.int64]:
        """The ID of each row of a kind's columns."""
        with self._lock:
            found = self._column(kind, -1)
            return self._window(found.ids, "i8", (found.count,))

    def array(self, path: str) -> NDArray[Any]:
        """A global, or one leaf of it as in "cells.height", in place and as stored. It follows the world."""
        for index, variable in enumerate(self._game.globals):
            for leaf, (name, shape) in enumerate(leaves_of([variable])):
                if name == f".{path}":
                    found = native.Column()
                    with self._lock:
                        self._run("global_column", index, leaf, byref(found))
                        return self._window(found.data, native.ELEMENTS[found.element], shape)
        raise KeyError(f"the game has no global {path!r}")


class Changes(NamedTuple):
    """An erased object has its class. A global has the runs of its words that were written."""

    erased: list[Object]
    spawned: list[Object]
    written: list[tuple[Object, str]]
    globals: list[tuple[str, range]]


class TrackedWorld(World):
    """A world of rules that were built with `--track`."""

    def mark(self) -> int:
        """Marks the present. A load or a copy to this world forgets every mark."""
        mark = c_int64()
        self._run("mark", byref(mark))
        return mark.value

    def go_back(self, mark: int) -> None:
        self._run("go_back", integer(mark, "mark"))

    def forget_marks(self, before: int) -> None:
        self._ask("forget_marks", integer(before, "before"))

    def changes(self, since: int) -> Changes:
        first, count = POINTER(native.Change)(), c_size_t()
        found = Changes([], [], [], [])
        with self._lock:
            self._run("changes", integer(since, "since"), byref(first), byref(count))
            for change in first[: count.value]:
                if change.type < 0:
                    found.globals.append(
                        (self._game.globals[change.field].name, range(change.first, change.first + change.count))
                    )
                    continue
                cls, _, fields = self._game.kinds[change.type]
                if change.field >= 0:
                    found.written.append((cls(self, change.id), fields[change.field].name))
                else:
                    (found.spawned if change.kind else found.erased).append(cls(self, change.id))
        return found

    def delta(self, since: int, seat: Optional[int] = None) -> bytes:
        """The change since a mark, of the world or of one seat's view. Since 0, it is the whole."""
        return self._bytes("delta", integer(since, "since"), -1 if seat is None else self._seat(seat))

    def apply_delta(self, delta: bytes) -> None:
        data = bytes(memoryview(delta))
        self._run("apply_delta", data, len(data))


class InterruptibleWorld(World):
    """A world of rules that were built with `--interruptible`."""

    def interrupt(self) -> None:
        """From another thread, makes the running call raise `Fault`, undone."""
        self._api.interrupt(self._handle)
