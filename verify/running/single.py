"""Decide one claim, or run one lemma object, in workers."""

from __future__ import annotations

import os
import sys
from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from verify.records import CheckResult, LemmaResult

from .answers import CLAIM, Constant
from .checks import check_job, result_of
from .jobs import Call
from .pool import Pool
from .settings import START_TIMEOUT

if TYPE_CHECKING:
    from verify.lemmas import Lemma


def prove_text(pool: Pool, parts: dict[str, Any], timeout: float, seed: int) -> CheckResult:
    """`parts` holds `show`, `given`, `integers`, `vectors` and `hints`, as text."""
    return result_of(pool.run(check_job("verify.running.tasks:prove", (parts, seed), timeout)), CLAIM, parts)


def find_best(
    pool: Pool, parts: dict[str, Any], name: str, timeout: float, seed: int
) -> Constant | CheckResult:
    """The best value of a constant, or a check that says why the search gave no answer."""
    outcome = pool.run(check_job("verify.running.tasks:best_constant", (parts, name, seed), timeout))
    return result_of(outcome, CLAIM, parts) if outcome.failure else outcome.value


def run_lemma(pool: Pool, lemma: Lemma, timeout: float, seed: int) -> LemmaResult:
    """The lemma travels by value, with its functions, so no worker imports the script that made it."""
    import cloudpickle

    pending, pickled = lemma.describe(lemma.title), cloudpickle.dumps(lemma)
    receive = Call(
        "verify.running.tasks:receive", (pickled, tuple(map(os.path.abspath, sys.path))), START_TIMEOUT
    )
    checks = list(pending.checks)
    jobs = [
        check_job("verify.running.tasks:run_received", (pickled, c.id, os.getcwd(), seed), timeout, receive)
        for c in checks
    ]
    with closing(pool.map(jobs)) as outcomes:
        for index, outcome in outcomes:
            checks[index] = result_of(outcome, checks[index])
    return replace(pending, checks=tuple(checks))
