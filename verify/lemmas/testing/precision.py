"""Read any kind of number exactly, with the relative tolerance that its precision earns."""

from __future__ import annotations

import numbers
from fractions import Fraction
from typing import Any, NamedTuple

import mpmath
import numpy as np
from flint import arb, arb_mat, fmpq, fmpq_mat, fmpz

from ..errors import LemmaError
from .comparisons import FromSolver

#: Tests run with mpmath at this many digits, and Arb at as many bits as this.
DIGITS, BITS = 50, 256
#: A computation may lose a third of its digits to rounding.
FLOAT_TOLERANCE = 2.0 ** (-53 * 2 / 3)
SOLVER_TOLERANCE = 1e-5


class Number(NamedTuple):
    #: An fmpq if it was given exactly, and otherwise an arb.
    value: Any
    tolerance: float


def as_array(value: Any) -> tuple[np.ndarray, float]:
    """An array of floats or of other numbers, and the tolerance that was declared for it."""
    if isinstance(value, FromSolver):
        return as_array(value.value)[0], SOLVER_TOLERANCE
    if isinstance(value, mpmath.matrix | arb_mat | fmpq_mat):
        rows = np.array(value.tolist(), dtype=object)
        return (rows[:, 0] if rows.shape[1] == 1 else rows), 0
    if hasattr(value, "toarray"):  # a sparse matrix
        return value.toarray(), 0
    # NumPy would round a large integer that stands beside a float.
    return (np.asarray(value) if isinstance(value, np.ndarray) else np.array(value, dtype=object)), 0


def number(value: Any) -> Number:
    if isinstance(value, bool | np.bool_):
        raise LemmaError("a test compares numbers, not truth values, so that its control can change them")
    if isinstance(value, fmpq | fmpz):
        return Number(fmpq(value), 0)
    if isinstance(value, arb):
        return Number(value, 0)
    if isinstance(value, numbers.Rational):
        exact = Fraction(int(value.numerator), int(value.denominator))
        return Number(fmpq(exact.numerator, exact.denominator), 0)
    if isinstance(value, float | np.floating):
        return Number(arb(float(value)), FLOAT_TOLERANCE)
    if isinstance(value, mpmath.mpf):
        sign, mantissa, exponent, _ = value._mpf_
        ball = (
            arb((int(-mantissa if sign else mantissa), int(exponent)))
            if mpmath.isfinite(value)
            else arb("nan")
        )
        return Number(ball, min(2.0 ** (-min(mpmath.mp.prec, 1500) * 2 / 3), FLOAT_TOLERANCE))
    raise LemmaError(f"a test cannot compare {type(value).__name__} {value!r:.60}")


def shown(value: Any, digits: int = 2) -> str:
    """A few digits of a number of any size."""
    middle = arb(value).mid()
    if not middle.is_finite():
        return "nan"
    mantissa, exponent = middle.man_exp()
    return str(
        mpmath.nstr(mpmath.ldexp(int(mantissa), int(exponent)), digits, min_fixed=-4, max_fixed=7)
    ).removesuffix(".0")
