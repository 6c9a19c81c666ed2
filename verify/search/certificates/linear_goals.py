"""Goals that are linear in inner products and function values, with coefficients that hold parameters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from flint import fmpq, fmpq_mat, fmpq_mpoly_ctx

from verify.claims import Claim, Expr
from verify.kernel import Rejected
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Polynomial, Ratio, generators, terms
from verify.kernel.rules.base import as_gap
from verify.matrices import echelon

from .faces import Block, System
from .linear import Square
from .premises import Gap, gaps

#: A rational value for the generator of each parameter.
Setting = Mapping[int, fmpq]


class LinearGoal:
    """`target` is to be nonnegative where the `gaps` are. Raises Rejected if the goal is not of this form.

    The atoms are sorted into `dots`, `values` (scalars that occur only linearly) and `parameters`.
    """

    def __init__(self, goal: Claim, algebra: Algebra) -> None:
        self.algebra, self.target = algebra, algebra.normal(as_gap(goal.show)[0])
        usable = [gap for gap in gaps(goal, algebra) if self._is_linear(gap.value)]
        if not self._is_linear(self.target):
            raise Rejected("the conclusion is not linear in inner products")
        forms = [self.target, *(gap.value for gap in usable)]
        used = sorted({index for form in forms for index in form.generators})
        self.dots = [index for index in used if algebra.atoms[index].op == "dot"]
        self.parameters = self._parameters(forms)
        self.values = [index for index in used if index not in (*self.dots, *self.parameters)]
        self.vectors = list(dict.fromkeys(v for index in self.dots for v in algebra.atoms[index].expr.args))
        self.gaps = [gap for gap in usable if not set(gap.value.generators) <= set(self.parameters)]
        names = {v for index in self.parameters for v in algebra.atoms[index].expr.variables}
        #: The hypotheses that are about parameters alone.
        self.domain = tuple(formula for formula in goal.hypotheses if names.issuperset(formula.variables))

    def _is_linear(self, form: Ratio) -> bool:
        atoms = self.algebra.atoms
        vectorial = {index for index in form.generators if "vec" in atoms[index].expr.ops}
        return (
            all(atoms[index].op == "dot" for index in vectorial)
            and vectorial.isdisjoint(generators(form.bottom))
            and all(sum(n for i, n in monomial if i in vectorial) <= 1 for monomial, _ in terms(form.top))
        )

    def _parameters(self, forms: Sequence[Ratio]) -> list[int]:
        found = {index for form in forms for index in generators(form.bottom)}
        products = {monomial for form in forms for monomial, _ in terms(form.top)}
        for monomial in products:
            with_dot = any(index in self.dots for index, _ in monomial)
            found.update(i for i, power in monomial if (with_dot or power > 1) and i not in self.dots)
        atoms = self.algebra.atoms
        found.update(i for m in products if len(m) > 1 for i, _ in m if atoms[i].expr.op == "int")
        known = {v for index in found for v in atoms[index].expr.variables}
        for index in {i for form in forms for i in form.generators if atoms[i].op in ("log", "exp")}:
            if all(v in known or v.op == "int" for v in atoms[index].expr.variables):
                found.add(index)
        for monomial in sorted(products):
            found.update([index for index, _ in monomial if index not in found][:-1])
        return sorted(found)

    # Coefficients, as functions of the parameters

    def slope(self, form: Ratio, index: int) -> Ratio:
        return Ratio(form.top.derivative(index), form.bottom)

    def constant(self, form: Ratio) -> Ratio:
        return Ratio(form.top.subs(dict.fromkeys((*self.dots, *self.values), 0)), form.bottom)

    def matrix(self, form: Ratio) -> Square:
        """The symmetric matrix of the coefficients of the inner products."""
        matrix = [[self.algebra.number(0)] * len(self.vectors) for _ in self.vectors]
        for index in self.dots:
            i, j = map(self.vectors.index, self.algebra.atoms[index].expr.args)
            matrix[i][j] = matrix[j][i] = self.slope(form, index) / (1 if i == j else 2)
        return matrix

    # At one setting of the parameters, with a commuting variable for each vector and value

    @cached_property
    def symbols(self) -> dict[Expr, Polynomial]:
        names = [*self.vectors, *(self.algebra.atoms[index].expr for index in self.values)]
        return dict(zip(names, fmpq_mpoly_ctx.get(("v", len(names)), "deglex").gens(), strict=True))

    def at(self, form: Ratio, setting: Setting) -> Polynomial:
        top, bottom = (part.subs(dict(setting)) for part in (form.top, form.bottom))
        if bottom.is_zero():
            raise Rejected("the parameters make a denominator 0")
        ring = next(iter(self.symbols.values())).context()
        images = [ring.constant(0)] * self.algebra.ring.nvars()
        for index in (*self.dots, *self.values):
            atom = self.algebra.atoms[index].expr
            images[index] = self.symbols[atom] if index in self.values else self._product(*atom.args)
        return (top / bottom).compose(*images, ctx=ring)

    def _product(self, u: Expr, v: Expr) -> Polynomial:
        return self.symbols[u] * self.symbols[v]

    def system(self, used: Sequence[Gap], setting: Setting) -> System:
        """Its first blocks are the gaps in order, then the negatives of those that are equations."""
        target = self.at(self.target, setting)
        factors = [self.at(gap.value, setting) for gap in used]
        factors += [-factor for factor, gap in zip(factors, used, strict=True) if gap.is_equation]
        one = target**0
        vectors = self.needed([target, *factors], self.vectors)
        shift = {i: 0 for i, v in enumerate(self.vectors) if v not in vectors}
        blocks = [Block(factor.subs(shift), [one]) for factor in (*factors, one)]
        return System(target.subs(shift), [*blocks, Block(one, [self.symbols[v] for v in vectors])])

    def needed(self, forms: Sequence[Polynomial], names: Sequence[Expr]) -> list[Expr]:
        """Enough of these vectors, or values, that a shift which no form sees makes the others 0."""
        everything = list(self.symbols)
        rows: dict[object, list[fmpq]] = {}
        for column, name in enumerate(names):
            for k, form in enumerate(forms):
                for monomial, coefficient in form.derivative(everything.index(name)).terms():
                    rows.setdefault((k, monomial), [fmpq(0)] * len(names))[column] = coefficient
        return [names[column] for column in echelon(fmpq_mat(list(rows.values())))[1]] if rows else []
