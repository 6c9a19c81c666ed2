"""List a source's lemmas, and run one check, from plain data. Both import modules, so belong in workers.

Checks that are only data share one import of their module. One that holds code gets an import to itself, so
that what it does to the module's globals, such as drawing from a generator, reaches no other check.
"""

from __future__ import annotations

import time
import traceback
from contextlib import nullcontext
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import Any

from verify.claims import ClaimError
from verify.lemmas import Lemma, LemmaError
from verify.records import CheckResult
from verify.running.isolation import process
from verify.running.isolation.inputs import unchanged
from verify.running.workers.jobs import Outcome

from .entries import Entry, broken
from .fingerprints import fingerprint
from .modules import Loaded, load
from .places import KNOWN
from .sources import Source

#: The shared imports, by path and seed, and under None the import for the next check.
_prepared: dict[Any, Loaded] = {}


def describe(source: Source, seed: int) -> Outcome:
    """Its lemmas, as a tuple of entries. A helper file in a folder has none."""
    if source.problem:
        return Outcome((broken(source, source.problem),))
    try:
        lemmas, prose, session = _loaded(source, seed, shared=True)
        if not lemmas and not source.optional:
            raise LemmaError('the module makes no lemma: write lemma = Lemma("its title")')
        names = {lemma: name for name, lemma in lemmas.items()}
        entries = tuple(entry(source, lemma, names, prose) for lemma in names)
        return Outcome(entries, inputs=session.inputs if session else None, spoiled=process.spoiled)
    except (Exception, SystemExit) as error:
        return Outcome(
            (broken(source, f"{source.path}: {_explain(error, source)}", _line(error, source)),),
            spoiled=process.spoiled,
        )


def entry(source: Source, lemma: Lemma, names: dict[Lemma, str], prose: str = "") -> Entry:
    """`names` has those of the lemmas that were made with this one."""
    plain, name = copy(lemma), "" if source.sent else names[lemma]
    if not isinstance(lemma.uses, str):
        used: Any = [lemma.uses] if isinstance(lemma.uses, Lemma) else lemma.uses
        plain.uses = [names.get(u) or Path(u.file).stem if isinstance(u, Lemma) else u for u in used]
    pending = plain.describe(f"{source.package}_", prose)
    checks = tuple(
        replace(check, source=check.source or source.place(source.line or lemma.checks[check.id].line))
        for check in pending.checks
    )
    return Entry(
        source,
        replace(pending, id=f"{source.id}:{name}" if name else source.id, checks=checks),
        name,
        frozenset(check.id for check in lemma.checks.values() if check.test),
        {check.id: found for check in lemma.checks.values() if (found := fingerprint(check))},
    )


def prepare(source: Source, seed: int, shared: bool) -> Outcome:
    """Import the module for the next check, outside its time limit."""
    try:
        _prepared[None] = _loaded(source, seed, shared)
    except (Exception, SystemExit) as error:
        return Outcome(failure=_explain(error, source), spoiled=process.spoiled)
    return Outcome(spoiled=process.spoiled)


def _loaded(source: Source, seed: int, shared: bool) -> Loaded:
    if not (shared and source.is_module):
        return load(source, seed)
    found = _prepared.get((source.path, seed))
    if not (found and found.session and unchanged(found.session.recorder.inputs)):
        found = _prepared[source.path, seed] = load(source, seed)
    return found


def run_check(
    source: Source, name: str, check_id: str, expected: str, seed: int, premises: Any, seconds: float
) -> Outcome:
    """Run one check of the lemma `name`, whose fingerprint `describe` gave as `expected`.

    Any exception is the verdict `error`. `seconds` bounds the search for proofs and counterexamples; only
    killing the process bounds an author's own code.
    """
    from verify.lemmas.checking import run
    from verify.lemmas.deciding import Effort

    started = time.perf_counter()
    effort = Effort(seed, time.monotonic() + seconds, premises, mends=not source.in_batch)
    result, inputs = CheckResult(check_id, "statement", "error"), None
    try:
        lemmas, _, session = _prepared.pop(None) if source.is_module or source.sent else load(source, seed)
        if name not in lemmas or check_id not in lemmas[name].checks:
            raise LemmaError(f"{source.id} has no check {check_id!r}")
        check = lemmas[name].checks[check_id]
        # A module may have been saved again since it was described; a claim's table came with the call.
        result, found = check.pending(), fingerprint(check) if source.claim is None else expected
        with (session.settings() if found else session.entered()) if session else nullcontext():
            result = run(check, effort)
        if found == expected and process.spoiled != "all":
            inputs = {} if found else session.inputs if session else None
    except (Exception, SystemExit) as error:
        result = replace(result, verdict="error", message=_explain(error, source))
    result = replace(result, seconds=round(time.perf_counter() - started, 6))
    return Outcome(result, inputs=inputs, spoiled=process.spoiled)


def _explain(error: BaseException, source: Source) -> str:
    """The cause, with the last line of the author's module that led to it."""
    cause = str(error) if isinstance(error, LemmaError | ClaimError) else f"{type(error).__name__}: {error}"
    module = (
        error.name if isinstance(error, ImportError) else getattr(getattr(error, "obj", 0), "__name__", "")
    )
    if module in KNOWN and (source.folder / f"{module}.py").is_file():
        cause += (
            f"\n{module} is the library of that name, and not the {module}.py beside it: rename that file."
        )
    line = _line(error, source)
    return f"line {line} of {Path(source.path).name}: {cause}" if line else cause


def _line(error: BaseException, source: Source) -> int:
    if isinstance(error, SyntaxError) and error.filename == source.path:
        return error.lineno or 0
    frames = traceback.walk_tb(error.__traceback__)
    return [0, *(line for frame, line in frames if frame.f_code.co_filename == source.path)][-1]
