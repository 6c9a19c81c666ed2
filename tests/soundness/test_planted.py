"""The trials can fail: each of these unsound changes to the product is caught."""

import random
from unittest.mock import patch

import pytest

from verify.claims import Claim, parse
from verify.claims.expr import call, variable
from verify.claims.reading import laws
from verify.kernel import Step, refute
from verify.kernel.algebra import Algebra

from . import checks, drafts, forms, modules, steps, trials

_weights = laws.weights
#: The rule, a function of its module, and what takes its place.
IN_RULES = {
    "a random factor leaves a mean": ("average", "means._of", lambda *_: ()),
    "an integral may run backwards": ("linear", "integrals._in_order", lambda *_: []),
    "an integrand has no poles": ("compact", "integrals.definedness", lambda _: []),
    "a name need not be new": ("introduce", "quantifiers._new", lambda _, name, x: variable(name, x.sort)),
    "an instance need not be in range": ("instantiate", "quantifiers.bounds", lambda *_: []),
    "everything is known": ("determined", "dependence._demands", lambda *_: ()),
}
#: The kind of module, a function of the reader, and what takes its place.
IN_READING = {
    "a reversed sum of sympy is 0": (
        modules.symbolic,
        "verify.claims.symbolic._karr_sum",
        lambda *parts: call("sum", *parts),
    ),
    "a symbol's assumptions are lost": (modules.symbolic, "verify.lemmas.writing.assumptions", lambda _: []),
    "a law is read backwards": (
        modules.drawn,
        "verify.claims.reading.laws.weights",
        lambda *args: _weights(*args)[::-1],
    ),
    "a minimiser is any feasible point": (
        forms.minimiser,
        "verify.claims.reading.forms.Choice.conditions",
        property(lambda choice: choice.constraints),
    ),
}


@pytest.mark.parametrize("fault", IN_RULES)
def test_a_fault_in_a_rule(fault):
    (rule, place, planted), rng = IN_RULES[fault], random.Random(0)
    sound = [steps.sound_step(rng, rule, 2) for _ in range(8)]
    with patch(f"verify.kernel.rules.{place}", planted):
        for _ in range(400):
            try:
                outcome = steps.judged(rng, *steps.tampered(rng, *rng.choice(sound)), seconds=0)
            except checks.Fault:
                return
            if "UNEXPLAINED" in outcome:
                return
    pytest.fail("it went unnoticed")


@pytest.mark.parametrize("fault", IN_READING)
def test_a_fault_in_the_reading_of_a_module(fault):
    (kind, place, planted), rng = IN_READING[fault], random.Random(0)
    with patch(place, planted), pytest.raises(checks.Fault, match=r"refuted at|proved, but"):
        for _ in range(400):
            trials.settled(rng, kind(rng), 0.02)


@pytest.mark.parametrize(
    ("place", "options"),
    [
        ("verify.search.hints.Pieces.attempt", ""),
        ("verify.search.following.Follower.prove", "proof=[Have('x > 0')]"),
    ],
)
def test_a_search_that_proves_something_else_gives_no_verdict(place, options):
    other, rng = Step(Claim.read("1 > 0"), "evaluate").conclude(), random.Random(0)
    module = drafts.written(rng, {"given": ["x > 0"], "show": "x**2 > 0"}, options=options)
    with patch(place, return_value=other), pytest.raises(RuntimeError, match="another claim"):
        trials.settled(rng, module, 5)


def test_a_kernel_that_forgets_domains():
    table = {"given": [], "show": "x/x == 1", "integers": [], "vectors": []}
    with patch.object(Algebra, "require_defined"):
        theorem = Step(checks.read(table), "identity").conclude()
        with pytest.raises(checks.Fault, match="proved, but false"):
            checks.check_theorem(random.Random(0), table, theorem)


def test_a_kernel_that_accepts_any_witness():
    table = {"given": [], "show": "exp(x) > 2", "integers": [], "vectors": []}
    with patch("verify.kernel.witness.holds", return_value=False), pytest.raises(checks.Fault, match="holds"):
        checks.check_witness(table, refute(checks.read(table), {"x": parse("1")}))
