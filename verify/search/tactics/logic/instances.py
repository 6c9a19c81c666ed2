"""Choose instances of quantified hypotheses, by matching them against the terms at hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import CONNECTIVES, RELATIONS
from verify.claims.operators import ELEMENTARY
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.base import is_stated
from verify.kernel.rules.quantifiers import instance

from ...script import Script
from .closing import with_what_it_has
from .matching import Values, matches
from .structure import hypotheses

_MAX_INSTANCES = 40
_ARITHMETIC = frozenset({"add", "neg", "mul", "div", "num", *RELATIONS, *CONNECTIVES})


def of_hypotheses(script: Script, depth: int) -> Theorem | None:
    """One round of instances for the conclusion's terms, and then rounds for all terms."""
    focus: Sequence[Expr] = [script.goal.show]
    for round_ in range(1 if depth < 0 else 3):
        before = script.goal
        add_instances(script, terms_at_hand(script.goal, focus))
        if round_ == 0 or script.goal != before:
            with suppress(Rejected):
                if theorem := with_what_it_has(script, depth):
                    return theorem
        focus = script.goal.formulas
    return None


def terms_at_hand(claim: Claim, formulas: Sequence[Expr]) -> list[Expr]:
    """The parts of `formulas` that have no bound variable, leaving out quantified hypotheses."""
    free = set(claim.variables)
    ground = (f for f in formulas if f == claim.show or f.op not in ("forall", "forall_in"))
    return list(dict.fromkeys(n for f in ground for n in f.walk() if free.issuperset(n.variables)))


def add_instances(script: Script, terms: Sequence[Expr]) -> None:
    """Add each instance whose conditions are routine."""
    goal, chosen = script.goal, {}
    stated = dict.fromkeys((*hypotheses(goal), *(c for f in goal.given for c in conditions(f))))
    for hypothesis in (h for h in stated if h.op in ("forall", "forall_in", "implies")):
        for values in islice(_values_for(hypothesis, terms), _MAX_INSTANCES):
            with suppress(Rejected, ValueError):
                needed, formula = instance(hypothesis, values)
                if not is_stated(goal, formula) and all(
                    script.search.routine(goal.showing(n)) for n in needed
                ):
                    chosen[formula] = hypothesis, values
    if chosen:
        script.step("instantiate", tuple(chosen.values()))


def _values_for(hypothesis: Expr, terms: Sequence[Expr]) -> Iterator[tuple[Expr, ...]]:
    bound, body = [], hypothesis
    while body.op in ("forall", "forall_in"):
        bound.append(body.args[1])
        body = body.args[0]
    found = (tuple(values[x] for x in bound) for values in assignments(triggers(body, bound), bound, terms))
    yield from dict.fromkeys(found)


def triggers(formula: Expr, unknown: Sequence[Expr]) -> list[Expr]:
    """The parts of `formula` that tell its instances apart: opaque ones if they can, or else functions."""
    outer = {*formula.variables}
    parts = [
        n for n in formula.walk() if outer.issuperset(n.variables) and not {*unknown}.isdisjoint(n.variables)
    ]
    parts = [n for n in dict.fromkeys(parts) if n.args and n.op not in _ARITHMETIC and n != formula] or parts
    opaque = [n for n in parts if n.op not in ELEMENTARY]
    return opaque if {*unknown} <= {v for n in opaque for v in n.variables} else parts


def assignments(
    patterns: Sequence[Expr], unknown: Sequence[Expr], terms: Sequence[Expr], start: Values | None = None
) -> Iterator[Values]:
    """Values for all of `unknown`, each from matching one of `patterns` against one of `terms`."""
    seen: set[frozenset[tuple[Expr, Expr]]] = set()
    pending = [start or {}]
    while pending and len(seen) < 20 * _MAX_INSTANCES:
        values = pending.pop(0)
        if not (missing := [x for x in unknown if x not in values]):
            yield values
            continue
        for pattern in (p for p in patterns if missing[0] in p.variables):
            for term in (t for t in terms if t.op == pattern.op or pattern.is_variable):
                for found in matches(pattern, term, unknown, values):
                    if (key := frozenset(found.items())) not in seen:
                        seen.add(key)
                        pending.append(found)
