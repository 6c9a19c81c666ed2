"""Facts about functions at the random points of a goal, and Jensen's inequality."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

import numpy as np

from verify.claims import Claim, Expr
from verify.claims.expr import call, compare, fresh
from verify.kernel import Rejected, Theorem
from verify.kernel.calculus import derivative
from verify.kernel.rules.means import surely

from ...terms import ORDERS
from ..functions.candidates import PLAIN, Candidate
from ..functions.problem import Problem
from ..functions.properties import described
from ..logic.closing import with_what_it_has
from .comparisons import between_means, is_low
from .information import constants_at
from .linear import stripped
from .ranges import gap, ranges
from .setting import Setting
from .steps import at_an_outcome, fact, holds, is_about_means, is_mean, leaves, stated, swapped

_ABOUT_FUNCTIONS = frozenset({"apply", "grad", "project", "prox"})
_MAX_UNSELECTED = 10


def with_function_facts(setting: Setting) -> Iterator[Setting]:
    """Settings with the facts that could be needed, the likeliest first."""
    script = setting.script
    if jensen := [
        *_by_convexity(setting),
        *_by_tangents(setting),
        *between_means(setting),
        *_by_parabolas(setting),
    ]:
        setting = Setting(script := script.fork().know(*jensen), setting.time)
    formulas = [
        setting.removed(f) for f in (*setting.integrands, *setting.facts, *dict(setting.definitions).values())
    ]
    has_functions = any(n.op in _ABOUT_FUNCTIONS and n.is_random for f in formulas for n in f.subterms)
    choices, may_do_without = _selections(setting) if has_functions else ([], True)
    if may_do_without:
        yield setting
    for chosen in choices:
        theorems = []
        for candidate in chosen:
            with suppress(Rejected):
                candidate.add(own := at_an_outcome(script, candidate.formula))
                theorems.append(own.finish())
        yield Setting(script.fork().know(*theorems), setting.time)


def _selections(setting: Setting) -> tuple[list[list[Candidate]], bool]:
    """Means of inner products are inner products, so facts are chosen as if nothing were random."""
    given = [
        *(h for h in setting.script.goal.hypotheses if h.op == "forall" and not is_about_means(h)),
        *setting.pointwise,
    ]
    given = [setting.removed(_erased(h)) for h in given if h.op not in ("defined", "known")]
    show = setting.removed(_erased(setting.show))
    given += _orthogonal(setting, Claim(tuple(given), show))
    with np.errstate(all="ignore"):
        problem = Problem(Claim(tuple(dict.fromkeys(given)), show))
        named = {*problem.claim.variables}
        problem.candidates = [c for c in problem.candidates if named.issuperset(c.formula.variables)]
        found = [chosen for chosen, _ in problem.selections()] if show.op in ORDERS else []
    plain = [c for c in problem.candidates if c.cost <= 2 * PLAIN]
    rest = [plain] if 0 < len(plain) <= _MAX_UNSELECTED and not found else []
    return [*filter(None, found), *rest], not all(found) or not found


def _erased(expr: Expr) -> Expr:
    if expr.op in ("expect", "expect_at") and expr.is_scalar:
        return _erased(expr.args[0])
    return expr if expr.is_probabilistic or expr.is_binder else expr.with_args(map(_erased, expr.args))


def _orthogonal(setting: Setting, claim: Claim) -> Iterator[Expr]:
    """Noise is orthogonal to what is known before it."""
    nodes = dict.fromkeys(n for f in claim.formulas for n in f.subterms)
    smooth = [f for f, known in described(claim.given).items() if "differentiable" in known]
    nodes |= dict.fromkeys(
        call("grad", *n.args) for n in list(nodes) if n.op == "apply" and n.args[0] in smooth
    )
    vectors = [n for n in nodes if n.is_vector and n.op not in ("add", "neg", "mul", "div", "zero")]
    for node in dict.fromkeys(n for f in setting.pointwise for n in f.subterms if n.is_vector):
        if node.op in ("expect", "expect_at"):
            is_known = constants_at(setting.script, node.args[1:])
            noise = setting.removed(node.args[0] - node)
            yield from (
                compare(call("dot", u, noise), "==") for u in vectors if u.sort == node.sort and is_known(u)
            )


def _by_convexity(setting: Setting) -> Iterator[Theorem]:
    script, time = setting.script, setting.time
    convex = [f for f, known in described(script.goal.given).items() if "convex" in known]
    fixed = {n.args[0] for f in (setting.show, *setting.relations) for n in f.subterms if n.op == "apply"}
    means = {*setting.means([setting.show, *setting.relations])}
    for node in (n for term in setting.integrands for n in term.subterms if n.op == "apply"):
        f, point = node.args[:2]
        if (
            f in convex
            and f in fixed
            and any({*leaves(m.args[0])} & {*leaves(point)} for m in means if m.sort == point.sort)
        ):
            with suppress(Rejected):
                if time:
                    found = fact(script, "conditional Jensen inequality", X=point, f=f, t=time[0])
                    relation = found.claim.show.args[0]
                    if (
                        plain := relation.with_args((setting.removed(relation.args[0]), relation.args[1]))
                    ) != relation:
                        found = (
                            script.showing(surely(plain))
                            .know(found)
                            .step("introduce")
                            .finish(script.search.at(0))
                        )
                    yield found
                else:
                    yield fact(script, "Jensen's inequality", X=point, f=f)
            for mu in (
                h.args[1] for h in stated(script.goal, "strongly_convex") if h.args[0] == f and not time
            ):
                with suppress(Rejected):
                    yield fact(script, "Jensen's inequality, with a modulus", X=point, f=f, mu=mu)


def _by_tangents(setting: Setting) -> Iterator[Theorem]:
    """A function of one number lies above or below its tangent at that number's mean."""
    script = setting.script
    means = setting.means([setting.show, *setting.relations])
    terms = dict.fromkeys((*setting.table(setting.integrands), *setting.integrands))
    curved = [t for t in terms if t.is_scalar and t.op not in ("add", "neg", "dot") and not is_low(t)]
    if curved and setting.show.op in ORDERS and len(setting.means([setting.show])) > 1:
        whole = stripped(gap(setting.show), setting.time)
        curved += [whole] * (len(leaves(whole)) == 1 and not is_about_means(whole))
    for term in curved:
        for node in (m for m in means if m.is_scalar and is_mean(m, setting.time) and m.op != "prob"):
            x = fresh("u", script.goal.formulas)
            curve = swapped(term, node.args[0], x)
            if curve != x and x in curve.variables and setting.is_constant(curve) and not curve.ops & _KINKS:
                with suppress(Rejected):
                    yield from _tangent(setting, curve, x, node)


def _by_parabolas(setting: Setting) -> Iterator[Theorem]:
    """An exponential is below its second-order expansion, if the square of its exponent is at hand."""
    table = {*setting.table(setting.integrands)}
    for node in (n for term in setting.integrands for n in term.subterms if n.op == "exp" and n.is_random):
        x = node.args[0]
        for top, q in ((0, Fraction(1, 2)), (1, Fraction(1))) if {*setting.table([x**2])} <= table else ():
            if holds(setting.script, compare(x, "<=", top)):
                own = at_an_outcome(setting.script, compare(node, "<=", 1 + x + q * x**2))
                with suppress(Rejected):
                    yield own.use("two parabolas above the exponential", {"x": x}).finish(
                        setting.script.search.at(0)
                    )
                break


_KINKS = frozenset({"indicator", "abs", "max", "min", "floor", "piecewise", "apply", "index"})


def _tangent(setting: Setting, curve: Expr, x: Expr, node: Expr) -> Iterator[Theorem]:
    script, value, signs = setting.script.fork(), node.args[0], []
    for op in [op for op in (">", ">=") if holds(script, compare(value, op), -2)][:1]:
        pair = compare(node, op), compare(value, op)
        signs.append(setting.average(script.showing(surely(pair[0])), [pair], -1).finish())
    script.know(*signs)
    line = curve.substitute({x: node}) + derivative(curve, x).substitute({x: node}) * (value - node)
    for op in (">=", "<="):
        inner = at_an_outcome(script, compare(curve.substitute({x: value}), op, line))
        if theorem := with_what_it_has(inner, 0):
            yield from (*signs, setting.script.showing(theorem.claim.show).know(*signs, theorem).finish())
            yield from _chord(setting, curve, x, value, "<=" if op == ">=" else ">=")
            return


def _chord(setting: Setting, curve: Expr, x: Expr, value: Expr, op: str) -> Iterator[Theorem]:
    """On the other side of it lies its chord, if the conclusion speaks of both ends of the number's range."""
    low, high = ranges(setting.script, value)
    if low is None or high is None or not {*low.variables, *high.variables} <= {*setting.show.variables}:
        return
    at_low, at_high, inner = (curve.substitute({x: point}) for point in (low, high, value))
    bound = compare((high - low) * inner, op, (high - value) * at_low + (value - low) * at_high)
    if theorem := with_what_it_has(at_an_outcome(setting.script, bound), 0):
        yield theorem
