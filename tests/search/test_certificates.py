from functools import partial
from itertools import permutations

import pytest

from verify.claims import Claim
from verify.kernel import replay
from verify.search.certificates import prove_by_certificate
from verify.search.counterexamples import find_counterexample, find_model

CONVEX = "0"
SMOOTH = "norm({dg})**2/(2*L)"
STRONGLY_CONVEX = SMOOTH + " + mu*L/(2*(L - mu))*norm({dx} - ({dg})/L)**2"
MINIMUM = ("z", "0*z", "fz")


def interpolation(points, curvature):
    """The inequalities between (point, gradient, value) triples that define a class of functions."""
    return [
        f"{fa} >= {fb} + dot({gb}, {a} - ({b})) + " + curvature.format(dx=f"{a} - ({b})", dg=f"{ga} - {gb}")
        for (a, ga, fa), (b, gb, fb) in permutations(points, 2)
    ]


def problem(show, given):
    return Claim.read(show, given, vectors=["x", "y", "z", *(f"g{k}" for k in range(6))])


def gradient_descent(steps, gain):
    points = [("x" + "".join(f" - g{j}/L" for j in range(k)), f"g{k}", f"f{k}") for k in range(steps + 1)]
    given = ["L > 0", "norm(x - z) <= R", *interpolation([MINIMUM, *points], SMOOTH)]
    return problem(f"f{steps} - fz <= (1/{4 * steps + 2} - {gain})*L*R**2", given)


def proximal_point(steps, gain):
    points = [("x" + "".join(f" - h*g{j}" for j in range(k + 1)), f"g{k}", f"f{k}") for k in range(steps)]
    show = f"f{steps - 1} - fz <= (1/{4 * steps} - {gain})*norm(x - z)**2/h"
    return problem(show, ["h > 0", *interpolation([MINIMUM, *points], CONVEX)])


def contraction(step, rate, given, gain):
    points = [("x", "g0", "f0"), ("y", "g1", "f1")]
    show = f"norm(x - {step}*g0 - (y - {step}*g1))**2 <= (({rate})**2 - {gain})*norm(x - y)**2"
    return problem(show, ["0 < mu < L", *given, *interpolation(points, STRONGLY_CONVEX)])


def distance_after_a_step(gain):
    points = [("x", "g0", "f0"), ("x - eta*g0", "g1", "f1"), ("y", "g2", "f2")]
    given = ["eta > 0", "f1 - f0 <= -eta/2*norm(g0)**2", *interpolation(points, CONVEX)]
    return problem(f"norm(x - eta*g0 - y)**2 <= (1 - {gain})*norm(x - y)**2 + 2*eta*(f2 - f1)", given)


def linear_rate_of_values(gain):
    points = [MINIMUM, ("x", "g0", "f0"), ("x - g0/L", "g1", "f1")]
    show = f"f1 - fz <= ((1 - mu/L)**2 - {gain})*(f0 - fz)"
    return problem(show, ["0 < mu < L", *interpolation(points, STRONGLY_CONVEX)])


TIGHT_BOUNDS = {
    **{f"gradient descent, {n} steps": partial(gradient_descent, n) for n in (1, 2, 3, 5)},
    **{f"proximal point, {n} steps": partial(proximal_point, n) for n in (1, 2, 3)},
    "contraction at 1/L": partial(contraction, "1/L", "1 - mu/L", []),
    "contraction at the best step": partial(contraction, "2/(mu + L)", "(L - mu)/(L + mu)", []),
    "contraction at any step": partial(contraction, "eta", "1 - eta*mu", ["0 < eta <= 2/(mu + L)"]),
    "distance after a step": distance_after_a_step,
    "linear rate of values": linear_rate_of_values,
}


def assert_proved(claim):
    theorem = prove_by_certificate(claim)
    assert theorem is not None
    assert replay(claim, theorem.to_json()).claim == claim


@pytest.mark.parametrize("name", TIGHT_BOUNDS)
def test_tight_bounds_are_proved(name):
    assert_proved(TIGHT_BOUNDS[name](gain=0))


@pytest.mark.parametrize("name", TIGHT_BOUNDS)
def test_tight_bounds_cannot_be_improved(name):
    claim = TIGHT_BOUNDS[name](gain="1e-6")
    assert prove_by_certificate(claim) is None
    assert find_counterexample(claim, 2, 0) is not None


def test_interpolation_inequalities_have_a_model_at_first_look():
    assert find_model(gradient_descent(3, 0), 0, 0) is not None


@pytest.mark.parametrize(
    ("show", "given"),
    [
        (
            "dot(g0, x - z) <= (norm(x - z)**2 - norm(y - z)**2)/(2*eta) + eta*norm(g0)**2/2",
            ["eta > 0", "dot(x - eta*g0 - y, z - y) <= 0"],
        ),
        (
            "norm(x - eta*g1)**2 <= norm(x)**2 - (1 - eta**2*L**2)*eta**2*norm(g0)**2",
            ["eta > 0", "L > 0", "dot(g1, x - eta*g0) >= 0", "norm(g1 - g0) <= L*eta*norm(g0)"],
        ),
        (
            "norm(x - mu/L**2*g0)**2 <= (1 - mu**2/L**2)*norm(x)**2",
            ["0 < mu <= L", "dot(g0, x) >= mu*norm(x)**2", "norm(g0) <= L*norm(x)"],
        ),
        ("(1 + t)*norm(x) <= norm(x + g0)", ["t >= 0", "dot(g0, x) >= t*norm(x)**2"]),
        ("norm(y)**2 <= norm(x)**2 + norm(g0)**2", ["2*y + g0 == 2*x - g0", "dot(x, g0) >= 0"]),
        ("2*dot(x, y) < norm(x)**2 + norm(y)**2 + c", ["c > 0"]),
        ("norm(p*x + q*y)**2 <= p*norm(x)**2 + q*norm(y)**2", ["p >= 0", "q >= 0", "p + q == 1"]),
        (
            "2*dot(x, y) <= a*norm(x)**2 + b*norm(y)**2 + 2*dot(x, y)*(1 - c)",
            ["a >= 0", "b >= 0", "c**2 <= a*b"],
        ),
    ],
)
def test_vector_steps_with_symbolic_parameters(show, given):
    assert_proved(problem(show, given))


POSITIVE = ["a > 0", "b > 0", "c > 0"]


@pytest.mark.parametrize(
    ("show", "given"),
    [
        ("a**4 + b**4 + c**4 >= a*b*c*(a + b + c)", []),
        ("(a**2 + b**2 + c**2)**2 >= 3*(a**3*b + b**3*c + c**3*a)", []),
        ("a**4*b**2 + a**2*b**4 + 1 >= 3*a**2*b**2", []),
        ("a**4 + b**4 + 1 > a*b", []),
        ("a*(a - b)*(a - c) + b*(b - a)*(b - c) + c*(c - a)*(c - b) >= 0", POSITIVE),
        ("a/(b + c) + b/(c + a) + c/(a + b) >= 3/2", POSITIVE),
        ("(a*b + b*c + c*a)*(1/(a + b)**2 + 1/(b + c)**2 + 1/(c + a)**2) >= 9/4", POSITIVE),
        ("(1/a - 1)*(1/b - 1)*(1/c - 1) >= 8", [*POSITIVE, "a + b + c == 1"]),
        ("a**2 + b**2 + c**2 >= a + b + c", [*POSITIVE, "a*b*c == 1"]),
        ("1/(a**3*(b + c)) + 1/(b**3*(c + a)) + 1/(c**3*(a + b)) >= 3/2", [*POSITIVE, "a*b*c == 1"]),
        ("a/sqrt(a + b) <= 2*(sqrt(a + b) - sqrt(b))", ["a > 0", "b > 0"]),
    ],
)
def test_sums_of_squares(show, given):
    assert_proved(Claim.read(show, given))


@pytest.mark.parametrize(
    ("show", "given"),
    [
        ("a/(b + c) + b/(c + a) + c/(a + b) >= 3/2 + 1e-12", POSITIVE),
        ("a/(b + c) + b/(c + a) + c/(a + b) > 3/2", POSITIVE),
        ("a**2 + b**2 >= (2 + 1e-30)*a*b", []),
        ("(a - b)**2/c**2 >= 0", []),
        ("norm(x - y)**2/t >= 0", ["t >= 0"]),
        ("dot(x, y)**2 <= norm(x)**4", []),
        ("a == a", []),
        ("a*b >= 1", ["1/c == 0"]),
        ("a**2 + 1 >= 1e400*a", []),
        ("limit(a*t, t, 0) >= 1", []),
        ("(a + b + c + d + 1)**12 + a*b >= 0", []),
    ],
)
def test_what_is_false_undefined_or_out_of_reach_gets_no_proof(show, given):
    assert prove_by_certificate(problem(show, given)) is None
