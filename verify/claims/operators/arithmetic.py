"""Numbers, arithmetic, comparisons and inner products.

`a - b` is `add(a, neg(b))`. `add` and `mul` take two or more arguments, and at most one factor of a `mul`
is not a number.
"""

from __future__ import annotations

from ..expr import Expr, all_of, any_of, call, compare
from ..sorts import ILL, REAL, Sort
from .base import entry, everywhere


def _product_sort(node: Expr) -> Sort:
    others = [arg.sort for arg in node.args if not arg.is_scalar]
    return REAL if not others else others[0] if len(others) == 1 and others[0].is_linear else ILL


def _quotient(top: Expr, bottom: Expr) -> list[Expr]:
    return [] if bottom.rational else [compare(bottom, "!=")]


def _power(base: Expr, exponent: Expr) -> list[Expr]:
    number = exponent.rational
    if number is not None and number.denominator == 1:
        return [compare(base, "!=")] if number < 0 else []
    if number is not None:
        return [compare(base, ">=" if number > 0 else ">")]
    if exponent.is_integer:
        return [any_of([compare(base, "!="), compare(exponent, ">=")])]
    at_zero = all_of([compare(base, ">="), compare(exponent, ">=")])
    whole = all_of([compare(base, "<"), compare(call("floor", exponent), "==", exponent)])
    return [any_of([compare(base, ">"), at_zero, whole])]


_BAD_POWER = "it is a negative power of 0, or a fractional power of a negative number"

ENTRIES = [
    *(entry(name, "-> r", "s", everywhere) for name in ("num", "pi")),
    entry("oo", "-> o", "s", everywhere),
    entry("add", "X X + -> X", "s", everywhere, values="closed"),
    entry("neg", "X -> X | o -> o", "s", everywhere, values="closed"),
    entry("mul", _product_sort, "s", everywhere, values="closed"),
    entry("div", "X r -> X", "s", _quotient, "it divides by zero"),
    entry("pow", "r r -> r", "s", _power, _BAD_POWER),
    *(entry(op, "e e -> p", "s", everywhere) for op in ("<", "<=", ">", ">=")),
    *(entry(op, "X X -> p | e e -> p", "s", everywhere) for op in ("==", "!=")),
    *(entry(f"{op}(a, b, ...)", "r r + -> r", "s", everywhere, values="closed") for op in ("min", "max")),
    entry("dot(u, v)", "va va -> r | mab mab -> r", "s", everywhere, notation="⟨⟩"),
    entry("norm(u)", "va -> r | t -> r", "s", everywhere, notation="‖‖"),
]
