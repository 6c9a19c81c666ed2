"""A form's idea never makes a false statement pass, and an edited record never passes `recheck`."""

import json
import time

import pytest

from verify import AnyPoint, Constants, Exists, Iterates, Lemma, LemmaError, Minimiser
from verify.kernel import Rejected
from verify.kernel.recheck import recheck
from verify.lemmas.checking import run
from verify.lemmas.deciding import Effort


def nearest(objective="y^2", competitors="1", over="y"):
    return Minimiser(over, objective, subject_to="y >= 1", competitors=competitors)


def iterates(start="2", moves=None, invariant="x >= 1", **more):
    moves = ["x + 1", nearest()] if moves is None else moves
    return Iterates("x", start=start, moves=moves, invariant=invariant, **more)


def family(subject_to="c > 0", **values):
    values = values or {"x": "c + 1", "u": [1, 0]}
    return Constants("c", subject_to=subject_to, example=1, counterexample=values)


def briefly(show, form, **options):
    return run(Lemma("").statement("", show, form=form, **options), Effort(0, time.monotonic() + 60, None))


TRUE = {
    "minimiser": ("y == one", nearest(), {}),
    "iterates": ("x > one - 1", iterates(), {}),
    "exists": ("x < 2*c*one", Exists("c", "1", every="x", where="x < c"), {}),
    "constants": ("x*norm(u) <= c*one", family(), {"given": "x > 0"}),
    "plain": ("expect(s*x^2) >= one - 1", None, {"given": "x^3 > n", "integers": "n", "assuming": "a name"}),
}


@pytest.mark.parametrize(
    ("show", "form"),
    [
        ("y == 7", nearest(competitors="0")),
        ("y == 7", nearest(competitors="1 + 0/(y - 1)")),
        ("y == 7", nearest(competitors={"y > 2": "1"})),
        ("y == 7", nearest("y + 0/(y - 1)")),
        ("0 == 1", Minimiser("x", "x", competitors="x - 1")),
        ("w == 42", Minimiser("w", "log(1 + exp(-w))", competitors="w + 1")),
        ("x > 0", iterates(start="0")),
        ("1 < 2", iterates(start="1/0", invariant="1 < 2")),
        ("x > 0", iterates(moves=["x + 1", "x - 1"])),
        ("x > 1", iterates(invariant="x >= 2")),
        ("x > 1", iterates()),
        ("x > 1", iterates(since=1)),
        ("t == 0", iterates(invariant="t == 0", time="t")),
        ("x < 2*c", Exists("c", "-1", every="x", where="x < c")),
        ("x < 2*c", Exists("c", "1/0", every="x", where="x < c")),
        ("x*norm(u) <= c", family(["c > 0", "c < 0"])),
        ("x*norm(u) <= c", family(x=2, u=[1])),
    ],
)
def test_a_false_argument_settles_nothing(show, form):
    assert briefly(show, form).verdict == "undecided"


@pytest.mark.parametrize(
    ("show", "form", "options"),
    [
        ("y == 1", nearest(), {"given": "y > 3"}),
        ("y == 1", nearest(over="2*y"), {}),
        ("y == 1", nearest(competitors="3/2"), {"integers": "y"}),
        ("y == 1", nearest("y > 0"), {}),
        ("x > 0", iterates(), {"given": "x > 0"}),
        ("x > 0", iterates(start="x"), {}),
        ("x == y", iterates(), {}),
        ("x > 0", iterates(moves=[]), {}),
        ("x > 0", iterates(since=2), {}),
        ("x < c", Exists("c", "x + 1", every="x"), {}),
        ("c > 0", Exists("c", "1"), {"given": "c > 5"}),
        ("x*norm(u) <= c", family(x="z", u=[1]), {}),
        ("x*norm(u) <= c", family(x="c + 1"), {}),
        ("x*norm(u) <= c", family("c > x"), {}),
        ("x*norm(u) <= c", family(), {"integers": "x"}),
    ],
)
def test_an_ill_formed_form_is_an_error(show, form, options):
    with pytest.raises(LemmaError):
        briefly(show, form, **options)


def test_a_statement_about_a_minimiser_trusts_that_there_is_one(settle):
    assert "a minimiser exists" in settle(Lemma("").statement("", "y == 1", form=nearest())).trusts


def test_what_exists_need_be_defined_only_at_its_witness(settle):
    assert settle(Lemma("").statement("", "1/c > x^2", form=Exists("c", "1/(x^2 + 1)"))).verdict == "proved"


def test_a_weak_invariant_is_told_from_a_wrong_theorem(settle):
    halving = {"start": "1", "moves": AnyPoint("y", "0 <= y <= x/2"), "invariant": "x >= 0"}
    weak = run(
        Lemma("").statement("", "x^3 <= 1", form=Iterates("x", **halving)), Effort(0, time.monotonic() + 3)
    )
    assert weak.verdict == "proved" or "invariant is too weak" in weak.message
    wrong = settle(Lemma("").statement("", "x > 0", form=Iterates("x", **halving)))
    assert wrong.verdict == "refuted" and "The statement itself is false" in wrong.message
    assert wrong.witness["x"][wrong.witness["t"]] == "0"


def test_a_subgradient_is_chosen_anew_at_each_move(settle):
    lemma = Lemma("", given="eta > 0", vectors="x, x0, u")
    lemma.function("f", convex=True, lipschitz="G")
    bound = "norm(x - x0) <= t*eta*G"
    steps = Iterates("x", start="x0", moves="x - eta*subgrad(f, x)", time="t", invariant=bound)
    assert (
        settle(lemma.statement("", bound, form=steps, hints="norm(subgrad(f, x)) <= G")).verdict == "proved"
    )


def stored(name):
    show, form, options = TRUE[name]
    lemma = Lemma("", let={"one": "1"})
    lemma.random(s=[1, 2])
    check = lemma.statement("", show, **({"form": form} if form else {}), **options)
    record = json.loads(json.dumps(run(check, Effort(0, time.monotonic() + 60)).to_json()))
    recheck(record)
    return record


def other_conclusion(check):
    check["claim"]["show"] += " or 1 < 2" if check["verdict"] == "refuted" else " and 2 < 1"


@pytest.mark.parametrize("name", TRUE)
@pytest.mark.parametrize(
    "edit",
    [
        other_conclusion,
        lambda c: c["claim"]["let"].update(one="1000" if c["verdict"] == "refuted" else "-5*one2"),
        lambda c: c.update(verdict="proved" if c["verdict"] == "refuted" else "refuted"),
        lambda c: c["claim"].update(show="2 <"),
        lambda c: c["claim"].update(form={"kind": "other"}),
        lambda c: c["proof"].pop(),
        lambda c: c.update(variables=["z"]),
        lambda c: c.update(assumptions=["something else"]),
        lambda c: c["trusts"].append("something else"),
    ],
)
def test_recheck_rejects_an_edit(name, edit):
    check = stored(name)
    edit(check)
    with pytest.raises(Rejected):
        recheck(check)


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("minimiser", lambda c: c["trusts"].remove("a minimiser exists")),
        ("minimiser", lambda c: c["claim"]["form"].update(subject_to=["y >= 0"])),
        ("iterates", lambda c: c["claim"]["form"].update(start="0")),
        ("iterates", lambda c: c["claim"]["form"]["moves"].append({"to": "x - 5"})),
        ("constants", lambda c: c["witness"].update(x="1")),
        ("constants", lambda c: c["claim"].update(vectors=[])),
        ("plain", lambda c: c["claim"]["laws"][0]["outcomes"].update(s=["1", "-2"])),
        ("plain", lambda c: c.update(assumptions=[])),
    ],
)
def test_recheck_rejects_an_edit_to_one_part(name, edit):
    check = stored(name)
    edit(check)
    with pytest.raises(Rejected):
        recheck(check)
