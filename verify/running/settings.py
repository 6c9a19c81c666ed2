"""Default limits, in a module light enough for `verify --help`."""

#: Seconds for each check, and for each module's import.
TIMEOUT = 60.0
#: The longest time limit that can be asked for: about eleven days.
MAX_TIMEOUT = 1e6
#: Gigabytes for each worker.
MEMORY = 4.0
#: What `verify run` checks when it is given no target.
PAPERS = ("continual_learning", "regularization_path")
