"""The library's facts that hold wherever they are defined, at given terms."""

from __future__ import annotations

from functools import cache

from verify.claims import Expr
from verify.claims.domain import conditions
from verify.claims.expr import finite

from .errors import Rejected
from .premises import Premise, from_library


def instance(name: str, *terms: Expr) -> Expr:
    """The named fact about `terms`, which stand for its letters in alphabetical order."""
    show, letters = _unconditional(from_library(name))
    if [letter.sort for letter in letters] != [term.sort.widened for term in terms]:
        raise Rejected(f"the fact {name!r} is not about such terms")
    return show.substitute(dict(zip(letters, map(finite, terms), strict=True)))


@cache
def _unconditional(fact: Premise) -> tuple[Expr, list[Expr]]:
    claim = fact.claim
    if not (claim.is_elementary and {*claim.given} <= {*conditions(claim.show)} and fact.trusts <= {"z3"}):
        raise Rejected(f"the fact {fact.name!r} needs more than to be defined")
    return claim.show, sorted(claim.variables, key=str)
