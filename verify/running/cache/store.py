"""Values on disk, one file each. Whatever goes wrong with them costs only time.

They are in the user's own cache folder, so none arrives with a paper that someone else wrote.
"""

from __future__ import annotations

import hashlib
import os
import pickle
import platform
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from platformdirs import user_cache_dir

_DAY = 86_400  # seconds
_KEPT_DAYS = 30
_KEPT_BYTES = 2**29


class Store:
    def __init__(self, *setting: object, fresh: bool = False) -> None:
        """Values are seen only by the same program, with the same libraries, working folder and `setting`."""
        self._folder, self._fresh = Path(user_cache_dir("verify-lemmas", appauthor=False), "results"), fresh
        self._salt = hashlib.sha256(ascii([setting, *_program()]).encode()).digest()
        with suppress(OSError):
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            self._prune()

    def get(self, key: object) -> Any:
        """None if there is no such value, or if it is not byte for byte what `put` wrote."""
        if not self._fresh:
            with suppress(Exception):
                path = self._path(key)
                content = path.read_bytes()
                if content[:32] == _checksum(path, content[32:]):
                    os.utime(path)
                    return pickle.loads(content[32:])
        return None

    def put(self, key: object, value: object) -> None:
        path, content = self._path(key), pickle.dumps(value)
        with suppress(OSError):
            draft = path.with_name(uuid.uuid4().hex)
            draft.write_bytes(_checksum(path, content) + content)
            draft.replace(path)

    def drop(self, key: object) -> None:
        with suppress(OSError):
            self._path(key).unlink()

    def _path(self, key: object) -> Path:
        return self._folder / hashlib.sha256(self._salt + ascii(key).encode()).hexdigest()

    def _prune(self) -> None:
        """Once a day, delete what has long been unused, and the oldest of what is over the limit."""
        stamp, now, total = self._folder / "pruned", time.time(), 0
        if stamp.exists() and now - stamp.stat().st_mtime < _DAY:
            return
        stamp.touch()
        files = [(entry.stat(), entry.path) for entry in os.scandir(self._folder)]
        for status, path in sorted(files, key=lambda file: -file[0].st_mtime):
            total += status.st_size
            if total > _KEPT_BYTES or now - status.st_mtime > _KEPT_DAYS * _DAY:
                os.unlink(path)


def _checksum(path: Path, content: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + content).digest()


def _program() -> Iterator[object]:
    """The interpreter, each installation of a library, and each of our own files."""
    yield sys.prefix, sys.version, platform.machine(), os.getcwd(), os.environ.get("PYTHONPATH")
    for folder in sorted(set(map(os.path.abspath, sys.path))):
        with suppress(OSError):
            installed = (e for e in os.scandir(folder) if e.name.endswith((".dist-info", ".egg-info")))
            yield from sorted((entry.path, entry.stat().st_mtime_ns) for entry in installed)
    for folder, inner, names in os.walk(Path(__file__).parents[2]):
        inner[:] = sorted(set(inner) - {"__pycache__"})
        for name in sorted(names):
            with suppress(OSError):
                yield name, hashlib.sha256(Path(folder, name).read_bytes()).digest()
