"""Every rule takes a true step, and no rule leads from true subgoals to a false goal."""

from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import pytest

from verify.claims import Claim, parse
from verify.kernel import Rejected, Step, refute, replay
from verify.kernel.rules import RULES
from verify.kernel.rules.base import conform


def claim(text):
    """From "hypothesis; hypothesis |- conclusion", where n and m are integers and u and v vectors."""
    given, _, show = text.rpartition("|-")
    return Claim.read(show, list(filter(str.strip, given.split(";"))), "n m", "u v")


def step(goal, name, *args):
    def read(text, kind):
        return parse(text, integers="n m", vectors="u v")

    kinds = RULES[name].parameters.values()
    return Step(goal, name, *(conform(arg, kind, read) for arg, kind in zip(args, kinds, strict=False)))


def witness(text):
    pairs = (pair.split("=") for pair in text.split())
    return {name: [parse(value)] if name in "uv" else parse(value) for name, value in pairs}


def fails(goal, point):
    try:
        return bool(refute(goal, point))
    except Rejected:
        return False


Z3, EVIDENT, EVALUATE, SAME = ["polynomial"], ["evident"], ["evaluate"], ["identity"]
SUM = "sum(k, k, 1, n)"

#: For each rule, a true claim and a whole proof that starts with the rule.
TRUE_STEPS = {
    "estimate": (
        "y > 0; 0 < x <= y |- 1/sqrt(x) >= 1/sqrt(y)",
        [["estimate", "x", "y", 0, [[1, False], [0, True]]], EVIDENT, EVIDENT, SAME],
    ),
    "telescope": (
        "n >= 1 |- sum(1/(k*(k + 1)), k, 1, n) <= 1",
        [["telescope", "k", "-1/(k + 1)"], EVIDENT, SAME, EVIDENT],
    ),
    "split_sum": (
        f"n >= 3 |- {SUM} == sum(k, k, 1, 2) + sum(k, k, 3, n)",
        [
            ["split_sum", SUM, "2"],
            EVIDENT,
            ["cut", "sum(k, k, 1, 2) == sum(k, k, 1, 2)"],
            EVALUATE,
            ["cut", "sum(k, k, 3, n) == sum(k, k, 3, n)"],
            ["termwise"],
            SAME,
            SAME,
        ],
    ),
    "tabulate": ("1 <= n <= 500 |- sum(1/k, k, 1, n) <= 1 + log(n)", [["tabulate", "n", 1, 500], EVIDENT]),
    "assumption": ("x > 0 and log(y) < 1 |- y > 0", [["assumption"]]),
    "cut": ("x > 2 |- x**2 > 1", [["cut", "x > 1"], EVIDENT, Z3]),
    "cases": ("abs(x) >= x", [["cases", "x > 0"], EVIDENT, EVIDENT]),
    "split": ("x > 1 |- x > 0 and x != 0", [["split"], EVIDENT, EVIDENT]),
    "restate": ("x > 1; y > 0 |- x >= 0", [["restate", ["x >= 0"]], ["assumption"]]),
    "absurd": ("x > 1; x < 0 |- log(y) > 0", [["absurd"], Z3]),
    "replace": ("x == 2*y |- exp(x) == exp(y)**2", [["replace", "x", "2*y"], ["assumption"], SAME]),
    "define": ("x**2 >= 0", [["define", "z", "x**2"], EVIDENT]),
    "evaluate": ("exp(pi) - pi < 20 and 0**0 == 1", [EVALUATE]),
    "identity": ("x > 0 |- log(x**2)/2 + sin(x)**2 == log(x) + 1 - cos(x)**2", [SAME]),
    "evident": ("x > 0 |- exp(x) + sqrt(x) > 0", [EVIDENT]),
    "rewrite": ("x > 1 |- x**2 > x", [["rewrite", "x", "x - 1"], EVIDENT]),
    "take_logs": ("x > 0 |- exp(2*x) > exp(x)", [["take_logs"], EVIDENT]),
    "raise_sides": ("sqrt(x**2 + 1) > x", [["raise_sides", 2], EVIDENT, EVIDENT]),
    "polynomial": ("exp(x) >= 1 + x", [["polynomial", [["exp tangent", ["x", "0"]]]]]),
    "subdivide": ("x >= 0; y >= 0; z >= 0 |- x**3 + y**3 + z**3 >= 3*x*y*z", [["subdivide"]]),
    "monotone": (
        "x >= 0 |- exp(x) >= 1 + x",
        [
            ["monotone", "x", "0", True, ["x > 0"], False, False],
            EVIDENT,
            EVALUATE,
            EVIDENT,
            EVALUATE,
            EVIDENT,
        ],
    ),
    "enclose": ("-1 <= x <= 1 |- cos(x) >= 1 - x**2/2", [["enclose", ["0"]]]),
    "differentiate": (
        "x > 0 |- diff(log(x), x) == 1/x",
        [["differentiate", "diff(log(x), x)"], EVIDENT, SAME],
    ),
    "by_definition": (
        "diff_at(x*abs(x), x, 0) == 0",
        [["by_definition", "diff_at(x*abs(x), x, 0)"], EVALUATE],
    ),
    "take_limit": ("limit(sin(a*t)/t, t, 0) == a", [["take_limit", "limit(sin(a*t)/t, t, 0)"], SAME]),
    "induction": ("n >= 0 |- 2**n >= n + 1", [["induction", "n", "0"], EVIDENT, EVALUATE, EVIDENT, Z3]),
    "last_term": (
        f"n >= 1; {SUM} == 3 |- sum(k, k, 1, n - 1) + n == 3",
        [["last_term", SUM], EVIDENT, ["assumption"]],
    ),
    "write_out": ("sum(x*k, k, 1, 3) == 6*x", [["write_out", "sum(x*k, k, 1, 3)", 3], EVALUATE, SAME]),
    "pull_out": (
        f"{SUM} >= 0 |- sum(2*k, k, 1, n) >= 0",
        [["pull_out", "sum(2*k, k, 1, n)", "2", "k"], SAME, EVIDENT],
    ),
    "termwise": (f"{SUM} <= sum(j**2, j, 1, n)", [["termwise"], Z3]),
    "branches": (
        "piecewise((log(x), x > 1), 1) > 0",
        [["branches", "piecewise((log(x), x > 1), 1)"], EVIDENT, EVALUATE],
    ),
}


class FalseStep(NamedTuple):
    """The goal fails at `point`. The step must be rejected, or leave a subgoal that fails at that point."""

    goal: str
    point: str
    call: list


FALSE_STEPS = [
    FalseStep(*row)
    for row in [
        ("x > 0 or y > 0 |- x > 0", "x=0 y=1", ["assumption"]),
        ("piecewise((log(x), y > 0), 1) > 0 |- x > 0", "x=0 y=0", ["assumption"]),
        ("x != 0", "x=0", ["cut", "1/x == 1/x"]),
        ("x != 0", "x=0", ["cases", "1/x > 0"]),
        ("x >= 0 |- x >= 0 and x > 0", "x=0", ["split"]),
        ("x >= 0 |- x == 0", "x=1", ["split"]),
        ("x >= 0 |- x > 0", "x=0", ["restate", ["x > 0"]]),
        ("x > 0", "x=0", ["restate", ["exp(log(x)) > 0"]]),
        ("x >= 0 |- x > 0", "x=0", ["absurd"]),
        ("x/x == 1", "x=0", ["replace", "x/x", "1"]),
        ("x != 0", "x=0", ["replace", "x", "x**2/x"]),
        ("y == x |- limit(y, t, 0) == 1", "x=0 y=0 t=0", ["replace", "y", "t"]),
        ("x == 0 |- diff(x, x) == 0", "x=0", ["replace", "x", "0"]),
        ("x == 1", "x=0", ["define", "x", "1"]),
        ("x > 0", "x=0 z=0", ["define", "z", "log(x)"]),
        ("x > 0", "x=0 z=0", ["define", "z", "z + 1"]),
        ("x > 0", "x=0 n=0", ["define", "n", "1/2"]),
        ("exp(1) <= 2.718281828459045", "", EVALUATE),
        ("1 > 0 or 1/0 > 0", "", EVALUATE),
        ("(-8)**(1/3) == -2", "", EVALUATE),
        ("sqrt(2)**2 > 2", "", EVALUATE),
        ("x/x == 1", "x=0", SAME),
        ("sqrt(x**2) == x", "x=-1", SAME),
        ("x >= 0; y >= 0 |- x**y*x == x**(y + 1) + 1e-30", "x=0 y=0", SAME),
        ("x*y > 0 |- log(x*y) == log(x) + log(y)", "x=-1 y=-1", SAME),
        ("x >= 0; n >= 0 |- 0**n == 0", "x=0 n=0", SAME),
        ("x + 1 > x + 1", "x=0", SAME),
        ("x >= 0 |- x**2 > 0", "x=0", EVIDENT),
        ("x*y >= 0; y >= 0 |- x >= 0", "x=-1 y=0", EVIDENT),
        ("n >= 0; x != 0 |- x**n > 0", "n=1 x=-1", EVIDENT),
        ("x > 1/2 |- x >= 1", "x=3/4", EVIDENT),
        ("0*log(x) == 0", "x=0", EVIDENT),
        ("x**2 >= x", "x=1/2", ["rewrite", "x", "x"]),
        ("x < 0 |- x >= 0", "x=-1", ["rewrite", "x", "1"]),
        ("x >= 0 |- x > 0", "x=0", ["rewrite", "x", "1"]),
        ("x >= 0 |- x != 0", "x=0", ["rewrite", "x", "1"]),
        ("x >= 2*x", "x=1", ["take_logs"]),
        ("x <= 1 |- x*y <= y", "x=0 y=-1", ["estimate", "x", "1", 0, [[0, True]]]),
        ("x <= 1 |- x/y <= 1/y", "x=0 y=-1", ["estimate", "x", "1", 0, [[0, True]]]),
        ("x >= -1 |- 1/x <= -1", "x=1", ["estimate", "x", "-1", 0, [[1, False]]]),
        ("x >= 1 |- y/x <= y", "x=2 y=-1", ["estimate", "x", "1", 0, [[1, False]]]),
        ("x <= 1 |- x**2 <= 1", "x=-2", ["estimate", "x", "1", 0, [[0, True]]]),
        ("0 < x <= 1 |- x**y <= 1", "x=1/2 y=-1", ["estimate", "x", "1", 0, [[0, True]]]),
        ("x > 0; y <= 1 |- x**y <= x", "x=1/2 y=0", ["estimate", "y", "1", 0, [[1, True]]]),
        ("x <= 1 |- log(x) <= 0", "x=0", ["estimate", "x", "1", 0, [[0, True]]]),
        ("x <= 0 |- -x <= 0", "x=-1", ["estimate", "x", "0", 0, [[0, True]]]),
        ("x <= 0 |- abs(x) <= 0", "x=-1", ["estimate", "x", "0", 0, [[0, True]]]),
        ("x >= 0 |- exp(x) <= 1", "x=1", ["estimate", "x", "0", 0, [[0, False]]]),
        ("x <= 0 |- y <= 0", "x=0 y=1", ["estimate", "x", "0", 0, []]),
        ("x <= 0 |- x == 0", "x=-1", ["estimate", "x", "0", 0, []]),
        ("x < 1 |- ceil(x) < 1", "x=1/2", ["estimate", "x", "1", 0, [[0, True]], True]),
        ("x < 1; y >= 0 |- x*y < y", "x=0 y=0", ["estimate", "x", "1", 0, [[0, True]], True]),
        ("n <= -1 |- sum(1, k, 1, n) <= n", "n=-1 k=0", ["telescope", "k", "k"]),
        ("n >= 0 |- sum(1, k, 1, n) < n + 0", "n=0 k=0", ["telescope", "k", "k"]),
        ("n >= 1 |- sum(2*k, k, 1, n) <= n**2", "n=1 k=1", ["telescope", "k", "k**2"]),
        ("x == 3/2 |- sum(1, k, 1, x) >= x", "x=3/2 k=1", ["telescope", "k", "k"]),
        (f"n >= 0 |- {SUM} >= 3", "n=0", ["split_sum", SUM, "2"]),
        (f"n >= 3 |- {SUM} <= sum(k, k, 3, n) + 1", "n=3", ["split_sum", SUM, "3/2"]),
        (f"1 <= n <= 5 |- {SUM} <= 14", "n=5", ["tabulate", "n", 1, 5]),
        (f"1 <= n <= 5 |- {SUM} <= 14", "n=5", ["tabulate", "n", 1, 4]),
        ("1 <= n <= 3 |- sum(0/(k - 2), k, 1, n) <= 1", "n=2", ["tabulate", "n", 1, 3]),
        ("1 <= n <= 3 |- 0/(n - 2) <= 1", "n=2", ["tabulate", "n", 1, 3]),
        ("1 <= n <= 3 |- sum(1, k, 1, n + n) <= 5", "n=3", ["tabulate", "n", 1, 3]),
        ("1 <= n <= 3 |- sum(n, k, 1, n) <= 5", "n=3", ["tabulate", "n", 1, 3]),
        ("-2 >= 1", "", ["raise_sides", 2]),
        ("1 >= 2", "", ["raise_sides", -1]),
        ("1 >= 2", "", ["raise_sides", 0]),
        ("1/x*x == 1", "x=0", Z3),
        ("x*y >= 0; y >= 0 |- x/(y - 1) >= 0", "x=1 y=0", Z3),
        ("x > 0", "x=0", ["polynomial", [["log tangent", ["x", "1"]]]]),
        ("0 < x < 1 |- x > 2", "x=1/2", ["polynomial", [], True, 2, True]),
        ("dot(u, v) >= 0", "u=1 v=-1", ["polynomial", [], True, 5]),
        ("x**3 >= 0", "x=-1", ["subdivide"]),
        ("x >= 0; y >= 0 |- x**2 + y**2 > 0", "x=0 y=0", ["subdivide"]),
        ("x >= 0; y >= 0 |- (x**2 - 2*y**2)**2 >= 1e-9*y**4", "x=sqrt(2) y=1", ["subdivide"]),
        ("x > 0 |- 1 + 1/x <= 0", "x=1 t=0", ["monotone", "x", "-1", True, ["x != 0"], False, False]),
        ("x > 0 |- -sign(x) >= 0", "x=1 t=0", ["monotone", "x", "0", True, ["x > 0"], False, False]),
        ("x > 0 |- 0**x >= 1", "x=1 t=0", ["monotone", "x", "0", True, ["x > 0"], False, False]),
        ("x >= 0 |- x > 0", "x=0 t=0", ["monotone", "x", "0", True, [], False, True]),
        ("x >= 0 |- x > 0", "x=0 t=0", ["monotone", "x", "0", True, [], False, False]),
        ("x >= 0", "x=-1 t=0", ["monotone", "x", "0", True, [], False, False]),
        ("x >= 0", "x=-1 t=0", ["monotone", "x", "oo", True, [], True, False]),
        ("x >= 2 |- x**2 >= 9", "x=2 t=0", ["monotone", "x", "-3", True, ["x >= 2"], False, False]),
        ("-1 <= x <= 1 |- cos(x) > 1 - x**2/2", "x=0", ["enclose", ["0"]]),
        ("-1 <= x <= 1 |- sin(x) <= x", "x=-1", ["enclose", ["0"]]),
        ("-1 <= x <= 1 |- x**2 >= 1e-60", "x=0", ["enclose", ["0"]]),
        ("0 <= x <= 1 |- 1/x > 0", "x=0", ["enclose", []]),
        ("x >= 0 |- x < 1e200", "x=1e200", ["enclose", []]),
        ("1 <= x <= 2; cos(x) != 0 |- tan(x) > 0", "x=2", ["enclose", []]),
        ("0 <= x <= 1; 0 <= y <= 1; x + y >= 1 |- x*y > 0", "x=0 y=1", ["enclose", []]),
        ("diff(abs(x), x) == sign(x)", "x=0", ["differentiate", "diff(abs(x), x)"]),
        ("diff(floor(x), x) == 0", "x=0", ["differentiate", "diff(floor(x), x)"]),
        ("diff(0*log(x), x) == 0", "x=0", ["differentiate", "diff(0*log(x), x)"]),
        ("diff(max(x, 0), x) >= 0", "x=0", ["differentiate", "diff(max(x, 0), x)"]),
        ("diff(abs(x), x) >= -1", "x=0", ["by_definition", "diff(abs(x), x)"]),
        ("limit(sign(t), t, 0) == 1", "", ["take_limit", "limit(sign(t), t, 0)"]),
        ("limit(sqrt(t), t, 0) == 0", "", ["take_limit", "limit(sqrt(t), t, 0)"]),
        ("a >= 0 |- limit(a*t, t, oo) == oo", "a=0", ["take_limit", "limit(a*t, t, oo)"]),
        ("limit(t, t, oo) > 1/x", "x=0", ["take_limit", "limit(t, t, oo)"]),
        ("limit(t, t, oo) < oo", "", ["take_limit", "limit(t, t, oo)"]),
        ("x >= 0 |- floor(x) == x", "x=1/2", ["induction", "x", "0"]),
        ("n >= 0", "n=-1", ["induction", "n", "0"]),
        ("n >= 0 |- n == 0", "n=1", ["induction", "n", "n"]),
        ("n >= 0; n != 1 |- n <= 1", "n=2|n=1", ["induction", "n", "0"]),
        (f"n <= -1 |- {SUM} == n", "n=-1", ["last_term", SUM]),
        ("x == 3/2 |- sum(k, k, 1, x) == x", "x=3/2", ["last_term", "sum(k, k, 1, x)"]),
        ("sum(k, k, 1, 3) == 3", "", ["write_out", "sum(k, k, 1, 3)", 2]),
        ("sum(k, k, 1, 1) == 0", "", ["write_out", "sum(k, k, 1, 1)", 0]),
        ("sum(k, k, 1, 2) == 2*n", "n=1", ["pull_out", "sum(k, k, 1, 2)", "k", "1"]),
        ("sum(k, k, 1, 2) == 2", "k=2", ["pull_out", "sum(k, k, 1, 2)", "1", "1"]),
        (
            "x > 0; sum(0, k, 1, 0) == 0 or x > 1 |- x > 1",
            "x=1",
            ["pull_out", "sum(0, k, 1, 0)", "1/(x - 1)", "0"],
        ),
        ("sum(1, k, 1, n) > 0", "n=0", ["termwise"]),
        ("sum(1, k, 1, 2) <= sum(1, k, 1, 1)", "", ["termwise"]),
        ("sum(1, k, 1, 1/x) >= 0", "x=0", ["termwise"]),
        ("piecewise((1, 1/x > 0), 2) > 0", "x=0", ["branches", "piecewise((1, 1/x > 0), 2)"]),
        ("piecewise((1, x > 0), 0) > 0", "x=0", ["branches", "piecewise((1, x > 0), 0)"]),
    ]
]


def test_every_rule_has_a_true_step_and_a_false_one():
    true, false = set(TRUE_STEPS), {case.call[0] for case in FALSE_STEPS}
    for path in Path(__file__).parent.glob("test_*_rules.py"):
        theory = import_module(f".{path.stem}", __package__)
        true |= set(theory.TRUE_STEPS)
        false |= {call[0] for _, call, *_ in theory.FALSE_STEPS}
    assert true == false == set(RULES)


@pytest.mark.parametrize("name", TRUE_STEPS)
def test_a_true_step_is_accepted(name):
    text, proof = TRUE_STEPS[name]
    theorem = replay(claim(text), proof)
    assert (theorem.rule.name, theorem.claim) == (name, claim(text))
    assert theorem.trusts == ({"z3"} if any(line[0] == "polynomial" for line in proof) else set())
    assert replay(claim(text), theorem.to_json()).to_json() == theorem.to_json()


@pytest.mark.parametrize("case", FALSE_STEPS, ids=lambda case: f"{case.call[0]}: {case.goal}")
def test_a_false_step_is_rejected_or_leaves_a_false_subgoal(case):
    goal, points = claim(case.goal), list(map(witness, case.point.split("|")))
    assert fails(goal, points[0])
    try:
        subgoals = step(goal, *case.call).subgoals
    except Rejected:
        return
    assert any(fails(subgoal, points[-1]) for subgoal in subgoals)
