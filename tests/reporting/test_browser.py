"""The HTML report in Chromium."""

import shutil

import pytest

from verify import reporting
from verify.records import CheckResult, ClaimText, LemmaResult, Report

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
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
    page.click("#overview a[href$=lemma_3]")
    expect(page.locator("img")).not_to_have_js_property("naturalWidth", 0)
    targets = page.eval_on_selector_all("a", "all => all.map(a => a.getAttribute('href').slice(1))")
    ids = page.eval_on_selector_all("[id]", "all => all.map(e => e.id)")
    assert set(targets) <= set(ids)
    assert len(ids) == len(set(ids))


def test_counterexample_and_correction_stand_side_by_side(visit, paper):
    sides = visit(paper).locator(".erratum").first.locator(".columns > div").all()
    left, right = (side.bounding_box() for side in sides)
    assert left["y"] == right["y"]
    assert left["x"] + left["width"] < right["x"]


def top(page, selector):
    """Where it stands in the window, once the page has come to rest."""
    page.wait_for_timeout(400)
    return round(page.eval_on_selector(selector, "e => e.getBoundingClientRect().top"))


def test_a_filter_keeps_the_graph_and_survives_a_link_and_back(visit, paper):
    page = visit(paper)
    page.select_option("select", "leans")
    assert shown(page) == ["lemma_2", "theorem_4"]
    page.fill("input", "ZETA")
    assert shown(page) == ["lemma_2"]
    assert page.inner_text("output") == "1 of 7 results"
    assert page.locator(".graph").is_visible()
    page.press("input", "Enter")
    before = top(page, "[id$=lemma_2]")
    assert (shown(page), before < 100) == (["lemma_2"], True)
    page.locator(".lemma:visible").get_by_role("link", name="Lemma 1").first.click()
    assert len(shown(page)) == 7
    expect(page.locator("[id$=lemma_1] > h4")).to_be_in_viewport()
    page.evaluate("history.back()")
    assert top(page, "[id$=lemma_2]") == before
    assert (shown(page), page.input_value("input"), page.input_value("select")) == (
        ["lemma_2"],
        "ZETA",
        "leans",
    )


def test_hits_are_ranked_and_survive_a_reload(visit, long):
    page = visit(long)
    page.fill("input", "fact 2.1")
    page.reload()
    hits = page.locator("#hits a")
    expect(hits).to_have_count(20)
    assert hits.all_inner_texts()[:2] == ["Fact 2.1", "Fact 2.19"]
    expect(hits.first).to_be_in_viewport()
    page.fill("input", "γ")
    expect(hits).to_have_count(21)
    page.fill("input", "<img> nothing")
    expect(page.locator("#hits")).to_have_text("No result matches.")


def test_the_place_and_an_open_proof_survive_a_reload(visit, long):
    page, result = visit(long), "[id='lemma-long.r3']"
    page.click("#overview a[href$='.r3']")
    linked = top(page, result)
    page.reload()
    assert top(page, result) == linked < 100
    assert page.url.endswith("#lemma-long.r3")
    assert not page.locator(f"{result} ol").count()  # so late a proof is packed
    page.click(f"{result} summary")
    expect(page.locator(f"{result} li mfrac")).to_have_count(39)
    page.evaluate("scrollBy(0, 900)")
    scrolled = top(page, result)
    page.reload()
    assert top(page, result) == scrolled < -900
    expect(page.locator(f"{result} li mfrac")).to_have_count(39)


def test_a_node_shows_its_own_edges(visit, paper):
    page = visit(paper)
    page.hover(".graph a[href$=lemma_2]")
    near = page.eval_on_selector_all(".graph a.near", "all => all.map(a => a.getAttribute('href'))")
    assert sorted(name.split(".")[1] for name in near) == ["lemma_1", "lemma_2", "theorem_4"]
    assert page.locator("path.near").count() == 2
    expect(page.locator(".graph path:not(.near)").first).to_have_css("opacity", "0.15")


def test_few_tab_stops_and_arrow_keys_reach_every_result(visit, long):
    page, focused = visit(long), "document.activeElement.getAttribute('href')"
    assert page.evaluate("[...document.querySelectorAll('body *')].filter(e => e.tabIndex >= 0).length") <= 15
    for key in ("Tab", "Enter", "Tab"):
        page.keyboard.press(key)
    assert page.evaluate(focused).startswith("#erratum-paper.lemma_1")
    page.click("nav a[href='#results']")
    for key in ("Tab", "Shift+ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    assert page.evaluate("document.activeElement.closest('article').id") == "lemma-paper.lemma_2"
    assert page.evaluate(focused) == "#lemma-paper.lemma_1"


@pytest.mark.parametrize("frame", ["max(0, norm((A, 1))^2)", "1/(A)", "sqrt(A)", "x*" + "9" * 200])
def test_a_long_formula_is_broken_and_not_clipped(visit, frame):
    show = frame.replace("A", " + ".join(f"a_{n}^2" for n in range(40))) + " > 0"
    check = CheckResult("c", "statement", "proved", claim=ClaimText(show))
    claim = visit(Report((LemmaResult("a", checks=(check,)),)), width=360).locator("dd:has(math)")
    assert claim.evaluate("e => e.scrollWidth <= e.clientWidth + 1")


def test_a_phone_shows_the_verdicts_first_and_never_scrolls_sideways(visit, paper):
    wide = ClaimText("1/(" + " + ".join(f"a_{n}^2" for n in range(40)) + ") > 0")
    lemma = LemmaResult("x" * 200, checks=(CheckResult("c", "statement", "proved", claim=wide),))
    page = visit(Report((*paper.lemmas, lemma)), width=360)
    expect(page.get_by_text("8 results: 3 proved")).to_be_in_viewport()
    page.click("button")
    page.add_style_tag(content="article { content-visibility: visible !important }")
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
