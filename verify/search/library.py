"""Find and store the proofs of the library's facts: `python -m verify.search.library [ID...]`.

With no ids, it proves each fact whose stored proof is missing or no longer replays.
"""

from __future__ import annotations

import json
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from graphlib import TopologicalSorter

from verify import library
from verify.kernel import Rejected, Theorem, replay
from verify.kernel.clock import OutOfTime
from verify.kernel.premises import from_library

from .decide import proof_of
from .engine import Search
from .explaining import Trimmer
from .guided import Guide
from .tactics.logic.theorems import facts_with_triggers

_SECONDS = 60


def _forget(fact: library.Fact) -> None:
    """Withdraw its proof, and with it every proof that rests on it, so that none can come to be circular."""
    library.stored_proofs(fact.theory).pop(fact.id, None)
    for other in library.facts().values():
        if fact.id in other.stored.get("cites", ()):
            _forget(other)
    from_library.cache_clear()
    facts_with_triggers.cache_clear()


def _store(fact: library.Fact, theorem: Theorem) -> None:
    stored = {"trusts": sorted(theorem.trusts), "cites": sorted(theorem.cites), "proof": theorem.to_json()}
    library.stored_proofs(fact.theory)[fact.id] = stored
    facts_with_triggers.cache_clear()


def _found(fact: library.Fact) -> Theorem | None:
    """A fact's `uses` are other facts that the search should try to apply."""
    with suppress(OutOfTime, Rejected):
        suffix = fact.id.removeprefix(fact.entry["id"])
        names = (
            name + suffix if name + suffix in library.facts() else name for name in fact.entry.get("uses", ())
        )
        search = Search(time.monotonic() + _SECONDS, list(map(from_library, names)))
        if "steps" in fact.entry:
            return Guide(search, fact).prove(fact.claim, fact.entry["steps"])
        return proof_of(search, fact.claim, fact.statement.hints(fact.entry.get("hints", ())))
    return None


def update(ids: Collection[str]) -> list[str]:
    """Returns the ids of the facts that are left without a proof."""
    facts = [fact for fact in library.facts().values() if not fact.is_assumed]
    order = TopologicalSorter({fact.id: fact.stored.get("cites", ()) for fact in facts}).static_order()
    for fact in (f for name in order for f in facts if f.id == name and (name in ids or not ids)):
        try:
            _store(fact, replay(fact.claim, None if ids else fact.stored.get("proof")))
        except Rejected:
            _forget(fact)
    for _ in range(2):  # a fact may need one that comes after it
        for fact in (fact for fact in facts if not fact.stored):
            if theorem := _found(fact):
                _store(fact, Trimmer(time.monotonic() + _SECONDS).trimmed(theorem))
    for theory in {fact.theory for fact in facts}:
        lines = [
            f"{json.dumps(f.id)}: {json.dumps(f.stored)}" for f in facts if f.theory == theory and f.stored
        ]
        (library.FOLDER / "proofs" / f"{theory}.json").write_text(
            "{\n" + ",\n".join(lines) + "\n}\n", "utf-8"
        )
    return [fact.id for fact in facts if not fact.stored]


if __name__ == "__main__":
    sys.exit("\n".join(f"not proved: {name}" for name in update(sys.argv[1:])) or 0)
