"""A probability space that is a product of a few factors, laid out so that the hypotheses can hold.

A first pass with one outcome surveys which entries must be independent, alike, or known by what time.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TYPE_CHECKING, Any, cast

from verify.claims import Expr
from verify.claims.expr import ONE, TRUE, add, all_of, call, compare, mul, term, variables_of
from verify.claims.sorts import INTEGER, Sort
from verify.kernel.models.arrays import entries, entrywise, whole
from verify.kernel.models.chance import Chance
from verify.kernel.models.grounding import Place
from verify.kernel.models.reading import NEWS, WEIGHTS

if TYPE_CHECKING:
    from .sketch import Sketch, Unknown

#: A random name with its indices.
Entry = tuple[str, tuple[int, ...]]
_FACTORS = (3, 2, 4, 5)


class Symbolic(Chance):
    """For values that are unknowns."""

    def is_same(self, a: Any, b: Any) -> bool:
        return bool(a == b)

    def subgaussian(self, values: Sequence[Expr], scale: Expr) -> Expr:
        if not cast("Sketch", self.grounding).is_assuming:
            return compare(self.variance(values), "<=", scale**2)
        distinct = list(dict.fromkeys(values))
        gaps = (call("abs", a - b) for k, a in enumerate(distinct) for b in distinct[:k])
        return all_of(compare(gap, "<=", 2 * scale) for gap in gaps)


class Outcomes(Symbolic):
    def __init__(self, sketch: Sketch, survey: Outcomes | None) -> None:
        super().__init__(sketch, [ONE], {})
        self._sketch, self._survey = sketch, survey
        self.is_surveying = survey is None and "random" in sketch.claim.ops
        #: The entries of each member of an independent family.
        self.members: list[set[Entry]] = []
        #: For an entry, the one whose values it shares.
        self.alike: dict[Entry, Entry] = {}
        self.coins: set[Entry] = set()
        self.known: dict[Entry, int] = {}
        self.times: set[int] = set()
        #: Whether the entries of a sequence each stand out at one outcome of their own.
        self._is_disjoint = False
        self._integers = 0
        if survey:
            self._lay_out(survey)

    def _lay_out(self, survey: Outcomes) -> None:
        from .sketch import Unknown

        sketch, shape = self._sketch, self._sketch.layout
        sources: list[Any] = [*survey.members, *sorted(survey.times)]
        if len(sources) == len(survey.times) == 1 and shape.variant == 1:
            sources.insert(0, sources[0] - 1)  # the history that a mean is given has news in it too
        sources = sources or sorted({*survey.known.values()})
        most = _FACTORS[shape.variant % 4]
        self._sources = (sources[-most:] if sketch.chooses(0.5) else sources[:most]) or [None]
        size = 2 + (
            shape.variant % 3 if len(self._sources) == 1 else len(self._sources) == 2 and shape.variant % 2
        )
        if len(self._sources) == 1 and shape.integers and shape.length > 1 and shape.variant % 2 == 0:
            self._is_disjoint = shape.variant == 2 and shape.length > 2
            size = min(shape.length + shape.variant % 4 // 2, 20 if self._is_disjoint else 12)
        laws: list[list[Expr]] = []
        for position in range(len(self._sources)):
            if laws and (survey.alike or not sketch.chooses(0.7)) and not (survey.coins and not survey.alike):
                laws.append(laws[0])
                continue
            law = [sketch.unknown(Unknown("probability", (k,), position)) for k in range(1, size)]
            laws.append([1 - add(law), *law])
            sketch.given += [compare(p, ">") for p in laws[-1]]
        self._digits = list(product(range(size), repeat=len(laws)))
        self.weights = [mul(law[d] for law, d in zip(laws, row, strict=True)) for row in self._digits]
        self.outcomes = range(len(self.weights))
        self._times = [self._time(source) for source in self._sources]
        labels = {
            t: [
                sum(
                    d * size**k
                    for k, d in enumerate(d for d, when in zip(row, self._times, strict=True) if when == t)
                )
                for row in self._digits
            ]
            for t in sorted({t for t in self._times if t is not None})
        }
        self.news = labels
        sketch.data[WEIGHTS] = self.weights
        if labels:
            sketch.data[NEWS] = {str(t): list(map(term, row)) for t, row in labels.items()}

    def _total(self, values: Sequence[Any], event: Sequence[int]) -> Any:
        """Equal values are taken together, so that the chance of a disjoint event is one unknown."""
        groups: dict[Any, list[int]] = {}
        for outcome in event:
            groups.setdefault(values[outcome], []).append(outcome)
        masses = [self._mass(group) for group in groups.values()]
        if len(event) == len(self.weights) and (self._is_disjoint or len(groups) == 1):
            masses[0] = 1 - add(masses[1:])
        return entrywise(lambda *xs: add(map(mul, zip(masses, xs, strict=True))), *groups)

    def _time(self, source: Any) -> int | None:
        """When a factor is revealed."""
        if isinstance(source, set) and self._survey:
            return min((self._survey.known[e] for e in source if e in self._survey.known), default=None)
        return source

    def entry(self, what: Unknown, sort: Sort) -> tuple[Unknown, Expr | None]:
        """The unknown that it shares with the outcomes that it cannot tell apart, or else its fixed value."""
        if (survey := self._survey) is None:
            return what, ONE if sort == INTEGER and not what.indices else None
        entry, factors = (what.family, what.indices), range(len(self._sources))
        if any(entry in member for member in survey.members):
            own = [k for k in factors if isinstance(self._sources[k], set) and entry in self._sources[k]][:1]
            if not own and self._sketch.layout.seed % 2:  # it is independent of any one factor
                return what._replace(outcome=sum(self._digits[what.outcome]) % 2), None
        else:
            last = survey.known.get(entry)
            own = [k for k in factors if last is None or ((t := self._times[k]) is not None and t <= last)]
        digits = [self._digits[what.outcome][k] for k in own] or [0]
        if self._is_disjoint and own and what.indices:
            digits = [int(digits[0] == what.indices[-1])]
        what = what._replace(outcome=sum(d * 16**k for k, d in enumerate(digits)))
        if entry in survey.coins or sort == INTEGER:
            turn = self._sketch.shared(("turn", entry), self._turn)
            digits[-1] += 0 if entry in survey.coins else turn
            is_usual = self._sketch.layout.seed % 3 != 2
            start = entry not in survey.coins and is_usual != self._may_be_zero(what.family)
            return what, term(
                min(digits[-1], 1)
                if entry in survey.coins
                else digits[-1] % max(self._sketch.layout.length, 2) + start
            )
        family, indices = survey.alike.get(entry, entry)
        if self._is_disjoint:  # the values that stand out follow a pattern of their own
            family = f"{family}:{what.outcome}"
        return what._replace(family=family, indices=indices), None

    def _may_be_zero(self, name: str) -> bool:
        """Whether the range that is given to a random integer starts there."""
        nodes = (n for formula in self._sketch.claim.given for n in formula.walk())
        return any(n.op == "<=" and n.args[0].rational == 0 and name in n.args[1].names for n in nodes)

    def _turn(self) -> int:
        """By how much the values of a random integer are rotated, so that two need not be equal."""
        self._integers += 1
        return self._integers - 1 if self._sketch.layout.variant == 2 or self._sketch.chooses(0.3) else 0

    def _entries(self, node: Expr, place: Place) -> Iterator[Entry]:
        """The random entries that a term reads."""
        names = {str(v.value) for v in node.variables if v.is_random}
        for x in variables_of(entries(self._sketch.of(node, place))):
            if (what := self._sketch.unknowns.get(x)) and (name := what.family.partition(":")[0]) in names:
                yield name, what.indices
        for part in (
            n for n in node.subterms if n.op in ("random", "index") and n.is_random and n.is_integer
        ):
            head, *indices = part.args or [part]
            at = [self._sketch.of(index, place).rational for index in indices]
            yield from [] if None in at else [(head.value, tuple(int(k or 0) for k in at))]

    def of(self, node: Expr, place: Place) -> Any:
        if self.is_surveying:
            self._note(node, place)
            if node.op in (
                "independent",
                "independent_over",
                "iid",
                "bernoulli",
                "known",
                "normal",
                "uniform",
            ):
                return TRUE
        if node.op == "independent" and not self._sketch.is_assuming and all(a.is_scalar for a in node.args):
            x, y = node.args
            pairs = ((x**i, y**j) for i in (1, 2) for j in (1, 2))
            moments = (
                compare(call("expect", a * b), "==", call("expect", a) * call("expect", b)) for a, b in pairs
            )
            return self._sketch.of(all_of(moments), place)
        return super().of(node, place)

    def _note(self, node: Expr, place: Place) -> None:
        first, *rest = node.args
        if node.op in ("known", "expect_at"):
            time = whole(self._sketch.of(rest[0], place)) + (node.op == "expect_at")
            self.times |= {time} if node.op == "expect_at" or not self._sketch.is_assuming else set()
            for entry in self._entries(first, place) if self._sketch.is_assuming else ():
                self.known[entry] = min(time, self.known.get(entry, time))
        elif not self._sketch.is_assuming:
            return
        elif node.op == "bernoulli":
            self.coins.update(self._entries(first, place))
        elif node.op in ("independent", "independent_over", "iid"):
            places = self._sketch.over(node, place, only_finite=True) or () if node.is_binder else ()
            parts = [(first, p) for p in places] if node.is_binder else [(a, place) for a in node.args]
            family = [list(dict.fromkeys(self._entries(*part))) for part in parts]
            self.members += [set(own) for own in family if own and not any(m & {*own} for m in self.members)]
            for own in family if node.op == "iid" else ():
                self.alike |= zip(own, family[0], strict=False)
