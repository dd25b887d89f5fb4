"""Runs a program's tests and its console transcript on the interpreter, at -O0 and at -O2:  on_every_engine.py FILE...

The transcript is in the program's comments. `//> line` goes to the console, and each `//< line` is the next one that it
must print. `//> line => answer` is both. An answer may leave out its place; or it may give it as `(@name)`, for the
line of the program that ends in `// @name`. The compiler must not warn, unless a line of the program starts `// WARNS`.
"""

import difflib
import re
import subprocess
import sys
from pathlib import Path

ENGINES = ["--engine=interp", "-O0", "-O2"]


def relc(*arguments: str, script: str = "") -> subprocess.CompletedProcess[str]:
    return subprocess.run(["relc", *arguments], input=script, capture_output=True, encoding="utf-8", check=False)


def read_transcript(path: Path) -> tuple[list[str], list[str]]:
    lines = path.read_text(encoding="utf-8").splitlines()
    places = {line.rpartition("// @")[2]: number for number, line in enumerate(lines, 1) if "// @" in line}
    commands, answers = [], []
    for line in lines:
        if line.startswith("//> "):
            command, arrow, answer = line[4:].partition(" => ")
            commands.append(command)
            answers += [answer] if arrow else []
        elif line.startswith("//< "):
            answers.append(line[4:])
    return commands, [re.sub(r"\(@([\w-]+)\)$", lambda m: f"({path.name}:{places[m[1]]})", a) for a in answers]


def problems(path: Path) -> list[str]:
    commands, answers = read_transcript(path)
    tests = len(re.findall(r'^test "', path.read_text(encoding="utf-8"), re.MULTILINE))
    found = [] if tests or answers else [f"{path} checks nothing"]
    may_warn = "\n// WARNS" in path.read_text(encoding="utf-8")
    outputs = set()
    for engine in ENGINES:
        if tests:
            result = relc("test", str(path), engine)
            summary = re.search(r"(\d+) passed, 0 failed\n$", result.stdout)
            if result.returncode != 0 or (result.stderr and not may_warn) or not summary or int(summary[1]) < tests:
                found.append(f"relc test {path} {engine}:\n{result.stderr}{result.stdout}")
        if answers:
            result = relc("run", str(path), engine, script="\n".join([*commands, ":dump", ":hash\n"]))
            outputs.add(result.stdout)
            printed = result.stdout.splitlines()[:-2]
            for i, (line, answer) in enumerate(zip(printed, answers, strict=False)):
                printed[i] = answer if re.fullmatch(re.escape(answer) + r" \(\S+\.rel:\d+\)", line) else line
            complaints = re.sub(r"^  .*\n", "", result.stderr, flags=re.MULTILINE)  # A fault's explanation is indented.
            if printed != answers or (complaints and not may_warn):
                changes = "\n".join(difflib.unified_diff(answers, printed, "expected", "printed", lineterm="", n=1))
                found.append(f"relc run {path} {engine}:\n{result.stderr}{changes}")
    if len(outputs) > 1 and not found:
        found.append(f"the engines disagree on a place, or on the last world, of {path}:\n" + "\n".join(outputs))
    return found


if __name__ == "__main__":
    sys.exit("\n".join(problem for name in sys.argv[1:] for problem in problems(Path(name))) or 0)
