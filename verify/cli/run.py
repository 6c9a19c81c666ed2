"""`verify run`."""

from __future__ import annotations

import gc
import sys
from typing import Any

import click

from . import options


@click.command()
@options.targets
@click.option("--out", default="reports", show_default=True, metavar="DIR", help="Folder for the reports.")
@options.jobs
@options.timeout
@options.memory
@options.seed
@options.keyword
@click.option("--strict", is_flag=True, help="Exit with 1 for any refuted check, even a declared erratum.")
@click.option("--fresh", is_flag=True, help="Check everything again, whatever the cache holds.")
@click.option("--watch", is_flag=True, help="Run again on each save, and show what changed.")
@options.force
@click.option("--scheduler", metavar="ADDRESS", help="Run the checks on this Dask cluster.")
def run(watch: bool, **choices: Any) -> None:
    """Run checks and write reports.

    A TARGET is a .tex, .py or .toml file, FILE::ID, a folder, a bundled paper or a lemma's id. With none,
    both bundled papers are checked.
    """
    from .rounds import Request, on_interrupt, show_all

    gc.set_threshold(100_000)  # results and their reports are many objects, and nearly all of them stay
    is_set = click.get_current_context().get_parameter_source("timeout") != click.core.ParameterSource.DEFAULT
    request = Request(**choices, link_timeout=choices["timeout"] if is_set else None)
    with on_interrupt():
        if watch:
            from .watching import keep_running

            keep_running(request)
        with request.executor() as executor:
            done = request.perform(executor, show_all)
    sys.exit(options.INTERRUPTED if done.report.partial else done.report.exit_code(request.strict))
