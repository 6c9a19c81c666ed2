"""Proofs come with certificates, reasons in the author's notation, and the hypotheses that they left."""

import re
import time

import pytest

from verify import Lemma
from verify.claims import Statement
from verify.kernel.algebra import Algebra
from verify.kernel.recheck import recheck
from verify.lemmas.checking import run
from verify.lemmas.deciding import Effort
from verify.search.certificates.premises import definitions


def proved(show, given=(), **keys):
    result = run(Lemma("").statement("", show, given=given, **keys), Effort(0, time.monotonic() + 60))
    assert result.verdict == "proved"
    recheck(result.to_json())
    for number, line in enumerate(result.outline, 1):
        prose = re.sub("`[^`]*`", "", line.reason)
        assert all(int(cited) < number for cited in re.findall(r"\((\d+)\)", prose))
    return result


@pytest.mark.parametrize(
    ("show", "given"),
    [
        ("x*z < 1", ["x <= y", "z > 0", "y*z < 1"]),
        ("a^2 <= b^2", ["0 <= a <= b"]),
        ("sqrt(a*b) <= (a + b)/2", ["a > 0", "b > 0"]),
        ("abs(x + y) <= abs(x) + abs(y)", []),
        ("min(a, b) + c <= max(a + c, d)", []),
        ("exp(x) >= 1 + x", []),
        ("dot(u, v) <= a*b", ["norm(u) <= a", "norm(v) <= b"]),
        ("norm(u + v) <= a + 1", ["norm(u) <= a", "norm(v) <= 1"]),
        ("t*eps <= R or F < eps", ["t >= 0", "r^2 + t*F <= R"]),
        ("x + y == 2*z", ["x - z == z - y"]),
        ("x != y", ["x + z < 0", "y + z > 0"]),
    ],
)
def test_a_certificate_takes_the_place_of_z3(show, given):
    assert proved(show, given).trusts == ()


def test_a_vector_is_not_replaced_by_a_term_that_contains_it():
    given = ["B > 0", "v(B) == B*norm(F(v(B)))*F(v(B))", "norm(v(B)) == B"]
    goal = Statement({"show": "B > 0", "given": given, "functions": "v, F", "vectors": "v, F"}).claim
    assert all(old not in new.subterms for old, new in definitions(goal, Algebra.of(goal.given, [])))


def test_a_combination_names_what_it_adds():
    given = ["eta > 0", "F_1 - F_0 <= -eta/2*norm(g)^2", "F_w >= F_0 + dot(g, w - x)"]
    result = proved("norm(x - eta*g - w)^2 <= norm(x - w)^2 + 2*eta*(F_w - F_1)", given)
    assert [line.reason for line in result.outline] == [
        "Hypothesis.",
        "Hypothesis.",
        "Add `2*eta` times (1) and `2*eta` times (2), using `eta > 0`.",
    ]


def test_unused_hypotheses_are_named_and_used_ones_are_not():
    assert proved("x*y <= y", ["0 < x <= 1", "y >= 0", "z > y"]).unused == ("0 < x", "z > y")
    assert proved("log(x) <= x", ["x > 0"]).unused == ()


def test_where_z3_stays_it_lists_the_hypotheses_that_it_needed():
    motzkin = "x^4*y^2 + x^2*y^4 - 3*x^2*y^2 + c >= 0"
    result = proved(motzkin, ["c >= 1", "d >= x + y + c^2"])
    assert result.trusts == ("z3",)
    assert result.outline[-1].reason.endswith("It needs `c >= 1`.")
    assert result.unused == ("d >= x + y + c**2",)


def test_lines_use_the_authors_definitions():
    let = {"gap(z)": "z^2 - 2*m*z + r"}
    result = proved("gap(x) + gap(y) <= 2*e + 1", ["gap(x) <= e - s^2 + 1", "gap(y) <= e - s^2"], let=let)
    assert [line.show for line in result.outline][::2] == [
        "gap(x) <= e - s**2 + 1",
        "gap(x) + gap(y) <= 2*e + 1",
    ]


def test_an_induction_states_its_base_case():
    result = proved(
        "a[n] <= 2", ["n >= 0", "a[0] <= 2", "forall(a[t + 1] <= a[t]/2 + 1, t, 0, oo)"], integers="n"
    )
    assert any(line.reason.startswith("Base case") for line in result.outline)


def test_a_step_lists_only_the_facts_that_it_needs():
    reasons = " ".join(line.reason for line in proved("exp(x) + exp(y) >= 1 + x").outline)
    assert reasons.count("exp above a tangent") == 1


def test_a_definition_is_put_in_without_a_line_for_each_formula():
    given = ["y == x - grad(f, x)/L", "smooth(f, L)"]
    result = proved("f(y) <= f(x) - norm(grad(f, x))^2/(2*L)", given=given, functions="f", vectors="x, y")
    assert [line.show for line in result.outline if "f(x - " in line.show] == []


def test_nothing_is_shown_twice_in_a_block():
    result = proved("0 < integral(exp(-x), x, t, oo) < 1", given="t > 0")
    shown = [line.show for line in result.outline]
    assert len(set(shown)) == len(shown)
    assert not any(line.given for line in result.outline)
