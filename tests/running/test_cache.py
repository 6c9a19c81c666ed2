"""Only what changed is checked again, and all of that is."""

import os
from pathlib import Path

import pytest

from verify.running.cache import Cached, Store
from verify.running.discovery.sources import find_sources
from verify.running.runner import Runner
from verify.running.workers.pool import Pool

MODULE = """
import os
from pathlib import Path
from verify import Lemma, compare
import helper

lemma = Lemma("L", uses=["used"])
lemma.statement("Plain", "x^2 >= 0")
lemma.statement("Helped", helper.SHOW)
lemma.step("Open", "x > 5", given=["x > 1", "x < 0"])
"""
TEST = "@lemma.evidence('Test')\ndef _():\n    {}\n    yield compare(1, '==', 1)\n"


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as pool:
        yield pool


@pytest.fixture
def rerun(pool, tmp_path, monkeypatch):
    """Write some files, and return the ids of the checks that then have to run."""
    monkeypatch.chdir(tmp_path)
    used = "[[claim]]\nid = 'used'\nshow = 'y^2 >= 0'"

    def rerun(files=(), fresh=False, **options):
        for name, text in dict(files).items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_text(text)
        cached = Cached(pool, Store(fresh=fresh))
        rerun.report = Runner(cached, **options).run(find_sources("."))
        return {check for _, check in cached.run}

    assert len(rerun({"m.py": MODULE, "helper.py": "SHOW = '1 > 0'", "used.toml": used})) == 4
    return rerun


def test_a_claim_runs_again_when_it_or_a_premise_changes(rerun):
    first = rerun.report
    assert (rerun(), rerun.report) == (set(), first)
    assert rerun({"m.py": f"# a comment\n{MODULE}"}) == set()
    assert rerun.report.lemmas[0].checks[0].source.line == first.lemmas[0].checks[0].source.line + 1
    assert rerun({"helper.py": "SHOW = '0 > 1'"}) == {"helped", "open"}
    assert rerun.report.lemmas[0].verdict == "refuted"
    assert rerun({"used.toml": "[[claim]]\nid = 'used'\nshow = 'y^2 >= 1'"}) == {"used", "open"}
    assert rerun({"m.py": MODULE + "lemma.let(x='y + 1')"}) == {"plain", "helped", "open"}


def test_a_new_proof_of_a_premise_reruns_nothing_else_and_a_new_statement_does(rerun):
    module = (
        "from verify import Lemma\nlemma = Lemma('')\nfirst = lemma.step('First', {})\n"
        "lemma.statement('Second', 'x^2 + 2 > 0', hints=[first])\n"
    )
    assert rerun({"n.py": module.format("'x^2 + 1 > 0'")}) == {"first", "second"}
    assert rerun({"n.py": module.format("'x^2 + 1 > 0', hints=['x^2 >= 0']")}) == {"first"}
    assert rerun({"n.py": module.format("'x^2 + 1 >= 0'")}) == {"first", "second"}


def test_the_seed_the_limit_where_it_matters_and_fresh(rerun):
    assert rerun(timeout=30) == {"open"}
    assert len(rerun(seed=1)) == len(rerun(fresh=True)) == 4


@pytest.mark.parametrize(
    ("code", "change"),
    [
        ("import late", {"late.py": "changed = 1"}),
        ("Path({here}, 'data/n.txt').read_text()", {"data/n.txt": "2"}),
        ("import numpy; numpy.loadtxt(Path({here}, 'data/n.txt'))", {"data/n.txt": "2"}),
        ("list(Path({here}, 'data').glob('*'))", {"data/more.txt": ""}),
        ("Path({here}, 'optional.txt').exists()", {"optional.txt": ""}),
        ("import importlib.util; importlib.util.find_spec('optional')", {"optional.py": ""}),
    ],
)
def test_a_test_runs_again_when_what_it_read_changes(rerun, code, change):
    module = MODULE + TEST.format(code.format(here="Path(__file__).parent"))
    assert rerun({"m.py": module, "late.py": "", "data/n.txt": "1"}) == {"test"}
    assert rerun.report.lemmas[0].checks[-1].verdict == "tested"
    assert rerun({"unrelated.txt": ""}) == set()
    assert rerun(change) == {"test"}


def test_a_test_runs_again_when_a_variable_that_it_read_changes(rerun, monkeypatch):
    rerun({"m.py": MODULE + TEST.format("os.getenv('SAMPLES')")})
    monkeypatch.setenv("UNRELATED", "1")
    assert rerun() == set()
    monkeypatch.setenv("SAMPLES", "1")
    assert rerun() == {"test"}


@pytest.mark.parametrize(
    "code", ["os.system('true')", "open('/dev/urandom', 'rb').close()", "1/0", "import psutil"]
)
def test_in_doubt_a_test_runs_again(rerun, code):
    rerun({"m.py": MODULE + TEST.format(code)})
    assert rerun() == {"test"}


def test_a_damaged_cache_costs_only_time(rerun):
    files = sorted(path for path in Path(os.environ["XDG_CACHE_HOME"]).rglob("*") if len(path.name) == 64)
    contents = [path.read_bytes() for path in files]
    for damaged in ([c.replace(b"proved", b"tested")[:-1] for c in contents], contents[1:] + contents[:1]):
        for path, content in zip(files, damaged, strict=True):
            path.write_bytes(content)
        assert len(rerun()) == 4
        assert rerun.report.lemmas[0].verdict == "proved"


def test_a_new_library_or_no_place_for_the_cache_runs_everything(rerun, tmp_path, monkeypatch):
    (tmp_path / "site/numpy-9.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    assert len(rerun()) == 4
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "m.py"))
    assert len(rerun()) == 4


def test_a_link_that_was_left_open_is_tried_again_under_another_limit(rerun, pool):
    Path("p.tex").write_text(r"\begin{document} \[ x^2 \ge 0 \] \[ y \le z \] \end{document}")
    runs = []
    for limit in (20, 20, 40):
        cached = Cached(pool, Store())
        Runner(cached, link_timeout=limit).run(find_sources("p.tex"))
        runs.append(len(cached.run))
    assert runs == [2, 0, 1]
