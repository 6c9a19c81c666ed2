"""Positivity of a polynomial in nonnegative quantities, by subdividing the orthant."""

from __future__ import annotations

from itertools import accumulate, permutations
from math import comb, lcm

from flint import fmpz_mpoly_ctx

from verify.claims import Claim

from ..errors import OutOfBudget, Rejected
from ..ratio import Polynomial, terms
from ..signs import NONNEGATIVE
from .base import as_gap, defined, rule

REPLAY_TERMS = 200_000_000
MAX_QUANTITIES, MAX_DEGREE = 5, 60
_MAX_DEPTH = 14


@rule(
    "Order the nonnegative variables in every way and substitute their differences, again and again, "
    "until no coefficient is negative."
)
def subdivide(goal: Claim, *, budget: int = REPLAY_TERMS) -> list[Claim]:
    """Successive difference substitution. The gap is first made homogeneous with a quantity that is 1.

    Every point of the orthant is, in some order of its coordinates, the running sum of another point of it.
    """
    gap, strict = as_gap(goal.show)
    algebra = defined(goal, goal.show)
    ratio = algebra.normal(gap)
    in_orthant = all(algebra.sign(algebra.gen(i)) <= NONNEGATIVE for i in ratio.generators)
    if strict or not ratio.bottom.is_one() or not in_orthant:
        raise Rejected("the conclusion is not a weak inequality of polynomials in nonnegative quantities")
    degree = int(ratio.top.total_degree())
    rows = {tuple(dict(m).get(i, 0) for i in ratio.generators): c for m, c in terms(ratio.top)}
    if any(sum(powers) != degree for powers in rows):
        rows = {(*powers, degree - sum(powers)): c for powers, c in rows.items()}
    count = len(next(iter(rows), ()))
    if not 0 < count <= MAX_QUANTITIES or degree > MAX_DEGREE:
        raise Rejected("the polynomial is too large to subdivide")
    scale = lcm(*(c.denominator for c in rows.values()))
    ring = fmpz_mpoly_ctx.get(("d", count), "lex")
    _search(ring.from_dict({powers: int(c * scale) for powers, c in rows.items()}), degree, budget)
    return []


def _search(whole: Polynomial, degree: int, budget: int) -> None:
    variables = whole.context().gens()
    orders = list(permutations(accumulate(variables)))
    pending = [(whole, 0)]
    seen: set[tuple[object, ...]] = set()  # with the depth, so that no form can vouch for itself
    while pending:
        form, depth = pending.pop()
        if min(form.coeffs()) >= 0:
            continue
        if depth == _MAX_DEPTH or form(*[1] * len(variables)) < 0:
            raise Rejected("subdividing the orthant does not remove the negative coefficients")
        budget -= len(orders) * comb(degree + len(variables) - 1, degree) * degree
        if budget < 0:
            raise OutOfBudget("the orthant needs more subdivisions")
        parts = {
            (depth, *part.monoms(), *part.coeffs()): part
            for part in (form.compose(*order) for order in orders)
        }
        pending += [(part, depth + 1) for key, part in parts.items() if key not in seen]
        seen.update(parts)
