"""Terms as the keys of a claim."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from .plain import TAKES_FUNCTION
from .sorts import MATRIX, REAL, VECTOR, Sorts
from .terms import RANGED, Symbol, Term
from .writing import Writer


def declared_sorts(declared: Mapping[str, Iterable[str]]) -> dict[str, str]:
    words = {"vectors": VECTOR, "matrices": MATRIX, "reals": REAL, "integers": REAL}
    return {name: sort for word, sort in words.items() for name in declared.get(word, ())}


def apart(terms: Sequence[Term]) -> list[Term]:
    """With another name for each bound variable that is also free somewhere among them."""
    free = frozenset[Symbol]().union(*(term.symbols for term in terms))

    def renamed(part: Term) -> Term:
        is_clash = part.is_call("sum", "limit") and Symbol(part.binds) in free
        return part.rebound(f"{part.binds}1") if is_clash else part

    return [
        term.mapped(renamed) if any(Symbol(p.binds) in free for p in term.walk()) else term for term in terms
    ]


def declarations(
    terms: Sequence[Term],
    writer: Writer,
    declared: Mapping[str, Collection[str]],
    skipped: Collection[Symbol] = (),
) -> dict[str, Any]:
    """The lists of names by sort. Indices and limits are integers."""
    sorts, names = writer.sorts, {s: text for s, text in writer.names.items() if s not in skipped}
    parts = [part for term in terms for part in term.walk()]
    whole = {s for term in terms for s in term.indices}
    whole |= {
        Symbol(p.binds)
        for p in parts
        if p.binds and (p.is_call(*RANGED) or Symbol(p.binds) in p.args[0].indices)
    }
    sets = {part.args[part.value == "in"].symbol for part in parts if part.is_call("in", "project")}
    tests = {
        "integers": lambda s: s in whole or (s.name in declared.get("integers", ()) and not s.arguments),
        "vectors": lambda s: sorts[s] == VECTOR and s not in sets,
        "matrices": lambda s: sorts[s] == MATRIX and s != Symbol("I"),
        "functions": lambda s: s.arguments,
        "sets": lambda s: s in sets,
    }
    found = {key: [text for symbol, text in names.items() if test(symbol)] for key, test in tests.items()}
    return {key: listed for key, listed in found.items() if listed}


def described_functions(terms: Iterable[Term]) -> set[Symbol]:
    """Those that are differentiated or given a property, and so must stay functions."""
    calls = (part for term in terms for part in term.walk() if part.is_call(*TAKES_FUNCTION) and part.args)
    return {part.args[min(TAKES_FUNCTION[part.value], len(part.args) - 1)].symbol for part in calls}


def sorts_of(
    terms: Sequence[Term], declared: Mapping[str, Iterable[str]], known: Mapping[Symbol, str]
) -> Sorts:
    """With `known` sorts standing, wherever they come from."""
    return Sorts(terms, declared_sorts(declared), {}, known)
