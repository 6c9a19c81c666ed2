"""List a source's lemmas, and run one check, from plain data. Both import modules, so belong in workers."""

from __future__ import annotations

import inspect
import os
import pickle
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from verify.claims import ClaimError
from verify.lemmas import Lemma, LemmaError
from verify.records import CheckResult

from .entries import Entry, broken
from .modules import Loaded, beside, load
from .sources import Source


def describe(source: Source) -> tuple[Entry, ...]:
    """Its lemmas. A helper file in a folder has none."""
    if source.problem:
        return (broken(source, source.problem),)
    try:
        with _loaded(source) as (lemmas, docstring):
            if not lemmas and not source.optional:
                raise LemmaError('the module makes no lemma: write lemma = Lemma("its title")')
            prose = inspect.cleandoc(docstring)
            return tuple(entry(source, lemma, name, prose) for name, lemma in lemmas.items())
    except (Exception, SystemExit) as error:
        return (broken(source, f"{source.path}: {_explain(error, source)}"),)


def entry(source: Source, lemma: Lemma, name: str = "", prose: str = "") -> Entry:
    pending = lemma.describe(f"{source.package}_", prose)
    tests = frozenset(check.id for check in lemma.checks.values() if check.test)
    return Entry(source, replace(pending, id=f"{source.id}.{name}" if name else source.id), name, tests)


def run_check(
    source: Source, name: str, check_id: str, seed: int, premises: Any, seconds: float
) -> CheckResult:
    """Run one check of the lemma `name`, as `describe` listed them. Any exception is the verdict `error`.

    `seconds` bounds the search for proofs and counterexamples; only killing the process bounds an author's
    own code.
    """
    from verify.lemmas.checking import run
    from verify.lemmas.deciding import Effort

    started, effort = time.perf_counter(), Effort(seed, time.monotonic() + seconds, premises)
    result = CheckResult(check_id, "statement", "error")
    try:
        with _loaded(source) as (lemmas, _):
            if name not in lemmas or check_id not in lemmas[name].checks:
                raise LemmaError(f"{source.id} has no check {check_id!r}")
            result = lemmas[name].checks[check_id].pending()
            result = run(lemmas[name].checks[check_id], effort)
    except (Exception, SystemExit) as error:
        result = replace(result, verdict="error", message=_explain(error, source))
    return replace(result, seconds=round(time.perf_counter() - started, 6))


@contextmanager
def _loaded(source: Source) -> Iterator[Loaded]:
    if source.claim is not None:
        yield Loaded({"": _of_table(source.claim)}, "")
    elif source.pickled:
        os.chdir(source.path)
        yield Loaded({"": _unpickled(source.pickled)}, "")
    else:
        with beside(Path(source.path)):
            yield load(Path(source.path))


def _of_table(table: dict[str, Any]) -> Lemma:
    """A claim is a lemma with one statement, which has the claim's id."""
    keys = dict(table)
    lemma = Lemma(keys.pop("id"), source=keys.pop("source", ""), uses=keys.pop("uses", ()))
    check = lemma.statement("", **keys)
    check.id, lemma.checks = lemma.title, {lemma.title: check}
    return lemma


def receive(pickled: bytes, search_path: tuple[str, ...]) -> None:
    """Rebuild a caller's lemma, which may refer to the modules that the caller can import."""
    sys.path += [folder for folder in search_path if folder not in sys.path]
    _unpickled(pickled)


@lru_cache(maxsize=16)
def _unpickled(pickled: bytes) -> Lemma:
    unevaluated: Any = nullcontext()
    if b"sympy" in pickled:
        import sympy

        unevaluated = sympy.evaluate(False)  # or x/x would arrive as 1
    with unevaluated:
        return pickle.loads(pickled)


def _explain(error: BaseException, source: Source) -> str:
    """The cause, with the last line of the author's module that led to it."""
    cause = str(error) if isinstance(error, LemmaError | ClaimError) else f"{type(error).__name__}: {error}"
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == source.path]
    return f"line {lines[-1]} of {Path(source.path).name}: {cause}" if lines else cause
