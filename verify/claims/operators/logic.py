"""Variables, connectives, quantifiers and branches.

`forall` and `exists` hold (formula, variable, guard), and range over the values at which the guard is
defined and true. `forall_in` and `exists_in` hold (formula, variable, first, last).
`piecewise` holds (value, condition, ..., otherwise).
"""

from __future__ import annotations

from ..domain import defined
from ..expr import VARIABLES, Expr, call, negate
from ..sorts import FORMULA, ILL, Sort
from .base import entry, everywhere, termwise


def _guarded(body: Expr, x: Expr, guard: Expr) -> list[Expr]:
    return [call("forall", part, x, guard) for part in defined(body)]


def _implication(premise: Expr, conclusion: Expr) -> list[Expr]:
    return [call("implies", premise, part) for part in defined(conclusion)]


def _branches(value: Expr, condition: Expr, *rest: Expr) -> list[Expr]:
    otherwise = rest[0] if len(rest) == 1 else call("piecewise", *rest)
    return [*_implication(condition, value), *_implication(negate(condition), otherwise)]


def _branch_sort(node: Expr) -> Sort:
    found, sort = [arg.sort.widened for arg in node.args], node.args[-1].sort.widened
    fits = len(found) >= 3 and sort.is_linear and found == [sort, FORMULA] * (len(found) // 2) + [sort]
    return sort if fits else ILL


_QUANTIFIER = "{0}(P, t, a, b), {0}(P, x) or {0}(P, x, D)"

ENTRIES = [
    *(entry(op, (lambda node: ILL), "s", everywhere) for op in VARIABLES),
    *(entry(op, "p p + -> p", "s", everywhere) for op in ("and", "or")),
    entry("not", "p -> p", "s", everywhere),
    entry("implies(A, B)", "p p -> p", "sl", _implication),
    *(entry(_QUANTIFIER.format(op), "p z p -> p", "bxb", _guarded) for op in ("forall", "exists")),
    *(
        entry(_QUANTIFIER.format(op), "p k e e -> p", "bxss", termwise, name=f"{op}_in")
        for op in ("forall", "exists")
    ),
    entry("defined(x)", lambda node: FORMULA if len(node.args) == 1 else ILL, "l", everywhere),
    entry("piecewise((value, condition), ..., otherwise)", _branch_sort, "lsl", _branches),
    entry("indicator(P)", "p -> r", "s", everywhere, values="whole", meaning="piecewise((1, P), 0)"),
]
