"""The zeros of a normal form, one factor at a time."""

from __future__ import annotations

from contextlib import suppress

from verify.claims import Expr
from verify.kernel import Rejected
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio, by_powers

from .equations import solutions


def zeros(algebra: Algebra, ratio: Ratio, x: Expr) -> list[Expr]:
    """Values of `x` at which `ratio` may vanish. Some may be undefined or out of range."""
    found = []
    for factor, power in ratio.factors if ratio.constant is None else ():
        if power > 0 and _is_simple(algebra, factor, x):
            for value in solutions(algebra.expr(factor), x):
                with suppress(Rejected):
                    found.append(algebra.expr(algebra.normal(value)))
    return list(dict.fromkeys(found))


def _is_simple(algebra: Algebra, factor: Ratio, x: Expr) -> bool:
    """Whether it is a binomial or a quadratic in the one atom that holds `x`, so that its zeros are short."""
    moving = [index for index in factor.generators if x in algebra.atoms[index].expr.variables]
    if len(moving) != 1 or algebra.atoms[moving[0]].op in ("sin", "cos"):
        return False
    powers = by_powers(factor.top, moving[0]).keys() - {0}
    return len(powers) == 1 or max(powers) == 2
