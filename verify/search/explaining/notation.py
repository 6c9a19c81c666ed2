"""Put an author's definitions back into the formulas of a proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.claims import Expr
from verify.claims.expr import ONE, ZERO, add, call, finite, mul

Values = dict[Expr, Expr]
#: A smaller definition is no shorter than its use, and would match by chance.
_LEAST_SIZE = 3


class Notation:
    """`definitions` are pairs of a use and its meaning, over variables whose names start with #."""

    def __init__(self, definitions: Sequence[tuple[Expr, Expr]] = ()) -> None:
        telling = (pair for pair in definitions if pair[1].size >= max(_LEAST_SIZE, pair[0].size))
        self._definitions = sorted(telling, key=lambda pair: -pair[1].size)
        self._folded: dict[Expr, Expr] = {}

    def text(self, expr: Expr) -> str:
        return str(self.folded(expr))

    def folded(self, expr: Expr) -> Expr:
        """The same for a reader: with each definition's name, and no mark that only the kernel needs."""
        if expr not in self._folded:
            is_mark = expr.op == "surely" or (expr.op == "add" and finite(expr.args[0]) == expr)
            found = self.folded(expr.args[0]) if is_mark else next(self._uses(expr), None)
            if not found and expr.op == "dot" and expr.args[0] == expr.args[1] and expr.args[0].is_vector:
                found = call("norm", self.folded(expr.args[0])) ** 2
            if not found and expr.op == "add" and any(map(_is_nothing, expr.args)):
                found = self.folded(add(term for term in expr.args if not _is_nothing(term)))
            if not found and expr.op == "mul" and ONE in expr.args:
                found = self.folded(mul(expr.args))
            self._folded[expr] = found or expr.with_args(map(self.folded, expr.args))
        return self._folded[expr]

    def _uses(self, expr: Expr) -> Iterator[Expr]:
        for use, meaning in self._definitions:
            values: Values = {}
            fits = meaning.size <= expr.size and _matches(meaning, expr, values)
            if fits and all(v in values for v in use.variables if _is_open(v)):
                yield _filled(use, {v: self.folded(value) for v, value in values.items()})


def _is_nothing(term: Expr) -> bool:
    """As an instance of a general fact leaves it."""
    return term == ZERO or (term.op in ("mul", "neg") and any(map(_is_nothing, term.args)))


def _is_open(expr: Expr) -> bool:
    return expr.is_variable and expr.value.startswith("#")


def _matches(pattern: Expr, expr: Expr, values: Values) -> bool:
    if _is_open(pattern):
        return pattern.sort.widened == expr.sort.widened and values.setdefault(pattern, expr) == expr
    if (pattern.op, pattern.value, len(pattern.args)) != (expr.op, expr.value, len(expr.args)):
        return False
    if not all(_matches(a, b, values) for a, b in zip(pattern.args, expr.args, strict=True)):
        return False
    return not pattern.is_binder or all(pattern.args[1] not in value.variables for value in values.values())


def _filled(use: Expr, values: Values) -> Expr:
    return values.get(use) or use.with_args(_filled(arg, values) for arg in use.args)
