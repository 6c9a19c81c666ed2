"""What a lemma's author writes with. `verify` offers every name that is listed here."""

from .errors import LemmaError
from .forms import AnyPoint, Constants, Exists, Iterates, Minimiser
from .lemma import Lemma
from .steps import At, Case, Fix, Have, Induction, Let, Obtain, Take, Use
from .testing.comparisons import compare, converges, from_solver
from .testing.figures import plot, series

__all__ = [
    "AnyPoint",
    "At",
    "Case",
    "Constants",
    "Exists",
    "Fix",
    "Have",
    "Induction",
    "Iterates",
    "Lemma",
    "LemmaError",
    "Let",
    "Minimiser",
    "Obtain",
    "Take",
    "Use",
    "compare",
    "converges",
    "from_solver",
    "plot",
    "series",
]
