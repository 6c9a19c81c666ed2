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
    from verify.running.pool import Pool
    from verify.running.single import prove_text

    from .details import check_lines, verdict_of

    with Pool(1, memory) as pool:
        check = prove_text(pool, parts, timeout, seed)
    if as_json:
        import json

        terminal.show([json.dumps(check.to_json())])
    else:
        terminal.show([verdict_of(check), *check_lines(check)])
    sys.exit(check.exit_code())
