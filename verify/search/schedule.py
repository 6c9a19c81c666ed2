"""The order in which tactics are tried, and how much work each level of the search may do."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from .plans import By, Tactic
from .tactics.scalar import (
    binders,
    cases,
    certificate,
    clutter,
    connectives,
    enclosure,
    equations,
    exponentials,
    factors,
    facts,
    hypotheses,
    induction,
    kinks,
    lengths,
    logs,
    monotone,
    orthant,
    polynomial,
    radicals,
    substitution,
    sums,
    tangents,
    telescoping,
    tidy,
)


class Level(NamedTuple):
    depth: int  # steps that make no plain progress, on one branch
    steps: int  # kernel steps for one plan that may be a wrong turn
    z3: int  # z3's units of work for one call
    boxes: int  # for one enclosure

    def budget(self, plan: By, depth: int) -> int:
        """What one step may spend: less, the more speculative its goal is."""
        share = 1 if depth == self.depth else 4
        if plan.patience > 1:
            return self.z3 * plan.patience
        if plan.rule == "polynomial":
            return max(LEVELS[0].z3, self.z3 // share // (4 if plan.args and plan.args[0] else 1))
        if plan.rule == "subdivide":
            return self.z3 * 2
        return max(LEVELS[0].boxes, self.boxes // share) if plan.rule == "enclose" else 0


LEVELS = (
    Level(1, 70, 30_000, 600),
    Level(2, 150, 120_000, 8_000),
    Level(3, 400, 500_000, 30_000),
    Level(5, 1_500, 2_000_000, 120_000),
    Level(7, 6_000, 8_000_000, 600_000),
)

#: Each tactic, with the first level at which it is used.
_SCHEDULE: tuple[tuple[Tactic, int], ...] = (
    (connectives.closed, 0),
    (connectives.conjunction, 0),
    (binders.unfold, 0),
    (sums.unfold, 0),
    (telescoping.closed_forms, 1),
    (connectives.definedness, 0),
    (connectives.evident, 0),
    (enclosure.first, 0),
    (facts.high_powers, 0),
    (certificate.interpolation, 0),
    (polynomial.direct, 0),
    (lengths.triangles, 0),
    (clutter.name_a_part, 0),
    (clutter.one_hypothesis, 0),
    (tidy.tidy, 0),
    (orthant.subdivide, 0),
    (radicals.bounds, 0),
    (tangents.on_a_constraint, 0),
    (equations.solve, 0),
    (exponentials.related, 0),
    (factors.simplify, 0),
    (enclosure.whole, 0),
    (induction.powers, 0),
    (cases.zero_base, 0),
    (facts.basic, 0),
    (tidy.contradiction, 0),
    (kinks.split, 0),
    (cases.alternatives, 0),
    (connectives.alternatives, 0),
    (factors.separate, 0),
    (orthant.scale, 0),
    (certificate.gram, 0),
    (polynomial.again, 0),
    (substitution.fewer_variables, 0),
    (lengths.as_numbers, 0),
    (tangents.jensen, 0),
    (hypotheses.eliminate, 0),
    (logs.two_products, 0),
    (logs.nonlinear_exponents, 0),
    (logs.root_of_a_function, 0),
    (monotone.from_an_end, 0),
    (monotone.from_inside, 0),
    (enclosure.without_ends, 0),
    (substitution.logarithmic, 0),
    (facts.further, 0),
    (logs.both_sides, 0),
    (hypotheses.bound, 0),
    (induction.small_cases, 0),
    (substitution.by_solving, 1),
    (logs.squares, 1),
    (hypotheses.subtract, 1),
    (certificate.search, 1),
    (cases.signs, 1),
    (monotone.algebraic, 2),
)
#: What settles most small claims in one step, or in one for each part.
AT_ONCE = (
    connectives.closed,
    connectives.conjunction,
    connectives.definedness,
    connectives.evident,
    polynomial.direct,
    polynomial.patient,
)


@cache
def tactics_at(level: int) -> tuple[Tactic, ...]:
    return tuple(tactic for tactic, first in _SCHEDULE if first <= level)
