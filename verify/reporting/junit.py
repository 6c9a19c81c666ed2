"""JUnit XML: a suite for each lemma and a case for each check, passing exactly where the exit code does."""

from __future__ import annotations

from collections import Counter
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from verify.records import CheckResult, LemmaResult, Report, sentences
from verify.records.witnesses import assignments

from .document import printable

#: By a check's exit code. Undecided is an error and not a skip, since a skip would leave a build green.
_OUTCOMES = {1: "failure", 2: "error", 3: "error"}


def suites(report: Report) -> str:
    root = Element("testsuites", name="verify")
    root.extend(_suite(lemma.id, _cases(lemma)) for lemma in report.lemmas)
    if report.partial or not any(lemma.checks for lemma in report.lemmas):
        cause = "the run was interrupted" if report.partial else "no check was found"
        root.append(
            _suite("verify", [_case("verify", CheckResult("run", "statement", "error", message=cause))])
        )
    _add_totals(root)
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{printable(tostring(root, encoding="unicode"))}\n'


def _cases(lemma: LemmaResult) -> list[Element]:
    cases = [_case(lemma.id, check) for check in lemma.checks]
    if not lemma.is_checked:
        cases.append(Element("testcase", classname=printable(lemma.id), name="statement", time="0.000"))
        SubElement(cases[-1], "skipped", message="statement not checked")
    return cases


def _suite(name: str, cases: list[Element]) -> Element:
    suite = Element("testsuite", name=printable(name))
    suite.extend(cases)
    _add_totals(suite)
    suite.set("skipped", str(len(suite.findall("*/skipped"))))  # the schema allows it on a suite only
    return suite


def _add_totals(element: Element) -> None:
    tags = Counter(inner.tag for inner in element.iter())
    for total, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error")):
        element.set(total, str(tags[tag]))
    element.set("time", f"{sum(float(case.attrib['time']) for case in element.iter('testcase')):.3f}")


def _case(suite: str, check: CheckResult) -> Element:
    case = Element("testcase", classname=printable(suite), name=printable(check.id))
    case.set("time", f"{check.seconds:.3f}")
    verdict = check.verdict + (" (a declared erratum)" if check.erratum else "")
    if outcome := _OUTCOMES.get(check.exit_code()):
        message = printable(f"{verdict}: {check.message}" if check.message else verdict)
        SubElement(case, outcome, type=check.verdict, message=message).text = _details(check, verdict)
    else:
        SubElement(case, "system-out").text = _details(check, verdict)
    return case


def _details(check: CheckResult, verdict: str) -> str:
    values = map(" = ".join, assignments(check.witness or {}))
    lines = {
        check.role: check.title,
        "verdict": verdict,
        "erratum": check.erratum_note,
        "severity, as judged by the author": check.severity,
        "reading": check.reading,
        "given": ", ".join(check.claim.given) if check.claim else "",
        "show": check.claim.show if check.claim else "",
        "states": " ".join(sentences.stated(check.claim)) if check.claim and check.claim.form else "",
        "counterexample": ", ".join(values),
        "message": check.message or check.sides,
        "trusts": "; ".join(check.trusts),
    }
    return "\n".join(f"{label}: {text}" for label, text in lines.items() if text)
