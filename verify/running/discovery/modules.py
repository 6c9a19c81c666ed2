"""Get at the lemmas of a source. A module is ordinary Python, and runs as such."""

from __future__ import annotations

import inspect
import os
import pickle
import re
import sys
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, NamedTuple

from verify.lemmas import Lemma
from verify.lemmas.origins import MADE
from verify.running.isolation.imports import ALIAS, compiled

from .places import KNOWN, import_folders, packages_above
from .sources import Source

if TYPE_CHECKING:
    from verify.running.isolation.session import Session


class Loaded(NamedTuple):
    #: By name, which is "" for a source's only lemma.
    lemmas: dict[str, Lemma]
    prose: str = ""
    #: None where the source is only data.
    session: Session | None = None


def load(source: Source, seed: int) -> Loaded:
    if source.claim is not None:
        return Loaded({"": _of_table(source.claim)})
    from verify.running.isolation.session import Session

    if source.sent:
        session = Session(list(map(Path, source.sent.search_path)), seed)
        with session.entered():
            os.chdir(source.sent.folder)
            return Loaded({"": unpickled(source.sent.pickled)}, "", session)
    path = Path(source.path)
    packages = packages_above(path)
    session = Session(import_folders(path), seed, own=path.parents[len(packages) - 1] if packages else path)
    if packages and packages[0] in KNOWN:
        packages[0] += ALIAS
    with session.entered():
        session.recorder.file(source.path)
        module = _executed(path, ".".join(packages))
    imported = vars(module).get("lemma")
    lemmas = list(vars(module)[MADE]) or ([imported] if isinstance(imported, Lemma) else [])
    prose = inspect.cleandoc(module.__doc__ or "")
    return Loaded({"": lemmas[0]} if len(lemmas) == 1 else named(lemmas), prose, session)


def _of_table(table: dict[str, Any]) -> Lemma:
    """A claim is a lemma with one statement, which has the claim's id."""
    keys = dict(table)
    lemma = Lemma(keys.pop("id"), source=keys.pop("source", ""), uses=keys.pop("uses", ()))
    check = lemma.statement("", **keys)
    check.id, lemma.checks = lemma.title, {lemma.title: check}
    return lemma


def unpickled(pickled: bytes) -> Lemma:
    """What this imports counts as imported by the author."""
    unevaluated: Any = nullcontext()
    if b"sympy" in pickled:
        import sympy

        unevaluated = sympy.evaluate(False)  # or x/x would arrive as 1
    with unevaluated:
        return pickle.loads(pickled)


def _executed(path: Path, package: str) -> ModuleType:
    module = ModuleType(f"{package}.<{path.stem}>".lstrip("."))
    vars(module).update({"__file__": str(path), "__package__": package, MADE: {}})
    sys.modules[module.__name__] = module  # dataclasses look their module up
    exec(compiled(str(path), path.read_bytes()), vars(module))
    return module


def named(lemmas: list[Lemma]) -> dict[str, Lemma]:
    """Each under a name of its own that comes from its title: Lemma 2.1 is lemma_2_1."""
    names: dict[str, Lemma] = {}
    for lemma in lemmas:
        stem = slug(str(lemma.title))
        names[next(name for n in count(1) if (name := f"{stem}-{n}" if n > 1 else stem) not in names)] = lemma
    return names


def slug(title: str) -> str:
    return "_".join(re.findall(r"[\w-]+", title.lower())[:8]) or "lemma"
