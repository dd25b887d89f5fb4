"""Fails if a row of the table of diagnostics is shown by no test:  coverage.py TABLE_FOLDER TEST_FOLDER

A test shows a row if it holds `error: ` or `warning: ` and then the row's message. A message that fits several rows
counts only for the one that says most.
"""

import re
import sys
from pathlib import Path

STRING = r'"(?:[^"\\]|\\.)*"'
ROW = re.compile(rf'^RELC_DIAGNOSTIC\((\w+),\s*\w+,\s*"([^"]+)",\s*((?:{STRING}\s*)+)\)', re.MULTILINE)
MESSAGE = re.compile(r"(?:error|warning): .*")


def read_rows(folder: Path) -> dict[str, str]:
    rows = {}
    for table in sorted(folder.glob("*.def")):
        for severity, name, literals in ROW.findall(table.read_text()):
            text = "".join(re.sub(r"\\(.)", r"\1", part[1:-1]) for part in re.findall(STRING, literals))
            rows[name] = f"{severity.lower()}: {text}"
    return rows


def main() -> int:
    rows = read_rows(Path(sys.argv[1]))
    by_length = sorted(rows, key=lambda name: -len(rows[name].replace("{}", "")))
    patterns = {name: re.compile(".+".join(map(re.escape, rows[name].split("{}")))) for name in by_length}
    shown = set()
    for path in Path(sys.argv[2]).rglob("*"):
        if path.suffix in {".out", ".rel", ".test", ".cpp"}:
            for message in MESSAGE.findall(path.read_text(errors="replace")):
                shown.add(next((name for name, pattern in patterns.items() if pattern.match(message)), None))
    missing = [name for name in rows if name not in shown]
    for name in missing:
        print(f"no test shows the text of {name}: {rows[name]}")
    return 1 if missing or not rows else 0


if __name__ == "__main__":
    sys.exit(main())
