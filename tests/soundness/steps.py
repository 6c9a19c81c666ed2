"""Single steps of the kernel. One from a goal that is false on a model must leave a false subgoal."""

from collections import Counter
from contextlib import suppress
from functools import cache, lru_cache
from typing import get_args, get_origin

from verify import library
from verify.claims import Claim, ClaimError, Expr
from verify.claims.expr import INFINITY, RELATIONS, ZERO, call, term, variable
from verify.claims.reading.plain import parse_stored
from verify.claims.sorts import FORMULA
from verify.kernel import Premise, Rejected, Step, replay
from verify.kernel.premises import from_library
from verify.kernel.rules import RULES
from verify.kernel.rules.base import conform
from verify.search.counterexamples import find_counterexample

from . import theories, transcript
from .checks import Fault, attempt, searched
from .evaluator import judging
from .examples import EXAMPLES

#: A stored proof's full budgets last half a minute.
_BUDGETS = {"enclose": 300, "polynomial": 20_000, "subdivide": 20_000}
_USUAL = [INFINITY, -INFINITY, ZERO, term(1), variable("z"), variable("i", "int")]
_LONGEST_PROOF, _LARGEST_GOAL = 150, 400


@cache
def _example(number):
    text, name, *args = EXAMPLES[number]
    goal = Claim.read(**theories.declared(theories.sequent(text)))

    def read(text, _):
        if text == "#":
            return goal.given[0]
        return goal.show.args[0] if text == "@" else parse_stored(text, goal.variables)

    kinds = RULES[name].parameters.values()
    return goal, name, tuple(conform(arg, kind, read) for arg, kind in zip(args, kinds, strict=False))


def steps_of(theorem):
    """(goal, rule, arguments) for each step of a proof."""
    found, pending = [], [theorem]
    while pending:
        found.append(((last := pending.pop()).claim, last.rule.name, last.args))
        pending += last.premises
    return found


@cache
def _steps_of_fact(name):
    fact = library.facts()[name]
    return steps_of(replay(fact.claim, fact.stored["proof"]))


@cache
def _facts_that_use(rule):
    proofs = {name: fact.stored.get("proof", ()) for name, fact in library.facts().items()}
    found = [name for name, proof in proofs.items() if any(line[0] == rule for line in proof)]
    found.sort(key=lambda name: len(proofs[name]))
    return found[:2] + [name for name in found[2:] if len(proofs[name]) < _LONGEST_PROOF]


def sound_step(rng, rule, variety=None):
    """From an example, or from a proof in the library: one of the `variety` shortest, if that is given."""
    examples = [number for number, example in enumerate(EXAMPLES) if example[1] == rule]
    source = rng.choice(rng.choice([examples, []]) or [*examples, *_facts_that_use(rule)][:variety])
    if isinstance(source, int):
        return _example(source)
    found = sorted((s for s in _steps_of_fact(source) if s[1] == rule), key=lambda s: _size(s[0]))
    return rng.choice(found[:1] + [step for step in found[1:] if _size(step[0]) < _LARGEST_GOAL])


def _size(goal):
    return sum(formula.size for formula in goal.formulas)


def _nodes(value):
    if isinstance(value, tuple):
        return [node for part in value for node in _nodes(part)]
    return list(value.walk()) if isinstance(value, Expr) else []


def _swapped(value, old, new):
    """With no care for binders, so that variables are captured."""
    if isinstance(value, tuple):
        return tuple(_swapped(part, old, new) for part in value)
    if not isinstance(value, Expr):
        return value
    return new if value == old else value.with_args(_swapped(value.args, old, new))


def _near(rng, old, nodes):
    """A slip for a term or a formula."""
    others = [node for node in nodes if node.sort.widened == old.sort.widened and node != old]
    options = rng.sample(others, min(2, len(others)))
    if old.op in RELATIONS:
        options += [Expr(op, old.args) for op in rng.sample(RELATIONS, 4) if op != old.op]
    if old.is_variable:
        options += [variable(old.value, old.sort.widened, random=rng.random() < 0.5)]
    if old.is_scalar:
        options += [
            old + 1,
            old - 1,
            -old,
            1 / old,
            ZERO,
            old / 2,
            call(rng.choice(["sqrt", "floor", "abs"]), old),
        ]
    elif old.sort.is_linear:
        options += [-old, 2 * old, call("transpose", old)]
    return rng.choice(options or [old])


def tampered(rng, goal, name, args):
    """The step with a hypothesis lost, or a slip in the goal, in the arguments, or in both alike."""
    given, show, kind = goal.hypotheses, goal.show, rng.random()
    nodes = _nodes((*goal.formulas, args))
    if given and kind < 0.3:
        kept = rng.choice([1, 0.5])
        lost = rng.choice(given)
        return Claim(tuple(h for h in given if h != lost and rng.random() < kept), show), name, args
    if args and kind < 0.45:
        place = rng.randrange(len(args))
        new = argument(rng, [*RULES[name].parameters.values()][place], goal)
        return goal, name, (*args[:place], new, *args[place + 1 :])
    old = rng.choice(_nodes(rng.choice([(show,), (show, args), goal.formulas])))
    new = _near(rng, old, nodes)
    if kind < 0.8:
        given = _swapped(given, old, new) if rng.random() < 0.6 else given
        args = _swapped(args, old, new)
    return Claim(given, _swapped(show, old, new)), name, args


@lru_cache(maxsize=4)
def _parts(goal):
    nodes = _nodes(goal.formulas)
    return [node for node in nodes if node.is_binder or node.op == "piecewise"], goal.hypotheses, nodes


def argument(rng, kind, goal):
    """A random one of this type, most often a part of the goal."""
    details, pools = get_args(kind), _parts(goal)
    nodes = pools[-1]
    if get_origin(kind) is tuple:
        kinds = details[:1] * rng.choice([0, 1, 1, 2]) if details[-1] is ... else details
        return tuple(argument(rng, entry, goal) for entry in kinds)
    if kind is str:
        names = [v.value for v in goal.variables] or ["z"]
        return rng.choice(rng.choice([names, names, [rng.choice(nodes).op], ["z", "<=", ">=", "=="]]))
    if not details:
        return rng.choice([True, False] if kind is bool else [-1, 0, 1, 2, 3])
    if details[0] is Premise:
        return from_library(rng.choice([name for name, f in library.facts().items() if f.trusts is not None]))
    for _ in range(12):
        node = rng.choice(rng.choice([*pools, nodes, _USUAL]) or nodes)
        if details[1](node := _near(rng, node, nodes) if rng.random() < 0.15 else node):
            break
    return node


def subgoals_of(goal, name, args):
    if any(formula.sort != FORMULA for formula in goal.formulas):
        return None
    with suppress(Rejected, ClaimError):
        return Step(goal, name, *args, **({"budget": _BUDGETS[name]} if name in _BUDGETS else {})).subgoals
    return None


def judged(rng, goal, name, args, seconds):
    """What became of the step. Raises Fault."""
    if (subgoals := subgoals_of(goal, name, args)) is None:
        return "step rejected"
    table, *parts = transcript.tables(goal, *subgoals)
    if (model := judging.counterexample(rng, table, 3)) is None:
        return "step from a goal with no counterexample"
    seen = Counter()
    for count, start in ((1, model), (12, model), (25, None)):
        for pair in (pair for part in parts[::-1] for pair in judging.models(rng, part, count, start=start)):
            seen[judging.look(*pair, fuel=4000)] += 1
            if "fails" in seen:
                return "step from a false goal to a false subgoal"
            if seen["unsure"] > 3:
                break
    if any(searched(find_counterexample, subgoal, 0, 0) for subgoal in subgoals):
        return "step from a false goal to a false subgoal"
    step = f"{name}{args} on {goal}, which fails at {model}"
    if all(attempt(subgoal, 5 * seconds) for subgoal in subgoals):
        raise Fault(f"each subgoal is proved after {step}")
    return "step from a false goal, " + (
        "beyond the evaluator" if seen.keys() - {"holds", "outside"} else "UNEXPLAINED"
    )
