"""Solve equations with parameters by cases: on each factor, and on each coefficient that may vanish.

Nothing here is trusted. That the cases are exhaustive and rightly solved is for the kernel to prove.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from math import prod
from typing import Any

from verify.claims import Claim, Expr
from verify.claims.expr import FALSE, compare, variables_of
from verify.claims.symbolic import from_sympy, to_sympy
from verify.kernel import Rejected, Step

from .derivation import Formulas

_BUDGET = 30_000


@dataclass(frozen=True)
class Case:
    """Solutions that meet `choices` have these `values`, and these `squares` with either sign."""

    choices: Formulas
    values: dict[Any, Any] = field(default_factory=dict)
    squares: dict[Any, Any] = field(default_factory=dict)

    def choosing(self, *more: Expr) -> Case:
        return replace(self, choices=(*self.choices, *more))

    def setting(self, symbol: Any, value: Any) -> Case:
        def updated(known: dict[Any, Any]) -> dict[Any, Any]:
            return {name: old.subs(symbol, value).factor() for name, old in known.items()}

        return Case(self.choices, updated(self.values) | {symbol: value}, updated(self.squares))

    def reduced(self, expr: Any) -> Any:
        """`expr` at the solutions."""
        expr = expr.subs(self.values)
        for symbol, square in self.squares.items():
            expr = expr.subs(symbol**2, square)
        return expr


def follows(given: Formulas, show: Expr) -> bool:
    """Whether one short call of z3 shows it. False is always a safe answer here."""
    try:
        Step(Claim(given, show), "polynomial", budget=_BUDGET)
    except Rejected:
        return False
    return True


class Solver:
    """Every solution meets `known`. It solves for `variables` in preference to `multipliers`."""

    def __init__(self, variables: Formulas, multipliers: Formulas, given: Formulas, known: Formulas) -> None:
        import sympy

        self.known, self.follows = given + known, cache(follows)
        positive = (v for v in variables_of(given) if v.op == "var" and follows(given, compare(v, ">")))
        self._signed = {to_sympy(v): sympy.Symbol(v.value, positive=True) for v in positive}
        self.variables = [self.symbolic(v) for v in variables]
        self.unknowns = self.variables + [self.symbolic(v) for v in multipliers]

    def symbolic(self, expr: Expr) -> Any:
        return to_sympy(expr).xreplace(self._signed)

    def solve(self, equations: Sequence[Any], case: Case) -> Iterator[Case]:
        """Cases that cover the solutions in `case`. An equation that it cannot solve is left as it is."""
        if not self.follows(self.known + case.choices, FALSE):
            yield from self._solve(equations, case)

    def _solve(self, equations: Sequence[Any], case: Case) -> Iterator[Case]:
        tops = (case.reduced(equation).together().as_numer_denom()[0].expand() for equation in equations)
        products = [self._factors(top, case) for top in tops if top != 0]
        if not all(products):
            return
        if several := next((factors for factors in products if len(factors) > 1), None):
            rest = [prod(factors) for factors in products if factors is not several]
            for factor in several:
                yield from self.solve([factor, *rest], case.choosing(_relation(factor, "==")))
                case = case.choosing(_relation(factor, "!="))
            return
        left = list(dict.fromkeys(factors[0] for factors in products))
        if best := min(self._options(left, case), key=lambda option: option[0], default=None):
            _, equation, polynomial = best
            yield from self._eliminate(polynomial, [other for other in left if other != equation], case)
        else:
            yield case

    def _factors(self, top: Any, case: Case) -> list[Any]:
        """Those that may vanish, simplest first."""
        import sympy

        powers = (
            part.as_base_exp()[0] if part.is_Pow else part for part in sympy.Mul.make_args(top.factor())
        )
        return sorted((f for f in powers if not self._is(f, "!=", case)), key=sympy.count_ops)

    def _is(self, expr: Any, op: str, case: Case) -> bool:
        return self.follows(() if expr.is_Rational else self.known + case.choices, _relation(expr, op))

    def _options(self, equations: list[Any], case: Case) -> Iterator[tuple[Any, Any, Any]]:
        """Each equation as a polynomial in a symbol that it can be solved for, with a rank."""
        for equation in equations:
            unknowns = [u for u in self.unknowns if equation.has(u)]
            for u in unknowns or sorted(equation.free_symbols, key=str):
                polynomial = equation.as_poly(u)
                if polynomial is None or u in case.squares or any(c.has(u) for c in polynomial.coeffs()):
                    continue
                # A root is taken last, so that none ever enters another equation.
                alone = unknowns and sum(other.has(u) for other in equations) == 1
                if polynomial.degree() == 1 or (polynomial.degree() == 2 and alone):
                    lead = polynomial.LC()
                    rank = polynomial.degree(), lead.has(*self.unknowns), u not in self.variables
                    yield (*rank, not self._is(lead, "!=", case)), equation, polynomial

    def _eliminate(self, polynomial: Any, rest: list[Any], case: Case) -> Iterator[Case]:
        lead, u = polynomial.LC(), polynomial.gen
        vanishing = [] if self._is(lead, "!=", case) else [lead]
        regular = case.choosing(*(_relation(lead, "!=") for lead in vanishing))
        for solved in self._roots(polynomial, regular):
            yield from self.solve(rest, solved)
        if vanishing:
            lower = polynomial.as_expr() - lead * u ** polynomial.degree()
            yield from self.solve([lead, lower, *rest], case.choosing(_relation(lead, "==")))

    def _roots(self, polynomial: Any, case: Case) -> Iterator[Case]:
        import sympy

        u, (a, b, *constant) = polynomial.gen, polynomial.all_coeffs()
        if not constant:
            yield case.setting(u, (-b / a).factor())
            return
        middle = (-b / (2 * a)).factor()
        square = (middle**2 - constant[0] / a).factor()
        is_free = not any(value.has(u) for value in (*case.values.values(), *case.squares.values()))
        if b == 0 and is_free and not (self._is(u, ">=", case) or self._is(u, "<=", case)):
            yield replace(case, squares=case.squares | {u: square})
            return
        side = u if b == 0 else a * (2 * a * u + b)
        above, below = ("<=", ">") if self._is(side, "<=", case) else ("<", ">=")
        for op, sign in ((below, 1), (above, -1)):
            yield case.choosing(_relation(side, op)).setting(u, middle + sign * sympy.sqrt(square))


def _relation(expr: Any, op: str) -> Expr:
    return compare(from_sympy(expr), op)
