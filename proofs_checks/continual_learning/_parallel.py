"""Two regression tasks for a linear model in the plane, each with one sample, as numbers and as notation."""

import numpy as np

from verify.learning import LINEAR
from verify.learning.task_families import Instance

INSTANCE = Instance(
    LINEAR, [(np.array([[1, h]]), np.ones(1)) for h in (0.1, -0.1)], np.array([1.0, 0]), regression=True
)
NOTATION = {
    "x1": "(1, 1/10)",
    "x2": "(1, -1/10)",
    "G": "sqrt(101/100)",
    "star": "(s1, s2)",
    "theta": "(t1, t2)",
}
SOLVES_BOTH = ["dot(x1, star) == 1", "dot(x2, star) == 1"]
READING = (
    "A linear model with the samples x1 and x2 as its two tasks, both with label 1. So r and the least label "
    "are 1, M = 2, G is the samples' length, and star is the only solution. Every δ > 0 is allowed, which "
    "covers every β."
)
