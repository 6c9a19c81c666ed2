"""Programs for expressions that hold `sum`, whose bodies are programs of their own."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from flint import arb

from verify.claims import Expr
from verify.claims.expr import ONE
from verify.claims.program import Operations, Program, compile_program
from verify.kernel.clock import seconds_left

from .balls import NAN
from .floats import Tracked

#: (body, first, last, parameters) -> total, where the body takes the parameters and then the index.
Summation = Callable[[Program, Any, Any, list[Any]], Any]
MAX_TERMS = 100_000
_MAX_CELLS = 2_000_000


def outer_sums(expr: Expr) -> Iterator[Expr]:
    if expr.op == "sum":
        yield expr
    elif "sum" in expr.ops:
        for arg in expr.args:
            yield from outer_sums(arg)


def parameters(node: Expr) -> list[Expr]:
    """The variables of a sum's body other than its index."""
    return [v for v in node.args[0].variables if v != node.args[1]]


def _apart(body: Expr, index: Expr) -> tuple[Expr, Expr]:
    """A factor without the index, and the rest."""
    if index not in body.variables:
        return body, ONE
    if body.op not in ("mul", "div"):
        return ONE, body
    fixed, moving = zip(*(_apart(arg, index) for arg in body.args), strict=True)
    return body.with_args(fixed), body.with_args(moving)


def _with_factors_outside(expr: Expr) -> Expr:
    """Terms without parameters are the same at every point, so many more of them can be added."""
    for node in outer_sums(expr):
        factor, rest = _apart(*node.args[:2])
        if factor.variables and rest.variables == (node.args[1],):
            expr = expr.replace(node, factor * node.with_args((rest, *node.args[1:])))
    return expr


def compile_with_sums(
    exprs: Sequence[Expr], inputs: Sequence[Expr], operations: Operations, summation: Summation
) -> Program:
    exprs = list(map(_with_factors_outside, exprs))
    nodes = list(dict.fromkeys(node for expr in exprs for node in outer_sums(expr)))
    main = compile_program(exprs, [*inputs, *nodes], operations)
    if not nodes:
        return main

    def compiled(node: Expr) -> Callable[[Sequence[Any]], Any]:
        body, index, *limits = node.args
        outside = compile_with_sums([*limits, *parameters(node)], inputs, operations, summation)
        inside = compile_with_sums([body], [*parameters(node), index], operations, summation)

        def total(values: Sequence[Any]) -> Any:
            first, last, *others = outside(values)
            return summation(inside, first, last, others)

        return total

    totals = list(map(compiled, nodes))
    return lambda values: main([*values, *(total(values) for total in totals)])


def float_sum(
    most: tuple[int, int], body: Program, first: Tracked, last: Tracked, others: list[Tracked]
) -> Tracked:
    """With tracked errors. The index runs along a new first axis.

    A sum is inf if it has more than `most` terms: the second figure if they are the same at every point.
    """
    start, stop, *_ = np.broadcast_arrays(np.ceil(first[0]), np.floor(last[0]), *(x for x, _ in others))
    count = np.nan_to_num(np.clip(stop - start + 1, 0, MAX_TERMS + 1))
    shared = not others and np.ndim(first[0]) == 0
    limit = MAX_TERMS if np.ndim(last[0]) == np.ndim(first[0]) == 0 else most[shared]
    longest = int(min(count.max(initial=0), limit, MAX_TERMS if shared else _MAX_CELLS / max(1, count.size)))
    steps = np.arange(longest).reshape(-1, *[1] * count.ndim)
    index = steps + (np.ceil(first[0]) if shared else start)
    totals = []
    for terms in body([*others, (index, 0.0)])[0]:
        partial = np.cumsum(np.concatenate([np.zeros((1, *index.shape[1:])), terms + 0 * index]), axis=0)
        total = np.take_along_axis(partial, np.minimum(count, longest).astype(int)[None], axis=0)[0]
        totals.append(np.where(count > longest, np.inf, total))
    return totals[0], totals[1] + 1e-16 * count * abs(totals[0])


class BallSums:
    """Sums of balls. Partial sums are kept, so that trying many lengths costs no more than the longest."""

    def __init__(self, allowance: int) -> None:
        self._allowance = allowance
        self._partial: dict[tuple[Any, ...], list[arb]] = {}

    def __call__(self, body: Program, first: arb, last: arb, others: list[arb]) -> arb:
        start, stop = first.ceil().unique_fmpz(), last.floor().unique_fmpz()
        if start is None or stop is None:
            return NAN
        partial = self._partial.setdefault((body, start, *(x.mid().repr() for x in others)), [arb(0)])
        count = max(0, int(stop - start) + 1)
        missing = count + 1 - len(partial)
        if missing > self._allowance:
            return NAN
        self._allowance -= max(0, missing)
        while len(partial) <= count:
            seconds_left()
            partial.append(partial[-1] + body([*others, arb(start + len(partial) - 1)])[0])
        return partial[count]
