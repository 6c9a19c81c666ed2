"""Lay an expression out as mathematics, in the author's order. Every bracket is decided here.

A `Notation` says how one output language spells the pieces: see `latex` and `mathml`.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from typing import Protocol

from ..expr import CONNECTIVES, TRUE, Expr
from ..table import OPERATORS
from .customs import BREAK, CUSTOMS, LOOSE, Custom
from .symbols import Symbol, clashing, symbol
from .text import ATOM, NEGATION, NOT, POWER, PRODUCT, SIGNS, SUM, is_chain, precedence, to_text

_RELATIONS = {"<=": "≤", ">=": "≥", "==": "=", "!=": "≠", "in": "∈"}
_RELATIONS |= {"matrix<=": "⪯", "matrix>=": "⪰", "matrix<": "≺", "matrix>": "≻"}
_FENCES = {op: entry.notation for op, entry in OPERATORS.items() if entry.notation[0] in "|‖⌊⌈⟨"} | {
    "tuple": "()"
}
#: Binders that are written as a sign before their body.
_LARGE = ("limit", "seq_limit", "sum", "series", "prod", "min_over", "max_over")
_BINDERS = ("diff", "sup", "inf", *_LARGE)
_TALL = frozenset({"div", "piecewise", "integral", "binomial", *_BINDERS})


class Notation(Protocol):
    """Each method returns one piece of markup that can stand as an argument of the others."""

    def row(self, items: list[str]) -> str: ...
    def number(self, digits: str) -> str: ...
    def letter(self, letter: str, bold: bool = False) -> str: ...
    def word(self, word: str, bold: bool = False) -> str: ...
    def literal(self, name: str) -> str: ...
    def operator(self, sign: str) -> str: ...
    def prefix(self, sign: str) -> str: ...
    def text(self, words: str) -> str: ...
    def gap(self) -> str: ...
    def accent(self, base: str, accent: str) -> str: ...
    def scripts(self, base: str, below: str, above: str) -> str: ...
    def large(self, name: str, below: str, above: str) -> str: ...
    def fenced(self, fences: str, inside: str, tall: bool) -> str: ...
    def fraction(self, top: str, bottom: str) -> str: ...
    def binomial(self, top: str, bottom: str) -> str: ...
    def root(self, inside: str) -> str: ...
    def cases(self, rows: list[tuple[str, str]]) -> str:
        """Closed on the right too, or what follows would read as part of the middle row."""


def typeset(expr: Expr, notation: Notation, beside: Iterable[str] = ()) -> list[str]:
    """`expr` as pieces between which a line may end.

    No two variables look alike, among those of `expr` and those named in `beside`.
    """
    names = [*(node.value for node in expr.walk() if node.is_variable), *beside]
    items = Layout(notation, clashing(names), frozenset(symbol(name).base for name in names)).items(expr)
    return [notation.row(list(piece)) for is_item, piece in groupby(items, bool) if is_item]


@dataclass(frozen=True)
class Layout:
    notation: Notation
    as_typed: frozenset[str]
    letters: frozenset[str]  # those of the variables in view
    small: bool = False  # in an exponent or a bound, where a quotient is written with a slash

    def box(self, expr: Expr, level: int = LOOSE) -> str:
        return self.row(self.items(expr, level))

    def row(self, items: list[str]) -> str:
        return self.notation.row([item for item in items if item != BREAK])

    def script(self, expr: Expr) -> str:
        return self.smaller().box(expr)

    def smaller(self) -> Layout:
        return replace(self, small=True)

    def below(self, base: str, script: str) -> str:
        return self.notation.scripts(base, script, "")

    def custom(self, expr: Expr) -> Custom | None:
        found = CUSTOMS.get(expr.op)
        return found if found and found.letter not in self.letters else None

    def items(self, expr: Expr, level: int = LOOSE, followed: bool = False) -> list[str]:
        """In brackets if it binds less tightly than `level`, or would swallow what follows it."""
        if self.binding(expr) < level or (followed and _is_open_ended(expr)):
            return [self.fenced("()", expr)]
        return self.bare(expr)

    def binding(self, expr: Expr) -> int:
        if expr.op == "div":
            return PRODUCT if self.small else POWER
        if expr.op == "num" and "e" in expr.spelling.lower():
            return POWER if expr.spelling.lower().startswith("1e") else PRODUCT
        if custom := self.custom(expr):
            return custom.binding
        if expr.op in (*_BINDERS, "piecewise") or (_head(expr).is_variable and self.symbol(_head(expr)).mark):
            return POWER
        return precedence(expr)

    def listed(self, *parts: Expr | None) -> str:
        """With commas between. None stands for dots."""
        groups = ([self.notation.prefix("…")] if part is None else self.items(part) for part in parts)
        return self.row(_between([self.notation.prefix(",")], groups))

    def fenced(self, fences: str, *parts: Expr | None) -> str:
        is_tall = not self.small and any(part is not None and part.ops & _TALL for part in parts)
        return self.notation.fenced(fences, self.listed(*parts), is_tall)

    def bare(self, expr: Expr) -> list[str]:
        notation, op, args = self.notation, expr.op, expr.args
        if custom := self.custom(expr):
            return custom.write(self, expr)
        match op:
            case "num":
                return self.number(expr)
            case _ if expr.is_variable:
                return [self.variable(expr)]
            case "index":
                return [self.variable(args[0], indices=args[1:])]
            case "pi" | "oo":
                return [notation.letter("π" if op == "pi" else "∞")]
            case "add":
                return self.sum(args)
            case "neg":
                return [notation.prefix("−"), *self.items(args[0], PRODUCT)]
            case "mul" | "matmul":
                return self.product(args, PRODUCT if op == "matmul" else POWER)
            case "div" if self.small:
                top = self.items(args[0], PRODUCT, followed=True)
                return [*top, notation.prefix("/"), *self.items(args[1], POWER, followed=True)]
            case "div":
                return [notation.fraction(self.box(args[0]), self.box(args[1]))]
            case "pow" | "matpow":
                return [self.power(args[0], self.script(args[1]))]
            case "sqrt" | "matsqrt":
                return [notation.root(self.box(args[0]))]
            case "piecewise":
                return [self.cases(args)]
            case "apply":
                return [self.box(args[0]), self.fenced("()", *args[1:])]
            case "diff":
                return self.derivative(*args)
            case _ if op in _LARGE:
                return [self.large(expr), *self.items(args[0], PRODUCT)]
            case _ if op in SIGNS or op in CONNECTIVES:
                return self.formula(expr)
            case _ if op in _FENCES:
                return [self.fenced(_FENCES[op], *args)]
        if not args:
            return [notation.word(to_text(expr))]
        shown = args[:2] if expr.operator.roles == "bxb" and args[2] == TRUE else args
        name = expr.operator.notation
        return [notation.word(name) if name.isalnum() else notation.literal(name), self.fenced("()", *shown)]

    def formula(self, expr: Expr) -> list[str]:
        notation = self.notation
        if expr.op == "not":
            return [notation.prefix("¬"), *self.items(expr.args[0], SUM)]
        if expr.op not in SIGNS and not is_chain(expr):
            return _between([BREAK, notation.text(expr.op)], (self.items(arg, NOT) for arg in expr.args))
        links = expr.args if expr.op == "and" else (expr,)
        items = self.items(links[0].args[0])
        for link in links:
            items += [
                BREAK,
                notation.operator(_RELATIONS.get(link.op, link.op)),
                *self.items(link.args[1]),
            ]
        return items

    def sum(self, terms: tuple[Expr, ...]) -> list[str]:
        items = self.items(terms[0], NEGATION, followed=True)
        for count, term in enumerate(terms[1:], 2):
            if term.op == "mul" and not term.args[0].variables and (lead := _negated(term.args[0])):
                term = -term.with_args((lead, *term.args[1:]))
            sign, size = ("−", term.args[0]) if term.op == "neg" else ("+", term)
            items += [BREAK, self.notation.operator(sign), *self.items(size, PRODUCT, count < len(terms))]
        return items

    def product(self, factors: tuple[Expr, ...], level: int = POWER) -> list[str]:
        if len(factors) > 1 and factors[0].op == "num" and factors[0].value == 1:
            return self.product(factors[1:])
        items = self.items(factors[0], level, followed=True)
        for count, (before, factor) in enumerate(pairwise(factors), 2):
            if _starts_with_digit(factor) or (factor.op == "div" and before.op == "num"):
                items.append(self.notation.operator("⋅"))
            elif self.needs_room(before) or self.needs_room(factor):
                items.append(self.notation.gap())
            items += self.items(factor, POWER, count < len(factors))
        return items

    def needs_room(self, factor: Expr) -> bool:
        """Whether it would run into its neighbour, as a word does."""
        core = _head(factor.args[0] if factor.op in ("pow", "matpow", "transpose", "inv") else factor)
        if core.is_variable:
            return len(self.symbol(core).base) > 1
        return core.op not in ("num", "pi", "add", "neg", "mul", "div", *_FENCES)

    def power(self, base: Expr, exponent: str) -> str:
        if _head(base).is_variable and not self.symbol(_head(base)).mark:
            return self.variable(_head(base), exponent, base.args[1:] if base.op == "index" else ())
        return self.notation.scripts(self.box(base, ATOM), "", exponent)

    def number(self, expr: Expr) -> list[str]:
        notation = self.notation
        digits, _, exponent = to_text(expr).lower().replace("_", "").partition("e")
        if not exponent:
            return [notation.number(digits)]
        sign = [notation.prefix("−")] if int(exponent) < 0 else []
        above = notation.row([*sign, notation.number(str(abs(int(exponent))))])
        scale = notation.scripts(notation.number("10"), "", above)
        return [scale] if digits == "1" else [notation.number(digits), notation.operator("×"), scale]

    def symbol(self, variable: Expr) -> Symbol:
        name = variable.value
        return Symbol(name, literal=True) if name in self.as_typed else symbol(name)

    def variable(self, variable: Expr, exponent: str = "", indices: tuple[Expr, ...] = ()) -> str:
        notation, sign = self.notation, self.symbol(variable)
        base = notation.literal(sign.base) if sign.literal else self.part(sign.base, variable.op == "vec")
        base = notation.accent(base, sign.accent) if sign.accent else base
        below = _between(
            [notation.prefix(",")],
            ([part] for part in (*map(self.part, sign.subscripts), *map(self.script, indices))),
        )
        above = notation.prefix(sign.mark) if sign.mark else exponent
        return notation.scripts(base, notation.row(below) if below else "", above) if below or above else base

    def part(self, text: str, bold: bool = False) -> str:
        if text.isdigit():
            return self.notation.number(text)
        return self.notation.letter(text, bold) if len(text) == 1 else self.notation.word(text, bold)

    def cases(self, args: tuple[Expr, ...]) -> str:
        text = self.notation.text
        tests = [self.row([text("else if" if n else "if"), self.box(c)]) for n, c in enumerate(args[1::2])]
        return self.notation.cases(
            list(zip(map(self.box, args[::2]), [*tests, text("otherwise")], strict=True))
        )

    def derivative(self, body: Expr, bound: Expr, point: Expr) -> list[str]:
        notation, d = self.notation, self.notation.word("d")
        items = [notation.fraction(d, notation.row([d, self.variable(bound)])), *self.items(body, POWER)]
        if point == bound:
            return items
        where = notation.row([self.variable(bound), notation.operator("="), self.script(point)])
        return [notation.scripts(notation.fenced("[]", self.row(items), True), where, "")]

    def large(self, expr: Expr) -> str:
        """The sign of a sum or a limit, with its range."""
        notation, (_, bound, start, *end) = self.notation, expr.args
        point = self.script(start)
        if expr.value:
            side = notation.prefix("−" if expr.value == "-" else "+")
            point = notation.scripts(self.smaller().box(start, ATOM), "", side)
        below = notation.row([self.variable(bound), notation.operator("=" if end else "→"), point])
        return notation.large(expr.operator.notation, below, self.script(end[0]) if end else "")


def _between(separator: list[str], groups: Iterable[list[str]]) -> list[str]:
    return [item for group in groups for item in (*separator, *group)][len(separator) :]


def _head(expr: Expr) -> Expr:
    return expr.args[0] if expr.op == "index" else expr


def _is_open_ended(expr: Expr) -> bool:
    """Whether it ends in a sum, limit or derivative, whose body could be read as going on."""
    return expr.op in _BINDERS or (expr.op in ("neg", "mul", "matmul") and _is_open_ended(expr.args[-1]))


def _negated(factor: Expr) -> Expr | None:
    """1/10 for -1/10, so that a sum shows its sign once."""
    if factor.op == "div" and factor.args[0].op == "neg":
        return factor.with_args((factor.args[0].args[0], factor.args[1]))
    return factor.args[0] if factor.op == "neg" else None


def _starts_with_digit(factor: Expr) -> bool:
    return (factor.args[0] if factor.op == "pow" else factor).op == "num"
