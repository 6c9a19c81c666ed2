"""Lemmas that a script or a notebook made. They travel by value, so no worker imports that script."""

from __future__ import annotations

import inspect
import io
import os
import sys
from collections.abc import Collection, Iterator
from dataclasses import replace
from types import FunctionType
from typing import Any

import cloudpickle

from verify.lemmas.lemma import Check, Lemma

from .entries import Entry
from .loading import entry
from .modules import named
from .sources import Sent, Source


def sent(lemma: Lemma) -> list[Entry]:
    """The lemma, and then the `Lemma` objects that it uses."""
    lemmas = [lemma]
    for user in lemmas:
        uses: Any = user.uses if isinstance(user.uses, list | tuple) else [user.uses]
        lemmas += [used for used in dict.fromkeys(uses) if isinstance(used, Lemma) and used not in lemmas]
    names = {each: name for name, each in named(lemmas).items()} | {lemma: str(lemma.title)}
    return [_entry(each, names)._replace(wanted=each is lemma) for each in lemmas]


def _entry(lemma: Lemma, names: dict[Lemma, str]) -> Entry:
    """A check that cannot be sent is an error, and costs no other."""
    problems = {}
    try:
        pickled = _pickled(lemma, lemma.checks.values())
    except Exception:
        problems = {name: why for name, check in lemma.checks.items() if (why := _obstacle(check))}
        sendable = [check for name, check in lemma.checks.items() if name not in problems]
        pickled = _pickled(lemma, sendable) if sendable else b""
    path = lemma.file if os.path.isfile(lemma.file) and "ipykernel" not in lemma.file else "lemma"
    parcel = Sent(pickled, os.getcwd(), tuple(map(os.path.abspath, sys.path)))
    found = entry(Source(names[lemma], os.path.abspath(path), sent=parcel), lemma, names)
    checks = (
        replace(check, verdict="error", message=problems[check.id]) if check.id in problems else check
        for check in found.lemma.checks
    )
    return found._replace(lemma=replace(found.lemma, checks=tuple(checks)))


def _pickled(value: Any, checks: Collection[Check]) -> bytes:
    """Of every check but these, only the title and the like are kept."""
    kept, out = set(checks), io.BytesIO()

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, part: Any) -> Any:
            if isinstance(part, Check) and part not in kept:
                return object.__new__, (Check,), vars(part) | {"show": None, "options": {}, "test": None}
            return super().reducer_override(part)

    Pickler(out).dump(value)
    return out.getvalue()


def _obstacle(check: Check) -> str:
    if not (error := _failure(check, check)):
        return ""
    culprits = [
        name
        for name, value in _variables([check.test, check.show, *check.options.values()])
        if _failure(value, check)
    ]
    what = f"uses the variable {culprits[-1]!r}, which" if culprits else "holds something that"
    return (
        f"The check {check.title or check.id!r} {what} cannot be sent to a worker ({error}). "
        "Make that object inside the function that needs it."
    )


def _failure(value: Any, check: Check) -> str:
    try:
        _pickled(value, [check])
    except Exception as error:
        return str(error) or type(error).__name__
    return ""


def _variables(values: list[Any]) -> Iterator[tuple[str, Any]]:
    """The outer variables that these functions read, then those that the functions among them read."""
    functions = [value for value in values if isinstance(value, FunctionType)]
    for function in functions:
        found = inspect.getclosurevars(function)
        for name, value in {**found.globals, **found.nonlocals}.items():
            yield name, value
            if isinstance(value, FunctionType) and value not in functions:
                functions.append(value)
