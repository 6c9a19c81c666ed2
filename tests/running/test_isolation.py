"""What one piece of an author's code does to its process reaches no other. One worker runs it all."""

import importlib
import sys
import textwrap
import threading

import pytest

import verify
from verify.running.discovery.sources import find_sources
from verify.running.runner import Runner
from verify.running.workers.pool import Pool

HEAD = """import decimal, math, os, random, sys, warnings, flint, mpmath, numpy as np
from verify import Lemma
"""
CHANGES = """
np.seterr(all="raise"); np.set_printoptions(precision=1); warnings.simplefilter("error")
mpmath.iv.dps = 3; flint.ctx.cap = 3; decimal.getcontext().prec = 3; sys.setrecursionlimit(555)
os.environ["MINE"] = "1"; os.chdir(".."); sys.path.append("nowhere"); random.random(); np.random.rand()
""".strip().replace("\n", "; ")
SEEN = """[np.geterr(), np.get_printoptions()["precision"], warnings.filters[0][0] == "error",
    mpmath.iv.dps, flint.ctx.cap,
    decimal.getcontext().prec, sys.getrecursionlimit(), os.getenv("MINE"), os.getcwd(), "nowhere" in sys.path,
    random.random(), np.random.rand(), np.random.default_rng().random(), math.pi]"""


@pytest.fixture(scope="module")
def pool():
    with Pool(1) as pool:
        yield pool


@pytest.fixture
def run(pool, tmp_path):
    """Write a module, each of whose tests reports the value of an expression, and return those values."""

    def run(*expressions, top="", seed=0, name="m.py"):
        tests = (f"@lemma.statement('T')\ndef _():\n    raise ValueError({text})\n" for text in expressions)
        (tmp_path / name).write_text(f"{HEAD}{textwrap.dedent(top)}\nlemma = Lemma('L')\n{''.join(tests)}")
        [lemma] = Runner(pool, seed=seed).run(find_sources(tmp_path / name)).lemmas
        return [check.message.partition("ValueError: ")[2] or check.message for check in lemma.checks]

    return run


def test_settings_last_only_for_the_module_or_the_check_that_made_them(run):
    [clean] = run(SEEN)
    assert "raise" not in clean
    [changed] = run(SEEN, top=CHANGES)
    assert "raise" in changed
    assert run(f"exec({CHANGES!r})", SEEN) == ["None", clean]


def test_a_patched_library_costs_a_new_worker(run):
    assert run("math.pi", top="math.pi = 3.0") == ["3.0"]
    assert run("math.pi", "setattr(np.linalg, 'norm', abs)", "np.linalg.norm([3, 4])")[::2] == [
        "3.141592653589793",
        "5.0",
    ]


def test_the_settings_of_an_unknown_library_stay_with_their_lemma(run):
    assert run("psutil.PROCFS_PATH", top="import psutil; psutil.PROCFS_PATH = 'mine'") == ["mine"]
    assert run("psutil.PROCFS_PATH", top="import psutil", name="other.py") != ["mine"]


def test_unseeded_draws_follow_the_seed_and_not_the_order_of_checks(run):
    top = "data, rng = np.random.rand(), np.random.default_rng()"
    draws = "[data, rng.random(), np.random.rand(), random.random(), random.Random().random()]"
    first, second = run(draws, draws, top=top)
    assert first == second == run(draws, top=top)[0]
    assert not set(first.split()) & set(run(draws, top=top, seed=1)[0].split())


def test_files_beside_a_lemma_stand_in_for_no_library(run, tmp_path):
    for name in ("select", "queue", "wave", "numpy", "cycler"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('shadowed')")
    (tmp_path / "junitparser.py").write_text("MINE = 1")
    top = "import queue, select, wave, matplotlib, junitparser"
    assert run("junitparser.MINE", top=top) == ["1"]
    assert "not the wave.py beside it" in run(top="from wave import bound")[0]


def test_an_edited_helper_is_read_again_and_leaves_no_bytecode(run, tmp_path):
    for value in "12":
        (tmp_path / "helper.py").write_text(f"VALUE = {value}")
        assert run("helper.VALUE", top="import helper") == [value]
    assert not (tmp_path / "__pycache__").exists()


def test_a_script_tests_the_helper_that_it_reloaded(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "reloaded.py").write_text("def show(): return 'x^2 >= 0'")
    helper = importlib.import_module("reloaded")
    verdicts = []
    for text in ("def show(): return 'x^2 >= 0'", "def show(): return 'x^2 >= 1/2'"):
        (tmp_path / "reloaded.py").write_text(text)
        lemma = verify.Lemma("Mine")
        lemma.statement("Shown", importlib.reload(helper).show)
        verdicts.append(verify.run(lemma).verdict)
    del sys.modules["reloaded"]
    assert verdicts == ["proved", "refuted"]


def test_a_variable_that_cannot_be_sent_costs_its_check_and_is_named():
    lemma, lock = verify.Lemma("Mine"), threading.Lock()

    def bound():
        return lock and "x^2 >= 0"

    lemma.statement("Locked", lambda: bound())
    lemma.statement("Free", "x^2 >= 0")
    locked, free = verify.run(lemma).checks
    assert (locked.verdict, free.verdict) == ("error", "proved")
    assert "'Locked' uses the variable 'lock'" in locked.message


def test_a_script_names_the_lemmas_that_it_uses_as_objects_or_by_any_id():
    first = verify.Lemma("Lemma 1")
    first.statement("Square", "x^2 >= 0")
    second = verify.Lemma("Lemma 2", uses=[first, "elsewhere"])
    second.statement("Square", "y^2 >= 0")
    result = verify.run(second)
    assert (result.verdict, result.uses) == ("proved", ("lemma_1", "elsewhere"))
    second.step("Vacuous", "x > 5", given=["x > 1", "x < 0"])
    assert "unknown lemma 'elsewhere'" in verify.run(second).checks[-1].message
