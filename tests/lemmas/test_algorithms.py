"""`lemma.function` and `Iterates`, with proximal steps, noise and an adversary."""

import pytest

from verify import AnyPoint, Iterates, Lemma

sharp = pytest.mark.parametrize(("factor", "verdict"), [("1", "proved"), ("1/4", "refuted")])


@sharp
def test_proximal_gradient_steps_never_raise_the_objective(settle, factor, verdict):
    lemma = Lemma("", given="0 < eta <= 1/L", vectors="x, x0")
    lemma.function("f", convex=True, smooth="L")
    lemma.function("h", convex=True)
    run = Iterates("x", start="x0", moves=["prox(h, x - eta*grad(f, x), eta)"])
    show = f"f(x) + h(x) - f(x0) - h(x0) <= {factor} - 1"
    assert settle(lemma.statement("", show, form=run)).verdict == verdict


@sharp
def test_an_adversary_perturbs_each_proximal_step(settle, factor, verdict):
    lemma = Lemma("", given=["eta > 0", "d >= 0"], vectors="x, xs, e")
    lemma.function("h", convex=True, minimiser="xs")
    move = AnyPoint("e", "norm(e) <= d", to="prox(h, x + e, eta)")
    run = Iterates("x", start="xs", moves=move, time="t")
    assert settle(lemma.statement("", f"norm(x - xs) <= {factor}*t*d", form=run)).verdict == verdict


@sharp
def test_noise_with_a_finite_law_inside_a_proximal_step(settle, factor, verdict):
    lemma = Lemma("", given="eta > 0", vectors="x, xs, v")
    lemma.function("h", convex=True, minimiser="xs")
    lemma.random(e=["v", "-v"])
    show = f"expect(norm(prox(h, x + e, eta) - xs)^2) <= norm(x - xs)^2 + {factor}*norm(v)^2"
    assert settle(lemma.statement("", show)).verdict == verdict


@sharp
def test_noise_after_an_adversary_has_moved(settle, factor, verdict):
    lemma = Lemma("", given=["eta > 0", "d >= 0"], vectors="x, xs, e, v")
    lemma.function("h", convex=True, minimiser="xs")
    lemma.random(s=[1, -1])
    move = AnyPoint("e", "norm(e) <= d", to="prox(h, (x + xs + e)/2, eta)")
    run = Iterates("x", start="xs", moves=move, invariant="norm(x - xs)^2 <= d^2")
    show = f"expect(norm(prox(h, x + s*v, eta) - xs)^2) <= d^2 + {factor}*norm(v)^2"
    assert settle(lemma.statement("", show, form=run)).verdict == verdict


def test_the_same_run_as_a_sequence(settle):
    steps = "forall(norm(e[t]) <= d and x[t + 1] == prox(h, x[t] + e[t], eta), t, 0, T - 1)"
    lemma = Lemma("", given=["eta > 0", "T >= 0", "x[0] == xs", steps], integers="T", vectors="x, xs, e")
    lemma.function("h", convex=True, minimiser="xs")
    assert settle(lemma.statement("", "norm(x[T] - xs) <= T*d")).verdict == "proved"
