"""Run an instance test. It can pass as `tested`, and never proves or refutes anything by itself."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import mpmath
import numpy as np
from flint import ctx

from verify.records import CheckResult, Figure, Trial

from ..errors import LemmaError
from . import limits
from .comparisons import Comparison, Convergence
from .precision import BITS, DIGITS, shown
from .tally import Tally

_DRAWN_SEQUENCES = 6


def run_test(
    result: CheckResult, test: Callable[..., Iterable[Any]], seed: int
) -> tuple[CheckResult, Mapping[str, Any] | None]:
    """The result, and the `at` of the comparison that failed, if one did."""
    run = _Run()
    with mpmath.workdps(DIGITS), ctx.workprec(BITS):
        items = test(np.random.default_rng(seed)) if inspect.signature(test).parameters else test()
        if not isinstance(items, Iterable) or isinstance(items, Comparison | Convergence):
            raise LemmaError("a test must yield its comparisons: write yield compare(a, '<=', b)")
        for item in items:
            if failure := run.add(item):
                return run.finish(result, failure), getattr(item, "at", None)
        return run.finish(result, run.weakness()), None


class _Run:
    def __init__(self) -> None:
        self.tallies: dict[tuple[Any, ...], Tally] = {}
        self.sequences: list[tuple[Convergence, limits.Judgement]] = []
        self.figures: list[Figure] = []

    def add(self, item: Any) -> str:
        """Why the item fails, or ""."""
        if isinstance(item, Figure):
            self.figures.append(item)
            return ""
        if isinstance(item, Convergence):
            self.sequences.append((item, judgement := limits.judge(item)))
            return judgement.failure and f"The limit test failed: {judgement.failure}."
        if not isinstance(item, Comparison):
            raise LemmaError(f"a test yields compare(...), converges(...) or plot(...), not {item!r:.60}")
        if not (failure := self.tallies.setdefault((*item.place, item.op), Tally(item.op)).add(item)):
            return ""
        values = ", ".join(f"{name} = {value}" for name, value in (item.at or {}).items())
        where = f"line {item.place[1]}, at {values:.400}" if values else f"line {item.place[1]}"
        return (
            f"An instance failed on {where}: {failure}. "
            "The kernel has not confirmed it; to refute, state a claim with this instance as its witness."
        )

    def weakness(self) -> str:
        """Why a test in which nothing failed still does not pass, or ""."""
        if not self.tallies and not self.sequences:
            return "The test yielded no comparison."
        for (_, line, *_), tally in self.tallies.items():
            if not tally.instances:
                return f"No instance met the hypotheses on line {line}. Draw instances that do."
            if not tally.rejected():
                return (
                    f"The control was accepted: the comparison on line {line} also passes with its right "
                    "side far off. Add instances on which it is nearly tight."
                )
        return ""

    def finish(self, result: CheckResult, failure: str) -> CheckResult:
        tallies = self.tallies.values()
        count = sum(t.instances for t in tallies) + sum(len(test.rates) for test, _ in self.sequences)
        trial = Trial(count, sum(tally.skipped for tally in tallies))
        if not failure:
            slacks, changes = [t.slack() for t in tallies], [t.rejected() for t in tallies]
            if judged := [judgement for _, judgement in self.sequences]:
                slacks.append(
                    f"the error reaches {shown(max(j.usage for j in judged))} of what the rate allows"
                )
                changes.append(f"the limit moved by {shown(max(j.rejected for j in judged))} of its size")
            trial = replace(trial, smallest_slack="; ".join(slacks), smallest_rejected="; ".join(changes))
        verdict: Any = "undecided" if failure else "tested"
        return replace(
            result, verdict=verdict, message=failure, trial=trial, figures=(*self._plots(), *self.figures)
        )

    def _plots(self) -> list[Figure]:
        """One figure for each rate, with its last few sequences, which include any that failed."""
        by_rate: dict[str, list[tuple[Convergence, limits.Judgement]]] = {}
        for pair in self.sequences:
            by_rate.setdefault(pair[0].rate, []).append(pair)
        return [
            limits.figure(group[0][0], [curve for _, j in group[-_DRAWN_SEQUENCES:] for curve in j.curves])
            for group in by_rate.values()
        ]
