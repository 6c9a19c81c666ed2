"""The messages in results, for the terminal and for reports that others will read."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from verify.records import CheckResult, LemmaResult, Report

from .discovery.places import is_project
from .workers.worker import LAST_OUTPUT

_PATH = re.compile(r"""(?:(?<![^\s"'`(\[{<=,:])|(?<=file://))(?:/[^\s/]|\.\.[/\\]|[A-Za-z]:[/\\]|\\\\\w)""")
#: Where a folder's name may end.
_ENDS = re.compile(r"""(?=[/\\\s"'`)\]>,:;]|\.?$|\.\s)""")
#: The folders of a path that does not exist here.
_FOREIGN = re.compile(r"[^\s\"'()*+^]*[/\\][A-Za-z]\w+[/\\]")
_BELOW = re.compile(r"""[^\s"']*[/\\]""")
_LONGEST = 1000  # characters of a path


def reworded(value: Any, change: Callable[[str], str]) -> Any:
    """`value` with the message of each check in it changed."""
    match value:
        case CheckResult():
            return replace(value, message=change(value.message))
        case LemmaResult():
            return replace(value, checks=reworded(value.checks, change))
        case Report():
            return replace(value, lemmas=reworded(value.lemmas, change))
        case tuple():
            parts = [reworded(part, change) for part in value]
            return getattr(value, "_make", tuple)(parts)
    return value


def public(message: str) -> str:
    """Without what a dead worker printed, and without the folders of this machine."""
    text, end = message.partition(LAST_OUTPUT)[0], 0
    pieces = []
    while found := _PATH.search(text, end):
        start, rest = found.start(), text[found.start() :].partition("\n")[0]
        length, kept = _folders(rest, is_quoted=text[start - 1 : start] in ("'", '"'))
        pieces.append(text[end:start] + (kept if length else rest[0]))
        end = start + (length or 1)
    return "".join(pieces) + text[end:]


def _folders(text: str, is_quoted: bool) -> tuple[int, str]:
    """How much of the text is a path's folders, and what to put for them. A formula's `/` starts no path."""
    ends = [found.end() for found in _ENDS.finditer(text[:_LONGEST])]
    real = [end for end in ends if text[:end].strip("/\\") and os.path.isdir(text[:end])]
    if not real and not (is_quoted and _FOREIGN.match(text)):
        return 0, ""
    known = max(real, default=0)
    if known and not text[known:].startswith(("/", "\\")):
        return known, "…"
    length = below.end() if (below := _BELOW.match(text, known)) else known
    folder, here = Path(os.path.abspath(text[:length])), Path.cwd()
    is_inside = known and here in folder.parents and is_project(here)
    return length, f"{folder.relative_to(here).as_posix()}/" if is_inside else ""
