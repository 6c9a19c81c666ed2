"""Any text as ASCII source that pdflatex prints as text, with no package beyond amsmath and amssymb."""

from __future__ import annotations

import re
import unicodedata

from verify.claims.latex import COMMANDS

from .document import printable

_TEXT = (
    {sign: f"\\{sign}" for sign in "#%&_"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "`": r"\`{}", '"': r"\texttt{\char34}"}
    | {"{": r"\{", "}": r"\}", "[": "{[}", "]": "{]}", "<": "$<$", ">": "$>$", "|": "$|$", "-": "-{}"}
    | {"–": "--{}", "—": "---{}", "‘": "{`}", "’": "{'}", "“": "{``}", "”": "{''}", "…": r"\dots{}"}
    | {"\xa0": "~", "\u2003": r"\quad{}", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}"}
    | {"ł": r"\l{}", "Ł": r"\L{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "ı": r"\i{}"}
)
_MATH = (
    COMMANDS
    | {"✓": r"\checkmark", "✗": r"\times", "≈": r"\approx", "·": r"\cdot", "±": r"\pm", "√": r"\surd"}
    | {"∉": r"\notin", "⊂": r"\subset", "⊆": r"\subseteq", "∩": r"\cap", "∪": r"\cup", "∅": r"\emptyset"}
    | {"⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow", "←": r"\leftarrow", "⊥": r"\perp", "⊢": r"\vdash"}
    | {"∧": r"\wedge", "∨": r"\vee", "∘": r"\circ", "≡": r"\equiv", "∝": r"\propto"}
    | {"≪": r"\ll", "≫": r"\gg", "°": r"{}^\circ", "∗": "*"}
    | {"ℝ": r"\mathbb{R}", "ℕ": r"\mathbb{N}", "ℚ": r"\mathbb{Q}"}
    | {"Υ": r"\Upsilon", "$": r"\mathdollar", "§": r"\mathsection"}  # in text these need bitmap fonts
)
#: Each combining mark's command in text and, where there is one, in mathematics.
_ACCENTS = (
    {"\u0300": ("`", "grave"), "\u0301": ("'", "acute"), "\u0302": ("^", "hat"), "\u0303": ("~", "tilde")}
    | {"\u0304": ("=", "bar"), "\u0306": ("u", "breve"), "\u0307": (".", "dot"), "\u0308": ('"', "ddot")}
    | {"\u030a": ("r", ""), "\u030b": ("H", ""), "\u030c": ("v", "check"), "\u0327": ("c", "")}
)
_SCRIPTS = {"<super>": "^", "<sub>": "_"}
_SPECIAL = re.compile(r"[^\s][\u0300-\u036f]|[^A-Za-z0-9 .,:;!?()'*+/=@]")
_LONG_WORD = re.compile(r"\S{12}(?=\S{8})")
_MAY_BREAK = "\u200b"


def escape(text: str) -> str:
    """Long words get places to break, and the source gets line ends, since TeX reads a line at a time."""
    text = re.sub(r"[^\S\xa0\u2003]+", " ", printable(text))
    text = _LONG_WORD.sub(rf"\g<0>{_MAY_BREAK}", text) if re.search(r"\S{24}", text) else text
    source = _SPECIAL.sub(lambda match: _character(match[0]), text)
    return re.sub(r"([^\n]{100}[^\n ]{0,400}) (?=\S)", "\\1\n", source)


def ascii_math(source: str) -> str:
    """Mathematics whose names may hold any letter."""
    return re.sub(r"[^\x00-\x7f]", lambda match: rf"\mbox{{{_character(match[0])}}}", source)


def _character(cluster: str) -> str:
    if cluster == _MAY_BREAK:
        return "\\allowbreak%\n{}"
    if cluster in _TEXT:
        return _TEXT[cluster]
    if cluster in _MATH:
        return rf"\ensuremath{{{_MATH[cluster]}}}"
    decomposed = unicodedata.normalize("NFD", cluster)
    base, mark = decomposed[0], decomposed[1:]
    if mark in _ACCENTS:
        in_text, in_math = _ACCENTS[mark]
        if base.isascii() and base.isalpha():
            return f"\\{in_text}{{{base}}}"
        if base in _MATH and in_math:
            return rf"\ensuremath{{\{in_math}{{{_MATH[base]}}}}}"
    return "".join(map(_character, cluster)) if len(cluster) > 1 else _last_resort(cluster)


def _last_resort(character: str) -> str:
    """A raised or lowered sign as such, and otherwise the code point, so that nothing is lost."""
    if character.isascii():
        return character
    if script := _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0]):
        plain = escape(unicodedata.normalize("NFKC", character))
        return rf"\ensuremath{{{{}}{script}{{\text{{{plain}}}}}}}"
    return rf"\texttt{{[U+{ord(character):04X}]}}\allowbreak{{}}"
