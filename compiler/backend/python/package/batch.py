"""Many worlds, stepped by one native call."""

import weakref
from collections.abc import Mapping
from ctypes import byref, c_char_p, c_int32, c_void_p
from typing import Any, ClassVar, Generic, Optional, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import native
from .runtime import AnyWorld, Object, World, seed_word
from .values import c_text, integer

Padding = Union[int, Mapping[type[Object], int], None]
LEAST_DEFAULT_PADDING = 32


def read_only(array: NDArray[Any]) -> NDArray[Any]:
    view = array.view()
    view.flags.writeable = False
    return view


def free(owner: World, handle: c_void_p) -> None:
    """At exit, another thread may still hold the batch."""
    with owner._lock:
        owner._api.batch_free(handle)
        handle.value = None


class Batch(Generic[AnyWorld]):
    """`observations`, `masks` and `players` have a row for each world, and are filled in place.

    An observation is the view of the player to move. An action is a column of `masks`. A world that ends starts again,
    unless `restart` is false. `padding` is the rows for each kind, or for some: by default twice what a new world has,
    and at least 32. With a `seat`, `bot` plays all the others.
    """

    _world_class: ClassVar[type[World]]

    def __init__(
        self,
        size: int,
        seed: int = 0,
        threads: int = 1,
        *,
        padding: Padding = None,
        seat: Optional[int] = None,
        bot: str = "random",
        restart: bool = True,
    ) -> None:
        self._owner = owner = self._world_class(seed)
        self.size = integer(size, "size", 1, 2**31 - 1)
        self.seats = max(len(owner._game.seats), 1)
        rows = {kind.cls: max(LEAST_DEFAULT_PADDING, 2 * owner.count(kind.cls)) for kind in owner._game.kinds}
        if isinstance(padding, Mapping):
            rows.update({owner._kind(kind).cls: count for kind, count in padding.items()})
        elif padding is not None:
            rows = dict.fromkeys(rows, padding)
        capacities = (c_int32 * len(rows))(*(integer(count, "padding", 0, 2**24) for count in rows.values()))
        lanes = min(integer(threads, "threads", 1, 1024), self.size)
        setup = native.BatchSetup(
            self.size, lanes, -1 if seat is None else owner._seat(seat), c_text(bot, "bot"), capacities, bool(restart)
        )
        self._handle = c_void_p()
        owner._run("batch_create", byref(setup), byref(self._handle))
        weakref.finalize(self, free, owner, self._handle)
        self._arrays: list[NDArray[Any]] = [
            np.zeros((self.size, setup.features), np.float32),
            np.zeros((self.size, setup.columns), np.bool_),
            np.zeros(self.size, np.int32),
            np.zeros((self.size, self.seats), np.float32),
            np.zeros(self.size, np.bool_),
        ]
        self._addresses = native.BatchArrays(*(array.ctypes.data for array in self._arrays))
        self.observations: NDArray[np.float32] = self._arrays[0].view()
        self.masks: NDArray[np.bool_] = read_only(self._arrays[1])
        self.players: NDArray[np.int32] = self._arrays[2].view()
        self._results = self._arrays[3].view(), self._arrays[4].view()
        self.reset(seed)

    def __len__(self) -> int:
        return self.size

    def __reduce__(self) -> Any:
        raise TypeError("a Batch cannot be copied or pickled")

    def _run(self, name: str, *arguments: Any) -> None:
        with self._owner._lock:
            if not self._handle:
                raise RuntimeError("the interpreter is exiting")
            self._owner._check(getattr(self._owner._api, name)(self._handle, *arguments))

    def _index(self, index: int) -> int:
        return integer(index, "index", 0, len(self._arrays[0]) - 1)

    def reset(self, seed: int = 0) -> None:
        """Starts every world again. The games that follow depend on the seed and the actions alone."""
        self._run("batch_reset", byref(self._addresses), seed_word(seed))

    def step(self, actions: ArrayLike) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
        """Gives each seat's payoff in the worlds that ended, 0 elsewhere, and which those are. The next step
        overwrites both. If an action is not in its mask, it raises `Refused` and no world changes."""
        given = np.asarray(actions)
        if given.dtype.kind not in "iu":
            raise TypeError(f"actions must be ints, not {given.dtype}")
        if given.shape != self._arrays[2].shape:
            raise ValueError(f"actions must have the shape {self._arrays[2].shape}, not {given.shape}")
        columns = given.astype(np.int64, order="C")  # A copy, which no other thread can change.
        self._run("batch_step", byref(self._addresses), columns.ctypes.data)
        return self._results

    def observe(self, index: int, seat: int) -> NDArray[np.float32]:
        """One world as any seat sees it."""
        row = np.empty(self._arrays[0].shape[1], np.float32)
        self._run("batch_observe", self._index(index), self._owner._seat(seat), row.ctypes.data)
        return row

    def move_text(self, index: int, action: int) -> str:
        """The move that an action stands for in one world, as the console writes it."""
        text = c_char_p()
        with self._owner._lock:
            if not self._arrays[1][self._index(index), integer(action, "action", 0, self._arrays[1].shape[1] - 1)]:
                raise ValueError(f"action {action} is not in the mask of world {index}")
            self._run("batch_move_text", int(index), int(action), byref(text))
            return (text.value or b"").decode()

    def world(self, index: int) -> AnyWorld:
        """A copy of one of the worlds."""
        with self._owner._lock:
            self._run("batch_copy", self._index(index), self._owner._handle)
            copy: Any = self._owner.copy()
        typed: AnyWorld = copy
        return typed

    def _interrupt(self) -> None:
        self._owner._api.interrupt(self._owner._handle)
