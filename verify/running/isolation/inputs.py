"""What an author's code read: files, folders and environment variables, each as it was at the time."""

from __future__ import annotations

import hashlib
import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, wraps
from typing import Any

from verify.running.discovery.places import is_library

#: The state of each ("file", path), ("folder", path) and ("variable", name).
Inputs = dict[tuple[str, str], str]

_HASHED = 16 * 2**20  # bytes; a larger file is known by its size and its times of change
_UNKNOWABLE = "?"
#: Audit events after which a result may depend on anything.
_OPAQUE = frozenset(
    [
        "subprocess.Popen",
        "os.system",
        "os.exec",
        "os.spawn",
        "os.posix_spawn",
        "os.fork",
        "os.startfile",
        "_winapi.CreateProcess",
        "socket.connect",
        "socket.sendto",
        "sqlite3.connect",
        "ctypes.dlopen",
    ]
)
#: No audit event tells that code asked whether a file exists, or read a variable. These are wrapped.
_UNAUDITED = (
    *((os.path, name, "stat") for name in ("exists", "isfile", "isdir")),
    (os, "stat", "stat"),
    (type(os.environ), "__getitem__", "getenv"),
    (type(os.environ), "__iter__", "environ"),
)
_HEARD = _OPAQUE | {"open", "os.listdir", "os.scandir", "stat", "getenv", "environ"}
_recorders: list[Recorder] = []


def state_of(kind: str, name: str) -> str:
    try:
        if kind == "variable":
            return _digest(ascii(os.environ.get(name)).encode())
        if kind == "folder":
            return _digest(ascii(sorted(os.listdir(name))).encode())
        status = os.stat(name)
        if not stat.S_ISREG(status.st_mode):
            return "folder" if stat.S_ISDIR(status.st_mode) else _UNKNOWABLE
        if status.st_size > _HASHED:
            return str((status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino))
        with open(name, "rb") as file:
            return _digest(file.read())
    except (OSError, ValueError) as error:
        return type(error).__name__


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def unchanged(inputs: Inputs, state: Callable[[str, str], str] = state_of) -> bool:
    return all(before != _UNKNOWABLE and state(*place) == before for place, before in inputs.items())


class Recorder:
    """Notes what is read, apart from the files of libraries. `is_local` tells the author's from those."""

    def __init__(self, is_local: Callable[[str], bool]) -> None:
        self.inputs: Inputs = {}
        #: The code ran a program, or read something else that cannot be looked at again.
        self.is_opaque = False
        self._is_local = is_local

    def file(self, path: str) -> None:
        self._note("file", os.path.abspath(path))

    def _note(self, kind: str, name: str) -> None:
        if (kind, name) not in self.inputs:
            self.inputs[kind, name] = state_of(kind, name)

    @contextmanager
    def recording(self) -> Iterator[None]:
        _listen()
        with ExitStack() as undo:
            for owner, name, event in _UNAUDITED:
                undo.callback(setattr, owner, name, original := getattr(owner, name))
                setattr(owner, name, _announcing(event, original))
            _recorders.append(self)
            undo.callback(_recorders.pop)
            yield

    def hear(self, event: str, args: tuple[Any, ...]) -> None:
        if not (caller := self._caller()):
            return
        if event in ("getenv", "environ"):
            if self._is_local(caller) and event == "environ":
                self.is_opaque = True
            elif self._is_local(caller) and isinstance(args[1], str):
                self._note("variable", args[1])
        elif event in _OPAQUE:
            self.is_opaque = True
        elif event == "open" and args[2] & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL):
            return
        elif args and isinstance(path := "." if args[0] is None else args[0], str | bytes | os.PathLike):
            place = os.path.abspath(os.fsdecode(path))
            if self._is_local(place) or not is_library(place, surely=True):
                self._note("file" if event in ("open", "stat") else "folder", place)

    def _caller(self) -> str:
        """The file of the code behind an event, or "" if it is ours or part of a library's import."""
        frame: Any = sys._getframe()
        files = []
        while frame := frame.f_back:
            file = frame.f_code.co_filename
            if file.startswith("<frozen importlib") or frame.f_code in _OURS:
                return ""
            if file != __file__ and not file.startswith("<frozen"):
                files.append(file)
                if self._is_local(file):
                    break
        return files[0] if files else "<thread>"


#: Code whose own reading is not the author's.
_OURS = (state_of.__code__, is_library.__code__)


def _hear(event: str, args: tuple[Any, ...]) -> None:
    if event in _HEARD and _recorders:
        _recorders[-1].hear(event, args)


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


@cache
def _announcing(event: str, function: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(function)
    def announcing(*args: Any, **options: Any) -> Any:
        _hear(event, args)
        return function(*args, **options)

    return announcing
