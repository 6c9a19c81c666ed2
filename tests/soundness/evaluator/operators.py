"""Functions of numbers, vectors and matrices, and the properties of functions."""

import math
from fractions import Fraction
from functools import partial
from itertools import pairwise

from mpmath import mp

from . import linear
from .linear import add, dot, entries, is_matrix, minus, over, shaped, times
from .oracle import Undefined, Unsure, real, require, tree
from .scope import OF_MATRICES
from .shapes import ZERO, Ridge
from .values import Values

#: Each property of a function at two points, for those functions whose properties are not known.
PROPERTIES = {
    "convex": "f((y + z)/2) <= (f(y) + f(z))/2",
    "strongly_convex": "c >= 0 and f((y + z)/2) <= (f(y) + f(z))/2 - c*dot(y - z, y - z)/8",
    "smooth": "c > 0 and defined(grad(f, y)) "
    "and abs(f(z) - f(y) - dot(grad(f, y), z - y)) <= c*dot(y - z, y - z)/2",
    "lipschitz": "c >= 0 and dot(f(y) - f(z), f(y) - f(z)) <= c**2*dot(y - z, y - z)",
    "increasing": "(f(y) - f(z))*(y - z) >= 0",
    "decreasing": "(f(y) - f(z))*(y - z) <= 0",
    "differentiable": "defined(grad(f, y))",
    "continuous": "defined(f(y))",
}


class Operators(Values):
    def _function(self, name, x, *more):
        x, more = self._matrix(x, more[0] if more else None), [self._matrix(y, x) for y in more]
        if name in OF_MATRICES or (name == "sqrt" and is_matrix(x)):
            return self._of_a_matrix(name, x)
        if name in PROPERTIES:
            return self._has(name, x, *more)
        match name:
            case "dot":
                return dot(x, *more)
            case "outer":
                return linear.outer(x, *more)
            case "diag":
                return linear.diagonal(x)
            case "norm1":
                return add(*map(abs, entries(x)))
            case "norminf":
                return super()._function("max", *map(abs, entries(x)))
            case "entry":
                for index in map(self._whole, more):
                    require(1 <= index <= len(x))
                    x = x[int(index) - 1]
                return x
            case "indicator":
                return Fraction(x)
            case "project":
                return x.nearest(*more if isinstance(*more, list) else [more * self.model.dimension])
            case "grad":
                return self._gradient(x, *more)
            case "prox":
                if not isinstance(x, Ridge):
                    raise Unsure
                require(self._has("convex", x) and self._sign(more[1]) > 0)
                return x.prox(*more)
            case "subgradient":
                return self._supports(x, *more)
            case "factorial" | "binomial":
                return self._counting(name, *map(self._whole, (x, *more)))
            case "gamma":
                require(self._sign(x) > 0)
                return mp.gamma(real(x))
            case "normal_cdf":
                return mp.ncdf(real(x))
            case "lambertw":
                require(self._sign(x, -mp.exp(-1)) >= 0)
                return mp.lambertw(real(x)).real
            case "exp" if self._sharp and x and abs(x) < 1e300:
                return mp.exp(real(x))
            case "O" | "subgrad":
                raise Unsure
        return super()._function(name, x, *more)

    def _counting(self, name, n, k=None):
        require(n >= 0)
        if k is not None and not 0 <= k <= n:
            return ZERO
        if n > 300:
            return mp.factorial(int(n)) if k is None else mp.binomial(int(n), int(k))
        return Fraction(math.factorial(int(n)) if k is None else math.comb(int(n), int(k)))

    def _of_a_matrix(self, name, a):
        if not is_matrix(a):
            raise Unsure  # a mutant, whose sorts are not those of its original
        match name:
            case "transpose" | "det":
                return getattr(linear, name)(a)
            case "inv":
                require(self._sign(linear.det(a)))
                return linear.inverse(a)
            case "trace":
                return add(*(row[i] for i, row in enumerate(a)))
            case "fronorm":
                return self._function("norm", a)
            case "opnorm":
                return self._function(
                    "sqrt", abs(linear.spectrum(linear.product(linear.transpose(a), a))[-1][0])
                )
        is_symmetric = not self._sign(a, linear.transpose(a))
        if name == "symmetric":
            return is_symmetric
        if name in ("psd", "pd"):
            return is_symmetric and min(map(self._sign, linear.principal_minors(a))) >= (name == "pd")
        require(self._of_a_matrix("psd", a) if name == "sqrt" else is_symmetric)
        pairs = linear.spectrum(a)
        if name != "sqrt":
            return pairs[0 if name == "eigmin" else -1][0]
        before = self.tied
        root = add(*(times(self._function("sqrt", x), linear.outer(v, v)) for x, v in pairs))
        self.tied = before
        return root

    # Functions

    def _slope(self, function, x):
        """`function` takes an evaluator and a number."""

        def quotient(place, inner, h):
            return over(entries(minus(function(inner, add(x, h)), function(inner, x)))[place], h)

        like = function(self, x)
        slopes = [self._two_sided(partial(quotient, place), (1, -1)) for place in range(len(entries(like)))]
        require(all(map(mp.isfinite, slopes)))
        return shaped(like, iter(slopes))

    def _call_diff(self, names, body, x):
        return self._slope(
            lambda inner, y: inner._value(body, self._with(names, x.id, y, everywhere=True)),
            self._value(x, names),
        )

    def _gradient(self, f, x):
        f.like = x
        if isinstance(f, Ridge):
            return f.gradient(x, self._sign)

        def along(place, inner, y):
            return f.at(inner, shaped(x, (y if i == place else old for i, old in enumerate(entries(x)))))

        return shaped(x, (self._slope(partial(along, i), y) for i, y in enumerate(entries(x))))

    def _has(self, name, f, constant=None):
        if isinstance(f, Ridge):
            return f.has(name, constant, self._sign)
        if f.like is None:
            raise Unsure
        points = self._probes(f.like, {})[: None if self.thorough else 7]
        pairs = ({"f": f, "c": constant, "y": y, "z": z} for y, z in pairwise(points))
        return self._unrefuted(PROPERTIES[name], pairs)

    def _supports(self, g, f, x):
        if isinstance(f, Ridge) and self._has("convex", f):
            return f.supports(g, x, self._sign)
        points = ({"f": f, "g": g, "x": x, "y": y} for y in self._probes(x, {"x": x}))
        return self._unrefuted("f(y) >= f(x) + dot(g, y - x)", points)

    def _unrefuted(self, text, samples):
        """A few samples may show a property false, but are too few for a hypothesis to rest on."""
        try:
            if not all(self._value(tree(text), names) for names in samples):
                return False
        except Undefined:
            raise Unsure from None
        if self.assuming:
            raise Unsure
        self.sampled = True
        return True
