"""Differentiate and anchor: a gap that grows away from a point where it is not negative."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from verify.claims import Claim, Expr
from verify.claims.expr import INFINITY, ONE, ZERO, compare, variable
from verify.search.goal import Bound, Goal
from verify.search.plans import OPEN, By, Open
from verify.search.solving import zeros

from .slopes import Slope, slopes

_MOST_PLANS, _MOST_FORMS = 5, 8


def from_an_end(goal: Goal) -> Iterator[By]:
    """Anchor at a bound of the variable, or at infinity."""
    if not goal.is_algebraic or len(goal.show.variables) == 1:
        yield from _ranked(_from_ends(goal))


def from_inside(goal: Goal) -> Iterator[By]:
    """Split where the slope changes sign, and anchor each half."""
    if not goal.is_algebraic:
        yield from _ranked(_from_splits(goal))


def algebraic(goal: Goal) -> Iterator[By]:
    """Both, for algebraic goals that z3 has had its chance at."""
    if goal.is_algebraic:
        yield from islice(_from_ends(goal), 2)
        yield from islice(_from_splits(goal), 2)


def _ranked(plans: Iterable[By]) -> Iterator[By]:
    return (plan.at(rank // 2) for rank, plan in enumerate(islice(plans, _MOST_PLANS)))


def _from_ends(goal: Goal) -> Iterator[By]:
    return (plan for form in goal.remember(slopes) for plan in _anchored(goal, form, goal.bounds(form.x)))


def _from_splits(goal: Goal) -> Iterator[By]:
    return (plan for form in goal.remember(slopes)[:_MOST_FORMS] for plan in islice(_split(goal, form), 1))


def _split(goal: Goal, form: Slope) -> Iterator[By]:
    x = form.x
    neighbours = [y for y in goal.gap.variables if y != x and y.op != "vec"]
    for point in dict.fromkeys([*zeros(goal.algebra, form.core, x), ZERO, ONE, *neighbours]):
        inside = goal.seems_defined(point) and not goal.sampled_side(x - point)
        if (
            inside
            and (upper := _half(goal, form, point, True))
            and (lower := _half(goal, form, point, False))
        ):
            yield By("cases", compare(x, ">=", point), then=(upper, lower))


def _half(goal: Goal, form: Slope, point: Expr, above: bool) -> By | None:
    condition = compare(form.x, ">=" if above else "<", point)
    bounds = [
        Bound(above, point, not above, condition),
        *(b for b in goal.bounds(form.x) if b.above != above),
    ]
    return next(_anchored(goal.related(goal.claim.assuming(condition)), form, bounds), None)


def _anchored(goal: Goal, form: Slope, bounds: list[Bound]) -> Iterator[By]:
    """Move `x` away from each anchor, if the slope seems to have the right sign on some region."""
    x = form.x
    fixed = [f for f in goal.given if x not in f.variables]
    others = [f for f in goal.given if x in f.variables and f not in [b.hypothesis for b in bounds]]
    for above in (True, False):
        far = [bound.formula(x, strict=True) for bound in bounds if bound.above != above]
        anchors: list[Bound | None] = [bound for bound in bounds if bound.above == above]
        for anchor in anchors or [None]:
            segment = (anchor.formula(x, strict=True), *far) if anchor else tuple(far)
            for region in dict.fromkeys([segment, (*segment, *others)]):
                slope = Claim((*fixed, *region), compare(form.slope, ">=" if above else "<="))
                if goal.related(slope.substitute({x: variable(x.value)})).holds_on_sample:
                    yield from _plans(goal, form, anchor, above, region)
                    break


def _plans(
    goal: Goal, form: Slope, anchor: Bound | None, above: bool, region: tuple[Expr, ...]
) -> Iterator[By]:
    point = anchor.value if anchor else -INFINITY if above else INFINITY
    start = form.rest.substitute({form.x: point})
    by_limit = anchor is None or not goal.seems_defined(start)
    if not (by_limit or goal.plausible(compare(start, ">="))):
        return
    # A strict goal needs a strict anchor, or else a steep slope. Of a limit, sampling cannot tell which.
    choices = [False]
    if goal.strict:
        choices = [True, False] if by_limit else [not goal.plausible(compare(start, ">"))]
    for steep in choices:
        parts = OPEN, OPEN, OPEN, OPEN, Open(_cost(goal, form))
        plan = By("monotone", form.x, point, above, region, by_limit, steep, then=parts)
        if anchor and not anchor.strict and (steep or by_limit):
            plan = By("cases", anchor.formula(form.x, strict=True), then=(plan, OPEN))
        yield plan if form.rest == goal.gap else By("rewrite", form.factor, form.rest, then=plan)


def _cost(goal: Goal, form: Slope) -> int:
    """Free if a transcendental goal's slope is algebraic or has lost a variable."""
    simpler = not form.difficulty.functions or form.difficulty.variables < len(goal.variables_in(goal.core))
    return int(not (simpler and goal.transcendence(goal.core)))
