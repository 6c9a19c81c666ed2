"""Compile expressions into a straight-line program over any kind of number."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

from .expr import Expr, term
from .operators import COMPOSED
from .reading.meanings import composed

Operations = Mapping[str, Callable[..., Any]]
Program = Callable[[Sequence[Any]], list[Any]]
_FOLDED = ("add", "mul", "min", "max", "and", "or")
_NOT_CONSTANT = object()


def compile_program(exprs: Sequence[Expr], inputs: Sequence[Expr], operations: Operations) -> Program:
    """A function from the values of `inputs` to those of `exprs`, which computes each subterm once.

    `operations` maps an operator to its function. "num" takes a Fraction, "power" a value and a
    Fraction, and those that take many arguments are given two at a time. Constants are computed here.
    Raises KeyError for an operator that `operations` lacks.
    """
    slots = {expr: index for index, expr in enumerate(inputs)}
    memory: list[Any] = [_NOT_CONSTANT] * len(inputs)
    steps: list[tuple[int, Callable[..., Any], list[int]]] = []

    def slot(node: Expr) -> int:
        if node not in slots:
            function, args = _operation(node, operations)
            sources = [slot(arg) for arg in args]
            known = [memory[source] for source in sources]
            slots[node] = len(memory)
            memory.append(_NOT_CONSTANT if any(v is _NOT_CONSTANT for v in known) else function(*known))
            if memory[-1] is _NOT_CONSTANT:
                steps.append((slots[node], function, sources))
        return slots[node]

    outputs = [slot(expr) for expr in exprs]

    def run(values: Sequence[Any]) -> list[Any]:
        cells = [*values, *memory[len(inputs) :]]
        for target, function, sources in steps:
            cells[target] = function(*[cells[source] for source in sources])
        return [cells[index] for index in outputs]

    return run


def _operation(node: Expr, operations: Operations) -> tuple[Callable[..., Any], tuple[Expr, ...]]:
    if node.rational is not None:
        return partial(operations["num"], node.rational), ()
    if node.op in COMPOSED:
        return _operation(composed(node), operations)
    if node.op == "sqrt":
        return _operation(node.args[0] ** (term(1) / 2), operations)
    if node.op == "pow" and (exponent := node.args[1].rational) is not None:
        power = operations["power"]
        return lambda base: power(base, exponent), node.args[:1]
    function = operations[node.op]
    if node.op in _FOLDED and len(node.args) > 2:
        return lambda *values: reduce(function, values), node.args
    return function, node.args
