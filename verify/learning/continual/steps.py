"""What one task's update looks like to the loop that chains them."""

from typing import NamedTuple, Protocol

import numpy as np
from flint import arb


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
