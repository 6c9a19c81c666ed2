"""How an author writes the statements that are more than one claim. The kernel holds the rules."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar

from verify.claims import Expr
from verify.claims.expr import all_of

from .errors import LemmaError
from .notation import applies_functions
from .scope import Scope, evaluated
from .tuples import flatten


def texts(exprs: Iterable[Expr]) -> list[str]:
    if any(map(applies_functions, exprs := list(exprs))):
        raise LemmaError("abstract functions can be used in plain claims and Iterates only")
    return list(map(str, exprs))


def values_by_name(scope: Scope, values: Any, place: str) -> dict[str, list[Expr]]:
    """The entries of each variable's value. A name defined as a tuple of variables sets them all."""
    if not isinstance(values := evaluated(values), Mapping):
        raise LemmaError(f"'{place}' must map names to values, not be {values!r:.60}")
    found = {}
    for name, value in values.items():
        targets, entries = flatten(scope.read(name, place)), scope.entries(value, place)
        if not all(v.is_variable for v in targets):
            raise LemmaError(f"in '{place}': {name} is not a variable")
        if len(targets) == 1 and targets[0].is_vector:
            found[targets[0].value] = entries
        elif len(targets) == len(entries):
            found |= {v.value: [entry] for v, entry in zip(targets, entries, strict=True)}
        else:
            raise LemmaError(f"in '{place}': {name} has {len(targets)} entries and its value {len(entries)}")
    return found


@dataclass(frozen=True)
class AnyPoint:
    """A move of `Iterates` to any value of `over` that meets `subject_to`.

    With `to`, that value is an input, such as the next term of a sum, and `to` is the next state.
    """

    over: Any
    subject_to: Any = ()
    _: KW_ONLY
    to: Any = None

    def data(self, scope: Scope) -> dict[str, Any]:
        next_state = {} if self.to is None else {"to": texts(scope.entries(self.to, "to"))}
        return next_state | {
            "variables": texts(scope.entries(self.over, "over")),
            "constraints": texts(scope.formulas(self.subject_to, "subject_to")),
            "objective": [],
            "competitors": [],
        }


@dataclass(frozen=True)
class Minimiser:
    """Every global minimiser of `objective`. It is known only to do no worse than the `competitors`.

    These are points, or a mapping from the condition of each case to its points.
    """

    rule: ClassVar[str] = "minimiser"

    over: Any
    objective: Any
    _: KW_ONLY
    subject_to: Any = ()
    competitors: Any = ()

    def data(self, scope: Scope) -> dict[str, Any]:
        cases = evaluated(self.competitors)
        competitors = [
            {
                "when": texts(scope.formulas(when, "competitors")),
                "point": texts(scope.entries(point, "competitors")),
            }
            for when, points in (cases.items() if isinstance(cases, Mapping) else [((), cases)])
            for point in alternatives(points)
        ]
        objective = texts(scope.entries(self.objective, "objective"))
        return AnyPoint(self.over, self.subject_to).data(scope) | {
            "objective": objective,
            "competitors": competitors,
        }


def alternatives(value: Any) -> list[Any]:
    """A list holds several points, and a tuple is one."""
    return value if isinstance(value, list) else [] if value == () else [value]


@dataclass(frozen=True)
class Iterates:
    """Every state reached from `start` by `since` (0 or 1) or more `moves`, in any order.

    A move is the next state as an expression, a `Minimiser` or `AnyPoint`. `time` names the count of moves.
    """

    rule: ClassVar[str] = "invariant"

    state: Any
    _: KW_ONLY
    start: Any
    moves: Any
    invariant: Any
    time: str = ""
    since: int = 0

    def parts(self, scope: Scope) -> list[Expr]:
        """The expressions that may apply abstract functions."""
        moves = [
            move for move in alternatives(evaluated(self.moves)) if not isinstance(move, Minimiser | AnyPoint)
        ]
        entries = [entry for move in moves for entry in scope.entries(move, "moves")]
        return [*scope.entries(self.start, "start"), *entries, *scope.formulas(self.invariant, "invariant")]

    def data(self, scope: Scope) -> dict[str, Any]:
        steps = [
            move.data(scope)
            if isinstance(move, Minimiser | AnyPoint)
            else {"value": texts(scope.entries(move, "moves"))}
            for move in alternatives(evaluated(self.moves))
        ]
        return {
            "state": texts(scope.entries(self.state, "state")),
            "start": texts(scope.entries(self.start, "start")),
            "steps": steps,
            "invariant": texts([all_of(scope.formulas(self.invariant, "invariant"))])[0],
            "time": [self.time] if self.time else [],
            "since": self.since,
        }


@dataclass(frozen=True)
class Exists:
    """Some value of `over`, namely `witness`. It may not depend on `every`, which ranges over `where`."""

    rule: ClassVar[str] = "exists"

    over: Any
    witness: Any
    _: KW_ONLY
    every: Any = ""
    where: Any = ()

    def data(self, scope: Scope) -> dict[str, Any]:
        return {
            "variables": texts(scope.entries(self.over, "over")),
            "witness": texts(scope.entries(self.witness, "witness")),
            "every": texts(scope.entries(self.every, "every")) if self.every else [],
            "where": texts(scope.formulas(self.where, "where")),
        }


@dataclass(frozen=True)
class Constants:
    """Refutes "some values of `over` that meet `subject_to` make the claim true".

    `counterexample` gives every other variable in terms of them. `example` is one allowed value of `over`.
    """

    rule: ClassVar[str] = "family"

    over: Any
    _: KW_ONLY
    subject_to: Any = ()
    example: Any
    counterexample: Any

    def data(self, scope: Scope) -> dict[str, Any]:
        values = values_by_name(scope, self.counterexample, "counterexample")
        return {
            "constants": texts(scope.entries(self.over, "over")),
            "range": texts(scope.formulas(self.subject_to, "subject_to")),
            "example": texts(scope.entries(self.example, "example")),
            "witness": {name: texts(entries) for name, entries in values.items()},
        }
