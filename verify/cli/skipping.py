"""What a command passed over, as lines for a terminal."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from verify.running.discovery.folders import Skipped

from .terminal import counted, inline


def skipped_lines(skipped: Skipped) -> Iterator[str]:
    if skipped.files:
        yield f"{counted(len(skipped.files), 'file')} skipped" + (", among them:" if skipped.reasons else ".")
    elif skipped.reasons:
        yield "Skipped in part:"
    for path, reason in sorted(skipped.reasons.items()):
        name = os.path.relpath(path) if path.is_relative_to(Path.cwd()) else path
        yield inline(f"  {name}: {reason}")
