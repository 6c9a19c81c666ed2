"""The ways to write a goal's gap before differentiating it, simplest derivative first."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from verify.claims import Expr
from verify.kernel import Rejected
from verify.kernel.calculus import derivative, is_continuous
from verify.kernel.ratio import Ratio, by_powers
from verify.kernel.special import SPECIAL
from verify.search.goal import Goal

_MOST_VARIABLES = 5


class Difficulty(NamedTuple):
    functions: int
    variables: int
    terms: int


class Slope(NamedTuple):
    """The gap is `factor` times `rest`, whose derivative in `x` is `slope`, with the sign of `core`."""

    x: Expr
    factor: Expr
    rest: Expr
    slope: Expr
    core: Ratio
    difficulty: Difficulty


def slopes(goal: Goal) -> list[Slope]:
    variables = [x for x in goal.show.variables if x.op != "vec"]
    if not goal.is_inequality or goal.ratio.constant is not None or len(variables) > _MOST_VARIABLES:
        return []
    found: list[Slope] = []
    for x in variables:
        distinct: dict[frozenset[tuple[Ratio, int]], Ratio] = {}
        for divisor in _divisors(goal, x):
            moving = (part for part in (goal.ratio / divisor).factors if x in goal.variables_in(part[0]))
            distinct.setdefault(frozenset(moving), divisor)
        for divisor in (divisor for moving, divisor in distinct.items() if moving):
            with suppress(Rejected):
                found += _divided(goal, x, divisor)
    return sorted(found, key=lambda form: form.difficulty)


def _divisors(goal: Goal, x: Expr) -> Iterator[Ratio]:
    """Nothing; the factors of known sign; and what leaves a log, or the terms in one exp, standing alone."""
    algebra, core, known = goal.algebra, goal.core, goal.ratio / goal.core
    yield algebra.one
    yield known
    for index in core.generators:
        atom = algebra.atoms[index]
        if atom.op in ("exp", "log", "atan", "asin", *SPECIAL) and x in atom.expr.variables:
            parts = by_powers(core.top, index)
            for power in sorted(parts, reverse=True) if atom.op == "exp" else [max(parts)]:
                scale = known * algebra.gen(index) ** power if atom.op == "exp" else known
                if side := goal.sampled_side(algebra.expr(parts[power])):
                    yield scale * parts[power] * side
                yield scale


def _divided(goal: Goal, x: Expr, divisor: Ratio) -> Iterator[Slope]:
    as_written = divisor.constant == 1 and is_continuous(goal.gap, x)
    rest = goal.gap if as_written else goal.written(goal.ratio / divisor)
    if is_continuous(rest, x):
        slope = derivative(rest, x)
        core = goal.core_of(goal.algebra.normal(slope))
        parts = (
            Difficulty(goal.transcendence(f), len(goal.variables_in(f)), len(f.top)) for f, _ in core.factors
        )
        yield Slope(x, goal.written(divisor), rest, slope, core, max(parts, default=Difficulty(0, 0, 0)))
