"""What one task's update looks like to the loop that chains them."""

import math
from typing import NamedTuple, Protocol

import numpy as np
from flint import arb

from verify.learning.arithmetic import BALLS, norm_bound
from verify.learning.errors import PrecisionError

_USUAL_SIZE = 32


class Enclosure(NamedTuple):
    """The true iterate lies within `radius` of `centre`, and is exactly 0 wherever `zeros` is set."""

    centre: np.ndarray
    radius: arb
    zeros: np.ndarray


class Update(Protocol):
    """The map from one iterate to the next. Either method may raise `PrecisionError`."""

    def estimate(self, point: np.ndarray) -> np.ndarray:
        """The next iterate in float64; `point` itself if it does not move."""

    def enclose(self, previous: Enclosure) -> Enclosure:
        """An enclosure of the next iterate of every point in the previous one."""


def scale_bits(size: float, degree: float) -> int:
    """Outputs of this size are of about size 1 once θ is divided by 2^bits. Usual sizes are left alone."""
    return (
        0
        if 1 / _USUAL_SIZE < size < _USUAL_SIZE or not 1e-300 < size < math.inf
        else round(math.log2(size) / degree)
    )


class Rescaled:
    """An update that works on `factor` times the parameters. A power of 2 changes no digit."""

    def __init__(self, update: Update, factor: float) -> None:
        self._update, self._factor = update, factor

    def estimate(self, point: np.ndarray) -> np.ndarray:
        scaled = point * self._factor
        if not np.array_equal(scaled / self._factor, point):
            raise PrecisionError("an entry of the iterate underflows")
        moved = self._update.estimate(scaled)
        return point if moved is scaled else moved / self._factor

    def enclose(self, previous: Enclosure) -> Enclosure:
        return _scaled(self._update.enclose(_scaled(previous, self._factor)), 1 / self._factor)


def _scaled(enclosure: Enclosure, factor: float) -> Enclosure:
    """A centre with more bits than the precision is rounded, and the radius takes that up."""
    balls = enclosure.centre * arb(factor)
    centre = BALLS.mid(balls)
    return Enclosure(
        centre, (enclosure.radius * factor + norm_bound(balls - centre)).upper(), enclosure.zeros
    )
