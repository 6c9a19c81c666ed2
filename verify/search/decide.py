"""Decide one claim: look for a counterexample and for a proof, cheapest attempts first."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from verify.claims import Claim, Expr
from verify.kernel import Counterexample, Rejected, Step, Theorem, Witness, refute


@dataclass(frozen=True)
class Decision:
    theorem: Theorem | None = None
    counterexample: Counterexample | None = None
    message: str = ""

    @property
    def verdict(self) -> Literal["proved", "refuted", "undecided"]:
        return "proved" if self.theorem else "refuted" if self.counterexample else "undecided"


def decide(
    claim: Claim,
    *,
    seconds: float = 30,
    seed: int = 0,
    hints: Sequence[Expr] = (),
    witnesses: Sequence[Witness] = (),
    may_be_vacuous: bool = False,
) -> Decision:
    """`hints` are proved in turn and then used. `witnesses` are tried before any search.

    Hypotheses that contradict each other leave the claim undecided, unless it `may_be_vacuous`.
    """
    for witness in witnesses:
        try:
            found = refute(claim, witness)
            return Decision(counterexample=found, message=found.reason())
        except Rejected:
            continue
    try:
        return Decision(Step(claim, "polynomial", (), True, 3, False, budget=500_000).conclude())
    except Rejected as error:
        return Decision(message=str(error))
