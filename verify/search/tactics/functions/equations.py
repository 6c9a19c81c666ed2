"""Write each defined point in terms of the others, as the proof will, so that equal points look equal."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import add, zero
from verify.kernel import Rejected
from verify.kernel.algebra import Algebra

from .parameters import AT_A_POINT, atoms


class Definitions:
    """Variables and entries of sequences that the hypotheses solve for, in the order of their removal."""

    def __init__(self, claim: Claim) -> None:
        self._solved: list[tuple[Expr, Expr]] = []
        self._done: dict[tuple[Expr, int], Expr] = {}
        equations = [h for h in claim.hypotheses if h.op == "==" and h.args[0] != h.args[1]]
        points = (n.args[1:] for f in claim.formulas for n in f.subterms if n.op in AT_A_POINT)
        self._in_points = {atom for args in points for arg in args for atom in atoms(arg)}
        for equation in equations:
            left, right = map(self.removed, equation.args)
            options = (
                (left, right),
                (right, left),
                *(() if _is_name(left) else _isolated(claim, left, right)),
            )
            if found := next((pair for pair in options if self._defines(*pair)), None):
                self._solved.append(found)

    def _defines(self, name: Expr, meaning: Expr) -> bool:
        if not _is_name(name) or name in meaning.subterms or name in meaning.variables or name.is_integer:
            return False
        is_about_points = any(not atom.is_scalar or atom.op in AT_A_POINT for atom in atoms(meaning))
        return name.is_vector or (name.is_scalar and (name in self._in_points or is_about_points))

    def removed(self, expr: Expr) -> Expr:
        """With each of them written out."""
        for n in range(len(self._solved)):
            expr = self._without(expr, n)
        return expr

    def _without(self, expr: Expr, n: int) -> Expr:
        name, meaning = self._solved[n]
        if not {*name.variables} <= {*expr.variables}:
            return expr
        if expr.op == name.op and canonical(expr) == canonical(name):
            return meaning
        if (expr, n) not in self._done:
            if name.is_variable and not name.is_random and not meaning.is_random:
                self._done[expr, n] = expr.substitute({name: meaning})
            else:
                args = (self._without(arg, n) if role in "sl" else arg for arg, role in expr.roles())
                self._done[expr, n] = expr.with_args(args)
        return self._done[expr, n]


def _is_name(term: Expr) -> bool:
    return term.is_variable or term.op in ("index", "sum")


def _isolated(claim: Claim, left: Expr, right: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Each vector that the equation is linear in, with what it equals."""
    with suppress(Rejected):
        algebra, weights = Algebra.of(claim.given, [left, right]), {}  # type: ignore[var-annotated]
        for v, weight in algebra.combination(left - right) if left.is_vector else ():
            weights[v] = weight + weights.get(v, 0)
        for x, own in weights.items():
            if 0 not in algebra.sign(own):
                others = [
                    algebra.expr(-w / own) * v for v, w in weights.items() if v != x and w.constant != 0
                ]
                yield x, add(others) if others else zero(x.sort)
