from fractions import Fraction
from types import SimpleNamespace

import pytest
import sympy

from verify.claims import Claim
from verify.lemmas import Lemma, LemmaError, plot, series


def test_the_record_holds_the_statement_as_written(settle):
    lemma = Lemma("", given="0 < eps < 1")
    lemma.let({"gap(t)": "1/t - 1"}, b="1 - eps", unused="y")
    result = settle(lemma.statement("", "gap(b) > 0"))
    assert (result.verdict, result.claim.show) == ("proved", "gap(b) > 0")
    assert result.claim.let == {"b": "1 - eps", "gap(t)": "1/t - 1"}


@pytest.mark.parametrize(
    ("show", "verdict"),
    [
        ("norm(w)^2 == x^2 + y^2", "proved"),
        ("dot(w, turn(w)) == 0", "proved"),
        ("2*w - (x, 0) == (x, 2*y)", "proved"),
        ("norm(w/2 + (3, 4)) <= norm(w)/2 + 5", "proved"),
        ("w != 0", "refuted"),
        ("w - w == 0", "proved"),
        ("w/x == (1, y/x)", "refuted"),
        ("0*(1/x, 1) == 0", "refuted"),
        ("total(k) == 6*k", "proved"),
        ("slope(2) == 12", "proved"),
        ("square(square(x) + y) == (x^2 + y)^2", "proved"),
    ],
)
def test_tuples_and_parameters(settle, show, verdict):
    lemma = Lemma("")
    lemma.let({"turn((a, b))": "(-b, a)", "total(n)": "sum(n*k, k, 1, 3)", "slope(x)": "diff(x^3, x)"})
    lemma.let({"square(y)": "y^2"}, w=("x", "y"))
    assert settle(lemma.statement("", show)).verdict == verdict


@pytest.mark.parametrize(
    ("definitions", "show", "cause"),
    [
        ({"a": "b", "b": "a"}, "a > 0", "defined in terms of itself"),
        ({"w": "(x, y)"}, "w + (1, 2, 3) == 0", "different lengths"),
        ({"w": "(x, y)"}, "w + 1 == 0", "takes only"),
        ({"w": "(x, y)"}, "w <= w", "takes only"),
        ({"w": "(x, y)"}, "w == 1", "takes only"),
        ({"f(t)": "t"}, "f(1, 2) > 0", "do not fit f"),
        ({"F": "x^2", "g(x)": "F + x"}, "g(1) > 0", "also a parameter"),
        ({"exp": "1"}, "x > 0", "cannot be defined"),
        ({"f(t, t)": "t"}, "x > 0", "distinct names"),
        ({"a": "2x"}, "a > 0", "in the definition of a: an operator is missing"),
        ({"a": float("nan")}, "a > 0", "finite number"),
        ({}, "x + 1", "is a term"),
        ({}, True, "Python evaluated"),
        ({}, [], "'show' is empty"),
        (
            {f"a{n}": f"a{n + 1}*a{n + 1}" for n in range(9)} | {"a9": "+".join("x" * 900)},
            "a0 > 0",
            "more than",
        ),
    ],
)
def test_bad_notation_is_an_error(settle, definitions, show, cause):
    with pytest.raises(LemmaError, match=cause):
        settle(Lemma("").statement("", show, let=definitions))


@pytest.mark.parametrize(
    ("role", "options", "cause"),
    [
        ("statement", {"givn": "x > 0"}, "nearest known one is 'given'"),
        ("statement", {"erratum": True}, "a sentence"),
        ("statement", {"erratum": "No.", "kind": "slip"}, "'kind'"),
        ("statement", {"erratum": "No.", "severity": "fatal"}, "'severity'"),
        ("statement", {"severity": "grave"}, "goes with 'erratum'"),
        ("statement", {"erratum": "No.", "same_as": 3}, "'same_as'"),
        ("statement", {"form": "x"}, "must be Minimiser"),
        ("statement", {"hints": "y > 0"}, "does not occur"),
        ("statement", {"figure": lambda: 3}, "returns plot"),
        ("correction", {"erratum": "No."}, "cannot be an erratum"),
        ("correction", {"repairs": "that one"}, "a check of this lemma"),
    ],
)
def test_bad_arguments_raise_only_when_the_check_runs(settle, role, options, cause):
    check = getattr(Lemma(""), role)("", "x^2 >= 0", **options)
    check.pending()
    with pytest.raises(LemmaError, match=cause):
        settle(check)


def test_a_check_with_nothing_in_it_is_an_error(settle):
    with pytest.raises(LemmaError, match="nothing to check"):
        settle(Lemma("").statement("x > 0"))


def test_sympy_assumptions_are_hypotheses(settle):
    x, n = sympy.Symbol("x", positive=True), sympy.Symbol("n", integer=True)
    result = settle(Lemma("").statement("", lambda: x * n**2 >= x * n))
    assert (result.verdict, result.claim.given, result.claim.integers) == ("proved", ("x > 0",), ("n",))


def test_erratum_with_a_proposed_witness_and_its_correction(settle):
    lemma = Lemma("", vectors="u")
    lemma.let(w="(x, y)")
    witness = {"w": (Fraction(7, 3), 0.1), "u": [1, "sqrt(2)"]}
    false = lemma.step("A", "x + y <= norm(u)", erratum="No.", witness=lambda: witness)
    result = settle(false)
    assert result.witness == {"x": "7/3", "y": "0.1", "u": ["1", "sqrt(2)"]}
    assert (result.erratum_kind, result.exit_code(), result.exit_code(strict=True)) == ("false step", 0, 1)
    assert settle(lemma.correction("A", "0 <= norm(u)", repairs=false)).repairs == false.id != "a-2"


def test_a_lemma_records_its_paper_and_the_weight_of_its_errata():
    lemma = Lemma("", paper="On squares", uses="one", unaffected_by={"one": "Only for x > 1."})
    first = lemma.step("A", "0 > 1", erratum="No.", severity="grave", same_as="one")
    lemma.step("B", "0 > 2", erratum="No.", same_as=first)
    record = lemma.describe("paper.two")
    assert (record.paper, record.unaffected_by) == ("On squares", {"paper.one": "Only for x > 1."})
    assert [(check.severity, check.same_as) for check in record.checks] == [("grave", "one"), (None, "::a")]


def test_a_lemma_with_no_statement_is_undecided_and_leaves_the_exit_code_alone():
    record = Lemma("Remark 1").describe("remark")
    assert (record.is_checked, record.verdict, record.exit_code()) == (False, "undecided", 0)


def test_a_wrong_witness_or_hint_decides_nothing(settle):
    lemma = Lemma("", given="x > 0")
    assert settle(lemma.statement("", "x^3 > 0", witness={"x": -1})).verdict == "proved"
    assert settle(lemma.statement("", "x > 1", hints="x > 2")).verdict == "refuted"


def test_named_assumptions_are_trusted_hypotheses(settle):
    result = settle(Lemma("").statement("", "x > 0", assuming={"Lemma 2": "x > 1", "f is continuous": ()}))
    assert result.verdict == "proved"
    assert result.assumptions == result.trusts[:2] == ("Lemma 2", "f is continuous")


@pytest.mark.parametrize(("claim", "verdict"), [("2*x == x + x", "proved"), ("2*x == x", "undecided")])
@pytest.mark.parametrize("show", [None, "1 < 2"])
def test_a_check_passes_only_with_its_derivation(settle, claim, verdict, show):
    derivation = SimpleNamespace(lines=["Double it."], claims=[Claim.read(claim)])
    result = settle(Lemma("").step("", show, derivation=lambda: derivation))
    assert (result.verdict, result.derivations[0].lines) == (verdict, ("Double it.",))


def test_figures_are_plain_data(settle):
    def figure():
        return plot("Arc", series("set", [0, Fraction(1, 3)], [1, 2], "region"), labels={"w": (0, 1)})

    [drawn] = settle(Lemma("").statement("", "1 < 2", figure=figure)).figures
    assert (drawn.series[0].x, drawn.labels[0].text) == ((0, 0.333333), "w")
    with pytest.raises(LemmaError, match="1 x and 2 y"):
        series("", [1], [1, 2])


def test_uses_are_relative_or_full():
    lemma = Lemma("", uses=["lemma_1", "other.lemma_2"])
    lemma.statement("", "1 < 2")
    assert lemma.describe("paper.theorem").uses == ("paper.lemma_1", "other.lemma_2")
