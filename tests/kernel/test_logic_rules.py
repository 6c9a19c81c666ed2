"""The rules for quantifiers and theorems take true steps, and refuse false ones or ask for what is false."""

import pytest

from verify.claims import Claim
from verify.claims.canonical import canonical
from verify.claims.reading.plain import parse_stored
from verify.kernel import Premise, Rejected, Step, replay
from verify.kernel.rules import RULES
from verify.kernel.rules.base import conform


def claim(text):
    given, _, show = text.rpartition("|-")
    given = list(filter(str.strip, given.split(";")))
    random, matrices = ([name for name in names if name in text] for names in ("XY", "A"))
    return Claim.read(show, given, "n m", "u v", functions="f g", random=random, matrices=matrices)


THEOREMS = {
    name: Premise(name, claim(text), frozenset({"an assumption"}))
    for name, text in {
        "tangent": "x > -1 |- log(1 + x) <= x",
        "whole": "n^2 >= n",
        "reflexive": "f(x) == f(x)",
        "domain": "f(1/x) >= 0 |- x != 0",
        "fixed": "expect(c*X) == 1 |- c != 0 and expect(c*X) == c*expect(X)",
        "total": "sum(a[k], k, 1, n) == sum(a[k], k, 1, n)",
        "guarded": "forall(y > 5, y, f(y) == f(y)) |- 0 == 1",
        "sure": "X == X",
    }.items()
}
EVIDENT, KNOWN = ["evident"], ["assumption"]
TRUE_STEPS = {
    "keep": ("y > 0; 0 < x < 1 |- x < 1", [["keep", [2]], KNOWN]),
    "combine": (
        "x <= y; z > 0; y*z < 1 |- x*z < 1",
        [["combine", "1", [["z", ["x <= y"]], ["1", ["y*z < 1"]]]]],
    ),
    "either": ("x > 1 or x < -1 |- x != 0", [["either", "x > 1 or x < -1"], EVIDENT, EVIDENT]),
    "tidy": ("a[n] > 0 |- a[n + 1 - 1] > 0", [["tidy"], KNOWN]),
    "unfold": ("symmetric(A) |- transpose(A) == A", [["unfold", "symmetric"], KNOWN]),
    "domain": ("x > 0 |- defined(log(x))", [["domain"], KNOWN]),
    "introduce": ("forall(k > 0, k, 1, n)", [["introduce", "j"], EVIDENT]),
    "instantiate": (
        "forall(f(y) > 0, y) |- f(2) > 0",
        [["instantiate", [["forall(f(y) > 0, y)", ["2"]]]], KNOWN],
    ),
    "exhibit": ("exists(y > x, y)", [["exhibit", "x + 1"], EVIDENT]),
    "obtain": ("exists(x > y^2, y) |- x > 0", [["obtain", "exists(x > y^2, y)", "z"], ["polynomial"]]),
    "apply": ("log(1 + y^2) <= y^2", [["apply", "tangent", [["x", "y^2"]]], EVIDENT, KNOWN]),
    "specialise": ("f(1)^2 >= 0", [["specialise", [], "x^2 >= 0", [["x", "f(1)"]]], EVIDENT, KNOWN]),
    "generalise": ("f(x + y) <= f(y + x)", [["generalise", [["f(x + y)", "f(y + x)"]]], ["identity"]]),
}
#: A false goal, a step, and the false formula that the step must ask for if it is not rejected.
FALSE_STEPS = [
    ("x > 1 |- x > 2", ["keep", [-1]], None),
    ("x > 1 |- x > 2", ["keep", [1]], None),
    ("x <= y |- x*z <= y*z", ["combine", "1", [["z", ["x <= y"]]]], None),
    ("x*z <= y*z; z >= 0 |- x <= y", ["combine", "z", [["1", ["x*z <= y*z"]]]], None),
    ("x < y; z >= 0 |- x*z < y*z", ["combine", "1", [["z", ["x < y"]]]], None),
    ("x <= y |- x == y", ["combine", "1", [["1", ["x <= y"]]]], None),
    ("x <= y |- x + 1 <= y", ["combine", "1", [["1", ["x <= y"]]]], None),
    ("x <= y", ["combine", "1", [["1", ["x <= y"]]]], None),
    ("x <= y", ["combine", "0", []], None),
    ("x/x >= 1", ["combine", "1", []], None),
    ("x*y == 0 |- y == 0", ["combine", "x", [["1", ["x*y == 0"]]]], None),
    ("x != y; y != z |- x != z", ["combine", "1", [["1", ["x != y"]], ["1", ["y != z"]]]], None),
    ("x > 1", ["either", "x > 1 or x > 2"], None),
    ("a[n] > 0 |- a[n - 1 - 1] > 0", ["tidy"], "a[n - 2] > 0"),
    ("not differentiable(fun(1/y, y))", ["unfold", "differentiable"], "not differentiable(fun(1/y, y))"),
    ("defined(sum(1/k, k, 0, n))", ["domain"], "forall(defined(1/k), k, 0, n)"),
    ("x > 0", ["domain"], None),
    ("x > 0 |- forall(y > 0, y)", ["introduce", "x"], None),
    ("forall(1 > 0, k, 1, 1/x)", ["introduce", "j"], "defined(1/x)"),
    ("1/x > 0 -> 1 > 0", ["introduce"], "defined(1/x > 0)"),
    (
        "forall(a[k] > 0, k, 1, n) |- a[0] > 0",
        ["instantiate", [["forall(a[k] > 0, k, 1, n)", ["0"]]]],
        "1 <= 0",
    ),
    (
        "forall(k >= 1, k, 0.5, n) |- 1/2 >= 1",
        ["instantiate", [["forall(k >= 1, k, 0.5, n)", ["1/2"]]]],
        None,
    ),
    (
        "forall(y^2 >= 0, y) |- (1/x)^2 >= 0",
        ["instantiate", [["forall(y^2 >= 0, y)", ["1/x"]]]],
        "defined(1/x)",
    ),
    ("forall(X != y, y) |- 0 == 1", ["instantiate", [["forall(surely(X != y), y)", ["X"]]]], None),
    ("f(0) > 0", ["instantiate", [["forall(f(y) > 0, y)", ["0"]]]], None),
    ("exists(1/y > 0, y)", ["exhibit", "1"], "defined(exists(1/y > 0, y))"),
    ("exists(k > 5, k, 1, 3)", ["exhibit", "6"], "6 <= 3"),
    ("exists(y > 1, y); x < 0 |- 0 == 1", ["obtain", "exists(y > 1, y)", "x"], None),
    ("0 == 1", ["obtain", "exists(y < y, y)", "z"], None),
    ("log(1 + y) <= y", ["apply", "tangent", [["x", "y"]]], "y > -1"),
    ("y^2 >= y", ["apply", "whole", [["n", "y"]]], None),
    ("y^2 >= y", ["apply", "tangent", []], None),
    ("1/y == 1/y", ["apply", "reflexive", [["f", "fun(1/z, z)"], ["x", "y"]]], "defined(1/y)"),
    ("y != 0", ["apply", "domain", [["f", "fun(0, z)"], ["x", "y"]]], "fun(0, z)(1/y) >= 0"),
    ("expect(X*X) == X*expect(X)", ["apply", "fixed", [["c", "X"], ["X", "X"]]], None),
    (
        "defined(sum(1/(k - 1), k, 1, 2))",
        ["apply", "total", [["a", "fun(1/(k - 1), k:integer)"], ["n", "2"]]],
        "forall(defined(1/(k - 1)), k, 1, 2)",
    ),
    ("0 == 1", ["apply", "guarded", [["f", "fun(log(z - 5), z)"]]], "forall(defined(log(y - 5)), y)"),
    ("1/Y == 1/Y", ["apply", "sure", [["X", "1/Y"]]], "surely(defined(1/Y))"),
    ("y > 0", ["specialise", [], "x > 0", [["x", "y"]]], "x > 0"),
    (
        "f(x) > g(x)",
        [
            *("specialise", [], "f(indicator(defined(g(x)))) == f(1)"),
            [["f", "fun(1/(t + 1), t)"], ["g", "fun(1/t, t)"], ["x", "0"]],
        ],
        "defined(1/0)",
    ),
    (
        "0 == 1",
        ["specialise", [], "exists(norm(y:vector) > norm(y:vector(b)), y:vector)", [["y", "u:vector"]]],
        None,
    ),
    ("f(x) == f(y)", ["generalise", [["f(x)", "f(y)"]]], None),
    ("f(1/x) == f(1/x)", ["generalise", [["f(1/x)"]]], None),
    (
        "limit(a[n], n, oo) > 0 |- limit(a[n], n, oo) + 1 > 0",
        ["generalise", [["limit(a[n], n:integer, oo)"]]],
        None,
    ),
]


def step(goal, name, *args):
    def read(text, kind):
        return THEOREMS[text] if kind is Premise else parse_stored(text, goal.variables)

    kinds = RULES[name].parameters.values()
    return Step(goal, name, *(conform(arg, kind, read) for arg, kind in zip(args, kinds, strict=False)))


@pytest.mark.parametrize("name", TRUE_STEPS)
def test_a_true_step_is_accepted(name):
    text, proof = TRUE_STEPS[name]
    theorem = replay(claim(text), proof, THEOREMS)
    assert replay(claim(text), theorem.to_json(), THEOREMS).to_json() == theorem.to_json()
    assert ("an assumption" in theorem.trusts) == (name == "apply") == (theorem.cites == {"tangent"})


@pytest.mark.parametrize(("text", "call", "false"), FALSE_STEPS)
def test_a_false_step_is_rejected_or_asks_for_what_is_false(text, call, false):
    goal = claim(text)
    if false is None:
        with pytest.raises(Rejected):
            step(goal, *call)
    else:
        asked = [canonical(subgoal.show) for subgoal in step(goal, *call).subgoals]
        assert canonical(parse_stored(false, goal.variables)) in asked


def test_a_function_with_a_hole_does_not_gain_values_by_substitution():
    goal = claim("x == 1 |- fun(1/t, t)(x) == 1")
    assert "fun" in step(goal, "replace", "x", "1").subgoals[-1].show.ops


def at_an_outcome(text):
    return step(claim(text), "introduce").subgoals[0]


def test_what_is_known_of_one_outcome_is_not_known_of_the_next():
    inside = at_an_outcome("X > 0 -> expect(X) > 0")
    assumed = step(inside, "introduce").subgoals[-1]
    again = step(assumed.showing(parse_stored("surely(X > 0)", assumed.variables)), "introduce")
    assert again.subgoals[0].given == ()


def test_an_equation_at_one_outcome_is_not_used_under_a_mean():
    goal = step(at_an_outcome("X == Y -> expect(X) == expect(Y)"), "introduce").subgoals[-1]
    assert step(goal, "replace", "X", "Y").subgoals[-1].show == goal.show
    assert step(goal, "generalise", [["X"]]).subgoals[-1].show == goal.show


@pytest.mark.parametrize(
    "text",
    [
        "x > 0 -> log(x) > 0 |- x > 0",
        "x > 0 -> sqrt(x) > 1 |- x >= 0",
        "sum(a[k], k, 1, oo) <= 1 |- sum(a[k], k, 1, oo) - 1 <= 0",
        "forall(f(y) > 0, y, y > 0) |- forall(f(y) > 0, y)",
        "a[n] > 0 |- a[m] > 0",
        "A*u == v |- A*v == u",
    ],
)
@pytest.mark.parametrize("rule", ["evident", "polynomial"])
def test_an_opaque_part_gives_away_nothing(text, rule):
    with pytest.raises(Rejected):
        step(claim(text), rule)
