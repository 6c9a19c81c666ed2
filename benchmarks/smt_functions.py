"""Reduce the functions of the claim language to those that an SMT solver knows.

What remains is arithmetic with natural powers, abs, min, max, sign and floor, and also exp, sin, cos
and pi, which cvc5 has. For z3, `abstracted` turns those four into variables bound by standard facts.
Every step preserves a term's value wherever the term is defined.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

from verify.claims import Expr, parse
from verify.claims.expr import ONE, PI, ZERO, all_of, call, conjuncts, term, variable

NATIVE_TO_CVC5 = frozenset({"exp", "sin", "cos", "pi"})
#: Powers and roots of a higher degree go through exp and log.
MAX_DEGREE = 500
#: The product rule is cubic in the number of exponentials, so it is given only for this many.
MAX_MULTIPLIED_EXPONENTIALS = 6

#: The function's value at x.
EXPLICIT = {
    "sqrt": "x**(1/2)",
    "ceil": "-floor(-x)",
    "tan": "sin(x)/cos(x)",
    "acos": "pi/2 - asin(x)",
    "sinh": "(exp(x) - 1/exp(x))/2",
    "cosh": "(exp(x) + 1/exp(x))/2",
    "tanh": "1 - 2/(exp(x)**2 + 1)",
}
#: What determines the value v at the arguments x and y. Some v satisfies it outside the domain too.
IMPLICIT = {
    "log": "x <= 0 or exp(v) == x",
    "atan": "-pi/2 < v < pi/2 and cos(v) > 0 and sin(v) == x*cos(v)",
    "asin": "-pi/2 <= v <= pi/2 and cos(v) >= 0 and (x < -1 or x > 1 or sin(v) == x)",
    "root": "v >= 0 and (x < 0 or v**y == x)",
    "pow": (
        "(x == 0 and y == 0 and v == 1) or (x == 0 and y != 0 and v == 0)"
        " or ((x > 0 or (x < 0 and 2*floor(y/2) == y)) and v == exp(y*log(abs(x))))"
        " or (x < 0 and 2*floor(y/2) != y and v == -exp(y*log(abs(x))))"
    ),
}
#: What z3 is told about each application to x.
FACTS = {
    "pi": "3.14159265358 < pi < 3.14159265359",
    "exp": "exp(x) > 0 and ((x == 0 and exp(x) == 1) or (x != 0 and exp(x) > 1 + x and exp(x)*(1 - x) < 1))",
    "sin": "sin(x)**2 + cos(x)**2 == 1 and sin(x)**2 <= x**2",
    "cos": "sin(x)**2 + cos(x)**2 == 1 and 2*cos(x) >= 2 - x**2",
}
EULER = "2.71828182845 < exp(1) < 2.71828182846"
INCREASING = "(x < y and exp(x) < exp(y)) or (x == y and exp(x) == exp(y)) or (x > y and exp(x) > exp(y))"
PRODUCT = "x + y != z or exp(x)*exp(y) == v"


def filled(template: str, **values: Expr) -> Expr:
    return parse(template).substitute({variable(name): value for name, value in values.items()})


def reduced(formula: Expr) -> Expr:
    """A formula over the basic functions that has a solution exactly if `formula` has."""
    reduction = _Reduction(_positive_terms(formula))
    return all_of([reduction.of(formula), *reduction.definitions])


def _positive_terms(formula: Expr) -> set[Expr]:
    """The terms that one conjunct alone shows to be positive."""
    found = set()
    for part in conjuncts(formula):
        if part.op in ("<", "<=", ">", ">="):
            low, high = part.args if "<" in part.op else reversed(part.args)
            if low.rational is not None and (low.rational >= 0 if "=" not in part.op else low.rational > 0):
                found.add(high)
    return found


class _Reduction:
    def __init__(self, positive: set[Expr]) -> None:
        self.definitions: list[Expr] = []
        self._positive = positive
        self._values: dict[Expr, Expr] = {}

    def of(self, expr: Expr) -> Expr:
        if expr.rational is not None:
            return term(expr.rational)
        if expr.op in EXPLICIT:
            return self.of(filled(EXPLICIT[expr.op], x=expr.args[0]))
        if expr.op == "pow":
            return self._power(*expr.args)
        if expr.op in IMPLICIT:
            return self._named(expr)
        return expr.with_args(map(self.of, expr.args))

    def _power(self, base: Expr, exponent: Expr) -> Expr:
        number = exponent.rational
        if number is not None and max(abs(number.numerator), number.denominator) <= MAX_DEGREE:
            return self._rational_power(base, number)
        if base in self._positive or (base.rational or 0) > 0:
            return self.of(call("exp", exponent * call("log", base)))
        return self._named(call("pow", base, exponent))

    def _rational_power(self, base: Expr, exponent: Fraction) -> Expr:
        if exponent <= 0:
            return ONE / self._rational_power(base, -exponent) if exponent else ONE
        if base.op == "sqrt":
            return self._rational_power(base.args[0], exponent / 2)
        root = base if exponent.denominator == 1 else call("root", base, exponent.denominator)
        return self.of(root) ** exponent.numerator

    def _named(self, node: Expr) -> Expr:
        if node not in self._values:
            value = self._values[node] = variable(f"value.{len(self._values)}")
            self.definitions.append(
                self.of(filled(IMPLICIT[node.op], v=value, x=node.args[0], y=node.args[-1]))
            )
        return self._values[node]


def abstracted(formula: Expr) -> Expr:
    """A formula without exp, sin, cos or pi that has a solution if the reduced `formula` has."""
    names: dict[Expr, Expr] = {}

    def renamed(expr: Expr) -> Expr:
        if expr.op in NATIVE_TO_CVC5:
            return names.setdefault(expr, variable(f"{expr.op}.{len(names)}"))
        return expr.with_args(map(renamed, expr.args))

    applications = [node for node in formula.subterms if node.op in NATIVE_TO_CVC5]
    return renamed(all_of([formula, *_facts(applications)]))


def _facts(applications: list[Expr]) -> Iterator[Expr]:
    for node in applications:
        yield parse(FACTS["pi"]) if node == PI else filled(FACTS[node.op], x=node.args[0])
    exponentials = {node.args[0]: node for node in applications if node.op == "exp"}
    if ONE in exponentials:
        yield parse(EULER)
    for x, y in combinations(exponentials, 2):
        yield filled(INCREASING, x=x, y=y)
    if len(exponentials) <= MAX_MULTIPLIED_EXPONENTIALS:
        for x, y in combinations_with_replacement(exponentials, 2):
            for z, value in {ZERO: ONE, **exponentials}.items():
                if z not in (x, y):
                    yield filled(PRODUCT, x=x, y=y, z=z, v=value)
