"""Read vector and matrix terms as combinations of words, and take their inner products and coordinates."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from verify.claims import Expr
from verify.claims.expr import ONE, call, finite
from verify.claims.operators import ELEMENTARY

from .errors import Rejected
from .field import Atom
from .ratio import Ratio
from .words import Sum, Word, Words

PRODUCTS = ("matmul", "outer", "transpose", "identity")
#: Formulas that hold only of symmetric matrices.
SYMMETRIC = ("symmetric", "psd", "pd", "matrix<", "matrix<=", "matrix>", "matrix>=")
_LINEAR, _MAX_POWER = ("add", "zero", "neg", "mul", "div"), 12


class Linear(Words):
    def __init__(self, capacity: int, expand: bool, units: Mapping[Hashable, Fraction]) -> None:
        super().__init__(capacity, expand, units)
        self._words: dict[Expr, Sum] = {}
        #: The letter for each key, and for each term that has had that key.
        self._named: dict[Hashable, str] = {}
        #: Terms that the hypotheses say are equal to letters.
        self._definitions: dict[str, Expr] = {}

    def key(self, expr: Expr) -> Hashable:
        raise NotImplementedError

    def forget(self) -> None:
        super().forget()
        self._words.clear()

    def use_equations(self, facts: Sequence[Expr]) -> None:
        """Put what it equals for each letter that a fact defines, and make rules of the other equations."""
        pairs = [(call("transpose", a), a) for fact in facts if fact.op in SYMMETRIC for a in fact.args]
        pairs += [(f.args[0], f.args[1]) for f in facts if f.op == "==" and f.args[0] != f.args[1]]
        pairs.sort(key=lambda pair: pair[0].size + pair[1].size)
        vectorial = [pair for pair in pairs if pair[0].sort.spaces]
        vectorial.sort(key=lambda pair: pair[0].is_vector)  # a matrix is often made of the vectors it maps
        used = {pair for pair in vectorial if self._defines(*pair) or self._defines(*pair[::-1])}
        for left, right in (pair for pair in dict.fromkeys(pairs) if pair not in used):
            with suppress(Rejected):
                if left.sort.spaces:
                    self.equate(self.words(left - right))
                elif left.op in ("norm", "dot") and right.rational is not None:
                    atom = self.dot(left.args[0], left.args[-1])
                    if self.atom_of(atom, "dot"):
                        self._values[atom] = self.number(right.rational ** (2 if left.op == "norm" else 1))
                        self.forget()

    def _defines(self, name: Expr, value: Expr) -> bool:
        if name.op in (*_LINEAR, *PRODUCTS) or name in value.walk():
            return False
        try:
            words, own = self.words(value), self.words(name)
        except Rejected:
            return False
        letter = self._named.get(name, "")
        if own != {(letter,): self.one} or any(letter in (*word, *self.flipped(word)) for word in words):
            return False
        self._definitions[letter] = value
        self.forget()
        return True

    def words(self, term: Expr) -> Sum:
        if term not in self._words:
            self._words[term] = self._read(term)
        return self._words[term]

    def _read(self, term: Expr) -> Sum:
        op, args = term.op, term.args
        if op in ("add", "zero"):
            return self.total(part for arg in args for part in self.words(arg).items())
        if op in _LINEAR:
            inner = next(arg for arg in args if not arg.is_scalar)
            scale = self.normal(term.with_args(ONE if a is inner else a for a in args))
            return {word: c * scale for word, c in self.words(inner).items()}
        if op == "transpose":
            return self.transposed(self.words(args[0]))
        if op == "outer":
            return self.times(self.words(args[0]), self.transposed(self.words(args[1])))
        if op == "matpow" and (power := self.normal(args[1]).constant) in range(_MAX_POWER):
            op, args = "matmul", args[:1] * int(power or 0)
        if op in ("matmul", "identity"):
            return reduce(self.times, map(self.words, args), {(): self.one})
        if op == "piecewise" and term.ops <= ELEMENTARY:
            raise Rejected(f"{term} has no normal form")
        if term not in self._named:
            key = self.key(term)
            self._named[term] = self._named[key] = self._named.get(key) or self.new_letter(term)
        if (letter := self._named[term]) not in self._definitions:
            return self.total([((letter,), self.one)])
        value = self._definitions.pop(letter)  # inside its own value it is only a letter
        try:
            return self.words(value)
        finally:
            self._definitions[letter] = value

    def combination(self, term: Expr) -> list[tuple[Expr, Ratio]]:
        """Distinct vectors, or matrices, and coefficients whose weighted sum is `term`."""
        return [(self.written(word, term.sort), c) for word, c in self.words(term).items()]

    def is_zero(self, term: Expr) -> bool:
        return all(self.reduce(c).constant == 0 for c in self.words(term).values())

    def dot(self, left: Expr, right: Expr) -> Ratio:
        product = self.times(self.transposed(self.words(left)), self.words(right))
        if left.is_vector:
            return self.reduce(product.get((), self.number(0)))
        return self.trace(product.items(), left.sort.spaces[1])

    def inner_product(self, u: Expr, v: Expr) -> Ratio:
        """Different spaces are orthogonal parts of their direct sum."""
        return self.dot(u, v) if u.sort == v.sort else self.number(0)

    def entry(self, array: Expr, *indices: Expr) -> Ratio:
        """At integers that are in range."""
        parts = (c * self._entry(word, *indices) for word, c in self.words(array).items())
        return self.reduce(sum(parts, self.number(0)))

    def _entry(self, word: Word, i: Expr, *others: Expr) -> Ratio:
        if not word:
            return self.one if self.normal(i - others[0]).constant == 0 else self._is(i, others[0])
        first = self.letters[word[0]].term
        if first.op == "diag":
            return self.entry(first.args[0], i) * self._entry(word[1:], i, *others)
        if (row := self._place(word, "row")) is not None:
            return self._entry(word[:row], i) * self._entry(self.flipped(word[row:]), *others)
        if first.op == "vector" and not i.is_random:
            return self.normal(finite(first.args[0].substitute({first.args[1]: i})))
        word, indices = min(self._readings(word, (i, *others)), key=lambda way: (way[0], str(way[1])))
        key = "entry", word, *map(self.normal, indices)
        return self.atom(key, Atom("opaque", (), call("entry", self.written(word), *indices)))

    def _readings(self, word: Word, indices: tuple[Expr, ...]) -> Iterator[tuple[Word, tuple[Expr, ...]]]:
        yield word, indices
        if len(indices) == 2:
            yield self.flipped(word), indices[::-1]

    def _is(self, i: Expr, j: Expr) -> Ratio:
        return self.normal(call("indicator", call("==", *sorted((i, j), key=str))))
