"""The HTML report in a real browser."""

import shutil

import pytest

from verify import reporting
from verify.records import CheckResult, ClaimText, LemmaResult, Report

playwright = pytest.importorskip("playwright.sync_api")
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a report from a file. It must raise no error and ask for nothing else."""
    problems, pages = [], []

    def open_report(report, width=1200, **options):
        path = tmp_path / f"report{len(pages)}.html"
        path.write_text(reporting.render(report, "html"), encoding="utf-8")
        page = browser.new_page(viewport={"width": width, "height": 740}, **options)
        pages.append(page)
        page.on("pageerror", problems.append)
        page.on("console", problems.append)
        page.on("request", lambda r: r.url.startswith((path.as_uri(), "data:")) or problems.append(r.url))
        page.goto(path.as_uri())
        return page

    yield open_report
    for page in pages:
        page.close()
    assert not problems


def shown(page):
    return page.eval_on_selector_all(".lemma:not([hidden])", "all => all.map(e => e.id.split('.')[1])")


def test_mathematics_figures_and_links_work_offline(visit, paper):
    page = visit(paper)
    top, bottom = (part.bounding_box() for part in page.locator("mfrac").first.locator("mn").all())
    assert top["y"] + top["height"] <= bottom["y"]
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True]
    targets = page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href').slice(1))")
    ids = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
    assert set(targets) <= set(ids)
    assert len(ids) == len(set(ids))


def test_counterexample_and_correction_stand_side_by_side(visit, paper):
    sides = visit(paper).locator(".erratum").first.locator(".columns > div").all()
    left, right = (side.bounding_box() for side in sides)
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"]


def test_filter_and_search(visit, paper):
    page = visit(paper)
    page.select_option("select", "leans")
    assert shown(page) == ["lemma_2", "theorem_4"]
    page.fill("input", "ZETA")
    assert shown(page) == ["lemma_2"]
    assert page.inner_text("output") == "1 of 7 results"
    page.locator(".lemma:visible").get_by_role("link", name="Lemma 1").first.click()
    assert len(shown(page)) == 7
    playwright.expect(page.locator(":target > h4")).to_be_in_viewport()


def test_a_phone_shows_the_verdicts_first_and_never_scrolls_sideways(visit, paper):
    wide = ClaimText("1/(" + " + ".join(f"a_{n}^2" for n in range(40)) + ") > 0")
    lemma = LemmaResult("x" * 200, checks=(CheckResult("c", "statement", "proved", claim=wide),))
    page = visit(Report((*paper.lemmas, lemma)), width=360)
    playwright.expect(page.get_by_text("1 false, 2 open, 5 passed")).to_be_in_viewport()
    page.click("button")
    page.add_style_tag(content=".lemma { content-visibility: visible }")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_print_is_light_and_shows_folded_checks(visit, paper):
    page = visit(paper, color_scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor"
    folded = page.locator("details.check:not([open]) dl")
    assert page.evaluate(background) != "rgb(255, 255, 255)"
    assert not folded.evaluate("e => e.checkVisibility()")
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)"
    assert folded.evaluate("e => e.checkVisibility()")


def test_it_reads_without_its_script(visit, paper):
    page = visit(paper, java_script_enabled=False)
    assert page.locator("#filter").is_hidden()
    assert page.get_by_text("It fails between 0 and 1.").first.is_visible()


def test_users_text_adds_no_element(visit, saying, markup):
    elements = "[...document.querySelectorAll('*')].map(e => e.tagName).filter(tag => tag != 'CODE')"
    page = visit(saying(markup))
    assert page.evaluate(elements) == visit(saying("plain. words")).evaluate(elements)
    assert markup.split("\x00")[0] in page.text_content(".lemma > h4")
