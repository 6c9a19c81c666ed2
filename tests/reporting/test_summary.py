"""The first screen, in every format and in the terminal."""

import re
from dataclasses import replace

import click
import pytest

from verify import reporting
from verify.cli.summary import summary_lines
from verify.records import CheckResult, LemmaResult, Report
from verify.reporting.slips import slips
from verify.reporting.survey import Survey


def false(id, severity=None, note="No.", same_as="", **more):
    check = CheckResult(
        "c", "statement", "refuted", erratum=True, erratum_note=note, severity=severity, same_as=same_as
    )
    return LemmaResult(id, id.split(".")[-1].title(), checks=(check,), **more)


def true(id, assumptions=(), **more):
    check = CheckResult("c", "statement", "proved", assumptions=assumptions)
    return LemmaResult(id, id.split(".")[-1].title(), checks=(check,), **more)


REPORT = Report(
    (
        false("a.edge", "harmless", "It fails at zero.", paper="On squares"),
        false("a.echo", None, "It fails at zero again.", same_as="edge"),
        false("a.constant", "repairable", "The constant is too small. Twice that works."),
        false("a.main", "grave", "The rate ignores the angle. See below."),
        true("b.cited", ("Weierstrass",), paper="On cubes"),
        true("b.plain"),
        LemmaResult("b.remark", "Remark"),
    )
)


@pytest.mark.parametrize("format", ["html", "md", "latex", "terminal"])
def test_each_paper_has_its_title_then_its_errors_by_weight(format):
    if format == "terminal":
        text = click.unstyle("\n".join(summary_lines(REPORT)))
    else:
        text = re.split(r"Errata(?!</a>)", reporting.render(REPORT, format))[0]
    parts = ["On squares", "The rate ignores the angle.", "The constant is too small.", "On cubes"]
    assert sorted(parts, key=text.index) == parts
    assert re.search(r"1 harmless slip|harmless \(1\)", text)
    assert not re.search("See below|Twice that|at zero", text)
    assert "judge" in text
    counts = (
        "1 proved, 1 proved from cited theorems, 4 refuted (1 grave, 1 repairable, 2 harmless), 1 not checked"
    )
    assert counts in " ".join(text.split())


def test_the_first_screen_names_what_is_open_and_what_leans(paper, text_of):
    screen = text_of(paper).split("Errata Lemma 1")[0]
    for line in (
        "2 ungraded errors Lemma 1: It fails between 0 and 1. Lemma 2 (proof): Sign. False at x = 1.",
        "Undecided: Lemma 6",
        "Leaning on a refuted result: Lemma 2, Theorem 4",
        "Proved from cited theorems: Theorem 5",
    ):
        assert line in screen


def test_a_repeated_slip_has_one_card_and_an_unchecked_result_is_named(text_of):
    text = text_of(REPORT)
    errata = text[text.index("Errata On squares") : text.index("Overview On squares")]
    assert re.findall(r"(\w+): c\b", errata) == ["Main", "Constant", "Edge"]
    assert "The same slip is in Echo." in errata
    assert "Statement not checked: Remark" in text


@pytest.mark.parametrize(
    ("targets", "sizes"),
    [
        (("", "x", "p.y::c"), [3]),
        (("y", "z", "x"), [3]),
        (("x", "gone", "x::gone"), [1, 1, 1]),
        (("y", "", ""), [2, 1]),
    ],
)
def test_no_refutation_is_lost_and_a_slip_has_its_worst_grade(targets, sizes):
    grades = ("grave", "harmless", "harmless")
    found = slips(false(f"p.{id}", g, same_as=t) for id, g, t in zip("xyz", grades, targets, strict=True))
    assert [len(slip.findings) for slip in found] == sizes
    assert found[0].grade == "grave"


@pytest.mark.parametrize(
    "sentence",
    ["Lemma C.6 gives 0.5, e.g. Eq. A.", "See `a. B` above G.", "No stop", "It fails at `t = 0`."],
)
def test_the_first_sentence_is_whole(sentence):
    note = sentence + " Then more." * sentence.endswith(".")
    assert slips([false("x", note=note)])[0].sentence == sentence


def test_a_result_leans_only_on_the_errors_that_affect_it():
    spared = true("p.b", uses=("p.a",), unaffected_by={"p.a": "It needs t > 0 only."})
    lemmas = (false("p.a"), spared, true("p.c", uses=("p.b",)), true("p.d", uses=("p.a", "p.b")))
    survey = Survey(Report(lemmas))
    assert list(map(survey.leans_on, lemmas)) == [None, None, None, "refuted"]
    assert (survey.taints("p.a", "p.b"), survey.taints("p.a", "p.d")) == (False, True)
    assert "It needs t &gt; 0 only." in reporting.render(survey.report, "md")


def test_being_spared_many_errors_does_not_hide_one_more():
    wrong = [false(f"p.a{n}") for n in range(12)]
    middle = true("p.b", uses=tuple(lemma.id for lemma in wrong))
    last = true("p.c", uses=("p.b",), unaffected_by={lemma.id: "" for lemma in wrong[:-1]})
    assert Survey(Report((*wrong, middle, last))).leans_on(last) == "refuted"
    last = replace(last, unaffected_by={lemma.id: "" for lemma in wrong})
    assert Survey(Report((*wrong, middle, last))).leans_on(last) is None
