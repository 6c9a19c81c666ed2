"""Case splits: at kinks, at a power's zero base, on alternatives among the hypotheses, and on signs."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from verify.claims import Expr
from verify.claims.expr import call, compare, term

from ..goal import Goal
from ..plans import EVIDENT, By, Open

_FEW_STEPS = 12


def split(goal: Goal) -> Iterator[By]:
    for formula in (goal.show, *goal.given):
        for node in formula.subterms:
            if node.variables and (plan := _at(goal, node)):
                yield plan
                return
    for hypothesis in goal.given if not goal.is_algebraic else ():
        if hypothesis.op == "or":
            yield By(
                "cases",
                hypothesis.args[0],
                then=(_without(goal, hypothesis, True), _without(goal, hypothesis, False)),
            )
            return
        if hypothesis.op == "!=" and hypothesis in goal.differences:
            ratio = goal.differences[hypothesis]
            if goal.algebra.sign(ratio) >= {-1, 1} and not goal.transcendence(ratio):
                yield By("cases", compare(hypothesis.args[0], ">=", hypothesis.args[1]), commit=True)


def _without(goal: Goal, alternatives: Expr, first: bool) -> By:
    """Go on with the first alternative, or else with the others."""
    rest = (
        alternatives.args[1] if len(alternatives.args) == 2 else alternatives.with_args(alternatives.args[1:])
    )
    chosen = alternatives.args[0] if first else rest
    kept = (*(f for f in goal.given if f != alternatives), chosen)
    return By("cut", chosen, then=(By("polynomial"), By("restate", kept)))


def _at(goal: Goal, node: Expr) -> By | None:
    def put(value: Expr) -> By:
        """If the goal seems true with this value everywhere, forget the case that led to it."""
        general = not goal.is_algebraic and all(node not in f.subterms for f in goal.given)
        forget = general and goal.plausible(goal.show.replace(node, value))
        then = By("restate", goal.claim.given) if forget else Open()
        return By("replace", node, value, then=(EVIDENT, then), commit=True)

    def either(condition: Expr, opposite: Expr, then: By, otherwise: By) -> By:
        if goal.is_evident(condition) or goal.is_evident(opposite):
            return then if goal.is_evident(condition) else otherwise
        return By("cases", condition, then=(then, otherwise), commit=True)

    match node.op, node.args:
        case "abs", [u]:
            return either(compare(u, ">="), compare(u, "<="), put(u), put(-u))
        case "min" | "max", [u, v]:
            first, second = (u, v) if node.op == "max" else (v, u)
            return either(compare(u, ">=", v), compare(u, "<=", v), put(first), put(second))
        case "min" | "max", [u, v, *rest]:
            return put(call(node.op, call(node.op, u, v), *rest))
        case "sign", [u]:
            below = either(compare(u, "<"), compare(u, ">="), put(term(-1)), put(term(0)))
            return either(compare(u, ">"), compare(u, "<="), put(term(1)), below)
        case "floor" | "ceil", [u]:
            return _step(goal, node, u, put)
    return None


def _step(goal: Goal, node: Expr, u: Expr, put: Callable[[Expr], By]) -> By | None:
    value = goal.algebra.normal(node)
    if value.constant is not None:
        return put(term(value.constant))
    lo, hi = goal.algebra.range(goal.algebra.normal(u))
    if not hi - lo < _FEW_STEPS:
        return None
    middle = int(((lo.floor() + hi.floor() + 1) / 2).floor().unique_fmpz())
    for condition in (compare(u, "<", middle), compare(u, "<=", middle)):
        if goal.algebra.truth(condition) is None:
            return By("cases", condition, commit=True)
    return None


def zero_base(goal: Goal) -> Iterator[By]:
    """A real power is an exp only where its base is positive."""
    for node in (node for formula in (goal.show, *goal.given) for node in formula.subterms):
        if node.op == "pow" and node.args[1].rational is None and (plan := _power(goal, *node.args)):
            yield plan
            return


def _power(goal: Goal, base: Expr, exponent: Expr) -> By | None:
    possible = goal.algebra.sign_of(base)
    if possible == {0}:
        undecided = goal.algebra.truth(compare(exponent, "==")) is None
        return By("cases", compare(exponent, "=="), commit=True) if undecided else None
    return (
        By("cases", compare(base, ">" if 1 in possible else "<"), commit=True) if len(possible) > 1 else None
    )


def signs(goal: Goal) -> Iterator[By]:
    """Last resort: the sign of a variable, or the order of two."""
    reals = [v for v in goal.show.variables if v.op != "vec"]
    if goal.is_algebraic or len(reals) > 4:
        return
    for x in reals:
        for pivot in (term(0), term(1), *(y for y in reals if str(y) < str(x))):
            if not goal.sampled_side(x - pivot):
                yield By("cases", compare(x, ">=", pivot), then=Open(1))
