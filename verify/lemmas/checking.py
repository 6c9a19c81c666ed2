"""Run one check of a lemma: read what its author wrote, and settle it as a claim, a form or a test."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, get_args

from verify.claims import Claim, Expr
from verify.claims.expr import all_of, variables_of
from verify.kernel import Witness
from verify.records import CheckResult, ClaimText, ErratumKind, Figure, Severity

from .abstract import Abstraction
from .claim_files import reject_unknown
from .deciding import Effort, decided, stating
from .errors import LemmaError
from .forms import Constants, Exists, Iterates, Minimiser, texts, values_by_name
from .lemma import Check, Options
from .notation import applies_functions
from .obligations import attach_derivation, settle_form
from .oracles import queried_run
from .scope import Scope, evaluated, several

INTERPOLATION = "some function of the declared class has these values and gradients (interpolation theorem)"


def run(check: Check, effort: Effort) -> CheckResult:
    """Raises LemmaError or ClaimError on bad input, and whatever the author's own code raises."""
    _validate(check)
    scope, assumed = Scope(check.lemma, check.options), tuple(_assumptions(check))
    result = replace(check.pending(), message="", assumptions=assumed, trusts=assumed)
    derivations = several(check.options.get("derivation"))
    if "form" in check.options:
        result = _form(result, check, scope, effort)
    elif check.test:
        result = _test(result, check, scope, effort)
    elif check.show is not None:
        result = _claim(result, check, scope, effort)
    elif derivations:
        result = replace(result, verdict="proved")  # unless one of their claims fails below
    else:
        raise LemmaError("there is nothing to check: give 'show', or put the check above a test with @")
    for derivation in derivations:
        result = attach_derivation(result, evaluated(derivation), effort)
    figures = [evaluated(figure) for figure in several(check.options.get("figure"))]
    if not all(isinstance(figure, Figure) for figure in figures):
        raise LemmaError("'figure' must be a function that returns plot(...)")
    return replace(result, definitions=tuple(scope.used), figures=(*result.figures, *figures))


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


def _written(check: Check, scope: Scope) -> tuple[list[str], list[str]]:
    """The hypotheses and the parts of the conclusion, as text."""
    given = [check.lemma.given, check.options.get("given"), *_assumptions(check).values()]
    show = several(check.show)
    if not show:
        raise LemmaError("'show' is empty")
    if len(show) == 1 and isinstance(whole := show[0], Claim):
        given, show = [*given, whole.given], [whole.show]
    return [scope.text(part) for parts in given for part in several(parts)], list(map(scope.text, show))


def _read(check: Check, scope: Scope) -> tuple[Claim, list[Expr], ClaimText]:
    """The claim and its hints, which may still apply abstract functions, and the claim as written."""
    given, show = _written(check, scope)
    hypotheses, conclusion = scope.formulas(given, "given"), all_of(scope.formulas(show, "show"))
    hints = scope.formulas(check.options.get("hints"), "hints")
    claim = Claim(tuple(hypotheses), conclusion).assuming(*scope.implied_hypotheses())
    joined = show[0] if len(show) == 1 else " and ".join(f"({part})" for part in show)
    sorts = (tuple(v.value for v in claim.variables if v.op == sort) for sort in ("int", "vec"))
    return claim, hints, ClaimText(joined, tuple(dict.fromkeys(given + scope.implied)), *sorts)


def _stored(claim: Claim, scope: Scope) -> Claim:
    """The claim read back from its text, so that what is decided is exactly what a report holds."""
    parts, used = claim.to_json(), {v.value for v in claim.variables}
    integers, vectors = used.intersection(scope.integers), used.intersection(scope.vectors + parts["vectors"])
    return Claim.read(parts["show"], parts["given"], integers, vectors)


def _claim(result: CheckResult, check: Check, scope: Scope, effort: Effort) -> CheckResult:
    claim, hints, written = _read(check, scope)
    functions = Abstraction(scope, [*claim.formulas, *hints])
    given = list(map(functions.plain, claim.given))
    show, hints = functions.plain(claim.show), list(map(functions.plain, hints))
    implied = list(map(functions.plain, scope.implied_hypotheses()))
    claim = _stored(Claim((), show).assuming(*given, *implied, *functions.hypotheses(given + implied)), scope)
    witnesses = [_witness(values, claim, scope) for values in several(check.options.get("witness"))]
    result = decided(result, claim, effort, _sorted_like(hints, claim), witnesses)
    result = replace(result, written=written if scope.used else None)
    if result.verdict != "refuted" or not functions.functions:
        return result
    if functions.is_exact:
        return replace(result, trusts=(*result.trusts, INTERPOLATION))
    message = "The claim does not follow from the class's inequalities, but no function may meet them at the "
    return replace(
        result, verdict="undecided", witness=None, sides="", message=f"{message}point found: {result.sides}"
    )


def _sorted_like(hints: Sequence[Expr], claim: Claim) -> list[Expr]:
    """The hints over the claim's own variables."""
    own = {v.value: v for v in claim.variables}
    for v in variables_of(hints):
        if v.value not in own:
            raise LemmaError(f"in 'hints': {v} does not occur in the claim")
    return [hint.substitute({v: own[v.value] for v in hint.variables}) for hint in hints]


def _witness(values: Any, claim: Claim, scope: Scope) -> Witness:
    found = values_by_name(scope, values, "witness")
    return {
        v.value: found[v.value] if v.is_vector else found[v.value][0]
        for v in claim.variables
        if v.value in found
    }


def _form(result: CheckResult, check: Check, scope: Scope, effort: Effort) -> CheckResult:
    form = evaluated(check.options["form"])
    if not isinstance(form, Minimiser | Iterates | Exists | Constants):
        raise LemmaError(f"'form' must be Minimiser, Iterates, Exists or Constants, not {form!r:.60}")
    if isinstance(form, Iterates) and form.time:
        scope.integers.append(form.time)
    claim, hints, written = _read(check, scope)
    if isinstance(form, Iterates) and any(map(applies_functions, [*claim.formulas, *form.parts(scope)])):
        data, claim = queried_run(form, scope, claim)
    else:
        data = form.data(scope)
        claim = claim.assuming(*scope.implied_hypotheses())
    show, *given = texts([claim.show, *claim.given])
    data |= {"given": given, "show": show}
    data |= {"integers": sorted({*scope.integers}), "vectors": sorted({*scope.vectors})}
    result = replace(result, written=written if scope.used else None)
    return settle_form(result, form.rule, data, effort, hints)


def _test(result: CheckResult, check: Check, scope: Scope, effort: Effort) -> CheckResult:
    from .testing.instances import run_test

    assert check.test
    if check.show is None:
        return run_test(result, check.test, effort.seed)
    claim, _, written = _read(check, scope)
    texts(claim.formulas)
    claim = _stored(claim, scope)
    result = replace(stating(result, claim), written=written if scope.used else None)
    return run_test(result, check.test, effort.seed, claim)
