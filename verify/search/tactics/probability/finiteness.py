"""Show that a mean is finite, from the form of its term and the means that the hypotheses have.

Most attempts fail, so a proof is planned first, without the kernel.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.domain import conditions, is_total
from verify.claims.expr import ONE, ZERO, add, call, mul, zero
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.rules.base import is_stated
from verify.kernel.rules.means import surely

from ...script import Script
from ...terms import ORDERS, square
from ..logic.indices import pinned
from .information import has_independence
from .laws import finite_by_law, spell_out
from .polynomials import Expansion, factors
from .ranges import size_of
from .steps import fact, for_each, holds, is_about_means, leaves, looking_at, means_in, pointwise

AVERAGES = ("expect", "expect_at", "variance")
_MAX_NESTED, _MAX_PLANS = 9, 120
Plan = Callable[[], Theorem]


def finite(term: Expr) -> Expr:
    return call("defined", call("expect", term))


def integrands(node: Expr) -> tuple[Expr, ...]:
    """What must have a mean for the node to be defined."""
    return (node.args[0] ** 2, node.args[0]) if node.op == "variance" else node.args[:1]


def says_finite(show: Expr) -> bool:
    is_same = show.op == "==" and show.args[0] == show.args[1]
    return (is_same or show.op == "defined") and show.args[0].op == "expect"


def is_finite(script: Script, depth: int) -> Theorem | None:
    if not says_finite(script.goal.show):
        return None
    for n, value in pinned(script.goal):
        return script.step("replace", n, value).finish(script.search.at(depth))
    script = looking_at(script, script.goal.show)
    spell_out(script, ())
    plan = _Planner(script).of(script.goal.show.args[0].args[0])
    return script.know(plan()).finish(partial(_evidently, script)) if plan else None


def with_finite_means(script: Script, depth: int) -> Theorem | None:
    """First show that the conclusion's means are finite."""
    goal = script.goal
    nodes = [node for node in goal.show.subterms if node.op in AVERAGES]
    missing = [node for node in nodes if not Algebra.of(goal.given, [goal.show]).is_defined(node)]
    for term in (term for node in missing for term in integrands(node)):
        script.have(finite(term))
    for condition in conditions(goal.show) if depth >= 0 else ():
        if condition.op in (*ORDERS, "!=") and is_about_means(condition) and not holds(script, condition, -2):
            script.have(surely(condition) if not goal.show.is_random else condition, script.search.at(depth))
    return script.finish(script.search.at(depth)) if script.goal != goal else None


def with_defined_integrands(script: Script) -> None:
    """Go on knowing that what stands under a mean of the hypotheses is defined almost surely."""
    for term in (m.args[0] for m in means_in(pointwise(script)) if m.op == "expect" and m.args[0].is_random):
        if not is_total(term) and not is_stated(script.goal, call("surely", call("defined", term))):
            script.attempt("integrand", term, side=partial(_evidently, script))


def _evidently(script: Script, goal: Claim) -> Theorem:
    own = Script(script.search, goal)
    with suppress(Rejected):
        return own.fork().close("domain", each=lambda g: Script(script.search, g).close("assumption"))
    with suppress(Rejected):
        return own.fork().close("evident")
    return own.step("at_some_outcome").step("introduce").close("evident")


def root_of(term: Expr) -> Expr | None:
    """What it is the square of."""
    if term.op == "pow" and (power := term.args[1].rational) and power > 0 and power % 2 == 0:
        base = term.args[0]
        return base.args[0] if base.op in ("norm", "abs") and power == 2 else base ** (power / 2)
    return term.args[0] if term.op in ("dot", "mul") and term.args == term.args[:1] * 2 else None


class _Planner:
    def __init__(self, script: Script) -> None:
        self._script, facts = script, pointwise(script)
        nodes = (n for f in facts for n in (f.args[0] if f.op == "defined" else f).subterms)
        self._known = {canonical(t): t for n in nodes if n.op in AVERAGES for t in integrands(n)}
        sides = (f.args for f in facts if f.op == "==" and f.is_random and f.args[0] != f.args[1])
        self._values = {a: b for pair in sides for a, b in (pair[::-1], pair) if a not in b.walk()}
        sizes = (f.args[0] for f in facts if f.op in ("<", "<=") and not f.args[1].is_random)
        self._limited = [s.args[0] for s in sizes if s.op in ("abs", "norm") and len(leaves(s)) > 1]
        self._plans: dict[Expr, Plan | None] = {}
        self._nested = 0

    def of(self, term: Expr) -> Plan | None:
        if canonical(term) in self._known:
            return partial(_evidently, self._script, self._script.goal.showing(finite(term)))
        if not term.is_random:
            return self._by(term, "mean of a constant", X=term, c=term)
        if term not in self._plans and self._nested < _MAX_NESTED and len(self._plans) < _MAX_PLANS:
            self._plans[term], self._nested = None, self._nested + 1
            for way in (
                *[self._bounded] * (term.op == "indicator"),
                self._as_a_square,
                self._linear,
                self._by_a_law,
                self._bounded,
                self._product,
                self._smaller,
            ):
                with suppress(Rejected):
                    self._plans[term] = self._plans[term] or next(filter(None, way(term)), None)
            self._nested -= 1
        return self._plans.get(term)

    def _by(self, term: Expr, name: str, *parts: Expr, **values: Expr) -> Plan | None:
        """By a fact that needs the means of `parts`."""
        plans = {}
        for part in parts:
            if (plan := self.of(part)) is None:
                return None
            plans[canonical(finite(part))] = plan
        return lambda: self._concluded(term, fact(self._script, name, partial(self._side, plans), **values))

    def _side(self, plans: dict[Expr, Plan], goal: Claim) -> Theorem | None:
        plan = plans.get(canonical(goal.show))
        theorem = plan() if plan else None
        return theorem if theorem and theorem.claim == goal else self._script.search.routine(goal)

    def _concluded(self, term: Expr, theorem: Theorem) -> Theorem:
        if theorem.claim.show == finite(term):
            return theorem
        return self._script.showing(finite(term)).know(theorem).finish(partial(_evidently, self._script))

    def _multiple(self, term: Expr, of: Expr) -> Plan | None:
        return self._by(
            term, "linearity of the mean", of, Z=term, X=of, Y=of, a=ONE, b=ZERO, c=zero(term.sort)
        )

    def _combination(self, term: Expr, basis: Sequence[Expr], is_squared: bool) -> Iterator[Plan | None]:
        """In terms of the basis and of its own monomials, or of those of what it equals."""
        name = "a combination with a second moment" if is_squared else "linearity of the mean"
        need = square if is_squared else lambda part: part
        basis = [other for other in basis if other.sort.widened == term.sort.widened and other.is_random]
        for own in (term, *filter(None, [self._values.get(term)])):
            expansion = Expansion([own, *basis])
            parts, rest = expansion.solved(own, basis)
            parts += [(expansion.algebra.expr(c), m) for m, c in rest.items() if m.is_random]
            fixed = [expansion.algebra.expr(c) * m for m, c in rest.items() if not m.is_random]
            if parts and parts[0][1] != term and all(self.of(need(part)) for _, part in parts):
                *others, (b, y) = parts
                a, x = (
                    (ONE, add(c * t for c, t in others)) if others[1:] else others[0] if others else (ZERO, y)
                )
                constant = add(fixed) if fixed else zero(term.sort)
                yield self._by(need(term), name, need(x), need(y), Z=term, X=x, Y=y, a=a, b=b, c=constant)

    def _over_a_sum(self, node: Expr, is_squared: bool) -> Plan | None:
        inside, k, body = for_each(self._script, node)
        each = square(body) if is_squared else body
        if not _Planner(looking_at(inside, each)).of(each):
            return None
        name = "a sum with a second moment" if is_squared else "a sum with a mean"
        values = {"X": call("fun", body, k), "a": node.args[2], "b": node.args[3]}
        return lambda: self._concluded(
            square(node) if is_squared else node, fact(self._script, name, **values)
        )

    def _as_a_square(self, term: Expr) -> Iterator[Plan | None]:
        if (root := root_of(term)) is None:
            return
        if term != square(root):
            yield self._multiple(term, square(root))
            return
        if root.op == "sum":
            yield self._over_a_sum(root, True)
        roots = [*filter(None, map(root_of, self._known.values())), *self._limited]
        yield from self._combination(root, [other for other in roots if other != root], True)
        if root.op == "expect_at":
            inner, time = root.args
            yield self._by(term, "a conditional mean with a second moment", square(inner), X=inner, t=time)
        if bound := size_of(self._script, root):
            yield self._by(term, "a bounded square", X=root, c=bound)

    def _linear(self, term: Expr) -> Iterator[Plan | None]:
        if term.op == "sum":
            yield self._over_a_sum(term, False)
        elif term.op == "expect_at":
            yield self._by(
                term, "a conditional mean has a mean", term.args[0], X=term.args[0], t=term.args[1]
            )
        moving = [arg for arg in term.args if arg.is_random]
        if term.op == "add" and len(moving) > 1:
            x, y, fixed = add(moving[:-1]), moving[-1], [arg for arg in term.args if not arg.is_random]
            c = add(fixed) if fixed else zero(term.sort)
            yield self._by(term, "linearity of the mean", x, y, Z=term, X=x, Y=y, a=ONE, b=ONE, c=c)
        elif (
            term.op in ("neg", "mul", "div")
            and len(moving) == 1
            and moving[0].sort.widened == term.sort.widened
        ) and (term.op != "div" or moving[0] == term.args[0]):
            x, a = moving[0], term.with_args(ONE if arg.is_random else arg for arg in term.args)
            yield self._by(term, "linearity of the mean", x, Z=term, X=x, Y=x, a=a, b=ZERO, c=zero(term.sort))
        if (
            (term.is_scalar and "dot" not in term.ops and "norm" not in term.ops)
            or not term.is_scalar
            or root_of(term) is None
        ):
            yield from self._combination(term, list(self._known.values()), False)

    def _by_a_law(self, term: Expr) -> Iterator[Plan | None]:
        from .exponents import finite_exponential
        from .factors import finite_product

        ways = (finite_by_law, finite_exponential, finite_product)
        theorem = next(filter(None, (way(self._script, term) for way in ways)), None)
        yield partial(self._concluded, term, theorem) if theorem else None

    def _bounded(self, term: Expr) -> Iterator[Plan | None]:
        if term.sort.kind != "matrix" and (bound := size_of(self._script, term)):
            yield self._by(term, "domination", ZERO, X=term, Y=ZERO, a=ZERO, c=bound)
        for u, v in _halves(term):
            if bound := size_of(self._script, u):
                yield self._by(term, "a bounded factor", v, X=u, Y=v, Z=term, c=bound)

    def _product(self, term: Expr) -> Iterator[Plan | None]:
        script = self._script
        for u, v in (pair for pair in _halves(term) if pair[0] != pair[1] and pair[0].is_random):
            if (
                has_independence(script)
                and {*leaves(u)}.isdisjoint(leaves(v))
                and holds(script, call("independent", u, v))
            ):
                yield self._by(term, "an independent product has a mean", u, v, X=u, Y=v, Z=term)
            if term.op != "pow":
                yield self._by(term, "a product of squares", square(u), square(v), X=u, Y=v, Z=term)

    def _smaller(self, term: Expr) -> Iterator[Plan | None]:
        if term.op in ("abs", "norm"):
            yield self._by(term, "a finite mean is absolutely so", term.args[0], X=term.args[0])
        if term.op in ("max", "min", "sqrt"):
            larger = add(call("abs", arg) for arg in term.args)
            yield self._by(term, "domination", larger, X=term, Y=larger, a=ONE, c=ONE)
        if term.op == "mul" and term.is_vector:
            larger = mul(call("norm" if part.is_vector else "abs", part) for part in factors(term))
            yield self._by(term, "domination", larger, X=term, Y=larger, a=ONE, c=ZERO)
        if term.op == "max_over":
            larger = call("sum", call("abs", term.args[0]), *term.args[1:])
            yield self._by(
                term,
                "a maximum has a mean",
                larger,
                X=call("fun", *term.args[:2]),
                a=term.args[2],
                b=term.args[3],
            )
        base, power = (term.args[0], term.args[1].rational) if term.op == "pow" else (term, 1)
        for other in (
            o for o in self._known.values() if o.op == "pow" and o.args[0] in (base, call("abs", base))
        ):
            if power and other.args[1].is_integer and 0 < power < (other.args[1].rational or 0) != 2:
                yield self._by(
                    term, "domination", call("abs", other), X=term, Y=call("abs", other), a=ONE, c=ONE
                )
        if term.op not in ("pow", "dot", "mul", "exp") and term.sort.kind != "matrix":
            yield self._by(term, "a second moment gives a mean", square(term), X=term)


def _halves(term: Expr) -> Iterator[tuple[Expr, Expr]]:
    """Ways to write a number as a product or an inner product of two terms."""
    if term.op == "dot" and term.args[0].is_vector:
        yield from ((term.args[0], term.args[1]), (term.args[1], term.args[0]))
    elif term.op == "pow" and term.args[1].op == "num" and term.args[1].is_integer and term.args[1].value > 1:
        yield term.args[0], term.args[0] ** (term.args[1].value - 1)
    elif term.op == "mul" and term.is_scalar and all(f.is_random for f in factors(term)):
        parts = factors(term)
        yield from ((part, mul((*parts[:n], *parts[n + 1 :]))) for n, part in enumerate(parts))
