"""Standard inequalities in reals a, b, c, d and vectors u, v. Each holds wherever it is defined."""

from __future__ import annotations

from functools import cache
from math import factorial

from verify.claims import Expr, parse
from verify.claims.expr import variable

from .errors import Rejected


def _exp_series(degree: int) -> str:
    return " + ".join(["1", "a", *(f"a**{k}/{factorial(k)}" for k in range(2, degree + 1))])


def _beyond(point: str, lower: str, upper: str) -> str:
    """lower < upper for a above `point`, the reverse below it, and equality at it."""
    return " or ".join(
        f"(a {side} {point} and {lower} {order} {upper})"
        for side, order in (("<", ">"), ("==", "=="), (">", "<"))
    )


FACTS = {
    "exp tangent": "(a == b and exp(a) == exp(b)) or (a != b and exp(a) > exp(b)*(1 + a - b))",
    "log tangent": "(a == b and log(a) == log(b)) or (a != b and log(a) < log(b) + a/b - 1)",
    "exp tangent at a log": "(a == log(b) and exp(a) == b) or (a != log(b) and exp(a) > b*(1 + a - log(b)))",
    "log tangent at an exp": "b >= exp(a)*(1 + log(b) - a)",
    "exp increases": _beyond("b", "exp(b)", "exp(a)"),
    "log increases": _beyond("b", "log(b)", "log(a)"),
    "exp and log are inverse": _beyond("log(b)", "b", "exp(a)"),
    "atan increases": _beyond("b", "atan(b)", "atan(a)"),
    "asin increases": _beyond("b", "asin(b)", "asin(a)"),
    **{f"exp series {n}": f"exp(a) >= {_exp_series(n)}" for n in (3, 5, 7)},
    **{f"exp series {n}": _beyond("0", _exp_series(n), "exp(a)") for n in (2, 4, 6)},
    "exp mean": _beyond("b", "exp(a) - exp(b)", "(a - b)*(exp(a) + exp(b))/2"),
    "log mean": _beyond("b", "2*(a - b)/(a + b)", "log(a) - log(b)"),
    "log trapezoid": _beyond("b", "log(a) - log(b)", "(a - b)*(1/a + 1/b)/2"),
    "sin series 1": _beyond("0", "sin(a)", "a"),
    "sin series 3": _beyond("0", "a - a**3/6", "sin(a)"),
    "sin series 5": _beyond("0", "sin(a)", "a - a**3/6 + a**5/120"),
    "cos series 2": "a == 0 or cos(a) > 1 - a**2/2",
    "cos series 4": "cos(a) <= 1 - a**2/2 + a**4/24",
    "sin sign": "(not 0 < a < pi or sin(a) > 0) and (not -pi < a < 0 or sin(a) < 0)",
    "sin on a half turn": "(not 0 <= a <= pi or sin(a) >= 0) and (not -pi <= a <= 0 or sin(a) <= 0)",
    "cos sign": "(not -pi < 2*a < pi or cos(a) > 0) and (not -pi <= 2*a <= pi or cos(a) >= 0)",
    "chord and arc": "(sin(a) - sin(b))**2 + (cos(a) - cos(b))**2 <= (a - b)**2",
    "atan series 1": _beyond("0", "atan(a)", "a"),
    "atan secant": _beyond("0", "a/(1 + a**2)", "atan(a)"),
    "atan range": "-pi < 2*atan(a) < pi",
    "asin series 1": _beyond("0", "a", "asin(a)"),
    "asin range": "-pi <= 2*asin(a) <= pi and (a == 1 or 2*asin(a) < pi) and (a == -1 or 2*asin(a) > -pi)",
    "powers increase": (
        "not (0 <= a <= b and c > 0 and d > 0 and (c == d or (c < d and b >= 1) or (c > d and a <= 1)))"
        " or a**c < b**d or (a == b and (c == d or a == 0 or a == 1) and a**c == b**d)"
    ),
    "odd powers increase": "c < 0 or 2*floor(c/2) + 1 != c or " + _beyond("b", "b**c", "a**c"),
    "triangle inequality": "norm(a*u + b*v) <= abs(a)*norm(u) + abs(b)*norm(v)",
    "square norm": "dot(u, u) >= 0",
    "Cauchy-Schwarz": "-norm(u)*norm(v) <= dot(u, v) <= norm(u)*norm(v)",
    "Cauchy-Schwarz squared": "dot(u, v)**2 <= dot(u, u)*dot(v, v)",
}
_PARAMETERS = (*map(variable, "abcd"), variable("u", "vec"), variable("v", "vec"))


@cache
def _template(name: str) -> Expr:
    return parse(FACTS[name], vectors=("u", "v"))


def instance(name: str, *terms: Expr) -> Expr:
    """The named fact about `terms`, which stand for its letters in alphabetical order."""
    if name not in FACTS:
        raise Rejected(f"there is no fact called {name!r}")
    parameters = [p for p in _PARAMETERS if p in _template(name).variables]
    if [p.is_vector for p in parameters] != [t.is_vector for t in terms] or any(t.is_formula for t in terms):
        raise Rejected(f"the fact {name!r} is not about such terms")
    return _template(name).substitute(dict(zip(parameters, terms, strict=True)))
