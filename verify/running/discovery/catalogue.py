"""The lemmas of a run before any check has run, with what is wrong in their ids and their `uses`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from verify.running.workers.jobs import Call, Executor, Job, loading

from .entries import Entry, broken
from .folders import Skipped
from .loading import describe
from .sources import Source
from .targets import nearest
from .uses import linked, with_known_slips

_START = loading("verify.running.discovery.loading", "verify.running.isolation.session")


def catalogue(
    sources: Sequence[Source],
    executor: Executor,
    timeout: float,
    seed: int = 0,
    keyword: str = "",
    skipped: Skipped | None = None,
) -> list[Entry]:
    """The lemmas of the sources, wanted if they match `keyword`, and then those that they use."""
    read = partial(described, executor=executor, timeout=timeout, seed=seed)
    entries = [e._replace(wanted=e.wanted and e.matches(keyword)) for e in _distinct(read(sources))]
    for path in {Path(source.path) for source in sources} - {Path(entry.source.path) for entry in entries}:
        if skipped and path not in skipped.helpers:
            skipped.add(path, "importing it made no lemma")
    return with_known_slips(linked(entries, read))


def described(sources: Sequence[Source], executor: Executor, timeout: float, seed: int) -> list[Entry]:
    """Modules are imported in workers, so one that fails costs only itself."""
    found = [() if s.is_module else _in_paper(s) if s.is_paper else describe(s, seed).value for s in sources]
    modules = [index for index, source in enumerate(sources) if source.is_module]
    with closing(executor.map([_importing(sources[i], timeout, seed) for i in modules])) as outcomes:
        for number, outcome in outcomes:
            source = sources[modules[number]]
            problem = f"{source.path} could not be imported. {outcome.failure}"
            found[modules[number]] = (broken(source, problem),) if outcome.failure else outcome.value
    return [
        entry for source, entries in zip(sources, found, strict=True) for entry in _chosen(source, entries)
    ]


def _in_paper(source: Source) -> list[Entry]:
    from verify.running.papers import agenda_of

    return [Entry(source, replace(lemma, uses=())) for lemma in agenda_of(source).lemmas()]


def _importing(source: Source, timeout: float, seed: int) -> Job:
    call = Call("verify.running.discovery.loading:describe", (source, seed), timeout)
    return Job(call, (_START,), owner=source.path, key=(source, seed))


def _chosen(source: Source, entries: Sequence[Entry]) -> Iterator[Entry]:
    """With `source` itself, since a worker on another machine saw a copy of its file."""
    ids = [entry.lemma.id for entry in entries]
    for entry in entries:
        yield entry._replace(
            source=source, wanted=not (source.only and entry.name) or entry.name in source.only
        )
    if not any(check.verdict == "error" for entry in entries for check in entry.lemma.checks):
        for name in source.only:
            if (whole := f"{source.id}:{name}") not in ids:
                problem = f"{source.path} has no lemma {name!r}{nearest(name, ids)}"
                yield broken(Source(whole, source.path, problem=problem), problem)


def _distinct(entries: list[Entry]) -> Iterator[Entry]:
    """A later lemma with an earlier one's id becomes an error under an id of its own."""
    paths: dict[str, str] = {}
    for number, entry in enumerate(entries, 1):
        name, path = entry.lemma.id, entry.source.path
        if name in paths:
            problem = f"the id {name!r} is a duplicate: it is in {paths[name]} and in {path}"
            entry = broken(Source(f"{name}#{number}", path, problem=problem), problem)
        paths[entry.lemma.id] = path
        yield entry
