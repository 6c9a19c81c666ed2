"""Run one check of a lemma."""

from __future__ import annotations

from verify.claims import Claim
from verify.records import CheckResult

from .deciding import Effort, decided
from .lemma import Check


def run(check: Check, effort: Effort) -> CheckResult:
    lemma, options = check.lemma, check.options
    given = [
        g
        for part in (lemma.given, options.get("given", ()))
        for g in ([part] if isinstance(part, str) else part)
    ]
    claim = Claim.read(
        check.show, given, options.get("integers", lemma.integers), options.get("vectors", lemma.vectors)
    )
    return decided(check.pending(), claim, effort)
