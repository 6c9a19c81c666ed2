"""Make a bound by lengths quadratic: each product `a*b` becomes `w*a**2/2 + b**2/(2*w)`, for all `w > 0`."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import combinations

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, add, compare, fresh, mul
from verify.kernel import Rejected, Theorem, signs
from verify.kernel.algebra import Algebra

from ...script import Prove, Script
from .calculus import split
from .properties import cite

_MAX_PRODUCTS = 3


def by_weighted_squares(script: Script, prove: Prove) -> Theorem:
    """`prove` gets the quadratic goal. Raises Rejected unless lengths stand unsquared on the larger side."""
    goal = script.goal
    if goal.show.op not in ("<=", ">="):
        raise Rejected("the conclusion is no weak inequality")
    small, large = goal.show.args[:: -1 if goal.show.op == ">=" else 1]
    parts = list(split(large, lambda part: any(node.op == "norm" for node in part.subterms)))
    products = [pair for c, part in parts if (pair := _as_a_product(c, part))]
    rest = [c * part for c, part in parts if not _as_a_product(c, part)]
    quadratic = compare(small - add(rest), "<=", add(a * b for a, b in products))
    if _lengths(small):
        sizes = [*(a * b for a, b in products), *[add(rest)] * bool(rest)]
        if len(list(split(small, lambda part: "norm" in part.ops))) > 1 or any("norm" in r.ops for r in rest):
            raise Rejected("squaring leaves a length")
        products = [(2 * a, b) for a, b in combinations(sizes, 2)]
        quadratic = compare(small**2 - add(a**2 for a in sizes), "<=", add(a * b for a, b in products))
    algebra = Algebra.of(goal.given, [goal.show])
    if not 1 <= len(products) <= _MAX_PRODUCTS or any(
        algebra.sign_of(b) <= signs.NONPOSITIVE for _, b in products
    ):
        raise Rejected("no length has a positive weight")
    script.have(quadratic, lambda rest: _weighted(Script(script.search, rest), products, prove))
    if _lengths(small):
        script.have(compare(small**2, "<=", large**2)).step("raise_sides", 2)
    return script.finish()


def _lengths(term: Expr) -> list[Expr]:
    return [part for _, part in split(term, lambda part: "norm" in part.ops) if part.op == "norm"]


def _as_a_product(c: Expr, part: Expr) -> tuple[Expr, Expr] | None:
    if part.op == "norm":
        return part, c
    if part.op == "mul" and len(lengths := [arg for arg in part.args if arg.op == "norm"]) == 2:
        return lengths[0], mul([c, *(arg for arg in part.args if arg.op != "norm"), lengths[1], ONE])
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
