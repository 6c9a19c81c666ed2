"""Importing this refuses a python-flint that is known to be unsound, or that gets a simple sum wrong."""

from __future__ import annotations

from collections.abc import Iterator

import flint
from flint import arb, ctx, fmpq, fmpq_mpoly_ctx

#: Before this version, `arb.neg(exact=True)` does not negate, and 3 > pi can be proved.
_FIRST_SOUND = (0, 9)


class UnsoundLibrary(ImportError):
    """No verdict could be trusted with the library that is installed."""


def _trials() -> Iterator[tuple[str, bool]]:
    """The operations that the kernel rests on, each on a case whose answer is known."""
    third, wide, long = arb(fmpq(1, 3)), arb(0, 1), arb(2**100 + 1)
    yield "exact negation", (long.neg(exact=True) + long).is_zero() and arb(2).neg(exact=True) < 0
    yield "the ends of a ball", third.lower().fmpq() < fmpq(1, 3) < third.upper().fmpq()
    yield "comparison", not (wide < 0 or wide >= 0 or wide == 0 or wide != 0)
    yield "pi", fmpq(333, 106) < arb.pi() < fmpq(355, 113)
    yield "exp and log", third.exp().log().overlaps(third) and not arb(-1).log().is_finite()
    yield "union", arb(1).union(arb(3)).contains(arb(2, 1).mid())
    x, y = fmpq_mpoly_ctx.get(("a", 2), "deglex").gens()
    yield "polynomials", (x * x - y * y) / (x - y) == x + y


def require_sound_flint() -> None:
    version = flint.__version__
    if tuple(int(part) for part in version.split(".")[:2]) < _FIRST_SOUND:
        fault = "is known to give wrong answers"
    else:
        with ctx.workprec(64):
            fault = next((f"gets {name} wrong" for name, passed in _trials() if not passed), "")
    if fault:
        raise UnsoundLibrary(
            f"python-flint {version} {fault}, so no verdict could be trusted: "
            "run 'pip install --upgrade --force-reinstall python-flint'"
        )


require_sound_flint()
