"""The Karush-Kuhn-Tucker conditions of a smooth problem with parameters, solved by branches."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from verify.claims import ClaimError, Expr
from verify.claims.domain import OPAQUE
from verify.claims.expr import ZERO, add, call, compare, fresh
from verify.claims.symbolic import from_sympy, to_sympy
from verify.kernel.calculus import smoothness

from . import quadratic
from .branches import Branch, Constraint, System, solve
from .cases import follows
from .derivation import Derivation, Formulas, Part, assume, goal, joined
from .inputs import Reader, entries

_ROUGH = OPAQUE | {"abs", "min", "max", "sign", "floor", "ceil"}


class Conditions(NamedTuple):
    """The optimality conditions as formulas, and the branches of their solutions."""

    formulas: Formulas
    multipliers: Formulas
    branches: tuple[Branch, ...]


def kkt(
    objective: Any, constraints: Any, variables: Any, *, given: Any = (), **sorts: Any
) -> Derivation[Conditions]:
    """The KKT points of minimising `objective` over `variables`, for all parameters that meet `given`.

    Its claims include a constraint qualification, so every local minimiser at which the functions are
    smooth lies in a branch. With `vectors`, `matrices` or `shapes`, the one variable is a vector.
    """

    def work() -> tuple[Conditions, list[Part]]:
        if sorts:
            return _for_a_vector(objective, entries(constraints), variables, entries(given), sorts)
        reader = Reader()
        cost, limits = reader.term(objective, "objective"), reader.formulas(constraints, "constraints")
        unknowns = reader.variables(variables, "variables")
        return _derive(cost, limits, unknowns, reader.hypotheses(given, unknowns))

    return Derivation("The KKT points", work)


def _for_a_vector(
    objective: Any, constraints: list[Any], name: Any, given: list[Any], sorts: dict[str, Any]
) -> tuple[Conditions, list[Part]]:
    claim = quadratic.read("objective", f"({objective}) >= 0", [*constraints, *given], sorts)
    limits, known = claim.given[: len(constraints)], claim.given[len(constraints) :]
    cost = claim.show.args[0]
    x = next((v for v in cost.variables if v.value == name and v.is_vector), None)
    if x is None or not cost.is_scalar:
        raise ClaimError("'objective' must be a number, and 'variables' the name of one vector in it")
    found = quadratic.minimised(cost, limits, x, known)
    values = {v.value: value for v, value in {x: found.point, **found.multipliers}.items()}
    branch = Branch(limits, values, {}, found.requires, cost.substitute({x: found.point}))
    return Conditions(found.conditions, tuple(found.multipliers), (branch,)), found.parts


def _derive(
    objective: Expr, limits: Formulas, variables: Formulas, given: Formulas
) -> tuple[Conditions, list[Part]]:
    constraints = with_multipliers(limits, (objective, *limits, *variables, *given))
    lagrangian = add([objective, *(-(c.multiplier * c.slack) for c in constraints)])
    smooth = tuple(f for f in _domain(lagrangian, variables) if not follows(given, f))
    slopes = [_slope(lagrangian, x) for x in variables]
    system = System(objective, variables, constraints, given, tuple(compare(s, "==") for s in slopes), smooth)
    branches, solved = solve(system, "KKT point")
    identities = (
        compare(call("diff", lagrangian, x, x), "==", s) for x, s in zip(variables, slopes, strict=True)
    )
    parts: list[Part] = [
        *assume(given),
        f"Minimise {objective}{f' subject to {joined(limits)}' * bool(limits)}.",
        *([f"Only points with {joined(smooth)} are considered."] if smooth else []),
        f"The Lagrangian is {lagrangian}.",
        *(
            f"Stationarity in {x}: {equation}."
            for x, equation in zip(variables, system.stationarity, strict=True)
        ),
        goal("These are the derivatives of the Lagrangian", given + smooth, identities),
        *_qualification(system),
        *solved,
    ]
    return Conditions(system.formulas, system.multipliers, branches), parts


def with_multipliers(limits: Formulas, taken: Formulas) -> tuple[Constraint, ...]:
    """Each constraint with its slack, and a multiplier whose name does not occur in `taken`."""
    found = []
    for number, limit in enumerate(limits, 1):
        if limit.op not in ("<=", ">=", "=="):
            raise ClaimError(f"in 'constraints': {limit} must be one comparison by <=, >= or ==")
        larger, smaller = limit.args[::-1] if limit.op == "<=" else limit.args
        found.append(
            Constraint(limit, larger - smaller, fresh(f"lambda{number}" if limits[1:] else "lambda", taken))
        )
    return tuple(found)


def _domain(lagrangian: Expr, variables: Formulas) -> Formulas:
    """Where the problem is smooth. Kinks are refused, since minimisers tend to lie on them."""
    for x in variables:
        if x not in lagrangian.variables:
            raise ClaimError(f"the variable {x} occurs neither in the objective nor in a constraint")
    for node in lagrangian.subterms:
        if node.op in _ROUGH and set(node.variables) & set(variables):
            raise ClaimError(f"{node} is not smooth: replace it by a new variable with constraints")
    return tuple(smoothness(lagrangian, *variables))


def _slope(expr: Expr, x: Expr) -> Expr:
    """The derivative, collected in powers of `x`, with common factors taken out."""
    import sympy

    symbol = to_sympy(x)
    slope = to_sympy(expr).diff(symbol).expand()
    return from_sympy(sympy.factor_terms(sympy.collect(slope, symbol)))


def _qualification(system: System) -> Iterator[Part]:
    """Affine constraints need no more. Others get Mangasarian and Fromovitz's condition, in its dual form."""
    if not system.constraints:
        return
    given, variables = system.given + system.further, system.variables
    slopes = [[_slope(c.slack, x) for x in variables] for c in system.constraints]
    if not any(set(slope.variables) & set(variables) for row in slopes for slope in row):
        yield "The constraints are affine, so every local minimiser is a KKT point."
        constant = (
            compare(call("diff", c.slack, x, x), "==", slope)
            for c, row in zip(system.constraints, slopes, strict=True)
            for x, slope in zip(variables, row, strict=True)
        )
        yield goal("Constraint qualification: the gradients are constant", given, constant)
        return
    combined = add(c.multiplier * c.slack for c in system.constraints)
    abnormal = [f for c in system.constraints for f in c.requirements]
    abnormal += [compare(_slope(combined, x), "==") for x in variables]
    yield "If the active gradients cancel only with zero multipliers, every local minimiser is a KKT point."
    zero = (compare(multiplier, "==", ZERO) for multiplier in system.multipliers)
    yield goal(
        "Constraint qualification: only zero multipliers cancel the gradients", (*given, *abnormal), zero
    )
