"""`verify prove`."""

from __future__ import annotations

import sys
from typing import Any

import click

from . import options, terminal


def _table(context: click.Context, parameter: click.Parameter, entries: tuple[str, ...]) -> dict[str, str]:
    pairs = [entry.partition("=") for entry in entries]
    found = {name.strip(): value.strip() for name, _, value in pairs}
    if len(found) < len(pairs) or not all((*found, *found.values())):
        raise click.BadParameter("write NAME=VALUE, once for each name")
    return found


# It has no short options and passes over unknown ones, so that SHOW may begin with a minus sign.
@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("show")
@click.option("--given", multiple=True, metavar="FORMULA", help="A hypothesis. May be repeated.")
@click.option("--integers", multiple=True, metavar="n,k", help="Variables that are integers.")
@click.option("--vectors", multiple=True, metavar="u,v", help="Variables that are vectors.")
@click.option("--matrices", multiple=True, metavar="A,B", help="Variables that are matrices.")
@click.option("--functions", multiple=True, metavar="f,g", help="Names that are applied, as in f(x).")
@click.option("--sets", multiple=True, metavar="K", help="Nonempty closed convex sets.")
@click.option("--random", multiple=True, metavar="X,Y", help="Names that are random.")
@click.option("--constants", multiple=True, metavar="C", help="Positive numbers that are claimed to exist.")
@click.option("--dimension", default="", metavar="d", help="The name of the space's dimension.")
@click.option("--shape", "shapes", multiple=True, metavar="X=n,d", callback=_table, help="A name's sizes.")
@click.option("--let", multiple=True, metavar="'f(x)=x^2'", callback=_table, help="A definition.")
@click.option(
    "--hint", "hints", multiple=True, metavar="FORMULA", help="A step to prove first, and then use."
)
@click.option("--best", "constant", metavar="C", help="Find the best value of the constant C.")
@options.timeout
@options.memory
@options.seed
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "latex"]),
    default="text",
    help="With latex, a proof is printed as an align to paste into a paper.",
)
@click.option("--json", "as_json", is_flag=True, help="Print the result as in report.json.")
def prove(
    constant: str | None, timeout: float, memory: float, seed: int, form: str, as_json: bool, **parts: Any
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
    if form == "latex" and (as_json or constant is not None):
        raise options.BadInput("--format latex cannot be combined with --json or --best")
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
    elif form == "latex" and result.verdict == "proved":
        from verify.reporting.pasting import align

        terminal.show(align(result).splitlines())
    else:
        terminal.show([verdict_of(result), *check_lines(result)])
    sys.exit(result.exit_code())
