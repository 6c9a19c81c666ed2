"""Differentiate and anchor: a gap that grows away from a point where it is not negative."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import INFINITY, ONE, ZERO, compare, variable
from verify.kernel import Rejected
from verify.kernel.calculus import derivative, is_continuous
from verify.kernel.ratio import Ratio, by_powers

from ..goal import Bound, Goal
from ..plans import By, Open, Plan
from ..solving import zeros

_MOST_PLANS = 5
_MOST_VARIABLES = 5


class Form(NamedTuple):
    """The goal's gap is `factor` times `rest`, and `slope` is the derivative of `rest` in `x`."""

    x: Expr
    factor: Expr
    rest: Expr
    slope: Expr
    #: The slope's transcendental atoms, variables and terms, once factors of evident sign are dropped.
    difficulty: tuple[int, int, int]
    core: Ratio


def _divisors(goal: Goal, x: Expr) -> Iterator[Ratio]:
    """Factors whose removal may leave a simpler derivative: that of a log, or all but the terms in one exp."""
    algebra, core = goal.algebra, goal.core
    yield algebra.one
    yield goal.ratio / core
    for index in core.generators:
        atom = algebra.atoms[index]
        if atom.op in ("exp", "log", "atan", "asin") and x in atom.expr.variables:
            parts = by_powers(core.top, index)
            for power in sorted(parts, reverse=True) if atom.op == "exp" else [max(parts)]:
                scale = algebra.gen(index) ** power if atom.op == "exp" else algebra.one
                side = goal.sampled_side(algebra.expr(parts[power]))
                yield goal.ratio / core * scale * (parts[power] * side if side else 1)
                yield goal.ratio / core * scale


def _forms(goal: Goal) -> list[Form]:
    algebra, found = goal.algebra, []
    variables = [x for x in goal.gap.variables if x.op != "vec"]
    if not goal.is_inequality or goal.ratio.constant is not None or len(variables) > _MOST_VARIABLES:
        return []
    for x in variables:
        seen = set()
        for divisor in _divisors(goal, x):
            ratio = goal.ratio / divisor
            if x not in goal.variables_in(ratio) or (key := _without_constants(goal, ratio, x)) in seen:
                continue
            seen.add(key)
            rest = goal.gap if divisor == algebra.one and is_continuous(goal.gap, x) else goal.written(ratio)
            with suppress(Rejected):
                slope = derivative(rest, x)
                core = goal.core_of(algebra.normal(slope))
                difficulty = goal.transcendence(core), len(goal.variables_in(core)), len(core.top)
                if is_continuous(rest, x):
                    found.append(
                        Form(
                            x,
                            goal.written(divisor),
                            rest,
                            slope,
                            _hardest_factor(goal, core) or difficulty,
                            core,
                        )
                    )
    return sorted(found, key=lambda form: form.difficulty)


def _without_constants(goal: Goal, ratio: Ratio, x: Expr) -> frozenset[tuple[Ratio, int]]:
    return frozenset((factor, n) for factor, n in ratio.factors if x in goal.variables_in(factor))


def _hardest_factor(goal: Goal, core: Ratio) -> tuple[int, int, int] | None:
    parts = [] if core.constant is not None else [f for f, _ in core.factors]
    return max(((goal.transcendence(f), len(goal.variables_in(f)), len(f.top)) for f in parts), default=None)


def _cost(goal: Goal, form: Form) -> int:
    """Free if the slope is algebraic or has lost a variable."""
    transcendence, variables, _ = form.difficulty
    simpler = not transcendence or variables < len(goal.variables_in(goal.core))
    return int(not simpler or not goal.transcendence(goal.core))


def _anchored(goal: Goal, form: Form, bounds: list[Bound]) -> Iterator[By]:
    """Plans that move `x` from one of its bounds, or from infinity, over a region where the slope has one sign."""
    x, real = form.x, variable(form.x.value)
    fixed = [f for f in goal.given if x not in f.variables]
    others = [f for f in goal.given if x in f.variables and f not in [b.hypothesis for b in bounds]]
    for above in (True, False):
        far = [b.formula(x, True) for b in bounds if b.above != above]
        for anchor in [b for b in bounds if b.above == above] or [None]:
            near = [anchor.formula(x, True)] if anchor else []
            for region in dict.fromkeys([(*near, *far), (*near, *far, *others)]):
                free = Claim((*fixed, *region), compare(form.slope, ">=" if above else "<="))
                if goal.related(free.substitute({x: real})).holds_on_sample:
                    yield from _from_anchor(goal, form, anchor, above, region)
                    break


def _from_anchor(
    goal: Goal, form: Form, anchor: Bound | None, above: bool, region: tuple[Expr, ...]
) -> Iterator[By]:
    point = anchor.value if anchor else -INFINITY if above else INFINITY
    start = compare(form.rest.substitute({form.x: point}), ">=") if anchor else None
    if start is not None and not goal.plausible(compare(start.args[0], "==", start.args[0])):
        start = None
    if start is not None and not goal.plausible(start):
        return
    beyond = anchor is None or anchor.strict
    steepness = [False]
    if goal.strict:
        steepness = (
            [False]
            if start is not None and goal.plausible(compare(start.args[0], ">"))
            else [True, False][: 2 - bool(start)]
        )
    for steep in steepness:
        parts = Open(), Open(), Open(), Open(), Open(_cost(goal, form))
        plan: Plan = By("monotone", form.x, point, above, region, start is None, steep, then=parts)
        if anchor and not beyond and (steep or start is None):
            plan = By("cases", anchor.formula(form.x, True), then=(plan, Open()))
        yield plan if form.rest is goal.gap else By("rewrite", form.factor, form.rest, then=plan)  # type: ignore[misc]


def from_an_end(goal: Goal) -> Iterator[By]:
    if goal.is_algebraic and len(goal.show.variables) > 1:
        return
    plans = (plan for form in goal.remember(_forms) for plan in _anchored(goal, form, goal.bounds(form.x)))
    for rank, plan in zip(range(_MOST_PLANS), plans, strict=False):
        plan.level = rank // 2
        yield plan


def from_inside(goal: Goal) -> Iterator[By]:
    """Split where the slope changes sign, and anchor each half."""
    if goal.is_algebraic:
        return
    plans = (plan for form in goal.remember(_forms)[:8] for plan in _split(goal, form))
    for rank, plan in zip(range(_MOST_PLANS), plans, strict=False):
        plan.level = rank // 2
        yield plan


def _split(goal: Goal, form: Form) -> Iterator[By]:
    x = form.x
    neighbours = [y for y in goal.gap.variables if y != x and y.op != "vec"]
    for point in dict.fromkeys([*zeros(goal.algebra, form.core, x), ZERO, ONE, *neighbours]):
        if not goal.plausible(compare(point, "==", point)) or goal.sampled_side(x - point):
            continue
        halves = []
        for above in (True, False):
            condition = compare(x, ">=" if above else "<", point)
            half = goal.related(goal.claim.assuming(condition))
            bounds = [
                Bound(above, point, not above, condition),
                *(b for b in goal.bounds(x) if b.above != above),
            ]
            plan = next(
                _anchored(half, form._replace(rest=half.gap) if form.rest is goal.gap else form, bounds), None
            )
            if plan is None:
                break
            halves.append(plan)
        else:
            yield By("cases", compare(x, ">=", point), then=halves)
            return
