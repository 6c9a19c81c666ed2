"""Print an expression as text that parses back to the same tree."""

from __future__ import annotations

from decimal import Decimal
from itertools import pairwise

from .expr import RELATIONS, Expr

OR, AND, NOT, RELATION, SUM, NEGATION, PRODUCT, POWER, ATOM = range(9)
_LEVELS = {
    "or": OR,
    "and": AND,
    "not": NOT,
    "add": SUM,
    "neg": NEGATION,
    "mul": PRODUCT,
    "div": PRODUCT,
    "pow": POWER,
    **dict.fromkeys(RELATIONS, RELATION),
}


def is_chain(expr: Expr) -> bool:
    """Whether it is a conjunction that reads as one line, such as 0 < x <= 1."""
    links = expr.args
    return (
        expr.op == "and"
        and all(link.op in RELATIONS for link in links)
        and all(a.args[1] == b.args[0] for a, b in pairwise(links))
    )


def precedence(expr: Expr) -> int:
    return RELATION if is_chain(expr) else _LEVELS.get(expr.op, ATOM)


def to_text(expr: Expr, level: int = OR) -> str:
    """The text, in brackets if it binds less tightly than `level`."""
    text = _bare(expr)
    return f"({text})" if precedence(expr) < level else text


def _bare(expr: Expr) -> str:
    op, args = expr.op, expr.args
    match op:
        case "num":
            return expr.spelling or f"{Decimal(expr.value.numerator):f}"
        case "var" | "int" | "vec":
            return str(expr.value)
        case "pi" | "oo":
            return op
        case "add":
            return to_text(args[0], NEGATION) + "".join(map(_later_term, args[1:]))
        case "neg":
            return "-" + to_text(args[0], PRODUCT)
        case "mul":
            first = to_text(args[0], PRODUCT if args[0].op == "div" else POWER)
            return "*".join([first, *(to_text(arg, POWER) for arg in args[1:])])
        case "div":
            return f"{to_text(args[0], PRODUCT)}/{to_text(args[1], POWER)}"
        case "pow":
            return f"{to_text(args[0], ATOM)}**{to_text(args[1], ATOM)}"
        case "not":
            return f"not {to_text(args[0], SUM)}"
        case "and" if is_chain(expr):
            return to_text(args[0].args[0]) + "".join(f" {link.op} {link.args[1]}" for link in args)
        case "and" | "or":
            return f" {op} ".join(to_text(arg, NOT) for arg in args)
        case _ if op in RELATIONS:
            return f"{args[0]} {op} {args[1]}"
    return _call(expr)


def _later_term(term: Expr) -> str:
    return f" - {to_text(term.args[0], PRODUCT)}" if term.op == "neg" else f" + {to_text(term, PRODUCT)}"


def _call(expr: Expr) -> str:
    name, parts = expr.op, [to_text(arg) for arg in expr.args]
    if name == "piecewise":
        parts = [*(f"({a}, {b})" for a, b in zip(parts[::2], parts[1::2], strict=False)), parts[-1]]
    elif name == "diff":
        name, parts = ("diff", parts[:2]) if expr.args[1] == expr.args[2] else ("diff_at", parts)
    elif name == "limit" and expr.value:
        parts.append(f'"{expr.value}"')
    return f"{name}({', '.join(parts)})"
