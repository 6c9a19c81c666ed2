"""Functions that run inside workers, beside those of `discovery.loading`."""

from __future__ import annotations

import time
from dataclasses import replace
from typing import Any

from verify.claims import Claim, ClaimError, Statement
from verify.lemmas import Lemma
from verify.lemmas.checking import run
from verify.lemmas.deciding import Effort, decided
from verify.lemmas.stating import stating
from verify.lemmas.writeup import Writeup
from verify.records import CheckResult
from verify.search import decide
from verify.search.best import Trial, best

from .answers import CLAIM, Constant, End


def warm() -> None:
    """Set off the imports that the search leaves until first use, so that no check is charged for them."""
    decide(Claim.read("x^2 >= x"))


def prove(parts: dict[str, Any], seed: int, seconds: float) -> CheckResult:
    """Decide the claim that `parts` holds as the keyword arguments of a statement."""
    check = Lemma("").statement("", **parts)
    return replace(run(check, Effort(seed, time.monotonic() + seconds)), id=CLAIM.id)


def best_constant(parts: dict[str, Any], name: str, seed: int, seconds: float) -> Constant:
    """The best value of the constant `name` in the claim that `parts` spells."""
    statement = Statement(parts)
    if any(constant.value != name for constant in statement.constants):
        raise ClaimError("--best does not go with other constants or O(...): state their values")
    found = best(statement.claim, name, seconds=seconds, seed=seed)
    ends = (_end(trial) if trial else None for trial in (found.proved, found.refuted))
    return Constant(name, str(found.exact) if found.exact else None, *ends)


def _end(trial: Trial) -> End:
    statement = Statement(trial.claim.to_json())
    result = stating(replace(CLAIM, seconds=round(trial.seconds, 6)), statement)
    return End(trial.condition, decided(result, trial.decision, Writeup(statement, 0)))
