"""The Markdown report, for GitHub. It holds no timing, date or version, so a rerun leaves it unchanged."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from verify.claims.latex import to_latex

from . import content
from . import document as doc
from .checks import Detail
from .formulas import Formula
from .gallery import Gallery
from .survey import Survey

_DETAIL = Detail(steps=5, full=False, reproducible=True)
#: GitHub gives up on a page with very much mathematics. Past this many TeX groups, formulas are code.
MAX_GROUPS = 1900
_MAX_GROUPS_IN_ONE = 200
#: Formulas in proofs are cut to this length.
_LONGEST_STEP = 120

_MARKUP = re.compile(r"[\\`*\[\]|~#]|(?<![^\W_])_|_(?![^\W_])|(?<=www)\.|!$")
_LIST_MARKER = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?= |$))")
#: GitHub looks for mathematics, emoji and addresses after it has undone backslashes, but not across tags.
_LATE_MARKUP = re.compile(r"[$@]|:(?=//|[\w+\\-]+:)")
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_SPACE = re.compile(r"[ \t\n\u2028\u2029]+")


def page(survey: Survey, gallery: Gallery) -> tuple[str, dict[str, doc.Picture]]:
    """The text, and the pictures that it links to by relative path."""
    writer = _Writer(gallery)
    return f"# {content.TITLE}\n\n{writer.blocks(content.blocks(survey, _DETAIL))}\n", writer.pictures


def _one_line(text: str) -> str:
    return _SPACE.sub(" ", doc.printable(text))


@lru_cache(maxsize=4096)
def _text(text: str) -> str:
    escaped = _MARKUP.sub(r"\\\g<0>", _one_line(text)).translate(_ENTITIES)
    return _LATE_MARKUP.sub(r"<span>\g<0></span>", escaped)


def _fence(text: str, shortest: int) -> str:
    return "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    text = _one_line(text).strip()
    return f"{_fence(text, 1)} {text} {_fence(text, 1)}" if "`" in text else f"`{text or ' '}`"


def _anchor(anchor: str) -> str:
    return f'<a id="{anchor}"></a>' if anchor else ""


def _typeset(formula: Formula) -> str:
    return to_latex(tree, formula.beside) if (tree := formula.tree()) else ""


class _Writer:
    def __init__(self, gallery: Gallery) -> None:
        self.gallery = gallery
        self.pictures: dict[str, doc.Picture] = {}
        self.groups_left = MAX_GROUPS
        #: In folded detail formulas are code, which leaves the page's allowance to the statements.
        self.in_detail = False

    def line(self, line: doc.Line) -> str:
        return _LIST_MARKER.sub(r"\1\\\2", "".join(map(self.inline, line)).strip())

    def inline(self, part: doc.Inline) -> str:
        match part:
            case str():
                return _text(part).replace("\u2003", " ").replace("\xa0", " ")
            case Formula():
                return self.formula(part)
            case doc.Code():
                return _code(part.text)
            case doc.Strong() | doc.Grade():
                return f"**{_text(part.text)}**"
            case doc.Link():
                return f"[{_text(part.text)}](#{part.anchor})"
        return f"**{doc.MARKS[part.verdict]} {_text(part.text)}**"

    def formula(self, formula: Formula) -> str:
        if self.groups_left > 0 and not self.in_detail and (source := self.gallery.made(_typeset, formula)):
            groups = source.count("{")
            if groups <= _MAX_GROUPS_IN_ONE:
                self.groups_left -= groups + formula.display
                if self.groups_left >= 0:
                    return f"$`{source}`$"
        return _code(formula.source)

    def blocks(self, blocks: Iterable[doc.Block], is_detail: bool = False) -> str:
        before, self.in_detail = self.in_detail, self.in_detail or is_detail
        text = "\n\n".join(filter(None, map(self.block, blocks)))
        self.in_detail = before
        return text

    def block(self, block: doc.Block) -> str:
        line = self.line
        match block:
            case doc.Heading(level, text, anchor):
                return f"{'#' * level} {_anchor(anchor)}{_text(text)}"
            case doc.Paragraph(words, style):
                return ("> " if style == "warning" else "") + line(words)
            case doc.Verbatim(text):
                text = doc.printable(text)
                return f"{_fence(text, 3)}text\n{text}\n{_fence(text, 3)}"
            case doc.Facts(rows):
                return "\n".join(f"- {_text(label)}: {line(words)}" for label, words in rows)
            case doc.Items(lines):
                return "\n".join(f"- {line(item)}" for item in lines)
            case doc.Steps(lines):
                return "\n".join(f"1. {'· ' * depth}{line(_abridged(step))}" for depth, step in lines)
            case doc.Fold(title, blocks):
                return self.fold(title, blocks)
            case doc.Columns(columns):
                titled = ([doc.Paragraph([doc.Strong(t)] if t else []), *body] for _, t, body in columns)
                return "\n\n".join(map(self.blocks, titled))
            case doc.Table(header, rows):
                table = [header, ["---"] * len(header), *(map(line, cells) for _, cells in rows)]
                return "\n".join(f"| {' | '.join(cells)} |" for cells in table)
            case doc.Card():
                return self.card(block)
        path = f"figures/{block.name}.svg"
        self.pictures[path] = block
        return f"![{_text(block.title)}]({path})\n\n{line(block.caption)}".strip()

    def card(self, card: doc.Card) -> str:
        title, body = self.line(card.title), self.blocks(card.blocks, card.folded)
        if card.folded:
            return f"{title}\n\n{body}" if "\n" in body else f"{title}<br>{body}"
        return f"{'' if card.kind == 'check' else '#### '}{_anchor(card.anchor)}{title}\n\n{body}".strip()

    def fold(self, title: doc.Line, blocks: Iterable[doc.Block]) -> str:
        """Markdown is not read inside `<summary>`, so the title is plain HTML."""
        words = "".join(
            p if isinstance(p, str) else p.source if isinstance(p, Formula) else p.text for p in title
        )
        summary = _LATE_MARKUP.sub(r"<span>\g<0></span>", _one_line(words).translate(_ENTITIES))
        return f"<details><summary>{summary}</summary>\n\n{self.blocks(blocks, True)}\n\n</details>"


def _abridged(step: doc.Line) -> doc.Line:
    def cut(text: str) -> str:
        return text if len(text) <= _LONGEST_STEP else text[:_LONGEST_STEP] + " …"

    return [
        doc.Code(cut(p.source)) if isinstance(p, Formula) else cut(p) if isinstance(p, str) else p
        for p in step
    ]
