"""Checks that apply each other, and reports of format 1, through the commands."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

FORMAT_1 = Path(__file__).parents[1] / "data" / "format_1.json"
CLAIMS = """
[[claim]]
id = "chain"
integers = ["T"]
given = ["T >= 0", "forall(a[t + 1] <= a[t], t, 0, T - 1)"]
show = "a[T] <= a[0]"

[[claim]]
id = "named"
uses = ["chain"]
given = ["forall(b[t + 1]^2 <= b[t]^2, t, 0, 8)"]
let = { "square(t)" = "b[t]^2" }
integers = ["t"]
hints = [{ use = "chain", at = { a = "square", T = "9" } }]
show = "b[9]^2 <= b[0]^2"
"""
OWN = """
from verify import Lemma

lemma = Lemma("Own")
fact = lemma.step("Fact", "log(1 + x) <= x", given="x > -1", assuming="a cited theorem")
named = lemma.step("Named", "log(1 + y^2) <= y^2", hints=[fact.at(x="y^2")])
lemma.statement("Last", "log(1 + z^4) <= z^4", hints=[named.at(y="z^2")])
"""


def verify(folder, *arguments):
    command = [sys.executable, "-m", "verify", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("applying")
    (folder / "claims.toml").write_text(CLAIMS)
    (folder / "own.py").write_text(OWN)
    done = verify(folder, "run", "claims.toml", "own.py", "--out", "out", "--fresh")
    assert done.returncode == 0, done.stdout
    return (folder / "out" / "report.json").read_text()


def checks_of(data):
    return {check["id"]: check for lemma in data["lemmas"] for check in lemma["checks"]}


def rechecked(folder, data):
    (folder / "edited.json").write_text(json.dumps(data))
    return verify(folder, "recheck", "edited.json")


def test_a_proof_applies_other_checks_and_inherits_what_they_assume(report, tmp_path):
    checks = checks_of(data := json.loads(report))
    assert checks["last"]["applies"] == ["./named"]
    assert checks["last"]["assumptions"] == ["a cited theorem"]
    assert data["lemmas"][1]["checks"][0]["applies"] == ["chain/chain"]
    assert rechecked(tmp_path, data).returncode == 0


def changed_premise(checks):
    checks["fact"]["claim"]["given"] = ["x > -1", "x < 1"]


def unproved_premise(checks):
    checks["fact"]["proof"] = [["evident"]]


def circle(checks):
    for name, other in (("fact", "named"), ("named", "fact")):
        checks[name] |= {
            "claim": {"show": "x < x", "given": [], "integers": [], "vectors": []},
            "variables": ["x"],
            "applies": [f"./{other}"],
            "proof": [["apply", f"./{other}", [["x", "x"]]], ["assumption"]],
        }


def dropped_assumption(checks):
    checks["last"] |= {"assumptions": [], "trusts": ["z3"]}


@pytest.mark.parametrize(
    ("edit", "said"),
    [
        (changed_premise, "own, Named"),
        (unproved_premise, "which is not confirmed"),
        (circle, "form a circle"),
        (dropped_assumption, "a cited theorem"),
    ],
)
def test_recheck_follows_the_references(report, tmp_path, edit, said):
    data = json.loads(report)
    edit({check["id"]: check for check in data["lemmas"][2]["checks"]})
    done = rechecked(tmp_path, data)
    assert (done.returncode, said in done.stdout) == (1, True), done.stdout


def test_a_report_of_format_1_passes_recheck_and_renders_whole(tmp_path):
    done = verify(tmp_path, "recheck", str(FORMAT_1))
    assert (done.returncode, " 0 rejected" in done.stdout) == (0, True), done.stdout
    text = verify(tmp_path, "report", str(FORMAT_1), "--format", "md").stdout
    assert all(check["title"] in text for check in checks_of(json.loads(FORMAT_1.read_text())).values())
    assert "not rechecked" in text


@pytest.mark.parametrize("name", ["a-minimiser", "iterates", "exists", "queried"])
def test_an_edited_form_of_format_1_is_rejected(tmp_path, name):
    data = json.loads(FORMAT_1.read_text())
    checks_of(data)[name]["form"]["data"]["show"] = "2 < 1"
    assert rechecked(tmp_path, data).returncode == 1
