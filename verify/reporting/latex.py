r"""The LaTeX appendix: one ASCII file that compiles alone, or goes into a paper with \input."""

from __future__ import annotations

from collections.abc import Iterable
from importlib.resources import files

from verify.claims.latex import latex_pieces

from . import content
from . import document as doc
from .checks import Detail
from .formulas import Formula
from .survey import Survey
from .tex_text import ascii_math, escape

_DETAIL = Detail(steps=12, full=False, graph=False)
#: A piece that cannot be broken is shrunk to fit the line. Past this length it would be too small to read.
_LONGEST_PIECE = 900
_DEEPEST_INDENT = 6


def appendix(survey: Survey) -> str:
    frame = (files(__package__) / "assets" / "appendix.tex").read_text(encoding="ascii")
    return frame.replace("TITLE", content.TITLE).replace("BODY", _blocks(content.blocks(survey, _DETAIL)))


def _line(line: doc.Line) -> str:
    return "%\n".join(f"{{{source}}}" for source in map(_inline, line) if source)


def _inline(part: doc.Inline) -> str:
    match part:
        case str():
            return escape(part)
        case Formula():
            return _formula(part)
        case doc.Code():
            return rf"\texttt{{{escape(part.text)}}}"
        case doc.Strong() | doc.Grade():
            return rf"\textbf{{{escape(part.text)}}}"
        case doc.Link():
            return escape(part.text)
    return rf"\textbf{{{escape(doc.MARKS[part.verdict])}~{escape(part.text)}}}"


def _formula(formula: Formula) -> str:
    tree = formula.tree()
    pieces = latex_pieces(tree, formula.beside) if tree else []
    if not pieces or max(map(len, pieces)) > _LONGEST_PIECE:
        return _inline(doc.Code(formula.source))
    style = r"\displaystyle " if formula.display else ""
    first, *rest = map(ascii_math, pieces)
    return "\\allowbreak\n".join(rf"\VerifyMath{{{style}{p}}}" for p in [first, *(f"{{}} {p}" for p in rest)])


def _blocks(blocks: Iterable[doc.Block]) -> str:
    return "\n".join(filter(None, map(_block, blocks)))


def _row(label: str, line: doc.Line) -> str:
    return rf"\VerifyRow{{{escape(label)}}}{{{_line(line)}}}"


def _block(block: doc.Block) -> str:
    match block:
        case doc.Heading(level, text):
            return rf"\{'sub' * (level - 1)}section*{{{escape(text)}}}"
        case doc.Paragraph(line):
            return rf"\VerifyText{{{_line(line)}}}"
        case doc.Verbatim(text):
            rows = (doc.Code(row.replace("  ", "\xa0\xa0")) for row in text.splitlines())
            return "\n".join(_row("", [row]) for row in rows)
        case doc.Facts(facts):
            return "\n".join(_row(label, line) for label, line in facts)
        case doc.Items(lines):
            return "\n".join(rf"\VerifyItem{{1}}{{$\bullet$}}{{{_line(line)}}}" for line in lines)
        case doc.Steps(steps):
            return "\n".join(
                rf"\VerifyItem{{{2 + min(depth, _DEEPEST_INDENT)}}}{{{number}.}}{{{_line(line)}}}"
                for number, (depth, line) in enumerate(steps, 1)
            )
        case doc.Fold(title, blocks):
            return f"\\VerifyLead{{\\itshape {_line(title)}}}\n{_blocks(blocks)}"
        case doc.Columns(columns):
            return "\n".join(f"\\VerifyLead{{\\scshape {escape(t)}}}\n{_blocks(b)}" for _, t, b in columns)
        case doc.Table(header, cells):
            table = [[[doc.Strong(title)] for title in header], *(row for _, row in cells)]
            return "\n".join(r"\VerifyCells" + "".join(f"{{{_line(cell)}}}" for cell in row) for row in table)
        case doc.Card(kind, _, title, blocks):
            return f"\\Verify{'Lead' if kind == 'check' else 'Card'}{{{_line(title)}}}\n{_blocks(blocks)}"
    return _row("Figure", [block.title, " (drawn in report.html). ", *block.caption])
