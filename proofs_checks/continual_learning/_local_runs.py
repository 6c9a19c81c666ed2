"""Instances for Theorem 3.3, each with a start and the constants G and kappa."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from verify.learning import LINEAR, SQUARED
from verify.learning.regularity import local_constants
from verify.learning.task_families import Instance

from ._construction import tasks
from ._instances import smooth_instances


class Run(NamedTuple):
    instance: Instance
    start: np.ndarray
    G: float
    kappa: float
    #: Whether the start is within the theorem's delta of the solution.
    near: bool


def _constants(instance: Instance, ball: float) -> tuple[float, float, float]:
    """G, kappa and delta, from the model on this ball around the solution. Delta is at most half of it."""
    M, (G, beta) = len(instance.tasks), local_constants(instance, ball)
    size = float(np.linalg.norm(instance.solution)) / instance.model.degree
    eps = 1 - (1 + 1 / (2 * (M - 1) * (G * size) ** 2)) ** (-1 / (M - 1))
    return G, G * size, min(ball / 2, eps / (beta * size) if beta else ball)


def local_runs(rng: np.random.Generator) -> Iterator[Run]:
    """Starts at delta from a solution at which every constraint is active."""
    for M, samples in ((2, 1), (2, 2), (3, 1)):
        for instance in smooth_instances(rng, tasks=M, samples=samples):
            G, kappa, delta = _constants(instance, 0.1)
            yield Run(instance, instance.near(rng, delta), G, kappa, True)


def trap() -> Run:
    """The run of Theorem 3.2, which starts too far away."""
    data = [(np.array(X, dtype=float), np.ones(1)) for X, _ in tasks()]
    instance = Instance(SQUARED, data, np.array([4.0, 0, 0, 0]))
    G, kappa, delta = _constants(instance, 8)
    return Run(instance, np.zeros(4), G, kappa, delta >= 4)


def ring(M: int) -> Run:
    """Linear tasks whose samples go once round a narrow cone, and a start from which progress is slow."""
    angles = 2 * np.pi * np.arange(M) / M
    data = [(np.array([[0.1, np.cos(angle), np.sin(angle)]]), np.ones(1)) for angle in angles]
    G = np.hypot(0.1, 1)
    return Run(Instance(LINEAR, data, np.array([10.0, 0, 0])), np.array([9, 0.1, 0]), G, 10 * G, True)


def one_unfit(M: int) -> Run:
    """Linear tasks of which the start fails only the first, so a random step seldom helps."""
    data = [(np.eye(2)[[min(m, 1)]], np.ones(1)) for m in range(M)]
    return Run(Instance(LINEAR, data, np.ones(2)), np.array([0.9, 1]), 1, np.sqrt(2), True)
