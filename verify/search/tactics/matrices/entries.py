"""Pass between the entries of a matrix and its forms and norms."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, call, compare, fresh
from verify.claims.operators.matrices import identity, size
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import ORDERS, small_and_large
from ..logic.instances import quantified
from ..logic.steps import clauses
from .inequalities import by_forms
from .terms import add, algebra_of, is_symmetric, nodes, once, times

_MAX_BOUNDS = 3


def by_unit_vectors(script: Script, depth: int) -> Theorem | None:
    """An entry is an inner product with the vectors of its row and its column."""
    goal, units = script.goal, dict[Expr, None]()
    k = fresh("k", goal.formulas, "int")

    def unit(i: Expr, space: str) -> Expr:
        units[found := call("vector", call("indicator", compare(k, "==", i)), k, size(space))] = None
        add(script, "the vector of a coordinate is a unit vector", i=i, v=found)
        return found

    for node in nodes(goal, "entry"):
        x, i, *others = node.args
        for j in others:
            v = unit(j, x.sort.spaces[1])
            add(script, "an entry is an inner product", A=x, i=i, j=j, v=v)
            x = times(x, v)
        product = call("dot", unit(i, x.sort.spaces[0]), x)
        add(script, "a coordinate is an inner product", x=x, i=i)
        script.step("replace", node, product)
    return by_forms(script.step("generalise", tuple((u,) for u in units)), depth)


def as_an_order(script: Script, depth: int) -> Theorem | None:
    """A bound on an eigenvalue or a norm holds at every vector, where coordinates can take over."""
    show = script.goal.show
    if show.op not in ("<=", ">=") or "diag" not in show.ops:
        return None
    small, large = small_and_large(show)
    if large.op != "eigmin" and small.op not in ("eigmax", "opnorm"):
        return None
    [matrix] = (large if large.op == "eigmin" else small).args
    unit = identity(matrix.sort.spaces[1])
    if large.op == "eigmin":
        form = matrix - small * unit
    elif small.op == "eigmax":
        form = large * unit - matrix
    else:
        form = large**2 * unit - times(call("transpose", matrix), matrix)
    return by_forms(script.have(call("psd", form), script.search.at(depth)), depth)


def with_bounds_by_entries(script: Script) -> Script:
    """A fork with bounds on operator norms, from what the hypotheses say of all entries."""
    search, goal = script.search, script.goal
    if goal.ops.isdisjoint(("entry", "diag")) or not goal.show.ops.isdisjoint(("entry", "norm1", "norminf")):
        return script
    with once(script, with_bounds_by_entries) as is_first:
        key = with_bounds_by_entries, goal
        return (
            script.then(search.remember(key, lambda: _bounded(Script(search, goal)))) if is_first else script
        )


def _bounded(script: Script) -> Script:
    goal, prove = script.goal, script.search.at(0)
    for node in goal.show.subterms:
        if node.op == "diag" and "opnorm" in goal.show.ops:
            add(script, "norm of a diagonal matrix", x=node.args[0])
            for c in list(_bounds(goal, node.args[0]))[-_MAX_BOUNDS:][::-1]:
                if script.attempt("cut", compare(call("norminf", *node.args), "<=", c), side=prove):
                    script.attempt("cut", compare(call("opnorm", node), "<=", c))
                    break
        elif node.sort.kind == "matrix" and (bounds := list(_bounds(goal, node))):
            sides, norm = goal.show.args, call("opnorm", node)
            wanted = [side for side in sides if norm in sides and side != norm]
            with suppress(Rejected):
                _by_rows_and_columns(script, node, [*wanted, *bounds[:_MAX_BOUNDS]])
    return script


def _bounds(claim: Claim, array: Expr) -> Iterator[Expr]:
    """The numbers that quantified hypotheses set against its entries."""
    for around, clause in (pair for h in quantified(claim) for pair in clauses(h)):
        if clause.op in (*ORDERS, "==") and any(
            n.op == "entry" and n.args[0] == array for n in clause.walk()
        ):
            bound = {array, *(binder.args[1] for binder in around)}
            yield from (
                side for side in clause.args if bound.isdisjoint(side.variables) and side.rational != 0
            )


def _by_rows_and_columns(script: Script, matrix: Expr, bounds: list[Expr]) -> None:
    i = fresh("i", script.goal.formulas, "int")
    j = fresh("j", script.goal.formulas, "int")
    rows, columns = ((k, ONE, size(space)) for k, space in zip((i, j), matrix.sort.spaces, strict=True))
    term, values = call("abs", call("entry", matrix, i, j)), {"A": matrix}
    for name, each, along in (("p", rows, columns), ("q", columns, rows)):
        if "p" in values and is_symmetric(algebra_of(script), matrix):
            script.use("the columns of a symmetric matrix", values)
            bounds = [values["p"]]
        for c in dict.fromkeys(bounds):
            formula = call("forall_in", compare(call("sum", term, *along), "<=", c), *each)
            if script.attempt("cut", formula, side=script.search.at(0)):
                values[name] = c
                break
        else:
            return
    script.use("Schur's test", values)
    if values["p"] == values["q"]:
        script.have(compare(call("opnorm", matrix), "<=", values["p"]))
