"""Holds relc to what the first release answered:  compat.py [--record] GROUP...

Each group runs commands in a copy of Inputs, and compares what they print or write with a file in Inputs/recorded.
Neither the inputs nor the recordings may change. To add a case, run --record with the first release on the PATH.
"""

import argparse
import difflib
import json
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from pathlib import Path

INPUTS = Path(__file__).resolve().with_name("Inputs")
PROGRAMS = sorted(path.stem for path in INPUTS.glob("*.rel"))
ENGINES = ["--engine=interp", "-O0"]

# The name of a recording, and what was found for it.
Findings = Iterator[tuple[str, bytes]]


def run(command: str, script: str = "", status: tuple[int, ...] = (0,)) -> bytes:
    done = subprocess.run(shlex.split(command), input=script.encode(), capture_output=True, check=False)
    if done.returncode not in status:
        sys.exit(f"`{command}` gave {done.returncode}:\n{(done.stdout + done.stderr).decode()}")
    return done.stdout


def programs() -> Findings:
    for name in PROGRAMS:
        for engine in ENGINES:
            yield f"{name}.answers", run(f"relc run {name}.rel {name}.txt {engine}", status=(0, 1))
        run(f"relc build {name}.rel -O0 --emit=obj --prefix=game -o game")
        run("cc rules_hash.c game.o -lm -o rules_hash")
        yield f"{name}.rules-hash", run("./rules_hash")


def saves() -> Findings:
    script = Path("town.txt").read_text() + ":save town.sav\n:save town.json\n"
    for engine in ENGINES:
        run(f"relc run town.rel {engine}", script, status=(1,))
        for name in ["town.sav", "town.json"]:
            yield name, Path(name).read_bytes()
            later = ":hash\ntick\nsell(#3)\ndig(plum, [1, 1])\n:dump\n:hash\n"
            save = shlex.quote(str(INPUTS / "recorded" / name))
            yield "loaded.answers", run(f"relc run town.rel {engine} --load={save}", later)


def native() -> Findings:
    run("relc build town.rel")
    yield "town.answers", run("./town town.txt", status=(1,))
    run("relc build town.rel --emit=lib")
    run("cc -std=c99 -Wall -Werror host.c town.a -lm -o c_host")
    yield "c_host.answers", run("./c_host")
    run("relc build town.rel --emit=cpp")
    run("c++ -std=c++17 host.cpp town.cpp -o cpp_host")
    yield "cpp_host.answers", run("./cpp_host")


def javascript() -> Findings:
    run("relc build town.rel --emit=wasm --console")
    yield "js_host.answers", run("node host.mjs")


def reports() -> Findings:
    yield "sim.report", run("relc sim town.rel --runs=20 --steps=8 --seed=3 --json")
    yield "solve.report", run("relc solve town.rel --goal=rich --json")
    yield "check.report", run("relc check town.rel --json")


def includes(found: object, recorded: object) -> bool:
    """A JSON object may gain members."""
    if isinstance(recorded, dict) and isinstance(found, dict):
        return all(key in found and includes(found[key], value) for key, value in recorded.items())
    if isinstance(recorded, list) and isinstance(found, list):
        return len(found) == len(recorded) and all(map(includes, found, recorded))
    return found == recorded


def difference(name: str, found: bytes) -> str:
    recorded = (INPUTS / "recorded" / name).read_bytes()
    if found == recorded or (name.endswith(".report") and includes(json.loads(found), json.loads(recorded))):
        return ""
    old, new = (text.decode(errors="backslashreplace").splitlines(keepends=True) for text in (recorded, found))
    return "".join(difflib.unified_diff(old, new, f"recorded/{name}", "found", n=1))


def main() -> str | None:
    groups = {group.__name__: group for group in [programs, saves, native, javascript, reports]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--record", action="store_true", help="write the recordings that are missing")
    parser.add_argument("groups", nargs="+", choices=groups)
    options = parser.parse_args()
    differences = ""
    with tempfile.TemporaryDirectory() as folder, chdir(shutil.copytree(INPUTS, folder, dirs_exist_ok=True)):
        for group in options.groups:
            for name, found in groups[group]():
                if options.record and not (INPUTS / "recorded" / name).exists():
                    (INPUTS / "recorded" / name).write_bytes(found)
                differences += difference(name, found)
    return differences or None


if __name__ == "__main__":
    sys.exit(main())
