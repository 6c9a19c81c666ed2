"""Prove an inequality by writing its gap as a sum of terms that are evidently nonnegative.

Floating-point solvers only suggest the terms. They are made exact here, and the kernel checks the sum.
"""

from .proving import Options, prove_by_certificate

__all__ = ["Options", "prove_by_certificate"]
