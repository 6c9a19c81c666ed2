"""Run one check of a lemma: read what its author wrote, and settle it as a claim, a form or a test."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, get_args

from verify.claims import ClaimError
from verify.records import CheckResult, ErratumKind, Figure, Severity

from .citing import Citation, Cited
from .deciding import Effort
from .derivations import attach_derivation
from .drafting import Draft
from .errors import LemmaError, reject_unknown
from .forms import FORMS, Constants, by_name
from .lemma import Check, Options
from .proofs import applies_checks, by_steps
from .settling import Settling
from .stating import stating
from .steps import every_step, written
from .writing import Writer, evaluated, several


def run(check: Check, effort: Effort) -> CheckResult:
    """Raises LemmaError on bad input, and whatever the author's own code raises."""
    _validate(check)
    try:
        return _run(check, effort)
    except ClaimError as error:
        raise LemmaError(str(error)).with_traceback(error.__traceback__) from None


def _run(check: Check, effort: Effort) -> CheckResult:
    assumed = _assumptions(check)
    result = replace(check.pending(), message="", assumptions=tuple(assumed), trusts=tuple(assumed))
    derivations = several(check.options.get("derivation"))
    if check.test:
        result = _test(result, check, Draft(check, assumed.values()), effort)
    elif check.show is not None:
        result = _claim(result, check, Draft(check, assumed.values()), effort)
        if result.verdict == "undecided" and effort.premises is None:
            return result
    elif derivations:
        result = replace(result, verdict="proved")  # unless one of their claims fails below
    else:
        raise LemmaError("there is nothing to check: give 'show', or put the check above a test with @")
    for derivation in derivations:
        result = attach_derivation(result, evaluated(derivation), effort)
    figures = [evaluated(figure) for figure in several(check.options.get("figure"))]
    if not all(isinstance(figure, Figure) for figure in figures):
        raise LemmaError("'figure' must be a function that returns plot(...)")
    return replace(result, figures=(*result.figures, *figures))


def _validate(check: Check) -> None:
    options: Mapping[str, Any] = check.options
    reject_unknown(options, Options.__annotations__, "argument")
    note, repairs = options.get("erratum"), options.get("repairs")
    is_claim = check.show is not None and not check.test
    faults = {
        "'erratum' is a sentence that says what is wrong": note is not None
        and not (note and isinstance(note, str)),
        "a correction cannot be an erratum": note and check.role == "correction",
        f"'kind' goes with 'erratum', and is one of {get_args(ErratumKind)}": "kind" in options
        and not (note and options["kind"] in get_args(ErratumKind)),
        f"'severity' goes with 'erratum', and is one of {get_args(Severity)}": "severity" in options
        and not (note and options["severity"] in get_args(Severity)),
        "'same_as' goes with 'erratum', and is a lemma's id or a check of this lemma": "same_as" in options
        and not (
            note and (isinstance(same := options["same_as"], str) or same in check.lemma.checks.values())
        ),
        "'repairs' goes with a correction, and is a check of this lemma": "repairs" in options
        and not (check.role == "correction" and repairs in check.lemma.checks.values()),
        "'form' and 'hints' go with 'show', and not with a test": {"form", "hints"} & {*options}
        and not is_claim,
        "'proof' goes with a plain claim, in place of 'hints'": "proof" in options
        and (not is_claim or {"form", "hints", "witness"} & {*options}),
        "'witness' goes with a plain claim": "witness" in options and (not is_claim or "form" in options),
        "'given' goes with 'show'; a test says compare(..., given=...)": "given" in options
        and check.show is None,
        "'let' maps names to their definitions": not isinstance(options.get("let", {}), Mapping),
    }
    for message, found in faults.items():
        if found:
            raise LemmaError(message)


def _assumptions(check: Check) -> dict[str, Any]:
    """Each named assumption, with the formulas that encode it, if any."""
    assuming = check.options.get("assuming", ())
    named = dict(assuming) if isinstance(assuming, Mapping) else dict.fromkeys(several(assuming), ())
    if not all(isinstance(name, str) for name in named):
        raise LemmaError("'assuming' names each assumption in words, and may map the names to formulas")
    return named


def _claim(result: CheckResult, check: Check, draft: Draft, effort: Effort) -> CheckResult:
    """The statement is fixed before anything that only helps to settle it is read."""
    form, aside = evaluated(check.options.get("form")), Writer()
    if "form" in check.options and not isinstance(form, FORMS):
        raise LemmaError(f"'form' must be Minimiser, Iterates, Exists or Constants, not {form!r:.60}")
    listed = several(check.options.get("hints"))
    citations = [Citation.of(hint, check) for hint in listed if isinstance(hint, Check | Mapping)]
    hints = [aside.text(hint) for hint in listed if not isinstance(hint, Check | Mapping)]
    witnesses = [by_name(values, aside, "witness") for values in several(check.options.get("witness"))]
    idea = form.idea(aside) if form else None
    steps = written(check.options.get("proof"), aside)
    if effort.premises is None and applies_checks(steps):
        return replace(result, verdict="undecided")
    further = [hints, witnesses, idea, [c.values for c in citations], [s.terms for s in every_step(steps)]]
    statement = draft.statement(form, _texts(further))
    if statement.constants and form and not isinstance(form, Constants):
        raise LemmaError(f"{type(form).__name__} does not go with constants or O(...): state their values")
    cited = Cited(effort.premises or (), result.assumptions)
    settling = Settling(statement, effort, statement.hints(hints), citations, cited)
    result = stating(result, statement)
    result = by_steps(result, settling, check, steps) if steps else settling.result(result, idea, witnesses)
    notes = [result.message, *statement.notes]
    if "e" in result.variables and "exp(1)" not in result.message:
        notes.append("Here e is a variable; write exp(1) for Euler's number.")
    return replace(result, message="\n".join(notes).strip())


def _texts(value: Any) -> Iterator[str]:
    """Every text in nested lists and tables, their keys too. A point needs its brackets to be read."""
    if isinstance(value, str):
        yield f"({value})"
    elif isinstance(value, list | tuple | dict):
        yield from (
            text for part in (value.items() if isinstance(value, dict) else value) for text in _texts(part)
        )


def _test(result: CheckResult, check: Check, draft: Draft, effort: Effort) -> CheckResult:
    from .testing.instances import run_test

    assert check.test
    if check.show is None:
        return run_test(result, check.test, effort.seed)
    statement = draft.statement(None, ())
    if statement.constants:  # no instance can refute that some constants exist
        raise LemmaError("a test's 'show' does not go with constants or O(...): state their values")
    return run_test(stating(result, statement), check.test, effort.seed, statement.claim)
