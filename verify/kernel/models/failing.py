"""Point at the part of a conclusion that is false in a model. No verdict depends on this."""

from __future__ import annotations

from typing import Any

from verify.claims import Expr
from verify.claims.expr import TRUE
from verify.claims.printing.text import SIGNS

from .grounding import Grounding, Place


def failing_part(grounding: Grounding, formula: Expr) -> tuple[Expr, str, tuple[Any, ...]]:
    """The part, words that say at which indices and outcome, and its two sides if it is a comparison."""
    place, where = Place(), list[str]()
    while options := _options(grounding, formula, place):
        formula, place, words = next((o for o in options if grounding.of(*o[:2]) != TRUE), options[0])
        where += filter(None, [words])
    is_comparison = formula.op in SIGNS and formula.op != "in"
    is_finite = is_comparison and not any(side.may_be_infinite for side in formula.args)
    sides = tuple(grounding.of(side, place) for side in formula.args) if is_finite else ()
    return formula, f" at {', '.join(where)}" if where else "", sides


def _options(grounding: Grounding, formula: Expr, place: Place) -> list[tuple[Expr, Place, str]]:
    match formula.op, formula.args:
        case "and", parts:
            return [(part, place, "") for part in parts]
        case "implies", [premise, conclusion] if grounding.of(premise, place) == TRUE:
            return [(conclusion, place, "")]
        case "forall_in", [body, k, *_]:
            return [
                (body, there, f"{k} = {there.bound[k]}") for there in grounding.over(formula, place) or ()
            ]
        case "surely", [event]:
            return [(event, place._replace(outcome=o), f"outcome {o + 1}") for o in grounding.chance.outcomes]
    return []
