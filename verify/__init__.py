"""Prove, refute or test the lemmas of a machine-learning theory paper.

It offers `prove`, `run`, and what `verify.lemmas` lists. Each name is imported when it is first used, so
`import verify` costs next to nothing.
"""

from importlib import import_module

TYPE_CHECKING = False  # importing it from `typing` would take longer than all the rest
if TYPE_CHECKING:
    from .interactive import prove as prove
    from .interactive import run as run
    from .lemmas import *  # noqa: F403
else:
    _INTERACTIVE = ("prove", "run")

    def __getattr__(name: str) -> object:
        from importlib.util import find_spec

        if name == "__all__":
            return __dir__()
        if name in _INTERACTIVE:
            return getattr(import_module(".interactive", __name__), name)
        if name.isidentifier() and not name.startswith("_"):
            if find_spec(f".{name}", __name__):
                return import_module(f".{name}", __name__)
            if name in __dir__():
                return getattr(import_module(".lemmas", __name__), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*import_module(".lemmas", __name__).__all__, *_INTERACTIVE]
