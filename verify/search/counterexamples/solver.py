"""Counterexamples from z3's models, for claims that reduce to polynomials."""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from verify.claims import Expr
from verify.claims.domain import conditions
from verify.claims.expr import RELATIONS, ZERO, negate
from verify.kernel import Rejected
from verify.kernel.algebra import Algebra
from verify.kernel.smt import Problem

from ..recognition import nearest_root
from .exact import Place, Point
from .target import Target

_ALGEBRAIC = frozenset(
    {*RELATIONS, "and", "or", "not", "num", "var", "int", "pi", "add", "neg", "mul", "div", "pow"}
    | {"sqrt", "abs", "min", "max", "sign", "floor", "ceil"}
)
_MAX_COORDINATES, _DIGITS = 12, 60


def model(target: Target, budget: int) -> Point | None:
    """A point where z3 finds the conclusion false. The target must have no definitions."""
    space = target.space
    formulas = [*space.unsolved, negate(target.show)]
    nodes = [node for formula in formulas for node in formula.subterms if node.variables]
    if len(space.free) > _MAX_COORDINATES or not all(map(_is_algebraic, nodes)):
        return None
    formulas += [condition for formula in formulas for condition in conditions(formula)]
    try:
        algebra = Algebra.of(formulas, space.free)
        problem = Problem(algebra, integers=True)
        problem.assume(formulas)
        _, found = problem.solve(budget)
    except Rejected:
        return None
    if found is None:
        return None
    values = {str(name): found[name] for name in found.decls()}
    return tuple(_place(values.get(f"a{algebra.normal(x).generator}")) for x in space.free)


def _is_algebraic(node: Expr) -> bool:
    return node.op in _ALGEBRAIC and (node.op != "pow" or node.args[1].rational is not None)


def _place(number: Any) -> Place:
    """A z3 number: exactly if it is rational or quadratic, otherwise to many digits."""
    if number is None:
        return Place(ZERO, Fraction(1))
    if not hasattr(number, "approx"):
        return Place(ZERO, Fraction(number.as_string()))
    near = Fraction(number.approx(_DIGITS).as_string())
    polynomial = [Fraction(coefficient.as_string()) for coefficient in number.poly()]
    return Place(nearest_root(polynomial, near), Fraction(0)) if len(polynomial) == 3 else Place(ZERO, near)
