"""The `verify` command. A command imports what it needs when it runs, so that start-up stays quick."""

from __future__ import annotations

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import click

from . import terminal
from .browse import list_lemmas, show
from .new import new
from .options import INTERRUPTED
from .prove import prove
from .run import run
from .stored import recheck, report

_BROKEN_PIPE = 141  # as for a program that SIGPIPE ends


@contextmanager
def _exit_codes() -> Iterator[None]:
    """Python and click answer a failure with 1, which here means "refuted"."""
    try:
        yield
    except KeyboardInterrupt:
        with suppress(OSError):
            click.echo("Interrupted.", err=True)
        sys.exit(INTERRUPTED)
    except (click.ClickException, click.exceptions.Exit):
        raise
    except OSError as error:
        is_unread = isinstance(error, BrokenPipeError)
        if not is_unread:
            with suppress(OSError):
                click.echo(f"Error: {error.filename or 'the output'}: {error.strerror or error}", err=True)
        terminal.silence()
        sys.exit(_BROKEN_PIPE if is_unread else 2)
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
        sys.exit(2)


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(errors="backslashreplace")
        with _exit_codes():
            return super().main(*args, **options)

    def make_context(self, *args: Any, **options: Any) -> click.Context:
        with _exit_codes():
            return super().make_context(*args, **options)

    def invoke(self, ctx: click.Context) -> Any:
        with _exit_codes():
            return super().invoke(ctx)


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
