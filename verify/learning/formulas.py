"""Formulas in one variable, so that a loss is written once and evaluated in every kind of number.

A formula is traced from ordinary Python: arithmetic, `numpy.exp`, `numpy.log` and `numpy.sqrt`. Its
logarithm is taken symbolically, which keeps exp(-1e12) usable in float64.
"""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from verify.learning.inputs import read_number


@dataclass(frozen=True)
class Formula:
    """An operation and its operands. A "number" holds one rational; a "power" has a rational exponent."""

    operation: str
    operands: tuple[Any, ...] = ()

    def __add__(self, other: Any) -> "Formula":
        return _combine("add", self, formula(other))

    def __mul__(self, other: Any) -> "Formula":
        return _combine("mul", self, formula(other))

    __radd__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "Formula":
        return self * -1

    def __sub__(self, other: Any) -> "Formula":
        return self + -formula(other)

    def __rsub__(self, other: Any) -> "Formula":
        return -self + other

    def __truediv__(self, other: Any) -> "Formula":
        return self * formula(other) ** -1

    def __rtruediv__(self, other: Any) -> "Formula":
        return self**-1 * other

    def __pow__(self, power: Any) -> "Formula":
        exponent = formula(power).number
        if exponent is None:
            return (self.log() * power).exp()
        if self.number is not None and exponent.q == 1:
            return formula(self.number**exponent.p)
        if exponent in (0, 1):
            return self if exponent else formula(1)
        return Formula("power", (self, exponent))

    def __rpow__(self, base: Any) -> "Formula":
        return formula(base) ** self

    def sqrt(self) -> "Formula":
        return self ** fmpq(1, 2)

    def exp(self) -> "Formula":
        return Formula("exp", (self,))

    def log(self) -> "Formula":
        return self.log_size() if self.sign > 0 else Formula("log", (self,))

    @property
    def number(self) -> fmpq | None:
        """The value, if the formula is a rational number."""
        return self.operands[0] if self.operation == "number" else None

    @property
    def sign(self) -> int:
        """1 or -1 if the form alone shows that the sign is constant, otherwise 0."""
        match self.operation, self.operands:
            case "number", (value,):
                return (value > 0) - (value < 0)
            case "exp" | "softplus", _:
                return 1
            case "mul", (left, right):
                return left.sign * right.sign
            case "add", (left, right) if left.sign == right.sign:
                return left.sign
            case "power", (base, _) if base.sign > 0:
                return 1
        return 0

    def log_size(self) -> "Formula":
        """log|f|, rewritten so that nothing in it underflows."""
        match self.operation, self.operands:
            case "number", (value,) if abs(value) == 1:
                return formula(0)
            case "exp", (argument,):
                return argument
            case "mul", (left, right):
                return left.log_size() + right.log_size()
            case "power", (base, exponent):
                return base.log_size() * exponent
            case "add", (left, right) if self.sign:
                return left.log_size() + Formula("softplus", (right.log_size() - left.log_size(),))
            case "softplus", (argument,):
                return Formula("log_softplus", (argument,))
        return Formula("log", (Formula("abs", (self,)),))

    def derivative(self) -> "Formula":
        match self.operation, self.operands:
            case "variable", _:
                return formula(1)
            case "number", _:
                return formula(0)
            case "add", (left, right):
                return left.derivative() + right.derivative()
            case "mul", (left, right):
                return left.derivative() * right + left * right.derivative()
            case "power", (base, exponent):
                return base ** (exponent - 1) * base.derivative() * exponent
            case "exp", (argument,):
                return self * argument.derivative()
            case "softplus", (argument,):
                return (-Formula("softplus", (-argument,))).exp() * argument.derivative()
            case "log_softplus", (argument,):
                return (-Formula("softplus", (-argument,)) - self).exp() * argument.derivative()
        (argument,) = self.operands  # a logarithm
        argument = argument.operands[0] if argument.operation == "abs" else argument
        return argument.derivative() / argument

    def compile(self, functions: dict[str, Callable[..., Any]]) -> Callable[[Any], Any]:
        """A Python function of the variable, given each operation's meaning in one kind of number."""
        match self.operation, self.operands:
            case "variable", _:
                return lambda z: z
            case "number", (value,):
                constant = functions["number"](value)
                return lambda z: constant
            case "mul", (left, right) if left.number == -1 and right == VARIABLE:
                return operator.neg
            case "mul", (left, right) if left.number == -1:
                negated = right.compile(functions)
                return lambda z: -negated(z)
            case "add" | "mul", (left, right):
                first, second = left.compile(functions), right.compile(functions)
                combine = getattr(operator, self.operation)
                return lambda z: combine(first(z), second(z))
        outer, inner, rest = functions[self.operation], self.operands[0].compile(functions), self.operands[1:]
        return lambda z: outer(inner(z), *rest)


VARIABLE = Formula("variable")


def formula(value: Any) -> Formula:
    """A number, taken exactly, as a formula; `formula(2).exp()` is the constant e²."""
    return value if isinstance(value, Formula) else Formula("number", (read_number(value, "a constant"),))


def _combine(operation: str, left: Formula, right: Formula) -> Formula:
    """A sum or product, with its rational part folded and put first."""
    if right.number is not None:
        left, right = right, left
    if left.number is None:
        return Formula(operation, (left, right))
    if right.number is not None:
        return formula(getattr(operator, operation)(left.number, right.number))
    if right.operation == operation and right.operands[0].number is not None:
        return _combine(operation, _combine(operation, left, right.operands[0]), right.operands[1])
    if left.number == (0 if operation == "add" else 1):
        return right
    return left if left.number == 0 else Formula(operation, (left, right))
