"""The side conditions of facts about functions: that a gradient exists, or that a vector is a subgradient."""

from __future__ import annotations

from contextlib import suppress

from verify.claims.expr import call
from verify.kernel import Rejected, Theorem

from ...script import Script
from ..logic.instances import enriched
from .properties import cite, properties_of


def gradient_exists(script: Script, depth: int) -> Theorem | None:
    show = script.goal.show
    if show.op != "==" or show.args[0] != show.args[1] or show.args[0].op != "grad":
        return None
    f, x = show.args[0].args
    if "differentiable" not in properties_of(script.goal, f):
        script = enriched(script)
        with suppress(Rejected):
            return script.fork().close("evident")
    return cite("a gradient exists", f=f, x=x).add_to(script, script.search.glance).finish()


def is_a_subgradient(script: Script, depth: int) -> Theorem | None:
    """One that a gradient or a proximal step gives."""
    if (show := script.goal.show).op != "subgradient":
        return None
    g, f, x = show.args
    if g == call("grad", f, x) and "convex" in properties_of(script.goal, f):
        cite("a gradient is a subgradient", f=f, x=x).add_to(script)
    elif x.op == "prox":
        cite("the proximal subgradient", f=f, x=x.args[1], eta=x.args[2]).add_to(script)
    else:
        cite("a slope below the graph is a subgradient", f=f, g=g, x=x).add_to(
            script, script.search.at(depth)
        )
    return script.close("evident")
