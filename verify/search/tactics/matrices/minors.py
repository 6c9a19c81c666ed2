"""The Gram minors of orders 1 and 2 that each form has at the vectors, and the matrices, at hand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import RELATIONS, add, call
from verify.claims.operators.matrices import identity
from verify.kernel import Rejected
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.words import Word

from ...goal import coefficient
from .forms import stated, unused_equations
from .terms import distinct, is_symmetric, nodes, times

ADJOINT, EQUATION = "moving a matrix across an inner product", "equal matrices at two vectors"
_MAX_VECTORS, _MAX_MATRICES, _MAX_NEW = (10, 20), 8, 3


class Minor(NamedTuple):
    """With `entries` a, it says a >= 0; with (a, n), a > 0 unless n is 0; with (a, b, c), b**2 <= a*c."""

    fact: str
    values: dict[str, Expr]
    entries: tuple[Ratio, ...]
    #: The inner products and traces in them.
    atoms: frozenset[int]
    #: For three entries, that a >= 0 and c >= 0.
    diagonal: tuple[Minor, ...] = ()


def products_in(algebra: Algebra, ratios: Iterable[Ratio]) -> list[int]:
    """The atoms that are inner products or traces, also under roots and the like."""
    found = list(dict.fromkeys(index for ratio in ratios for index in ratio.generators))
    for index in found:
        found += [i for arg in algebra.atoms[index].args for i in arg.generators if i not in found]
    return [index for index in found if algebra.atoms[index].expr.op in ("dot", "trace")]


def word_of(algebra: Algebra, index: int) -> Word:
    """The word whose trace the atom is."""
    *left, right = (next(iter(algebra.words(arg))) for arg in algebra.atoms[index].expr.args)
    return (algebra.flipped(left[0]) if left else ()) + right


class Minors:
    """`known` are the atoms of the claim. If `is_wide`, vectors are also multiplied by one more matrix."""

    def __init__(self, algebra: Algebra, claim: Claim, known: list[int], is_wide: bool) -> None:
        self.algebra, self.claim, self.known, self.is_wide = algebra, claim, known, is_wide
        strictness = stated(claim)
        self.forms = {form: strictness[form] for form in sorted(strictness, key=lambda f: not strictness[f])}
        self._terms = [algebra.atoms[index].expr for index in known]
        self._found: dict[int, list[Minor]] = {}

    def up_to(self, order: int) -> list[Minor]:
        if order not in self._found:
            found = self._found[order] = list[Minor]()
            for minors in (self._of_vectors, self._of_traces, self._of_rules, self._of_equations):
                with suppress(Rejected):  # the algebra may run out of atoms
                    found.extend(minors(order))
        return self._found[order]

    def _forms_on(self, space: str) -> list[Expr]:
        own = (form for form in self.forms if form.sort.spaces[0] == space)
        return list({self.algebra.value_key(f): f for f in reversed((identity(space), *own))}.values())[::-1]

    @cached_property
    def _vectors(self) -> list[Expr]:
        """The suffixes of each inner product's word, read both ways, and the vectors as they are written."""
        algebra, found = self.algebra, []
        for whole in (word_of(algebra, index) for index in self.known if algebra.atoms[index].op == "dot"):
            found += [word[n:] for word in (whole, algebra.flipped(whole)) for n in range(1, len(word))]
        written = [t for t in nodes(self.claim) if t.is_vector]
        images = (w for head, words in algebra.rules.items() for w in (head[1:], *words))
        written += [
            algebra.written(w) for w in dict.fromkeys(images) if w and algebra.letters[w[-1]].kind == "column"
        ]
        short = [algebra.written(word) for word in sorted(dict.fromkeys(found), key=len)]
        vectors = distinct(algebra, [*short[:6], *written, *short[6:]])[: _MAX_VECTORS[0]]
        if self.is_wide:
            matrices = [t for t in nodes(self.claim) if t.sort.kind == "matrix"]
            factors = [t for t in matrices if t.is_variable or t.op in ("inv", "matsqrt", "index", "matpow")]
            factors += [call("transpose", t) for t in factors]
            more = (times(m, v) for v in vectors for m in factors if m.sort.spaces[1:] == v.sort.spaces)
            vectors = distinct(algebra, [*vectors, *self._gradients(), *more])[: _MAX_VECTORS[1]]
        return vectors

    def _gradients(self) -> Iterator[Expr]:
        """Of the gap in each vector, and their images under each inverse: where squares are completed."""
        algebra, show = self.algebra, self.claim.show
        gap = algebra.difference(show) if show.op in RELATIONS else algebra.one
        slopes: dict[str, list[Expr]] = {}
        for index in (i for i in self.known if i in gap.generators and algebra.atoms[i].op == "dot"):
            if weight := coefficient(gap, index):
                for word in (whole := word_of(algebra, index), algebra.flipped(whole)):
                    slopes.setdefault(word[0], []).append(algebra.expr(weight) * algebra.written(word[1:]))
        for slope in (add(parts) for parts in slopes.values() if len(parts) > 1):
            yield slope
            yield from (
                times(m, slope) for m in nodes(self.claim, "inv") if m.sort.spaces[1:] == slope.sort.spaces
            )

    def _of_vectors(self, order: int) -> Iterator[Minor]:
        vectors = self._vectors
        for space in dict.fromkeys(v.sort.spaces[0] for v in vectors):
            own = [v for v in vectors if v.sort.spaces[0] == space]
            for form in self._forms_on(space):
                yield from self._gram("a form", {"A": form}, own, order, self.forms.get(form, False))

    def _of_rules(self, order: int) -> Iterator[Minor]:
        """Equations about vectors, or about a transpose, can give one inner product two normal forms."""
        algebra, pairs = self.algebra, list[tuple[Expr, Expr]]()
        for head in list(algebra.rules):
            matrix = algebra.letters[head[0]].term
            if head[1:] and algebra.letters[head[-1]].kind == "column":
                pairs.append((matrix, algebra.written(head[1:])))
            elif not head[1:] and matrix.op == "transpose" and not is_symmetric(algebra, matrix):
                pairs += [(matrix, u) for u in self._vectors if u.sort.spaces == matrix.sort.spaces[1:]]
        for matrix, u in pairs:
            for v in (v for v in self._vectors if v.sort.spaces[0] == matrix.sort.spaces[0]):
                gap = algebra.dot(v, times(matrix, u)) - algebra.dot(u, times(call("transpose", matrix), v))
                for s in (1, -1) if gap.constant != 0 else ():
                    atoms = frozenset(products_in(algebra, [gap]))
                    yield Minor(ADJOINT, {"A": matrix, "u": u, "v": v if s > 0 else -v}, (gap * s,), atoms)

    def _of_equations(self, order: int) -> Iterator[Minor]:
        algebra = self.algebra
        for a, b in unused_equations(algebra, self.claim):
            for u, v in product(self._vectors, repeat=2):
                if (*u.sort.spaces, *v.sort.spaces) == a.sort.spaces:
                    gap = algebra.dot(u, times(a - b, v))
                    if len((atoms := frozenset(products_in(algebra, [gap]))) - {*self.known}) <= _MAX_NEW:
                        yield from (
                            Minor(EQUATION, {"A": a, "H": b, "u": u, "v": w}, (gap * s,), atoms)
                            for s, w in ((1, v), (-1, -v))
                        )

    def _of_traces(self, order: int) -> Iterator[Minor]:
        """With the weights F and G, matrices have the inner product trace(U'*F*V*G)."""
        algebra = self.algebra
        words = [w for t in self._terms if t.op == "trace" for w in algebra.words(t.args[0])]
        if not words:
            return
        parts = (
            (w + w)[n : n + size] for size in (1, 2) for w in words if size <= len(w) for n in range(len(w))
        )
        parts = (side for part in parts for side in (part, algebra.flipped(part)))
        written = [a for t in nodes(self.claim, "fronorm", "dot") for a in t.args if not a.is_vector]
        spaces = dict.fromkeys(
            s for w in words for letter in w for s in algebra.letters[letter].term.sort.spaces
        )
        found = [*map(identity, spaces), *written, *map(algebra.written, dict.fromkeys(parts))]
        matrices = distinct(algebra, found)[: _MAX_MATRICES * (1 + self.is_wide)]
        for rows, columns in dict.fromkeys(m.sort.spaces for m in matrices):
            own = [m for m in matrices if m.sort.spaces == (rows, columns)]
            for f, g in product(self._forms_on(rows), self._forms_on(columns)):
                is_plain = self.is_wide or "identity" in (f.op, g.op)
                yield from self._gram(
                    "a trace form", {"A": f, "B": g}, own if is_plain else own[:2], order, False
                )

    def _gram(
        self, name: str, weights: dict[str, Expr], points: list[Expr], order: int, is_strict: bool
    ) -> Iterator[Minor]:
        algebra, known = self.algebra, set(self.known)

        def entry(u: Expr, v: Expr) -> Ratio:
            return algebra.dot(u, times(weights["A"], v, *[weights[g] for g in weights if g == "B"]))

        def minor(fact: str, entries: tuple[Ratio, ...], **at: Expr) -> Iterator[Minor]:
            atoms = frozenset(products_in(algebra, entries))
            if len(atoms - known) <= _MAX_NEW + len(entries) - 1:
                yield Minor(fact, weights | at, entries, atoms)

        diagonal = {}
        for u in points:
            for found in minor(f"{name} is not negative", (entry(u, u),), u=u):
                diagonal[u] = found
                yield found
                if is_strict:
                    yield from minor("a form is positive", (*found.entries, algebra.dot(u, u)), u=u)
        for u, v in combinations(diagonal, 2) if order > 1 else ():
            if len((diagonal[u].atoms | diagonal[v].atoms) - known) <= _MAX_NEW:
                entries = (*diagonal[u].entries, entry(u, v), *diagonal[v].entries)
                for found in minor(f"Cauchy-Schwarz for {name}", entries, u=u, v=v):
                    yield found._replace(diagonal=(diagonal[u], diagonal[v]))
