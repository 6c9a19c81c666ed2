"""One formula in LaTeX as a term, with what was in doubt about it."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

from .brackets import with_bars_paired
from .grammar import Member, Parser
from .notation import Notation
from .scanner import Doubt
from .terms import UNKNOWN, Term
from .tokens import TexError, Token

MAX_TOKENS = 4000


class Reading(NamedTuple):
    term: Term
    doubts: tuple[Doubt, ...] = ()
    #: Why a counterexample to `term` need not be one to what the author meant.
    guesses: tuple[str, ...] = ()
    #: The names inside its unknowns and labels.
    hidden: frozenset[str] = frozenset()


def read(
    tokens: Sequence[Token], notation: Notation, other_at: Collection[int] = (), *, term: bool = False
) -> Reading:
    """Cleaned tokens as a formula, or as a `term`. Raises TexError."""
    if len(tokens) > MAX_TOKENS:
        raise TexError(tokens[0], f"the formula is longer than the limit of {MAX_TOKENS:,} symbols")
    parser = Parser(with_bars_paired(tokens), notation, other_at)
    try:
        found = parser.within(0, len(tokens), parser.sum if term else parser.formula)
        found.symbols  # noqa: B018 (this walks all of it)
    except RecursionError:
        raise TexError(tokens[0], "the formula nests too deeply") from None
    return Reading(found, tuple(parser.doubts.values()), tuple(parser.guesses), frozenset(parser.hidden))


def members(tokens: Sequence[Token], notation: Notation) -> list[Member]:
    """Those of a list such as `a, b` or `x_1, \\dots, x_n`. Raises TexError."""
    return Parser(with_bars_paired(tokens[:MAX_TOKENS]), notation).listed(0, min(len(tokens), MAX_TOKENS))


def reading_of(
    tokens: Sequence[Token], notation: Notation, other_at: Collection[int] = ()
) -> Reading | TexError:
    try:
        return read(tokens, notation, other_at)
    except TexError as error:
        return error


def unknowns_of(term: Term) -> list[Term]:
    return [part for part in term.walk() if part.kind == "name" and part.value.startswith(UNKNOWN)]
