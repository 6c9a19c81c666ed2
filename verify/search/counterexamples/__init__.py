"""Look for points at which a claim fails, or at which its hypotheses hold.

Floats propose points, Arb balls sift them, and the kernel confirms the one that is returned.
"""

from .evidence import evidence
from .models import find_model
from .search import find_counterexample

__all__ = ["evidence", "find_counterexample", "find_model"]
