"""Each tactic on a claim that needs it: the claim is proved, by the expected rule, and the proof replays."""

import json
import math

import pytest

from verify.claims import Claim
from verify.kernel import replay
from verify.search.counterexamples.sampling import Sample
from verify.search.goal import Goal
from verify.search.prover import Prover
from verify.search.tactics.scalar.telescoping import closed_forms

N, VECTORS = {"integers": "n"}, {"vectors": "u, v, w, z"}
POSITIVE = ["a > 0", "b > 0", "c > 0"]
CASES = {
    "identity": ("identity", "log(1 + exp(x)) == x + log(1 + exp(-x))", [], {}),
    "facts": ("polynomial", "exp(x) >= exp(y)*(1 + x - y)", [], {}),
    "high powers": ("polynomial", "x**101 < y**101", ["x < y"], {}),
    "tight enclosure": ("enclose", "cos(x) <= 1 - x**2/2 + x**4/24", ["-1 <= x <= 1"], {}),
    "box": ("enclose", "sin(x + y) + (x - y)**2 + y > -2.2", ["-2 <= x <= 2", "-2 <= y <= 2"], {}),
    "tail": ("monotone", "log(x) <= 7.4*x**0.05", ["x >= 1"], {}),
    "far minimum": ("define", "log(x)**2 <= 220*x**0.05", ["x >= 1"], {}),
    "inner anchor": ("monotone", "log(1 - p + p*exp(t)) <= p*t + t**2/8", ["0 <= p <= 1"], {}),
    "limit anchor": ("monotone", "(1 + 1/x)**x < exp(1) - 1/(x + 1)**2", ["x >= 1"], {}),
    "equation": ("replace", "w <= log(x)", ["x >= exp(1)", "w*exp(w) == x"], {}),
    "kink": ("cases", "abs(atan(x) - atan(y)) <= abs(x - y)", [], {}),
    "kink of three": ("cases", "log(exp(a) + exp(b) + exp(c)) <= max(a, b, c) + log(3)", [], {}),
    "zero base": ("cases", "x**p <= x", ["0 <= x <= 1", "p >= 1"], {}),
    "logs": ("take_logs", "a**t*b**(1 - t) <= t*a + (1 - t)*b", ["a > 0", "b > 0", "0 < t < 1"], {}),
    "induction": ("induction", "(1 + x)**n >= 1 + n*x", ["n >= 0", "x >= -1"], N),
    "sum": ("last_term", "sum(1/sqrt(t), t, 1, n) <= 2*sqrt(n)", ["n >= 1"], N),
    "sum below a constant": ("induction", "sum(1/k**2, k, 1, n) <= 2", ["n >= 1"], N),
    "geometric sum": ("induction", "sum(r**k, k, 0, n) <= 1/(1 - r)", ["n >= 0", "0 < r < 1"], N),
    "sum with its length inside": ("pull_out", "sum(t/n**2, t, 1, n) <= 1", ["n >= 1"], N),
    "termwise": ("termwise", "sum(log(1 + 1/k), k, 1, n) <= sum(1/k, k, 1, n)", [], N),
    "short sum": ("write_out", "sum(x**k, k, 0, 2) > 0", [], {}),
    "branches": ("branches", "piecewise((x*log(x), x > 0), 0) >= x - 1", ["x >= 0"], {}),
    "derivative": ("differentiate", "diff(diff(log(1 + exp(x)), x), x) <= 1/4", [], {}),
    "derivative at a kink": ("by_definition", "diff(max(x, 0)**2, x) == 2*max(x, 0)", [], {}),
    "limit": ("take_limit", "limit((1 + a/x)**x, x, oo) == exp(a)", [], {}),
    "infinite limit": ("take_limit", 'limit(x**(-a)/log(1/x), x, 0, "+") == oo', ["a > 0"], {}),
    "triangle": ("polynomial", "norm(u - z) <= norm(u - v) + norm(v - w) + norm(w - z)", [], VECTORS),
    "triangle under exp": ("define", "abs(tanh(norm(u)) - tanh(norm(v))) <= norm(u - v)", [], VECTORS),
    "law of cosines": (
        "define",
        "acos(dot(u, v)) <= pi/2*norm(u - v)",
        ["norm(u) == 1", "norm(v) == 1"],
        VECTORS,
    ),
    "norms as numbers": (
        "define",
        "log(1 + exp(dot(u, z))) <= log(1 + exp(dot(v, z))) + norm(u - v)",
        ["norm(z) <= 1"],
        VECTORS,
    ),
    "Gram matrix": (
        "combine",
        "norm(u + v + w + z)**2 <= 4*(dot(u, u) + dot(v, v) + dot(w, w) + dot(z, z))",
        [],
        VECTORS,
    ),
    "orthant": (
        "subdivide",
        "(a*b + b*c + c*a)*(1/(a + b)**2 + 1/(b + c)**2 + 1/(a + c)**2) >= 9/4",
        POSITIVE,
        {},
    ),
    "cyclic roots": (
        "rewrite",
        "a/sqrt(a**2 + 8*b*c) + b/sqrt(b**2 + 8*c*a) + c/sqrt(c**2 + 8*a*b) >= 1",
        POSITIVE,
        {},
    ),
    "a repeated part": (
        "define",
        "(1 + t)*((a**2 - b**2)*(1/9 + t) + (c**2 - d**2)*(1 - t))"
        " + (1 - t)*((a**2 - b**2)*(1/9 - t) - (c**2 - d**2)*(1 + t)) >= 2",
        [
            "0 < t < 0.01",
            "(a**2 - b**2)*(1/9 + t) + (c**2 - d**2)*(1 - t) >= 1",
            "(a**2 - b**2)*(1/9 - t) - (c**2 - d**2)*(1 + t) >= 1",
        ],
        {},
    ),
    "tangent line": (
        "rewrite",
        "a*log(a) + b*log(b) + c*log(c) >= -log(3)",
        [*POSITIVE, "a + b + c == 1"],
        {},
    ),
}


@pytest.mark.parametrize(("rule", "show", "given", "sorts"), CASES.values(), ids=CASES)
def test_proves_and_replays(rule, show, given, sorts):
    claim = Claim.read(show, given, **sorts)
    prover = Prover(math.inf)
    theorem = next(filter(None, (prover.attempt(claim, level) for level in range(3))))
    proof = json.loads(json.dumps(theorem.to_json()))
    assert rule in [step[0] for step in proof]
    assert replay(claim, proof).claim == claim


def test_a_sum_that_sympy_cannot_integrate_quickly_gets_no_closed_form():
    claim = Claim.read("sum(log(k**4 + a*k + 1)/k**2, k, 1, n) <= 9*a", ["n >= 1", "a >= 1"], **N)
    assert not list(closed_forms(Goal(claim, lambda c: Sample(c.given, c.variables))))
