"""What a form says, as a claim: of every minimiser, of all iterates, or that something exists."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ..claim import Claim
from ..domain import defined, holds, is_total
from ..errors import ClaimError
from ..expr import TRUE, ZERO, Expr, all_of, any_of, call, compare, fresh, variable, variables_of
from ..sorts import INTEGER, mapping
from .nodes import quantified

if TYPE_CHECKING:
    from .statement import Statement

Exprs = tuple[Expr, ...]
MINIMISER_EXISTS, ITERATES_EXIST = "a minimiser exists", "the iterates exist"
#: The keys of each kind of form. A point is one text, such as "x, y".
KEYS = {
    "minimiser": {"over", "objective", "subject_to"},
    "iterates": {"state", "start", "moves", "time", "since"},
    "move": {"over", "objective", "subject_to", "to"},
    "exists": {"over", "every", "where"},
    "constants": {"over", "subject_to"},
}


def texts(form: Any, kind: str = "") -> Iterator[str]:
    """Each formula and point of a form, once its shape has been checked."""
    kind = kind or (str(form.get("kind")) if isinstance(form, Mapping) else "")
    if not isinstance(form, Mapping) or kind not in tuple(KEYS) or {*form} - {"kind", *KEYS[kind]}:
        raise ClaimError(f"this is not a form: {form!r:.100}")
    for key, value in form.items():
        if isinstance(value, list | tuple) != (key in ("moves", "subject_to", "where")):
            raise ClaimError(f"the form's '{key}' has the wrong shape")
        if key == "moves":
            yield from (text for move in value for text in texts(move, "move"))
        elif key in ("subject_to", "where"):
            yield from value
        elif key not in ("kind", "since") and value:
            yield f"({value})"


class Choice(NamedTuple):
    """Any point that meets the constraints or, given an objective, any global minimiser among those."""

    variables: Exprs
    constraints: Exprs
    objective: Expr | None

    @classmethod
    def read(cls, data: Mapping[str, Any], statement: Statement) -> Choice:
        objective = statement.point(data.get("objective"), "objective")
        if len(objective) > 1 or not all(value.is_scalar for value in objective):
            raise ClaimError("the objective is not a number")
        constraints = statement.formulas(data.get("subject_to", ()), "subject_to")
        return cls(_variables(data, "over", statement), constraints, objective[0] if objective else None)

    @property
    def conditions(self) -> Exprs:
        """The constraints and, with an objective, that it is no lower at any feasible point."""
        if self.objective is None:
            return self.constraints
        others: list[Expr] = []
        for x in self.variables:
            others.append(
                fresh(x.value, [*self.variables, *others, *self.constraints, self.objective], x.sort)
            )
        rival = dict(zip(self.variables, others, strict=True))
        value = self.objective.substitute(rival)
        feasible = all_of([*(part.substitute(rival) for part in self.constraints), *defined(value)])
        return *self.constraints, quantified("forall", compare(self.objective, "<=", value), others, feasible)


class Move(NamedTuple):
    choice: Choice
    after: Exprs


class Run(NamedTuple):
    """Iterates. In the claim each variable of the `state` is a sequence, and `clock` counts the moves."""

    state: Exprs
    start: Exprs
    moves: tuple[Move, ...]
    clock: Expr
    since: int
    #: Subgradients at points that move with the state, each with what defines it. They are sequences too.
    following: Mapping[Expr, Expr]
    #: The hypotheses and the conclusion about one state, as they were written.
    written: Claim

    def at(self, time: Expr) -> dict[Expr, Expr]:
        """What each variable is after so many moves."""
        sequences = {x: variable(x.value, mapping([INTEGER], x.sort)) for x in (*self.state, *self.following)}
        return {x: call("index", sequence, time) for x, sequence in sequences.items()} | {self.clock: time}

    def moved(self, move: Move, time: Expr) -> Expr:
        """That `move` leads from the state at `time` to the next. It is defined everywhere."""
        later = self.at(time + 1)
        arrives = [compare(later[x], "==", value) for x, value in zip(self.state, move.after, strict=True)]
        formula = all_of([*move.choice.conditions, *arrives])
        bound = move.choice.variables
        whole = quantified("exists", TRUE, bound, formula) if bound else holds(formula)
        return whole.substitute({x: value for x, value in self.at(time).items() if x not in bound})

    @property
    def claim(self) -> Claim:
        parts = (part for move in self.moves for part in (*move.choice.variables, *move.choice.conditions))
        taken = [
            *self.written.formulas,
            *self.state,
            *self.start,
            self.clock,
            *parts,
            *self.following.values(),
        ]
        k = fresh("k", [*taken, *(value for move in self.moves for value in move.after)], INTEGER)
        first, steps = self.at(ZERO), any_of(self.moved(move, k) for move in self.moves)
        given = (
            compare(self.clock, ">=", self.since),
            *(compare(first[x], "==", value) for x, value in zip(self.state, self.start, strict=True)),
            call("forall_in", steps, k, 0, self.clock - 1),
            *(call("forall_in", h.substitute(self.at(k)), k, 0, self.clock) for h in self.following.values()),
        )
        return Claim((*self.written.given, *given), self.written.show.substitute(self.at(self.clock)))

    @property
    def is_total(self) -> bool:
        """Whether the start and each move have a value, by their form alone."""
        return all(map(is_total, (*self.start, *(value for move in self.moves for value in move.after))))

    @property
    def may_end(self) -> bool:
        """Inputs that are drawn whatever the state is, such as the terms of a sum, cannot run out."""
        moving = {*self.state, self.clock, *self.following}
        return any(
            choice.objective or after == choice.variables or moving & {*variables_of(choice.constraints)}
            for choice, after in self.moves
            if choice.variables
        )


class Existence(NamedTuple):
    variables: Exprs
    every: Exprs
    where: Exprs
    written: Claim

    @property
    def inner(self) -> Expr:
        """It stands as a guard, since it need not be defined at other values than the one that exists."""
        return quantified("forall", self.written.show, self.every, all_of(self.where))

    @property
    def claim(self) -> Claim:
        return self.written.showing(quantified("exists", TRUE, self.variables, self.inner))


def read_run(data: Mapping[str, Any], statement: Statement, written: Claim) -> Run:
    state, start = _variables(data, "state", statement), statement.point(data.get("start"), "start")
    moves = []
    for part in data.get("moves", ()):
        choice = Choice.read(part, statement)
        after = statement.point(part.get("to"), "to") or choice.variables
        moves.append(Move(choice, tuple(assignment(state, after).values())))
    parts = [e for m in moves for e in (*m.choice.variables, *m.choice.conditions, *m.after)]
    clock = _variables(data, "time", statement) or (
        fresh("t", [*written.formulas, *state, *start, *parts], INTEGER),
    )
    if data.get("since", 0) not in (0, 1) or len(clock) > 1 or clock[0].op != "int" or clock[0] in state:
        raise ClaimError("'since' must be 0 or 1, and the time an integer variable of its own")
    if not state or not moves:
        raise ClaimError("iterates need a state and at least one move")
    following = statement.subgradients.depending_on([*state, *clock])
    written = written.assuming(*statement.subgradients.hypotheses(but=following))
    require_free_of([*state, *clock, *following], [*written.given, *start], "'given' or the start")
    outside = [*written.formulas, *state, *start, *clock, *following.values()]
    for move in moves:
        require_free_of(move.choice.variables, outside, "both a move's own variables and the rest")
    start = tuple(assignment(state, start).values())
    return Run(state, start, tuple(moves), clock[0], int(data.get("since", 0)), following, written)


def read_existence(data: Mapping[str, Any], statement: Statement, written: Claim) -> Existence:
    variables, every = _variables(data, "over", statement), _variables(data, "every", statement)
    where = statement.formulas(data.get("where", ()), "where")
    if not variables:
        raise ClaimError("'over' must name what exists")
    written = written.assuming(*statement.subgradients.hypotheses())
    require_free_of([*variables, *every], written.given, "'given'")
    require_free_of(every, variables, "both 'every' and the variables that exist")
    return Existence(variables, every, where, written)


def _variables(data: Mapping[str, Any], key: str, statement: Statement) -> Exprs:
    found = statement.point(data.get(key), key)
    if len(set(found)) < len(found) or not all(v.is_variable and v.sort.is_linear for v in found):
        raise ClaimError(f"{shown(found)} must consist of distinct variables")
    if any(v.is_random for v in found):
        raise ClaimError(f"a form cannot bind the random {shown(found)}: write a sequence, as in x[t + 1]")
    return found


def assignment(variables: Sequence[Expr], terms: Sequence[Expr]) -> dict[Expr, Expr]:
    """A term of its own sort for each variable."""
    if len(variables) != len(terms):
        raise ClaimError(f"{shown(terms)} cannot be a value of {shown(variables)}: their lengths differ")
    for v, value in zip(variables, terms, strict=True):
        if v.sort.widened != value.sort.widened or (v.op == "int" and not value.is_integer):
            sort = {"int": "evidently an integer", "var": "a number"}.get(v.op, f"a {v.sort}")
            raise ClaimError(f"{value} cannot be a value of {v}: it is not {sort}")
        if value.may_be_infinite:
            raise ClaimError(f"'{value}' may be infinite, so it cannot be a value")
    return dict(zip(variables, terms, strict=True))


def require_free_of(variables: Sequence[Expr], exprs: Sequence[Expr], place: str) -> None:
    for v in (v for v in variables if v in variables_of(exprs)):
        raise ClaimError(f"{v} cannot occur in {place}")


def shown(exprs: Sequence[object]) -> str:
    return str(exprs[0]) if len(exprs) == 1 else f"({', '.join(map(str, exprs))})"
