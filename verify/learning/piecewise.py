"""Piecewise formulas, evaluated on floats, balls, mpmath numbers or sympy expressions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from flint import arb, fmpq

from verify.claims import Expr
from verify.claims.lazy import lazy
from verify.learning.arithmetic import to_float
from verify.learning.inputs import read_number
from verify.learning.terms import Functions, compiled, slope


def _float_softplus(x: Any) -> Any:
    if np.size(x) < 200:
        return np.logaddexp(0.0, x)
    return np.maximum(x, 0.0) + np.log1p(np.exp(np.maximum(-np.abs(x), -700.0)))  # the same, vectorised


_FLOAT_FUNCTIONS: Functions = {
    "number": lambda value: np.float64(to_float(value)),
    "exp": np.exp,
    "log": np.log,
    "abs": abs,
    "pow": lambda x, exponent: x ** float(exponent),
    "softplus": _float_softplus,
    "log_softplus": lambda x: np.where(x < -40, x, np.log(np.logaddexp(0.0, np.maximum(x, -40.0)))),
}


def _ball_softplus(x: arb) -> arb:
    return x + (-x).exp().log1p() if x > 0 else x.exp().log1p()


def _ball_power(x: arb, exponent: fmpq) -> arb:
    if exponent.q != 1:
        return x ** arb(exponent)
    if exponent > 0 and x.contains(0):  # Arb's own power is undefined there
        return arb(0, (x.abs_upper() ** exponent.p).upper())
    return x**exponent.p


_BALL_FUNCTIONS: Functions = {
    "number": arb,
    "exp": arb.exp,
    "log": arb.log,
    "abs": abs,
    "pow": _ball_power,
    "softplus": _ball_softplus,
    "log_softplus": lambda x: _ball_softplus(x).log(),
}


def _library_functions(library: Any, number: Callable[[fmpq], Any], log1p: Callable[[Any], Any]) -> Functions:
    """The operations in sympy or mpmath, which name them alike."""
    return {
        "number": number,
        "exp": library.exp,
        "log": library.log,
        "abs": abs,
        "pow": lambda x, exponent: x ** number(exponent),
        "softplus": lambda x: log1p(library.exp(x)),
        "log_softplus": lambda x: library.log(log1p(library.exp(x))),
    }


@dataclass(frozen=True)
class Piecewise:
    """`pieces[i]` applies from `breaks[i - 1]` up to `breaks[i]`. A call returns its argument's kind."""

    pieces: tuple[Expr, ...]
    breaks: tuple[Expr, ...]

    def map(self, change: Callable[[Expr], Expr]) -> "Piecewise":
        return Piecewise(tuple(map(change, self.pieces)), self.breaks)

    def __call__(self, z: Any) -> Any:
        if hasattr(z, "free_symbols"):
            return self._on_symbol(z)
        if isinstance(z, arb):
            return self._on_balls()(z)
        if hasattr(z, "_mpf_"):
            return self._on_mpmath(z)
        z = np.asarray(z)
        if z.dtype.kind in "fiu":
            return self.on_floats(z.astype(float, copy=False))[()]
        if z.size and isinstance(z.flat[0], arb):
            return np.frompyfunc(self._on_balls(), 1, 1)(z)
        return np.frompyfunc(self._on_entry, 1, 1)(z)

    def break_balls(self) -> list[arb]:
        """The breakpoints, at Arb's current precision."""
        return self._compile(_BALL_FUNCTIONS)[1]

    def _on_entry(self, z: Any) -> Any:
        return self(z if hasattr(z, "free_symbols") or hasattr(z, "_mpf_") else float(read_number(z, "z")))

    def _compile(self, functions: Functions) -> tuple[list[Callable[[Any], Any]], list[Any]]:
        breaks = [compiled(point, functions)(None) for point in self.breaks]
        return [compiled(piece, functions) for piece in self.pieces], breaks

    @lazy
    def on_floats(self) -> Callable[[np.ndarray], np.ndarray]:
        """The function on float64 arrays, with no dispatch left in it."""
        with np.errstate(all="ignore"):
            pieces, breaks = self._compile(_FLOAT_FUNCTIONS)
        if not breaks and slope(self.pieces[0]).rational != 0:
            return pieces[0]

        def evaluate(z: np.ndarray) -> np.ndarray:
            values = np.empty_like(z)
            if not breaks or z.min(initial=np.inf) >= breaks[-1]:
                values[...] = pieces[-1](z)
                return values
            owner = np.searchsorted(breaks, z, side="right")
            for index, piece in enumerate(pieces):
                inside = owner == index
                values[inside] = piece(z[inside]) if inside.any() else 0.0
            return values

        return evaluate

    def _on_balls(self) -> Callable[[arb], arb]:
        """A ball that meets several pieces gets the union of their values."""
        pieces, breaks = self._compile(_BALL_FUNCTIONS)
        if not breaks:
            return pieces[0]
        spans = list(zip([arb("-inf"), *breaks], [*breaks, arb("inf")], pieces, strict=True))
        return lambda z: reduce(arb.union, [f(z) for low, high, f in spans if not (z < low or z > high)])

    def _on_mpmath(self, z: Any) -> Any:
        from mpmath import mp

        pieces, breaks = self._compile(
            _library_functions(mp, lambda q: mp.mpf(int(q.p)) / int(q.q), mp.log1p)
        )
        return pieces[sum(z >= point for point in breaks)](z)

    def _on_symbol(self, z: Any) -> Any:
        import sympy

        pieces, breaks = self._compile(
            _library_functions(
                sympy, lambda q: sympy.Rational(int(q.p), int(q.q)), lambda x: sympy.log(1 + x)
            )
        )
        conditions = [*(z < point for point in breaks), True]
        return sympy.Piecewise(*((piece(z), holds) for piece, holds in zip(pieces, conditions, strict=True)))
