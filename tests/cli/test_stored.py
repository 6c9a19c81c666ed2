import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from verify.cli import stored


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    shows = {"true": "exp(x) >= 1 + x", "false": "x^2 >= x", "solver": "x^4 + y^4 + 2 >= 4*x*y"}
    (folder / "claims.toml").write_text(
        "".join(f'[[claim]]\nid = "{k}"\nshow = "{v}"\n' for k, v in shows.items())
    )
    subprocess.run([sys.executable, "-m", "verify", "run", "claims.toml"], cwd=folder, capture_output=True)
    return folder / "reports"


@pytest.fixture
def save(project, original):
    """Write the report to report.json, after a change to its lemmas."""

    def save(change=lambda lemmas: None):
        report = project.report(original)
        change(report["lemmas"])
        project.write("report.json", json.dumps(report))

    return save


def test_a_report_renders_again_as_it_was(project, original, save):
    save()
    assert project.verify("report", "report.json", "--format", "md") == (original / "report.md").read_text()
    project.verify("report", "report.json", "--format", "html", "--out", "new/page.html")
    assert Path("new/page.html").read_text() == (original / "report.html").read_text()
    junit = ElementTree.fromstring(project.verify("report", "report.json", "--format", "junit").encode())
    assert len(junit.findall(".//testcase")) == 3


def test_rendering_never_overwrites_its_source(project, save):
    save()
    assert "would overwrite" in project.verify("report", "report.json", "--out", "./report.json", code=2)
    assert project.report(".")["lemmas"]


def test_recheck_confirms_an_honest_report(project, save):
    save()
    assert "2 proofs and 1 counterexample confirmed, 0 rejected." in project.verify("recheck", "report.json")


@pytest.mark.parametrize(
    "change",
    [
        lambda lemmas: lemmas[0]["checks"][0]["claim"].update(show="exp(x) > 1 + x"),
        lambda lemmas: lemmas[0]["checks"][0]["claim"].update(show="__import__('os')"),
        lambda lemmas: lemmas[0]["checks"][0].pop("proof"),
        lambda lemmas: lemmas[0]["checks"][0].pop("claim"),
        lambda lemmas: lemmas[0]["checks"][0]["proof"].pop(),
        lambda lemmas: lemmas[1]["checks"][0].update(witness={"x": "2"}),
        lambda lemmas: lemmas[1]["checks"][0].pop("witness"),
    ],
)
def test_recheck_rejects_a_changed_check(project, save, change):
    save(change)
    assert " 1 rejected" in project.verify("recheck", "report.json", code=1)


def test_recheck_rejects_a_verdict_that_does_not_follow_from_the_checks(project, save):
    save(lambda lemmas: lemmas[1].update(verdict="proved", status="pass"))
    assert "its parts give 'fail'" in project.verify("recheck", "report.json", code=1)


def test_recheck_counts_what_it_cannot_replay(project, save):
    save(lambda lemmas: lemmas[0]["checks"].append({"id": "t", "role": "evidence", "verdict": "tested"}))
    assert "1 tested result cannot be replayed" in project.verify("recheck", "report.json")


def test_recheck_out_of_time_confirms_nothing(project, save):
    save()
    assert "unsettled" in project.verify("recheck", "report.json", "--timeout", "1e-6", code=3)


@pytest.mark.parametrize("command", ["report", "recheck"])
@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"\xff\x00\xfe",
        b"[]",
        b'{"format": 2}',
        pytest.param(b"[" * 10**5, id="deep"),
        b'{"format": 1, "lemmas": [3]}',
    ],
)
def test_a_file_that_is_not_a_report_is_refused(project, command, content):
    Path("report.json").write_bytes(content)
    assert "is not a report.json" in project.verify(command, "report.json", code=2)


def test_a_missing_oversized_or_empty_report_is_refused(project, monkeypatch):
    assert "cannot read" in project.verify("recheck", "report.json", code=2)
    project.write("report.json", '{"format": 1, "lemmas": []}')
    assert "no check was found" in project.verify("recheck", "report.json", code=2)
    monkeypatch.setattr(stored, "MAX_REPORT_BYTES", 10)
    assert "larger than the limit" in project.verify("recheck", "report.json", code=2)
