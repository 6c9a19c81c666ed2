"""What is known of the special functions, put to the scalar prover as hypotheses or by substitution."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations, permutations, product

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, PI, ZERO, call, compare, conjuncts, fresh
from verify.kernel import Rejected, Theorem

from ...script import Script
from ...solving import solutions
from ...terms import ORDERS
from ..logic.closing import by_the_scalar_prover
from .solving import by_cases, with_signs
from .work import Split, Work

OPS = ("erf", "normal_cdf", "lambertw", "gamma", "factorial", "binomial")
_MAX_RELATED = 5


def by_their_facts(script: Script, depth: int) -> Theorem | None:
    goal = script.goal
    if conjuncts(goal.show) != [goal.show]:
        return script.close("split", each=script.search.at(depth))
    if not script.search.scalar.seems_true(goal):
        return None
    work = with_signs(script, depth)
    try:
        work.require_defined(goal.show)
        for way in (_lambert, _erf, _counting, _log_convexity, _stirling):
            for trial in _kept(way(script, work)):
                with suppress(Rejected):
                    if script.search.scalar.seems_true(trial.goal):
                        return trial.finish(
                            lambda rest: by_the_scalar_prover(Script(script.search, rest), depth)
                        )
    except Split as split:
        return by_cases(script, split.condition, depth)
    return None


def at_a_glance(script: Script, depth: int) -> Theorem | None:
    return by_their_facts(script, -1)


def _kept(trials: Iterator[Script]) -> Iterator[Script]:
    with suppress(Rejected):
        yield from trials


def _nodes(claim: Claim, *ops: str) -> list[Expr]:
    return list(
        dict.fromkeys(n for f in claim.formulas[::-1] for n in f.subterms if n.op in ops and n.variables)
    )


def _named(script: Script, nodes: list[Expr]) -> Script:
    """Go on with a variable for each of them."""
    return script.step("generalise", tuple((node,) for node in nodes))


def _lambert(script: Script, work: Work) -> Iterator[Script]:
    """Compare it with what it must stay above or below; or take w*exp(w) for its argument."""
    nodes, show = _nodes(script.goal, "lambertw"), script.goal.show
    for node in (node for node in nodes[:1] if show.op in (*ORDERS, "==")):
        w = fresh("w", script.goal.formulas)
        for y in solutions(show.args[0].replace(node, w) - show.args[1].replace(node, w), w)[:1]:
            trial = script.fork()
            for name in ("below Lambert's function", "above Lambert's function"):
                with suppress(Rejected):
                    trial.use(name, {"x": node.args[0], "y": y}, work.prove)
            yield from [trial] if trial.goal != script.goal else ()
    if not nodes:
        return
    trial = script.fork()
    for node in nodes:
        trial.use("Lambert's function", {"x": node.args[0]}, work.prove)
        for name, y in product(("below Lambert's function", "above Lambert's function"), (ZERO, ONE)):
            with suppress(Rejected):
                trial.use(name, {"x": node.args[0], "y": y}, work.prove)
        if work.holds(positive := compare(node, ">")):
            trial.have(positive, work.prove)
    _named(trial, nodes)
    solved = trial.fork()
    for equation in (h for h in trial.goal.hypotheses if h.op == "==" and "exp" in h.args[0].ops):
        for x in (
            v for v in equation.args[1].variables if v.op == "var" and v not in equation.args[0].variables
        ):
            if any(
                solved.attempt("replace", x, v) for v in solutions(equation.args[0] - equation.args[1], x)[:1]
            ):
                break
    yield solved
    yield trial


def _erf(script: Script, work: Work) -> Iterator[Script]:
    """With an unknown for each value of erf, whatever it is written as, that meets the usual bounds."""
    trial, algebra = script.fork(), work.algebra(script.goal.show)
    for node in _nodes(script.goal, "erf", "normal_cdf"):
        trial.step("replace", node, algebra.expr(algebra.normal(node)))
    nodes = _nodes(trial.goal, "erf")[:_MAX_RELATED]
    for a, b in combinations([node.args[0] for node in nodes], 2):
        trial.use("erf increases", {"a": a, "b": b}, work.prove)
    for node in nodes:
        for x in (x for x in (node.args[0], -node.args[0]) if work.holds(compare(x, ">="))):
            trial.use("tails of erf", {"x": x}, work.prove)
            trial.attempt("replace", call("erf", x), node if x == node.args[0] else -node)
        trial.have(compare(node, "<", 1)).have(compare(node, ">", -1))
    yield from [_named(trial, nodes)] if nodes else ()


def _counting(script: Script, work: Work) -> Iterator[Script]:
    """The usual bounds on a binomial coefficient, one at a time."""
    for node in _nodes(script.goal, "binomial")[:1]:
        n, k = node.args
        if all(node in side.subterms for side in script.goal.show.args):
            return
        if (
            not (work.decide(compare(k, ">=")) and work.decide(compare(k, "<=", n)))
            or script.goal.show.op not in ORDERS
        ):
            return
        if not work.is_evident(call("and", compare(k, ">="), compare(k, "<=", n))):
            raise Split(compare(k, "<=", n) if work.is_evident(compare(k, ">=")) else compare(k, ">="))
        powers = [p.args[0] for p in script.goal.show.subterms if p.op == "pow" and p.args[1] == k]
        weights = [(ONE, ONE), *((p, 1 - p) for p in powers), (k / n, ONE), (k / n, 1 - k / n)]
        facts = [("one binomial term", {"x": x, "y": y}) for x, y in weights]
        facts += [("binomial below a power", {}), ("binomial above a power", {})]
        for name, values in facts:
            with suppress(Rejected):
                yield _named(script.fork().use(name, {"n": n, "k": k, **values}, work.prove), [node])


def _log_convexity(script: Script, work: Work) -> Iterator[Script]:
    """For two values of gamma whose arguments differ by at most 1."""
    trial, nodes = script.fork(), _nodes(script.goal, "gamma")[:_MAX_RELATED]
    algebra = work.algebra(script.goal.show)
    for low, high in permutations([node.args[0] for node in nodes], 2):
        s = algebra.expr(algebra.normal(high - low))
        if s.rational not in (0, 1) and work.seems(call("and", compare(s, ">="), compare(s, "<=", 1))):
            trial.use("Wendel's inequality", {"x": low, "s": s}, work.prove)
    yield from [trial] if trial.goal != script.goal else ()


def _stirling(script: Script, work: Work) -> Iterator[Script]:
    if script.goal.show.op not in ORDERS:
        return
    trial = script.fork()
    for node in _nodes(script.goal, "binomial"):
        n, k = node.args
        trial.step(
            "replace",
            node,
            call("factorial", n) / (call("factorial", k) * call("factorial", n - k)),
            side=work.prove,
        )
    nodes, rests = _nodes(trial.goal, "gamma", "factorial"), []
    for node in nodes:
        u = node.args[0]
        x, scale = (
            (u - 1, ONE)
            if node.op == "gamma" and work.is_evident(compare(u, ">", 1))
            else (u, u if node.op == "gamma" else ONE)
        )
        if node.op == "factorial" and not work.decide(compare(x, ">=", 1)):
            return
        main = (x + ONE / 2) * call("log", x) - x + call("log", 2 * PI) / 2
        trial.have(compare(x, ">"), work.prove).use("Stirling's formula", {"x": x}, work.prove)
        rest = conjuncts(trial.goal.given[-1])[0].args[1]
        trial.step("replace", node, call("exp", main + rest) / scale, False)
        rests.append(rest)
    _named(trial, rests)
    if nodes:
        yield trial.step(
            "restate", tuple(h for h in trial.goal.hypotheses if h.ops.isdisjoint(("gamma", "factorial")))
        )
