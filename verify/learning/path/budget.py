"""A limit on the work of line searches, so that a solver that cannot succeed says so within seconds."""

from verify.learning.arithmetic import FLOATS, Arithmetic
from verify.learning.errors import ConvergenceError

_TRIALS, _TRIALS_PER_POINT = 40_000, 2_000  # a few seconds on small data
_DEAR_BITS = 500  # the precision at which a trial costs twice the least


class TrialBudget:
    """The trials that the search for this many points may make in Arb, at all precisions together."""

    def __init__(self, points: int, failure: str) -> None:
        self._left: float = _TRIALS + _TRIALS_PER_POINT * points
        self._failure = failure

    def spend(self, arithmetic: Arithmetic, trials: int = 1) -> None:
        """The error is no PrecisionError, so that nothing is tried again with more bits."""
        if arithmetic is not FLOATS:
            self._left -= trials * (1 + (arithmetic.bits / _DEAR_BITS) ** 1.5)
            if self._left < 0:
                raise ConvergenceError(self._failure)
