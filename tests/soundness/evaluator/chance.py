"""Means, histories and laws. They complete the evaluator."""

import ast
import copy
import operator
from contextlib import contextmanager
from fractions import Fraction
from functools import cache, partial
from itertools import product

from mpmath import mp

from .analysis import Analysis
from .linear import add, entries, minus, over, shaped, times
from .models import LAWS, Continuum
from .oracle import Undefined, Unsure, real, tree
from .shapes import ZERO, Function
from .values import OUTER, Argument


class Evaluator(Analysis):
    @contextmanager
    def _at(self, outcome):
        before, self.outcome = self.outcome, outcome
        try:
            yield
        finally:
            self.outcome = before

    def _outcomes(self):
        if laws := self._scope.laws:
            return list(product(*(range(len(weights)) for weights in laws)))
        return self.model.space.outcomes

    def _weights(self):
        if laws := self._scope.laws:
            return [
                times(*row) for row in product(*([self._value(p, {}) for p in weights] for weights in laws))
            ]
        return self.model.space.weights

    def at_outcomes(self, node, names):
        """The node's value at each outcome."""
        outcomes, values, before = self._outcomes(), [], self._touched
        self._touched = False
        try:
            for outcome in outcomes:
                with self._at(outcome):
                    values.append(self._matrix(self._value(node, names)))
                if not self._touched:
                    return values * len(outcomes)
        finally:
            self._touched = before or (self._touched and bool(self._scope.laws))
        self.sampled |= isinstance(self.model.space, Continuum)
        return values

    def _distribution(self, node, names):
        if self._scope.laws and self._scope.draws(node, names):
            loose = {name: x for name, x in names.items() if type(x) is Argument and not x.outcome}
            names = names | {name: x._replace(outcome=self.outcome) for name, x in loose.items()}
        key = (id(node), *(x if type(x) is Fraction else id(x) for name, x in names.items() if name != OUTER))
        if key not in self._means or self._scope.laws:
            self._averaging += 1
            try:
                self._means[key] = self.at_outcomes(node, names), names, node
            finally:
                self._averaging -= 1
        return self._means[key][0]

    def _call_expect(self, names, body):
        if not isinstance(space := self.model.space, Continuum):
            return add(*map(times, self._weights(), self._distribution(body, names)))

        def weighted(place, outcome):
            with self._at(outcome):
                value = entries(times(self._value(body, names)))[place]
            return times(value, self._value(tree(space.density), {"n": outcome})) if value else ZERO

        key, like = (id(body), "mean", *map(id, names.values())), self._distribution(body, names)[0]
        if key not in self._means:
            touched, places = self._touched, range(len(entries(like)))
            means = [self._integral(partial(weighted, i), space.low, space.high, names, body) for i in places]
            self._means[key], self._touched = (means, names, body), touched
        if not all(map(mp.isfinite, means := self._means[key][0])):
            raise Undefined if space is LAWS["heavy"] else Unsure
        return shaped(like, iter(means))

    def _call_prob(self, names, event):
        return self._call_expect(names, _wrapped("indicator(X)", event))

    def _call_variance(self, names, x):
        return self._value(_wrapped("expect(X**2) - expect(X)**2", x), names)

    def _call_surely(self, names, event):
        return all(self._distribution(event, names))

    def _cells(self, time):
        """For each outcome, its history up to the time."""
        return [self.model.space.history(outcome, time) for outcome in self._outcomes()]

    def _call_expect_at(self, names, body, time):
        time, space = self._whole(self._value(time, names)), self.model.space
        own = space.history(self.outcome, time)
        if isinstance(space, Continuum):
            mean, self._touched = self._call_expect(names, body), True
            return self._value(body, names) if own else mean
        rows = zip(self._cells(time), space.weights, self._distribution(body, names), strict=True)
        kept = [(weight, value) for cell, weight, value in rows if cell == own]
        self._touched = True
        return over(add(*(times(*pair) for pair in kept)), add(*(weight for weight, _ in kept)))

    def _call_known(self, names, body, time):
        cells, first = self._cells(self._whole(self._value(time, names))), {}
        pairs = zip(cells, self._distribution(body, names), strict=True)
        return all(self._are_equal(first.setdefault(repr(cell), x), x) for cell, x in pairs)

    def _are_equal(self, a, b):
        if isinstance(a, Function | bool):
            return a is b
        return a == b or not self._sign(a, b)

    def _family(self, names, body, *rest):
        """For each member, the first outcome at which it has the value that it has at each."""
        if isinstance(self.model.space, Continuum):
            raise Unsure
        pairs = [(body, names), (rest[0], names)] if len(rest) == 1 else None
        members = [
            self._distribution(*pair) for pair in pairs or [(body, n) for n in self.scopes(names, *rest)]
        ]
        values = [x for member in members for x in member]
        return [
            tuple(next(i for i, y in enumerate(values) if self._are_equal(x, y)) for x in m) for m in members
        ]

    def _law(self, labels):
        masses = {}
        for label, weight in zip(labels, self._weights(), strict=True):
            masses[label] = add(masses.get(label, ZERO), weight)
        return masses

    def _call_independent(self, names, *args):
        family = self._family(names, *args)
        laws, joint = list(map(self._law, family)), self._law(zip(*family, strict=True)) if family else {}
        return all(
            not self._sign(mass, times(*map(operator.getitem, laws, row))) for row, mass in joint.items()
        )

    def _call_iid(self, names, *args):
        laws = list(map(self._law, self._family(names, *args)))
        return self._call_independent(names, *args) and all(law == laws[0] for law in laws)

    def _call_bernoulli(self, names, x, p):
        is_binary = self._value(_wrapped("surely(X == 0 or X == 1)", x), names)
        return self._related(ast.Eq(), self._call_expect(names, x), self._value(p, names)) and is_binary

    def _call_subgaussian(self, names, x, s):
        values, s = list(map(real, self._distribution(x, names))), self._value(s, names)
        if not isinstance(self.model.space, Continuum) and max(values) - min(values) <= 2 * abs(real(s)):
            return True  # Hoeffding's lemma
        bound = _wrapped("expect(exp(c_*(X - expect(X)))) <= exp(c_**2*s_**2/2)", x)
        if all(self._value(bound, {**names, "c_": Fraction(c, 8), "s_": s}) for c in (1, -1, 8, -8, 24, -24)):
            raise Unsure
        return False

    def _has_law(self, name, names, x, shift, scale):
        if not isinstance(self.model.space, Continuum):
            self._distribution(x, names)
            return False
        is_cell = isinstance(x, ast.Name | ast.Subscript)
        key = (x.id,) if isinstance(x, ast.Name) else is_cell and (x.value.id, *self.indices(x, names))
        if not (law := getattr(self.model.cells.get(key), "law", ())):
            raise Unsure
        return law[0] == name and not self._sign([shift, scale], list(law[1:]))

    def _call_normal(self, names, x, *parameters):
        return self._has_law("normal", names, x, *(self._value(part, names) for part in parameters))

    def _call_uniform(self, names, x, *ends):
        a, b = (self._value(end, names) for end in ends)
        return self._has_law("uniform", names, x, a, minus(b, a))


@cache
def _wrapped(text, node):
    """The formula with `node` for X."""

    class Putting(ast.NodeTransformer):
        def visit_Name(self, name):
            return node if name.id == "X" else name

    return Putting().visit(copy.deepcopy(tree(text)))
