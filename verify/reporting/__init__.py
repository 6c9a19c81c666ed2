"""Reports, made from the stored results alone: nothing here proves, searches or imports a lemma.

`content` says once what a report holds, as a `document` tree, and each format has one writer.
"""

from __future__ import annotations

import json

from verify.records import CheckResult, LemmaResult, Report

from . import html, junit, latex, markdown
from .content import check_card, lemma_card
from .gallery import Gallery
from .survey import Survey

__all__ = ["FORMATS", "Gallery", "files", "fragment", "render"]

FORMATS = ("html", "md", "latex", "junit")


def render(report: Report, format: str) -> str:
    """The report in one of `FORMATS`. The Markdown links to the figures that `files` returns."""
    match format:
        case "html":
            return html.page(Survey(report), Gallery()).decode()
        case "md":
            return markdown.page(Survey(report), Gallery())[0]
        case "latex":
            return latex.appendix(Survey(report))
        case "junit":
            return junit.suites(report)
    raise ValueError(f"there is no format {format!r}: choose one of {', '.join(FORMATS)}")


def files(report: Report, gallery: Gallery | None = None) -> dict[str, bytes]:
    """What a run writes, by relative path: the figures, report.json, report.md and report.html."""
    survey, gallery = Survey(report), gallery or Gallery()
    text, linked = markdown.page(survey, gallery)
    return {
        **{path: gallery.svg(picture).encode() for path, picture in linked.items()},
        "report.json": json.dumps(report.to_json()).encode() + b"\n",
        "report.md": text.encode(),
        "report.html": html.page(survey, gallery),
    }


def fragment(record: CheckResult | LemmaResult) -> str:
    """One check or one lemma as typeset HTML for a notebook: no script, and styles that stay inside it."""
    if isinstance(record, CheckResult):
        return html.embedded(check_card(LemmaResult("", checks=(record,)), record))
    return html.embedded(lemma_card(record))
