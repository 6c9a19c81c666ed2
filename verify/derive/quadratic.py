"""Minimise a quadratic function of one vector, on the solutions of a linear equation, in every dimension."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import inf, prod
from typing import Any, NamedTuple

from verify.claims import Claim, ClaimError, Expr, Statement
from verify.claims.expr import add, call, compare, fresh, mul, term, zero
from verify.claims.operators.matrices import identity
from verify.kernel import Rejected
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.search.engine import Search
from verify.search.tactics.matrices.minors import word_of

from .derivation import Formulas, Part, assume, goal, joined

KEYS = ("vectors", "matrices", "shapes", "dimension")


class Solution(NamedTuple):
    point: Expr
    #: The KKT conditions, and the multiplier with its value if there is a constraint.
    conditions: Formulas
    multipliers: dict[Expr, Expr]
    requires: Formulas
    parts: list[Part]


def read(place: str, show: str, given: Sequence[Any], keys: Mapping[str, Any]) -> Claim:
    """Sorts are inferred as in a claim file. Errors in `show` are laid at `place`."""
    for key in (key for key in keys if key not in KEYS):
        raise ClaimError(f"there is no argument '{key}': names are declared by {', '.join(KEYS)}")
    try:
        return Statement({**keys, "show": show, "given": list(given)}).claim
    except ClaimError as error:
        raise ClaimError(str(error).replace("in 'show'", f"in '{place}'")) from None


def minimised(objective: Expr, constraints: Formulas, x: Expr, given: Formulas) -> Solution:
    if constraints[1:] or any(c.op != "==" or not c.args[0].is_vector for c in constraints):
        raise ClaimError("in 'constraints': for a vector, give at most one equation such as X*w == y")
    for formula in (formula for formula in given if x in formula.variables):
        raise ClaimError(f"the hypothesis {formula} is about {x}, but may concern parameters only")
    algebra = Algebra.of(given, [objective, *constraints])
    try:
        scale, form, target = _quadratic(algebra, objective, x)
    except Rejected as error:
        raise ClaimError(f"in 'objective': {error}") from None
    if _follows(given, call("psd", -form)):
        raise ClaimError(f"in 'objective': {objective} is not strictly convex in {x}")
    inverse = [] if form.op == "identity" else [call("inv", form)]
    point, needs = _times(*inverse, target), [call("pd", form)] * len(inverse)
    slope = mul([scale, _times(form, x) - target if target.op != "zero" else _times(form, x)])
    conditions, multipliers = [compare(slope, "==", zero(x.sort))], {}
    for constraint in constraints:
        matrix, level = _affine(algebra, constraint, x)
        turned = call("transpose", matrix)
        gram = _times(matrix, *inverse, turned)
        weights = _times(call("inv", gram), level - _times(matrix, point) if point.op != "zero" else level)
        multiplier = fresh("lambda", (objective, constraint, *given), level.sort)
        point = add([*[point] * (point.op != "zero"), _times(*inverse, turned, weights)])
        needs.append(compare(call("det", gram), "!="))
        conditions = [compare(slope, "==", _times(turned, multiplier)), constraint]
        multipliers[multiplier] = mul([scale, weights])
    requires = tuple(need for need in needs if not _follows(given, need))
    step = fresh("h", (objective, *conditions, *given), x.sort)
    origin = point if point.op != "zero" else call("mul", 0, x)  # a bare 0 would be read as a number
    known, values = given + requires, {x: origin, **multipliers}
    least, equations = objective.substitute({x: origin}), [compare(a, "==", b) for a, b in values.items()]

    def curvature(v: Expr) -> Expr:
        return mul([scale, call("dot", v, _times(form, v))]) / 2

    expansion = add([objective, call("dot", slope, step), curvature(step)])
    excess = compare(objective, "==", add([least, curvature(x - origin)]))
    parts: list[Part] = [
        *assume(known),
        f"Minimise {objective}{f' subject to {joined(constraints)}' * bool(constraints)}.",
        f"The KKT conditions are {joined(conditions)}.",
        goal("This is the gradient", known, [compare(objective.substitute({x: x + step}), "==", expansion)]),
        f"Their one solution is {joined(equations)}.",
        goal("It is a KKT point", known, (c.substitute(values) for c in conditions)),
        goal("There is no other", (*known, *conditions), equations),
        f"Each feasible point has {excess}, so the solution is the only minimiser.",
        goal("The excess of any feasible point", known + constraints, [excess]),
        goal(
            "The excess is positive",
            (*known, compare(step, "!=", zero(x.sort))),
            [compare(curvature(step), ">")],
        ),
    ]
    return Solution(point, tuple(conditions), multipliers, requires, parts)


def _follows(given: Formulas, show: Expr) -> bool:
    return Search(inf).attempt(Claim(given, show), 0, 2) is not None


def _times(*factors: Expr) -> Expr:
    *others, product = factors
    for factor in (f for f in reversed(others) if f.op != "identity" and product.op != "zero"):
        product = call("matmul", factor, product)
    return product


def _collected(algebra: Algebra, parts: Sequence[Expr], like: Expr, scale: Ratio) -> Expr:
    """Their sum over `scale`, with the longest product first."""
    found = [(v, c / scale) for v, c in algebra.combination(add(parts)) if c.constant != 0] if parts else []
    found.sort(key=lambda pair: -pair[0].size)
    terms = [mul([algebra.expr(c), v]) if c.leading > 0 else -mul([algebra.expr(-c), v]) for v, c in found]
    return add(terms) if terms else zero(like.sort)


def _quadratic(algebra: Algebra, objective: Expr, x: Expr) -> tuple[Expr, Expr, Expr]:
    """A positive number s, a matrix Q and a vector q, for which the gradient is s*(Q*x - q)."""
    whole, unit = algebra.normal(objective), identity(x.sort.spaces[0])
    halves, slopes = [], []
    for monomial, number in whole.terms[0]:
        moving = [i for i, n in monomial for _ in range(n) if x in algebra.atoms[i].expr.variables]
        rest = (algebra.gen(i) ** n for i, n in monomial if i not in moving)
        c = algebra.expr(prod(rest, start=algebra.number(number)) / Ratio(whole.bottom))
        match [partner for index in moving for partner in _partner(algebra, index, x)]:
            case [vector] if vector.is_vector:
                slopes.append(-(c * vector))
            case [matrix]:
                halves.append(c * matrix)
            case [u, v] if u.is_vector and v.is_vector:
                halves.append(c * call("outer", u, v))
            case [_, *_]:
                raise Rejected(f"it is not quadratic in {x}")
    both = [*halves, *(call("transpose", half) for half in halves)]
    if not both or any(x in part.variables for part in (*both, *slopes)):
        raise Rejected(f"it is not quadratic in {x}")
    words = algebra.words(add(both))
    scale = abs(words[max(words, key=len)].constant or Fraction(1))
    form, target = (_collected(algebra, *pair, algebra.number(scale)) for pair in ((both, unit), (slopes, x)))
    return term(scale), form, target


def _partner(algebra: Algebra, index: int, x: Expr) -> Iterator[Expr]:
    """The vector v if the atom is dot(v, x), and the matrix A if it is dot(x, A*x)."""
    [(column,)] = algebra.words(x)
    word = word_of(algebra, index) if algebra.atoms[index].op == "dot" else ()
    word = next((w for w in (word, algebra.flipped(word)) if algebra.flipped(w[:1]) == (column,)), ())
    if not word:
        raise Rejected(f"it is not quadratic in {x}")
    yield (
        algebra.written(word[1:-1], identity(x.sort.spaces[0]).sort)
        if word[-1] == column
        else algebra.written(word[1:])
    )


def _affine(algebra: Algebra, equation: Expr, x: Expr) -> tuple[Expr, Expr]:
    """A and b, for which it says that A*x == b."""
    [(column,)], gap = algebra.words(x), equation.args[0] - equation.args[1]
    rows, levels = [], []
    for word, c in algebra.words(gap).items():
        if word[-1] == column:
            rows.append(algebra.expr(c) * algebra.written(word[:-1], identity(x.sort.spaces[0]).sort))
        else:
            levels.append(algebra.expr(-c) * algebra.written(word))
    if not rows or any(x in part.variables for part in (*rows, *levels)):
        raise ClaimError(f"in 'constraints': {equation} is not a linear equation for {x}")
    return _collected(algebra, rows, rows[0], algebra.one), _collected(algebra, levels, gap, algebra.one)
