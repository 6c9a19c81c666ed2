"""Time `verify.learning` on raw and rescaled data: python benchmarks/learning/scales.py [CALL ...]

Prints Markdown tables of process CPU time on one thread, as multiples of the time on standardised data.
"""

import argparse
import signal
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from sklearn import datasets
from threadpoolctl import threadpool_limits

from verify import learning

SCALES = [1e-8, 1e-5, 1e-2, 1e2, 1e5, 1e8]
LIMIT = 2.5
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


def timed(call: Call, X: np.ndarray, y: np.ndarray, scale: float) -> float | str:
    """The best of up to five runs that fit in a tenth of a second, or why there is no answer."""
    times: list[float] = []
    signal.setitimer(signal.ITIMER_REAL, LIMIT)
    try:
        while len(times) < 5 and sum(times) < 0.1:
            began = time.process_time()
            call(X * scale, y, scale)
            times.append(time.process_time() - began)
    except (TimeoutError, learning.ConvergenceError, learning.InfeasibleError) as error:
        return type(error).__name__
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return min(times)


def _time_out(*_: Any) -> None:
    raise TimeoutError


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("calls", nargs="*", default=CALLS, help=f"any of {', '.join(CALLS)}")
    parser.add_argument("--sets", nargs="*", default=SETS)
    arguments = parser.parse_args()
    signal.signal(signal.SIGALRM, _time_out)
    print(f"| Call | Data | Standardised, ms | Raw | {' | '.join(f'{s:.0e}' for s in SCALES)} |")
    print("|---|---" + "|--:" * (2 + len(SCALES)) + "|")
    for name in arguments.calls:
        for data in arguments.sets:
            raw, y = load(data)
            standard = (raw - raw.mean(axis=0)) / np.where(raw.std(axis=0) > 0, raw.std(axis=0), 1)
            cases = [(standard, 1.0), (raw, 1.0), *((standard, scale) for scale in SCALES)]
            with threadpool_limits(1):
                base, *times = (timed(CALLS[name], X, y, scale) for X, scale in cases)
            unit = 1e-3 if isinstance(base, str) else base
            cells = [t if isinstance(t, str) else f"{t / unit:.1f}" for t in times]
            first = base if isinstance(base, str) else f"{base * 1e3:.1f}"
            print(f"| {name} | {data} | {first} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
