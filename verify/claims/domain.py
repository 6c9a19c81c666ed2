"""Where an expression is defined, as explicit formulas."""

from __future__ import annotations

from functools import lru_cache

from .expr import RELATIONS, Expr, call, compare

#: The operators of elementary claims that are not defined wherever their strict arguments are.
OPAQUE = frozenset({"piecewise", "diff", "limit", "sum"})


def conditions(expr: Expr) -> list[Expr]:
    """Formulas that all hold exactly where `expr` is defined. Each is defined once the earlier ones hold."""
    found = (c for node in expr.subterms for c in (*_finiteness(node), *own_conditions(node)))
    return list(dict.fromkeys(found))


def _finiteness(node: Expr) -> list[Expr]:
    args = () if node.op in RELATIONS else node.evaluated_args
    return [compare(arg, "==", arg) for arg in args if arg.may_be_infinite]


@lru_cache(maxsize=20_000)
def own_conditions(node: Expr) -> list[Expr]:
    """What `node` needs once its strict arguments are defined. An opaque node needs `node == node`."""
    found = None if node.op in OPAQUE else explicit_conditions(node)
    return [call("==", node, node)] if found is None else found


@lru_cache(maxsize=20_000)
def explicit_conditions(node: Expr) -> list[Expr] | None:
    """The same in terms of its arguments, even for a sum or a `piecewise`. None if there are no such."""
    if node.rational is not None:
        return []
    domain = node.operator.domain
    return None if domain is None else domain(*node.args)


@lru_cache(maxsize=20_000)
def is_total(expr: Expr) -> bool:
    """Whether its form alone makes it defined everywhere, and finite."""
    return all(explicit_conditions(node) == [] for node in expr.subterms)


def defined(expr: Expr) -> list[Expr]:
    """The formula which says that `expr` is defined and finite, unless it always is."""
    return [] if is_total(expr) else [call("defined", expr)]


def holds(formula: Expr) -> Expr:
    """A formula that is always defined, and is true where this one is defined and true."""
    for is_defined in defined(formula):
        return call("and", is_defined, call("implies", is_defined, formula))
    return formula
