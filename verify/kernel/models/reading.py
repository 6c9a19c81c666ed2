"""The model that a witness describes. Each value is read by the sort of its name."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, ZERO, add, all_of, call, compare, variable
from verify.claims.operators.base import whole as wholeness
from verify.claims.sorts import INTEGER, MAIN, REAL, Sort

from ..errors import Rejected
from .arrays import dot, entries, entrywise, whole
from .chance import Chance
from .grounding import Grounding
from .laws import Laws, Source
from .maps import Box, HalfSpace, Map
from .samples import Kind, Row, Samples

#: Keys that no variable can have.
WEIGHTS, NEWS, SOURCES, DIMENSION = "the probabilities", "the history", "the sources", "the dimension"
#: The second parameter of the formula for a proximal point.
STEP = "step"
Parameters = Mapping[Expr, Expr]


def key(v: Expr) -> str:
    return str(v.value).strip("{}")


def size_keys(claim: Claim) -> dict[str, str]:
    """The key of the size of each space that the claim speaks of."""
    nodes = [node for part in claim.formulas for node in part.walk() if not node.args]
    found = {space: DIMENSION if space == MAIN else space for node in nodes for space in _spaces(node.sort)}
    sizes = [node for node in nodes if node.op == "dim"]
    found |= {node.value: DIMENSION if node.value == MAIN else node.value for node in sizes}
    return found | {node.value: node.spelling for node in sizes if node.spelling}


def _spaces(sort: Sort) -> Iterator[str]:
    yield from sort.spaces
    for part in sort.parts:
        yield from _spaces(part)


def terms_in(data: Any) -> Iterator[Expr]:
    if isinstance(data, Expr):
        yield data
    elif isinstance(data, Mapping | list | tuple):
        for part in data.values() if isinstance(data, Mapping) else data:
            yield from terms_in(part)


def model(claim: Claim, witness: Mapping[str, Any], free: Sequence[Expr] = ()) -> Grounding:
    """Raises Rejected unless each name has a value of its sort, with no variables but the `free` ones."""
    reader = _Reader(Grounding(name for part in terms_in(witness) for name in part.names), free)
    grounding = reader.grounding
    for space, name in size_keys(claim).items():
        if name in witness:
            reader.fit(space, whole(reader.number(witness[name], {})))
    sources: dict[Expr, Expr] = {}
    if SOURCES in witness:
        grounding.chance = reader.laws(_table(witness[SOURCES]), sources)
    elif WEIGHTS in witness:
        grounding.chance = reader.chance(witness[WEIGHTS], witness.get(NEWS, {}))
    for v in claim.variables:
        data = witness.get(key(v), witness.get(v.value))
        try:
            if v.is_random and isinstance(data, Mapping) and "outcomes" in data:
                values = _listed(data["outcomes"], len(grounding.chance.weights))
                grounding.values[v] = [reader.value(value, v.sort, {}) for value in values]
            else:
                grounding.values[v] = reader.value(data, v.sort, sources if v.is_random else {})
        except Rejected as error:
            raise type(error)(f"in the value of {v}: {error}") from None
    return grounding


def _listed(data: Any, length: int | None = None) -> Sequence[Any]:
    if not isinstance(data, list | tuple) or not data or len(data) != (length or len(data)):
        raise Rejected(f"the witness needs a list{f' of {length}' if length else ''}")
    return data


def _table(data: Any, *keys: str) -> Mapping[str, Any]:
    if not isinstance(data, Mapping) or not all(name in data for name in keys):
        raise Rejected(f"the witness needs a table{' with ' if keys else ''}{', '.join(keys)}")
    return data


def _indexed(table: Mapping[str, Any]) -> dict[int, Any]:
    return {int(k): value for k, value in table.items() if k.removeprefix("-").isdecimal() and len(k) < 20}


def last_entry(data: Any) -> int | None:
    """The last index at which a sequence has a value, if there is one."""
    return max(_indexed(data), default=None) if isinstance(data, Mapping) and "at" not in data else None


class _Reader:
    def __init__(self, grounding: Grounding, free: Sequence[Expr]) -> None:
        self.grounding, self._free = grounding, free

    def fit(self, space: str, size: int) -> None:
        if size < 1 or self.grounding.sizes.setdefault(space, size) != size:
            raise Rejected("the witness's vectors need one dimension, of at least 1")

    def chance(self, data: Any, history: Any) -> Chance:
        weights = [self.number(weight, {}) for weight in _listed(data)]
        self.grounding.require(
            all_of([*(compare(p, ">") for p in weights), compare(add(weights), "==", ONE)])
        )
        news = {t: _listed(labels, len(weights)) for t, labels in _indexed(_table(history)).items()}
        return Chance(self.grounding, weights, news)

    def laws(self, table: Mapping[str, Any], names: dict[Expr, Expr]) -> Laws:
        """Fills in `names`, with the variable that stands for each source."""
        sources = {}
        for name, data in table.items():
            law = next((law for law in ("coin", "normal", "uniform") if law in _table(data)), None)
            if law is None:
                raise Rejected("a source needs a law")
            chances = [self.number(p, {}) for p in _listed(data[law], 1)] if law == "coin" else []
            masses = tuple(pair for p in chances for pair in ((ZERO, 1 - p), (ONE, p)))
            self.grounding.require(all_of(compare(p, ">") for _, p in masses))
            z = names[variable(name)] = self.grounding.fresh(name, INTEGER if masses else REAL)
            sources[z] = Source(law, masses, whole(self.number(data["seen"], {})) if "seen" in data else None)
        return Laws(self.grounding, sources)

    def number(self, data: Any, parameters: Parameters) -> Expr:
        """A formula's value must be defined only where it is asked for: elsewhere any value will do."""
        if not isinstance(data, Expr) or not data.is_scalar or not Claim((), data).is_elementary:
            raise Rejected("the witness needs a number")
        if not {*data.variables} <= {*parameters, *self._free}:
            raise Rejected(f"{data!s:.200} is not a number")
        with self.grounding.assuming():
            number = self.grounding.settled(call("add", data, 0) if data.may_be_infinite else data)
            number = self.grounding.settled(number.substitute(parameters))
        return self.grounding.keeping(number, [number])

    def value(self, data: Any, sort: Sort, parameters: Parameters) -> Any:
        if sort.is_scalar:
            number = self.number(data, parameters)
            self.grounding.require(all_of(wholeness(number) if sort == INTEGER else ()))
            return number
        if sort.kind in ("vector", "matrix"):
            self.fit(sort.spaces[0], len(_listed(data)))
            inner = Sort("vector", sort.spaces[1:]) if sort.kind == "matrix" else REAL
            return tuple(self.value(part, inner, parameters) for part in data)
        if sort.kind == "set" and "normal" in _table(data):
            normal = self.value(data["normal"], Sort("vector", sort.spaces), parameters)
            self.grounding.require(compare(dot(normal, normal), ">"))
            return HalfSpace(normal, self.number(data.get("level"), parameters))
        if sort.kind == "set":
            corners = (_table(data, "from", "to")[name] for name in ("from", "to"))
            box = Box(*(self.value(corner, Sort("vector", sort.spaces), parameters) for corner in corners))
            self.grounding.require(box.contains(box.low))
            return box
        if sort.parts[0] == INTEGER:
            return self._sequence(_table(data), sort, parameters)
        if "points" in _table(data) and sort.parts[1] == REAL and sort.parts[0].kind != "matrix":
            return self._samples(_table(data, "values"), sort.parts[0], parameters)
        return self._function(_table(data, "of", "is"), sort, parameters)

    def _names(self, data: Any, sort: Sort) -> list[Expr]:
        """The parameters of a formula, one for each entry of its argument."""
        if sort.spaces:
            self.fit(sort.spaces[0], len(_listed(data)))
            inner = Sort("vector", sort.spaces[1:]) if sort.kind == "matrix" else REAL
            names = [name for part in data for name in self._names(part, inner)]
        else:
            names = [data]
        if not all(isinstance(name, Expr) and name.op == "var" for name in names) or len({*names}) < len(
            names
        ):
            raise Rejected("the parameters of a formula must be distinct names")
        return names

    def _sequence(self, data: Mapping[str, Any], sort: Sort, parameters: Parameters) -> Map:
        """Some entries, and perhaps a formula for the others."""
        listed = {k: self.value(value, sort.parts[1], parameters) for k, value in _indexed(data).items()}
        names = self._names(data["at"], REAL) if "at" in data else []

        if names and listed:
            self.grounding.horizon = max(*listed, self.grounding.horizon or 0)

        def at(index: Expr) -> Any:
            if index.rational is not None and whole(index) in listed:
                return listed[whole(index)]
            if not names or (index.rational is None and listed and not sort.parts[1].is_linear):
                raise Rejected(f"the witness gives no entry {index!s:.100} of a sequence")
            cases = {
                compare(index, "==", k): v
                for k, v in listed.items()
                if index.rational is None and not self.grounding.exceeds(index, k)
            }
            with self.grounding.assuming(*(call("!=", *case.args) for case in cases)):
                value = self.value(data.get("is"), sort.parts[1], {**parameters, names[0]: index})
            for case, entry in cases.items():
                value = entrywise(lambda a, b, case=case: call("piecewise", a, case, b), entry, value)
            return value

        return Map(at)

    def _function(self, data: Mapping[str, Any], sort: Sort, parameters: Parameters) -> Map:
        """Its formula must be defined everywhere, so that a missing derivative is the function's."""
        names = self._names(data["of"], sort.parts[0])

        def given(argument: Any) -> Parameters:
            return {**parameters, **dict(zip(names, entries(argument), strict=True))}

        def guess(x: Any, step: Expr) -> Any:
            return self.value(data.get("prox"), sort.parts[0], {**given(x), variable(STEP): step})

        anywhere = given(tuple(self.grounding.fresh("y") for _ in names))
        if sort.parts[1].is_linear:
            self.value(data["is"], sort.parts[1], anywhere)
        point = tuple(names) if sort.parts[0].spaces else names[0]
        return Map(lambda argument: self.value(data["is"], sort.parts[1], given(argument)), guess, point)

    def _samples(self, data: Mapping[str, Any], domain: Sort, parameters: Parameters) -> Samples:
        kind = Kind(*(self.number(data[name], parameters) if name in data else None for name in Kind._fields))
        points = [self.value(point, domain, parameters) for point in _listed(data["points"])]
        values = [self.number(value, parameters) for value in _listed(data["values"], len(points))]
        slopes = points
        if kind.smooth is not None or kind.strongly_convex is not None:
            slopes = [
                self.value(slope, domain, parameters) for slope in _listed(data.get("slopes"), len(points))
            ]
        return Samples(self.grounding, kind, list(map(Row, points, values, slopes)))
