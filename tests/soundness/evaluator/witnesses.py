"""A stored counterexample, read as a model."""

from fractions import Fraction

from .linear import entries, shaped
from .models import Finite, Model, Term, Varying
from .oracle import Unsure
from .shapes import Box, Function, HalfSpace


class Witness(Model):
    """The model that a stored counterexample describes. What it leaves out is beyond the evaluator."""

    def __init__(self, table, rng, stored, evaluate):
        super().__init__(table, rng)
        self.stored, self._evaluate, self.cells = stored, evaluate, {}
        news = {int(time): labels for time, labels in stored.get("the history", {}).items()}
        self.space = Finite(list(map(evaluate, stored.get("the probabilities", ["1"]))), news)
        size = stored.get("the dimension") or stored.get(table.get("dimension"))
        names = [n for key in ("vectors", "matrices") for n in table.get(key, ()) if n not in self.shapes]
        lengths = (len(found) for name in names if (found := _first_list(stored.get(name))))
        self._dimension = int(size) if size else next(lengths, None)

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
        if data is None or ("the sources" in self.stored and self.has("random", name)):
            raise Unsure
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
