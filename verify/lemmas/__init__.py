"""What a lemma's author writes with. `verify.lemmas.sources` finds lemmas and runs their checks."""

from .errors import LemmaError
from .lemma import Lemma

__all__ = ["Lemma", "LemmaError"]
