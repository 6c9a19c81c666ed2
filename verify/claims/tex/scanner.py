"""The parser's place in a formula, with the doubts and unknown subterms that it has met."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple, TypeVar

from .brackets import Brackets
from .cleaning import is_letter
from .notation import Notation
from .terms import UNKNOWN, Term, applied, name
from .tokens import TexError, Token, spelled

T = TypeVar("T")
_BINDING = ("\\sum", "\\prod", "\\max", "\\min", "\\sup", "\\inf")


class Unreadable(TexError):
    """No unknown can stand in for this, so the whole formula is left unread."""


class Doubt(NamedTuple):
    """At token `at` the conventional reading was `taken`, and the `other` is plausible too."""

    at: int
    taken: str
    other: str
    settle: str = ""


class Scanner(Brackets):
    def __init__(self, tokens: Sequence[Token], notation: Notation, other_at: Collection[int] = ()) -> None:
        """At the doubts in `other_at`, the other reading is taken."""
        super().__init__(tokens)
        self.notation, self.at, self.end = notation, 0, len(tokens)
        self.doubts: dict[int, Doubt] = {}
        #: Why a counterexample to what was read need not be one to what was meant.
        self.guesses: dict[str, None] = {}
        #: The letters inside unknowns and labels, whose part in the formula does not show.
        self.hidden: set[str] = set()
        #: The variables that are bound here, each with whether it is an integer.
        self.bound: dict[str, bool] = {}
        self.in_index = False
        self._other_at = other_at

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead].text if self.at + ahead < self.end else ""

    def accept(self, *texts: str) -> bool:
        found = self.peek() in texts
        self.at += found
        return found

    def text(self, start: int, end: int) -> str:
        return spelled(self.tokens[start:end])

    def error(self, cause: str = "") -> TexError:
        token = self.tokens[min(self.at, len(self.tokens) - 1)] if self.tokens else Token("")
        found = f"the words {token.role!r} are" if token.text == "\\text" else f"{token.text} is"
        return TexError(token, cause or (f"{found} not read here" if self.peek() else "a term is missing"))

    def within(self, start: int, end: int, read: Callable[[], T]) -> T:
        """Read exactly these tokens, and come back."""
        before = self.at, self.end
        self.at, self.end = start, end
        try:
            found = read()
            if self.at < end:
                raise self.error()
            return found
        finally:
            self.at, self.end = before

    def group(self) -> tuple[int, int]:
        """Pass over the brackets that open here, and give the place of their content."""
        if self.at not in self.partner:
            raise self.error()
        start, self.at = self.at + 1, self.partner[self.at] + 1
        return start, self.at - 1

    def take_scripts(self) -> dict[str, tuple[int, int]]:
        scripts, self.at = self.scripts(self.at, self.end)
        found = {kind: (start, end) for kind, start, end in scripts}
        if len(found) < len(scripts) or "'" in found:
            raise self.error("these scripts are not read")
        return found

    def placed(self, term: Term, start: int) -> Term:
        return replace(term, span=(start, self.at))

    def doubt(self, at: int, taken: str, other: str, settle: str = "") -> bool:
        """Whether to take the other reading."""
        self.doubts[at] = Doubt(at, taken, other, settle)
        return at in self._other_at

    @contextmanager
    def binding(self, letters: Sequence[str], integer: bool) -> Iterator[None]:
        before, self.bound = self.bound, self.bound | dict.fromkeys(letters, integer)
        try:
            yield
        finally:
            self.bound = before

    def letters(self, start: int, end: int) -> list[str]:
        return list(dict.fromkeys(t.role for t in self.tokens[start:end] if is_letter(t)))

    def variable(self, letter: str) -> Term:
        """A letter that counts elsewhere has another name where it is bound as a real."""
        is_real = self.bound.get(letter) is False and self.notation.is_index(letter)
        return name(f"{letter}_real" if is_real else self.notation.short(letter))

    def unknown(self, start: int, end: int, *arguments: Term, tag: str = "") -> Term:
        """A name for these tokens, which depends on each index and each bound variable among them."""
        letters, scripted = self.letters(start, end), set[str]()
        for at in range(start, end - 1):
            if self.tokens[at].text in ("^", "_"):
                scripted.update(self.letters(at, self.partner[at + 1]))
        scripted = set(letters) if tag else scripted
        letters = [x for x in letters if x != self._bound_at(start, end)]
        indices = [x for x in letters if self.bound.get(x, x in scripted and self.notation.is_index(x))]
        reals = [x for x in letters if self.bound.get(x) is False]
        self.hidden.update(self.notation.short(x) for x in letters if x not in indices + reals)
        holes = {letter: f"#{n}" for n, letter in enumerate(indices + reals, 1)}
        parts = (
            t.reading(holes.get(t.role, t.role if t.text == "\\text" else t.text))
            for t in self.tokens[start:end]
        )
        key = f"{tag}{spelled(parts)}"
        count = self.notation.unknowns.setdefault(key, len(self.notation.unknowns) + 1)
        head, values = (
            name(f"{UNKNOWN}{count}", *map(self.variable, indices)),
            [*map(self.variable, reals), *arguments],
        )
        return replace(applied(head, *values) if values else head, span=(start, end))

    def _bound_at(self, start: int, end: int) -> str:
        """The letter that a sum or a maximum at the start of these tokens binds, if that is plain."""
        texts = [token.text for token in self.tokens[start:end][:5]]
        if texts[1:3] != ["_", "{"] or texts[0] not in _BINDING or texts[-1] not in ("=", "\\in", "}"):
            return ""
        letter, after = self.tokens[start + 3].role, self.scripts(start + 1, end)[1]
        return letter * (letter not in self.letters(start + 4, after))

    def attempt(self, read: Callable[[], T]) -> T | None:
        """What `read` gives, or None with the place unchanged if an unknown may stand in for it."""
        at, doubts = self.at, dict(self.doubts)
        try:
            return read()
        except Unreadable:
            raise
        except TexError:
            self.at, self.doubts = at, doubts
            return None
