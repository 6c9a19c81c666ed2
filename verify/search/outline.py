"""A proof as indented lines that a mathematician can follow."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import FALSE, conjuncts
from verify.kernel import Theorem
from verify.kernel.algebra import Algebra

from .writing import written

#: Rules whose subgoals are of equal rank. After any other, the last subgoal is the main line.
_BRANCHING = ("cases", "split", "branches", "induction")
#: Rules whose subgoals have hypotheses that the reader must be told of.
_ASSUMING = ("cases", "branches", "induction", "monotone", "termwise", "pull_out")
#: The positions of the subgoals that are mere side conditions.
_SIDE_CONDITIONS = {
    **dict.fromkeys(("replace", "differentiate", "last_term", "write_out", "raise_sides", "pull_out"), (0,)),
    "induction": (0, 2),
    "monotone": (0, 2, 3),
}
_ROUTINE = ("assumption", "evident", "evaluate", "identity", "polynomial", "split", "restate", "cut")


class Line(NamedTuple):
    """At this depth of nesting: assuming `given` besides what is assumed above, `show` holds for `reason`."""

    depth: int
    given: tuple[str, ...]
    show: str
    reason: str


def outline(theorem: Theorem) -> list[Line]:
    """The proof's steps in reading order, without bookkeeping and routine side conditions."""
    return list(_lines(theorem, (), 0))


def _lines(theorem: Theorem, given: tuple[Expr, ...], depth: int) -> Iterator[Line]:
    is_slope = False
    while True:
        while _is_bookkeeping(theorem):
            theorem = theorem.premises[-1]
        claim, name = theorem.claim, theorem.rule.name
        show = "a contradiction" if claim.show == FALSE else str(_tidied(claim) if is_slope else claim.show)
        yield Line(depth, tuple(map(str, given)), show, _reason(theorem))
        hidden = _SIDE_CONDITIONS.get(name, ())
        premises = [p for i, p in enumerate(theorem.premises) if not (i in hidden and _is_routine(p))]
        continues = premises and name not in _BRANCHING
        for premise in premises[:-1] if continues else premises:
            yield from _lines(premise, _assumed(theorem, premise), depth + 1)
        if not continues:
            return
        theorem, given = premises[-1], _assumed(theorem, premises[-1])
        is_slope = name == "monotone"


def _tidied(claim: Claim) -> Expr:
    """A comparison of a derivative with 0, with the derivative simplified if that makes it shorter."""
    slope, zero = claim.show.args
    algebra = Algebra.of(claim.given, [claim.show])
    simplified = written(algebra, algebra.normal(slope))
    return claim.show.with_args((simplified if simplified.size < slope.size else slope, zero))


def _assumed(theorem: Theorem, premise: Theorem) -> tuple[Expr, ...]:
    if theorem.rule.name not in _ASSUMING:
        return ()
    known = set(theorem.claim.given)
    if theorem.rule.name == "monotone":
        known.update(conjuncts(theorem.premises[3].claim.show))
    return tuple(formula for formula in premise.claim.given if formula not in known)


def _is_bookkeeping(theorem: Theorem) -> bool:
    """A change of hypotheses, or a routine proof that the conclusion is defined."""
    if theorem.rule.name == "cut":
        first = theorem.premises[0]
        is_domain = theorem.args[0] in conditions(theorem.claim.show)
        return first.rule.name == "assumption" or (is_domain and _is_routine(first))
    return not theorem.rule.says


def _is_routine(theorem: Theorem) -> bool:
    return theorem.rule.name in _ROUTINE and all(map(_is_routine, theorem.premises))


def _reason(theorem: Theorem) -> str:
    values = dict(zip(theorem.rule.parameters, theorem.args, strict=False))
    known = "; ".join(f"{name} ({', '.join(map(str, terms))})" for name, terms in values.get("known", ()))
    text = theorem.rule.says.format_map({**values, "known": f"Use {known}. Then " if known else ""})
    return text.replace(" equals 1 times ", " equals ")
