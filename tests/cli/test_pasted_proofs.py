"""`verify prove --format latex` compiles, and reads back with every link following."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

CLAIMS = {
    "cases": ["abs(x + y) <= abs(x) + abs(y)"],
    "tangent": ["(1 - x)*exp(x) <= 1"],
    "convexity": [
        "f(x) - f(y) <= G*norm(x - y)",
        "--functions=f",
        "--given=convex(f)",
        "--given=norm(grad(f, x)) <= G",
    ],
}


def pasted(project, arguments):
    proof = project.verify("prove", "--format=latex", *arguments)
    preamble = "\\documentclass{article}\n\\usepackage{amsmath,amssymb,amsthm}\n\\begin{document}\n"
    project.write("main.tex", f"{preamble}\\begin{{proof}}\n{proof}\n\\end{{proof}}\n\\end{{document}}\n")
    return proof


def test_every_link_follows(project):
    proof = pasted(project, CLAIMS["tangent"])
    project.verify("run", "main.tex", "--jobs=1")
    report = json.loads(Path("reports/report.json").read_text())
    findings = [check["finding"] for lemma in report["lemmas"] for check in lemma["checks"]]
    assert set(findings) == {"follows"}
    assert len(findings) >= proof.count(r"\notag") > 0


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
@pytest.mark.parametrize("name", ["cases", "convexity"])
def test_it_compiles(project, name):
    pasted(project, CLAIMS[name])
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "main.tex"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-1500:]


def test_a_claim_with_no_proof_is_printed_as_usual(project):
    assert project.verify("prove", "--format=latex", "x^2 >= x", code=1).startswith("refuted")
