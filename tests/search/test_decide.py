from verify.claims import Claim, parse
from verify.search import decide
from verify.search.decide import CONTRADICTORY, UNSATISFIED

#: True, since n*(n + 1) is even, but beyond the tactics.
OUT_OF_REACH = Claim.read("x > 0 and (-1)**(n*(n + 1)) == 1", ["x > 1"], integers="n")


def test_contradictory_hypotheses_are_reported_and_never_passed():
    for given in (["x > 1", "x < 0"], ["exp(x) < x"], ["log(y) > 0", "y < 1/2"]):
        decision = decide(Claim.read("x >= 5", given))
        assert (decision.verdict, decision.message) == ("undecided", CONTRADICTORY)


def test_a_case_of_a_larger_argument_may_be_vacuous():
    assert decide(Claim.read("x >= 5", ["x > 1", "x < 0"]), may_be_vacuous=True).verdict == "proved"


def test_a_proof_stands_when_no_exact_point_meets_the_hypotheses():
    decision = decide(Claim.read("x < 2", ["cos(x) == x"]))
    assert (decision.verdict, decision.message) == ("proved", UNSATISFIED)


def test_an_undecided_claim_names_the_subgoal_left_and_the_evidence():
    decision = decide(OUT_OF_REACH, seconds=1)
    assert decision.verdict == "undecided"
    assert "Left to show: (-1)**(n*(n + 1))" in decision.message
    assert "points" in decision.message


def test_hints_are_proved_and_then_used():
    claim = Claim.read("exp(dot(w, x)) <= exp(dot(v, x) + norm(w - v))", ["norm(x) <= 1"], vectors="w, v, x")
    hint = parse("dot(w, x) <= dot(v, x) + norm(w - v)", vectors=["w", "v", "x"])
    theorem = decide(claim, hints=[hint]).theorem
    assert theorem.claim == claim
    assert theorem.to_json()[0] == ["cut", str(hint)]


def test_a_false_hint_is_named_and_does_not_stop_a_proof():
    decision = decide(Claim.read("x**2 >= 0"), hints=[parse("x > 0"), parse("x**4 >= 0")], seconds=5)
    assert decision.verdict == "proved"
    assert [hint.verdict for hint in decision.hints] == ["refuted", "proved"]


def test_a_proposed_witness_is_checked():
    claim = Claim.read("x**2 < 50", ["x > 0"])
    assert str(decide(claim, witnesses=[{"x": parse("123")}]).counterexample.witness["x"]) == "123"
    assert str(decide(claim, witnesses=[{"x": parse("-9")}]).counterexample.witness["x"]) != "-9"


def test_the_proof_does_not_depend_on_the_seed():
    claim = Claim.read("x*y <= x*log(x) - x + exp(y)", ["x > 0"])
    first, second = (decide(claim, seed=seed).theorem.to_json() for seed in (1, 2))
    assert first == second


def test_a_claim_too_deep_to_search_is_undecided_not_a_crash(monkeypatch):
    def bottomless(*arguments):
        return bottomless(*arguments)

    monkeypatch.setattr("verify.search.turns.find_counterexample", bottomless)
    decision = decide(Claim.read("x**2 >= 0"))
    assert decision.verdict == "undecided"
    assert "too deep" in decision.message


def test_a_thousand_squares_are_evident():
    claim = Claim.read(" + ".join(f"x{i}^2" for i in range(1000)) + " >= 0")
    assert decide(claim).theorem.to_json() == [["evident"]]


def test_a_long_chain_is_one_call_to_z3():
    claim = Claim.read("x0 <= x200", [f"x{i} <= x{i + 1}" for i in range(200)])
    assert decide(claim).theorem.to_json() == [["polynomial"]]
