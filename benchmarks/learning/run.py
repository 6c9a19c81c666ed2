"""Time `verify.learning` beside general solvers: python benchmarks/learning/run.py [--seeds N] [WORK ...]

Prints a Markdown table of medians over the seeds. Times are process CPU time on one thread.
"""

import argparse
import statistics
import time
import tracemalloc
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import problems
import rivals
from threadpoolctl import threadpool_limits

from verify import learning

RADII = np.geomspace(1, 1e6, 50)


class Race(NamedTuple):
    """Both sides return arrays of points. A slow rival solves only the rows `part`, and is scaled up."""

    case: str
    rival: str
    target: float
    ours: Callable[[], Any]
    theirs: Callable[[], Any]
    part: slice = slice(None)


def path(rng: np.random.Generator) -> Iterator[Race]:
    for name, (X, y) in problems.classification_sets(rng).items():
        for loss in ("exp", "logistic"):
            ours = partial(_points, learning.regularization_path, X, y, loss, RADII)
            yield Race(
                f"{name}, {loss}", "SLSQP", 10, ours, partial(rivals.slsqp_path, X * y[:, None], loss, RADII)
            )
        ours = partial(_points, learning.regularization_path, X, y, "exp", RADII)
        part = slice(3, None, 10 if X.size > 10_000 else 1)
        yield Race(
            f"{name}, exp",
            "cvxpy",
            30,
            ours,
            partial(rivals.cvxpy_path, X * y[:, None], RADII[part]),
            part,
        )


def proved_path(rng: np.random.Generator) -> Iterator[Race]:
    for name, (X, y) in problems.classification_sets(rng).items():
        part = slice(25, 26) if X.size > 10_000 else slice(2, None, 5)
        starts = learning.regularization_path(X, y, "exp", RADII).points[part]
        ours = partial(_points, learning.regularization_path, X, y, "exp", RADII, digits=50)
        yield Race(
            name,
            "findroot",
            20,
            ours,
            partial(rivals.findroot_path, X * y[:, None], starts, RADII[part]),
            part,
        )


def quadric(rng: np.random.Generator) -> Iterator[Race]:
    for d in (2, 10, 50):
        x, points = rng.standard_normal(d) / d**0.5, rng.standard_normal((10, 2 * d)) / (2 * d) ** 0.5 / 2
        ours = partial(_each, partial(_one_projection, x), points)
        yield Race(f"d = {d}, ten calls", "cvxpy", 10, ours, partial(_each, rivals.cone_projector(x), points))
        theirs = partial(_each, partial(rivals.multistart_projection, x), points)
        yield Race(f"d = {d}, ten calls", "10-start SLSQP", 50, ours, theirs)


def polyhedra(rng: np.random.Generator) -> Iterator[Race]:
    for n, d in ((4, 2), (20, 10), (20, 100), (400, 50)):
        tasks, order = problems.tasks(5, n, d, rng), learning.cyclic_order(5, 1000)
        rows, case = [X * y[:, None] for X, y in tasks], f"5 tasks of ({n}, {d})"
        ours = partial(_points, learning.sequential_projections, "linear", tasks, order)
        steps = 20 if n > 100 else 250
        yield Race(
            case, "cvxpy", 100, ours, partial(rivals.cvxpy_projections, rows, order[:steps]), slice(steps + 1)
        )
        yield Race(case, "nnls", 1, ours, partial(rivals.nnls_projections, rows, order))


def regularized(rng: np.random.Generator) -> Iterator[Race]:
    for n, d in ((4, 2), (20, 10), (400, 50)):
        tasks, order = problems.tasks(5, n, d, rng), learning.cyclic_order(5, 10)
        for power in (30, 300, 10_000):
            ours = partial(_points, learning.regularized_continual, "linear", tasks, order, f"1e-{power}")
            theirs = partial(
                rivals.lbfgs_continual, [X * y[:, None] for X, y in tasks], order, -power * np.log(10)
            )
            yield Race(f"5 tasks of ({n}, {d}), λ = 1e-{power}", "L-BFGS", 10, ours, theirs)


def split(rng: np.random.Generator) -> Iterator[Race]:
    sets = {f"({n}, {d}), mixed": problems.mixed(n, d, rng) for n, d in problems.SIZES}
    sets["(2000, 50), separable floats"] = problems.separable(2000, 50, rng)
    sets["(2000, 50), inseparable floats"] = rng.standard_normal((2000, 50)), np.ones(2000)
    for name, (X, y) in sets.items():
        yield Race(
            name, "HiGHS", 1 / 1.5, partial(_inseparable, X, y), partial(rivals.lp_split, X * y[:, None])
        )


WORK = {work.__name__: work for work in (path, proved_path, quadric, polyhedra, regularized, split)}


def _points(solver: Callable[..., Any], *arguments: Any, **options: Any) -> np.ndarray:
    return solver(*arguments, **options).points


def _each(function: Callable[[np.ndarray], np.ndarray], points: np.ndarray) -> np.ndarray:
    return np.array([function(point) for point in points])


def _one_projection(x: np.ndarray, point: np.ndarray) -> np.ndarray:
    return learning.sequential_projections("squared", [(x[None], [1])], [0], start=point).points[1]


def _inseparable(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.isin(np.arange(len(X)), learning.decompose(X, y).inseparable)


def timed(function: Callable[[], Any]) -> tuple[float, np.ndarray]:
    """The best time of up to seven runs that fit in about half a second, and the result."""
    times: list[float] = []
    while len(times) < 7 and sum(times) < 0.5:
        began = time.process_time()
        result = function()
        times.append(time.process_time() - began)
    return min(times), result.astype(float)


def measure(race: Race) -> tuple[float, float, float]:
    """Both times, and the largest relative difference between the answers."""
    ours, points = timed(race.ours)
    theirs, others = timed(race.theirs)
    sizes = np.maximum(np.abs(points[race.part]).max(axis=-1), 1)
    return (
        ours,
        theirs * len(points) / len(others),
        (np.abs(points[race.part] - others).max(axis=-1) / sizes).max(),
    )


def compare(name: str, seeds: int) -> None:
    results = defaultdict(list)
    for seed in range(seeds):
        for race in WORK[name](np.random.default_rng(seed)):
            results[race.case, race.rival, race.target].append(measure(race))
    for (case, rival, target), rows in results.items():
        ours, theirs, difference = map(statistics.median, zip(*rows, strict=True))
        ratio = statistics.median(row[1] / row[0] for row in rows)
        verdict = f"{ratio:.1f}x | {target:.3g}x{'' if ratio >= target else ', missed'}"
        times = f"{ours * 1e3:.1f} | {theirs * 1e3:.1f}"
        print(f"| {name} | {case} | {rival} | {times} | {verdict} | {difference:.0e} |")


def accuracy() -> None:
    """The worst error of the float64 path against the proved one, relative to the radius."""
    worst = 0.0
    for X, y in problems.classification_sets(np.random.default_rng(0)).values():
        for loss in ("exp", "logistic"):
            quick, proved = (
                learning.regularization_path(X, y, loss, RADII, digits=k).points for k in (None, 17)
            )
            worst = max(worst, (np.linalg.norm((quick - proved).astype(float), axis=1) / RADII).max())
    print(f"regularization_path in float64: error at most {worst:.0e} of the radius")


def memory() -> None:
    """Peak traced memory of the float64 solvers, as a multiple of the data's size."""
    X, y = problems.separable(20_000, 50, np.random.default_rng(0))
    calls = {
        "max_margin": partial(learning.max_margin, X, y),
        "decompose": partial(learning.decompose, X, y),
        "regularization_path": partial(learning.regularization_path, X, y, "logistic", RADII),
        "regularized_continual": partial(learning.regularized_continual, "linear", [(X, y)], [0], "1e-30"),
    }
    for name, call in calls.items():
        tracemalloc.start()
        call()
        print(
            f"{name} at (20000, 50): peak {tracemalloc.get_traced_memory()[1] / X.nbytes:.1f} times the data"
        )
        tracemalloc.stop()


CHECKS = {check.__name__: check for check in (accuracy, memory)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "work", nargs="*", default=[*WORK, *CHECKS], help=f"any of {', '.join([*WORK, *CHECKS])}"
    )
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # the rivals' overflows and accuracy warnings
    print(
        "| Work | Case | Rival | Ours, ms | Rival, ms | Speed-up | Target | Difference |\n" + "|---" * 8 + "|"
    )
    with threadpool_limits(1):
        for name in arguments.work:
            CHECKS.get(name, partial(compare, name, arguments.seeds))()


if __name__ == "__main__":
    main()
