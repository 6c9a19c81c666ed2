"""Propose closed forms for the zeros of a normal form in one variable."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.claims import Expr
from verify.kernel import Rejected, signs
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio, by_powers


def zeros(algebra: Algebra, ratio: Ratio, x: Expr) -> list[Expr]:
    """Values of `x` at which `ratio` may vanish. Some may be undefined or out of range."""
    return list(dict.fromkeys(map(algebra.expr, _zeros(algebra, ratio, x))))


def _zeros(algebra: Algebra, ratio: Ratio, x: Expr) -> Iterator[Ratio]:
    for factor, power in ratio.factors if ratio.constant is None else ():
        moving = [index for index in factor.generators if x in algebra.atoms[index].expr.variables]
        if power < 0 or len(moving) != 1:
            continue
        atom = algebra.atoms[moving[0]]
        with suppress(Rejected):
            for value in _roots(algebra, by_powers(factor.top, moving[0])):
                if atom.expr == x:
                    yield value
                elif not atom.signs.isdisjoint(algebra.sign(value)):
                    inverse = {"exp": "log", "log": "exp", "atan": "tan", "asin": "sin"}.get(atom.op)
                    if inverse or atom.op == "root":
                        argument = algebra.apply(inverse, value) if inverse else value**atom.degree
                        yield from _zeros(algebra, atom.args[0] - argument, x)


def _roots(algebra: Algebra, coefficients: dict[int, Ratio]) -> list[Ratio]:
    """Of a binomial or a quadratic."""
    degree, nothing = max(coefficients), algebra.number(0)
    if coefficients.keys() <= {0, degree}:
        power = -coefficients.get(0, nothing) / coefficients[degree]
        if degree == 1:
            return [power]
        if algebra.sign(power) <= signs.NONPOSITIVE:
            return [-algebra.power(-power, Fraction(1, degree))] if degree % 2 else []
        root = algebra.power(power, Fraction(1, degree))
        return [root] if degree % 2 else [root, -root]
    if degree != 2:
        return []
    middle = -coefficients[1] / coefficients[2] / 2
    spread = {0: coefficients.get(0, nothing) / coefficients[2] - middle**2, 2: algebra.one}
    return [middle + offset for offset in _roots(algebra, spread)]
