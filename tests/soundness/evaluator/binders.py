"""Sums, products and quantifiers.

A quantifier over infinitely many values is sampled. `forall` may then be wrongly true, which is recorded, and
an `exists` that finds nothing raises Unwitnessed.
"""

import ast
import math
from contextlib import suppress
from fractions import Fraction
from itertools import pairwise

from mpmath import mp, mpf

from . import linear, numerics
from .linear import add, entries, is_matrix, over, shaped, times
from .operators import Operators
from .oracle import Undefined, Unsure, require
from .scope import bound_by
from .shapes import HALF, ONE, ZERO, Ridge
from .values import Spent, Unwitnessed, exact


class Binders(Operators):
    def _call_implies(self, names, a, b):
        return not self._value(a, names) or self._value(b, names)

    def _call_defined(self, names, x):
        try:
            self._value(x, names)
        except Undefined:
            return False
        return True

    def scopes(self, names, k, first, last):
        """The names at each integer of a range, or at a sample of an endless one."""
        first, last = -self._floor(-self._value(first, names)), self._value(last, names, extended=True)
        if last == mp.inf:
            self.sampled = True
            steps = [*range(7), 13, 40, *([*range(7, 13), 41, 199, 200] if self.thorough else [])]
        elif len(steps := range(int(self._floor(last) - first) + 1)[:301]) > 300:
            raise Unsure
        return [self._with(names, k.id, first + step) for step in steps]

    def _terms(self, names, body, *ends):
        if self._value(ends[-1], names, extended=True) == mp.inf:
            raise Unsure
        return [self._value(body, inner) for inner in self.scopes(names, *ends)]

    def _call_sum(self, names, body, k, first, last):
        if self._value(last, names, extended=True) == mp.inf:
            start = -self._floor(-self._value(first, names))
            return self._estimated(numerics.series, self._in(names, body, k), start)
        if terms := self._terms(names, body, k, first, last):
            return add(*map(self._matrix, terms))
        with suppress(Undefined, Unsure):
            return times(ZERO, self._matrix(self._value(body, self._with(names, k.id, ONE))))
        if self._scope.has_arrays:
            raise Unsure
        return ZERO

    def _call_prod(self, names, *args):
        return times(*self._terms(names, *args))

    def _extreme(self, name, names, *args):
        require(terms := self._terms(names, *args))
        return self._function(name, *terms)

    def _call_max_over(self, names, *args):
        return self._extreme("max", names, *args)

    def _call_min_over(self, names, *args):
        return self._extreme("min", names, *args)

    def _call_vector(self, names, body, i, size=None):
        if self.model.shapes and not size:
            raise Unsure
        count = int(self._value(size, names)) if size else self.model.dimension
        return [self._value(body, self._with(names, i.id, ONE + k)) for k in range(count)]

    def _call_forall(self, names, body, x, *rest):
        if len(rest) == 2:
            return all(self._each(body, self.scopes(names, x, *rest)))
        self.sampled = True
        return all(self._samples(names, body, x, *rest, wanted=False))

    def _call_exists(self, names, body, x, *rest):
        if len(rest) != 2:
            self.sampled, found = True, any(self._samples(names, body, x, *rest, wanted=True))
        else:
            found = any(self._each(body, self.scopes(names, x, *rest)))
            if self._averaging or self._value(rest[1], names, extended=True) != mp.inf:
                return found
        if not found:
            raise Unwitnessed
        return True

    def _each(self, body, scopes):
        return [self._value(body, inner) for inner in scopes]

    def _probes(self, like, names, whole=False):
        """Values of one sort: small, large, tiny, those in sight, and their neighbours."""
        tiny = Fraction(1, 10 ** (6 * self._depth + 6))
        seen = [x for x in (*names.values(), *self.model.cells.values()) if _same_sort(x, like)][-5:]
        if whole:
            return list(map(Fraction, [*range(-3, 7), 40, -40, *(range(7, 30) if self.thorough else ())]))
        sizes = [tiny, ONE, -ONE, ZERO, HALF, -tiny, exact("7/3"), *map(exact, (-3, 1000, -1000))]
        if self.thorough:
            sizes += [Fraction(k, 12) for k in range(-75, 76)] + [
                s * 10**k * ONE for k in (1, 6) for s in (1, -1)
            ]
        count = len(entries(like))
        axes = [shaped(like, iter(row)) for row in linear.diagonal([ONE] * count)]
        slanted = [
            shaped(like, (Fraction((i * k + k * k) % 5 - 2) for i in range(count))) for k in (1, 2, 3, 4)
        ]
        lines = axes + slanted * (count > 1)
        if self.thorough:
            found = [times(size, line) for line in lines for size in sizes[:: 1 if count == 1 else 3]]
        else:
            found = [times(size, lines[i % len(lines)]) for i, size in enumerate(sizes)]
        return (
            found
            + seen
            + [add(x, times(step, axis)) for x in seen for axis in axes for step in (tiny, -tiny)]
        )

    def _candidates(self, like, names, body, x):
        """Likely witnesses: eigenvalues and eigenvectors, subgradients, and roots of an equation."""
        if not self._depth:
            with suppress(Undefined, Unsure):  # so that the names in it have values
                self._value(body, self._with(names, x.id, like))
        cells = list(self.model.cells.values())
        square = [a for a in cells if is_matrix(a) and len(a) == len(a[0]) and type(a[0][0]) is Fraction]
        symmetric = [a for a in square if a == linear.transpose(a)]
        grams = [linear.product(linear.transpose(a), a) for a in square]
        for a in (*symmetric, *grams, *(add(a, over(b, +mp.pi)) for a, b in pairwise(symmetric))):
            yield from (part for pair in linear.spectrum(a) for part in pair if _same_sort(part, like))
        for f in (f for f in cells if isinstance(f, Ridge)):
            yield from (f.slope(point, 0) for point in cells if _same_sort(point, like))
        if isinstance(body, ast.Compare) and isinstance(body.ops[0], ast.Eq) and not isinstance(like, list):
            gap = self._in(names, ast.BinOp(body.left, ast.Sub(), body.comparators[0]), x)
            grid = [Fraction(1, 10**6), *(Fraction(k, 16) for k in range(1, 16)), 1 - Fraction(1, 10**6)]
            yield from grid
            with suppress(Unsure):
                yield from filter(None, (numerics.root(gap, *ends) for ends in pairwise(grid)))

    def _samples(self, names, body, x, guard=None, *, wanted):
        """The body's truth at sampled values that meet the guard. Nested, it stops at the `wanted` one."""
        variables = getattr(x, "elts", [x])
        pools = []
        for v in variables:
            if self.model.has("functions", v.id) or v.id in self._scope.indexed:
                raise Unsure
            like, whole = self.model.zero(v.id), self.model.has("integers", v.id)
            likely = self._candidates(like, names, body, v) if wanted and not whole and v is x else ()
            pools.append([*likely, *self._probes(like, names, whole)])
        count = math.prod(map(len, pools))
        picks = range(count) if count <= 400 * self.thorough or len(pools) == 1 else None
        picks = picks or [k * 7919 % count for k in range(2000 if self.thorough else 40)]
        is_nested = any(map(bound_by, ast.walk(body))) and (wanted or self._depth)
        truths, largest = [], self._largest
        self._depth += 1
        try:
            for pick in picks:
                inner = names
                for v, pool in zip(variables, pools, strict=True):
                    pick, place = divmod(pick, len(pool))
                    inner = self._with(inner, v.id, pool[place])
                tied = self.tied
                try:
                    if self._is_met(guard, inner):
                        truths.append(self._value(body, inner))
                except Unsure as error:
                    if isinstance(error, Spent) or (
                        not wanted and (self.assuming or type(error) is not Unsure)
                    ):
                        raise
                self._largest = largest
                if truths[-1:] != [wanted]:
                    self.close, self.tied = self.close or self.tied, tied
                elif is_nested:
                    break
        finally:
            self._depth -= 1
        if not truths and not wanted and self.assuming:
            raise Unsure
        return truths

    def _is_met(self, guard, names):
        try:
            return guard is None or self._value(guard, names)
        except Undefined:
            return False


def _same_sort(x, like):
    if isinstance(like, list):
        return isinstance(x, list) and len(x) == len(like) and _same_sort(x[0], like[0])
    return type(x) in (Fraction, mpf)
