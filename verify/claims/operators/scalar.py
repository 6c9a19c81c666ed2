"""Functions of one number, and the two that count."""

from __future__ import annotations

from typing import Any

from ..expr import Expr, call, compare
from ..table import Calculus, Conditions, Operator
from .base import entry, everywhere, whole


def _function(
    name: str,
    domain: Conditions,
    undefined: str,
    calculus: Calculus | None,
    values: Any = "plain",
    notation: str = "",
    meaning: str = "",
) -> Operator:
    usage = "log(x), or log(x)/log(b) in base b" if name == "log" else f"{name}(x)"
    return Operator(
        name, usage, ("r -> r",), "s", domain, undefined, values, calculus, meaning, notation or name
    )


def _entire(name: str, derivative: str, notation: str = "", meaning: str = "") -> Operator:
    """Defined and analytic on the whole line."""
    calculus = Calculus(derivative, everywhere, continuous=True)
    return _function(name, everywhere, "", calculus, notation=notation, meaning=meaning)


def _positive(u: Expr) -> list[Expr]:
    return [compare(u, ">")]


def _nonzero(u: Expr) -> list[Expr]:
    return [compare(u, "!=")]


def _off_the_poles(u: Expr) -> list[Expr]:
    return _nonzero(call("cos", u))


def _rounding(name: str, notation: str) -> Operator:
    calculus = Calculus("0", lambda u: [compare(call(name, u), "!=", u)], continuous=False)
    return _function(name, everywhere, "", calculus, "whole", notation)


def _arc(name: str, derivative: str) -> Operator:
    return _function(
        name,
        lambda u: [compare(u, ">=", -1), compare(u, "<=", 1)],
        "its argument is outside [-1, 1]",
        Calculus(derivative, lambda u: [compare(u, ">", -1), compare(u, "<", 1)], continuous=True),
        notation=f"arc{name[1:]}",
    )


def _counting(n: Expr, *others: Expr) -> list[Expr]:
    return [*whole(n, *others), compare(n, ">=")]


_NOT_POSITIVE = "its argument is not positive"

ENTRIES = [
    _entire("exp", "exp(u)"),
    _function("log", _positive, _NOT_POSITIVE, Calculus("1/u", _positive, continuous=True)),
    _function(
        "sqrt",
        lambda u: [compare(u, ">=")],
        "its argument is negative",
        Calculus("1/(2*sqrt(u))", _positive, continuous=True),
    ),
    _function("abs", everywhere, "", Calculus("sign(u)", _nonzero, continuous=True), "closed", "||"),
    _function("sign", everywhere, "", Calculus("0", _nonzero, continuous=False), "whole"),
    _rounding("floor", "⌊⌋"),
    _rounding("ceil", "⌈⌉"),
    _entire("sin", "cos(u)"),
    _entire("cos", "-sin(u)"),
    _function(
        "tan", _off_the_poles, "the cosine is 0", Calculus("1/cos(u)**2", _off_the_poles, continuous=True)
    ),
    _arc("asin", "1/sqrt(1 - u**2)"),
    _arc("acos", "-1/sqrt(1 - u**2)"),
    _entire("atan", "1/(1 + u**2)", "arctan"),
    _entire("sinh", "cosh(u)"),
    _entire("cosh", "sinh(u)"),
    _entire("tanh", "1/cosh(u)**2"),
    _entire("erf", "2*exp(-u**2)/sqrt(pi)"),
    _entire("normal_cdf", "exp(-u**2/2)/sqrt(2*pi)", meaning="(1 + erf(x/sqrt(2)))/2"),
    _function("gamma", _positive, _NOT_POSITIVE, None),
    _function(
        "lambertw",
        lambda u: [compare(u, ">=", -call("exp", -1))],
        "its argument is below -exp(-1)",
        Calculus(
            "exp(-lambertw(u))/(1 + lambertw(u))",
            lambda u: [compare(u, ">", -call("exp", -1))],
            continuous=True,
        ),
    ),
    entry("factorial(n)", "r -> r", "s", _counting, "its argument is not a whole number", values="whole"),
    entry("binomial(n, k)", "r r -> r", "s", _counting, "it needs integers, with n >= 0", values="whole"),
]
