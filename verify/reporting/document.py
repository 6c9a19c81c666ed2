"""A report as a tree that knows no format. Every `str` in it is plain text, which the writers escape."""

from __future__ import annotations

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from verify.records import Figure, Verdict

from .formulas import Formula

#: Verdicts can be told apart without colour.
MARKS: dict[Verdict, str] = {"proved": "✓", "tested": "≈", "refuted": "✗", "undecided": "?", "error": "!"}

#: Control characters, which XML forbids, and those that reverse the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


@dataclass(slots=True)
class Code:
    text: str


class Tex(Code):
    """An author's own LaTeX, which only HTML typesets."""


@dataclass(slots=True)
class Strong:
    text: str


@dataclass(slots=True)
class Link:
    text: str
    anchor: str


@dataclass(slots=True)
class Badge:
    verdict: Verdict
    text: str


@dataclass(slots=True)
class Grade:
    """The weight of an error, in its finder's judgement."""

    grade: str
    text: str


Inline = str | Code | Strong | Link | Badge | Grade | Formula
Line = Sequence[Inline]


@dataclass(slots=True)
class Heading:
    level: int
    text: str
    anchor: str = ""


@dataclass(slots=True)
class Paragraph:
    line: Line
    #: "" for body text, "aside" or "warning".
    style: str = ""


@dataclass(slots=True)
class Verbatim:
    text: str


@dataclass(slots=True)
class Facts:
    """Labelled lines."""

    rows: Sequence[tuple[str, Line]]


@dataclass(slots=True)
class Items:
    lines: Sequence[Line]


@dataclass(slots=True)
class Steps:
    """Lines of a proof, each with its depth of nesting."""

    lines: Sequence[tuple[int, Line]]


@dataclass(slots=True)
class Table:
    header: Sequence[str]
    #: The anchor of the lemma that a row is about, and its cells.
    rows: Iterable[tuple[str, Sequence[Line]]]


@dataclass(slots=True)
class Fold:
    """Detail that a reader opens on demand."""

    title: Line
    blocks: Sequence[Block]


@dataclass(slots=True)
class Columns:
    """Side by side where there is room. Each column has a verdict for its colour, a title and a body."""

    columns: Sequence[tuple[Verdict, str, Sequence[Block]]]


@dataclass(slots=True)
class Card:
    """A `lemma`, a `check` or an `erratum`."""

    kind: str
    verdict: Verdict
    title: Line
    blocks: Sequence[Block]
    anchor: str = ""
    #: What the filter can select a lemma by.
    tags: Sequence[str] = ()
    #: For an erratum, the anchors of the lemmas that have it.
    about: Sequence[str] = ()
    folded: bool = False
    #: For a lemma in a report on several papers, the short name of its own.
    paper: str = ""


@dataclass(slots=True)
class Picture:
    """A plot still to be drawn, or a finished SVG drawing. `name` is safe as a file name."""

    name: str
    title: str
    content: Figure | str
    caption: Line = ()


Block = Heading | Paragraph | Verbatim | Facts | Items | Steps | Table | Fold | Columns | Card | Picture


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def slug(name: str) -> str:
    """A form of `name` that is safe in links and file names, and differs for different names."""
    safe = "-".join(re.findall(r"[a-z0-9_]+(?:\.[a-z0-9_]+)*", name.lower()))[:80]
    return safe if safe == name else f"{safe}-{hashlib.sha256(ascii(name).encode()).hexdigest()[:10]}"


def joined(lines: Iterable[Line], separator: str = ", ") -> list[Inline]:
    return [part for line in lines for part in (separator, *line)][1:]


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
