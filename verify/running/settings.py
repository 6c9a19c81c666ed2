"""Default limits, in a module light enough for `verify --help`."""

from numbers import Real

#: Seconds for each check, and for each module's import.
TIMEOUT = 60.0
#: Seconds of search for each link of a LaTeX source with up to so many links, unless the user sets a limit.
LINK_SECONDS = {60: 8.0, None: 3.0}
#: The most for all its links together. One outside a proof then gets half as much as one inside.
PAPER_SECONDS = 600.0
#: The longest time limit that can be asked for: about eleven days.
MAX_TIMEOUT = 1e6
#: Seconds for a worker to start and load its libraries.
START_TIMEOUT = 120.0
#: Gigabytes for each worker.
MEMORY = 4.0
#: The largest report.json that is read.
MAX_REPORT_BYTES = 256 * 2**20
#: What `verify run` checks when it is given no target.
PAPERS = ("continual_learning", "regularization_path")


def time_limit(seconds: object) -> float:
    """`seconds` as a float. Raises ValueError unless it can be a time limit."""
    if not isinstance(seconds, Real) or not 0 < float(seconds) <= MAX_TIMEOUT:
        raise ValueError(
            f"the timeout must be above 0 and at most {MAX_TIMEOUT:g} seconds, not {seconds!r:.40}"
        )
    return float(seconds)
