"""Puts a whole program together: a world, then functions that call only earlier ones."""

from dataclasses import dataclass

from .library import import_math
from .literals import declared_type, scalar_type
from .model import BOOL, DEFAULT_FEATURES, INT, Dice, Function, Rules, Term, int_range
from .scope import BREAK
from .script import Script
from .statements import Statements, braced
from .traps import TRAPS, Traps
from .world import declare_levers, declare_world


@dataclass(frozen=True)
class Case:
    program: str
    script: str


def generate(seed, small=False, features=DEFAULT_FEATURES):
    """A small case has a rule or two, and is about twice as quick to compile."""
    dice = Dice(seed)
    rules = Rules(dice, risk=dice.choice([0.005, 0.02, 0.05]), population=dice.choice([4, 9, 9, 20, 20, 70, 150]))
    # Each program leaves some features out, so that the others meet more often.
    rules.features = frozenset(name for name in sorted(features) if dice.chance(0.8))
    declare_world(rules)
    declare_levers(rules)
    share = 0.25 if small else 1
    # A world that is made for a trap gets it, instead of one of any kind.
    traps = [Traps.partial_keys] * bool(rules.wide_relation and dice.chance(0.4 if small else 0.9))
    if dice.chance(0.06 if small else 0.2):
        import_math(rules)
        traps.append(Traps.library_calls)
    declare_formula(rules)
    if rules.compounds:
        declare_mixed(rules, "fn", result=dice.choice(rules.compounds))
        traps += [Traps.compound_values] * (1 if small else dice.randint(1, 2))
    for trap in traps:
        declare_trap(rules, trap)
    for _ in range(dice.randint(0, 1 if small else 2)):
        declare_mixed(rules, "fn")
    if dice.chance(0.4 * share):
        declare_game(rules)
    for _ in range((dice.randint(0, 1) if small else dice.randint(4, 6)) - len(traps)):
        if dice.chance(0.3 if small else 0.7):
            declare_trap(rules)
        else:
            declare_mixed(rules, dice.choice(["transaction", "transaction", "private transaction"]))
    for probability, declare in [
        (0.12, declare_call_tree),
        (0.3, declare_formula),
        (0.05, declare_conserved),
        (1, declare_trap),
        (0.15, declare_tests),
        (0.3, declare_init),
    ]:
        if probability == 1 or dice.chance(probability * share):
            declare(rules)
    return Case("\n".join(rules.lines).replace(BREAK, "\n        ") + "\n", "\n".join(Script(rules).lines()) + "\n")


def add_function(rules, function, scope, body):
    # A world that grows without bound would outlast the interpreter.
    body = [f"require count({name}) < {6 * rules.population + 300}" for name in sorted(scope.grown)] + body
    parameters = [
        f"{term.text}: {term.type.name}" + "?" * (term.type.kind == "ref" and not term.live)
        for term in function.parameters
    ]
    result = f" -> {function.result.name}" if function.result else ""
    rules.lines += braced(f"{function.keyword} {function.name}({', '.join(parameters)}){result}", body)
    function.cost = scope.cost
    rules.functions.append(function)


def declare_trap(rules, trap=None):
    scope = Traps(rules)
    trap = trap or rules.dice.weighted(TRAPS)
    body = trap(scope)
    add_function(
        rules, Function(rules.name(trap.__name__), "transaction", scope.parameters, counts=scope.counts), scope, body
    )
    if rules.dice.chance(0.7 if trap is Traps.partial_keys else 0.3):
        declare_trial_of(rules, rules.functions[-1])


def declare_trial_of(rules, callee):
    """The same trap where a `can` leaves only its guards, and where a `try` and then its caller have to undo it."""
    scope = Statements(rules)
    scope.spend(2 * callee.cost)
    call = f"{callee.name}({', '.join(term.text for term in callee.parameters)})"
    body = [f"let could = can {call}", 'print "{could}"']
    if rules.dice.chance(0.5):
        body += [f"let did = try {call}", 'print "{did}"', "require chance(0.7)"]
    trial = Function(rules.name("trial"), "transaction", callee.parameters, counts=callee.counts)
    add_function(rules, trial, scope, body)


def declare_mixed(rules, keyword, types=None, result=None):
    """A function of any statements at all."""
    dice = rules.dice
    types = types or [dice.choice([declared_type(rules), rules.kinds[0].type]) for _ in range(dice.randint(0, 3))]
    parameters = [Term(rules.name("p"), type_, live=type_.kind == "ref" and dice.chance(0.8)) for type_ in types]
    has_result = keyword == "fn" or (keyword != "action" and dice.chance(0.4))
    result = result or (dice.choice([INT, declared_type(rules)]) if has_result else None)
    scope = Statements(rules, parameters, pure=keyword == "fn", result=result)
    body = [
        line
        for _ in range(dice.randint(0, 2) if keyword == "fn" else dice.randint(2, 5))
        for line in scope.statement(2)
    ]
    body += [f"return {scope.value(result, 3)}"] if result else []
    add_function(rules, Function(rules.name(keyword[0]), keyword, parameters, result), scope, body)


def declare_formula(rules):
    scope = Statements(rules, pure=True)
    formula = Term(rules.name("cell"), declared_type(rules))
    rules.lines.append(f"formula {formula.text}: {formula.type.name} = {scope.value(formula.type, 3)}")
    formula.cost = scope.cost
    rules.formulas.append(formula)


def declare_game(rules):
    """An action, and the ways for the game to end."""
    dice = rules.dice
    choices = [int_range(0, 2), rules.enums[0], BOOL] + [rules.kinds[0].type] * (rules.population < 50)
    declare_mixed(rules, "action", dice.sample(choices, dice.randint(1, 2)))
    action = rules.functions[-1]
    rules.lines.append(f"end when {rules.globals[0].text} % 11 == 7")
    if dice.chance(0.4) and action.cost < 500 and all(term.type.kind != "ref" for term in action.parameters):
        rules.lines.append(f"end when not can {Script(rules).call(action)} and {rules.globals[1].text} > 5")
        action.cost *= 2
    rules.formulas.append(Term("ended", BOOL, cost=action.cost))


def declare_call_tree(rules):
    """Calls that double at each level, until they are too big to inline."""
    dice = rules.dice
    subject, amount = Term("o", rules.kinds[0].type, live=True), Term("n", INT)
    callee = None
    levels = dice.randint(5, 8)
    for level in range(levels):
        scope = Statements(rules, [subject, amount], result=INT)
        with scope.nested(iterations=2 ** (levels - level)):
            body = scope.update() + (scope.block(2, 0) if level == 0 else [])
        scope.cost >>= levels - level
        if callee:
            call = f"{callee.name}(o, n % 50 + {level})"
            body += [dice.choice(["", "", "try "]) + call, f"return {call} % 1000"]
            scope.spend(2 * callee.cost)
            rules.functions.pop()
        else:
            body.append(f"return {scope.leaf(INT)}")
        callee = Function(rules.name("tree"), "transaction", [subject, amount], INT)
        add_function(rules, callee, scope, body)


def declare_conserved(rules):
    rules.lines += ["global purse = 100", "global bank = 0", "conserve money = purse + bank"]
    add_function(
        rules,
        Function("deposit", "transaction", [Term("n", INT)]),
        Statements(rules),
        ["purse -= n", "require purse >= 0", "bank += n"],
    )


def declare_init(rules):
    number = rules.globals[1].text
    rules.lines += braced("init", [f"{number} = random(0..50)", f'print "start {{{number}}}"'])


def declare_tests(rules):
    dice = rules.dice
    rules.lines.append(
        f"invariant {rules.name('holds')} = {rules.globals[0].text} % 7 != 5 or {rules.globals[1].text} < 0"
    )
    for _ in range(2):
        scope = Statements(rules)
        body = ["populate(4)"] + (scope.transaction_call() or []) + (scope.transaction_call() or [])
        type_ = dice.choice([scalar_type(rules).plain, *rules.compounds[:1]])
        checks = [f"expect {scope.expression(type_, 1)} != {scope.expression(type_, 1)}", f"expect {scope.condition()}"]
        if function := scope.callee(lambda _: True):
            checks.append(f"expect fault {scope.invocation(function, 1)}")
        checks.append("expect fault cull(0, 0)")
        dice.shuffle(checks)
        rules.lines += braced(f'test "{rules.name("case ")}"', body + checks)
