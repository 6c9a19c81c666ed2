"""Let a finite table stand for a sequence that a hypothesis goes on to define at every later index."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import INFINITY, TRUE, all_of, call, conjuncts, fresh
from verify.claims.sorts import INTEGER


class Recurrence(NamedTuple):
    """`forall(x[t + lead] == value, t, a, oo)`, as one conjunct of a hypothesis."""

    hypothesis: Expr
    equation: Expr
    lead: int


def _lead(entry: Expr, t: Expr) -> int | None:
    """The `c` of `x[t + c]`."""
    if entry.op != "index" or len(entry.args) != 2 or not entry.args[0].is_variable:
        return None
    offset = tidied(entry.args[1] - t).rational
    return int(offset) if offset is not None and offset.denominator == 1 else None


def recurrences(claim: Claim) -> dict[Expr, Recurrence]:
    """The first for each sequence, in the order in which they are written."""
    found: dict[Expr, Recurrence] = {}
    for part in (part for formula in claim.given for part in conjuncts(formula)):
        if (
            part.op == "forall_in"
            and part.args[3] == INFINITY
            and part.args[2].is_scalar
            and not part.is_random
        ):
            for equation in (formula for formula in conjuncts(part.args[0]) if formula.op == "=="):
                entry, value = equation.args
                if (lead := _lead(entry, part.args[1])) is not None and (
                    value.is_integer or entry.sort != INTEGER
                ):
                    found.setdefault(entry.args[0], Recurrence(part, equation, lead))
    return found


def cut_short(claim: Claim, last: Mapping[Expr, Expr]) -> tuple[Claim, list[Expr]]:
    """The claim with the recurrence of each of these sequences only up to its `last` entry, and conditions.

    Take a model of both in which no later entry has a value. The recurrences then give those their values,
    one step at a time, and that makes it a model of the claim. The conditions say that each value is defined
    whatever the entries before it are; to be evaluated, they must read no other entry that has no value.
    """
    rules = {x: rule for x, rule in recurrences(claim).items() if x in last}
    given, conditions = [part for formula in claim.given for part in conjuncts(formula)], []
    for hypothesis in dict.fromkeys(rule.hypothesis for rule in rules.values()):
        body, t, first, _ = hypothesis.args
        own = {
            rule.equation: last[x] - rule.lead for x, rule in rules.items() if rule.hypothesis == hypothesis
        }
        parts = [call("forall_in", part, t, first, own.get(part, INFINITY)) for part in conjuncts(body)]
        given = [all_of(parts) if part == hypothesis else part for part in given]
    ranks = {x: (rule.lead, position) for position, (x, rule) in enumerate(rules.items())}
    for x, (hypothesis, equation, _) in rules.items():
        value, (_, t, first, _), others = equation.args[1], hypothesis.args, list[Expr]()
        for entry in value.subterms:
            lead, y = _lead(entry, t), (entry.args or [entry])[0]
            if lead is not None and y in ranks and (lead - ranks[y][0], ranks[y][1]) < (0, ranks[x][1]):
                others.append(fresh("y", [hypothesis, *others], entry.sort))
                value = value.replace(entry, others[-1])
        condition = call("defined", value)
        for other in others:
            condition = call("forall", condition, other, TRUE)
        conditions.append(call("forall_in", condition, t, first, INFINITY))
    return Claim(tuple(given), claim.show), conditions
