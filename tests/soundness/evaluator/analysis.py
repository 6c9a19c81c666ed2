"""Integrals, limits and suprema, whose values are estimates."""

import ast
import re
from fractions import Fraction

from mpmath import mp, mpf

from . import numerics
from .binders import Binders
from .linear import Identity, times
from .models import Varying
from .oracle import Undefined, Unsure, real
from .shapes import ONE, ZERO, Ridge


class Analysis(Binders):
    def _in(self, names, body, x):
        """The body as a function of one number."""

        def function(value):
            found = self._value(body, self._with(names, x.id, value))
            if isinstance(found, list | Identity):
                raise Unsure
            return found

        return function

    def _estimated(self, method, *args):
        before, self._sharp, largest, tied, self._largest = self._sharp, True, self._largest, self.tied, 0
        try:
            with mp.workdps(50):
                value, error = method(*args)
        finally:
            self._sharp, self._largest, self.tied = before, largest, tied
        self._slack, self.sampled = max(self._slack, 10 * error, 1e-9), True
        return mpf(real(value))

    def _integral(self, function, a, b, names, body):
        def is_rough(x):
            try:
                function(x)
            except Undefined:
                return True
            return has_kinks and x in seen

        def whole():
            breaks = {x for x in (*seen, *usual) if real(a) < real(x) < real(b) and is_rough(x)}
            if mp.inf in (-a, b):  # a bell is too narrow for one rule over an endless range
                breaks |= {Fraction(x) for x in (-3, 0, 3) if real(a) < x < real(b)}
            return numerics.integral(function, a, b, breaks)

        words = {getattr(part, "id", type(part).__name__) for part in ast.walk(body)}
        has_kinks = bool(words & {"abs", "min", "max", "sign", "Compare"})
        if words & {"sin", "cos", "tan", "floor", "ceil"} and (a == -mp.inf or b == mp.inf):
            raise Unsure
        seen = {ZERO, *(x for x in (*names.values(), *self.model.cells.values()) if type(x) is Fraction)}
        for x in (x for x in self.model.cells.values() if isinstance(x, Varying) and x.law):
            seen = {(y - x.law[1]) / x.law[2] for y in seen}
        for f in (f for f in self.model.cells.values() if isinstance(f, Ridge)):
            has_kinks, seen = True, seen | {f.b + step for step in (-1, 0, 1)}
        usual = [Fraction(k, 2) for k in range(-4, 7)]
        return self._estimated(whole)

    def _call_integral(self, names, body, x, *ends):
        a, b = (self._value(end, names, extended=True) for end in ends)
        a, b = (
            y if type(y) is Fraction or mp.isinf(y) else Fraction(mp.nstr(y, self.digits)) for y in (a, b)
        )
        if real(a) == real(b):
            if mp.isinf(real(a)):
                raise Unsure
            return ZERO
        low, high = sorted((a, b), key=real)
        return self._integral(self._in(names, body, x), low, high, names, body) * (1 if low is a else -1)

    def _limit(self, names, body, x, point, side=None):
        self.sampled = True
        if not self.model.has("integers", x.id):
            return super()._limit(names, body, x, point, side)
        if getattr(point, "id", "") != "oo" or re.search(r"\b(sin|cos|tan)\(", ast.unparse(body)):
            raise Unsure
        return self._estimated(numerics.sequence_limit, self._in(names, body, x))

    def _supremum(self, sign, names, body, x, guard=None):
        def function(y):
            inner = self._with(names, x.id, y)
            return times(sign, self._value(body, inner)) if self._is_met(guard, inner) else None

        if not isinstance(x, ast.Name) or self.model.zero(x.id) != ZERO or self.model.has("integers", x.id):
            raise Unsure
        grid = [Fraction(k, 4) for k in range(-12, 21)]
        return self._estimated(numerics.supremum, function, self._probes(ZERO, names) + grid) * int(sign)

    def _call_sup(self, names, *args):
        return self._supremum(ONE, names, *args)

    def _call_inf(self, names, *args):
        return self._supremum(-ONE, names, *args)
