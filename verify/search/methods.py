"""The order in which the methods of all theories are tried on a claim."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from verify.claims import Claim

from .tactics.logic import closing, instances, structure, theorems

if TYPE_CHECKING:
    from .engine import Method, Search


class _Entry(NamedTuple):
    method: Method
    #: The least depth at which it is tried: -1 for routine side conditions too, 1 if it is speculative.
    depth: int
    #: It is tried only on a claim with one of these operators, if there are any.
    ops: tuple[str, ...] = ()


#: For a claim that is not elementary, and whose conclusion is defined and has no logical structure left.
_METHODS = (
    _Entry(closing.at_once, -1),
    _Entry(instances.of_hypotheses, -1),
    _Entry(theorems.of_premises, 0),
    _Entry(structure.by_a_witness, 0, ("exists", "exists_in")),
    _Entry(structure.by_branches, 0, ("piecewise", "indicator")),
)


def methods_for(search: Search, claim: Claim, depth: int) -> Iterator[Method]:
    yield closing.by_assumption
    if claim.is_elementary:
        yield from (theorems.of_premises,) if search.premises and depth >= 0 else ()
        yield closing.by_the_scalar_prover
    elif step := structure.that_loses_nothing(claim):
        yield step
    else:
        fitting = (entry for entry in _METHODS if not entry.ops or not claim.ops.isdisjoint(entry.ops))
        yield from (entry.method for entry in fitting if entry.depth <= depth)
