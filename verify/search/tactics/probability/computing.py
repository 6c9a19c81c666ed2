"""Choose the goals whose means are worth computing, and go on with their values."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from verify.claims import Expr
from verify.kernel import Rejected, Theorem

from ...script import Script
from ..analysis.solving import by_cases
from ..analysis.work import Split
from .factors import is_a_product
from .information import has_independence
from .polynomials import factors, monomials
from .steps import (
    integrand,
    is_about_means,
    leaves,
    means_in,
    stated,
    value,
)
from .totals import is_entangled
from .values import as_written, has_a_binder, value_of

_LAWS = ("normal", "uniform", "bernoulli")


def by_values(script: Script, depth: int) -> Theorem | None:
    """For means that the lemma about monomials would have to take as unknowns."""
    return _with_values(script, depth, _calls_for_it)


def of_sums(script: Script, depth: int) -> Theorem | None:
    """For the mean of a sum, if the hypotheses give that of each term."""
    is_given = any("expect" in h.ops and "==" in h.ops for h in stated(script.goal, "forall_in"))
    if not is_given or "expect_at" in script.goal.ops:
        return None
    return _with_values(script, depth, _is_linear_in_sums, is_whole=True)


def _is_linear_in_sums(script: Script, term: Expr) -> bool:
    return "sum" in term.ops and all(m.op == "sum" and "sum" not in m.args[0].ops for m in monomials(term))


def of_events(script: Script, depth: int) -> Theorem | None:
    """For the chance that independent events all happen, where a bound on it did not do."""
    return _with_values(script, depth, is_a_product)


def by_all_values(script: Script, depth: int) -> Theorem | None:
    """For any mean whose terms have laws or are independent, or that the hypotheses give pair by pair."""
    has_laws = has_independence(script) or not script.goal.ops.isdisjoint(_LAWS)
    pairs = any(h.args[0].op == "forall_in" and "expect" in h.ops for h in stated(script.goal, "forall_in"))
    return _with_values(script, depth, lambda _, term: has_laws or (pairs and "sum" in term.ops))


def _calls_for_it(script: Script, term: Expr) -> bool:
    goal = script.goal
    if term.op == "indicator":
        return _is_worth_an_exact_chance(script, term)
    if "expect_at" in term.ops and _is_linear_in_sums(script, term):
        return goal.show.op == "=="
    if not goal.ops.isdisjoint(_LAWS) and _is_of_a_few_numbers(term):
        return not all(_is_a_power(f) for m in monomials(term) for f in factors(m))
    pairs = any({"piecewise", "expect"} <= h.ops for h in stated(goal, "forall_in"))
    pairs |= "variance" in goal.show.ops and has_independence(script)
    return any(is_a_product(script, m) or is_entangled(m, pairs) for m in (*monomials(term), term))


def _is_worth_an_exact_chance(script: Script, term: Expr) -> bool:
    """Not for a light tail, where Chernoff's method ends in an easier inequality."""
    goal = script.goal
    is_exact, is_light = goal.show.op == "==", not goal.ops.isdisjoint(("exp", "log"))
    if is_exact and any("prob" in h.ops for h in stated(goal, "forall")):
        return True
    if "normal" in goal.ops and "sum" in term.ops:
        return not is_light and "pow" not in term.ops
    counts_events = "indicator" in term.args[0].ops and has_independence(script)
    if (counts_events or not goal.ops.isdisjoint(_LAWS)) and _is_of_a_few_numbers(term):
        has_a_density = bool(stated(goal, "normal", "uniform"))
        return is_exact or len(leaves(term)) > 1 or (has_a_density and not is_light)
    return is_exact and is_a_product(script, term)


def _is_of_a_few_numbers(term: Expr) -> bool:
    return not has_a_binder(term) and not any(node.is_vector for node in leaves(term))


def _is_a_power(factor: Expr) -> bool:
    power = factor.args[1].rational if factor.op == "pow" else None
    base = factor.args[0] if power and power.denominator == 1 and power > 0 else factor
    return leaves(base) == [base] or not base.is_random


def _with_values(
    script: Script, depth: int, wanted: Callable[[Script, Expr], bool], *, is_whole: bool = False
) -> Theorem | None:
    """If it `is_whole`, a value that has means in it is of no use."""
    show = script.goal.show
    if show.op == "surely" or show.is_random:
        return None
    nodes = [n for n in show.subterms if n.op in ("expect", "prob", "variance") and n.is_scalar]
    if not any(wanted(script, n.args[0] ** 2 if n.op == "variance" else integrand(n)) for n in nodes):
        return None
    script = script.fork()
    if "variance" in show.ops:
        script.step("unfold", "variance", False)
    start, done = script.goal.show, script.search.remember(_with_values, set[Expr])
    try:
        for node in (m for m in means_in([start]) if m.is_scalar):
            with suppress(Rejected):
                found = as_written(script, node, value_of(script, integrand(node)))
                if _is_progress(node, value(found)) and (
                    not is_about_means(value(found)) or not (is_whole or start in done)
                ):
                    script.know(found).step("replace", node, value(found), False)
    except Split as split:
        return by_cases(script, split.condition, depth)
    if script.goal.show == start:
        return None
    done.add(script.goal.show)
    return script.finish(script.search.at(depth))


def _is_progress(node: Expr, found: Expr) -> bool:
    return found.op != "expect" or monomials(integrand(node)) != monomials(found.args[0])
