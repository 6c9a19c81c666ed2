"""Terms whose increments may resemble a summand, up to a constant factor."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, add, call, compare, term
from verify.kernel import Rejected
from verify.kernel.calculus import derivative, is_continuous
from verify.search.products import Product

from .goal import Inequality, Place
from .steps import inverse

_MAX_DEGREE = 4


def _summand(place: Place, k: Expr) -> Expr:
    return place.node.args[0].substitute({place.node.args[1]: k})


def shapes(goal: Inequality, place: Place, inside: Inequality, k: Expr) -> Iterator[Expr]:
    """Exact for powers of k and for polynomials times r**k, and of the right order for their relatives."""
    terms = inside.products.terms(_summand(place, k))
    each = [list(_of_product(inside, part, k)) for part in terms]
    if len(terms) > 1 and all(each):
        yield inside.products.simplified(add(options[0] for options in each))
    whole = inside.products.product(_summand(place, k))
    yield from dict.fromkeys(map(inside.products.simplified, _of_product(inside, whole, k)))
    with suppress(Rejected):
        yield from _at_a_knee(inside, whole.expr, k)


def _at_a_knee(inside: Inequality, f: Expr, k: Expr) -> Iterator[Expr]:
    """Where one part of a min, a max or a sum leads up to some index, and the other from there on."""
    products = inside.products
    for node in (node for node in f.subterms if node.op in ("min", "max", "add") and len(node.args) == 2):
        quotient = products.over(*map(products.product, node.args))
        n, rest = dict(quotient.powers).get(k), quotient.expr.substitute({k: ONE})
        if not isinstance(n, Fraction) or sum(part == k for part in quotient.expr.walk()) != 1:
            continue
        if node.op == "add" and not rest.variables:
            continue
        regimes = node.args[:: 1 if (n > 0) == (node.op == "min") else -1]
        early, late = (
            next(_of_product(inside, products.product(f.replace(node, r)), k), None) for r in regimes
        )
        if early and late and inside.plausible(compare(rest, ">")):
            knee = products.simplified(rest ** (-1 / n))
            parts = zip((early, late), ("min", "max"), strict=True)
            yield add(products.simplified(part).substitute({k: call(op, k, knee)}) for part, op in parts)


def _of_product(inside: Inequality, f: Product, k: Expr) -> Iterator[Expr]:
    products = inside.products
    growing = Product(
        ONE.value, tuple((b, n) for b, n in f.powers if isinstance(n, Expr) and k in n.variables)
    )
    if growing.powers:
        back = _ratio(inside, growing.expr, k, -1)
        if k not in back.variables:
            yield from _geometric(inside, growing.expr, products.over(f, growing).expr, back, k)
        elif growing.expr.op == "exp":
            yield from _by_parts(inside, growing.expr, products.over(f, growing).expr, k)
        yield f.expr
        if k in back.variables and growing.expr.op == "exp":
            yield from (f.expr / derivative(growing.expr.args[0], k), k * f.expr)
        return
    lines = [(b, n) for b, n in f.powers if k in b.variables and b.op in ("int", "add") and _is_line(b, k)]
    degree = sum((n if isinstance(n, Expr) else term(n) for _, n in lines), ONE)
    for u in [base for base, _ in lines][:2] or [k]:
        slope = derivative(u, k)
        if products.terms(degree):
            yield u * f.expr / (degree * slope)
        else:
            yield u * f.expr * call("log", u) / slope
            yield u * f.expr * call("log", u + 1) / slope
            yield u * f.expr * call("log", u) * call("log", call("log", u))
    for base, n in f.powers:
        if k in base.variables and base.op == "add" and isinstance(n, Fraction) and n < 0:
            yield call("log", base) if n == -1 else base ** (n + 1)


def _by_parts(inside: Inequality, growing: Expr, rest: Expr, k: Expr) -> Iterator[Expr]:
    """The integral of rest*exp(u), if integrating by parts comes to an end."""
    slope, parts = derivative(growing.args[0], k), []
    for _ in range(_MAX_DEGREE):
        parts.append(inside.products.simplified(rest / slope))
        if (rest := inside.products.simplified(-derivative(parts[-1], k))) == ZERO:
            yield growing * add(parts)
            return


def _ratio(inside: Inequality, growing: Expr, k: Expr, step: int) -> Expr:
    """Of the value `step` places on to that at `k`."""
    quotient = inside.products.product(growing.substitute({k: k + step}) / growing)
    powers = ((base, inside.written(inside.algebra.normal(term(n)))) for base, n in quotient.powers)
    return inside.products.simplified(quotient._replace(powers=tuple(powers)).expr)


def _is_line(base: Expr, k: Expr) -> bool:
    return (
        base.ops.isdisjoint({"floor", "ceil", "min", "max", "abs"}) and k not in derivative(base, k).variables
    )


def _geometric(inside: Inequality, growing: Expr, rest: Expr, back: Expr, k: Expr) -> Iterator[Expr]:
    """Q(k) - back*Q(k - 1) = rest(k) is solved by a series in the differences of `rest`."""
    differences = [rest]
    while len(differences) <= _MAX_DEGREE and k in differences[-1].variables:
        step = differences[-1] - differences[-1].substitute({k: k - 1})
        differences.append(inside.written(inside.algebra.normal(step)))
        if not differences[-1].ops.isdisjoint({"sqrt", "log", "exp"}) and k in differences[-1].variables:
            break
    ratio = inside.written(inside.algebra.normal(1 / (1 - back)))
    if k not in differences[-1].variables and len(differences) > 1:
        yield add(growing * (-back * ratio) ** j * ratio * part for j, part in enumerate(differences))
    yield growing * rest * ratio


def envelopes(inside: Inequality, summand: Expr, first: Expr, last: Expr, k: Expr) -> Iterator[Expr]:
    """Terms that may bound these and add up: with a factor at an end, or a tangent for a concave one."""
    products = inside.products
    for inner in (node for node in summand.subterms if node.op == "sum"):
        body, j, low, high = inner.args
        yield from (
            summand.replace(inner, (high - low + 1) * body.substitute({j: end})) for end in (low, high)
        )
    if "sum" in summand.ops:
        return
    whole = products.product(summand)
    moving = [factor for pair in whole.powers if k in (factor := Product(ONE.value, (pair,))).expr.variables]
    for factor in moving:
        rest = products.over(whole, factor).expr
        yield from (rest * factor.expr.substitute({k: end}) for end in (first, last))
    growing = products.times(
        *(f for f in moving if isinstance(n := f.powers[0][1], Expr) and k in n.variables)
    )
    ratio, rest = _ratio(inside, growing.expr, k, 1), products.over(whole, growing).expr
    if (
        growing.powers
        and k not in ratio.variables
        and is_continuous(rest, k)
        and k in derivative(rest, k).variables
    ):
        for point in (
            first,
            last,
            -1 / call("log", ratio),
            first + ratio / (1 - ratio),
            last + 1 - ratio / (ratio - 1),
        ):
            at, slope = rest.substitute({k: point}), derivative(rest, k).substitute({k: point})
            yield growing.expr * (at + slope * (k - point))


def corrections(goal: Inequality, place: Place, inside: Inequality, k: Expr) -> Iterator[tuple[Expr, Expr]]:
    """The claim's own bound as a function of the last index, alone and then with something that dies away."""
    last, f = place.node.args[3], _summand(place, k)
    solved = inverse(goal, goal.show, place, goal.show.args[1 - place.side])
    if not solved or len(last.variables) != 1 or "sum" in solved[0].ops:
        return
    (n,) = last.variables
    if (shift := goal.algebra.normal(last - n).constant) is None or n not in solved[0].variables:
        return
    at = {n: k - shift}
    own = inside.products.simplified(
        solved[0].substitute(at) * (f / f.substitute(at) if n in f.variables else ONE)
    )
    yield own, ZERO
    if f.variables == (k,):
        for shape in (1 / k, call("log", k) / k, f, 1 / call("sqrt", k), 1 / k**2):
            yield own, shape
