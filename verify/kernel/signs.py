"""Sets of possible signs, and their arithmetic."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, reduce

Signs = frozenset[int]

POSITIVE, NEGATIVE, NULL = frozenset({1}), frozenset({-1}), frozenset({0})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | NULL, NEGATIVE | NULL, POSITIVE | NEGATIVE
ANY = NONZERO | NULL
#: The signs of left - right for which each relation holds.
ALLOWED = {"<": NEGATIVE, "<=": NONPOSITIVE, ">": POSITIVE, ">=": NONNEGATIVE, "==": NULL, "!=": NONZERO}
RELATION = {signs: relation for relation, signs in ALLOWED.items()}


def of_number(number: Fraction) -> Signs:
    return POSITIVE if number > 0 else NEGATIVE if number < 0 else NULL


@cache
def _times(a: Signs, b: Signs) -> Signs:
    return frozenset(x * y for x in a for y in b)


@cache
def _plus(a: Signs, b: Signs) -> Signs:
    return frozenset().union(*(ANY if x * y < 0 else {x or y} for x in a for y in b))


def times(*factors: Signs) -> Signs:
    return reduce(_times, factors, POSITIVE)


def raised(base: Signs, n: int) -> Signs:
    return frozenset(s ** (2 - n % 2) for s in base if s or n > 0) if n else POSITIVE


def total(summands: Iterable[Signs]) -> Signs:
    return reduce(_plus, summands, NULL)


def extreme(op: str, parts: Iterable[Signs]) -> Signs:
    """Of a min or a max."""
    pick = min if op == "min" else max
    return reduce(lambda a, b: frozenset(pick(x, y) for x in a for y in b), parts)


def side(signs: Signs) -> int:
    """1 if never negative, -1 if never positive, otherwise 0."""
    return 1 if signs <= NONNEGATIVE else -1 if signs <= NONPOSITIVE else 0


def verdict(signs: Signs, relation: str) -> bool | None:
    """Whether a difference with one of these signs satisfies the relation, if that is certain."""
    return True if signs <= ALLOWED[relation] else None if signs & ALLOWED[relation] else False


def connect(op: str, parts: Iterable[bool | None]) -> bool | None:
    """`and`, `or` or `not` in three-valued logic. It stops at the first part that settles the answer."""
    decisive, certain = op == "or", True
    for part in parts:
        if op == "not":
            return None if part is None else not part
        if part is decisive:
            return decisive
        certain &= part is not None
    return not decisive if certain else None
