"""What every format says, read from the HTML."""

import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from verify import reporting
from verify.claims import parse
from verify.claims.latex import to_latex
from verify.records import CheckResult, ClaimText, FormText, LemmaResult, Report
from verify.reporting.formulas import Formula, Scope
from verify.reporting.survey import Survey


def chain(*verdicts):
    return [
        LemmaResult(
            f"r{n}", uses=(f"r{n - 1}",) if n else (), checks=(CheckResult("c", "statement", verdict),)
        )
        for n, verdict in enumerate(verdicts)
    ]


@pytest.fixture(scope="module")
def text(paper, text_of):
    return text_of(paper)


def test_errata_name_their_kinds_and_lead_with_the_formulas(text):
    statements, steps, typos = re.split("Lemma 2: Sign|Typos, which", text.split("Errata Lemma 1")[1])[:3]
    assert "False statement." in statements
    assert "Counterexample x = 1/2" in statements
    assert "Correction ✓ proved From one on Given x >= 1 Claim x**2 >= x" in statements
    assert "False step." in steps
    assert "gamma_hat lacks its hat" in typos


@pytest.mark.parametrize(
    "expected",
    [
        "Reading x is any nonnegative real. Variables real x Given x >= 0 Claim x**2 >= x",
        "Proved, assuming the iterates exist",
        "Trusts z3",
        "Applies paper.lemma_2/tangent",
        "Given x < 0: A contradiction.",
        "Least slack 0.031 Least change rejected a factor of 1.1",
        "Derivation: Stationary points 2*x - lambda_1 = 0",
        "Command verify run /home/ada/paper Seed 7 Versions z3 4.13.9",
    ],
)
def test_the_grounds_of_each_verdict_are_shown(text, expected):
    assert expected in text


@pytest.mark.parametrize("format", reporting.FORMATS)
def test_a_partial_run_says_so(paper, format):
    whole = Report(paper.lemmas[:2])
    assert "interrupted" not in reporting.render(whole, format)
    assert "interrupted" in reporting.render(replace(whole, partial=True), format)


@pytest.mark.parametrize("format", reporting.FORMATS)
def test_an_empty_report_says_so(format):
    assert "no check was" in reporting.render(Report(()), format).lower()


def test_an_erratum_that_passed_is_open(text_of):
    check = CheckResult("c", "statement", "proved", erratum=True)
    text = text_of(Report((LemmaResult("a", checks=(check,)),)))
    assert "With an open check: a" in text
    assert "Declared an erratum, but not refuted." in text


def test_a_special_case_is_not_shown_as_a_proof_of_the_lemma(text_of):
    check = CheckResult("c", "statement", "proved", special_case=True)
    assert "a ≈ tested # ✓ proved in a special case" in text_of(Report((LemmaResult("a", checks=(check,)),)))


def test_leaning_passes_through_any_number_of_proved_results():
    lemmas = chain("proved", "tested", "proved", "refuted", *["proved"] * 3000)
    survey = Survey(Report(tuple(lemmas)))
    assert [survey.leans_on(lemmas[n]) for n in (1, 2, 4, -1)] == [None, "tested", "refuted", "refuted"]


def test_circular_uses_are_reported_and_not_drawn(text_of):
    first, second = chain("refuted", "proved")
    assert "in a circle" in text_of(Report((replace(first, uses=("r1",)), second)))


def test_formulas_in_the_tools_own_sentences_are_found():
    parts = Scope(names=("a", "n")).printed("For n, a bound (max(a, 1), b - 1): a**2 <= 1/2 is well-known.")
    assert [p.source for p in parts if isinstance(p, Formula)] == ["n", "max(a, 1)", "b - 1", "a**2 <= 1/2"]
    assert "".join(p for p in parts if isinstance(p, str)) == "For , a bound (, ):  is well-known."


def test_what_is_not_mathematics_falls_back_to_code():
    page = reporting.fragment(LemmaResult("a", statement="Run `verify list` for `x_1 <= 2`, or ` this."))
    assert "<code>verify list</code>" in page
    assert "<msub><mi>x</mi><mn>1</mn></msub>" in page
    assert "or ` this." in page


def test_a_fragment_has_no_script_and_no_ids(paper):
    for record in (paper.lemmas[0], paper.lemmas[0].checks[0]):
        page = reporting.fragment(record)
        assert "Counterexample" in page
        assert not re.search(r"<script| id=|href=", page)


def test_report_json_reads_back(paper):
    assert Report.from_json(json.loads(reporting.files(paper)["report.json"])) == paper


def test_an_unknown_format_is_refused(paper):
    with pytest.raises(ValueError, match="choose one of html, md"):
        reporting.render(paper, "pdf")


def test_a_report_without_figures_loads_no_heavy_library(paper):
    script = (
        "import json, sys; from verify import records, reporting\n"
        "reporting.files(records.Report.from_json(json.load(sys.stdin)))\n"
        "print(*{'matplotlib', 'numpy', 'sympy', 'z3', 'flint', 'verify.kernel'} & set(sys.modules))"
    )
    stored = json.dumps(Report(paper.lemmas[:2]).to_json())
    done = subprocess.run([sys.executable, "-c", script], input=stored, capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, "")


def test_a_form_is_stated_as_written(text_of):
    claim = ClaimText("square(x) <= C", ("square(x) > 1",), form=FormText("constants", over="C"))
    shown = text_of(CheckResult("c", "evidence", "refuted", claim=claim, witness={"x": "C + 2"}))
    assert "whenever square(x) > 1, we have square(x) <= C" in shown


def test_a_named_condition_is_not_shown_as_an_equation():
    name, word, condition = Scope().printed("near(x) = abs(x) <= 1")
    assert (name.source, word, condition.source) == ("near(x)", " means ", "abs(x) <= 1")
    assert Scope().printed("s = piecewise((1, x < 0), 2)")[0].source == "s = piecewise((1, x < 0), 2)"


@pytest.mark.parametrize("show", ["norm(ϵ) >= 0", "f(ϵ) >= 0"])
def test_a_greek_vector_is_bold(show):
    check = CheckResult("c", "statement", "proved", claim=ClaimText(show, vectors=("ϵ",)))
    assert "<mi>\N{MATHEMATICAL BOLD ITALIC EPSILON SYMBOL}</mi>" in reporting.fragment(check)


def test_coefficients_are_written_as_on_paper():
    assert to_latex(parse("1*a + (-1/10)*b + (-2)*c")) == to_latex(parse("a - 1/10*b - 2*c"))


def test_an_earlier_gallery_saves_the_work_and_changes_no_byte(paper, monkeypatch):
    first = reporting.Gallery()
    files = reporting.files(paper, first)
    edited = replace(paper, lemmas=(replace(paper.lemmas[0], statement="`y^7`"), *paper.lemmas[1:]))
    assert reporting.files(edited, reporting.Gallery(first.pieces)) == reporting.files(edited) != files
    monkeypatch.setattr("verify.reporting.plots.draw", None)
    monkeypatch.setattr(Formula, "tree", None)
    assert reporting.files(paper, reporting.Gallery(first.pieces)) == files
