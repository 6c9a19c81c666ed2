"""A subgoal as the tactics see it: its normal form, its variables' bounds, and what sampling shows."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from math import lcm, prod
from typing import Any, NamedTuple, Self, TypeVar

from verify.claims import Claim, Expr
from verify.claims.expr import RELATIONS, compare, conjuncts
from verify.kernel import Rejected, signs
from verify.kernel.algebra import Algebra
from verify.kernel.field import Atom
from verify.kernel.ratio import Ratio, by_powers
from verify.kernel.rules.base import as_gap
from verify.kernel.special import SPECIAL

from .counterexamples.sampling import Sample
from .terms import ORDERS
from .writing import written

T = TypeVar("T")
TRANSCENDENTAL = frozenset({"exp", "log", "sin", "cos", "asin", "atan", "pow", "pi", "sum", *SPECIAL})


class Bound(NamedTuple):
    """`hypothesis` says that a variable lies above `value`, or below it."""

    above: bool
    value: Expr
    strict: bool
    hypothesis: Expr

    def formula(self, x: Expr, strict: bool = False) -> Expr:
        return compare(x, (">" if self.above else "<") + ("" if strict or self.strict else "="), self.value)


class Goal:
    def __init__(self, claim: Claim, sampler: Callable[[Claim], Sample]) -> None:
        self.claim, self.show, self._sampler = claim, claim.show, sampler
        self._analyses: dict[object, Any] = {}
        self.given = [part for formula in claim.given for part in conjuncts(formula)]

    def related(self, claim: Claim) -> Goal:
        return Goal(claim, self._sampler)

    @cached_property
    def algebra(self) -> Algebra:
        return Algebra.of(self.claim.given, [self.show])

    @cached_property
    def unexpanded(self) -> Goal:
        """The same goal, with the arguments of its functions and its high powers left whole."""
        twin = self.related(self.claim)
        twin.algebra = Algebra.of(self.claim.given, [self.show], expand=False)
        return twin

    @cached_property
    def sample(self) -> Sample:
        return self._sampler(self.claim)

    def plausible(self, formula: Expr) -> bool:
        return not self.sample.violates(formula)

    @property
    def holds_on_sample(self) -> bool:
        return self.plausible(self.show)

    def seems_defined(self, expr: Expr) -> bool:
        return self.plausible(compare(expr, "==", expr))

    def range(self, expr: Expr) -> tuple[float, float]:
        """Roughly, evident bounds on a term."""
        lo, hi = self.algebra.range(self.algebra.normal(expr))
        return float(lo), float(hi)

    @cached_property
    def nodes(self) -> list[Expr]:
        """The distinct subterms, innermost first, and the conclusion's before the hypotheses'."""
        return list(dict.fromkeys(node for formula in (self.show, *self.given) for node in formula.subterms))

    def remember(self, analysis: Callable[[Self], T]) -> T:
        """An analysis of this goal that several tactics share, done once."""
        if analysis not in self._analyses:
            self._analyses[analysis] = analysis(self)
        result: T = self._analyses[analysis]
        return result

    def sampled_side(self, expr: Expr) -> int:
        """1 if `expr` seems never to be negative, -1 if never positive, otherwise 0."""
        return 1 if self.plausible(compare(expr, ">=")) else -1 if self.plausible(compare(expr, "<=")) else 0

    def is_evident(self, formula: Expr) -> bool:
        try:
            self.algebra.require(formula)
        except Rejected:
            return False
        return True

    @property
    def is_inequality(self) -> bool:
        return self.show.op in ORDERS

    @property
    def strict(self) -> bool:
        return self.show.op in ("<", ">")

    @cached_property
    def gap(self) -> Expr:
        """Larger side minus smaller side."""
        return as_gap(self.show)[0]

    @cached_property
    def ratio(self) -> Ratio:
        return self.algebra.normal(self.gap)

    @cached_property
    def core(self) -> Ratio:
        """The gap without its factors of evident sign."""
        return self.core_of(self.ratio, self.strict)

    def core_of(self, ratio: Ratio, strict: bool = False) -> Ratio:
        if ratio.constant is not None:
            return ratio
        parts = [self.algebra.number(1 if ratio.leading > 0 else -1)]
        for factor, power in ratio.factors:
            possible = signs.raised(self.algebra.sign(factor), power)
            side = 0 if strict and 0 in possible else signs.side(possible)
            parts.append(self.algebra.number(side) if side else factor ** (2 - power % 2))
        core = prod(parts[1:], start=parts[0])
        return core * lcm(*(int(c.q) for c in core.top.coeffs()))

    def written(self, ratio: Ratio) -> Expr:
        return written(self.algebra, ratio)

    def atoms(self, ratios: Iterable[Ratio]) -> dict[int, Atom]:
        """The atoms in `ratios`, those nested in others included."""
        found = list(dict.fromkeys(index for ratio in ratios for index in ratio.generators))
        for index in found:
            found += {i for arg in self.algebra.atoms[index].args for i in arg.generators} - {*found}
        return {index: self.algebra.atoms[index] for index in found}

    def variables_in(self, ratio: Ratio) -> set[Expr]:
        return {v for index in ratio.generators for v in self.algebra.atoms[index].expr.variables}

    def transcendence(self, ratio: Ratio) -> int:
        """How many functions that z3 does not know `ratio` applies to variables."""
        return sum(a.op in TRANSCENDENTAL and bool(a.expr.variables) for a in self.atoms([ratio]).values())

    @cached_property
    def differences(self) -> dict[Expr, Ratio]:
        """Left minus right, for each comparison in the claim that has a normal form."""
        found = {}
        for node in (node for f in self.claim.formulas for node in f.subterms if node.op in RELATIONS):
            with suppress(Rejected):
                found[node] = self.algebra.difference(node)
        return found

    @cached_property
    def is_algebraic(self) -> bool:
        return not any(atom.op in TRANSCENDENTAL for atom in self.atoms(self.differences.values()).values())

    def linear(self, ratio: Ratio, x: Expr) -> tuple[Ratio, Ratio] | None:
        """(a, b) without `x` such that `ratio` is a*x + b, if there are such."""
        itself = self.algebra.normal(x)
        others = (self.algebra.atoms[i].expr for i in ratio.generators if i != itself.generator)
        slope = coefficient(ratio, itself.generators[0])
        if slope is None or any(x in other.variables for other in others):
            return None
        return slope, ratio - slope * itself

    def bounds(self, x: Expr) -> list[Bound]:
        """What the hypotheses say of `x` through factors that are linear in it."""
        about = [f for f in self.given if f.op in ORDERS and x in f.variables and f in self.differences]
        found = (self._bound(x, f, factor) for f in about for factor, _ in self.differences[f].factors)
        return [bound for bound in found if bound]

    def _bound(self, x: Expr, hypothesis: Expr, factor: Ratio) -> Bound | None:
        ratio, possible, line = (
            self.differences[hypothesis],
            self.algebra.sign(factor),
            self.linear(factor, x),
        )
        if not (
            line and signs.side(possible) and self.algebra.sign(line[0]) in (signs.POSITIVE, signs.NEGATIVE)
        ):
            return None
        stated = signs.times(signs.ALLOWED[hypothesis.op], signs.of_number(ratio.leading))
        side = signs.side(stated if ratio.factors == [(factor, 1)] else possible)
        above = side == signs.side(self.algebra.sign(line[0]))
        return Bound(above, self.algebra.expr(-line[1] / line[0]), 0 not in possible, hypothesis)


def coefficient(ratio: Ratio, index: int) -> Ratio | None:
    """Of a generator in which `ratio` is linear."""
    if ratio.top.degrees()[index] != 1 or ratio.bottom.degrees()[index]:
        return None
    return by_powers(ratio.top, index)[1] / Ratio(ratio.bottom)
