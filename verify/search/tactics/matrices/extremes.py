"""Name a unit vector at which an eigenvalue or an operator norm is attained."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from verify.claims import Claim, Expr
from verify.claims.expr import RELATIONS, call
from verify.claims.operators.matrices import identity
from verify.kernel.algebra import Algebra

from ...script import Script
from ..logic.structure import obtain_the_last
from . import known
from .terms import (
    add,
    algebra_of,
    commute,
    distinct,
    evidently,
    ground,
    is_symmetric,
    letters,
    nodes,
    times,
)

_FACTS = {
    "eigmin": "common eigenvector",
    "eigmax": "eigenvector of the largest eigenvalue",
    "opnorm": "the operator norm is attained",
}
_BOTH, _MAX_ATTAINED = 0, 3


def directions(expr: Expr, sign: int, ops: Collection[str] = _FACTS) -> Iterator[tuple[Expr, int]]:
    """Each node with one of `ops`, with `sign` if `expr` seems to grow with it, and the opposite if not."""
    if expr.op in ops:
        yield expr, sign
    for n, arg in enumerate(expr.evaluated_args):
        falls = expr.op in ("neg", "not") or (expr.op, n) in (
            ("div", 1),
            ("<", 0),
            ("<=", 0),
            (">", 1),
            (">=", 1),
        )
        is_plain = expr.op not in ("abs", "==", "!=") and (arg.is_scalar or arg.is_formula)
        yield from directions(arg, (-sign if falls else sign) if is_plain else _BOTH, ops)


def needed(claim: Claim) -> list[Expr]:
    """The extremes for which their bounds on all vectors point the wrong way."""
    given = (
        h for h in ground(claim) if h.op in RELATIONS and h.args[0].is_scalar and h.args[1].rational != 0
    )
    found = [*directions(claim.show, 1), *(pair for h in given if h.op != "==" for pair in directions(h, -1))]
    wanted = [node for node, sign in found if sign != (-1 if node.op == "eigmin" else 1)]
    if not wanted and not any(node.is_vector for node in claim.show.subterms):
        wanted = [node for node, _ in found[:1]] if claim.show.ops.isdisjoint(("trace", "fronorm")) else []
    named = {h.args[1] for h in ground(claim) if h.op == "==" and h.args[0].op == "dot"}
    return [n for n in dict.fromkeys(wanted) if named.isdisjoint((n, n**2))][:_MAX_ATTAINED]


def _symmetric_part(node: Expr) -> Expr:
    [matrix] = node.args
    return times(call("transpose", matrix), matrix) if node.op == "opnorm" else matrix


def bases(algebra: Algebra, node: Expr) -> list[Expr]:
    """Symmetric matrices that commute with the extreme's, the simplest first."""
    matrix, inner = _symmetric_part(node), letters(algebra, node.args[0])
    for letter in inner:
        inner += (
            [t for t in letters(algebra, letter.args[0]) if t not in inner]
            if letter.op in known.FUNCTIONS
            else []
        )
    plain = [t for t in inner if t.op not in known.FUNCTIONS]
    squares = [m for t in plain for m in (times(call("transpose", t), t), times(t, call("transpose", t)))]
    arguments = [t.args[0] for t in inner if t.op in known.FUNCTIONS]
    options = distinct(
        algebra,
        [
            *plain,
            *(m for m in squares if not is_symmetric(algebra, m.args[0])),
            *arguments,
            *node.args,
            matrix,
        ],
    )
    return [h for h in options if is_symmetric(algebra, h) and commute(algebra, h, matrix)]


def attain(script: Script, node: Expr, base: Expr | None) -> None:
    """At an eigenvector of `base`, if there is one."""
    h = base or identity(node.args[0].sort.spaces[1])
    if add(script, _FACTS[node.op], evidently(script), A=node.args[0], H=h):
        obtain_the_last(script)
        *others, last = script.goal.given
        if base is None:
            script.step("restate", (*others, last.args[0], last.args[2]))
        else:
            known.at_eigenvectors(
                script, [t for t in nodes(script.goal, *known.FUNCTIONS) if algebra_of(script).is_defined(t)]
            )
