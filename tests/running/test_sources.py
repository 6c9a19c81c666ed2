import subprocess
import sys

import pytest

from verify.lemmas import claim_files
from verify.running.discovery.loading import describe, run_check
from verify.running.discovery.sources import find_sources

GOOD = '[[claim]]\nid = "good"\ngiven = "x > 0"\nshow = "x^3 > 0"\n'
MODULE = (
    '"""In prose."""\nfrom verify import Lemma\n{}\nlemma = Lemma("T")\nlemma.statement("It holds", {})\n'
)


def results(target):
    return {
        lemma.id: check if check.verdict == "error" else run_check(source, name, check.id, 0, (), 20)
        for source in find_sources(target)
        for _, lemma, name, *_ in describe(source)
        for check in lemma.checks
    }


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


@pytest.mark.parametrize("text", [GOOD, "\ufeff" + GOOD.replace("\n", "\r\n"), GOOD.replace(" ", "\u00a0")])
def test_claim_files_as_people_save_them(tmp_path, text):
    assert results(write(tmp_path / "my claims.toml", text))["good"].verdict == "proved"


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ('id = "b"\nshow = "x > 0"\ngivens = ["x > 1"]', "nearest known one is 'given'"),
        ('id = "good"\nshow = "1 < 2"', "duplicate"),
        ('id = "b"\nshow = 3', "'show' must be"),
        ('id = "b"\nshow = "1 < 2"\ngiven = [1]', "'given' must be"),
        ('show = "1 < 2"', "'id' is missing"),
        ('id = "b"\nshow = "2x > 0"', "operator is missing"),
    ],
)
def test_one_bad_claim_does_not_stop_the_others(tmp_path, entry, cause):
    good, bad = results(write(tmp_path / "c.toml", f"{GOOD}[[claim]]\n{entry}")).values()
    assert (good.verdict, bad.verdict) == ("proved", "error")
    assert cause in bad.message


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "no claim"), ("[[claims]]", "'claim'"), ("[[claim]\n", "line 1"), ("#" * 2000, "limit")],
)
def test_unreadable_files(tmp_path, monkeypatch, text, cause):
    monkeypatch.setattr(claim_files, "MAX_FILE_BYTES", 1000)
    [check] = results(write(tmp_path / "c.toml", text)).values()
    assert check.verdict == "error"
    assert cause in check.message


def test_each_folder_has_its_own_helpers(tmp_path):
    for folder, show in {"a": "1 < 2", "b": "2 < 1"}.items():
        write(tmp_path / folder / "helper.py", f"SHOW = {show!r}  # for the lemma")
        write(tmp_path / folder / "one.py", MODULE.format("import helper", "helper.SHOW"))
    write(tmp_path / "train.py", "raise SystemExit")
    assert {name: c.verdict for name, c in results(tmp_path).items()} == {
        "a.one": "proved",
        "b.one": "refuted",
    }


def test_libraries_beside_an_installed_lemma_are_loaded_once(tmp_path):
    write(tmp_path / "fragile-1.0.dist-info" / "METADATA", "")
    write(tmp_path / "fragile.py", "open(__file__ + '.loaded', 'x').close()")
    write(tmp_path / "installed_paper" / "__init__.py", "")
    for name in ("one", "two"):
        write(tmp_path / "installed_paper" / f"{name}.py", MODULE.format("import fragile", "'1 < 2'"))
    assert [c.verdict for c in results(tmp_path / "installed_paper").values()] == ["proved", "proved"]


def test_a_package_may_import_relatively(tmp_path):
    write(tmp_path / "paper" / "__init__.py", "SHOW = '1 < 2'")
    path = write(tmp_path / "paper" / "one.py", MODULE.format("from . import SHOW", "SHOW"))
    assert results(path)["paper.one"].verdict == "proved"
    assert describe(find_sources(path)[0])[0].lemma.statement == "In prose."


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (MODULE.format("1/0", "'1 < 2'"), "line 3 of m.py: ZeroDivisionError"),
        (MODULE.format("", "lambda: {}[1]"), "line 5 of m.py: KeyError"),
        ("x = 1", "makes no lemma"),
    ],
)
def test_broken_modules(tmp_path, text, cause):
    check = results(write(tmp_path / "m.py", text))["m"]
    assert check.verdict == "error"
    assert cause in check.message


def test_a_claim_check_loads_no_heavy_library(tmp_path):
    path = write(tmp_path / "m.py", MODULE.format("", "'x^2 >= 0'"))
    script = (
        "import sys; from verify.running.discovery.sources import *\n"
        "from verify.running.discovery.loading import run_check\n"
        "assert run_check(find_sources(sys.argv[1])[0], '', 'it-holds', 0, (), 20).verdict == 'proved'\n"
        "assert not {'sympy', 'scipy', 'matplotlib', 'mpmath'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)


def test_a_folder_is_read_in_the_order_of_its_numbers(tmp_path):
    for name in ("lemma_10", "lemma_9", "lemma_2_1"):
        (tmp_path / f"{name}.py").write_text("lemma = None")
    assert [source.id for source in find_sources(tmp_path)] == ["lemma_2_1", "lemma_9", "lemma_10"]
