"""A claim that is affine in a variable, or whose exponents are, holds if it does at both ends."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify.claims import Expr
from verify.claims.expr import ONE, call, compare
from verify.kernel.calculus import derivative, is_continuous
from verify.kernel.premises import from_library
from verify.search.plans import EVIDENT, OPEN, By, having
from verify.search.products import Product

from .ends import ends
from .goal import Inequality, Place
from .steps import ROUTINE, Bound, estimating

BETWEEN = "below two bounds, and so below their geometric mean"


def _ranges(goal: Inequality, x: Expr) -> Iterator[tuple[Expr, Expr]]:
    own = [end for end in goal.remember(ends) if end.node == x and end.is_stated]
    for low, high in product(own, repeat=2):
        if high.upper > low.upper and goal.plausible(compare(low.value, "<", high.value)):
            yield low.value, high.value


def _is_affine(goal: Inequality, expr: Expr, x: Expr) -> bool:
    return is_continuous(expr, x) and x not in goal.products.simplified(derivative(expr, x)).variables


def affine(goal: Inequality) -> Iterator[By]:
    for x in goal.show.variables if goal.is_inequality and not goal.strict else ():
        for low, high in _ranges(goal, x):
            at_ends = [goal.gap.substitute({x: end}) for end in (low, high)]
            formulas = [compare(gap, ">=") for gap in at_ends]
            if _is_affine(goal, goal.gap, x) and all(map(goal.plausible, formulas)):
                parts = (
                    call("mul", call("add", *pair), gap)
                    for pair, gap in zip(((high, -x), (x, -low)), at_ends, strict=True)
                )
                yield having(formulas, By("rewrite", 1 / (high - low), call("add", *parts), then=EVIDENT))


def in_exponents(goal: Inequality) -> Iterator[By]:
    """For one product against another."""
    if (
        not goal.is_inequality
        or goal.strict
        or sorted(part.coefficient > 0 for part in goal.terms) != [False, True]
    ):
        return
    products, (small, large) = goal.products, sorted(goal.terms, key=lambda part: part.coefficient)
    for p in goal.show.variables:
        moving = [
            (base, n)
            for part in goal.terms
            for base, n in part.powers
            if p in Product(ONE.value, ((base, n),)).expr.variables
        ]
        if all(
            p not in base.variables and isinstance(n, Expr) and _is_affine(goal, n, p) for base, n in moving
        ):
            factor = Product(ONE.value, tuple(pair for pair in small.powers if pair in moving))
            fixed, bound = products.over(small.scaled(-1), factor).expr, products.over(large, factor).expr
            for low, high in _ranges(goal, p):
                a, b, w = bound.substitute({p: low}), bound.substitute({p: high}), (p - low) / (high - low)
                if goal.plausible(compare(fixed, "<=", a)) and goal.plausible(compare(fixed, "<=", b)):
                    fact = By(
                        "apply",
                        from_library(BETWEEN),
                        (("x", fixed), ("a", a), ("b", b), ("w", w)),
                        then=OPEN,
                    )
                    mean = Bound(Place(bound, 1, (), False), a ** (1 - w) * b**w, ROUTINE)
                    rest = By("rewrite", factor.expr, call("add", bound, -fixed), then=EVIDENT)
                    yield By("cut", compare(fixed, "<=", bound), then=(estimating([mean], fact), rest))
