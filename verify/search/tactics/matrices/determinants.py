"""Relate the determinants of a claim to each other, and to traces."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import permutations

from verify.claims import Expr
from verify.claims.expr import ONE, call
from verify.claims.operators.matrices import identity
from verify.kernel import Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.rules.base import is_stated

from ...script import Script
from .terms import add, algebra_of, evidently, fact, ground, nodes, rank_one, times

_MAX_MATRICES = 6
_OF_ONE_MATRIX = {"transpose": "a transpose", "inv": "an inverse", "matsqrt": "a root", "matpow": "a power"}


def with_determinants(script: Script) -> Script:
    """A fork that has those facts."""
    if "det" not in script.goal.show.ops:
        return script
    search, goal = script.search, script.goal
    return script.then(search.remember((with_determinants, goal), lambda: _collect(Script(search, goal))))


def _matrices(script: Script) -> list[Expr]:
    algebra = algebra_of(script)
    found = {algebra.value_key(t): t.args[0] for t in nodes(script.goal, "det") if algebra.is_defined(t)}
    return list(found.values())[:_MAX_MATRICES]


def _collect(script: Script) -> Script:
    for h in (h for h in ground(script.goal) if h.op == "==" and "matmul" in (side.op for side in h.args)):
        if add(script, "equal determinants", A=h.args[0], B=h.args[1]):
            script.know(*(theorem for side in h.args for theorem in _factors(script, side)))
    algebra, matrices = algebra_of(script), _matrices(script)
    script.know(*(t for m in (*matrices, *_products(algebra, matrices)) for t in _factors(script, m)))
    units = [identity(m.sort.spaces[0]) for m in matrices]
    pairs = [
        (a, b) for a, b in permutations(dict.fromkeys((*_matrices(script), *units)), 2) if a.sort == b.sort
    ]
    exact = set()
    for a, b in pairs:
        change = {a, b} not in exact and rank_one(algebra, b - a)
        if change and add(script, "matrix determinant lemma", A=a, B=b, u=change[0], v=change[1]):
            exact.add(frozenset((a, b)))
    for matrix in matrices:
        as_a_multiple(script, matrix)
    for unit in dict.fromkeys(units):
        add(script, "determinant of the identity", A=unit)
    for a, b in permutations(matrices, 2):
        script.know(*_sylvester(script, algebra, a, b))
    if script.goal.show.op == "==":
        return script
    definite = [m for m in matrices if script.attempt("cut", call("pd", m))]
    for matrix in definite:
        add(script, "positive determinant", A=matrix)
        if "dim" in script.goal.show.ops:
            add(script, "determinant against trace", A=matrix)
    for matrix in matrices if "dim" in script.goal.show.ops and "log" not in script.goal.show.ops else ():
        add(script, "semidefinite determinant against trace", A=matrix)
    for a, b in (pair for pair in pairs if {*pair} <= {*definite, *units} and {*pair} not in exact):
        is_plain = (
            len(matrices) <= 1 + ("identity" not in (a.op, b.op)) and "trace" not in script.goal.show.ops
        )
        if is_plain and add(script, "the determinant is monotone", A=a, B=b):
            continue
        if "log" in script.goal.show.ops and (
            "identity" not in (a.op, b.op) or "trace" in script.goal.show.ops
        ):
            add(script, "log det is concave", A=a, B=b)
    for a, b in permutations(matrices, 2) if "log" not in script.goal.show.ops else ():
        if a.sort == b.sort and b.op == "add" and a in b.args:
            add(script, "the determinant is superadditive", A=a, B=b)
    for matrix in (m for m in matrices if m not in definite):
        add(script, "semidefinite determinant", A=matrix)
    return script


def as_a_multiple(script: Script, matrix: Expr) -> None:
    algebra = algebra_of(script)
    if [*(words := algebra.words(matrix))] == [()]:
        values = {"A": matrix, "c": algebra.expr(words[()])}
        add(script, "trace and determinant of a multiple", None, **values)
        add(script, "log determinant of a multiple", None, **values)


def _factors(script: Script, matrix: Expr) -> Iterator[Theorem]:
    """By the way in which it is written."""
    op, args = matrix.op, matrix.args
    parts = [arg for arg in args if arg.sort == matrix.sort]
    if op == "matmul" and len(parts) == 2:
        yield from fact(script, "determinant of a product", A=args[0], B=args[1])
    elif op in ("mul", "div", "neg"):
        scale = matrix.with_args(a if a.is_scalar else ONE for a in args)
        yield from fact(script, "determinant of a scaled matrix", c=scale, A=parts[0])
    elif op in _OF_ONE_MATRIX:
        yield from fact(
            script, f"determinant of {_OF_ONE_MATRIX[op]}", None, **dict(zip("An", args, strict=False))
        )
    elif op == "diag":
        yield from fact(script, "determinant of a diagonal matrix", x=args[0])
    else:
        return
    yield from (theorem for part in parts for theorem in _factors(script, part))


def _products(algebra: Algebra, matrices: list[Expr]) -> Iterator[Expr]:
    """Ways to write one of them by two others."""
    for a, b, whole in (three for three in permutations(matrices, 3) if len({m.sort for m in three}) == 1):
        root = call("matsqrt", a)
        options = [times(a, b), *[times(root, b, root)] * algebra.is_defined(root)]
        yield from (product for product in options if algebra.is_zero(product - whole))


def _sylvester(script: Script, algebra: Algebra, a: Expr, b: Expr) -> Iterator[Theorem]:
    """For `c*I + U*V` and `c*I + V*U`."""
    words = {word: c for word, c in algebra.words(a).items() if c.constant != 0}
    if len(words) != 2 or () not in words or str(a) > str(b):
        return
    word, c = max(words), algebra.expr(words[()])
    for n in (n for n in range(1, len(word)) if all(algebra.letters[x].kind == "matrix" for x in word)):
        u, v = algebra.expr(words[word]) * algebra.written(word[:n]), algebra.written(word[n:])
        if times(v, u).sort == b.sort and algebra.is_zero(b - c * identity(b.sort.spaces[0]) - times(v, u)):
            yield from fact(script, "Sylvester's identity with a multiple", evidently(script), A=u, B=v, c=c)


def are_positive(script: Script, terms: Sequence[Expr]) -> None:
    """A hook: the determinant of each matrix that is said to be definite is positive."""
    definite = (t.args[0] for t in nodes(script.goal, "det") if is_stated(script.goal, call("pd", *t.args)))
    script.know(*(theorem for a in definite for theorem in fact(script, "positive determinant", A=a)))
