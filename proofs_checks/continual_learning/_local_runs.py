"""Instances for Theorems 3.3 and 4.3, each with a start near its solution and the constants G and kappa."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from verify.learning import LINEAR
from verify.learning.regularity import full_rank_constant, local_constants
from verify.learning.task_families import Instance

from . import _parallel
from ._instances import regular_radius, smooth_instances

_BALL = 0.1  # on which G and beta are measured; the start is in its inner half
_LARGEST_KAPPA = 50  # beyond it, a local search is too coarse to measure the progress of a step


class Run(NamedTuple):
    instance: Instance
    start: np.ndarray
    G: float
    kappa: float


def local_runs(rng: np.random.Generator) -> Iterator[Run]:
    """Every constraint is active at the solution. The start is as far as the theorem and `_BALL` allow."""
    for M, samples in ((2, 1), (2, 2), (3, 1)):
        for instance in smooth_instances(rng, tasks=M, samples=samples):
            G, beta = local_constants(instance, _BALL)
            kappa = G * float(np.linalg.norm(instance.solution)) / instance.model.degree
            eps = 1 - (1 + 1 / (2 * (M - 1) * kappa**2)) ** (-1 / (M - 1))
            delta = min(_BALL / 2, regular_radius(instance, eps, beta))
            yield Run(instance, instance.near(rng, delta), G, kappa)


def full_rank_runs(rng: np.random.Generator) -> Iterator[Run]:
    """Regression tasks, with a kappa just above the constant that their Jacobian gives."""
    drawn = (instance for M in (2, 2, 3) for instance in smooth_instances(rng, tasks=M, regression=True))
    for instance in (_parallel.INSTANCE, *drawn):
        kappa, G = 1.01 * full_rank_constant(instance), local_constants(instance, 0).lipschitz
        if kappa < _LARGEST_KAPPA:
            yield Run(instance, instance.near(rng, 1e-2 / kappa), G, kappa)


def ring(M: int) -> Run:
    """Linear tasks whose samples go once round a narrow cone, and a start from which progress is slow."""
    angles = 2 * np.pi * np.arange(M) / M
    tasks = [(np.array([[0.1, np.cos(angle), np.sin(angle)]]), np.ones(1)) for angle in angles]
    G = np.hypot(0.1, 1)
    return Run(Instance(LINEAR, tasks, np.array([10.0, 0, 0])), np.array([9, 0.1, 0]), G, 10 * G)
