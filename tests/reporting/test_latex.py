import shutil
import subprocess

import pytest

from verify import reporting
from verify.claims.latex import COMMANDS
from verify.claims.printing.symbols import GREEK
from verify.records import CheckResult, ClaimText, LemmaResult, Report
from verify.reporting import tex_text

pytestmark = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex and pdftotext"
)


def compiled(folder, report, main="appendix"):
    """The text of the PDF, which has no line running into the margin and no missing character."""
    (folder / "appendix.tex").write_text(reporting.render(report, "latex"), encoding="ascii")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", main]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=120)
    assert done.returncode == 0, done.stdout[-2000:]
    log = (folder / f"{main}.log").read_text(errors="replace")
    assert "Overfull" not in log
    assert "Missing character" not in log
    text = subprocess.check_output(["pdftotext", f"{main}.pdf", "-"], cwd=folder, encoding="utf-8")
    return " ".join(text.split())


def test_the_appendix_compiles(tmp_path, paper):
    text = compiled(tmp_path, paper)
    for expected in ("False steps in proofs", "It fails between 0 and 1.", "Proof in 3 steps", "4.13.9"):
        assert expected in text


def test_it_goes_into_a_paper(tmp_path, paper):
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{amsmath,amssymb,graphicx}"
        r"\begin{document}Before.\appendix\input{appendix}After.\end{document}"
    )
    text = compiled(tmp_path, paper, "paper")
    assert text.index("Before.") < text.index("Errata") < text.index("After.")


def test_users_text_stays_text(tmp_path, saying, markup):
    text = compiled(tmp_path, saying(markup))
    for expected in (r"\input{i}", r"$\bad$", "[U+6F22]", "&amp;"):
        assert expected in text


def test_any_character_and_any_formula_compiles(tmp_path):
    known = [*tex_text._TEXT, *tex_text._MATH, *COMMANDS, *(f"a{m} γ{m} 1{m}" for m in tex_text._ACCENTS)]
    prose = " ".join([*known, *map(chr, range(0x20, 0x400)), "😀", "x" * 3000, "^^5cinput", "a\r\n\r\nb"])
    claims = [
        " + ".join([*GREEK, "é", "漢_1", "x̂_star", "_a", "x__y"]) + " > 0",
        "norm(alpha + w_bar_1 + grad) >= dot(alpha, w_bar_1)*1e-9^2",
        'limit(floor(x/2), x, -1, "-") != diff_at(asin(x), x, 1/2) or not sum(k, k, 0, n^2) < 1',
        "piecewise((1, x < 0), (ceil(x), x < 1), sign(x))^2 <= min(a, b)",
        "1/(" + " + ".join(f"a_{n}^2" for n in range(40)) + ") > 0",
        "1/(" + " + ".join(f"a_{n}^2" for n in range(300)) + ") > 0",
        "(1 + " * 50 + "x" + ")" * 50 + " > 0",
        "1/(1 + " * 13 + "x" + ")" * 13 + " > 0",
        "9" * 5000 + " > 0",
    ]
    vectors = ("alpha", "w_bar_1", "grad")
    checks = tuple(
        CheckResult(c[:9], "statement", "proved", claim=ClaimText(c, (), (), vectors)) for c in claims
    )
    text = compiled(tmp_path, Report((LemmaResult("a", statement=prose, checks=checks),)))
    assert "[U+1F600]" in text
    assert "otherwise" in text
