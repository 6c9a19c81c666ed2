import html
import re
from dataclasses import replace

import pytest
from markdown_it import MarkdownIt

from verify import reporting
from verify.records import CheckResult, ClaimText, LemmaResult, ProofLine, Report
from verify.reporting.markdown import MAX_GROUPS


def rendered(report):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return parser.render(reporting.render(report, "md"))


def tags(page):
    return [tag for tag in re.findall(r"<(/?\w+|!--)", page) if "span" not in tag and "code" not in tag]


def test_a_rerun_elsewhere_gives_the_same_files(paper):
    def elsewhere(check):
        return replace(check, seconds=9.5, message=check.message.replace("/home/ada/", "/Users/Bo Li/"))

    lemmas = tuple(replace(lemma, checks=tuple(map(elsewhere, lemma.checks))) for lemma in paper.lemmas)
    first, second = map(reporting.files, (paper, Report(lemmas, "verify run .", 7, {"z3": "5.0"})))
    assert {path for path in first if first[path] != second[path]} == {"report.json", "report.html"}
    assert b"seven.py: bad" in first["report.md"]


def test_an_error_in_a_formula_is_not_taken_for_a_path():
    message = r"write a / b / c or (x /2/3.5), not \frac{a}{b} \le c. See above."
    check = CheckResult("c", "statement", "error", message=message)
    assert message in reporting.render(Report((LemmaResult("a", checks=(check,)),)), "md")


def test_every_link_leads_somewhere(paper):
    page, files = rendered(paper), reporting.files(paper)
    assert set(re.findall(r'href="#(.*?)"', page)) <= set(re.findall(r'<a id="(.*?)"', page))
    assert set(re.findall(r'src="(.*?)"', page)) == {path for path in files if path.endswith(".svg")} != set()


def test_users_text_adds_no_markup(saying, markup):
    page = rendered(saying(markup))
    assert tags(page) == tags(rendered(saying("plain. words")))
    outside_code = re.sub(r"(?s)<code.*?</code>|<img.*?>", "", page)
    assert not re.search(r"\$\\bad|:smile:|http://", outside_code)
    assert markup.split("\x00")[0] in html.unescape(re.sub("</?span>", "", page))


@pytest.mark.parametrize("text", ["1. a", "2) a", "- a", "+ a", "---", "===", "> a", "    a", "``` a", "a!"])
def test_a_paragraph_stays_a_paragraph(text):
    assert f"<p>{html.escape(text.strip())}</p>" in rendered(Report((LemmaResult("a", statement=text),)))


def test_mathematics_and_proofs_are_bounded():
    outline = (ProofLine(0, (), "x > 0", "Clear."),) * 500
    check = CheckResult("c", "statement", "proved", claim=ClaimText("1/x + 1/y > 1/z"), outline=outline)
    text = reporting.render(Report(tuple(LemmaResult(f"r{n}", checks=(check,)) for n in range(400))), "md")
    assert 0 < text.count("{") <= MAX_GROUPS
    assert text.count("Claim: ") == 400
    assert text.count("The other 495 steps") == 400
