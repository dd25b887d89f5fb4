"""Writes programs that are large in one direction each."""

from pathlib import Path


def write(name, *lines):
    Path(f"{name}.rel").write_text("\n".join(["global gold = 0", *lines, ""]))


write("ifs", "transaction go(x: int) {", *(f"if x == {i} {{ gold += {3 * i}; return }}" for i in range(1000)), "}")
write(
    "rooms",
    "kind Room {}\nrelation door(from: Room, to: Room) { cost: int }\nformula length = sum(d.cost for d in door)",
    *(f"global r{i} = spawn Room" for i in range(300)),
    "init {",
    *(f"link door(r{i}, r{i * 7 % 300}, {i})" for i in range(300)),
    "}",
)
write(
    "tries",
    *(f"global s{i}: [int; 8]" for i in range(16)),
    "transaction pay(x: int) {",
    *(f"s{i}[x % 8] += 1" for i in range(16)),
    "gold += 1; require gold <= 100 }",
    "transaction go(x: int) {",
    *(f"try pay(x + {i})" for i in range(200)),
    "}",
)
write(
    "chain",
    "fn f0(x: int) = x",
    *(
        f"fn f{i}(x: int) -> int {{ var a = [x; 128]; a[x % 128] += 1; return f{i - 1}(max(a)) }}"
        for i in range(1, 151)
    ),
    "transaction go(x: int) { gold = f150(x) }",
)
write(
    "kinds",
    *(
        f"kind K{i} {{ a: int, b: int }}\n"
        f"transaction make{i}(n: int) {{ spawn K{i}(n, gold) }}\n"
        f"transaction step{i}() {{ for k in K{i} {{ k.a += k.b * {i}; if k.a > 99 {{ gold += k.a; erase k }} }} }}"
        for i in range(40)
    ),
)
