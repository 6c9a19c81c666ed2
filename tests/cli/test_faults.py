import errno
import os
import pty
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

VERIFY = [sys.executable, "-m", "verify"]
FAULTS = {
    "hangs": ("while True: pass", "Out of time"),
    "exits": ("import os; os._exit(5)", "exited with 5"),
    "quits": ("raise SystemExit(0)", "SystemExit"),
    "interrupts": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    "crashes": ("import ctypes; ctypes.string_at(0)", "signal 11"),
    "is_killed": ("import os; os.kill(os.getpid(), 9)", "signal 9"),
    "fills_memory": ("bytearray(2**31)", "emory"),
    "raises": ("import no_such_module", "no_such_module"),
}


def faulty_check(code):
    return f"@lemma.evidence('Faulty')\ndef faulty(*_):\n    {code}\n"


def test_a_fault_at_import_costs_only_that_module(project):
    for name, (code, _) in FAULTS.items():
        project.module(f"{name}.py", code)
    project.module("prints.py", "print('proved \\x1b[2J')")
    output = project.verify("run", ".", "--timeout", "1.5", "--memory", "1", code=2)
    assert project.verdicts() == dict.fromkeys(FAULTS, "error") | {"prints": "proved"}
    for name, (_, cause) in FAULTS.items():
        assert cause in project.checks(name)[0]["message"]
    assert "2J" not in output


def test_a_fault_in_a_check_costs_only_that_check(project):
    for name, (code, _) in FAULTS.items():
        project.module(f"{name}.py", faulty_check(code) + "lemma.step('After', '1 > 0')")
    project.verify("run", ".", "--timeout", "1.5", "--memory", "1", code=2)
    for name, (_, cause) in FAULTS.items():
        before, faulty, after = project.checks(name)
        assert before["verdict"] == after["verdict"] == "proved"
        assert faulty["verdict"] == ("undecided" if name == "hangs" else "error")
        assert cause in faulty["message"]


@pytest.mark.parametrize(
    ("number", "at_import"), [(signal.SIGINT, False), (signal.SIGTERM, True), (signal.SIGHUP, False)]
)
def test_an_interrupt_stops_the_workers_and_keeps_the_results_so_far(project, number, at_import):
    hang = "open('hanging', 'w'); import flint; flint.fmpz((2**521 - 1) * (2**607 - 1)).factor()"
    project.module("a.py", hang if at_import else faulty_check(hang) + "lemma.statement('After', '1 > 0')")
    with subprocess.Popen([*VERIFY, "run", "a.py", "--jobs", "1"], stdout=subprocess.PIPE, text=True) as run:
        while not Path("hanging").exists():
            assert run.poll() is None
            time.sleep(0.02)
        [worker] = psutil.Process(run.pid).children()
        run.send_signal(number)
        assert "the report is partial" in run.communicate(timeout=30)[0]
    assert run.returncode == 130
    assert not worker.is_running()
    assert project.report()["partial"]
    verdicts = [check["verdict"] for check in project.checks("a")]
    assert verdicts == (["undecided"] if at_import else ["proved", "undecided", "undecided"])


def test_a_full_disk_leaves_the_earlier_reports_whole(project, monkeypatch):
    project.claims(old="1 > 0")
    project.verify("run", "claims.toml")
    before = {path: path.read_bytes() for path in Path("reports").iterdir()}
    room = [None, None]

    def fsync(_):
        if not room:
            raise OSError(errno.ENOSPC, "No space left on device")
        room.pop()

    monkeypatch.setattr(os, "fsync", fsync)
    project.claims(new="1 > 0")
    output = project.verify("run", "claims.toml", code=2)
    assert "No space left" in output
    assert "1 proved" in output
    assert {path: path.read_bytes() for path in Path("reports").iterdir()} == before


def test_the_results_outlive_a_failure_to_typeset_them(project, monkeypatch):
    monkeypatch.setattr("verify.reporting.files", lambda *_: 1 / 0)
    project.claims(true="1 > 0")
    assert "ZeroDivisionError" in project.verify("run", "claims.toml", code=2)
    assert project.verdicts() == {"true": "proved"}


def test_a_console_that_is_not_utf8_gets_escapes(project):
    done = subprocess.run(
        [*VERIFY, "prove", "ε^2 ≥ 0"], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert done.returncode == 0
    assert rb"\u03b5**2 >= 0" in done.stdout


def test_a_terminal_gets_a_progress_bar(project):
    project.claims(true="1 > 0")
    screen, terminal = pty.openpty()
    shown = b""
    with subprocess.Popen(
        [*VERIFY, "run", "claims.toml"], stderr=terminal, env=os.environ | {"TERM": "xterm"}
    ):
        os.close(terminal)
        with suppress(OSError), open(screen, "rb", buffering=0) as output:
            while text := output.read(4096):
                shown += text
    assert b"Checking" in shown
    assert b"1/1" in shown
