"""What a lemma's author writes with. `verify.lemmas.sources` finds lemmas and runs their checks."""

from .comparisons import compare, converges, from_solver
from .errors import LemmaError
from .figures import plot, series
from .forms import AnyPoint, Constants, Exists, Iterates, Minimiser
from .lemma import Lemma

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
    "series",
]
