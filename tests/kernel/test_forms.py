"""Each form gives a false goal for a false statement, and recheck rejects a record that was tampered with."""

import copy
import subprocess
import sys

import pytest

from verify.kernel import Rejected
from verify.kernel.forms import reduce
from verify.kernel.recheck import recheck
from verify.search import decide

SORTS = {"given": [], "integers": [], "vectors": []}


def against(*points, when=()):
    return [{"when": list(when), "point": [point]} for point in points]


NEAREST = {"variables": ["y"], "constraints": ["y >= 1"], "objective": ["y^2"], "competitors": against("1")}
TRUE = {
    "minimiser": {**NEAREST, "show": "y == 1"},
    "invariant": {
        "state": ["x"],
        "start": ["2"],
        "steps": [{"value": ["x + 1"]}, NEAREST],
        "invariant": "x >= 1",
        "time": [],
        "since": 0,
        "show": "x > 0",
    },
    "exists": {"variables": ["c"], "witness": ["1"], "every": ["x"], "where": ["x < c"], "show": "x < 2*c"},
    "family": {
        "constants": ["c"],
        "range": ["c > 0"],
        "example": ["1"],
        "witness": {"x": ["c + 1"], "u": ["1", "0"]},
        "given": ["x > 0"],
        "vectors": ["u"],
        "show": "x*norm(u) <= c",
    },
}


def verdicts(name, **changes):
    goals = reduce(name, SORTS | TRUE[name] | changes).goals
    return {decide(goal.claim, may_be_vacuous=True).verdict for goal in goals}


@pytest.mark.parametrize("name", TRUE)
def test_true_statements(name):
    assert verdicts(name) == {"proved"}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("minimiser", {"competitors": against("0"), "show": "y == 7"}),
        ("minimiser", {"competitors": against("1 + 0/(y - 1)"), "show": "y == 7"}),
        ("minimiser", {"competitors": against("1", when=["y > 2"]), "show": "y == 7"}),
        ("minimiser", {"objective": ["y + 0/(y - 1)"], "show": "y == 7"}),
        ("invariant", {"start": ["0"]}),
        ("invariant", {"start": ["1/0"], "invariant": "1 < 2", "show": "1 < 2"}),
        ("invariant", {"steps": [{"value": ["x + 1"]}, {"value": ["x - 1"]}]}),
        ("invariant", {"invariant": "x >= 2"}),
        ("invariant", {"show": "x > 1"}),
        ("invariant", {"show": "x > 1", "since": 1}),
        ("invariant", {"time": ["t"], "integers": ["t"], "invariant": "t == 0", "show": "t == 0"}),
        ("exists", {"witness": ["-1"]}),
        ("exists", {"witness": ["1/0"]}),
        ("family", {"range": ["c > 0", "c < 0"]}),
        ("family", {"witness": {"x": ["2"], "u": ["1"]}}),
        ("family", {"given": ["x < 5"]}),
    ],
)
def test_a_false_argument_has_a_false_goal(name, changes):
    assert "refuted" in verdicts(name, **changes)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("minimiser", {"given": ["y > 3"]}),
        ("minimiser", {"variables": ["2*y"]}),
        ("minimiser", {"integers": ["y"], "competitors": against("3/2")}),
        ("minimiser", {"objective": ["y > 0"]}),
        ("minimiser", {"competitors": None}),
        ("invariant", {"given": ["x > 0"]}),
        ("invariant", {"start": ["x"]}),
        ("invariant", {"show": "x == y"}),
        ("invariant", {"steps": []}),
        ("invariant", {"since": 2}),
        ("invariant", {"time": ["t"]}),
        ("exists", {"witness": ["x"]}),
        ("exists", {"given": ["c > 5"]}),
        ("family", {"witness": {"x": ["z"], "u": ["1"]}}),
        ("family", {"witness": {"x": ["c + 1"], "u": []}}),
        ("family", {"witness": {}}),
        ("family", {"range": ["c > x"]}),
        ("family", {"integers": ["x"]}),
    ],
)
def test_ill_formed_data_is_rejected(name, changes):
    with pytest.raises(Rejected):
        reduce(name, SORTS | TRUE[name] | changes)


def record(name):
    data = copy.deepcopy(SORTS | TRUE[name])
    reduction = reduce(name, data)
    obligations = [
        {"claim": goal.claim.to_json(), "proof": decide(goal.claim, may_be_vacuous=True).theorem.to_json()}
        for goal in reduction.goals
    ]
    form = {"name": name, "data": data, "text": reduction.text, "obligations": obligations}
    return {"verdict": reduction.verdict, "form": form, "trusts": ["z3", *reduction.trusts]}


def restate(check):
    """Change the statement and all that is derived from it, keeping only the proofs."""
    form = check["form"]
    form["data"]["show"] = "1 < 2" if check["verdict"] == "refuted" else "2 < 1"
    if "u" in form["data"]["vectors"]:
        form["data"]["show"] += " or x < norm(u)"
    reduction = reduce(form["name"], form["data"])
    form["text"] = reduction.text
    for stored, goal in zip(form["obligations"], reduction.goals, strict=True):
        stored["claim"] = goal.claim.to_json()


@pytest.mark.parametrize("name", TRUE)
@pytest.mark.parametrize(
    "tamper",
    [
        restate,
        lambda c: c.update(verdict="proved" if c["verdict"] == "refuted" else "refuted"),
        lambda c: c.update(claim={"show": "2 < 1"}),
        lambda c: c["form"].update(name="other"),
        lambda c: c["form"]["text"].append("Also 2 < 1."),
        lambda c: c["form"]["data"].update(show="2 <"),
        lambda c: c["form"]["obligations"].pop(),
        lambda c: c["form"]["obligations"][0].pop("proof"),
        lambda c: c["form"]["obligations"][0]["claim"].update(show="1 < 2"),
    ],
)
def test_recheck_rejects_tampering(name, tamper):
    check = record(name)
    recheck(check)
    tamper(check)
    with pytest.raises(Rejected):
        recheck(check)


@pytest.mark.parametrize(
    "check",
    [
        {"verdict": "proved"},
        {"verdict": "proved", "claim": {"show": "1 < 2"}},
        {"verdict": "proved", "claim": {"show": "x^2 >= 0"}, "proof": [["polynomial", [], True, 3, False]]},
        {"verdict": "refuted", "claim": {"show": "x > 0"}, "witness": {"x": "1"}},
        {"verdict": "refuted", "claim": {"show": "x > 0"}},
    ],
)
def test_recheck_rejects_what_is_missing(check):
    with pytest.raises(Rejected):
        recheck(check)


def test_recheck_loads_nothing_that_searches():
    script = (
        "import sys, verify.kernel.recheck; assert not {'numpy', 'sympy', 'verify.search'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
