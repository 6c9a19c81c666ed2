"""A statement's own notation, as syntax: its definitions and its finite laws."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ..errors import ClaimError
from ..syntax import Node, parse_syntax


class Definition(NamedTuple):
    head: str
    #: Each is a name, or a tuple of them that takes its argument apart.
    parameters: tuple[Node, ...]
    text: str

    @property
    def body(self) -> Node:
        return parse_syntax(self.text)


class Law(NamedTuple):
    """Names that are drawn together, independently of all others."""

    probabilities: tuple[str, ...]
    outcomes: dict[str, tuple[str, ...]]


def listed(texts: Any) -> list[Any]:
    return list(texts) if isinstance(texts, Iterable) and not isinstance(texts, str) else [texts]


def names(entries: str | Iterable[str]) -> list[str]:
    """Variable names from a list, or from text that separates them by commas or spaces."""
    for entry in (entries := listed(entries)):
        if not isinstance(entry, str):
            raise ClaimError(f"a variable's name must be text, not {entry!r:.60}")
    found = [(word, parse_syntax(word)) for entry in entries for word in re.findall(r"[^\s,]+", entry)]
    for word, node in found:
        if node.kind != "name" or node.text in ("pi", "oo"):
            raise ClaimError(f"'{word:.60}' cannot be the name of a variable")
    return [node.text for _, node in found]


def leaves(pattern: Node) -> list[Node]:
    return [leaf for part in pattern.parts for leaf in leaves(part)] if pattern.kind == "tuple" else [pattern]


def definition(head: str, text: str) -> tuple[str, Definition]:
    """The name that `head` defines, as in `f(x, y)`, `G[t]` or `gap`."""
    try:
        node = parse_syntax(head)
        name, *parameters = node.parts if node.kind in ("call", "index") else [node]
        words = [part.text if part.kind == "name" else "(" for p in (name, *parameters) for part in leaves(p)]
        if name.kind != "name" or "(" in words or len(set(names(words[1:]))) < len(words) - 1:
            raise ClaimError("write f(x, y), with distinct names as parameters")
        return names(name.text)[0], Definition(head, tuple(parameters), text)
    except ClaimError as error:
        raise ClaimError(f"{head!s:.60} cannot be defined: {error}") from None


class Notation:
    def __init__(self, let: Mapping[str, str], laws: Sequence[Law] = ()) -> None:
        pairs = [definition(head, text) for head, text in let.items()]
        self.definitions, self.laws = dict(pairs), laws
        #: The number of the law that draws each name.
        self.drawn = {name: number for number, law in enumerate(laws) for name in law.outcomes}
        declared = [*(name for name, _ in pairs), *(name for law in laws for name in law.outcomes)]
        if len(set(declared)) < len(declared):
            raise ClaimError(f"{max(declared, key=declared.count)} is defined twice")
        for law in laws:
            if {len(values) for values in law.outcomes.values()} != {len(law.probabilities)} - {0}:
                raise ClaimError("a law needs lists of one length, for outcomes and probabilities alike")

    def __contains__(self, name: str) -> bool:
        return name in self.definitions or name in self.drawn

    def outcomes(self, name: str) -> list[Node]:
        return list(map(parse_syntax, self.laws[self.drawn[name]].outcomes[name]))

    def mentioned(self, nodes: Iterable[Node]) -> dict[str, None]:
        """The names in these formulas and, in turn, in the definitions and outcomes of those names."""
        found, pending = dict[str, None](), [(node, list[str]()) for node in nodes]
        for node, hidden in pending:  # it grows
            for name in (part.text for part in node.walk() if part.kind == "name"):
                if name in hidden or name in found:
                    continue
                found[name] = None
                if meaning := self.definitions.get(name):
                    pending.append((self.body(name), [n.text for p in meaning.parameters for n in leaves(p)]))
                elif name in self.drawn:
                    weights = map(parse_syntax, self.laws[self.drawn[name]].probabilities)
                    pending += [(part, []) for part in (*self.outcomes(name), *weights)]
        return found

    def body(self, name: str) -> Node:
        try:
            return self.definitions[name].body
        except ClaimError as error:
            raise ClaimError(f"in the definition of {name}: {error}") from None
