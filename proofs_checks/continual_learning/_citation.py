"""The paper's title, as each result cites it."""

PAPER = "Convergence of Continual Learning in Homogeneous Deep Networks"


def cite(result: str) -> str:
    """The `source` of a result, such as "Theorem 2.1"."""
    return f"{PAPER}, {result}"
