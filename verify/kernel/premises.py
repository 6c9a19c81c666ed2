"""The theorems that a proof may apply without proving them again."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache

from verify import library
from verify.claims import Claim

from .errors import Rejected


@dataclass(frozen=True)
class Premise:
    """A fact of the library, or another check's statement. `recheck` confirms each one that a proof cites."""

    name: str
    claim: Claim
    #: What it rests on outside the kernel. A proof that applies it inherits this.
    trusts: frozenset[str]

    def __str__(self) -> str:
        return self.name


@cache
def from_library(name: str) -> Premise:
    if (fact := library.facts().get(name)) is None or fact.trusts is None:
        raise Rejected(f"there is no proved fact or check called {name!r:.100}")
    return Premise(name, fact.claim, frozenset(fact.trusts))
