"""Facts that any proof may apply, as data: one claim file for each theory, and its stored proofs.

A `[[fact]]` has an `id` and the keys of a claim. It is one of three kinds:

- With `axiom`, the classical theorem that it is and where to find it, it is taken on trust, and a proof that
  applies it lists it by name.
- With `defines`, it is part of what that operator of the language means.
- Otherwise `proofs/THEORY.json` holds its proof, which may apply only facts that are axioms, definitions or
  proved without it. `python -m verify.search.library` finds that proof, from its `hints`, or
  from its `steps` (see `search/guided.py`).

`also = ["real", "matrix"]` states a fact about vectors again for numbers or for matrices, as "ID (real)".
`when` lists the terms by which the search finds its instances. A fact without them is left to the tactics.
"""

from __future__ import annotations

import json
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from verify.claims import Claim, Statement
from verify.claims.reading.statement import KEYS

FOLDER = Path(__file__).parent


@dataclass(frozen=True, eq=False)
class Fact:
    id: str
    theory: str
    entry: dict[str, Any]
    #: What the fact's `vectors` are read as.
    sort: str

    @cached_property
    def statement(self) -> Statement:
        return Statement(
            {key: value for key, value in self.entry.items() if key in KEYS}, vectors_as=self.sort
        )

    @property
    def claim(self) -> Claim:
        return self.statement.claim

    @property
    def is_assumed(self) -> bool:
        return "axiom" in self.entry or "defines" in self.entry

    @property
    def stored(self) -> dict[str, Any]:
        """Its `proof`, and what that `trusts` and `cites`. Empty if it has none."""
        return stored_proofs(self.theory).get(self.id, {})

    @property
    def trusts(self) -> list[str] | None:
        """None if it is neither assumed nor proved."""
        if self.is_assumed:
            return [f"axiom: {self.entry['id']}"] * ("axiom" in self.entry)
        return self.stored.get("trusts")


@cache
def facts() -> dict[str, Fact]:
    return {fact.id: fact for path in sorted(FOLDER.glob("*.toml")) for fact in _in_file(path)}


def _in_file(path: Path) -> Iterator[Fact]:
    for entry in tomllib.loads(path.read_text("utf-8"))["fact"]:
        yield Fact(entry["id"], path.stem, entry, "vector")
        yield from (Fact(f"{entry['id']} ({sort})", path.stem, entry, sort) for sort in entry.get("also", ()))


@cache
def stored_proofs(theory: str) -> dict[str, dict[str, Any]]:
    path = FOLDER / "proofs" / f"{theory}.json"
    return json.loads(path.read_text("utf-8")) if path.exists() else {}
