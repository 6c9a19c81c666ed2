"""A bound on a function of time, from a bound on its derivative."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, ZERO, call, compare, fresh
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import small_and_large
from .calculus import split
from .properties import cite


def by_a_differential_inequality(script: Script, depth: int) -> Theorem | None:
    """The gap, times an integrating factor, does not grow between an earlier time and the one shown."""
    goal, search = script.goal, script.search
    if goal.show.op not in ("<=", ">=") or not goal.show.args[0].is_scalar:
        return None
    small, large = small_and_large(goal.show)
    values = [n for n in goal.show.subterms if n.op == "apply" and len(n.args) == 2 and n.args[1].is_scalar]
    t = fresh("t", goal.formulas)
    for f, end in (node.args for node in values if node.args[1].op == "var"):
        if not (rates := dict.fromkeys(_rates(goal, f))):
            continue
        starts = [n.args[1] for n in values if n.args[0] == f and end not in n.variables] or [ZERO]
        for start in (s for s in starts if search.routine(goal.showing(compare(s, "<=", end)))):
            for rate in {**rates, ZERO: None}:
                weight = ONE if rate == ZERO else call("exp", -rate * t)
                gap = call("fun", weight * (small - large).substitute({end: t}), t)
                with suppress(Rejected):
                    falls = cite("falling where the slope is not positive", f=gap, x=start, y=end)
                    return falls.add_to(script.fork(), search.at(depth - 1)).finish(search.at(depth - 1))
    return None


def _rates(goal: Claim, f: Expr) -> Iterator[Expr]:
    """For each bound on the derivative of `f`: the `c` of a term `c*f(t)` in it, or 0."""
    for bound in (n for h in goal.hypotheses for n in h.walk() if n.op in ("<=", ">=", "<", ">", "==")):
        for slope, other in (bound.args, bound.args[::-1]):
            if slope.op == "grad" and slope.args[0] == f:
                t = slope.args[1]
                parts = split(other, lambda part, t=t: not {*t.variables}.isdisjoint(part.variables))  # type: ignore[misc]
                yield next((c for c, part in parts if part == call("apply", f, t)), ZERO)
