"""A paper's blocks with every formula cut into chains, and how its letters are used."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress

from verify.claims.tex.cleaning import clean
from verify.claims.tex.notation import Notation, Usage, survey
from verify.claims.tex.reading import Reading, reading_of
from verify.claims.tex.tokens import TexError, Token, spelled

from ..source.structure import Block, Piece, Unit
from .braces import notes_in
from .displays import Chain, chains, flattened
from .prose import Sentence, sentences, with_hypotheses_first


class Text:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks, self.problems = blocks, list[TexError]()
        self.near: dict[Unit, Usage] = defaultdict(Usage)
        self.whole = Usage()
        #: The letters over which each statement sums.
        self.summed: dict[Unit, set[str]] = defaultdict(set)
        self._sentences: dict[int, list[Sentence]] = {}
        self._tokens: dict[int, list[Token]] = {}
        self._chains: dict[int, list[Chain]] = {}
        self._annotations: dict[int, list[Chain]] = {}
        #: The LaTeX of each unknown subterm, with its number.
        self.unknowns: dict[str, int] = {}
        self._read: dict[Hashable, Reading | TexError] = {}
        for block in blocks:
            formulas = [tokens for piece in block.pieces for tokens in self._prepare(piece)]
            usage = survey(formulas)
            for piece in (piece for piece in block.pieces if piece.kind == "directive"):
                for letter, top in re.findall(r"\b(\w) in 1\.\.(\w)\b", piece.text):
                    usage.ranges.setdefault(letter, set()).add(f"1..{top}")
            self.summed[block.unit].update(() if block.proof else usage.ranges)
            self.near[block.unit].add(usage)
            self.whole.add(usage)

    def _prepare(self, piece: Piece) -> Iterator[list[Token]]:
        if piece.kind == "directive" and "\\" in piece.text and piece.text.startswith(("given", "let")):
            with suppress(TexError):  # reading the line reports it
                words = spelled(piece.tokens).split(" for ")[0]
                if not any(word in words for word in ("smooth(", "convex(", "lipschitz(")):
                    start = next((i for i, token in enumerate(piece.tokens) if token.text == " "), 0)
                    yield clean(_before_for(piece.tokens[start:]))
        if piece.kind not in ("inline", "display"):
            return
        try:
            tokens = flattened(piece.tokens)
        except TexError as error:
            self.problems += [error] * (piece.kind == "display")
            tokens = []
        self._tokens[id(piece)], self._chains[id(piece)] = tokens, chains(tokens)
        yield from (chain.tokens for chain in self._chains[id(piece)])

    def read(self, tokens: Sequence[Token], notation: Notation) -> Reading | TexError:
        """Once for each formula, unless more of its superscripts have since proved to be indices."""
        above = {token.role for token in tokens if token.role} if any(t.text == "^" for t in tokens) else ()
        key = (*tokens, *filter(notation.has_index_above, sorted(above)))
        if key not in self._read:
            self._read[key] = reading_of(tokens, notation)
        return self._read[key]

    def tokens(self, piece: Piece) -> list[Token]:
        return self._tokens[id(piece)]

    def chains(self, piece: Piece) -> list[Chain]:
        return self._chains[id(piece)]

    def annotations(self, piece: Piece) -> list[Chain]:
        if id(piece) not in self._annotations:
            self._annotations[id(piece)] = list(notes_in(piece.tokens))
        return self._annotations[id(piece)]

    def sentences(self, block: Block) -> list[Sentence]:
        def has_stop(piece: Piece) -> bool:
            solid = [
                t for t in self.tokens(piece) if t.text not in ("\\label", "\\\\", "&", "\\quad", "\\ref")
            ]
            return bool(solid) and (solid[-1].text == "." or solid[-1].role.endswith("."))

        formulas = (i for i, piece in enumerate(block.pieces) if piece.kind in ("inline", "display"))
        if id(block) not in self._sentences:
            found = list(sentences(block.pieces, {i for i in formulas if has_stop(block.pieces[i])}))
            is_statement = block.unit.kind == "result" and not block.proof
            self._sentences[id(block)] = with_hypotheses_first(found) if is_statement else found
        return self._sentences[id(block)]


def _before_for(tokens: Sequence[Token]) -> Sequence[Token]:
    """Up to the first `for` or `and`."""
    words = ("".join(t.text for t in tokens[at : at + 4]) for at in range(len(tokens)))
    return tokens[: next((at for at, word in enumerate(words) if word in ("for ", "and ")), len(tokens))]
