"""Means of matrices: a quadratic form of random vectors is a trace against the mean of an outer product."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Expr
from verify.claims.expr import call, zero
from verify.kernel import Theorem

from ...script import Script
from ..logic.equations import eliminate
from .polynomials import Expansion, factors, is_deterministic, pushed
from .runs import as_sequences
from .setting import Pair, Setting
from .steps import integrand, leaves, means_in, stated


def by_covariances(script: Script, depth: int) -> Theorem | None:
    goal = script.goal
    means = [
        m for m in means_in([goal.show, *stated(goal, "==", "matrix<=", "matrix>=")]) if m.op == "expect"
    ]
    if (
        goal.show.is_random
        or goal.show.op == "surely"
        or not any(n.sort.kind == "matrix" for m in means for n in m.walk())
    ):
        return None
    setting = Setting(script.have(call("defined", goal.show)), ())
    has_outer = any("outer" in m.ops for m in means)
    centred = list(_centred(means)) if has_outer else []
    expansion = Expansion(
        [*(setting.removed(integrand(m)) for m in means), *centred],
        given=[h for h in setting.facts if h.args[0].sort.kind == "matrix"],
    )

    def written(term: Expr) -> tuple[Expr, Expr]:
        put = _as_a_trace if has_outer else lambda monomial: monomial
        averaged = expansion.written(term, lambda monomial: pushed(put(monomial), (), is_deterministic))
        return averaged, expansion.written(term, put)

    pairs: list[Pair] = []
    for node in means:
        averaged, pointwise = written(setting.removed(integrand(node)))
        pairs += [(call("==", node, averaged), call("==", integrand(node), pointwise))] * (averaged != node)
    for term in centred:
        averaged, pointwise = (call("matrix>=", side, zero(term.sort)) for side in written(term))
        pairs.append((averaged, pointwise))
    setting.average(script, pairs, depth)
    eliminate(script, lambda claim, x: x.op == "expect")
    return as_sequences(script, depth)


def _centred(means: list[Expr]) -> Iterator[Expr]:
    """The outer squares of the random vectors, as they are and less their means."""
    for u in dict.fromkeys(
        leaf for m in means if "outer" in m.ops for leaf in leaves(m.args[0]) if leaf.is_vector
    ):
        yield call("outer", u, u)
        if (middle := call("expect", u)) in means:
            yield call("outer", u - middle, u - middle)


def _as_a_trace(monomial: Expr) -> Expr:
    parts = (
        [*factors(monomial)]
        if monomial.op != "pow" or monomial.args[1].rational != 2
        else [monomial.args[0]] * 2
    )
    if len(parts) == 2 and (first := _along(parts[0])):
        if parts[1].is_vector and parts[1].is_random:
            return call("matmul", call("outer", parts[1], first[1]), first[0])
        if second := _along(parts[1]):
            return call("dot", second[0], call("matmul", call("outer", second[1], first[1]), first[0]))
    if monomial.op != "dot" or not all(side.is_random and side.is_vector for side in monomial.args):
        return monomial
    (left, u), (right, v) = map(_factored, monomial.args)
    product = call("outer", v, u)
    for matrix in right[::-1]:
        product = call("matmul", matrix, product)
    for matrix in left[::-1]:
        product = call("matmul", product, call("transpose", matrix))
    return call("trace", product)


def _along(number: Expr) -> tuple[Expr, Expr] | None:
    """The fixed vector and the random one that it is the inner product of."""
    if (
        number.op != "dot"
        or not number.args[0].is_vector
        or number.args[0].is_random == number.args[1].is_random
    ):
        return None
    fixed, moving = sorted(number.args, key=lambda side: side.is_random)
    return fixed, moving


def _factored(vector: Expr) -> tuple[list[Expr], Expr]:
    """The fixed matrices in front of it, and the rest."""
    if vector.op != "matmul" or vector.args[0].is_random:
        return [], vector
    matrices, rest = _factored(vector.args[1])
    return [vector.args[0], *matrices], rest
