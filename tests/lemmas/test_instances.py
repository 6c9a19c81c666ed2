import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
import scipy.sparse
from flint import arb

from verify.lemmas import Lemma, LemmaError, compare, converges, from_solver

NAN, GRID = float("nan"), np.linspace(1, 2, 1000)


def as_check(test, *show, **options):
    return Lemma("").statement("", *show, **options)(test)


@pytest.mark.parametrize(
    ("make", "outcome"),
    [
        (lambda: compare(0.1 + 0.2, "<=", 0.3), "tested"),
        (lambda: compare(0.3 + 1e-9, "<=", 0.3), "failed"),
        (lambda: compare(1e-30, "<=", 0), "failed"),
        (lambda: compare(1.0, "<", 1.0), "failed"),
        (lambda: compare(1 + Fraction(1, 10**200), "<=", 1), "failed"),
        (lambda: compare(Fraction(1, 3), "==", Fraction(1, 3)), "tested"),
        (lambda: compare(mpmath.sqrt(2) ** 2, "==", 2), "tested"),
        (lambda: compare(2 + mpmath.mpf("1e-30"), "==", 2), "failed"),
        (lambda: compare(mpmath.exp(-(10**12)), "<=", 2 * mpmath.exp(-(10**12))), "tested"),
        (lambda: compare(arb(2).sqrt() ** 2, "==", 2), "tested"),
        (lambda: compare(arb(1, 1), "<=", 1.5), "too wide"),
        (lambda: compare(from_solver(1 + 1e-7), "==", 1), "tested"),
        (lambda: compare(from_solver(1 + 1e-3), "==", 1), "failed"),
        (lambda: compare([1.0, 1e-17], "==", [1, 0]), "tested"),
        (lambda: compare(np.cosh(30 * GRID - 30), "==", np.exp(30 * GRID - 30) / 2), "failed"),
        (lambda: compare([1e20, 1.0], "==", [1e20, 1.5]), "vectors=True"),
        (lambda: compare([1e20, 1.0], "==", [1e20, 0]), "failed"),
        (lambda: compare([1.0, 1e-20], "==", [1.0, 2e-20]), "failed"),
        (lambda: compare([1.0, 1e-20], "==", [1.0, 2e-20], vectors=True), "tested"),
        (lambda: compare([[1e20, 0], [1.0, 0]], "==", [[1e20, 0], [1.5, 0]], vectors=True), "failed"),
        (lambda: compare([mpmath.mpf(10) ** 400, 1], "==", [mpmath.mpf(10) ** 400, mpmath.mpf(2)]), "failed"),
        (lambda: compare(from_solver([1e9, 1.0]), "==", [1e9, 2]), "failed"),
        (lambda: compare(from_solver([1.0, 1e-8]), "==", [1, 1e-17]), "tested"),
        (lambda: compare(np.r_[1e-17, GRID, 1.0], "==", np.r_[0, GRID, 1 + 1e-9]), "failed"),
        (lambda: compare(scipy.sparse.eye(9), "==", np.eye(9)), "tested"),
        (lambda: compare(scipy.sparse.eye(9), "==", 2 * np.eye(9)), "failed"),
        (lambda: compare(NAN, "<=", 1), "not finite"),
        (lambda: compare(mpmath.nan, "==", mpmath.nan), "not finite"),
        (lambda: compare(1, "<=", math.inf), "not finite"),
        (lambda: compare(GRID, "<=", GRID**2), "tested"),
        (lambda: compare(GRID, "<=", 1.999), "failed"),
        (lambda: compare(np.where(GRID[500] == GRID, NAN, GRID), "<=", 2), "not finite"),
        (lambda: compare(GRID, "<=", 1.5, given=GRID <= 1.5), "tested"),
        (lambda: compare(GRID, "<=", 1.5, given=GRID > 3), "No instance met"),
        (lambda: compare(1, "<=", 10**6), "control was accepted"),
        (lambda: compare(-1, "<=", 1), "control was accepted"),
    ],
)
def test_one_comparison(settle, make, outcome):
    result = settle(as_check(lambda: [make()]))
    assert result.verdict == ("tested" if outcome == "tested" else "undecided"), result.message
    assert outcome == "tested" or outcome in result.message


def test_the_report_says_how_sharp_the_test_is(settle):
    trial = settle(as_check(lambda: (compare(n, "<=", 4 * n, given=n > 0) for n in range(5)))).trial
    assert (trial.instances, trial.skipped) == (4, 1)
    assert trial.smallest_slack == "0.75 of the larger side"
    assert trial.smallest_rejected == "the bound tightened by a factor of 1 + 3"


def test_a_sharp_comparison_does_not_cover_for_an_empty_one(settle):
    def test():
        yield compare(1, "<=", 1)
        yield compare(1, "<=", 10**9)

    assert "control was accepted" in settle(as_check(test)).message
    assert "no comparison" in settle(as_check(lambda rng: [])).message


def test_instances_follow_the_seed(settle):
    check = as_check(lambda rng: [compare(rng.uniform(), "<=", 1)])
    assert settle(check, 1).trial == settle(check, 1).trial != settle(check, 2).trial


@pytest.mark.parametrize(("show", "verdict"), [("x^2 >= x", "refuted"), ("x^2 >= x - 1", "undecided")])
def test_only_the_kernel_turns_a_failure_into_a_refutation(settle, show, verdict):
    assert settle(as_check(lambda: [compare(0.25, ">=", 0.5, at={"x": 0.5})], show)).verdict == verdict


@pytest.mark.parametrize(
    ("show", "given", "at", "verdict", "words"),
    [
        ("x^2 > 2*x^2", "x >= 1", {"x": 3}, "refuted", "is false"),
        ("x^2 < 2*x^2", "x >= 1", {"x": 3, "data": object()}, "tested", "at 1 of"),
        ("x^2 < 2*x^2", "x >= 1", None, "undecided", "give each of x a value"),
        ("x^2 > 2*x^2", "x >= 1", {"x": 0}, "undecided", "no instance met the hypothesis x >= 1"),
        ("x < 5", (), {"x": NAN}, "undecided", "never evaluated"),
        ("x*y < 2", (), {"x": np.arange(3.0), "y": 0.5}, "tested", "at 3 of"),
        ("x*y < 1", (), {"x": np.arange(3.0), "y": 0.5}, "refuted", "is false"),
        ("1/x > 0", (), {"x": 0}, "refuted", "divides by zero"),
        ("atan(x) + atan(1/x) == pi/2", (), {"x": mpmath.sqrt(2)}, "tested", "at 1 of"),
        ("dot(u, v) <= 1", "norm(u) == 1", {"u": np.ones(2) / 2**0.5, "v": np.eye(2)}, "tested", "at 2 of"),
        ("dot(u, v) <= 0", "norm(u) == 1", {"u": np.ones(2) / 2**0.5, "v": [1, 0]}, "undecided", "fails at"),
        ("pi < 3", (), None, "refuted", "is false"),
    ],
)
def test_a_test_evaluates_its_own_show(settle, show, given, at, verdict, words):
    sorts = {"vectors": "u v"} if "dot" in show else {}
    result = settle(as_check(lambda: [compare(1, "<=", 1, at=at)], show, given=given, **sorts))
    assert result.verdict == verdict and words in result.message, result.message


def false_bound():
    yield compare(2, "<=", 1)


def test_a_comparison_that_is_never_yielded_is_noticed(settle):
    def comparison():
        yield compare(1, "<=", 1)
        compare(2, "<=", 1)

    def limit():
        converges(range(5), 0, range(5))
        yield compare(1, "<=", 1)

    def helper():
        false_bound()
        yield compare(1, "<=", 1)

    for test, line in ((comparison, 2), (limit, 1), (helper, 1)):
        message = settle(as_check(test)).message
        assert f"line {test.__code__.co_firstlineno + line} " in message and "never" in message


@pytest.mark.parametrize(
    "test",
    [
        lambda: [True],
        lambda: None,
        lambda: [compare(True, "==", True)],
        lambda: [compare(1, "!=", 2)],
        lambda: [compare([1], "<=", [1], vectors=True)],
        lambda: [compare([1, 2], "<=", [[1], [2]])],
        lambda: [converges([1] * 5, 1, [1, 0.99, 0.98, 0.97, 0.96])],
    ],
)
def test_misuse(settle, test):
    with pytest.raises(LemmaError):
        settle(as_check(test))


LOGS = np.log(10.0) * np.array([3, 10, 30, 100, 300, 1000, 3000])


@pytest.mark.parametrize(
    ("errors", "limit", "outcome"),
    [
        (0.2 / LOGS, 1, "tested"),
        (0 * LOGS, 1, "tested"),
        (0.2 / LOGS, 1.001, "does not fall"),
        (0.2 / np.sqrt(LOGS), 1, "does not fall"),
        (1e4 / LOGS, 1, "control was accepted"),
        (NAN * LOGS, 1, "not finite"),
    ],
)
def test_limits(settle, errors, limit, outcome):
    result = settle(as_check(lambda: [converges([(1 + e, 0) for e in errors], (limit, 0), 1 / LOGS)]))
    assert result.verdict == ("tested" if outcome == "tested" else "undecided"), result.message
    assert outcome == "tested" or outcome in result.message
    assert result.figures[0].log_y


TIMES = {"even": 1e4 * np.arange(1, 101), "few": 1e4 * np.arange(1, 9), "geometric": np.geomspace(10, 1e6, 8)}


@pytest.mark.parametrize("t", TIMES.values(), ids=TIMES)
@pytest.mark.parametrize(
    ("error", "passes"),
    [
        (lambda t: 1 / t, True),
        (lambda t: 1 / t - 5 / t**2, True),
        (lambda t: t**-1.5, True),
        (lambda t: t**-0.5, False),
        (lambda t: t**-0.95, False),
        (lambda t: np.log(t) / t, False),
        (lambda t: t**-0.9 + 0.01 * (t == t[0]), False),
    ],
)
def test_a_wrong_exponent_is_rejected(settle, t, error, passes):
    result = settle(as_check(lambda: [converges(1 + error(t), 1, 1 / t)]))
    assert (result.verdict == "tested") == passes, result.message
    assert passes or "does not fall like" in result.message


@pytest.mark.parametrize(("power", "verdict"), [(1, "tested"), (0.8, "undecided")])
def test_the_exponent_is_judged_under_noise(settle, power, verdict):
    def test(rng):
        t = TIMES["even"]
        yield converges(rng.uniform(1, 2, len(t)) / t**power, 0, 1 / t)

    assert {settle(as_check(test), seed).verdict for seed in range(5)} == {verdict}
