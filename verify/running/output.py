"""Write reports over nothing but earlier reports, so that a full disk or a kill leaves those whole."""

from __future__ import annotations

import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from .stamps import objection

_FIGURE = re.compile(rb"^!\[.*\]\((figures/[^/\\()\s]+\.svg)\)", re.MULTILINE)


class NotOurs(Exception):
    """The message names the file, and says why it must stay."""


def require_writable(folder: Path, names: Iterable[str]) -> None:
    """Create `folder`, and raise OSError unless files with these names can be put in it."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(b"verify")
    for name in names:
        if (folder / name).is_dir():
            raise IsADirectoryError(0, f"{name} is a folder", str(folder / name))


def require_ours(path: Path, is_json: bool = False) -> None:
    if not path.exists():
        return
    if not path.is_file():
        raise NotOurs(f"{path} is not an ordinary file")
    if why := objection(path.read_bytes(), is_json) or ("" if os.access(path, os.W_OK) else "is read-only"):
        raise NotOurs(f"{path} {why}")


def figures_of(page: Path) -> set[Path]:
    """The figures that we wrote for a Markdown report of ours, and that are as we left them."""
    text = page.read_bytes() if page.is_file() else b""
    if objection(text):
        return set()
    linked = (page.parent / name.decode(errors="replace") for name in _FIGURE.findall(text))
    # A report from before there were stamps vouches for its figures.
    is_old = b"checksum-" not in text
    return {path for path in linked if path.is_file() and (is_old or not objection(path.read_bytes()))}


def replace_reports(files: Mapping[Path, bytes], page: Path, force: bool = False) -> set[Path]:
    """Write the files, among them the Markdown report `page`. Returns the figures that it no longer shows."""
    figures = figures_of(page)
    for path in () if force else files.keys() - figures:
        require_ours(path, is_json=path.name == "report.json" and path != page)
    write_files({path: new for path, new in files.items() if path not in figures or path.read_bytes() != new})
    return figures - files.keys()


def delete_figures(figures: Iterable[Path]) -> None:
    for path in figures:
        with suppress(OSError):
            path.unlink()
            path.parent.rmdir()  # if that was the last


def write_files(files: Mapping[Path, bytes]) -> None:
    """Replace the files, each at one stroke, and none of them until all the new ones are on disk.

    A link stays a link, and a file keeps its permissions.
    """
    contents = {Path(os.path.realpath(path)): content for path, content in files.items()}
    drafts = {path: path.with_name(f".{path.name}.{os.getpid()}.tmp") for path in contents}
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            with drafts[path].open("wb") as draft:
                if path.is_file():
                    shutil.copymode(path, drafts[path])
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
        for path, finished in drafts.items():
            finished.replace(path)
    finally:
        for leftover in drafts.values():
            leftover.unlink(missing_ok=True)
