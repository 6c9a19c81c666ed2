"""The signs that papers use for the operators of each theory. Any other is typeset as `name(arguments)`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from ..expr import TRUE, Expr
from .text import ATOM, NOT, OR, POWER, PRODUCT, RELATION

if TYPE_CHECKING:
    from .layout import Layout

#: How tightly a quantifier or an implication binds.
LOOSE = OR - 1
#: Stands among a row's items where a line may end.
BREAK = ""

_Writer = Callable[["Layout", Expr], list[str]]


class Custom(NamedTuple):
    write: _Writer
    binding: int = ATOM
    #: A letter in the sign. Where a variable looks like it, the operator keeps its name.
    letter: str = ""


def _applied(page: Layout, head: str, *args: Expr, fences: str = "()") -> list[str]:
    return [head, page.fenced(fences, *args)]


def _function(letter: str) -> Custom:
    return Custom(lambda page, expr: _applied(page, page.notation.letter(letter), *expr.args), letter=letter)


def _eigenvalue(page: Layout, expr: Expr) -> list[str]:
    which = page.notation.word(expr.op.removeprefix("eig"))
    return _applied(page, page.below(page.notation.letter("λ"), which), *expr.args)


def _mean(page: Layout, expr: Expr) -> list[str]:
    head, (body, *time) = page.notation.letter("𝔼"), expr.args
    return _applied(page, page.below(head, page.script(time[0])) if time else head, body, fences="[]")


def _indicator(page: Layout, expr: Expr) -> list[str]:
    return _applied(page, page.notation.word("1", bold=True), *expr.args, fences="[]")


def _law(name: str, fences: str = "()") -> Custom:
    def write(page: Layout, expr: Expr) -> list[str]:
        value, *parameters = expr.args
        if expr.op == "normal":
            parameters[1] = Expr("pow", (parameters[1], Expr("num", (), 2)))
        head = page.notation.letter(name) if len(name) == 1 else page.notation.word(name)
        return [
            *page.items(value),
            page.notation.operator("∼"),
            *_applied(page, head, *parameters, fences=fences),
        ]

    return Custom(write, RELATION)


def _gradient(page: Layout, expr: Expr) -> list[str]:
    function, point = expr.args
    return [page.notation.prefix("∇"), *_applied(page, page.box(function, POWER), point)]


def _subgradient(page: Layout, expr: Expr) -> list[str]:
    slope, function, point = expr.args
    signs = [page.notation.operator("∈"), page.notation.prefix("∂")]
    return [*page.items(slope), *signs, *_applied(page, page.box(function, POWER), point)]


def _prox(page: Layout, expr: Expr) -> list[str]:
    function, point, step = expr.args
    scaled = page.row([*page.smaller().items(step, POWER), page.smaller().box(function, POWER)])
    return _applied(page, page.below(page.notation.word("prox"), scaled), point)


def _projection(page: Layout, expr: Expr) -> list[str]:
    return _applied(page, page.below(page.notation.letter("Π"), page.script(expr.args[0])), expr.args[1])


def _anonymous(page: Layout, expr: Expr) -> list[str]:
    return [page.box(expr.args[1]), page.notation.operator("↦"), *page.items(expr.args[0])]


def _transposed(page: Layout, expr: Expr) -> list[str]:
    return [page.power(expr.args[-1], page.notation.prefix("⊤"))]


def _outer(page: Layout, expr: Expr) -> list[str]:
    return [*page.items(expr.args[0], POWER, followed=True), *_transposed(page, expr)]


def _inverse(page: Layout, expr: Expr) -> list[str]:
    return [page.power(expr.args[0], page.row([page.notation.prefix("−"), page.notation.number("1")]))]


def _norm(kind: str) -> Custom:
    def write(page: Layout, expr: Expr) -> list[str]:
        mark = page.notation.word(kind) if kind.isalpha() else page.part(kind)
        return [page.below(page.fenced("‖‖", *expr.args), mark)]

    return Custom(write)


def _entry(page: Layout, expr: Expr) -> list[str]:
    return [page.below(page.fenced("[]", expr.args[0]), page.smaller().listed(*expr.args[1:]))]


def _definite(sign: str) -> Custom:
    def write(page: Layout, expr: Expr) -> list[str]:
        return [*page.items(expr.args[0]), page.notation.operator(sign), page.notation.number("0")]

    return Custom(write, RELATION)


def _factorial(page: Layout, expr: Expr) -> list[str]:
    return [*page.items(expr.args[0], ATOM), page.notation.prefix("!")]


def _binomial(page: Layout, expr: Expr) -> list[str]:
    return [page.notation.binomial(*map(page.box, expr.args))]


def _integral(page: Layout, expr: Expr) -> list[str]:
    notation, (body, bound, start, end) = page.notation, expr.args
    sign = notation.large("∫", page.script(start), page.script(end))
    return [
        sign,
        *page.items(body, PRODUCT, followed=True),
        notation.gap(),
        notation.word("d"),
        page.box(bound),
    ]


def _supremum(page: Layout, expr: Expr) -> list[str]:
    body, bound, guard = expr.args
    where = [page.notation.operator(":"), page.script(guard)] if guard != TRUE else []
    return [page.notation.large(expr.op, page.row([page.box(bound), *where]), ""), *page.items(body, PRODUCT)]


def _quantified(page: Layout, expr: Expr) -> list[str]:
    notation, (body, bound, *limits) = page.notation, expr.args
    items = [notation.prefix("∀" if expr.op.startswith("forall") else "∃"), page.box(bound)]
    while limits == [TRUE] and body.op == expr.op:
        body, bound, *limits = body.args
        items += [notation.prefix(","), page.box(bound)]
    if len(limits) == 2:
        first, last = limits
        parts = [*([first] if first.op != "neg" or first.args[0].op != "oo" else []), None]
        parts += [last] if last.op != "oo" else []
        inside = notation.letter("ℤ") if parts == [None] else page.fenced("{}", *parts)
        items += [notation.operator("∈"), inside]
    elif limits != [TRUE]:
        items += [notation.text("with"), *page.items(limits[0], OR)]
    return [*items, notation.operator(":"), BREAK, *page.items(body)]


def _implication(page: Layout, expr: Expr) -> list[str]:
    premise, conclusion = (page.items(arg, OR if arg.op in ("and", "or") else NOT) for arg in expr.args)
    return [*premise, BREAK, page.notation.operator("⟹"), *conclusion]


CUSTOMS: dict[str, Custom] = {
    **dict.fromkeys(("forall", "exists", "forall_in", "exists_in"), Custom(_quantified, LOOSE)),
    "implies": Custom(_implication, LOOSE),
    "fun": Custom(_anonymous, LOOSE),
    "indicator": Custom(_indicator),
    "grad": Custom(_gradient),
    "subgradient": Custom(_subgradient, RELATION),
    "prox": Custom(_prox),
    "project": Custom(_projection, letter="Π"),
    "transpose": Custom(_transposed, POWER),
    "inv": Custom(_inverse, POWER),
    "outer": Custom(_outer, PRODUCT),
    "opnorm": _norm("op"),
    "fronorm": _norm("F"),
    "norm1": _norm("1"),
    "norminf": _norm("∞"),
    "eigmin": Custom(_eigenvalue),
    "eigmax": Custom(_eigenvalue),
    "entry": Custom(_entry),
    "psd": _definite("⪰"),
    "pd": _definite("≻"),
    "expect": Custom(_mean),
    "expect_at": Custom(_mean),
    "prob": _function("ℙ"),
    "normal": _law("𝒩"),
    "uniform": _law("Unif", "[]"),
    "bernoulli": _law("Bernoulli"),
    "integral": Custom(_integral, POWER),
    "sup": Custom(_supremum, POWER),
    "inf": Custom(_supremum, POWER),
    "factorial": Custom(_factorial, POWER),
    "binomial": Custom(_binomial),
    "gamma": _function("Γ"),
    "normal_cdf": _function("Φ"),
    "lambertw": _function("W"),
}
