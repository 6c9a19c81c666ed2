import pytest
from junitparser import Error, Failure, JUnitXml

from verify import reporting
from verify.records import CheckResult, LemmaResult, Report


def read(report):
    return JUnitXml.fromstring(reporting.render(report, "junit").encode())


@pytest.mark.parametrize(
    ("verdict", "erratum", "outcome"),
    [
        ("proved", False, []),
        ("tested", False, []),
        ("refuted", True, []),
        ("refuted", False, [Failure]),
        ("proved", True, [Failure]),
        ("undecided", False, [Error]),
        ("undecided", True, [Error]),
        ("error", False, [Error]),
    ],
)
def test_a_case_passes_exactly_when_the_exit_code_is_0(verdict, erratum, outcome):
    report = Report((LemmaResult("a", checks=(CheckResult("c", "statement", verdict, erratum=erratum),)),))
    [[case]] = read(report)
    assert list(map(type, case.result)) == outcome
    assert case.is_passed == (report.exit_code() == 0)


def test_totals_and_details_survive_a_round_trip(paper):
    xml = read(paper)
    assert (xml.tests, xml.failures, xml.errors, xml.time) == (10, 0, 2, 0.25)
    case = next(iter(next(iter(xml))))
    assert (case.classname, case.name) == ("paper.lemma_1", "squares grow")
    assert "counterexample: x = 1/2" in case.system_out


def test_a_lemma_without_a_statement_is_an_error():
    assert read(Report((LemmaResult("a", checks=(CheckResult("c", "step", "proved"),)),))).errors == 1


def test_users_text_stays_text(saying, markup):
    suite = next(iter(read(saying(markup))))
    assert suite.name == markup.replace("\x00\x1b\u202e", "")
