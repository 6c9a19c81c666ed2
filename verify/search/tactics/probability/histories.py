"""Reason given the history: about a goal with conditional means in it, or about the last term of a sum."""

from __future__ import annotations

from contextlib import suppress

from verify.claims.canonical import canonical, tidied
from verify.claims.expr import ZERO, compare, zero
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.means import mean

from ...script import Script
from ...terms import ORDERS
from ..logic.indices import distance, follows
from ..sums.inside import fact_about
from .information import constants_at
from .linear import stripped
from .moments import by_a_lemma
from .polynomials import is_deterministic, pushed
from .steps import at_an_outcome, fact, integrand, is_about_means, means_in, pointwise, proved, stated


def given_the_history(script: Script, depth: int) -> Theorem | None:
    """Show the same of the means given the history, and then take means."""
    show = script.goal.show
    if show.op == "==" and show.args[0].op == "norm" and show.args[1] == ZERO:  # as `v == 0` is read
        show = compare(vector := show.args[0].args[0], "==", zero(vector.sort))
    means = means_in([show]) if show.op in (*ORDERS, "==") and show.args[0].sort.kind != "matrix" else []
    terms = [*map(integrand, means)]
    if not any("expect_at" in term.ops for term in terms) and not any(n.is_binder for n in show.walk()):
        terms = pointwise(script, terms) if means else []
    times = dict.fromkeys(n.args[1:] for term in terms for n in term.subterms if n.op == "expect_at")
    if not times or any(is_about_means(side) and stripped(side, ()) == side for side in show.args):
        return None
    time = next(iter(times))
    is_known, relation = constants_at(script, time), show
    for node in means:
        term = integrand(node)
        relation = relation.replace(node, term if is_known(term) else mean(term, time))
    if "expect_at" not in relation.ops:
        return None
    script.know(proved(script, relation, 0))
    nodes = [n for n in relation.subterms if n.op == "expect_at" and n.args[1:] == time]
    script.know(*[fact(script, "conditional mean", X=n.args[0], K=zero(n.sort), t=time[0]) for n in nodes])
    averaged = relation.with_args(pushed(side, (), is_deterministic) for side in relation.args)
    return script.step("average", ((averaged, relation),)).finish(script.search.at(0))


def by_the_last_term(script: Script, depth: int) -> Theorem | None:
    """Under a mean, a sum or a product is a shorter one that is at hand or is known, and one more term."""
    goal = script.goal
    if goal.show.op == "surely" and "expect_at" not in goal.show.ops:
        return None
    plain = [goal.show, *stated(goal, *ORDERS, "==")]
    nodes = dict.fromkeys(n for f in plain for n in f.walk() if n.op in ("sum", "prod") and n.is_random)
    nodes = dict.fromkeys(n for n in nodes if {*n.variables} <= {*goal.variables})
    times = [n.args[1] for n in goal.show.walk() if n.op == "expect_at"]
    done = {canonical(h.args[0].args[0]) for h in stated(goal, "surely") if h.args[0].op == "=="}
    before = goal
    for node in (n for n in nodes if n in goal.show.walk() and canonical(n) not in done):
        first, last = node.args[2:]
        shorter = tidied(node.with_args((*node.args[:3], last - 1)))
        is_new = any(distance(last, time) == 1 for time in times)
        if (is_new or canonical(shorter) in map(canonical, nodes)) and follows(
            goal, compare(first, "<=", last)
        ):
            with suppress(Rejected):
                name = f"last term of a {'sum' if node.op == 'sum' else 'product'}"
                found = fact_about(at_an_outcome(script), name, node)
                equation = compare(node, "==", found.claim.show.args[1])
                script.know(at_an_outcome(script, equation).know(found).finish())
                if node.op == "prod" and goal.show.args[0].op != "==" != goal.show.op:
                    script.know(proved(script, compare(shorter, ">="), 0))
    return by_a_lemma(script, depth) if script.goal != before else None
