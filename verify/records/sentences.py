"""A stored statement in words, for every writer. It says nothing that the statement's own keys do not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .results import ClaimText, FormText, ProofLine

#: In a proof's outline: the formula of a line that ends a case, and the reason of one that only assumes.
CONTRADICTION, ASSUMED = "a contradiction", "Assumed."
_SORTS = {"integers": "integer", "vectors": "vector", "matrices": "matrix", "sets": "closed convex set"}


def sorts(names: Sequence[str], claim: ClaimText) -> dict[str, list[str]]:
    """The names under the description of their sort."""
    found: dict[str, list[str]] = {}
    declared = (name for key in _SORTS for name in getattr(claim, key))
    for name in dict.fromkeys((*names, *declared)):
        words = next((word for key, word in _SORTS.items() if name in getattr(claim, key)), "real")
        words = (
            "subgradient"
            if name.startswith("subgrad(")
            else "dimension"
            if name == claim.dimension
            else words
        )
        words += f", {claim.shapes[name].replace(', ', ' by ')}" if name in claim.shapes else ""
        words = f"function with {words} values" if name in claim.functions else words
        words = f"random {words}" if name in claim.random else words
        found.setdefault("positive constant" if name in claim.constants else words, []).append(name)
    return found


def notation(claim: ClaimText) -> Iterator[str]:
    """Its definitions and its laws, a sentence each."""
    yield from (f"{head} = {body}" for head, body in claim.let.items())
    for law in claim.laws:
        drawn = " and ".join(f"{name} from ({', '.join(values)})" for name, values in law.outcomes.items())
        yield f"Draw {drawn}, with probabilities {', '.join(law.probabilities)}."


def stated(claim: ClaimText) -> Iterator[str]:
    """A statement with a form, whole."""
    form, given = claim.form, "; ".join(claim.given)
    assert form
    if form.kind == "constants":
        allowed = f" with {'; '.join(form.subject_to)}" if form.subject_to else ""
        whenever = f", whenever {given}," if given else ""
        yield f"There exists {_point(form.over)}{allowed} such that{whenever} {claim.show}."
        return
    yield from [f"Assume {given}."] * bool(given)
    if form.kind == "minimiser":
        yield from (f"Let {_point(form.over)} be {_choice(form)}.", f"Then {claim.show}.")
    elif form.kind == "exists":
        scope = f", for all {_point(form.every)}" if form.every else ""
        scope += f" where {'; '.join(form.where)}," if form.where else "," * bool(form.every)
        yield f"There exists {_point(form.over)} such that{scope} {claim.show}."
    else:
        yield f"Start at {_point(form.state)} = {_point(form.start)}."
        for number, move in enumerate(form.moves, 1):
            how = f", where {_point(move.over)} is {_choice(move)}" if move.to else f", {_choice(move)}"
            yield f"Move {number} goes to {_point(move.to or move.over)}{how if move.over else ''}."
        counted = (
            f"{form.time} >= {form.since}" if form.time else "one or more" if form.since else "zero or more"
        )
        yield f"After any {counted} moves, in any order, {claim.show}."


def _choice(form: FormText) -> str:
    kind = f"any minimiser of {form.objective}" if form.objective else "any point"
    return kind + (f" subject to {'; '.join(form.subject_to)}" if form.subject_to else "")


def _point(text: str) -> str:
    """In brackets if it has several entries."""
    depth = 0
    for sign in text:
        depth += (sign in "([") - (sign in ")]")
        if sign == "," and not depth:
            return f"({text})"
    return text


def before_assumptions(line: ProofLine) -> str:
    """What joins the title of a block of a proof to the formulas that it assumes."""
    return "" if not line.given else " " if line.reason in ("Suppose", "Let") else ". Assume "
