"""The `verify` command. A command imports what it needs when it runs, so that start-up stays quick."""

from __future__ import annotations

import io
import sys
from typing import Any

import click

from .browse import list_lemmas, new, show
from .options import INTERRUPTED
from .prove import prove
from .run import run
from .stored import recheck, report


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(INTERRUPTED)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except Exception as error:  # a bug must not exit with Python's 1, which here means "refuted"
            sys.excepthook(type(error), error, error.__traceback__)
            ctx.exit(2)


@click.group("verify", cls=_Commands, commands=[run, prove, list_lemmas, show, new, report, recheck])
@click.version_option(package_name="verify-lemmas", prog_name="verify")
def main() -> None:
    """Prove, refute or test the lemmas of a machine-learning theory paper.

    \b
    Exit codes:
      0  every check passed, or is a declared erratum and was refuted
      1  a check was refuted, or a declared erratum passed
      2  bad input, an error, or no check was found
      3  something is undecided
    """
