"""The trusted core. Only it can make a Theorem or a Counterexample, and it never searches."""

from . import libraries as libraries
from .errors import OutOfBudget, Rejected, Undefined, Unproved
from .premises import Premise
from .proof import Step, Theorem, replay
from .witness import Counterexample, Witness, refute, require_in_domain

__all__ = [
    "Counterexample",
    "OutOfBudget",
    "Premise",
    "Rejected",
    "Step",
    "Theorem",
    "Undefined",
    "Unproved",
    "Witness",
    "refute",
    "replay",
    "require_in_domain",
]
