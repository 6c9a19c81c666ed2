"""Show a part of a link, or an edit of it, in the author's own LaTeX."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from verify.claims.tex.cleaning import is_letter
from verify.claims.tex.tokens import Token, spelled
from verify.claims.tex.vocabulary import GREEK

from .edits import Edit, Span


class Source(NamedTuple):
    """A link's tokens, and the author's text from the character `offset` on."""

    tokens: Sequence[Token]
    text: str
    offset: int

    def _place(self, span: Span) -> Span | None:
        """The characters that give these tokens and no others, if there are such."""
        inside = self.tokens[slice(*span)]
        if not inside or not self.text:
            return None
        start, end = min(t.start for t in inside), max(t.end for t in inside)
        outside = (*self.tokens[: span[0]], *self.tokens[span[1] :])
        if any(start <= t.start and t.end <= end and t.start < t.end for t in outside):
            return None
        quoted = self.text[start - self.offset : end - self.offset]
        is_whole = quoted.count("{") == quoted.count("}") and not any(s in quoted for s in ("%", "\\\\", "&"))
        return (start - self.offset, end - self.offset) if is_whole else None

    def quoted(self, span: Span) -> str:
        place = self._place(span)
        return " ".join(self.text[slice(*place)].split()) if place else spelled(self.tokens[slice(*span)])

    def _as_typed(self, pattern: str) -> str:
        """With the author's macro for each letter that has one."""
        typed = {t.text: self.quoted((at, at + 1)) for at, t in enumerate(self.tokens) if t.text in GREEK}
        return re.sub(r"\\[A-Za-z]+", lambda command: typed.get(command[0], command[0]), pattern)

    def before_and_after(self, edit: Edit) -> tuple[str, str]:
        """In the author's own LaTeX where the edit lies outside the bodies of macros, and else expanded."""
        places = [self._place(change.span) for change in edit.changes]
        if not all(places):
            old, size = self.tokens[slice(*edit.around)], len(self.tokens)
            new = edit.applied(self.tokens)
            return spelled(old), spelled(new[edit.around[0] : edit.around[1] + len(new) - size])
        spans = sorted(place for place in places if place)
        start, end = self._place(edit.around) or (spans[0][0], spans[-1][1])
        text = self.text
        for (first, last), (span, pattern) in sorted(
            zip(spans, sorted(edit.changes), strict=True), reverse=True
        ):
            new_text = self._as_typed(pattern).replace("#", text[first:last])
            opening = self.tokens[span[0] - 1]
            if opening.text == "{" and opening.start == opening.end and len(new_text) > 1:
                new_text = f"{{{new_text}}}"
            is_joined = new_text[:1].isalpha() and span[0] and is_letter(opening) and len(opening.text) > 1
            text = f"{text[:first]}{' ' * bool(is_joined)}{new_text}{text[last:]}"
        after = text[start : end + len(text) - len(self.text)]
        return " ".join(self.text[start:end].split()), " ".join(after.split())
