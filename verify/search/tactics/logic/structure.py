"""Take apart the logical structure of a claim."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.domain import explicit_conditions
from verify.claims.expr import ZERO, call, compare, conjuncts, fresh, term, variable
from verify.kernel import Rejected, Theorem, Unproved
from verify.kernel.algebra import Algebra

from ...script import Script
from ...terms import EXISTENTIAL, ORDERS, small_and_large
from .indices import pinned
from .patterns import terms_at_hand


def new_name(claim: Claim, like: Expr) -> str:
    """The name of a bound variable, unless the claim has a free one of that name."""
    return str(fresh(like.value, claim.variables).value)


def obtain(script: Script, formula: Expr, name: str) -> None:
    """Go on with a name for what a hypothesis says to exist, in place of that hypothesis."""
    script.step("obtain", formula, name)
    script.step("restate", tuple(h for h in script.goal.given if h != formula))


def obtain_the_last(script: Script) -> None:
    """Name all that the last hypothesis says to exist."""
    while (found := script.goal.given[-1]).op in EXISTENTIAL:
        obtain(script, found, new_name(script.goal, found.args[1]))


def that_loses_nothing(claim: Claim) -> Callable[[Script, int], Theorem | None] | None:
    """A step after which the claim is as true as before, if there is one."""
    show = claim.show
    if any(tidied(formula) != formula for formula in claim.formulas):
        return lambda script, depth: script.step("tidy").finish(script.search.at(depth))
    if conjuncts(show) != [show]:
        return _in_turn
    if show.op in ("forall", "forall_in", "implies"):
        return _introduce
    if any(part.op in EXISTENTIAL for part in claim.hypotheses):
        return _obtain
    if any(map(_joins_bounds, claim.hypotheses)):
        return _apart
    for n, value in pinned(claim):
        return lambda script, depth: script.step("replace", n, value).finish(script.search.at(depth))
    if _is_a_domain_condition(show):
        return _by_its_conditions
    if condition := _missing_condition(claim):
        return lambda script, depth: script.have(condition, script.search.at(depth)).finish(
            script.search.at(depth)
        )
    return None


def _in_turn(script: Script, depth: int) -> Theorem:
    """Each conjunct may use those before it."""
    for part in conjuncts(script.goal.show)[:-1]:
        script.have(part, script.search.at(depth))
    return script.close("split", each=script.search.at(depth))


def _by_its_conditions(script: Script, depth: int) -> Theorem:
    from .instances import add_instances

    goal = script.goal
    if not Algebra.of(goal.given, [goal.show]).is_defined(goal.show.args[0]):
        add_instances(trial := script.fork(), terms_at_hand(goal, [goal.show]))
        if not Algebra.of(trial.goal.given, [goal.show]).is_defined(goal.show.args[0]):
            return script.close("domain", each=script.search.at(depth))
        script = trial
    return script.close("evident")


def _introduce(script: Script, depth: int) -> Theorem:
    show = script.goal.show
    name = new_name(script.goal, show.args[1]) if show.is_binder else ""
    return script.step("introduce", name, side=script.search.at(depth)).finish(script.search.at(depth))


def _obtain(script: Script, depth: int) -> Theorem:
    found = next(part for part in script.goal.hypotheses if part.op in EXISTENTIAL)
    script.step("obtain", found, new_name(script.goal, found.args[1]))
    script.step("restate", tuple(part for part in script.goal.hypotheses if part != found))
    return script.finish(script.search.at(depth))


def _joins_bounds(hypothesis: Expr) -> bool:
    """Whether it says several things of all points."""
    is_for_points = hypothesis.op == "forall" and hypothesis.args[1].op == "vec" and not hypothesis.is_random
    return is_for_points and hypothesis.args[0].op == "and"


def _apart(script: Script, depth: int) -> Theorem:
    whole = next(filter(_joins_bounds, script.goal.hypotheses))
    for part in conjuncts(whole.args[0]):
        formula, y = (
            whole.with_args((part, *whole.args[1:])),
            fresh("y", script.goal.formulas, whole.args[1].sort),
        )
        proof = script.showing(formula).step("introduce", y.value).step("instantiate", ((whole, (y,)),))
        script.know(proof.finish())
    script.step("restate", tuple(part for part in script.goal.hypotheses if part != whole))
    return script.finish(script.search.at(depth))


def _is_a_domain_condition(show: Expr) -> bool:
    is_same = show.op == "==" and show.args[0] == show.args[1]
    return show.op == "defined" or (
        is_same and explicit_conditions(show.args[0]) is not None and show.args[0].operator.roles != "s"
    )


def _missing_condition(claim: Claim) -> Expr | None:
    """What the conclusion needs to be defined. That a limit or a mean is finite is left to its theory."""
    try:
        Algebra.of(claim.given, [claim.show]).require_defined(claim.show)
    except Unproved as missing:
        is_opaque = any(
            node.operator.domain is None and node.op != "grad" for node in missing.condition.subterms
        )
        return None if missing.condition == claim.show or is_opaque else missing.condition
    except Rejected:
        pass
    return None


def by_a_witness(script: Script, depth: int) -> Theorem | None:
    """Try the terms at hand for an `exists`."""
    goal = script.goal
    if goal.show.op not in EXISTENTIAL:
        return None
    x = goal.show.args[1]
    if goal.show.op == "exists_in" and depth > 0 and goal.show.args[3].is_integer:
        with suppress(Rejected):
            return _at_the_best_index(script.fork(), depth)
    nodes = (node for formula in goal.formulas for node in formula.walk())
    at_hand = (n for n in nodes if n.sort.widened == x.sort.widened and {*n.variables} <= {*goal.variables})
    usual = map(term, (0, 1) if x.is_scalar else ())
    values = dict.fromkeys(v for v in (*at_hand, *usual) if v.is_integer or x != variable(x.value, "int"))
    for value in sorted(values, key=lambda value: value.size)[:12]:
        with suppress(Rejected):
            return script.fork().close("exhibit", value, each=script.search.at(depth - 1))
    return None


def _at_the_best_index(script: Script, depth: int) -> Theorem:
    """An inequality holds at some index if it holds for the extreme of the side that varies."""
    formula, k, *ends = script.goal.show.args
    if formula.op not in ORDERS:
        raise Rejected("no index is the best")
    small, large = small_and_large(formula)
    if k not in small.variables:
        node = call("max_over", large, k, *ends)
        bound = compare(small, formula.op.replace(">", "<"), node)
    else:
        small, large = (small - large, ZERO) if k in large.variables else (small, large)
        node = call("min_over", small, k, *ends)
        bound = compare(node, formula.op.replace(">", "<"), large)
    script.have(bound, script.search.at(depth))
    values = {"x": call("fun", node.args[0], k), "a": ends[0], "b": ends[1]}
    attained = script.use(f"{node.op[:3]}imum is attained", values).goal.given[-1]
    best = variable(new_name(script.goal, k), "int")
    return script.step("obtain", attained, best.value).close("exhibit", best)


def by_branches(script: Script, depth: int) -> Theorem | None:
    """Split on a `piecewise` or an `indicator` in the conclusion."""
    prove = script.search.at(depth)
    node = next((node for node in script.goal.show.subterms if node.op in ("piecewise", "indicator")), None)
    if node is None or node.op == "piecewise":
        return None if node is None else script.close("branches", node, each=prove)

    def each(case: Claim) -> Theorem:
        value = term(int(node.args[0] in case.given))
        return Script(script.search, case).step("replace", node, value, side=by_its_value).finish(prove)

    def by_its_value(goal: Claim) -> Theorem:
        proof = Script(script.search, goal).step("unfold", "indicator", False)
        return proof.close("branches", proof.goal.show.args[0])

    return script.close("cases", node.args[0], each=each)
