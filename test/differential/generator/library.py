"""The functions of the standard library that a program may call."""

from .model import FIXED, FLOAT, Function, Term, array


def math_functions(number, suffix):
    signatures = {"sin": ([number], number), "cos": ([number], number)}
    signatures |= {"atan2": ([number] * 2, number), "lerp": ([number] * 3, number)}
    for size, vector in [("", array(number, 2)), ("3", array(number, 3))]:
        signatures["length" + size] = ([vector], number)
        signatures["normalise" + size] = ([vector], vector)
        signatures["distance" + size] = ([vector] * 2, number)
    return [
        Function(name + suffix, "fn", [Term("x", type_) for type_ in types], result, cost=150)
        for name, (types, result) in signatures.items()
    ]


MATH = math_functions(FIXED, "") + math_functions(FLOAT, "f")


def import_math(rules):
    """Only a few of its functions are used, since each takes time to compile."""
    rules.lines.append('import "std/math.rel"')
    rules.functions += rules.dice.sample(MATH, 2)
