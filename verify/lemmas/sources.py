"""Find lemmas on disk, list their checks, and run one check from plain data.

`find_sources` runs no user code. `describe` and `run_check` import lemma modules, so they belong in workers.
"""

from __future__ import annotations

import inspect
import re
import time
import traceback
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from verify.claims import Claim, ClaimError
from verify.records import CheckResult, LemmaResult

from .claim_files import read_claim_file
from .errors import LemmaError
from .modules import beside, load, packages_above

BUNDLED = "proofs_checks"


class Source(NamedTuple):
    """One lemma, as plain data: a module at `path`, or the table of a `claim`, or a `problem` with either."""

    id: str
    path: str = ""
    claim: dict[str, Any] | None = None
    problem: str = ""
    #: It was found in a folder, and may turn out to be a helper file.
    optional: bool = False

    @property
    def is_module(self) -> bool:
        return self.claim is None and not self.problem


def find_sources(target: str | Path) -> list[Source]:
    """The lemmas in a .toml file, a .py file or a folder. What cannot be read has a `problem`."""
    path = Path(target)
    if not path.is_dir():
        return _in_file(path, path.parent, optional=False)
    return [source for file in _candidates(path) for source in _in_file(file, path, optional=True)]


def _candidates(folder: Path) -> Iterator[Path]:
    """Files that speak of a lemma or a claim, so that unrelated scripts and settings are left alone."""
    for path in sorted(folder.iterdir(), key=_reading_order):
        if path.name.startswith((".", "_")):
            continue
        if path.is_dir():
            if not path.is_symlink() and not (path / "pyvenv.cfg").exists():
                yield from _candidates(path)
        elif word := {".py": b"lemma", ".toml": b"[claim"}.get(path.suffix.lower()):
            try:
                with path.open("rb") as file:
                    wanted = word in file.read(2**20).lower().translate(None, b" \t\0")
            except OSError:
                wanted = True  # reading it again will report the cause
            if wanted:
                yield path


def _reading_order(path: Path) -> tuple[str, str]:
    """Lemma 9 comes before Lemma 10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), path.name), path.name


def _in_file(path: Path, root: Path, *, optional: bool) -> list[Source]:
    try:
        if path.suffix.lower() == ".toml":
            return [Source(e.id, str(path), e.table, e.problem) for e in read_claim_file(path)]
        if path.suffix.lower() != ".py":
            raise LemmaError(f"{path} is neither a lemma module (.py) nor a claim file (.toml)")
    except LemmaError as error:
        return [Source(path.name, str(path), problem=str(error))]
    folders = packages_above(path.resolve()) or list(path.relative_to(root).parts[:-1])
    name = ".".join([*folders, path.stem]).removeprefix(f"{BUNDLED}.")
    return [Source(name, str(path.resolve()), optional=optional)]


def describe(source: Source) -> LemmaResult | None:
    """The lemma with each check `undecided`, as not yet run, or `error` if it cannot be run at all.

    None for a helper file in a folder.
    """
    if source.problem:
        return _broken(source, source.problem)
    if source.claim is not None:
        pending = CheckResult(source.id, "statement", "undecided", message="not run")
        return LemmaResult(source.id, source.id, source=source.claim.get("source", ""), checks=(pending,))
    try:
        with beside(Path(source.path)):
            lemma, docstring = load(Path(source.path))
        if lemma is None and source.optional:
            return None
        if lemma is None:
            raise LemmaError('the module makes no lemma: write lemma = Lemma("its title")')
        return lemma.describe(source.id, inspect.cleandoc(docstring))
    except (Exception, SystemExit) as error:
        return _broken(source, f"{source.path}: {_explain(error, source)}")


def _broken(source: Source, message: str) -> LemmaResult:
    return LemmaResult(
        source.id, source.id, checks=(CheckResult("load", "statement", "error", message=message),)
    )


def run_check(source: Source, check_id: str, seed: int, seconds: float) -> CheckResult:
    """Run one check that `describe` listed. Any exception becomes the verdict `error`.

    Its random numbers depend only on `seed` and the ids. `seconds` bounds the search for proofs and
    counterexamples; only killing the process bounds an author's own code.
    """
    from .checking import run
    from .deciding import Effort, decided

    started = time.perf_counter()
    effort = Effort(zlib.crc32(ascii((seed, source.id, check_id)).encode()), time.monotonic() + seconds)
    result = CheckResult(check_id, "statement", "error", message=source.problem)
    try:
        if source.claim is not None:
            parts = {key: value for key, value in source.claim.items() if key not in ("id", "source")}
            result = decided(result, Claim.read(**parts), effort)
        elif not source.problem:
            with beside(Path(source.path)):
                lemma = load(Path(source.path)).lemma
                if lemma is None or check_id not in lemma.checks:
                    raise LemmaError(f"{source.id} has no check {check_id!r}")
                result = lemma.checks[check_id].pending()
                result = run(lemma.checks[check_id], effort)
    except (Exception, SystemExit) as error:
        result = replace(result, verdict="error", message=_explain(error, source))
    return replace(result, seconds=round(time.perf_counter() - started, 6))


def _explain(error: BaseException, source: Source) -> str:
    """The cause, with the last line of the author's module that led to it."""
    cause = str(error) if isinstance(error, LemmaError | ClaimError) else f"{type(error).__name__}: {error}"
    frames = traceback.walk_tb(error.__traceback__)
    lines = [line for frame, line in frames if frame.f_code.co_filename == source.path]
    return f"line {lines[-1]} of {Path(source.path).name}: {cause}" if lines else cause
