"""The reader's place in a paper, and what is in force there."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from verify.claims.tex.notation import Notation
from verify.claims.tex.reading import Reading
from verify.claims.tex.terms import Symbol, Term
from verify.claims.tex.tokens import Token

from ..source.structure import Unit
from .model import Context, Fact, FactKind
from .quantifiers import bound_on
from .scopes import Scope
from .text import Text


class Position:
    def __init__(self, text: Text) -> None:
        self.text, self.block = text, text.blocks[0]
        self.document, self.sentence = Scope(), Scope()
        #: By unit and the number of its proof; 0 is its statement.
        self.scopes: dict[tuple[Unit, int], Scope] = defaultdict(Scope)
        #: Conditions such as "if x > 0", which may outlast their sentence.
        self.cases: list[Fact] = []
        #: The latest bound that the text has put on each number in passing, by its side.
        self.signs: dict[tuple[Symbol, str], Fact] = {}
        #: All that running text has assumed or defined, whether or not it is still in force.
        self.passing: dict[Term, Fact] = {}
        #: The conclusions of results so far, and the lines that have labels.
        self.results: list[Fact] = []
        #: The labels that each statement cites, and those cited since the last display, the latest first.
        self.cited: dict[Unit, list[str]] = defaultdict(list)
        self.recent: list[str] = []
        #: The results whose statements have begun to conclude, so a later hypothesis may be for one part.
        self.concluded: set[Unit] = set()
        #: Every formula that was read in each unit, and its declarations, for its sorts.
        self.terms: dict[Unit, list[Term]] = defaultdict(list)
        #: The names that each unit's earlier sentences have used in a relation.
        self.met: dict[Unit, set[str]] = defaultdict(set)
        self.declared: dict[Unit, dict[str, frozenset[str]]] = {}
        self._assumptions = {x for b in text.blocks if b.unit.kind == "assumption" for x in b.unit.labels}
        self.doubted = cache(lambda fact: replace(fact, kind="doubtful"))

    @property
    def unit(self) -> Unit:
        return self.block.unit

    @property
    def in_statement(self) -> bool:
        return self.unit.kind == "result" and not self.block.proof

    @property
    def in_running_text(self) -> bool:
        return self.unit.kind == "section" and not self.block.proof

    @property
    def local(self) -> Scope:
        return self.scopes[self.unit, self.block.proof]

    @property
    def scope(self) -> Scope:
        """Where declarations and definitions go."""
        return self.local if self.block.proof or self.unit.kind in ("result", "aside") else self.document

    def _layers(self) -> list[Scope]:
        return [
            self.document,
            self.scopes[self.unit, 0],
            *[self.local] * bool(self.block.proof),
            self.sentence,
        ]

    def in_force(self) -> Scope:
        return Scope.joined(self._layers())

    def notation(self) -> Notation:
        declared = self.declared[self.unit] = Scope.joined(Scope(s.declared) for s in self._layers()).declared
        return Notation(declared, self.text.near[self.unit], self.text.whole, self.text.unknowns)

    def context(self) -> Context:
        scope, cited = self.in_force(), set(self.cited[self.unit])
        is_selective = not cited.isdisjoint(self._assumptions) or any(
            f.unit.kind == "assumption" and cited & f.labels for f in scope.hypotheses
        )

        def as_meant(fact: Fact) -> Fact:
            """An assumption that the result passes over, or a definition from afar, may not hold here."""
            if fact.declared or fact.unit is self.unit or fact.labels & {*cited, *self.recent}:
                return fact
            if fact.unit.kind == "assumption":
                return self.doubted(fact) if is_selective else fact
            is_near = fact.unit.section == self.unit.section and fact.unit.kind != "result"
            return fact if is_near else self.doubted(fact)

        own = {fact.term for fact in self.results if fact.unit is self.unit}  # a result may be stated twice
        bounded = {
            (s, side)
            for fact in (*scope.hypotheses, *self.cases)
            if len(fact.term.symbols) == 1 and (fact.declared or fact.unit is self.unit or not fact.head)
            for s in fact.term.symbols
            for side in ((bound_on(fact.term, s) or ("<>",))[0] if fact.unit is not self.unit else "<>")
        }
        signs = (
            fact
            for (symbol, side), fact in self.signs.items()
            if (symbol, side) not in bounded
            and (fact.unit.section == self.unit.section or _is_parameter(symbol))
            if not (scope.complete and (fact.unit.kind, fact.unit.section) != ("section", self.unit.section))
        )
        meant = list(map(as_meant, scope.hypotheses))
        if any(layer.complete for layer in self._layers()[1:]):  # said of this result, so nothing from afar
            meant = [f for f in meant if f.kind == "given" or f.unit.section == self.unit.section]
        return Context(
            (*meant, *self.cases, *signs),
            tuple(self.local.lines),
            tuple([fact for fact in self.results if fact.term not in own] if own else self.results),
            tuple(scope.unread),
            self.notation(),
            scope.shapes,
            scope.complete,
            () if scope.complete else tuple(self.passing.values()),
        )

    def fact(self, kind: FactKind, reading: Reading, place: Token, labels: Iterable[str] = ()) -> Fact:
        own = () if self.unit.kind == "section" or self.block.proof else self.unit.labels
        guesses = (*reading.guesses, *(doubt.settle for doubt in reading.doubts if doubt.settle))
        found = Fact(kind, reading.term, place, self.unit, reading.hidden, guesses)
        return replace(found, labels=frozenset((*labels, *own)))


def _is_parameter(symbol: Symbol) -> bool:
    """A Greek letter, a capital or a size is likely to keep its meaning through a paper."""
    letter = symbol.name.partition("_")[0]
    return len(letter) > 1 or letter.isupper() or letter in "dhmnp"
