"""What follows when a hypothesis says that a point is a minimiser."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ONE, TRUE, ZERO, add, call, compare, fresh, zero
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import ORDERS, inner_product, small_and_large, square
from .calculus import gradient, is_quadratic, summands
from .properties import cite, properties_of
from .quantified import instantiate, opened


def lower_bounds(claim: Claim, f: Expr) -> Iterator[Expr]:
    """Each term that a hypothesis puts below all values of the function."""
    for hypothesis in (h for h in claim.hypotheses if h.op == "forall" and h.args[2] == TRUE):
        body, y, _ = hypothesis.args
        if body.op in ORDERS:
            low, high = small_and_large(body)
            if high == call("apply", f, y) and y not in (*low.variables, *f.variables):
                yield low


def flat_points(claim: Claim, f: Expr) -> list[Expr]:
    return [low.args[1] for low in lower_bounds(claim, f) if low.op == "apply" and low.args[0] == f]


def objective(hypothesis: Expr) -> tuple[Expr, Expr] | None:
    """The variable and the term that the hypothesis says is nowhere negative, if it is of that kind."""
    bound, _, body = opened(hypothesis)
    if len(bound) != 1 or bound[0].op not in ("var", "vec") or body.op not in ("<=", ">="):
        return None
    low, high = small_and_large(body)
    return (bound[0], call("add", high, -low)) if low.is_scalar else None


class Minimiser:
    """The objective of `hypothesis` is least at `x`. Raises Rejected if no first-order condition is found.

    The objective is split into a part with a gradient, and parts that are taken to be convex.
    """

    def __init__(self, claim: Claim, hypothesis: Expr, y: Expr, gap: Expr, x: Expr) -> None:
        self._hypothesis, self._y, self._x = hypothesis, y, x
        parts = [(c, part) for c, part in summands(gap, y) if y in part.variables]
        smooth = [(c, part) for c, part in parts if _has_a_gradient(claim, part, y)]
        self._convex = [(c, part, _modulus(claim, part, y)) for c, part in parts if (c, part) not in smooth]
        is_curved = any(
            part.op != "dot" or all(y in arg.variables for arg in part.args) for _, part in smooth
        )
        if not is_curved and all(mu == ZERO for _, _, mu in self._convex):
            raise Rejected("the hypothesis is its own first-order condition")
        self._smooth = gradient(claim, call("fun", add(c * part for c, part in smooth), y), x)
        self._modulus = add(c * mu for c, _, mu in self._convex if mu != ZERO)

    @property
    def stationary(self) -> Expr | None:
        """That the gradient is 0, if that is all there is to say."""
        is_free = not opened(self._hypothesis)[1] and not self._convex
        return compare(self._smooth.vector, "==", zero(self._x.sort)) if is_free else None

    def add_stationary(self, script: Script) -> None:
        self.add_condition(self._x - self._smooth.vector, script)
        script.have(compare(square(self._smooth.vector), "<="))

    def condition(self, z: Expr) -> Expr:
        """That the objective does not fall from `x` towards `z`."""
        return tidied(compare(inner_product(self._smooth.vector, z - self._x) + self._rise(z), ">="))

    def _rise(self, z: Expr) -> Expr:
        changes = (c * (self._at(part, z) - self._at(part, self._x)) for c, part, _ in self._convex)
        return add([*changes, -self._sag(z)])

    def _sag(self, z: Expr) -> Expr:
        return ZERO if self._modulus == ZERO else self._modulus * square(z - self._x) / 2

    def _at(self, part: Expr, point: Expr) -> Expr:
        return part.substitute({self._y: point})

    def add_condition(self, z: Expr, script: Script) -> None:
        self._smooth.add(script)
        values = {"f": self._smooth.function, "x": self._x, "g": self._smooth.vector, "v": z - self._x}
        rule = cite("the slope along a line", **values, s=ONE, A=self._rise(z), B=self._sag(z))
        rule.add_to(script, partial(self._along_the_segment, script, z))

    def _along_the_segment(self, outer: Script, z: Expr, goal: Claim) -> Theorem | None:
        search, x = outer.search, self._x
        if goal.show.op != "forall" or goal.show.args[0].op != ">=":
            return search.routine(goal)
        a = fresh("a", goal.variables)
        script, point = Script(search, goal).step("introduce", a.value), call("add", x, call("mul", a, z - x))
        instantiate(script, self._hypothesis, (point,), search.at(0))
        for c, part, mu in self._convex:
            chord = a * self._at(part, z) + (1 - a) * self._at(part, x)
            below = compare(self._at(part, point), "<=", chord - mu * a * (1 - a) * square(z - x) / 2)
            script.have(tidied(below), search.at(1))
            script.have(tidied(compare(c * (below.args[1] - below.args[0]), ">=")))
        return script.finish()


def _has_a_gradient(claim: Claim, part: Expr, y: Expr) -> bool:
    if is_quadratic(part, y):
        return True
    moving = [node for node in part.walk() if y in node.variables]
    squared = {node.args[0] for node in moving if node.op == "pow" and node.args[1].rational == 2}
    kinks = ("abs", "norm", "min", "max", "piecewise", "norm1", "norminf", "max_over", "sum")
    return all(
        "differentiable" in properties_of(claim, node.args[0])
        or call("grad", *node.args) in claim.show.subterms
        if node.op == "apply"
        else node.op not in kinks or node in squared
        for node in moving
    )


def _modulus(claim: Claim, part: Expr, y: Expr) -> Expr:
    """How strongly convex it is known to be. Raises Rejected if it is not known to be convex."""
    if part.op != "apply" or part.args[1:] != (y,):
        return ZERO
    if "convex" not in (known := properties_of(claim, part.args[0])):
        raise Rejected(f"{part} may not be convex")
    return known.get("strongly_convex", [ZERO])[0]
