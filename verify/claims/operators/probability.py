"""Means, events and laws.

A formula with random names holds or fails at each outcome. `surely(P)` says that P is defined and true
with probability 1, so it no longer depends on the outcome. A mean is defined only where it is finite.
"""

from __future__ import annotations

from ..domain import defined
from ..expr import Expr, call
from .base import entry, everywhere, whole


def _almost_surely(*variables: Expr) -> list[Expr]:
    return [call("surely", part) for variable in variables for part in defined(variable)]


def _law(variable: Expr, *parameters: Expr) -> list[Expr]:
    return _almost_surely(variable)


def _family(body: Expr, k: Expr, first: Expr, last: Expr) -> list[Expr]:
    return [call("forall_in", part, k, first, last) for part in _almost_surely(body)]


def _conditional(variable: Expr, time: Expr) -> list[Expr]:
    return [*whole(time), call("defined", call("expect", variable))]


def _variance(variable: Expr) -> list[Expr]:
    return [call("defined", call("expect", power)) for power in (variable, variable**2)]


_INFINITE = "the mean is not finite"
_FAMILY = "independent(X, Y) or independent(X[i], i, a, b)"

ENTRIES = [
    entry("surely(P)", "p -> p", "w", everywhere),
    entry("expect(X)", "X -> X", "w", None, _INFINITE),
    entry("expect_at(X, t)", "X i -> X", "cs", _conditional, _INFINITE),
    entry("variance(X)", "r -> r", "w", _variance, _INFINITE, meaning="expect(X**2) - expect(X)**2"),
    entry("prob(P)", "p -> r", "w", _almost_surely, meaning="expect(indicator(P))"),
    entry("known(X, t)", "X i -> p", "ws", lambda variable, t: [*whole(t), *_almost_surely(variable)]),
    entry(_FAMILY, "X Z -> p", "w", _almost_surely),
    entry(_FAMILY, "X k e e -> p", "Wxss", _family, name="independent_over"),
    entry("iid(X[i], i, a, b)", "X k e e -> p", "Wxss", _family),
    entry("normal(X, m, s)", "r r r -> p", "ws", _law),
    entry("uniform(X, a, b)", "r r r -> p", "ws", _law),
    entry(
        "bernoulli(X, p)", "r r -> p", "ws", _law, meaning="surely(X == 0 or X == 1) and prob(X == 1) == p"
    ),
    entry(
        "subgaussian(X, s)",
        "r r -> p",
        "ws",
        _law,
        meaning="prob(X == X) == 1 and forall(defined(expect(exp(c*(X - expect(X))))) and "
        "implies(defined(expect(exp(c*(X - expect(X))))), "
        "expect(exp(c*(X - expect(X)))) <= exp(c**2*s**2/2)), c)",
    ),
]
