"""Plays perfect tic-tac-toe by searching copies of the world. It calls a shared library itself, through ctypes.

    relc build ../tictactoe.rel --emit=shared -o tictactoe
    python3 tictactoe.py ./tictactoe.so
"""

import sys
from ctypes import CDLL, POINTER, Structure, byref, c_bool, c_char_p, c_int32, c_int64, c_size_t, c_uint64, c_void_p
from ctypes import string_at
from pathlib import Path
from typing import Any

OK, REFUSED = 0, 1
EMPTY = 0
MARKS = ".xo"
JSON = 1


class Error(Structure):
    """The first members of rel_error."""

    _fields_ = [("code", c_int32), ("message", c_char_p), ("file", c_char_p), ("line", c_int32)]


class Move(Structure):
    _fields_ = [("action", c_int32), ("name", c_char_p), ("arguments", POINTER(c_int64)), ("size", c_size_t)]


# From tictactoe.h: each function's result, then its parameters.
SIGNATURES: dict[str, list[Any]] = {
    "world_new": [c_void_p, c_uint64],
    "world_free": [None, c_void_p],
    "world_copy": [c_int32, c_void_p, c_void_p],
    "world_hash": [c_uint64, c_void_p],
    "world_error": [POINTER(Error), c_void_p],
    "world_moves": [c_int32, c_void_p, POINTER(POINTER(Move)), POINTER(c_size_t)],
    "world_save": [c_int32, c_void_p, c_int32, POINTER(c_void_p), POINTER(c_size_t)],
    "do_place": [c_int32, c_void_p, c_int64, c_int64],
    "get_board": [c_int32, c_void_p, POINTER(c_int32)],
    "get_winner": [c_int32, c_void_p, POINTER(c_int32)],
    "get_ended": [c_int32, c_void_p, POINTER(c_bool)],
}


class Refused(Exception):
    """The rules said no, and the world is as it was."""


class Rules:
    def __init__(self, path: Path) -> None:
        self._library = CDLL(str(path.resolve()))
        for name, (result, *parameters) in SIGNATURES.items():
            function = getattr(self, name)
            function.restype, function.argtypes = result, parameters

    def __getattr__(self, name: str) -> Any:
        return getattr(self._library, f"tictactoe_{name}")


class World:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._handle = rules.world_new(0)
        if not self._handle:
            raise MemoryError

    def __enter__(self) -> "World":
        return self

    def __exit__(self, *_: object) -> None:
        self._rules.world_free(self._handle)

    def _call(self, name: str, *arguments: object) -> None:
        status = getattr(self._rules, name)(self._handle, *arguments)
        if status != OK:
            error = self._rules.world_error(self._handle).contents
            text = f"{error.message.decode()} ({error.file.decode()}:{error.line})"
            raise Refused(text) if status == REFUSED else RuntimeError(text)

    def copy(self) -> "World":
        twin = World(self._rules)
        twin._call("world_copy", self._handle)
        return twin

    def hash(self) -> int:
        return int(self._rules.world_hash(self._handle))

    def moves(self) -> list[tuple[int, int]]:
        moves, count = POINTER(Move)(), c_size_t()
        self._call("world_moves", byref(moves), byref(count))
        return [(move.arguments[0], move.arguments[1]) for move in moves[: count.value]]

    def save(self) -> bytes:
        data, size = c_void_p(), c_size_t()
        self._call("world_save", JSON, byref(data), byref(size))
        return string_at(data, size.value)

    def place(self, row: int, column: int) -> None:
        self._call("do_place", row, column)

    def board(self) -> str:
        cells = (c_int32 * 9)()
        self._call("get_board", cells)
        return "\n".join(" ".join(MARKS[cell] for cell in cells[row: row + 3]) for row in (0, 3, 6))

    def winner(self) -> int:
        mark = c_int32()
        self._call("get_winner", byref(mark))
        return mark.value

    def ended(self) -> bool:
        ended = c_bool()
        self._call("get_ended", byref(ended))
        return ended.value


def worth(world: World, move: tuple[int, int], known: dict[int, int]) -> int:
    """1 if the move wins against the best replies, 0 if it draws and -1 if it loses."""
    with world.copy() as after:
        after.place(*move)
        position = after.hash()
        if position not in known:
            if after.ended():
                known[position] = 0 if after.winner() == EMPTY else 1
            else:
                known[position] = -max(worth(after, reply, known) for reply in after.moves())
        return known[position]


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit("usage: tictactoe.py LIBRARY [SAVE]")
    known: dict[int, int] = {}
    with World(Rules(Path(sys.argv[1]))) as world:
        while not world.ended():
            world.place(*max(world.moves(), key=lambda move: worth(world, move, known)))
        print(world.board())
        print(f"winner: {MARKS[world.winner()]}, after searching {len(known)} positions")
        try:
            world.place(0, 0)
        except Refused as refusal:
            print(f"refused: {refusal}")
        print(f"hash: {world.hash():016x}")
        if len(sys.argv) == 3:
            Path(sys.argv[2]).write_bytes(world.save())


if __name__ == "__main__":
    main()
