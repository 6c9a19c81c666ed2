"""Points far beyond the range of floats, at which even the log of a log has grown large."""

from __future__ import annotations

from collections.abc import Sequence

from flint import arb, fmpz

from verify.claims import Expr
from verify.claims.program import compile_program

from .balls import RIGOROUS
from .floats import is_supported

_FAR = arb((1, fmpz(2) ** 2000))


class Horizon:
    """Those points of the hypotheses that differ from an ordinary one in one coordinate."""

    def __init__(self, given: Sequence[Expr], inputs: Sequence[Expr], ordinary: Sequence[float]) -> None:
        self._inputs, self._points = inputs, list[tuple[Expr, list[arb]]]()
        if not all(map(self._can_evaluate, given)):
            return
        slacks, start = compile_program(given, inputs, RIGOROUS), list(map(arb, ordinary))
        for i, x in enumerate(inputs):
            for value in (_FAR,) if x.op == "int" else (_FAR, 1 / _FAR):
                point = [*start[:i], value, *start[i + 1 :]]
                if all(slack >= 0 for f, slack in zip(given, slacks(point), strict=True) if x in f.variables):
                    self._points.append((x, point))

    def _can_evaluate(self, formula: Expr) -> bool:
        return is_supported(formula) and {*formula.variables} <= {*self._inputs}

    def violates(self, formula: Expr) -> bool:
        logged = {x for node in formula.subterms if node.op == "log" for x in node.variables}
        points = [point for x, point in self._points if x in logged]
        if not (points and self._can_evaluate(formula)):
            return False
        slack = compile_program([formula], self._inputs, RIGOROUS)
        return any(slack(point)[0] < 0 for point in points)
