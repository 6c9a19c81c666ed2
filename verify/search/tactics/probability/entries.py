"""Random vectors that the hypotheses give entry by entry."""

from __future__ import annotations

from verify.kernel import Theorem

from ...script import Script
from .steps import fact


def by_entries(script: Script, depth: int) -> Theorem | None:
    """Write norms and inner products as sums, and an entry of a mean as the mean of that entry."""
    goal = script.goal
    if not any(n.op == "entry" and n.is_random for h in goal.hypotheses for n in h.walk()):
        return None
    for node in (n for n in goal.show.subterms if n.op == "entry" and n.args[0].op == "expect"):
        if len(node.args) == 2:
            script.put(fact(script, "mean of an entry", X=node.args[0].args[0], i=node.args[1]))
    if script.goal.show == goal.show:
        script.step("coordinates")
    return script.finish(script.search.at(depth)) if script.goal.show != goal.show else None
