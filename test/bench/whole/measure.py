"""Measures whole programs: builds, Python's `Batch`, `big` and interrupts.  measure.py RELC [--update=PAGE.md]"""

import ctypes
import importlib
import os
import re
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from many_kinds import game_of

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[2] / "lang" / "examples"
RELC = sys.argv[1]
Row = tuple[str, str, str]


def seconds_of(work: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def build_row(name: str, source: Path, rounds: int) -> Row:
    def cpu_seconds() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([RELC, "build", source, "-o", "built"], check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return f"Building {name} (CPU s)", f"{median(cpu_seconds() for _ in range(rounds)):.2f}", "–"


def build_rows() -> list[Row]:
    rows = [build_row(f"`{path.name}`", path, 3) for path in (EXAMPLES / "eating.rel", HERE / "war.rel")]
    for kinds in (100, 300):
        Path("kinds.rel").write_text(game_of(kinds), encoding="utf-8")
        rows.append(build_row(f"{kinds} kinds with three rules each", Path("kinds.rel"), 1))
    return rows


def package_of(source: Path, *flags: str) -> Any:
    Path(source.stem).mkdir()
    subprocess.run([RELC, "build", source, "--emit=python", *flags, "-o", f"{source.stem}/{source.stem}"], check=True)
    sys.path.insert(0, os.path.abspath(source.stem))
    return importlib.import_module(source.stem)


def batch_row() -> Row:
    worlds = 1024
    batch = package_of(EXAMPLES / "connect4.rel").Batch(worlds)
    subprocess.run(["clang-19", "-O3", "-march=native", "-shared", "-o", "env.so", HERE / "connect4_env.c"], check=True)
    step = ctypes.CDLL("./env.so").step
    games, rewards, done = np.zeros((worlds, 44), np.uint8), np.zeros((worlds, 2), np.float32), np.zeros(worlds, bool)
    observations, masks = batch.observations.copy(), batch.masks.copy()
    outputs = [array.ctypes for array in (observations, masks, rewards, done)]
    dice = np.random.default_rng(0)
    ours, theirs = [], []
    for _ in range(2000):
        actions = (dice.random(masks.shape) * masks).argmax(axis=1)
        ours.append(seconds_of(batch.step, actions))
        theirs.append(seconds_of(step, games.ctypes, worlds, actions.ctypes, *outputs))
        assert (batch.observations == observations).all() and (batch.masks == masks).all()
    rates = [worlds / median(times) / 1e6 for times in (ours, theirs)]
    return "`Batch` of 1,024 Connect Fours (million steps a second)", f"{rates[0]:.1f}", f"{rates[1]:.1f} by hand in C"


def big_row(clicker: Any, job: str, name: str) -> Row:
    count = 1_000_000
    worlds = [clicker.World() for _ in range(5)]
    ours = median(seconds_of(getattr(world.do, job), count) for world in worlds)
    printed = subprocess.check_output(["node", HERE / "clicker.cjs", job, str(count)], text=True).split()
    assert abs(float(printed[1]) / float(worlds[0].get.cookies().log10()) - 1) < 0.001
    theirs = median(map(float, printed[::2]))
    return f"`big`: {name} (ns)", f"{ours / count * 1e9:.1f}", f"{theirs / count * 1e9:.1f} with break_infinity.js"


def interrupt_row(clicker: Any) -> Row:
    def spin(world: Any) -> None:
        try:
            world.do.spin()
        except clicker.Fault:
            return

    def delay() -> float:
        world = clicker.World()
        thread = threading.Thread(target=spin, args=[world])
        thread.start()
        time.sleep(0.05)
        return seconds_of(world.interrupt) + seconds_of(thread.join)

    return "Stopping an endless call from another thread (ms)", f"{median(delay() for _ in range(9)) * 1e3:.2f}", "–"


def main() -> None:
    page = Path(sys.argv[2].removeprefix("--update=")).resolve() if len(sys.argv) > 2 else None
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        clicker = package_of(HERE / "clicker.rel", "--interruptible")
        rows = [
            batch_row(),
            big_row(clicker, "earn", "a second of a clicker"),
            big_row(clicker, "price_list", "a price by `pow`"),
            interrupt_row(clicker),
            *build_rows(),
        ]
    table = "| What | relc | Peer |\n|---|--:|---|\n" + "".join(f"| {' | '.join(row)} |\n" for row in rows)
    print("\n" + table, end="")
    if page:
        section = re.compile(r"(?<=<!-- whole programs -->\n).*(?=<!-- end of whole programs -->)", re.DOTALL)
        page.write_text(section.sub(lambda _: f"\n{table}\n", page.read_text(encoding="utf-8")), encoding="utf-8")


if __name__ == "__main__":
    main()
