"""From the names in `uses` to lemmas: those of the run, those beside their user, and the bundled ones."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from verify.records import CheckResult

from .entries import Entry
from .modules import slug
from .sources import Source, module_source, sources_beside
from .targets import bundled, nearest

#: The id of the check that reports a fault in `uses`. Such a lemma's other checks run, and apply no lemma.
FAULT = "(uses)"


def linked(entries: list[Entry], read: Callable[[Sequence[Source]], list[Entry]]) -> list[Entry]:
    """The entries and all that they use, with whole ids in `uses`. `read` describes further sources."""
    known = {entry.lemma.id: entry for entry in entries}
    near, seen = _Neighbours(), {_identity(entry.source) for entry in entries}
    while entries:
        missing = (
            source
            for entry in entries
            for name in (*entry.lemma.uses, *_repeated(entry))
            if not _meant(name, entry, known)
            for source in near.defining(name, entry.source)
        )
        sources = {key: source for source in missing if (key := _identity(source)) not in seen}
        seen |= sources.keys()
        entries = [e._replace(wanted=False) for e in read(list(sources.values())) if e.lemma.id not in known]
        known |= {entry.lemma.id: entry for entry in entries}
    problems, uses = {}, {}
    for lemma_id, entry in known.items():
        meant = {name: _meant(name, entry, known) for name in entry.lemma.uses}
        uses[lemma_id] = tuple(dict.fromkeys(i for name, ids in meant.items() for i in ids or [name]))
        for name in (name for name, ids in meant.items() if not ids):
            # A module that makes no lemma yet still has its place in the graph.
            if os.path.isfile(_file(name, entry.source)):
                continue
            others = {*known, *(source.id for source in near.all(entry.source))} - {lemma_id}
            problems[lemma_id] = f"'uses' names the unknown lemma {name!r}{nearest(name, sorted(others))}"
    problems = dict(_circles(uses, known)) | problems
    return [_finished(entry, uses[name], problems.get(name)) for name, entry in known.items()]


def _repeated(entry: Entry) -> list[str]:
    """The other lemmas that its errata name in `same_as`."""
    return [name for check in entry.lemma.checks if (name := check.same_as.partition("::")[0])]


def with_known_slips(entries: list[Entry]) -> list[Entry]:
    """The linked entries, in which a check whose `same_as` names no other erratum is an error."""
    errata = [(e.lemma.id, check) for e in entries for check in e.lemma.checks if check.erratum]

    def checked(entry: Entry, check: CheckResult) -> CheckResult:
        if not (check.same_as and check.erratum):
            return check
        names = {name for i, other in errata if other is not check for name in (i, f"{i}::{other.id}")}
        if not names.isdisjoint(spellings := entry.lemma.spellings(check.same_as)):
            return check
        unread = {source.id for source in _Neighbours().all(entry.source)} - {e.lemma.id for e in entries}
        offer = nearest(spellings[0], sorted(names | unread))
        message = f"'same_as' names {check.same_as!r}, which is no other erratum, nor a lemma with one{offer}"
        return replace(check, verdict="error", message=message)

    return [
        e._replace(lemma=replace(e.lemma, checks=tuple(checked(e, check) for check in e.lemma.checks)))
        for e in entries
    ]


def _identity(source: Source) -> tuple[str, str]:
    return os.path.abspath(source.path), "" if source.is_module else source.id


def _spellings(name: str, user: Source) -> list[str]:
    """The ids that a name may stand for, nearest first: in the same module, beside it, or as it is."""
    bare = name.removeprefix(user.package)
    return [f"{user.id}:{slug(bare)}", user.package + bare, user.package + name, bare]


def _meant(name: str, user: Entry, known: dict[str, Entry]) -> list[str]:
    """The name of a module stands for all its lemmas."""
    for spelling in _spellings(name, user.source)[0 if user.name else 1 :]:
        if spelling in known:
            return [spelling]
    spellings = _spellings(name, user.source)
    return [i for i, entry in known.items() if entry.name and entry.source.id in spellings]


class _Neighbours:
    def __init__(self) -> None:
        self._beside = cache(sources_beside)

    def all(self, user: Source) -> list[Source]:
        return [*self._beside(user.folder, user.package), *bundled()]

    def defining(self, name: str, user: Source) -> list[Source]:
        """The first source that may hold this lemma, if any."""
        spellings = _spellings(name, user)[1:]
        for spelling in filter(None, [*spellings, *(spelling.rpartition(":")[0] for spelling in spellings)]):
            if source := module_source(_file(spelling, user), spelling):
                return [source]
            if found := [source for source in self.all(user) if source.id == spelling]:
                return found[:1]
        return []


def _file(module: str, user: Source) -> Path:
    root = [user.folder, *user.folder.parents][: user.package.count(".") + 1][-1]
    return Path(root, f"{module.replace('.', '/')}.py")


def _circles(uses: dict[str, tuple[str, ...]], known: dict[str, Entry]) -> Iterator[tuple[str, str]]:
    """The lemmas at which circles are cut: where possible, those that the user did not ask for."""
    graph = {name: used for name, used in uses.items() if used}
    while True:
        try:
            return TopologicalSorter(graph).prepare()
        except CycleError as error:
            circle = error.args[1][::-1]
        for name in [name for name in circle[1:] if not known[name].wanted] or circle[1:]:
            del graph[name]
            yield name, f"'uses' is circular: {' uses '.join(circle)}"


def _finished(entry: Entry, uses: tuple[str, ...], problem: str | None) -> Entry:
    place = next((check.source for check in entry.lemma.checks), None)
    fault = [CheckResult(FAULT, "statement", "error", message=problem, source=place)] if problem else []
    return entry._replace(lemma=replace(entry.lemma, uses=uses, checks=(*entry.lemma.checks, *fault)))
