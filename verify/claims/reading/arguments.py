"""The arguments of a definition. Its body is read with stand-ins, so that its binders capture nothing."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from ..errors import ClaimError
from ..expr import Expr, variable
from ..sorts import INTEGER
from ..syntax import Node
from .nodes import settled
from .notation import Definition
from .tuples import tuple_of


def stand_ins(definition: Definition, args: Sequence[Expr]) -> tuple[dict[str, Expr], dict[Expr, Expr]]:
    """A stand-in of its argument's sort for each parameter, and the value of each variable in those."""
    local: dict[str, Expr] = {}
    values: dict[Expr, Expr] = {}

    def like(value: Expr) -> Expr:
        if value.op == "tuple":
            return tuple_of(map(like, value.args))
        value = settled(value)
        x = variable(f"#{len(values)}", INTEGER if value.is_integer else value.sort, random=value.is_random)
        values[x] = value
        return x

    def bind(parameters: Sequence[Node], given: Sequence[Expr]) -> None:
        if len(parameters) != len(given):
            raise ClaimError(f"the arguments do not fit {definition.head}")
        for parameter, value in zip(parameters, given, strict=True):
            if parameter.kind == "name":
                local[parameter.text] = like(value)
            else:
                bind(parameter.parts, value.args if value.op == "tuple" else ())

    bind(definition.parameters, args)
    return local, values


def require_plain_expansion(name: str, body: Expr, values: Mapping[Expr, Expr]) -> None:
    """Raise where the author may have meant one of the definition's binders to reach into an argument."""
    if not values:
        return
    for node in dict.fromkeys(n for n in body.walk() if n.is_binder or n.is_probabilistic):
        inside = [values[v] for v in node.args[0].variables if v in values]
        others = [v for v in node.args[0].variables if v not in values]
        if node.is_probabilistic and any(v.is_random for v in others) and any(t.is_random for t in inside):
            raise ClaimError(
                f"{name} averages over {next(v for v in others if v.is_random)}, and its argument is random "
                "too: write the mean out here, or list a function for it in 'functions'"
            )
        x = node.args[1] if node.is_binder else None
        reaches = x and any(v.value == x.value for term in inside for v in term.variables)
        if reaches and (x not in others or (node.op == "diff" and node.args[2] == x)):
            raise ClaimError(
                f"{name} binds a variable {x} of its own, which is not the {x} of this argument: "
                f"write {node.operator.written}(...) out here, or rename one"
            )
