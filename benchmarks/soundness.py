"""Put random claims to verify, and count its faults: python benchmarks/soundness.py 20000

The generator, the independent evaluator and the trials are those of tests/soundness. Needs a POSIX system.
"""

from __future__ import annotations

import signal
import sys
import time
import traceback
from collections import Counter
from pathlib import Path

import click

sys.path.append(str(Path(__file__).resolve().parent.parent))

from tests.soundness import trials

#: CPU seconds after which a trial is given up. The product's own hard limit is the killing of a worker.
PATIENCE = 10


class Stuck(BaseException):
    """A trial ran far past its time limit."""


def _interrupt(*_: object) -> None:
    raise Stuck


def _outcomes(trial: str, seed: int, seconds: float) -> list[str]:
    signal.setitimer(signal.ITIMER_PROF, PATIENCE)
    try:
        return list(trials.run(trial, seed, seconds))
    except (Exception, Stuck) as error:
        kind = (
            "WRONG" if isinstance(error, trials.Fault) else "STUCK" if isinstance(error, Stuck) else "CRASH"
        )
        click.echo(f"{kind} with --trial {trial} --first {seed}\n{traceback.format_exc(-6)}", err=True)
        return [kind]
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)


@click.command(help=__doc__)
@click.argument("count", default=1000)
@click.option("--trial", type=click.Choice(list(trials.TRIALS)), default="decided", show_default=True)
@click.option("--first", default=0, show_default=True, help="The first seed.")
@click.option("--seconds", default=0.1, show_default=True, help="The time limit for one claim.")
def main(count: int, trial: str, first: int, seconds: float) -> None:
    signal.signal(signal.SIGPROF, _interrupt)
    tally = Counter({"WRONG": 0, "CRASH": 0, "STUCK": 0})
    for done, seed in enumerate(range(first, first + count), 1):
        tally.update(_outcomes(trial, seed, seconds))
        if done % 1000 == 0 or done == count:
            figures = "; ".join(f"{outcome}: {number}" for outcome, number in sorted(tally.items()))
            click.echo(f"{done} claims in {time.process_time():.0f} s of CPU. {figures}")
    sys.exit(1 if tally["WRONG"] or tally["CRASH"] else 0)


if __name__ == "__main__":
    main()
