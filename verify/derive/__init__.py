"""Symbolic derivations: KKT branches, degrees of homogeneity and closed-form projections.

sympy only proposes. Each derived formula comes with claims for the kernel to prove: see docs/derive.md.
"""

from .branches import Branch
from .derivation import Derivation
from .euclidean import Projection, affine_set, ball, half_space
from .homogeneous import Homogeneity, homogeneity
from .optimality import Conditions, kkt
from .quadrics import quadric

__all__ = [
    "Branch",
    "Conditions",
    "Derivation",
    "Homogeneity",
    "Projection",
    "affine_set",
    "ball",
    "half_space",
    "homogeneity",
    "kkt",
    "quadric",
]
