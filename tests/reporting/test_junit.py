from xml.etree import ElementTree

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


def test_a_statement_with_no_check_is_skipped():
    xml = read(Report((LemmaResult("a", checks=(CheckResult("c", "step", "proved"),)),)))
    [suite] = xml
    assert (suite.tests, suite.skipped, suite.errors) == (2, 1, 0)


def test_totals_are_only_those_that_the_schema_of_pytest_allows(paper):
    root = ElementTree.fromstring(reporting.render(paper, "junit"))
    assert set(root.attrib) == {"name", "tests", "failures", "errors", "time"}
    assert set(root[0].attrib) == {*root.attrib, "skipped"}


def test_users_text_stays_text(saying, markup):
    suite = next(iter(read(saying(markup))))
    assert suite.name == markup.replace("\x00\x1b\u202e", "")
