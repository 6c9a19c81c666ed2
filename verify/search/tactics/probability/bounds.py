"""Bound what stands under a mean at each outcome, and go on with the mean of that bound."""

from __future__ import annotations

from contextlib import suppress

from verify.claims import Expr
from verify.claims.canonical import tidied
from verify.claims.expr import ZERO, call, compare, conjuncts, mul
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...terms import ORDERS
from ..functions.averages import as_an_average
from .chernoff import quadratic
from .events import bounds_in
from .linear import by_one_inequality
from .naming import parts
from .polynomials import is_deterministic, monomials, pushed, simplified
from .steps import by_fact, concluded, fact, means_in, proved, stated

#: The number of monomials from which a square is better not expanded.
_LONG = 3


def through(script: Script, node: Expr, bound: Expr, effort: int, depth: int) -> Theorem:
    """The bound is proved with this `effort`. The conclusion is then shown for its mean. Raises Rejected."""
    pair = compare(node, "<=", pushed(bound, (), is_deterministic)), compare(node.args[0], "<=", bound)
    script = script.fork().know(proved(script, pair[1], effort)).step("average", (pair,))
    script.have(script.goal.show.replace(node, pair[0].args[1]), script.search.at(depth))
    return script.finish()


def _on_the_smaller_side(show: Expr) -> list[Expr]:
    sides = [show.args[show.op[0] == ">"]] if show.op in ORDERS else []
    return [mean for mean in means_in(sides) if mean.op == "expect" and mean.is_scalar]


def by_jensen(script: Script, depth: int) -> Theorem | None:
    """For a convex function at an average, where the hypotheses speak of its values at the points."""
    for node in _on_the_smaller_side(script.goal.show):
        for value in (n for n in node.args[0].subterms if n.op == "apply" and "sum" in n.args[-1].ops):
            with suppress(Rejected):
                found = as_an_average(value.args[-1])
                (w, k), point = found["w"].args, found["x"].args[0]
                each = w * value.with_args((*value.args[:-1], point))
                bound = found["c"] * call("sum", each, k, found["a"], found["b"])
                return through(script, node, node.args[0].replace(value, bound), 0, depth)
    return None


def by_a_count(script: Script, depth: int) -> Theorem | None:
    """A count is at most a part of the bound, plus the number of events that the hypotheses make rare."""
    show = script.goal.show
    families = [p for h in script.goal.hypotheses for p in parts(h) if p.op == "forall_in"]
    for node in (n for n in _on_the_smaller_side(show) if n.args[0].op == "sum" and n in show.args):
        larger = show.args[show.op[0] == "<"]
        for family in families:
            body, k, first, last = family.args
            for _, rare in (pair for pair in bounds_in(body) if "sum" in pair[1].event.ops):
                count = call("sum", call("indicator", rare.event), k, first, last)
                for start in larger.args if larger.op == "add" else (ZERO,):
                    with suppress(Rejected):
                        return through(script, node, tidied(start + count), depth, depth)
    return None


def by_a_second_moment(script: Script, depth: int) -> Theorem | None:
    """The variance of a long term, where the bound on its square holds at each outcome."""
    show = script.goal.show
    node = show.args[show.op[0] == ">"] if show.op in ("<=", ">=") else show
    if node.op != "variance" or len(monomials(node.args[0])) < _LONG or "sum" in node.ops:
        return None
    square, bound = call("expect", node.args[0] ** 2), show.args[show.op[0] == "<"]
    script.have(
        compare(square, "<=", bound), lambda goal: by_one_inequality(Script(script.search, goal), depth)
    )
    return script.step("unfold", "variance", False).finish()


def by_a_change_of_measure(script: Script, depth: int) -> Theorem | None:
    """The mean of a subgaussian term under other weights, from their relative entropy."""
    means = [
        m.args[0] for m in means_in([script.goal.show, *stated(script.goal, "<=", "==")]) if m.op == "expect"
    ]
    for w in (w for w in means if w.is_scalar and monomials(w * call("log", w)) in map(monomials, means)):
        for term in (
            m.args[0] for m in means_in([script.goal.show]) if m.op == "expect" and "log" not in m.ops
        ):
            with suppress(Rejected):
                if term != w and "div" not in (x := simplified(term / w)).ops:
                    return concluded(_with_weights(script, w, x, term), depth)
    return None


def _with_weights(script: Script, w: Expr, x: Expr, term: Expr) -> Script:
    script = script.fork()
    for sign in (1, -1):
        m, v, moments = quadratic(script, sign * x, True)
        script.know(moments)
        script.know(
            fact(script, "a change of measure", script.search.at(0), W=w, X=sign * x, Z=sign * term, m=m, v=v)
        )
    return script


def by_all_terms(script: Script, depth: int) -> Theorem | None:
    """The size of a sum, or the largest of nonnegative terms, is at most the sum of their sizes."""
    for node in _on_the_smaller_side(script.goal.show):
        whole = node.args[0]
        if whole.op == "max_over":
            return through(script, node, call("sum", *whole.args), 0, depth)
        if whole.op in ("norm", "abs") and (total := whole.args[0]).op == "sum":
            sizes = total.with_args((whole.with_args(total.args[:1]), *total.args[1:]))
            return through(script, node, sizes, 0, depth)
    return None


def by_a_root(script: Script, depth: int) -> Theorem | None:
    """The mean of a size is at most the root of the mean of its square."""
    show = script.goal.show
    for node in (n for n in _on_the_smaller_side(show) if n in show.args and len(show.op) == 2):
        facts = (f for h in stated(script.goal, "surely") for f in conjuncts(h.args[0]))
        for f in (
            f for f in facts if f.op == "<=" and f.args[0] == node.args[0] and {"sqrt", "sum"} <= f.ops
        ):
            rest = show.replace(node, call("expect", f.args[1]))
            script.step("average", ((compare(node, "<=", call("expect", f.args[1])), f),))
            return script.have(rest, script.search.at(depth)).finish()
        if larger := _above_its_square(node.args[0]):
            bound = show.args[show.op[0] == "<"]
            script.have(compare(bound, ">="), script.search.at(0))
            square = compare(call("expect", larger), "<=", simplified(bound**2))
            script.have(square, script.search.at(depth))
            return by_fact(script, "a mean below a root", X=node.args[0], Y=larger, c=bound)
    return None


def _above_its_square(size: Expr) -> Expr | None:
    if size.op == "max_over":
        each = _above_its_square(size.args[0])
        return each and call("sum", each, *size.args[1:])
    if size.op == "mul" and size.args[-1].op == "sqrt" and not any(a.is_random for a in size.args[:-1]):
        return mul(size.args[:-1]) ** 2 * size.args[-1].args[0]
    if size.op in ("abs", "norm"):
        return (size.args[0] if size.op == "abs" else size) ** 2
    return size.args[0] if size.op == "sqrt" else None
