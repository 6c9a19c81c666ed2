"""Projection on a set `sum of w_i*x_i**2 >= level`, the feasible set of the squared model for one sample."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from verify.claims import ClaimError, Expr
from verify.claims.expr import ONE, add, compare, fresh
from verify.claims.symbolic import from_sympy, to_sympy

from .branches import Constraint, System, solve
from .derivation import Derivation, Formulas, Part, assume, goal, joined
from .inputs import Reader
from .optimality import Conditions, with_multipliers


def quadric(point: Any, constraint: Any, variables: Any, *, given: Any = ()) -> Derivation[Conditions]:
    """Nearest points to `point` where `constraint` holds, which may contain `variables` only as squares.

    The set need not be convex. The branches are the KKT points at which the Lagrangian is convex, and an
    identity certifies that each is a global minimiser.
    """

    def work() -> tuple[Conditions, list[Part]]:
        reader = Reader()
        start, limits = reader.terms(point, "point"), reader.formulas(constraint, "constraint")
        unknowns = reader.variables(variables, "variables")
        if len(limits) != 1:
            raise ClaimError(f"'constraint' must be one comparison, and there are {len(limits)}")
        if len(start) != len(unknowns) or any(x in entry.variables for entry in start for x in unknowns):
            raise ClaimError(f"'point' must have {len(unknowns)} entries that are free of the variables")
        known = reader.hypotheses(given, unknowns)
        (limit,) = with_multipliers(limits, (*start, *limits, *unknowns, *known))
        return _derive(start, limit, unknowns, known)

    return Derivation("The projection on a quadric", work)


def _derive(
    start: Formulas, limit: Constraint, variables: Formulas, given: Formulas
) -> tuple[Conditions, list[Part]]:
    curvatures = tuple(_curvature(limit, x, variables) for x in variables)
    distance = add((x - s) ** 2 for x, s in zip(variables, start, strict=True))
    stationarity = tuple(
        compare(k * x, "==", s) for k, x, s in zip(curvatures, variables, start, strict=True)
    )
    convex = tuple(dict.fromkeys(compare(k, ">=") for k in curvatures if k != ONE))
    system = System(distance, variables, (limit,), given, stationarity, convex)
    branches, solved = solve(system, "certified point")
    parts = [
        *assume(given),
        f"Minimise {distance} subject to {limit.formula}.",
        *_certificate(system, curvatures),
    ]
    return Conditions(system.formulas, system.multipliers, branches), [*parts, *solved]


def _curvature(limit: Constraint, x: Expr, variables: Formulas) -> Expr:
    """Half the Lagrangian's second derivative in `x`."""
    weight = (to_sympy(limit.slack).diff(to_sympy(x)) / (2 * to_sympy(x))).cancel()
    if weight.has(*map(to_sympy, variables)):
        raise ClaimError(f"in 'constraint': {x} may occur only as a constant times {x}**2")
    return from_sympy(1 - to_sympy(limit.multiplier) * weight)


def _certificate(system: System, curvatures: Formulas) -> Iterator[Part]:
    (limit,), taken = system.constraints, system.given + system.formulas
    other = {x: fresh(f"{x}_other", taken) for x in system.variables}
    gap = system.objective.substitute(other) - system.objective
    terms = [k * (y - x) ** 2 for k, (x, y) in zip(curvatures, other.items(), strict=True)]
    terms.append(limit.multiplier * limit.slack.substitute(other))
    identity = compare(gap, "==", add(terms))
    yield f"A point is certified if {joined(system.formulas)}."
    yield f"Any other point then has {identity}."
    yield goal("The certificate is an identity", taken, [identity])
    yield "No term on the right is negative where the constraint holds, so a certified point is nearest."
    feasible = (*system.given, *system.further, *limit.requirements, limit.formula.substitute(other))
    yield goal("No term of the certificate is negative", feasible, (compare(term, ">=") for term in terms))
