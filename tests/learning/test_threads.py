"""Arb's precision belongs to the process. No call may depend on it, or leave it changed."""

import sys
from concurrent.futures import ThreadPoolExecutor

import mpmath
import numpy as np
from flint import ctx

from verify import learning

X, Y = [["3/5", "4/5", 0], ["3/10", "2/5", 0], ["-1/10", "7/10", 0], ["1/20", "-7/20", "1/2"]], [1, -1, 1, 1]
TASKS = [(X[2:], Y[2:]), (X[:1], Y[:1])]
CALLS = [
    *(
        lambda k=k: learning.regularization_path(X, Y, "exp", [1, 1e6], digits=k).points
        for k in (None, 20, 200)
    ),
    lambda: learning.regularization_path(X, Y, learning.polynomial_loss("1/3"), [3]).points,
    lambda: learning.regularized_continual("linear", TASKS, [0, 1], "1/3").points,
    lambda: learning.regularized_continual("squared", TASKS, [0, 1], "1/30").points,
    lambda: learning.sequential_projections("squared", TASKS, [0, 1], digits=60).points,
    lambda: learning.gradient_descent(X, Y, "exp", "1/3", [5]).points,
    lambda: learning.gradient_flow(X, Y, "exp", [5]).points,
]


def test_threads_do_not_interfere():
    alone, before, interval = [call() for call in CALLS], (ctx.prec, mpmath.mp.prec), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(lambda call: call(), CALLS * 3))
    finally:
        sys.setswitchinterval(interval)
    assert all(map(np.array_equal, alone * 3, together))
    assert (ctx.prec, mpmath.mp.prec) == before


def test_no_result_depends_on_the_callers_precision():
    usual = [call() for call in CALLS]
    with ctx.workprec(10), mpmath.workprec(10):
        assert all(map(np.array_equal, usual, (call() for call in CALLS)))
