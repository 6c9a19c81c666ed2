"""Write a claim about chance as a plain one, with a name or a sequence for each kind of mean."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import call, conjuncts, fresh, variable
from verify.claims.sorts import INTEGER, mapping
from verify.kernel import Rejected

NUMBERS = ("expect", "variance", "prob")


class Names:
    """Means that differ only in their indices are entries of one sequence."""

    def __init__(self, goal: Claim, *, at_an_outcome: bool = False) -> None:
        self._goal, self._names, self._is_at_an_outcome = goal, dict[Expr, Expr](), at_an_outcome
        self.values: dict[str, Expr] = {}

    def put(self, expr: Expr, bound: frozenset[Expr] = frozenset()) -> Expr:
        """Raises Rejected if anything else about chance is left."""
        if expr.op == "random" and self._is_at_an_outcome:
            return variable(expr.value, expr.sort)
        if expr.op not in (*NUMBERS, *["expect_at"] * self._is_at_an_outcome):
            if expr.is_probabilistic or expr.op == "random":
                raise Rejected(f"{expr} is about outcomes")
            inside = bound | {expr.args[1]} if expr.is_binder else bound
            return expr.with_args(self.put(arg, inside) for arg in expr.args)
        indices: dict[Expr, Expr] = {}
        shape = self._without_indices(expr, indices, frozenset())
        if not bound.isdisjoint(shape.variables):
            raise Rejected(f"{expr} varies with more than its indices")
        if (key := canonical(shape)) not in self._names:
            sort = mapping([INTEGER] * len(indices), expr.sort) if indices else expr.sort
            self._names[key] = name = fresh("E", [*self._goal.formulas, *self._names.values()], sort)
            for k in reversed(indices.values()):
                shape = call("fun", shape, k)
            self.values[name.value] = shape
        return call("index", self._names[key], *indices) if indices else self._names[key]

    def _without_indices(self, expr: Expr, indices: dict[Expr, Expr], own: frozenset[Expr]) -> Expr:
        inside = own | {expr.args[1]} if expr.is_binder else own
        args = []
        for n, arg in enumerate(expr.args):
            is_a_place = (
                arg.op == "int" or (n and expr.op in ("index", "expect_at")) or (n > 2 and expr.is_binder)
            )
            if (
                is_a_place
                and arg.is_scalar
                and arg.is_integer
                and not arg.is_random
                and inside.isdisjoint(arg.variables)
            ):
                taken = [*self._goal.formulas, *indices.values()]
                args.append(indices.setdefault(arg, fresh("k", taken, "int")))
            else:
                args.append(self._without_indices(arg, indices, inside))
        return expr.with_args(args)


def parts(formula: Expr) -> Iterator[Expr]:
    """Its conjuncts, with a family split up if some of it is about outcomes."""
    for part in conjuncts(formula):
        if part.op == "forall_in" and "random" in part.ops:
            yield from (part.with_args((inner, *part.args[1:])) for inner in parts(part.args[0]))
        elif part.op != "defined" and (part.op != "==" or part.args[0] != part.args[1]):
            yield part


def at_fixed_values(goal: Claim) -> Claim | None:
    """A goal at one outcome, as if its random names could have any values. It serves to test the goal."""
    if any(node.is_probabilistic and node.op not in ("expect", "variance") for node in goal.show.walk()):
        return None
    names, given = Names(goal, at_an_outcome=True), []
    for part in (part for formula in goal.given for part in parts(formula)):
        is_plain = not any(node.is_probabilistic for node in part.walk())
        if is_plain or part.is_random or _shares_a_mean(part, goal):
            with suppress(Rejected):
                given.append(names.put(part))
    with suppress(Rejected):
        return Claim(tuple(given), names.put(goal.show))
    return None


def _shares_a_mean(hypothesis: Expr, goal: Claim) -> bool:
    at_the_outcome = (f for f in goal.formulas if f.is_random or f == goal.show)
    return any(not hypothesis.ops.isdisjoint(f.ops & {*NUMBERS}) for f in at_the_outcome)
