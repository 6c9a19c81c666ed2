"""The one call of Clarabel. Its answers are floats, and only ever propose a certificate."""

from __future__ import annotations

from typing import Any

import clarabel

from verify.kernel.clock import seconds_left


def minimise(cost: Any, rows: Any, bounds: Any, cones: list[Any], steps: int, tolerance: float = 1e-8) -> Any:
    """Clarabel's solution of: minimise `cost @ x`, with `bounds - rows @ x` in `cones`."""
    from scipy import sparse

    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, steps, 1
    settings.tol_gap_abs = settings.tol_gap_rel = settings.tol_feas = tolerance
    settings.time_limit = seconds_left()
    no_squares = sparse.csc_matrix((len(cost), len(cost)))
    return clarabel.DefaultSolver(no_squares, cost, sparse.csc_matrix(rows), bounds, cones, settings).solve()
