"""What a rule is.

A rule takes a goal and arguments, and returns subgoals that together imply the goal, or raises Rejected.
Goals mean what claims mean: wherever the hypotheses are defined and true, the conclusion is defined and true.
"""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, get_args, get_origin, get_type_hints

from verify.claims import Claim, Expr
from verify.claims.expr import finite
from verify.claims.sorts import is_infinite

from ..algebra import Algebra
from ..errors import Rejected

Formula = Annotated[Expr, lambda e: e.is_formula]
Term = Annotated[Expr, lambda e: not (e.is_formula or is_infinite(e))]
Scalar = Annotated[Expr, lambda e: not (e.is_formula or e.is_vector or is_infinite(e))]
Point = Annotated[Expr, lambda e: not (e.is_formula or e.is_vector)]
Variable = Annotated[Expr, lambda e: e.op in ("var", "int")]


@dataclass(frozen=True)
class Rule:
    """`says` is the step in words, with the arguments' names in braces; empty for mere bookkeeping."""

    function: Callable[..., list[Claim]]
    says: str
    trusts: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def parameters(self) -> dict[str, Any]:
        """The types of the arguments that a proof stores."""
        hints = get_type_hints(self.function, include_extras=True)
        return {name: kind for name, kind in hints.items() if name not in ("goal", "budget", "return")}


def rule(says: str, *trusts: str) -> Callable[[Callable[..., list[Claim]]], Rule]:
    return lambda function: Rule(function, says, trusts)


def conform(value: Any, kind: Any, read: Callable[[str], Expr] | None = None) -> Any:
    """`value` if it has this type, with lists as tuples and, given `read`, text as expressions."""
    origin, details = get_origin(kind), get_args(kind)
    if origin is Annotated:
        value = read(value) if read and isinstance(value, str) else value
        if isinstance(value, Expr) and details[1](value):
            return value
    elif origin is tuple and isinstance(value, list | tuple):
        kinds = details[:1] * len(value) if details[-1] is ... else details
        if len(kinds) == len(value):
            return tuple(conform(entry, k, read) for entry, k in zip(value, kinds, strict=True))
    elif type(value) is kind:
        return value
    raise Rejected(f"{reprlib.repr(value)} is the wrong kind of argument for the rule")


def defined(goal: Claim, *exprs: Expr, expand: bool = True) -> Algebra:
    """The algebra of the goal's hypotheses, in which `exprs` have been checked to be defined."""
    algebra = Algebra.of(goal.given, exprs, expand=expand)
    for expr in exprs:
        algebra.require_defined(expr)
    return algebra


def as_gap(show: Expr) -> tuple[Expr, bool]:
    """(f, strict) such that the inequality says f > 0, or f >= 0."""
    extended = any(is_infinite(side) or side.op == "limit" for side in show.args)
    if show.op not in ("<", "<=", ">", ">=") or extended:
        raise Rejected("the conclusion is not an inequality between real terms")
    larger, smaller = show.args if show.op[0] == ">" else reversed(show.args)
    return larger - smaller, len(show.op) == 1


def rewritten(goal: Claim, old: Expr, new: Expr) -> Claim:
    """The goal with `new` for `old`, in hypotheses and conclusion."""
    new = finite(new)
    if old.is_variable:
        return goal.substitute({old: new})
    return Claim(tuple(formula.replace(old, new) for formula in goal.given), goal.show.replace(old, new))
