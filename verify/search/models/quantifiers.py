"""What floats can make of a binder whose range a shape does not fix. The kernel later asks for a proof."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import chain, islice, product
from typing import TYPE_CHECKING, Any

from verify.claims import Expr
from verify.claims.canonical import canonical
from verify.claims.expr import (
    FALSE,
    INFINITY,
    ONE,
    TRUE,
    ZERO,
    add,
    all_of,
    call,
    compare,
    conjuncts,
    is_infinite,
    negate,
    term,
    variables_of,
)
from verify.claims.regions import bounds
from verify.kernel import Rejected, Undefined
from verify.kernel.calculus import derivative
from verify.kernel.models.arrays import OPERATIONS, entries, entrywise, filled
from verify.kernel.models.grounding import Grounding, Place
from verify.kernel.models.maps import Box

from ..counterexamples.floats import gap
from ..counterexamples.rewriting import explicit
from ..terms import ORDERS
from . import approximations
from .sequences import FAR

if TYPE_CHECKING:
    from .sketch import Sketch

_VAST = 10**5
_NUMBERS = (
    0,
    1,
    -1,
    Fraction(1, 2),
    Fraction(-1, 3),
    2,
    -3,
    30,
    -30,
    _VAST,
    -_VAST,
    Fraction(1, 30),
    Fraction(-1, 30),
)
_STEPS = (Fraction(1, 64), Fraction(-1, 64), 1, -1, 1000, -1000)
_MAX_POINTS, _FAR_STEPS = 16, (15, 60, 3000)


def sampled(sketch: Sketch, node: Expr, place: Place) -> Any:
    if node.op in ("forall", "exists"):
        return _at_some_points(sketch, node, place)
    if node.op in ("sum", "prod", "forall_in", "exists_in") and not any(map(is_infinite, node.args[2:])):
        return _in_the_window(sketch, node, place)
    if node.op in ("forall_in", "exists_in"):
        return _at_some_indices(sketch, node, place)
    if node.op == "seq_limit":
        with suppress(Rejected):
            limit = sketch.of(node.args[0], place.binding(node.args[1], FAR))
            if FAR not in variables_of(entries(limit)):
                return limit
    return entrywise(partial(_estimated, sketch), Grounding.left_open(sketch, node, place))


def _estimated(sketch: Sketch, node: Expr) -> Expr:
    body, x, *rest = node.args
    if node.op == "diff":
        return explicit(node)
    sketch.is_approximate = True
    if node.op in ("sup", "inf"):
        return approximations.extreme(node.op, body, x, *rest)
    if node.op == "integral":
        return approximations.integral(body, x, *rest)
    if node.op == "series":
        return approximations.series(body, x, rest[0])
    if node.op == "limit" and not is_infinite(rest[0]):
        body = body.substitute({x: rest[0] + (-1 if node.value == "-" else 1) / call("sqrt", x)})
    return approximations.limit(body.substitute({x: -x}) if rest[0] == -INFINITY else body, x)


def _at_some_indices(sketch: Sketch, node: Expr, place: Place) -> Expr:
    """For a range with no end."""
    body, k, *ends = node.args
    first, last = (sketch.of(end, place) for end in ends)
    start = (
        call("ceil", first) if not is_infinite(first) else ZERO if is_infinite(last) else call("floor", last)
    )
    signs, parts = [sign for sign, end in ((1, last), (-1, first)) if is_infinite(end)], []
    for step, sign in product([*range(min(sketch.layout.length, 5) + 3), *_FAR_STEPS], signs):
        formula = sketch.of(body, place.binding(k, sketch.settled(start + sign * step)))
        is_far = step in _FAR_STEPS and sketch.is_assuming and formula.variables
        parts.append(all_of(map(_loosely, conjuncts(formula))) if is_far else formula)
    return sketch.joined("and" if node.op == "forall_in" else "or", parts)


def _loosely(formula: Expr) -> Expr:
    """A test that allows for underflow, and that is not solved for any unknown."""
    return call("not", negate(call(f"{formula.op}=", *formula.args) if formula.op in ("<", ">") else formula))


def _in_the_window(sketch: Sketch, node: Expr, place: Place) -> Any:
    """For a range whose ends are unknowns."""
    body, k, *ends = node.args
    first, last = (sketch.of(end, place) for end in ends)
    sketch.require(call("and", compare(first, ">="), compare(last, "<", len(sketch.window))))
    parts = []
    for index in map(term, sketch.window):
        inside = sketch.joined("and", [sketch.settled(test) for test in bounds(index, first, last)])
        if inside == FALSE:
            continue
        value = sketch.of(body, place.binding(k, index))
        if node.is_formula:
            parts.append(call("implies" if node.op == "forall_in" else "and", inside, value))
        else:
            unit = ONE if node.op == "prod" else ZERO
            parts.append(
                entrywise(lambda x, case=inside, other=unit: call("piecewise", x, case, other), value)
            )
    if node.is_formula:
        return sketch.joined("and" if node.op == "forall_in" else "or", parts)
    empty = ONE if node.op == "prod" else sketch.constant(sketch.shape(node.sort), ZERO)
    return OPERATIONS["mul" if node.op == "prod" else "add"](empty, *parts)


def _at_some_points(sketch: Sketch, node: Expr, place: Place) -> Expr:
    op, body, bound, guards = node.op, node, [], []
    while body.op == op:
        bound.append(body.args[1])
        guards += conjuncts(body.args[2])
        body = body.args[0]
    while op == "forall" and body.op == "implies":
        guards += conjuncts(body.args[0])
        body = body.args[1]
    guards = [guard for guard in guards if guard != TRUE]
    if not all(x.sort.is_linear for x in bound):
        raise Rejected("floats cannot range over functions")
    tight = _where_it_is_tight(body, bound) if op == "forall" and sketch.is_assuming else None
    centre = tight and tuple(sketch.of(point, place) for point in tight)
    parts = (
        list(_stationary(sketch, body, dict(zip(bound, centre, strict=True)), guards, place))
        if centre
        else []
    )
    sets = {g.args[0]: sketch.of(g.args[1], place) for g in guards if g.op == "in" and g.args[0] in bound}
    points: Iterable[Any] = _points(sketch, bound, centre)
    corners: list[Any] = []
    if all(isinstance(sets.get(x), Box) for x in bound):
        ends = (islice(product(*zip(sets[x].low, sets[x].high, strict=True)), _MAX_POINTS) for x in bound)
        corners = list(islice(product(*ends), _MAX_POINTS))
        points = chain(corners, islice(points, 4))
    own = [] if centre or op != "forall" or not sketch.is_assuming else _own_points(sketch, bound)
    for point in chain(points, own):
        there = place
        for x, value in zip(bound, point, strict=True):
            is_moved = x in sets and point not in corners
            there = there.binding(x, sets[x].nearest(value) if is_moved else value)
        inside = sketch.joined(
            "and", [sketch.holds(g, there) for g in guards if g.op != "in" or g.args[0] not in bound]
        )
        if inside != FALSE:
            value = sketch.of(body, there)
            if "exp" in value.ops and any(abs(x.rational or 0) == _VAST for x in entries(point)):
                continue
            value = value if inside == TRUE else call("implies" if op == "forall" else "and", inside, value)
            parts.append(_unsolved(value) if point in own else value)
    return sketch.joined("and" if op == "forall" else "or", parts)


def _own_points(sketch: Sketch, bound: list[Expr]) -> list[Any]:
    """The claim's own variables, at which a proof would use the hypothesis."""
    fixed = [v for v in sketch.claim.variables if not v.is_random]
    options = [
        [sketch.of(v) for v in fixed if v.sort == x.sort and v in sketch.claim.show.variables][:3]
        for x in bound
    ]
    return list(islice((point for point in product(*options) if len({*point}) == len(point)), 4))


def _unsolved(formula: Expr) -> Expr:
    """The same test, in a form that is not solved for any unknown."""
    return call("not", call("not", formula))


def _points(sketch: Sketch, bound: list[Expr], centre: Any) -> Iterator[Any]:
    """Values for all the bound variables: along each axis if that is enough, and otherwise scattered."""
    origin = tuple(filled(sketch.shape(x.sort), lambda *_: ZERO) for x in bound)
    size, numbers = len(list(entries(origin))), _STEPS if centre else _NUMBERS
    rows = [[number * (i == j) for j in range(size)] for i in range(min(size, 2)) for number in numbers]
    if size > 1:
        rows = rows if centre else rows[:3] + rows[-3:]
        rows += [sketch.rng.choices(_NUMBERS, k=size) for _ in range(_MAX_POINTS - len(rows))]
    for row in rows:
        if all(x.op != "int" for x in bound) or all(number == int(number) for number in row):
            offsets = iter(row)
            yield entrywise(lambda base, offsets=offsets: base + term(next(offsets)), centre or origin)


def _where_it_is_tight(body: Expr, bound: list[Expr]) -> list[Expr] | None:
    """Terms for the bound variables at which the two sides are written alike, as at a minimiser."""
    if body.op not in ("<=", ">=") or any(x.op == "int" for x in bound):
        return None
    fixed, moving = sorted(body.args, key=lambda side: any(x in side.variables for x in bound))
    found: dict[Expr, Expr] = {}

    def match(pattern: Expr, other: Expr) -> bool:
        if pattern in bound:
            return found.setdefault(pattern, other) == other and not {*other.variables} & {*bound}
        is_alike = (pattern.op, pattern.value, len(pattern.args)) == (other.op, other.value, len(other.args))
        return is_alike and all(map(match, pattern.args, other.args))

    is_tight = match(canonical(moving), canonical(fixed)) and len(found) == len(bound)
    return [found[x] for x in bound] if is_tight and {*found.values()} <= {*fixed.walk()} else None


def _stationary(
    sketch: Sketch, body: Expr, centre: dict[Expr, Any], guards: list[Expr], place: Place
) -> Iterator[Expr]:
    """The conditions of Karush, Kuhn and Tucker, for one choice of the constraints that are active."""
    from .sketch import Unknown

    there: dict[Expr, Expr] = {}
    for x, value in centre.items():
        own = entrywise(lambda _: sketch.fresh("y"), value)
        there |= zip(entries(own), entries(value), strict=True)
        place = place.binding(x, own)
    try:
        lagrangian = [gap(sketch.of(body, place))]
        constraints = [part for guard in guards for part in conjuncts(sketch.of(guard, place))]
    except Undefined:
        return
    for constraint in (part for part in constraints if part.variables):
        if constraint.op == "==" or (constraint.op in ORDERS and sketch.rng.random() < 0.4):
            multiplier = sketch.unknown(Unknown("multiplier"))
            lagrangian.append(-multiplier * gap(constraint))
            yield (
                constraint.with_args(a.substitute(there) for a in constraint.args)
                if constraint.op == "=="
                else all_of([compare(multiplier, ">="), call("==", *constraint.args).substitute(there)])
            )
    for y in there:
        yield compare(derivative(add(lagrangian), y).substitute(there), "==")
