"""Expectation over finite distributions, written out as a weighted sum."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from verify.claims import Expr
from verify.claims.expr import add, compare, term

from .errors import LemmaError
from .tuples import paired, shaped_like

if TYPE_CHECKING:
    from .scope import Scope

#: The probabilities, if they are not uniform, and the outcomes of each name.
Distribution = tuple[Sequence[Any] | None, Mapping[str, Sequence[Any]]]


class Randomness:
    """A lemma's random names. Those of one distribution are drawn together, independently of the rest."""

    def __init__(self, scope: Scope, distributions: Sequence[Distribution]) -> None:
        self.scope, self.distributions = scope, distributions
        self.outcomes = {name: values for _, outcomes in distributions for name, values in outcomes.items()}
        for probabilities, outcomes in distributions:
            lists = [*outcomes.values(), *([] if probabilities is None else [probabilities])]
            if not all(isinstance(l, list | tuple) and l and len(l) == len(lists[0]) for l in lists):
                raise LemmaError(
                    "lemma.random needs lists of one length, for outcomes and probabilities alike"
                )

    def __contains__(self, name: str) -> bool:
        return name in self.outcomes

    def is_function(self, name: str) -> bool:
        return name in self and all(str(value) in self.scope.functions for value in self.outcomes[name])

    def stand_in(self, name: str) -> Expr:
        return shaped_like(self.scope.read(self.outcomes[name][0], name), f"{name}#")

    def resolve(self, expr: Expr) -> Expr:
        """The expression with each expectation written out. No random name may be left."""
        if not self.outcomes and "map" not in expr.ops:
            return expr
        resolved = self._expanded(expr)
        if left := self._names_in(resolved):
            raise LemmaError(f"{min(left)} is random, so it can only occur inside expect(...)")
        return resolved

    def _names_in(self, expr: Expr) -> set[str]:
        drawn = {v.value.partition("#")[0] for v in expr.variables if "#" in v.value}
        applied = {node.value[1] for node in expr.walk() if node.op in ("value", "map")}
        return (drawn | applied) & set(self.outcomes)

    def _expanded(self, expr: Expr) -> Expr:
        expr = expr.with_args(map(self._expanded, expr.args))
        if expr.op != "map" or expr.value[0] != "expect":
            return expr
        [body] = expr.args
        for probabilities, outcomes in self.distributions:
            if self._names_in(body) & set(outcomes):
                weights = self._weights(probabilities, outcomes)
                body = add(weight * self._at(body, outcomes, n) for n, weight in enumerate(weights))
        return body

    def _weights(
        self, probabilities: Sequence[Any] | None, outcomes: Mapping[str, Sequence[Any]]
    ) -> list[Expr]:
        scope, count = self.scope, len(next(iter(outcomes.values())))
        weights = [
            scope.read(p, "probabilities") for p in probabilities or [term(Fraction(1, count))] * count
        ]
        exact = [weight.rational for weight in weights if weight.rational is not None]
        if min(exact, default=0) < 0 or (len(exact) == count and sum(exact) != 1):
            raise LemmaError("probabilities must not be negative, and must add up to 1")
        if len(exact) < count:
            scope.implied += [str(compare(weight, ">=")) for weight in weights if weight.rational is None]
            scope.implied.append(str(compare(add(weights), "==", 1)))
        drawn = " and ".join(f"{name} from {scope.text(values)}" for name, values in outcomes.items())
        scope.used[f"Draw {drawn}, with probabilities {', '.join(map(str, weights))}."] = None
        return weights

    def _at(self, body: Expr, outcomes: Mapping[str, Sequence[Any]], index: int) -> Expr:
        for name, values in outcomes.items():
            if self.is_function(name):
                body = _renamed(body, name, str(values[index]))
            else:
                body = body.substitute(paired(self.stand_in(name), self.scope.read(values[index], name)))
        return body


def _renamed(expr: Expr, old: str, new: str) -> Expr:
    applies = expr.op in ("value", "map") and expr.value[1] == old
    args = tuple(_renamed(arg, old, new) for arg in expr.args)
    return Expr(expr.op, args, (expr.value[0], new)) if applies else expr.with_args(args)
