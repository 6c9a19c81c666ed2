"""What an author writes under or over a brace, as a formula about what the brace holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.claims.tex import vocabulary as v
from verify.claims.tex.cleaning import NOTES, is_letter
from verify.claims.tex.tokens import Cursor, TexError, Token

from .displays import Chain, chains, flattened

_SCRIPTS = {"\\underbrace": "_", "\\overbrace": "^", "\\underbracket": "_", "\\overbracket": "^"}


def notes_in(display: Sequence[Token]) -> Iterator[Chain]:
    """A note that begins with a relation continues what is above it. A bare number is its value."""
    for at, token in enumerate(display):
        if token.text not in _SCRIPTS:
            continue
        with suppress(TexError):
            cursor = Cursor(display[at + 1 :])
            held = [t for t in flattened(cursor.argument()) if t.text not in (*NOTES, "&", "\\\\", "\\quad")]
            note = flattened(cursor.argument()) if cursor.accept(_SCRIPTS[token.text]) else []
            if note and all(t.text.isdecimal() for t in note):
                note = [note[0].reading("="), *note]
            if held and note and note[0].text in v.RELATIONS:
                chain = chains([*held, *note])[0]
                if chain.signs and all(chain.sides):
                    yield _naming(chain)


def _naming(chain: Chain) -> Chain:
    """`:= A` under a brace names what the brace holds, as `=: A` does."""
    if chain.signs[0].text in (":=", "=:") and is_letter(chain.sides[1][0]):
        return Chain(chain.sides[:2], [chain.signs[0].reading("=:")])
    return chain
