"""Evaluate the claim that a test states, its `show`, at the points that its comparisons name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from math import prod
from typing import Any

import numpy as np
from flint import fmpq

from verify.claims import Claim, Expr, parse
from verify.claims.expr import TWO, all_of, call, compare, conjuncts, term
from verify.kernel import Counterexample, Rejected, Undefined, Witness, refute, require_in_domain
from verify.kernel.evaluation import holds
from verify.kernel.witness import at

from .precision import FLOAT_TOLERANCE, as_array, number

#: Of the instances in one array, so many are evaluated, evenly spread.
MOST_POINTS = 1000


class Points:
    """The claim's value at the points so far. Only the kernel's `refute` turns one into a counterexample."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.count = claim, 0
        self.counterexample: Counterexample | None = None
        self._sorts_only = Claim((), all_of(claim.formulas))
        self._seen: set[tuple[Any, ...]] = set()
        self._obstacle = (
            f"give each of {', '.join(map(str, claim.variables))} a value in compare(..., at=...)"
        )

    def add(self, values: Mapping[str, Any]) -> str:
        """Why the claim fails at one of these points, or ""."""
        try:
            points = list(self._points(values))
        except ValueError as error:
            self._obstacle, points = f"'at' cannot be read: {error}", []
        for point in points:
            if (key := tuple(point.values())) in self._seen:
                continue
            self._seen.add(key)
            try:
                if self._fails(point):
                    where = ", ".join(f"{name} = {value}" for name, value in point.items())
                    return f"'show' fails at {where:.400}, where the hypotheses hold up to rounding."
                self.count += 1
            except Rejected as error:
                self._obstacle = str(error)
        return ""

    def weakness(self) -> str:
        return (
            "" if self.count else f"The comparisons passed, but 'show' was never evaluated: {self._obstacle}."
        )

    def _points(self, values: Mapping[str, Any]) -> Iterator[Witness]:
        """Arrays hold one instance an entry, and a vector's coordinates run along the last axis."""
        variables = self.claim.variables
        if not all(v.value in values for v in variables):
            return
        arrays = {v: as_array(values[v.value])[0] for v in variables}
        shape = np.broadcast_shapes(*(a.shape[:-1] if v.is_vector else a.shape for v, a in arrays.items()))
        arrays = {v: np.broadcast_to(a, shape + a.shape[-1:] * v.is_vector) for v, a in arrays.items()}
        for n in np.linspace(0, prod(shape) - 1, min(prod(shape), MOST_POINTS)):
            index = np.unravel_index(round(n), shape)
            yield {
                v.value: tuple(map(_term, np.ravel(a[index]))) if v.is_vector else _term(a[index])
                for v, a in arrays.items()
            }

    def _fails(self, point: Witness) -> bool:
        """Raises Rejected if the point says nothing about the claim."""
        require_in_domain(self._sorts_only, point)
        for hypothesis in self.claim.given:
            if not _nearly_holds(at(hypothesis, self.claim, point)):
                raise Rejected(f"no instance met the hypothesis {hypothesis}")
        show = at(self.claim.show, self.claim, point)
        with suppress(Rejected):
            if holds(show):
                return False
        with suppress(Rejected):
            self.counterexample = refute(self.claim, point)
            return True
        try:
            return not _nearly_holds(show)
        except Undefined:
            return True


def _nearly_holds(formula: Expr) -> bool:
    """Whether it holds up to rounding: a unit vector of floats does not have length 1 exactly."""

    def loosened(part: Expr) -> Expr:
        if part.op in ("and", "or"):
            return part.with_args(map(loosened, part.args))
        if part.op not in ("==", "<=", ">="):
            return part
        left, right = part.args
        excess = {"==": call("abs", left - right), "<=": left - right, ">=": right - left}[part.op]
        return compare(excess, "<=", (call("abs", left) + call("abs", right)) * Fraction(FLOAT_TOLERANCE))

    with suppress(Rejected):
        if holds(formula):
            return True
    return holds(loosened(all_of(conjuncts(formula))))


def _term(value: Any) -> Expr:
    """A float is read as it prints, so that 0.1 is 1/10."""
    if isinstance(value, str) or hasattr(value, "free_symbols"):
        return parse(str(value))
    if isinstance(value, float | np.floating):
        return term(Fraction(str(value)))
    if isinstance(exact := number(value).value, fmpq):
        return term(Fraction(int(exact.p), int(exact.q)))
    mantissa, exponent = map(int, exact.mid().man_exp())
    return term(mantissa) * TWO**exponent
