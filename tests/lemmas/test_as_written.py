"""Notation means what it says: nothing is captured, dropped or added on the way to the kernel."""

import pytest
import sympy

from verify import Lemma, LemmaError, Minimiser, compare


def verdict(settle, check):
    try:
        return settle(check).verdict
    except LemmaError:
        return "error"


@pytest.mark.parametrize(
    ("let", "show", "expected"),
    [
        ({"S(m)": "sum(m*k, k, 1, 3)"}, "S(k) == 6*k", "proved"),
        ({"S(m)": "sum(m*k, k, 1, 3)"}, "sum(S(k), k, 1, 2) == 18", "proved"),
        ({"S(m)": "sum(m, k, 1, 3)"}, "S(k) == 6", "error"),
        ({"D(g)": "diff(g, x)"}, "D(x^2) == 0", "error"),
        ({"g": "x^2"}, "diff(g, x) == 2*x", "proved"),
        ({"term": "k^2"}, "sum(term, k, 1, 3) == 14", "proved"),
        ({"term": "k^2"}, "sum(term, k, 1, 3) == 3*k^2", "error"),
        ({"d(z)": "z - y"}, "forall(d(y)^2 == 0, y) and y == y", "not proved"),
        ({"d(z)": "z - y"}, "exists(d(y) == 1, y) and y == y", "not refuted"),
        ({"G[t]": "a[t + 1] - a[t]"}, "G[0] + G(1) == a[2] - a[0]", "proved"),
        ({"gamma(x)": "x + 1"}, "gamma(-3) == -2", "proved"),
        ({}, "x²^3 == x^6", "proved"),
        ({}, "sum(a_t, t, 1, 2) == 2*a_t", "error"),
        ({}, "norm((x, y))^2 >= 2*x*y", "proved"),
    ],
)
def test_definitions_and_binders(settle, let, show, expected):
    found = verdict(settle, Lemma("").statement("", show, let=let))
    assert found != expected[4:] != "error" != found if expected.startswith("not ") else found == expected


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        ("R(w) >= 1", "proved"),
        ("expect(R(g)) == 2", "proved"),
        ("spread(3*g) == 9", "proved"),
        ("variance(g) == 1 and prob(g > 0) == 1/2", "proved"),
        ("expect(diff(l, x)^2) == 4*x^2 + 4", "proved"),
        ("expect(sum(l, x, 1, 3)) == sum(expect(l), x, 1, 3)", "proved"),
        ("risk(0) == risk(5)", "error"),
        ("R(g) > 0", "error"),
    ],
)
def test_a_mean_binds_its_own_draw(settle, show, expected):
    lemma = Lemma("")
    lemma.random(g=[1, -1])
    lemma.random(l=["(x - 1)^2", "(x + 1)^2"])
    lemma.let({"R(w)": "expect((w - g)^2)", "risk(x)": "expect(l)", "spread(z)": "expect(z^2) - expect(z)^2"})
    assert verdict(settle, lemma.statement("", show)) == expected


def test_a_random_argument_is_not_averaged_with_the_definitions_own_noise(settle):
    check = Lemma("", random="Z, W", let={"R(w)": "expect((w - Z)^2)"}).statement("", "R(W) >= 0")
    with pytest.raises(LemmaError, match="its argument is random too"):
        settle(check)


def test_declared_ranges_hold_wherever_their_names_occur(settle):
    lemma = Lemma("")
    lemma.function("f", strongly_convex="mu", smooth="L")
    lemma.random(["p", "1 - p"], g=[1, 0])
    assert settle(lemma.statement("", "0 <= 1 - mu/L <= 1")).verdict == "proved"
    assert settle(lemma.statement("", "p*(1 - p) >= 0")).verdict == "proved"
    assert settle(lemma.statement("", "x^2 >= 0")).claim.given == ()


def test_a_checks_own_definition_replaces_an_abstract_function(settle):
    lemma = Lemma("")
    lemma.function("f", convex=True, smooth="L")
    result = settle(lemma.statement("", "f(x) >= 0", let={"f(z)": "z^2/2"}))
    assert (result.verdict, result.claim.functions, result.claim.given) == ("proved", (), ())


def test_a_hint_adds_no_hypothesis_and_no_sort(settle):
    x, n = sympy.Symbol("x", positive=True), sympy.Symbol("n", integer=True)
    lemma = Lemma("", let={"square": x**2})
    assert settle(lemma.statement("", "x + 1/x >= 2", hints=[x**2 + 1 >= 2 * x])).verdict == "refuted"
    assert settle(lemma.statement("", "x >= 0", hints=["square >= 0"])).verdict == "refuted"
    assert settle(lemma.statement("", "n^2 >= n", hints=[n**2 + 1 >= 2 * n])).verdict == "refuted"


def test_a_sympy_sum_over_a_reversed_range_keeps_sympys_value(settle):
    k = sympy.Symbol("k", integer=True)
    assert settle(Lemma("").statement("", sympy.Eq(sympy.Sum(k, (k, 1, -3)), 3))).verdict == "proved"


@pytest.mark.parametrize(
    ("show", "given", "expected"),
    [
        ("log(x) <= C*x", "x > 0", "proved"),
        ("x^2 + x <= O(x)", "0 <= x <= 5", "proved"),
        ("C*x <= sin(x)", "0 <= x <= 1", "proved"),
        ("x^2 <= C*x", "x >= 0", "refuted"),
        ("log(1/x) <= O(1)", "0 < x <= 1", "refuted"),
        ("O(x) <= x", "x > 0", "error"),
    ],
)
def test_constants(settle, show, given, expected):
    constants = "C" if "C" in show else ()
    assert verdict(settle, Lemma("").statement("", show, given=given, constants=constants)) == expected


@pytest.mark.parametrize(
    ("show", "options"),
    [
        (r"n^2 \ge n", {}),
        (r"\eta \ge 0", {}),
        ("$b + 1 > 0$", {"let": {"b": "x^2"}}),
        ("b >= 0", {"let": {"b": r"\frac{\eta}{2}"}}),
        ("x >= 0", {"given": r"x \ge \eta"}),
        (r"\mathbb{E}[X] = 0", {}),
        (r"2 f(0) \le f(1) + f(-1)", {}),
    ],
)
def test_latex_sees_the_notation_of_its_lemma(settle, show, options):
    lemma = Lemma("", integers="n", let={"eta": "y^2", "unused": "z"})
    lemma.function("f", convex=True)
    lemma.random(X=[1, -1])
    result = settle(lemma.statement("", show, **options))
    assert result.verdict == "proved"
    assert "unused" not in result.claim.let


@pytest.mark.parametrize(("shared", "own"), [({"vectors": "x"}, {}), ({}, {"vectors": "x"})])
def test_a_definition_that_stands_for_a_function_keeps_the_sort_of_its_parameter(settle, shared, own):
    lemma = Lemma("", let={"F(x)": "norm(x)^2"}, **shared)
    assert settle(lemma.statement("", "convex(F)", **own)).claim.vectors == ("x",)


@pytest.mark.parametrize("show", ["2*x^2 <= C*x^2", "2*x^2 <= O(x^2)"])
def test_one_value_of_a_constant_refutes_nothing(settle, show):
    @Lemma("", constants="C").statement("", show)
    def check():
        yield compare(1, "<=", 2, at={"x": 1, "C": 1})

    with pytest.raises(LemmaError, match="does not go with constants"):
        settle(check)


def test_a_form_does_not_go_with_constants(settle):
    check = Lemma("").statement("", "abs(w) <= O(abs(a))", form=Minimiser("w", "(w - a)^2"))
    with pytest.raises(LemmaError, match="Minimiser does not go with constants"):
        settle(check)


@pytest.mark.parametrize(("slope", "expected"), [(1, "proved"), (0, "refuted")])
def test_a_sympy_implication_needs_its_conclusion_only_under_its_premise(settle, slope, expected):
    x = sympy.Symbol("x", real=True)
    check = Lemma("").statement("", sympy.Implies(x > 0, sympy.log(x) <= slope * x))
    assert settle(check).verdict == expected


def test_a_name_that_python_respells_is_not_taken_for_a_free_variable(settle):
    lemma = Lemma("")
    lemma.let(ϵ="x^2")
    with pytest.raises(LemmaError, match="use one spelling"):
        settle(lemma.statement("", "ϵ >= 0"))
