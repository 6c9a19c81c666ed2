"""The paper's title, and the citation of each result."""

from typing import Any

from verify import Lemma

PAPER = "Convergence of Continual Learning in Homogeneous Deep Networks"


def result(title: str, **options: Any) -> Lemma:
    return Lemma(title, source=f"{PAPER}, {title}", paper=PAPER, **options)
