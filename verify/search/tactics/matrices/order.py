"""The Loewner order, and invertibility."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from verify.claims import Claim
from verify.claims.expr import ZERO, call, compare
from verify.kernel import Theorem

from ...script import Script
from ..logic.structure import new_name, obtain_the_last
from . import inequalities
from .forms import prepared
from .known import with_inverses
from .spectral import by_one_matrix
from .terms import MATRIX_ORDERS, algebra_of, first, is_symmetric, once

Attempt = Callable[[Script], Theorem | None]


def by_definition(script: Script, depth: int) -> Theorem | None:
    """`A <= B` is about `B - A`."""
    show = script.goal.show
    if show.op not in MATRIX_ORDERS:
        return None
    script.step("unfold", show.op, False)
    return prepared(script).close("split", each=script.search.at(depth))


def is_definite(script: Script, depth: int) -> Theorem | None:
    """At any vector; or else at an eigenvector of the least eigenvalue."""
    show = script.goal.show
    if show.op not in ("psd", "pd"):
        return None
    [matrix] = show.args
    words = algebra_of(script).words(matrix)
    if show.op == "pd" and [*words] == [()]:
        c = algebra_of(script).expr(words[()])
        return script.use(
            "a positive multiple of the identity", {"A": matrix, "c": c}, script.search.at(depth)
        ).finish()
    if theorem := first(script, [partial(_at_any_vector, then=lambda rest: rest.close("evident"))]):
        return theorem
    with once(script, show) as is_first:
        if not is_first:
            return None
        script = prepared(script)
        if not is_symmetric(algebra_of(script), matrix):
            script.have(compare(call("transpose", matrix), "==", matrix), script.search.at(depth))
        attempts: list[Attempt] = [
            lambda trial: trial.close("evident"),
            partial(_at_any_vector, then=lambda rest: inequalities.by_forms(rest, depth)),
        ]
        if depth >= 0:
            attempts.append(partial(_at_an_eigenvector, depth=depth))
        if depth >= 0 and not script.goal.ops.isdisjoint(("sum", "diag", "expect")):
            attempts.append(partial(_at_any_vector, then=_by_any_method))
        return first(script, attempts)


def _by_any_method(script: Script) -> Theorem:
    with once(script, by_one_matrix):  # which would only come back to the matrix
        return script.finish(script.search.at(0))


def _at_any_vector(script: Script, then: Attempt) -> Theorem | None:
    def each(goal: Claim) -> Theorem | None:
        part = Script(script.search, goal)
        if goal.show.op == "symmetric":
            return part.close("evident")
        return then(part.step("introduce", new_name(goal, goal.show.args[1])))

    return script.step("unfold", script.goal.show.op, False).close("split", each=each)


def _at_an_eigenvector(script: Script, depth: int) -> Theorem | None:
    is_strict, [matrix] = script.goal.show.op == "pd", script.goal.show.args
    bound = compare(call("eigmin", matrix), ">" if is_strict else ">=")
    if not (theorem := inequalities.at_eigenvectors(script.showing(bound), depth)):
        return None
    name = "a positive least eigenvalue" if is_strict else "the least eigenvalue decides"
    return script.know(theorem).use(name, {"A": matrix}).finish()


def is_invertible(script: Script, depth: int) -> Theorem | None:
    """It is definite, or it sends no unit vector to 0."""
    show = script.goal.show
    sides = show.args[:: -1 if show.op == "<" else 1]
    if show.op not in ("!=", ">", "<") or sides[0].op != "det" or sides[1] != ZERO:
        return None
    [matrix] = sides[0].args

    def if_definite(trial: Script) -> Theorem | None:
        return trial.use("positive determinant", {"A": matrix}, script.search.at(depth)).close("evident")

    def if_diagonal(trial: Script) -> Theorem | None:
        return trial.use(
            "inverse of a diagonal matrix", {"x": matrix.args[0]}, script.search.at(depth)
        ).finish()

    def by_a_null_vector(trial: Script) -> Theorem | None:
        with_inverses(trial).step("cases", show)
        obtain_the_last(trial.use("a singular matrix has a null vector", {"A": matrix}))
        return inequalities.by_forms(trial.step("absurd"), depth)

    attempts: list[Attempt] = [if_diagonal] * (matrix.op == "diag" and show.op == "!=")
    return first(script, [*attempts, if_definite, *[by_a_null_vector] * (show.op == "!=")])
