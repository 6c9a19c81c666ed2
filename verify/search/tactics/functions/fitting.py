"""Find the weight of a square in a potential: in floats at a few settings, and then as a formula."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

import numpy as np

from verify.claims import Expr
from verify.claims.expr import ZERO, mul, term
from verify.kernel import Rejected

from ...counterexamples.floats import Floats
from .candidates import EXACT
from .forms import NotQuadratic, scaled
from .problem import Problem

SETTINGS = 6
_MAX_FACTORS, _MAX_DENOMINATOR, _TOLERANCE = 14, 16, 4e-3
_POWERS = (1, -1, 2, -2)


class Fit(NamedTuple):
    """In one step, `growth + after*new <= before*old + cost`. Each is None if no formula for it was found."""

    before: Expr | None
    after: Expr | None
    cost: Expr | None


def fitted(problem: Problem, growth: Expr, old: Expr, new: Expr) -> Fit:
    """Weights with the least `before - after`, and then the least `cost`. Raises Rejected."""
    forms, first = problem.forms, len(problem.gaps)
    try:
        target, *squares = (forms.of(problem.removed(part)) for part in (growth, old, new))
        ones = np.ones(forms.parameters.count)
        # A multiple of a gap is taken from the target, so what may be added to it is a negative gap.
        selection, costs = problem.selection(
            scaled(target, -1), [scaled(squares[0], -1), squares[1], {(): -ones}]
        )
    except NotQuadratic:
        raise Rejected("the step is not quadratic") from None
    points = {n for place in squares[0] for n in place}
    diameters = [
        k for k, gap in enumerate(problem.gaps) if () in gap and any(points & {*place} for place in gap)
    ]
    prices = {k: 0.0 for k, cost in costs.items() if cost < EXACT and k not in diameters}
    prices |= {first: 1, first + 1: -1 + 1e-7, first + 2: 1e-4}
    rows = selection.least(prices)
    if len(rows) < min(SETTINGS, forms.parameters.generic) or not rows:
        raise Rejected("no multiple of the square pays for a step")
    factors = _factors(problem)
    fit = Fit(*(_recognised(np.array([row[k] for row in rows]), factors) for k in range(first, first + 3)))
    if fit.cost is None and fit.before is not None and fit.after is not None:
        # Its price was too small for the solver to find it precisely.
        with suppress(NotQuadratic):
            rest = forms.of(problem.removed(growth + fit.after * new - fit.before * old))
            selection, _ = problem.selection(scaled(rest, -1), [{(): -ones}])
            rows = selection.least({k: 0.0 for k in prices if k < first} | {first: 1})
            if len(rows) == len(next(iter(factors.values()), ())):
                return fit._replace(cost=_recognised(np.array([row[first] for row in rows]), factors))
    return fit


def _factors(problem: Problem) -> dict[Expr, Floats]:
    """Positive terms in the parameters, the simplest first."""
    parameters = problem.forms.parameters
    nodes = dict.fromkeys(
        n for f in problem.claim.formulas for n in f.subterms if n.is_scalar and n.variables
    )
    plain = (n for n in nodes if n.op != "pow" or not n.args[1].is_integer)
    terms = [n for n in plain if n.op not in ("mul", "div", "neg") and parameters.cover(problem.removed(n))]
    terms += [n + k for n in terms if n.op == "int" for k in (1, 2)]
    found: dict[bytes, tuple[Expr, Floats]] = {}
    for node in sorted(terms, key=lambda node: node.size):
        values = parameters.values(problem.removed(node))
        if values is not None and (values[: parameters.generic] > 0).all():
            found.setdefault(values.round(9).tobytes(), (node, np.log(values[: parameters.generic])))
    return dict(list(found.values())[:_MAX_FACTORS])


def _recognised(values: Floats, factors: dict[Expr, Floats]) -> Expr | None:
    """A short fraction times powers of a few factors, with these values."""
    if (values < 1e-5).all():
        return ZERO
    for count in range(4) if (values > 0).all() else ():
        powers = np.array(np.meshgrid(*[_POWERS] * count)).reshape(count, -1).T if count else np.zeros((1, 0))
        for chosen in combinations(factors, count):
            rests = np.log(values) - powers @ np.array([factors[f] for f in chosen]).reshape(
                count, len(values)
            )
            for row in np.flatnonzero(np.ptp(rests, axis=1) < _TOLERANCE):
                size = float(np.exp(np.median(rests[row])))
                near = Fraction(size).limit_denominator(_MAX_DENOMINATOR)
                if near and abs(near / size - 1) < _TOLERANCE:
                    pairs = list(zip(chosen, map(int, powers[row]), strict=True))
                    top = mul([term(near.numerator), *(f**k for f, k in pairs if k > 0)])
                    return top / mul([term(near.denominator), *(f**-k for f, k in pairs if k < 0)])
    return None
