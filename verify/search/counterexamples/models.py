"""Points that satisfy a claim's hypotheses, and what they say about its conclusion."""

from __future__ import annotations

import numpy as np
from flint import ctx

from verify.claims import Claim, Expr
from verify.claims.expr import FALSE
from verify.kernel import Witness

from .drawing import draw
from .exact import PRECISION, Judge
from .search import BUDGETS, settings, suspects
from .space import vector_count
from .target import Setting, Target

_FIRST_DRAWS, _EVIDENCE_DRAWS = 128, 20_000
#: A smaller slack may come from a term that underflowed.
_UNDERFLOWING = 1e-150


def find_model(claim: Claim, effort: int, seed: int) -> Witness | None:
    """A point at which the kernel has confirmed the hypotheses. `effort` is as for counterexamples."""
    if not claim.is_elementary:
        from ..models import model

        return model(claim, effort, seed)
    rng, budget = np.random.default_rng([seed, effort]), BUDGETS[effort]
    budget = budget if effort else budget._replace(draws=_FIRST_DRAWS)
    with np.errstate(all="ignore"), ctx.workprec(PRECISION):
        for setting in settings(claim, effort):
            judge = Judge(Target(claim.showing(FALSE), setting, claim.variables), budget.patience + 2)
            for point in suspects(judge, setting, budget, rng):
                if judge.confirm(point):
                    return judge.witness(point)
    return None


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
        points = target.space.inside(draw(target.space, np.random.default_rng(seed), _EVIDENCE_DRAWS))
        if not points.shape[1]:
            return f"None of {_EVIDENCE_DRAWS:,} sampled points met the hypotheses."
        slack, error = target.slack(points)
        met = f"{points.shape[1]:,} of {_EVIDENCE_DRAWS:,} sampled points met the hypotheses"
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
