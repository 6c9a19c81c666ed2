"""Decide one claim, or run one lemma object, in workers."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from verify.records import CheckResult, LemmaResult

from .answers import CLAIM, Constant
from .checks import check_job, result_of
from .workers.pool import Pool

if TYPE_CHECKING:
    from verify.lemmas import Lemma


def prove_text(pool: Pool, parts: dict[str, Any], timeout: float, seed: int) -> CheckResult:
    """`parts` holds the keys of a claim, and its `hints`, as text."""
    return result_of(pool.run(check_job("verify.running.tasks:prove", (parts, seed), timeout)), CLAIM, parts)


def find_best(
    pool: Pool, parts: dict[str, Any], name: str, timeout: float, seed: int
) -> Constant | CheckResult:
    """The best value of a constant, or a check that says why the search gave no answer."""
    outcome = pool.run(check_job("verify.running.tasks:best_constant", (parts, name, seed), timeout))
    return result_of(outcome, CLAIM, parts) if outcome.failure else outcome.value


def run_lemma(pool: Pool, lemma: Lemma, timeout: float, seed: int) -> LemmaResult:
    from .discovery.catalogue import described
    from .discovery.sending import sent
    from .discovery.uses import FAULT, linked
    from .runner import Runner

    entries = linked(sent(lemma), partial(described, executor=pool, timeout=timeout, seed=seed))
    schedule = Runner(pool, timeout, seed).schedule(entries)
    schedule.run()
    result = schedule.lemmas()[0]
    if any(check.verdict == "undecided" for check in result.checks):
        return result
    # A notebook's lemma may name others that have no file. That matters only if a proof needed them.
    return replace(result, checks=tuple(check for check in result.checks if check.id != FAULT))
