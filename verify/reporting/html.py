"""The HTML report: one file that needs no network, and reads without its script."""

from __future__ import annotations

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Iterable
from html import escape
from importlib.resources import files
from string import Template

from verify.claims.mathml import to_mathml

from . import content, tex_math
from . import document as doc
from .checks import Detail
from .formulas import Formula
from .gallery import Gallery
from .overview import FEW
from .survey import Survey
from .wrapping import wrapped

_DEEPEST_INDENT = 8
#: Characters. Later proofs are packed whole, so that the file hardly grows with them.
_OPEN_PROOFS = 100_000
_IN_ADDRESS = str.maketrans({sign: f"%{ord(sign):02X}" for sign in "%#&'<>\n"})
_SCRIPTS = ("folds.js", "keys.js", "search.js", "address.js")


def page(survey: Survey, gallery: Gallery) -> bytes:
    """UTF-8, encoded a block at a time: one bold letter would make a whole `str` four bytes a character."""
    writer = _Writer(gallery, linked=True)
    body = [writer.block(block).encode() for block in content.blocks(survey, Detail())]
    values = {
        "title": content.TITLE + (" (partial)" if survey.report.partial else ""),
        "style": _asset("page.css") + _asset("cards.css"),
        "script": "".join(map(_asset, _SCRIPTS)),
        "offered": "yes" if len(survey.report.lemmas) > FEW else "",
        "typeset": b64encode(gzip.compress(json.dumps([*writer.packed]).encode(), 5, mtime=0)).decode(),
        "sections": " ".join(writer.sections),
    }
    head, foot = (Template(half).substitute(values).encode() for half in _asset("page.html").split("$body"))
    return b"\n".join([head, *body, foot])


def embedded(card: doc.Card) -> str:
    """One card for another page to hold. It has no ids, since that page may hold it twice."""
    card.folded = False
    body = _Writer(Gallery(), linked=False).block(card)
    return f'<div class="verify"><style>{_asset("cards.css")}</style>{body}</div>'


def _asset(name: str) -> str:
    return (files(__package__) / "assets" / name).read_text(encoding="utf-8")


def _text(text: str) -> str:
    return escape(doc.printable(text))


def _typeset(formula: Formula) -> str:
    tree = formula.tree()
    return wrapped(to_mathml(tree, formula.beside, display=formula.display)) if tree else ""


class _Writer:
    def __init__(self, gallery: Gallery, linked: bool) -> None:
        self.gallery, self.linked = gallery, linked
        #: A link to each top-level section written so far.
        self.sections: list[str] = []
        #: Markup of folded detail, which is most of a report, with its number. The script unpacks it.
        self.packed: dict[str, int] = {}
        self.in_fold, self.room = False, _OPEN_PROOFS

    def line(self, line: doc.Line) -> str:
        return "".join(map(self.inline, line))

    def inline(self, part: doc.Inline) -> str:
        match part:
            case str():
                return _text(part)
            case Formula():
                return self.formula(part)
            case doc.Tex() if math := tex_math.to_mathml(part.text):
                return f'<span title="{_text(part.text)}">{wrapped(math)}</span>'
            case doc.Code():
                return f"<code>{_text(part.text)}</code>"
            case doc.Strong():
                return f"<strong>{_text(part.text)}</strong>"
            case doc.Grade():
                return f'<span class="grade {part.grade}">{_text(part.text)}</span>'
            case doc.Link():
                return f'<a href="#{part.anchor}">{_text(part.text)}</a>' if self.linked else _text(part.text)
        return f'<span class="badge {part.verdict}">{doc.MARKS[part.verdict]} {_text(part.text)}</span>'

    def formula(self, formula: Formula) -> str:
        """The source goes in `title`, where readers and the search can see how it was typed."""
        source, math = _text(formula.source), self.gallery.made(_typeset, formula)
        if math and self.in_fold:
            return f'<code data-m="{self.pack(math)}">{source}</code>'
        return f'<span title="{source}">{math}</span>' if math else f"<code>{source}</code>"

    def pack(self, markup: str) -> int:
        return self.packed.setdefault(markup, len(self.packed))

    def id(self, anchor: str) -> str:
        return f' id="{anchor}"' if anchor and self.linked else ""

    def blocks(self, blocks: Iterable[doc.Block]) -> str:
        return "\n".join(map(self.block, blocks))

    def block(self, block: doc.Block) -> str:
        line = self.line
        match block:
            case doc.Heading(level, text, anchor):
                if level > 2:
                    return f"<h{level}{self.id(anchor)}>{_text(text)}</h{level}>"
                self.sections.append(self.inline(doc.Link(text.split()[0], anchor)))
                return f"</section>\n<section{self.id(anchor)}><h2>{_text(text)}</h2>"
            case doc.Paragraph(words, style):
                return f'<p class="{style}">{line(words)}</p>' if style else f"<p>{line(words)}</p>"
            case doc.Verbatim(text):
                return f"<pre>{_text(text)}</pre>"
            case doc.Facts(rows):
                return self.facts(rows)
            case doc.Items(lines):
                return f"<ul>{''.join(f'<li>{line(item)}</li>' for item in lines)}</ul>"
            case doc.Steps(lines):
                return self.steps(lines)
            case doc.Fold(title, blocks):
                return f"<details><summary>{line(title)}</summary>{self.folded(blocks)}</details>"
            case doc.Columns(columns):
                parts = (f'<div class="{v}"><b>{_text(t)}</b>{self.blocks(b)}</div>' for v, t, b in columns)
                return f'<div class="columns">{"".join(parts)}</div>'
            case doc.Table():
                return self.table(block)
            case doc.Card():
                return self.card(block)
        return self.picture(block)

    def steps(self, lines: Iterable[tuple[int, doc.Line]]) -> str:
        items = (
            f'<li style="--depth:{min(depth, _DEEPEST_INDENT)}">{self.line(s)}</li>' for depth, s in lines
        )
        proof = f"<ol>{''.join(items)}</ol>"
        self.room -= len(proof)
        if self.room >= 0 or not self.in_fold:
            return proof
        return f'<p data-m="{self.pack(proof)}"><noscript>Turn scripts on, or see report.json.</noscript></p>'

    def folded(self, blocks: Iterable[doc.Block]) -> str:
        before, self.in_fold = self.in_fold, self.linked
        body, self.in_fold = self.blocks(blocks), before
        return body

    def facts(self, rows: Iterable[tuple[str, doc.Line]]) -> str:
        parts, previous = [], ""
        for label, line in rows:
            parts.append(
                (f"<dt>{_text(label)}</dt>" if label != previous else "") + f"<dd>{self.line(line)}</dd>"
            )
            previous = label
        return f"<dl>{''.join(parts)}</dl>" if parts else ""

    def table(self, table: doc.Table) -> str:
        header = "".join(f"<th>{_text(title)}</th>" for title in table.header)
        rows = "\n".join(
            f'<tr data-about="{about}">{"".join(f"<td>{self.line(cell)}</td>" for cell in cells)}</tr>'
            for about, cells in table.rows
        )
        return f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"

    def card(self, card: doc.Card) -> str:
        title, body = self.line(card.title), (self.folded if card.folded else self.blocks)(card.blocks)
        start = f'class="{card.kind} {card.verdict}"{self.id(card.anchor)}'
        if card.kind == "check":
            return (
                f"<details {start}{'' if card.folded else ' open'}><summary>{title}</summary>{body}</details>"
            )
        if card.kind == "erratum":
            return f'<article {start} data-about="{" ".join(card.about)}"><h4>{title}</h4>{body}</article>'
        link = f' <a class="self" href="#{card.anchor}" aria-label="Link to this result">#</a>' * self.linked
        start += f' data-tags="{" ".join(card.tags)}" data-paper="{_text(card.paper)}"'
        return f"<article {start}><h4>{title}{link}</h4>{body}</article>"

    def picture(self, picture: doc.Picture) -> str:
        svg, title = self.gallery.svg(picture), _text(picture.title)
        if isinstance(picture.content, str):
            return f'<figure class="graph"><figcaption>{title}</figcaption><div>{svg}</div></figure>'
        sides = re.findall(r' (width|height)="([\d.]+)pt"', svg)[:2]
        size = "".join(f' {side}="{round(float(points) * 4 / 3)}"' for side, points in sides)
        source = f"data:image/svg+xml,{svg.translate(_IN_ADDRESS)}"
        image = f"""<img loading="lazy" alt="{title}"{size} src='{source}'>"""
        return f"<figure>{image}<figcaption>{self.line(picture.caption)}</figcaption></figure>"
