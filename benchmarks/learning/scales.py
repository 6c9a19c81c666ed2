"""Time `verify.learning` on raw and rescaled data: python benchmarks/learning/scales.py [CALL ...]

Prints a Markdown table of process CPU time on one thread. Each cell holds the time on standardised data,
and as multiples of it the time on the raw data and the longest over all the scales.
"""

import argparse
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from sklearn import datasets
from threadpoolctl import threadpool_limits

from verify import learning

SCALES = [1e-8, 1e-5, 1e-2, 1e2, 1e5, 1e8]
NETWORK = learning.network([2], "leaky_relu")
#: Each call takes the data, and the factor by which it was scaled.
Call = Callable[[np.ndarray, np.ndarray, float], Any]


def _tasks(X: np.ndarray, y: np.ndarray, size: int) -> list[tuple[np.ndarray, np.ndarray]]:
    return [(X[:size], y[:size]), (X[size : 2 * size], y[size : 2 * size])]


def _continual(model: str, lam: float | None, regression: bool = False) -> Call:
    def call(X: np.ndarray, y: np.ndarray, scale: float) -> Any:
        tasks = _tasks(X, y, X.shape[1] // 2 if regression else 25)
        if lam is None:
            return learning.sequential_projections(model, tasks, [0, 1] * 2, regression=regression)
        return learning.regularized_continual(model, tasks, [0, 1] * 2, lam, regression=regression)

    return call


CALLS: dict[str, Call] = {
    "decompose": lambda X, y, s: learning.decompose(X, y),
    "max_margin": lambda X, y, s: learning.max_margin(X, y),
    "path": lambda X, y, s: learning.regularization_path(X, y, "logistic", [1e4 / s]),
    "path-exp": lambda X, y, s: learning.regularization_path(X, y, "exp", np.geomspace(1, 1e6, 20) / s),
    "flow": lambda X, y, s: learning.gradient_flow(X, y, "logistic", [1e6 / s**2]),
    "linear": _continual("linear", None),
    "linear-lam": _continual("linear", 1e-6),
    "linear-regression": _continual("linear", None, regression=True),
    "squared": _continual("squared", None),
    "squared-lam": _continual("squared", 1e-6),
    "squared-regression": _continual("squared", None, regression=True),
    "network": lambda X, y, s: learning.sequential_projections(NETWORK, _tasks(X, y, 3), [0, 1], starts=2),
}
SETS = {"breast_cancer": (0, 1), "wine": (0, 1), "iris": (0, 1), "digits": (3, 8)}


def load(name: str) -> tuple[np.ndarray, np.ndarray]:
    """Two classes of one of scikit-learn's sets, as shipped, in a fixed random order."""
    X, labels = getattr(datasets, f"load_{name}")(return_X_y=True)
    kept = np.random.default_rng(0).permutation(np.flatnonzero(np.isin(labels, SETS[name])))
    return X[kept], np.where(labels[kept] == SETS[name][0], 1.0, -1.0)


def timed(call: Call, X: np.ndarray, y: np.ndarray, scale: float) -> float:
    """The best of up to five runs that fit in a tenth of a second. To find data inseparable is an answer."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.1:
        began = time.process_time()
        with suppress(learning.InfeasibleError):
            call(X * scale, y, scale)
        times.append(time.process_time() - began)
    return min(times)


def cell(call: Call, name: str) -> str:
    raw, y = load(name)
    standard = (raw - raw.mean(axis=0)) / np.where(raw.std(axis=0) > 0, raw.std(axis=0), 1)
    timed(call, standard, y, 1)  # SciPy's modules are imported on first use
    base, worst = timed(call, standard, y, 1), max(timed(call, standard, y, scale) for scale in SCALES)
    return f"{base * 1e3:.1f} ms, {timed(call, raw, y, 1) / base:.1f}x, {worst / base:.1f}x"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", nargs="*", default=CALLS, help=f"any of {', '.join(CALLS)}")
    calls = parser.parse_args().calls
    print(f"| Call | {' | '.join(SETS)} |\n|---{'|--:' * len(SETS)}|")
    with threadpool_limits(1):
        for name in calls:
            print(f"| {name} | {' | '.join(cell(CALLS[name], data) for data in SETS)} |", flush=True)


if __name__ == "__main__":
    main()
