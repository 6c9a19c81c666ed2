"""Two vectors span a plane, so a claim about them is one about the three sides of a triangle."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, ZERO, add, call, compare, fresh, term
from verify.kernel import Rejected
from verify.search.plans import By

from .goal import Inequality
from .steps import ROUTINE, specialising


def sides(goal: Inequality) -> Iterator[By]:
    """The third side is a combination whose norm the claim takes. Failing that, it is the inner product."""
    vectors = [x for x in goal.claim.variables if x.op == "vec"]
    plain = all(f.args[0].is_scalar for f in goal.given) and "sum" not in goal.claim.ops
    if len(vectors) != 2 or not (goal.is_inequality and plain and "vec" in goal.show.ops):
        return
    a, b, c = (fresh(stem, goal.claim.formulas) for stem in "abc")
    values = {a: call("norm", vectors[0]), b: call("norm", vectors[1]), c: call("dot", *vectors)}
    cross, links = c, [compare(-(a * b), "<=", c), compare(c, "<=", a * b)]
    for node in (node for node in goal.nodes if node.op == "norm"):
        s, t = (part.rational for part in _coefficients(node.args[0], vectors))
        if s and t:
            values[c], cross = node, (c**2 - s**2 * a**2 - t**2 * b**2) / (2 * s * t)
            lengths = abs(s) * a, abs(t) * b, c
            links = [
                compare(c, ">="),
                *(compare(lengths[i], "<=", lengths[i - 1] + lengths[i - 2]) for i in range(3)),
            ]
            break
    signs = compare(a, ">="), compare(b, ">=")
    names = {v: x for x, v in values.items()}

    def in_lengths(node: Expr) -> Expr:
        if node in names or "vec" not in node.ops:
            return names.get(node, node)
        if node.op not in ("norm", "dot"):
            return node.with_args(map(in_lengths, node.args))
        (p, q), (r, s) = (map(in_lengths, _coefficients(node.args[i], vectors)) for i in (0, -1))
        whole = call(
            "add", *(call("mul", *part) for part in ((p, r, a**2), (q, s, b**2), (p * s + q * r, cross)))
        )
        own = goal.related(Claim((*signs, *links), compare(whole, ">=")))
        product = own.written(own.ratio)
        return product if node.op == "dot" else product ** Fraction(1, 2)

    general = Claim((*signs, *links, *map(in_lengths, goal.given)), goal.ordered(in_lengths(goal.gap)))
    yield specialising(
        general, values, By("rewrite", ONE, general.show.args[0].substitute(values), then=ROUTINE)
    )


def _coefficients(vector: Expr, basis: list[Expr]) -> list[Expr]:
    """As they are written, so that a norm among them stays one."""
    if vector.is_variable:
        return [term(int(vector == x)) for x in basis]
    if vector.op == "add":
        return [
            add(column) for column in zip(*(_coefficients(arg, basis) for arg in vector.args), strict=True)
        ]
    if vector.op not in ("neg", "mul", "div"):
        raise Rejected(f"{vector} is not a combination of the two")
    inner = next(arg for arg in vector.args if arg.is_vector)
    parts = _coefficients(inner, basis)
    return [
        ZERO if part == ZERO else vector.with_args(part if a is inner else a for a in vector.args)
        for part in parts
    ]
