"""Switches off each pass, and then all of them:  without_each_pass.py RULES

The IR must change, and the console lines in the program's `//>` comments must still give the interpreter's answers.
"""

import re
import subprocess
import sys
from pathlib import Path


def relc(*arguments: str, script: str = "") -> str:
    result = subprocess.run(["relc", *arguments], input=script, capture_output=True, text=True, check=False)
    assert result.stdout and not re.search(
        r"^\S", result.stderr, re.MULTILINE
    ), f"relc {' '.join(arguments)}: {result.stderr}"
    return result.stdout


def main(rules: str) -> None:
    listed = re.search(r"--disable-pass PASS:\{(.*?)\}", relc("build", "--help"))
    assert listed is not None
    lines = re.findall(r"^//> (.*?)(?: => .*)?$", Path(rules).read_text(encoding="utf-8"), re.MULTILINE)
    script = "\n".join([*lines, ":dump", ":hash\n"])
    expected = relc("run", rules, "--engine=interp", script=script)
    optimised = relc("build", rules, "--emit=ir", "--verify-ir")
    for names in [*listed[1].split(","), listed[1]]:
        switch = f"--disable-pass={names}"
        assert relc("build", rules, "--emit=ir", switch) != optimised, f"{switch} changes nothing in {rules}"
        answers = relc("run", rules, "--verify-ir", switch, script=script)
        assert answers == expected, f"{switch} gives\n{answers}\ninstead of\n{expected}"
        print(f"agrees without {names}")


if __name__ == "__main__":
    main(sys.argv[1])
