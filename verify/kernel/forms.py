"""Statements that are more than one claim. Each rule turns plain data into claims that together settle it.

A variable that a form does not bind is a parameter: the statement is for all its values that meet `given`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import ZERO, all_of, any_of, compare, negate, variables_of

from .errors import Rejected
from .form_fields import Fields, assignment, defined, listed, require_free_of
from .witness import at

Formulas = tuple[Expr, ...]
ITERATES_EXIST = "the iterates exist"


class Goal(NamedTuple):
    title: str
    claim: Claim


class Reduction(NamedTuple):
    """If every goal is proved, the statement that `text` spells out has this `verdict`."""

    text: list[str]
    goals: list[Goal]
    #: Sets of hypotheses, each of which can hold unless the statement is empty.
    premises: list[Formulas]
    verdict: Literal["proved", "refuted"] = "proved"
    trusts: tuple[str, ...] = ()


def reduce(name: Any, data: Any) -> Reduction:
    """Raises Rejected or ClaimError if the data is not a form of this name."""
    if not isinstance(name, str) or name not in FORMS:
        raise Rejected(f"there is no form called {name!r:.60}")
    fields = Fields(data)
    return FORMS[name](fields, Claim(fields.formulas("given"), fields.formula("show")).validated())


def minimiser(fields: Fields, claim: Claim) -> Reduction:
    """Every minimiser satisfies `show`, since it does no worse than competitors that are feasible."""
    choice = _Choice(fields)
    require_free_of(choice.variables, claim.given, "'given': a constraint goes in 'subject_to'")
    text = [*_assume(claim.given), f"Let {listed(choice.variables)} be {choice}.", f"Then {claim.show}."]
    return Reduction(text, list(choice.goals(claim)), [claim.given + choice.constraints])


class _Choice:
    """Any point that meets the constraints or, given an objective, any global minimiser among those."""

    def __init__(self, fields: Fields) -> None:
        self.variables, self.constraints = fields.variables("variables"), fields.formulas("constraints")
        self.objective = fields.terms("objective")
        self.competitors = [
            (part.formulas("when"), part.values("point", self.variables))
            for part in fields.parts("competitors")
        ]
        if len(self.objective) > 1 or any(value.is_vector for value in self.objective):
            raise Rejected("the objective is not a number")
        if self.competitors and not self.objective:
            raise Rejected("competitors need an objective")

    def __str__(self) -> str:
        kind = f"any minimiser of {self.objective[0]}" if self.objective else "any point"
        return kind + (f" subject to {_joined(self.constraints)}" if self.constraints else "")

    def goals(self, claim: Claim) -> Iterator[Goal]:
        feasible, cases = claim.assuming(*self.constraints), dict[Formulas, list[Expr]]()
        for when, point in self.competitors:
            value = self.objective[0].substitute(point)
            needs = [*defined([*point.values(), value]), *(c.substitute(point) for c in self.constraints)]
            title = f"The competitor {listed(point.values())} is feasible"
            yield from _goals(title, feasible.assuming(*when).given, needs)
            cases.setdefault(when, []).append(compare(self.objective[0], "<=", value))
        feasible = feasible.assuming(*cases.pop((), ()))
        if not cases:
            yield Goal("The conclusion follows", feasible)
            return
        yield Goal("The cases cover every point", feasible.showing(any_of(map(all_of, cases))))
        for when, bounds in cases.items():
            yield Goal(f"The conclusion follows if {_joined(when)}", feasible.assuming(*when, *bounds))


def invariant(fields: Fields, claim: Claim) -> Reduction:
    """Every sequence of steps keeps the invariant, by induction, and `show` follows from it."""
    state, clock, held = fields.variables("state"), fields.variables("time"), fields.formula("invariant")
    start, since = fields.values("start", state), fields.data.get("since")
    if since not in (0, 1) or len(clock) > 1 or any(t.op != "int" or t in state for t in clock):
        raise Rejected("'since' must be 0 or 1, and the time an integer variable of its own")
    if not state or not fields.parts("steps"):
        raise Rejected("iterates need a state and at least one step")
    require_free_of([*state, *clock], [*claim.given, *start.values()], "'given' or the start")
    before = claim.assuming(*(compare(t, ">=") for t in clock), held)
    first = [*defined(start.values()), held.substitute(start | dict.fromkeys(clock, ZERO))]
    goals = _goals("The invariant holds at the start", claim.given, first)
    text = [*_assume(claim.given), f"Start at {listed(state)} = {listed(start.values())}."]
    premises, trusts = [claim.given], dict[str, None]()
    for number, step in enumerate(fields.parts("steps"), 1):
        if "value" in step.data:
            after, known = step.values("value", state), before
            kept = [*defined(after.values()), held.substitute(after | {t: t + 1 for t in clock})]
            found, how = _goals("The conclusion follows", before.given, kept), ""
        else:
            choice = _Choice(step)
            outside = [*before.formulas, *state, *start.values()]
            require_free_of(choice.variables, outside, "both a step's own variables and the rest")
            through = "to" in step.data
            after = step.values("to", state) if through else assignment(state, choice.variables)
            known = before.assuming(*choice.constraints)
            kept = [*defined(after.values()), held.substitute(after | {t: t + 1 for t in clock})]
            found = list(choice.goals(before.showing(all_of(kept))))
            how = f", where {listed(choice.variables)} is {choice}" if through else f", {choice}"
            premises.append(known.given)
            # Inputs that are drawn whatever the state is, such as the terms of a sum, cannot run out.
            if not through or choice.objective or {*state, *clock} & {*variables_of(choice.constraints)}:
                trusts[ITERATES_EXIST] = None
        text.append(f"Move {number} goes to {listed(after.values())}{how}.")
        goals += [Goal(f"Move {number} keeps the invariant. {title}", part) for title, part in found]
        if since:
            then = claim.show.substitute(after | {t: t + 1 for t in clock})
            goals.append(
                Goal(f"The conclusion holds after move {number}", known.assuming(*kept).showing(then))
            )
    if not since:
        goals.append(Goal("The invariant gives the conclusion", before))
    counted = f"{clock[0]} >= {since:d}" if clock else "one or more" if since else "zero or more"
    text.append(f"After any {counted} moves, in any order, {claim.show}.")
    return Reduction(text, goals, premises, trusts=tuple(trusts))


def exists(fields: Fields, claim: Claim) -> Reduction:
    """Some value satisfies `show`, for all values of `every` that meet `where`: the witness does."""
    variables, every, where = (
        fields.variables("variables"),
        fields.variables("every"),
        fields.formulas("where"),
    )
    witness = fields.values("witness", variables)
    require_free_of([*variables, *every], [*claim.given, *witness.values()], "'given' or the witness")
    require_free_of(every, variables, "both 'every' and the variables that exist")
    given = claim.given + tuple(formula.substitute(witness) for formula in where)
    goals = _goals("The witness has a value", claim.given, defined(witness.values()))
    goals += _goals(f"The witness {listed(witness.values())} works", given, [claim.show.substitute(witness)])
    scope = f", for all {listed(every)}" if every else ""
    scope += f" where {_joined(where)}," if where else "," * bool(every)
    text = [*_assume(claim.given), f"There exists {listed(variables)} such that{scope} {claim.show}."]
    return Reduction(text, goals, [given])


def family(fields: Fields, claim: Claim) -> Reduction:
    """No constants in the range make the claim true: a witness written in them refutes it for all of them."""
    constants, allowed = fields.variables("constants"), fields.formulas("range")
    others = [v for v in claim.variables if v not in constants]
    if any(c.is_vector for c in constants):
        raise Rejected("the constants must be numbers")
    witness = _family_witness(Fields(fields.data.get("witness"), fields), others, claim)
    terms = [entry for value in witness.values() for entry in ([value] if isinstance(value, Expr) else value)]
    example = fields.values("example", constants)
    if variables_of(example.values()):
        raise Rejected("the example of the constants must consist of numbers")
    for v in variables_of([*allowed, *terms]):
        if v not in constants:
            raise Rejected(f"the range and the counterexample may use only the constants, and {v} is not one")
    point = witness | {c.value: c for c in constants}
    inside = [*defined(example.values()), *(formula.substitute(example) for formula in allowed)]
    met = [*defined(terms), *(at(formula, claim, point) for formula in claim.given)]
    goals = [
        *_goals(f"The range contains {listed(example.values())}", (), inside),
        *_goals("The counterexample meets the hypotheses", allowed, met),
        *_goals("The conclusion fails there", allowed, [negate(at(claim.show, claim, point))]),
    ]
    values = (f"{name} = {v if isinstance(v, Expr) else listed(v)}" for name, v in witness.items())
    text = [
        f"There exists {listed(constants)}{f' with {_joined(allowed)}' if allowed else ''} such that"
        f"{f', whenever {_joined(claim.given)},' if claim.given else ''} {claim.show}.",
        f"The counterexample for every {listed(constants)}: {', '.join(values) or 'no variable is left'}.",
    ]
    return Reduction(text, goals, [], "refuted")


def _family_witness(values: Fields, variables: Sequence[Expr], claim: Claim) -> dict[str, Any]:
    """A term for each scalar, and for each vector a list of them."""
    if set(values.data) != {v.value for v in variables}:
        raise Rejected(f"the counterexample must give a value to exactly these: {listed(variables)}")
    witness: dict[str, Any] = {v.value: values.terms(v.value) for v in variables if v.is_vector}
    lengths = set(map(len, witness.values()))
    if len(lengths) > 1 or 0 in lengths or (witness and claim.ops & {"diff", "limit", "sum"}):
        raise Rejected("vectors need one length of at least 1, and cannot be used with diff, limit or sum")
    for v in variables:
        if not v.is_vector:
            witness[v.value] = values.values(v.value, [v])[v]
    return witness


def _goals(title: str, given: Formulas, parts: Iterable[Expr]) -> list[Goal]:
    needed = list(dict.fromkeys(parts))
    return [Goal(title, Claim(given, all_of(needed)))] if needed else []


def _assume(given: Formulas) -> list[str]:
    return [f"Assume {_joined(given)}."] if given else []


def _joined(formulas: Formulas) -> str:
    return "; ".join(map(str, formulas))


FORMS: dict[str, Callable[[Fields, Claim], Reduction]] = {
    rule.__name__: rule for rule in (minimiser, invariant, exists, family)
}
