"""Reading users' numbers exactly, with errors that name the place."""

import numbers
import re
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpq, fmpz

from verify.learning.errors import DataError

MAX_EXPONENT = 1_000_000
MAX_DIGITS = 10_000
_LARGEST_ENTRY = 10**308
_EXPONENT = re.compile(r"[eE][-+]?([\d_]+)")


def read_number(value: Any, place: str) -> fmpq:
    """The exact value of an int, float, Fraction, Decimal, mpmath number or string such as "1/9"."""
    try:
        return _rational(value)
    except (ValueError, TypeError, ArithmeticError, AttributeError):
        shown = value.item() if isinstance(value, np.generic) else value
        raise DataError(
            f"{place} is {shown!r}, which is not a finite number such as 2, 0.5, '1/9' or '1e-30' "
            f"(with an exponent of at most {MAX_EXPONENT})"
        ) from None


def _rational(value: Any) -> fmpq:
    if isinstance(value, fmpq | fmpz | int):
        return fmpq(value)
    if isinstance(value, str):
        exponent = _EXPONENT.search(value)
        if exponent and int(exponent[1]) > MAX_EXPONENT:
            raise OverflowError
        value = Fraction(value.replace("−", "-"))
    if isinstance(value, numbers.Rational):
        return fmpq(int(value.numerator), int(value.denominator))
    if hasattr(value, "_mpf_"):
        negative, mantissa, power, bits = value._mpf_
        if bits < 0 or abs(power) > 4 * MAX_EXPONENT:
            raise OverflowError
        return (-1) ** negative * int(mantissa) * fmpq(2) ** int(power)
    return fmpq(*value.as_integer_ratio())


def read_array(values: Any, name: str, ndim: int) -> np.ndarray:
    """An exact array with `ndim` axes, from lists, a NumPy array, a sparse matrix or a data frame."""
    values = values.toarray() if hasattr(values, "toarray") else values
    try:
        array = np.asarray(values)
    except ValueError:
        raise DataError(f"{name} is ragged: its rows differ in length") from None
    if ndim == 1 and array.shape[1:] == (1,):
        array = array[:, 0]
    if array.ndim != ndim:
        wanted = "a matrix with one sample a row" if ndim == 2 else "a list of numbers"
        found = f"its shape is {array.shape}" if array.ndim else f"it is of type {type(values).__name__}"
        raise DataError(f"{name} must be {wanted}, but {found}")
    if array.dtype.kind in "fiub" and array.itemsize <= 8:
        converted = array.astype(float)
        if np.count_nonzero(np.abs(converted) < 2**53) == array.size:  # no nan, no rounded integer
            return converted
    return _read_entries(np.array(values, dtype=object).reshape(array.shape), name)


def _read_entries(array: np.ndarray, name: str) -> np.ndarray:
    exact = np.empty(array.size, dtype=object)
    seen: dict[int, fmpq] = {}  # by identity: repeated rows repeat their objects, and are read once
    for index, value in enumerate(array.ravel().tolist()):
        if id(value) not in seen:
            place = f"{name}[{', '.join(map(str, divmod(index, array.shape[-1])[-array.ndim :]))}]"
            seen[id(value)] = read_number(value, place)
            if abs(seen[id(value)]) > _LARGEST_ENTRY:
                raise DataError(f"{place} exceeds 1e308 in size")
        exact[index] = seen[id(value)]
    return exact.reshape(array.shape)


def read_nonnegative(values: Any, name: str) -> np.ndarray:
    """An exact vector with no negative entry."""
    array = read_array(values, name, 1)
    if (negative := np.flatnonzero(array < 0)).size:
        raise DataError(f"{name}[{negative[0]}] is {array[negative[0]]}, but must not be negative")
    return array


def read_positive(value: Any, name: str) -> fmpq:
    """An exact number above zero."""
    number = read_number(value, name)
    if number <= 0:
        raise DataError(f"{name} is {value!r}, but must be positive")
    return number


def read_counts(values: Any, name: str) -> list[int]:
    """A list of whole numbers from 0 up; 1e6 is one."""
    if isinstance(values, list | range) and all(type(value) is int and value >= 0 for value in values):
        return list(values)
    array = read_nonnegative(values, name)
    counts = [int(value) for value in array.tolist()]
    if (broken := np.flatnonzero(array != counts)).size:
        raise DataError(f"{name}[{broken[0]}] is {array[broken[0]]}, but must be a whole number")
    return counts


def read_point(values: Any, name: str, size: int) -> np.ndarray:
    """An exact parameter vector of the given size; None is the origin."""
    point = np.zeros(size) if values is None else read_array(values, name, 1)
    if len(point) != size:
        raise DataError(f"{name} has {len(point)} entries, but the model has {size} parameters")
    return point


def read_digits(digits: Any) -> int | None:
    """The number of digits to prove, or None for float64."""
    if digits is None:
        return None
    if isinstance(digits, bool) or not isinstance(digits, int | np.integer) or not 1 <= digits <= MAX_DIGITS:
        raise DataError(f"digits is {digits!r}, but must be None or a whole number from 1 to {MAX_DIGITS}")
    return int(digits)
