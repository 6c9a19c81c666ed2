"""The limits on the size of one formula."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from math import log10

from ..errors import ClaimError
from ..expr import MAX_EXACT_BITS, Expr, bits

MAX_DEPTH, MAX_EXPANDED_DEPTH = 150, 1000
MAX_EXPONENT = 10**18
MAX_SIZE = 200_000
#: In all of a formula's numbers and powers of numbers, once they are written out.
MAX_DIGITS = 1_000_000


class Budget:
    def __init__(self) -> None:
        self._digits = 0
        #: Whether a definition has been written out in the formula.
        self.expanded = False

    def checked(self, node: Expr) -> Expr:
        if node.depth > (most := MAX_EXPANDED_DEPTH if self.expanded else MAX_DEPTH):
            raise ClaimError(f"the formula is more than {most} operations deep")
        if node.size > MAX_SIZE:  # a chain repeats its middle terms, so nested chains can double it
            raise ClaimError(f"written out, the formula has more than {MAX_SIZE:,} parts")
        return node

    def number(self, spelling: str) -> Expr:
        digits, _, exponent = spelling.lower().partition("e")
        self._count(len(digits) + abs(int(exponent or 0)))
        return Expr("num", (), Fraction(Decimal(spelling)), spelling)

    def power(self, base: Expr, exponent: Expr) -> None:
        too_large_to_write = exponent.rational is None and _is_tower(exponent)
        if too_large_to_write or not -MAX_EXPONENT <= (exponent.rational or 0) <= MAX_EXPONENT:
            raise ClaimError("the exponent is larger than the limit of 1e18")
        if base.rational is not None and exponent.rational is not None:
            length = (bits(base.rational) - 1) * abs(int(exponent.rational))
            self._count(int(length * log10(2)) if length <= MAX_EXACT_BITS else 0)

    def _count(self, digits: int) -> None:
        self._digits += digits
        if self._digits > MAX_DIGITS:
            raise ClaimError(f"written out, the numbers have more than {MAX_DIGITS:,} digits in all")


def _is_tower(expr: Expr) -> bool:
    """Whether it holds a whole power of a number that is too long to write out."""
    powers = (node for node in expr.subterms if node.op == "pow" and node.rational is None)
    return any(power.args[0].rational and (power.args[1].rational or 0) > 1000 for power in powers)
