"""Abstract functions inside Iterates."""

from verify import AnyPoint, Iterates, Lemma

POTENTIAL = "t*(f(x) - f(xs)) + L*norm(x - xs)^2/2 <= L*norm(x0 - xs)^2/2"


def descent(show, moves="x - grad(f, x)/L", invariant=POTENTIAL, vectors="", **properties):
    lemma = Lemma("Descent", vectors=vectors)
    lemma.function("f", smooth="L", **properties)
    run = Iterates("x", start="x0", moves=moves, time="t", invariant=invariant)
    return lemma.statement("Rate", show, form=run)


def test_the_rate_of_descent_is_proved_for_every_t(settle):
    check = descent(
        "2*t*(f(x) - f(xs)) <= L*norm(x0 - xs)^2", vectors="x, x0, xs", convex=True, minimiser="xs"
    )
    assert settle(check).verdict == "proved"


def test_a_value_moves_with_its_point(settle):
    assert settle(descent("f(x) <= f(x0)", invariant="f(x) <= f(x0)")).verdict == "proved"
    assert settle(descent("f(x) == f(x0)", invariant="f(x) == f(x0)")).verdict == "refuted"


def test_every_move_must_keep_the_invariant(settle):
    moves = ["x - grad(f, x)/L", "x + grad(f, x)/L"]
    result = settle(descent("f(x) <= f(x0)", moves, "f(x) <= f(x0)"))
    assert result.verdict == "refuted"
    assert "The statement itself is false" in result.message


def test_a_move_may_choose_a_point(settle):
    assert settle(descent("f(x) <= f(x0)", AnyPoint("y", to="y*x"), "f(x) <= f(x0)")).verdict == "refuted"


def test_a_declared_vector_need_not_occur_beside_its_capital(settle):
    assert settle(Lemma("Sorts", vectors="g").step("Square", "G^2 >= 0")).verdict == "proved"
