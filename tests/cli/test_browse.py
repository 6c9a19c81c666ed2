import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest


def test_new_writes_a_module_that_passes_and_never_overwrites(project):
    project.verify("new", "my paper/lemma_1")
    shown = project.verify("show", "my paper/lemma_1.py")
    assert shown.startswith("lemma_1 (Bounds on the logarithm): proved")
    for part in ("Proof", "Counterexample  x = 0", "false step: They meet at x = 0.", "Repairs"):
        assert part in shown
    project.write("my paper/lemma_1.py", "mine")
    assert "already exists" in project.verify("new", "my paper/lemma_1.py", code=2)
    assert Path("my paper/lemma_1.py").read_text() == "mine"
    assert not Path("reports").exists()


@pytest.mark.parametrize("path", [".", "folder/", "claims.toml"])
def test_new_needs_the_name_of_a_module(project, path):
    project.verify("new", path, code=2)
    assert not list(Path().iterdir())


def test_list_checks_nothing_and_names_a_broken_module(project):
    project.module("a.py", "lemma.step('False', '0 > 1')")
    assert project.verify("list", ".").split() == ["a", "2", "checks", "Title", "of", "a"]
    project.module("b.py", "1/0")
    assert "ZeroDivisionError" in project.verify("list", ".", code=2)


def test_show_finds_a_claim_in_its_file_or_in_a_stored_report(project):
    project.claims(true="x^2 >= 0", false="x^2 >= x")
    assert "x = 1/2" in project.verify("show", "claims.toml::false", code=1)
    assert "no file, folder, paper or lemma" in project.verify("show", "false", code=2)
    project.verify("run", "claims.toml", code=1)
    assert "nothing was checked again" in project.verify("show", "false", code=1)
    assert "nearest known one is 'true'" in project.verify(
        "show", "tru", "--from", "reports/report.json", code=2
    )


def test_version(project):
    assert version("verify-lemmas") in project.verify("--version")


@pytest.mark.parametrize("module", ["verify", "verify.cli", "verify.pytest_plugin"])
def test_start_up_loads_no_mathematics(module):
    program = f"import sys, {module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split()
    assert module in loaded
    assert not {"verify.claims", "verify.records", "numpy", "flint", "z3", "sympy", "rich"} & set(loaded)


def test_bundled_lemmas_are_found_by_paper_and_by_id(project):
    name = "regularization_path.equation_19"
    assert name in project.verify("list", "-k", "equation 19")
    assert project.verify("list", "regularization_path", "-k", "_19") == project.verify("list", name)
    assert f"the nearest known one is '{name}'" in project.verify("show", "equation_19", code=2)
