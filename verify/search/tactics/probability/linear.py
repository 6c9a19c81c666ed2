"""Hand a goal about means to the other theories: at a single outcome, or with the means inside its sums."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, call, compare, conjuncts
from verify.claims.sorts import INTEGER
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.means import surely
from verify.kernel.rules.sums import LINEAR_IN_THE_FIRST, MULTILINEAR

from ...script import Script
from ...terms import ORDERS, is_elementary
from ..logic.closing import with_what_it_has
from ..logic.indices import is_about_indices
from ..logic.instances import enriched, of_hypotheses
from .events import bounds_in
from .finiteness import says_finite
from .information import FAMILIES
from .laws import over_an_index, spell_out, total_chance, two_point_laws
from .polynomials import Expansion, affine, free_of, pushed, simplified
from .ranges import gap
from .setting import Setting, prepared, times_of
from .squares import with_squares_of_sums
from .steps import (
    Time,
    by_fact,
    concluded,
    fact,
    integrand,
    is_about_means,
    is_mean,
    leaves,
    means_in,
    proved,
    stated,
    successes,
)


def by_fixing_an_outcome(script: Script, depth: int) -> Theorem | None:
    """Fix an outcome. What holds almost surely for each real number must be taken at its values first."""
    show = script.goal.show
    if show.op != "surely":
        return None
    if len(conjuncts(show.args[0])) > 1 and is_about_means(show):
        with suppress(Rejected):
            return script.fork().close("split", each=script.search.at(depth))
    if any("surely" in h.ops for h in stated(script.goal, "forall")):
        script = enriched(script)
    if "uniform" in script.goal.ops or (show.args[0].op == "defined" and any(two_point_laws(script.goal))):
        spell_out(script, ())
    is_conditional = bool(times_of(show)) and show.args[0].op != "defined"
    if any(v.is_random and v.sort.value == INTEGER for v in script.goal.variables):
        _set_apart(script)
    script.step("introduce")
    if not any(node.is_probabilistic for node in show.args[0].walk()):
        script.step("restate", tuple(h for h in script.goal.hypotheses if _is_about_an_outcome(h)))
        if "grad" in show.ops and "apply" not in show.ops and depth >= 0:  # a gradient may be any vector
            with suppress(Rejected):
                if theorem := with_what_it_has(enriched(script), 0):
                    return theorem
    return script.finish(script.search.at(min(depth, -1) if is_conditional else depth))


def _set_apart(script: Script) -> None:
    """What a family says without means, which alone may be taken at a random index."""
    for family in (h for h in stated(script.goal, "forall_in") if is_about_means(h)):
        for part in (p for p in conjuncts(family.args[0]) if "random" not in p.ops):
            script.attempt("cut", family.with_args((part, *family.args[1:])))


def _is_about_an_outcome(hypothesis: Expr) -> bool:
    if hypothesis.is_random:
        return True
    has_a_mean = is_about_means(hypothesis) and (hypothesis.is_binder or hypothesis.op == "defined")
    return not (
        has_a_mean
        or says_finite(hypothesis)
        or hypothesis.ops & {"surely", "known", "independent", *FAMILIES}
    )


def without_chance(script: Script, depth: int) -> Theorem | None:
    """A conclusion with no random name, from the hypotheses with none. Many goals share that claim."""
    goal, search = script.goal, script.search
    if "random" in goal.show.ops or goal.show.op == "surely":
        return None
    kept = [h for h in goal.hypotheses if h.ops.isdisjoint(("random", "surely"))]
    if is_elementary(goal.show) and all(is_elementary(h) or h.is_binder for h in kept):
        kept = [h for h in kept if not h.is_binder]
    script.step("restate", tuple(kept))
    if depth >= 0 and not script.goal.is_elementary and search.is_false(script.goal):
        return None
    return script.finish(search.at(min(depth, 0)))


def at_a_glance(script: Script, depth: int) -> Theorem | None:
    """Before the methods for means, which cost more."""
    return of_hypotheses(script, -2) if script.goal.show.op != "surely" else None


def from_an_outcome(script: Script, depth: int) -> Theorem | None:
    """A deterministic conclusion, such as a <= b, from what holds almost surely, such as a <= X <= b."""
    goal = script.goal
    if (
        goal.show.is_random
        or goal.show.op not in (*ORDERS, "==", "!=")
        or any(h.is_random for h in goal.given)
    ):
        return None
    nodes = (n for h in goal.given for n in h.walk() if n.op == "surely" and n.args[0].op != "defined")
    if is_about_indices(goal.show) and not any(
        v.is_random and v.sort.value == INTEGER for v in goal.variables
    ):
        return None
    if is_about_means(goal.show) or not {*goal.show.variables} <= {v for n in nodes for v in n.variables}:
        return None
    return script.step("at_some_outcome").step("introduce").finish(script.search.at(min(depth, 0)))


def by_a_vanishing_mean(script: Script, depth: int) -> Theorem | None:
    """What holds with probability 1, or has a distance with mean 0."""
    show = script.goal.show
    if show.op != "surely" or not any(is_about_means(h) for h in script.goal.given) or times_of(show):
        return None
    if show.args[0].op == "==":
        distance = call("abs" if show.args[0].args[0].is_scalar else "norm", gap(show.args[0]))
        for size in (distance**2, distance):
            with suppress(Rejected):
                return by_fact(script, "a vanishing mean", script.search.at(depth - 1), X=size)
    bounds = (bound for h in enriched(script).goal.hypotheses for _, bound in bounds_in(h))
    if any(bound.value == ZERO for bound in bounds):
        return by_fact(script, "a sure event", script.search.at(depth - 1), X=call("indicator", show.args[0]))
    return None


def stripped(term: Expr, time: Time) -> Expr:
    """What it is the mean of."""
    if is_mean(term, time):
        return integrand(term)
    inner = [n for n, arg in enumerate(term.args) if any(is_mean(node, time) for node in arg.walk())]
    if term.op == "add":
        return term.with_args(stripped(arg, time) for arg in term.args)
    if inner and (term.op in MULTILINEAR or (term.op in (*LINEAR_IN_THE_FIRST, "sum") and inner[0] == 0)):
        n = inner[-1] if term.op in MULTILINEAR else 0
        return term.with_args((*term.args[:n], stripped(term.args[n], time), *term.args[n + 1 :]))
    return term


def by_one_inequality(script: Script, depth: int) -> Theorem | None:
    """The goal is the mean of one relation, once each bound on a mean is replaced by that mean."""
    for time in times_of(script.goal.show):
        setting = Setting(next(prepared(script)), time)
        if setting.show.op not in (*ORDERS, "==", "matrix<=", "matrix>="):
            return None
        for relation in dict.fromkeys((*_without_bounds(setting), setting.show)):
            pointwise = relation.with_args(stripped(side, time) for side in relation.args)
            is_hopeless = "indicator" in (s.op for s in pointwise.args) and not all(
                s.is_random for s in pointwise.args
            )
            is_hopeless &= any(side.op == "prob" for side in relation.args) and relation.op == "=="
            if pointwise != relation and pointwise.is_random and not is_hopeless:
                with suppress(Rejected):
                    trial = setting.script.fork().know(proved(setting.script, pointwise, max(depth - 1, 0)))
                    trial.step("average", ((relation, pointwise),), time)
                    if time and trial.goal.show != surely(relation):
                        trial.step("introduce")
                    return trial.finish(lambda goal: with_what_it_has(Script(script.search, goal), depth))
    return None


def by_counting(script: Script, depth: int) -> Theorem | None:
    """Where the conclusion counts how often a random index takes each value, no law is needed."""
    tests = (
        n.args[0] for n in script.goal.show.walk() if n.op in ("indicator", "prob") and n.args[0].op == "=="
    )
    counts = any(
        side.is_integer and side.op == "index" and side.is_random for test in tests for side in test.args
    )
    has_two_sums = any(n.op == "sum" and "sum" in n.args[0].ops for n in script.goal.show.walk())
    return (
        by_one_inequality(script, depth + 1)
        if counts and has_two_sums and script.goal.show.op == "=="
        else None
    )


def by_a_norm(script: Script, depth: int) -> Theorem | None:
    """The size of a mean is at most the mean of the size."""
    show = script.goal.show
    smaller = show.args[show.op[0] == ">"] if show.op in ("<=", ">=") else show
    if smaller.op not in ("norm", "abs") or not is_about_means(smaller) or smaller.is_random:
        return None
    whole = smaller.args[0]
    for node, name in (h.args for h in stated(script.goal, "==") if h.args[0].op == "expect"):
        whole = (
            whole.with_args(-node if a == -name else a for a in whole.args) if whole.op == "add" else whole
        )
    inner = stripped(whole, ())
    if is_about_means(inner):
        return None
    script.know(proved(script, compare(call("expect", inner), "==", smaller.args[0]), 0))
    script.know(fact(script, "size of a mean", X=inner))
    rest = show.replace(smaller, call("expect", smaller.with_args([inner])))
    script.have(
        rest,
        lambda goal: (
            by_one_inequality(Script(script.search, goal), depth) or script.search.prove(goal, depth)
        ),
    )
    return concluded(script, depth)


def _without_bounds(setting: Setting) -> Iterator[Expr]:
    if setting.show.op not in ORDERS:
        return
    rest = whole = gap(setting.show)
    inside = {v for term in setting.integrands for v in term.variables}
    for relation in (
        h
        for h in setting.relations
        if h.op in (*ORDERS, "==") and len(setting.means([h])) == 1 and h.args[0].is_scalar
    ):
        for x in (v for v in relation.variables if v not in inside and v in rest.variables and v.op == "var"):
            if line := affine(rest, gap(relation), free_of(x)):
                rest = line[1]
                break
    if rest != whole:
        yield compare(simplified(rest), ">" if len(setting.show.op) == 1 else ">=")


def over_indices(script: Script, depth: int) -> Theorem | None:
    """Write each mean over a random index as a sum."""
    show = script.goal.show
    has_an_index = any(v.is_random and v.sort.value == INTEGER for v in show.variables)
    for time in times_of(show) if has_an_index else ():
        means = means_in([show.args[0] if time else show], time)
        for node in (m for m in means if m.op == "prob" and show.op == "=="):
            if len(leaves(node.args[0])) > 1:
                term = integrand(node)
                pair = compare(node, "==", call("expect", term)), compare(term, "==", term)
                same = script.showing(pair[0]).step("average", (pair,)).finish()
                return script.put(same).finish(script.search.at(depth))
        means = [m for m in means if m.op != "prob"]
        found = list(successes(partial(over_an_index, script, m.args[0], time) for m in means))
        trial = script.fork().know(*found)
        if found and not time:
            indices = (v for v in show.variables if v.is_random and v.sort.value == INTEGER)
            trial.know(*successes(partial(total_chance, script, index) for index in indices))
        if time:
            trial.step("introduce")
        for equation in (theorem.claim.show.args[0] if time else theorem.claim.show for theorem in found):
            trial.step("replace", *equation.args, False)
        if found:
            return trial.finish(script.search.at(depth))
    return None


def by_its_levels(script: Script, depth: int) -> Theorem | None:
    """The mean of a count, where the conclusion has a sum over the levels that it may reach."""
    show = script.goal.show
    for node in (m for m in means_in([show]) if m.op == "expect" and m.args[0].is_integer):
        binders = (*(n for n in show.walk() if n.op == "sum"), *stated(script.goal, "forall_in"))
        for total in (n for n in binders if n.args[2] == ONE):
            if any(n.op in ORDERS and {*n.args} == {node.args[0], total.args[1]} for n in total.walk()):
                found = fact(script, "mean of a count", script.search.at(0), N=node.args[0], n=total.args[3])
                return script.put(found).finish(script.search.at(depth))
    return None


def inside_sums(script: Script, depth: int) -> Theorem | None:
    """Write each mean of a sum as a sum of means."""
    nodes = (node for formula in script.goal.formulas for node in formula.walk())
    for time in times_of(script.goal.show) if any(n.is_random and n.op == "sum" for n in nodes) else ():
        setting = Setting(next(prepared(script)), time)
        sums = [m for m in setting.means([setting.show, *setting.relations]) if _has_a_sum(setting, m)]
        if sums and (set(sums) & set(setting.means([setting.show])) or "sum" in setting.show.ops):
            return _expanded(with_squares_of_sums(setting), depth)
    return None


def _has_a_sum(setting: Setting, mean: Expr) -> bool:
    return mean.op != "prob" and any(
        n.op == "sum" and not setting.is_constant(n) for n in setting.removed(integrand(mean)).subterms
    )


def _expanded(setting: Setting, depth: int) -> Theorem | None:
    from ..logic.equations import eliminate

    time, script = setting.time, setting.script.fork()
    means = [m for m in setting.means([setting.show, *setting.relations]) if _has_a_sum(setting, m)]
    expansion = Expansion([setting.removed(integrand(m)) for m in means], setting.is_constant)
    pairs = []
    for node in means:
        term = setting.removed(integrand(node))
        value = expansion.written(term, lambda m: pushed(m, time, setting.is_constant))
        if value != node:
            pairs.append((call("==", node, value), call("==", integrand(node), expansion.written(term))))
    if not pairs:
        return None
    if time or script.goal.ops.isdisjoint(("normal", "uniform", "subgaussian")):
        setting.average(script, pairs, depth)
    else:  # taking means would lose the laws
        script.know(*[setting.average(script.showing(pair[0]), [pair], depth).finish() for pair in pairs])
    if time:
        script.step("introduce")
    for equation, _ in pairs:
        script.step("replace", *equation.args)
    eliminate(script, lambda claim, x: is_mean(x, time) and _has_a_sum(setting, x))
    return (
        script.finish(script.search.at(depth))
        if script.goal.show != setting.script.goal.show or "sum" in setting.show.ops
        else None
    )
