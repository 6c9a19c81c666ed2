"""KKT branches: the known answers, the kernel's verdict on them, and what happens to a wrong proposal."""

from itertools import islice

import numpy as np
import pytest
import sympy
from scipy.optimize import minimize

from verify import derive
from verify.claims import ClaimError, parse
from verify.claims.symbolic import to_sympy
from verify.derive import branches, cases

PROBLEMS = {
    "outside an ellipse": ("x^2 + y^2", "a*x^2 + b*y^2 >= 1", "x, y", "0 < a < b", ["1/b", "1/a"]),
    "disc": ("x + y", "x^2 + y^2 <= 1", "x, y", (), ["-sqrt(2)"]),
    "circle": ("x + y", "x^2 + y^2 == 1", "x, y", (), ["sqrt(2)", "-sqrt(2)"]),
    "interval": ("(x - p)^2", "0 <= x <= 1", "x", (), ["0", "(1 - p)^2", "p^2"]),
    "unconstrained": ("x^4 - a*x^2", (), "x", (), ["0", "-a^2/4"]),
    "vanishing parameters": ("p*x + q*y", "x^2 + y^2 <= 1", "x, y", (), ["0", "-sqrt(p^2 + q^2)", "0"]),
    "budget": ("-log(x) - log(y)", "x + y <= m", "x, y", "m > 0", ["-2*log(m/2)"]),
    "a parameter called lambda": ("x^2", "x >= lambda", "x", "lambda > 0", ["lambda^2"]),
    "unbounded": ("x", "x <= 0", "x", (), []),
}


def same(expr, text):
    return sympy.simplify(to_sympy(expr) - to_sympy(parse(text))) == 0


@pytest.mark.parametrize("name", PROBLEMS)
def test_branches_have_the_known_values_and_are_proved(name):
    objective, constraints, variables, given, values = PROBLEMS[name]
    derivation = derive.kkt(objective, constraints, variables, given=given)
    found = derivation.result.branches
    assert len(found) == len(values)
    assert all(same(branch.objective, value) for branch, value in zip(found, values, strict=True))
    assert derivation.unproved() == {}


def test_a_vanishing_coefficient_gets_its_own_branch():
    derivation = derive.kkt("(y - p)^2 + (z - q)^2", "y^2 - z^2 >= 1", "y, z", given="q^2 > p^2")
    regular, degenerate = derivation.result.branches
    assert same(regular.values["y"], "p/(1 - lambda)") and "lambda" not in regular.values
    assert list(map(str, degenerate.conditions)) == ["p == 0"]
    assert same(degenerate.values["lambda"], "1") and same(degenerate.squares["y"], "1 + q^2/4")
    assert derivation.unproved() == {}


def test_the_branch_that_applies_agrees_with_scipy():
    found = derive.kkt("(x - p)^2 + 2*(y - q)^2", ["x + y <= 1", "x >= 0", "y >= 0"], "x, y").result.branches
    for p, q in np.random.default_rng(0).uniform(-1, 2, (20, 2)):
        at = {sympy.Symbol("p", real=True): p, sympy.Symbol("q", real=True): q}
        [branch] = (b for b in found if all(to_sympy(c).subs(at) for c in b.conditions))
        best = minimize(
            lambda v, p=p, q=q: (v[0] - p) ** 2 + 2 * (v[1] - q) ** 2,
            [0, 0],
            bounds=[(0, None)] * 2,
            constraints={"type": "ineq", "fun": lambda v: 1 - v.sum()},
            tol=1e-12,
        )
        assert [float(to_sympy(branch.values[v]).subs(at)) for v in "xy"] == pytest.approx(best.x, abs=1e-5)


def test_a_cusp_fails_the_constraint_qualification():
    [(title, decision)] = derive.kkt("x", ["y >= 0", "y <= x^3"], "x, y").unproved().items()
    assert title.startswith("Constraint qualification")
    assert [str(decision.counterexample.witness[v]) for v in "xy"] == ["0", "0"]


def test_dependent_affine_constraints_are_qualified():
    assert derive.kkt("(x - 1)^2", ["x >= 0", "x <= 0"], "x").unproved() == {}


def test_the_kernel_notices_a_missing_branch(monkeypatch):
    every = branches._cases
    monkeypatch.setattr(branches, "_cases", lambda *args: islice(every(*args), 1))
    failed = derive.kkt("x^2 + y^2", "x^2 + 2*y^2 >= 1", "x, y").unproved()
    assert {title: d.verdict for title, d in failed.items()} == {"No branch is missing": "refuted"}


def test_the_kernel_notices_a_wrong_value(monkeypatch):
    setting = cases.Case.setting
    monkeypatch.setattr(cases.Case, "setting", lambda case, u, value: setting(case, u, value + 1))
    assert derive.kkt("(x - p)^2", (), "x").unproved()["Branch 1 has these values"].verdict == "refuted"


def test_sympy_symbols_bring_their_assumptions():
    x, a = sympy.Symbol("x"), sympy.Symbol("a", positive=True)
    derivation = derive.kkt(x**2, x >= a, [x])
    assert [str(branch.values["x"]) for branch in derivation.result.branches] == ["a"]
    assert derivation.lines[0] == "Assume a > 0."


@pytest.mark.parametrize(
    ("arguments", "given", "message"),
    [
        (("x", "x > 0", "x"), (), "one comparison"),
        (("x", "x", "x"), (), "'constraints': x is a term"),
        (("x >= 0", (), "x"), (), "'objective'.*not a number"),
        (("2x", (), "x"), (), "'objective': an operator is missing"),
        (("abs(x)", (), "x"), (), "not smooth"),
        (("x", (), "x, y"), (), "y occurs neither"),
        (("x", (), "x, x"), (), "distinct"),
        (("a*x", (), "x"), "1 < a < 0", "contradict"),
        (("x", (), "x"), "x > 0", "parameters only"),
        (("x", [f"x >= {n}" for n in range(7)], "x"), (), "the limit is 6"),
    ],
)
def test_bad_input_is_named_when_the_derivation_is_first_used(arguments, given, message):
    derivation = derive.kkt(*arguments, given=given)
    with pytest.raises(ClaimError, match=message):
        derivation.unproved()
