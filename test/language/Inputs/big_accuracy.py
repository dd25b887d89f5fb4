"""Holds `pow`, `exp` and the logarithms of `big` to 2 units in the last place, or to none:  big_accuracy.py CONSOLE...

Each console is a command line that plays the functions of big_accuracy.test. All must print the same digits.
"""

import decimal
import random
import shlex
import subprocess
import sys
from decimal import Decimal

decimal.setcontext(decimal.Context(prec=60, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN))
TWO = Decimal(2)
draws = random.Random(1)


def unit_of(number):
    """The value of the last of its 53 bits."""
    return TWO ** ((abs(number).ln() / TWO.ln()).to_integral_value(decimal.ROUND_FLOOR) - 52)


def nearest_big(number):
    unit = unit_of(number)
    return (number / unit).to_integral_value() * unit


def literal(least, most):
    return f"{draws.uniform(1, 10):.15f}e{draws.randint(least, most)}"


def cases():
    for _ in range(150):
        reach = 10 ** draws.randint(0, 12)
        for x in literal(-reach, reach), f"{1 + draws.uniform(-1, 1) * 10 ** -draws.randint(1, 12):.16f}e0":
            exact = nearest_big(Decimal(x))
            yield f"natural({x})", exact.ln()
            yield f"common({x})", exact.log10()
            for y in (
                literal(-3, 3),
                f"-{literal(-3, 3)}",
                f"{draws.randint(2, 5000)}e0",
                literal(4, 5 if reach < 1e9 else 4),
            ):
                yield f"power({x}, {y})", (exact.ln() * nearest_big(Decimal(y))).exp()
        y = draws.choice(["", "-"]) + literal(-20, 15)
        yield f"grown({y})", nearest_big(Decimal(y)).exp()


def exact_cases():
    for base in [*range(2, 200), *(draws.randint(200, 90_000_000) for _ in range(200))]:
        times = draws.randint(1, int(53 / Decimal(base).ln() * TWO.ln()))
        yield f"power({base}e0, {times}e0)", Decimal(base**times)
        yield f"power({base * base}e0, 0.5e0)", Decimal(base)
    for digits in range(23):
        yield f"common(1e{digits})", Decimal(digits)
        yield f"power(2e0, -{digits}e0)", TWO**-digits


exact_calls = dict(exact_cases())
calls, wanted = zip(*cases(), *exact_calls.items(), strict=True)
outputs = {
    subprocess.run(shlex.split(console), input="\n".join(calls), capture_output=True, text=True, check=True).stdout
    for console in sys.argv[1:]
}
assert len(outputs) == 1, "the engines differ"
for call, exact, printed in zip(calls, wanted, outputs.pop().splitlines(), strict=True):
    if call in exact_calls:
        assert float(printed) == float(exact), f"{call} is {printed}, and could be exactly {exact}"
        continue
    error = abs(nearest_big(Decimal(printed)) - exact) / unit_of(exact)
    assert error <= 2, f"{call} is {printed}, which is {error:.3g} units from {exact}"
