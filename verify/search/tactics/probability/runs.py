"""Hand a goal to the other theories, with a plain name or sequence for each kind of mean."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import call, compare, conjuncts, zero
from verify.claims.regions import wherever
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.base import is_stated

from ...script import Script
from ...terms import ORDERS
from ..logic.induction import recursive
from ..logic.instances import quantified
from ..logic.structure import new_name
from ..sums.summing import by_normal_forms
from .finiteness import finite, root_of
from .naming import NUMBERS, Names, parts
from .polynomials import affine, is_deterministic, pushed, simplified
from .ranges import gaps, ranges
from .setting import Setting
from .signs import lower_bound
from .steps import averaged, fact, integrand, is_about_means, leaves, looking_at, means_in, stated


def _signs(goal: Claim, formula: Expr) -> Iterator[Expr]:
    def demand(node: Expr) -> list[Expr] | None:
        if node.op not in NUMBERS:
            return None
        low = lower_bound(goal, node)
        return [compare(node, ">=", low), *[compare(node, "<=", 1)] * (node.op == "prob")] if low else []

    return wherever(formula, demand)


def _with_ranges(script: Script, formulas: list[Expr]) -> None:
    """Go on with the bounds that a family puts on the entries under these means."""
    families = [p.args for h in script.goal.hypotheses for p in parts(h) if p.op == "forall_in"]
    facts = [(f, k) for body, k, _, _ in families if body.op == "surely" for f in conjuncts(body.args[0])]

    def demand(node: Expr) -> list[Expr] | None:
        if node.op != "expect" or not node.is_scalar or node.args[0].op != "index":
            return [] if node.op in NUMBERS else None
        entry = node.args[0]
        found = (g for f, k in facts for g in gaps(tidied(f.substitute({k: entry.args[-1]}))))
        lines = (affine(g, entry) for g in found if not is_about_means(g))
        ends = ((a.rational, simplified(-b / a)) for a, b in filter(None, lines) if a.rational)
        return [compare(node, ">=" if slope > 0 else "<=", end) for slope, end in ends]

    def side(goal: Claim) -> Theorem:
        own = _opened(Script(script.search, goal))
        node, end = own.goal.show.args
        return own.know(
            averaged(own.have(finite(node.args[0])), own.goal.show.op, node.args[0], end)
        ).finish()

    for bound in dict.fromkeys(b for formula in formulas if facts for b in wherever(formula, demand)):
        script.attempt("cut", tidied(bound), side=side)


def _opened(script: Script) -> Script:
    while (show := script.goal.show).op in ("forall", "forall_in", "implies"):
        script.step("introduce", new_name(script.goal, show.args[1]) if show.is_binder else "")
    return script


def _is_a_step(family: Expr) -> bool:
    """Whether it relates means at different indices."""
    means = means_in([family.args[0]]) if family.op == "forall_in" else []
    names = {
        leaf for mean in means if mean.op == "expect" for leaf in leaves(mean.args[0]) if leaf.op == "index"
    }
    return len(names) > len({leaf.args[0] for leaf in names})


def along_the_steps(script: Script, depth: int) -> Theorem | None:
    """First of all, if the hypotheses relate the means of one step and the conclusion is about a run."""
    goal = script.goal
    indices = {i for mean in means_in([goal.show]) for leaf in leaves(mean.args[0]) for i in leaf.args[1:]}
    is_summed = any(node.is_binder and is_about_means(node) for node in goal.show.subterms)
    if not is_summed and len([i for i in indices if i.variables]) != 1:
        return None
    families = [part for h in goal.hypotheses for part in parts(h)]
    if any(map(_is_a_step, families)):
        return as_sequences(script, depth)
    steps = {family: step for family in families if (step := _on_average(family)) and _is_a_step(step)}
    if not steps or goal.show.op not in (*ORDERS, "==") or ("prob" in goal.show.ops and not is_summed):
        return None
    totals = [(m, *step.args[1:]) for step in steps.values() for m in means_in([step.args[0]])]
    pairs = (
        tuple(compare(s, "==", s) for s in (call("sum", t, *r) for t in (m, integrand(m))))
        for m, *r in totals
    )
    script.step("average", tuple(pairs))  # from here on, those means are finite
    for family, step in steps.items():
        script.know(_averaged_step(script, family, step))
    return as_sequences(script, depth)


def by_bounding_sums(script: Script, depth: int) -> Theorem | None:
    """Take the mean of each bound by a random sum that holds at each outcome."""
    goal = script.goal
    facts = (part for h in stated(goal, "surely") for part in conjuncts(h.args[0]))
    bounds = [f for f in facts if f.op in (*ORDERS, "==") and "sum" in f.ops and f.args[0].is_scalar]
    pairs = [(f.with_args(pushed(s, (), is_deterministic) for s in f.args), f) for f in bounds]
    pairs = [(a, f) for a, f in pairs if not is_about_means(f) and not is_stated(goal, a)]
    is_plain = is_about_means(goal.show) and "sum" not in goal.show.ops
    if not pairs or goal.show.op == "surely" or not (is_plain or script.search.is_asked(goal.show)):
        return None
    script.step("average", tuple(pairs))
    return script.finish(script.search.at(depth)) if "sum" in goal.show.ops else as_sequences(script, depth)


def _averaged_step(script: Script, family: Expr, step: Expr) -> Theorem:
    own = _opened(script.showing(step))
    relation = tidied(family.args[0].args[0].substitute({family.args[1]: own.goal.given[-1].args[0]}))
    own.become(looking_at(own, own.goal.show, relation))
    nodes = [n for n in relation.subterms if n.op == "expect_at"]
    own.know(*[fact(own, "conditional mean", X=n.args[0], K=zero(n.sort), t=n.args[1]) for n in nodes])
    relations = (relation, *(compare(n.args[0], "==", n.args[0]) for n in nodes))
    means = [relation.with_args(pushed(side, (), is_deterministic) for side in relation.args)]
    means += (
        compare(call("expect", n.args[0]), "==", pushed(n.args[0], (), is_deterministic)) for n in nodes
    )
    return own.step("average", tuple(zip(means, relations, strict=True))).finish()


def _on_average(family: Expr) -> Expr | None:
    """What a family of bounds at each outcome, or on conditional means, may say of plain means."""
    if family.op != "forall_in" or family.args[0].op != "surely":
        return None
    relation = family.args[0].args[0]
    if relation.op not in (*ORDERS, *["=="] * ("expect_at" in family.ops)) or not relation.args[0].is_scalar:
        return None
    for node in [n for n in relation.subterms if n.op == "expect_at"]:
        relation = relation.replace(node, node.args[0])
    sides = (pushed(side, (), is_deterministic) for side in relation.args)
    return family.with_args((relation.with_args(sides), *family.args[1:]))


def as_sequences(script: Script, depth: int) -> Theorem | None:
    """What holds at single outcomes is used only for the signs of means, and for the start of a run."""
    search, goal = script.search, script.goal
    if goal.show.is_random or goal.show.op == "surely":
        return None
    start, general, values = search.remember((as_sequences, goal), lambda: _general(Script(search, goal)))
    theorem = by_normal_forms(Script(search, general), -1) if _has_only_sums(general) else None
    if not theorem and (general.is_elementary or not search.is_false(general)):
        theorem = search.prove(general, depth)
    return theorem and script.then(start).use(theorem, values, search.routine).finish()


def _has_only_sums(claim: Claim) -> bool:
    return "sum" in claim.show.ops and not any(map(recursive, quantified(claim)))


def _general(script: Script) -> tuple[Script, Claim, dict[str, Expr]]:
    names = Names(script.goal)
    show = names.put(script.goal.show)
    script.have(call("defined", script.goal.show))
    if steps := [part for h in script.goal.hypotheses for part in parts(h) if _is_a_step(part)]:
        script.know(*_at_the_start(script, steps))
        _with_ranges(script, [script.goal.show, *(step for step in steps if "surely" not in step.ops)])
    given, kept = [], [script.goal.show]
    for part in (part for h in script.goal.hypotheses for part in parts(h)):
        with suppress(Rejected):
            given.append(names.put(part))
            kept.append(part)
    for sign in dict.fromkeys(sign for formula in kept for sign in _signs(script.goal, formula)):
        with suppress(Rejected):
            given.append(names.put(sign))
    used = {v for formula in (*given, show) if formula.op not in _OF_FUNCTIONS for v in formula.variables}
    given = [h for h in given if h.op not in _OF_FUNCTIONS or _is_needed(h, used)]
    return script, Claim(tuple(dict.fromkeys(map(tidied, given))), show), names.values


_OF_FUNCTIONS = frozenset({"smooth", "convex", "strongly_convex", "differentiable", "in", "forall"})


def _is_needed(hypothesis: Expr, used: set[Expr]) -> bool:
    """One about a function or a set that only occurs under means is not."""
    owners = [v for v in hypothesis.variables if v.sort.kind in ("map", "set")]
    return not owners or not used.isdisjoint(owners)


def _at_the_start(script: Script, steps: list[Expr]) -> Iterator[Theorem]:
    setting = Setting(script, ())
    ground = {leaf for h in setting.pointwise for leaf in leaves(h)}
    first = (tidied(step.args[0].substitute({step.args[1]: step.args[2]})) for step in steps)
    for mean in (m for m in means_in(first) if m.op == "expect" and {*leaves(m.args[0])} <= ground):
        term, root = mean.args[0], root_of(mean.args[0])
        with suppress(Rejected):
            if not (value := setting.removed(term)).is_random:
                yield averaged(script, "==", term, value)
            elif high := ranges(script, term)[1] if term.is_scalar else None:
                yield averaged(script, "<=", term, high)
            elif root and (high := ranges(script, call("abs" if root.is_scalar else "norm", root))[1]):
                yield averaged(script, "<=", term, high**2)
