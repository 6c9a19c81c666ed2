"""The syntax tree that every front end produces."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..errors import ClaimError, PlacedError, error_at


class Node(NamedTuple):
    """A piece of a formula as it was written, and its place in the `source`.

    | `kind` | `text` | `parts` |
    | number, name | its spelling | |
    | side | + or - | |
    | call, index | | what is applied or indexed, and then the arguments |
    | tuple | | the entries |
    | operator | add, neg, mul, div, pow, a relation, in, and, or, not | the arguments |
    | sort | | a leaf, and its sort written as a call; only in stored proofs |
    """

    kind: str
    text: str
    parts: tuple[Node, ...] = ()
    source: str = ""
    position: int = 0

    def error(self, cause: str) -> ClaimError:
        return error_at(self.source, self.position, cause) if self.source else PlacedError(cause)

    def walk(self) -> Iterator[Node]:
        """Every node once, though a chain of comparisons shares its middle terms."""
        seen, pending = set[int](), [self]
        while pending:
            if id(node := pending.pop()) not in seen:
                seen.add(id(node))
                pending += reversed(node.parts)
                yield node

    @property
    def head(self) -> str:
        """The name that a call applies, or else ""."""
        return self.parts[0].text if self.kind == "call" and self.parts[0].kind == "name" else ""
