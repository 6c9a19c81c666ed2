"""Give z3 less to look at, where an algebraic goal has too many variables for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from verify.claims import Claim
from verify.claims.expr import fresh
from verify.search.goal import Goal
from verify.search.plans import BY_Z3, EVIDENT, OPEN, By

_MANY_VARIABLES = 5
#: A hypothesis with more variables than this is large.
_FEW_VARIABLES = 2
_MOST_LARGE = 4


def _is_crowded(goal: Goal) -> bool:
    plain = goal.claim.ops.isdisjoint({"vec", "int", "diff", "limit", "sum"})
    return plain and len(goal.claim.variables) >= _MANY_VARIABLES and goal.is_algebraic


def name_a_part(goal: Goal) -> Iterator[By]:
    """A repeated term becomes a variable, if two or more of its variables occur nowhere else."""
    if not _is_crowded(goal):
        return
    claim, name = goal.claim, fresh("z", goal.claim.formulas)
    counts = Counter(node for formula in claim.formulas for node in formula.walk())
    for part in (node for node in goal.nodes if node.op == "add" and counts[node] > 1):
        named = Claim(tuple(f.replace(part, name) for f in claim.given), claim.show.replace(part, name))
        if len(named.variables) < len(claim.variables):
            forget = By("restate", named.given, then=OPEN)
            yield By("define", name, part, then=By("replace", part, name, then=(EVIDENT, forget)))
            return


def one_hypothesis(goal: Goal) -> Iterator[By]:
    """Keep the small hypotheses, and one of the large ones at a time, the latest first."""
    large = [formula for formula in goal.given if len(formula.variables) > _FEW_VARIABLES]
    if 1 < len(large) <= _MOST_LARGE and _is_crowded(goal):
        for kept in reversed(large):
            yield By("restate", tuple(f for f in goal.given if f == kept or f not in large), then=BY_Z3)
