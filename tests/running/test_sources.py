import subprocess
import sys

import pytest

from verify.lemmas import claim_files
from verify.running.discovery.sources import find_sources
from verify.running.runner import Runner
from verify.running.workers.pool import Pool, shared_pool

GOOD = '[[claim]]\nid = "good"\ngiven = "x > 0"\nshow = "x^3 > 0"\n'
MODULE = (
    '"""In prose."""\nfrom verify import Lemma\n{}\nlemma = Lemma("T")\nlemma.statement("It holds", {})\n'
)


def results(target):
    report = Runner(shared_pool(), timeout=20).run(find_sources(target))
    return {lemma.id: check for lemma in report.lemmas for check in lemma.checks}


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
    path = write(tmp_path / "installed_paper" / "one.py", MODULE.format("import fragile", "lambda: '1 < 2'"))
    with Pool(1) as pool:
        assert Runner(pool).run(find_sources(path)).lemmas[0].verdict == "proved"


@pytest.mark.parametrize("name", ["paper", "code"])
def test_a_package_may_import_relatively(tmp_path, name):
    write(tmp_path / name / "__init__.py", "from .helper import SHOW")
    write(tmp_path / name / "helper.py", "SHOW = '1 < 2'")
    path = write(tmp_path / name / "one.py", MODULE.format("from . import SHOW", "SHOW"))
    assert results(path)[f"{name}.one"].verdict == "proved"
    assert Runner(shared_pool()).run(find_sources(path)).lemmas[0].statement == "In prose."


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
        "import sys; from verify.running.discovery import loading, sources\n"
        "loading.prepare(source := sources.find_sources(sys.argv[1])[0], 0, True)\n"
        "assert loading.run_check(source, '', 'it-holds', '', 0, (), 20).value.verdict == 'proved'\n"
        "assert not {'sympy', 'scipy', 'matplotlib', 'mpmath'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)


def test_a_folder_is_read_in_the_order_of_its_numbers(tmp_path):
    for name in ("lemma_10", "lemma_9", "lemma_2_1"):
        (tmp_path / f"{name}.py").write_text(MODULE.format("", "'1 < 2'"))
    assert [source.id for source in find_sources(tmp_path)] == ["lemma_2_1", "lemma_9", "lemma_10"]
