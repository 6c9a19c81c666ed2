"""Confirm one stored check through the kernel alone. The record is data: nothing in it is run."""

from __future__ import annotations

from typing import Any

from verify.claims import Claim, ClaimError

from .errors import Rejected, within_bounds
from .form_fields import Fields
from .forms import reduce
from .proof import replay
from .witness import refute, witness_from_json


@within_bounds()
def recheck(check: dict[str, Any]) -> None:
    """Raise Rejected, or its subclass OutOfBudget, unless the check's own fields bear out its verdict.

    `check` is a check's object from report.json, and its verdict is `proved` or `refuted`.
    """
    try:
        verdict, trusts = _confirm(check)
    except ClaimError as error:
        raise Rejected(f"a stored formula cannot be read: {error}") from None
    if verdict != check.get("verdict"):
        raise Rejected(f"what is stored shows that the check is {verdict}")
    if hidden := trusts - set(check.get("trusts", ())):
        raise Rejected(f"'trusts' leaves out: {', '.join(sorted(hidden))}")


def _confirm(check: dict[str, Any]) -> tuple[str, set[str]]:
    derived = [
        part for derivation in check.get("derivations", ()) for part in derivation.get("obligations", ())
    ]
    proved = check.get("verdict") == "proved"
    trusts = {
        name
        for part in derived
        if proved or part.get("verdict") == "proved"
        for name in replay(_claim(part), part.get("proof")).trusts
    }
    if check.get("form") is not None:
        if check.get("claim") is not None or check.get("witness") is not None:
            raise Rejected("a check with a form has no claim or witness of its own")
        verdict, more = _confirm_form(check["form"])
        return verdict, trusts | more
    if not proved:
        refute(_claim(check), witness_from_json(check.get("witness")))
        return "refuted", trusts
    if derived and not any(check.get(key) for key in ("claim", "written", "proof")):
        return "proved", trusts
    return "proved", trusts | replay(_claim(check), check.get("proof")).trusts


def _confirm_form(form: dict[str, Any]) -> tuple[str, set[str]]:
    reduction, stored = reduce(form.get("name"), form.get("data")), form.get("obligations", ())
    if list(form.get("text", ())) != reduction.text:
        raise Rejected("the form's text is not what its data states")
    if [part.get("claim") for part in stored] != [goal.claim.to_json() for goal in reduction.goals]:
        raise Rejected("the stored obligations are not those that the form needs")
    theorems = [
        replay(goal.claim, part.get("proof")) for goal, part in zip(reduction.goals, stored, strict=True)
    ]
    return reduction.verdict, set(reduction.trusts).union(*(theorem.trusts for theorem in theorems))


def _claim(holder: dict[str, Any]) -> Claim:
    if not isinstance(holder.get("claim"), dict):
        raise Rejected("the claim is missing")
    fields = Fields({"given": [], "integers": [], "vectors": [], **holder["claim"]})
    return Claim(fields.formulas("given"), fields.formula("show")).validated()
