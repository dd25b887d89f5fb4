"""A console script that plays a generated program, and shows the world after every line that can change it."""

from .literals import chosen_fields, literal
from .model import FIXED, FLOAT, INT, OBJECT, routes
from .scope import BUDGET
from .world import constant_path, poked_places


class Script:
    def __init__(self, rules):
        self.rules = rules
        self.dice = rules.dice

    def reference(self, type_):
        dice, rules = self.dice, self.rules
        position = dice.choice([1, 1, 2, dice.randint(1, 4 * rules.population), dice.randint(1, rules.population)])
        if dice.chance(0.04):
            return dice.choice(["none", f"#{position}"])
        return f"pick_{(dice.choice(rules.object_types) if type_ == OBJECT else type_).name}({position})"

    def argument(self, type_):
        if type_.kind == "ref":
            return self.reference(type_)
        if type_.kind == "array":
            return "[" + ", ".join(self.argument(type_.element) for _ in range(type_.length)) + "]"
        if type_.kind == "record":
            given = [label + self.argument(field.type) for label, field in chosen_fields(self.dice, type_.fields)]
            return f"{type_.name}({', '.join(given)})"
        if type_.bounds and self.dice.chance(0.03):
            return str(type_.bounds[0] - 1)
        return literal(self.rules, type_, risk=0.08)

    def call(self, function):
        arguments = [
            str(self.dice.choice([most, most - 1, self.dice.randint(-1, most), self.dice.randint(0, 9)]))
            if (most := function.counts.get(parameter.text))
            else self.argument(parameter.type)
            for parameter in function.parameters
        ]
        return f"{function.name}({', '.join(arguments)})"

    def poke(self):
        index, (owner, _, _) = self.dice.choice(list(enumerate(poked_places(self.rules))))
        values = [literal(self.rules, type_, risk=0.7) for type_ in (INT, FIXED, FLOAT)]
        if self.dice.chance(0.2):
            values[2] = self.dice.choice(["inf", "-inf", "nan"])
        return f"poke({index}, {self.reference(owner.type) if owner else 'none'}, {', '.join(values)})"

    def repeat(self, function):
        return f":repeat {self.dice.randint(0, max(2, min(400, BUDGET // function.cost)))} {self.call(function)}"

    def reading(self):
        rules, dice = self.rules, self.dice
        object_type = dice.choice(rules.object_types)
        whole = dice.choice(rules.formulas + rules.constants + rules.globals[-4:])
        return dice.choice(
            [
                whole.text + constant_path(dice, dice.choice(routes(whole.type))[0]),
                f"pick_{object_type.name}(2).{dice.choice(object_type.formulas or object_type.fields).text}",
                *(self.call(function) for function in rules.functions if function.keyword == "fn"),
            ]
        )

    def lines(self):
        dice, rules = self.dice, self.rules
        public = [function for function in rules.functions if function.keyword in ("transaction", "action")]
        repeatable = dice.sample(public, 1) + [function for function in public if not function.parameters][:1]
        moves = [
            (14, lambda: self.call(dice.choice(public))),
            (1.5, lambda: self.repeat(dice.choice(repeatable))),
            (1.5, self.reading),
            (0.3, lambda: ":moves"),
            (0.5, lambda: f"cull({dice.randint(2, 9)}, {literal(rules, INT, risk=1)})"),
            (0.3, lambda: f"populate({dice.randint(1, rules.population)})"),
            (0.3, lambda: ":save world.{0}\n:load world.{0}".format(dice.choice(["json", "save"]))),
        ]
        lines = [f"populate({rules.population})", ":snapshot"]
        # Each round starts from an ordinary world, since one extreme value can make every later call fault.
        for round_ in range(6):
            lines += [self.poke() for _ in range(dice.randint(0, 3) if round_ else 0)]
            for _ in range(dice.randint(5, 10)):
                lines += [*dice.weighted(moves)().split("\n"), ":hash"]
            lines.append(":restore" if round_ < 5 else ":dump")
        return lines
