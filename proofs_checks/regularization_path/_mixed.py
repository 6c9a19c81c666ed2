"""The instances of Section 4, whose losses have a continuous and positive second derivative."""

from collections.abc import Iterator

import numpy as np

from verify.learning import EXPONENTIAL, LOGISTIC, Loss, families

from ._data import NONSEPARABLE, SHIFTED_RECIPROCAL, SHIFTED_SQUARE
from ._limits import with_losses

CURVED = (EXPONENTIAL, SHIFTED_RECIPROCAL, LOGISTIC, SHIFTED_SQUARE)


def instances(rng: np.random.Generator, count: int) -> Iterator[tuple[families.Dataset, Loss]]:
    """Five fixed and `count` random data sets with both parts nonempty, each with the next loss."""
    return with_losses([NONSEPARABLE, NONSEPARABLE, *families.mixed(rng, count)], CURVED)
