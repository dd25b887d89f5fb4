#!/usr/bin/python3
"""Plays generated programs on the interpreter and on other engines, and compares every byte that they print.

    differential.py --relc build/bin/relc --seeds 0..5000 --jobs 2
    differential.py --print 7
"""

import argparse
import functools
import itertools
import re
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from engines import ENGINES, REFERENCE, Bench
from generator import DEFAULT_FEATURES, FAMILIES, FEATURES, Case, generate
from shrink import shrink

ANSWER = re.compile(r"^(ok|refused|fault: [a-z ]*[a-z]|error)\b", re.MULTILINE)


def first_difference(expected, found):
    if expected.tests and found.tests and not found.tests.agrees_with(expected.tests):
        return "in its tests, " + first_difference(expected.tests, found.tests)
    if found.status != expected.status and not found.status.startswith("exit"):
        return found.status + "\n" + found.errors.rpartition("help:")[2][-2000:]
    pairs = itertools.zip_longest(expected.output.splitlines(), found.output.splitlines(), fillvalue="(nothing)")
    for number, (wanted, got) in enumerate(pairs, 1):
        if wanted != got:
            return f"line {number} of the output\n  expected: {wanted[:400]}\n  found:    {got[:400]}"
    return f"{found.status} instead of {expected.status}"


def is_valid(outcome):
    """Whether the program compiled and ran to the script's end."""
    return outcome.status.startswith("exit") and ": error: " not in outcome.errors


def shrunk(bench, case, engine, status):
    @functools.cache
    def still_differs(smaller):
        expected = bench.play(smaller, REFERENCE)
        if not is_valid(expected) or "\nerror: " in "\n" + expected.output:
            return False
        found = bench.play(smaller, engine)
        return not found.agrees_with(expected) and found.status.startswith("exit") == status.startswith("exit")

    return shrink(case, still_differs)


def keep(options, seed, case):
    options.keep.mkdir(parents=True, exist_ok=True)
    (options.keep / f"{seed}.rel").write_text(case.program)
    (options.keep / f"{seed}.txt").write_text(case.script)
    return f"kept as {options.keep / f'{seed}.rel'} and .txt"


def case_for(options, seed):
    return FAMILIES[options.family](seed) if options.family else generate(seed, options.small, options.features)


def examine(options, seed):
    """Returns a verdict, a report if it is bad, and a count of the reference's answers by kind."""
    case = case_for(options, seed)
    if {"wasm", "track"} & set(options.engines):  # These consoles have no files.
        case = Case(case.program, re.sub(r"^:(save|load) .*\n", "", case.script, flags=re.MULTILINE))
    with tempfile.TemporaryDirectory(prefix="relc-differential-") as folder:
        bench = Bench(options.relc, folder, options.timeout)
        expected = bench.play(case, REFERENCE)
        answers = Counter(ANSWER.findall(expected.output))
        if "timeout" in expected.status:
            return "too slow", "", answers
        if not is_valid(expected) or answers["error"]:
            errors = re.findall(r"^(?:\S+: )?error: .*(?:\n.*\n.*)?", expected.errors + expected.output, re.MULTILINE)
            return (
                "invalid",
                f"seed {seed}: {expected.status}, {keep(options, seed, case)}\n" + "".join(errors[:1]),
                answers,
            )
        for engine in options.engines:
            found = bench.play(case, engine)
            if found.agrees_with(expected):
                continue
            if options.shrink and "timeout" not in found.status:
                case = shrunk(bench, case, engine, found.status)
            difference = first_difference(bench.play(case, REFERENCE), bench.play(case, engine))
            return "differ", f"seed {seed}: {engine} differs, {keep(options, seed, case)}: {difference}", answers
    return "agree", "", answers


def seed_range(text):
    first, _, end = text.partition("..")
    return range(int(first), int(end) if end else int(first) + 1)


def some_of(known, text):
    names = [name for name in text.split(",") if name]
    if unknown := set(names) - set(known):
        raise argparse.ArgumentTypeError(f"{min(unknown)} is not one of {', '.join(known)}")
    return names


def program_path(text):
    if not (found := shutil.which(text)):
        raise argparse.ArgumentTypeError(f"{text} was not found")
    return str(Path(found).absolute())


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--print", type=int, metavar="SEED", help="only print that seed's program")
    parser.add_argument("--print-script", type=int, metavar="SEED", help="only print that seed's script")
    parser.add_argument("--write", action="store_true", help="only write each seed's program and script under --keep")
    parser.add_argument("--small", action="store_true", help="generate programs of a rule or two")
    parser.add_argument("--family", choices=FAMILIES, help="generate programs of this sort alone")
    parser.add_argument("--relc", default="relc")
    parser.add_argument("--seeds", type=seed_range, default=range(100), metavar="A..B", help="B is left out")
    for name, known, default in [("--engines", ENGINES, ["O0", "O2"]), ("--features", FEATURES, DEFAULT_FEATURES)]:
        parser.add_argument(
            name, type=functools.partial(some_of, known), default=default, help="some of " + ",".join(known)
        )
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--timeout", type=float, default=60, help="seconds for each command")
    parser.add_argument("--keep", type=Path, default=Path("build/differences"), help="the folder for cases that fail")
    parser.add_argument("--no-shrink", dest="shrink", action="store_false")
    parser.add_argument("--stop", action="store_true", help="stop at the first case that fails")
    return parser, parser.parse_args()


def compare(options):
    verdicts, answers = Counter(), Counter()
    with ProcessPoolExecutor(options.jobs) as pool:
        for verdict, report, counted in pool.map(examine, itertools.repeat(options), options.seeds):
            verdicts[verdict] += 1
            answers += counted
            if report:
                print(report, flush=True)
            if report and options.stop:
                pool.shutdown(cancel_futures=True)
                break
    print("answers:", ", ".join(f"{count} {answer}" for answer, count in answers.most_common()))
    print(", ".join(f"{verdicts[verdict]} {verdict}" for verdict in ("agree", "differ", "invalid", "too slow")))
    return int(verdicts["differ"] + verdicts["invalid"] > 0 or verdicts["agree"] == 0)


def main():
    parser, options = parse_options()
    if options.print is not None:
        sys.stdout.write(case_for(options, options.print).program)
    elif options.print_script is not None:
        sys.stdout.write(case_for(options, options.print_script).script)
    elif options.write:
        for seed in options.seeds:
            keep(options, seed, case_for(options, seed))
    else:
        try:
            options.relc = program_path(options.relc)
        except argparse.ArgumentTypeError as error:
            parser.error(str(error))
        return compare(options)
    return 0


if __name__ == "__main__":
    sys.exit(main())
