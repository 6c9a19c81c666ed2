"""Put random claims, modules and steps to verify, and count its faults: python benchmarks/soundness.py 100000

The generators, the independent evaluator and the trials are those of tests/soundness. Needs a POSIX system.
"""

from __future__ import annotations

import gc
import signal
import sys
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import click

sys.path.append(str(Path(__file__).resolve().parent.parent))

from tests.soundness import checks, trials

_BY_NAME = {trial.__name__: trial for trial in trials.TRIALS}
#: In so many first trials a search may overrun, since it fills the caches that later ones use.
_WARMING = 300
#: CPU seconds for a whole trial, the evaluator's part included.
_PATIENCE = 5


class _TooLong(BaseException):
    """A trial is given up."""


def _must_finish(frame: Any) -> bool:
    """An import, or a call of z3, whose bindings would turn the interruption into an error of their own."""
    files = (caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame))
    return any("importlib" in name or "/z3/" in name for name in files)


def _interrupt(number: int, frame: Any) -> None:
    if not _must_finish(frame):
        raise checks.CutOff if number == signal.SIGPROF else _TooLong


@contextmanager
def _timer(seconds: float) -> Iterator[None]:
    """In place of the killing of a worker. It repeats, since a destructor can swallow it."""
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.02)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


def _outcomes(trial: Any, seed: int, seconds: float) -> list[str]:
    signal.setitimer(signal.ITIMER_VIRTUAL, _PATIENCE)
    try:
        outcomes, details = list(trials.run(trial, seed, seconds)), ""
    except checks.Fault as fault:
        outcomes, details = ["WRONG"], str(fault)
    except _TooLong:
        outcomes, details = ["given up"], ""
    except Exception:
        outcomes, details = ["CRASH"], traceback.format_exc(-6)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    if details or outcomes[0].endswith(("UNEXPLAINED", "given up")):
        click.echo(f"{outcomes[0]} with --trial {trial.__name__} --first {seed}\n{details}")
    return outcomes


@click.command(help=__doc__)
@click.argument("count", default=1000)
@click.option("--trial", type=click.Choice(list(_BY_NAME)), help="Only this kind, in place of the mix.")
@click.option("--first", default=0, show_default=True, help="The first seed.")
@click.option(
    "--seconds", default=0.06, show_default=True, help="The time limit for one search, in CPU time."
)
def main(count: int, trial: str | None, first: int, seconds: float) -> None:
    time.monotonic = time.process_time  # so that other load does not shorten the searches
    signal.signal(signal.SIGPROF, _interrupt)
    signal.signal(signal.SIGVTALRM, _interrupt)
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    for done, seed in enumerate(range(first, first + count), 1):
        checks.patience = partial(_timer, 1.5 * seconds if done > _WARMING else 2)
        kind, start = _BY_NAME[trial] if trial else trials.kind_of(seed), time.process_time()
        tally[kind.__name__].update(["trials", *_outcomes(kind, seed, seconds)])
        tally[kind.__name__]["ms"] += round(1000 * (time.process_time() - start))
        if done % 100 == 0:
            gc.freeze()  # the library's proofs stay, and the collector need not walk them again
        if done % 2000 == 0 or done == count:
            click.echo(f"{done} trials in {time.process_time():.0f} s of CPU")
            for name, seen in sorted(tally.items()):
                click.echo(f"  {name}: " + "; ".join(f"{what}: {n}" for what, n in sorted(seen.items())))
    sys.exit(any(seen["WRONG"] or seen["CRASH"] for seen in tally.values()))


if __name__ == "__main__":
    main()
