"""Write reports so that a full disk or a kill leaves the earlier ones whole."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path


def require_writable(folder: Path, names: tuple[str, ...]) -> None:
    """Create `folder`, and raise OSError unless files with these names can be put in it."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(b"verify")
    for name in names:
        if (folder / name).is_dir():
            raise IsADirectoryError(0, f"{name} is a folder", str(folder / name))


def write_files(files: Mapping[Path, bytes]) -> None:
    """Replace the files, each at one stroke, and none of them until all the new ones are on disk."""
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.tmp") for path in files}
    try:
        for path, content in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("wb") as draft:
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
        for path, finished in drafts.items():
            finished.replace(path)
    finally:
        for leftover in drafts.values():
            leftover.unlink(missing_ok=True)
