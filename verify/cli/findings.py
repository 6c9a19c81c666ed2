"""What was found in a paper's source, as `file:line:` lines that editors can jump to."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import click

from verify.records import CheckResult, Place, Report
from verify.reporting.links import SLIPS, link_checks, tally, unlocking

from .terminal import counted, inline

_COLOURS = {"false": "red", "suspect": "red", "error": "magenta", "follows": "green"}
_LISTED = 40  # links of one finding that is not a slip; the report has them all
_WIDTH = 400
_QUIET = 5  # seconds before a long run says what it has found so far


def folder_of(targets: Sequence[str]) -> str:
    """What to put before a file's name, so that it opens from the working folder."""
    mains = {target.partition(".tex::")[0] for target in targets if ".tex" in target.lower()}
    folders = {os.path.dirname(main) for main in mains}
    return folders.pop() if len(folders) == 1 else ""


def folder_for(lemma: str, folder: str) -> str:
    """Beside other sources, a lemma's id begins with the path of its own."""
    main, marker, rest = lemma.partition(".tex")
    return os.path.dirname(main) if marker and (not rest or rest[:2] == "::") and "/" in main else folder


def _line(check: CheckResult, folder: str, text: str) -> str:
    assert check.source
    word, place = (
        check.finding or check.verdict,
        f"{os.path.join(folder, check.source.file)}:{check.source.line}",
    )
    return f"{inline(place)}: {click.style(word, fg=_COLOURS.get(word, 'yellow'), bold=True)}: {_cut(text)}"


def _cut(text: str) -> str:
    return inline(text if len(text) <= _WIDTH else f"{text[:_WIDTH]} ...")


def _slip(check: CheckResult, folder: str) -> Iterator[str]:
    assert check.link
    yield _line(check, folder, check.link.mend or "no small edit mends it")
    yield f"    read as {_cut(check.link.read_as)}"
    yield f"    {_cut(check.link.point)}"


def link_lines(check: CheckResult, folder: str) -> list[str]:
    assert check.link
    text = check.link.read_as if check.finding == "follows" else check.message
    return list(_slip(check, folder)) if check.finding in SLIPS else [_line(check, folder, text)]


def _moved(check: CheckResult, folder: str) -> CheckResult:
    assert check.source
    source = Place(os.path.join(folder, check.source.file), check.source.line)
    return replace(check, id=os.path.join(folder, check.id), source=source)


def paper_lines(report: Report, folder: str) -> Iterator[str]:
    checks = sorted(
        (_moved(c, folder_for(lemma.id, folder)) for lemma in report.lemmas for c in link_checks([lemma])),
        key=lambda check: (check.source.file, check.source.line) if check.source else ("", 0),
    )
    for finding in SLIPS:
        yield from (line for check in checks if check.finding == finding for line in _slip(check, ""))
    for lemma in report.lemmas:
        errors = (check for check in lemma.checks if check.verdict == "error" and check.source)
        yield from (_line(check, folder_for(lemma.id, folder), check.message) for check in errors)
    for finding in ("needs context", "unread", "open"):
        found = [check for check in checks if check.finding == finding and check.message != "not run"]
        yield from (_line(check, "", check.message) for check in found[:_LISTED])
        yield from [f"... and {len(found) - _LISTED:,} more in the report"] * (len(found) > _LISTED)
    yield ""
    yield click.style(f"{counted(len(checks), 'link')}: {tally(checks)}", bold=True)
    if lines := unlocking(checks):
        yield "These lines, where they are true, would settle the most links:"
        yield from (
            f"  {_cut(line)}   ({counted(count, 'link')}, first at {inline(at)})" for line, count, at in lines
        )
    if report.partial:
        left = counted(sum(check.message == "not run" for check in checks), "link")
        yield click.style(f"Interrupted: the report is partial, with {left} not checked.", bold=True)


def announcer(folder: str) -> Callable[[CheckResult], None]:
    """Once a run has taken a while, it tells standard error of each slip, and now and then of the counts."""
    start = last = time.monotonic()
    seen, slips = list[CheckResult](), list[CheckResult]()

    def announce(check: CheckResult) -> None:
        nonlocal last
        seen.append(check)
        slips.extend([check] * (check.finding in SLIPS))
        now = time.monotonic()
        while slips and now - start > _QUIET:
            click.echo(next(_slip(slips.pop(0), folder)), err=True)
        if now - last > (_QUIET if last == start else 6 * _QUIET):
            last = now
            click.echo(f"So far: {tally(seen)}", err=True)

    return announce
