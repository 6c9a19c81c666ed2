"""Move products into sums of vectors or matrices, and out of sums whose terms are products with theirs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, groupby, islice

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import ONE, RELATIONS, add, call, compare, mul
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.base import is_stated

from ...script import Script
from ..logic.equations import eliminate
from ..logic.indices import distance, follows
from ..logic.instances import enriched, quantified
from ..sums.inside import Inside, at, fact_about
from ..sums.monomials import Monomial, Monomials
from ..sums.normal import Summands
from .minors import products_in, word_of
from .terms import algebra_of, has_matrices, nodes, once, times

_MAX_OPENED = 4


def through_sums(script: Script, depth: int) -> Theorem | None:
    goal, search = script.goal, script.search
    if not has_matrices(goal) or goal.show.op not in RELATIONS or not any(t.sort.spaces for t in _sums(goal)):
        return None
    with once(script, (through_sums, goal.show)) as is_first:
        stage = is_first and search.remember((through_sums, goal), lambda: _linked(Script(search, goal)))
        return script.then(stage).finish(search.at(depth)) if stage else None


def _sums(claim: Claim) -> list[Expr]:
    return list(
        {
            canonical(t): t for t in nodes(claim, "sum") if t.args[2].is_integer and t.args[3].is_integer
        }.values()
    )


def _linked(script: Script) -> Script | None:
    show = script.goal.show
    eliminate(script, lambda claim, x: x.is_variable and x.sort.kind == "matrix")
    is_changed, script = script.goal.show != show, enriched(script)
    sums, equations = _sums(script.goal), list[Theorem]()
    for node in sums:
        totals = [t for t in sums if t != node and t.sort.spaces and node.args[2:] == t.args[2:]]
        ways = [*(_lowered(script, node, total) for total in totals), _pulled_out(script, node, totals)]
        with suppress(Rejected):
            equations += islice(chain(*ways), bool(totals))
    for term, total in islice(_products(script), _MAX_OPENED):
        with suppress(Rejected):
            equations.append(_pushed_in(script, term, total))
    new = [theorem for theorem in equations if not is_stated(script.goal, theorem.claim.show)]
    return script.know(*new) if new or is_changed else None


def _lowered(script: Script, node: Expr, total: Expr) -> Iterator[Theorem]:
    """`node` as a base times `total`, whose powers of it are lower by one."""
    mine, theirs = ([t for t in at(s, node.args[1]).subterms if t.op == "matpow"] for s in (node, total))
    for (base, m), (_, n) in ((p.args, q.args) for p in mine for q in theirs):
        if distance(m, n) == 1 and times(base, total).sort == node.sort:
            yield Inside(script, [node, total]).summed(compare(node, "==", times(base, total)))


def _pulled_out(script: Script, node: Expr, totals: Sequence[Expr]) -> Iterator[Theorem]:
    """`node` as a combination of products of the totals with constants."""
    inside = Summands(script, [node, *totals])
    body, *bodies = map(inside.rewritten, inside.bodies)
    monomials = Monomials(algebra := inside.algebra(), lambda expr: inside.k in expr.variables)
    rest, parts = monomials.of(body), []
    written = (t for t in body.subterms if t.is_variable and t.sort.spaces)
    constants = list(dict.fromkeys((*written, *(c for key in rest for c in _constants(monomials, key)))))
    for total, own in zip(totals, bodies, strict=True):
        for product in (p for p in _with_constants(total, constants) if p.sort.widened == node.sort.widened):
            found = monomials.of(product.replace(total, own))
            if (
                found
                and found.keys() <= rest.keys()
                and not any(0 in algebra.sign(c) for c in found.values())
            ):
                ratios = {rest[key] / c for key, c in found.items()}
                if len(ratios) == 1:
                    parts.append(call("mul", algebra.expr(*ratios), product))
                    rest = {key: c for key, c in rest.items() if key not in found}
    if parts and (node.sort.spaces or not any(monomials.moving(scale) for scale, _ in rest)):
        for (scale, direction), c in rest.items():
            part = mul([monomials.written(scale), direction or ONE])
            parts.append(
                call("mul", algebra.expr(c), inside.total(part))
                if inside.k in part.variables
                else call("mul", algebra.expr(c) * part, inside.total(ONE))
            )
        yield inside.summed(compare(node, "==", add(parts)))


def _constants(monomials: Monomials, monomial: Monomial) -> Iterator[Expr]:
    """The longest vectors and matrices in it that do not move, and their transposes."""
    algebra, (scale, direction) = monomials.algebra, monomial
    words = [
        *(word_of(algebra, i) for i in products_in(algebra, [scale])),
        *(algebra.words(direction) if direction else ()),
    ]
    for word in (*words, *map(algebra.flipped, words)):
        for moves, run in groupby(word, lambda letter: monomials.moves(algebra.letters[letter].term)):
            part = tuple(run)
            if not moves and all(algebra.letters[letter].kind != "row" for letter in part):
                yield algebra.written(part)


def _with_constants(total: Expr, constants: Sequence[Expr]) -> Iterator[Expr]:
    """Products that are linear in it. Some are of no sort."""
    products = [total, *(times(c, total) for c in constants), *(times(total, c) for c in constants)]
    for product in (p for p in products if p.sort.spaces):
        yield from (product, call("trace", product))
        for c in (c for c in constants if c.is_vector):
            yield from (call("dot", c, product), call("outer", c, product), call("outer", product, c))


def _products(script: Script) -> Iterator[tuple[Expr, Expr]]:
    """The terms of the conclusion's normal form in which a sum is a factor once, each with that sum."""
    algebra, show = algebra_of(script), script.goal.show
    if show.args[0].is_scalar:
        terms = [algebra.atoms[i].expr for i in products_in(algebra, [algebra.difference(show)])]
    else:
        terms = [term for term, _ in algebra.combination(show.args[0] - show.args[1])]
        terms = [v for term in terms for v in (term.args if term.op == "outer" else [term])]
    for term in dict.fromkeys(terms):
        factors = list(_factors(term))
        for total in (f for f in factors if f.op == "sum" and f != term):
            if sum(node == total for node in term.walk()) == 1:
                yield term, total


def _factors(term: Expr) -> Iterator[Expr]:
    if term.op in ("dot", "trace", "matmul", "transpose"):
        yield from (factor for arg in term.args for factor in _factors(arg))
    else:
        yield term


def _pushed_in(script: Script, term: Expr, total: Expr) -> Theorem:
    """An equation for it: as a sum, or as the one term of that sum that is not 0."""
    inside = Inside(script, [total])
    opened = inside.total(term.replace(total, inside.bodies[0]))
    theorem = script.showing(compare(term, "==", opened)).close("termwise", (inside.k, *total.args[2:]))
    tests = (
        n for h in quantified(script.goal) for n in h.walk() if n.op in ("==", "!=") and n.args[0].op == "int"
    )
    for c in dict.fromkeys(n.args[-1] for n in term.subterms if n.op == "index") if any(tests) else ():
        if follows(script.goal, compare(inside.first, "<=", c)) and follows(
            script.goal, compare(c, "<=", inside.last)
        ):
            with suppress(Rejected):
                only = fact_about(script, "the only term of a sum", opened, script.search.at(0), c=c)
                return (
                    script.showing(compare(term, "==", at(opened, c)))
                    .know(theorem, only)
                    .step("replace", term, opened, False)
                    .finish()
                )
    return theorem
