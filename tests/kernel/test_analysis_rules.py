"""The rules of analysis take true steps, and refuse false ones or ask for what is false."""

import time

import pytest

from verify.claims import Claim
from verify.claims.reading.plain import parse_stored
from verify.kernel import Rejected, Step, replay
from verify.kernel.rules import RULES
from verify.kernel.rules.base import conform
from verify.search.engine import Search


def claim(text):
    given, _, show = text.rpartition("|-")
    given = list(filter(str.strip, given.split(";")))
    return Claim.read(show, given, "n m", functions="f", random=["X"] * ("X" in text))


def step(goal, name, *args):
    def read(text, _):
        return goal.show.args[0] if text == "@" else parse_stored(text, goal.variables)

    kinds = RULES[name].parameters.values()
    return Step(goal, name, *(conform(arg, kind, read) for arg, kind in zip(args, kinds, strict=False)))


def limit(body):
    return f"limit({body}, n:integer, oo)"


GEOMETRIC = "sum(1/2^k, k, 0, oo)"
#: A true goal and its first step, in which "@" is the goal's left side.
_TRUE = [
    ("integral(x^2, x, 0, 1) >= 0", ["linear", "@", ">=", []]),
    ("defined(integral(exp(x^2), x, 0, 1))", ["compact", "@"]),
    ("integral(exp(x^2), x, 0, 1) <= 3/2", ["quadrature", "@", "146/100", "147/100", 4]),
    ("integral(1/x^2, x, 1, oo) == 1", ["antiderivative", "@", "-1/x", [False, True]]),
    ("integral(abs(x), x, -1, 1) == 1", ["split_range", "@", "0", "1/2", "1/2"]),
    ("integral(x, x, 0, 2) == 2", ["change_variable", "@", "2*t", "integral(4*t, t, 0, 1)", "2", False]),
    ("sum(1/k^3, k, 2, oo) <= 1/2", ["by_steps", "@", "<=", "integral(1/x^3, x, 1, oo)", "1/2"]),
    ("integral(1/x, x, 0, 1) > c", ["infinities", "@", ["oo"]]),
    ("sup(-x^2, x) <= 0", ["supremum", "@", "0", "0"]),
    ("limit(1/n, n, oo) == 0", ["sequence_limit", "@"]),
    (
        "limit(a[n], n, oo) == 2 |- limit(1/(1 + a[n]^2), n, oo) == 1/5",
        ["of_limits", "@", [["a[n:integer]", "2"]], "0"],
    ),
    ("limit(sin(a[n])/n, n, oo) == 0", ["squeeze", "@", "0", limit("1/n"), "1"]),
    ("limit(sum(1/2^k, k, 0, n), n, oo) == 2", ["same_limit", "@", GEOMETRIC, f"{GEOMETRIC} == 2"]),
]
TRUE_STEPS = {call[0]: (text, call) for text, call in _TRUE}
#: A false goal, a step, and the false formula that the step must ask for if it is not rejected.
FALSE_STEPS = [
    ("integral(x^2, x, 1, 0) >= 0", ["linear", "@", ">=", []], "1 <= 0"),
    ("integral(f(x)^2, x, 0, 1) >= 0", ["linear", "@", ">=", []], None),
    ("integral(1, x, 0, 2) == 1", ["linear", "@", "==", [["1", "integral(1, x, 0, 1)", "1"]]], None),
    ("integral(c, x, 0, oo) == oo", ["linear", "@", "==", [["c", "integral(1, x, 0, oo)", "oo"]]], None),
    (
        "integral(0, x, 0, oo) == oo",
        ["linear", "@", "==", [[c, "integral(1, x, 0, oo)", "oo"] for c in ("1", "-1")]],
        None,
    ),
    ("limit((-1)^n, n, oo) >= -1", ["linear", "@", ">=", [["-1", limit("1"), "1"]]], "@ == @"),
    ("integral(1/x^2, x, -1, 1) < oo", ["compact", "@"], "defined(1/x_1^2)"),
    ("integral(1, x, 0, oo) < oo", ["compact", "@"], None),
    ("integral(f(x), x, 0, 1) < oo", ["compact", "@"], None),
    ("integral(exp(x^2), x, 0, 1) <= 146/100", ["quadrature", "@", "1", "146/100", 50], None),
    ("integral(x, x, 1, 0) >= 0", ["quadrature", "@", "0", "1", 50], None),
    ("integral(abs(x), x, -1, 1) <= 1/2", ["quadrature", "@", "-1", "1/2", 50], None),
    ("integral(1/x, x, -1, 1) <= 9", ["quadrature", "@", "-9", "9", 50], None),
    ("integral(c, x, 0, 1) <= 1", ["quadrature", "@", "0", "1", 50], None),
    ("integral(1/x^2, x, -1, 1) == -2", ["antiderivative", "@", "-1/x", [False, False]], "x_1 != 0"),
    ("integral(0, x, 0, 1) == 1", ["antiderivative", "@", "floor(x)", [False, False]], None),
    (
        "integral(cos(x)/x - sin(x)/x^2, x, 1, oo) == -sin(1)",
        ["antiderivative", "@", "sin(x)/x", [False, True]],
        "@ == @",
    ),
    ("sum((-1)^k, k, 0, oo) == 1/2", ["antiderivative", "@", "-(-1)^(k:integer)/2", [True, True]], None),
    ("integral(1/x, x, -1, 1) == oo", ["split_range", "@", "0", "-oo", "oo"], None),
    ("sum(1/2^k, k, 0, oo) == 1", ["split_range", "@", "1/2", "0", "1"], None),
    (
        "integral(x, x, 0, 2) == 1/2",
        ["change_variable", "@", "t", "integral(t, t, 0, 1)", "1/2", False],
        "1 == 2",
    ),
    ("sum(1, k, 1, 3) <= 1", ["by_steps", "@", "<=", "integral(1, x, 0, 1)", "1"], "1 == 3 + 1 - 1"),
    ("sum(1, k, 1, oo) <= 1", ["by_steps", "@", "<=", "integral(1, x, 0, 1)", "1"], None),
    ("integral(1/x, x, 0, 1) + 0 > 0", ["infinities", "integral(1/x, x, 0, 1)", ["oo"]], "0 == 1"),
    ("integral(1/x, x, -1, 1) <= oo", ["infinities", "@"], "@ == @"),
    ("sup(x, x, x^2 < 0) <= 0", ["supremum", "@", "0", "0"], "0^2 < 0"),
    ("sup(1/x, x) >= 1", ["supremum", "@", "1", "oo"], "defined(1/x_1)"),
    ("sup(x, x) <= 1", ["supremum", "@", "0", "1"], "x_1 <= 1"),
    ("limit((-1)^n, n, oo) <= 1", ["sequence_limit", "@"], None),
    ("limit(sign(1/n), n, oo) == 0", ["of_limits", "@", [["1/n:integer", "0"]], "1"], None),
    ("limit(n*a[n], n, oo) == 0", ["of_limits", "@", [["a[n:integer]", "0"]], "1"], None),
    ("limit(1, n, oo) == 0", ["squeeze", "@", "0", limit("1"), "1"], f"{limit('1')} == 0"),
    ("limit(sum(1/2^k, k, 1, n), n, oo) == 2", ["same_limit", "@", GEOMETRIC, f"{GEOMETRIC} == 2"], None),
]


@pytest.mark.parametrize(("text", "call"), TRUE_STEPS.values(), ids=TRUE_STEPS)
def test_a_true_step_leads_to_a_proof_that_replays(text, call):
    goal, search = claim(text), Search(time.monotonic() + 60)
    first = step(goal, *call)
    theorem = first.conclude([search.attempt(subgoal, 0) for subgoal in first.subgoals])
    assert replay(goal, theorem.to_json()).claim == goal


@pytest.mark.parametrize(("text", "call", "false"), FALSE_STEPS)
def test_a_false_step_is_rejected_or_asks_for_what_is_false(text, call, false):
    goal = claim(text)
    if false is None:
        with pytest.raises(Rejected):
            step(goal, *call)
    else:
        asked = [str(subgoal.show) for subgoal in step(goal, *call).subgoals]
        assert false.replace("@", str(goal.show.args[0])).replace("^", "**").replace(":integer", "") in asked
