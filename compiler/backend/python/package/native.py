"""The game's library, and the structs of its C interface."""

import ctypes
from ctypes import POINTER, Structure, c_bool, c_char, c_char_p, c_int32, c_int64, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

OK, REFUSED, FAULT = range(3)
COMMIT, DRY_RUN, REPEAT = range(3)

# One letter for each C type, as the package's own module lists the functions.
C_TYPES: dict[str, Any] = {"v": None, "b": c_bool, "i": c_int32, "l": c_int64, "z": c_size_t, "p": c_void_p}
ELEMENTS = ("u1", "i1", "u2", "i2", "u4", "i4", "i8", "f4")


class Error(Structure):
    _fields_ = [("code", c_int32), ("message", c_char_p), ("file", c_char_p), ("line", c_int32), ("_", c_char * 256)]


class Options(Structure):
    _fields_ = [
        ("size", c_size_t),
        ("seed", c_uint64),
        ("allocate", c_void_p),
        ("release", c_void_p),
        ("user", c_void_p),
        ("memory_cap", c_size_t),
        ("threads", c_int32),
        ("parallel_for", c_void_p),
    ]


class Column(Structure):
    _fields_ = [
        ("data", c_void_p),
        ("element", c_int32),
        ("stride", c_size_t),
        ("count", c_size_t),
        ("live", c_void_p),
        ("ids", c_void_p),
    ]


class Output(Structure):
    _fields_ = [("event", c_int32), ("values", POINTER(c_int64)), ("size", c_size_t)]


class Move(Structure):
    _fields_ = [("action", c_int32), ("name", c_char_p), ("arguments", POINTER(c_int64)), ("size", c_size_t)]


class Change(Structure):
    _fields_ = [
        ("kind", c_int32),
        ("type", c_int32),
        ("field", c_int32),
        ("first", c_int32),
        ("count", c_int32),
        ("id", c_int64),
    ]


class BatchSetup(Structure):
    _fields_ = [
        ("worlds", c_int64),
        ("threads", c_int32),
        ("seat", c_int32),
        ("bot", c_char_p),
        ("capacities", POINTER(c_int32)),
        ("restarts", c_int32),
        ("features", c_int32),
        ("columns", c_int32),
    ]


class BatchArrays(Structure):
    _fields_ = [(name, c_void_p) for name in ("observations", "masks", "players", "rewards", "done")]


class Pins(Structure):
    _fields_ = [("count", c_size_t), ("addresses", POINTER(c_void_p)), ("blocks", POINTER(c_void_p))]


def load(path: Path, signatures: dict[str, tuple[str, str]]) -> Any:
    """An object with each function by its short name. ctypes lets go of the interpreter's lock during a call."""
    library = ctypes.CDLL(str(path))
    for name, (symbol, letters) in signatures.items():
        function = library[symbol]
        function.restype = C_TYPES[letters[0]]
        function.argtypes = [C_TYPES[letter] for letter in letters[1:]]
        setattr(library, name, function)
    return library
