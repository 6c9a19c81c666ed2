"""What a lemma's author writes with. `verify` offers every name that is listed here."""

from .errors import LemmaError
from .forms import AnyPoint, Constants, Exists, Iterates, Minimiser
from .lemma import Lemma
from .testing.comparisons import compare, converges, from_solver
from .testing.figures import plot, series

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
