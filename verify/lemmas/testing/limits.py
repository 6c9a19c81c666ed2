"""The limit test: the error must fall at the stated rate, and must not for a wrong limit nearby."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from flint import arb

from verify.records import Figure, Series

from ..errors import LemmaError
from .comparisons import Convergence
from .figures import plot, series
from .precision import as_array, number, shown

FEWEST_VALUES = 5
#: Error over rate may grow by this factor beyond its largest value in the first half of the sequence.
GROWTH = 1.5
#: Nor may it grow by more than this power of the rate's own fall over the second half.
GROWTH_EXPONENT = 1 / 3
#: Error over rate must not keep growing like this power of 1/rate: the rate's exponent would be wrong.
DRIFT = 0.04
_FEWEST_STEPS, _FEWEST_FITTED, _STANDARD_ERRORS = 3, 8, 3
#: The rate must fall by this factor over the second half, so that an error that stays cannot pass.
LEAST_FALL = 2
#: The control moves the limit by this share of its size.
CONTROL = 0.1
_AXES = 8  # along which the limit is moved, besides the direction of the last error

Vector = list[Any]


class Judgement(NamedTuple):
    #: Why the test does not pass, or "".
    failure: str
    #: The largest ratio of error to what is allowed, in the second half.
    usage: Any
    #: The least move of the limit, as a share of its size, from which on all were rejected.
    rejected: float
    curves: list[Series]


class _Sequence:
    def __init__(self, test: Convergence) -> None:
        read = [_vector(value) for value in (test.limit, *test.values)]
        self.limit, *self.values = (vector for vector, _ in read)
        self.rates, _ = _vector(test.rates)
        if len(self.values) != len(self.rates) or len(self.rates) < FEWEST_VALUES:
            raise LemmaError(f"a limit test needs at least {FEWEST_VALUES} values, and one rate for each")
        if any(len(value) != len(self.limit) for value in self.values):
            raise LemmaError("the values and the limit differ in length")
        self.half = (len(self.rates) + 1) // 2
        falls = all(a > b > 0 for a, b in pairwise(self.rates))
        if not falls or self.rates[self.half - 1] * (1 + 1e-9) < LEAST_FALL * self.rates[-1]:
            raise LemmaError(
                f"the rates must be positive and fall, by a factor of {LEAST_FALL} or more from the middle "
                "one to the last: take values over more orders of magnitude"
            )
        self.size = next(s for s in (_norm(self.limit), max(map(_norm, self.values)), arb(1)) if s > 0)
        self.rounding = max(tolerance for _, tolerance in read) * _norm(self.limit)

    def errors(self, limit: Vector) -> list[Any]:
        return [_norm([a - b for a, b in zip(value, limit, strict=True)]) for value in self.values]

    def allowed(self, errors: Sequence[Any]) -> list[Any]:
        constant = max(
            (error / rate).mid() for error, rate in zip(errors[: self.half], self.rates, strict=False)
        )
        growth = min(arb(GROWTH), ((self.rates[self.half - 1] / self.rates[-1]) ** GROWTH_EXPONENT).mid())
        return [(growth * constant * rate + self.rounding).mid() for rate in self.rates]

    def usage(self, limit: Vector) -> Any:
        errors = self.errors(limit)
        late = list(zip(errors, self.allowed(errors), strict=True))[self.half :]
        return max((error / bound).mid() if bound > 0 else arb(2 * (error > 0)) for error, bound in late)

    def drift(self, errors: Sequence[Any]) -> float:
        """The power of 1/rate with which error over rate is still growing at the end, or 0.

        Smooth growth shows in every late step. Growth under noise shows in a fitted line: the shortest tail
        whose slope is clearly on one side of `DRIFT` decides.
        """
        if not errors[-1] > self.rounding:
            return 0
        kept = [
            (error, rate) for error, rate in zip(errors, self.rates, strict=True) if error > self.rounding
        ]
        x = np.array([float((self.rates[-1] / rate).log()) for _, rate in kept])
        y = np.array([float((error / rate).log()) for error, rate in kept])
        steps = (np.diff(y) / np.diff(x))[-max(_FEWEST_STEPS, len(x) // 4) :]
        if len(steps) >= _FEWEST_STEPS and steps.min() > DRIFT:
            return float(steps[-1])
        for count in (len(x) >> halvings for halvings in (2, 1, 0)):
            if count >= _FEWEST_FITTED:
                (slope, _), covariance = np.polyfit(x[-count:], y[-count:], 1, cov=True)
                if abs(slope - DRIFT) > _STANDARD_ERRORS * covariance[0, 0] ** 0.5:
                    return float(slope) if slope > DRIFT else 0
        return 0

    def wrong_limits(self, share: float) -> Iterator[Vector]:
        count = len(self.limit)
        directions = [[arb(int(n == axis)) for n in range(count)] for axis in range(min(count, _AXES))]
        if count > 1 and (length := self.errors(self.limit)[-1]) > 0:
            directions.append([(a - b) / length for a, b in zip(self.values[-1], self.limit, strict=True)])
        for direction in directions:
            for move in (share * self.size, -share * self.size):
                yield [entry + move * step for entry, step in zip(self.limit, direction, strict=True)]


def judge(test: Convergence) -> Judgement:
    sequence = _Sequence(test)
    if not all(entry.is_finite() for vector in (sequence.limit, *sequence.values) for entry in vector):
        return Judgement(f"{test.label}: a value is not finite", arb(0), 0, [])
    errors, usage = sequence.errors(sequence.limit), sequence.usage(sequence.limit)
    visible = [error if error > sequence.rounding else 0 for error in errors]  # rounding differs by machine
    curves = [_curve(test.label, sequence.rates, visible, "path")]
    curves.append(_curve("allowed by the rate", sequence.rates, sequence.allowed(errors), "dashed"))
    if usage > 1:
        failure = f"{test.label} does not fall like {test.rate}: it ends at {shown(errors[-1])}"
        return Judgement(
            f"{failure}, and reaches {shown(usage)} times what that rate allows", usage, 0, curves
        )
    if drift := sequence.drift(errors):
        failure = f"{test.label} does not fall like {test.rate}, but like its power {1 - drift:.2g}"
        return Judgement(f"{failure}. If that is yet to change, go further out", usage, 0, curves)
    rejected = 0.0
    for share in (CONTROL / 2**halvings for halvings in range(40)):
        if not all(sequence.usage(wrong) > 1 for wrong in sequence.wrong_limits(share)):
            break
        rejected = share
    failure = f"the control was accepted: a limit that is off by {CONTROL:.0%} fits too. Go further out"
    return Judgement("" if rejected else failure, usage, rejected, curves)


def figure(test: Convergence, curves: Sequence[Series]) -> Figure:
    return plot(
        f"The error against {test.rate}", *curves, x_label=test.rate, y_label="error", log_x=True, log_y=True
    )


def _vector(value: Any) -> tuple[Vector, float]:
    array, declared = as_array(value)
    numbers = [number(entry) for entry in array.ravel()]
    return [arb(n.value) for n in numbers], max([declared, *(n.tolerance for n in numbers)])


def _norm(vector: Vector) -> Any:
    """An upper bound, so that the width of a ball counts as error."""
    return sum((abs(entry).upper() ** 2 for entry in vector), arb(0)).sqrt().mid()


def _curve(label: str, rates: Vector, values: Vector, style: str) -> Series:
    points = [(x, y) for x, y in zip(rates, values, strict=True) if 1e-300 < x < 1e300 and 1e-300 < y < 1e300]
    return series(label, [x for x, _ in points], [y for _, y in points], style)
