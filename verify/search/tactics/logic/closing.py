"""Close a goal with what it has: at once, or by naming its opaque terms and asking the scalar prover."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.expr import CONNECTIVES, RELATIONS, TRUE
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.rules.base import is_stated

from ...schedule import LEVELS
from ...script import Script
from .structure import hypotheses


def by_assumption(script: Script, depth: int) -> Theorem | None:
    goal = script.goal
    if goal.show == TRUE:
        return script.close("evaluate")
    return script.close("assumption") if is_stated(goal, goal.show) else None


def by_the_scalar_prover(script: Script, depth: int) -> Theorem | None:
    """For an elementary claim."""
    search = script.search
    return search.scalar.attempt(script.goal, *((search.level, search.plans) if depth >= 0 else (0, 1)))


def at_once(script: Script, depth: int) -> Theorem | None:
    """From signs and ranges."""
    return script.close("evident")


def with_what_it_has(script: Script, depth: int) -> Theorem | None:
    """Every term that is not elementary is taken as an unknown, and no quantifier is opened."""
    with suppress(Rejected):
        return script.fork().close("evident")
    if not all(map(_is_about_terms, (script.goal.show, *_quantifier_free(script.goal)))):
        with suppress(Rejected):
            return script.fork().close("polynomial", budget=LEVELS[0].z3)
    if not _is_about_terms(script.goal.show):
        return None
    script = as_elementary(script)
    return script.finish(lambda goal: by_the_scalar_prover(Script(script.search, goal), depth))


def as_elementary(script: Script) -> Script:
    """Go on with a variable for each opaque term, and with only the elementary hypotheses."""
    script = script.fork()
    algebra = Algebra.of(script.goal.given, [script.goal.show])
    usable = [h for h in algebra.facts if _is_about_terms(h) and all(map(algebra.is_defined, _opaque(h)))]
    groups: dict[Hashable, dict[Expr, None]] = {}
    for node in (node for formula in (script.goal.show, *usable) for node in _opaque(formula)):
        groups.setdefault((node.sort.widened, algebra.value_key(node)), {})[node] = None
    script.step("restate", tuple(dict.fromkeys((*script.goal.given, *usable))))
    script.step("generalise", tuple(map(tuple, groups.values())))
    elementary = (h for h in hypotheses(script.goal) if Claim((), h).is_elementary)
    script.step("restate", tuple(h for h in elementary if h.op != "==" or h.args[0] != h.args[1]))
    if not script.goal.is_elementary:
        raise Rejected("the conclusion is not elementary")
    return script


def _quantifier_free(claim: Claim) -> list[Expr]:
    return [part for part in hypotheses(claim) if part.op in (*CONNECTIVES, "implies", *RELATIONS)]


def _is_about_terms(formula: Expr) -> bool:
    if formula.op in CONNECTIVES:
        return all(map(_is_about_terms, formula.args))
    return formula.op in RELATIONS and all(side.sort.kind != "matrix" for side in formula.args)


def _opaque(expr: Expr) -> Iterator[Expr]:
    """The largest numbers and vectors in it that are not elementary."""
    if Claim((), expr).is_elementary:
        return
    is_plain = expr.operator.roles == "s" and Claim((), expr.with_args(())).is_elementary
    if is_plain and not expr.is_variable and all(arg.sort.kind != "matrix" for arg in expr.args):
        yield from (node for arg in expr.args for node in _opaque(arg))
    else:
        yield expr
