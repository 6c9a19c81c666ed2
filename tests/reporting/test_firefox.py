"""The HTML report in Firefox, by Mozilla's own driver: Playwright needs a build of its own."""

import shutil
import socket
import time

import pytest

from verify import reporting
from verify.records import CheckResult, ClaimText, LemmaResult, Report

driver = pytest.importorskip("marionette_driver")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="needs Firefox")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = tmp_path_factory.mktemp("firefox")
    browser = driver.marionette.Marionette(
        bin=FIREFOX, port=port, headless=True, workspace=str(folder), gecko_log=str(folder / "log")
    )
    browser.start_session()
    yield browser
    browser.cleanup()


@pytest.fixture
def visit(firefox, tmp_path):
    def open_report(report):
        (tmp_path / "report.html").write_text(reporting.render(report, "html"), encoding="utf-8")
        firefox.navigate((tmp_path / "report.html").as_uri())
        return lambda selector: firefox.find_elements("css selector", selector)

    return open_report


def top(firefox, id):
    """Where it stands in the window, once the page has come to rest."""
    time.sleep(0.6)
    return round(
        firefox.execute_script(f"return document.getElementById('{id}').getBoundingClientRect().top")
    )


def test_search_place_and_folds_survive_reload_and_back(firefox, visit, long):
    find, result = visit(long), "lemma-long.r1"
    find("input")[0].send_keys("fact 2.1")
    assert [hit.text for hit in find("#hits a")[:2]] == ["Fact 2.1", "Fact 2.19"]
    find("#hits a")[0].click()
    assert 0 < top(firefox, result) < 100
    find(f"[id='{result}'] summary")[0].click()
    firefox.execute_script("scrollBy(0, 500)")
    scrolled = top(firefox, result)
    firefox.refresh()
    assert top(firefox, result) == pytest.approx(scrolled, abs=1)
    assert len(find(f"[id='{result}'] li mfrac")) == 38
    firefox.go_back()
    assert 0 < top(firefox, "hits") < 200
    assert (find("input")[0].get_property("value"), len(find("#hits a"))) == ("fact 2.1", 20)


def test_the_keyboard_reaches_a_node_which_shows_its_edges(firefox, visit, paper):
    find, keys = visit(paper), driver.keys.Keys
    find("nav a[href='#dependencies']")[0].click()
    for key in (keys.TAB, keys.ARROW_RIGHT):
        firefox.actions.sequence("key", "keyboard").send_keys(key).perform()
    assert find(".graph :focus")[0].get_attribute("href") == "#lemma-paper.lemma_3"
    near = {node.get_attribute("href").split(".")[1] for node in find(".graph a.near")}
    assert near == {"lemma_3", "theorem_4", "theorem_5"}


def test_a_long_formula_is_broken_and_not_clipped(visit):
    total = " + ".join(f"a_{n}^2" for n in range(60))
    check = CheckResult("c", "statement", "proved", claim=ClaimText(f"max(0, {total})^2/sqrt({total}) > 0"))
    [claim] = visit(Report((LemmaResult("a", checks=(check,)),)))("dd:has(math)")
    assert claim.get_property("scrollWidth") <= claim.get_property("clientWidth") + 1
