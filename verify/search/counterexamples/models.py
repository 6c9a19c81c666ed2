"""Points that satisfy a claim's hypotheses."""

from __future__ import annotations

import numpy as np
from flint import ctx

from verify.claims import Claim
from verify.claims.expr import FALSE
from verify.kernel import Witness

from .exact import PRECISION, Judge
from .search import BUDGETS, settings, suspects
from .target import Target

_FIRST_DRAWS = 128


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
