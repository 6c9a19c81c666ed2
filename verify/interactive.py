"""Check claims and lemmas from Python. The work is done in workers, so the time limit always holds."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from .records import CheckResult, LemmaResult
from .running.answers import CLAIM
from .running.settings import TIMEOUT, time_limit
from .running.single import prove_text, run_lemma
from .running.workers.pool import shared_pool

if TYPE_CHECKING:
    from .lemmas import Lemma


class _Displayed:
    """Typeset in a notebook, and as `verify show` prints it elsewhere."""

    def _repr_html_(self: Any) -> str:
        from .reporting import fragment

        return fragment(self)

    def __repr__(self: Any) -> str:
        from click import unstyle

        from .cli.details import check_lines, lemma_lines, verdict_of

        is_lemma = isinstance(self, LemmaResult)
        return unstyle("\n".join(lemma_lines(self) if is_lemma else [verdict_of(self), *check_lines(self)]))

    def __bool__(self: Any) -> bool:
        """Whether it passed, so that `assert prove(...)` fails for a claim that is false or undecided."""
        return self.status == "pass"


class Check(_Displayed, CheckResult):
    """A check's result, with the fields that it has in report.json."""


class Checks(_Displayed, LemmaResult):
    """A lemma's result, with the fields that it has in report.json."""


def prove(
    show: Any,
    given: Any = (),
    integers: Any = (),
    vectors: Any = (),
    timeout: float = TIMEOUT,
    *,
    hints: Any = (),
    seed: int = 0,
    **keys: Any,
) -> Check:
    """Decide one claim, written as text or in sympy. `hints` are proved in turn and then used.

    `keys` are the other keys of a claim, such as `functions`, `random` and `let`.
    Bad input gives the verdict `error`, and running out of `timeout` seconds gives `undecided`.
    """
    try:
        parts = {"given": given, "integers": integers, "vectors": vectors, "hints": hints}
        parts = {key: _listed(value) for key, value in parts.items()}
        items = (item for values in parts.values() for item in values)
        let = keys.get("let")
        if all(isinstance(p, str) for p in (show, *items, *(let.values() if isinstance(let, dict) else ()))):
            result = prove_text(shared_pool(), {"show": show, **parts, **keys}, time_limit(timeout), seed)
        else:
            from .lemmas import Lemma

            lemma = Lemma("")
            lemma.statement("", show, **parts, **keys)
            [result] = run_lemma(shared_pool(), lemma, time_limit(timeout), seed).checks
    except Exception as error:
        result = replace(CLAIM, verdict="error", message=str(error))
    return Check(**vars(replace(result, id=CLAIM.id)))


def run(lemma: Lemma, timeout: float = TIMEOUT, *, seed: int = 0) -> Checks:
    """Run every check of a lemma that was made in a notebook or a script, each within `timeout` seconds."""
    result = run_lemma(shared_pool(), lemma, time_limit(timeout), seed)
    return Checks(**vars(replace(result, checks=tuple(Check(**vars(check)) for check in result.checks))))


def _listed(value: Any) -> list[Any]:
    if value is None:
        return []
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
