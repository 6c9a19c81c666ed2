"""The sorts that a stored proof writes after a colon, as in `y:vector` and `a:map(integer, real)`."""

from __future__ import annotations

from ..errors import ClaimError
from ..expr import Expr, variable
from ..sorts import INTEGER, MATRIX, REAL, SET, VECTOR, Sort
from ..syntax import Node

_PLAIN = {sort.kind: sort for sort in (REAL, INTEGER, VECTOR, MATRIX, SET)}


def sort_of(node: Node) -> Sort:
    details = node.parts[1:]
    if node.kind == "name" and node.text in _PLAIN:
        return _PLAIN[node.text]
    if node.head == "map" and len(details) == 2 and sort_of(details[0]).is_linear:
        return Sort("map", (), tuple(map(sort_of, details)))
    fits = node.head in _PLAIN and len(details) == len(_PLAIN[node.head].spaces)
    if not fits or any(part.kind != "name" for part in details):
        raise ClaimError("this is not a sort")
    return Sort(node.head, tuple(part.text for part in details))


def annotated(leaf: Node, annotation: Node) -> Expr:
    """A variable, or a zero written 0, or an identity matrix written 1."""
    is_random = annotation.head == "random" and len(annotation.parts) == 2
    sort = sort_of(annotation.parts[1] if is_random else annotation)
    if leaf.kind == "name":
        return variable(leaf.text, sort, random=is_random)
    if leaf.text == "0" and sort.kind in ("vector", "matrix"):
        return Expr("zero", declared=sort)
    if leaf.text == "1" and sort.kind == "matrix" and len(set(sort.spaces)) == 1:
        return Expr("identity", declared=sort)
    raise ClaimError("only a name, a zero or an identity has its sort written after it")
