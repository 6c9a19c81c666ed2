"""Sum what is known at each index, with the weights that bring out the sums at hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations, islice

from verify.claims import Expr
from verify.claims.expr import ONE, TWO, call, compare, mul, zero
from verify.kernel import Rejected, Theorem, signs
from verify.kernel.ratio import Ratio

from ...terms import ORDERS, small_and_large
from ..logic.indices import is_about_indices
from .monomials import Monomial, Monomials
from .normal import Summands

_MAX_SUMMED = 10


def gaps(formula: Expr) -> list[tuple[Expr, str]]:
    """Terms that the formula says are `>=` or `==` 0. A bound on an absolute value gives two more."""
    if formula.op not in (*ORDERS, "==") or formula.args[0] == formula.args[1]:
        return []
    if formula.op == "==":
        return [(formula.args[0] - formula.args[1], "==")]
    small, large = small_and_large(formula)
    sides = [small, *((small.args[0], -small.args[0]) if small.op == "abs" else ())]
    return [(large - side, ">=") for side in sides]


def weights(monomials: Monomials, own: dict[Monomial, Ratio], wanted: list[Monomial]) -> Iterator[Ratio]:
    """What turns a monomial of its `own` into a `wanted` one, and so uses up one of its factors."""
    for (scale, direction), (target, other) in ((mine, theirs) for theirs in wanted for mine in own):
        weight = target / scale
        fits = direction == other and (direction or monomials.moving(scale) - monomials.moving(weight))
        if fits and not any(0 in monomials.algebra.sign(f) for f, n in weight.factors if n < 0):
            yield weight


def _products(inside: Summands, bounds: Sequence[Expr]) -> list[tuple[Expr, str]]:
    """`(hi - x)*(x - lo)`, for a term between two bounds that is squared in a sum; and the squares of
    `u + v` and `u - v`, for a sum of products of two steps of a sequence.
    """
    squared = {
        n.args[0] for body in inside.bodies for n in body.subterms if n.op == "pow" and n.args[1] == TWO
    }
    found = []
    for x in sorted((x for x in squared if x.op == "index"), key=str):
        own = [gap for gap in bounds if {n for n in gap.subterms if n.op == "index"} == {x}]
        found += [(Expr("mul", pair), ">=") for pair in combinations(own, 2) if len(own) == 2]
    for u, v in (body.args for body in inside.bodies if body.op in ("dot", "mul") and len(body.args) == 2):
        if u.op == v.op == "index" and u.args[0] == v.args[0] and u != v:
            squares = [call("dot", w, w) if w.is_vector else w**2 for w in (u + v, u - v)]
            found += [(square, ">=") for square in squares]
    return found


def summed_hypotheses(inside: Summands, done: set[Expr]) -> Iterator[Theorem]:
    """Those not `done` yet, lightest weights first, and none heavier than one that makes it telescope."""
    facts = [pair for h in inside.facts() if not is_about_indices(h) for pair in gaps(h)]
    facts += _products(inside, [gap for gap, op in facts if op == ">=" and gap.is_scalar])
    monomials = inside.monomials(*(gap for gap, _ in facts))
    algebra, wanted, options = monomials.algebra, list[Monomial](), []
    for body in inside.bodies:
        with suppress(Rejected):
            wanted += monomials.of(inside.rewritten(body))
    atoms = {index for scale, _ in wanted for index in monomials.moving(scale)}
    for gap, op in facts:
        with suppress(Rejected):
            own = monomials.of(gap)
            new = {index for scale, _ in own for index in monomials.moving(scale)} - atoms
            if any("sum" in algebra.atoms[index].expr.ops for index in new) and op == "==":
                continue
            shares = any(monomials.moving(scale) & atoms for scale, _ in own) and len(own) > 1
            for weight in dict.fromkeys([*[algebra.one] * shares, *weights(monomials, own, wanted)]):
                side = 1 if op == "==" else signs.side(algebra.sign(weight))
                if side and (len(own) > 1 or op == "==" or weight != algebra.one):
                    options.append((len(new), monomials.written(weight * side), gap, op))
    telescoped: set[Expr] = set()
    for _, factor, gap, op in islice(sorted(options, key=lambda o: (o[0] > 2, o[1].size, o[0])), _MAX_SUMMED):
        if gap in telescoped:
            continue
        with suppress(Rejected):
            body = gap if factor == ONE else mul([factor, gap])
            formula = compare(
                inside.combined(inside.monomials(body, *(g for g, _ in facts)), body), op, zero(gap.sort)
            )
            if any(node.op == "sum" and node.args[0].op == "add" for node in formula.subterms):
                telescoped.add(gap)
            if formula not in done and formula.args[0] != formula.args[1]:
                done.add(formula)
                yield inside.summed(formula)
