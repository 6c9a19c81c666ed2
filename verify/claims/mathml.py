"""Print an expression as MathML Core, which browsers typeset with no script or download."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable
from html import escape

from .expr import Expr
from .printing.layout import typeset

_ACCENTS = {"hat": "^", "tilde": "~"}
#: Expressions with at most this many nodes stay on one line.
_SHORT = 12
#: MathML Core has no bold variant: Unicode has the letters instead.
_BOLD = {
    chr(int(unicodedata.decomposition(bold).split()[1], 16)): bold
    for bold in map(chr, (*range(0x1D468, 0x1D49C), *range(0x1D71C, 0x1D756)))
}


def to_mathml(expr: Expr, beside: Iterable[str] = (), *, display: bool = True) -> str:
    """Markup in which variables look different from each other and from those named in `beside`.

    Browsers never break a line inside a `<math>` element, so a long formula is several of them.
    """
    first, *rest = typeset(expr, _MathML(), beside)
    pieces = [first, *(re.sub("^<mrow><mo>", '<mrow><mo form="infix">', piece) for piece in rest)]
    start = '<math displaystyle="true">' if display else "<math>"
    return start + ("" if expr.size <= _SHORT else f"</math><wbr>{start}").join(pieces) + "</math>"


class _MathML:
    def row(self, items: list[str]) -> str:
        return items[0] if len(items) == 1 else f"<mrow>{''.join(items)}</mrow>"

    def number(self, digits: str) -> str:
        return f"<mn>{digits}</mn>"

    def letter(self, letter: str, bold: bool = False) -> str:
        if bold and letter not in _BOLD:
            return self.word(letter, bold)
        return f"<mi>{_BOLD[letter] if bold else letter}</mi>"

    def word(self, word: str, bold: bool = False) -> str:
        style = ' style="font-weight:bold"' if bold else ' mathvariant="normal"' if len(word) == 1 else ""
        return f"<mi{style}>{word}</mi>"

    def literal(self, name: str) -> str:
        return f'<mi mathvariant="normal" style="font-family:monospace">{escape(name)}</mi>'

    def operator(self, sign: str) -> str:
        return f"<mo>{escape(sign)}</mo>"

    def prefix(self, sign: str) -> str:
        return "<mo>,</mo>" if sign == "," else f'<mo lspace="0" rspace="0">{sign}</mo>'

    def text(self, words: str) -> str:
        return f"<mtext>\u2002{words}\u2002</mtext>"

    def gap(self) -> str:
        return '<mspace width="0.17em"></mspace>'

    def accent(self, base: str, accent: str) -> str:
        if accent == "bar":  # in some fonts the macron lands on the letter and cannot be seen
            return f'<mrow style="border-top:.06em solid;padding-top:.12em">{base}</mrow>'
        return f'<mover accent="true">{base}<mo stretchy="false">{_ACCENTS[accent]}</mo></mover>'

    def scripts(self, base: str, below: str, above: str) -> str:
        tag = "msubsup" if below and above else "msub" if below else "msup"
        return f"<{tag}>{base}{below}{above}</{tag}>"

    def large(self, name: str, below: str, above: str) -> str:
        if name == "∫":
            return self.scripts('<mo lspace="0" rspace="0">∫</mo>', below, above)
        tag = "munderover" if above else "munder"
        return f'<{tag}><mo movablelimits="true" lspace="0" rspace="0.17em">{name}</mo>{below}{above}</{tag}>'

    def fenced(self, fences: str, inside: str, tall: bool) -> str:
        start = "<mo>" if tall else '<mo stretchy="false">'
        return f"<mrow>{start}{fences[0]}</mo>{inside}{start}{fences[1]}</mo></mrow>"

    def fraction(self, top: str, bottom: str) -> str:
        return f"<mfrac>{top}{bottom}</mfrac>"

    def binomial(self, top: str, bottom: str) -> str:
        return self.fenced("()", f'<mfrac linethickness="0">{top}{bottom}</mfrac>', tall=True)

    def root(self, inside: str) -> str:
        return f"<msqrt>{inside}</msqrt>"

    def cases(self, rows: list[tuple[str, str]]) -> str:
        cell = '<mtd style="text-align:left">'
        lines = "".join(f"<mtr>{cell}{value}</mtd>{cell}{condition}</mtd></mtr>" for value, condition in rows)
        return f"<mrow><mo>{{</mo><mtable>{lines}</mtable><mo>}}</mo></mrow>"
