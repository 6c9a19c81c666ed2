"""Refute a claim with constants, by a counterexample that is written in them and so defeats them all."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from verify.claims import Claim, Expr
from verify.claims.domain import conditions, holds
from verify.claims.expr import all_of, call, negate, variables_of

from .errors import Rejected
from .models.reading import model
from .witness import Witness, as_witnessed, at, require_failure


def obligations(
    claim: Claim, constants: Sequence[Expr], allowed: tuple[Expr, ...], witness: Witness
) -> list[Claim]:
    """Claims about the constants alone. If all are proved, no `allowed` values of them make `claim` true."""
    if not claim.is_elementary:
        return _in_a_model(claim, constants, allowed, witness)
    others = [v for v in claim.variables if v not in constants]
    if set(witness) != {v.value for v in others}:
        raise Rejected(
            f"the counterexample must give a value to exactly these: {', '.join(map(str, others))}"
        )
    terms, lengths = [], set()
    for v in others:
        value = witness[v.value]
        entries = (
            [value] if isinstance(value, Expr) else list(value) if isinstance(value, list | tuple) else []
        )
        lengths |= {len(entries)} if v.op == "vec" else set()
        is_plain = (
            v.op in ("var", "int", "vec") and not v.declared and (v.op == "vec") != isinstance(value, Expr)
        )
        if not (is_plain and entries and all(isinstance(e, Expr) and _fits(e, v) for e in entries)):
            raise Rejected(f"the counterexample's {v} must be a number or a vector of its sort")
        terms += entries
    if (
        len(lengths) > 1
        or (lengths and not claim.ops.isdisjoint(("diff", "limit", "sum")))
        or "dim" in claim.ops
    ):
        raise Rejected("vectors need one length, and cannot be used with diff, limit, sum or the dimension")
    for v in (v for v in variables_of(terms) if v not in constants):
        raise Rejected(f"the counterexample may use only the constants, and {v} is not one")
    point = {**witness, **{c.value: c for c in constants}}
    met = [*(c for value in terms for c in conditions(value)), *(at(h, claim, point) for h in claim.given)]
    fails = Claim(allowed, negate(at(claim.show, claim, point)))
    return [Claim(allowed, all_of(dict.fromkeys(met))), fails] if met else [fails]


def _in_a_model(
    claim: Claim, constants: Sequence[Expr], allowed: tuple[Expr, ...], witness: Witness
) -> list[Claim]:
    chosen, point = as_witnessed(claim, witness), {**witness, **{c.value: c for c in constants}}
    grounding = model(chosen, point, constants)
    require_failure(grounding, chosen)
    if grounding.trusts:
        raise Rejected("a family cannot rest on a named theorem")
    needs = (
        reduce(lambda show, known: call("implies", holds(known), show), reversed(o.given), o.show)
        for o in grounding.obligations
    )
    return [Claim(allowed, all_of(needs))]


def _fits(entry: Expr, v: Expr) -> bool:
    return entry.is_scalar and not entry.may_be_infinite and (entry.is_integer or v.op != "int")
