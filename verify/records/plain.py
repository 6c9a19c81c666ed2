"""Records to and from plain JSON values, driven by their fields' types."""

from __future__ import annotations

import sys
from collections.abc import Callable
from dataclasses import MISSING, fields
from functools import cache
from types import UnionType
from typing import Any, ClassVar, Literal, Self, Union, get_args, get_origin, get_type_hints

Reader = Callable[[Any, str], Any]

_KINDS = {str: "text", bool: "true or false", int: "a whole number", list: "a list", dict: "an object"}


class ReportError(ValueError):
    """Data that is not a report. The message names the place."""


class InconsistentReport(ReportError):
    """A well-formed report in which a stated summary does not follow from the checks."""


class Record:
    """Base of the frozen dataclasses that make up a report."""

    #: Fields that are written even when they have their default.
    always: ClassVar[tuple[str, ...]] = ()
    #: Properties that are written for outside readers, and compared on reading.
    derived: ClassVar[tuple[str, ...]] = ()

    def to_json(self) -> dict[str, Any]:
        kind: type = type(self)
        values = ((name, getattr(self, name), default) for name, default in _defaults(kind).items())
        kept = {name: _write(v) for name, v, default in values if name in self.always or v != default}
        return {name: getattr(self, name) for name in self.derived} | kept

    @classmethod
    def from_json(cls, data: Any, place: str = "report") -> Self:
        _expect(data, dict, place)
        kind: type = cls
        readers = _readers(kind)
        for name in data:
            if name not in readers and name not in cls.derived:
                raise ReportError(f"{place}: unknown key {name!r:.60}")
        for name, default in _defaults(kind).items():
            if default is MISSING and name not in data:
                raise ReportError(f"{place}: the key {name!r} is missing")
        values = {name: readers[name](v, f"{place}.{name}") for name, v in data.items() if name in readers}
        try:
            record = cls(**values)
        except ReportError as error:
            raise ReportError(f"{place}: {error}") from None
        for name in cls.derived:
            if name in data and data[name] != getattr(record, name):
                raise InconsistentReport(
                    f"{place}.{name} is {data[name]!r:.60}, but its parts give {getattr(record, name)!r}"
                )
        return record


def _write(value: Any) -> Any:
    if isinstance(value, Record):
        return value.to_json()
    if isinstance(value, dict):
        return {key: _write(entry) for key, entry in value.items()}
    return list(map(_write, value)) if isinstance(value, tuple) else value


@cache
def _defaults(record: Any) -> dict[str, Any]:
    return {
        f.name: f.default if f.default_factory is MISSING else f.default_factory() for f in fields(record)
    }


@cache
def _readers(record: Any) -> dict[str, Reader]:
    hints = get_type_hints(record)
    return {name: _reader(hints[name]) for name in _defaults(record)}


def _reader(kind: Any) -> Reader:
    origin, parts = get_origin(kind), get_args(kind)
    if kind is Any:
        return lambda value, place: value
    if kind is float:
        return _number
    if origin is Literal:
        return lambda value, place: _choice(value, parts, place)
    if origin is None:
        return kind.from_json if issubclass(kind, Record) else lambda v, place: _expect(v, kind, place)
    if origin in (Union, UnionType):
        # The records have two shapes of union: `X | None` and `X | list[X]`.
        first, other = _reader(parts[0]), get_origin(parts[1]) or parts[1]
        second = _reader(parts[1])
        return lambda value, place: (second if type(value) is other else first)(value, place)
    item = _reader(parts[1 if origin is dict else 0])
    if origin is dict:
        return lambda value, place: {
            _expect(key, str, place): item(v, f"{place}.{key:.60}")
            for key, v in _expect(value, dict, place).items()
        }
    return lambda value, place: origin(
        item(v, f"{place}[{index}]") for index, v in enumerate(_expect(value, list, place))
    )


def _expect(value: Any, kind: type, place: str) -> Any:
    if type(value) is not kind:
        raise ReportError(f"{place} must be {_KINDS[kind]}, not {_describe(value)}")
    if isinstance(value, str) and not value.isascii():
        try:
            value.encode()
        except UnicodeEncodeError:
            raise ReportError(f"{place} is not valid Unicode text") from None
    return value


def _number(value: Any, place: str) -> float:
    if type(value) not in (int, float) or not abs(value) <= sys.float_info.max:
        raise ReportError(f"{place} must be a finite number, not {_describe(value)}")
    return float(value)


def _choice(value: Any, choices: tuple[str, ...], place: str) -> str:
    if value not in choices:
        raise ReportError(f"{place} must be one of {', '.join(map(repr, choices))}, not {_describe(value)}")
    return value


def _describe(value: Any) -> str:
    return _KINDS[type(value)] if type(value) in (list, dict) else f"{value!r:.60}"
