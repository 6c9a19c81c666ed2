"""Convert to and from sympy, which is imported on first use.

sympy simplifies as it builds, so x/x is 1 before it arrives here: text is the way to keep such a condition.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from .canonical import tidied
from .domain import is_total
from .errors import ClaimError
from .expr import (
    FALSE,
    INFINITY,
    ONE,
    PI,
    RELATIONS,
    TRUE,
    Expr,
    add,
    call,
    compare,
    mul,
    term,
    variable,
)
from .operators import scalar
from .reading.meanings import meaning
from .reading.notation import names

UNARY_FUNCTIONS = [entry.name for entry in scalar.ENTRIES if entry.sorts == ("r -> r",) and not entry.meaning]
#: sympy's name for each operator that is a plain call on both sides.
_NAMES = (
    {op: op for op in UNARY_FUNCTIONS}
    | {op: op.title() for op in ("abs", "min", "max", "and", "or", "not", "add", "mul", "pow")}
    | {"ceil": "ceiling", "lambertw": "LambertW", "binomial": "binomial"}
)
_OPS = {name: op for op, name in _NAMES.items()}
_SIGNS = {
    "positive": ">",
    "negative": "<",
    "zero": "==",
    "nonnegative": ">=",
    "nonpositive": "<=",
    "nonzero": "!=",
}


def to_sympy(expr: Expr) -> Any:
    """The same scalar term or formula wherever `expr` is defined, over real and integer symbols."""
    import sympy

    if expr.operator.calculus and (simpler := meaning(expr)):
        return to_sympy(simpler)
    op, args = expr.op, [to_sympy(arg) for arg in expr.args]
    if op in _NAMES:
        return getattr(sympy, _NAMES[op])(*args)
    if op in RELATIONS:
        return sympy.Rel(*args, op)
    match op:
        case "num":
            return sympy.Rational(expr.value.numerator, expr.value.denominator)
        case "var":
            return sympy.Symbol(expr.value, real=True)
        case "int":
            return sympy.Symbol(expr.value, integer=True)
        case "pi" | "oo":
            return getattr(sympy, op)
        case "neg":
            return -args[0]
        case "div":
            return args[0] / args[1]
        case "piecewise":
            return sympy.Piecewise(*zip(args[::2], [*args[1::2], True], strict=True))
        case "sum":
            body, index, first, last = args  # sympy's sum over a reversed range is not 0
            return sympy.Piecewise((sympy.Sum(body, (index, first, last)), first <= last), (0, True))
        case "limit":
            body, x, point = args
            y = sympy.Dummy(real=True) if point.has(x) else x
            return sympy.Limit(body.subs(x, y), y, point, expr.value or "+-")
        case "diff":
            derivative = sympy.Derivative(*args[:2])
            return derivative if args[1] == args[2] else sympy.Subs(derivative, *args[1:])
    raise ClaimError(f"sympy has no vectors of unknown length, nor anything else like {expr}")


def from_sympy(expr: Any) -> Expr:
    """The term or formula. A Float is the decimal that it prints as. See also `assumptions`."""
    import sympy

    if not isinstance(expr, sympy.Basic):
        raise ClaimError(f"expected a sympy expression, got {type(expr).__name__} {expr!r:.60}")
    constants = {sympy.pi: PI, sympy.E: call("exp", 1), sympy.oo: INFINITY, -sympy.oo: -INFINITY}
    constants |= {sympy.true: TRUE, sympy.false: FALSE}
    if expr in constants:
        return constants[expr]
    if expr.is_Rational or expr.is_Float:
        return term(Fraction(expr.p, expr.q) if expr.is_Rational else Fraction(str(expr)))
    if isinstance(expr, sympy.Symbol):
        return _variable(expr)
    if expr.is_Relational:
        return call(expr.rel_op, *map(from_sympy, expr.args))
    # A user's Function("exp") is not the exponential function.
    kind = type(expr).__name__ if getattr(sympy, type(expr).__name__, None) is type(expr) else ""
    return _compound(kind, expr)


def _variable(symbol: Any) -> Expr:
    name = f"{symbol.name}_{symbol.dummy_index}" if symbol.is_Dummy else symbol.name
    if names(name) != [name]:
        raise ClaimError(f"{name!r:.60} cannot be the name of a variable")
    return variable(name, "int" if symbol.is_integer else "var")


def _compound(kind: str, expr: Any) -> Expr:
    import sympy

    match kind:
        case "Add":
            return add(map(from_sympy, sorted(expr.args, key=lambda part: part.could_extract_minus_sign())))
        case "Mul":
            return _product(expr.args)
        case "Pow":
            return _product([expr])
        case "Implies":
            premise, conclusion = map(from_sympy, expr.args)
            if is_total(conclusion):  # which keeps the claim elementary
                return call("or", call("not", premise), conclusion)
            return call("implies", premise, conclusion)
        case "Piecewise":
            parts = [from_sympy(part) for pair in expr.args for part in pair.args]
            undefined = Expr("div", (ONE, term(0)))
            return call("piecewise", *(parts[:-1] if parts[-1] == TRUE else [*parts, undefined]))
        case "Derivative":
            body = from_sympy(expr.expr)
            for x in map(from_sympy, expr.variables):
                body = call("diff", body, x, x)
            return body
        case "Subs" if expr.expr.is_Derivative:
            values = zip(map(from_sympy, expr.variables), map(from_sympy, expr.point), strict=True)
            return from_sympy(expr.expr).substitute(dict(values))
        case "Limit":
            side = str(expr.args[3]) if str(expr.args[3]) != "+-" and not expr.args[2].is_infinite else None
            return Expr("limit", tuple(map(from_sympy, expr.args[:3])), side)
        case "Sum":
            body = from_sympy(expr.function)
            for index, first, last in (map(from_sympy, limits) for limits in expr.limits):
                whole = variable(index.value, "int")
                body = _karr_sum(body.substitute({index: whole}), whole, first, last)
            return body
    if kind not in _OPS or (kind in UNARY_FUNCTIONS and len(expr.args) > 1):
        raise ClaimError(f"the claim language cannot express {sympy.sstr(expr):.100}")
    return call(_OPS[kind], *map(from_sympy, expr.args))


def _karr_sum(body: Expr, k: Expr, first: Expr, last: Expr) -> Expr:
    """sympy sums over a reversed range as an integral would: it is minus the sum over what lies between."""
    if last == INFINITY:
        return call("series", body, k, first, last)
    if not (first.is_integer and last.is_integer):
        raise ClaimError(f"a sympy Sum from {first} to {last} needs ends that are declared to be integers")
    forwards, backwards = call("sum", body, k, first, last), -call("sum", body, k, last + 1, first - 1)
    if (length := tidied(last + 1 - first).rational) is not None:
        return forwards if length >= 0 else backwards
    return call("piecewise", forwards, compare(first, "<=", last + 1), backwards)


def _product(factors: Any) -> Expr:
    """Written as a person would: one sign, and one quotient."""
    above, below, negative = [], [], False
    for factor in factors:
        if factor.is_Rational:
            above.append(term(abs(factor.p)))
            below.append(term(factor.q))
            negative ^= factor.p < 0
        elif not factor.is_Pow:
            above.append(from_sympy(factor))
        else:
            base, exponent = map(from_sympy, factor.args)
            inverse = (exponent.rational or 0) < 0
            exponent = -exponent if inverse else exponent
            power = call("sqrt", base) if exponent.rational == Fraction(1, 2) else base**exponent
            (below if inverse else above).append(power)
    quotient = mul(above) / mul(below)
    return -quotient if negative else quotient


def assumptions(expr: Any) -> list[Expr]:
    """The hypotheses that its free symbols were declared with, such as x > 0 for positive=True."""
    symbols = sorted(expr.free_symbols, key=str)
    written = [_variable(symbol).value for symbol in symbols]
    for name in written:
        if written.count(name) > 1:
            raise ClaimError(f"two different sympy symbols are called {name}")
    return [hypothesis for symbol in symbols for hypothesis in _declared(symbol)]


def _declared(symbol: Any) -> list[Expr]:
    import sympy

    x, facts = _variable(symbol), symbol.assumptions0
    stated = {name: compare(x, op) for name, op in _SIGNS.items() if facts.get(name)}
    stated = dict(list(stated.items())[:1])  # the strongest comes first
    halved = compare(call("floor", x / 2) * 2, "==", x)
    stated |= {name: f for name, f in {"even": halved, "odd": call("not", halved)}.items() if facts.get(name)}
    kept = sympy.Symbol("x", **dict.fromkeys([*stated, "integer" if x.op == "int" else "real"], True))
    for name, truth in facts.items():
        if kept.assumptions0.get(name) != truth:
            raise ClaimError(f"the claim language cannot express {name}={truth}, which the symbol {x} has")
    return list(stated.values())
