"""Findings as annotations on their source lines, in the workflow commands of GitHub Actions."""

from __future__ import annotations

import os
import uuid
from collections.abc import Iterable, Iterator
from pathlib import Path

from verify.records import CheckResult, Report

from .details import point
from .findings import folder_for

#: By a check's exit code, most urgent first: GitHub shows only the first ten of each level.
_LEVELS = {1: "error", 2: "error", 3: "warning", 0: "notice"}
_TEXT = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _TEXT | str.maketrans({":": "%3A", ",": "%2C"})


def annotated(lines: Iterable[str], report: Report, strict: bool, folder: str = "") -> Iterator[str]:
    """In GitHub Actions, the lines as text that can give no command, and then the annotations.

    The places of a LaTeX source's links are relative to its `folder`.
    """
    if os.environ.get("GITHUB_ACTIONS") != "true":
        yield from lines
        return
    token = uuid.uuid4().hex
    yield from (f"::stop-commands::{token}", *lines, f"::{token}::")
    findings = [(l.id, c) for l in report.lemmas for c in l.checks if c.exit_code(strict=True)]
    for code, level in _LEVELS.items():
        yield from (
            _command(level, *finding, folder) for finding in findings if finding[1].exit_code(strict) == code
        )


def _command(level: str, lemma: str, check: CheckResult, folder: str) -> str:
    title = f"{check.finding or check.verdict}{' (a declared erratum)' * check.erratum}: {lemma}"
    properties = {"title": title}
    if check.source:
        file, root = (
            Path(
                folder_for(lemma, folder) if check.source.file.endswith(".tex") else "", check.source.file
            ).absolute(),
            Path(os.environ.get("GITHUB_WORKSPACE", ".")).resolve(),
        )
        name = file.relative_to(root).as_posix() if file.is_relative_to(root) else check.source.file
        properties = {"file": name, "line": str(check.source.line), "title": title}
    at = f"At {point(check.witness)}" if check.witness else ""
    parts = (check.title, check.erratum_note, at, check.sides or check.message)
    if link := check.link:
        read = f"Read as {link.read_as}" * bool(link.read_as)
        parts = (link.mend, check.message, read, "\n".join(filter(None, (link.point, *link.settle))))
    text = "\n".join(filter(None, parts))[:2000] or title
    listed = ",".join(f"{key}={value.translate(_PROPERTY)}" for key, value in properties.items())
    return f"::{level} {listed}::{text.translate(_TEXT)}"
