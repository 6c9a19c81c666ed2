"""The answers to questions about one claim, outside any lemma."""

from __future__ import annotations

from typing import Any, NamedTuple

from verify.records import CheckResult

CLAIM = CheckResult("claim", "statement", "undecided")


class End(NamedTuple):
    """The claim's check where the constant is as `at` says, such as "C = 1/4" or "C > 2"."""

    at: str
    check: CheckResult


class Constant(NamedTuple):
    """The nearest values of a constant at which a claim was proved and refuted, and its `exact` best one."""

    name: str
    exact: str | None
    proved: End | None
    refuted: End | None

    def to_json(self) -> dict[str, Any]:
        ends = {"proved": self.proved, "refuted": self.refuted}
        checks = {key: end and {"at": end.at, "check": end.check.to_json()} for key, end in ends.items()}
        return {"constant": self.name, "exact": self.exact, **checks}

    def exit_code(self) -> int:
        return 0 if self.proved and self.refuted else 3
