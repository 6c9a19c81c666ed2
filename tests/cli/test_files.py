"""Nothing of the user's is lost, and nothing of their machine's gets into a report."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from verify.running.messages import public

FIGURE = """
from verify import plot, series
lemma.evidence("Drawn", "1 > 0", figure=lambda: plot("Line", series("y", [0, 1], [0, 1])))
"""
RELEASED = "# Verification report\n\n**1 result: 0 false, 0 open, 1 passed.**\n\n![Line](figures/old-1.svg)\n"


@pytest.mark.parametrize(("name", "text"), [("report.md", "# My report"), ("report.json", '{"format": 1}')])
def test_the_users_own_report_is_refused_before_any_work(project, name, text):
    project.module("a.py", "open('imported', 'w')")
    project.write(f"reports/{name}", text)
    assert f"{name} was not written by verify" in project.verify("run", "a.py", code=2)
    assert (os.listdir("reports"), Path("reports", name).read_text()) == ([name], text)
    assert not Path("imported").exists()


def test_a_report_keeps_its_mode_its_link_and_the_users_edits(project):
    project.claims(true="1 > 0")
    project.verify("run", "claims.toml")
    page, notes = Path("reports/report.html"), Path("reports/report.md")
    page.rename("site.html").chmod(0o600)
    page.symlink_to("../site.html")
    notes.write_bytes(notes.read_bytes().replace(b"\n", b"\r\n"))
    project.claims(other="1 > 0")
    project.verify("run", "claims.toml")
    assert page.is_symlink()
    assert "other" in page.read_text()
    assert stat.S_IMODE(page.stat().st_mode) == 0o600
    notes.write_text(notes.read_text() + "Ask Ada about this.")
    assert "was edited" in project.verify("run", "claims.toml", code=2)
    project.verify("run", "claims.toml", "--force")
    assert "Ada" not in notes.read_text()


def test_only_our_stale_figures_go_and_a_broken_module_keeps_the_report(project):
    project.write("reports/report.md", RELEASED)
    for name in ("old-1", "mine"):
        project.write(f"reports/figures/{name}.svg", "<svg/>")
    project.module("a.py", FIGURE)
    project.verify("run", "a.py")
    assert sorted(os.listdir("reports/figures")) == ["a-1.svg", "mine.svg"]
    project.module("a.py", "1/0")
    assert "earlier reports in reports were kept" in project.verify("run", "a.py", code=2)
    assert project.verdicts() == {"a": "proved"}
    project.module("a.py")
    project.verify("run", "a.py")
    assert os.listdir("reports/figures") == ["mine.svg"]


def test_a_rendering_replaces_only_a_rendering_and_follows_its_suffix(project):
    project.write("report.json", '{"format": 1, "lemmas": []}')
    for name in ("main.tex", "lemma.py"):
        project.write(name, "mine")
        assert "not written by verify" in project.verify("report", "report.json", "--out", name, code=2)
        assert Path(name).read_text() == "mine"
    for name, start in {"x.html": "<!doctype", "x.tex": "% Written", "x.xml": "<?xml", "x.txt": "# "}.items():
        for _ in range(2):
            project.verify("report", "report.json", "--out", name)
        assert Path(name).read_text().startswith(start)
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    project.verify("report", "report.json", "--out", "pipe")
    assert os.read(reader, 2) == b"# "


def test_paths_and_stray_output_reach_only_the_terminal(project, tmp_path):
    project.module("ada lovelace/dies.py", "import os; print('my token'); os._exit(3)")
    project.module("ada lovelace/reads.py", "open(__file__ + '.csv')")
    project.module("ada lovelace/dead.py", "if False: Lemma('L')")
    project.write("ada lovelace/none.py", "from verify import Lemma\nif False: Lemma('L')")
    output = project.verify("run", str(tmp_path / "ada lovelace"), code=2)
    assert "my token" in output
    assert str(tmp_path) in output
    assert "1 file skipped, among them:\n  ada lovelace/none.py: importing it made no lemma" in output
    for path in Path("reports").iterdir():
        assert "my token" not in path.read_text()
        assert tmp_path.parent.name not in path.read_text()
    assert project.checks("dead")[0]["source"] == {"file": "ada lovelace/dead.py", "line": 3}


def test_a_public_message_keeps_its_formulas(tmp_path, monkeypatch):
    (home := tmp_path / "ada lovelace").mkdir()
    monkeypatch.chdir(tmp_path.parent)
    for text in ("x /2/y >= 1/x/y", "'/x' at a / b", "f(x)/tmp/y", "see https://a.org/usr/b"):
        assert public(text) == text
    assert public(f"in {home}/a.py") == f"in {tmp_path.name}/ada lovelace/a.py"
    monkeypatch.chdir(home)
    assert public(f"no '{tmp_path}/ada/b.csv' in {tmp_path}.") == "no 'b.csv' in …."
    assert public(r"no 'C:\\Users\\ada\\b.csv' or '/Users/ada/c.csv'") == "no 'b.csv' or 'c.csv'"


def test_output_that_cannot_be_written_is_not_a_refutation(project):
    project.write("report.json", '{"format": 1, "lemmas": []}')
    command = [sys.executable, "-m", "verify", "report", "report.json"]
    project.write("json.py", "raise SystemExit(9)")
    reader, writer = os.pipe()
    os.close(reader)
    unread = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE)
    assert (unread.returncode, unread.stderr) == (141, b"")
    with open("/dev/full", "w") as device:
        full = subprocess.run(command, stdout=device, stderr=subprocess.PIPE)
    assert (full.returncode, full.stderr) == (2, b"Error: the output: No space left on device\n")


def test_in_github_actions_findings_are_annotations_and_text_is_no_command(project, monkeypatch, tmp_path):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path.parent))
    project.claims("a,b.toml", true="1 > 0", **{"::error::50%\n": "x^2 >= x"})
    first, *_, resume, annotation = project.verify("run", "a,b.toml", code=1).splitlines()
    assert resume == f"::{first.removeprefix('::stop-commands::')}::"
    title = "refuted%3A %3A%3Aerror%3A%3A50%25%0A"
    assert annotation.startswith(
        f"::error file={tmp_path.name}/a%2Cb.toml,line=4,title={title}::At x = 1/2%0A"
    )
