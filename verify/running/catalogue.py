"""The lemmas of a run before any check has run, with what is wrong in their ids and their `uses`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import cache
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from verify.lemmas.sources import Source, describe, find_sources
from verify.records import CheckResult, LemmaResult

from .jobs import Call, Executor, Job, loading
from .targets import bundled, is_unreadable, nearest

_START = loading("verify.lemmas.sources")


class Entry(NamedTuple):
    """A lemma whose checks are `undecided` if they are yet to run, and `error` if they cannot be."""

    source: Source
    lemma: LemmaResult

    def matches(self, text: str) -> bool:
        """Whether `text` is part of its id or title, in any case. An unreadable file always matches."""
        names = (self.lemma.id.casefold(), self.lemma.title.casefold())
        return any(text.casefold() in name for name in names) or is_unreadable(self.source)


def importing(source: Source, timeout: float) -> Call:
    return Call("verify.lemmas.sources:describe", (source,), timeout)


def catalogue(sources: Sequence[Source], executor: Executor, timeout: float) -> list[Entry]:
    """Describe each source. Modules are imported in workers, so one that fails costs only itself."""
    lemmas = [None if source.is_module else describe(source) for source in sources]
    modules = [index for index, source in enumerate(sources) if source.is_module]
    with closing(executor.map([Job(importing(sources[i], timeout), (_START,)) for i in modules])) as outcomes:
        for number, outcome in outcomes:
            source = sources[modules[number]]
            problem = f"{source.path} could not be imported. {outcome.failure}"
            lemmas[modules[number]] = _broken(source, problem) if outcome.failure else outcome.value
    entries = list(_distinct([Entry(s, lemma) for s, lemma in zip(sources, lemmas, strict=True) if lemma]))
    problems = dict(_cycles(entries)) | dict(_unknown_uses(entries))
    return [Entry(source, _failing(lemma, problems.get(lemma.id))) for source, lemma in entries]


def _broken(source: Source, problem: str) -> LemmaResult | None:
    return describe(source._replace(problem=problem))


def _failing(lemma: LemmaResult, problem: str | None) -> LemmaResult:
    """With one more statement, an error, if there is a problem. Its other checks still run."""
    if problem is None:
        return lemma
    return replace(
        lemma, checks=(*lemma.checks, CheckResult("(uses)", "statement", "error", message=problem))
    )


def _distinct(entries: list[Entry]) -> Iterator[Entry]:
    """A later lemma with an earlier one's id becomes an error under an id of its own."""
    paths: dict[str, str] = {}
    for number, (source, lemma) in enumerate(entries, 1):
        if lemma.id in paths:
            problem = f"the id {lemma.id!r} is a duplicate: it is in {paths[lemma.id]} and in {source.path}"
            source = Source(f"{lemma.id}#{number}", source.path, problem=problem)
            lemma = describe(source) or lemma
        paths[lemma.id] = source.path
        yield Entry(source, lemma)


def _unknown_uses(entries: list[Entry]) -> Iterator[tuple[str, str]]:
    """A lemma may use one that is not in this run, if that is bundled or lies beside it."""
    present = {entry.lemma.id for entry in entries}
    elsewhere = cache(lambda folder: {source.id for source in (*bundled(), *_beside(folder))})
    for source, lemma in entries:
        for name in lemma.uses:
            if name not in present and not _is_module_near(name, source):
                known = present | elsewhere(Path(source.path).parent)
                if name not in known:
                    yield (
                        lemma.id,
                        f"'uses' names the unknown lemma {name!r}{nearest(name, known - {lemma.id})}",
                    )


def _is_module_near(name: str, source: Source) -> bool:
    *packages, stem = name.split(".")
    root = Path(source.path).parents[: source.id.count(".") + 1][-1]
    return os.path.isfile(root.joinpath(*packages, f"{stem}.py"))


def _beside(folder: Path) -> Iterator[Source]:
    for path in (*folder.glob("*.py"), *folder.glob("*.toml")):
        yield from find_sources(path)


def _cycles(entries: list[Entry]) -> Iterator[tuple[str, str]]:
    uses = {lemma.id: lemma.uses for _, lemma in entries if lemma.uses}
    while True:
        try:
            return TopologicalSorter(uses).prepare()
        except CycleError as error:
            cycle = error.args[1][::-1]
        for name in cycle[1:]:
            del uses[name]
            yield name, f"'uses' is circular: {' uses '.join(cycle)}"
