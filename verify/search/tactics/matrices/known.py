"""The equations and signs of inverses, roots, powers, sums and norms, whatever the goal. These are hooks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations_with_replacement

from verify.claims import Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import ZERO, call, compare
from verify.claims.operators.matrices import identity
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra

from ...script import Script
from ..logic.indices import distance, follows
from ..sums.inside import Inside
from .terms import (
    add,
    algebra_of,
    commute,
    distinct,
    evidently,
    fact,
    ground,
    is_symmetric,
    letters,
    nodes,
    once,
    rank_one,
    times,
)

FUNCTIONS = ("inv", "matsqrt", "matpow")
_SIGNS = {
    "opnorm": ("the operator norm is not negative", "A"),
    "norm1": ("the 1-norm is not negative", "x"),
    "norminf": ("the largest coordinate is not negative", "x"),
}
_AT_AN_EIGENVECTOR = {"inv": "inverse", "matsqrt": "root", "matpow": "power"}
_COMMUTING = {"inv": "an inverse", "matsqrt": "a root", "matpow": "a power"}
_MAX_STEPS = 2


def of_norms(script: Script, terms: Sequence[Expr]) -> None:
    signed = [(t, *_SIGNS[t.op]) for t in terms if t.op in _SIGNS]
    algebra = algebra_of(script)
    found = [(name, {x: t.args[0]}) for t, name, x in signed if algebra.is_defined(t)]
    found += [
        ("vector of signs", {"x": t.args[0].args[0].args[0]})
        for t in terms
        if t.op == "vector" and t.args[0].op == "sign" and t.args[0].args[0].op == "entry"
    ]
    script.know(*(theorem for name, values in found for theorem in fact(script, name, None, **values)))


def of_functions(script: Script, terms: Sequence[Expr]) -> None:
    """What makes a matrix an inverse, a root or a power."""
    algebra, theorems = algebra_of(script), []
    own = [t for t in terms if t.op in FUNCTIONS and algebra.is_defined(t)]
    inverses = [t for t in nodes(script.goal, "inv") if algebra.is_defined(t)]
    for node in (t for t in own if t.op == "inv"):
        theorems += _near_the_identity(script, algebra, node.args[0])
        for pair in (sorted((node, t), key=lambda t: (_length(algebra, t), str(t))) for t in inverses):
            a, b = (t.args[0] for t in pair)
            if a.sort == b.sort and (change := rank_one(algebra, b - a)):
                theorems += fact(script, "Sherman-Morrison formula", A=a, B=b, u=change[0], v=change[1])
    for node in own:
        if node.op == "matpow":
            theorems += _of_a_power(script, algebra, node)
        else:
            theorems += fact(script, "inverse" if node.op == "inv" else "matrix root", A=node.args[0])
        if node.op == "inv" and node.args[0].op == "diag":
            theorems += fact(script, "inverse of a diagonal matrix", x=node.args[0].args[0])
    script.know(*theorems)
    for is_plain in (True, False):
        script.know(*_commuting(script, own, is_plain=is_plain))
    at_eigenvectors(script, own)


def with_inverses(script: Script) -> Script:
    """Of the matrices that a hypothesis says are invertible."""
    with_both_sides(script)
    stated = (h.args[0] for h in ground(script.goal) if h.op in ("!=", ">") and h.args[1] == ZERO)
    return script.know(
        *(t for det in stated if det.op == "det" for t in fact(script, "inverse", A=det.args[0]))
    )


def with_both_sides(script: Script) -> Script:
    """Square matrices whose product is the identity commute."""
    for h in (
        h for h in ground(script.goal) if h.op == "==" and {a.op for a in h.args} == {"matmul", "identity"}
    ):
        a, b = next(side for side in h.args if side.op == "matmul").args
        if a.sort == b.sort:
            add(script, "a left inverse is a right inverse", A=a, B=b)
    return script


def _near_the_identity(script: Script, algebra: Algebra, matrix: Expr) -> list[Theorem]:
    """The inverse of `c*I + outer(u, v)` is known outright."""
    c = algebra.words(matrix).get(())
    base = c and 0 not in algebra.sign(c) and algebra.expr(c) * identity(matrix.sort.spaces[0])
    if not base or not (change := rank_one(algebra, matrix - base)):
        return []
    return fact(
        script,
        "inverse near the identity",
        A=matrix,
        c=algebra.expr(c or algebra.one),
        u=change[0],
        v=change[1],
    )


def _length(algebra: Algebra, inverse: Expr) -> int:
    return len(algebra.words(inverse.args[0]))


def _of_a_power(script: Script, algebra: Algebra, node: Expr) -> Iterator[Theorem]:
    base, n = node.args
    if n.rational is not None:
        return
    same = [
        t.args[1]
        for t in nodes(script.goal, "matpow")
        if algebra.value_key(t.args[0]) == algebra.value_key(base)
    ]
    gaps = [gap for other in same if 0 < (gap := distance(n, other) or 0) <= _MAX_STEPS]
    for step in range(max(gaps, default=0)):
        yield from fact(script, "next matrix power", A=base, n=tidied(n - step - 1))
    halves = [*same, *(v for v in n.variables if v.op == "int")]
    for a, b in combinations_with_replacement(dict.fromkeys(halves), 2):
        if distance(n, a + b) == 0 and all(follows(script.goal, compare(k, ">=")) for k in (a, b)):
            yield from fact(script, "product of powers", A=base, m=a, n=b)
    if is_symmetric(algebra, base):
        yield from fact(script, "power of a symmetric matrix", A=base, n=n)
    elif "transpose" in script.goal.ops and base.op != "transpose":
        yield from fact(script, "transpose of a power", A=base, n=n)


def _commuting(script: Script, own: Sequence[Expr], *, is_plain: bool) -> Iterator[Theorem]:
    """Each commutes with whatever its argument does: plain matrices first, and then functions."""
    algebra = algebra_of(script)
    own = [t for t in own if letters(algebra, t) == [t]]
    ops = ("name", "index") if is_plain else FUNCTIONS
    others = [t for t in nodes(script.goal, *ops) if t.sort.kind == "matrix" and letters(algebra, t) == [t]]
    done: set[frozenset[Expr]] = set()
    for node in own:
        base = node.args[0]
        words = [word for word, _ in algebra.combination(base)] if is_plain else []
        options = [
            t for t in distinct(algebra, [*others, *words]) if t.sort == base.sort and {t, node} not in done
        ]
        found = [t for t in options if t.op != "identity" and commute(algebra, base, t)]
        for other in (
            *found,
            *[base] * (is_plain and any(w not in (*found, base) and w.op != "identity" for w in words)),
        ):
            if not commute(algebra, node, other):
                done.add(frozenset((node, other)))
                values = dict(zip("An", node.args, strict=False))
                yield from fact(
                    script, f"commuting with {_COMMUTING[node.op]}", evidently(script), B=other, **values
                )


def at_eigenvectors(script: Script, functions: Sequence[Expr]) -> None:
    """A function of a matrix acts on an eigenvector as it does on the eigenvalue."""
    equations = [h for h in ground(script.goal) if h.op == "==" and h.args[0].is_vector and "matmul" in h.ops]
    vectors = dict.fromkeys(
        t for h in equations for t in h.subterms if t.is_vector and t.op in ("vec", "index")
    )
    for z, node in (
        (z, node) for z in vectors for node in functions if node.sort.spaces[1:] == z.sort.spaces
    ):
        algebra = algebra_of(script)
        image = [(v, c) for v, c in algebra.combination(times(node.args[0], z)) if c.constant != 0]
        if all(v == z for v, _ in image) and (node.op != "matpow" or node.args[1].rational is None):
            h = algebra.expr(algebra.reduce(image[0][1]) if image else algebra.number(0))
            values = dict(zip("An", node.args, strict=False))
            add(
                script,
                f"{_AT_AN_EIGENVECTOR[node.op]} at an eigenvector",
                evidently(script),
                z=z,
                h=h,
                **values,
            )


def of_sums(script: Script, terms: Sequence[Expr]) -> None:
    """A sum of matrices is symmetric, or semidefinite, if its terms are."""
    for node in (
        t for t in terms if t.op == "sum" and t.sort.kind == "matrix" and len({*t.sort.spaces}) == 1
    ):
        body, k, a, b = node.args
        with once(script, canonical(node)) as is_first, suppress(Rejected):
            if (
                is_first
                and call("psd", node) not in script.goal.given
                and algebra_of(script).is_defined(node)
            ):
                inside = Inside(script, [node])
                if is_symmetric(inside.algebra(), inside.bodies[0]) and not add(
                    script, "sum of forms", x=call("fun", body, k), a=a, b=b
                ):
                    script.know(inside.summed(compare(call("transpose", node), "==", node)))
