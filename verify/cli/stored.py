"""`verify report` and `verify recheck`. A stored report is only data: nothing in it is run."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

import click

from verify.running.settings import MAX_REPORT_BYTES

from . import options, terminal
from .options import BadInput

if TYPE_CHECKING:
    from verify.records import Report

_FORMATS = {".html": "html", ".htm": "html", ".md": "md", ".tex": "latex", ".xml": "junit"}


def read_report(path: str, if_inconsistent: int = 2) -> Report:
    """Raises BadInput, with the given exit code if a lemma's verdict does not follow from its checks."""
    import json

    from verify.records import InconsistentReport, Report

    try:
        with open(path, "rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_REPORT_BYTES:
                raise BadInput(f"{path} is larger than the limit of {MAX_REPORT_BYTES // 2**20} MiB")
            return Report.from_json(json.load(file))
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    except InconsistentReport as error:
        raise BadInput(f"{path} is rejected: {error}", if_inconsistent) from None
    except ValueError as error:
        raise BadInput(f"{path} is not a report.json: {error}") from None
    except RecursionError:
        raise BadInput(f"{path} is not a report.json: its brackets nest too deeply") from None


@click.command()
@click.argument("path", metavar="REPORT.json")
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(dict.fromkeys(_FORMATS.values()))),
    help="[default: that of the suffix of --out, or else md]",
)
@click.option("--out", metavar="FILE", help="Write to this file, not to standard output.")
@options.force
def report(path: str, kind: str | None, out: str | None, force: bool) -> None:
    """Render a stored run again."""
    from pathlib import Path

    from verify import reporting
    from verify.running.output import replace_reports, require_ours
    from verify.running.stamps import stamped

    stored, kind = read_report(path), kind or _FORMATS.get(Path(out or "").suffix.lower(), "md")
    text = stamped(reporting.render(stored, kind).encode(), kind)
    if out is None:
        click.echo(text, nl=False)
        return
    if os.path.exists(out) and os.path.samefile(out, path):
        raise BadInput(f"--out {out} would overwrite the report that it is made from")
    file = Path(out)
    with options.writing(out):
        if file.exists() and not file.is_file():  # a pipe or a device
            file.write_bytes(text)
            return
        if not force:
            require_ours(file)
        linked = reporting.files(stored) if kind == "md" else {}
        figures = {
            file.parent / name: stamped(svg, "svg") for name, svg in linked.items() if name.endswith(".svg")
        }
        replace_reports({**figures, file: text}, file, force)


@click.command()
@click.argument("path", metavar="REPORT.json")
@options.jobs
@options.timeout
@options.memory
def recheck(path: str, jobs: int | None, timeout: float, memory: float) -> None:
    """Replay stored proofs and counterexamples through the kernel.

    Nothing is searched for, and no lemma module is run.
    """
    from verify.records import worst_exit_code
    from verify.running.replaying import EXIT_CODES, replay_report

    from .replayed import replay_lines

    stored = read_report(path, if_inconsistent=EXIT_CODES["rejected"])
    if not any(lemma.checks for lemma in stored.lemmas):
        raise options.nothing_found([path])
    with terminal.progress_bar("Replaying") as progress:
        replayed = replay_report(stored, jobs, timeout, memory, progress)
    terminal.show(replay_lines(stored, replayed))
    sys.exit(worst_exit_code(EXIT_CODES[result.finding] for result in replayed))
