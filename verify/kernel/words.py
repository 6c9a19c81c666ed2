"""Vectors and matrices as combinations of words, whose letters never commute.

A letter is a matrix, a column or a row that is no sum or product of others. The empty word is the identity.
Where a row meets a column the product is a number, so a word has at most one column, and then one row.
Equations that hold become rules. Each puts equals for equals, so any order of applying them is sound.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from verify.claims import Expr
from verify.claims.expr import call
from verify.claims.operators.matrices import identity, size
from verify.claims.sorts import Sort

from .errors import OutOfBudget
from .field import Atom
from .functions import Functions
from .ratio import Ratio
from .signs import ANY, NONNEGATIVE

Word = tuple[str, ...]
Sum = dict[Word, Ratio]
_MAX_WORDS, _MAX_RULES, _MAX_OVERLAP = 20_000, 60, 5


class Letter(NamedTuple):
    """A row has the term of its column."""

    term: Expr
    kind: str
    transposed: str


class Words(Functions):
    def __init__(self, capacity: int, expand: bool, units: Mapping[Hashable, Fraction]) -> None:
        super().__init__(capacity, expand, units)
        self.letters: dict[str, Letter] = {}
        self.rules: dict[Word, Sum] = {}
        #: Inner products that are known to be these numbers.
        self._values: dict[Ratio, Ratio] = {}
        self._reduced: dict[Word, Sum] = {}
        self._numbers: dict[Word, Ratio] = {}

    def normal(self, expr: Expr) -> Ratio:
        raise NotImplementedError

    def new_letter(self, term: Expr) -> str:
        name = f"{term.size:05} {term} {len(self.letters)}"
        other = name if term.op == "diag" else f"{name}'"
        row = Letter(term, "row", name) if term.is_vector else Letter(call("transpose", term), "matrix", name)
        self.letters |= {other: row, name: Letter(term, "column" if term.is_vector else "matrix", other)}
        return name

    def written(self, word: Word, sort: Sort | None = None) -> Expr:
        """The vector or matrix that it stands for. The empty word needs its `sort`."""
        if (row := self._place(word, "row")) is not None:
            return call("outer", self.written(word[:row]), self.written(self.flipped(word[row:])))
        terms = [self.letters[letter].term for letter in reversed(word)]
        if not terms and sort:
            return identity(sort.spaces[0])
        return reduce(lambda right, left: call("matmul", left, right), terms)

    def _place(self, word: Word, kind: str) -> int | None:
        return next((n for n, letter in enumerate(word) if self.letters[letter].kind == kind), None)

    def flipped(self, word: Word) -> Word:
        return tuple([self.letters[letter].transposed for letter in reversed(word)])

    def _rank(self, word: Word) -> tuple[int, int, Word]:
        return sum([self.letters[letter].kind == "matrix" for letter in word]), len(word), word

    # Arithmetic

    def total(self, parts: Iterable[tuple[Word, Ratio]]) -> Sum:
        """With the rules applied."""
        found: Sum = {}
        for word, scale in parts:
            for new, c in self._by_the_rules(word).items():
                part = scale if c is self.one else scale * c
                found[new] = found[new] + part if new in found else part
        return found

    def transposed(self, a: Sum) -> Sum:
        return self.total((self.flipped(word), c) for word, c in a.items())

    def times(self, a: Sum, b: Sum) -> Sum:
        """A row times a column is a multiple of the empty word."""
        if len(a) * len(b) > _MAX_WORDS:
            raise OutOfBudget("a product of matrices has too many terms")
        return self.total(self._joined(u, v, c * d) for u, c in a.items() for v, d in b.items())

    def _joined(self, left: Word, right: Word, scale: Ratio) -> tuple[Word, Ratio]:
        row, column = self._place(left, "row"), self._place(right, "column")
        if row is None or column is None:
            return left + right, scale
        return left[:row] + right[column + 1 :], scale * self.value(left[row:] + right[: column + 1])

    def _between(self, left: Word, middle: Sum, right: Word) -> Iterator[tuple[Word, Ratio]]:
        for word, c in middle.items():
            start, scale = self._joined(left, word, c)
            yield self._joined(start, right, scale)

    def _matches(self, word: Word) -> Iterator[tuple[Word, Sum, Word]]:
        """The value of each head of a rule in it, with what stands before and after."""
        for start in range(len(word) if self.rules else 0):
            for end in range(start + 1, len(word) + 1):
                if word[start:end] in self.rules:
                    yield word[:start], self.rules[word[start:end]], word[end:]

    def _by_the_rules(self, word: Word) -> Sum:
        if word not in self._reduced:
            match = next(self._matches(word), None)
            self._reduced[word] = self.total(self._between(*match)) if match else {word: self.one}
        return self._reduced[word]

    # Numbers

    def trace(self, a: Iterable[tuple[Word, Ratio]], space: str) -> Ratio:
        """Of a combination of square matrices on this space."""
        parts = (c * (self.value(word) if word else self.normal(size(space))) for word, c in a)
        return self.reduce(sum(parts, self.number(0)))

    def value(self, word: Word) -> Ratio:
        """The trace of a word that is not empty. For one from a row to a column, that is its value."""
        if word not in self._numbers:
            self._numbers[word] = self._value(word)
        return self._numbers[word]

    def _spellings(self, word: Word) -> list[Word]:
        """Words with the same trace. Those with a row start with it."""
        row = self._place(word, "row")
        turned = [word[n:] + word[:n] for n in (range(len(word)) if row is None else [row])]
        return [*turned, *map(self.flipped, turned)]

    def _value(self, word: Word) -> Ratio:
        spellings = self._spellings(word)
        least, has_row = min(spellings), self._place(word, "row") is not None
        for spelling in sorted(spellings):
            for left, middle, right in self._matches(spelling):
                after = (min(self._spellings(left + w + right), default=()) for w in middle)
                if all(self._rank(new) < self._rank(least) for new in after):
                    parts = self._between(left, middle, right)
                    if has_row:
                        return self.reduce(sum((c for _, c in parts), self.number(0)))
                    return self.trace(parts, self.letters[spelling[0]].term.sort.spaces[0])
        known = NONNEGATIVE if any(w == self.flipped(w) and len(w) % 2 == 0 for w in spellings) else ANY
        if not has_row:
            return self.atom(("trace", least), Atom("opaque", (), call("trace", self.written(least)), known))
        halves = self.flipped(least[: len(least) // 2]), least[len(least) // 2 :]
        u, v = (self.written(h) for h in sorted(halves, key=lambda h: (len(h), str(self.written(h)))))
        atom = self.atom(("dot", least), Atom("dot", (), call("dot", u, v), known))
        return self._values.get(atom, atom)

    # Rules

    def forget(self) -> None:
        """Drop what was worked out under fewer rules."""
        self._reduced.clear()
        self._numbers.clear()

    def equate(self, zero: Sum) -> None:
        """Make rules of a combination that is 0, of its transpose, and of their overlaps with the others."""
        pending = [zero]
        for _ in range(10 * _MAX_RULES):
            if not pending or len(self.rules) > _MAX_RULES:
                return
            parts = ((w, self.reduce(c)) for w, c in self.total(pending.pop(0).items()).items())
            zero = {word: c for word, c in parts if c.constant != 0}
            head = max(zero, key=self._rank, default=())
            if not head or 0 in self.sign(zero[head]):
                continue
            for old in [w for w in self.rules if any(w[n : n + len(head)] == head for n in range(len(w)))]:
                pending.insert(0, {old: -self.one} | self.rules.pop(old))
            self.rules[head] = {word: -c / zero[head] for word, c in zero.items() if word != head}
            if len(head) == 1 and self.rules[head] == {(plain := self.flipped(head)): self.one}:
                self.letters[plain[0]] = self.letters[plain[0]]._replace(transposed=plain[0])
            self.forget()
            pending.append(self.transposed(zero))
            for first, second in dict.fromkeys(p for w in self.rules for p in ((w, head), (head, w))):
                pending += self._overlaps(first, second)

    def _overlaps(self, first: Word, second: Word) -> Iterator[Sum]:
        """For each word that starts with one head and ends with the other, the gap between its two values."""
        longest = _MAX_OVERLAP + 3 * (self.letters[second[-1]].kind == "column")
        for n in range(max(1, len(first) + len(second) - longest), min(len(first), len(second))):
            if first[-n:] == second[:n]:
                mine = self._between((), self.rules[first], second[n:])
                theirs = self._between(first[:-n], self.rules[second], ())
                yield self.total([*mine, *((word, -c) for word, c in theirs)])
