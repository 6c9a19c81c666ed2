"""A subgoal as the estimates see it: a sum of products, with the direction in which each part may move."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import compare, mul
from verify.kernel.rules.base import as_gap
from verify.kernel.rules.estimates import RISING, Path
from verify.search.counterexamples.probing import Probe
from verify.search.counterexamples.sampling import Sample
from verify.search.goal import Goal
from verify.search.products import Product, Products, total
from verify.search.terms import ORDERS


class Place(NamedTuple):
    """An occurrence of `node`. An upper bound may be put for it if `above`, and otherwise a lower bound."""

    node: Expr
    side: int
    path: Path
    above: bool

    def put(self, formula: Expr, new: Expr) -> Expr:
        return _put(formula, [self.side, *(index for index, _ in self.path)], new)

    def ancestors(self, formula: Expr) -> list[Expr]:
        """From its side of the formula down to its parent."""
        nodes = [formula.args[self.side]]
        for index, _ in self.path:
            nodes.append(nodes[-1].args[index])
        return nodes[:-1]


def _put(node: Expr, indices: list[int], new: Expr) -> Expr:
    if not indices:
        return new
    first, *rest = indices
    return node.with_args((*node.args[:first], _put(node.args[first], rest, new), *node.args[first + 1 :]))


@lru_cache(maxsize=64)
def _products(given: tuple[Expr, ...]) -> Products:
    return Products(given)


class Inequality(Goal):
    def __init__(
        self, claim: Claim, sampler: Callable[[Claim], Sample], prober: Callable[[Claim], Probe]
    ) -> None:
        super().__init__(claim, sampler)
        self._prober, self.products = prober, _products(claim.given)

    def related(self, claim: Claim) -> Inequality:
        return Inequality(claim, self._sampler, self._prober)

    @cached_property
    def probe(self) -> Probe:
        return self._prober(self.claim)

    def plausible(self, formula: Expr) -> bool:
        return not self.probe.violates(formula)

    def sampled_side(self, expr: Expr) -> int:
        return self.probe.side(expr)

    @cached_property
    def terms(self) -> list[Product]:
        return self.products.terms(self.gap)

    def cancelled(self, gap: Expr, strict: bool = False) -> tuple[Expr, Expr]:
        """A factor of evident sign, and the simplified rest."""
        whole, (terms,) = self.products.cancelled(strict, self.products.terms(gap))
        return whole.expr, total(terms)

    def cost(self, formula: Expr) -> float:
        """Roughly, how hard an inequality is once it is simplified."""
        rest = self.cancelled(as_gap(formula)[0])[1]
        return weight(rest) + 3 * len(rest.variables)

    @cached_property
    def own_cost(self) -> float:
        return self.cost(self.show)

    @cached_property
    def places(self) -> list[Place]:
        return self.places_in(self.show)

    def places_in(self, formula: Expr) -> list[Place]:
        """The subterms with variables in which the inequality seems monotone, outermost first."""
        sides = enumerate(formula.args) if formula.op in ORDERS else ()
        found = [Place(side, i, (), (i == 0) == (formula.op[0] == "<")) for i, side in sides]
        for node, side, path, above in found:
            found += [
                Place(node.args[i], side, (*path, (i, rises)), above == rises)
                for i, rises in self._slopes(node)
            ]
        return [place for place in found if place.node.variables or not place.path]

    def _slopes(self, node: Expr) -> Iterator[tuple[int, bool]]:
        side = self.probe.side
        for i, arg in enumerate(node.args):
            if not arg.variables:
                continue
            match node.op, i:
                case "mul", _:
                    slope = side(mul([*node.args[:i], *node.args[i + 1 :]]))
                case "div", 0:
                    slope = side(node.args[1])
                case "div", 1:
                    slope = -side(node.args[0]) * (side(arg) > 0)
                case "pow", 0:
                    slope = side(node.args[1]) * (side(arg) > 0)
                case "pow", 1:
                    slope = side(node.args[0] - 1) * (side(node.args[0]) > 0)
                case op, _:
                    slope = -1 if op == "neg" else op in RISING
            if slope:
                yield i, slope > 0

    def occurrences(self, node: Expr) -> list[Place] | None:
        """All the places of a subterm of the conclusion, or None if one of them has no direction."""
        found = [place for place in self.places if place.node == node]
        return found if len(found) == sum(other == node for other in self.show.walk()) else None

    def ordered(self, gap: Expr) -> Expr:
        return compare(gap, ">" if self.strict else ">=")


@lru_cache(maxsize=20_000)
def weight(node: Expr) -> float:
    """A size in which functions and real powers count for more, and more again for what they hold."""
    if not node.variables or node.is_variable:
        return float(node.is_variable)
    inside = sum(map(weight, node.args))
    if node.op in ("neg", "mul", "div"):
        return inside
    if node.op == "add":
        return inside + len(node.args) / 2
    if node.op == "sqrt" or (node.op == "pow" and node.args[1].rational is not None):
        whole = node.op == "pow" and node.args[1].is_integer
        return inside + 0.2 if whole or node.args[0].is_variable else 1 + 1.3 * inside
    return {"sum": 12, "pow": 5, "norm": 1, "dot": 2}.get(node.op, 4) + 1.5 * inside
