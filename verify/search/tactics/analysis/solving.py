"""Remove the integrals, series, limits and suprema from a goal, by their values or by bounds on them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product, zip_longest

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.domain import conditions
from verify.claims.expr import RELATIONS, call, compare, finite, fresh, is_infinite, negate, variables_of
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra

from ...goal import coefficient
from ...script import Script, weakened
from ...solving import solutions
from ...terms import ORDERS, is_elementary
from ..logic.structure import obtain_the_last
from . import integrals, sequences, series, suprema
from .tangents import with_tangents
from .work import Bound, Kind, Split, Work, analytic_parts, mentions_analysis, plainly, succeeds

KINDS = {
    op: Kind(module.value, module.bounds)
    for module, ops in (
        (integrals, ["integral"]),
        (series, ["series"]),
        (sequences, ["seq_limit", "limit"]),
        (suprema, ["sup", "inf"]),
    )
    for op in ops
}
_MAX_SPLITS, _MAX_BOUNDS = 6, 5
_MIRROR = {"<=": ">=", ">=": "<=", "==": "=="}


def by_values_or_bounds(script: Script, depth: int) -> Theorem | None:
    goal = script.goal
    shown, given = analytic_parts(goal.show), analytic_parts(*goal.given)
    if not shown and (depth < 0 or not given):
        return None
    _with_subgradients(script, shown)
    work = with_signs(script, depth)
    try:
        return _solved(script, work, shown, given)
    except Split as split:
        return by_cases(script, split.condition, depth)


def _with_subgradients(script: Script, shown: list[Expr]) -> None:
    """Of a convex function under an integral, at the points where the conclusion has it too."""
    goal = script.goal
    inner = {part.args[0] for node in shown for part in node.args[0].subterms if part.op == "apply"}
    for node in (n for n in goal.show.subterms if n.op == "apply" and n.args[0] in inner):
        is_new = all(h.op != "subgradient" or h.args[1:] != node.args for h in goal.hypotheses)
        if call("convex", node.args[0]) in goal.hypotheses and is_new and not mentions_analysis(node):
            name = "subgradients exist" + " (real)" * node.args[1].is_scalar
            obtain_the_last(script.use(name, {"f": node.args[0], "x": node.args[1]}))


def with_signs(script: Script, depth: int) -> Work:
    """Add how each number compares with 0 and 1, where that is true but not evident, for the normal form."""
    work = Work(script.search, script.goal, -1, KINDS)
    bounded = variables_of(h for h in script.goal.hypotheses if h.op in ORDERS and len(h.variables) > 1)
    for x, pivot in product((v for v in bounded if v.is_scalar), (0, 1)):
        for sign in (compare(x, op, pivot) for op in (">", "<", ">=", "<=")):
            if work.is_evident(sign):
                break
            if work.seems(sign) and (theorem := script.search.glance(work.plain(sign))):
                script.have(sign, partial(weakened, theorem))
                break
    return Work(script.search, script.goal, depth, KINDS)


def _solved(script: Script, work: Work, shown: list[Expr], given: list[Expr]) -> Theorem | None:
    is_whole = [node for node in shown if node.op in ("sup", "inf") and script.goal.show.op in ("<=", ">=")]
    if is_whole and (theorem := _by_bounds(script, work, shown)):
        return theorem
    for node in (*shown, *given):
        if node not in shown and (shown or not is_elementary(node.args[0])):
            continue
        if found := work.value(node):
            is_open = "sum" in found.ops and "sum" not in script.goal.show.ops
            if is_open and (theorem := _by_bounds(script, work, shown)):
                return theorem
            return _put(script, work, node, found).finish(lambda rest: _rest(work, rest))
    if theorem := _by_a_tail(script, work, shown):
        return theorem
    if not is_whole and (theorem := _by_bounds(script, work, shown)):
        return theorem
    for named, related in with_tangents(script, work, shown[0]) if shown and work.depth >= 0 else ():
        with suppress(Rejected):
            return _finish(named, related)
    if work.splits and work.search.level:
        raise work.splits[0]
    return None


def _put(script: Script, work: Work, node: Expr, found: Expr) -> Script:
    script = script.fork()
    if mentions_analysis(found):
        script.know(*work.known.values())
    if node.may_be_infinite:
        return script.step("infinities", node, (found,), side=work.prove)
    return script.step("replace", node, found, side=work.prove)


def _rest(work: Work, goal: Claim) -> Theorem | None:
    script = Script(work.search, goal)
    if theorem := plainly(script.fork()):
        return theorem
    if goal.show.op == "defined" or (goal.show.op == "not" and not goal.show.variables):
        return work.search.prove(goal, work.depth)
    if any(is_infinite(side) for side in goal.show.args) or mentions_analysis(goal.show):
        return work.search.prove(goal, work.depth)
    return (
        work.search.prove(goal, work.depth)
        if not goal.is_elementary or work.search.scalar.seems_true(goal)
        else None
    )


def by_cases(script: Script, condition: Expr, depth: int) -> Theorem | None:
    """Where the condition or its negation is an equation, a variable is solved for."""
    search, goal = script.search, script.goal
    splits: list[Expr] = search.remember(by_cases, list)
    is_new = all(c not in goal.hypotheses for c in (condition, negate(condition)))
    if len(splits) >= _MAX_SPLITS or not is_new or not {*condition.variables} <= {*goal.variables}:
        return None
    work = Work(search, goal, depth, KINDS)

    def each(case: Claim) -> Theorem | None:
        script, inner = Script(search, case), Work(search, case, depth, KINDS)
        pinned = [
            call("==", condition.args[0] + n, condition.args[1])
            for n in (0, 1)
            if condition.op in RELATIONS and condition.args[0].is_scalar
        ]
        for equal in islice(filter(inner.holds, pinned), 1):
            for x in (v for v in equal.variables[::-1] if v.op in ("var", "int")):
                for found in solutions(equal.args[0] - equal.args[1], x)[:1]:
                    found = inner.algebra(found).expr(inner.algebra(found).normal(found))
                    if script.attempt("replace", x, found, side=inner.prove):
                        return script.finish(search.at(depth))
        return search.prove(case, depth)

    splits.append(condition)
    try:
        for formula in (condition, negate(condition)):
            if work.holds(formula):
                return script.have(formula, work.prove).finish(each)
        return script.close("cases", condition, each=each)
    finally:
        splits.pop()


def _by_a_tail(script: Script, work: Work, shown: list[Expr]) -> Theorem | None:
    """Split a series where a finite sum of the same terms ends."""
    sums = [node for node in script.goal.show.subterms if node.op == "sum"]
    for node, head in ((node, head) for node in shown if node.op == "series" for head in sums):
        rest = series.tail(node, head.args[3] + 1)
        if canonical(call("series", *head.args[:3], node.args[3])) == canonical(node) != canonical(rest):
            with suppress(Rejected):
                found = series.from_another_start(work, node, rest.args[2], work.finite(rest) or rest)
                return _put(script, work, node, found).finish(lambda goal: _rest(work, goal))
    return None


def _by_bounds(script: Script, work: Work, shown: list[Expr]) -> Theorem | None:
    """Add one more bound on each side that matters of each node, until the rest follows."""
    show = script.goal.show
    for node in (n for n in shown if compare(n, "==", n) in conditions(finite(show)) or show.op == "defined"):
        if not work.finite(node) and show.op != "not":
            return None
    with suppress(Rejected):
        if (any(map(work.about, shown)) or not shown or _all_given(work, shown)) and (
            theorem := _finish(script, work)
        ):
            return theorem
    sources = [
        islice(_useful(work, node, *side), _MAX_BOUNDS) for node in shown for side in _sides(work, node)
    ]
    for _ in zip_longest(*sources):
        with suppress(Rejected):
            if theorem := _finish(script, work):
                return theorem
    return None


def _all_given(work: Work, shown: list[Expr]) -> bool:
    return {*map(canonical, shown)} <= {*map(canonical, analytic_parts(*work.goal.given))}


def _sides(work: Work, node: Expr) -> list[tuple[str, Expr | None]]:
    """The relations in which a bound on the node would help, each with the bound that would just do."""
    show, both = work.goal.show, [(">=", None), ("<=", None)]
    if show.op not in (*ORDERS, "==") or not node.is_scalar:
        return list(both)
    relation, target = show.op[0] + "=", None
    if node in show.args and show.args[0] != show.args[1]:
        is_left = show.args[0] == node
        relation, target = relation if is_left else _MIRROR[relation], show.args[is_left]
    else:
        names = {part: fresh(f"v{n}", work.goal.formulas) for n, part in enumerate(analytic_parts(show))}
        with suppress(Rejected):
            gap = show.args[0] - show.args[1]
            for part, name in reversed(names.items()):
                gap = gap.replace(part, name)
            algebra = work.algebra(gap)
            whole, own = algebra.normal(gap), algebra.normal(names[node])
            scale = coefficient(whole, own.generators[0])
            if scale is not None and names[node] not in (rest := algebra.expr(own - whole / scale)).variables:
                signs = algebra.sign(scale)
                if signs in ({1}, {-1}):
                    relation = relation if signs == {1} else _MIRROR[relation]
                    target = rest.substitute({name: finite(part) for part, name in names.items()})
    if target is None:
        return list(both)
    return [(side, target) for side in (">=", "<=") if relation in (side, "==")]


def _useful(work: Work, node: Expr, relation: str, target: Expr | None) -> Iterator[Bound]:
    for bound in work.bounds(node, relation, target):
        is_enough = target is None or is_infinite(bound.value)
        if target is not None and not is_enough:
            is_enough = (
                (target.op == "oo") == (relation == "<=")
                if is_infinite(target)
                else work.seems(compare(bound.value, relation, target))
            )
        if is_enough and succeeds(bound.prove):
            yield bound


def _finish(script: Script, work: Work) -> Theorem | None:
    """With all that is known of them, take each in turn as finite or infinite; then they are only numbers."""
    for node in analytic_parts(*work.goal.given):
        _learn(work, node)
    script = script.fork().know(*(t for fact, t in work.known.items() if mentions_analysis(fact)))
    return script.finish(lambda goal: _as_numbers(work, goal))


def _learn(work: Work, node: Expr) -> None:
    """What a hypothesis about a series or a supremum says of its terms."""
    with suppress(Rejected):
        if node.op == "series" and node.is_scalar and "sum" in work.goal.show.ops:
            work.combine(node, ">=")
            if work.finite(node):
                body, k, start, _ = node.args
                for end in {part.args[3]: None for part in work.goal.show.subterms if part.op == "sum"}:
                    work.cite("sum below its series", x=call("fun", body, k), a=start, b=end)
        if node.op in ("sup", "inf") and not mentions_analysis(work.goal.show):
            for bound in islice(work.bounds(node, ">=" if node.op == "sup" else "<="), 2 * _MAX_BOUNDS):
                succeeds(bound.prove)


def _as_numbers(work: Work, goal: Claim) -> Theorem | None:
    script = Script(work.search, goal)
    if theorem := plainly(script.fork()):
        return theorem
    if goal.show.op == "==" and goal.show.args[0] == goal.show.args[1] in analytic_parts(goal.show):
        return None  # it is not known to be defined
    algebra, nodes = Algebra.of(goal.given), analytic_parts(goal.show, *goal.given)
    compared = goal.show.args if any(map(is_infinite, goal.show.args)) else ()
    for node in (n for n in nodes if n.may_be_infinite and (n in compared or not algebra.is_defined(n))):
        if any(
            h.op == "=="
            and canonical(h.args[0]) == canonical(node)
            and is_infinite(h.args[1])
            and node not in analytic_parts(goal.show)
            for h in goal.hypotheses
        ):
            continue
        return script.close("infinities", node, each=partial(_as_numbers, work))
    groups: dict[Expr, list[Expr]] = {}
    for node in filter(algebra.is_defined, nodes):
        groups.setdefault(canonical(node), []).append(node)
    script.step("generalise", tuple(map(tuple, groups.values())))
    script.step("restate", tuple(h for h in script.goal.hypotheses if not mentions_analysis(h)))
    return None if mentions_analysis(script.goal.show) else script.finish(lambda rest: _rest(work, rest))
