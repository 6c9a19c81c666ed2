"""Antiderivatives, closed forms and standard shapes, from sympy. The kernel checks whatever is used."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import lru_cache, wraps
from typing import Any, NamedTuple, TypeVar

from verify.claims import Expr
from verify.claims.expr import compare, fresh, variable
from verify.claims.symbolic import from_sympy, to_sympy

from ...asking import BRIEF, LONG, within
from ...terms import is_elementary
from .work import Work

T = TypeVar("T")
_MAX_DEGREE = 12


class Sheet(NamedTuple):
    """A term in `x` for sympy, with a plain name for each variable and each part that sympy does not know."""

    body: Expr
    x: Expr
    names: tuple[tuple[Expr, Expr], ...]
    positive: frozenset[Expr]

    @staticmethod
    def of(work: Work, body: Expr, x: Expr) -> Sheet:
        names: dict[Expr, Expr] = {}

        def named(node: Expr) -> Expr:
            is_opaque = node.is_binder or not is_elementary(node.with_args(())) or node.op in ("dot", "norm")
            if node.is_scalar and (node.is_variable or (is_opaque and x not in node.variables)):
                return names.setdefault(node, variable(f"p{len(names)}", "int" if node.is_integer else "var"))
            return node if node.is_binder else node.with_args(map(named, node.args))

        own, plain = named(x), named(body)
        signs = {name: compare(node, ">") for node, name in names.items()}
        positive = frozenset(
            name
            for name, sign in signs.items()
            if work.is_evident(sign) or (name == own and work.seems(sign))
        )
        return Sheet(plain, own, tuple((name, node) for node, name in names.items()), positive)

    def read(self) -> tuple[Any, Any]:
        import sympy

        kinds = ((v, {"integer": True} if v.op == "int" else {}) for v in self.positive)
        signs = {to_sympy(v): sympy.Symbol(v.value, positive=True, **kind) for v, kind in kinds}
        return to_sympy(self.body).xreplace(signs), to_sympy(self.x).xreplace(signs)

    def back(self, found: Any) -> Expr:
        import sympy

        found = sympy.sympify(found).replace(sympy.erfc, lambda u: 1 - sympy.erf(u))
        found = found.replace(
            lambda u: isinstance(u, (sympy.asinh, sympy.acosh, sympy.atanh)), lambda u: u.rewrite(sympy.log)
        )
        return from_sympy(found).substitute(dict(self.names))


def _proposal(question: Callable[[Sheet, Any, Any], T]) -> Callable[[Work, Expr, Expr], T | None]:
    """Of a term in a variable."""

    @lru_cache(maxsize=512)
    def answer(sheet: Sheet, calls: int) -> T | None:
        return within(calls, lambda: question(sheet, *sheet.read()))

    @wraps(question)
    def ask(work: Work, body: Expr, x: Expr) -> T | None:
        sheet = Sheet.of(work, body, x)
        return answer(sheet, LONG if work.search.level else BRIEF) if is_elementary(sheet.body) else None

    return ask


def _with_exponents(body: Any, x: Any) -> Iterator[tuple[Any, Any]]:
    """Pairs (P, Q) such that the body is the sum of P*exp(Q)."""
    import sympy

    groups: dict[Any, Any] = {}
    for part in sympy.Add.make_args(
        sympy.expand(body, power_exp=False, power_base=False, log=False, deep=False)
    ):
        rest, exponent = [], sympy.S.Zero
        for factor in sympy.Mul.make_args(part):
            base, power = factor.as_base_exp()
            if power.has(x) and not base.has(x):
                exponent += power * sympy.log(base)
            else:
                rest.append(factor)
        groups[exponent] = groups.get(exponent, 0) + sympy.Mul(*rest)
    return ((factor, exponent) for exponent, factor in groups.items())


@_proposal
def gaussian_primitive(sheet: Sheet, body: Any, x: Any) -> Expr | None:
    """For polynomials times exponentials of quadratics, on which sympy is slow or hangs."""
    import sympy

    total = sympy.S.Zero
    for factor, exponent in _with_exponents(body, x):
        p, q = sympy.Poly(factor, x), sympy.Poly(exponent, x)
        if q.degree() > 2 or p.degree() > _MAX_DEGREE:
            return None
        if q.degree() < 1:
            total += p.integrate().as_expr() * sympy.exp(exponent)
            continue
        while p.degree() >= q.degree() - 1:
            lead = sympy.factor(p.LC() / q.diff().LC()) * x ** (p.degree() - q.degree() + 1)
            total += lead * sympy.exp(exponent)
            p = sympy.Poly(sympy.cancel(p.as_expr() - lead.diff(x) - lead * exponent.diff(x)), x)
        if not p.is_zero:
            a, b, c = map(sympy.factor, (-q.nth(2), q.nth(1), q.nth(0)))
            height = sympy.exp(sympy.factor(c + b**2 / (4 * a))) * sympy.sqrt(sympy.pi) / (2 * sympy.sqrt(a))
            total += sympy.factor(p.as_expr()) * height * sympy.erf(sympy.sqrt(a) * (x - b / (2 * a)))
    return sheet.back(total)


@_proposal
def primitive(sheet: Sheet, body: Any, x: Any) -> Expr | None:
    import sympy
    from sympy.integrals.manualintegrate import manualintegrate

    def generic(found: Any) -> Any:
        return found.replace(
            lambda u: u.is_Piecewise, lambda u: next((e for e, c in u.args if not isinstance(c, sympy.Eq)), u)
        )

    def of_a_power(part: Any) -> Any:
        scale, rest = sympy.factor(part).as_independent(x, as_Add=False)
        base, power = sympy.powsimp(rest).as_base_exp() if rest != 1 else (x, sympy.S.Zero)
        if power.has(x) or base.diff(x).has(x):
            return sympy.integrate(part, x) if part.is_rational_function(x) else sympy.Integral(part, x)
        return scale / base.diff(x) * (sympy.log(base) if power == -1 else base ** (power + 1) / (power + 1))

    def by_fractions(f: Any, x: Any) -> Any:
        parts = sympy.apart(f, x) if f.is_rational_function(x) else sympy.expand_mul(f, deep=False)
        return sympy.Add(*map(of_a_power, sympy.Add.make_args(parts)))

    def by_an_exponential(f: Any, x: Any) -> Any:
        """Where `x` occurs only in `exp(-x)` or `exp(x)`, one of them inside another `exp`."""
        u, plain = sympy.Dummy(positive=True), sympy.expand_power_exp(f)
        for side in (-1, 1):
            g = plain.xreplace({sympy.exp(side * x): u})
            if not g.has(x) and any(part.has(u) for part in g.atoms(sympy.exp)):
                g = sympy.powsimp(side * g / u).replace(sympy.exp, lambda e: sympy.exp(sympy.collect(e, u)))
                return generic(manualintegrate(g, u)).subs(u, sympy.exp(side * x))
        return sympy.Integral(f, x)

    def by_risch(f: Any, x: Any) -> Any:
        return sympy.integrate(f, x, conds="none", meijerg=False, manual=False)

    for method in (by_fractions, by_an_exponential, manualintegrate, by_risch):
        found = generic(method(body, x))
        if not found.has(sympy.Integral, sympy.I):
            return sheet.back(found)
    return None


@_proposal
def monomials(sheet: Sheet, body: Any, x: Any) -> list[tuple[Expr, Expr]]:
    """The body as multiples of terms `(x - m)**k*exp(Q)`, where a quadratic Q has its turn at `m`."""
    import sympy

    found, y = [], sympy.Dummy()
    for factor, exponent in _with_exponents(body, x):
        q = sympy.Poly(exponent, x)
        m = sympy.factor(-q.nth(1) / (2 * q.nth(2))) if q.degree() == 2 else 0
        for (k,), c in sympy.Poly(factor.subs(x, y + m), y).terms():
            found.append((sheet.back(sympy.factor(c)), sheet.back((x - m) ** k * sympy.exp(exponent))))
    return found


class Product(NamedTuple):
    """`scale` times each base to its power, times exp(-rate*x**order)."""

    scale: Expr
    powers: dict[Expr, Expr]
    rate: Expr
    order: Expr


@_proposal
def products(sheet: Sheet, body: Any, x: Any) -> list[Product] | None:
    """The body as a sum of such products. A base is x, 1 - x, or whatever else it has."""
    import sympy

    found = []
    for factor, exponent in _with_exponents(body, x):
        shift, moving = sympy.expand(exponent).as_independent(x, as_Add=True)
        rate, shape = sympy.factor(-moving).as_independent(x, as_Add=False)
        if moving != 0 and shape.as_base_exp()[0] != x:
            return None
        for part in sympy.Add.make_args(factor):
            scale, powers = sympy.exp(shift), dict[Any, Any]()
            for one in sympy.Mul.make_args(sympy.expand_power_base(sympy.factor_terms(part), force=True)):
                base, power = one.as_base_exp()
                if not one.has(x):
                    scale *= one
                elif base == x - 1:
                    scale, powers[1 - x] = scale * (-1) ** power, powers.get(1 - x, 0) + power
                else:
                    powers[base] = powers.get(base, 0) + power
            written = {sheet.back(base): sheet.back(power) for base, power in powers.items()}
            order = shape.as_base_exp()[1] if moving != 0 else 0
            found.append(Product(sheet.back(scale), written, sheet.back(rate), sheet.back(order)))
    return found


@_proposal
def antidifference(sheet: Sheet, body: Any, k: Any) -> Expr | None:
    """By Gosper's algorithm, for the whole or for each term; or where the body is written as a difference."""
    import sympy
    from sympy.concrete.gosper import gosper_term

    def multiplier(part: Any) -> Any:
        """Gosper's algorithm takes exp(c*k) only as a power."""
        rates = {u: u.args[0].diff(k) for u in part.atoms(sympy.exp) if u.has(k)}
        bases = {u: sympy.Dummy(positive=True) for u, rate in rates.items() if not rate.has(k)}
        found = gosper_term(part.xreplace({u: q**k for u, q in bases.items()}), k)
        return found and found.xreplace({q: sympy.exp(rates[u]) for u, q in bases.items()})

    logs = sympy.expand_log(body.replace(sympy.log, lambda u: sympy.log(sympy.factor(u))), force=True)
    parts, total = list(sympy.Add.make_args(sympy.expand(logs, deep=False))), sympy.S.Zero
    for part, step in ((part, step) for step in (1, 2) for part in list(parts)):
        earlier = next((p for p in parts if sympy.expand(part + p.subs(k, k + step)) == 0), None)
        if part in parts and earlier is not None and earlier != part:
            total -= sum(earlier.subs(k, k + i) for i in range(step))
            parts = [p for p in parts if p not in (part, earlier)]
    for terms in ([sympy.Add(*parts)] if total else [body], parts):
        ratios = [multiplier(part) if part != 0 else 0 for part in terms]
        if None not in ratios:
            return sheet.back(
                total + sum(sympy.factor(r * part) for r, part in zip(ratios, terms, strict=True))
            )
    return None


class Standard(NamedTuple):
    """`scale` times the term, at k + `shift`, of the series that the library has under `name` in `x`."""

    scale: Expr
    name: str
    x: Expr
    shift: int


@_proposal
def standard_series(sheet: Sheet, body: Any, k: Any) -> tuple[list[Standard], Expr] | None:
    """The standard series in the body, and what is left of it."""
    import sympy

    found, left = [], sympy.S.Zero
    for factor, exponent in _with_exponents(body, k):
        line = sympy.Poly(exponent, k)
        x, scale = (sympy.simplify(sympy.exp(line.nth(n))) for n in (1, 0))
        below = [u for u in factor.atoms(sympy.factorial) if u.has(k)]
        if line.degree() > 1 or len(below) > 1:
            return None
        if below:
            j, rest = int(below[0].args[0] - k), sympy.Poly(sympy.cancel(factor * below[0]), k)
            while not rest.is_zero:
                m, c = rest.degree(), rest.LC()
                found.append((scale * c * x ** (m - j), "exponential series", x, j - m))
                rest -= sympy.Poly(c * sympy.expand_func(sympy.ff(k + j, m)), k)
            continue
        for part in sympy.Add.make_args(sympy.apart(factor, k)):
            top, bottom = sympy.fraction(sympy.factor(part))
            base, power = bottom.as_independent(k, as_Add=False)[1].as_base_exp()
            if (base - k).is_Integer and not top.has(k) and (power, x == 1) in ((1, False), (2, True)):
                name, j = "Basel series" if x == 1 else "logarithmic series", int(base - k)
                found.append((scale * sympy.cancel(part * base**power) / x**j, name, x, j))
            else:
                left += scale * part * x**k
    return [Standard(sheet.back(c), name, sheet.back(x), j) for c, name, x, j in found], sheet.back(left)


def like(x: Expr, sort: str, *avoid: Expr) -> Expr:
    """A new variable that stands for `x` in another sort."""
    return fresh("x" if sort == "var" else "k", [x, *avoid], sort)


@_proposal
def moments(sheet: Sheet, body: Any, k: Any) -> list[Expr] | None:
    """The coefficients of 1, k, k*(k - 1) and 1/(k + 1)."""
    import sympy

    polynomial, last = sympy.div(sympy.Poly(sympy.cancel(body * (k + 1)), k), sympy.Poly(k + 1, k))
    a, b, c = (polynomial.nth(n) for n in range(3))
    return (
        [sheet.back(sympy.factor(x)) for x in (a, b + c, c, last.as_expr())]
        if polynomial.degree() < 3
        else None
    )
