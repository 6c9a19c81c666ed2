"""Losses of the margin z = y f(x), each defined by one formula."""

from collections.abc import Callable
from typing import Any

import numpy as np

from verify.claims.lazy import lazy
from verify.learning.errors import DataError
from verify.learning.inputs import read_positive
from verify.learning.piecewise import Piecewise
from verify.learning.terms import Z, log_size, slope, times
from verify.learning.tracing import Traced, formula

Definition = Callable[[Any], Any]


class Loss:
    """A convex, differentiable loss: `Loss(name, f)`, or `Loss(name, f0, break1, f1, ...)` in pieces.

    Each `f` is a Python function of z, made of arithmetic, `numpy.exp`, `numpy.log` and `numpy.sqrt`.
    The attributes take floats, arrays, Arb balls, mpmath numbers or sympy expressions.
    """

    def __init__(self, name: str, *definition: Any) -> None:
        if len(definition) % 2 == 0 or not all(map(callable, definition[::2])):
            raise DataError(f"the loss {name!r} needs functions and breakpoints in turn: f0, break1, f1, ...")
        self.name = name
        pieces = tuple(formula(piece(Traced(Z))).expr for piece in definition[::2])
        self.value = Piecewise(pieces, tuple(formula(point).expr for point in definition[1::2]))
        self.derivative = self.value.map(slope)
        self.second_derivative = self.derivative.map(slope)
        self.log_value = self.value.map(log_size)
        self.log_slope = self.derivative.map(log_size)
        """log(-l'), which stays finite where l' underflows."""
        self.decay = self.log_slope.map(lambda piece: times(-1, slope(piece)))
        """l'' / -l', the rate at which the slope dies away."""

    def __call__(self, z: Any) -> Any:
        return self.value(z)

    def __repr__(self) -> str:
        return f"<loss {self.name}>"

    @lazy
    def decreasing(self) -> bool:
        """Whether the loss looks convex and strictly decreasing on a grid: a guard, not a proof."""
        grid = np.sinh(np.linspace(-6.1, 20.1, 400))
        with np.errstate(all="ignore"):
            logs = self.log_slope(grid)
            falling = np.diff(logs) <= 1e-9 * (1 + np.abs(logs[1:]))
            return bool(np.all(self.derivative(grid) <= 0) and np.isfinite(logs).all() and falling.all())


EXPONENTIAL = Loss("exp", lambda z: np.exp(-z))
LOGISTIC = Loss("logistic", lambda z: np.log(1 + np.exp(-z)))
SQUARED_LOSS = Loss("squared", lambda z: (1 - z) ** 2)
_NAMED = {loss.name: loss for loss in (EXPONENTIAL, LOGISTIC, SQUARED_LOSS)}


def polynomial_loss(power: Any = 1) -> Loss:
    """(1 + z)^-power from 0 on, and its second-order Taylor polynomial below 0."""
    b = read_positive(power, "power")
    return Loss(f"(1+z)^-{b}", lambda z: 1 - z * b + z**2 * (b * (b + 1) / 2), 0, lambda z: (1 + z) ** -b)


def power_loss(power: Any = 1) -> Loss:
    """z^-power from 1 on, and its tangent line below 1."""
    b = read_positive(power, "power")
    return Loss(f"z^-{b}", lambda z: 1 - (z - 1) * b, 1, lambda z: z**-b)


def read_loss(loss: Any, *, decreasing: bool = False) -> Loss:
    """The loss with this name, or the given loss object."""
    found = _NAMED.get(loss) if isinstance(loss, str) else loss
    if not isinstance(found, Loss):
        raise DataError(f"loss is {loss!r}, but must be {', '.join(map(repr, _NAMED))} or a Loss object")
    if decreasing and not found.decreasing:
        raise DataError(f"the loss {found.name!r} must be convex and strictly decreasing here, and is not")
    return found
