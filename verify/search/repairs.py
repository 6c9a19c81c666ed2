"""Small changes that make a refuted claim true. Each one that is offered has been proved."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, permutations

from verify.claims import Claim, ClaimError, Expr, parse
from verify.claims.expr import ONE, ZERO, call, compare, variable
from verify.kernel import Rejected, Witness, refute
from verify.kernel.errors import OutOfBudget

from .best import best
from .counterexamples import find_counterexample, find_model
from .decide import decide
from .terms import ORDERS

_MOST_CONSTANTS, _MOST_HYPOTHESES = 6, 60
#: A constant is worth narrowing down if the claim survives with it so many times as large.
_SCALES = ("2", "1/2", "16", "1/16")
_CONSTANT = variable("{C}")
#: A coefficient in the arguments of these cannot move by a little.
_ON_INTEGERS = ("index", "binomial", "factorial")


class Repairs:
    """For a claim that fails at `witness`. The searches share `seconds`."""

    def __init__(self, claim: Claim, witness: Witness, seconds: float, seed: int) -> None:
        self._claim, self._witness, self._seed = claim, witness, seed
        self._deadline = time.monotonic() + seconds

    @property
    def _left(self) -> float:
        return self._deadline - time.monotonic()

    def sentences(self, text: Callable[[Expr], str]) -> list[str]:
        if self._claim.show.op not in ORDERS or not self._claim.variables:
            return []
        found = []
        with suppress(ClaimError, OutOfBudget):
            if hypothesis := self._hypothesis(until=self._left / 2):
                found.append(f"It is proved if also {text(hypothesis)}.")
            found += islice(self._constants(text), 1)
        return found

    def _survives(self, claim: Claim) -> bool:
        with suppress(Rejected):
            refute(claim, self._witness)
            return False
        return not find_counterexample(claim, 0, self._seed)

    def _hypothesis(self, until: float) -> Expr | None:
        for hypothesis in islice(_usual_hypotheses(self._claim), _MOST_HYPOTHESES):
            if self._left < until:
                break
            mended = self._claim.assuming(hypothesis)
            roomy = self._claim.assuming(_strict(hypothesis))  # a single point mends nothing
            if (
                self._survives(mended)
                and find_model(roomy, 0, self._seed) is not None
                and decide(mended, seconds=self._left / 3, seed=self._seed, brief=True).theorem
            ):
                return hypothesis
        return None

    def _constants(self, text: Callable[[Expr], str]) -> Iterator[str]:
        for show, old in islice(_with_a_constant(self._claim.show), _MOST_CONSTANTS):
            family = self._claim.showing(show).assuming(compare(_CONSTANT, ">", ZERO))
            scaled = (family.substitute({_CONSTANT: old * parse(scale)}) for scale in _SCALES)
            if not any(self._left > 0 and self._survives(claim) for claim in scaled):
                continue
            found = best(family, _CONSTANT.value, seconds=self._left, seed=self._seed, trials=8)
            if found.proved and found.proved.value == found.exact and found.proved.condition.count(" = "):
                yield f"The best constant there is {found.exact}: {text(found.proved.claim.show)} is proved."
            elif found.proved and not found.exact:
                yield f"With another constant, {text(found.proved.claim.show)} is proved."


def _strict(formula: Expr) -> Expr:
    return compare(formula.args[0], formula.op[0], formula.args[1]) if formula.op in ORDERS else formula


def _usual_hypotheses(claim: Claim) -> Iterator[Expr]:
    """What authors tend to leave out, the weakest first."""
    numbers = [v for v in claim.show.variables if v.is_scalar and not v.is_random]
    for relation, value in ((">=", "0"), (">", "0"), ("<=", "1"), (">=", "1"), ("<", "1"), (">", "1")):
        yield from (compare(v, relation, parse(value)) for v in numbers)
    for f in (v for v in claim.variables if v.sort.kind == "map" and v.sort.parts[0].kind != "integer"):
        with suppress(ClaimError):
            yield call("convex", f)
    for u, v in permutations(numbers, 2):
        yield compare(u, "<=", v)
        if u.value < v.value:
            yield compare(u * v, "<=", ONE)
    for relation, value in ((">=", "2"), ("<=", "1/2"), (">=", "3")):
        yield from (compare(v, relation, parse(value)) for v in numbers)


def _with_a_constant(show: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The formula with each coefficient open in turn, and what stood there. Last, with a new factor."""
    left, right = show.args
    yield from ((show.with_args((left, new)), old) for new, old in _opened(right))
    yield from ((show.with_args((new, right)), old) for new, old in _opened(left))
    if right.variables:
        yield show.with_args((left, _CONSTANT * right)), ONE
    elif right != ZERO:
        yield show.with_args((left, _CONSTANT)), right


def _opened(term: Expr) -> Iterator[tuple[Expr, Expr]]:
    for n, arg in enumerate(term.args):
        is_coefficient = arg.op == "num" and arg != ONE and term.op in ("mul", "div") and term.variables
        for new, old in [(_CONSTANT, arg)] if is_coefficient else _opened(arg) if arg.variables else ():
            if not (term.op in _ON_INTEGERS or (term.is_binder and n)):
                yield term.with_args((*term.args[:n], new, *term.args[n + 1 :])), old
