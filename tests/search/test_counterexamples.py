import subprocess
import sys

import numpy as np
import pytest

from verify.claims import Claim, parse
from verify.kernel import refute, require_in_domain
from verify.kernel.witness import witness_from_json, witness_to_json
from verify.search.counterexamples import evidence, find_counterexample, find_model
from verify.search.counterexamples.floats import OPERATIONS
from verify.search.counterexamples.target import Setting, Target
from verify.search.solving import solutions

KL = "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q))"


def claim(show, given=""):
    """Hypotheses are separated by semicolons. `n` and `m` are integers, and `u`, `v` and `w` vectors."""
    return Claim.read(show, filter(None, given.split(";")), "n, m", "u, v, w")


def search(false_claim, most=2, seed=0):
    found = next(filter(None, (find_counterexample(false_claim, e, seed) for e in range(most + 1))), None)
    assert found is not None
    return witness_to_json(found.witness)


FALSE_CLAIMS = {
    "tiny violation beside a zero": ("exp(x) >= 1 + x + (1/2 + 1e-30)*x**2", "x >= 0"),
    "tiny violation beside a diagonal": (f"{KL} >= (2 + 1e-30)*(p - q)**2", "0 < p < 1; 0 < q < 1"),
    "tiny violation at an irrational minimum": ("x*log(x) >= -exp(-1) + 1e-30", "x > 0"),
    "tiny violation on a ray": ("(a + b + c)**2 <= 2*a**2 + 3*b**2 + (6 - 1e-30)*c**2", ""),
    "equality at an irrational minimum": ("T**(1/T) < exp(exp(-1))", "T >= 1"),
    "equality on a curve": ("log(x) < x**a/(exp(1)*a)", "x > 0; a > 0"),
    "equality far along a wave": ("sin(x) < 1", "x >= 1000"),
    "far away": ("log(T)**2 <= 5000*T**0.01", "T >= 2"),
    "beyond floats": ("log(log(T)) <= 20", "T >= 3"),
    "hypothesis beyond floats": ("x <= 5", "log(x) >= 1000"),
    "large integer": ("(1 + 1/n)**n <= exp(1) - 1e-30", "n >= 1"),
    "large and small together": ("x*(1 - x)**n <= (exp(-1) - 1e-9)/n", "n >= 1; 0 <= x <= 1"),
    "isolated integer": ("n != 7*floor(n/7) + 6 or abs(n**2 - 12347**2) > 1", "n >= 0"),
    "narrow peak": ("2*exp(-1e20*(x - 0.4321)**2) < 1", "0 <= x <= 1"),
    "narrow peak with no closed form": ("2*exp(-1e16*(x*exp(x) - 3)**2) < 1", "0 <= x <= 10"),
    "narrow domain": ("x**2 > 2", "1 < x < 1 + 1e-30"),
    "pole at a root": ("1/(x**2 - 2) != 0", "x > 0"),
    "pole at a root of a cubic": ("1/(7*x**3 - x**2 + 7*x - 1) != 0", ""),
    "pole of tan": ("tan(x)*cos(x) == sin(x)", "100 <= x <= 104"),
    "quadratic equation": ("s >= t + 1/2 + 1e-30", "t >= 1; s > 0; s**2 - s == t**2"),
    "cubic equation": ("x > 0.7", "x**3 + x == 1"),
    "transcendental equation": ("y <= log(x) - 0.64*log(log(x))", "x >= exp(1); y*exp(y) == x"),
    "two equations": ("x > 0", "x**2 + y**2 == 3; x*y == 1"),
    "integer equation": ("n == 1 or m == 1", "n >= 1; m >= 1; n*m == 391"),
    "jump": ("floor(x + 1/3) == floor(x + 1/3 + 1e-30)", ""),
    "kink": ("diff(abs(x - 1/3), x) == sign(x - 1/3)", ""),
    "second derivative": ("diff(diff(log(1 + exp(x)), x), x) <= 1/4 - 1e-30", ""),
    "derivative of branches": ("diff(piecewise((x**2/2, x <= 1), x - 1/2), x) >= -100", ""),
    "limit with a parameter": ("limit(sin(c*x)/x, x, 0) != 37", "c > 0"),
    "limit that jumps": ("limit(exp(-(a - 7/3)**2*x), x, oo) == 0", ""),
    "sum with a parameter": ("sum(q**k, k, 0, n) <= 1/(1 - q) - q**n", "n >= 1; 0 < q < 1"),
    "nested sums": ("sum(sum(1/j, j, 1, k), k, 1, n) <= 2*n", "n >= 1"),
    "sum in a hypothesis": ("n >= 12", "n >= 1; sum(1/k, k, 1, n) >= 3"),
    "unit vectors": (
        "dot(w, u)*dot(u, v)*dot(v, w) >= -(1/8 - 1e-9)*norm(w)**2",
        "norm(u) == 1; norm(v) == 1",
    ),
    "vector equation": ("norm(u) <= norm(v) + 1.999*t", "u == v - t*w; t > 0; norm(w) == 2"),
}


@pytest.mark.parametrize("kind", FALSE_CLAIMS)
def test_each_kind_of_counterexample_is_found_and_survives_being_stored(kind):
    false_claim = claim(*FALSE_CLAIMS[kind])
    assert refute(false_claim, witness_from_json(search(false_claim))).claim == false_claim


@pytest.mark.parametrize(
    ("show", "given", "witness"),
    [
        ("1 > 2", "", {}),
        ("x*(exp(x) - 1) <= 2*x**2", "x > 0", {"x": "2"}),
        ("x**2 - 2*x/11 + 1/121 >= 1e-30", "", {"x": "1/11"}),
        ("x*log(x) > -exp(-1)", "x > 0", {"x": "exp(-1)"}),
        ("p**2 + q**2 + r**2 > 1/3", "p + q + r == 1", {"p": "1/3", "q": "1/3", "r": "1/3"}),
        ("x < 1e50", "", {"x": "10**50"}),
        ("sum(1/k, k, 1, n) <= 7", "n >= 1", {"n": "616"}),
    ],
)
def test_the_witness_is_the_simplest(show, given, witness):
    assert search(claim(show, given), most=1) == witness


@pytest.mark.parametrize(
    ("show", "given", "dimension"),
    [
        ("norm(u + v + w)**2 <= 2*(norm(u)**2 + norm(v)**2 + norm(w)**2)", "", 1),
        ("dot(u, v)**2 == norm(u)**2*norm(v)**2", "", 2),
        ("dot(w, u)**2 + dot(w, v)**2 == norm(w)**2", "norm(u) == 1; norm(v) == 1; dot(u, v) == 0", 3),
    ],
)
def test_vectors_are_rational_and_of_the_lowest_dimension(show, given, dimension):
    vectors = witness_from_json(search(claim(show, given), most=1)).values()
    assert all(len(vector) == dimension for vector in vectors)
    assert all(entry.rational is not None for vector in vectors for entry in vector)


def test_a_point_where_the_conclusion_is_undefined_says_so():
    found = find_counterexample(claim("(x**2 - 16)/(x - 4) == x + 4", "x >= 0"), 0, 0)
    assert witness_to_json(found.witness) == {"x": "4"}
    assert "divides by zero" in found.undefined


@pytest.mark.parametrize("effort", range(3))
@pytest.mark.parametrize(
    ("show", "given"),
    [
        (f"{KL} >= 2*(p - q)**2", "0 < p < 1; 0 < q < 1"),
        ("tanh(x) < 1", ""),
        ("diff(atan(x), x) == 1/(1 + x**2)", ""),
        ("dot(u, v) <= norm(u)*norm(v)", ""),
        ("sum(k, k, 1, n) == n*(n + 1)/2", "n >= 0"),
        ("x > 5", "x > 1; x < 0"),
        ("x > 0", "x == 2"),
    ],
)
def test_true_claims_have_none(show, given, effort):
    assert find_counterexample(claim(show, given), effort, 0) is None


def test_a_seed_fixes_the_witness():
    false_claim = claim("sin(x) + sin(sqrt(2)*y) <= 1.9", "x > 50; y > x")
    assert search(false_claim, seed=3) == search(false_claim, seed=3)


def test_low_efforts_load_no_solver_library():
    program = (
        "import sys; from verify.claims import Claim;"
        "from verify.search.counterexamples import find_counterexample;"
        "find_counterexample(Claim.read('dot(u, v) <= norm(u)*norm(v)', vectors='u, v'), 1, 0);"
        "sys.exit(bool({'scipy', 'cvxpy', 'sympy'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0


@pytest.mark.parametrize(
    ("given", "effort"),
    [
        ("0 < a < b; a*b*c == 1", 0),
        ("n > 1000000; x**2 == n", 0),
        ("norm(u) == 1; dot(u, v) == 0; norm(v) > 3", 0),
        ("1 < x < 1 + 1e-30", 1),
        ("x**2 + y**2 == 3; x*y == 1", 1),
    ],
)
def test_models_cover_every_variable_and_meet_the_hypotheses(given, effort):
    satisfiable = claim("log(z) > norm(w)", given)
    require_in_domain(satisfiable, find_model(satisfiable, effort, 0))


@pytest.mark.parametrize("given", ["x > 1; x < 1", "x**2 < 0", "0 < n < 1", "log(-x**2) > 0"])
def test_contradictory_hypotheses_have_no_model(given):
    assert find_model(claim("x > 0", given), 1, 0) is None


@pytest.mark.parametrize(
    ("show", "given", "words"),
    [
        ("x**2 + 3 >= 0", "x >= 1", "the smallest slack was 4, at x = 1."),
        ("norm(u) + 1 > 0", "", "the smallest slack was 1, at u = (0)."),
        ("x <= 1", "0 <= x <= 3", "fails by 2 at x = 3, which is not confirmed"),
        ("x > 0", "x > 1; x < 0", "None of 20,000 sampled points met the hypotheses"),
        ("sin(x)**2 + cos(x)**2 == 1", "", "at none could floating point tell the two sides apart"),
        ("limit(a*x, x, 0) == 0", "", "cannot evaluate"),
    ],
)
def test_evidence_says_what_sampling_showed(show, given, words):
    assert words in evidence(claim(show, given), 0)


def test_a_squared_root_that_carries_the_variable_is_solved_for_it():
    x = parse("x")
    found = solutions(parse("sqrt(x)**2 + 3*(-sqrt(x))**2 - y"), x)
    assert found and all(x not in root.variables for root in found)


def test_a_delicate_term_under_a_sum_is_no_lure():
    claim = Claim.read("sum(cos(k)**2, k, 1, n) <= n", ["n >= 1"], integers="n")
    target = Target(claim, Setting(thorough=True, lures=3))
    assert np.isfinite(target.scores(np.array([[3.0]]))).all()


@pytest.mark.parametrize("name", ["erf", "gamma", "factorial", "lambertw"])
def test_a_long_array_gets_the_values_of_a_short_one(name):
    points = np.array([-2, -0.4, -0.25, 0, 0.5, 1, 7, 200, np.nan])
    with np.errstate(all="ignore"):
        short, long = OPERATIONS[name](points), OPERATIONS[name](np.tile(points, 500))
    np.testing.assert_allclose(long[: len(points)], short, rtol=1e-13)
