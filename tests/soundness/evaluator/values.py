"""Names, definitions, arithmetic and relations on one model.

Beside the language there is `put(body, x, value)`, by which a module's generator says what a form means.
"""

import ast
import copy
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

from mpmath import mp, mpf

from . import linear
from .linear import Identity, is_matrix, minus
from .models import Term, Varying
from .oracle import RELATIONS, Oracle, Unsure, real, require, tree
from .shapes import ONE, ZERO, Function

#: The key, among the names in scope, of those that a definition sees.
OUTER = "outer names"
exact = cache(Fraction)


class Unwitnessed(Unsure):
    """No value was found for an `exists`."""


class Spent(Unsure):
    """The evaluator has taken all the steps that it may."""


class Argument(NamedTuple):
    """Of a definition. It is worked out where it is used, among the names where it was written.

    A mean that draws from a finite law by itself fixes the `outcome`, and so draws afresh.
    """

    node: Any
    names: dict
    outcome: Any = None
    path: tuple = ()


class Values(Oracle):
    def __init__(self, scope, model, digits=24, *, thorough=False, fuel=20_000, assuming=False):
        """`assuming` is for a hypothesis, which a sample may not show true as easily as a conclusion."""
        super().__init__(digits)
        self.model, self.thorough, self._fuel, self.assuming = model, thorough, [fuel], assuming
        #: Whether a sample stood for all values, and whether any inexact numbers were taken as equal.
        self.sampled = self.close = False
        self._slack, self._sharp, self._depth, self._averaging, self._means = 0, False, 0, 0, {}
        self.outcome, self._touched = next(iter(model.space.outcomes)), False
        self._scope = scope
        if self._scope.laws:
            self.outcome = (0,) * len(self._scope.laws)

    def _finer(self, digits, steps):
        inner = copy.copy(self)
        Oracle.__init__(inner, digits, steps)
        inner._means, inner._sharp, self._touched = {}, False, True
        return inner

    def _with(self, names, name, value, everywhere=False):
        if name in self._scope.free and not everywhere:
            return {**names, name: value}
        return {**names, name: value, OUTER: {**names.get(OUTER, {}), name: value}}

    def forget(self):
        """The model has changed."""
        self._means = {}

    def holds(self, node, names):
        """With probability 1. Raises Undefined or Unsure."""
        self.forget()
        return all(self.at_outcomes(node, names))

    def _value(self, node, names, extended=False):
        self._fuel[0] -= 1
        if self._fuel[0] < 0:
            raise Spent
        result = self._compute(node, names)
        if type(result) is Fraction:
            if result.numerator.bit_length() + result.denominator.bit_length() > 20_000:
                raise Unsure
        elif type(result) is mpf and result:
            require(extended or mp.isfinite(result))
            if not self._sharp and mp.isfinite(result):
                self._largest = max(self._largest, mp.mag(result))
                if self._largest > 20_000:
                    raise Unsure
        return result

    value = _value

    def _sign(self, a, b=ZERO):
        if type(a) is type(b) is Fraction:
            return (a > b) - (a < b)
        if not isinstance(a, list) and not isinstance(b, list):
            x, y = real(a), real(b)
            if self._sharp or mp.isinf(x) or mp.isinf(y):
                return (x > y) - (x < y)
            if self._slack and abs(x - y) < self._slack * (1 + abs(x) + abs(y)):
                self.tied = True
                return 0
        return super()._sign(a, b)

    def _compute(self, node, names):
        kind = type(node)
        if kind is ast.Name:
            return self._named(node.id, (), names)
        if kind is ast.Constant:
            return exact(node.value)
        if kind is ast.BinOp:
            return self._binary(node.op, self._value(node.left, names), self._value(node.right, names))
        if kind is ast.Call:
            return self._call(node, names)
        if kind is ast.Subscript:
            if node.value.id in self._scope.definitions and node.value.id not in names:
                return self._expanded(node.value.id, getattr(node.slice, "elts", [node.slice]), names)
            return self._named(node.value.id, self.indices(node, names), names)
        if kind is ast.Compare:
            sides = [self._value(side, names, extended=True) for side in (node.left, *node.comparators)]
            return all([self._related(op, *pair) for op, pair in zip(node.ops, pairwise(sides), strict=True)])  # noqa: C419
        if kind is ast.Tuple:
            return [self._value(part, names) for part in node.elts]
        if kind is ast.UnaryOp and isinstance(node.op, ast.USub):
            return self._binary(ast.Mult(), -ONE, self._value(node.operand, names, extended=True))
        return super()._compute(node, names)

    # Names and definitions

    def indices(self, node, names):
        return tuple(
            self._whole(self._value(part, names)) for part in getattr(node.slice, "elts", [node.slice])
        )

    def _whole(self, x):
        whole = self._floor(x)
        require(not self._sign(x, whole))
        return whole

    def is_defined(self, name):
        return name in self._scope.definitions or name in self._scope.drawn

    def _named(self, name, indices, names):
        if name in names:
            if indices:
                raise Unsure
            return self.resolved(names[name])
        if name in ("pi", "oo"):
            return +mp.pi if name == "pi" else mp.inf
        if name in self._scope.definitions:
            if self._scope.definitions[name][0]:
                return Function(lambda inner, *args: inner._expanded(name, args, names))
            return self._expanded(name, (), names)
        if name in self._scope.drawn:
            number, outcomes = self._scope.drawn[name]
            self._touched = True
            return self._value(outcomes[self.outcome[number]], _seen_by_definitions(names))
        if name == "I" and self._scope.has_identity:
            return Identity(ONE)
        return self.resolved(self.model.read(name, indices))

    def resolved(self, x):
        kind = type(x)
        if kind is Varying:
            self._touched = True
            return self.resolved(x.at(self.outcome))
        if kind is Term:
            return self._value(tree(x.text) if isinstance(x.text, str) else x.text, x.names)
        if kind is Argument:
            with self._at(x.outcome or self.outcome):
                value = self._value(x.node, x.names) if isinstance(x.node, ast.AST) else x.node
            for place in x.path:
                value = value[place]
            return value
        return [self.resolved(part) for part in x] if kind is list else x

    def _expanded(self, name, args, names):
        def bind(pattern, argument):
            if isinstance(pattern, ast.Name):
                inner[pattern.id] = argument
            for place, part in enumerate(getattr(pattern, "elts", ())):
                bind(part, argument._replace(path=(*argument.path, place)))

        (parameters, body), inner = self._scope.definitions[name], _seen_by_definitions(names)
        for pattern, node in zip(parameters, args, strict=True):
            bind(pattern, Argument(node, names))
        return self._value(body, inner, extended=True)

    def _call(self, node, names):
        name = getattr(node.func, "id", None)
        if name in self._scope.definitions and name not in names:
            return self._expanded(name, node.args, names)
        if not name or self._scope.is_function(name) or isinstance(names.get(name), Function):
            return self._applied(self._value(node.func, names), *(self._value(x, names) for x in node.args))
        if special := getattr(self, f"_call_{name}", None):
            return special(names, *node.args)
        if name in ("piecewise", "limit"):
            return getattr(self, f"_{name}")(names, *node.args)
        return self._function(name, *(self._value(arg, names) for arg in node.args))

    def _applied(self, f, *args):
        f.like = args[0]
        return f.at(self, *args)

    def _call_put(self, names, body, x, value):
        return self._value(body, self._with(names, x.id, self._value(value, names), everywhere=True))

    def _call_fun(self, names, body, x):
        like = self.model.zero(x.id)
        for y in self._probes(like, {}, self.model.has("integers", x.id))[1:5]:  # it must be total
            self._value(body, self._with(names, x.id, y))
        return Function(lambda inner, y: inner._value(body, self._with(names, x.id, y)), like)

    # Arithmetic and relations

    def _matrix(self, x, beside=None):
        if not isinstance(x, Identity):
            return x
        if not isinstance(beside, list) and self.model.shapes:
            raise Unsure
        return x.of_size(len(beside) if isinstance(beside, list) else self.model.dimension)

    def _binary(self, op, a, b):
        if type(a) is Identity or type(b) is Identity:
            if isinstance(op, ast.Add | ast.Sub) and type(a) is not type(b):
                return self._binary(op, self._matrix(a, b), self._matrix(b, a))
            if isinstance(op, ast.Pow):
                require(self._whole(b) >= 0)
            value = self._binary(op, *(x.factor if type(x) is Identity else x for x in (a, b)))
            return value if isinstance(value, list) else Identity(value)
        if type(a) is list and is_matrix(a):
            if isinstance(op, ast.Mult) and isinstance(b, list):
                return linear.product(a, b)
            if isinstance(op, ast.Pow):
                require((count := self._whole(b)) >= 0)
                if count > 60:
                    raise Unsure
                power = Identity(ONE).of_size(len(a))
                for _ in range(int(count)):
                    power = linear.product(power, a)
                return power
        if isinstance(op, ast.Add | ast.Sub) and ZERO not in (a, b) and _order(a) != _order(b):
            raise Unsure  # the table leaves a sort to be inferred
        return super()._binary(op, a, b)

    def _related(self, op, a, b):
        before, self.tied = self.tied, False
        a, b = self._matrix(a, b), self._matrix(b, a)
        if isinstance(op, ast.In):
            true = not self._sign(b.nearest(a), a)
        elif (is_matrix(a) or is_matrix(b)) and not isinstance(op, ast.Eq | ast.NotEq):
            gap = minus(b, a) if isinstance(op, ast.Lt | ast.LtE) else minus(a, b)
            true = all(self._function("symmetric", x) for x in (a, b) if is_matrix(x))
            true = true and self._function("pd" if isinstance(op, ast.Lt | ast.Gt) else "psd", gap)
        else:
            true = RELATIONS[type(op)](self._sign(a, b), 0)
        self.close |= self.tied
        is_harmless = true and (isinstance(op, ast.Eq) or not self.assuming)
        self.tied = before or (self.tied and not is_harmless)
        return true


def _order(x):
    return isinstance(x, list) + is_matrix(x)


def _seen_by_definitions(names):
    return {**names.get(OUTER, {}), OUTER: names.get(OUTER, {})}
