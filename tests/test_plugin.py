import subprocess
import sys

import pytest

MODULE = """
from verify import Lemma

lemma = Lemma("Mine")
lemma.statement("True", "x^2 >= 0")
lemma.step("Known", "x > 0", erratum="Not at 0.")
lemma.step("Repaired by now", "x == x", erratum="Mistaken.")
lemma.step("Open", "x > 5", given=["x > 1", "x < 0"], erratum="Unconfirmed.")
"""


@pytest.fixture
def run_pytest(tmp_path):
    (tmp_path / "mine.py").write_text(MODULE)
    (tmp_path / "exits.py").write_text("import os, verify\nverify.Lemma(os._exit(4))")
    (tmp_path / "train.py").write_text("raise SystemExit  # a dilemma")
    (tmp_path / "claims.toml").write_text('[[claim]]\nid = "false"\nshow = "x^2 >= x"')
    (tmp_path / "pyproject.toml").write_text("[project]\nname = 'theirs'")
    (tmp_path / "test_plain.py").write_text("def test_a_lemma(): pass")
    (tmp_path / "build").mkdir()
    (tmp_path / "build" / "claims.toml").write_text('[[claim]]\nid = "false"\nshow = "1 > 0"')

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-rA", "-p", "no:hypothesispytest", *arguments]
        output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=100).stdout
        lines = (line.split() for line in output.partition("short test summary")[2].splitlines())
        return {words[1]: words[0] for words in lines if len(words) > 1 and "::" in words[1]}, output

    return run


def test_nothing_is_collected_unless_asked(run_pytest):
    assert run_pytest()[0] == {"test_plain.py::test_a_lemma": "PASSED"}


def test_each_check_is_a_test_and_errata_are_strict(run_pytest):
    outcomes, output = run_pytest("--verify")
    assert outcomes == {
        "test_plain.py::test_a_lemma": "PASSED",
        "mine.py::true": "PASSED",
        "mine.py::known": "XFAIL",
        "mine.py::repaired-by-now": "FAILED",
        "mine.py::open": "FAILED",
        "exits.py::load": "FAILED",
        "claims.toml::false": "FAILED",
    }
    assert "x = 1/2" in output


def test_named_files_and_checks_are_imported_only_by_workers(run_pytest):
    outcomes, _ = run_pytest("--verify", "exits.py", "mine.py::true")
    assert outcomes == {"exits.py::load": "FAILED", "mine.py::true": "PASSED"}


def test_a_project_may_have_a_verify_option_of_its_own(run_pytest, tmp_path):
    (tmp_path / "conftest.py").write_text(
        "def pytest_addoption(parser): parser.addoption('--verify', choices=['full'])"
    )
    for arguments in ([], ["--verify", "full"]):
        assert run_pytest(*arguments)[0] == {"test_plain.py::test_a_lemma": "PASSED"}
    assert run_pytest("--verify-lemmas", "--verify-seed", "1", "mine.py::true")[0] == {
        "mine.py::true": "PASSED"
    }
