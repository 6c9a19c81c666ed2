"""What every derivation offers: lines for the reader, and claims for the kernel."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from verify.claims import Claim, Expr
from verify.claims.expr import all_of
from verify.search.decide import Decision, decide

T = TypeVar("T")
Formulas = tuple[Expr, ...]


class Needed(NamedTuple):
    title: str
    claim: Claim


#: A line of text, or a claim that vouches for the lines around it.
Part = str | Needed


class Derivation(Generic[T]):
    """Worked out on first use, so that importing a lemma module costs nothing and cannot fail here."""

    def __init__(self, title: str, work: Callable[[], tuple[T, Iterable[Part]]]) -> None:
        self.title, self._work = title, work

    @cached_property
    def _done(self) -> tuple[T, tuple[Part, ...]]:
        result, parts = self._work()
        return result, tuple(parts)

    @property
    def result(self) -> T:
        """What was derived. It is a proposal until `claims` are proved."""
        return self._done[0]

    @property
    def lines(self) -> tuple[str, ...]:
        return tuple(part for part in self._done[1] if isinstance(part, str))

    @property
    def claims(self) -> dict[str, Claim]:
        """By title."""
        return dict(part for part in self._done[1] if isinstance(part, Needed))

    def unproved(self, *, seconds: float = 30) -> dict[str, Decision]:
        """The claims that the kernel did not prove in `seconds` each, by title. Empty if all is well."""
        decisions = {
            title: decide(c, seconds=seconds, may_be_vacuous=True) for title, c in self.claims.items()
        }
        return {title: decision for title, decision in decisions.items() if not decision.theorem}

    def __str__(self) -> str:
        return "\n".join((self.title, *self.lines))


def goal(title: str, given: Iterable[Expr], shown: Iterable[Expr]) -> Needed:
    claim = Claim(tuple(dict.fromkeys(given)), all_of(dict.fromkeys(shown)))
    Claim.read(**claim.to_json())  # it must be fit to store, so its names must not be ambiguous
    return Needed(title, claim)


def assume(given: Formulas) -> Iterator[str]:
    if given:
        yield f"Assume {joined(given)}."


def joined(parts: Iterable[object]) -> str:
    return "; ".join(map(str, parts))
