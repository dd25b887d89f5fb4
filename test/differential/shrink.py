"""Makes a case smaller for as long as it still shows a difference."""

import re
from dataclasses import replace

OPENERS, CLOSERS = "([{", ")]}"


def shrink(case, still_differs):
    """`still_differs(case)` must be false for a program that no longer compiles."""
    passes = [
        ("script", drop_runs),
        ("program", drop_statements),
        ("program", unwrap_blocks),
        ("program", simplify_brackets),
    ]
    while True:
        before = case
        for part, reduce in passes:
            text = reduce(getattr(case, part), lambda text: still_differs(replace(case, **{part: text})))
            case = replace(case, **{part: text})
        if case == before:
            return case


def drop_runs(text, accepts):
    """Tries to drop halves, then quarters, and so on down to single lines."""
    lines = text.splitlines(keepends=True)
    size = len(lines)
    while size := size // 2:
        for start in reversed(range(0, len(lines), size)):
            if accepts("".join(shorter := lines[:start] + lines[start + size:])):
                lines = shorter
    return "".join(lines)


def nesting(line):
    return sum(map(line.count, OPENERS)) - sum(map(line.count, CLOSERS))


def statement_end(lines, start):
    """The line after the statement or declaration that begins at `start`."""
    depth = 0
    for end in range(start, len(lines)):
        depth += nesting(lines[end])
        if depth <= 0:
            return end + 1
    return len(lines)


def drop_statements(text, accepts):
    """Outer ones first; and later ones first, since they use the earlier ones."""
    lines = text.splitlines(keepends=True)
    for indent in range(0, 12, 2):
        for start in reversed(range(len(lines))):
            if re.match(" " * indent + r"[^ }]", lines[start]):
                if accepts("".join(shorter := lines[:start] + lines[statement_end(lines, start):])):
                    lines = shorter
    return "".join(lines)


def unwrap_blocks(text, accepts):
    lines = text.splitlines(keepends=True)
    for start in reversed(range(len(lines))):
        if re.match(r" +(if|for|repeat) .*\{$", lines[start]):
            end = statement_end(lines, start)
            body = [line.removeprefix("  ") for line in lines[start + 1:end - 1] if "} else" not in line]
            if accepts("".join(shorter := lines[:start] + body + lines[end:])):
                lines = shorter
    return "".join(lines)


def bracket_end(text, start):
    depth = 0
    for end in range(text.index("(", start), len(text)):
        depth += (text[end] == "(") - (text[end] == ")")
        if depth == 0:
            return end + 1
    return len(text)


def simplify_brackets(text, accepts):
    """Puts a literal, or one of its own parts, in the place of a call or bracket inside a body."""
    group = re.compile(r"(?<![\w.])\w*\(")
    position = 0
    while found := group.search(text, position):
        start, position = found.start(), found.end()
        if text[text.rfind("\n", 0, start) + 1] != " ":
            continue
        end = bracket_end(text, start)
        parts = [
            text[inner.start():bracket_end(text, inner.start())] for inner in group.finditer(text, position, end)
        ]
        for simpler in ["1", "true", *parts[:2], *re.findall(r"\b[gpv]\d+(?:\.\w+)?", text[start:end])[:2]]:
            if accepts(shorter := text[:start] + simpler + text[end:]):
                text, position = shorter, start
                break
    return text
