"""Positively homogeneous models f(x; θ), each defined by one function of arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from flint import arb

from verify.learning.errors import DataError
from verify.learning.inputs import read_counts, read_number

_COMPLEX_STEP = 1e-100


@dataclass(frozen=True)
class Model:
    """`outputs(X, theta)` gives f for each row of X, and `size(d)` the parameter count for d features.

    `outputs` may use arithmetic, `@` and `relu`. It then works on floats, Fractions, Arb balls, mpmath
    numbers and sympy expressions alike, and its gradient needs no code.
    """

    name: str
    outputs: Callable[[np.ndarray, np.ndarray], np.ndarray]
    size: Callable[[int], int]
    degree: float

    def __call__(self, X: Any, theta: Any) -> Any:
        """f for one sample or for each row of a matrix, in the kind of number that is passed."""
        X, theta = np.asarray(X), np.asarray(theta)
        if theta.shape != (size := self.size(X.shape[-1]),):
            raise DataError(f"theta has shape {theta.shape}, but the model has {size} parameters")
        return self.outputs(X, theta) if X.ndim == 2 else self.outputs(X[None], theta)[0]

    def jacobian(self, X: Any, theta: Any) -> np.ndarray:
        """The float64 gradient in θ for each row of X, by complex steps; `relu` has slope 0 at 0."""
        X, theta = np.asarray(X, dtype=float), np.asarray(theta, dtype=float)
        steps = theta + 1j * _COMPLEX_STEP * np.eye(len(theta))
        return np.stack([self(X, step).imag for step in steps], axis=-1) / _COMPLEX_STEP


def relu(z: Any) -> Any:
    """max(z, 0) for each entry, in any kind of number."""
    z = np.asarray(z)
    return np.frompyfunc(_positive_part, 1, 1)(z) if z.dtype == object else z * (z.real > 0)


def _positive_part(z: Any) -> Any:
    if hasattr(z, "free_symbols"):
        import sympy

        return sympy.Max(z, 0)
    return z.max(0) if isinstance(z, arb) else max(z, 0 * z)


def _squared_outputs(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
    u, v = np.split(theta, 2)
    return X @ (u * u - v * v)


LINEAR = Model("linear", np.matmul, lambda d: d, 1)
SQUARED = Model("squared", _squared_outputs, lambda d: 2 * d, 2)
_NAMED = {model.name: model for model in (LINEAR, SQUARED)}


def network(hidden: Sequence[int], activation: str = "relu", *, slope: Any = Fraction(1, 10)) -> Model:
    """A fully connected network with no biases, these hidden widths and one output.

    `activation` is "relu", "leaky_relu" (with `slope` below 0) or "squared_relu". θ lists the weight
    matrices from the input on, each row by row.
    """
    widths = read_counts(hidden, "hidden")
    if 0 in widths:
        raise DataError(f"hidden[{widths.index(0)}] is 0, but a layer needs at least one unit")
    leak = read_number(slope, "slope")
    activations = {
        "relu": (relu, 1),
        "leaky_relu": (lambda z: relu(z) - relu(-z) * int(leak.p) / int(leak.q), 1),
        "squared_relu": (lambda z: relu(z) * relu(z), 2),
    }
    if activation not in activations:
        raise DataError(
            f"activation is {activation!r}, but must be one of {', '.join(map(repr, activations))}"
        )
    activate, power = activations[activation]

    def outputs(X: np.ndarray, theta: np.ndarray) -> np.ndarray:
        for width in widths:
            count = width * X.shape[1]
            X, theta = activate(X @ theta[:count].reshape(width, -1).T), theta[count:]
        return X @ theta

    def size(features: int) -> int:
        return sum(inputs * units for inputs, units in pairwise([features, *widths, 1]))

    degree = sum(power**layer for layer in range(len(widths) + 1))
    return Model(f"{activation} network {widths}", outputs, size, degree)


def read_model(model: Any) -> Model:
    """The model with this name, or the given model object."""
    found = _NAMED.get(model) if isinstance(model, str) else model
    if not isinstance(found, Model):
        raise DataError(f"model is {model!r}, but must be {', '.join(map(repr, _NAMED))} or a Model object")
    return found
