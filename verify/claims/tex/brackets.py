"""Which brackets and bars belong together."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence

from . import vocabulary as v
from .tokens import TexError, Token

MAX_DEPTH = 60
BARS = ("|", "\\|")
_BETWEEN = frozenset(("+", "-", ",", "/", "\\cdot", "\\times", "&", "\\\\", "\\quad", *v.RELATIONS))


def outermost(tokens: Sequence[Token]) -> list[Token]:
    """The tokens outside all brackets, without those."""
    found, depth = [], 0
    for token in tokens:
        change = nesting(token)
        depth += change
        if not depth and not change:
            found.append(token)
    return found


def nesting(token: Token) -> int:
    """1 for an opening bracket and -1 for a closing one."""
    if token.text in v.BRACKETS or token.text.startswith("\\begin "):
        return 1
    if token.text in _CLOSING or token.text.startswith("\\end "):
        return -1
    return {"open": 1, "close": -1}.get(token.role, 0) if token.text in ("|", "\\|") else 0


_CLOSING = frozenset(v.BRACKETS.values())


def with_lone_bars_freed(tokens: Sequence[Token]) -> list[Token]:
    """A `\\right|` that no `\\left|` opens, as in E[\\left. X \\right| Y], is plain. So is its mirror."""
    found, waiting = list(tokens), list[int]()
    for index, token in enumerate(tokens):
        if nesting(token) > 0:
            waiting.append(index)
        elif nesting(token) < 0 and token.text in BARS:
            if waiting and tokens[waiting[-1]].text in BARS:
                waiting.pop()
            else:
                found[index] = token.reading(token.text)
        elif nesting(token) < 0:
            while waiting and (opening := tokens[at := waiting.pop()]).text in BARS:
                found[at] = opening.reading(opening.text)
    return found


def with_bars_paired(tokens: Sequence[Token]) -> list[Token]:
    """Each bar says whether it opens or closes. One with no partner, as in E[X | Y], becomes `\\mid`."""
    found: list[Token] = []
    levels: list[list[int]] = [[]]

    def leave() -> None:
        for index in levels.pop():
            found[index] = found[index].reading("\\mid")

    for index, token in enumerate(tokens):
        if token.text in BARS and not token.role:
            waiting = levels[-1]
            starts = not found or found[-1].text in _BETWEEN or nesting(found[-1]) > 0
            closes = not starts and bool(waiting) and found[waiting[-1]].text == token.text
            waiting.pop() if closes else waiting.append(index)
            token = token.reading(token.text, "close" if closes else "open")
        elif nesting(token) > 0:
            levels.append([])
        elif nesting(token) < 0 and len(levels) > 1:
            leave()
        found.append(token)
    while levels:
        leave()
    return found


class Brackets:
    """Cleaned tokens, with the partner of each opening bracket."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = tokens
        self.partner: dict[int, int] = {}
        waiting: list[int] = []
        for index, token in enumerate(tokens):
            if (change := nesting(token)) > 0:
                waiting.append(index)
                if len(waiting) > MAX_DEPTH:
                    raise TexError(token, f"brackets nest more than {MAX_DEPTH} deep")
            elif change < 0:
                if not waiting:
                    raise TexError(token, f"this {token.text} closes no bracket")
                self.partner[waiting.pop()] = index
        if waiting:
            raise TexError(tokens[waiting[0]], f"this {tokens[waiting[0]].text} is never closed")

    def outer(self, start: int, end: int) -> Iterator[int]:
        """The places between these two, passing over what brackets enclose."""
        while start < end:
            yield start
            start = self.partner.get(start, start) + 1

    def find(self, start: int, end: int, texts: Collection[str]) -> int | None:
        return next((i for i in self.outer(start, end) if self.tokens[i].text in texts), None)

    def split(self, start: int, end: int, texts: Collection[str]) -> list[tuple[int, int]]:
        cuts = [i for i in self.outer(start, end) if self.tokens[i].text in texts]
        return list(zip([start, *(i + 1 for i in cuts)], [*cuts, end], strict=True))

    def scripts(self, at: int, end: int) -> tuple[list[tuple[str, int, int]], int]:
        """The primes, subscripts and superscripts from `at` on, each with its content, and where they end."""
        found = []
        while at < end and (text := self.tokens[at].text) in ("^", "_", "'"):
            after = at + 1 if text == "'" else self.partner[at + 1] + 1
            found.append((text, min(at + 2, after), max(after - 1, at + 1)))
            at = after
        return found, at
