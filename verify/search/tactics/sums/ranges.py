"""Link sums or products whose ranges differ: take off end terms, split, shift and reverse."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import ZERO, call, compare
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import maps_in
from ..logic.indices import distance, follows, slope
from .inside import fact_about, over

NAMES = {"sum": "sum", "prod": "product"}
_MAX_PEELED = 3


@lru_cache(maxsize=20_000)
def _binders(formula: Expr) -> tuple[Expr, ...]:
    if formula.ops.isdisjoint((*NAMES, "forall_in")):
        return ()
    own = [formula] * (formula.op in (*NAMES, "forall_in"))
    return (*own, *(node for arg in formula.args for node in _binders(arg)))


def relatives(claim: Claim, node: Expr, ops: Sequence[str]) -> list[Expr]:
    """The binders with these operators, anywhere in the claim, that share a sequence or the body with it."""
    found = dict.fromkeys(
        other for formula in claim.formulas for other in _binders(formula) if other.op in ops
    )
    own = maps_in(node.args[0])
    return [
        o for o in found if not own.isdisjoint(maps_in(o.args[0])) or (not own and o.args[0] == node.args[0])
    ]


def peeled(script: Script, node: Expr, anchors: Sequence[Expr]) -> Iterator[Theorem]:
    """Equations that take off end terms, until its range lies within those of the anchors that are near."""
    name = NAMES[node.op]
    for _ in range(2 * _MAX_PEELED):
        first, last = node.args[2:]
        if follows(script.goal, compare(last, "<", first)):
            yield fact_about(script, f"empty {name}", node)
        if not follows(script.goal, compare(first, "<=", last)):
            return
        beyond = [distance(last + 1, first), *(distance(last, other.args[3]) for other in anchors)]
        if any(0 < (n or 0) <= _MAX_PEELED for n in beyond):
            yield fact_about(script, f"last term of a {name}", node)
            node = over(node, first, last - 1)
        elif any(0 < (distance(other.args[2], first) or 0) <= _MAX_PEELED for other in anchors):
            yield fact_about(script, f"first term of a {name}", node)
            node = over(node, first + 1, last)
        else:
            return


def split(script: Script, node: Expr, others: Sequence[Expr]) -> Iterator[Theorem]:
    """Equations that cut its range where that of a binder like it starts or ends."""
    first, last = node.args[2:]
    cuts = (c for other in others for c in (tidied(other.args[2] - 1), other.args[3]) if other.op == node.op)
    for cut in dict.fromkeys(cuts):
        is_inner = distance(cut, first) is None and distance(cut, last) is None
        if is_inner and all(
            follows(script.goal, compare(a, "<=", b)) for a, b in ((first - 1, cut), (cut, last))
        ):
            with suppress(Rejected):
                yield fact_about(script, f"split {NAMES[node.op]}", node, c=cut)


def has_the_terms_of(node: Expr, other: Expr) -> bool:
    return canonical(call("fun", *node.args[:2])) == canonical(call("fun", *other.args[:2]))


def shifted(script: Script, node: Expr) -> Theorem | None:
    """An equation after which the least index in its terms is the bound variable itself."""
    body, k = node.args[:2]
    indices = {i for n in body.walk() if n.op == "index" for i in n.args[1:] if k in i.variables}
    slopes = {slope(i, k) for i in indices}
    starts = sorted((tidied(i.substitute({k: ZERO})) for i in indices), key=str)
    offsets = [distance(start, starts[0]) for start in starts]
    if slopes not in ({1}, {-1}) or None in offsets or not {*starts[0].variables} <= {*node.variables}:
        return None
    least = min(zip(offsets, starts, strict=True), key=lambda pair: pair[0] or 0)[1]
    if slopes == {-1}:
        return fact_about(script, f"reversed {NAMES[node.op]}", node, c=least)
    return None if least == ZERO else fact_about(script, f"shifted {NAMES[node.op]}", node, c=tidied(-least))
