"""Terms as sums of products of powers, with nothing multiplied out.

The kernel's normal form expands everything, and so loses the factors that an author's estimates follow.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from math import floor
from typing import NamedTuple

from flint import fmpz

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, add, call, mul, term
from verify.kernel import Rejected, signs
from verify.kernel.algebra import Algebra
from verify.kernel.field import common_unit

from .writing import written

Exponent = Fraction | Expr
E = call("exp", 1)
_UNIT = Fraction(1)
_RATIONAL = frozenset({"num", "var", "int", "add", "neg", "mul", "div"})
_MAX_FACTORED, _ROUNDS = 10**12, 4
_SIMPLIFIED_INSIDE = (
    "min",
    "max",
    "abs",
    "floor",
    "ceil",
    "sin",
    "cos",
    "tan",
    "atan",
    "sinh",
    "cosh",
    "tanh",
)


class Product(NamedTuple):
    coefficient: Fraction
    powers: tuple[tuple[Expr, Exponent], ...] = ()

    def scaled(self, number: Fraction | int) -> Product:
        return Product(self.coefficient * number, self.powers)

    @property
    def expr(self) -> Expr:
        size = abs(self.coefficient)
        below = {base: -n for base, n in self.powers if isinstance(n, Fraction) and n < 0 and base != E}
        above = _together([pair for pair in self.powers if pair[0] not in below])
        top = mul([term(size.numerator), *(_power(base, n) for base, n in above)])
        whole = top / mul([term(size.denominator), *(_power(*pair) for pair in below.items())])
        return whole if self.coefficient > 0 else -whole


def _together(powers: list[tuple[Expr, Exponent]]) -> list[tuple[Expr, Exponent]]:
    """a**n*b**(-2*n) is (a/b**2)**n, in which n occurs once."""
    groups: dict[object, list[tuple[Expr, Exponent, Fraction]]] = {}
    for base, n in powers:
        split = _as_product(n) if isinstance(n, Expr) and base != E else None
        groups.setdefault(split.powers if split else base, []).append(
            (base, n, split.coefficient if split else _UNIT)
        )
    found = []
    for (base, n, unit), *others in groups.values():
        if others:
            base = _tidied(_UNIT, {base: _UNIT} | {other: size / unit for other, _, size in others}).expr
        found.append((base, n))
    return found


def _power(base: Expr, n: Exponent) -> Expr:
    return call("exp", n) if base == E else call("sqrt", base) if n == Fraction(1, 2) else base**n


@lru_cache(maxsize=20_000)
def _rank(base: Expr) -> tuple[bool, int, str]:
    return bool(base.variables), base.size, str(base)


def total(products: Iterable[Product]) -> Expr:
    return add(part.expr for part in sorted(products, key=lambda part: part.coefficient < 0))


class Products:
    """Each result has the value of its argument wherever `given` holds and the argument is defined."""

    def __init__(self, given: Sequence[Expr]) -> None:
        self._given = given
        self._products: dict[Expr, Product] = {}
        self._signs: dict[Expr, signs.Signs] = {}

    def sign(self, base: Expr) -> signs.Signs:
        """What is evident to the kernel, which must be able to confirm each step that this class takes."""
        if base not in self._signs:
            self._signs[base] = signs.ANY
            for suited in ((), (base,)):  # the first is at hand, but may lack room
                with suppress(Rejected):
                    self._signs[base] = Algebra.of(self._given, suited).sign_of(base)
                    break
        return self._signs[base]

    def is_positive(self, base: Expr) -> bool:
        return base == E or self.sign(base) == signs.POSITIVE

    def simplified(self, expr: Expr) -> Expr:
        return total(self.terms(expr))

    def terms(self, expr: Expr) -> list[Product]:
        """A multiple of a sum is spread over its terms, and like terms are collected."""
        if expr.op == "add":
            return self.collected(part for arg in expr.args for part in self.terms(arg))
        if expr.op == "neg":
            return [part.scaled(-1) for part in self.terms(expr.args[0])]
        return self.collected([self.product(expr)])

    def collected(self, products: Iterable[Product]) -> list[Product]:
        found: dict[tuple[tuple[Expr, Exponent], ...], Fraction] = {}
        for product in products:
            is_sum = (
                len(product.powers) == 1 and product.powers[0][0].op == "add" and product.powers[0][1] == 1
            )
            for part in self.terms(product.powers[0][0]) if is_sum else [product._replace(coefficient=_UNIT)]:
                found[part.powers] = found.get(part.powers, 0) + part.coefficient * product.coefficient
        return [Product(coefficient, powers) for powers, coefficient in found.items() if coefficient]

    def product(self, expr: Expr) -> Product:
        if expr not in self._products:
            self._products[expr] = self._converted(expr)
        return self._products[expr]

    def _converted(self, expr: Expr) -> Product:
        if expr.rational is not None:
            return Product(expr.rational)
        match expr.op, expr.args:
            case "add" | "neg", _:
                return self.factored(self.terms(expr))
            case "mul", args:
                return self.times(*map(self.product, args))
            case "div", [top, bottom]:
                return self.over(self.product(top), self.product(bottom))
            case "sqrt", [base]:
                return self.raised(self.product(base), Fraction(1, 2))
            case "pow", [base, exponent]:
                return self.raised(self.product(base), self._exponent(exponent))
            case "exp", [exponent]:
                return self._exp(exponent)
            case "log", [argument]:
                return self._log(self.product(argument))
            case "norm" | "dot", vectors if all(vector.is_vector for vector in vectors):
                numbers, bare = zip(*map(_without_numbers, vectors), strict=True)
                scale = self.product(mul(numbers))
                if expr.op == "dot" or all(self.sign(b) <= signs.NONNEGATIVE for b, _ in scale.powers):
                    scale = scale.scaled(-1) if expr.op == "norm" and scale.coefficient < 0 else scale
                    return self.times(scale, _alone(expr.with_args(bare)))
            case op, args if op in _SIMPLIFIED_INSIDE:
                expr = expr.with_args(map(self.simplified, args))
        return _alone(expr)

    def factored(self, terms: Sequence[Product]) -> Product:
        """A sum, with the number and the powers that all its terms share taken out."""
        if len(terms) < 2:
            return terms[0] if terms else Product(Fraction(0))
        shared = tuple(pair for pair in terms[0].powers if all(pair in part.powers for part in terms))
        unit = reduce(common_unit, (abs(part.coefficient) for part in terms))
        rest = [
            Product(part.coefficient / unit, tuple(p for p in part.powers if p not in shared))
            for part in terms
        ]
        rest = sorted(self.collected(rest), key=lambda part: [_rank(base) for base, _ in part.powers])
        if len(rest) < 2:
            return self.times(Product(unit, shared), self.factored(rest))
        mixed = len({part.coefficient > 0 for part in rest}) > 1
        side = (signs.side(self.sign(total(rest))) or 1) if mixed else 1 if rest[0].coefficient > 0 else -1
        return self.times(Product(unit * side, shared), _alone(total(part.scaled(side) for part in rest)))

    def times(self, *products: Product) -> Product:
        coefficient, powers = _UNIT, dict[Expr, Exponent]()
        for product in products:
            coefficient *= product.coefficient
            for base, n in product.powers:
                powers[base] = self._plus(powers[base], n) if base in powers else n
        return _tidied(coefficient, powers)

    def over(self, top: Product, bottom: Product) -> Product:
        if not bottom.coefficient:
            raise Rejected("the expression divides by zero")
        return self.times(top, self.raised(bottom, Fraction(-1)))

    def raised(self, product: Product, n: Exponent) -> Product:
        if (
            isinstance(n, Fraction)
            and n.denominator == 1
            and abs(n) < 1000
            and (product.coefficient or n > 0)
        ):
            return _tidied(product.coefficient**n.numerator, {b: self._by(m, n) for b, m in product.powers})
        if (
            isinstance(n, Expr)
            and Product(_UNIT) in (spread := self.collected([product]))
            and len(spread) > 1
        ):
            whole = total(spread)  # 1 + x stays that
            return Product(_UNIT, ((whole, n),)) if self.is_positive(whole) else _alone(whole**n)
        allowed = signs.NONNEGATIVE if isinstance(n, Fraction) else signs.POSITIVE
        apart = {b: m for b, m in product.powers if b == E or self.sign(b) <= allowed}
        if (
            len(apart) < len(product.powers) or product.coefficient < 0
        ):  # only a positive factor leaves the rest a sign
            apart = {base: m for base, m in apart.items() if self.is_positive(base)}
        if isinstance(n, Expr) and (len(apart) < len(product.powers) or product.coefficient <= 0):
            return _alone(total(self.collected([product])) ** n)
        size = abs(product.coefficient) or _UNIT
        rest = Product(product.coefficient / size, tuple(p for p in product.powers if p[0] not in apart))
        powers = {base: self._by(m, n) for base, m in [*apart.items(), *_primes(size)]}
        if rest == Product(_UNIT):
            return _tidied(_UNIT, powers)
        inner = total(self.collected([rest]))
        if rest.coefficient == 0:
            return rest
        opaque = _alone(inner**n) if inner.rational else Product(_UNIT, ((inner, n),))
        return self.times(_tidied(_UNIT, powers), opaque)

    def _exp(self, exponent: Expr) -> Product:
        factors, rest = [], []
        for part in self.terms(exponent):
            if len(part.powers) == 1 and part.powers[0][0].op == "log" and part.powers[0][1] == 1:
                factors.append(self.raised(self.product(part.powers[0][0].args[0]), part.coefficient))
            else:
                rest.append(part)
        return self.times(*factors, _tidied(_UNIT, {E: self._exponent(total(rest))}))

    def _log(self, product: Product) -> Product:
        """Exponentials and real powers come out, and so does the exponent of a lone power."""
        lone = product.coefficient == 1 and len(product.powers) == 1
        outside = {
            base: n
            for base, n in product.powers
            if base == E or ((isinstance(n, Expr) or (lone and abs(n) != 1)) and self.is_positive(base))
        }
        rest = Product(product.coefficient, tuple(p for p in product.powers if p[0] not in outside))
        parts = [] if rest == Product(_UNIT) else [_alone(call("log", total(self.collected([rest]))))]
        for base, n in outside.items():
            inverse = isinstance(n, Fraction) and n < 0 and base != E
            log = Product(_UNIT) if base == E else _alone(call("log", 1 / base if inverse else base))
            parts.append(self.times(self.product(term(-n if inverse else n)), log))
        return self.factored(self.collected(parts))

    def _exponent(self, expr: Expr) -> Exponent:
        plain = self.simplified(expr)
        below = (node.args[1] for node in plain.subterms if node.op == "div")
        if plain.ops <= _RATIONAL and any(
            "add" in bottom.ops for bottom in below
        ):  # equal ones must look equal
            algebra = Algebra.of((), [plain])
            plain = self.simplified(written(algebra, algebra.normal(plain)))
        return plain if plain.rational is None else plain.rational

    def _plus(self, a: Exponent, b: Exponent) -> Exponent:
        return (
            a + b
            if isinstance(a, Fraction) and isinstance(b, Fraction)
            else self._exponent(call("add", a, b))
        )

    def _by(self, a: Exponent, b: Exponent) -> Exponent:
        return (
            a * b
            if isinstance(a, Fraction) and isinstance(b, Fraction)
            else self._exponent(call("mul", a, b))
        )

    def cancelled(self, strict: bool, *sides: list[Product]) -> tuple[Product, list[list[Product]]]:
        """A factor of evident sign that all the terms share, and each side without it."""
        whole, rest = Product(_UNIT), list(sides)
        for _ in range(_ROUNDS):  # a sum that is left alone shows its terms, and they may share more
            if not (common := self._common_factor([part for side in rest for part in side], strict)).powers:
                break
            whole = self.times(whole, common)
            rest = [self.collected(self.over(part, common) for part in side) for side in rest]
        return whole, rest

    def _common_factor(self, terms: Sequence[Product], strict: bool) -> Product:
        """A factor of evident sign that can be cancelled from all the terms without making any longer."""
        powers: dict[Expr, Exponent] = {}
        for base, first in terms[0].powers if terms else ():
            own = [dict(part.powers).get(base, Fraction(0)) for part in terms]
            numbers = [n for n in own if isinstance(n, Fraction)]
            is_whole = len(terms) == 1 and isinstance(first, Fraction) and first.denominator == 1
            if is_whole and first != 1 and not signs.side(self.sign(base)):
                if not strict or numbers[0] < 0 or 0 not in self.sign(base):
                    powers[base] = numbers[0] - numbers[0] % 2
            elif all(n == first for n in own):
                if self.is_positive(base) or (not strict and self.sign(base) <= signs.NONNEGATIVE):
                    powers[base] = first
            elif len(numbers) == len(own) and min(numbers) * max(numbers) > 0 and self.is_positive(base):
                powers[base] = min(numbers, key=abs)
        return _tidied(_UNIT, powers)


@lru_cache(maxsize=4096)
def _as_product(exponent: Expr) -> Product:
    return Products(()).product(exponent)


def _alone(base: Expr) -> Product:
    return Product(_UNIT, ((base, _UNIT),))


def _without_numbers(vector: Expr) -> tuple[Expr, Expr]:
    """A number and a vector whose product this is."""
    if vector.op not in ("neg", "mul", "div") or not all(
        arg.is_vector or arg.is_scalar for arg in vector.args
    ):
        return ONE, vector
    inner = next(arg for arg in vector.args if arg.is_vector)
    number, bare = _without_numbers(inner)
    return vector.with_args(number if arg is inner else arg for arg in vector.args), bare


def _primes(number: Fraction) -> list[tuple[Expr, Exponent]]:
    found: list[tuple[Expr, Exponent]] = []
    for side, whole in ((1, number.numerator), (-1, number.denominator)):
        factors = fmpz(whole).factor() if whole < _MAX_FACTORED else [(whole, 1)]
        found += [(term(int(prime)), Fraction(side * int(n))) for prime, n in factors]
    return found


def _tidied(coefficient: Fraction, powers: Mapping[Expr, Exponent]) -> Product:
    """In order, with the whole powers of numbers in the coefficient."""
    kept = {}
    for base, n in powers.items() if coefficient else ():
        if base.op == "num" and isinstance(n, Fraction) and abs(n) < 1000:
            coefficient, n = coefficient * base.value ** floor(n), n - floor(n)
        if n != 0 and n != ZERO and base != ONE:
            kept[base] = n
    return Product(coefficient, tuple(sorted(kept.items(), key=lambda pair: _rank(pair[0]))))
