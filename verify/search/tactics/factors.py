"""Drop factors of known sign, and take the others one at a time."""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims.expr import ONE, compare

from ..goal import Goal
from ..plans import EVIDENT, By, Open, Plan, having


def to_core(goal: Goal, then: Plan, commit: bool = False) -> By:
    """Cancel the factors of evident sign."""
    return By(
        "rewrite", goal.written(goal.ratio / goal.core), goal.written(goal.core), then=then, commit=commit
    )


def simplify(goal: Goal) -> Iterator[By]:
    """Go to the normal form, or its core, when that has fewer variables or no real powers."""
    if not goal.is_inequality or goal.ratio.constant is not None:
        return
    plain = goal.written(goal.ratio)
    whole = all(power > 0 or goal.algebra.sign(f) != {-1, 1} for f, power in goal.ratio.factors)
    if whole and len(goal.variables_in(goal.core)) < len(goal.show.variables):
        yield to_core(goal, Open(), commit=0 not in goal.algebra.sign(goal.ratio / goal.core))
    elif 3 * plain.size < 2 * goal.gap.size - 20 or (
        any(node.op in _KINKS and node not in plain.subterms for node in goal.show.subterms)
        and plain.ops.isdisjoint(_KINKS)
    ):
        yield By("rewrite", ONE, plain, commit=True)


_KINKS = ("abs", "min", "max", "sign", "floor", "ceil")


def separate(goal: Goal) -> Iterator[By]:
    if goal.show.op not in ("!=", "<", "<=", ">", ">=") or goal.show.args[0].is_vector:
        return
    ratio = goal.ratio if goal.is_inequality else goal.algebra.difference(goal.show)
    unknown = [(f, n) for f, n in ratio.factors if len(goal.algebra.sign(f)) > 1]
    if not goal.strict and goal.is_inequality:
        unknown = [(f, n) for f, n in unknown if n % 2 and goal.algebra.sign(f) >= {-1, 1}]
    if len(unknown) < 2 and all(n == 1 for _, n in unknown):
        return
    terms = sorted((goal.algebra.expr(f) for f, _ in unknown), key=lambda e: e.size)
    sides = [goal.sampled_side(term) for term in terms]
    if not goal.is_inequality:
        yield By("restate", goal.claim.given, then=having([compare(term, "!=") for term in terms], EVIDENT))
    elif all(sides):
        equal = "" if goal.strict else "="
        signed = [
            compare(term, (">" if side > 0 else "<") + equal) for term, side in zip(terms, sides, strict=True)
        ]
        yield By("restate", goal.claim.given, then=having(signed, EVIDENT))
    else:
        yield By("cases", compare(terms[sides.index(0)], ">="), then=Open())
