"""The ways in which a call of this package refuses to answer."""


class DataError(ValueError):
    """An argument is malformed. The message names the argument, the place and the cause."""


class InfeasibleError(DataError):
    """No parameter vector satisfies the samples: they are not separable, or not realizable."""


class ConvergenceError(RuntimeError):
    """A solver did not converge, or the requested error bound could not be proved."""


class PrecisionError(ConvergenceError):
    """The arithmetic in use is too coarse for this input; the caller retries with more bits."""
