"""The program that a worker process runs: read a call, make it, send the answer."""

from __future__ import annotations

import faulthandler
import gc
import importlib
import os
import pickle
import sys
import threading
import traceback
from queue import SimpleQueue
from typing import Any, BinaryIO

_GRACE = 3  # seconds after a call's limit at which the worker ends itself, should its parent be gone
#: Enough for a term as deep as a chain of definitions may make it, and too few to overflow the C stack.
_FRAMES = 8000


def serve(memory: int) -> None:
    """Answer each (function, args, seconds) on standard input with (value, failure), until input ends."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever the author's code prints stays out of the replies
    _limit_resources(memory)
    sys.setrecursionlimit(_FRAMES)
    gc.set_threshold(10_000, 200, 20)  # at Python's default, a fifth of a search goes into collections
    calls, worker = SimpleQueue[Any](), os.getpid()
    threading.Thread(target=_receive, args=(requests, calls), daemon=True).start()
    while True:
        function, args, seconds = calls.get()
        faulthandler.dump_traceback_later(seconds + _GRACE, exit=True)  # fires even inside C code
        reply = _answer(function, args)
        if os.getpid() != worker:  # a copy that the author's code forked
            os._exit(0)
        faulthandler.cancel_dump_traceback_later()
        replies.write(reply)
        replies.flush()


# CPython keeps frames in small blocks, and maps one anew whenever a call crosses the end of the last, which
# costs a search a tenth of its time. A large frame gets a block with as much room again for those above it.
serve.__code__ = serve.__code__.replace(co_stacksize=2**18)


def load(*modules: str) -> None:
    """Import modules, and spare the garbage collector from looking at them, now and later."""
    gc.disable()
    try:
        for module in modules:
            importlib.import_module(module)
        gc.freeze()
    finally:
        gc.enable()


def _answer(function: str, args: tuple[Any, ...]) -> bytes:
    module, _, name = function.partition(":")
    try:
        return pickle.dumps((getattr(importlib.import_module(module), name)(*args), ""))
    except MemoryError:
        failure = "The worker ran out of memory."
    except BaseException as error:
        ours = type(error).__module__.startswith("verify.")  # then its message is written for the user
        failure = str(error) if ours else f"{type(error).__name__}: {error}"
    return pickle.dumps((None, failure))


def _limit_resources(memory: int) -> None:
    if sys.platform != "linux":
        return
    import resource

    for limit, wanted in ((resource.RLIMIT_DATA, memory), (resource.RLIMIT_CORE, 0)):
        _, most = resource.getrlimit(limit)
        resource.setrlimit(limit, (wanted if most == resource.RLIM_INFINITY else min(wanted, most), most))


def _receive(requests: BinaryIO, calls: SimpleQueue[Any]) -> None:
    """On every system, input ends when the parent does, and then so does this process, however busy."""
    try:
        while True:
            calls.put(pickle.load(requests))
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)
