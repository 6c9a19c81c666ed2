"""Functions that follow one profile along one direction: bounded, one-sided or fast-growing ones."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from verify.claims import Expr
from verify.claims.expr import FALSE, ONE, TRUE, ZERO, add, all_of, call, compare, mul, term
from verify.claims.sorts import REAL, Sort
from verify.kernel import Rejected
from verify.kernel.models.arrays import dot, entries, entrywise, equal, norm
from verify.kernel.models.grounding import Grounding
from verify.kernel.models.maps import Map

if TYPE_CHECKING:
    from .sketch import Sketch, Unknown


class Profile(NamedTuple):
    """A function of one number. It is never negative if it is convex."""

    value: Callable[[Expr], Expr]
    slope: Callable[[Expr], Expr] | None
    #: The properties that it has. For `lipschitz` and `smooth`, the constant is 1.
    has: frozenset[str]


def _ramp(u: Expr) -> Expr:
    return call("max", u, 0)


def _step(u: Expr) -> Expr:
    return call("piecewise", 1, compare(u, ">"), 0)


def _profile(value: Callable[[Expr], Expr], slope: Callable[[Expr], Expr] | None, words: str) -> Profile:
    return Profile(value, slope, frozenset(words.split()))


CLIPPED = _profile(lambda u: call("min", _ramp(u), 1), None, "continuous lipschitz monotone")
_PROFILES = (
    CLIPPED,
    _profile(lambda u: u**2 / 2, lambda u: u, "continuous differentiable smooth convex"),
    _profile(_ramp, _step, "continuous lipschitz monotone convex"),
    _profile(lambda u: call("exp", u), lambda u: call("exp", u), "continuous differentiable monotone convex"),
    _profile(lambda u: u / (1 + call("abs", u)), None, "continuous lipschitz monotone"),
    _profile(_step, None, "monotone"),
    _profile(lambda u: _ramp(u) ** 2 / 2, _ramp, "continuous differentiable smooth monotone convex"),
    _profile(lambda u: u**4, lambda u: 4 * u**3, "continuous differentiable convex"),
    _profile(
        lambda u: 1 / (2 + 2 * u**2),
        lambda u: -u / (1 + u**2) ** 2,
        "continuous differentiable smooth lipschitz",
    ),
)
_NEEDS = {"strongly_convex": "convex", "subgradient": "convex", "grad": "differentiable"}
_NEEDS |= dict.fromkeys(("increasing", "decreasing"), "monotone")
_NEEDS |= {name: name for name in ("continuous", "differentiable", "smooth", "lipschitz", "convex", "prox")}


def profiles(sketch: Sketch, name: str) -> list[Profile]:
    """Those that have each property that the claim speaks of for this function."""
    nodes = (node for part in sketch.claim.formulas for node in part.walk() if node.op in _NEEDS)
    needs = {_NEEDS[n.op] for n in nodes if name in n.args[n.op == "subgradient"].names}
    return [profile for profile in _PROFILES if needs <= profile.has]


class Ridge(Map):
    """`a*profile(dot(w, x) + m) + c`, and `q*norm(x)**2/2` more if strong convexity is spoken of."""

    def __init__(self, sketch: Sketch, sort: Sort, what: Unknown, profile: Profile, x: Any) -> None:
        super().__init__(self._value)
        self._profile, self._w = profile, sketch.array(sort.parts[0], what, "w")
        self._a, self._m, self._c = (sketch.array(REAL, what, part) for part in "amc")
        self._q = sketch.array(REAL, what, "q") if "strongly_convex" in sketch.claim.ops else ZERO
        self._points: dict[Expr, Any] = {}
        self.data = {"of": x, "is": self._value(x)}

    def _along(self, x: Any) -> Expr:
        return dot(self._w, x) + self._m

    def _value(self, x: Any) -> Expr:
        bowl = [] if self._q == ZERO else [self._q * dot(x, x) / 2]
        value = add([self._a * self._profile.value(self._along(x)), *bowl, self._c])
        self._points[value] = x
        return value

    def gradient(self, grounding: Grounding, point: Any) -> Any:
        if self._profile.slope is None:
            raise Rejected("the profile has no slope")
        rise = self._a * self._profile.slope(self._along(point))
        return entrywise(lambda w, x: rise * w + self._q * x, self._w, point)

    def has(self, grounding: Grounding, name: str, *args: Any) -> Expr | None:
        a, q, w = self._a, self._q, tuple(entries(self._w))
        is_convex = "convex" in self._profile.has
        convex = all_of([compare(a, ">="), compare(q, ">=")]) if is_convex else FALSE
        match name, args:
            case "continuous" | "differentiable", []:
                return TRUE
            case "convex", []:
                return convex
            case "strongly_convex", [mu]:
                return all_of([convex, compare(mu, ">="), compare(mu, "<=", q)])
            case "smooth", [L]:
                most = call("abs", a) * dot(w, w) + call("abs", q)
                return all_of([compare(L, ">"), compare(most, "<=", L)])
            case "lipschitz", [G]:
                return all_of([compare(q, "=="), compare(call("abs", a) * norm(w), "<=", G)])
            case "increasing" | "decreasing", []:
                sign = ONE if name == "increasing" else term(-1)
                return all_of([compare(q, "=="), compare(mul([sign, a, w[0]]), ">=")])
            case "subgradient", [slope, point]:
                return all_of([convex, equal(slope, self.gradient(grounding, point))])
            case "above", [low] if is_convex and low in self._points:
                slopes = entries(self.gradient(grounding, self._points[low]))
                return all_of([convex, *(compare(slope, "==") for slope in slopes)])
            case "above", [low] if is_convex:
                return all_of([convex, compare(low, "<=", self._c)])
        return None
