"""What every format says, read from the HTML."""

import html
import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from verify import reporting
from verify.records import CheckResult, ClaimText, FormResult, LemmaResult, Report
from verify.reporting.formulas import Formula, Scope
from verify.reporting.survey import Survey


def words(page):
    page = re.sub(r"(?s)<(style|script)>.*?</\1>", "", page)
    page = re.sub(r'<span title="([^"]*)">.*?</span>', r"\1", page)
    return " ".join(html.unescape(re.sub(r"</?(a|span|strong|code)\b[^>]*>", "", page)).split())


def text_of(report):
    return " ".join(re.sub(r"</?[a-z]\w*\b[^<>]*>", " ", words(reporting.render(report, "html"))).split())


def chain(*verdicts):
    return [
        LemmaResult(
            f"r{n}", uses=(f"r{n - 1}",) if n else (), checks=(CheckResult("c", "statement", verdict),)
        )
        for n, verdict in enumerate(verdicts)
    ]


@pytest.fixture(scope="module")
def text(paper):
    return text_of(paper)


def test_the_first_screen_names_what_is_false_open_and_passed(text):
    screen = text[: text.index("False statements")]
    assert "7 results: 1 false, 2 open, 4 passed." in screen
    for line in ("Refuted: Lemma 1", "Undecided: Lemma 6", "Leaning on a refuted result: Lemma 2, Theorem 4"):
        assert line in screen
    assert "Proved with assumptions: Theorem 5" in screen


def test_errata_keep_their_kinds_apart(text):
    statements, steps, typos = re.split("False steps in proofs|Typos|Overview Result", text)[:3]
    assert "Counterexample x = 1/2" in statements
    assert "Correction ✓ proved From one on" in statements
    assert "Lemma 2: Sign" in steps
    assert "gamma_hat lacks its hat" in typos


@pytest.mark.parametrize(
    "expected",
    [
        "Reading x is any nonnegative real. Variables real x Given x >= 0 Claim x**2 >= x",
        "Proved, assuming the iterates exist",
        "Trusts z3",
        "Given x < 0, show a contradiction.",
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


def test_an_erratum_that_passed_is_open():
    check = CheckResult("c", "statement", "proved", erratum=True)
    text = text_of(Report((LemmaResult("a", checks=(check,)),)))
    assert "with an open check: a" in text
    assert "Declared an erratum, but not refuted." in text


def test_a_special_case_is_not_shown_as_a_proof_of_the_lemma():
    check = CheckResult("c", "statement", "proved", special_case=True)
    assert "a ≈ tested # ✓ proved in a special case" in text_of(Report((LemmaResult("a", checks=(check,)),)))


def test_leaning_passes_through_any_number_of_proved_results():
    lemmas = chain("proved", "tested", "proved", "refuted", *["proved"] * 3000)
    survey = Survey(Report(tuple(lemmas)))
    assert [survey.leans_on(lemmas[n]) for n in (1, 2, 4, -1)] == [None, "tested", "refuted", "refuted"]


def test_circular_uses_are_reported_and_not_drawn():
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


def test_a_form_is_stated_as_written_and_gives_its_counterexample_once():
    sentences = ("There exists C such that, whenever x*x > 1, x*x <= C.", "The counterexample: x = C + 2.")
    check = CheckResult(
        "c",
        "evidence",
        "refuted",
        form=FormResult("family", {"given": ["x*x > 1"], "show": "x*x <= C"}, sentences),
        written=ClaimText("square(x) <= C", ("square(x) > 1",)),
        sides=sentences[-1],
    )
    shown, expanded = html.unescape(words(reporting.fragment(check))).split("definitions expanded")
    assert "whenever square(x) > 1, square(x) <= C" in shown
    assert shown.count("The counterexample") == 1
    assert "whenever x*x > 1, x*x <= C" in expanded


def test_the_errata_begin_with_the_result_that_has_most_false_statements():
    def false(title, count):
        checks = (CheckResult(f"c{n}", "statement", "refuted", erratum=True) for n in range(count))
        return LemmaResult(title, checks=tuple(checks))

    errata = text_of(Report(lemmas=(false("slight", 1), false("grave", 2)))).split("False statements")[1]
    assert errata.index("grave") < errata.index("slight")
