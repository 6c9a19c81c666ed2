"""Formulas in the claim language as terms, so that they can stand beside formulas in LaTeX."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from ..syntax.node import Node
from ..syntax.parser import parse_syntax
from ..table import OPERATORS
from .terms import Term, applied, call, name, number

#: The place of the function among the arguments of each call that takes one.
TAKES_FUNCTION = dict.fromkeys(
    [
        "grad",
        "prox",
        "smooth",
        "convex",
        "strongly_convex",
        "lipschitz",
        "differentiable",
        "continuous",
        "increasing",
        "decreasing",
    ],
    0,
) | {"subgradient": 1}


def built_in() -> set[str]:
    return {operator.written for operator in OPERATORS.values() if "(" in operator.usage} | {"ln"}


def described(function: str, *args: Term) -> Term:
    """A call, in which a bare name stands for a function if the call takes one there."""
    at = TAKES_FUNCTION.get(function)
    return call(
        function, *(replace(a, takes=1) if i == at and a.kind == "name" else a for i, a in enumerate(args))
    )


def read_plain(text: str, functions: Collection[str] = ()) -> Term:
    """Raises ClaimError."""
    known = built_in() - set(functions)

    def convert(node: Node) -> Term:
        parts = node.parts
        match node.kind:
            case "number":
                return number(node.text)
            case "name":
                return call(node.text) if node.text in ("pi", "oo") else name(node.text)
            case "side":
                return call(f'"{node.text}"')
            case "tuple":
                return call("", *map(convert, parts))
            case "index":
                return name(parts[0].text, *map(convert, parts[1:]))
            case "call" if node.head in ("forall", "exists") and len(parts) == 3 and parts[2].kind == "tuple":
                body = convert(parts[1])
                for variable in reversed(parts[2].parts):
                    body = call(node.head, body, convert(variable))
                return body
            case "call" if node.head in known:
                return described(node.head, *map(convert, parts[1:]))
            case "call":
                return applied(*map(convert, parts))
        arithmetic = node.text in ("add", "neg", "mul", "div", "pow")
        return (
            Term(node.text, args=tuple(map(convert, parts)))
            if arithmetic
            else call(node.text, *map(convert, parts))
        )

    return convert(parse_syntax(text))
