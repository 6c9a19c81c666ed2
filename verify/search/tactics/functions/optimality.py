"""What follows when a hypothesis says that a point is a minimiser."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Claim, Expr
from verify.claims.expr import TRUE, call

from ..logic.structure import hypotheses


def lower_bounds(claim: Claim, f: Expr) -> Iterator[Expr]:
    """Each term that a hypothesis puts below all values of the function."""
    for hypothesis in (h for h in hypotheses(claim) if h.op == "forall" and h.args[2] == TRUE):
        body, y, _ = hypothesis.args
        if body.op in ("<", "<=", ">", ">="):
            low, high = body.args[:: -1 if body.op[0] == ">" else 1]
            if high == call("apply", f, y) and y not in (*low.variables, *f.variables):
                yield low


def flat_points(claim: Claim, f: Expr) -> list[Expr]:
    return [low.args[1] for low in lower_bounds(claim, f) if low.op == "apply" and low.args[0] == f]
