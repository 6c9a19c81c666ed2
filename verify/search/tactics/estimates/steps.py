"""Plans that the estimates share: put bounds in, solve for a part, and pass to a more general claim."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import ZERO, add, call, compare, mul, variables_of
from verify.kernel.rules.estimates import Path
from verify.kernel.rules.theorems import instance_of
from verify.search.plans import EVIDENT, OPEN, By, Open, Plan

from .goal import Inequality, Place

ROUTINE = Open(routine=True)
SAME = By("identity")
_NEEDS_A_SIGN = (("log", 0), ("sqrt", 0), ("pow", 0), ("div", 1))


class Bound(NamedTuple):
    """A term to put at a place, and how to show that it is a bound."""

    place: Place
    value: Expr
    proof: Plan
    sharp: bool = False


class Move(NamedTuple):
    """A plan that is worked out only if its turn comes. The lowest `rank` goes first."""

    rank: float
    plan: Callable[[], By | None]


def by_rank(moves: Iterable[Move]) -> Iterator[By]:
    return filter(None, (move.plan() for move in sorted(moves, key=lambda move: move.rank)))


def after(show: Expr, bounds: Iterable[Bound]) -> Expr:
    for bound in bounds:
        show = bound.place.put(show, bound.value)
    return show


def estimating(bounds: Sequence[Bound], then: Plan = OPEN, aside: Plan = ROUTINE) -> By:
    """Put in each bound in turn. No place may lie inside another. `aside` proves the signs that it takes."""
    for (node, side, path, _), value, proof, sharp in reversed(bounds):
        then = By("estimate", node, value, side, path, sharp, then=(proof, aside, then))
    assert isinstance(then, By)
    return then


def if_true(goal: Inequality, bounds: Sequence[Bound]) -> By | None:
    """The estimates, if what they leave seems true. A strict claim may owe its strictness to the last."""
    show = after(goal.show, bounds)
    if goal.plausible(show):
        return _keeping_signs(goal, bounds, estimating(bounds))
    place, value, proof, _ = bounds[-1]
    strictly = compare(place.node, "<" if place.above else ">", value)
    if goal.strict and may_hold(goal, show) and goal.plausible(strictly):
        return estimating([*bounds[:-1], Bound(place, value, proof if proof is EVIDENT else OPEN, True)])
    return None


def _keeping_signs(goal: Inequality, bounds: Sequence[Bound], plan: By) -> By:
    """The argument of a log or a root stays positive if it grows. Later that may be hard to see."""
    show, raised = after(goal.show, bounds), {}
    for place, *_ in bounds:
        above = place.above
        steps = zip(place.ancestors(goal.show), place.ancestors(show), place.path, strict=True)
        for depth, (old, new, (i, rises)) in reversed(list(enumerate(steps, 1))):
            if above and (old.op, i) in _NEEDS_A_SIGN and not (old.op == "pow" and old.args[1].op == "num"):
                raised[depth, place.side, place.path[:depth]] = old.args[i], new.args[i]
            above = above == rises
    for (depth, side, path), (old, new) in sorted(raised.items(), key=lambda item: item[0]):
        formula = compare(new, ">" if goal.plausible(compare(old, ">")) else ">=")
        if not goal.is_evident(formula):
            back = [
                Bound(Place(value, 0, place.path[depth:], False), place.node, _turned(place, value, proof))
                for place, value, proof, _ in bounds
                if (place.side, place.path[:depth]) == (side, path)
            ]
            plan = By("cut", formula, then=(estimating(back, ROUTINE), plan))
    return plan


def _turned(place: Place, value: Expr, proof: Plan) -> By:
    return By("cut", compare(place.node, "<=" if place.above else ">=", value), then=(proof, EVIDENT))


def may_hold(goal: Inequality, show: Expr) -> bool:
    """Whether it seems true, but perhaps for being strict."""
    return goal.plausible(call(show.op[0] + "=", *show.args))


def inverse(goal: Inequality, formula: Expr, place: Place, target: Expr) -> tuple[Expr, Path] | None:
    """The value of the place's node at which its side is `target`, and the path to `target` in it."""
    side = goal.sampled_side
    path: Path = ()
    for node, (i, rises) in zip(place.ancestors(formula), place.path, strict=True):
        others = [*node.args[:i], *node.args[i + 1 :]]
        step: Path = ((0, rises),)
        needs_size = (node.op, i) in (("div", 1), ("pow", 0), ("pow", 1), ("sqrt", 0), ("exp", 0))
        if needs_size and (target == ZERO or side(target) != side(node)):
            return None
        match node.op, i:
            case "add", _:
                target = call("add", target, -add(others))
            case "neg", _:
                target = call("neg", target)
            case "mul", _:
                target = call("div", target, mul(others))
            case "div", 0:
                target = call("mul", target, others[0])
            case "div", 1:
                target, step = call("div", others[0], target), ((1, rises),)
            case "pow", 0:
                target = call("pow", target, 1 / (others[0].rational or others[0]))
            case "pow", 1:
                target, step = call("log", target) / call("log", others[0]), (*step, (0, True))
            case "sqrt", _:
                target = call("pow", target, 2)
            case "exp" | "log", _:
                target = call("log" if node.op == "exp" else "exp", target)
            case _:
                return None
        path = (*step, *path)
    return (target, path) if goal.seems_defined(target) else None


def solved(goal: Inequality, hypothesis: Expr, place: Place) -> tuple[Expr, Plan] | None:
    """The bound that a hypothesis puts on one of its parts, and its proof."""
    own, other = hypothesis.args[place.side], hypothesis.args[1 - place.side]
    if not place.path:
        return other, EVIDENT
    if not (found := inverse(goal, hypothesis, place, other)):
        return None
    value, path = found
    return value, estimating([Bound(Place(other, 1, path, False), own, EVIDENT)], SAME)


def specialising(general: Claim, values: Mapping[Expr, Expr], then: Plan = ROUTINE, first: Plan = OPEN) -> By:
    """Prove `general` by `first`, and the goal by `then` from its instance. Other variables stay."""
    named = tuple((x.value, values.get(x, x)) for x in variables_of(general.formulas))
    needed, _ = instance_of(general, named)
    return By("specialise", general.given, general.show, named, then=(first, *[ROUTINE] * len(needed), then))
