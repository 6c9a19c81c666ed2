"""Deterministic bounds that a random number has almost surely. They are proposals, to be proved when used."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, add, call, mul, term
from verify.kernel import Rejected
from verify.kernel.algebra import Algebra
from verify.kernel.interval import exact
from verify.kernel.rules.estimates import RISING

from ...script import Script
from ...terms import ORDERS, small_and_large
from .polynomials import affine, monomials, simplified
from .steps import pointwise

Range = tuple[Expr | None, Expr | None]


def gap(relation: Expr) -> Expr:
    """The larger side less the smaller."""
    left, right = relation.args
    larger, smaller = (right, left) if relation.op[0] == "<" else (left, right)
    return Expr("add", (larger, -smaller)) if smaller != ZERO else larger


def ranges(script: Script, value: Expr) -> Range:
    """A lower and an upper bound, each None if there is none at hand."""
    return script.search.remember((ranges, script.goal.given, value), lambda: _ranges(script, value))


def _ranges(script: Script, value: Expr) -> Range:
    if value.op == "indicator":
        return ZERO, ONE
    facts = [h for h in pointwise(script, [value]) if h.is_random]
    signs = Algebra.of([h for h in script.goal.given if not h.is_random], [value])
    found: dict[bool, Expr] = {}
    for nonnegative in (g for fact in facts for g in gaps(fact)):
        with suppress(Rejected):
            if line := affine(value, nonnegative):
                for is_upper, excluded in ((False, -1), (True, 1)):
                    if excluded not in signs.sign_of(line[0]):
                        found.setdefault(is_upper, line[1])
    with suppress(Rejected):
        algebra = Algebra.of(facts, [value])
        ends = algebra.range(algebra.normal(value))
        for is_upper, end in ((False, ends.lo), (True, ends.hi)):
            if end.is_finite() and (number := exact(end)).denominator < 1000:
                found.setdefault(is_upper, term(number))
    if len(found) < 2:
        found = _of_a_function(script, value) | found
    if len(found) < 2 and (size := _size_from_parts(script, value)):
        found = {False: -size, True: size} | found
    return found.get(False), found.get(True)


def _of_a_function(script: Script, value: Expr) -> dict[bool, Expr]:
    """Its values at the ends of the range of its one random argument, if it is monotone in that."""
    moving = [n for n, arg in enumerate(value.args) if arg.is_random]
    falls = value.op == "div" and moving == [1]
    if len(moving) != 1 or not (falls or value.op in RISING):
        return {}
    [n], ends = moving, ranges(script, value.args[moving[0]])
    found = {
        is_upper != falls: value.with_args((*value.args[:n], end, *value.args[n + 1 :]))
        for is_upper, end in zip((False, True), ends, strict=True)
        if end is not None and (end != ZERO or value.op not in ("div", "log"))
    }
    return found if not falls else {False: ZERO} | found if True in found else {}


def size_of(script: Script, value: Expr) -> Expr | None:
    """A deterministic bound on its absolute value or its norm."""
    if not value.is_random:
        return call("abs" if value.is_scalar else "norm", value)
    low, high = ranges(script, value if value.is_scalar else call("norm", value))
    if high is None or value.is_vector or low in (ZERO, -high):
        return high
    return low and call("max", high, -low)


def _size_from_parts(script: Script, value: Expr) -> Expr | None:
    if value.op == "pow" and value.args[1].is_integer and (value.args[1].rational or 0) > 0:
        size = size_of(script, value.args[0])
        return size and size ** value.args[1]
    if value.op in ("add", "neg") and len(monomials(value)) > 1:
        sizes = [size for arg in value.args if (size := size_of(script, arg))]
        return add(sizes) if len(sizes) == len(value.args) else None
    if value.op not in ("dot", "mul") or any(arg.sort.kind == "matrix" for arg in value.args):
        return None
    sizes = [size for arg in value.args if (size := size_of(script, arg))]
    return mul(sizes) if len(sizes) == len(value.args) else None


def gaps(fact: Expr) -> Iterator[Expr]:
    """Terms that it makes nonnegative."""
    if fact.op == "or" and all(a.op == "==" and a.args[0] == fact.args[0].args[0] for a in fact.args):
        value, options = fact.args[0].args[0], [a.args[1] for a in fact.args]
        if value.is_scalar and not any(option.is_random for option in options):
            yield value - simplified(Expr("min", tuple(options)))
            yield simplified(Expr("max", tuple(options))) - value
    if fact.op not in (*ORDERS, "==") or not all(side.is_scalar for side in fact.args):
        return
    yield gap(fact)
    if fact.op == "==":
        yield -gap(fact)
    smaller, larger = small_and_large(fact)
    if smaller.op == "abs":
        yield from (larger - smaller.args[0], larger + smaller.args[0])
