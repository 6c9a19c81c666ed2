"""Prove, refute or test the lemmas of a machine-learning theory paper.

Each name is imported when it is first used, so `import verify` costs next to nothing.
"""

from importlib import import_module

TYPE_CHECKING = False  # importing it from `typing` would take longer than all the rest
if TYPE_CHECKING:
    from .interactive import prove, run
    from .lemmas import (
        AnyPoint,
        Constants,
        Exists,
        Iterates,
        Lemma,
        LemmaError,
        Minimiser,
        compare,
        converges,
        from_solver,
        plot,
        series,
    )

__all__ = [
    "AnyPoint",
    "Constants",
    "Exists",
    "Iterates",
    "Lemma",
    "LemmaError",
    "Minimiser",
    "compare",
    "converges",
    "from_solver",
    "plot",
    "prove",
    "run",
    "series",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("derive", "learning"):
            return import_module(f"{__name__}.{name}")
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(
            import_module(f"{__name__}.{'interactive' if name in ('prove', 'run') else 'lemmas'}"), name
        )

    def __dir__() -> list[str]:
        return __all__
