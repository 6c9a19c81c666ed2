"""Untrusted search for proofs and counterexamples. The kernel checks whatever it finds."""

from .decide import Decision, decide
from .outline import Line, outline

__all__ = ["Decision", "Line", "decide", "outline"]
