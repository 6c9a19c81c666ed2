"""Options and errors that several commands share."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from verify.running.settings import MAX_TIMEOUT, MEMORY, TIMEOUT

from .terminal import block

if TYPE_CHECKING:
    from verify.running.discovery.folders import Skipped
    from verify.running.discovery.sources import Source

INTERRUPTED = 130


class BadInput(click.ClickException):
    def __init__(self, message: object, exit_code: int = 2) -> None:
        super().__init__(block(str(message), "  ").lstrip())
        self.exit_code = exit_code  # type: ignore[misc]


def _a_number(_context: click.Context, _option: click.Parameter, value: float) -> float:
    if math.isnan(value):
        raise click.BadParameter("nan is not a limit.")
    return value


timeout = click.option(
    "--timeout",
    type=click.FloatRange(0, MAX_TIMEOUT, min_open=True),
    callback=_a_number,
    default=TIMEOUT,
    show_default=True,
    metavar="SECONDS",
    help="Time limit for each check, and for each module's import.",
)
memory = click.option(
    "--memory",
    type=click.FloatRange(0.25, 10**6),
    callback=_a_number,
    default=MEMORY,
    show_default=True,
    metavar="GB",
    help="Memory limit for each worker (on Linux).",
)
jobs = click.option(
    "--jobs", type=click.IntRange(1), metavar="N", help="Number of workers.  [default: all cores]"
)
seed = click.option("--seed", default=0, show_default=True, metavar="N", help="Seed of every random choice.")
keyword = click.option(
    "-k", "keyword", default="", metavar="TEXT", help="Only lemmas with TEXT in their id or title."
)
force = click.option("--force", is_flag=True, help="Replace files that verify did not write, too.")
targets = click.argument("targets", nargs=-1, metavar="[TARGET]...")


def sources_of(names: Sequence[str], skipped: Skipped | None = None) -> list[Source]:
    from verify.running.discovery.targets import UnknownTarget, resolve

    try:
        return resolve(names, skipped)
    except (UnknownTarget, OSError) as error:
        raise BadInput(error) from None


def nothing_found(names: Sequence[str], text: str = "") -> BadInput:
    place = ", ".join(names) or "the bundled papers"
    return BadInput(f"no check was found in {place}" + (f" that matches -k {text!r}" if text else ""))


@contextmanager
def writing(place: object) -> Iterator[None]:
    from verify.running.output import NotOurs

    try:
        yield
    except NotOurs as error:
        raise BadInput(
            f"{error}, and was left as it is. Move it, choose another --out, or add --force."
        ) from None
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BadInput(f"cannot write to {place}: {error.strerror or error}") from None
