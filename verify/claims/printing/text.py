"""Print an expression as text in the claim language."""

from __future__ import annotations

from collections.abc import Collection
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from ..expr import RELATIONS, TRUE, Expr
from ..sorts import MAIN

OR, AND, NOT, RELATION, SUM, NEGATION, PRODUCT, POWER, ATOM = range(9)
#: How each relation is written.
SIGNS = {op: op for op in (*RELATIONS, "in")} | {f"matrix{op}": op for op in RELATIONS}
_LEVELS = {
    "or": OR,
    "and": AND,
    "not": NOT,
    "add": SUM,
    "neg": NEGATION,
    **dict.fromkeys(("mul", "div", "matmul"), PRODUCT),
    **dict.fromkeys(("pow", "matpow"), POWER),
    **dict.fromkeys(SIGNS, RELATION),
}


def is_chain(expr: Expr) -> bool:
    """Whether it is a conjunction that reads as one line, such as 0 < x <= 1."""
    links = expr.args
    return (
        expr.op == "and"
        and all(link.op in SIGNS and link.op != "in" for link in links)
        and all(a.args[1] == b.args[0] for a, b in pairwise(links))
    )


def precedence(expr: Expr) -> int:
    return RELATION if is_chain(expr) else _LEVELS.get(expr.op, ATOM)


def to_text(expr: Expr, level: int = OR) -> str:
    """The text for a reader, in brackets if it binds less tightly than `level`.

    A variable that stands for a term, and is named `{f(x)}` after it, is shown as that term.
    """
    return _Printer(None).text(expr, level)


def to_stored(expr: Expr, known: Collection[Expr]) -> str:
    """Text that `parse_stored` reads back to the same tree. It gives each sort that `known` does not."""
    return _Printer({v.value: v for v in known}).text(expr)


class _Printer(NamedTuple):
    known: dict[str, Expr] | None

    def text(self, expr: Expr, level: int = OR) -> str:
        text = self.bare(expr)
        return f"({text})" if precedence(expr) < level else text

    def bare(self, expr: Expr) -> str:
        op, args, text = expr.op, expr.args, self.text
        match op:
            case _ if not args:
                return self.leaf(expr)
            case "add":
                return text(args[0], NEGATION) + "".join(map(self.later_term, args[1:]))
            case "neg":
                return "-" + text(args[0], PRODUCT)
            case "mul" | "matmul":
                first = text(args[0], PRODUCT if op == "matmul" or args[0].op == "div" else POWER)
                return "*".join([first, *(text(arg, POWER) for arg in args[1:])])
            case "div":
                return f"{text(args[0], PRODUCT)}/{text(args[1], POWER)}"
            case "pow" | "matpow":
                return f"{text(args[0], ATOM)}**{text(args[1], ATOM)}"
            case "not":
                return f"not {text(args[0], SUM)}"
            case "and" if is_chain(expr):
                return text(args[0].args[0]) + "".join(f" {SIGNS[a.op]} {text(a.args[1])}" for a in args)
            case "and" | "or":
                return f" {op} ".join(text(arg, NOT) for arg in args)
            case "index":
                return f"{text(args[0])}[{', '.join(map(text, args[1:]))}]"
            case "apply":
                return f"{text(args[0])}({', '.join(map(text, args[1:]))})"
            case "tuple":
                return f"({', '.join(map(text, args))})"
            case _ if op in SIGNS:
                return f"{text(args[0])} {SIGNS[op]} {text(args[1])}"
        return self.call(expr)

    def leaf(self, expr: Expr) -> str:
        stored = self.known is not None
        match expr.op:
            case "num":
                return expr.spelling or f"{Decimal(expr.value.numerator):f}"
            case "dim":
                named = expr.spelling or (expr.value if expr.value != MAIN else "")
                return named if named and not stored else f"dim({expr.value})"
            case "zero" | "identity":
                return f"{int(expr.op != 'zero')}:{expr.sort}" if stored else "0I"[expr.op != "zero"]
            case _ if not expr.is_variable:
                return expr.op
        if self.known is None:
            return str(expr.value).strip("{}")
        is_plain = self.known[expr.value] == expr if expr.value in self.known else expr.op == "var"
        return str(expr.value) if is_plain else f"({_with_sort(expr)})"

    def later_term(self, term: Expr) -> str:
        sign, size = ("-", term.args[0]) if term.op == "neg" else ("+", term)
        return f" {sign} {self.text(size, PRODUCT)}"

    def call(self, expr: Expr) -> str:
        name, inner = expr.operator.written, self
        if expr.is_binder and self.known is not None:
            inner = _Printer(self.known | {expr.args[1].value: expr.args[1]})
        parts = [(self if role == "s" else inner).text(arg) for arg, role in expr.roles()]
        if name == "diff" and expr.args[1] == expr.args[2]:
            return f"diff({parts[0]}, {parts[2]})"
        if expr.is_binder and self.known is not None and name not in ("sum", "prod", "vector"):
            parts[1] = _with_sort(expr.args[1])
        if name == "piecewise":
            parts = [*(f"({a}, {b})" for a, b in zip(parts[::2], parts[1::2], strict=False)), parts[-1]]
        elif name == "limit" and expr.value:
            parts.append(f'"{expr.value}"')
        elif (expr.operator.roles == "bxb" and expr.args[2] == TRUE) or (name == "vector" and inner is self):
            parts.pop()
        return f"{'diff_at' if name == 'diff' else name}({', '.join(parts)})"


def _with_sort(v: Expr) -> str:
    return f"{v.value}:random({v.sort})" if v.is_random else f"{v.value}:{v.sort}"
