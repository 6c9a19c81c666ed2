"""Functions that run inside workers, beside those of `verify.lemmas.sources`."""

from __future__ import annotations

import gc
import pickle
import sys
import time
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache
from typing import Any

from verify.claims import Claim
from verify.lemmas import Lemma
from verify.lemmas.checking import run
from verify.lemmas.deciding import Effort
from verify.records import CheckResult
from verify.search import decide


def warm() -> None:
    """Load what nearly every check needs, so that no check is charged for it."""
    import numpy  # noqa: F401
    import z3  # noqa: F401

    decide(Claim.read("x^2 >= x"))
    gc.freeze()


def prove(parts: dict[str, Any], seed: int, seconds: float) -> CheckResult:
    """Decide the claim that `parts` holds as the keyword arguments of a statement."""
    check = Lemma("").statement("", **parts)
    return replace(run(check, Effort(seed, time.monotonic() + seconds)), id="claim")


def receive(pickled: bytes, search_path: tuple[str, ...]) -> None:
    """Rebuild a caller's lemma, which may refer to the modules that the caller can import."""
    sys.path += [folder for folder in search_path if folder not in sys.path]
    _unpickled(pickled)


def run_received(pickled: bytes, check_id: str, seed: int, seconds: float) -> CheckResult:
    return run(_unpickled(pickled).checks[check_id], Effort(seed, time.monotonic() + seconds))


@lru_cache(maxsize=16)
def _unpickled(pickled: bytes) -> Lemma:
    unevaluated: Any = nullcontext()
    if b"sympy" in pickled:
        import sympy

        unevaluated = sympy.evaluate(False)  # or x/x would arrive as 1
    with unevaluated:
        return pickle.loads(pickled)
