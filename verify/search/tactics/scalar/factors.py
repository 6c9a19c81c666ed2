"""Drop factors of known sign, and take the others one at a time."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims.expr import ONE, compare
from verify.kernel.signs import NONZERO
from verify.search.goal import Goal
from verify.search.plans import EVIDENT, OPEN, By, Plan, having

from .kinks import KINKS


def to_core(goal: Goal, then: Plan, commit: bool = False) -> By:
    """Cancel the factors of evident sign."""
    known, core = goal.written(goal.ratio / goal.core), goal.written(goal.core)
    return By("rewrite", known, core, then=then, commit=commit)


def simplify(goal: Goal) -> Iterator[By]:
    """Go to the core if it has fewer variables, or to the normal form if it is smooth or much shorter."""
    if not goal.is_inequality or goal.ratio.constant is not None:
        return
    plain = goal.written(goal.ratio)
    signed_below = all(power > 0 or goal.algebra.sign(f) != NONZERO for f, power in goal.ratio.factors)
    smoother = plain.ops.isdisjoint(KINKS) and not goal.show.ops.isdisjoint(KINKS)
    if signed_below and len(goal.variables_in(goal.core)) < len(goal.show.variables):
        yield to_core(goal, OPEN, commit=0 not in goal.algebra.sign(goal.ratio / goal.core))
    elif smoother or 3 * plain.size < 2 * goal.gap.size - 20:
        yield By("rewrite", ONE, plain, commit=True)


def separate(goal: Goal) -> Iterator[By]:
    """Prove the sign of each factor on its own, or split at the simplest one that changes sign."""
    nonzero = goal.show.op == "!=" and not goal.show.args[0].is_vector
    if not (goal.is_inequality or nonzero):
        return
    ratio, sign = goal.algebra.difference(goal.show), goal.algebra.sign
    if nonzero or goal.strict:
        unknown = [(f, power) for f, power in ratio.factors if len(sign(f)) > 1]
    else:
        unknown = [(f, power) for f, power in ratio.factors if power % 2 and sign(f) >= NONZERO]
    if len(unknown) < 2 and all(power == 1 for _, power in unknown):
        return
    terms = sorted((goal.algebra.expr(f) for f, _ in unknown), key=lambda term: term.size)
    sides = {term: goal.sampled_side(term) for term in terms}
    if nonzero:
        yield having([compare(term, "!=") for term in terms], EVIDENT)
    elif changing := [term for term in terms if not sides[term]]:
        yield By("cases", compare(changing[0], ">="))
    else:
        weak = "" if goal.strict else "="
        yield having([compare(t, (">" if side > 0 else "<") + weak) for t, side in sides.items()], EVIDENT)
