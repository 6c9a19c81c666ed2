"""Small readings and builders of terms and formulas, which the searches and all theories share."""

from __future__ import annotations

from verify.claims import Claim, Expr
from verify.claims.expr import call

ORDERS = ("<", "<=", ">", ">=")
UNIVERSAL, EXISTENTIAL = ("forall", "forall_in"), ("exists", "exists_in")


def is_elementary(expr: Expr) -> bool:
    return Claim((), expr).is_elementary


def small_and_large(relation: Expr) -> tuple[Expr, ...]:
    """The sides of an inequality, the smaller first. Those of an equation stay in their order."""
    return relation.args[::-1] if relation.op[0] == ">" else relation.args


def signed_summands(term: Expr) -> list[Expr]:
    """Terms that add up to it, with nothing multiplied out."""
    if term.op == "neg":
        return [-part for part in signed_summands(term.args[0])]
    return [part for arg in term.args for part in signed_summands(arg)] if term.op == "add" else [term]


def maps_in(expr: Expr) -> set[Expr]:
    """Its sequences and functions."""
    return {v for v in expr.variables if v.sort.kind == "map"}


def square(term: Expr) -> Expr:
    """Of a number, or of the norm of anything else."""
    return (term if term.is_scalar else call("norm", term)) ** 2


def inner_product(u: Expr, v: Expr) -> Expr:
    """Of two vectors, or of two numbers."""
    return call("dot" if u.is_vector else "mul", u, v)


def linked_variables(start: Expr, formulas: list[Expr]) -> set[Expr]:
    """Those of `start`, and of each formula that shares one with it, directly or through the others."""
    reached, count = {*start.variables}, 0
    while len(reached) > count:
        count = len(reached)
        reached.update([v for f in formulas if not reached.isdisjoint(f.variables) for v in f.variables])
    return reached
