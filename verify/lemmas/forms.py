"""Notation for statements about minimisers, iterates and what exists, each with the idea of its proof.

`stated` gives what the form says, which `claims.reading.forms` makes a claim of. `idea` gives the rest,
which is a hint to `search.forms`.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from .errors import LemmaError
from .writing import Writer, evaluated


def alternatives(value: Any) -> list[Any]:
    """A list holds several points, and a tuple is one."""
    value = evaluated(value)
    return value if isinstance(value, list) else [] if isinstance(value, tuple) and not value else [value]


def by_name(values: Any, writer: Writer, place: str) -> dict[str, str]:
    if not isinstance(values := evaluated(values), Mapping):
        raise LemmaError(f"'{place}' must map names to values, not be {values!r:.60}")
    return {writer.text(name): writer.text(value) for name, value in values.items()}


@dataclass(frozen=True)
class AnyPoint:
    """A move of `Iterates` to any value of `over` that meets `subject_to`.

    With `to`, that value is an input, such as the next term of a sum, and `to` is the next state.
    """

    over: Any
    subject_to: Any = ()
    _: KW_ONLY
    to: Any = None

    def stated(self, writer: Writer) -> dict[str, Any]:
        next_state = {} if self.to is None else {"to": writer.text(self.to)}
        return {"over": writer.text(self.over), "subject_to": writer.texts(self.subject_to), **next_state}

    def idea(self, writer: Writer) -> dict[str, Any]:
        return {}


@dataclass(frozen=True)
class Minimiser:
    """Every global minimiser of `objective`. The proof uses that it does no worse than the `competitors`.

    These are points, or a mapping from the condition of each case to its points.
    """

    over: Any
    objective: Any
    _: KW_ONLY
    subject_to: Any = ()
    competitors: Any = ()

    def stated(self, writer: Writer) -> dict[str, Any]:
        chosen = AnyPoint(self.over, self.subject_to).stated(writer)
        return {"kind": "minimiser", **chosen, "objective": writer.text(self.objective)}

    def idea(self, writer: Writer) -> dict[str, Any]:
        cases = evaluated(self.competitors)
        competitors = [
            {"when": writer.texts(when), "point": [writer.text(point)]}
            for when, points in (cases.items() if isinstance(cases, Mapping) else [((), cases)])
            for point in alternatives(points)
        ]
        return {"competitors": competitors}


@dataclass(frozen=True)
class Iterates:
    """Every state reached from `start` by `since` (0 or 1) or more `moves`, in any order.

    A move is the next state as an expression, a `Minimiser` or `AnyPoint`. `time` names the count of moves.
    """

    state: Any
    _: KW_ONLY
    start: Any
    moves: Any
    invariant: Any = ()
    time: str = ""
    since: int = 0

    def stated(self, writer: Writer) -> dict[str, Any]:
        moves = [
            move.stated(writer) if isinstance(move, Minimiser | AnyPoint) else {"to": writer.text(move)}
            for move in alternatives(self.moves)
        ]
        writer.declared.append({"integers": self.time})
        points = {"state": writer.text(self.state), "start": writer.text(self.start)}
        moves = [{key: value for key, value in move.items() if key != "kind"} for move in moves]
        return {"kind": "iterates", **points, "moves": moves, "time": self.time, "since": self.since}

    def idea(self, writer: Writer) -> dict[str, Any]:
        steps = [
            move.idea(writer) if isinstance(move, Minimiser) else {} for move in alternatives(self.moves)
        ]
        return {"invariant": writer.texts(self.invariant), "steps": steps}


@dataclass(frozen=True)
class Exists:
    """Some value of `over`, namely `witness`. It may not depend on `every`, which ranges over `where`."""

    over: Any
    witness: Any
    _: KW_ONLY
    every: Any = ""
    where: Any = ()

    def stated(self, writer: Writer) -> dict[str, Any]:
        points = {"over": writer.text(self.over), "every": writer.text(self.every) if self.every else ""}
        return {"kind": "exists", **points, "where": writer.texts(self.where)}

    def idea(self, writer: Writer) -> dict[str, Any]:
        return {"witness": [writer.text(self.witness)]}


@dataclass(frozen=True)
class Constants:
    """Refutes "some values of `over` that meet `subject_to` make the claim true".

    `counterexample` gives every other variable in terms of them. `example` is one allowed value of `over`.
    """

    over: Any
    _: KW_ONLY
    subject_to: Any = ()
    example: Any
    counterexample: Any

    def stated(self, writer: Writer) -> dict[str, Any]:
        return {"kind": "constants", **AnyPoint(self.over, self.subject_to).stated(writer)}

    def idea(self, writer: Writer) -> dict[str, Any]:
        values = by_name(self.counterexample, writer, "counterexample")
        return {"example": [writer.text(self.example)], "counterexample": values}


FORMS = (Minimiser, Iterates, Exists, Constants)
