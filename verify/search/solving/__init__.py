"""Solve for one variable in closed form. Solutions are proposals: some may be spurious or undefined."""

from .equations import coefficients, solutions
from .factors import zeros

__all__ = ["coefficients", "solutions", "zeros"]
