"""Outlines of feasible sets in a plane, cut off at a square around the origin."""

import numpy as np

from verify import series
from verify.records import Series


def hyperbolic_set(label: str, vertex: complex, size: float) -> list[Series]:
    """Both halves of the inside of a rectangular hyperbola, with one vertex at this point of the plane."""

    def curve(t: np.ndarray) -> np.ndarray:
        return vertex * (np.cosh(t) + 1j * np.sinh(t))

    t = np.linspace(0, 4, 4001)
    reach = t[np.maximum(abs(curve(t).real), abs(curve(t).imag)) >= size][0]
    outline = np.append(curve(np.linspace(-reach, reach, 41)), 10 * vertex)
    x, y = (np.clip(part, -size, size).round(4) for part in (outline.real, outline.imag))
    return [series(label, sign * x, sign * y, "region") for sign in (1, -1)]
