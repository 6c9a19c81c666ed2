"""Trace Python arithmetic, `numpy.exp`, `numpy.log` and `numpy.sqrt`, into a term of the claim language."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verify.claims.expr import Expr, call, term
from verify.learning.inputs import read_number
from verify.learning.terms import log, plus, power, times


@dataclass(frozen=True)
class Traced:
    """Stands for a number in a loss's definition, and records what is done to it."""

    expr: Expr

    def __add__(self, other: Any) -> "Traced":
        return Traced(plus(self.expr, formula(other).expr))

    def __mul__(self, other: Any) -> "Traced":
        return Traced(times(self.expr, formula(other).expr))

    def __pow__(self, exponent: Any) -> "Traced":
        return Traced(power(self.expr, formula(exponent).expr))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Traced":
        return self * -1

    def __sub__(self, other: Any) -> "Traced":
        return self + -formula(other)

    def __rsub__(self, other: Any) -> "Traced":
        return -self + other

    def __truediv__(self, other: Any) -> "Traced":
        return self * formula(other) ** -1

    def __rtruediv__(self, other: Any) -> "Traced":
        return self**-1 * other

    def __rpow__(self, base: Any) -> "Traced":
        return formula(base) ** self

    def sqrt(self) -> "Traced":
        return self ** Fraction(1, 2)

    def exp(self) -> "Traced":
        return Traced(call("exp", self.expr))

    def log(self) -> "Traced":
        return Traced(log(self.expr))


def formula(value: Any) -> Traced:
    """A number, taken exactly, as a formula; `formula(2).exp()` is the constant e²."""
    if isinstance(value, Traced):
        return value
    number = read_number(value, "a constant")
    return Traced(term(Fraction(int(number.p), int(number.q))))
