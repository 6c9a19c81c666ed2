"""Settle one statement: by its author's idea if it has one, and otherwise by the search alone."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from verify.claims import Claim, ClaimError, Expr, Statement
from verify.claims.expr import FALSE, TRUE, all_of, variables_of
from verify.claims.reading.forms import ITERATES_EXIST, Run, assignment
from verify.claims.reading.tuples import flatten
from verify.kernel import Rejected, Theorem, Witness, families
from verify.kernel.clock import OutOfTime
from verify.kernel.recheck import require_about, with_constants
from verify.kernel.witness import witness_to_json
from verify.records import CheckResult, ProofLine
from verify.search.constants import Family, settle_constants
from verify.search.decide import CONTRADICTORY, Decision
from verify.search.engine import Search
from verify.search.explaining.wording import listed
from verify.search.forms import Argument, argue
from verify.search.repairs import Repairs
from verify.search.script import Script, Stuck

from .citing import Citation, Cited
from .deciding import Effort, decided, failure
from .errors import LemmaError
from .writeup import Writeup, trusting

#: Of the time limit, for an author's idea. The rest is for a counterexample to the statement itself.
_SHARE = 0.75
#: The seconds that the search for a repair of a refuted claim may take. As many are kept in reserve.
_REPAIRING = 2.0
#: Of the obligations of a family of counterexamples. A claim with no hypotheses has only the last.
_FAMILY_TITLES = ("The counterexample meets the hypotheses", "The conclusion fails there")


class _Unmet(Rejected):
    """An obligation of the author's idea has no theorem."""


@dataclass
class Settling:
    statement: Statement
    effort: Effort
    hints: Sequence[Expr]
    citations: Sequence[Citation]
    cited: Cited

    def result(
        self, result: CheckResult, idea: Mapping[str, Any] | None, witnesses: Sequence[Any]
    ) -> CheckResult:
        if self.citations and self.effort.premises is None:
            return replace(result, verdict="undecided")
        if self.statement.constants:
            return self._with_constants(result, idea)
        if idea is not None:
            return self._with_a_form(result, idea)
        claim = self.statement.claim
        for v in (v for v in variables_of(self.hints) if v not in claim.variables):
            raise LemmaError(f"in 'hints': {v} does not occur in the claim")
        points = [self._witness(values, "witness") for values in witnesses]
        decision = self._decide(claim, self.effort, hints=self.hints, witnesses=points)
        if (found := decision.counterexample) and self.effort.mends and not result.erratum:
            seconds = min(_REPAIRING, self.effort.deadline - time.monotonic() - _REPAIRING)
            repairs = Repairs(claim, found.witness, seconds, self.effort.seed)
            lines = [decision.message, *repairs.sentences(self._writeup.notation.text)]
            decision = replace(decision, message="\n".join(lines))
        return self.recorded(result, decision)

    @cached_property
    def _writeup(self) -> Writeup:
        return Writeup(self.statement, self.effort.deadline)

    def recorded(self, result: CheckResult, decision: Decision) -> CheckResult:
        claim = with_constants(self.statement, result.constants) if decision.theorem else self.statement.claim
        result = decided(result, decision.about(claim), self._writeup)
        if not decision.theorem:
            return result
        return self.cited.noted(
            trusting(result, more=self.statement.trusts), self._writeup.trimmed(decision.theorem)
        )

    def _decide(self, claim: Claim, effort: Effort, **options: Any) -> Decision:
        """With the checks that the author names applied first."""
        named = [(citation, self.cited.named(citation, self.statement)) for citation in self.citations]
        premises = list(dict.fromkeys([*(found[0] for _, found in named if found), *self.cited.premises]))
        notes = [
            f"{c.name} is not proved, or is not in 'uses', so it was not applied."
            for c, found in named
            if not found
        ]
        script = Script(Search(effort.share(0.5).deadline), claim)
        for premise, values in (found for _, found in named if found and found[1]):
            try:
                script.use(
                    premise,
                    values,
                    side=lambda goal: effort.share(0.5).decide(goal, may_be_vacuous=True).theorem,
                )
            except (Rejected, OutOfTime) as error:
                notes.append(f"{premise} does not apply at those values: {_cause(error)}.")
        if script.goal != claim:
            rest = effort.share(_SHARE).decide(script.goal, premises=premises, **options)
            if rest.theorem:
                return replace(rest, theorem=script.above(rest.theorem))
        decision = effort.decide(claim, premises=premises, text=self._writeup.notation.text, **options)
        return (
            decision
            if decision.verdict != "undecided"
            else replace(decision, message=" ".join([*notes, decision.message]).strip())
        )

    def _obligation(self, title: str, claim: Claim, effort: Effort) -> Theorem:
        """A hint is meant for some of the obligations, so each is tried with those that fit and hold."""
        usable: list[Expr] = []
        for hint in (hint for hint in self.hints if {*hint.variables} <= {*claim.variables}):
            if self._decide(
                claim.assuming(*usable).showing(hint), effort.share(0.5), may_be_vacuous=True
            ).theorem:
                usable.append(hint)
        decision = self._decide(claim, effort, hints=usable, may_be_vacuous=True)
        if not decision.theorem:
            raise _Unmet(failure(title, decision))
        return decision.theorem

    def _with_a_form(self, result: CheckResult, idea: Mapping[str, Any]) -> CheckResult:
        effort = self.effort.share(_SHARE)
        argument = Argument(
            Search(self.effort.deadline), lambda title, goal: self._obligation(title, goal, effort)
        )

        def outline() -> tuple[ProofLine, ...]:
            invariant = listed(f"`{text}`" for text in idea.get("invariant") or ())
            return self._writeup.lines(argument.proved, invariant and f"The invariant is {invariant}")

        try:
            theorem = argue(self.statement, idea, argument)
        except (Rejected, OutOfTime) as error:
            unmet = (
                str(error)
                if isinstance(error, _Unmet)
                else f"The obligations could not be joined: {_cause(error)}"
            )
            return self._without_the_idea(replace(result, outline=outline()), unmet)
        messages = list(map(self._doubt, argument.premises))
        if CONTRADICTORY in messages:
            return replace(result, verdict="undecided", message=CONTRADICTORY)
        return self.recorded(
            replace(result, outline=outline()), Decision(theorem, message=max(messages, default=""))
        )

    def _doubt(self, alternatives: Sequence[tuple[Expr, ...]]) -> str:
        """Nothing if one of these sets of hypotheses can hold."""
        messages = []
        for given in alternatives:
            if not (message := self.effort.decide(Claim(given, TRUE), brief=False).message):
                return ""
            is_empty = (
                message == CONTRADICTORY
                or self.effort.share(0.2).decide(Claim(given, FALSE), may_be_vacuous=True, brief=True).theorem
            )
            messages.append(CONTRADICTORY if is_empty else message)
        return next((message for message in messages if message != CONTRADICTORY), CONTRADICTORY)

    def _without_the_idea(self, result: CheckResult, unmet: str) -> CheckResult:
        """A wrong idea must not hide a wrong theorem."""
        if self.effort.premises is None:
            return replace(result, verdict="undecided")
        decision = self.effort.decide(self.statement.claim, premises=self.cited.premises)
        form = self.statement.form
        if decision.theorem and isinstance(form, Run) and not form.may_end and not form.is_total:
            assumed = (*result.assumptions, ITERATES_EXIST)  # only the idea's proof shows the moves defined
            result = replace(trusting(result, more=assumed), assumptions=assumed)
        if decision.counterexample and isinstance(form, Run):
            note = "The statement itself is false along this trajectory, so no invariant can prove it."
            decision = replace(decision, message=f"{decision.message}\n{note}")
        if decision.verdict != "undecided":
            return self.recorded(replace(result, outline=()), decision)
        idea = "invariant is too weak or is not kept" if isinstance(form, Run) else "argument fails"
        note = f"No counterexample to the statement itself was found, so it may be only that the {idea}."
        return replace(result, verdict="undecided", message=f"{unmet}\n{note}")

    def _with_constants(self, result: CheckResult, idea: Mapping[str, Any] | None) -> CheckResult:
        statement = self.statement
        claim, constants, allowed = statement.claim, statement.constants, statement.range

        def decide(goal: Claim, values: dict[Expr, Expr] | None, brief: bool) -> Decision:
            if values is None:
                return self.effort.decide(goal, may_be_vacuous=True, brief=True)
            hints = [hint.substitute(values) for hint in self.hints]
            return self._decide(goal, self.effort, hints=hints, brief=brief or self.effort.premises is None)

        if idea is None:
            found = settle_constants(claim, constants, allowed, decide)
        else:
            witness = self._witness(idea["counterexample"], "counterexample")
            try:
                example = assignment(constants, statement.point(idea["example"][0], "example"))
                self._obligation(
                    "The range contains the example",
                    Claim((), all_of(allowed).substitute(example)),
                    self.effort,
                )
                goals = families.obligations(claim, constants, allowed, witness)
                titles = _FAMILY_TITLES[-len(goals) :]
                found = Family(
                    witness,
                    [self._obligation(*goal, self.effort) for goal in zip(titles, goals, strict=True)],
                )
            except _Unmet as error:
                return replace(result, verdict="undecided", message=str(error))
            except (Rejected, ClaimError) as error:
                raise LemmaError(f"in 'form': {error}") from None
        if not isinstance(found, Family):
            chosen = {c.value: str(value) for c, value in found[0].items()} if found[1].theorem else {}
            return self.recorded(replace(result, constants=chosen), found[1])
        titles = _FAMILY_TITLES[-len(found.theorems) :]
        theorems = list(map(self._writeup.trimmed, found.theorems))
        for pair in zip(
            families.obligations(claim, constants, allowed, found.witness), theorems, strict=True
        ):
            require_about(*pair)
        sides = f"It fails there whatever {', '.join(map(str, constants))} may be."
        return replace(
            trusting(result, *theorems),
            verdict="refuted",
            message=sides,
            sides=sides,
            witness=witness_to_json(found.witness),
            proof=[theorem.to_json() for theorem in theorems],
            outline=self._writeup.lines(list(zip(titles, found.theorems, strict=True))),
        )

    def _witness(self, values: Mapping[str, str], place: str) -> Witness:
        """A name that is defined as a tuple of variables sets them all."""
        found: dict[str, Any] = {}
        for name, text in values.items():
            targets, entries = flatten(self.statement.term(name, place)), self.statement.point(text, place)
            if not all(v.is_variable for v in targets):
                raise LemmaError(f"in '{place}': {name} is not a variable")
            if len(targets) == 1 and targets[0].is_vector:
                found[targets[0].value] = list(entries)
            elif len(targets) == len(entries):
                found |= {v.value: entry for v, entry in zip(targets, entries, strict=True)}
            else:
                raise LemmaError(
                    f"in '{place}': {name} has {len(targets)} entries and its value {len(entries)}"
                )
        return found


def _cause(error: Exception) -> str:
    return (
        f"{error.goal.show} was not proved"
        if isinstance(error, Stuck)
        else str(error) or "the time limit passed"
    )
