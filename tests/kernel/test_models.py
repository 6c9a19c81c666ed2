"""The kernel confirms a model of each kind, and rejects it with one part wrong."""

import json
import time

import numpy as np
import pytest

from verify.claims import Statement
from verify.kernel import Rejected, refute
from verify.kernel.witness import witness_from_json
from verify.search.engine import Search

HALVES, QUARTERS = {"the probabilities": ["1/2"] * 2}, {"the probabilities": ["1/4"] * 4}


def outcomes(*values):
    return {"outcomes": list(values)}


def ends(rest, *first):
    return {"at": "t", "is": rest, **{str(t): value for t, value in enumerate(first)}}


def formula(body):
    return {"of": "x", "is": body}


#: A claim, a counterexample, and changes each of which makes it none.
CASES = {
    "table": (
        {
            "integers": ["T"],
            "given": ["forall(a[t + 1] == 2*a[t], t, 0, T - 1)"],
            "show": "sum(a[t], t, 0, T) <= 6",
        },
        {"T": "2", "a": {"0": "1", "1": "2", "2": "4"}},
        [
            {"T": "1"},
            {"T": "5/2"},
            {"a": {"0": "1", "1": "2", "2": "5"}},
            {"a": {"0": "1", "1": "2"}},
            {"a": "4"},
        ],
    ),
    "formula for a sequence": (
        {"given": ["forall(0 <= a[t] <= 1, t, 0, oo)"], "show": "a[0] <= a[1]"},
        {"a": {"at": "t", "is": "1/(t + 1)"}},
        [{"a": {"at": "t", "is": "1 - t/100"}}, {"a": {"0": "1", "1": "0"}}, {"a": {"at": "t", "is": "1/t"}}],
    ),
    "event with no end": (
        {
            "random": ["X"],
            "given": ["forall(expect(X[t]) <= 1/2, t, 0, oo)"],
            "show": "prob(exists(X[t] >= 1, t, 0, oo)) < 1",
        },
        HALVES | {"X": outcomes(ends("0", "1", "0"), ends("0", "0", "1"))},
        [
            {"X": outcomes(ends("0", "1", "0"), ends("0", "0", "0"))},
            {"X": outcomes(ends("0", "1", "1"), ends("0", "0", "1"))},
            {"X": outcomes(ends("2", "1", "0"), ends("0", "0", "1"))},
            {"X": outcomes(ends("0", "1", "0"), ends("3/t", "0", "1"))},
        ],
    ),
    "recurrence with no end": (
        {"given": ["forall(a[t + 1] == a[t] - c, t, 0, oo)"], "show": "a[1] >= a[0]"},
        {"c": "1", "a": {"0": "1", "1": "0"}},
        [{"c": "2"}],
    ),
    "formula for a function": (
        {"functions": ["f"], "given": ["convex(f)", "smooth(f, 2)"], "show": "f(1) <= f(0) + grad(f, 0)"},
        {"f": formula("x**2")},
        [{"f": formula(body)} for body in ("2*x**2", "x**2 - x**4/100", "abs(x)", "x", "x**2 + y")],
    ),
    "second derivatives": (
        {"functions": ["f"], "vectors": ["x"], "given": ["convex(f)"], "show": "f(2*x) <= 2*f(x)"},
        {"x": ["2", "0"], "f": {"of": ["u", "v"], "is": "exp(u) + v**4"}},
        [{"f": {"of": ["u", "v"], "is": body}} for body in ("u**2 + v**2 + 3*u*v", "u**2 - abs(v)", "u**3")],
    ),
    "table for a function": (
        {"functions": ["f"], "given": ["convex(f)", "smooth(f, 2)"], "show": "f(1) <= f(0) + grad(f, 0)"},
        {
            "f": (
                ROWS := {
                    "points": ["0", "1"],
                    "values": ["0", "1"],
                    "slopes": ["0", "2"],
                    "strongly_convex": "0",
                    "smooth": "2",
                }
            )
        },
        [
            {"f": ROWS | {"values": ["0", "1/2"]}},
            {"f": ROWS | {"smooth": "3"}},
            {"f": ROWS | {"points": ["0", "2"], "values": ["0", "2"]}},
            {"f": {key: part for key, part in ROWS.items() if key != "strongly_convex"}},
        ],
    ),
    "set": (
        {"sets": ["K"], "vectors": ["x"], "given": ["0*x in K"], "show": "project(K, x) == x"},
        {"x": ["2"], "K": {"from": ["0"], "to": ["1"]}},
        [{"x": ["1"]}, {"K": {"from": ["1/2"], "to": ["1"]}}, {"K": {"from": ["0"], "to": ["-1"]}}],
    ),
    "half-space": (
        {"sets": ["K"], "vectors": ["x"], "given": ["0*x in K"], "show": "entry(project(K, x), 2) > -1"},
        {"x": ["2", "0"], "K": {"normal": ["1", "1"], "level": "0"}},
        [
            {"K": {"normal": ["1", "1"], "level": "1/10"}},
            {"K": {"normal": ["1", "1"], "level": "-1"}},
            {"K": {"normal": ["0", "0"], "level": "0"}},
        ],
    ),
    "matrices": (
        {"matrices": ["A", "B"], "given": ["psd(A)", "A <= B"], "show": "A**2 <= B**2"},
        {"A": [["1", "1"], ["1", "1"]], "B": [["2", "1"], ["1", "1"]]},
        [
            {"A": [["0", "0"], ["0", "-1"]]},
            {"A": [["1", "0"], ["1", "1"]]},
            {"A": [["1"]]},
            {"B": [["2", "2"], ["2", "2"]]},
        ],
    ),
    "outcomes": (
        {"random": ["X"], "given": ["expect(X) == 0"], "show": "expect(X**2) <= 0"},
        HALVES | {"X": outcomes("1", "-1")},
        [
            {"the probabilities": ["1", "1"]},
            {"the probabilities": ["2", "-1"], "X": outcomes("1", "2")},
            {"the probabilities": ["1/3", "2/3"]},
            {"X": outcomes("1", "-1", "0")},
        ],
    ),
    "independence": (
        {"random": ["X", "Y"], "given": ["independent(X, Y)"], "show": "expect(X*Y) == 0"},
        QUARTERS | {"X": outcomes(*"0011"), "Y": outcomes(*"0101")},
        [{"Y": outcomes(*"0011")}, {"the probabilities": ["1/3", "1/6", "1/6", "1/3"]}],
    ),
    "history": (
        {"random": ["X"], "given": ["known(X, 1)", "expect_at(X, 0) == 0"], "show": "X == 0"},
        HALVES | {"X": outcomes("1", "-1"), "the history": {"1": ["0", "1"]}},
        [{"the history": {time: ["0", "1"]}} for time in "02"],
    ),
    "normal law": (
        {"random": ["X"], "given": ["normal(X, 0, 2)"], "show": "prob(X >= 2) <= 0.158"},
        {"X": "2*Z", "the sources": {"Z": {"normal": []}}},
        [{"X": "3*Z"}, {"X": "2*Z + 1"}, {"the sources": {"Z": {"uniform": []}}}],
    ),
    "two uniform laws": (
        {
            "random": ["X", "Y"],
            "given": ["independent(X, Y)", "uniform(X, 0, 1)", "uniform(Y, 0, 1)"],
            "show": "prob(min(X, Y) <= 1/2) != 3/4",
        },
        {"X": "U", "Y": "V", "the sources": {name: {"uniform": []} for name in "UV"}},
        [{"Y": "U"}],
    ),
    "coins": (
        {"random": ["X"], "given": ["iid(X[i], i, 1, 3)"], "show": "prob(sum(X[i], i, 1, 3) >= 2) < 1/2"},
        {"X": {"1": "A", "2": "B", "3": "C"}, "the sources": {name: {"coin": ["1/2"]} for name in "ABC"}},
        [
            {"X": {"1": "A", "2": "A", "3": "C"}},
            {"X": {"1": "A", "2": "B", "3": "2*C"}},
            *({"the sources": {name: {"coin": [p]} for name in "ABC"}} for p in ("49/100", "2")),
        ],
    ),
}


def confirm(table, witness):
    search = Search(time.monotonic() + 60)
    stored = witness_from_json(json.loads(json.dumps(witness)))
    return refute(Statement(table).claim, stored, lambda claim: search.attempt(claim, 0))


@pytest.mark.parametrize("name", CASES)
def test_a_model_is_confirmed_and_a_wrong_one_rejected(name):
    table, witness, changes = CASES[name]
    assert not confirm(table, witness).undefined
    for change in changes:
        with pytest.raises(Rejected):
            confirm(table, witness | change)


def test_a_quantified_hypothesis_needs_a_proof_of_itself():
    table, witness, _ = CASES["formula for a sequence"]
    claim, other = Statement(table).claim, Statement({"show": "1 > 0"}).claim
    for prove in (None, lambda _: Search(time.monotonic() + 60).attempt(other, 0)):
        with pytest.raises(Rejected, match="needs a proof"):
            refute(claim, witness_from_json(witness), prove)


def test_a_table_for_a_function_names_its_theorem():
    table, witness, _ = CASES["table for a function"]
    assert confirm(table, witness).trusts == {"the interpolation theorem of Taylor, Hendrickx and Glineur"}
    with pytest.raises(Rejected):
        confirm(table | {"given": [*table["given"], "increasing(f)"]}, witness)


def test_a_recurrence_that_later_has_no_value_is_not_cut_short():
    table = {"given": ["forall(a[t + 1] == log(a[t]), t, 0, oo)"], "show": "a[1] >= a[0]"}
    with pytest.raises(Rejected):
        confirm(table, {"a": {"0": "1", "1": "0"}})


COIN = {"J": "Z", "the sources": {"Z": {"coin": ["1/2"]}}}


@pytest.mark.parametrize(
    ("show", "witness"),
    [
        ("expect(piecewise((expect(a[J]), J >= 1), 0)) >= a[0]/4", {"a": ends("0", "1")}),
        ("expect(fun(expect(t*J), t)(2/(1 + J))) >= 3/4", {}),
    ],
)
def test_a_mean_knows_nothing_of_the_outcome_around_it(show, witness):
    table = {"random": ["J"], "integers": ["J"], "given": ["bernoulli(J, 1/2)"], "show": show}
    with pytest.raises(Rejected):
        confirm(table, COIN | witness)


def test_an_infinite_mean_refutes_nothing():
    table = {"random": ["X"], "given": ["normal(X, 0, 1)"], "show": "expect(exp(X**2)) > 0 and c < 1"}
    witness = witness_from_json({"c": "1", "X": "Z", "the sources": {"Z": {"normal": []}}})
    with pytest.raises(Rejected, match=r"needs a proof of .*defined\(integral"):
        refute(Statement(table).claim, witness)


@pytest.mark.parametrize("seed", range(8))
def test_eigenvalues_agree_with_numpy(seed):
    entries = np.random.default_rng(seed).integers(-1, 2 + seed % 3, (2 + (seed > 1),) * 2)
    matrix = entries + entries.T if seed < 7 else np.ones((3, 3), int)
    least, *_, largest = np.linalg.eigvalsh(matrix)
    show = f"abs(eigmin(A) - {least:.9f}) + abs(eigmax(A) - {largest:.9f}) > 1e-8"
    assert not confirm({"matrices": ["A"], "show": show}, {"A": matrix.astype(str).tolist()}).undefined


def test_an_unbounded_term_is_not_integrated_one_source_at_a_time():
    """Its two iterated integrals are pi/4 and -pi/4, and it has no mean."""
    mean = "expect(piecewise(((X**2 - Y**2)/(X**2 + Y**2)**2, X > 0 and Y > 0), 0))"
    with pytest.raises(Rejected, match="several continuous sources"):
        confirm({"random": ["X", "Y"], "show": f"{mean} == 0"}, CASES["two uniform laws"][1])
