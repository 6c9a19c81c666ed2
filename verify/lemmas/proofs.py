"""Settle a statement by the proof that its author wrote out."""

from __future__ import annotations

from collections.abc import Sequence

from verify import library
from verify.kernel import Premise, Rejected
from verify.kernel.clock import OutOfTime
from verify.kernel.errors import within_bounds
from verify.kernel.premises import from_library
from verify.records import CheckResult
from verify.search.decide import Decision, as_written
from verify.search.engine import Search
from verify.search.following import Follower, Line, Stalled

from .citing import Citation
from .errors import LemmaError
from .lemma import Check
from .settling import Settling
from .steps import ProofStep, every_step

#: Of the time limit. The rest is for a counterexample, since a wrong proof must not hide a wrong theorem.
_SHARE = 0.75


def by_steps(
    result: CheckResult, settling: Settling, check: Check, steps: Sequence[ProofStep]
) -> CheckResult:
    effort, claim = settling.effort, settling.statement.claim
    if settling.statement.constants:
        raise LemmaError("'proof' does not go with constants: state their values")
    search = Search(effort.share(_SHARE).deadline)
    try:
        with within_bounds():
            theorem = Follower(search).prove(claim, [_read(step, settling, check) for step in steps])
            return settling.recorded(result, as_written(search, theorem, effort.seed))
    except (Stalled, Rejected) as error:
        cause = str(error)
    except OutOfTime:
        cause = "The time limit passed during the proof's steps."
    decision = effort.decide(claim, brief=True)
    return settling.recorded(result, decision if decision.counterexample else Decision(message=cause))


def applies_checks(steps: Sequence[ProofStep]) -> bool:
    return any(step.kind == "use" and not _is_a_fact(step) for step in every_step(steps))


def _is_a_fact(step: ProofStep) -> bool:
    return isinstance(step.theorem, str) and step.theorem in library.facts()


def _read(step: ProofStep, settling: Settling, check: Check) -> Line:
    statement = settling.statement
    is_about_a_formula = step.kind in ("have", "case")
    terms = (
        statement.hints(step.terms)
        if is_about_a_formula
        else [statement.term(t, "proof") for t in step.terms]
    )
    theorem = _theorem(step, settling, check) if step.kind == "use" else None
    label = f"{step.kind.title()}({theorem or ', '.join((*step.names, *step.terms))})"
    inner = tuple(_read(part, settling, check) for part in step.inner)
    return Line(step.kind, label, tuple(terms), step.names, inner, theorem)


def _theorem(step: ProofStep, settling: Settling, check: Check) -> Premise:
    citation = Citation.of({"use": step.theorem}, check)
    found = [from_library(step.theorem)] if _is_a_fact(step) else settling.cited.meant_by(citation)
    for premise in found:
        variables = [v.value for v in premise.claim.variables]
        if not {*step.names} <= {*variables}:
            raise LemmaError(f"in 'proof': the variables of {premise} are {', '.join(variables)}")
        return premise
    raise Stalled(f"{citation.name} is not proved, or is not in 'uses', so the proof cannot apply it.")
