"""Every fact of the library holds on the evaluator's models. Nothing else checks an axiom or a definition."""

import ast
import random
import re
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest

from . import mutants
from .evaluator import judging
from .evaluator.models import LAWS

ASSUMED = {name: table for name, (table, entry) in mutants.facts().items() if {"axiom", "defines"} & {*entry}}
#: Where chance would not meet the hypotheses.
_HELP = {
    "a vanishing mean": {"guesses": ["X == 0"]},
    "what approximates is the gradient": {"guesses": ["smooth(f, L) and g == grad(f, x)"]},
    "Cauchy criterion": {"let": {"F(s)": "v/(1 + s**2)"}, "guesses": ["v == v"]},
    "countable union bound": {"let": {"X[i]": "Y - i", "d[i]": "prob(Y > i)"}, "random": ["Y"]},
    "integrated tail": {"let": {"h(u)": "indicator(u < b)"}, "guesses": ["X >= 0 and X <= b and a >= 0"]},
    "normal density": {
        "let": {"h(u)": "u**2"},
        "guesses": ["normal(X, m, s) and c == m**2 + s**2"],
    },
}


#: No model is found from what characterises a law. These are tried from the law, where a wrong formula fails.
_BACKWARDS = ("a normal variable", "a uniform variable", "exponential moments fix the normal law")


def outcomes(name, table, count, space=None):
    if name in _BACKWARDS:
        opened = (re.sub(r"^forall\((.*), [cu]\)$", r"\1", text) for text in table["given"])
        table = table | {"given": [table["show"]], "show": " and ".join(opened)}
    extra = _HELP.get(name.removesuffix(" (real)"), {})
    table = (
        table | extra | {"vectors": [*table.get("vectors", ()), *["v"] * ("F" in table.get("vectors", ()))]}
    )
    found = judging.models(random.Random(name), table, 5 * count, space)
    return Counter(judging.look(*pair) for pair in islice(found, count))


def test_the_evaluator_imports_nothing_of_the_product():
    for path in (Path(__file__).parent / "evaluator").glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert "verify" not in ast.unparse(node) and getattr(node, "level", 0) < 2, path


def test_axioms_and_definitions_hold_on_models():
    seen = {name: outcomes(name, table, 3) for name, table in ASSUMED.items()}
    assert not [name for name in seen if seen[name]["fails"]]
    unconfirmed = [name for name in seen if not seen[name]["holds"]]
    assert len(unconfirmed) < len(seen) / 15, unconfirmed


def test_axioms_hold_where_means_are_infinite():
    about_numbers = {name: t for name, t in ASSUMED.items() if "random" in t and not t.get("vectors")}
    seen = {name: outcomes(name, table, 1, LAWS["heavy"]) for name, table in about_numbers.items()}
    assert not [name for name in seen if seen[name]["fails"]]
    assert sum(found["holds"] for found in seen.values()) > 5


def test_proved_facts_hold_on_models():
    others = {name: table for name, (table, _) in mutants.facts().items() if name not in ASSUMED}
    assert not [name for name, table in others.items() if judging.counterexample(random.Random(0), table, 1)]


@pytest.mark.parametrize(
    ("name", "lost"),
    [
        ("independent product (real)", "independent"),
        ("tower property (real)", "<="),
        ("commuting with a root", "=="),
        ("Rayleigh's bound", "symmetric"),
        ("beta integral", "p > 0"),
        ("conditional Jensen inequality (real)", "convex"),
        ("last term of a sum", "<="),
    ],
)
def test_an_axiom_that_lost_a_hypothesis_is_caught(name, lost):
    given = [text for text in ASSUMED[name]["given"] if lost not in text]
    assert len(given) < len(ASSUMED[name]["given"])
    assert judging.counterexample(random.Random(0), ASSUMED[name] | {"given": given}, 60)
