import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import sympy

import verify

x = sympy.Symbol("x", real=True)

SCRIPT = """
import os, psutil, verify

print("started")
lemma = verify.Lemma("Mine")
lemma.statement("Square", "x^2 >= 0")

@lemma.evidence("Hangs")
def hangs(*_):
    while os.getpid():
        pass

print(verify.prove("x^2 >= 0").verdict, *(check.verdict for check in verify.run(lemma, timeout=1).checks))
print(*(child.pid for child in psutil.Process().children()))
"""


def test_verdicts_and_witnesses():
    proved, refuted = verify.prove("n^2 >= n", integers=["n"]), verify.prove("x^2 >= x", "x > 0")
    assert (proved.verdict, proved.witness, bool(proved)) == ("proved", None, True)
    assert (refuted.verdict, refuted.witness, bool(refuted)) == ("refuted", {"x": "1/2"}, False)
    assert isinstance(verify.prove("norm(u) > 0", vectors="u").witness["u"], list)


def test_hints_are_proved_before_they_are_used():
    assert verify.prove("x^4 + 1 >= 2*x^2", hints=["(x^2 - 1)^2 >= 0"]).verdict == "proved"
    assert verify.prove("x > 0", hints=["x > 1"]).verdict != "proved"


def test_sympy_input():
    assert verify.prove(sympy.log(x) <= x - 1, x > 0).verdict == "proved"
    assert verify.prove(x**2 >= x, [x > 0, "x < 1"]).witness == {"x": "1/2"}


def test_unevaluated_sympy_input_keeps_its_domain():
    quotient = sympy.Mul(x, sympy.Pow(x, -1), evaluate=False)
    assert verify.prove(sympy.Ge(quotient, 1, evaluate=False)).witness == {"x": "0"}


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (["2x > 0"], {}, "write 2*x"),
        ([42], {}, "42"),
        (["x > 0"], {"integers": [3]}, "3"),
        (["x > 0"], {"timeout": -1}, "timeout"),
        (["x > 0"], {"timeout": "soon"}, "timeout"),
    ],
)
def test_bad_input_is_an_error_with_a_message(arguments, options, cause):
    result = verify.prove(*arguments, **options)
    assert result.verdict == "error"
    assert cause in result.message


def test_calls_from_several_threads():
    with ThreadPoolExecutor(4) as threads:
        results = threads.map(lambda n: verify.prove(f"x != {n}"), range(12))
    assert [result.witness for result in results] == [{"x": str(n)} for n in range(12)]


def test_results_display_as_text_and_typeset():
    lemma = verify.Lemma("<b>Mine</b>")
    lemma.statement("Too bold", "x^2 >= x")
    for result in (verify.prove("x^2 >= x"), verify.run(lemma), verify.run(lemma).checks[0]):
        assert "Counterexample  x = 1/2" in repr(result)
        assert "<math" in result._repr_html_()
        assert "<b>Mine" not in result._repr_html_()


def test_a_script_needs_no_guard_keeps_its_time_limit_and_leaves_nothing_running(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    done = subprocess.run(
        [sys.executable, tmp_path / "script.py"], capture_output=True, text=True, timeout=60
    )
    started, verdicts, workers = done.stdout.splitlines()
    assert (started, verdicts, done.stderr) == ("started", "proved proved undecided", "")
    assert not any(psutil.pid_exists(int(pid)) for pid in workers.split())


def test_every_public_name_exists():
    assert all(getattr(verify, name) for name in verify.__all__)
    assert not hasattr(verify, "no_such_name")
