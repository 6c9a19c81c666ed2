"""Counterexamples and models for claims about sequences, functions, sets, matrices and random names.

A shape fixes the lengths, the dimension, the outcomes and a family of functions. The kernel's own grounding
then writes the claim out with an unknown for each number, floats look for values, and the kernel confirms.
"""

from .search import counterexample, model

__all__ = ["counterexample", "model"]
