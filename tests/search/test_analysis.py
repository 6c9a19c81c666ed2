"""Model-labelled claims of analysis: the true ones are proved, and their false mutants never are."""

import time
from contextlib import suppress

import mpmath
import pytest

from verify import library
from verify.claims import Claim, ClaimError
from verify.kernel import replay
from verify.kernel.clock import OutOfTime
from verify.search import decide
from verify.search.engine import Search


def claim(text):
    given, _, show = text.rpartition("|-")
    return Claim.read(show, list(filter(str.strip, given.split(";"))), "n k", functions="f")


TRUE = [
    "integral(exp(x^2), x, 0, 1) < oo",
    "0 < p < 2; D > 0 |- integral(u^(-p/2), u, 0, D) == D^(1 - p/2)/(1 - p/2)",
    "integral(sqrt(log(3/u)), u, 0, 1) <= 2",
    "b > 0 |- integral(x^2*exp(-abs(x)/b)/(2*b), x, -oo, oo) == 2*b^2",
    "m > 0 |- sum(j*exp(-m)*m^j/factorial(j), j, 0, oo) == m",
    "sum(1/j, j, 1, oo) == oo",
    "c > 0 |- sum(exp(-c*j/2), j, 1, oo) == 1/(exp(c/2) - 1)",
    "a > 0; b > 0 |- sup(x^a*exp(-b*x), x, x > 0) == (a/(b*exp(1)))^a",
    "limit((1 + x/n)^n, n, oo) == exp(x)",
    "c > 0; abs(x) <= c |- inf(c*abs(y) + (x - y)^2/2, y) == x^2/2",
    "1 <= k <= n |- binomial(n, k) >= (n/k)^k",
    "x >= 0 |- lambertw(x) <= log(1 + x)",
    "integral(exp(-x^4), x, 0, 2) < 907/1000",
    "integral((x^2 - c*x)*exp(-(x - 1)^2), x, -oo, oo) == (3/2 - c)*sqrt(pi)",
    "c > 0 |- integral(exp(x - c*exp(x)), x, -oo, oo) == 1/c",
    "inf(abs(y) + (x - y)^2, y) == piecewise((x^2, abs(x) <= 1/2), abs(x) - 1/4)",
    "forall(a[k] >= 0, k, 0, oo); sum(a[k], k, 0, oo) <= 3 |- limit(a[n], n, oo) == 0",
    "forall(0 <= a[k + 1] <= a[k]/2 + 1/(k + 1), k, 0, oo); a[0] == 1 |- limit(a[n], n, oo) == 0",
    "differentiable(f); y >= 0; forall(grad(f, t) <= 2*f(t), t) |- f(y) <= exp(2*y)*f(0)",
]
FALSE = [
    "integral(exp(-x^4), x, 0, 2) < 906/1000",
    "differentiable(f); forall(grad(f, t) <= 2*f(t), t) |- f(y) <= exp(2*y)*f(0)",
    "integral(1/x^2, x, -1, 1) == -2",
    "integral(1/x, x, -1, 1) == 0",
    "p > 0 |- integral(x^(-p), x, 0, 1) < oo",
    "integral(x, x, -oo, oo) == 0",
    "integral(x^2, x, 0, b) >= 0",
    "integral(f(x)^2, x, 0, 1) >= 0",
    "sum((-1)^j, j, 0, oo) == 1/2",
    "q > 1 |- sum(q^j, j, 0, oo) == 1/(1 - q)",
    "sum(1/j, j, 1, oo) - sum(1/j, j, 1, oo) == 0",
    "limit((-1)^n, n, oo) <= 1",
    "sup(x*y - exp(x), x) < oo",
    "sup(x, x, x^2 < 0) <= 0",
    "sup(x, x, x < 1) < 1",
]


@pytest.mark.parametrize("text", TRUE)
def test_a_true_claim_has_a_proof_that_replays(text):
    theorem = decide(claim(text), seconds=60).theorem
    assert replay(claim(text), theorem.to_json()).claim == claim(text)


@pytest.mark.parametrize("text", FALSE)
def test_a_false_claim_is_not_proved_even_with_no_search_for_counterexamples(text):
    with suppress(OutOfTime):
        assert Search(time.monotonic() + 20).attempt(claim(text), 0) is None


def test_a_missing_function_names_the_nearest():
    with pytest.raises(ClaimError, match=r"no function 'erfc'.*1 - erf\(x\)"):
        claim("erfc(x) <= 2")


def _integral(body, ends):
    return mpmath.quad(body, [ends[0], 0.5, ends[1]])


_NUMBERS = {name: getattr(mpmath, name) for name in ("exp", "log", "gamma", "factorial")}
_BINDERS = {"integral": _integral, "series": mpmath.nsum}
_OPERATIONS = {
    **_NUMBERS,
    "add": lambda *terms: mpmath.fsum(terms),
    "mul": lambda *factors: mpmath.fprod(factors),
    "div": mpmath.fdiv,
    "neg": mpmath.fneg,
    "pow": mpmath.power,
    "pi": lambda: mpmath.pi,
    "oo": lambda: mpmath.inf,
    "and": lambda *parts: all(parts),
    "==": lambda a, b: abs(a - b) < 1e-6,
    "<": lambda a, b: a < b,
    ">": lambda a, b: a > b,
    "<=": lambda a, b: a <= b,
}


def evaluate(expr, at):
    if expr.rational is not None:
        return mpmath.mpf(expr.rational.numerator) / expr.rational.denominator
    if expr.is_variable:
        return at[expr.value]
    if expr.op in _BINDERS:
        body, x, *ends = expr.args
        ends = [evaluate(end, at) for end in ends]
        return _BINDERS[expr.op](lambda t: evaluate(body, {**at, x.value: t}), ends)
    return _OPERATIONS[expr.op](*(evaluate(arg, at) for arg in expr.args))


@pytest.mark.parametrize("at", [(1.5, 2, 0.7, 0.4, 3, 0.3), (3, 0.75, 2, 0.8, 0.2, 0.9)])
@pytest.mark.parametrize(
    "name",
    [
        *("gamma integral", "beta integral", "Stirling's formula", "gamma is log-convex"),
        *("exponential series", "logarithmic series", "Basel series"),
    ],
)
def test_an_axiom_about_numbers_agrees_with_mpmath(name, at):
    assert evaluate(library.facts()[name].claim.show, dict(zip("pqcxys", map(mpmath.mpf, at), strict=True)))
