import pytest

from verify.records import CheckResult, InconsistentReport, LemmaResult, Report, ReportError


def lemma(*checks):
    return LemmaResult(
        "l", checks=tuple(CheckResult("c", role, verdict, **more) for role, verdict, more in checks)
    )


PROVED = ("statement", "proved", {})


@pytest.mark.parametrize(
    ("checks", "verdict", "code"),
    [
        ([PROVED], "proved", 0),
        ([("statement", "proved", {"special_case": True})], "tested", 0),
        ([PROVED, ("step", "refuted", {})], "proved", 1),
        ([PROVED, ("statement", "refuted", {"erratum": True})], "refuted", 0),
        ([("statement", "tested", {"erratum": True})], "tested", 1),
        ([("statement", "undecided", {"erratum": True})], "undecided", 3),
        ([("statement", "undecided", {}), ("step", "refuted", {})], "undecided", 1),
        ([("statement", "error", {}), ("statement", "refuted", {})], "refuted", 2),
        ([("step", "proved", {})], "undecided", 0),
    ],
)
def test_verdict_and_exit_code(checks, verdict, code):
    report = Report((lemma(*checks),))
    assert Report.from_json(report.to_json()) == report
    assert (report.lemmas[0].verdict, report.exit_code()) == (verdict, code)


def test_an_empty_or_interrupted_run_does_not_pass():
    assert (Report(()).exit_code(), Report((lemma(PROVED),), partial=True).exit_code()) == (2, 3)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("role", "lemma", r"lemmas\[0\].checks\[0\].role must be one of"),
        ("seconds", float("nan"), "finite number"),
        ("witness", {"x": 3}, "witness.x must be text"),
        ("claim", {}, "'show' is missing"),
        ("title", "\ud800", "not valid Unicode"),
        ("extra", 1, "unknown key"),
    ],
)
def test_errors_name_the_place(key, value, cause):
    data = Report((lemma(PROVED),)).to_json()
    data["lemmas"][0]["checks"][0][key] = value
    with pytest.raises(ReportError, match=cause):
        Report.from_json(data)


def test_format_and_summaries_are_checked():
    data = Report((lemma(PROVED),)).to_json()
    with pytest.raises(ReportError, match="reads formats 1 to 2"):
        Report.from_json(data | {"format": 3})
    data["lemmas"][0]["verdict"] = "refuted"
    with pytest.raises(InconsistentReport):
        Report.from_json(data)
