"""Move products into sums of vectors or matrices, and out of sums whose terms are products with theirs."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, permutations

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical
from verify.claims.expr import RELATIONS, add, call, compare
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.rules.base import is_stated
from verify.kernel.words import Word

from ...goal import coefficient
from ...script import Script
from ..logic.equations import eliminate
from ..logic.indices import distance, follows
from ..logic.instances import enriched, quantified
from ..sums.inside import Inside, at, fact_about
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
    for node, total in permutations(sums, 2):
        if total.sort.spaces and node.args[2:] == total.args[2:]:
            with suppress(Rejected):
                equations += islice(_pulled_out(script, node, total), 1)
    for term, total in islice(_products(script), _MAX_OPENED):
        with suppress(Rejected):
            equations.append(_pushed_in(script, term, total))
    new = [theorem for theorem in equations if not is_stated(script.goal, theorem.claim.show)]
    return script.know(*new) if new or is_changed else None


def _pulled_out(script: Script, node: Expr, total: Expr) -> Iterator[Theorem]:
    """`node` as a product with `total`, or as the trace of one."""
    inside = Inside(script, [node, total])
    (body, own), algebra = inside.bodies, inside.algebra()
    if not node.is_scalar:
        mine, theirs = ([t for t in b.subterms if t.op == "matpow"] for b in (body, own))
        for (base, m), (_, n) in ((p.args, q.args) for p in mine for q in theirs):
            if distance(m, n) == 1 and times(base, total).sort == node.sort:
                yield inside.summed(compare(node, "==", times(base, total)))
    if len(words := algebra.words(own)) != 1:
        return
    [(inner, scale)] = words.items()
    parts = [_around(algebra, word, inner, total, c / scale) for word, c in _summands(algebra, body)]
    if parts and all(part and inside.k not in part.variables for part in parts):
        value = add(part for part in parts if part)
        yield inside.summed(compare(node, "==", call("trace", value) if node.is_scalar else value))


def _summands(algebra: Algebra, body: Expr) -> Iterator[tuple[list[Word], Ratio]]:
    """The spellings of each, with its coefficient. Those of a number are words with that trace."""
    if not body.is_scalar:
        yield from (([word], c) for word, c in algebra.words(body).items())
        return
    whole = algebra.normal(body)
    for index in (i for i in products_in(algebra, [whole]) if i in whole.generators):
        word = word_of(algebra, index)
        turned = [w[n:] + w[:n] for w in (word, algebra.flipped(word)) for n in range(len(w))]
        yield turned, coefficient(whole, index) or whole


def _around(algebra: Algebra, spellings: list[Word], inner: Word, total: Expr, c: Ratio) -> Expr | None:
    """With `total` for `inner`, in a spelling that ends with it."""
    for word in (word for word in spellings if word[-len(inner) :] == inner):
        before = [algebra.letters[letter] for letter in word[: -len(inner)]]
        if all(letter.kind == "matrix" for letter in before):
            product = times(*(letter.term for letter in before), total)
        elif [letter.kind for letter in before].count("row") == 1 == total.is_vector and before[
            0
        ].kind == "row":
            product = call("outer", total, algebra.written(algebra.flipped(word[: -len(inner)])))
        else:
            continue
        return algebra.expr(c) * product
    return None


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
