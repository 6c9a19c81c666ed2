"""Exact rational arrays and the linear algebra on them.

An *exact array* is a NumPy array whose entries are meant exactly: float64 where the input fits it,
otherwise objects of type `fmpq`.
"""

import numpy as np
from flint import fmpq, fmpq_mat, fmpz_mat

from verify.matrices import echelon


def rational_matrix(array: np.ndarray) -> fmpq_mat:
    """The same numbers as a FLINT matrix; a vector becomes a column."""
    shape = (len(array), 1) if array.ndim == 1 else array.shape
    flat = array.ravel()
    if array.dtype == object:
        return fmpq_mat(*shape, flat.tolist())
    if np.all(np.abs(flat) < 2**53) and np.array_equal(flat, np.rint(flat)):
        return fmpq_mat(fmpz_mat(*shape, flat.astype(np.int64).tolist()))
    fractions, exponents = np.frexp(flat)
    lowest = int(exponents.min())
    integers = np.ldexp(fractions, 53).astype(np.int64).astype(object) << (exponents - lowest).astype(object)
    return fmpq_mat(fmpz_mat(*shape, integers.tolist())) * fmpq(2) ** (lowest - 53)


def entries(matrix: fmpq_mat) -> np.ndarray:
    """The entries of a FLINT matrix as a two-dimensional object array."""
    flat = np.fromiter(matrix.entries(), dtype=object, count=matrix.nrows() * matrix.ncols())
    return flat.reshape(matrix.nrows(), matrix.ncols())


def rationals(array: np.ndarray) -> np.ndarray:
    """An exact array with `fmpq` entries, on which arithmetic does not round."""
    return array if array.dtype == object else entries(rational_matrix(array)).reshape(array.shape)


def floats(array: np.ndarray) -> np.ndarray:
    """The nearest float64 array."""
    return array.astype(float, copy=False)


def independent_rows(array: np.ndarray) -> list[int]:
    """The first maximal set of linearly independent rows of an exact array."""
    return echelon(rational_matrix(array.T).numer_denom()[0])[1]
