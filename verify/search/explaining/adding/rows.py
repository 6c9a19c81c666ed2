"""What a formula gives a sum: its own gap, and the classical bounds on its parts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from verify.claims import Expr
from verify.claims.expr import call, compare, negate
from verify.kernel.rules.arithmetic import gap_of, is_plain

from ...terms import small_and_large
from .sparse import SIZES, UNIT, Sparse, atom_of, expanded, times

#: A fact of the library, with its values.
Fact = tuple[str, dict[str, Expr]]
_MAX_TERMS, _MAX_NORMS = 60, 8


class Row(NamedTuple):
    """`value` is `square` times the gaps of `relations`, and `op` compares it with 0."""

    value: Sparse
    op: str
    relations: tuple[Expr, ...] = ()
    #: The hypotheses that make the relations evident.
    sources: tuple[Expr, ...] = ()
    square: Expr | None = None
    fact: Fact | None = None

    def times(self, other: Row) -> Row:
        relations, sources = self.relations + other.relations, self.sources + other.sources
        return Row(times(self.value, other.value), max(self.op, other.op), relations, sources)


@lru_cache(maxsize=20_000)
def stated(hypothesis: Expr) -> tuple[Row, ...]:
    """Between integers, a strict inequality has room for 1."""
    if not is_plain(relation := hypothesis) or relation.op == "!=":
        return ()
    if relation.op in ("<", ">") and relation.variables and all(side.is_integer for side in relation.args):
        small, large = small_and_large(relation)
        relation = compare(small + 1, "<=", large)
    with suppress(OverflowError):
        if 0 < len(value := expanded(gap_of(relation)[0])) <= _MAX_TERMS:
            return (Row(value, relation.op.replace("<", ">"), (relation,), (hypothesis,)),)
    return ()


def _cited(name: str, relations: Sequence[Expr], **values: Expr) -> Iterator[Row]:
    for relation in relations:
        yield from (row._replace(sources=(), fact=(name, values)) for row in stated(relation))


@lru_cache(maxsize=20_000)
def implied(formula: Expr) -> list[Row]:
    found: list[Row] = []
    for node in formula.subterms:
        with suppress(OverflowError):
            found += _about(node)
    return found


def _about(node: Expr) -> Iterator[Row]:
    op, args = node.op, node.args
    if op == "pow" and args[1].rational == 2 and len(expanded(node)) > 1:
        yield Row(expanded(node), ">=", square=node)
    elif op == "abs":
        yield from _cited(
            "bounds by abs", [compare(-node, "<=", args[0]), compare(args[0], "<=", node)], a=args[0]
        )
    elif op in ("min", "max") and len(args) == 2:
        for a, b in (args, args[::-1]):
            relation = compare(node, "<=" if op == "min" else ">=", a)
            yield from _cited(f"a {op}imum is a bound", [relation], a=a, b=b)
    elif op == "dot" and args[0] != args[1] and args[0].is_vector:
        size = call("norm", args[0]) * call("norm", args[1])
        bounds = [compare(-size, "<=", node), compare(node, "<=", size)]
        yield from _cited("Cauchy-Schwarz", bounds, u=args[0], v=args[1])
    elif op == "div":
        yield from _identities(args[1])


def _identities(divisor: Expr) -> Iterator[Row]:
    """A sum or a size that divides stays an atom, and these say which. The kernel knows them."""
    if divisor.op == "mul":
        yield from (row for factor in divisor.args for row in _identities(factor))
    elif len(expanded(divisor)) > 1:
        yield Row(times(expanded(divisor), expanded(1 / divisor)) | {UNIT: fmpq(-1)}, "==")
    elif divisor.op in SIZES:
        square = times(expanded(divisor**2), expanded(1 / divisor))
        yield Row(square | {monomial: -c for monomial, c in expanded(divisor).items()}, "==")


def triangles(formulas: Sequence[Expr]) -> Iterator[Row]:
    """For each three norms of which one is that of the others' sum or difference."""
    nodes = (node for formula in formulas for node in formula.subterms if node.op == "norm")
    norms = dict(list({atom_of(node): node for node in nodes if atom_of(node)}.items())[:_MAX_NORMS])
    for pair in combinations(norms.values(), 2):
        yield from (row for whole, rows in _sides(*pair) if whole in norms for row in rows)


@lru_cache(maxsize=20_000)
def _sides(first: Expr, second: Expr) -> list[tuple[Expr | None, list[Row]]]:
    """The atom of each third side, with the bound on it."""
    found, [u], [w] = [], first.args, second.args
    for v in (w, -w) if u.sort == w.sort else ():
        bound = compare(whole := call("norm", u + v), "<=", first + second)
        found.append((atom_of(whole), list(_cited("the triangle inequality for norms", [bound], u=u, v=v))))
    return found


class Kink(NamedTuple):
    """`node` has the first value where the condition holds, and otherwise the second."""

    node: Expr
    condition: Expr
    values: tuple[Expr, ...]

    def rows(self, known: Sequence[Expr]) -> list[Row]:
        """Its value, if the case is known."""
        pairs = zip((self.condition, negate(self.condition)), self.values, strict=True)
        found = ((case, stated(compare(self.node, "==", value))) for case, value in pairs if case in known)
        return [row._replace(sources=(case,)) for case, rows in found for row in rows]


def kinks(formula: Expr) -> Iterator[Kink]:
    for node in (node for node in formula.subterms if node.variables):
        if node.op == "abs":
            yield Kink(node, compare(node.args[0], ">="), (node.args[0], -node.args[0]))
        elif node.op in ("min", "max") and len(node.args) == 2:
            yield Kink(
                node, compare(node.args[0], "<=" if node.op == "min" else ">=", node.args[1]), node.args
            )
