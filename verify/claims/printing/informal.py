"""Read the mathematics in a report, to typeset it. The result has no sorts, and is never a claim."""

from __future__ import annotations

from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction

from ..errors import ClaimError
from ..expr import INFINITY, PI, TRUE, Expr, variable
from ..reading.nodes import binding, functions, spellings
from ..sorts import patterns
from ..syntax import Node, parse_syntax


def parse_informal(text: str, vectors: Collection[str] = (), own: Collection[str] = ()) -> Expr:
    """The tree as it is written. `vectors` are set in bold, and `own` names hide the language's functions."""

    def read(node: Node) -> Expr:
        if node.kind == "number":
            return Expr("num", (), Fraction(Decimal(node.text)), node.text)
        if node.kind == "name":
            name = node.text
            return {"pi": PI, "oo": INFINITY}.get(name) or variable(name, "vec" if name in vectors else "var")
        if node.kind == "side":
            raise node.error("a side can only be the last argument of a limit")
        if node.head in functions() and node.head not in own:
            return call(node.head, list(node.parts[1:]))
        op = {"call": "apply", "operator": node.text}.get(node.kind, node.kind)
        return Expr(op, tuple(map(read, node.parts)))

    def call(name: str, parts: list[Node]) -> Expr:
        side = parts.pop().text if parts[-1].kind == "side" else None
        if name == "piecewise":
            parts = [
                *(p for pair in parts[:-1] for p in (pair.parts if pair.kind == "tuple" else [pair])),
                parts[-1],
            ]
        args = list(map(read, parts))
        is_guarded = binding(name, len(args)) == "z" and name not in ("limit", "fun")
        args += args[1:2] if name == "diff" else [TRUE] * (is_guarded and len(args) == 2)
        for operator in spellings()["diff" if name == "diff_at" else name]:
            if callable(operator.sorts):
                fits = name != "piecewise" or len(args) % 2 == 1
            else:
                fits = any(patterns(signature, len(args)) for signature in operator.sorts)
            if fits:
                return Expr(operator.name, tuple(args), side)
        raise ClaimError(f"write {functions()[name]}")

    return read(parse_syntax(text))
