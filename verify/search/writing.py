"""Write a normal form as a mathematician would: in factors, with whole coefficients."""

from __future__ import annotations

from fractions import Fraction
from math import lcm

from verify.claims import Expr
from verify.claims.expr import mul, term
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.signs import NONPOSITIVE


def written(algebra: Algebra, ratio: Ratio) -> Expr:
    if ratio.constant is not None:
        return term(ratio.constant)
    scale = ratio.leading
    above: list[Expr] = []
    below: list[Expr] = []
    for factor, power in ratio.factors:
        side = -1 if algebra.sign(factor) <= NONPOSITIVE else 1
        whole = side * lcm(*(int(c.q) for c in factor.top.coeffs()))
        scale /= Fraction(whole) ** power
        base, n = factor * whole, abs(power)
        part = algebra.expr(base) ** n if base.generator is None else algebra.expr(base**n)
        (above if power > 0 else below).append(part)
    size = mul([term(abs(scale.numerator)), *above]) / mul([term(scale.denominator), *below])
    return size if scale > 0 else -size
