"""Show that a function has a property."""

from __future__ import annotations

from contextlib import suppress

from verify.claims import Claim
from verify.claims.expr import variable
from verify.claims.reading.meanings import meaning
from verify.kernel import Rejected, Step, Theorem

from ...script import Script
from ..logic.instances import enriched
from .properties import PROPERTIES, cite, properties_of


def has_a_property(script: Script, depth: int) -> Theorem | None:
    """From a stronger one, or else by its definition."""
    show = script.goal.show
    if show.op not in PROPERTIES:
        return None
    f, script = show.args[0], enriched(script)
    if show.op == "continuous":
        for G in properties_of(script.goal, f).get("lipschitz", ()):
            return cite("Lipschitz is continuous", f=f, G=G).add_to(script).finish()
        return cite("differentiable is continuous", f=f).add_to(script, script.search.at(depth)).finish()
    with suppress(Rejected):
        return script.fork().close("evident")
    if f.op != "fun" and depth < 0:
        return None
    return by_definition(script, max(depth, 0))


def by_definition(script: Script, depth: int) -> Theorem:
    """The definition is unfolded for variables, since the arguments themselves need not be total."""
    show = script.goal.show
    names = {name: variable(name, arg.sort.widened) for name, arg in zip("fc", show.args, strict=False)}
    general = show.with_args(names.values())
    step = Step(Claim((meaning(general) or general,), general), "unfold", show.op, False)
    theorem = step.conclude([Step(step.subgoals[0], "assumption").conclude()])
    return script.use(theorem, dict(zip(names, show.args, strict=True)), script.search.at(depth)).finish()
