"""What can be assumed of a part of an expression, from where it stands."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from .domain import holds
from .expr import TRUE, Expr, all_of, call, compare, fresh, is_infinite, negate, variables_of


def bounds(k: Expr, first: Expr, last: Expr) -> list[Expr]:
    """`first <= k` and `k <= last`, leaving out what an infinite end makes true."""
    pairs = ((first, k, first.op == "neg"), (k, last, last.op == "oo"))
    return [
        call("==", 0, 1) if is_infinite(a) or is_infinite(b) else compare(a, "<=", b)
        for a, b, opens in pairs
        if not (opens and (is_infinite(a) or is_infinite(b)))
    ]


def wherever(expr: Expr, demand: Callable[[Expr], list[Expr] | None]) -> Iterator[Expr]:
    """Formulas which say that what `demand` asks of a part holds wherever that part is evaluated.

    Where `demand` gives None, it is asked about the part's arguments.
    """
    if (asked := demand(expr)) is not None:
        yield from asked
        return
    for position, arg in enumerate(expr.args):
        for formula in wherever(arg, demand):
            yield _throughout(expr, position, formula)


def _throughout(node: Expr, position: int, formula: Expr) -> Expr:
    """A formula which says that `formula` holds at least wherever `node` looks at this argument."""
    role, args = node.operator.role(position), node.args
    if role in "wWc" and formula.is_random:
        formula = call("surely", formula)
    if node.op in ("implies", "piecewise") and role == "l":
        passed = [negate(c) for c in args[1 : position - position % 2 : 2]]
        cases = args[:1] if node.op == "implies" else [*passed, *args[position + 1 :][: 1 - position % 2]]
        for case in reversed(cases):
            formula = call("implies", holds(case), formula)
    if role not in "bW":
        return formula
    x = args[1]
    if node.op == "vector":
        return call("forall_in", formula, x, 1, args[2])
    if len(args) == 4 and x.op == "int":
        return call("forall_in", formula, *args[1:])
    if node.op == "integral":
        inner = fresh(x.value, args) if x in variables_of(args[2:]) else x
        return call("forall", formula.substitute({x: inner}), inner, _between(inner, *args[2:]))
    return call("forall", formula, x, args[2] if node.operator.roles == "bxb" and position == 0 else TRUE)


def _between(x: Expr, a: Expr, b: Expr) -> Expr:
    """Strictly between the ends, in either order."""
    if not (is_infinite(a) or is_infinite(b)):
        return all_of([compare(call("min", a, b), "<", x), compare(x, "<", call("max", a, b))])
    end, far = (a, b) if is_infinite(b) else (b, a)
    return TRUE if is_infinite(end) else compare(x, ">" if far.op == "oo" else "<", end)
