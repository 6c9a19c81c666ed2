"""The claim language's functions, applied to rational functions of atoms.

Each method assumes that its result is defined, and returns a Ratio with the same value. Atoms are shared
as far as identities allow, so that equal values tend to get equal Ratios.
"""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction
from math import comb, floor, prod

from flint import fmpz

from verify.claims.expr import MAX_EXACT_BITS, PI, call

from . import signs
from .errors import Rejected
from .field import Atom, Field, common_unit
from .ratio import Ratio
from .signs import ANY, NEGATIVE, NONNEGATIVE, NULL, POSITIVE

_MAX_MULTIPLE = 64  # exp(n*x) is exp(x)**n up to this n, and a new atom beyond; likewise for roots
_MAX_ANGLE_MULTIPLE = 12
_MAX_FACTORED_BITS = 10_000
_MAX_COMPARED = 40  # arguments of min or max, each against every other
_MAX_POWER, _MAX_POWER_TERMS, _MAX_UNEXPANDED_DEGREE = 2000, 4000, 8


class Functions(Field):
    """With `expand`, exp and sin of a sum, log of a product, and high powers are multiplied out."""

    def __init__(self, capacity: int, expand: bool, units: Mapping[Hashable, Fraction]) -> None:
        super().__init__(capacity)
        self.expand = expand
        self._units = dict(units)
        #: Units that would have let more atoms be shared. Start again with these.
        self.better_units: dict[Hashable, Fraction] = {}

    def applied(self, op: str, x: Ratio, possible: signs.Signs = ANY) -> Ratio:
        return self.atom((op, x), Atom(op, (x,), call(op, self.expr(x)), possible))

    def _in_units(self, op: str, body: Ratio, amount: Fraction, most: int) -> tuple[Fraction, int]:
        """(unit, n) with amount == unit*n, using one unit for every multiple of `body` where it can."""
        key = (op, self.expr(body))
        unit = self._units.setdefault(key, Fraction(1, amount.denominator) if op == "root" else abs(amount))
        if (amount / unit).denominator == 1 and abs(amount / unit) <= most:
            return unit, int(amount / unit)
        finer = common_unit(self.better_units.get(key, unit), amount)
        if max(unit, abs(amount)) / finer <= most:
            self.better_units[key] = finer
        unit = Fraction(1, amount.denominator) if op == "root" else abs(amount)
        return unit, int(amount / unit)

    def _parts(self, x: Ratio) -> list[tuple[Ratio, Fraction]]:
        """Ratios and coefficients whose weighted sum is `x`."""
        return x.summands if self.expand or x.constant == 0 else [(x / x.leading, x.leading)]

    # Powers and roots

    def integer_power(self, x: Ratio, n: int) -> Ratio:
        if not self._is_small_power(x, abs(n)):
            return self._opaque_power(x, self.number(n), signs.raised(self.sign(x), n))
        return self.number(x.constant**n) if x.constant else self.reduce(x**n)

    def _is_small_power(self, x: Ratio, n: int) -> bool:
        if (x.height - 1) * n > MAX_EXACT_BITS:
            return n == 1
        if x.constant is not None or n <= 2:
            return True
        count = max(len(x.top), len(x.bottom))
        degree = n * int(max(x.top.total_degree(), x.bottom.total_degree()))
        if n > _MAX_POWER or not (self.expand or (degree <= _MAX_UNEXPANDED_DEGREE and count <= 2)):
            return False
        return min(comb(n + count - 1, n), comb(degree + len(x.generators), degree)) <= _MAX_POWER_TERMS

    def _opaque_power(self, x: Ratio, y: Ratio, possible: signs.Signs) -> Ratio:
        square = (2, self.one) if x.constant == -1 else (0, None)
        return self.atom(("pow", x, y), Atom("pow", (x, y), self.expr(x) ** self.expr(y), possible, *square))

    def power(self, x: Ratio, exponent: Fraction) -> Ratio:
        if exponent.denominator == 1:
            return self.integer_power(x, exponent.numerator)
        if x.constant == 0:
            return x
        sizes, rest = self._sizes(x)
        if rest.constant is None:  # x >= 0 shows that rest >= 0 only if the other factors are not 0
            separate = all(0 not in self.sign(size) for size, _ in sizes)
            sizes = [*sizes, (rest, 1)] if separate else [(x, 1)]
        return self.reduce(prod((self._root(size, n * exponent) for size, n in sizes), start=self.one))

    def rationalised(self, x: Ratio) -> Ratio:
        """With no root as a factor of the denominator."""
        for factor, n in x.factors:
            if n < 0 and (root := self.atom_of(factor, "root")):
                x *= (factor**root.degree / root.args[0]) ** -n
        return self.reduce(x)

    def _sizes(self, x: Ratio) -> tuple[list[tuple[Ratio, int]], Ratio]:
        """Nonnegative factors of `x` with their powers, and the remaining factor, of unknown sign."""
        sizes = [(self.number(prime), n) for prime, n in _primes(abs(x.leading))]
        rest = self.number(1 if x.leading > 0 else -1)
        for factor, n in x.factors:
            if side := signs.side(self.sign(factor)):
                sizes.append((factor * side, n))
                rest *= side ** (n % 2)
            elif n % 2:
                rest *= factor**n
            else:
                sizes.append((self.abs(factor), n))
        return sizes, rest

    def _root(self, x: Ratio, exponent: Fraction) -> Ratio:
        if inner := self.atom_of(x, "exp"):
            return self.exp(inner.args[0] * exponent)
        if inner := self.atom_of(x, "root"):
            return self._root(inner.args[0], exponent / inner.degree)
        whole = self.integer_power(x, floor(exponent))
        if exponent.denominator == 1:
            return whole
        unit, n = self._in_units("root", x, exponent % 1, _MAX_MULTIPLE)
        possible = self.sign(x) & NONNEGATIVE
        if unit.denominator > _MAX_MULTIPLE:
            return self._opaque_power(x, self.number(exponent), possible)
        expr = call("sqrt", self.expr(x)) if unit.denominator == 2 else self.expr(x) ** unit
        root = self.atom(("root", x, unit), Atom("root", (x,), expr, possible, unit.denominator, x))
        return whole * root**n

    def general_power(self, x: Ratio, y: Ratio) -> Ratio:
        if y.constant is not None:
            return self.power(x, y.constant)
        base = self.sign(x)
        if base == POSITIVE:
            return self.exp(y * self.log(x))
        if base == NULL and self.sign(y) == POSITIVE:
            return self.number(0)
        if base == NEGATIVE and x.constant != -1:  # then y is an integer
            return self.general_power(self.number(-1), y) * self.general_power(-x, y)
        shift = sum((c for part, c in y.summands if part.constant), Fraction(0))
        separable = 0 not in base or (shift > 0 and self.sign(y - shift) <= NONNEGATIVE)
        if shift and shift.denominator == 1 and separable:
            return self.general_power(x, y - shift) * self.integer_power(x, int(shift))
        multiple = abs(y.leading)
        if multiple > 1 and multiple.denominator == 1 and self.is_integer(y / multiple):
            return self.integer_power(self.general_power(x, y / multiple), int(multiple))
        return self._opaque_power(x, y, base | POSITIVE)

    # Kinks and jumps

    def abs(self, x: Ratio) -> Ratio:
        if side := signs.side(self.sign(x)):
            return x * side
        result = self.number(abs(x.leading))
        for factor, n in x.factors:
            if side := signs.side(self.sign(factor)) or n % 2 == 0:
                result *= (factor * side) ** n
            else:
                possible = signs.raised(self.sign(factor), 2)
                atom = Atom("abs", (factor,), call("abs", self.expr(factor)), possible, 2, factor**2)
                result *= self.atom(("abs", factor), atom) ** n
        return self.reduce(result)

    def extreme(self, op: str, args: Sequence[Ratio]) -> Ratio:
        """min or max."""
        side, kept = 1 if op == "max" else -1, list(dict.fromkeys(args))
        for x in list(kept) if len(kept) <= _MAX_COMPARED else ():
            if any(self.sign((other - x) * side) <= NONNEGATIVE for other in kept if other != x):
                kept.remove(x)
        if len(kept) == 1:
            return kept[0]
        possible = signs.extreme(op, map(self.sign, kept))
        atom = Atom(op, tuple(kept), call(op, *map(self.expr, kept)), possible)
        return self.atom((op, frozenset(kept)), atom)

    def signum(self, x: Ratio) -> Ratio:
        possible = self.sign(x)
        if len(possible) == 1:
            return self.number(min(possible))
        return self.odd("sign", x)

    def floor(self, x: Ratio) -> Ratio:
        parts = (part * floor(c) for part, c in x.summands if part.constant or self.is_integer(part * c))
        whole = sum(parts, self.number(0))
        rest = x - whole
        low = self.range(rest).lo
        if low.is_finite() and abs(low) < 2**50:
            for n in (guess := floor(float(low)), guess + 1):
                if self.sign(rest - n) <= NONNEGATIVE and self.sign(rest - (n + 1)) == NEGATIVE:
                    return whole + n
        return whole + self.applied("floor", rest)

    def odd(self, op: str, x: Ratio) -> Ratio:
        """An odd function that has the sign of its argument."""
        return self.applied(op, x, self.sign(x)) if x.leading > 0 else -self.odd(op, -x)

    # exp and log

    def exp(self, x: Ratio) -> Ratio:
        result = self.one
        for part, amount in self._parts(x):
            if inner := self.atom_of(part, "log"):
                result *= self.power(inner.args[0], amount)
            else:
                unit, n = self._in_units("exp", part, amount, _MAX_MULTIPLE)
                result *= self.applied("exp", part * unit, POSITIVE) ** n
        return self.reduce(result)

    def log(self, x: Ratio) -> Ratio:
        if x.constant is not None and x.constant <= 0:
            raise Rejected("the expression takes the log of a number that is not positive")
        sizes, rest = self._sizes(x)
        if rest.constant is None:
            sizes.append((rest, 1))
        others = [(size, n) for size, n in sizes if not self.atom_of(size, "exp")]
        if not self.expand and x.constant is None and len(others) > 1:
            whole = self.reduce(prod((size**n for size, n in others), start=self.one))
            sizes = [*(part for part in sizes if part not in others), (whole, 1)]
        return sum((self._log(size) * n for size, n in sizes), self.number(0))

    def _log(self, x: Ratio) -> Ratio:
        if inner := self.atom_of(x, "exp"):
            return inner.args[0]
        if inner := self.atom_of(x, "root"):
            return self.log(inner.args[0]) / inner.degree
        if (inner := self.atom_of(x, "pow")) and self.sign(inner.args[0]) == POSITIVE:
            return self.log(inner.args[0]) * inner.args[1]
        return self.applied("log", x, self.sign(x - 1))

    # Trigonometry

    @property
    def pi(self) -> Ratio:
        return self.atom(PI, Atom("pi", (), PI, POSITIVE))

    def cos_sin(self, x: Ratio) -> tuple[Ratio, Ratio]:
        cos, sin = self.one, self.number(0)
        for part, amount in self._parts(x):
            (c, s), n = self._rotation(part, amount)
            s = s if n > 0 else -s
            for _ in range(abs(n)):
                cos, sin = self.reduce(cos * c - sin * s), self.reduce(sin * c + cos * s)
        return cos, sin

    def _rotation(self, part: Ratio, amount: Fraction) -> tuple[tuple[Ratio, Ratio], int]:
        """The cosine and sine of an angle, and how many times `part * amount` holds it, up to full turns."""
        half = Fraction(1, 2)
        if any(self.atoms[index].op == "pi" for index in part.generators):
            turns = part * amount / self.pi
            if turns.constant is not None and (turns.constant * 12).denominator == 1:
                two, three = (self.power(self.number(n), half) for n in (2, 3))
                return (two * (three + 1) / 4, two * (three - 1) / 4), int(turns.constant * 12) % 24
            if self.is_integer(turns):
                return (self.general_power(self.number(-1), turns), self.number(0)), 1
        if amount.denominator == 1 and abs(amount) <= _MAX_ANGLE_MULTIPLE:
            if inner := self.atom_of(part, "asin"):
                return (self.power(self.one - inner.args[0] ** 2, half), inner.args[0]), int(amount)
            if inner := self.atom_of(part, "atan"):
                cos = self.power(self.one + inner.args[0] ** 2, -half)
                return (cos, cos * inner.args[0]), int(amount)
        unit, n = self._in_units("sin", part, amount, _MAX_ANGLE_MULTIPLE)
        angle = part * unit
        sin = self.applied("sin", angle)
        atom = Atom("cos", (angle,), call("cos", self.expr(angle)), ANY, 2, self.one - sin**2)
        return (self.atom(("cos", angle), atom), sin), n

    def inverse_trigonometric(self, op: str, x: Ratio) -> Ratio:
        """asin or atan."""
        square = self.reduce(x**2).constant
        if square is not None and len(possible := self.sign(x)) == 1:
            sine_squared = square if op == "asin" else square / (1 + square)
            if sine_squared in _SPECIAL_ANGLES:
                return self.pi * _SPECIAL_ANGLES[sine_squared] * min(possible) if square else x
        return self.odd(op, x)


#: For sin(a)**2, the angle a in the first quadrant as a multiple of pi.
_SPECIAL_ANGLES = {Fraction(n, 4): Fraction(a, 12) for n, a in enumerate((0, 2, 3, 4, 6))}


def _primes(number: Fraction) -> list[tuple[int, int]]:
    """Small primes, then what is left, with powers whose product is the positive `number`."""
    found = []
    for side, whole in ((1, number.numerator), (-1, number.denominator)):
        factors = fmpz(whole).factor_smooth(12) if whole.bit_length() < _MAX_FACTORED_BITS else [(whole, 1)]
        found += [(int(factor), side * int(n)) for factor, n in factors]
    return found
