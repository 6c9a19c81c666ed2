"""The rule that writes a claim about vectors and matrices in their coordinates."""

from __future__ import annotations

from collections.abc import Callable

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, TWO, call, fresh
from verify.claims.operators.matrices import size

from .base import rule

_LINEAR = ("add", "neg", "mul", "div")


@rule("Write it in coordinates.")
def coordinates(goal: Claim) -> list[Claim]:
    """No space is empty, so each new sum has a term, and is defined exactly where what it replaces is."""
    return [Claim(tuple(map(_written, goal.given)), _written(goal.show))]


def _over(op: str, spaces: tuple[str, ...], avoid: list[Expr], body: Callable[..., Expr]) -> Expr:
    """A binder for each space, around `body` at their indices."""
    if not spaces:
        return body()
    i = fresh("i", avoid, "int")
    return call(op, _over(op, spaces[1:], [*avoid, i], lambda *rest: body(i, *rest)), i, ONE, size(spaces[0]))


def _written(expr: Expr) -> Expr:
    if expr.op == "pow" and expr.args[0].op in ("norm", "fronorm") and expr.args[1] == TWO:
        x = _written(expr.args[0].args[0])
        return _over("sum", x.sort.spaces, [x], lambda *i: _entry(x, *i) ** 2)
    if expr.op in ("<", "<=") and expr.args[0].op == "norminf":
        x, bound = _written(expr.args[0].args[0]), _written(expr.args[1])
        return _over(
            "forall_in", x.sort.spaces, [expr], lambda i: call(expr.op, call("abs", _entry(x, i)), bound)
        )
    if expr.op in ("norm", "fronorm"):
        return call("sqrt", _written(call("pow", expr, TWO)))
    expr = expr.with_args(map(_written, expr.args))
    if not expr.args or not (spaces := expr.args[0].sort.spaces):
        return expr
    x, y = expr.args[0], expr.args[-1]
    match expr.op:
        case "entry":
            return _entry(*expr.args)
        case "dot":
            return _over("sum", spaces, [expr], lambda *i: call("mul", _entry(x, *i), _entry(y, *i)))
        case "==" if x != y and x.sort.is_linear:
            return _over("forall_in", spaces, [expr], lambda *i: call("==", _entry(x, *i), _entry(y, *i)))
        case "trace":
            return _over("sum", spaces[:1], [x], lambda i: _entry(x, i, i))
        case "norm1" | "norminf":
            op = "sum" if expr.op == "norm1" else "max_over"
            return _over(op, spaces, [x], lambda i: call("abs", _entry(x, i)))
    return expr


def _entry(array: Expr, i: Expr, *others: Expr) -> Expr:
    """With products of matrices written as sums. The normal form knows the entries of the rest."""
    op, args, plain = array.op, array.args, call("entry", array, i, *others)
    if "matmul" not in array.ops:
        return plain
    if op in _LINEAR:
        return array.with_args(a if a.is_scalar else _entry(a, i, *others) for a in args)
    if op == "transpose":
        return _entry(args[0], *others, i)
    if op != "matmul":
        return plain
    left, right = args
    if left.op in _LINEAR:
        return left.with_args(a if a.is_scalar else _entry(call(op, a, right), i, *others) for a in left.args)
    if left.op == "matmul":
        return _entry(call(op, left.args[0], call(op, left.args[1], right)), i, *others)
    if left.op == "outer" and right.is_vector:
        return call("mul", _entry(left.args[0], i), _written(call("dot", left.args[1], right)))
    if left.op in ("diag", "identity"):
        return call("mul", _entry(left, i, i), _entry(right, i, *others))
    inner = left.sort.spaces[1:]
    return _over("sum", inner, [plain], lambda k: call("mul", _entry(left, i, k), _entry(right, k, *others)))
