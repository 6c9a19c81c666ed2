"""Classical facts about sums and products that are too many, or too slow, to add before every leaf."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations, product

from verify.claims import Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import ONE, TWO, all_of, call, compare, mul
from verify.kernel import Rejected, Theorem, signs
from verify.kernel.algebra import Algebra

from ...script import Script
from ...terms import maps_in
from ..logic.indices import follows, slope
from ..logic.patterns import open_binders
from ..logic.steps import indices, stepped
from .inside import Inside, at, fact_about
from .known import single_terms
from .powers import of_powers_of_the_index
from .ranges import relatives, split

_MAX_CAUCHY_SCHWARZ = 4


def of_one_binder(script: Script, node: Expr) -> Iterator[Theorem]:
    goal = script.goal
    parents = [n for f in (goal.show, *goal.hypotheses) for n in f.subterms if _is_in(node, n.args)]
    yield from split(script, node, relatives(goal, node, [node.op]))
    if node.op == "prod":
        names = ["log of a product"] * ("log" in goal.ops) + ["product below an exponential"] * (
            "exp" in goal.ops
        )
        for name in names:
            with suppress(Rejected):
                yield fact_about(script, name, node)
        return
    is_in_a_norm = node.is_vector and not goal.show.ops.isdisjoint(("norm", "dot"))
    if is_in_a_norm or any(parent.op in ("abs", "norm") for parent in parents):
        yield fact_about(script, "norm of a sum", node)
    if node.is_scalar:
        yield from of_powers_of_the_index(script, node)
        yield from _geometric(script, node)
        yield from _chosen(script, node)
        yield from _monotone(script, node)
        if any(parent.op in ("<", ">", ">=") and parent.args[0] == node for parent in parents):
            others = (v for v in goal.variables if v.op == "int" and v not in node.variables)
            yield from single_terms(script, node, others)


def _geometric(script: Script, node: Expr) -> Iterator[Theorem]:
    body, k, first, last = node.args
    if maps_in(body) or not follows(script.goal, compare(first, "<=", last)):
        return
    if body.op == "pow" and k not in body.args[0].variables and (step := slope(body.args[1], k)):
        yield fact_about(
            script, f"{'rising' if step > 0 else 'falling'} geometric sum", node, q=body.args[0] ** abs(step)
        )
    elif k in body.variables:
        inside = Inside(script, [node])
        algebra = inside.algebra(following := at(node, inside.k + 1))
        ratio = algebra.expr(algebra.normal(following) / algebra.normal(inside.bodies[0]))
        if inside.k not in ratio.variables:
            yield fact_about(script, "rising geometric sum", node, q=ratio)


def _is_in(node: Expr, terms: Sequence[Expr]) -> bool:
    return any(term.op == node.op and canonical(term) == canonical(node) for term in terms)


def _monotone(script: Script, node: Expr) -> Iterator[Theorem]:
    """Monotone terms lie between the first and the last."""
    body, k, first, last = node.args
    own = {place for place, _ in indices(body)}
    if (
        k in body.variables
        and own <= stepped(script.goal)
        and follows(script.goal, compare(first, "<=", last))
    ):
        for name in ("falling", "rising"):
            with suppress(Rejected):
                yield fact_about(script, f"sum of {name} terms", node, script.search.glance)
                return


def _chosen(script: Script, node: Expr) -> Iterator[Theorem]:
    """A factor `indicator(k == c)` leaves one term."""
    body, k, first, last = node.args
    for event in (n for n in body.subterms if n.op == "indicator" and n.args[0].op == "=="):
        for c in (
            b for a, b in (event.args[0].args, event.args[0].args[::-1]) if a == k and k not in b.variables
        ):
            rest = node.with_args((body.replace(event, ONE), k, first, last))
            with suppress(Rejected):
                theorem = fact_about(script, "chosen term of a sum", rest, c=c)
                yield Inside(script, [node]).summed(compare(node, "==", theorem.claim.show.args[0]))
                yield theorem


def of_inner_sums(inside: Inside) -> None:
    """Let it know the triangle inequality and Cauchy-Schwarz for the sums inside its terms."""
    bodies, script = [inside.rewritten(body) for body in inside.bodies], inside.script
    outer = [n for body in bodies for n in body.subterms if n.op in ("abs", "norm", "pow") and "sum" in n.ops]
    squared = {n for node in outer if node.op == "pow" and node.args[1] == TWO for n in node.subterms}
    for node in open_binders(script, outer):
        if inside.k in node.variables and node in squared:
            known = open_binders(script, [h for h in inside.facts() if h.op in ("==", "<=")])
            script.know(*cauchy_schwarz(script, [*dict.fromkeys((node, *known))], {node}))
        elif inside.k in node.variables and any(n.op != "pow" and node in n.subterms for n in outer):
            with suppress(Rejected):
                script.know(fact_about(script, "norm of a sum", node))


def holder(script: Script, nodes: Sequence[Expr]) -> list[Theorem]:
    """For three sums at hand, one of which may be their length, with the exponents of the goal's powers."""
    powers = (n for f in (script.goal.show, *script.goal.hypotheses) for n in f.subterms if n.op == "pow")
    exponents = dict.fromkeys(n.args[1] for n in powers if not {*nodes}.isdisjoint(n.args[0].subterms))
    shares = [c for e in exponents if e.rational not in (2, Fraction(1, 2)) for c in (e, 1 / e)]
    shares = [c for c in shares if script.search.glance(script.goal.showing(_is_a_share(c)))][:2]
    found: list[Theorem] = []
    for ends in dict.fromkeys(node.args[2:] for node in nodes) if shares else ():
        inside = Inside(script, [node for node in nodes if node.args[2:] == ends][:_MAX_CAUCHY_SCHWARZ])
        for c, (x, u, v) in product(shares, permutations(dict.fromkeys((*inside.bodies, ONE)), 3)):
            with suppress(Rejected):
                bound = mul([u**c, *[v ** (1 - c)] * (v != ONE)])
                if u != ONE and not found and _is_equal_in_size(inside, x, bound):
                    maps = {"u": call("fun", u, inside.k), "v": call("fun", v, inside.k)}
                    side = script.search.at(0)
                    found.append(fact_about(script, "Hölder for sums", inside.total(x), side, c=c, **maps))
    return found


def _is_a_share(c: Expr) -> Expr:
    return all_of([compare(c, ">"), compare(c, "<", 1)])


def _is_equal_in_size(inside: Inside, x: Expr, bound: Expr) -> bool:
    """Where no sequence is 0."""
    entries = [compare(n, ">") for n in (x + bound).subterms if n.op == "index" and n.is_scalar]
    norms = [compare(n, ">") for n in (x + bound).subterms if n.op == "norm"]
    same = compare(x, "==", bound)
    return bool(Algebra.of((*inside.script.goal.given, *entries, *norms), [same]).truth(same))


def cauchy_schwarz(script: Script, nodes: Sequence[Expr], squared: Set[Expr] = frozenset()) -> list[Theorem]:
    """For three sums at hand, one of which may be their length; or else for two and their quotient."""
    found: list[Theorem] = []
    show = script.goal.show
    squared = squared or _under_a_power([show, *script.goal.hypotheses])
    if not squared and "sqrt" in (node.op for node in show.subterms):
        squared = {*show.subterms} & {*nodes}
    for ends in dict.fromkeys(node.args[2:] for node in nodes) if squared else ():
        group = [node for node in nodes if node.args[2:] == ends]
        with suppress(Rejected):
            inside = Inside(script, group)
            for x, u, v in _triples(
                inside, [canonical(node) in {*map(canonical, squared)} for node in group]
            ):
                with suppress(Rejected):
                    maps = {"u": call("fun", u, inside.k), "v": call("fun", v, inside.k)}
                    found.append(fact_about(script, "Cauchy-Schwarz for sums", inside.total(x), **maps))
                if len(found) >= _MAX_CAUCHY_SCHWARZ:
                    return found
    return found


def _under_a_power(formulas: Sequence[Expr]) -> set[Expr]:
    """The sums that are squared, under a root, or multiplied or divided by another."""
    outer = (n for f in formulas for n in f.subterms if n.op in ("pow", "sqrt", "norm", "mul", "div", "dot"))
    found = ((n, [inner for inner in n.subterms if inner.op == "sum"]) for n in outer)
    return {s for n, sums in found for s in sums if n.op in ("pow", "sqrt", "norm") or len(sums) > 1}


def _triples(inside: Inside, squared: Sequence[bool]) -> Iterator[tuple[Expr, Expr, Expr]]:
    """Terms x, u and v with `x**2 <= u*v`. Either x's sum is squared, or both of the others are."""
    algebra, bodies = inside.algebra(), [*inside.bodies, ONE]
    marked = {body for body, is_squared in zip(inside.bodies, squared, strict=True) if is_squared}
    sizes = [body for body in bodies if body.is_scalar and algebra.sign_of(body) <= signs.NONNEGATIVE]
    for x in sorted(bodies, key=lambda body: body not in marked):
        square = x**2 if x.is_scalar else call("dot", x, x)
        others = [size for size in sizes if size != x]
        pairs = [(u, v) for u, v in combinations(others, 2) if x in marked or {u, v} - {ONE} <= marked]
        gaps = {pair: compare(square, "<=", mul(pair)) for pair in pairs}
        found = [pair for pair in pairs if algebra.difference(gaps[pair]).constant == 0]
        if not found and (x.is_vector or not x.ops.isdisjoint(("dot", "norm"))):
            found = [
                pair for pair in pairs if inside.outer.search.glance(inside.script.goal.showing(gaps[pair]))
            ]
        yield from ((x, *pair) for pair in found)
        for u in others[:2] if x in marked and not found else ():
            quotient = algebra.reduce(algebra.normal(square) / algebra.normal(u))
            if not any(0 in algebra.sign(f) for f, n in quotient.factors if n < 0):
                yield x, u, tidied(algebra.expr(quotient))
