"""The branches of a system of optimality conditions, and the claims that make them a full solution."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from verify.claims import ClaimError, Expr
from verify.claims.expr import ZERO, all_of, any_of, compare, variable
from verify.claims.symbolic import from_sympy

from .cases import Case, Solver
from .derivation import Formulas, Part, goal, joined

MAX_INEQUALITIES = 6


@dataclass(frozen=True)
class Branch:
    """A family of solutions. An unknown with no value and no square is fixed only by `conditions`."""

    #: The constraints that hold with equality.
    active: Formulas
    #: Variables and multipliers by name.
    values: dict[str, Expr]
    #: For each variable that takes both signs, its square.
    squares: dict[str, Expr]
    conditions: Formulas
    objective: Expr

    def __str__(self) -> str:
        solved = [f"{name} == {value}" for name, value in self.values.items()]
        solved += [f"{name}**2 == {value}" for name, value in self.squares.items()]
        where = f", where {joined(self.conditions)}" if self.conditions else ""
        return f"{joined(solved) or 'any point'}{where}. The objective is {self.objective}."


class Constraint(NamedTuple):
    """`formula` says that `slack` is 0, or at least 0."""

    formula: Expr
    slack: Expr
    multiplier: Expr

    @property
    def is_equation(self) -> bool:
        return self.formula.op == "=="

    @property
    def tight(self) -> Expr:
        return Expr("==", self.formula.args)

    @property
    def requirements(self) -> Formulas:
        """Feasibility and, for an inequality, the multiplier's sign and complementary slackness."""
        if self.is_equation:
            return (self.formula,)
        return self.formula, compare(self.multiplier, ">="), compare(self.multiplier * self.slack, "==")


@dataclass(frozen=True)
class System:
    """Its solutions meet `stationarity`, the requirements of each constraint, and `further`."""

    objective: Expr
    variables: Formulas
    constraints: tuple[Constraint, ...]
    given: Formulas
    stationarity: Formulas
    further: Formulas = ()

    @property
    def multipliers(self) -> Formulas:
        return tuple(constraint.multiplier for constraint in self.constraints)

    @property
    def formulas(self) -> Formulas:
        return (*self.further, *(f for c in self.constraints for f in c.requirements), *self.stationarity)


def solve(system: System, noun: str) -> tuple[tuple[Branch, ...], list[Part]]:
    """The branches, with claims that every solution lies in one and that all their points are solutions."""
    solver = Solver(system.variables, system.multipliers, system.given, system.formulas)
    found = list(_cases(system, solver))
    branches = tuple(_branch(system, solver, active, case) for active, case in found)
    solution, parts = system.given + system.formulas, list[Part]()
    for number, (branch, (_, case)) in enumerate(zip(branches, found, strict=True), 1):
        described = _described(branch)
        value = compare(system.objective, "==", branch.objective)
        place = f"on {joined(branch.active)}" if branch.active else "with no active constraint"
        parts += [
            f"Branch {number}, {place}: {branch}",
            goal(f"Branch {number} has these values", solution + case.choices, described),
            goal(f"Each point of branch {number} is a {noun}", system.given + described, system.formulas),
            goal(f"Branch {number} has this objective", system.given + described, [value]),
        ]
    cover = any_of(all_of(case.choices) for _, case in found)
    parts += [f"There is no {'other ' * bool(found)}{noun}.", goal("No branch is missing", solution, [cover])]
    return branches, parts


def _cases(system: System, solver: Solver) -> Iterator[tuple[Formulas, Case]]:
    if (count := sum(not c.is_equation for c in system.constraints)) > MAX_INEQUALITIES:
        raise ClaimError(f"there are {count} inequalities, and the limit is {MAX_INEQUALITIES}")
    options = ((True,) if c.is_equation else (False, True) for c in system.constraints)
    for pattern in product(*options):
        marked = list(zip(system.constraints, pattern, strict=True))
        zeros = [c.slack if is_active else c.multiplier for c, is_active in marked]
        zeros += [left - right for left, right in (equation.args for equation in system.stationarity)]
        choices = (
            compare(c.slack, "==" if is_active else ">") for c, is_active in marked if not c.is_equation
        )
        for case in solver.solve(list(map(solver.symbolic, zeros)), Case(tuple(choices))):
            yield tuple(c.tight for c, is_active in marked if is_active), case


def _branch(system: System, solver: Solver, active: Formulas, case: Case) -> Branch:
    def named(known: dict[Any, Any]) -> dict[str, Expr]:
        return {u.name: _shortest(known[u]) for u in solver.unknowns if u in known}

    values = {from_sympy(u): _shortest(value) for u, value in case.values.items()}
    parameters = [
        compare(from_sympy(u), "==", values[from_sympy(u)]) for u in case.values if u not in solver.unknowns
    ]
    squares = tuple(compare(from_sympy(u) ** 2, "==", _shortest(value)) for u, value in case.squares.items())
    needed = (_condition(formula, solver, case) for formula in (*case.choices, *system.formulas))
    fixed = (*system.given, *parameters, *squares)
    conditions = _pruned([*dict.fromkeys(filter(None, needed))], fixed, solver)
    objective = _shortest(case.reduced(solver.symbolic(system.objective)))
    return Branch(active, named(case.values), named(case.squares), (*parameters, *conditions), objective)


def _condition(formula: Expr, solver: Solver, case: Case) -> Expr | None:
    """What `formula` still asks at the case's solutions."""
    left, right = (case.reduced(solver.symbolic(side)) for side in formula.args)
    if (left - right).cancel() == 0 and formula.op in ("==", "<=", ">="):
        return None
    apart = compare(_shortest(left), formula.op, _shortest(right))
    return min(apart, compare(_shortest(left - right), formula.op, ZERO), key=lambda expr: expr.size)


def _pruned(conditions: Sequence[Expr], fixed: Formulas, solver: Solver) -> Formulas:
    """Without those that follow from the rest. The longest go first."""
    kept = tuple(conditions)
    for condition in sorted(conditions, key=lambda expr: -expr.size):
        others = tuple(other for other in kept if other != condition)
        kept = others if solver.follows(fixed + others, condition) else kept
    return kept


def _shortest(expr: Any) -> Expr:
    """Factored, expanded, as it is, factored term by term, or as a polynomial with factored coefficients."""
    import sympy

    if expr.is_Atom:
        return from_sympy(expr)
    forms = [
        expr.factor(),
        expr.expand(),
        expr,
        sympy.Add(*(term.factor() for term in sympy.Add.make_args(expr))),
    ]
    polynomial = [s for s in sorted(expr.free_symbols, key=str) if expr.is_polynomial(s)]
    if polynomial:
        terms = expr.as_poly(*polynomial).terms()
        forms.append(sympy.Add(*(c.factor() * sympy.prod(map(pow, polynomial, n)) for n, c in terms)))
    return min(map(from_sympy, dict.fromkeys(forms)), key=lambda form: form.size)


def _described(branch: Branch) -> Formulas:
    values = (compare(variable(name), "==", value) for name, value in branch.values.items())
    squares = (compare(variable(name) ** 2, "==", value) for name, value in branch.squares.items())
    return (*values, *squares, *branch.conditions)
