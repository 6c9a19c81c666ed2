"""Iterates of a method that queries abstract functions.

The values and gradients at the points that move with the state join the state. Each move then also chooses
their next values, subject to the classes' inequalities, so every true run is one of the runs considered.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from verify.claims import Claim, Expr
from verify.claims.expr import ZERO, all_of, variable

from .abstract import Abstraction
from .errors import LemmaError
from .forms import AnyPoint, Iterates, Minimiser, alternatives, texts
from .scope import Scope, evaluated


def queried_run(form: Iterates, scope: Scope, claim: Claim) -> tuple[dict[str, Any], Claim]:
    """The form's data and its claim, with no abstract function left in them."""
    clock = [variable(form.time, "int")] if form.time else []
    state, start = scope.entries(form.state, "state"), scope.entries(form.start, "start")
    if any(isinstance(move, Minimiser | AnyPoint) for move in alternatives(evaluated(form.moves))):
        raise LemmaError("with abstract functions, each move must be the next state as an expression")
    moves = [scope.entries(move, "moves") for move in alternatives(evaluated(form.moves))]
    invariant = all_of(scope.formulas(form.invariant, "invariant"))
    functions = Abstraction(
        scope, [*claim.formulas, invariant, *state, *start, *(e for m in moves for e in m)]
    )

    def plain(exprs: Sequence[Expr]) -> list[Expr]:
        return list(map(functions.plain, exprs))

    given, (show, invariant), start, moves = (
        plain(claim.given),
        plain([claim.show, invariant]),
        plain(start),
        list(map(plain, moves)),
    )
    queries = functions.queries_at([*state, *clock])
    first = functions.moved(queries, _pairs([*state, *clock], [*start, *(ZERO for _ in clock)]))
    steps = []
    for move in moves:
        known = len(functions.named)
        after = functions.moved(queries, _pairs([*state, *clock], [*move, *(t + 1 for t in clock)]))
        steps.append((functions.named[known:], [*move, *after]))

    moving = {*state, *clock, *queries}
    chosen = {v for new, _ in steps for v in new}
    inequalities = functions.hypotheses(given)
    current = [f for f in inequalities if chosen.isdisjoint(f.variables)]
    data = {
        "state": texts([*state, *queries]),
        "start": texts([*start, *first]),
        "steps": [_move(new, after, inequalities, chosen) for new, after in steps],
        "invariant": str(all_of([invariant, *(f for f in current if not moving.isdisjoint(f.variables))])),
        "time": texts(clock),
        "since": form.since,
    }
    scope.vectors += [v.value for v in functions.named if v.is_vector]
    return data, Claim((*given, *(f for f in current if moving.isdisjoint(f.variables))), show)


def _pairs(state: list[Expr], values: list[Expr]) -> dict[Expr, Expr]:
    if len(state) != len(values):
        raise LemmaError("the state, its start and each move must have the same number of entries")
    return dict(zip(state, values, strict=True))


def _move(new: list[Expr], after: list[Expr], inequalities: list[Expr], chosen: set[Expr]) -> dict[str, Any]:
    own = [f for f in inequalities if set() < chosen.intersection(f.variables) <= set(new)]
    return {
        "variables": texts(new),
        "constraints": texts(own),
        "to": texts(after),
        "objective": [],
        "competitors": [],
    }
