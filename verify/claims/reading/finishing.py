"""The last things to be written out in a formula that has been read."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from ..domain import defined
from ..errors import ClaimError
from ..expr import Expr, call, fresh, variable
from .nodes import build
from .tuples import square


def plain(expr: Expr) -> Expr:
    """With the norm of each tuple as a root. No drawn name may be left."""
    if expr.ops.isdisjoint(("tuple", "draw")):
        return expr
    if expr.op == "draw":
        raise ClaimError(f"{expr.spelling} is random, so it can only occur inside expect(...)")
    expr = expr.with_args(map(plain, expr.args))
    is_length = expr.op == "norm" and expr.args[0].op == "tuple"
    return call("sqrt", square(expr.args[0], build)) if is_length else expr


class Subgradients:
    """`subgrad(f, x)` is any subgradient, one for each point as written: a variable named after it."""

    def __init__(self) -> None:
        self._found: dict[Expr, Expr] = {}
        self._hypotheses: dict[Expr, Expr] = {}
        #: Whether the statement is complete, so that a hint can only speak of those that it has.
        self.closed = False

    @property
    def functions(self) -> list[Expr]:
        return [node.args[0] for node in self._found]

    def named(self, expr: Expr, bound: frozenset[Expr] = frozenset()) -> Expr:
        if "subgrad" not in expr.ops:
            return expr
        inside = bound | {expr.args[1]} if expr.is_binder else bound
        expr = expr.with_args(self.named(arg, bound if role == "s" else inside) for arg, role in expr.roles())
        if expr.op != "subgrad":
            return expr
        if expr.is_random or not bound.isdisjoint(expr.variables):
            raise ClaimError(f"the point of {expr} varies: name a sequence, with subgradient(g[t], f, x[t])")
        f, point = expr.args
        if expr not in self._found:
            if self.closed:
                raise ClaimError(f"{expr} does not occur in the claim")
            g = self._found[expr] = variable(f"{{{expr}}}", point.sort.widened)
            self._hypotheses[g] = call("subgradient", g, f, point)
            for is_defined in defined(point):
                self._hypotheses[g] = call("implies", is_defined, self._hypotheses[g])
        return self._found[expr] + 0 * point if defined(point) else self._found[expr]

    def depending_on(self, variables: Iterable[Expr]) -> dict[Expr, Expr]:
        moving, found = set(variables), {}
        for g, hypothesis in self._hypotheses.items():
            if not moving.isdisjoint(hypothesis.variables):
                moving.add(g)
                found[g] = hypothesis
        return found

    def hypotheses(self, but: Collection[Expr] = ()) -> list[Expr]:
        return [hypothesis for g, hypothesis in self._hypotheses.items() if g not in but]


def with_constants(show: Expr, taken: list[Expr], constants: list[Expr], grows: bool = True) -> Expr:
    """With `C*g` for each `O(g)`. Each new constant is added to `constants`."""
    if "O" not in show.ops:
        return show
    if show.op == "O" and not grows:
        raise ClaimError("O(...) can stand only in 'show', where the larger side grows with it")
    args = (with_constants(a, taken, constants, grows and _grows(show, n)) for n, a in enumerate(show.args))
    if (show := show.with_args(list(args))).op != "O":
        return show
    constants.append(fresh("C", [*taken, *constants]))
    return Expr("mul", (constants[-1], *show.args))


def _grows(node: Expr, position: int) -> bool:
    if node.op in ("<", "<=", ">", ">="):
        return position == (node.op[0] == "<")
    if node.op in ("div", "sum", "forall", "forall_in", "exists", "exists_in", "max_over", "min_over"):
        return position == 0
    if node.op == "implies":
        return position == 1
    return node.op in ("and", "or", "add", "mul", "sqrt", "exp", "log", "min", "max", "O")


def almost_surely(formula: Expr) -> Expr:
    """That `formula` is defined and true with probability 1, with its leading `forall`s outside that."""
    leads = formula.op in ("forall", "forall_in") and not any(arg.is_random for arg in formula.args[1:])
    if formula.is_random and (leads or formula.op == "and"):
        return formula.with_args(almost_surely(a) if a.is_random else a for a in formula.args)
    for node in formula.walk() if "random" in formula.ops else ():
        if node.op in ("forall", "exists") and node.args[1].op != "int" and node.is_random:
            raise ClaimError(
                f"{node.op} over {node.args[1]} stands around a random formula: only a leading forall may"
            )
    return call("surely", formula) if formula.is_random else formula
