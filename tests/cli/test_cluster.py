import os
import subprocess
import sys

import pytest

from verify.running.workers.jobs import Call, Job

distributed = pytest.importorskip("distributed")

# The first time that it runs on the cluster, it kills the Dask worker above it.
KILLER = """
import os
from pathlib import Path

@lemma.evidence("Kills its machine")
def kills(*_):
    if (mark := os.environ.get("KILLED")) and not Path(mark).exists():
        Path(mark).touch()
        os.kill(os.getppid(), 9)
    raise ValueError("survived")
"""
# On the cluster, only the copy that was sent will do.
CITES = "lemma.step('Cites', 'exp(y) > y', hints=[{'use': 'true', 'at': {'x': 'y'}}])"
HELPER = """
import os

assert "KILLED" not in os.environ or __file__.startswith(os.getcwd())
BOUND = "x^2 + 1 >= 2*x"
"""
HANGS = """
@lemma.evidence("Hangs")
def hangs(*_):
    while True:
        pass
"""


@pytest.fixture
def cluster(tmp_path_factory):
    """A real scheduler on this machine, and two workers."""
    home = tmp_path_factory.mktemp("cluster")
    common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", "scheduler.json"]
    common += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", "."]
    processes = [
        subprocess.Popen(
            [sys.executable, "-m", "dask", *command, *common],
            cwd=home,
            env=os.environ | {"KILLED": str(home / "killed")},
            stderr=subprocess.DEVNULL,
        )
        for command in (["scheduler", "--port", "0"], worker, worker)
    ]
    try:
        with distributed.Client(scheduler_file=home / "scheduler.json", set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield client.scheduler.address, processes[1:]
    finally:
        for process in processes:
            process.kill()
            process.wait()


def test_a_cluster_gives_the_same_report_though_a_worker_is_killed(project, cluster):
    address, workers = cluster
    project.claims("paper/claims.toml", true="exp(x) > x", false="x^2 >= x")
    project.write("paper/shared.py", HELPER)
    project.module("paper/helped.py", "from shared import BOUND\nlemma.step('Shared', BOUND)")
    project.module("paper/cites.py", CITES, uses="true")
    project.module("paper/broken.py", "1/0")
    project.module("paper/kills.py", KILLER)
    project.module("paper/hangs.py", HANGS)
    project.verify("run", "paper", "--timeout", "2", "--out", "here", code=2)
    project.verify("run", "paper", "--timeout", "2", "--out", "there", "--scheduler", address, code=2)
    assert project.results("there") == project.results("here")
    assert project.report("there")["lemmas"][1]["checks"][1]["applies"] == ["true/true"]
    assert sorted(str(worker.poll()) for worker in workers) == ["-9", "None"]


def test_a_cluster_that_has_lost_every_worker_gives_errors(cluster):
    from verify.running.workers.cluster import Cluster

    address, workers = cluster
    with Cluster(address, memory=1, patience=1) as executor:
        for worker in workers:
            worker.kill()
            worker.wait()
        [(_, outcome)] = executor.map([Job(Call("builtins:abs", (-1,), 5))])
    assert "no worker" in outcome.failure


def test_an_address_that_is_not_one_is_refused(project):
    project.claims(true="1 > 0")
    assert "cannot be used" in project.verify("run", "claims.toml", "--scheduler", "no://127.0.0.1", code=2)
