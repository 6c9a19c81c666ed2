"""A minimiser does no worse than its competitors, and a witness shows that something exists."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from verify.claims import Claim, ClaimError, Expr, Statement
from verify.claims.expr import all_of, any_of, compare
from verify.claims.reading.forms import Choice, Existence, assignment, require_free_of, shown
from verify.kernel import Theorem

from ..script import Script
from .argument import Argument, Exprs, having_values, unwrap


class Competitor(NamedTuple):
    when: Exprs
    point: dict[Expr, Expr]


def competitors(statement: Statement, choice: Choice, idea: Mapping[str, Any]) -> list[Competitor]:
    found = [
        Competitor(
            statement.formulas(entry["when"], "competitors"),
            assignment(choice.variables, statement.point(", ".join(entry["point"]), "competitors")),
        )
        for entry in idea.get("competitors", ())
    ]
    if found and choice.objective is None:
        raise ClaimError("competitors need an objective")
    return found


def of_a_choice(choice: Choice, rivals: Sequence[Competitor], claim: Claim, argument: Argument) -> Theorem:
    """The claim, with the choice's conditions as further hypotheses."""
    feasible = claim.assuming(*choice.constraints)
    cases: dict[Exprs, list[tuple[Competitor, list[Theorem], Expr]]] = {}
    for rival in rivals:
        assert choice.objective is not None
        value = choice.objective.substitute(rival.point)
        needs = [
            *having_values([*rival.point.values(), value]),
            *(c.substitute(rival.point) for c in choice.constraints),
        ]
        title = f"The competitor {shown(list(rival.point.values()))} is feasible"
        theorems = argument.solve_all(title, feasible.assuming(*rival.when).given, needs)
        cases.setdefault(rival.when, []).append((rival, theorems, compare(choice.objective, "<=", value)))

    def beaten(script: Script, when: Exprs) -> Script:
        for rival, theorems, _ in cases.get(when, ()):
            argument.use(script, *theorems).step(
                "instantiate", ((choice.conditions[-1], tuple(rival.point.values())),)
            )
        return script

    script = beaten(argument.script(claim.assuming(*choice.conditions)), ())
    feasible = feasible.assuming(*(bound for *_, bound in cases.get((), ())))
    goals = {when: feasible.assuming(*when, *(bound for *_, bound in cases[when])) for when in cases if when}
    argument.premises.append([goal.given for goal in goals.values() or [feasible]])
    if not goals:
        return argument.use(script, argument.solve("The conclusion follows", feasible)).finish()
    cover = any_of(map(all_of, goals))
    argument.use(script, argument.solve("The cases cover every point", feasible.showing(cover)))
    proofs = {}
    for when, goal in goals.items():
        theorem = argument.solve(f"The conclusion follows if {'; '.join(map(str, when))}", goal)
        case = script.goal.assuming(all_of(when))
        proofs[case] = argument.use(beaten(argument.script(case), when), theorem).finish()
    return script.close("either", cover, each=proofs.get) if len(goals) > 1 else script.finish(proofs.get)


def existence(statement: Statement, form: Existence, idea: Mapping[str, Any], argument: Argument) -> Theorem:
    claim = form.written
    witness = assignment(form.variables, statement.point(", ".join(idea["witness"]), "witness"))
    values = list(witness.values())
    require_free_of([*form.variables, *form.every], values, "the witness")
    given = claim.given + tuple(formula.substitute(witness) for formula in form.where)
    argument.premises.append([given])
    script = argument.script(statement.claim)
    argument.use(script, *argument.solve_all("The witness has a value", claim.given, having_values(values)))
    works = argument.solve(f"The witness {shown(values)} works", Claim(given, claim.show.substitute(witness)))

    def for_every(goal: Claim) -> Theorem:
        inner = argument.script(goal)
        for name in [x.value for x in form.every] or [""] * bool(form.where):
            inner.step("introduce", name)
        return argument.use(unwrap(inner), works).finish()

    script.have(form.inner.substitute(witness), for_every)
    for value in values:
        script.step("exhibit", value)
    return script.finish()
