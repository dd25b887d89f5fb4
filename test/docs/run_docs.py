"""Runs every code block of the Markdown pages that it is given:  run_docs.py RELC PAGE...

Each page runs top to bottom in an empty folder of its own. There `relc` is on PATH and at build/bin/relc, and `lang`,
`docs` and `test` are the repository's. The words after a block's opening fence say how it is checked:

    rel                   A whole program: `relc test` must pass.
    LANGUAGE file=NAME    Also written to NAME, for later blocks. With `append`, it is added to the end of NAME.
    rel fails             Must not compile. Give it a file, and show the message in a `console` block.
    console               `$ command` lines (`\\` continues one), each followed by all that it prints on both streams.
                          A command must succeed, unless the block says `fails`: then at least one must not.
    console play=GAME     `> line` lines for one `relc run GAME`, each followed by its answer.
    sh                    Runs under `bash -e`, and must succeed. What it prints is not compared.
    c, cpp, csharp, python, js, json, lua
                          Must compile or parse. A later `console` block can run it.
    LANGUAGE from=PATH    An excerpt: its lines are in that file, in order, indentation aside. PATH is in the page's
                          folder or the repository. `sh from=.ci/run` is for commands that CI or another test runs.
    LANGUAGE of="COMMAND" An excerpt of what that command prints.
    sh slow               `./dev` commands that are too slow for a test, or would start the tests again. The script's
                          own help must list each, and any path that one names must exist.
    text diagram          Not code.

Any other block fails. In expected output and in excerpts, `...` within a line stands for any text, and a line of `...`
alone for any number of lines. A link to a file that does not exist fails too.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^( *)```(.*)\n((?:.*\n)*?) *```$", re.MULTILINE)
SYNTAX_CHECKS = {
    "c": ["cc", "-std=c99", "-Wall", "-Werror", "-fsyntax-only", "-I."],
    "cpp": ["c++", "-std=c++17", "-Wall", "-Werror", "-fsyntax-only", "-I."],
    "csharp": ["mcs", "--parse"],
    "js": ["node", "--check"],
    "json": [sys.executable, "-m", "json.tool"],
    "lua": ["luajit", "-bl"],
    "python": [sys.executable, "-m", "py_compile"],
}


class BlockError(Exception):
    """A block does not do what its page says."""


@dataclass
class Block:
    line: int
    language: str
    options: dict[str, str]
    text: str


def read_blocks(page: Path) -> list[Block]:
    markdown = page.read_text(encoding="utf-8")
    blocks = []
    for fence in FENCE.finditer(markdown):
        language, *words = shlex.split(fence[2]) or [""]
        options = {key: value for key, _, value in (word.partition("=") for word in words)}
        text = "".join(line.removeprefix(fence[1]) for line in fence[3].splitlines(keepends=True))
        blocks.append(Block(markdown.count("\n", 0, fence.start()) + 1, language, options, text))
    return blocks


def lines_match(expected: list[str], actual: list[str]) -> bool:
    reached = {0}  # How many actual lines the expected lines so far can have used up.
    for line in expected:
        if line.strip() == "...":
            reached = set(range(min(reached), len(actual) + 1))
            continue
        pattern = re.compile(".*".join(re.escape(part) for part in line.rstrip().split("...")))
        reached = {i + 1 for i in reached if i < len(actual) and pattern.fullmatch(actual[i].rstrip())}
        if not reached:
            return False
    return len(actual) in reached


def compare(what: str, expected: list[str], output: str) -> None:
    if not lines_match(expected, output.splitlines()):
        raise BlockError("\n".join([f"{what} printed:", output, "but the page shows:"] + expected))


def check_excerpt(text: str, whole: str, origin: str) -> None:
    def significant(lines: str) -> list[str]:
        return [line.strip() for line in lines.splitlines() if line.strip()]

    with_gaps = [part for line in significant(text) for part in ("...", line)] + ["..."]
    if not lines_match(with_gaps, significant(whole)):
        raise BlockError(f"these lines are not in {origin}, in this order:\n{text}")


def split_session(text: str, prompt: str) -> list[tuple[str, list[str]]]:
    """Each command of a session, with the lines that follow it."""
    steps: list[tuple[str, list[str]]] = []
    for line in text.replace("\\\n", "").splitlines():
        if line.startswith(prompt):
            steps.append((line.removeprefix(prompt), []))
        elif steps:
            steps[-1][1].append(line)
        else:
            raise BlockError(f"a session starts with '{prompt}'")
    return steps


class Reader:
    """Follows one page, as its reader would."""

    def __init__(self, folder: Path, relc: Path) -> None:
        self.folder = folder
        tools = folder / "build" / "bin"
        tools.mkdir(parents=True)
        (tools / "relc").symlink_to(relc)
        for name in ("lang", "docs", "test"):
            (folder / name).symlink_to(REPOSITORY / name)
        self.environment = {**os.environ, "PATH": f"{tools}{os.pathsep}{os.environ['PATH']}"}

    def run(self, command: list[str], script: str = "") -> "subprocess.CompletedProcess[str]":
        return subprocess.run(
            command, cwd=self.folder, env=self.environment, input=script, encoding="utf-8", timeout=300,
            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, check=False,
        )

    def succeed(self, command: list[str]) -> str:
        result = self.run(command)
        if result.returncode != 0:
            raise BlockError(f"{shlex.join(command)} ended with status {result.returncode}:\n{result.stdout}")
        return result.stdout

    def write(self, block: Block) -> str:
        extension = {"js": "mjs", "python": "py"}.get(block.language, block.language)
        name = block.options.get("file", f"block_{block.line}.{extension}")
        path = self.folder / name
        if not path.resolve().is_relative_to(self.folder.resolve()):
            raise BlockError(f"{name} is outside the page's folder")
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a" if "append" in block.options else "w", encoding="utf-8") as file:
            file.write(block.text)
        return name

    def check(self, block: Block) -> None:
        options = block.options
        if "from" in options:
            own = self.folder / options["from"]
            source = own if own.exists() else REPOSITORY / options["from"]
            check_excerpt(block.text, source.read_text(encoding="utf-8"), options["from"])
        elif "of" in options:
            check_excerpt(block.text, self.succeed(["bash", "-c", options["of"]]), f"the output of {options['of']}")
        elif block.language == "rel":
            self.check_rules(block)
        elif block.language == "console" and "play" in options:
            self.check_play(block)
        elif block.language == "console":
            self.check_session(block)
        elif block.language == "sh" and "slow" in options:
            self.check_slow(block)
        elif block.language == "sh":
            self.succeed(["bash", "-e", "-o", "pipefail", self.write(block)])
        elif block.language in SYNTAX_CHECKS:
            self.succeed(SYNTAX_CHECKS[block.language] + [self.write(block)])
        elif "file" in options:
            self.write(block)
        elif "diagram" not in options:
            raise BlockError(f"nothing checks this block: see the top of {Path(__file__).name}")

    def check_rules(self, block: Block) -> None:
        name = self.write(block)
        if "fails" not in block.options:
            self.succeed(["relc", "test", name])
        elif self.run(["relc", "check", name]).returncode != 1:
            raise BlockError("this block should not compile")

    def check_play(self, block: Block) -> None:
        steps = split_session(block.text, "> ")
        # What `relc run` says of a fault on standard error is indented, and is no part of the answer.
        play = f"{{ relc run {block.options['play']} 2>&1 >&3 | grep -v '^  '; }} 3>&1"
        result = self.run(["bash", "-c", play], "".join(f"{line}\n" for line, _ in steps))
        compare("the console", [line for _, answer in steps for line in answer], result.stdout)

    def check_session(self, block: Block) -> None:
        failed = []
        for command, expected in split_session(block.text, "$ "):
            result = self.run(["bash", "-c", command])
            compare(command, expected, result.stdout)
            if result.returncode != 0:
                failed.append(command)
        if bool(failed) != ("fails" in block.options):
            raise BlockError(f"{failed[0]} failed" if failed else "every command succeeded")

    def check_slow(self, block: Block) -> None:
        usage = self.run([str(REPOSITORY / "dev"), "--help"]).stdout
        commands = re.findall(r"^ *(?:\./dev )?(\w+)", usage, re.MULTILINE)
        for words in filter(None, (shlex.split(line, comments=True) for line in block.text.splitlines())):
            if len(words) < 2 or words[0] != "./dev" or words[1] not in commands:
                raise BlockError(f"{shlex.join(words)} is not a command of ./dev")
            for path in (word for word in words[2:] if "/" in word and not word.startswith("-")):
                if not (REPOSITORY / path).exists():
                    raise BlockError(f"{path} does not exist")


def broken_links(page: Path) -> list[str]:
    prose = re.sub(r"`[^`\n]*`", "", FENCE.sub("", page.read_text(encoding="utf-8")))
    return [target for target in re.findall(r"\]\(([^)#:]+)[)#]", prose) if not (page.parent / target).exists()]


def check_page(page: Path, relc: Path) -> int:
    """Returns how many of its blocks and links failed."""
    blocks = read_blocks(page)
    failures = 0
    with tempfile.TemporaryDirectory(prefix="relc-docs-") as folder:
        reader = Reader(Path(folder), relc)
        for block in blocks:
            try:
                reader.check(block)
            except (BlockError, OSError, subprocess.TimeoutExpired) as error:
                print(f"{page}:{block.line}: error: {error}\n")
                failures += 1
    links = broken_links(page)
    for target in links:
        print(f"{page}: error: it links to {target}, which does not exist")
    print(f"{page.name}: {len(blocks) - failures} passed, {failures + len(links)} failed")
    return failures + len(links)


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    relc = Path(sys.argv[1]).resolve()
    sys.exit(1 if sum(check_page(Path(page), relc) for page in sys.argv[2:]) else 0)


if __name__ == "__main__":
    main()
