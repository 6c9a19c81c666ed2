"""One check or one lemma in full, as lines for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import click

from verify.records import (
    CheckResult,
    ClaimText,
    LemmaResult,
    Obligation,
    ProofLine,
    Trial,
    sentences,
    witnesses,
)
from verify.running.answers import Constant

from .terminal import block, counted, inline

_COLOURS = {"proved": "green", "tested": "cyan", "refuted": "red", "undecided": "yellow", "error": "magenta"}
_LABEL = 16  # columns


def badge(verdict: str, width: int = 0) -> str:
    return click.style(verdict.ljust(width), fg=_COLOURS[verdict], bold=True)


def verdict_of(check: CheckResult) -> str:
    assuming = check.assumptions and check.status == "pass"
    return badge(check.verdict) + (f", assuming {inline('; '.join(check.assumptions))}" if assuming else "")


def point(witness: Mapping[str, Any]) -> str:
    return ", ".join(map(" = ".join, witnesses.assignments(witness))) or "(the claim has no variables)"


def _counterexample(witness: Mapping[str, Any]) -> list[str]:
    values, grids = witnesses.laid_out(witness)
    return [", ".join(map(" = ".join, values)), *map(str, grids)] if grids else [point(witness)]


def lemma_lines(lemma: LemmaResult) -> Iterator[str]:
    title = f" ({inline(lemma.title)})" if lemma.title not in ("", lemma.id) else ""
    verdict = badge(lemma.verdict) if lemma.is_checked else "statement not checked"
    yield f"{click.style(inline(lemma.id), bold=True)}{title}: {verdict}"
    if lemma.statement:
        yield block(lemma.statement, "  ")
    yield from _field("Source", lemma.source)
    yield from _field("Uses", ", ".join(lemma.uses))
    yield from _field("Typos", *lemma.typos)
    for check in lemma.checks:
        kind = f"{check.role}, special case" if check.special_case else check.role
        yield f"\n{kind}: {inline(check.title or check.id)}: {verdict_of(check)}"
        yield from check_lines(check)


def constant_lines(found: Constant) -> Iterator[str]:
    name = inline(found.name)
    if found.exact:
        attained = found.proved and found.proved.at == f"{found.name} = {found.exact}"
        yield f"best {name} = {inline(found.exact)}" + ("" if attained else " (not attained)")
    elif found.proved and found.refuted:
        ends = (inline(end.at.partition(" = ")[2]) for end in (found.proved, found.refuted))
        yield f"best {name} is between {' and '.join(ends)}"
    else:
        missing = "refuted" if found.proved else "proved" if found.refuted else "decided"
        yield f"{badge('undecided')}: the claim was not {missing} for any {name} that was tried"
    for end in filter(None, (found.proved, found.refuted)):
        yield f"\n{verdict_of(end.check)} for {inline(end.at)}"
        yield from check_lines(end.check)


def check_lines(check: CheckResult) -> Iterator[str]:
    """Everything but the verdict."""
    yield from _field("Erratum", f"{check.erratum_kind}: {check.erratum_note}" if check.erratum else "")
    yield from _field("Repairs", check.repairs)
    yield from _field("Reading", check.reading)
    if claim := check.claim:
        yield from _field("Variables", _variables(check.variables, claim))
        yield from _field("Definitions", *sentences.notation(claim))
        yield from _field("Given", *(() if claim.form else claim.given))
        yield from _field("States", *sentences.stated(claim)) if claim.form else _field("Show", claim.show)
    yield from _field("Not rechecked", *check.remarks)
    yield from _field("Constants", point(check.constants) if check.constants else "")
    for derivation in check.derivations:
        yield from _field("Derivation", derivation.title, *derivation.lines)
        yield from _obligations(derivation.obligations)
    yield from _field("Proof", *_steps(check.outline))
    if check.verdict == "undecided" or any(hint.verdict == "refuted" for hint in check.hints):
        statuses = (f"{n}. {h.verdict}, {h.seconds:.1f} s: {h.text}" for n, h in enumerate(check.hints, 1))
        yield from _field("Hints", *statuses)
    if check.witness is not None:
        yield from _field("Counterexample", *_counterexample(check.witness), check.sides)
    if check.trial:
        yield from _field("Tested on", *_trial(check.trial))
    yield from _field("Figures", *(figure.title for figure in check.figures))
    yield from _field("Not needed", ", ".join(check.unused))
    yield from _field("Applies", ", ".join(check.applies))
    yield from _field("Trusts", ", ".join(check.trusts))
    message = check.message.replace(check.sides, "", 1).lstrip(" \n.") if check.sides else check.message
    yield from _field("Cause" if check.verdict == "error" else "Note", message)


def _field(label: str, *texts: str) -> Iterator[str]:
    if text := "\n".join(filter(None, texts)):
        yield f"  {click.style(label.ljust(_LABEL), dim=True)}{block(text, ' ' * (_LABEL + 2))[_LABEL + 2 :]}"


def _variables(names: Sequence[str], claim: ClaimText) -> str:
    sorts = sentences.sorts(names, claim)
    return "; ".join(f"{', '.join(group)} ({sort})" for sort, group in sorts.items() if group) or "none"


def _sentence(claim: ClaimText) -> str:
    return f"if {', '.join(claim.given)}, then {claim.show}" if claim.given else claim.show


def _obligations(obligations: Sequence[Obligation]) -> Iterator[str]:
    for part in obligations:
        heading = f"{part.title}: {part.verdict}"
        yield from _field("Needs", heading, _sentence(part.claim), *_steps(part.outline), part.message)


def _steps(outline: Sequence[ProofLine]) -> Iterator[str]:
    for number, line in enumerate(outline, 1):
        label = f"{f'({number})':<{len(str(len(outline))) + 3}}{'  ' * line.depth}"
        reason, given = line.reason.replace("`", ""), ", ".join(line.given)
        if line.show:
            yield f"{label}{given and f'Given {given}: '}{line.show}"
            yield f"{' ' * len(label)}  {reason}"
        else:
            yield f"{label}{reason}{sentences.before_assumptions(line)}{given}."


def _trial(trial: Trial) -> Iterator[str]:
    skipped = f" ({trial.skipped:,} more did not meet the hypotheses)" if trial.skipped else ""
    yield counted(trial.instances, "instance") + skipped
    yield trial.smallest_slack and f"smallest slack: {trial.smallest_slack}"
    yield trial.smallest_rejected and f"smallest change rejected: {trial.smallest_rejected}"
