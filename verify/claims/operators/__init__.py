"""The one home of each operator: its signature, binding, domain, calculus, meaning and notation."""

from ..table import register
from . import analysis, arithmetic, functions, logic, matrices, notation, probability, scalar, sequences

for _theory in (arithmetic, scalar, logic, sequences, functions, matrices, probability, analysis, notation):
    register(_theory.ENTRIES)

#: All that a claim about numbers and inner products can hold. The scalar search takes only these.
ELEMENTARY = frozenset(
    {entry.name for entry in (*arithmetic.ENTRIES, *scalar.ENTRIES)}
    | {"var", "int", "vec", "and", "or", "not", "piecewise", "sum", "diff", "limit"}
)
#: The functions of numbers that every back end takes by way of their `meaning`.
COMPOSED = frozenset(entry.name for entry in scalar.ENTRIES if entry.meaning)
