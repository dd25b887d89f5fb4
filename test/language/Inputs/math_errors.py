"""Measures std/math.rel against Python's own mathematics.

math_errors.py script [N]          prints a console script of N calls of each function in each range
math_errors.py report [N] < OUT    reads the console's answers, prints the largest errors, and fails past a stated bound
"""

import json
import math
import random
import struct
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal, getcontext
from typing import Any

getcontext().prec = 80
TAU = 2 * Decimal("3.14159265358979323846264338327950288419716939937510582097494459230781640628620899")
generator = random.Random(1)
Draw = Callable[[], Any]


@dataclass
class Case:
    function: str
    domain: str
    bound: float
    arguments: list[Draw]
    exact: Callable[..., Any]
    is_relative: bool = False


def single(value: Any) -> Decimal:
    return Decimal(struct.unpack("f", struct.pack("f", float(value)))[0])


def magnitude(low: float, high: float) -> float:
    return generator.choice([-1, 1]) * 10 ** generator.uniform(math.log10(low), math.log10(high))


def fixed(high: float, low: float = 0) -> Draw:
    return lambda: Decimal(round((magnitude(low, high) if low else generator.uniform(-high, high)) * 1e6)) / 10**6


def floating(high: float, low: float = 0) -> Draw:
    return lambda: single(magnitude(low, high) if low else generator.uniform(-high, high))


def vector(size: int, draw: Draw) -> Draw:
    return lambda: [draw() for _ in range(size)]


def norm(v: list[Decimal]) -> Decimal:
    return sum((x * x for x in v), Decimal(0)).sqrt()


def unit(v: list[Decimal]) -> list[Decimal]:
    return [x / (norm(v) or 1) for x in v]


def gap(a: list[Decimal], b: list[Decimal]) -> Decimal:
    return norm([x - y for x, y in zip(a, b, strict=True)])


def line(a: Decimal, b: Decimal, t: Decimal) -> Decimal:
    return a + (b - a) * t


def cases() -> Iterator[Case]:
    for name, wave in [("sin", math.sin), ("cos", math.cos)]:

        def exact(x: Decimal, wave: Callable[[Any], float] = wave) -> float:
            return wave(x % TAU)

        yield Case(name, "up to 10", 5.1e-7, [fixed(10)], exact)
        yield Case(name, "any size", 5.1e-7, [fixed(9e12, 1e-6)], exact)
        yield Case(name + "f", "up to 4,096", 1e-7, [floating(4096, 0.1)], exact)
        yield Case(name + "f", "any size", 2e-7, [floating(3e38, 1e-30)], exact)
    yield Case("atan2", "up to 10", 5.1e-7, [fixed(10)] * 2, math.atan2)
    yield Case("atan2", "any size", 5.1e-7, [fixed(9e12, 1e-6)] * 2, math.atan2)
    yield Case("atan2f", "up to 10", 4e-7, [floating(10)] * 2, math.atan2)
    yield Case("atan2f", "any size", 4e-7, [floating(3e38, 1e-30)] * 2, math.atan2)
    yield Case("lerp", "up to 1,000", 1e-6, [fixed(1000), fixed(1000), fixed(1)], line)
    yield Case("lerpf", "up to 1", 3e-7, [floating(1)] * 3, line)
    for size, mark in [(2, ""), (3, "3")]:
        near, far = vector(size, fixed(800, 1e-6)), vector(size, fixed(4e12, 1000))
        yield Case(f"length{mark}", "up to 800", 1e-6, [near], norm)
        yield Case(f"length{mark}", "above 1,000", 2e-8, [far], norm, is_relative=True)
        yield Case(f"distance{mark}", "up to 800", 1e-6, [near, near], gap)
        yield Case(f"normalise{mark}", "any size", 5.1e-7, [vector(size, fixed(9e12, 1e-6))], unit)
        floats = vector(size, floating(1e18, 1e-18))
        yield Case(f"length{mark}f", "1e-18 to 1e18", 2e-7, [floats], norm, is_relative=True)
        yield Case(f"distance{mark}f", "1e-18 to 1e18", 3e-7, [floats, floats], gap, is_relative=True)
        yield Case(f"normalise{mark}f", "1e-18 to 1e18", 2e-7, [floats], unit)


def written(value: Any, is_float: bool) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(written(x, is_float) for x in value) + "]"
    return f"{float(value):.9e}f" if is_float else f"{value:.6f}"


def error(case: Case, arguments: list[Any], answer: str) -> float:
    got, want = json.loads(answer, parse_float=Decimal), case.exact(*arguments)
    pairs = zip(got, want, strict=True) if isinstance(got, list) else [(got, want)]
    largest = max(abs((single(x) if case.function.endswith("f") else x) - Decimal(y)) for x, y in pairs)
    return float(largest / want if case.is_relative else largest)


def main() -> int:
    samples = int(sys.argv[2]) if len(sys.argv) > 2 else 200
    status = 0
    for case in cases():
        calls = [[draw() for draw in case.arguments] for _ in range(samples)]
        if sys.argv[1] == "script":
            for arguments in calls:
                print(f"{case.function}({written(arguments, case.function.endswith('f'))[1:-1]})")
            continue
        worst = max(error(case, arguments, sys.stdin.readline()) for arguments in calls)
        verdict = "within" if worst <= case.bound else "PAST"
        kind = "relative" if case.is_relative else "absolute"
        print(f"{case.function:12} {case.domain:14} {kind} {worst:.2e}  {verdict} {case.bound:.1e}")
        status |= worst > case.bound
    return status


if __name__ == "__main__":
    sys.exit(main())
