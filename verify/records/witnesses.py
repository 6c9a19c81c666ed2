"""A stored counterexample laid out for a reader: values by name, and tables of entries and outcomes."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Context, Decimal
from typing import Any, NamedTuple

from .plain import ReportError

_WEIGHTS, _NEWS = "the probabilities", "the history"
_SOURCES, _NO_VALUE = "the sources", "the conclusion has no value"
_LAWS = {
    "coin": "1 with probability {} and otherwise 0",
    "normal": "standard normal",
    "uniform": "uniform on [0, 1]",
}
_LONG, _DEEP = 40, 40
_INDEX = re.compile(r"-?\d{1,18}")
#: The lists of one length in a function's table, and in a set.
_COLUMNS = (("points", "values", "slopes"), ("from", "to"))
#: The keys, beside indices, of a table, of a sequence's formula, of a function's, and of a half-space.
_FORMULAS = (set[str](), {"at", "is"}, {"of", "is"}, {"of", "is", "prox"}, {"normal", "level"})
_CLASSES = {"strongly_convex": "{}-strongly convex", "smooth": "{}-smooth", "lipschitz": "{}-Lipschitz"}


class Grid(NamedTuple):
    caption: str
    #: The header first.
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        widths = [max(map(len, column)) for column in zip(*self.rows, strict=True)]
        lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in self.rows)
        return "\n".join(filter(None, [self.caption, *lines]))


class Layout(NamedTuple):
    values: list[tuple[str, str]]
    grids: list[Grid]


def validate(witness: Mapping[str, Any]) -> None:
    """Raises ReportError unless each part has a form that can be laid out. The kernel reads the terms."""
    weights = witness.get(_WEIGHTS)
    count = len(weights) if isinstance(weights, list) else 0
    for name, data in witness.items():
        place = f"witness.{name:.60}"
        if name == _WEIGHTS:
            _each(data, list, place, _term)
        elif name == _NEWS:
            _each(data, dict, place, lambda labels, at: _each(labels, list, at, _term, count))
        elif name == _SOURCES:
            _each(data, dict, place, lambda source, at: _each(source, dict, at, _array))
        elif isinstance(data, dict) and "outcomes" in data:
            _each(data["outcomes"], list, f"{place}.outcomes", _value, count)
        else:
            _value(data, place)


def _each(data: Any, kind: Any, place: str, check: Callable[[Any, str], None], count: int = -1) -> None:
    if not isinstance(data, kind) or count not in (-1, len(data)):
        wanted = "an object" if kind is dict else "a list" if count < 0 else f"a list of {count}"
        raise ReportError(f"{place} must be {wanted}")
    if place.count(".") + place.count("[") > _DEEP:
        raise ReportError(f"{place:.100} is nested too deeply")
    for key, part in data.items() if isinstance(data, dict) else enumerate(data):
        check(part, f"{place}.{key:.60}" if kind is dict else f"{place}[{key}]")


def _term(data: Any, place: str) -> None:
    if not isinstance(data, str):
        raise ReportError(f"{place} must be text")


def _array(data: Any, place: str) -> None:
    if isinstance(data, list):
        _each(data, list, place, _array)
    else:
        _term(data, place)


def _value(data: Any, place: str) -> None:
    if not isinstance(data, dict):
        _array(data, place)
    elif columns := next((keys for keys in _COLUMNS if keys[0] in data), None):
        _each(data, dict, place, _array)
        for key in (key for key in columns if key != "slopes" or key in data):
            _each(data.get(key), list, f"{place}.{key}", _array, len(data[columns[0]]))
    elif {key for key in data if not _INDEX.fullmatch(key)} in _FORMULAS:
        _each(data, dict, place, _value)
    else:
        raise ReportError(f"{place} is not a sequence, a function or a set")


def laid_out(witness: Mapping[str, Any]) -> Layout:
    found, by_outcome = Layout([], []), dict[str, list[str]]()
    sequences: dict[int, dict[str, dict[tuple[str, ...], str]]] = {}
    for name, data in witness.items():
        if name in (_WEIGHTS, _NEWS, _NO_VALUE):
            continue
        if name == _SOURCES:
            found.values.extend(_sources(data))
            continue
        if isinstance(data, Mapping) and isinstance(data.get("outcomes"), list):
            for outcome, value in enumerate(data["outcomes"]):
                for head, text in _assignments(name, value):
                    by_outcome.setdefault(head, [""] * len(data["outcomes"]))[outcome] = text
            continue
        for indices, entry in _entries(data):
            if indices and not isinstance(entry, Mapping) and "is" not in data:
                sequences.setdefault(len(indices), {}).setdefault(name, {})[indices] = _text(entry)
            elif isinstance(entry, Mapping) and "points" in entry:
                found.grids.append(_samples(_head(name, indices), entry))
            else:
                found.values.extend(_described(_head(name, indices), entry))
    found.grids.extend(map(_by_index, sequences.values()))
    if isinstance(witness.get(_WEIGHTS), list):
        found.grids.append(_by_outcome(witness[_WEIGHTS], witness.get(_NEWS), by_outcome))
    return found


def assignments(witness: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The same without tables, for a single line."""
    own = (
        _sources(data) if name == _SOURCES else _assignments(name, data)
        for name, data in witness.items()
        if name != _NO_VALUE
    )
    return [pair for pairs in own for pair in pairs]


def _sources(data: Any) -> Iterator[tuple[str, str]]:
    groups: dict[str, list[str]] = {}
    for name, source in data.items() if isinstance(data, Mapping) else ():
        words = [text.format(_text(source[law])) for law, text in _LAWS.items() if law in source]
        seen = [f"seen at {source['seen']}"] if "seen" in source else []
        groups.setdefault(", ".join([*words, *seen]), []).append(name)
    for kind, names in groups.items():
        yield f"the independent source{'s' * (len(names) > 1)} {', '.join(names)}", kind


def _assignments(name: str, data: Any) -> Iterator[tuple[str, str]]:
    if isinstance(data, Mapping) and isinstance(data.get("outcomes"), list):
        tables = [dict(_assignments(name, value)) for value in data["outcomes"]]
        for head in dict.fromkeys(head for table in tables for head in table):
            yield head, f"{' or '.join(table.get(head, 'anything') for table in tables)}"
    else:
        yield from (
            pair for indices, entry in _entries(data) for pair in _described(_head(name, indices), entry)
        )


def _entries(data: Any, *indices: str) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Each listed entry of a sequence, and its formula; or else the value itself."""
    if not isinstance(data, Mapping) or not data.keys().isdisjoint(("points", "from", "normal")):
        yield indices, data
        return
    for index in (index for index in data if _INDEX.fullmatch(index)):
        yield from _entries(data[index], *indices, index)
    if "at" in data:
        yield from _entries(data.get("is"), *indices, _text(data["at"]))
    elif "is" in data:
        yield indices, data


def _head(name: str, indices: Sequence[str]) -> str:
    return f"{name}[{', '.join(indices)}]" if indices else name


def _text(value: Any) -> str:
    if isinstance(value, list):
        return _text(value[0]) if len(value) == 1 else f"({', '.join(map(_text, value))})"
    fraction = re.fullmatch(r"(-?\d+)/([1-9]\d*)", text := str(value))
    if len(text) > _LONG and fraction:
        return f"about {Context(prec=8).divide(*map(Decimal, fraction.groups()))}"
    return text if len(text) < 10 * _LONG else "(see report.json)"


def _described(head: str, data: Any) -> Iterator[tuple[str, str]]:
    if not isinstance(data, Mapping):
        is_point = head.isidentifier() and isinstance(data, list) and all(isinstance(x, str) for x in data)
        is_exact = isinstance(data, str) and not head.endswith("]")
        yield head, f"({', '.join(data)})" if is_point else data if is_exact else _text(data)
    elif "normal" in data:
        yield head, f"all x with dot({_text(data['normal'])}, x) <= {_text(data['level'])}"
    elif "from" in data:
        yield head, " × ".join(f"[{a}, {b}]" for a, b in zip(data["from"], data.get("to", ()), strict=False))
    elif "points" in data:
        for point, value in zip(data["points"], data.get("values", ()), strict=False):
            yield f"{head}({_text(point)})", _text(value)
    else:
        arguments: list[str] = []
        body: Any = data
        while isinstance(body, Mapping):
            arguments.append(_text(body.get("of")))
            body = body.get("is")
        yield (
            f"{head}({arguments[0].strip('()') if len(arguments) == 1 else ', '.join(arguments)})",
            _text(body),
        )


def _by_index(columns: Mapping[str, Mapping[tuple[str, ...], str]]) -> Grid:
    places = sorted({at for column in columns.values() for at in column}, key=lambda at: [*map(int, at)])
    rows = ([", ".join(at), *(column.get(at, "") for column in columns.values())] for at in places)
    return Grid("", [["index", *columns], *rows])


def _by_outcome(weights: Sequence[Any], news: Any, columns: Mapping[str, Sequence[str]]) -> Grid:
    seen = {f"seen at {t}": labels for t, labels in (news if isinstance(news, Mapping) else {}).items()}
    table = {"outcome": range(1, len(weights) + 1), "probability": weights, **columns, **seen}
    caption = "The history up to a time is what has been seen by then." if seen else ""
    return Grid(
        caption, [list(table), *(list(map(_text, row)) for row in zip(*table.values(), strict=False))]
    )


def _samples(name: str, data: Mapping[str, Any]) -> Grid:
    words = [
        word.format(data[key]).replace("0-strongly ", "", data[key] == "0")
        for key, word in _CLASSES.items()
        if key in data
    ]
    words += [f"nowhere below {data['above']}"] if "above" in data else []
    slope = f"grad({name}, x)" if "smooth" in data else "a subgradient"
    table = {"x": data["points"], f"{name}(x)": data.get("values", ())}
    table |= {slope: data["slopes"]} if "slopes" in data else {}
    caption = f"{name} is {', '.join(words) or 'any function'}, with:"
    return Grid(
        caption, [list(table), *(list(map(_text, row)) for row in zip(*table.values(), strict=False))]
    )
