"""What to say of a function that the language lacks."""

from __future__ import annotations

from difflib import get_close_matches

from .nodes import functions

#: Well-known functions, by their names in lower case, in terms of the nearest ones that the language has.
_INSTEAD = {
    name: instead
    for names, instead in {
        "erfc": "1 - erf(x)",
        "erfinv erfcinv": "a variable y with erf(y) == x",
        "phi ncdf ndtr cdf norm_cdf": "normal_cdf(x)",
        "probit ndtri": "a variable y with normal_cdf(y) == x",
        "lgamma loggamma gammaln": "log(gamma(x))",
        "beta": "gamma(a)*gamma(b)/gamma(a + b)",
        "binom choose comb": "binomial(n, k)",
        "productlog": "lambertw(x)",
        "zeta": "sum(1/k**s, k, 1, oo)",
        "harmonic": "sum(1/k, k, 1, n)",
        "integrate int": "integral(f, x, a, b)",
        "log1p": "log(1 + x)",
        "expm1": "exp(x) - 1",
        "log2 log10": "log(x)/log(b) in base b",
        "sigmoid expit": "1/(1 + exp(-x))",
        "softplus": "log(1 + exp(x))",
        "relu": "max(x, 0)",
        "cot": "cos(x)/sin(x)",
        "sec": "1/cos(x)",
        "csc": "1/sin(x)",
        "coth": "cosh(x)/sinh(x)",
        "sech": "1/cosh(x)",
        "asinh arcsinh": "log(x + sqrt(x**2 + 1))",
        "acosh arccosh": "log(x + sqrt(x**2 - 1))",
        "atanh arctanh": "log((1 + x)/(1 - x))/2",
    }.items()
    for name in names.split()
}


def lacking(name: str) -> str:
    near = [functions()[known] for known in get_close_matches(name.lower(), functions(), 1) if len(name) > 2]
    near = [_INSTEAD[name.lower()]] if name.lower() in _INSTEAD else near
    advice = [f"the nearest is {one}" for one in near]
    if not near or name.lower() in ("beta", "phi", "zeta"):  # these are usual names of variables too
        advice.append(f"write {name}*(...) for a product")
    return (
        f"there is no function '{name}' in the language: {'; '.join(advice)}, or list {name} in 'functions'"
    )
