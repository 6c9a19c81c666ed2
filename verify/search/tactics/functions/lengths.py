"""Make a bound by lengths quadratic: each product `a*b` becomes `w*a**2/2 + b**2/(2*w)`, for all `w > 0`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from verify.claims import Claim, Expr
from verify.claims.expr import add, compare, fresh, mul
from verify.kernel import Rejected, Theorem, signs
from verify.kernel.algebra import Algebra

from ...script import Prove, Script
from ...terms import small_and_large
from .calculus import split
from .properties import cite

_MAX_PRODUCTS = 3


def by_weighted_squares(script: Script, prove: Prove) -> Theorem:
    """`prove` gets the quadratic goal. Raises Rejected unless lengths stand unsquared on the larger side."""
    small, large = _sides(script.goal.show)
    parts = list(split(large, lambda part: any(node.op == "norm" for node in part.subterms)))
    products = [pair for c, part in parts if (pair := _as_a_product(c, part))]
    rest = [c * part for c, part in parts if not _as_a_product(c, part)]
    if not _lengths(small):
        return _by_products(script, small - add(rest), products, prove).finish()
    if len(list(split(small, lambda part: "norm" in part.ops))) > 1 or any("norm" in r.ops for r in rest):
        raise Rejected("squaring leaves a length")
    return _by_sizes(script, [*(a * b for a, b in products), *[add(rest)] * bool(rest)], prove)


def beyond_a_known_bound(script: Script, prove: Prove) -> Theorem:
    """For a length below `b + c`, where another is below a `b` such as `t*d`, which may be 0."""
    goal = script.goal
    small, large = _sides(goal.show)
    algebra = Algebra.of(goal.given, [goal.show])
    bounds = (h.args[1] for h in goal.hypotheses[::-1] if h.op == "<=" and h.args[0].op == small.op == "norm")
    for b in (
        b for b in bounds if b.op == "mul" and any(arg.is_integer and arg.variables for arg in b.subterms)
    ):
        rest = algebra.normal(large - b)
        if (
            rest.constant != 0
            and len(rest.top) <= len(algebra.normal(large).top)
            and "norm" not in (large - b).ops
        ):
            return _by_sizes(script, [b, algebra.expr(rest)], prove)
    raise Rejected("no length has a smaller bound")


def _sides(relation: Expr) -> tuple[Expr, ...]:
    if relation.op not in ("<=", ">="):
        raise Rejected("the conclusion is no weak inequality")
    return small_and_large(relation)


def _by_sizes(script: Script, sizes: Sequence[Expr], prove: Prove) -> Theorem:
    """For a length below their sum."""
    small, large = _sides(script.goal.show)
    products = [(2 * a, b) for a, b in combinations(sizes, 2)]
    _by_products(script, small**2 - add(a**2 for a in sizes), products, prove)
    return script.have(compare(small**2, "<=", large**2)).step("raise_sides", 2).finish()


def _by_products(script: Script, small: Expr, products: Sequence[tuple[Expr, Expr]], prove: Prove) -> Script:
    """Go on with the fact that `small` is at most the sum of the products."""
    algebra = Algebra.of(script.goal.given, [script.goal.show])
    is_negative = any(algebra.sign_of(b) <= signs.NONPOSITIVE for _, b in products)
    if is_negative or not 1 <= len(products) <= _MAX_PRODUCTS:
        raise Rejected("no length has a positive weight")
    formula = compare(small, "<=", add(a * b for a, b in products))
    return script.have(formula, lambda rest: _weighted(Script(script.search, rest), products, prove))


def _lengths(term: Expr) -> list[Expr]:
    return [part for _, part in split(term, lambda part: "norm" in part.ops) if part.op == "norm"]


def _as_a_product(c: Expr, part: Expr) -> tuple[Expr, Expr] | None:
    if part.op == "norm":
        return part, c
    if part.op == "mul" and len(lengths := [arg for arg in part.args if arg.op == "norm"]) == 2:
        return lengths[0], mul([c, *(arg for arg in part.args if arg.op != "norm"), lengths[1]])
    return None


def _weighted(script: Script, products: Sequence[tuple[Expr, Expr]], prove: Prove) -> Theorem:
    """For a goal whose larger side is the sum of the products."""
    (a, b), *others = products
    search, remaining = script.search, add(x * y for x, y in others)

    def side(goal: Claim) -> Theorem | None:
        if goal.show.op != "forall":
            return search.routine(goal)
        inner = Script(search, goal).step("introduce", fresh("w", goal.variables).value)
        if not others:
            return inner.finish(prove)
        reduced = compare(script.goal.show.args[0] - inner.goal.show.args[1], "<=", remaining)
        return inner.have(reduced, lambda rest: _weighted(Script(search, rest), others, prove)).finish()

    fact = cite(
        "a product is the least weighted sum of squares", a=a, b=b, c=script.goal.show.args[0] - remaining
    )
    return fact.add_to(script.fork(), side).finish()
