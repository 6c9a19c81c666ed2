"""An operator written in terms of others, as its entry has it."""

from __future__ import annotations

import re
from functools import lru_cache

from ..domain import is_total
from ..expr import Expr, finite, variable
from ..operators.matrices import size
from ..sorts import Sort
from ..syntax import parse_syntax
from ..table import OPERATORS
from .notation import Notation
from .terms import Reader


def meaning(node: Expr) -> Expr | None:
    """An expression with the same value and domain, if the operator has a meaning and one can be had."""
    if not node.operator.meaning:
        return None
    parameters, body = _template(node.op, tuple(arg.sort.widened for arg in node.args))
    roles = (role for _, role in node.roles())
    for x, arg, role in zip(parameters, node.args, roles, strict=True):
        if role == "s" and not (is_total(arg) or x in body.subterms):
            return None
    return body.substitute(dict(zip(parameters, map(finite, node.args), strict=True)))


def composed(node: Expr) -> Expr:
    """The meaning of a function of numbers that is written in terms of others."""
    found = meaning(node)
    assert found is not None  # its arguments are all strict there too
    return found


def unfolded(expr: Expr, op: str) -> Expr:
    """With each occurrence of the operator replaced by its meaning, under binders too."""
    if op not in expr.ops:
        return expr
    expr = expr.with_args(unfolded(arg, op) for arg in expr.args)
    return (expr.op == op and meaning(expr)) or expr


@lru_cache(maxsize=512)
def _template(op: str, sorts: tuple[Sort, ...]) -> tuple[list[Expr], Expr]:
    operator = OPERATORS[op]
    written = re.findall(r"\w+", operator.usage.partition("(")[2])
    parameters = [variable(f"#{n}", sort, random=operator.role(n) == "w") for n, sort in enumerate(sorts)]
    names = dict(zip(written, parameters, strict=True))
    for sort in reversed(sorts):
        if sort.spaces:
            names |= {"d": size(sort.spaces[-1]), "y": variable("y", Sort("vector", sort.spaces[-1:]))}
    for sort in (sort for sort in sorts if sort.kind == "map"):
        names |= {name: variable(name, sort.parts[0]) for name in "yz"}
    return parameters, Reader(names, Notation({}), stored=True).read(parse_syntax(operator.meaning))
