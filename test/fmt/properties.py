"""Formats the examples and generated programs, as they are and with their layout scrambled:  ROOT FOLDER PROGRAMS

Formatting must keep every token and comment, and a second run must change nothing. `relc fmt` itself fails unless its
result parses to the same tree. Where only blanks were scrambled, an example must come back as it was.
"""

import random
import re
import subprocess
import sys
from pathlib import Path

root, folder, programs = Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3])
sys.dont_write_bytecode = True
sys.path.insert(0, str(root / "test" / "differential"))

from generator import generate  # noqa: E402

TOKEN = re.compile(
    r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|\d(?:\w|\.(?!\.)|(?<=e)[-+](?=\d))*|\w+|\.\.=?|->|=>|\?\?|<<=?|>>=?'
    r"|[-+*/%&|^=!<>]=|\n|\S",
    re.DOTALL,
)
BREAK_AFTER = {",", "+", "*", "==", "=", "+=", "{", "??"}
BREAK_BEFORE = {"{", "}"}


def words(text):
    return [token.rstrip() for token in TOKEN.findall(text) if token not in ("\n", ";")]


def with_other_blanks(text, draw):
    return "".join(draw.choice([" ", "  ", "\t", "     "]) + token for token in TOKEN.findall(text))


def with_other_lines(text, draw):
    out = []
    for token in TOKEN.findall(text):
        if token in BREAK_BEFORE and draw.random() < 0.2:
            out.append(draw.choice(["\n", "\n\n\n", "// before\n"]))
        out.append(token)
        if token in BREAK_AFTER and draw.random() < 0.2:
            out.append(draw.choice(["\n", "\n\n\n", "// after\n", "\n// alone\n", "/* two\nlines */"]))
        elif not token.startswith("//") and draw.random() < 0.03:
            out.append("/* inside */")
    return " ".join(out)


def has_matrix(text):
    return re.search(r"\[[^\]\n]*(\][^\n\[]*,[^\n]*)?\n", re.sub(r'//.*|"[^"]*"', "", text)) or "],\n" in text


examples = [path.read_text() for folder in ("lang", "test/bench") for path in sorted((root / folder).rglob("*.rel"))]
sources = examples + [generate(seed).program for seed in range(programs)]
folder.mkdir(parents=True)
written = {}
for index, source in enumerate(sources):
    draw = random.Random(index)
    for name, text in [("plain", source), ("blanks", with_other_blanks(source, draw)),
                       ("lines", with_other_lines(source, draw))]:
        written[folder / f"{index}-{name}.rel"] = text
for path, text in written.items():
    path.write_text(text)

subprocess.run(["relc", "fmt", folder], check=True)
subprocess.run(["relc", "fmt", "--check", folder], check=True)
for path, text in written.items():
    assert words(path.read_text()) == words(text), f"{path} lost or gained a token"
restored = [index for index, source in enumerate(examples) if not has_matrix(source)]
assert restored
for index in restored:
    assert (folder / f"{index}-blanks.rel").read_text() == examples[index], f"{index}-blanks.rel has another style"
