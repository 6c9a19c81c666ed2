"""A stored counterexample, read as a model."""

from fractions import Fraction
from itertools import product

from .linear import entries, minus, shaped, times
from .models import Finite, Model, Term, Varying
from .oracle import Unsure
from .shapes import ONE, ZERO, Box, Function, HalfSpace

_MOST_COINS = 6


class Witness(Model):
    """The model that a stored counterexample describes. What it leaves out is beyond the evaluator."""

    def __init__(self, table, rng, stored, evaluate):
        super().__init__(table, rng)
        self.stored, self._evaluate, self.cells = stored, evaluate, {}
        news = {int(time): labels for time, labels in stored.get("the history", {}).items()}
        self.space = Finite(list(map(evaluate, stored.get("the probabilities", ["1"]))), news)
        #: For each outcome, the value of each source, if all of them are coins.
        self._tosses = None
        if (sources := stored.get("the sources")) and all("coin" in law for law in sources.values()):
            self._toss(sources)
        size = stored.get("the dimension") or stored.get(table.get("dimension"))
        names = [n for key in ("vectors", "matrices") for n in table.get(key, ()) if n not in self.shapes]
        lengths = (len(found) for name in names if (found := _first_list(stored.get(name))))
        self._dimension = int(size) if size else next(lengths, None)

    def _toss(self, coins):
        if len(coins) > _MOST_COINS:
            return
        chances = {name: self._evaluate(law["coin"][0]) for name, law in coins.items()}
        self._tosses = [dict(zip(coins, row, strict=True)) for row in product((ZERO, ONE), repeat=len(coins))]
        weights = [
            times(*(p if toss[z] else minus(ONE, p) for z, p in chances.items())) for toss in self._tosses
        ]
        seen = {name: int(self._evaluate(law["seen"])) for name, law in coins.items() if "seen" in law}
        news = {t: [[toss[z] for z in seen if seen[z] == t] for toss in self._tosses] for t in seen.values()}
        self.space = Finite(weights, news)

    @property
    def dimension(self):
        if self._dimension is None:
            raise Unsure
        return self._dimension

    @dimension.setter
    def dimension(self, size):
        self._dimension = size

    def zero(self, name):
        if name in self.shapes:
            raise Unsure
        return super().zero(name)

    def read(self, name, indices):
        if name == self.table.get("dimension"):
            return Fraction(self.dimension)
        data = self.stored.get(name)
        has_sources = "the sources" in self.stored and self.has("random", name)
        if data is None or (has_sources and not self._tosses):
            raise Unsure
        if has_sources:
            return Varying(lambda outcome: self._stored(data, indices, self._tosses[outcome]))
        if isinstance(data, dict) and "outcomes" in data:
            return Varying(lambda outcome: self._stored(data["outcomes"][outcome], indices, {}))
        return self._stored(data, indices, {})

    def _stored(self, data, indices, names):
        if indices:
            if str(indices[0]) in data:
                return self._stored(data[str(indices[0])], indices[1:], names)
            if "at" not in data:
                raise Unsure
            return self._stored(data["is"], indices[1:], {**names, data["at"]: indices[0]})
        if not isinstance(data, dict):
            return shaped(data, (Term(text, names) for text in entries(data)))
        if "of" in data:

            def at(evaluator, x, *more):
                if more:
                    raise Unsure
                x = [x] * len(data["of"]) if isinstance(data["of"], list) and x == 0 else x
                values = dict(zip(entries(data["of"]), entries(x), strict=True))
                return evaluator.resolved(self._stored(data["is"], (), {**names, **values}))

            return Function(at, shaped(data["of"], iter(Fraction, None)))
        if names or not {"from", "normal"} & {*data}:
            raise Unsure
        kind, keys = (Box, ("from", "to")) if "from" in data else (HalfSpace, ("normal", "level"))
        return kind(*(shaped(data[key], map(self._evaluate, entries(data[key]))) for key in keys))


def _first_list(data):
    """The first vector or matrix in a stored value."""
    if not isinstance(data, dict):
        return data if isinstance(data, list) else None
    parts = data.get("outcomes") or [part for key, part in data.items() if key != "of"]
    return next(filter(None, map(_first_list, parts)), None)
