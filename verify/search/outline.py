"""A proof as numbered-list material that a mathematician can follow."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from verify.claims import Claim
from verify.claims.expr import FALSE, TRUE
from verify.kernel import Theorem


class Line(NamedTuple):
    """At this depth of nesting: assuming `given` besides what is assumed above, `show` holds for `reason`."""

    depth: int
    given: tuple[str, ...]
    show: str
    reason: str


def outline(theorem: Theorem) -> list[Line]:
    """The proof's steps in reading order, without bookkeeping and side conditions that are evident."""
    return list(_lines(theorem, theorem.claim, 0))


def _lines(theorem: Theorem, above: Claim, depth: int) -> Iterator[Line]:
    while True:
        premises = [premise for premise in theorem.premises if not _is_trivial(premise)]
        silent = not theorem.rule.says or (theorem.rule.name == "cut" and _is_trivial(theorem.premises[0]))
        if silent:
            theorem = theorem.premises[-1]
            above = above.assuming(*theorem.claim.given) if theorem.rule.says else above
            continue
        claim = theorem.claim
        given = tuple(str(formula) for formula in claim.given if formula not in above.given)
        yield Line(
            depth, given, "a contradiction" if claim.show == FALSE else str(claim.show), _reason(theorem)
        )
        continues = theorem.rule.name not in ("cases", "split", "branches", "induction") and premises
        for premise in premises[:-1] if continues else premises:
            yield from _lines(premise, claim, depth + 1)
        if not continues:
            return
        theorem, above = premises[-1], claim


def _is_trivial(theorem: Theorem) -> bool:
    return theorem.claim.show == TRUE or theorem.rule.name == "assumption"


def _reason(theorem: Theorem) -> str:
    values = dict(zip(theorem.rule.parameters, theorem.args, strict=False))
    known = "; ".join(f"{name} ({', '.join(map(str, terms))})" for name, terms in values.get("known", ()))
    return theorem.rule.says.format_map({**values, "known": f"Use {known}. Then " if known else ""})
