"""Means, events and laws on a probability space with finitely many outcomes."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from verify.claims import Expr
from verify.claims.expr import FALSE, TRUE, ZERO, add, all_of, call, compare, mul, negate

from ..errors import Rejected
from .arrays import entrywise, equal, whole

if TYPE_CHECKING:
    from .grounding import Grounding, Place

HOEFFDING = "Hoeffding's lemma"
Label = TypeVar("Label", bound=Hashable)


def _either(case: Expr, a: Expr, b: Expr) -> Expr:
    if a.is_formula:
        return all_of([call("implies", case, a), call("implies", negate(case), b)])
    return call("piecewise", a, case, b)


class Chance:
    """`weights` are positive and add up to 1. `news` gives, for some times, a label to each outcome.

    The history up to a time tells two outcomes apart if they have had different labels by then.
    """

    def __init__(
        self, grounding: Grounding, weights: Sequence[Expr], news: Mapping[int, Sequence[Any]]
    ) -> None:
        self.grounding, self.weights, self.news = grounding, weights, news
        self.outcomes = range(len(weights))

    def of(self, node: Expr, place: Place) -> Any:
        """None if the operator is to be read by its meaning."""
        grounding, (first, *rest) = self.grounding, node.args
        if node.op == "surely":
            return grounding.joined("and", [grounding.holds(first, p) for p in self._places(place)])
        if node.is_binder:
            family = [self._values(first, p) for p in grounding.over(node, place, only_finite=True) or ()]
            return all_of([self._independent(family), *(self._alike(family) if node.op == "iid" else ())])
        values = self._values(first, place)
        if node.op == "independent":
            return self._independent([values, self._values(rest[0], place)])
        args = [grounding.of(arg, place) for arg in rest]
        match node.op:
            case "expect":
                return self._total(values, self.outcomes)
            case "expect_at":
                mean = self._in_time(args[0], lambda t: self._mean(values, self.cell(place.outcome, t)))
                return grounding.keeping(mean, [*values, *args])
            case "known":
                return grounding.keeping(
                    self._in_time(args[0], lambda t: self._known(values, t)), [*values, *args]
                )
            case "normal" | "uniform":
                return grounding.keeping(FALSE, [*values, *args])
            case "subgaussian":
                return grounding.keeping(self.subgaussian(values, args[0]), [*values, *args])
        return None

    def _places(self, place: Place) -> list[Place]:
        return [place._replace(outcome=o) for o in self.outcomes]

    def _values(self, variable: Expr, place: Place) -> list[Any]:
        return [self.grounding.of(variable, p) for p in self._places(place)]

    def cell(self, outcome: int, time: int) -> list[int]:
        past = [labels for t, labels in self.news.items() if t <= time]
        return [o for o in self.outcomes if all(labels[o] == labels[outcome] for labels in past)]

    def _in_time(self, time: Expr, at: Callable[[int], Any]) -> Any:
        """Something that changes only when there is news."""
        if time.rational is not None or not time.is_integer:
            return at(whole(time))
        result = at(min(self.news, default=0) - 1)
        for t in sorted(self.news):
            is_past = self.grounding.exceeds(time, t - 1)
            result = at(t) if is_past else entrywise(partial(_either, compare(time, ">=", t)), at(t), result)
        return result

    def _known(self, values: Sequence[Any], time: int) -> Expr:
        firsts = ((o, self.cell(o, time)[0]) for o in self.outcomes)
        return all_of(equal(values[o], values[first]) for o, first in firsts if o != first)

    def _mean(self, values: Sequence[Any], event: Sequence[int]) -> Any:
        return entrywise(lambda total: total / self._mass(event), self._total(values, event))

    def _mass(self, event: Iterable[int]) -> Expr:
        return add(self.weights[o] for o in event)

    def _total(self, values: Sequence[Any], event: Sequence[int]) -> Any:
        weights = [self.weights[o] for o in event]
        return entrywise(
            lambda *xs: add(map(mul, zip(weights, xs, strict=True))), *(values[o] for o in event)
        )

    def is_same(self, a: Any, b: Any) -> bool:
        if (answer := self.grounding.settled(equal(a, b))) not in (TRUE, FALSE):
            raise Rejected("a law needs values that are plain numbers")
        return answer == TRUE

    def _labels(self, values: Sequence[Any]) -> list[int]:
        """For each value, the first place at which it occurs."""
        return [next(i for i, other in enumerate(values) if self.is_same(other, value)) for value in values]

    def _law(self, labels: Sequence[Label]) -> dict[Label, Expr]:
        return {label: self._mass(o for o in self.outcomes if labels[o] == label) for label in labels}

    def _independent(self, family: Sequence[Sequence[Any]]) -> Expr:
        """If the values that occur together have the products as their masses, no mass is left for others."""
        labels = [self._labels(values) for values in family]
        laws, joint = [self._law(own) for own in labels], self._law(list(zip(*labels, strict=True)))
        products = {key: mul(law[k] for law, k in zip(laws, key, strict=True)) for key in joint}
        return all_of(compare(joint[key], "==", products[key]) for key in joint)

    def _alike(self, family: Sequence[Sequence[Any]]) -> Iterable[Expr]:
        for values in family[1:]:
            labels = self._labels([*family[0], *values])
            ours, theirs = self._law(labels[: len(values)]), self._law(labels[len(values) :])
            yield from (compare(mass, "==", theirs.get(label, ZERO)) for label, mass in ours.items())

    def variance(self, values: Sequence[Expr]) -> Expr:
        mean = self._total(values, self.outcomes)
        return self._total([(x - mean) ** 2 for x in values], self.outcomes)

    def subgaussian(self, values: Sequence[Expr], scale: Expr) -> Expr | None:
        """True if the range is short enough, and false if the bound fails in its second order at 0."""
        span = call("max", *values, values[0]) - call("min", *values, values[0])
        if self.grounding.settled(compare(span**2, "<=", 4 * scale**2)) == TRUE:
            self.grounding.trusts.add(HOEFFDING)
            return TRUE
        return (
            FALSE if self.grounding.settled(compare(self.variance(values), ">", scale**2)) == TRUE else None
        )
