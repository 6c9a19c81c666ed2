"""Run an instance test. It can pass as `tested`, and refutes only at a point that the kernel confirms."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import mpmath
import numpy as np
from flint import ctx

from verify.claims import Claim
from verify.records import CheckResult, Figure, Trial

from ..deciding import refuted
from ..errors import LemmaError
from . import limits
from .comparisons import UNYIELDED, Comparison, Convergence
from .forgotten import dropped_generator
from .points import Points
from .precision import BITS, DIGITS, shown
from .tally import Tally

_DRAWN_SEQUENCES = 6


def run_test(
    result: CheckResult, test: Callable[..., Iterable[Any]], seed: int, claim: Claim | None = None
) -> CheckResult:
    """`result` with the test's verdict. The `claim` that the check states is evaluated at each instance."""
    run = _Run(claim)
    outer = UNYIELDED.set(run.unyielded)
    try:
        with mpmath.workdps(DIGITS), ctx.workprec(BITS):
            items = test(np.random.default_rng(seed)) if inspect.signature(test).parameters else test()
            if not isinstance(items, Iterable) or isinstance(items, Comparison | Convergence):
                raise LemmaError("a test must yield its comparisons: write yield compare(a, '<=', b)")
            failure = next(filter(None, map(run.add, items)), "")
            return run.finish(result, failure or dropped_generator(test) or run.weakness())
    finally:
        UNYIELDED.reset(outer)


class _Run:
    def __init__(self, claim: Claim | None) -> None:
        self.points = None if claim is None else Points(claim)
        self.unyielded: dict[int, tuple[object, int]] = {}
        self.tallies: dict[tuple[Any, ...], Tally] = {}
        self.sequences: list[tuple[Convergence, limits.Judgement]] = []
        self.figures: list[Figure] = []

    def add(self, item: Any) -> str:
        """Why the item fails, or ""."""
        self.unyielded.pop(id(item), None)
        if isinstance(item, Figure):
            self.figures.append(item)
            return ""
        if isinstance(item, Convergence):
            self.sequences.append((item, judgement := limits.judge(item)))
            return f"The limit test failed: {judgement.failure}." if judgement.failure else self._stated({})
        if not isinstance(item, Comparison):
            raise LemmaError(f"a test yields compare(...), converges(...) or plot(...), not {item!r:.60}")
        failure = self.tallies.setdefault((*item.place, item.op), Tally(item.op)).add(item)
        stated = self._stated(item.at or {})
        if not failure:
            return stated
        values = ", ".join(f"{name} = {value}" for name, value in (item.at or {}).items())
        where = f"line {item.place[1]}, at {values:.400}" if values else f"line {item.place[1]}"
        return (
            f"An instance failed on {where}: {failure}. "
            "The kernel has not confirmed it; to refute, state a claim with this instance as its witness."
        )

    def _stated(self, values: Any) -> str:
        return self.points.add(values) if self.points else ""

    def weakness(self) -> str:
        """Why a test in which nothing failed still does not pass, or ""."""
        for _, line in self.unyielded.values():
            return f"The comparison on line {line} was never yielded: put 'yield' before it."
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
        return self.points.weakness() if self.points else ""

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
        result = replace(
            result, verdict=verdict, message=failure, trial=trial, figures=(*self._plots(), *self.figures)
        )
        if self.points and (found := self.points.counterexample):
            return replace(refuted(result, found), message=found.reason())
        if self.points and not failure:
            return replace(
                result, message=f"The formula was evaluated at {self.points.count:,} of the instances."
            )
        return result

    def _plots(self) -> list[Figure]:
        """One figure for each rate, with its last few sequences, which include any that failed."""
        by_rate: dict[str, list[tuple[Convergence, limits.Judgement]]] = {}
        for pair in self.sequences:
            by_rate.setdefault(pair[0].rate, []).append(pair)
        return [
            limits.figure(group[0][0], [curve for _, j in group[-_DRAWN_SEQUENCES:] for curve in j.curves])
            for group in by_rate.values()
        ]
