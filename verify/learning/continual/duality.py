"""The proof that a step of the squared model is a global minimiser, and of its error.

For multipliers μ with D = 1 - Q'μ > 0 and c = a/D, the objective equals a constant plus
Σ D_j (θ_j - c_j)² plus the samples' excesses. All these terms are nonnegative, so a competitor for which
they add up to little confines every minimiser. No constraint qualification or active set is needed.
"""

from dataclasses import dataclass

import numpy as np
from flint import arb, ctx

from verify.learning.arithmetic import BALLS, enclosed_solution, norm_bound, widen
from verify.learning.continual.responses import AtLeastOne, Response
from verify.learning.continual.steps import Enclosure
from verify.learning.errors import PrecisionError
from verify.learning.exact import independent_rows, rational_matrix, rationals


@dataclass(frozen=True)
class Certificate:
    """The exact output matrix Q and its balls, a feasible competitor (in magnitudes), and multipliers."""

    exact: np.ndarray
    matrix: np.ndarray
    response: Response
    competitor: np.ndarray
    mu: np.ndarray

    def enclose(self, previous: Enclosure) -> Enclosure:
        """An enclosure of the magnitudes of a minimiser, for every anchor in `previous`.

        Moving the anchor by e changes the objective's differences by at most 2e|θ - competitor|.
        """
        anchor, shift = previous.centre, previous.radius
        denominators = 1 - self.mu @ self.matrix
        if not (denominators > 0).all():
            raise PrecisionError("the multipliers are not dual feasible")
        centre = anchor / denominators
        hard = (anchor == 0) & (denominators < arb(2) ** (-ctx.prec // 4))
        soft = ~hard
        offsets, outputs = self.competitor - centre, self.matrix @ (self.competitor * self.competitor)
        near = norm_bound(offsets[soft])
        gap = (denominators * offsets) @ offsets + self.response.excess(self.mu, outputs) + 2 * shift * near
        if (hard & ~previous.zeros).any():
            travel = norm_bound(self.competitor - anchor) + shift
            gap += 2 * shift * (norm_bound(anchor) + shift + (travel**2 + self.response.cost(outputs)).sqrt())
        gap = gap.abs_upper()
        radius = _largest_root(denominators[soft], shift, gap)
        point = widen(centre, radius)
        if hard.any():
            confined = self.response.outputs_within(self.mu, (gap + 2 * shift * radius).upper())
            point[hard] = self._hard_magnitudes(point, hard, confined, previous.zeros)
        zeros = self._zeros(point, previous, previous.zeros & soft) | (hard & (point == 0))
        moving = soft & ~zeros
        # The true multipliers give as much convexity again: their denominators are anchor / point.
        own = np.array([_lower(value) for value in (anchor[moving] - shift) / (centre[moving] + radius)])
        if moving.any():
            sharper = _largest_root(denominators[moving] + own.min(), shift + own.min() * near, gap)
            radius = radius.min(sharper)
        point[soft] = centre[soft]
        middle = np.array([arb(0) if ball.contains(0) else ball.mid() for ball in point])
        return Enclosure(middle, (radius + norm_bound(point - middle)).upper(), zeros)

    def _hard_magnitudes(
        self, point: np.ndarray, hard: np.ndarray, confined: np.ndarray, zeros: np.ndarray
    ) -> np.ndarray:
        """Coordinates with D = 0 are fixed by the outputs of the samples that bind."""
        tight = arb(2) ** (-ctx.prec // 16)
        firm = sorted(
            (i for i, ball in enumerate(confined) if ball.rad() < tight), key=lambda i: confined[i].rad()
        )
        order = sorted(np.flatnonzero(hard).tolist(), key=lambda j: -self.competitor[j].mid())
        solved = [order[j] for j in independent_rows(self.exact[firm][:, order].T)]
        rows = [firm[i] for i in independent_rows(self.exact[firm][:, solved])]
        roots = np.where(self.competitor > arb(2) ** (-ctx.prec // 4), BALLS.mid(self.competitor), arb(0))
        squares = np.where(hard, roots * roots, point * point)
        squares[solved] = arb(0)
        if solved:
            wanted = confined[rows] - self.matrix[rows] @ squares
            squares[solved] = enclosed_solution(self.matrix[rows][:, solved], wanted[:, None])[:, 0]
        if len(solved) < len(order):
            self._check_tie(squares, hard, solved, zeros)
        if not all(square.is_finite() for square in squares[solved]):
            raise PrecisionError("a degenerate coordinate is not determined")
        roots[solved] = [_lower(square).sqrt().union(square.abs_upper().sqrt()) for square in squares[solved]]
        return roots[hard]

    def _check_tie(self, squares: np.ndarray, hard: np.ndarray, solved: list[int], zeros: np.ndarray) -> None:
        """Check that mass can move among the hard coordinates, from any minimiser to `squares`, at no cost.

        It must change neither the total mass nor any output, except outputs that end with room to spare.
        """
        slack = (
            self.matrix @ squares > 1
            if isinstance(self.response, AtLeastOne)
            else np.zeros(len(self.mu), bool)
        )
        kept = np.vstack([rationals(self.exact[~slack][:, hard]), rationals(np.ones((1, hard.sum())))])
        if not (
            zeros[hard].all()
            and (squares[solved] > 0).all()
            and rational_matrix(kept).rank() == len(solved)
            and rational_matrix(self.exact[~slack][:, solved]).rank() == len(solved)
        ):
            raise PrecisionError("the minimiser is too degenerate to single out")

    def _zeros(self, point: np.ndarray, previous: Enclosure, candidates: np.ndarray) -> np.ndarray:
        """Which zeros of the anchor provably stay: those whose true denominator is positive.

        The true multipliers satisfy Q'μ = 1 - anchor/point wherever the point is positive.
        """
        if not candidates.any():
            return candidates
        mu = self.response.multipliers(self.matrix @ (point * point))
        unknown = np.array([not ball.is_finite() for ball in mu])
        mu[unknown] = arb(0)
        if unknown.any():
            support = point > 0
            wanted = 1 - widen(previous.centre[support], previous.radius) / point[support]
            block = self.matrix[unknown][:, support]
            if not support.any():
                return np.zeros_like(candidates)
            try:
                right = block @ (wanted - mu @ self.matrix[:, support])
                mu[unknown] = enclosed_solution(BALLS.matmul(block, block.T), right[:, None])[:, 0]
            except PrecisionError:
                return np.zeros_like(candidates)
        return candidates & (mu @ self.matrix < 1)


def _lower(ball: arb) -> arb:
    """An exact nonnegative lower bound on a number known to be nonnegative."""
    return ball.lower() if ball > 0 else arb(0)


def _largest_root(curvatures: np.ndarray, shift: arb, gap: arb) -> arb:
    """A bound on every x with δx² <= gap + 2 shift x, where δ is the least of the curvatures."""
    if not curvatures.size:
        return arb(0)
    least = min(curvature.lower() for curvature in curvatures)
    return (2 * shift / least + (gap / least).sqrt()).upper()
