"""The iterates that a claim's hypotheses define."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import call

from ...terms import small_and_large, square
from ..logic.indices import distance
from ..logic.instances import quantified
from ..logic.steps import clauses, moved, offsets, recursive
from .parameters import AT_A_POINT, atoms

_MAX_CENTRES = 2


class Run:
    """`iterates` are the sequences of points that a recursion steps through, with that recursion."""

    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        nodes = (node for formula in claim.formulas for node in formula.walk())
        points = {a for node in nodes if node.op in AT_A_POINT for a in atoms(node.args[1])}
        heads = {a.args[0] for a in points if a.op == "index" and a.is_scalar and a in _alone(claim)}
        self.iterates = {
            x: hypothesis
            for hypothesis in reversed(quantified(claim))
            for x, _ in sorted(recursive(hypothesis), key=str)
            if hypothesis.op == "forall_in" and x.is_variable and len(x.sort.parts) == 2
            if x.sort.parts[1].kind == "vector" or x in heads
        }

    @cached_property
    def first(self) -> int:
        """The index of the starting point."""
        return min((int(h.args[2].rational or 0) for h in self.iterates.values()), default=0)

    @property
    def has_a_potential(self) -> bool:
        """Whether a hypothesis bounds a term by itself a step before, and has all the conclusion's points."""
        wanted = {v for v in self._claim.show.variables if self.moves(v)}
        for hypothesis in (
            self._claim.hypotheses if self._claim.show.ops.isdisjoint(("sum", "min_over")) else ()
        ):
            for around, clause in clauses(hypothesis):
                if len(around) == 1 and clause.op in ("<=", ">=") and wanted <= {*clause.variables}:
                    small, large = small_and_large(clause)
                    k = around[0].args[1]
                    later, earlier = (offsets(s, k, recursive(hypothesis)) for s in (small, large))
                    is_steady = k not in _unindexed(clause) or canonical(moved(large, k, 1)) == canonical(
                        small
                    )
                    if later and earlier and min(later) > max(earlier) and is_steady:
                        return True
        return False

    def moves(self, expr: Expr) -> bool:
        """Whether it speaks of points or of a function's values, and not only of parameters."""
        return any(
            node.is_vector or node in self.iterates or (node.op in AT_A_POINT and not node.args[1].is_integer)
            for node in expr.walk()
        )

    def distances(self, index: Expr) -> Iterator[Expr]:
        """Squares that a potential may hold: from an iterate to a fixed point, or to the iterate before."""
        free = dict.fromkeys(v for f in (self._claim.show, *self._claim.given) for v in f.variables)
        for x, hypothesis in self.iterates.items():
            here = call("index", x, index)
            centres = [v for v in free if v.sort == here.sort and (v.is_vector or v in _alone(self._claim))]
            offsets = {n.args[1] for n in hypothesis.walk() if n.op == "index" and n.args[0] == x}
            if len({distance(offset, hypothesis.args[1]) for offset in offsets} - {None}) > 2:
                centres.append(call("index", x, tidied(index - 1)))
            for centre in centres[:_MAX_CENTRES]:
                yield square(here - centre)

    def alike_at_first(self, x: Expr) -> list[Expr]:
        """The sequences that start where `x` does, `x` first."""
        equations = (h.args for h in self._claim.hypotheses if h.op == "==")
        pairs = [(a.args[0], b.args[0]) for a, b in equations if a.op == b.op == "index"]
        return list(dict.fromkeys([x, *(y for pair in pairs if x in pair for y in pair)]))


def _unindexed(expr: Expr) -> set[Expr]:
    """Its variables that stand outside the indices of points."""
    if expr.op == "index" and not expr.is_scalar:
        return set()
    return {expr} if expr.is_variable else set().union(*map(_unindexed, expr.args))


def _alone(claim: Claim) -> set[Expr]:
    """The terms at which a function is taken."""
    return {
        n.args[1] for f in claim.formulas for n in f.walk() if n.op in AT_A_POINT and not n.args[1].is_integer
    }
