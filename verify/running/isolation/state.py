"""The settings of a process that an author's code may change, and that may change a result."""

from __future__ import annotations

import decimal  # noqa: F401  (so that its initial context is known)
import os
import random
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy.random

from verify.running.discovery.places import is_library

#: The value of each setting, by the name of its module.
State = dict[str, Any]


class _Setting(NamedTuple):
    read: Callable[[Any], Any]
    write: Callable[[Any, Any], object]
    #: Its value on import, for a module that may be loaded and changed in one go.
    initial: Any = None


def _attributes(paths: dict[str, Any]) -> _Setting:
    """Attributes below the module, such as "mp.prec", each with its initial value."""
    places = [path.split(".") for path in paths]

    def write(module: Any, values: list[Any]) -> None:
        for (owner, name), value in zip(places, values, strict=True):
            setattr(getattr(module, owner), name, value)

    return _Setting(
        lambda m: [getattr(getattr(m, owner), name) for owner, name in places], write, [*paths.values()]
    )


def _working_folder() -> str:
    with suppress(OSError):
        return os.getcwd()
    return ""


def _set_environment(_: Any, value: tuple[str, dict[str, str]]) -> None:
    folder, variables = value
    with suppress(OSError):  # it may have been deleted
        os.chdir(folder)
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables.items() - os.environ.items())


def _set_interpreter(_: Any, value: tuple[list[str], int, int]) -> None:
    sys.path[:] = value[0]
    sys.setrecursionlimit(value[1])
    sys.set_int_max_str_digits(value[2])


def _set_filters(module: Any, filters: list[Any]) -> None:
    warnings.resetwarnings()
    module.filters[:] = filters


_SETTINGS = {
    "os": _Setting(lambda _: (_working_folder(), dict(os.environ)), _set_environment),
    "sys": _Setting(
        lambda _: (sys.path[:], sys.getrecursionlimit(), sys.get_int_max_str_digits()), _set_interpreter
    ),
    "warnings": _Setting(lambda m: m.filters[:], _set_filters),
    "random": _Setting(lambda m: m.getstate(), lambda m, value: m.setstate(value)),
    "decimal": _Setting(lambda m: m.getcontext().copy(), lambda m, value: m.setcontext(value.copy())),
    "numpy": _Setting(
        lambda m: (m.geterr(), m.geterrcall(), m.get_printoptions()),
        lambda m, value: (m.seterr(**value[0]), m.seterrcall(value[1]), m.set_printoptions(**value[2])),
    ),
    "numpy.random": _Setting(lambda m: m.get_state(), lambda m, value: m.set_state(value)),
    "flint": _attributes({"ctx.prec": 53, "ctx.cap": 10, "ctx.threads": 1, "ctx.pretty": True}),
    "mpmath": _attributes({"mp.prec": 53, "iv.prec": 53, "mp.pretty": False, "mp.trap_complex": False}),
    "sympy.core.parameters": _attributes(
        {"global_parameters.evaluate": True, "global_parameters.distribute": True}
    ),
    "sympy.core.random": _Setting(
        lambda m: m.rng.getstate(), lambda m, value: m.rng.setstate(value), random.Random(0).getstate()
    ),
    "scipy.special": _Setting(lambda m: m.geterr(), lambda m, value: m.seterr(**value), {"all": "ignore"}),
    "z3": _Setting(lambda _: None, lambda m, _: m.reset_params()),
}


def current() -> State:
    return {
        name: setting.read(sys.modules[name]) for name, setting in _SETTINGS.items() if name in sys.modules
    }


def restore(state: State) -> None:
    for name, setting in _SETTINGS.items():
        if name in sys.modules:
            setting.write(sys.modules[name], state.get(name, setting.initial))


def _start_generator(self: random.Random, x: Any = None, _start: Any = random.Random.__init__) -> None:
    is_authors = not is_library(sys._getframe(1).f_code.co_filename)
    _start(self, random.getrandbits(128) if x is None and is_authors else x)


# Where unseeded generators get their entropy. Only workers import this module.
vars(numpy.random.bit_generator)["randbits"] = random.getrandbits
random.Random.__init__ = _start_generator  # type: ignore[method-assign]


def seed(number: int) -> None:
    """Fix what code draws from the shared generators, and from any generator that it does not seed."""
    random.seed(number)
    numpy.random.seed(random.getrandbits(32))
