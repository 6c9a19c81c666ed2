"""Closed-form projections on half-spaces, affine sets and balls, in coordinates or in every dimension."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from verify.claims import ClaimError, Expr
from verify.claims.expr import FALSE, add, all_of, call, compare, fresh
from verify.claims.symbolic import from_sympy

from . import quadratic
from .cases import follows
from .derivation import Derivation, Formulas, Part, assume, goal, joined
from .inputs import Reader, entries, is_list

#: Coordinates, or one term of an inner-product space of any dimension.
Vector = tuple[Expr, ...]
MAX_EQUATIONS = 3


class Projection(NamedTuple):
    point: Vector
    #: What the formula needs besides `given`, such as a nonzero normal.
    requires: Formulas


class _Problem(NamedTuple):
    """The projection of `start` is itself if `inside` holds, and otherwise `moved`."""

    start: Vector
    member: Callable[[Vector], Expr]
    requires: Formulas
    moved: Vector
    inside: Expr | None = None


def half_space(
    point: Any, normal: Any, offset: Any, *, given: Any = (), vectors: Any = ()
) -> Derivation[Projection]:
    """The nearest x with `dot(normal, x) >= offset`."""

    def pose(reader: Reader) -> _Problem:
        start, a = _vectors(reader, [("point", point), ("normal", normal)])
        level = reader.term(offset, "offset")
        moved = _shifted(start, [((level - _dot(a, start)) / _dot(a, a), a)])

        def member(x: Vector) -> Expr:
            return compare(_dot(a, x), ">=", level)

        return _Problem(start, member, (compare(_dot(a, a), ">"),), moved, member(start))

    return _projection("a half-space", pose, given, vectors)


def affine_set(
    point: Any, normals: Any, offsets: Any, *, given: Any = (), vectors: Any = (), **sorts: Any
) -> Derivation[Projection]:
    """The nearest x with `dot(normals[i], x) == offsets[i]` for each i, for independent normals.

    With `matrices` or `shapes`, `normals` is a matrix and the set is where `normals*x == offsets`.
    """

    def for_a_matrix() -> tuple[Projection, list[Part]]:
        show, keys = f"({normals})*({point}) == ({offsets})", {"vectors": vectors, **sorts}
        claim = quadratic.read("point', 'normals' or 'offsets", show, entries(given), keys)
        image, level = claim.show.args
        if image.op != "matmul" or not image.is_vector:
            raise ClaimError("'normals' must be a matrix, and 'point' and 'offsets' vectors")
        matrix, start = image.args
        x = fresh("x", claim.formulas, start.sort)
        member = compare(call("matmul", matrix, x), "==", level)
        found = quadratic.minimised(call("norm", x - start) ** 2 / 2, (member,), x, claim.given)
        return Projection((found.point,), found.requires), found.parts

    if sorts:
        return Derivation("The projection on an affine set", for_a_matrix)

    def pose(reader: Reader) -> _Problem:
        start, *rows = _vectors(reader, [("point", point), *(("normals", row) for row in entries(normals))])
        levels = reader.terms(offsets, "offsets")
        if len(levels) != len(rows) or not 1 <= len(rows) <= MAX_EQUATIONS:
            raise ClaimError(f"'normals' and 'offsets' must have one length, from 1 to {MAX_EQUATIONS}")
        residuals = [level - _dot(a, start) for a, level in zip(rows, levels, strict=True)]
        determinant, weights = _gram_solution(rows, residuals)

        def member(x: Vector) -> Expr:
            return all_of(compare(_dot(a, x), "==", level) for a, level in zip(rows, levels, strict=True))

        moved = _shifted(start, list(zip(weights, rows, strict=True)))
        return _Problem(start, member, (compare(determinant, ">"),), moved)

    return _projection("an affine set", pose, given, vectors)


def ball(
    point: Any, centre: Any, radius: Any, *, given: Any = (), vectors: Any = ()
) -> Derivation[Projection]:
    """The nearest x with `norm(x - centre) <= radius`."""

    def pose(reader: Reader) -> _Problem:
        start, middle = _vectors(reader, [("point", point), ("centre", centre)])
        reach, offset = reader.term(radius, "radius"), _minus(start, middle)
        length = call("norm", *offset) if offset[0].is_vector else call("sqrt", _square(offset))

        def member(x: Vector) -> Expr:
            return compare(_square(_minus(x, middle)), "<=", reach**2)

        moved = _shifted(middle, [(reach / length, offset)])
        return _Problem(start, member, (compare(reach, ">="),), moved, member(start))

    return _projection("a ball", pose, given, vectors)


def _projection(
    name: str, pose: Callable[[Reader], _Problem], given: Any, vectors: Any
) -> Derivation[Projection]:
    def work() -> tuple[Projection, list[Part]]:
        reader = Reader(vectors)
        problem = pose(reader)
        return _certified(problem, reader.hypotheses(given))

    return Derivation(f"The projection on {name}", work)


def _certified(problem: _Problem, given: Formulas) -> tuple[Projection, list[Part]]:
    start, member, requires, moved, inside = problem
    known = given + requires
    if follows(known, FALSE):  # the claims would hold, and say nothing
        raise ClaimError(f"the formula needs {joined(known)}, which cannot hold")
    if inside is not None and follows(known, inside):
        line = f"The point is its own projection, since {inside}."
        return Projection(start, requires), [
            *assume(known),
            line,
            goal("It lies in the set", known, [inside]),
        ]
    taken, sort = (*known, *start, *moved, member(start)), "vec" if start[0].is_vector else "var"
    suffixes = range(1, len(start) + 1) if start[1:] else [""]
    x, p = (tuple(fresh(f"{stem}{n}", taken, sort) for n in suffixes) for stem in "xp")
    outside = () if inside is None else (call("not", inside),)
    point = (
        moved
        if inside is None
        else tuple(call("piecewise", s, inside, m) for s, m in zip(start, moved, strict=True))
    )
    nearest = compare(_square(_minus(x, start)), ">=", _square(_minus(p, start)) + _square(_minus(x, p)))
    obtuse, value = compare(_dot(_minus(start, p), _minus(x, p)), "<="), dict(zip(p, moved, strict=True))
    parts: list[Part] = [
        *assume(known),
        f"The set is where {member(x)}.",
        *([] if inside is None else [f"If {inside}, the point is its own projection. Assume the opposite."]),
        f"The projection is {joined(compare(name, '==', entry) for name, entry in value.items())}.",
        goal("The projection lies in the set", known + outside, [member(moved)]),
        f"Each point of the set has {obtuse}, and hence {nearest}.",
        goal(
            "The angle at the projection is obtuse", (*known, *outside, member(x)), [obtuse.substitute(value)]
        ),
        goal("So every other point of the set is farther", [obtuse], [nearest]),
    ]
    return Projection(point, requires), parts


def _vectors(reader: Reader, arguments: Sequence[tuple[str, Any]]) -> list[Vector]:
    """A list holds coordinates, and a bare name is a vector without being declared."""
    reader.vectors += [
        text.strip() for _, text in arguments if isinstance(text, str) and text.strip().isidentifier()
    ]
    found = [
        reader.terms(value, place) if is_list(value) else (reader.term(value, place, vector=True),)
        for place, value in arguments
    ]
    for (place, _), vector in zip(arguments, found, strict=True):
        if not vector or len(vector) != len(found[0]) or vector[0].is_vector != found[0][0].is_vector:
            raise ClaimError(f"'{place}' and 'point' must both be vectors, or lists of one nonzero length")
    return found


def _gram_solution(rows: Sequence[Vector], residuals: Sequence[Expr]) -> tuple[Expr, list[Expr]]:
    """The Gram determinant of `rows`, and the weights whose combination of them has these inner products."""
    import sympy

    size = range(len(rows))
    gram = sympy.Matrix([[sympy.Symbol(f"g{min(i, j)}_{max(i, j)}") for j in size] for i in size])
    right = sympy.Matrix([sympy.Symbol(f"r{i}") for i in size])
    meaning = {from_sympy(gram[i, j]): _dot(rows[i], rows[j]) for i in size for j in size if i <= j}
    meaning |= {from_sympy(right[i]): residuals[i] for i in size}
    determinant, *tops = (from_sympy(e).substitute(meaning) for e in (gram.det(), *gram.adjugate() * right))
    return determinant, [top / determinant for top in tops]


def _dot(u: Vector, v: Vector) -> Expr:
    if u[0].is_vector:
        return call("dot", *u, *v)
    return add(a**2 if a == b else a * b for a, b in zip(u, v, strict=True))


def _square(u: Vector) -> Expr:
    return call("norm", *u) ** 2 if u[0].is_vector else _dot(u, u)


def _minus(u: Vector, v: Vector) -> Vector:
    return tuple(a - b for a, b in zip(u, v, strict=True))


def _shifted(start: Vector, moves: Sequence[tuple[Expr, Vector]]) -> Vector:
    return tuple(add([s, *(weight * way[i] for weight, way in moves)]) for i, s in enumerate(start))
