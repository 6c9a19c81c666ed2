"""What sampling says of a claim that is undecided."""

from __future__ import annotations

import numpy as np

from verify.claims import Claim, Expr

from .drawing import draw
from .space import vector_count
from .target import Setting, Target

_DRAWS = 20_000
#: A smaller slack may come from a term that underflowed.
_UNDERFLOWING = 1e-150


def evidence(claim: Claim, seed: int) -> str:
    """One sentence on what sampling shows, for a claim that is undecided."""
    if not claim.is_elementary:
        return "None of the examples that were tried refutes it."
    if not claim.variables:
        return "The claim has no variables to sample."
    with np.errstate(all="ignore"):
        target = Target(claim, Setting(max(1, min(vector_count(claim.formulas), 3))))
        if target.blind or target.space.ignored:
            return "Sampling cannot evaluate this claim."
        points = target.space.inside(draw(target.space, np.random.default_rng(seed), _DRAWS))
        if not points.shape[1]:
            return f"None of {_DRAWS:,} sampled points met the hypotheses."
        slack, error = target.slack(points)
        met = f"{points.shape[1]:,} of {_DRAWS:,} sampled points met the hypotheses"
        clear = np.isfinite(slack) & (abs(slack) > np.maximum(4 * error, _UNDERFLOWING))
        if not clear.any():
            return f"{met}, and at none could floating point tell the two sides apart."
        lowest = np.flatnonzero(clear)[slack[clear].argmin()]
    place = _described(target, points[:, lowest])
    if slack[lowest] < 0:
        return (
            f"{met}; in floating point it fails by {-slack[lowest]:.3g} at {place}, which is not confirmed."
        )
    ties = "" if clear.all() else f", apart from {(~clear).sum():,} too close to call or out of range,"
    return f"{met}, and{ties} the smallest slack was {slack[lowest]:.3g}, at {place}."


def _described(target: Target, point: np.ndarray) -> str:
    values, frame = dict(zip(target.space.inputs, point, strict=True)), target.frame

    def number(value: float) -> str:
        """In full where rounding would put it on a round number, which may be the end of its range."""
        short = f"{value + 0:.6g}"
        return short if float(short) == value or float(short) != float(f"{value:.3g}") else repr(float(value))

    def text(variable: Expr) -> str:
        entries = ", ".join(number(values.get(x, 0)) for x in frame.entries.get(variable, [variable]))
        return f"({entries})" if variable.op == "vec" else entries

    return ", ".join(f"{v} = {text(v)}" for v in frame.variables)
