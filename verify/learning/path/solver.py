"""Choosing the equations and the arithmetic for one regularization path."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
from flint import arb

from verify.claims.lazy import lazy
from verify.learning.arithmetic import BALLS, FLOATS, Arithmetic, norms
from verify.learning.decomposition import Split, split_rows
from verify.learning.errors import PrecisionError
from verify.learning.exact import floats, rational_matrix
from verify.learning.losses import Loss
from verify.learning.path.budget import TrialBudget
from verify.learning.path.equations import Equations, build_equations
from verify.learning.path.minimiser import enclose_minimiser, minimise
from verify.learning.path.proof import enclose_path
from verify.learning.path.tracking import track
from verify.learning.polyhedra import MAX_CONDITION
from verify.learning.samples import Samples

_GUESS_CONDITION = 1e9  # a float64 point with so few digits still serves as the start of a proof


@dataclass(frozen=True, eq=False)
class InseparableSolver:
    """The minimiser on S of samples that are all inseparable."""

    samples: Samples
    loss: Loss
    split: Split

    @lazy
    def at_origin(self) -> bool:
        """Whether the gradient vanishes at 0, which the mean row decides exactly."""
        mean = rational_matrix(self.samples.shares).transpose() * rational_matrix(self.samples.rows)
        return not any(mean.entries())

    @lazy
    def _budget(self) -> TrialBudget:
        return TrialBudget(
            1, "gave up on the minimiser on S: it may not be unique, if the loss is linear there"
        )

    def estimate(self) -> np.ndarray:
        if self.at_origin:
            return np.zeros(self.samples.rows.shape[1])
        equations = build_equations(self.samples, self.loss, self.split, FLOATS)
        return equations.restore(minimise(equations.outer, self._budget)[None])[0]

    def enclose(self, goal: arb) -> np.ndarray:
        if self.at_origin:
            return BALLS.array(np.zeros(self.samples.rows.shape[1]))
        try:
            guess = minimise(build_equations(self.samples, self.loss, self.split, FLOATS).outer, self._budget)
        except PrecisionError:
            guess = None
        equations = build_equations(self.samples, self.loss, self.split, BALLS)
        point = minimise(equations.outer, self._budget, guess)
        return equations.restore(enclose_minimiser(equations.outer, point, goal)[None])[0]


@dataclass(frozen=True, eq=False)
class PathSolver:
    """The path at exact, positive, increasing radii.

    The plain equations in float64 come first. Only where they lose accuracy is the data split exactly, and
    only where float64 cannot even guess it is the path followed in Arb.
    """

    samples: Samples
    loss: Loss
    radii: np.ndarray
    _float_failures: dict[tuple[int, float], PrecisionError] = field(default_factory=dict, init=False)

    @lazy
    def _split(self) -> Split:
        return split_rows(self.samples.rows)

    @lazy
    def _plain(self) -> tuple[Equations, np.ndarray] | None:
        """The plain equations and their solutions, if these are all minimisers over the balls."""
        equations = build_equations(self.samples, self.loss, None, FLOATS)
        if not equations.outer.rows.size:
            return None
        try:
            narrow = equations.within_span()
            return equations, narrow.restore(track(narrow, floats(self.radii)))
        except PrecisionError:
            return None

    @lazy
    def _inseparable(self) -> InseparableSolver | None:
        return (
            InseparableSolver(self.samples, self.loss, self._split) if self._split.inseparable.all() else None
        )

    @lazy
    def _budget(self) -> TrialBudget:
        return TrialBudget(
            len(self.radii), "gave up on the path: it has too sharp a corner before the last radius"
        )

    def estimate(self) -> np.ndarray:
        if self._plain is not None:
            return self._plain[1]
        radii, points = floats(self.radii), np.empty((len(self.radii), self.samples.rows.shape[1]))
        if self._inseparable is not None:
            points[:] = minimiser = self._inseparable.estimate()
            radii = radii[radii < norms(minimiser)]
        if radii.size:
            coarse, guesses = self._in_floats(len(radii))
            points[: len(radii)] = coarse.restore(guesses)
        return points

    def enclose(self, goal: arb) -> np.ndarray:
        radii = BALLS.array(self.radii)
        if self._plain is not None:
            equations = build_equations(self.samples, self.loss, None, BALLS)
            return enclose_path(equations, *self._plain, radii, goal)
        points = np.empty((len(radii), self.samples.rows.shape[1]), dtype=object)
        if self._inseparable is not None:
            points[:] = minimiser = self._inseparable.enclose(goal)
            radii = radii[~(radii * radii >= minimiser @ minimiser)]
        if radii.size:
            points[: len(radii)] = self._enclose_on_spheres(radii, goal)
        return points

    def _equations(self, arithmetic: Arithmetic) -> Equations:
        return build_equations(self.samples, self.loss, self._split, arithmetic)

    def _in_floats(self, count: int, condition: float = MAX_CONDITION) -> tuple[Equations, np.ndarray]:
        """The float64 equations and their solutions at the first radii. A failure is not worth repeating."""
        if (count, condition) in self._float_failures:
            raise self._float_failures[count, condition]
        try:
            coarse = replace(self._equations(FLOATS), condition=condition)
            return coarse, track(coarse, floats(self.radii[:count]), self._budget)
        except PrecisionError as failure:
            self._float_failures[count, condition] = failure
            raise

    def _enclose_on_spheres(self, radii: np.ndarray, goal: arb) -> np.ndarray:
        equations = self._equations(BALLS)
        with suppress(PrecisionError):
            rough = self._in_floats(len(radii), _GUESS_CONDITION)
            return equations.restore(enclose_path(equations, *rough, radii, goal))
        guesses = track(equations, BALLS.mid(radii), self._budget)
        return equations.restore(enclose_path(equations, None, guesses, radii, goal))
