"""The forms on results of "continual learning with homogeneous models": a squared model and two tasks."""

import pytest

from verify.lemmas import AnyPoint, Constants, Exists, Iterates, Lemma, LemmaError, Minimiser


def test_every_nearest_point_outside_an_ellipse(settle):
    nearest = Minimiser("x, y", "x^2 + y^2", subject_to="a*x^2 + b*y^2 >= 1", competitors="(0, 1/sqrt(b))")
    lemma = Lemma("", given="b > a > 0")
    assert settle(lemma.statement("", "x == 0 and y^2 == 1/b", form=nearest)).verdict == "proved"
    false = settle(lemma.statement("", "y > 0", form=nearest))
    assert false.verdict == "refuted" or "'The conclusion follows' is false" in false.message


def test_every_projection_onto_the_second_task(settle):
    lemma = Lemma("", given=["b > 0", "c > a > 0"])
    lemma.let(w="(x, y, z)")
    nearest = Minimiser(
        "w",
        "norm(w - (0, 1/sqrt(b), 0))^2",
        subject_to="a*x^2 - c*y^2 + c*z^2 >= 1",
        competitors="(0, 1/(2*sqrt(b)), sqrt(1/(4*b) + 1/c))",
    )
    show = ["x == 0", "y == 1/(2*sqrt(b))", "z^2 == 1/(4*b) + 1/c"]
    assert settle(lemma.statement("", show, form=nearest)).verdict == "proved"


def test_a_projection_keeps_the_first_coordinate_at_zero(settle):
    lemma = Lemma("", given="b > a > 0")
    lemma.let(w="(x, y, z)", r="sqrt(a*x^2/b + y^2)")
    nearest = Minimiser(
        "w",
        "norm(w - (0, y0, z0))^2",
        subject_to="a*x^2 + b*y^2 - b*z^2 >= 1",
        competitors={"y0 >= 0": "(0, r, z)", "y0 < 0": "(0, -r, z)"},
    )
    assert settle(lemma.statement("", "x == 0", form=nearest)).verdict == "proved"


@pytest.mark.parametrize(("since", "verdict"), [(1, "proved"), (0, "refuted")])
def test_forgetting_stays_large_after_every_step(settle, since, verdict):
    lemma = Lemma("", given="0 < eps < 1/100")
    lemma.let(a1="1/9 + eps", b="1 - eps", a2="1/9 - eps", c="1 + eps")
    lemma.let(
        w="(u1, u2, v1, v2)", p="(p1, p2, q1, q2)", r="sqrt(a1*p1^2/b + p2^2)", s="sqrt(a2*p1^2/c + q2^2)"
    )
    lemma.let({"f((u1, u2, v1, v2), (x1, x2))": "x1*(u1^2 - v1^2) + x2*(u2^2 - v2^2)"})
    moves = [
        Minimiser("p", "norm(p - w)^2", subject_to=f"f(p, {sample}) >= 1", competitors=competitors)
        for sample, competitors in [
            ("(a1, b)", {"u2 >= 0": "(0, r, 0, q2)", "u2 < 0": "(0, -r, 0, q2)"}),
            ("(a2, -c)", {"v2 >= 0": "(0, p2, 0, s)", "v2 < 0": "(0, p2, 0, -s)"}),
        ]
    ]
    run = Iterates("w", start="(0, 0, 0, 0)", moves=moves, invariant="u1 == 0 and v1 == 0", since=since)
    result = settle(lemma.statement("", "max(1 - f(w, (a1, b)), 1 - f(w, (a2, -c))) >= 1.5", form=run))
    assert result.verdict == verdict, result.message
    assert ("the iterates exist" in result.trusts) == (verdict == "proved")


def test_explicit_moves_need_no_trust_and_may_use_the_time(settle):
    run = Iterates("x", start="1", moves="x/(1 + x)", invariant="x == 1/(t + 1)", time="t", since=1)
    result = settle(Lemma("").statement("", "x < 1/t", form=run))
    assert result.verdict == "proved"
    assert "the iterates exist" not in result.trusts


def test_a_move_that_cannot_be_made_proves_nothing(settle):
    run = Iterates("x", start="1", moves=AnyPoint("y", ["y > x", "y < x"]), invariant="x > 0", since=1)
    assert "contradict" in settle(Lemma("").statement("", "x < 0", form=run)).message


def test_a_constant_that_exists_cannot_depend_on_the_point(settle):
    lemma = Lemma("", given="R > 0")
    form = Exists("C", "R", every="x", where="0 <= x <= R")
    assert settle(lemma.statement("", "x^2 <= C*x", form=form)).verdict == "proved"
    with pytest.raises(LemmaError, match="x cannot occur"):
        settle(lemma.statement("", "x^2 <= C*x", form=Exists("C", "x", every="x")))


def test_no_constants_make_two_tangent_sets_linearly_regular(settle):
    form = Constants(
        "kappa, delta",
        subject_to=["kappa > 0", "delta > 0"],
        example="(1, 1)",
        counterexample={"w": "(min(delta, 1/(2*kappa)), 0)"},
    )
    lemma = Lemma("")
    lemma.let(w="(x, y)")
    show = "norm(w) <= kappa*max(x^2 - y, y)"
    assert settle(lemma.statement("", show, given="norm(w) <= delta", form=form)).verdict == "refuted"
