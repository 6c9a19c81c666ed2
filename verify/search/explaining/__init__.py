"""Turn a proof that the search found into one for a reader: short, with certificates, and in words."""

from .lean import Trimmer
from .notation import Notation
from .outline import Outline
from .steps import used_by

__all__ = ["Notation", "Outline", "Trimmer", "used_by"]
