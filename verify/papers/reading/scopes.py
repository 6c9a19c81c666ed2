"""What is in force at one point of a paper."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import reduce

from verify.claims.tex.terms import Term

from .model import Fact, Unread
from .quantifiers import unquantified


@dataclass
class Scope:
    """The whole document, or what one result, proof or sentence adds to it."""

    declared: dict[str, frozenset[str]] = field(default_factory=dict)
    shapes: dict[str, str] = field(default_factory=dict)
    complete: bool = False
    hypotheses: list[Fact] = field(default_factory=list)
    lines: list[Fact] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    #: The names that the prose introduced with "for all".
    universal: set[str] = field(default_factory=set)

    def declare(self, word: str, *names: str) -> None:
        self.declared = self.declared | {word: self.declared.get(word, frozenset()) | frozenset(names)}

    @staticmethod
    def joined(layers: Iterable[Scope]) -> Scope:
        return reduce(Scope._around, layers)

    def _around(self, inner: Scope) -> Scope:
        """Both together. An inner sort or definition of a name replaces the outer one."""
        sorted_anew = frozenset[str]().union(*(inner.declared.get(word, ()) for word in _SORTS))
        declared = {w: names - sorted_anew if w in _SORTS else names for w, names in self.declared.items()}
        for word, names in inner.declared.items():
            declared[word] = declared.get(word, frozenset()) | names
        defined = {_defined(fact) for fact in inner.hypotheses if fact.head}
        heads = {fact.head for fact in inner.hypotheses if fact.head}
        kept = [f for f in self.hypotheses if f.head not in heads or f.declared or _defined(f) not in defined]
        return Scope(
            declared,
            self.shapes | inner.shapes,
            self.complete or inner.complete,
            kept + inner.hypotheses,
            self.lines + inner.lines,
            self.unread + inner.unread,
            self.universal | inner.universal,
        )

    def assume(self, fact: Fact) -> None:
        """A new definition replaces the last one, and a `% verify:` line what the prose said of the same."""
        body = unquantified(fact.term)

        def is_replaced(old: Fact) -> bool:
            if old.declared:
                return False
            return unquantified(old.term) == body or bool(
                old.head and fact.head and _defined(old) == _defined(fact)
            )

        self.hypotheses = [*(old for old in self.hypotheses if not is_replaced(old)), fact]


_SORTS = ("vectors", "integers", "matrices", "reals")


def _defined(fact: Fact) -> tuple[object, ...]:
    """x[0] and x[t + 1] are defined apart."""
    head: Term = unquantified(fact.term).args[0]
    indices = (head.args[0] if head.kind == "apply" else head).args
    return (fact.head, *(index if not index.symbols else None for index in indices))
