"""What the hypotheses say of a fixed matrix holds at random vectors too."""

from __future__ import annotations

from contextlib import suppress

from verify.claims.expr import call, compare
from verify.kernel import Rejected
from verify.kernel.rules.quantifiers import instance

from ...script import Script
from ...terms import small_and_large
from .steps import at_an_outcome, proved, stated

_MAX_VECTORS = 3


def at_random_vectors(script: Script) -> None:
    """Those whose lengths the conclusion has. A bound on an operator norm gives way to one on a form."""
    goal = script.goal
    lengths = (n.args[0] for n in goal.show.walk() if n.op == "norm" and n.is_random)
    vectors = [v for v in dict.fromkeys(lengths) if {*v.variables} <= {*goal.variables}][-_MAX_VECTORS:]
    forms = [h for h in stated(goal, "forall") if "matmul" in h.ops and h.ops.isdisjoint(("apply", "random"))]
    bounds = [small_and_large(h) for h in stated(goal, "<", "<=", ">", ">=") if not forms]
    for v in vectors:
        for h in (h for h in forms if h.args[1].sort == v.sort):
            with suppress(Rejected):
                there = at_an_outcome(script, instance(h, (v,))[1])
                script.know(there.step("instantiate", ((h, (v,)),)).finish())
        for norm, bound in (pair for pair in bounds if pair[0].op == "opnorm"):
            if norm.args[0].sort.spaces[1:] == v.sort.spaces:
                image = call("norm", call("matmul", norm.args[0], v))
                with suppress(Rejected):
                    script.know(proved(script, compare(image**2, "<=", bound**2 * call("norm", v) ** 2), 0))
