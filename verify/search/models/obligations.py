"""Prove what the kernel asks for before it accepts a witness."""

from __future__ import annotations

import time
from contextlib import suppress

from verify.claims import Claim
from verify.kernel import Rejected, Theorem
from verify.kernel.clock import OutOfTime
from verify.kernel.models.choices import with_choices

from ..counterexamples.search import find_counterexample
from ..engine import Search
from ..script import Script
from ..tactics.analysis.solving import by_values_or_bounds
from . import interpolation


class Obligations:
    """One time limit for the obligations of all witnesses."""

    def __init__(self, seconds: float) -> None:
        self._left, self._known = seconds, dict[Claim, Theorem | None]()

    def __call__(self, claim: Claim) -> Theorem | None:
        if claim not in self._known:
            start = time.monotonic()
            search, self._known[claim] = Search(start + self._left / 2), None
            with suppress(OutOfTime):
                if self._left > 0.05 and not _is_plainly_false(claim):
                    self._known[claim] = (
                        _by_its_value(search, claim) or search.attempt(claim, 0) or search.attempt(claim, 1)
                    )
            self._left -= time.monotonic() - start
        return self._known[claim]


def _by_its_value(search: Search, claim: Claim) -> Theorem | None:
    """That an integral is defined. Its conditions, taken one by one, would each compute it again."""
    with suppress(Rejected):
        if claim.show.op == "defined" and "integral" in claim.show.ops:
            return by_values_or_bounds(Script(search, claim), 1)
    return None


def _is_plainly_false(claim: Claim) -> bool:
    """Floats looked at only a few values of the bound variables."""
    opened = with_choices(claim)
    while opened.show.op == "implies":
        opened = opened.assuming(interpolation.elementary(opened.show.args[0])).showing(opened.show.args[1])
    opened = opened.showing(interpolation.elementary(opened.show))
    found = find_counterexample(opened, 0, 0) if opened.is_elementary else None
    return bool(found and not found.undefined)  # an inner `implies` may have guarded what is undefined
