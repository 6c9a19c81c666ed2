"""From what the user names (papers, lemma ids, files, folders) to sources. No user code runs here."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from verify.running.settings import PAPERS

from .folders import Skipped, walk
from .places import BUNDLED
from .sources import Source, find_sources

_SUFFIXES = (".py", ".toml", ".tex")


class UnknownTarget(ValueError):
    """The message names the nearest known one."""


def resolve(targets: Sequence[str], skipped: Skipped | None = None) -> list[Source]:
    """The sources that the targets name, each once, in order. No target means the bundled papers."""
    found: dict[tuple[str, str], Source] = {}
    for target in targets or PAPERS:
        sources = _sources(target, skipped)
        real = {path: os.path.realpath(path) for path in {source.path for source in sources}}
        for source in sources:
            key = (real[source.path], "" if source.is_module else source.id)
            first = found.setdefault(key, source)
            only = (*first.only, *source.only) if first.only and source.only else ()
            found[key] = (source if first.optional else first)._replace(only=tuple(dict.fromkeys(only)))
    if skipped:
        skipped.settle({Path(path) for path, _ in found})
    return list(found.values())


@cache
def bundled() -> list[Source]:
    """Every public module of a bundled paper is a lemma, so none has to be read to tell."""
    spec = find_spec(BUNDLED)
    folders = [Path(spec.origin).parent / paper for paper in PAPERS] if spec and spec.origin else []
    files = (path for folder in folders for path, barred in walk(folder) if not barred)
    return [source._replace(optional=True) for path in files for source in find_sources(path)]


def nearest(name: str, known: Iterable[str]) -> str:
    """A sentence's end that offers the most similar known name, if there is any."""
    names = list(known)
    ending = [other for other in names if other.endswith((f".{name}", f":{name}"))]
    matches = ending or get_close_matches(name[:200], names, 1, cutoff=0)
    return f"; the nearest known one is {matches[0]!r}" if matches else ""


def _sources(target: str, skipped: Skipped | None) -> list[Source]:
    if os.path.exists(target):
        return find_sources(target, skipped)
    place, _, name = target.rpartition("::")
    if os.path.exists(place):
        inside = find_sources(place)
        if chosen := [source for source in inside if source.id == name or source.is_unreadable]:
            return chosen
        for source in inside:
            if source.is_paper:
                return [source._replace(only=(name,))]
            if source.is_module and (name.startswith(f"{source.id}:") or os.path.isfile(place)):
                return [source._replace(only=(name.removeprefix(f"{source.id}:"),))]
        raise UnknownTarget(f"{place} has no lemma {name!r}{nearest(name, (s.id for s in inside))}")
    catalogue = bundled()
    if chosen := [source for source in catalogue if target in (source.id, source.id.partition(".")[0])]:
        return chosen
    folder = Path(target).parent
    files = [str(path) for path in folder.glob("*") if path.suffix in _SUFFIXES or path.is_dir()]
    known = files if target.endswith(_SUFFIXES) else [*PAPERS, *(s.id for s in catalogue), *files]
    raise UnknownTarget(f"no file, folder, paper or lemma is called {target!r}{nearest(target, known)}")
