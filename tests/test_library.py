"""Every fact of the library is an axiom with its source, a definition, or has a proof that replays."""

import re
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

from verify import library
from verify.claims.reading.statement import KEYS
from verify.claims.table import OPERATORS
from verify.kernel import replay

FACTS = library.facts()
AXIOMS = sorted({fact.entry["id"] for fact in FACTS.values() if "axiom" in fact.entry})


@pytest.mark.parametrize("name", FACTS)
def test_a_fact_is_assumed_openly_or_proved(name):
    fact = FACTS[name]
    assert {*fact.entry} <= {*KEYS, "id", "axiom", "defines", "also", "when", "hints", "steps", "uses"}
    if "defines" in fact.entry:
        assert any(
            OPERATORS[op].written == fact.entry["defines"] or op == fact.entry["defines"]
            for op in fact.claim.ops
        )
    if fact.is_assumed:
        assert not fact.stored
        return
    theorem = replay(fact.claim, fact.stored.get("proof"))
    assert (sorted(theorem.trusts), sorted(theorem.cites)) == (fact.stored["trusts"], fact.stored["cites"])


def test_ids_are_unique_and_no_proof_is_circular():
    written = sum(path.read_text("utf-8").count("[[fact]]\n") for path in library.FOLDER.glob("*.toml"))
    assert written == len({fact.entry["id"] for fact in FACTS.values()})
    graph = {name: fact.stored.get("cites", ()) for name, fact in FACTS.items()}
    assert set(TopologicalSorter(graph).static_order()) == set(FACTS)


def test_the_axioms_are_few_and_the_manual_lists_them():
    page = (Path(__file__).parents[1] / "docs" / "trust.md").read_text("utf-8")
    listed = re.findall(
        r"^\| `([^`]+)` \|", page.partition("### Axioms")[2].partition("\n## ")[0], re.MULTILINE
    )
    assert sorted(listed) == AXIOMS
    assert len(AXIOMS) <= 45
