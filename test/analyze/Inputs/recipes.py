"""Prints a crafting game:  recipes.py COUNT [SLIP].  Each keeps mass, but the one at SLIP gives one too many."""

import sys

count = int(sys.argv[1])
slip = int(sys.argv[2]) if len(sys.argv) > 2 else -1
pairs = count // 2
# Each part is made of an ore and of the part before, in runs of ten, and can be melted down to ore again.
masses = [1] + [2 + part % 10 * 2 for part in range(pairs)]
print("enum Item(mass: int) {", *(f"i{item}({mass})" for item, mass in enumerate(masses)), "}", sep="\n")
print("enum Recipe(takes: [Item; 2], amounts: [int; 2], gives: Item, made: int) {")
for recipe in range(2 * pairs):
    part = recipe // 2 + 1
    extra = int(recipe == slip)
    if recipe % 2 == 0:
        print(f"r{recipe}([Item.i0, Item.i{part - 1}], [2, {int(masses[part] > 2)}], Item.i{part}, {1 + extra})")
    else:
        print(f"r{recipe}([Item.i{part}, Item.i0], [1, 0], Item.i0, {masses[part] + extra})")
print(
    """}
global bag: [int; Item]
action craft(r: Recipe, n: 1..=100) {
  for k in 0..2 { require bag[r.takes[k]] >= r.amounts[k] * n; bag[r.takes[k]] -= r.amounts[k] * n }
  bag[r.gives] += r.made * n
}
conserve mass = sum(bag[i] * i.mass for i in Item)"""
)
