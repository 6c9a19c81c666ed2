"""The obligations of one form, and the steps that join their theorems."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import all_of, conjuncts
from verify.kernel import Theorem

from ..engine import Search
from ..script import Script

Exprs = tuple[Expr, ...]


class Argument:
    """`solve` takes an obligation's title and claim, and gives its theorem or raises Rejected."""

    def __init__(self, search: Search, solve: Callable[[str, Claim], Theorem]) -> None:
        self.search, self._solve, self.prefix = search, solve, ""
        #: Each obligation that has been proved, under its title.
        self.proved: list[tuple[str, Theorem]] = []
        #: For each thing that must exist, sets of hypotheses of which one can hold if it does.
        self.premises: list[list[Exprs]] = []

    def solve(self, title: str, claim: Claim) -> Theorem:
        self.proved.append((self.prefix + title, self._solve(self.prefix + title, claim)))
        return self.proved[-1][1]

    def solve_all(self, title: str, given: Exprs, parts: Iterable[Expr]) -> list[Theorem]:
        """The theorem that they all hold, unless there are none."""
        needed = list(dict.fromkeys(parts))
        return [self.solve(title, Claim(given, all_of(needed)))] if needed else []

    def script(self, goal: Claim) -> Script:
        return Script(self.search, goal)

    def use(self, script: Script, *theorems: Theorem) -> Script:
        """Add the conclusions of theorems about the same variables, whose hypotheses are at hand."""
        for theorem in theorems:
            for hypothesis in (h for h in theorem.claim.given if h not in script.goal.given):
                script.have(hypothesis)
            restated = self.script(script.goal.showing(theorem.claim.show)).step(
                "restate", theorem.claim.given
            )
            proof = restated.above(theorem)
            script.have(theorem.claim.show, lambda goal, proof=proof: proof)  # type: ignore[misc]
        return script


def having_values(terms: Iterable[Expr]) -> list[Expr]:
    """Formulas which say that the terms are defined."""
    return list(dict.fromkeys(condition for value in terms for condition in conditions(value)))


def unwrap(script: Script) -> Script:
    """From hypotheses that say that a formula is defined and true, get the formula."""
    parts = [part for formula in script.goal.given for part in conjuncts(formula)]
    wrapped = [
        (p, ()) for p in parts if p.op == "implies" and p.args[0].op == "defined" and p.args[0] in parts
    ]
    return script.step("instantiate", tuple(wrapped)) if wrapped else script
