"""Writes the programs of limits.test into the working folder."""

from collections.abc import Iterable
from pathlib import Path


def write(name: str, *parts: Iterable[str]) -> None:
    Path(f"{name}.rel").write_text("".join(f"{line}\n" for part in parts for line in part))


def formulas(count: int, last: str) -> list[str]:
    return [f"formula f{i} = f{i + 1} + 1" for i in range(count)] + [f"formula f{count} = {last}"]


write("constant_chain", (f"const C{i} = C{i + 1} + 1" for i in range(30_000)), ["const C30000 = 0"])
write("formula_chain", formulas(19_999, "0"))
write(
    "field_chain",
    ["fn last(k0: K0) -> int {"],
    (f"  let k{i + 1} = k{i}.next" for i in range(20_000)),
    ["  return k20000.value", "}"],
    (f"kind K{i} {{ next: K{i + 1} }}" for i in range(20_000)),
    ["kind K20000 { value: int }"],
)
write(
    "late_cycle",
    ["formula first_cell = first(K0)" + ".next" * 20 + ".value"],
    (f"kind K{i} {{ next: K{i + 1} }}" for i in range(20)),
    ["kind K20 { formula value = second_cell }", "formula second_cell = first_cell"],
)
write("too_deep", formulas(20_500, "0"))
write("long_cycle", formulas(4_999, "f0"))
write("high_rank", ["type T0 = int"], (f"type T{i + 1} = [T{i}; 1]" for i in range(300)))
write("long_row", ["global x = 0", f"transaction t() {{ apply [[1; 5000]] to [{', '.join(['x'] * 5000)}] }}"])
write("many_globals", (f"global g{i}: [bool; 16_777_216]" for i in range(20)))
write("long_literal", [f"const LISTS = sum(len([{', '.join(['i'] * 10_000)}]) for i in 0..10_000_000)"])
write("slow", ["const SLOW = sum(len([i; 1_000_000]) for i in 0..1_000_000)"])
write(
    "widest",
    [
        "global x = 1",
        "type _Largest = [[bool; 4096]; 4096]",
        f'test "operands" {{ expect {" + ".join(["x"] * 2000)} == 2000 }}',
        f'test "parentheses" {{ expect {"(1 + " * 198}x{")" * 198} == 199 }}',
        f'test "blocks" {{ {"if x { " * 199}x = 2{" }" * 199}; expect x == 2 }}',
    ],
)
