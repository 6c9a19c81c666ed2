"""Confirm one stored check through the kernel alone. The record is data: nothing in it is run."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from verify.claims import Claim, ClaimError, Expr, Statement
from verify.claims.expr import all_of
from verify.claims.reading.forms import assignment
from verify.claims.reading.plain import parse_stored

from . import families
from .errors import Rejected, within_bounds
from .evaluation import holds, value
from .premises import Premise
from .proof import Theorem, replay
from .witness import Counterexample, refute, witness_from_json

Check = Mapping[str, Any]


@within_bounds()
def recheck(check: Check, applied: Mapping[str, Check] | None = None) -> None:
    """Raise Rejected, or its subclass OutOfBudget, unless the check's own fields bear out its verdict.

    `check` is a check's object from report.json, and its verdict is `proved` or `refuted`. `applied` holds
    the checks that it `applies`, which the caller must confirm in turn.
    """
    try:
        trusts = _confirm(check, applied or {})
    except ClaimError as error:
        raise Rejected(f"a stored formula cannot be read: {error}") from None
    listed, assumed = set(check.get("trusts", ())), set(check.get("assumptions", ()))
    if hidden := (trusts | assumed) - listed:
        raise Rejected(f"'trusts' leaves out: {', '.join(sorted(hidden))}")
    if unexplained := {name for name in listed - trusts - assumed if not name.startswith(("z3", "printed "))}:
        raise Rejected(f"'assumptions' leaves out: {', '.join(sorted(unexplained))}")


def _confirm(check: Check, applied: Mapping[str, Check]) -> set[str]:
    proved = check.get("verdict") == "proved"
    derived = [part for entry in check.get("derivations", ()) for part in entry.get("obligations", ())]
    theorems = [
        replay(_statement(part).claim, part.get("proof"))
        for part in derived
        if proved or part.get("verdict") == "proved"
    ]
    trusts: set[str] = set()
    if not proved:
        trusts |= _refutation(check, _statement(check), theorems)
    elif not derived or any(check.get(key) for key in ("claim", "proof", "remarks")):
        statement = _statement(check)
        premises = {
            name: premise(name, other, check.get("assumptions", ())) for name, other in applied.items()
        }
        available = {name: found for name, found in premises.items() if found}
        theorems.append(
            replay(with_constants(statement, check.get("constants", {})), check.get("proof"), available)
        )
        if theorems[-1].cites & available.keys() != set(check.get("applies", ())):
            raise Rejected("'applies' is not what the proof applies")
        trusts.update(statement.trusts)
    return trusts.union(*(theorem.trusts for theorem in theorems))


def _statement(holder: Check) -> Statement:
    """The stored keys must be complete: a report prints the sorts from them."""
    if not isinstance(table := holder.get("claim"), Mapping):
        raise Rejected("the claim is missing")
    statement = Statement(table)
    for key in ("vectors", "matrices"):
        if missing := set(statement.table.get(key, ())) - set(table.get(key, ())):
            raise Rejected(f"the claim does not list {min(missing)} in '{key}'")
    is_listed = "variables" in holder and not (table.get("released") and table.get("form"))
    if is_listed and set(holder["variables"]) != set(map(str, statement.claim.variables)):
        raise Rejected("'variables' are not those of the claim")
    return statement


def _refutation(check: Check, statement: Statement, theorems: list[Theorem]) -> set[str]:
    """Adds the theorems that it needs to `theorems`."""
    stored = check.get("proof") or []
    proofs: Iterator[Any] = iter(stored if isinstance(stored, list) else ())

    def prove(claim: Claim) -> Theorem:
        theorems.append(replay(claim, next(proofs, None)))
        return theorems[-1]

    if not statement.constants:
        return set(refute(statement.claim, witness_from_json(check.get("witness")), prove).trusts)
    witness = witness_from_json(check.get("witness") or {}, statement.constants)
    for claim in families.obligations(statement.claim, statement.constants, statement.range, witness):
        prove(claim)
    return set()


def require_about(claim: Claim, *found: Theorem | Counterexample | None) -> None:
    """A search may come back with a true theorem about something else. That is its fault, not a verdict."""
    if any(one and one.claim != claim for one in found):
        raise RuntimeError(f"the search settled another claim than {claim!s:.200}")


def with_constants(statement: Statement, texts: Mapping[str, str]) -> Claim:
    """The statement's claim at these values of its constants, which must be in their range."""
    if set(texts) != {constant.value for constant in statement.constants}:
        raise Rejected("each of the claim's constants needs one value")
    numbers: list[Expr] = [value(parse_stored(texts[c.value], ())) for c in statement.constants]
    values = assignment(statement.constants, numbers)
    if not holds(all_of(statement.range).substitute(values)):
        raise Rejected("the constants are not in their range")
    return statement.claim.substitute(values)


def premise(name: str, check: Check, assumed: Any) -> Premise | None:
    """A check as a theorem to apply. One that is only tested must be `assumed` by its lemma's id."""
    lemma = name.rpartition("/")[0]
    reasons = [reason for reason in assumed if reason in (name, lemma, lemma.rpartition(".")[2])]
    is_usable = check.get("verdict") == "proved" or (check.get("verdict") == "tested" and reasons)
    if not (is_usable and check.get("claim")):
        return None
    trusts = [*check.get("trusts", ()), *(reasons if check["verdict"] == "tested" else ())]
    return Premise(
        name, with_constants(Statement(check["claim"]), check.get("constants", {})), frozenset(trusts)
    )
