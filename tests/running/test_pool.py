import _thread
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from verify.running.workers.jobs import Call, Job
from verify.running.workers.pool import Pool

PID = Job(Call("os:getpid", (), 30))


def python(code, seconds=30):
    return Call("builtins:exec", (code,), seconds)


def ends(pid):
    """Whether the process is gone, or goes soon."""
    for _ in range(200):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.05)
    return False


@pytest.fixture
def pool():
    with Pool(2, memory=0.5) as pool:
        yield pool


def test_a_worker_is_reused_and_ends_with_the_pool(pool):
    pid = pool.run(PID).value
    assert pool.run(PID).value == pid != os.getpid()
    pool.close()
    assert ends(pid)


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import os; print('last words'); os._exit(7)", "exited with 7. Its last output: last words"),
        ("import ctypes; ctypes.string_at(0)", "signal 11"),
        ("import os; os.kill(os.getpid(), 9)", "signal 9"),
        ("raise SystemExit(3)", "SystemExit: 3"),
        ("bytearray(2**30)", "out of memory"),
        ("input()", "EOFError"),
    ],
)
def test_a_fault_costs_one_job(pool, code, cause):
    outcome = pool.run(Job(python(code)))
    assert cause in outcome.failure
    assert not outcome.timed_out
    assert pool.run(PID).value


@pytest.mark.parametrize(
    "code",
    [
        "while True: pass",
        "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(99)",
        "import flint; flint.fmpz(2**521 - 1).__mul__(2**607 - 1).factor()",
        "while True: print('x' * 1000)",
    ],
)
def test_the_time_limit_holds(pool, code):
    pid = pool.run(PID).value
    assert pool.run(Job(python(code, 0.3))).timed_out
    assert ends(pid)
    assert pool.run(PID).value


def test_a_kill_takes_the_workers_children_too(pool):
    child = pool.run(Job(Call("os:spawnvp", (os.P_NOWAIT, "sleep", ["sleep", "99"]), 30))).value
    assert pool.run(Job(python("while True: pass", 0.1))).timed_out
    assert ends(child)


def test_output_does_not_reach_the_replies_or_the_terminal(pool, capfd):
    assert not pool.run(Job(python("import os; os.write(1, b'\\x80junk' * 99999); print('ε')"))).failure
    assert pool.run(PID).value
    assert capfd.readouterr() == ("", "")


def test_a_worker_killed_while_idle_costs_nothing(pool):
    pid = pool.run(PID).value
    os.kill(pid, signal.SIGKILL)
    os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
    assert pool.run(PID).value not in (None, pid)


def test_setup_runs_once_a_worker_and_outside_the_limit(pool):
    setup = (python("import sys, time; time.sleep(0.6); sys.count = getattr(sys, 'count', 0) + 1"),)
    job = Job(Call("builtins:eval", ("__import__('sys').count",), 0.5), setup)
    assert [pool.run(job).value for _ in range(2)] == [1, 1]


def test_a_failed_setup_is_not_a_timeout_of_the_job(pool):
    outcome = pool.run(Job(PID.call, (python("while True: pass", 0.1),)))
    assert "Out of time" in outcome.failure
    assert not outcome.timed_out


def test_one_blas_thread(pool):
    assert pool.run(Job(Call("os:getenv", ("OPENBLAS_NUM_THREADS",), 30))).value == "1"


def test_map_answers_every_job_on_several_workers(pool):
    jobs = [Job(Call("operator:neg", (n,), 30), (python(f"{n % 3}"),)) for n in range(50)]
    assert {index: outcome.value for index, outcome in pool.map(jobs)} == {n: -n for n in range(50)}
    slow = Job(Call("builtins:eval", ("__import__('time').sleep(0.3) or __import__('os').getpid()",), 30))
    assert len({outcome.value for _, outcome in pool.map([slow, slow])}) == 2


def test_leaving_a_map_stops_its_workers_and_spares_the_pool(pool):
    results = pool.map([PID, *[Job(python("while True: pass"))] * 3])
    _, first = next(results)
    results.close()
    assert ends(first.value)
    assert pool.run(PID).value


def test_threads_get_their_own_answers(pool):
    with ThreadPoolExecutor(8) as threads:
        outcomes = threads.map(lambda n: pool.run(Job(Call("operator:neg", (n,), 30))), range(100))
    assert [outcome.value for outcome in outcomes] == [-n for n in range(100)]


def test_an_interrupt_kills_the_worker_and_leaves_the_pool_usable(pool):
    pid = pool.run(PID).value
    threading.Timer(0.2, signal.pthread_kill, (threading.get_ident(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        pool.run(Job(python("while True: pass")))
    assert ends(pid)
    assert pool.run(PID).value


def test_a_busy_worker_ends_when_its_parent_is_killed():
    program = (
        "from verify.running.workers.pool import *; from verify.running.workers.jobs import *\n"
        "pool = Pool()\n"
        "print(pool.run(Job(Call('os:getpid', (), 30))).value, flush=True)\n"
        "pool.run(Job(Call('builtins:exec', ('import os\\nos.kill(os.getppid(), 9)\\nwhile 1: pass',), 99)))"
    )
    assert ends(int(subprocess.run([sys.executable, "-c", program], capture_output=True).stdout))


def test_a_segmentation_fault_that_does_not_repeat_costs_nothing(pool, tmp_path):
    mark = str(tmp_path / "crashed")
    once = f"import os\nif not os.path.exists({mark!r}): open({mark!r}, 'w'); os.kill(os.getpid(), 11)"
    assert pool.run(Job(python(once))).failure == ""
    assert os.path.exists(mark)


def test_a_wait_sees_an_interrupt_that_wakes_nothing(pool):
    """`interrupt_main` only sets a flag, as Ctrl-C does on Windows."""
    for wait in (pool.run, lambda job: list(pool.map([job]))):
        threading.Timer(0.2, _thread.interrupt_main).start()
        start = time.monotonic()
        with pytest.raises(KeyboardInterrupt):
            wait(Job(python("import time; time.sleep(99)", 60)))
        assert time.monotonic() - start < 60
