"""The gradient of a function that is given by a formula."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, TWO, ZERO, add, applied, call, compare, fresh, mul, zero
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.calculus import derivative
from verify.kernel.ratio import Ratio

from ...script import Script
from ...terms import is_elementary
from .properties import Citation, cite


class Gradient(NamedTuple):
    """Of `function` at some point, if its parts are differentiable there."""

    function: Expr
    vector: Expr
    #: Goes on with the equation as a hypothesis. Raises Rejected.
    add: Callable[[Script], object]


def of_formulas(script: Script, terms: Sequence[Expr]) -> None:
    """Add the value of each gradient of a formula."""
    for term in (term for term in terms if term.op == "grad" and term.args[0].op == "fun"):
        with suppress(Rejected):
            found = gradient(script.goal, *term.args)
            found.add(own := script.showing(compare(term, "==", found.vector)))
            script.know(own.finish())


def split(expr: Expr, moves: Callable[[Expr], bool], scale: Expr = ONE) -> Iterator[tuple[Expr, Expr]]:
    """Coefficients that do not move, and terms that are no sum or multiple, which add up to `expr`."""
    moving = [arg for arg in expr.args if moves(arg)] if expr.op in ("add", "neg", "mul", "div") else []
    if moving and expr.op in ("add", "neg"):
        yield from (
            part for a in expr.args for part in split(a, moves, -scale if expr.op == "neg" else scale)
        )
    elif expr.op == "mul" and len(moving) == 1:
        yield from split(moving[0], moves, mul([scale, *(arg for arg in expr.args if arg not in moving)]))
    elif expr.op == "div" and moving == [expr.args[0]]:
        yield from split(expr.args[0], moves, scale / expr.args[1])
    else:
        yield scale, expr


def summands(body: Expr, y: Expr) -> Iterator[tuple[Expr, Expr]]:
    return split(body, lambda part: y in part.variables)


def is_quadratic(term: Expr, y: Expr) -> bool:
    """Whether a term from `summands` is free of `y`, or an inner product of two `a*y + c`."""
    factors = _factors(term)
    return y not in term.variables or (bool(factors) and all(_is_plain(u, y) for u in factors))


def _factors(term: Expr) -> tuple[Expr, ...]:
    """The two sides of an inner product, a square or a product of two numbers."""
    if term.op == "pow" and term.args[1] == TWO:
        base = term.args[0]
        return (base.args[0] if base.op in ("norm", "abs") else base,) * 2
    if term.op == "dot" or (term.op == "mul" and len(term.args) == 2):
        return term.args
    return (term, ONE) if term.is_variable else ()


def _is_plain(u: Expr, y: Expr) -> bool:
    return all(part == y or y not in part.variables for _, part in summands(u, y))


def gradient(claim: Claim, f: Expr, x: Expr) -> Gradient:
    """Raises Rejected if no rule fits the formula."""
    if f.op != "fun":
        return Gradient(f, call("grad", f, x), lambda script: None)
    body, y = f.args
    parts = list(summands(body, y))
    if x.is_scalar and is_elementary(body) and not all(is_quadratic(part, y) for _, part in parts):
        return _by_differentiating(f, x)
    quadratic = [(c, part) for c, part in parts if is_quadratic(part, y)]
    if len(quadratic) == len(parts):
        return _of_a_quadratic(claim, f, x)
    if parts == [(ONE, body)] and body.args[1:] != (y,):
        return _of_a_term(claim, f, x)
    terms = [(c, _as_a_function(part, y)) for c, part in parts if (c, part) not in quadratic]
    terms += [(ONE, call("fun", add(c * part for c, part in quadratic), y))] * bool(quadratic)
    (a, first), *others = terms
    b, second = others[0] if len(others) == 1 else (ZERO, first)
    if len(others) > 1:
        b, second = ONE, call("fun", add(c * _at(h, y) for c, h in others), y)
    g, u = gradient(claim, first, x), gradient(claim, second, x)
    rule = cite("the gradient is linear", F=f, x=x, f=first, h=second, g=g.vector, u=u.vector, a=a, b=b)
    return _by(rule, g, u)


def _as_a_function(term: Expr, y: Expr) -> Expr:
    is_bare = term.op == "apply" and term.args[1:] == (y,) and y not in term.args[0].variables
    return term.args[0] if is_bare else call("fun", term, y)


def _at(f: Expr, x: Expr) -> Expr:
    return f.args[0].substitute({f.args[1]: x}) if f.op == "fun" else applied(call("apply", f, x))


def _by(rule: Citation, *parts: Gradient) -> Gradient:
    def add_to(script: Script) -> None:
        for part in dict.fromkeys(parts):
            part.add(script)
        rule.add_to(script, script.search.at(0))

    return Gradient(rule.values["F"], rule.conclusion.args[1], add_to)


def _by_differentiating(f: Expr, x: Expr) -> Gradient:
    body, y = f.args
    slope = derivative(body, y).substitute({y: x})
    rule = cite("a derivative is a gradient", F=f, x=x, g=slope)

    def add_to(script: Script) -> None:
        def side(goal: Claim) -> Theorem | None:
            if not goal.show.args or goal.show.args[0].op != "diff":
                return script.search.prove(goal, 0)
            own = Script(script.search, goal)
            return own.step("differentiate", goal.show.args[0], side=script.search.at(0)).finish()

        rule.add_to(script, side)

    return Gradient(f, slope, add_to)


def _of_a_quadratic(claim: Claim, f: Expr, x: Expr) -> Gradient:
    body, y = f.args
    vectors, curvatures = [], []
    for c, part in (pair for pair in summands(body, y) if y in pair[1].variables):
        u, v = _factors(part)
        vectors += [_pulled(a, y, c * b.substitute({y: x})) for a, b in ((u, v), (v, u)) if y in a.variables]
        curvatures.append(c * _stretch(u, y) * _stretch(v, y))
    g = _simplified(claim, add(vectors) if vectors else zero(x.sort))
    return _by(cite("the gradient of a quadratic", F=f, x=x, g=g, M=_simplified(claim, add(curvatures))))


def _stretch(u: Expr, y: Expr) -> Expr:
    """The `a` of `a*y + c`."""
    return add(c for c, part in summands(u, y) if part == y)


def _simplified(claim: Claim, term: Expr) -> Expr:
    algebra = Algebra.of(claim.given, [term])
    if term.is_scalar:
        return algebra.expr(algebra.normal(term))
    parts: list[tuple[Expr, Ratio]] = [(v, c) for v, c in algebra.combination(term) if c.constant != 0]
    return add(algebra.expr(c) * v for v, c in parts) if parts else zero(term.sort)


def _pulled(u: Expr, y: Expr, c: Expr) -> Expr:
    """The gradient in `y` of `dot(c, u)`, where `u` is affine in `y`."""
    found = []
    for scale, part in (pair for pair in summands(u, y) if y in pair[1].variables):
        if part.op == "matmul" and y not in part.args[0].variables:
            found.append(scale * _pulled(part.args[1], y, call("matmul", call("transpose", part.args[0]), c)))
        elif part != y:
            raise Rejected(f"{u} is not affine")
        else:
            found.append(scale * (c if c.is_scalar == y.is_scalar else call("dot", c, scale)))
    return add(found)


def _bound(u: Expr, y: Expr) -> Expr:
    """A Lipschitz constant of an affine map."""
    parts = [pair for pair in summands(u, y) if y in pair[1].variables]
    sizes = (
        ONE if part == y else call("opnorm", part.args[0]) * _bound(part.args[1], y) for _, part in parts
    )
    return add(
        call("norm" if c.is_vector else "abs", c) * size for (c, _), size in zip(parts, sizes, strict=True)
    )


def _of_a_term(claim: Claim, f: Expr, x: Expr) -> Gradient:
    """For a formula that is no sum or multiple."""
    body, y = f.args
    moving = [arg for arg in body.args if y in arg.variables]
    if body.op == "apply" and moving == [body.args[1]] and len(body.args) == 2:
        return _of_a_composite(claim, f, body.args[0], moving[0], x)
    if (sides := _factors(body)) and sides[0].is_vector:
        g = add(_pulled(a, y, b.substitute({y: x})) for a, b in (sides, sides[::-1]) if y in a.variables)
        return _by(cite("a quadratic remainder", F=f, x=x, g=g, M=mul(_bound(u, y) for u in sides)))
    if len(inner := {*_innermost(body, y)}) == 1 and body not in inner and y not in inner:
        s, part = fresh("s", [*claim.formulas, body]), inner.pop()
        return _of_a_composite(claim, f, call("fun", body.replace(part, s), s), part, x)
    if body.op != "mul":
        raise Rejected(f"no rule gives the gradient of {body}")
    first, second = _as_a_function(body.args[0], y), _as_a_function(mul(body.args[1:]), y)
    p, q = gradient(claim, first, x), gradient(claim, second, x)
    return _by(cite("product rule", F=f, x=x, f=first, h=second, g=p.vector, u=q.vector), p, q)


def _innermost(term: Expr, y: Expr) -> Iterator[Expr]:
    """The parts that depend on `y`, of which `term` is an elementary function."""
    is_plain = term.args and term.operator.roles == "s" and is_elementary(term.with_args(()))
    if is_plain and all(arg.is_scalar and arg.op != "norm" for arg in term.args):
        yield from (part for arg in term.args if y in arg.variables for part in _innermost(arg, y))
    else:
        yield term


def _of_a_composite(claim: Claim, f: Expr, outer: Expr, inner: Expr, x: Expr) -> Gradient:
    y = f.args[1]
    c = gradient(claim, outer, inner.substitute({y: x}))
    if inner.is_scalar:
        g = gradient(claim, _as_a_function(inner, y), x)
        return _by(cite("chain rule", F=f, x=x, f=g.function, h=outer, g=g.vector, c=c.vector), g, c)
    values = {"f": outer, "m": call("fun", inner, y), "u": c.vector, "M": _bound(inner, y)}
    return _by(cite("an affine change of variable", F=f, x=x, g=_pulled(inner, y, c.vector), **values), c)
