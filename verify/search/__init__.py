"""Untrusted search for proofs and counterexamples. The kernel checks whatever it finds."""

from .decide import Decision, decide

__all__ = ["Decision", "decide"]
