"""Read a report of format 1 as one of today's format."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from .plain import ReportError

_KINDS = {"minimiser": "minimiser", "invariant": "iterates", "exists": "exists", "family": "constants"}
_KERNELS_OWN = ("z3", "the iterates exist")


def from_format_1(data: dict[str, Any], place: str) -> dict[str, Any]:
    """Format 1 checked only a claim with its notation written out, so the rest becomes `remarks`.

    What is not of the shape that format 1 had is left as it is, for the records to refuse.
    """
    lemmas = _each(data.get("lemmas"), _lemma, f"{place}.lemmas")
    return {**data, "format": 2, **({"lemmas": lemmas} if "lemmas" in data else {})}


def _each(entries: Any, convert: Callable[[dict[str, Any], str], dict[str, Any]], place: str) -> Any:
    if not isinstance(entries, list):
        return entries
    converted = []
    for index, entry in enumerate(entries):
        here = f"{place}[{index}]"
        try:
            converted.append(convert(entry, here) if isinstance(entry, dict) else entry)
        except (KeyError, TypeError, AttributeError, IndexError) as error:
            raise ReportError(f"{here}: a check is not as format 1 stores it ({error!r:.100})") from None
    return converted


def _lemma(old: dict[str, Any], place: str) -> dict[str, Any]:
    return {**old, "checks": _each(old.get("checks", []), _check, f"{place}.checks")}


def _check(old: dict[str, Any], place: str) -> dict[str, Any]:
    check = {key: value for key, value in old.items() if key not in ("written", "definitions", "form")}
    remarks = list(old.get("definitions", ()))
    if written := old.get("written"):
        remarks.append(
            (f"If {'; '.join(written['given'])}, then " if written["given"] else "") + written["show"]
        )
    if remarks:
        check["remarks"] = remarks
    if others := [
        name for name in old.get("trusts", ()) if name not in (*_KERNELS_OWN, *old.get("assumptions", ()))
    ]:
        check["assumptions"] = [*old.get("assumptions", ()), *others]
    if old.get("form") is not None:
        if old.get("claim") is not None or old.get("witness") is not None:
            raise ReportError(f"{place}: a check with a form has no claim or witness of its own")
        check |= _form(old["form"], check)
    for derivation in check.get("derivations", ()):
        derivation["obligations"] = [_released(part) for part in derivation.get("obligations", ())]
    return _released(check)


def _released(holder: dict[str, Any]) -> dict[str, Any]:
    return {**holder, "claim": {**holder["claim"], "released": True}} if holder.get("claim") else holder


def _form(form: dict[str, Any], check: dict[str, Any]) -> dict[str, Any]:
    """The form joins the claim. `search.forms.released` makes one proof of those of its obligations."""
    data, kind, parts = form["data"], _KINDS[form["name"]], form.get("obligations", ())
    integers, vectors = data["integers"], data["vectors"]
    claim = {"show": data["show"], "given": data["given"], "integers": integers, "vectors": vectors}
    found: dict[str, Any] = {"claim": claim | {"form": {"kind": kind, **_statement(kind, data)}}}
    found["outline"] = [line for part in parts for line in _lines(part)]
    if check.get("verdict") in ("proved", "refuted"):
        found["proof"] = {"form": data, "obligations": [[p["claim"], p.get("proof")] for p in parts]}
    if kind == "minimiser" and check.get("verdict") == "proved":
        found["trusts"] = [*check.get("trusts", ()), "a minimiser exists"]
    if kind == "constants" and check.get("verdict") == "refuted":
        found["witness"] = {name: v if name in vectors else v[0] for name, v in data["witness"].items()}
    return found


def _statement(kind: str, data: dict[str, Any]) -> dict[str, Any]:
    def point(key: str) -> str:
        return ", ".join(data.get(key, ()))

    if kind == "constants":
        return {"over": point("constants"), "subject_to": data["range"]}
    if kind == "exists":
        return {"over": point("variables"), "every": point("every"), "where": data["where"]}
    if kind == "iterates":
        moves = [_statement("move", step) for step in data["steps"]]
        return {key: point(key) for key in ("state", "start", "time")} | {
            "moves": moves,
            "since": data["since"],
        }
    chosen = {
        "over": point("variables"),
        "objective": point("objective"),
        "subject_to": data.get("constraints", []),
    }
    return chosen | ({"to": point("to") or point("value")} if kind == "move" else {})


def _lines(part: dict[str, Any]) -> list[dict[str, Any]]:
    said = (
        f"{part['title']}."
        if part["verdict"] == "proved"
        else f"{part['title']}: {part['verdict']}. {part.get('message', '')}"
    )
    first = {"depth": 0, "given": part["claim"]["given"], "show": part["claim"]["show"], "reason": said}
    return [first, *({**line, "depth": line["depth"] + 1} for line in part.get("outline", ()))]
