"""Split a claim's text into tokens, reading the spellings that people type."""

from __future__ import annotations

import re
import unicodedata
from typing import NamedTuple

from ..errors import ClaimError, error_at

MAX_LENGTH = 100_000

_SPELLINGS = {
    "^": "**",
    "=": "==",
    "≤": "<=",
    "≦": "<=",
    "⩽": "<=",
    "≥": ">=",
    "≧": ">=",
    "⩾": ">=",
    "≠": "!=",
    **dict.fromkeys("−–‐‑", "-"),
    **dict.fromkeys("·⋅∙×∗", "*"),
    "÷": "/",
    "∕": "/",
    "∧": "and",
    "∨": "or",
    "¬": "not",
    **dict.fromkeys("→⟹⇒", "->"),
    "∈": "in",
    "…": "..",
    "...": "..",
    "⪯": "<=",
    "⪰": ">=",
    "∞": "oo",
    **dict.fromkeys("π𝜋", "pi"),
    "√": "sqrt",
    "ln": "log",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
}
_HINTS = {
    "\\": r"LaTeX is not read here: write a/b for \frac{a}{b}, <= for \le and eta for \eta",
    "$": "LaTeX is not read here: leave out the $ and write, for example, a/b <= sqrt(x)",
    **dict.fromkeys(
        "{}", "use round brackets, as in x^(n + 1), and square ones for an index, as in x[t + 1]"
    ),
    **dict.fromkeys("|‖∥", "write abs(x) or norm(u) in place of bars, and 'or' between formulas"),
    **dict.fromkeys("⟨⟩", "write dot(u, v) for an inner product"),
    **dict.fromkeys("'′’", "a name cannot hold a prime: write x1, or diff(f, x) for a derivative"),
    **dict.fromkeys(["=>", "=<", "<>"], "write >=, <= or !=, and A -> B for an implication"),
    "&": "write 'and' between formulas",
    "!": "write != or 'not', and factorial(n) for n!",
    "%": "write a - b*floor(a/b) for a remainder, and 5/100 for a percentage",
    "//": "write floor(a/b)",
}
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_TOKEN = re.compile(
    rf"""(?P<space>[\s\u200b\ufeff]+)
      | (?P<number>(?:[0-9]+(?:_[0-9]+)*(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][-+−]?[0-9]+)?)
      | (?P<power>⁻?[{_SUPERSCRIPTS}]+)
      | (?P<name>[^\W\d{_SUPERSCRIPTS}¼-¾⅐-⅟](?:[^\W{_SUPERSCRIPTS}¼-¾⅐-⅟]|[\u0300-\u036f])*)
      | (?P<side>["'“”‘’][-+−]["'“”‘’])
      | (?P<label>{{[^{{}}]+}})
      | (?P<symbol>\*\*|<=|>=|==|!=|=>|=<|<>|//|->|\.\.\.?|.)""",
    re.VERBOSE,
)
_SYMBOLS = frozenset({"**", "<=", ">=", "==", "!=", "->", "..", "and", "or", "not", *"<>+-*/(),[]"})


class Token(NamedTuple):
    kind: str  # number, name, side, symbol, power or end
    text: str
    position: int


def _reject_raised_letters(text: str, name: re.Match[str]) -> None:
    """xⁿ is a power to its writer, but only a name to a regular expression."""
    for offset, letter in enumerate("" if name[0].isascii() else name[0]):
        if unicodedata.decomposition(letter).startswith("<super>"):
            plain = unicodedata.normalize("NFKC", letter)
            raise error_at(text, name.start() + offset, f"write ^{plain} for a power, or _{plain} in a name")


def tokenize(text: str, *, stored: bool = False) -> list[Token]:
    """A `stored` text, which the printer wrote for a proof, may hold sorts after `:` and names in braces."""
    if len(text) > MAX_LENGTH * (10 if stored else 1):
        raise ClaimError(f"the formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    tokens = []
    for match in _TOKEN.finditer(text):
        kind, word, at = match.lastgroup, _SPELLINGS.get(match[0], match[0]), match.start()
        if kind == "power":
            tokens.append(Token(kind, unicodedata.normalize("NFKC", word).replace("−", "-"), at))
        elif stored and (kind == "label" or word == ":"):
            tokens.append(Token("name" if kind == "label" else "symbol", word, at))
        elif kind == "side":
            tokens.append(Token(kind, word[1].replace("−", "-"), at))
        elif kind == "number":
            tokens.append(Token(kind, word.replace("−", "-"), at))
        elif word in _SYMBOLS:
            tokens.append(Token("symbol", word, at))
        elif kind == "name" or word in ("oo", "sqrt", "in"):
            _reject_raised_letters(text, match)
            tokens.append(Token("name", word, at))
        elif kind != "space":
            raise error_at(
                text,
                at,
                _HINTS.get(
                    word[0] if kind == "label" else word, f"{word!r} is not part of the claim language"
                ),
            )
    return [*tokens, Token("end", "", len(text))]


def is_name(text: str) -> bool:
    """Whether `text` is read back as a variable of this name."""
    return bool(re.fullmatch(r"[^\W\d]\w*", text)) and text not in (*_SYMBOLS, *_SPELLINGS, "pi", "oo")
