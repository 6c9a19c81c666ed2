"""LaTeX in a claim's keys. Unlike in a paper, what is unknown or can be read in two ways is an error."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ..errors import ClaimError, error_at
from ..reading.notation import listed, names
from . import is_latex
from .cleaning import clean
from .notation import Notation, survey
from .plain import read_plain
from .reading import read, unknowns_of
from .sorts import Sorts
from .tables import declarations, declared_sorts
from .terms import Symbol, Term
from .tokens import TexError, Token, tokenize
from .vocabulary import RELATIONS
from .writing import SortError, Writer

MAX_LENGTH = 100_000
#: What is left of \beta, \frac, \nabla, \rho or \theta in a string that has escapes.
_ESCAPED = re.compile(
    r"[\a\b\f\v]|\n(abla|u|eq?)\b|\r(ho|ight|angle|[vV]ert)\b|\t(heta|au|imes|op|ilde|ext|frac|o)\b"
)
_LISTS = ("integers", "vectors", "matrices", "functions", "sets", "random")


class Translation:
    """The formulas of one claim share their notation. `table` has its keys in the claim language."""

    def __init__(self, table: Mapping[str, Any]) -> None:
        let = table.get("let") if isinstance(table.get("let"), Mapping) else {}
        places = {
            "show": [table.get("show")],
            "given": listed(table.get("given", ())),
            "let": [*(let or {}).values()],
        }
        texts = {text: place for place, found in places.items() for text in found if isinstance(text, str)}
        declared = {key: frozenset(names(table.get(key, ()))) for key in _LISTS}
        heads = [re.findall(r"\w+", str(head)) for head in let or {}]
        self._defined = {head[0] for head in heads if head}
        self._terms: list[Term] = []
        for text in (text for text in texts if not is_latex(text)):
            with suppress(ClaimError):  # it is reported when it is read in earnest
                self._terms.append(read_plain(text, declared["functions"]))
        plain = frozenset(symbol.name for term in self._terms for symbol in term.mentioned)
        declared |= {
            "functions": declared["functions"] | {head[0] for head in heads if head[1:]},
            "named": plain,
        }
        latex = {text: _cleaned(text, place) for text, place in texts.items() if is_latex(text)}
        usage = survey(latex.values())
        self._notation = Notation(declared, usage, usage)
        usage.indexed |= self._sorts([self._read(text, texts[text]) for text in latex]).raised_vectors
        self._terms += [self._read(text, texts[text]) for text in latex]
        self.table = dict(table) | {"show": self.text(table.get("show"), "show")}
        self.table["given"] = [self.text(text, "given") for text in places["given"]]
        self.table |= {"let": {head: self.text(text, "let") for head, text in let.items()}} if let else {}
        inferred = declarations(self._terms, self._writer([]), declared)
        for key in ("vectors", "matrices", "functions"):
            more = [name for name in inferred.get(key, ()) if name not in self._defined]
            self.table[key] = list(dict.fromkeys((*names(table.get(key, ())), *more)))

    def _sorts(self, more: list[Term]) -> Sorts:
        return Sorts([*self._terms, *more], declared_sorts(self._notation.declared), {})

    def _writer(self, more: list[Term]) -> Writer:
        terms = [*self._terms, *more]
        defined: set[Symbol] = {s for term in terms for s in term.mentioned if s.name in self._defined}
        return Writer(self._sorts(more), terms, defined)

    def _read(self, text: str, place: str) -> Term:
        tokens = _cleaned(text, place)
        try:
            is_term = not any(token.text in (*RELATIONS, "\\in") for token in tokens)
            reading = read(tokens, self._notation, term=is_term)
        except TexError as error:
            raise _error(text, place, error.token, error.cause) from None
        for unknown in unknowns_of(reading.term):
            key = next(
                k for k, number in self._notation.unknowns.items() if f"unknown{number}" == unknown.value
            )
            at = tokens[min(unknown.span[0], len(tokens) - 1)]
            raise _error(
                text, place, at, f"the claim language has no reading of {re.sub(r'#.', '_', key):.80}"
            )
        for doubt in reading.doubts:
            if doubt.settle or tokens[doubt.at].text in ("/", ","):
                advice = "write it out" if tokens[doubt.at].text == "," else "add brackets"
                if "functions" in doubt.settle:
                    advice = "list the name in 'functions', or write \\cdot"
                cause = f"this can be read in two ways: {doubt.taken}, or {doubt.other}; {advice}"
                raise _error(text, place, tokens[doubt.at], cause)
        if any(part.value.startswith("is_") and part.kind == "call" for part in reading.term.walk()):
            raise _error(text, place, tokens[0], "list a name's sort in 'integers', 'vectors' or 'matrices'")
        return reading.term

    def text(self, text: Any, place: str) -> Any:
        """In the claim language."""
        if not is_latex(text):
            return text
        term = self._read(text, place)
        try:
            return self._writer([term]).text(term)
        except SortError as error:
            raise _error(text, place, _cleaned(text, place)[error.term.span[0]], str(error)) from None


def _cleaned(text: str, place: str) -> list[Token]:
    if len(text) > MAX_LENGTH:
        raise ClaimError(f"in '{place}': the formula is longer than the limit of {MAX_LENGTH:,} characters")
    try:
        if escape := _ESCAPED.search(text):
            cause = "a backslash was taken for an escape here; in a claim file, put LaTeX in 'single quotes'"
            raise TexError(Token("", start=escape.start()), cause)
        if comment := re.search(r"(?<!\\)%", text):
            raise TexError(Token("%", start=comment.start()), "% would begin a comment")
        tokens = clean([t for t in tokenize(text) if t.text not in ("\\(", "\\)", "\\[", "\\]")])
    except TexError as error:
        raise _error(text, place, error.token, error.cause) from None
    tokens = [t for t in tokens if t.text not in ("\\quad", "\\label")]
    if not tokens:
        raise ClaimError(f"in '{place}': the formula is empty")
    return tokens[:-1] if tokens[-1].text in (".", ",") and tokens[1:] else tokens


def _error(text: str, place: str, token: Token, cause: str) -> ClaimError:
    return ClaimError(f"in '{place}': {error_at(text, token.start, cause)}")
