"""Where the two sides of a link differ. These are only proposals, which the kernel must bear out."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from verify.claims import Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import ZERO, add, call, mul

_REVERSED = {"<=": ">=", ">=": "<=", "==": "=="}
_INCREASING = ("exp", "log", "sqrt", "ceil", "floor", "max", "min")
#: The least overlap at which one term is taken to have become another.
_ALIKE = 0.25

Signed = list[tuple[bool, Expr]]


def differences(relation: Expr, *, pairs: bool) -> list[Expr]:
    """Smaller relations that may give this one. With `pairs`, each term is compared with its successor."""
    if relation.op not in _REVERSED or relation.args[0].sort.widened != relation.args[1].sort.widened:
        return [relation]
    return list(dict.fromkeys(_across(relation.args[0], relation.op, relation.args[1], pairs)))


def _across(left: Expr, op: str, right: Expr, pairs: bool) -> Iterator[Expr]:
    if canonical(left) == canonical(right):
        return
    for a, is_reversed, b in _smaller(left, op, right, pairs):
        is_whole = (a, b) == (left, right)
        yield from (
            [call(op, a, b)] if is_whole else _across(a, _REVERSED[op] if is_reversed else op, b, pairs)
        )


def _smaller(left: Expr, op: str, right: Expr, pairs: bool) -> list[tuple[Expr, bool, Expr]]:
    if left.op == "sum" and (each := _for_each_term(left, right)):
        return [(left, False, left.with_args((each, *left.args[1:])))]
    if left.is_scalar and {left.op, right.op} & {"add", "neg"}:
        old, new = _uncommon(_summands(left), _summands(right))
        if len(old) == len(new) == 1 and old[0][0] == new[0][0]:
            return [(old[0][1], old[0][0], new[0][1])]
        found = list(_successors(old, new)) if pairs and len(old + new) > 2 else []
        rest = (add(-part if is_negative else part for is_negative, part in side) for side in (old, new))
        return [*found, (next(rest), False, next(rest))]
    if left.is_scalar and {left.op, right.op} & {"mul", "div"}:
        old, new = _uncommon(_factors(left), _factors(right))
        if len(old) == len(new) == 1 and old[0][0] == new[0][0]:
            return [(old[0][1], old[0][0], new[0][1])]
        if len(old) < len(_factors(left)) and all(part.is_scalar for _, part in old + new):
            return [(_quotient(old), False, _quotient(new))]
    elif (left.op, len(left.args)) == (right.op, len(right.args)) and left.operator.roles == "s":
        is_monotone = left.op in _INCREASING or (left.op == "pow" and left.args[1] == right.args[1])
        changed = [(a, False, b) for a, b in zip(left.args, right.args, strict=True) if a != b]
        if is_monotone and changed and (len(changed) == 1 or pairs):
            return changed
    return [(left, False, right)]


def _for_each_term(total: Expr, bound: Expr) -> Expr | None:
    """The c in a bound n*c on a sum of n terms."""
    _, index, first, last = total.args
    count, rest = _uncommon([(False, tidied(last - first + 1))], _factors(bound))
    is_constant = "sum" not in bound.ops and index not in bound.variables
    return _quotient(rest) if total.is_scalar and is_constant and not count else None


def _summands(term: Expr, is_negative: bool = False) -> Signed:
    if term.op not in ("add", "neg"):
        return [(is_negative, term)] * (term != ZERO)
    return [found for part in term.args for found in _summands(part, is_negative != (term.op == "neg"))]


def _factors(term: Expr, is_below: bool = False) -> Signed:
    if term.op not in ("mul", "div"):
        return [(is_below, term)] * (term.rational != 1)
    sides = (is_below, not is_below) if term.op == "div" else (is_below,) * len(term.args)
    return [found for part, side in zip(term.args, sides, strict=True) for found in _factors(part, side)]


def _quotient(factors: Signed) -> Expr:
    return mul(part for is_below, part in factors if not is_below) / mul(p for below, p in factors if below)


def _uncommon(left: Signed, right: Signed) -> tuple[Signed, Signed]:
    old, new = [], list(right)
    for sign, part in left:
        twin = next(
            (other for other in new if (sign, canonical(part)) == (other[0], canonical(other[1]))), None
        )
        new.remove(twin) if twin else old.append((sign, part))
    return old, new


def _successors(old: Signed, new: Signed) -> Iterator[tuple[Expr, bool, Expr]]:
    """The likest terms of one sign, which are taken out of both lists."""
    for first, second in sorted(product(old, new), key=lambda pair: -_overlap(pair[0][1], pair[1][1])):
        if (
            first in old
            and second in new
            and first[0] == second[0]
            and _overlap(first[1], second[1]) >= _ALIKE
        ):
            old.remove(first)
            new.remove(second)
            yield first[1], first[0], second[1]


def _overlap(first: Expr, second: Expr) -> float:
    a, b = (
        {node if node.op != "sum" else node.op for node in e.walk() if node.variables}
        for e in (first, second)
    )
    return len(a & b) / (len(a | b) or 1)
