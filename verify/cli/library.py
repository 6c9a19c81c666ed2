"""The library's facts, as lines for a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from verify import library

from .terminal import block


def fact_lines(keyword: str, in_full: bool) -> Iterator[str]:
    """The facts whose id or theory holds `keyword`, by theory, each with its standing."""
    first = (fact for fact in library.facts().values() if fact.id == fact.entry["id"])
    wanted = (fact for fact in first if keyword.lower() in f"{fact.theory} {fact.id}".lower())
    for theory, facts in groupby(wanted, lambda fact: fact.theory):
        yield f"\nLibrary: {theory}"
        for fact in facts:
            entry = fact.entry
            standing = "axiom" if "axiom" in entry else "definition" if "defines" in entry else "proved"
            yield f"  {standing:10}  {fact.id}"
            if in_full:
                given = fact.statement.table["given"]
                said = f"If {'; '.join(given)}, then {entry['show']}" if given else entry["show"]
                where = (f"where {head} = {body}" for head, body in entry.get("let", {}).items())
                yield block("\n".join(filter(None, (said, *where, entry.get("axiom")))), " " * 16)
