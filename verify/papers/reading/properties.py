"""What phrases such as "$f$ is $L$-smooth" and "a positive integer $n$" say."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from verify.claims.tex import vocabulary as v
from verify.claims.tex.brackets import Brackets
from verify.claims.tex.grammar import Member
from verify.claims.tex.notation import Notation
from verify.claims.tex.plain import described
from verify.claims.tex.reading import Reading, members, read, unknowns_of
from verify.claims.tex.terms import Term, applied, call, name, number
from verify.claims.tex.tokens import TexError, Token

from ..source.structure import Piece
from .prose import Sentence
from .quantifiers import for_all
from .text import Text

_CALLS = {
    "smooth": "smooth",
    "strongly convex": "strongly_convex",
    "convex": "convex",
    "differentiable": "differentiable",
    "symmetric": "symmetric",
    "positive definite": "pd",
    "positive semidefinite": "psd",
    "positive semi definite": "psd",
    "vector": "is_vector",
    "vectors": "is_vector",
    "matrix": "is_matrix",
    "matrices": "is_matrix",
    "integer": "is_integer",
    "integers": "is_integer",
}
_SIGNS = {"positive": ">", "nonnegative": ">=", "non negative": ">="}
_RATES = ("step", "learning rate")


class Description(NamedTuple):
    #: By the place of the formula that names their subject.
    facts: dict[int, list[Reading]]
    #: The names that are said to be closed convex sets.
    sets: list[str]


def described_by(sentence: Sentence, pieces: Sequence[Piece], text: Text, notation: Notation) -> Description:
    found = Description(defaultdict(list), [])
    for at, word, parameter in sentence.properties:
        with suppress(TexError):
            tokens = text.tokens(pieces[at])
            if word.startswith(("metric", "distance")):
                found.facts[at] += map(Reading, _metric(tokens, word, notation))
                continue
            of_gradient = bool(tokens) and tokens[0].text == "\\nabla"
            size = (
                [read(text.tokens(pieces[parameter]), notation, term=True).term]
                if parameter is not None
                else []
            )
            for member in _subjects(tokens[of_gradient:], notation, keeps_calls="at " in word):
                if "closed" in word or "compact" in word:
                    found.sets.append(member.term.value)
                elif term := _statement(word, member.term, size, of_gradient, tokens):
                    found.facts[at].append(Reading(member.said(term)))
    return found


def _metric(tokens: Sequence[Token], word: str, notation: Notation) -> list[Term]:
    """The laws of the distance in `(X, d)`, `d` or `d \\colon X \\times X \\to \\mathbb{R}`."""
    texts = [token.text for token in tokens]
    is_pair = len(texts) == 5 and texts[::2] == ["(", ",", ")"]
    is_alone = word != "metric space" and (texts[1:] == [] or (texts[1] == ":" and "\\times" in texts))
    if not (is_pair or is_alone) or not tokens or not notation.is_function(tokens[3 * is_pair].role, False):
        return []
    x, y, z = points = [name(f"point{number}") for number in (1, 2, 3)]
    d = partial(applied, name(notation.short(tokens[3 * is_pair].role)))
    laws = (
        call(">=", d(x, y), number(0)),
        call("==", d(x, y), d(y, x)),
        call("<=", d(x, z), Term("add", args=(d(x, y), d(y, z)))),
    )
    return [for_all(law, [p.symbol for p in points if p.symbol in law.symbols], (), ()) for law in laws]


def _subjects(tokens: Sequence[Token], notation: Notation, keeps_calls: bool) -> list[Member]:
    """The names that `f \\colon A \\to B` or `a, b \\in X` begins with."""
    end = Brackets(tokens).find(0, len(tokens), (":", *v.RELATIONS, *v.OTHER_RELATIONS))
    found = members(tokens[:end], notation)
    if keeps_calls:
        return [member for member in found if not unknowns_of(member.term)]
    heads = (
        m._replace(term=m.term.args[0]) if m.term.kind == "apply" and len(m.term.args) == 2 else m
        for m in found
    )
    return [head for head in heads if head.term.kind == "name" and not unknowns_of(head.term)]


def _statement(
    word: str, subject: Term, size: list[Term], of_gradient: bool, tokens: Sequence[Token]
) -> Term | None:
    if word.startswith("lipschitz"):
        return described("smooth" if of_gradient or "gradient" in word else "lipschitz", subject, *size)
    if of_gradient or (word == "convex" and any(t.text.startswith("\\subset") for t in tokens)):
        return None
    if word.endswith(("at most", "at least")):
        value = call("norm", subject) if word.startswith("norm") else subject
        return call("<=" if word.endswith("most") else ">=", value, *size)
    if word in _SIGNS or word.startswith(_RATES):
        is_function = subject.takes or any(token.text == ":" for token in tokens)
        is_bounded = word not in _SIGNS and any(token.text in ("\\ge", ">", "\\le", "<") for token in tokens)
        return None if is_function or is_bounded else call(_SIGNS.get(word, ">"), subject, number(0))
    return described(_CALLS[word], subject, *size) if word in _CALLS else None
