"""Plays a case on each engine. Every one answers with its exit status and all that it printed."""

import subprocess
from dataclasses import dataclass, replace
from pathlib import Path

REFERENCE = "interp"
WASM_CONSOLE = Path(__file__).with_name("wasm_console.mjs")
TRACKING_CONSOLE = Path(__file__).with_name("tracking_console.c")


@dataclass(frozen=True)
class Outcome:
    status: str  # "exit N", "signal N", "timeout" or "no build"
    output: str
    errors: str  # standard error, which is not compared
    tests: "Outcome" = None  # of `relc test`, if the program has tests and the engine can run them

    def agrees_with(self, other):
        if (self.status, self.output) != (other.status, other.output):
            return False
        return not (self.tests and other.tests) or self.tests.agrees_with(other.tests)


class Bench:
    """A folder in which one case at a time is built and played."""

    def __init__(self, relc, folder, timeout):
        self.relc = relc
        self.folder = Path(folder)
        self.timeout = timeout

    def play(self, case, engine):
        (self.folder / "game.rel").write_text(case.program)
        (self.folder / "script.txt").write_text(case.script)
        builds, command = ENGINES[engine](self.relc)
        for build in builds:
            if (built := self.run(build)).status != "exit 0":
                return Outcome("no build", "", built.errors)
        outcome = self.run([*command, "script.txt"])
        if builds or '\ntest "' not in case.program:
            return outcome
        return replace(outcome, tests=self.run([self.relc, "test", *command[2:]]))

    def run(self, command):
        try:
            done = subprocess.run(
                command,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=self.timeout,
            )
        except subprocess.TimeoutExpired:
            return Outcome("timeout", "", "")
        status = f"exit {done.returncode}" if done.returncode >= 0 else f"signal {-done.returncode}"
        return Outcome(status, done.stdout, done.stderr)


def emitted_cpp(compiler, *flags):
    return lambda relc: (
        [
            [relc, "build", "game.rel", "--emit=cpp", "-o", "game"],
            [compiler, "-std=c++17", "-DREL_CONSOLE", *flags, "game.cpp", "-o", "game"],
        ],
        ["./game"],
    )


# For each engine: the commands that build the game, and the one that plays a script.
ENGINES = {
    REFERENCE: lambda relc: ([], [relc, "run", "game.rel", "--engine=interp"]),
    "jit": lambda relc: ([], [relc, "run", "game.rel"]),
    "O0": lambda relc: ([], [relc, "run", "game.rel", "-O0"]),
    "O2": lambda relc: ([], [relc, "run", "game.rel", "-O2"]),
    "exe": lambda relc: ([[relc, "build", "game.rel", "-o", "game"]], ["./game"]),
    "cpp": emitted_cpp("g++", "-O0"),
    "cpp-O3": emitted_cpp("clang++-19", "-O3", "-march=native"),
    "track": lambda relc: (
        [
            [relc, "build", "game.rel", "--emit=lib", "--track", "--interruptible"],
            ["cc", "-I.", str(TRACKING_CONSOLE), "game.a", "-lm", "-o", "game"],
        ],
        ["./game"],
    ),
    "wasm": lambda relc: (
        [[relc, "build", "game.rel", "--emit=wasm", "--console", "-o", "game"]],
        ["node", str(WASM_CONSOLE), "game.mjs"],
    ),
}
