"""Abstract functions and expectations. Each tight bound is proved, and refuted once improved by 1e-6."""

import pytest

from verify.lemmas import Lemma, LemmaError

tight = pytest.mark.parametrize(("factor", "verdict"), [("1", "proved"), ("(1 - 1e-6)", "refuted")])


def method(update, steps, given=(), **properties):
    lemma = Lemma("", given=given, vectors="x0, xs, y")
    lemma.function("f", **properties)
    lemma.let({"next(x)": update} | {f"x{n + 1}": f"next(x{n})" for n in range(steps)})
    return lemma


@tight
def test_a_descent_step_comes_nearer_to_any_better_point(settle, factor, verdict):
    lemma = method("x - eta*grad(f, x)", 1, "0 < eta <= 1/L", convex=True, smooth="L")
    show = f"norm(x1 - y)^2 <= {factor}*norm(x0 - y)^2 + 2*eta*(f(y) - f(x1))"
    assert settle(lemma.statement("", show)).verdict == verdict


@tight
@pytest.mark.parametrize("given", ["0 < mu < L", "0 < mu <= L"])
def test_contraction_with_symbolic_constants(settle, given, factor, verdict):
    lemma = method("x - 2/(L + mu)*grad(f, x)", 1, given, strongly_convex="mu", smooth="L")
    show = f"norm(x1 - next(y))^2 <= {factor}*((L - mu)/(L + mu))^2*norm(x0 - y)^2"
    assert settle(lemma.statement("", show)).verdict == verdict


@tight
@pytest.mark.parametrize("n", [1, 2, 3, 5])
def test_gradient_descent(settle, n, factor, verdict):
    lemma = method("x - grad(f, x)/L", n, "norm(x0 - xs)^2 <= R^2", convex=True, smooth="L", minimiser="xs")
    assert settle(lemma.statement("", f"f(x{n}) - f(xs) <= {factor}*L*R^2/{4 * n + 2}")).verdict == verdict


@tight
@pytest.mark.parametrize("n", [1, 2, 3])
def test_proximal_point(settle, n, factor, verdict):
    lemma = method("prox(f, x, gamma)", n, "gamma > 0", convex=True, minimiser="xs")
    show = f"f(x{n}) - f(xs) <= {factor}*norm(x0 - xs)^2/({4 * n}*gamma)"
    assert settle(lemma.statement("", show)).verdict == verdict


@pytest.mark.parametrize(
    ("properties", "show", "verdict"),
    [
        ({"smooth": "L"}, "f(x1) <= f(x0) - norm(grad(f, x0))^2/(2*L)", "proved"),
        ({"smooth": "L"}, "f(y) >= f(x0) + dot(grad(f, x0), y - x0)", "refuted"),
        ({"smooth": "L", "minimiser": "xs"}, "norm(grad(f, y))^2 <= 2*L*(f(y) - f(xs))", "proved"),
        ({"smooth": 1, "lipschitz": 1}, "abs(f(y) - f(x0)) <= norm(y - x0)", "proved"),
        ({"convex": True}, "2*f((x0 + y)/2) <= f(x0) + f(y)", "proved"),
        ({"convex": True, "minimiser": "xs"}, "subgrad(f, xs) == 0", "refuted"),
        ({"convex": True, "lipschitz": "G"}, "norm(subgrad(f, y)) <= G", "proved"),
        ({"strongly_convex": "mu", "smooth": "L"}, "mu < L", "refuted"),
        ({"strongly_convex": 1, "smooth": 1}, "f(a) == f(b) + grad(f, b)*(a - b) + (a - b)^2/2", "proved"),
        ({}, "f(a + b) == f(b + a)", "proved"),
        ({}, "f(a) == f(b)", "refuted"),
        ({}, "f(a) == f_0", "refuted"),
    ],
)
def test_classes(settle, properties, show, verdict):
    assert settle(method("x - grad(f, x)/L", 1, **properties).statement("", show)).verdict == verdict


def test_the_record_reads_in_terms_of_the_function(settle):
    result = settle(method("x", 0, convex=True).statement("", "f(y) >= 0"))
    assert (result.claim.given, result.claim.show) == (("convex(f)",), "f(y) >= 0")
    assert set(result.witness) == {"f", "y"}


@pytest.mark.parametrize(
    ("show", "cause"),
    [
        ("diff(f(t), t) == 0", "is false"),
        ("sum(f(k*y), k, 1, 2) == 2*f(y)", "is false"),
        ("f(y/a) > 0", "is false"),
        ("f(prox(f, y, a)) <= f(y)", "a step > 0"),
        ("grad(f, y) == 0", "is false"),
    ],
)
def test_a_function_may_stand_under_binders_and_where_it_is_undefined(settle, show, cause):
    result = settle(method("x", 0, convex=True).statement("", show))
    assert result.verdict == "refuted"
    assert cause in result.message


def test_a_function_has_one_sort_of_argument(settle):
    with pytest.raises(LemmaError, match="vector"):
        settle(method("x", 0, convex=True).statement("", "f(y) >= f(1)"))


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("expect(norm(g - expect(g))^2) == expect(norm(g)^2) - norm(expect(g))^2", "proved"),
        ("expect(spread(g)) == p*(1 - p)*norm(g1 - g2)^2", "proved"),
        ("expect(s*dot(g, g1)) == 0", "proved"),
        ("expect(s*t) == -1", "proved"),
        ("expect(h(g1)) == (f1(g1) + f2(g1))/2", "proved"),
        ("expect(norm(g)^2) <= norm(expect(g))^2", "refuted"),
    ],
)
def test_expectation(settle, show, verdict):
    lemma = Lemma("", vectors="g1, g2")
    lemma.function("f1")
    lemma.function("f2")
    lemma.random(["p", "1 - p"], g=["g1", "g2"])
    lemma.random(s=[1, -1], t=[-1, 1], h=["f1", "f2"])
    lemma.let({"spread(z)": "expect(norm(z - expect(z))^2)"})
    assert settle(lemma.statement("", show)).verdict == verdict


@pytest.mark.parametrize(
    ("weights", "show", "cause"), [(None, "s > 0", "is random"), ([1, 1], "expect(s) > 0", "add up")]
)
def test_bad_distributions(settle, weights, show, cause):
    lemma = Lemma("")
    lemma.random(weights, s=[1, 2])
    with pytest.raises(LemmaError, match=cause):
        settle(lemma.statement("", show))
