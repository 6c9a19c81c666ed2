"""Losses that keep changing their tail, so that the regularization path has no limit direction.

The joins are those of Lemma B.9 in "Gradient descent follows the regularization path for general losses".
"""

from collections.abc import Iterable
from typing import Any

import numpy as np
from flint import arb, fmpq

from verify.learning.arithmetic import precision
from verify.learning.errors import DataError
from verify.learning.losses import Definition, Loss
from verify.learning.piecewise import Piecewise
from verify.learning.tracing import Traced, formula

_CHECK_BITS = 1024
_EXPONENTIAL_TAIL = (lambda z: np.exp(-z), lambda z: np.exp(-z))
_RECIPROCAL_TAIL = (lambda z: 1 / z, lambda z: z**-2)
Tail = tuple[Definition, Definition]
"""A loss and its negated derivative."""


def switching_loss(switches: Iterable[tuple[Any, Any]]) -> Loss:
    """z² - z + 1 below 0, then exp(-z), changing between exp(-z) and 1/z at each `(leave, arrive)`.

    The old tail holds up to `leave` and the new one from `arrive`. Lemma B.9 allows any
    `arrive >= 4 exp(leave)` on the way to 1/z and `arrive >= 2 leave + 2` on the way back. The points may
    be numbers or formulas such as `4 * formula(96).exp()`, which reach far beyond float64.
    """
    old, new = _EXPONENTIAL_TAIL, _RECIPROCAL_TAIL
    definition: list[Any] = [lambda z: z**2 - z + 1, 0, old[0]]
    previous = formula(1)
    for index, (leave, arrive) in enumerate(switches):
        leave, arrive = formula(leave), formula(arrive)
        join = _join(old, new, leave, arrive)
        bend = join[2]
        if any(_negative(gap) for gap in (leave - previous, bend - leave, arrive - bend - 1)):
            raise DataError(f"switches[{index}] leaves no room for a convex join: move its points apart")
        definition += join
        old, new, previous = new, old, arrive
    return Loss("switching", *definition)


def _join(old: Tail, new: Tail, leave: Traced, arrive: Traced) -> list[Any]:
    """The tangent of the old tail, a parabola of length 1, and the tangent of the new tail."""
    high, steep = old[0](leave), old[1](leave)
    low, flat = new[0](arrive), new[1](arrive)
    bend = leave + (high - low - flat * (arrive - leave)) / (steep - flat) - fmpq(1, 2)
    return [
        *(leave, lambda z: high - steep * (z - leave)),
        *(bend, lambda z: high - steep * (z - leave) + (steep - flat) / 2 * (z - bend) ** 2),
        *(bend + 1, lambda z: low - flat * (z - arrive)),
        *(arrive, new[0]),
    ]


def _negative(constant: Traced) -> bool:
    with precision(_CHECK_BITS):
        return bool(Piecewise((constant.expr,), ())(arb(0)) < 0)


def periodic_loss(rounds: int) -> Loss:
    """A loss whose slope falls like z^-2 and z^-4 in turn, two decades each, from z = 1 on.

    It oscillates like `switching_loss`, at radii that float64 can hold. It is linear below 1, and keeps
    the z^-4 slope after the last round.
    """
    if rounds < 1:
        raise DataError(f"rounds is {rounds!r}, but must be at least 1")
    definition: list[Any] = []
    end, value_at_end = None, fmpq(0)
    for stage in reversed(range(2 * rounds)):
        start, power = fmpq(100) ** stage, 3 if stage % 2 else 1
        slope = fmpq(10) ** -(12 * (stage // 2) + 4 * (stage % 2))
        height = slope * start / power
        offset = value_at_end - (height * (start / end) ** power if end else 0)
        definition[:0] = [start, _power_piece(height * start**power, power, offset)]
        end, value_at_end = start, offset + height
    return Loss("periodic", lambda z: 1 - z + value_at_end, *definition)


def _power_piece(factor: fmpq, power: int, offset: fmpq) -> Definition:
    return lambda z: z**-power * factor + offset
