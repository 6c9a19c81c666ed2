"""Let a witness choose what a hypothesis says exists, and where a conclusion about all values fails."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from verify.claims import Claim, Expr
from verify.claims.domain import defined, holds
from verify.claims.expr import TRUE, all_of, call, fresh, is_infinite, variable
from verify.claims.reading.meanings import meaning
from verify.claims.regions import bounds
from verify.claims.sorts import INTEGER, mapping

_UNFOLDED = ("convex", "strongly_convex", "smooth", "lipschitz", "increasing", "decreasing", "subgradient")


@lru_cache(maxsize=64)
def with_choices(claim: Claim) -> Claim:
    """A claim with a variable for each choice. Its counterexamples are counterexamples to this one."""
    names = _Names(claim)
    return Claim(tuple(names.stronger(part, (), True) for part in claim.given), names.weaker(claim.show))


class _Names:
    def __init__(self, claim: Claim) -> None:
        self._taken = list(claim.variables)

    def _chosen(self, x: Expr, indices: Sequence[Expr]) -> Expr:
        name = fresh(x.value, [*self._taken, *indices]).value
        self._taken.append(variable(name, mapping([INTEGER] * len(indices), x.sort)))
        return call("index", self._taken[-1], *indices) if indices else self._taken[-1]

    def _opened(self, formula: Expr, indices: Sequence[Expr]) -> tuple[Expr, Expr]:
        """That the choice is in the quantifier's range, and the formula there."""
        body, x, *rest = formula.args
        value = self._chosen(x, indices)
        guard = all_of(bounds(value, *rest)) if len(rest) == 2 else rest[0].substitute({x: value})
        return guard, body.substitute({x: value})

    def stronger(self, formula: Expr, indices: tuple[Expr, ...], is_asserted: bool) -> Expr:
        """Where it is true, so is the formula. Unless it `is_asserted`, likewise where it is defined."""
        op, args = formula.op, formula.args
        if op in ("and", "or"):
            return formula.with_args(self.stronger(a, indices, is_asserted and op == "and") for a in args)
        if op == "implies":
            return formula.with_args((args[0], self.stronger(args[1], indices, is_asserted)))
        if op == "forall_in" and args[1] not in indices:
            return formula.with_args((self.stronger(args[0], (*indices, args[1]), is_asserted), *args[1:]))
        if op == "exists" and args[1].sort.is_linear and (is_asserted or not defined(formula)):
            guard, body = self._opened(formula, indices)
            inside = guard if is_asserted else holds(guard)
            body = self.stronger(body, indices, is_asserted)
            there = (
                body if inside == TRUE or is_asserted or not defined(body) else call("implies", inside, body)
            )
            return all_of([inside, there, *defined(formula)])
        return formula

    def weaker(self, formula: Expr) -> Expr:
        """It is defined where the formula is defined, and true where that is true."""
        op, args = formula.op, formula.args
        if op in ("and", "or"):
            return formula.with_args(map(self.weaker, args))
        if op == "implies":
            return formula.with_args((args[0], self.weaker(args[1])))
        if op == "forall_in" and not any(map(is_infinite, args[2:])):
            return formula.with_args((self.weaker(args[0]), *args[1:]))
        if op in ("forall", "forall_in") and args[1].sort.is_linear:
            guard, body = self._opened(formula, ())
            return self.weaker(body) if guard == TRUE else call("implies", holds(guard), self.weaker(body))
        if op in _UNFOLDED and (spelt := meaning(formula)):
            return self.weaker(spelt)
        return formula
