"""Long waits over objects that have caps of their own and feed shared totals, which may overflow on the way."""

import random

from .program import Case

HEAD = """\
kind Mine { gold: int, rate: int, cap: int, wear: 0..=90000, is_open: bool = true }
global clock = 0
global bank = 0
global store: -500000..=3000000
global tallies: [int; 2]
init {
  for i in 0..9 { spawn Mine(rate: i % 5 - 1, cap: 1000 + i * i * 1777, wear: i * 4000) }
}
transaction set_bank(to: int) { bank = to }
transaction close(m: Mine) { erase m }
"""
OWN_STEPS = [
    "m.gold = min(m.gold + m.rate, m.cap)",
    "if m.gold < m.cap { m.gold += m.rate }",
    "m.gold = clamp(m.gold + m.rate * 3, -70, m.cap)",
    "if m.is_open { m.gold += 2; m.is_open = m.gold < m.cap }",
    "m.wear += 1",
    "m.wear = (m.wear + 1) % 50",
]
SHARED_STEPS = [
    "{total} += m.rate",
    "{total} -= m.gold",
    "if m.gold < m.cap {{ {total} += m.rate }}",
    "if m.is_open {{ {total} += 1 }} else {{ {total} -= 2 }}",
    "{total} += m.gold * 1000000000",
    "if {total} <= 100000 {{ {total} += m.rate }}",
    "require {total} >= -20000",
    "m.gold += {total} % 2",
]
OTHER_STEPS = ["", "", "clock += 1", "clock += 1; require clock < 70000", "bank += 3"]


def generate_idle(seed):
    dice = random.Random(seed)
    steps = dice.sample(OWN_STEPS, dice.randint(1, 2))
    for step in dice.sample(SHARED_STEPS, dice.randint(0, 2)):
        steps.append(step.format(total=dice.choice(["bank", "bank", "store", "tallies[1]"])))
    dice.shuffle(steps)
    joint = dice.choice(["\n      ", "\n    }\n    for m in Mine {\n      "])
    loops = f"for m in Mine {{\n      {joint.join(steps)}\n    }}"
    rules = f"transaction wait(n: int) {{\n  repeat n {{\n    {dice.choice(OTHER_STEPS)}\n    {loops}\n  }}\n}}\n"
    change = dice.choice(["close(#3)", "set_bank(9223372036854700000)", "set_bank(-9223372036854700000)", "wait(7)"])
    calls = [f"wait({dice.randint(32768, 40000)})", change, f"wait({dice.randint(32768, 40000)})"]
    return Case(HEAD + rules, "".join(f"{call}\n:hash\n" for call in calls))
