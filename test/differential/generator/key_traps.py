"""Traps for the indexes behind patterns that give several keys of a relation, but not all."""

from .affine import AffineSteps
from .model import BOOL, INT, OBJECT
from .statements import braced


class KeyTraps(AffineSteps):
    def near_key(self, key, anchor, counter=None):
        """A value that some facts are likely to have. With a counter, it differs from one iteration to the next."""
        dice, type_ = self.dice, key.type
        if not counter:
            return anchor.text if dice.chance(0.85) else self.key(key, 0)
        if type_.kind == "ref":
            return f"pick_{(dice.choice(self.rules.kinds) if type_ == OBJECT else type_).name}({counter.text} * 2)"
        if type_.kind == "enum":
            return f"({counter.text} % {len(type_.members)}) as {type_.name}"
        if type_ == BOOL:
            return f"{counter.text} % 2 == 0"
        if type_.bounds:
            return f"{counter.text} % {type_.bounds[1] + 1}"
        return f"{counter.text} * {dice.choice([1, 1, -1, 2**32, 2**56])}"

    def partial_keys(self):
        """Walks, counts and erases the facts that share some keys with one fact, while others join and leave them."""
        dice, rules = self.dice, self.rules
        relation = rules.wide_relation
        keys, subject = relation.keys, self.parameter(relation.type)
        anchors = [self.variable(key.type.plain) for key in keys]
        shapes = [dice.sample(range(len(keys)), dice.randint(2, len(keys) - 1)) for _ in range(dice.randint(1, 2))]
        shapes += [[dice.randrange(len(keys))]] * dice.chance(0.3)
        total, field = self.number_globals()[0].text, relation.fields[0].text

        def pattern():
            given = dice.choice(shapes)
            return self.call(
                relation.name, *(self.near_key(key, anchors[at]) if at in given else "_" for at, key in enumerate(keys))
            )

        def sibling(counter):
            self.grown.add(relation.name)
            self.spend(10 + rules.population)
            given = dice.choice(shapes)
            values = [
                self.near_key(key, anchors[at], None if at in given and dice.chance(0.8) else counter)
                for at, key in enumerate(keys)
            ]
            locals_ = [self.variable(key.type).text for key in keys]
            live = [local for local, key in zip(locals_, keys) if key.type.kind == "ref" and not self.risky()]
            return [f"let {local} = {value}" for local, value in zip(locals_, values)] + braced(
                f"if {' and '.join(live) or 'true'}", [f"link {self.call(relation.name, *locals_)}"]
            )

        def links():
            counter = self.variable(INT)
            with self.nested(iterations=40):
                return braced(f"for {counter.text} in 0..{self.count_parameter(40)}", sibling(counter))

        def walk():
            fact, counter = self.variable(relation.type, live=True), self.variable(INT)
            head = f"for {fact.text} in {pattern()}"
            with self.nested(fact, iterations=20, in_loop=True):
                twists = [
                    lambda: [],
                    self.update,
                    lambda: [f"let {counter.text} = {fact.text}.id % 50", *sibling(counter)],
                    lambda: braced(f"if {fact.text}.id % {dice.randint(1, 3)} == 0", [f"erase {fact.text}"]),
                    lambda: [f"erase first(x for x in {pattern()} where x.id > {fact.text}.id)"],
                    lambda: braced(f"if {fact.text}.id % 4 == 0", erasure()),
                ]
                return braced(head, [f"{total} = ({total} % 9973) * 31 + {fact.text}.id", *dice.choice(twists)()])

        def report():
            self.spend(40)
            forms = ["count({})", "any({})", "first({})", "sum(x.id for x in {})", "argmax(x.%s for x in {})" % field]
            holes = [form.format(pattern()) for form in dice.sample(forms, 2)]
            return ['print "' + " ".join(f"{{{hole}}}" for hole in holes) + '"']

        def erasure():
            objects = [anchor.text for anchor in anchors if anchor.type.kind == "ref"]
            return [f"erase {dice.choice([pattern(), pattern(), subject.text, *objects[:1]])}"]

        def draw():
            return [f"erase random({pattern()})"]

        steps = [(3, links), (3, walk), (2, report), (1.5, erasure), (0.5, draw)]
        lines = [f"let {anchor.text} = {subject.text}.{key.text}" for anchor, key in zip(anchors, keys)]
        lines += links() + [line for _ in range(dice.randint(1, 3)) for line in dice.weighted(steps)()]
        return lines + report() + [f"require {self.parameter(BOOL).text}"] * dice.chance(0.6)
