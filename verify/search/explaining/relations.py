"""The relations that a certificate for one goal may combine, and the step that it makes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from itertools import combinations, combinations_with_replacement, islice, product
from math import ceil, floor

from verify.claims import Claim, Expr
from verify.claims.expr import FALSE, ONE, ZERO, add, call, compare, mul, term
from verify.kernel import Rejected, signs
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.rules.arithmetic import gap_of, is_plain
from verify.kernel.signs import NONNEGATIVE, NULL, POSITIVE, RELATION, Signs

from ..writing import written
from .combinations import Combinations, Known

#: A relation with no more terms than this is a range, and may multiply any other.
_RANGE = 3
_MAX_PRODUCTS, _MAX_PAIRS, _MAX_SQUARED = 60, 120, 4
#: The arguments of the rule `combine`.
Certificate = tuple[Expr, tuple[tuple[Expr, tuple[Expr, ...]], ...]]


class Relations:
    """`more` are formulas that the caller can add to the hypotheses, should a certificate use them."""

    def __init__(self, goal: Claim, more: Sequence[Expr] = ()) -> None:
        self.algebra = algebra = Algebra.of(goal.given, [goal.show, *more])
        self._goal, self._more, self.work = goal, more, 0
        formulas = (f for f in (*algebra.facts, *more) if is_plain(f))
        self._stated = self._distinct(k for f in formulas for k in self._from(f))
        self._denied = [] if goal.show == FALSE else [self._denial()]

    def certificate(self, effort: int) -> Certificate | None:
        """From multiples of single relations at effort 0, and of ever more products at 1 and 2."""
        known = [*self._stated, *self._denied]
        if effort:
            singles = self._distinct([*known, *self._ranges(known)])
            ranges = [k for k in singles if _is_range(k)]
            products = [*product(self._roots(singles), singles), *product(ranges, singles)]
            if effort > 1:
                products += combinations_with_replacement(singles, 2)
                products += [
                    (a.times(b, self.algebra), c)
                    for a, b in combinations_with_replacement(ranges, 2)
                    for c in singles
                ]
            usable = (
                p
                for p in products
                if not (p[0].denies and p[1].denies)
                and len(p[0].value.top) * len(p[1].value.top) < _MAX_PAIRS
            )
            known = [*singles, *(a.times(b, self.algebra) for a, b in islice(usable, _MAX_PRODUCTS * effort))]
        known = self._distinct([*known, *self._squares(effort)])
        search = Combinations(self.algebra, known)
        try:
            found = search.find(self._denied or self._stated, 4)
            if not found and self._denied and not effort:  # the hypotheses may contradict each other
                found = search.find(self._stated, 1)
        finally:
            self.work += search.work + 100 * len(known)
        return self._arguments(found) if found else None

    @cached_property
    def _spellings(self) -> dict[Expr, Expr]:
        """For the atom of a root, a term that the claim has for it. It is shorter, and evidently defined."""
        algebra, found = self.algebra, dict[Expr, Expr]()
        nodes = (
            n for f in (*self._goal.formulas, *self._more) for n in f.subterms if n.op in ("norm", "sqrt")
        )
        for node in sorted(dict.fromkeys(nodes), key=lambda node: node.size):
            with suppress(Rejected):
                value = algebra.normal(node)
                for index in (i for i in value.generators[-1:] if algebra.atoms[i].op == "root"):
                    rest = algebra.gen(index) / value
                    if index not in rest.generators and 0 not in algebra.sign(algebra.one / rest):
                        found.setdefault(algebra.atoms[index].expr, mul([written(algebra, rest), node]))
        return found

    def _spelt(self, expr: Expr) -> Expr:
        if (own := self._spellings.get(expr)) is not None:
            return own
        return expr.with_args(map(self._spelt, expr.args)) if expr.operator.roles == "s" else expr

    def _cleared(
        self, value: Ratio, allowed: Signs, formulas: tuple[Expr, ...] = (), square: Expr = ONE
    ) -> Known:
        scale = self.algebra.one
        for factor, power in Ratio(value.bottom).factors:
            side = signs.side(self.algebra.sign(factor))
            scale *= (factor * side) ** power if side else factor ** (power + power % 2 * (allowed != NULL))
        return Known(value * scale, allowed, scale, formulas, square)

    def _from(self, formula: Expr) -> Iterator[Known]:
        """The relation, in the strongest form that is evident."""
        algebra = self.algebra
        with suppress(Rejected):
            gap, allowed = gap_of(formula)
            value = algebra.normal(gap)
            for tight, possible in algebra.tightened(value, allowed & algebra.sign(value) or allowed):
                side = signs.side(possible)
                if side and (tight.constant is None or not signs.of_number(tight.constant) <= possible):
                    upward = signs.times(possible, frozenset({side}))
                    size = gap if tight == value else self._spelt(algebra.expr(tight))
                    size = size if side > 0 else -size
                    said = compare(0, "==", size) if upward == NULL else compare(size, RELATION[upward])
                    said = formula if (tight, possible) == (value, allowed) else said
                    known = self._cleared(tight * side, upward, (said,))
                    parts = [algebra.sign(algebra.gen(i)) for i in known.value.generators]
                    is_slack = len(known.value.top) == 1 and parts and all(s and signs.side(s) for s in parts)
                    yield from () if is_slack and upward != NULL and algebra.sign(known.value) else (known,)

    def _denial(self) -> Known:
        """Factors of evident sign are divided out. An equation is denied from one side only, and checked."""
        gap, allowed = gap_of(self._goal.show)
        value, scale = self.algebra.normal(gap), self.algebra.one
        for factor, power in value.factors:
            found = self.algebra.sign(factor)
            if (side := signs.side(found)) and (power < 0 or 0 not in found):
                scale /= (factor * side) ** power
            elif power < 0:
                scale *= factor ** (power % 2 - power)
        return Known(-value * scale, POSITIVE if 0 in allowed else NONNEGATIVE, scale, denies=True)

    @staticmethod
    def _distinct(known: Iterator[Known] | Sequence[Known]) -> list[Known]:
        found: dict[object, Known] = {}
        for k in (k for k in known if k.denies or k.value.constant != 0 or 0 not in k.signs):
            found.setdefault(
                (k.value / abs(k.value.leading) if k.value.constant != 0 else 0, k.signs, k.denies), k
            )
        return list(found.values())

    def _atoms(self, known: Sequence[Known]) -> list[int]:
        found = sorted({i for k in known for i in k.value.generators})
        for index in found:  # it grows
            reduced = self.algebra.atoms[index].reduced
            found += [i for i in (reduced.generators if reduced else ()) if i not in found]
        return found

    def _roots(self, known: Sequence[Known]) -> Iterator[Known]:
        """These multiply a relation here, since the normal form then changes its terms."""
        for index in (i for i in self._atoms(known) if self.algebra.atoms[i].degree):
            root = self.algebra.gen(index)
            if (found := self.algebra.sign(root)) and found <= NONNEGATIVE:
                yield Known(root, found, root)

    def _ranges(self, known: Sequence[Known]) -> Iterator[Known]:
        """Factors with an evident sign, and the bounds that intervals give for functions."""
        algebra = self.algebra
        whole = (part for k in known if k.value.constant is None for part in (k.value, k.scale))
        for factor in dict.fromkeys(f for part in whole for f, _ in part.factors if len(f.top) > 1):
            if (side := signs.side(found := algebra.sign(factor))) and found:
                yield from self._from(
                    compare(self._spelt(algebra.expr(factor * side)), ">=" if 0 in found else ">")
                )
        for index in self._atoms(known):
            atom, ends = algebra.atoms[index], algebra.atom_range(index)
            scale = 1 if atom.expr.variables else 1000
            for end, rounded, op in (
                ((ends.lo, floor, ">="), (ends.hi, ceil, "<=")) if atom.args or scale > 1 else ()
            ):
                bound = Fraction(rounded(float(end) * scale), scale) if abs(end) < 1e6 else 0
                if bound and algebra.truth(formula := compare(self._spelt(atom.expr), op, term(bound))):
                    yield from self._from(formula)

    def _squares(self, effort: int) -> Iterator[Known]:
        """Those in the claim, and of sums and differences of the atoms that its conclusion squares."""
        nodes = [node for formula in self._goal.formulas for node in formula.subterms]
        found = [n for n in nodes if n.op == "pow" and n.args[1].rational == 2 and n.args[0].is_scalar]
        vectors = [arg for n in nodes if n.op in ("dot", "norm") for arg in n.args if arg.is_vector]
        pairs = [n.args for n in nodes if n.op == "dot" and n.args[0] != n.args[1]][:_MAX_SQUARED]
        vectors += [w for u, v in pairs for w in (u - v, u + v) if effort]
        found += [call("norm", u) ** 2 for u in vectors]
        bases = [*self._squared, ONE] if effort else []
        found += [w**2 for a, b in combinations(bases, 2) for w in (a - b, a + b)]
        for square in dict.fromkeys(found):
            with suppress(Rejected):
                known = self._cleared(self.algebra.normal(square), NONNEGATIVE, (), square)
                if len(known.value.top) > 1:
                    yield known

    @cached_property
    def _squared(self) -> list[Expr]:
        monomials = (m for k in self._denied for m, _ in k.value.terms[0])
        atoms = (self.algebra.atoms[i] for m in monomials for i, power in m if power > 1)
        roots = (
            self.algebra.atoms[i] for i in self._atoms(self._denied) if self.algebra.atoms[i].degree == 2
        )
        return list(dict.fromkeys(self._spelt(atom.expr) for atom in (*atoms, *roots)))[:_MAX_SQUARED]

    def _arguments(self, found: Sequence[tuple[Known, Ratio]]) -> Certificate:
        """The conclusion's own multiplier is divided out, if it is evidently positive."""
        algebra = self.algebra
        weights = [(k, algebra.reduce(m * k.scale)) for k, m in found]
        own = [(k, weight) for k, weight in weights if k.denies]
        unit = algebra.one
        if len(own) == 1 and algebra.sign(own[0][1]) == POSITIVE:
            unit = own[0][1]
        elif weights:
            unit = algebra.number(
                abs(min(weights, key=lambda pair: (pair[0].denies, not pair[0].formulas))[1].leading)
            )

        def shown(known: Known, weight: Ratio) -> Expr:
            return mul([self._spelt(written(algebra, algebra.reduce(weight / unit))), known.square])

        factor = add(mul([shown(k, w), *(gap_of(f)[0] for f in k.formulas)]) for k, w in own) if own else ZERO
        parts = [(shown(k, w), k.formulas) for k, w in weights if not k.denies]
        return factor, tuple(sorted(parts, key=lambda part: not part[1]))


def _is_range(known: Known) -> bool:
    return not known.denies and known.signs != NULL and len(known.value.top) <= _RANGE
