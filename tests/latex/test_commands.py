"""A paper's source on the command line: what is printed, annotated and written."""

import json

import pytest
from click.testing import CliRunner

from verify.cli import main

SOURCE = r"""\newcommand{\lr}{\eta}
\begin{lemma}\label{lem:step} Let $0 < \lr \le 1$ and $y = x - \lr x$. Then $y^2 \le x^2$. \end{lemma}
\begin{proof} \[ a b \le 2 a b \]
\[ y^2 = x^2 - 2\lr x^2 + \lr x^2 \]
\[ y^2 = O(1) \] \end{proof}
\input{missing}
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in ("paper", "other"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "main.tex").write_text(SOURCE if folder == "paper" else r"\[ 1 = 2 \]")
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_findings_open_from_the_working_folder_with_slips_first(run, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    done = run("run", "paper/main.tex", "other/main.tex", "--timeout", "120", "--jobs", "1")
    places = [
        line.split(": ")[:2] for line in done.stdout.splitlines() if line.startswith(("paper", "other"))
    ]
    assert places == [
        ["other/main.tex:1", "false"],
        ["paper/main.tex:4", "suspect"],
        ["paper/main.tex:6", "error"],
        ["paper/main.tex:3", "needs context"],
        ["paper/main.tex:5", "unread"],
    ]
    assert r"write `+ \lr^{2} x^2` for `+ \lr x^2`" in done.stdout
    assert "read as y**2 == " in done.stdout
    assert "% verify: given a > 0   (1 link, first at paper/main.tex:3)" in done.stdout
    assert "::error file=paper/main.tex,line=4,title=suspect" in done.stdout
    assert "::error file=other/main.tex,line=1,title=false" in done.stdout
    assert done.exit_code == 1
    lemmas = json.loads((tmp_path / "reports" / "report.json").read_text())["lemmas"]
    [slip] = (c for lemma in lemmas for c in lemma["checks"] if c.get("finding") == "suspect")
    assert (slip["source"]["file"], slip["source"]["line"], slip["verdict"]) == ("main.tex", 4, "undecided")


def test_a_module_made_from_a_result_is_proved(run, tmp_path):
    assert "Wrote 1 lemma module" in run("new", "lemmas", "--from", "paper/main.tex").output
    assert '"y**2 <= x**2"' in (tmp_path / "lemmas" / "lem_step.py").read_text()
    assert "1 proved" in run("run", "lemmas", "--timeout", "120", "--jobs", "1").output


def test_a_lemma_with_no_checks_is_counted_beside_a_paper(run, tmp_path):
    (tmp_path / "planned.py").write_text('from verify import Lemma\n\nlemma = Lemma("Planned")\n')
    output = run("run", "other/main.tex", "planned.py", "--timeout", "120", "--jobs", "1").stdout
    assert "1 lemma: " in output
    assert "1 link: 1 false" in output
