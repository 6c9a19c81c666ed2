"""The margins `f[i]` of a homogeneous model: the output on each sample, times its label."""

from typing import Any

from verify import At, Lemma, Use

from ._paper import result

NOTATION = {
    "homogeneous": "forall(forall(f[i](s*z) == s^r*f[i](z), (s, z), s > 0), i, 1, n)",
    "feasible(z)": "forall(f[i](z) >= 1, i, 1, n)",
    "smooth_model": "forall(smooth(f[i], beta), i, 1, n)",
}


def about_margins(title: str, **options: Any) -> Lemma:
    return result(
        title, let=NOTATION, functions="f", vectors="star, u, v, w, x, y, z", integers="i, n", **options
    )


def rescaled(c: str, z: str) -> list[Any]:
    """What is known of margin i at c times z."""
    return [Use("a lower bound on a power", c=c), At("homogeneous", "i", c, z)]
