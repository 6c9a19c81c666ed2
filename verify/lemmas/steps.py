"""The steps of a proof that its author writes out. They never change what a check says."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from .errors import LemmaError
from .writing import Writer, several


@dataclass(frozen=True)
class ProofStep:
    kind: str
    terms: tuple[Any, ...] = ()
    names: tuple[str, ...] = ()
    inner: tuple[Any, ...] = ()
    #: A check, or the id of a lemma or of a fact of the library.
    theorem: Any = None


def Have(formula: Any, *steps: Any) -> ProofStep:
    """Prove a formula by these steps, and go on with it. A formula alone is a step too."""
    return ProofStep("have", (formula,), inner=steps)


def Fix(*names: str) -> ProofStep:
    """Take any value for each `forall`, and assume each premise; or compare sums at any one index."""
    return ProofStep("fix", names=names)


def Induction(name: str) -> ProofStep:
    """Prove a `forall` over a range from its start. The next steps go from `name` to `name + 1`."""
    return ProofStep("induction", names=(name,))


def Take(*values: Any) -> ProofStep:
    """Give the value for each `exists` that is to be shown."""
    return ProofStep("take", values)


def Let(name: str, value: Any) -> ProofStep:
    """Name a number."""
    return ProofStep("let", (value,), (name,))


def Obtain(*names: str) -> ProofStep:
    """Name what the latest `exists` says there is."""
    return ProofStep("obtain", names=names)


def At(source: Any, *values: Any) -> ProofStep:
    """Take a known `forall` at these values. An obtained name stands for what was said of it."""
    return ProofStep("at", (source, *values))


def Use(theorem: Any, /, **values: Any) -> ProofStep:
    """Apply a check or a fact of the library. A variable that is given no value keeps its name."""
    return ProofStep("use", tuple(values.values()), tuple(values), theorem=theorem)


def Case(condition: Any, *steps: Any) -> ProofStep:
    """Settle by these steps the case in which a condition holds, and go on with the other."""
    return ProofStep("case", (condition,), inner=steps)


def written(steps: Any, writer: Writer) -> list[ProofStep]:
    """The steps with text for each term. Lists may nest, so that several proofs can share a run of steps."""
    found = []
    for step in several(steps):
        if type(step) in (list, tuple):
            found += written(step, writer)
            continue
        step = step if isinstance(step, ProofStep) else Have(step)
        if not all(isinstance(name, str) for name in step.names):
            raise LemmaError(f"in 'proof': {step.kind.title()} takes names, as text")
        terms = tuple(map(writer.text, step.terms))
        found.append(
            ProofStep(step.kind, terms, step.names, tuple(written(step.inner, writer)), step.theorem)
        )
    return found


def every_step(steps: Any) -> Iterator[ProofStep]:
    for step in steps:
        yield step
        yield from every_step(step.inner)
