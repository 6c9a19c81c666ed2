"""Vectors and matrices as tuples of scalar terms, and what each operator makes of them.

Each formula here is right where the operator is defined, which the caller has made sure of. It may leave
entries out, so the caller must see that those are defined too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, add, all_of, call, compare, mul, negate

from ..errors import OutOfBudget, Rejected

Vector = tuple[Expr, ...]
Matrix = tuple[Vector, ...]
_MAX_ORDER, _MAX_POWER = 6, 10_000


def entries(value: Any) -> Iterator[Expr]:
    """None for a map or a set."""
    if isinstance(value, Expr):
        yield value
    elif isinstance(value, tuple):
        for part in value:
            yield from entries(part)


def entrywise(function: Callable[..., Expr], *values: Any) -> Any:
    """A number among arrays stands at each place."""
    length = next((len(value) for value in values if isinstance(value, tuple)), None)
    if length is None:
        return function(*values)
    rows = zip(*(v if isinstance(v, tuple) else (v,) * length for v in values), strict=True)
    return tuple(entrywise(function, *row) for row in rows)


def filled(shape: Sequence[int], entry: Callable[..., Expr], *place: int) -> Any:
    if len(place) == len(shape):
        return entry(*place)
    return tuple(filled(shape, entry, *place, i) for i in range(shape[len(place)]))


def whole(number: Expr) -> int:
    if number.rational is None or number.rational.denominator != 1:
        raise Rejected(f"{number!s:.200} is not a known integer")
    return number.rational.numerator


def _pairs(a: Any, b: Any) -> Iterator[tuple[Expr, Expr]]:
    return zip(entries(a), entries(b), strict=True)


def equal(a: Any, b: Any) -> Expr:
    return all_of(compare(x, "==", y) for x, y in _pairs(a, b))


def dot(a: Any, b: Any) -> Expr:
    """An entry may itself be a vector, which lets the search leave the dimension open."""
    return add(
        call("dot", x, y) if x.is_vector else mul([x, y]) for x, y in _pairs(a, b) if ZERO not in (x, y)
    )


def norm(u: Vector) -> Expr:
    if len(u) == 1:
        return call("norm" if u[0].is_vector else "abs", u[0])
    return call("sqrt", add(x**2 for x in u))


def _extreme(op: str, terms: Sequence[Expr]) -> Expr:
    return call(op, *terms) if len(terms) > 1 else terms[0]


def transpose(a: Matrix) -> Matrix:
    return tuple(zip(*a, strict=True))


def diagonal(u: Sequence[Expr]) -> Matrix:
    return tuple(tuple(x if i == j else ZERO for j in range(len(u))) for i, x in enumerate(u))


def product(a: Matrix, b: Any) -> Any:
    if isinstance(b[0], Expr):
        return tuple(dot(row, b) for row in a)
    return tuple(product(transpose(b), row) for row in a)


def _power(a: Matrix, exponent: Expr) -> Matrix:
    if len(a) == 1:
        return ((a[0][0] ** exponent,),)
    if (n := whole(exponent)) > _MAX_POWER:
        raise OutOfBudget("the power of the matrix is too high")
    result = diagonal([ONE] * len(a))
    for digit in f"{n:b}".lstrip("0"):
        result = product(result, result)
        result = product(result, a) if digit == "1" else result
    return result


def _minor(a: Matrix, rows: Sequence[int], columns: Sequence[int]) -> Expr:
    if len(rows) > _MAX_ORDER:
        raise OutOfBudget(f"the matrix has more than {_MAX_ORDER} rows")
    terms = (
        mul([a[rows[0]][j], _minor(a, rows[1:], [*columns[:k], *columns[k + 1 :]])])
        if a[rows[0]][j] != ZERO
        else ZERO
        for k, j in enumerate(columns)
    )
    return add(-term if k % 2 else term for k, term in enumerate(terms)) if rows else ONE


def det(a: Matrix) -> Expr:
    return _minor(a, range(len(a)), range(len(a)))


def _inverse(a: Matrix) -> Any:
    others, volume = [[k for k in range(len(a)) if k != i] for i in range(len(a))], det(a)
    return filled([len(a)] * 2, lambda i, j: (-1) ** (i + j) * _minor(a, others[j], others[i]) / volume)


def _trace(a: Matrix) -> Expr:
    return add(row[i] for i, row in enumerate(a))


def _symmetric(a: Matrix) -> Expr:
    return all_of(compare(a[j][i], "==", a[i][j]) for i, j in combinations(range(len(a)), 2))


def _definite(a: Matrix, relation: str) -> Expr:
    """By the signs of all principal minors."""
    blocks = (rows for n in range(len(a)) for rows in combinations(range(len(a)), n + 1))
    return all_of([_symmetric(a), *(compare(_minor(a, rows, rows), relation) for rows in blocks)])


def _is_diagonal(a: Matrix) -> bool:
    return all(a[i][j] == ZERO for i, j in combinations(range(len(a)), 2))


def _diagonal_of(a: Matrix) -> list[Expr]:
    if not _is_diagonal(a):
        raise Rejected("a root is known only for a 2×2 matrix or a diagonal one")
    return [row[i] for i, row in enumerate(a)]


def _eigenvalue(op: str, a: Matrix) -> Expr:
    if len(a) == 2:
        spread = call("sqrt", (a[0][0] - a[1][1]) ** 2 + 4 * a[0][1] ** 2)
        return (_trace(a) + (spread if op == "max" else -spread)) / 2
    if _is_diagonal(a):
        return _extreme(op, _diagonal_of(a))
    if len(a) != 3:
        raise Rejected("eigenvalues are known only up to 3×3, or for a diagonal matrix")
    # By Viète's solution of the cubic. If the scale is 0, so is the determinant.
    mean = _trace(a) / 3
    centred = entrywise(lambda x, y: x - y, a, diagonal([mean] * 3))
    scale = call("sqrt", dot(centred, centred) / 6)
    cosine = det(centred) / (2 * call("piecewise", scale, compare(scale, ">"), 1) ** 3)
    sign = 1 if op == "max" else -1
    angle = call("acos", call("max", -1, call("min", sign * cosine, 1)))
    return mean + sign * 2 * scale * call("cos", angle / 3)


def _root(a: Matrix) -> Any:
    """By Cayley and Hamilton, the root R of a 2×2 matrix has trace(R)*R == A + det(R)*I."""
    if len(a) != 2:
        return diagonal([call("sqrt", x) for x in _diagonal_of(a)])
    volume = call("sqrt", det(a))
    trace = call("piecewise", call("sqrt", _trace(a) + 2 * volume), compare(_trace(a), ">"), 1)
    return entrywise(lambda x, y: (x + y) / trace, a, diagonal([volume] * 2))


def _entry(array: Any, *indices: Expr) -> Any:
    return _entry(array[whole(indices[0]) - 1], *indices[1:]) if indices else array


#: Any other operator on arrays acts on each entry, or has a meaning in terms of these.
OPERATIONS: dict[str, Any] = {
    "add": lambda *values: entrywise(lambda *terms: add(terms), *values),
    "mul": lambda *values: entrywise(lambda *factors: mul(factors), *values),
    "==": equal,
    "!=": lambda a, b: negate(equal(a, b)),
    "dot": dot,
    "norm": norm,
    "norm1": lambda u: add(call("abs", x) for x in u),
    "norminf": lambda u: _extreme("max", [call("abs", x) for x in u]),
    "entry": _entry,
    "diag": diagonal,
    "outer": lambda u, v: tuple(tuple(mul([x, y]) for y in v) for x in u),
    "transpose": transpose,
    "matmul": product,
    "matpow": _power,
    "trace": _trace,
    "det": det,
    "inv": _inverse,
    "symmetric": _symmetric,
    "psd": lambda a: _definite(a, ">="),
    "pd": lambda a: _definite(a, ">"),
    "eigmin": lambda a: _eigenvalue("min", a),
    "eigmax": lambda a: _eigenvalue("max", a),
    "matsqrt": _root,
}
