"""Functions and convex sets whose properties are known exactly."""

from fractions import Fraction
from typing import Any, NamedTuple

from .linear import add, dot, entries, minus, over, shaped, times
from .oracle import real, require

ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)
NUMBERS = [Fraction(x) for x in "0 0 1 1 1 2 2 3 1/2 1/2 1/3 1/4 3/2 5 -1 -1 -2 -1/2 -3".split()]  # noqa: SIM905
_UNITS = {1: [ONE], 2: [Fraction(3, 5), Fraction(4, 5)], 3: [Fraction(n, 3) for n in (1, 2, -2)]}


class Function:
    """`at` takes the evaluator and the arguments. `like` is one argument, once it is known."""

    def __init__(self, at, like=None):
        self.at, self.like = at, like


def _below(a, b):
    return real(minus(a, b)) < 0


def _clipped(x, low, high):
    return low if _below(x, low) else high if high is not None and _below(high, x) else x


class Ridge(Function):
    """c + q*|x|^2/2 + phi(w.x - b) in any dimension, for a unit vector w. Its properties are known exactly.

    phi(s) has the slope `tilt` + `kink`*sign(s) + `bend`*clip(s), and rises by `jump` after 0.
    """

    def __init__(self, rng, given):
        def wanted(*words):
            return any(f"{word}(" in given for word in words) and rng.random() < 0.9

        def number(chance):
            return rng.choice(NUMBERS) if rng.random() < chance else ZERO

        self.c, self.b, self.tilt, self.q, self.bend = map(number, (0.5, 0.6, 0.6, 0.6, 0.6))
        self.kink = ZERO if wanted("smooth", "differentiable") else number(0.4)
        self.jump = ZERO if wanted("smooth", "differentiable", "convex", "lipschitz") else number(0.15)
        self.clip, self.like = rng.choice([(-ONE, ONE), (ZERO, None)]), None
        if wanted("convex", "increasing"):
            self.q, self.bend, self.kink = abs(self.q), abs(self.bend), abs(self.kink)
        if wanted("lipschitz", "increasing", "decreasing"):
            self.q, self.clip = ZERO, (-ONE, ONE)

    def _along(self, x):
        size = len(entries(x))
        w = shaped(x, iter(_UNITS.get(size) or _UNITS[3] + [ZERO] * (size - 3)))
        return w, minus(dot(w, x), self.b)

    def at(self, _, *args):
        x = args[0] if len(args) == 1 else list(args)
        _, s = self._along(x)
        z = _clipped(s, *self.clip)
        bent = times(self.bend, z, minus(s, times(HALF, z)))
        rough = add(times(self.kink, abs(s)), self.jump * (s > 0))
        return add(self.c, times(HALF, self.q, dot(x, x)), times(self.tilt, s), bent, rough)

    def slope(self, x, side):
        """The gradient, with `side` for the sign of s where s is 0."""
        w, s = self._along(x)
        rate = add(
            self.tilt + self.kink * ((s > 0) - (s < 0) or side), times(self.bend, _clipped(s, *self.clip))
        )
        return add(times(self.q, x), times(rate, w))

    def gradient(self, x, sign):
        require(not (self.kink or self.jump) or sign(self._along(x)[1]))
        return self.slope(x, 0)

    def supports(self, g, x, sign):
        """Whether g is a subgradient of this convex function."""
        w, s = self._along(x)
        rest = minus(g, self.slope(x, 0))
        part = dot(rest, w)
        return not sign(rest, times(part, w)) and sign(abs(part), ZERO if sign(s) else self.kink) <= 0

    def prox(self, x, step):
        shrink = add(ONE, times(step, self.q))
        centre = over(x, shrink)
        w, start = self._along(centre)
        rate, places = over(step, shrink), [ZERO]
        for side in (1, -1):
            pulled = minus(start, times(rate, self.tilt + side * self.kink))
            places.append(over(pulled, add(ONE, times(rate, self.bend))))
            places += [minus(pulled, times(rate, self.bend * end)) for end in self.clip if end is not None]

        def cost(y):
            return real(add(times(step, self.at(None, y)), times(HALF, dot(minus(y, x), minus(y, x)))))

        return min((add(centre, times(minus(s, start), w)) for s in places), key=cost)

    @property
    def slopes(self):
        """On the line, on both sides of each knot and far away."""
        return [self.slope(self.b + s, side) for s in (-(10**6), -1, 0, 1, 10**6) for side in (1, -1)]

    def constant(self, name):
        """The best constant for a property, or None if there is none."""
        curvatures = [self.q, self.q + self.bend]
        if self.jump:
            return None
        if name == "strongly_convex":
            return min(curvatures) if self.kink >= 0 and min(curvatures) >= 0 else None
        if name == "smooth":
            return None if self.kink else max(map(abs, curvatures))
        is_bounded = not self.q and (not self.bend or self.clip[1] is not None)
        return max(map(abs, self.slopes)) if is_bounded else None

    def has(self, name, value, sign):
        if name in ("continuous", "differentiable"):
            return not self.jump and (name == "continuous" or not self.kink)
        if name in ("increasing", "decreasing"):
            return all(x * (1 if name == "increasing" else -1) >= 0 for x in (*self.slopes, self.jump))
        best = self.constant("strongly_convex" if name == "convex" else name)
        if best is None or name == "convex":
            return best is not None
        if name == "strongly_convex":
            return sign(value) >= 0 >= sign(value, best)
        return sign(value, best) >= 0 and (name != "smooth" or sign(value) > 0)


class Box(NamedTuple):
    low: Any
    high: Any

    def nearest(self, x):
        return [_clipped(*row) for row in zip(x, self.low, self.high, strict=True)]


class HalfSpace(NamedTuple):
    normal: Any
    level: Any

    def nearest(self, x):
        excess = minus(dot(self.normal, x), self.level)
        return minus(x, times(over(excess, dot(self.normal, self.normal)), self.normal)) if excess > 0 else x
