"""A game of any number of kinds, each with the same few rules, for measuring how build time grows."""

KIND = """
kind Unit{k} {{ hp: 0..=1000 = {hp}, gold: int, xp: int, level: 1..=99 = 1, pos: vec2, vel: vec2, foe: Unit{next} }}
transaction hire{k}(x: float, y: float) -> Unit{k} {{
  require bank >= {cost}, "it costs {cost}, and the bank has {{bank}}"
  bank -= {cost}
  return spawn Unit{k}(gold: {cost}, pos: [x, y])
}}
transaction strike{k}(a: Unit{k}, b: Unit{next}) {{
  require a.hp > 0 and b.hp > 0, "one of them is dead"
  let harm = max(1, a.level * 3 + a.xp / 100 - b.level)
  b.hp = max(0, b.hp - harm)
  a.xp += harm
  a.foe = b
  if a.xp > a.level * 100 and a.level < 99 {{ a.level += 1 }}
  if b.hp == 0 {{ a.gold += b.gold / 2; bank += b.gold - b.gold / 2; emit Fell(b); erase b }}
}}
transaction march{k}() {{
  for u in Unit{k} {{
    u.pos += u.vel
    if u.hp < {hp} {{ u.hp += 1 }}
    if u.gold > {cost} {{ u.gold -= 1; bank += 1 }}
  }}
}}"""


def game_of(kinds: int) -> str:
    rules = [KIND.format(k=k, next=(k + 1) % kinds, hp=100 + k * 37 % 800, cost=5 + k % 45) for k in range(kinds)]
    marches = [f"march{k}()" for k in range(kinds)]
    return "\n".join(
        ["global bank = 1000000", "event Fell(who: object)", *rules, "transaction tick() {", *marches, "}"]
    )
