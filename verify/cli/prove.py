"""`verify prove`."""

from __future__ import annotations

import sys
from typing import Any

import click

from . import options, terminal


# It has no short options and passes over unknown ones, so that SHOW may begin with a minus sign.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("show")
@click.option("--given", multiple=True, metavar="FORMULA", help="A hypothesis. May be repeated.")
@click.option("--integers", multiple=True, metavar="n,k", help="Variables that are integers.")
@click.option("--vectors", multiple=True, metavar="u,v", help="Variables that are vectors.")
@click.option(
    "--hint", "hints", multiple=True, metavar="FORMULA", help="A step to prove first, and then use."
)
@click.option("--best", "constant", metavar="C", help="Find the best value of the constant C.")
@options.timeout
@options.memory
@options.seed
@click.option("--json", "as_json", is_flag=True, help="Print the result as in report.json.")
def prove(
    constant: str | None, timeout: float, memory: float, seed: int, as_json: bool, **parts: Any
) -> None:
    """Decide one claim, and print its proof or a counterexample.

    \b
    Examples:
      verify prove "log(1 + x) <= x" --given "x > -1"
      verify prove "x*(1 - x) <= C" --best C
    """
    from verify.running.workers.pool import Pool

    if constant is not None and parts.pop("hints"):
        raise options.BadInput("--hint cannot be combined with --best")
    with Pool(1, memory) as pool:
        pool.warm_up()  # while this process imports the rest
        from verify.running.answers import Constant
        from verify.running.single import find_best, prove_text

        from .details import check_lines, constant_lines, verdict_of

        if constant is None:
            result: Any = prove_text(pool, parts, timeout, seed)
        else:
            result = find_best(pool, parts, constant, timeout, seed)
    if as_json:
        import json

        terminal.show([json.dumps(result.to_json())])
    elif isinstance(result, Constant):
        terminal.show(constant_lines(result))
    else:
        terminal.show([verdict_of(result), *check_lines(result)])
    sys.exit(result.exit_code())
