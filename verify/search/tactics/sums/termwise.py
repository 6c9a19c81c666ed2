"""Compare sums term by term. A goal that is not linear in its sums is replaced by its tangent at them.

For a goal G(S) >= 0, the tangent's linear part L(S) is a sum, and the rest G - L is spread over the terms
in proportion to some weights. The totals are constants in each term. This gives Jensen's and Hölder's
inequalities, and their like.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice, permutations

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import ONE, TWO, ZERO, add, call, compare, fresh, mul
from verify.kernel import Rejected, Theorem, signs
from verify.kernel.algebra import Algebra
from verify.kernel.calculus import derivative
from verify.kernel.field import Atom
from verify.kernel.ratio import Ratio
from verify.kernel.rules.base import as_gap
from verify.kernel.rules.sums import LINEAR_IN_THE_FIRST, MULTILINEAR, linearly

from ...goal import coefficient
from ...script import Script
from ...terms import ORDERS
from ..logic.closing import with_what_it_has
from ..logic.indices import distance, follows
from ..logic.instances import enriched
from ..logic.patterns import holding, open_binders
from .inside import from_fact
from .known import found
from .ranges import peeled
from .weights import gaps

_MAX_TRIED = (4, 24)


def by_terms_at_first(script: Script, depth: int) -> Theorem | None:
    """Tangents wait for the normal forms if a hypothesis has a sum that is a few terms shorter or longer."""
    shown, given = (open_binders(script, fs) for fs in ([script.goal.show], script.goal.hypotheses))
    return by_terms(
        script, depth, tangents=not any(distance(a.args[3], b.args[3]) for a in shown for b in given)
    )


def by_terms(script: Script, depth: int, *, tangents: bool = True) -> Theorem | None:
    show = script.goal.show
    if show.op not in (*ORDERS, "==", "matrix<=", "matrix>=") or not (sums := open_binders(script, [show])):
        return None
    for node in sums:
        for equation in found(peeled(script, node, sums)):
            script.put(equation)
    if not (sums := open_binders(script, [script.goal.show])):
        return None
    ends = max((node.args[2:] for node in sums), key=lambda ends: sum(n.args[2:] == ends for n in sums))
    if all(linearly(side, ends, lambda total: total) for side in script.goal.show.args):
        with suppress(Rejected):
            return _pointwise(script.fork(), ends, min(depth, max(depth - 1, 0)))
    if not show.args[0].is_scalar or depth < 0 or not tangents:
        return None
    script = enriched(script)
    for method in (_without_a_kink, _without_logs, _by_a_tangent, partial(_without_logs, exactly=True)):
        with suppress(Rejected):
            if theorem := method(script.fork(), ends, depth):
                return theorem
    return None


def _again(script: Script, depth: int) -> Callable[[Claim], Theorem | None]:
    search = script.search
    return lambda goal: (
        None if search.is_false(goal) else by_terms(Script(search, goal), depth) or search.routine(goal)
    )


def _pointwise(script: Script, ends: tuple[Expr, ...], depth: int) -> Theorem:
    goal = script.goal
    sums = open_binders(script, [goal.show])
    k = fresh(next((n.args[1].value for n in sums if n.args[2:] == ends), "k"), goal.variables, "int")
    with holding(script, open_binders(script, [goal.show, *goal.hypotheses])):
        return script.close("termwise", (k, *ends), each=script.search.at(depth))


def _without_a_kink(script: Script, ends: tuple[Expr, ...], depth: int) -> Theorem | None:
    """Take the signs of an absolute value in turn, and set aside a norm or a root that is 0."""
    goal = script.goal
    algebra = Algebra.of(goal.given, [goal.show])
    for node in (
        n for n in goal.show.subterms if n.op in ("abs", "norm", "sqrt") and open_binders(script, [n])
    ):
        if node.op != "abs" and (node**2 in goal.show.subterms or 0 not in algebra.sign_of(node)):
            continue
        [inner] = node.args
        test, values = (
            (compare(inner, ">="), (inner, -inner))
            if node.op == "abs"
            else (compare(node, "<="), (ZERO, node))
        )

        def each(case: Claim) -> Theorem | None:
            branch, value = Script(script.search, case), values[test not in case.given]  # noqa: B023
            if value != node:  # noqa: B023
                branch.step("replace", node, value, False)  # noqa: B023
            return branch.finish(_again(script, depth))

        return script.close("cases", test, each=each)
    return None


def linear_part(expr: Expr, is_total: Callable[[Expr], bool]) -> Expr | None:
    """The derivative of `expr` along the totals in it, in the form that `termwise` reads. None if it is 0."""
    if is_total(expr):
        return expr
    inner = [linear_part(arg, is_total) if role == "s" else None for arg, role in expr.roles()]
    parts = [_along(expr, n, part) for n, part in enumerate(inner) if part is not None]
    return add(parts) if parts else None


def _along(expr: Expr, n: int, change: Expr) -> Expr:
    others = (*expr.args[:n], *expr.args[n + 1 :])
    if expr.op == "add":
        return change
    if expr.op in ("mul", "dot"):
        return expr.with_args((*others, change))
    if expr.op in MULTILINEAR or (expr.op in LINEAR_IN_THE_FIRST and not n):
        return expr.with_args((*others[:n], change, *others[n:]))
    if expr.op == "pow" and expr.args[0].op == "norm" and expr.args[1].rational == 2:
        return call("mul", 2, change.args[0])
    if expr.op == "norm":
        return call("dot", expr.args[0], change) / expr
    if expr.op == "apply" and len(expr.args) == 2:
        return call("mul" if change.is_scalar else "dot", call("grad", *expr.args), change)
    if expr.op == "div":
        return call("mul", -expr / expr.args[1], change)
    if not all(arg.is_scalar for arg in expr.args) or not (expr.op == "pow" or expr.operator.calculus):
        raise Rejected(f"{expr} has no tangent")
    names = [fresh(f"u{i}", [expr]) if i == n or arg.variables else arg for i, arg in enumerate(expr.args)]
    rate = derivative(expr.with_args(names), names[n])
    return call(
        "mul", rate.substitute({u: a for u, a in zip(names, expr.args, strict=True) if u.is_variable}), change
    )


def _by_a_tangent(script: Script, ends: tuple[Expr, ...], depth: int) -> Theorem | None:
    goal = script.goal
    op = "==" if goal.show.op == "==" else ">" if len(goal.show.op) == 1 else ">="
    at_hand = [n for n in open_binders(script, [goal.show, *goal.hypotheses]) if n.args[2:] == ends]
    count = call("sum", ONE, *at_hand[0].args[1:])
    if follows(goal, compare(ends[0], "<=", ends[1])):
        script.have(compare(count, ">"))
        script.know(from_fact(script, "number of terms", a=ends[0], b=ends[1]))
    tried = _MAX_TRIED[script.search.plans > 2]
    for whole in islice(dict.fromkeys(_tangents(script, at_hand, count)), tried):
        with suppress(Rejected):
            formula = compare(whole, op, 0)
            trial = script.fork().know(_pointwise(script.showing(formula), ends, min(depth, 0)))
            if theorem := with_what_it_has(trial, depth):
                return theorem
    return None


def _tangents(script: Script, at_hand: Sequence[Expr], count: Expr) -> Iterator[Expr]:
    """Linear functions of the sums that are no more than the goal's gap."""
    goal, keys = script.goal, {*map(canonical, at_hand)}
    gap = goal.show.args[0] - goal.show.args[1] if goal.show.op == "==" else as_gap(goal.show)[0]
    algebra = Algebra.of(goal.given, [goal.show])
    known = [
        pair for h in goal.hypotheses if any(canonical(n) in keys for n in h.subterms) for pair in gaps(h)
    ]
    known = [
        (g, op)
        for g, op in known
        if g.is_scalar and algebra.normal(g).generator is None and count not in g.subterms
    ]
    known = [(g, op) for g, op in known if len({n.args[2:] for n in open_binders(script, [g])}) == 1]
    known = [
        (g, op)
        for g, op in known
        if all(a.op == "sum" or "sum" not in a.expr.ops for a in _atoms(algebra, g))
    ]
    fixed = [
        n
        for g, op in known
        for n in open_binders(script, [g])
        if len(open_binders(script, [g])) == 1 and op == "=="
    ]
    shown = open_binders(script, [goal.show])
    totals = [
        n for n in dict.fromkeys((*fixed, *shown, count)) if n.is_scalar and n.args[2:] == count.args[2:]
    ]
    totals = [n for n in totals if algebra.truth(compare(n, "!=")) and algebra.is_defined(n)]
    length = tidied(count.args[3] - count.args[2] + 1)
    units = [call("mul", 1 / (length if n == count else n), n) for n in totals if n in (*fixed, count)]
    nothing = [u - v for u, v in permutations(units, 2)][:2] if "log" in gap.ops else []
    for variant in _variants(algebra, gap, known, keys):
        with suppress(Rejected):
            linear = linear_part(variant, lambda node: node.op == "sum" and canonical(node) in keys)
            if linear is None:
                continue
            wider = Algebra.of(goal.given, [goal.show, variant, linear])
            rest = wider.normal(variant - linear)
            if wider.sign(rest) <= signs.NONNEGATIVE:
                yield linear
            only = open_binders(script, [linear])
            for total in (
                t for t in totals if rest.constant != 0 and [*map(canonical, only)] != [canonical(t)]
            ):
                share = call("mul", wider.expr(rest) / (length if total == count else total), total)
                yield add([linear, share])
                yield from (add([linear, share, z]) for z in nothing if variant == gap and total in fixed)
            if len(weights := [t for t in totals if t in fixed]) == 2 and rest.constant != 0:
                yield add([linear, *(call("mul", wider.expr(rest / 2) / t, t) for t in weights)])


def _atoms(algebra: Algebra, expr: Expr) -> list[Atom]:
    return [algebra.atoms[index] for index in algebra.normal(expr).generators]


def _variants(
    algebra: Algebra, gap: Expr, known: Sequence[tuple[Expr, str]], keys: set[Expr]
) -> Iterator[Expr]:
    """The gap; without its denominators; and less a multiple of a hypothesis about the same sums."""
    ratio = algebra.normal(gap)
    below = Ratio(ratio.bottom)
    if any(canonical(n) in keys for n in algebra.expr(below).subterms) and (
        side := signs.side(algebra.sign(below))
    ):
        yield algebra.expr(ratio * below * side)
    yield gap
    for other, op in known:
        theirs = algebra.normal(other)
        for index in sorted({*ratio.generators} & {*theirs.generators}):
            a, b = coefficient(ratio, index), coefficient(theirs, index)
            if (
                a
                and b
                and 0 not in algebra.sign(b)
                and (op == "==" or algebra.sign(a / b) <= signs.NONNEGATIVE)
            ):
                yield algebra.expr(ratio - a / b * theirs)
    sizes = [ONE, *(v / d for v in gap.variables if v.op == "var" for d in (2, 1)), TWO]
    for size, (other, op) in ((size, pair) for size in sizes for pair in known[::-1][:2]):
        if op == "==" or algebra.truth(compare(size, ">=")):
            yield from (gap - mul([size, other]), *[gap + mul([size, other])] * (op == "=="))


def _without_logs(
    script: Script, ends: tuple[Expr, ...], depth: int, exactly: bool = False
) -> Theorem | None:
    """A goal that says log(U) <= V follows from U - 1 <= V, or `exactly` from U <= exp(V)."""
    goal = script.goal
    logs = [n for n in goal.show.subterms if n.op == "log" and open_binders(script, [n])]
    if not logs or goal.show.op not in ("<=", ">="):
        return None
    algebra, gap = Algebra.of(goal.given, [goal.show]), as_gap(goal.show)[0]
    rest = gap
    for node in logs:
        rest = rest.replace(node, ZERO)
    scales = []
    for node in logs:
        alone = gap.replace(node, ONE)
        for other in logs:
            alone = alone.replace(other, ZERO)
        scales.append(algebra.normal(alone - rest))
    size = scales[0] * signs.side(algebra.sign(scales[0]))
    if algebra.sign(size) != signs.POSITIVE or any((s / size).constant not in (1, -1) for s in scales):
        return None
    u = mul(n.args[0] for n, s in zip(logs, scales, strict=True) if s != size)
    u /= mul(n.args[0] for n, s in zip(logs, scales, strict=True) if s == size)
    v, prove = algebra.expr(algebra.normal(rest) / size), _again(script, depth)
    script.have(compare(u, "<=", call("exp", v)) if exactly else compare(u - 1, "<=", v), prove)
    return with_what_it_has(
        script.use(f"log below {'a bound' if exactly else 'its tangent'}", {"u": u, "v": v}), depth
    )
