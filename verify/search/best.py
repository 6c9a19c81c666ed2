"""The best value of a constant: where a claim turns from false to true as the constant moves.

Only the choice of values is made here. Each end of the answer is a claim that the kernel decided.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal, localcontext
from fractions import Fraction
from math import isqrt

from verify.claims import Claim, ClaimError, Expr, parse
from verify.claims.expr import compare, conjuncts, term
from verify.kernel import Rejected
from verify.kernel.evaluation import holds

from .decide import Decision, decide
from .recognition import numeric, recognise

_SCAN = (
    *("1", "10", "0.1", "2", "0.5", "5", "1000", "0.001", "1e6", "1e-6"),  # most constants are positive
    *("0", "-1", "-10", "-1000", "-1e6", "1e30", "1e-30", "-1e30"),
)
_PRECISION = Fraction(1, 10**10)  # relative width at which the narrowing stops
_STEPS = ("1e-30", "1e-12", "1e-6")  # past a guess; the claim must turn within one of them


@dataclass(frozen=True)
class Trial:
    """The claim with the constant at `value`, or beyond it, as `condition` says, and what became of it."""

    value: Expr
    condition: str
    claim: Claim
    decision: Decision
    seconds: float

    @property
    def number(self) -> Fraction:
        return numeric(self.value)

    @property
    def refuted(self) -> bool:
        return self.decision.verdict == "refuted"

    @property
    def proved(self) -> bool:
        return self.decision.verdict == "proved"


@dataclass(frozen=True)
class Best:
    """The nearest pair of a proved and a refuted value. `exact` is one of them, if it was recognised."""

    proved: Trial | None
    refuted: Trial | None
    exact: Expr | None = None


def best(claim: Claim, name: str, *, seconds: float = 60, seed: int = 0, trials: int = 40) -> Best:
    """Narrow down where `claim` turns as `name` moves. Raises ClaimError if that is no scalar variable.

    One value may take `seconds / trials`.
    """
    scalars = {v.value: v for v in claim.variables if v.is_scalar and not v.is_random}
    if name not in scalars:
        raise ClaimError(
            f"{name} is not a scalar variable of the claim, which has: {', '.join(scalars) or 'none'}"
        )
    return _Search(claim, scalars[name], seconds, seed, trials).run()


class _Search:
    def __init__(self, claim: Claim, constant: Expr, seconds: float, seed: int, trials: int) -> None:
        self.share = seconds / trials
        self.claim, self.constant, self.seed = claim, constant, seed
        self.seconds, self.deadline = seconds, time.monotonic() + seconds
        self.trials: dict[Expr, Trial] = {}

    @property
    def left(self) -> float:
        return self.deadline - time.monotonic()

    def run(self) -> Best:
        for value in filter(self.admits, map(parse, _SCAN)):
            self.attempt(value)
            if self.left < self.seconds / 2 or (self.found(refuted=True) and self.found(refuted=False)):
                break
        refuted = self.found(refuted=True)
        others = self.found(refuted=False) or [t for t in self.trials.values() if not t.refuted]
        if not (refuted and others):
            return Best(next(iter(self.found(refuted=False)), None), next(iter(refuted), None))
        pairs = ((bad, good) for bad in refuted for good in others)
        return self.narrow(*min(pairs, key=lambda pair: abs(pair[0].number - pair[1].number)))

    def found(self, refuted: bool) -> list[Trial]:
        return [trial for trial in self.trials.values() if (trial.refuted if refuted else trial.proved)]

    def admits(self, value: Expr) -> bool:
        """Whether `value` is of the constant's sort and meets the hypotheses about the constant alone."""
        parts = (part for formula in self.claim.given for part in conjuncts(formula))
        try:
            return (self.constant.op != "int" or value.is_integer) and all(
                holds(part.substitute({self.constant: value}))
                for part in parts
                if part.variables == (self.constant,)
            )
        except Rejected:
            return False

    def attempt(self, value: Expr, patient: bool = False) -> Trial:
        known = self.trials.get(value)
        if known and (known.proved or known.refuted or not patient):
            return known
        seconds = self.left / 3 if patient else min(self.share, self.left)
        self.trials[value] = self.settle("=", value, seconds)
        return self.trials[value]

    def settle(self, relation: str, value: Expr, seconds: float) -> Trial:
        if relation == "=":
            claim = self.claim.substitute({self.constant: value})
        else:
            claim = self.claim.assuming(compare(self.constant, relation, value))
        start = time.monotonic()
        earlier = [
            t.decision.counterexample.witness for t in self.trials.values() if t.decision.counterexample
        ]
        decision = decide(claim, seconds=max(seconds, 0.01), seed=self.seed, witnesses=earlier[-1:])
        return Trial(value, f"{self.constant} {relation} {value}", claim, decision, time.monotonic() - start)

    def narrow(self, bad: Trial, good: Trial) -> Best:
        """Bisect between a refuted value and one that is not, and try each closed form that appears."""
        guessed: set[Expr | None] = {None}
        while self.left > self.seconds / 5:
            low, high = sorted((bad.number, good.number))
            if self.constant.op == "int":
                if high - low == 1:
                    return Best(good, bad, good.value) if good.proved else self.closest(bad, good)
                middle = term((low + high) // 2)
            else:
                if (guess := recognise(low, high)) not in guessed:
                    guessed.add(guess)
                    if guess and (answer := self.confirm(guess, upwards=good.number > bad.number)):
                        return answer
                if high - low <= _PRECISION * max(-low, high) or max(-low, high) < 1e-100:
                    break
                middle = _between(low, high)
            trial = self.attempt(middle)
            bad, good = (trial, good) if trial.refuted else (bad, trial)
        return self.closest(bad, good)

    def confirm(self, guess: Expr, upwards: bool) -> Best | None:
        """The answer, if the claim turns at `guess`. It holds above the turn if `upwards`."""
        at = self.attempt(guess)
        for value in _beside(guess, above=upwards == at.refuted):
            near = self.attempt(value)
            if near.refuted if at.refuted else near.proved:
                return None
            if at.refuted:  # the best value is not attained, as in a strict inequality
                beyond = self.settle(">" if upwards else "<", guess, self.share)
                if beyond.proved:
                    return Best(beyond, at, guess)
                if beyond.refuted:
                    return None
                if near.proved:
                    return Best(near, at, guess)
            elif near.refuted:
                at = self.attempt(guess, patient=True)
                return Best(at, near, guess) if at.proved else None
        return None

    def closest(self, bad: Trial, good: Trial) -> Best:
        """The proved value nearest to `bad` on the side of `good`, after one more try at a modest gap."""
        side = 1 if good.number > bad.number else -1
        if not good.proved and self.constant.op != "int":
            gap = abs(good.number) / 1000
            self.attempt(
                _between(*sorted((good.number, good.number + side * gap))) if gap else good.value, True
            )
        proved = [t for t in self.found(refuted=False) if (t.number - bad.number) * side > 0]
        return Best(min(proved, key=lambda t: abs(t.number - bad.number), default=None), bad)


def _beside(value: Expr, above: bool) -> Iterator[Expr]:
    """Values just above or below `value`, nearest first."""
    magnitude = _decimal(abs(numeric(value)), 1).adjusted()
    for step in (f"1e{Decimal(step).adjusted() + magnitude}" for step in _STEPS):
        yield value + parse(step) if above else value - parse(step)


def _between(low: Fraction, high: Fraction) -> Expr:
    """A short decimal near the middle, on a logarithmic scale when the ends differ greatly in size."""
    if low < 0:
        return -_between(-high, -low) if high <= 0 else term(0)
    if low == 0:
        low, high = Fraction(0), min(high, high * high * 4)
    elif high > 16 * low:
        high = low * 2 * isqrt(int(high / low))
    digits, middle = 1, (low + high) / 2
    while abs(Fraction(rounded := _decimal(middle, digits)) - middle) > (high - low) / 8:
        digits += 1
    return parse(f"{rounded:f}" if abs(rounded.adjusted()) < 6 else f"{rounded:e}")


def _decimal(number: Fraction, digits: int) -> Decimal:
    with localcontext(prec=digits):
        return Decimal(number.numerator) / number.denominator
