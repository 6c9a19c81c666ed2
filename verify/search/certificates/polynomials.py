"""Certificates for scalar goals: sums of squares, times products of hypotheses, modulo equations."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, combinations, combinations_with_replacement, product
from math import comb, prod

from flint import fmpq_mat

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, mul
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Polynomial, Ratio, generators
from verify.kernel.rules.base import as_gap
from verify.kernel.signs import NONNEGATIVE, POSITIVE, side

from .faces import Block, System, decompose
from .linear import squares
from .premises import Gap, Summand, gaps

_MAX_ATOMS, _MAX_BASIS, _MAX_UNKNOWNS = 8, 56, 4000
_MAX_WORK = 150_000_000
_MAX_PRODUCTS = 32


class PolynomialGoal:
    """The goal's gap is `factor`, which is evidently positive, times the polynomial `target`."""

    def __init__(self, goal: Claim, algebra: Algebra) -> None:
        self._algebra, gap = algebra, algebra.normal(as_gap(goal.show)[0])
        self.target = self._cleared(gap)
        self.factor = gap / Ratio(self.target)
        known = [self._without_denominator(gap) for gap in gaps(goal, algebra)]
        self._atoms = sorted({*generators(self.target), *(i for gap in known for i in gap.value.generators)})
        self._atoms += sorted({j for i in self._atoms for j in self._inside(i)} - set(self._atoms))
        signed = (algebra.gen(i) for i in self._atoms if algebra.atoms[i].signs <= NONNEGATIVE)
        known += [Gap(algebra.expr(atom), atom) for atom in signed]
        self._equations = [gap for gap in known if gap.is_equation]
        self._inequalities = list({gap.value: gap for gap in known if not gap.is_equation}.values())

    def _inside(self, index: int) -> list[int]:
        reduced = self._algebra.atoms[index].reduced
        return [] if reduced is None else reduced.generators

    def _cleared(self, gap: Ratio) -> Polynomial:
        """A polynomial with the sign of the gap, and no factor whose sign is evident."""
        result = self._algebra.number(1 if gap.leading > 0 else -1)
        for factor, power in gap.factors:
            signs = self._algebra.sign(factor)
            if side(signs) and (power < 0 or 0 not in signs):
                result *= side(signs) ** abs(power)
            else:
                result *= factor ** (power if power > 0 else power % 2)
        return result.top

    def _without_denominator(self, gap: Gap) -> Gap:
        bottom = Ratio(gap.value.bottom)
        scale = bottom if self._algebra.sign(bottom) <= NONNEGATIVE else bottom**2
        return gap._replace(expr=mul([gap.expr, self._algebra.expr(scale)]), value=gap.value * scale)

    def certificates(self) -> Iterator[tuple[Ratio, list[Summand]]]:
        """Pairs of a positive factor and a sum, whose product is the goal's gap. Lowest degree first."""
        if not 0 < len(self._atoms) <= _MAX_ATOMS or self.target.is_constant():
            return
        failed = 0
        remainder = self._remainder(self.target)
        lower = [remainder] if 0 <= remainder.total_degree() < self.target.total_degree() else []
        for multiplier, target, degree, homogeneous in chain(*map(self._attempts, [*lower, self.target])):
            products = self._products(degree)
            blocks = [
                Block(value, self._basis(degree - value.total_degree(), homogeneous)) for _, value in products
            ]
            sizes = [len(block.basis) for block in blocks]
            if max(sizes) > _MAX_BASIS or sum(comb(size + 1, 2) for size in sizes) > _MAX_UNKNOWNS:
                continue
            system = System(target, blocks, *([] if homogeneous else [self._remainder]))
            blocks = self._vanishing_at_zeros(
                target, system.blocks[:-1], [] if homogeneous else self._equations
            )
            system = System(target, blocks, system.normal)
            if system.work > _MAX_WORK:
                continue
            solved, failed = system.work != failed and decompose(system), system.work
            if solved:
                parts = [
                    s for (e, _), pair in zip(products, solved, strict=True) for s in self._squares(e, *pair)
                ]
                yield self.factor / Ratio(multiplier), self._completed(self.target * multiplier, parts)

    def _attempts(self, plain: Polynomial) -> Iterator[tuple[Polynomial, Polynomial, int, bool]]:
        """(multiplier, what to decompose, degree, whether homogeneous), where `plain` equals the target."""
        one, algebra = self.target**0, self._algebra
        form = self._homogenised(plain)
        if form is None:
            yield from ((one, plain, plain.total_degree() + extra, False) for extra in range(3))
        atoms = [algebra.gen(i) for i in generators(self.target)]
        power = 1 if all(algebra.sign(atom) <= NONNEGATIVE for atom in atoms) else 2
        size = sum((atom**power for atom in atoms), algebra.number(form is None))
        for times in range(form is None, 3 if algebra.sign(size) == POSITIVE else 1):
            target = (plain if form is None else form) * size.top**times
            yield size.top**times, target, target.total_degree(), form is not None

    def _homogenised(self, target: Polynomial) -> Polynomial | None:
        """A form that equals the target, if all hypotheses but one equation such as a*b*c == 1 are forms."""
        if any(map(self._inside, self._atoms)) or any(
            len(_forms(g.value.top)) > 1 for g in self._inequalities
        ):
            return None
        forms = _forms(target)
        if not self._equations:
            return target if len(forms) == 1 else None
        equation = _forms(self._equations[0].value.top)
        step, top = max(equation), max(forms)
        if len(self._equations) > 1 or sorted(equation) != [0, step] or any((top - d) % step for d in forms):
            return None
        return sum(form * (-equation[step] / equation[0]) ** ((top - d) // step) for d, form in forms.items())

    def _products(self, degree: int) -> list[tuple[Expr, Polynomial]]:
        """Products of distinct inequalities of at most that degree: of up to three, if they are few."""
        found = [(ONE, self.target**0)]
        for count in (1, 2, 3):
            chosen = [
                (mul(gap.expr for gap in some), prod(gap.value.top for gap in some))
                for some in combinations(self._inequalities, count)
                if sum(gap.value.top.total_degree() for gap in some) <= degree
            ]
            if count > 1 and len(found) + len(chosen) > _MAX_PRODUCTS:
                break
            found += chosen
        return found

    def _basis(self, degree: int, homogeneous: bool) -> list[Polynomial]:
        """The monomials whose squares have that degree, or at most that, and that no equation reduces."""
        if homogeneous and degree % 2:
            return []
        one = self.target**0
        factors = [*(self._algebra.gen(i).top for i in self._atoms), *([] if homogeneous else [one])]
        if comb(len(factors) + degree // 2 - 1, degree // 2) > 4 * _MAX_BASIS:
            return [one] * (_MAX_BASIS + 1)
        monomials = [prod(some, start=one) for some in combinations_with_replacement(factors, degree // 2)]
        return monomials if homogeneous else [m for m in monomials if self._remainder(m) == m]

    def _remainder(self, polynomial: Polynomial) -> Polynomial:
        for index in reversed(self._atoms):
            atom = self._algebra.atoms[index]
            if atom.reduced is not None and atom.reduced.bottom.is_one():
                polynomial %= self._algebra.gen(index).top ** atom.degree - atom.reduced.top
        for equation in self._equations:
            polynomial %= equation.value.top
        return polynomial

    def _vanishing_at_zeros(
        self, target: Polynomial, blocks: list[Block], equations: Sequence[Gap]
    ) -> list[Block]:
        """Every square must vanish where the target does; this sees to the points with entries 0 and 1."""
        for entries in (
            () if any(map(self._inside, self._atoms)) else product((0, 1), repeat=len(self._atoms))
        ):
            point = [0] * self._algebra.ring.nvars()
            for index, entry in zip(self._atoms, entries, strict=True):
                point[index] = entry
            is_zero = not target(*point) and not any(gap.value.top(*point) for gap in equations)
            if is_zero and all(gap.value.top(*point) >= 0 for gap in self._inequalities):
                blocks = [
                    block.orthogonal_to([[b(*point) for b in block.basis]])
                    if block.basis and block.factor(*point)
                    else block
                    for block in blocks
                ]
        return blocks

    def _squares(self, factor: Expr, block: Block, matrix: fmpq_mat) -> Iterator[Summand]:
        one = self.target**0
        for weight, row in squares([[Ratio(one * entry) for entry in row] for row in matrix.tolist()]):
            base = Ratio(sum(entry.top * b for entry, b in zip(row, block.basis, strict=True)))
            yield Summand(weight, mul([factor, ONE if base.constant == 1 else self._algebra.expr(base) ** 2]))

    def _completed(self, target: Polynomial, parts: list[Summand]) -> list[Summand]:
        """With the multiples of the equations that make the sum exact."""
        algebra = self._algebra
        for equation in self._equations:
            total = sum((part.weight * algebra.normal(part.body) for part in parts), algebra.number(0))
            quotient = algebra.reduce(Ratio(target) - total).top // equation.value.top
            parts = [*parts, Summand(Ratio(quotient), equation.expr, any_sign=True)]
        return parts


def _forms(polynomial: Polynomial) -> dict[int, Polynomial]:
    """The homogeneous parts, by degree."""
    found: dict[int, Polynomial] = {}
    for powers, coefficient in polynomial.terms():
        degree = int(sum(powers))
        found[degree] = found.get(degree, 0) + polynomial.context().term(coefficient, powers)
    return found
