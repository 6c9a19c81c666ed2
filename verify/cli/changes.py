"""What changed from one round of `verify run --watch` to the next, as lines for a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from verify.records import CheckResult, LemmaResult, Report
from verify.reporting.links import is_of_paper, link_checks, tally

from . import terminal
from .details import badge
from .findings import link_lines
from .rounds import Round, show_all
from .summary import count_lines, finding_lines


def changes(known: dict[tuple[str, str], CheckResult], done: Round) -> Iterator[str]:
    """Each check that is new or gone, or whose verdict or reason for not passing has changed.

    `known` is brought up to date. It keeps the checks of a file that cannot be loaded just now.
    """
    is_first, old, lines = not known, dict(known), list[str]()
    for key, lemma, check in _identified(done.report):
        before, known[key] = old.pop(key, None), check
        if not before or _gist(before) != _gist(check):
            lines += link_lines(check, done.folder) if check.link else _change(before, lemma, check)
    broken = {c.source.file for l in done.report.lemmas for c in l.checks if c.id == "load" and c.source}
    for key, check in old.items():
        if not (check.source and check.source.file in broken):
            del known[key]
            word = "loads again" if check.id == "load" else "gone"
            name = ", ".join(filter(None, (key[0], check.title, check.finding)))
            lines += [terminal.inline(f"{word}  {name}")] * (check.finding != "follows")
    if is_first:
        yield from show_all(done)
        return
    yield from ["", *(lines or ["No verdict changed."])]
    if others := tuple(lemma for lemma in done.report.lemmas if not is_of_paper(lemma)):
        yield from count_lines(Report(others))
    if links := link_checks(done.report.lemmas):
        yield f"{terminal.counted(len(links), 'link')}: {tally(links)}"


def _identified(report: Report) -> Iterator[tuple[tuple[str, str], LemmaResult, CheckResult]]:
    """A link of a paper is known by its text, since its id changes with its line."""
    for lemma in report.lemmas:
        seen = Counter[str]()
        for check in lemma.checks:
            name = f"{check.link.left}{check.link.sign}{check.link.right}" if check.link else check.id
            seen[name] += 1
            yield (lemma.id, f"{name}#{seen[name]}"), lemma, check


def _change(before: CheckResult | None, lemma: LemmaResult, check: CheckResult) -> list[str]:
    name, *details = finding_lines(lemma, check)
    heading = f"{badge(before.verdict) if before else 'new'} -> {badge(check.verdict)}{name}"
    return [heading] if check.status == "pass" else [heading, *details]


def _gist(check: CheckResult) -> object:
    if check.link:
        return check.finding, check.link.mend
    return check.verdict, check.erratum, check.status != "pass" and (check.witness, check.message)
