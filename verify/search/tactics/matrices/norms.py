"""Bound a norm by the triangle inequality and by products of norms.

The vector or matrix is written as a short combination of products of those whose norms are at hand.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from verify.claims import Claim, Expr
from verify.claims.expr import call, compare
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.premises import from_library
from verify.kernel.ratio import Ratio
from verify.kernel.rules.base import is_stated
from verify.kernel.rules.theorems import instance_of
from verify.kernel.words import Sum

from ...script import Script, weakened
from ...terms import ORDERS, small_and_large
from ..logic.closing import with_what_it_has
from .extremes import directions
from .terms import add, algebra_of, ground, nodes, times

_NORMS = ("norm", "opnorm")
_MAX_FACTORS, _MAX_TERMS, _MAX_SPLITS, _MAX_STEPS = 8, 4, 4, 400
Product = tuple[Expr, ...]
Split = list[tuple[Ratio, Product]]


def _norm(term: Expr) -> Expr:
    return call("norm" if term.is_vector else "opnorm", term)


def by_norms(script: Script, depth: int) -> Theorem | None:
    goal = script.goal
    if "opnorm" not in goal.ops or goal.show.op not in ORDERS:
        return None
    small = list(dict.fromkeys(n for n, sign in directions(goal.show, 1, _NORMS) if sign <= 0))
    search = script.search
    stage = search.remember((by_norms, goal), lambda: _bounded(Script(search, goal), small[:3]))
    return with_what_it_has(script.then(stage), depth) if stage else None


def _bounded(script: Script, small: Sequence[Expr]) -> Script | None:
    """Goes on with numbers alone. None if no bound was found."""
    algebra, start = algebra_of(script), script.goal
    relations = [h for h in ground(start) if h.op in (*ORDERS, "==") and h.args[0].is_scalar]
    spoken = (n for f in (start.show, *(h for h in relations if h.args[1].rational != 0)) for n in f.subterms)
    at_hand = list({algebra.value_key(n): n.args[0] for n in spoken if n.op in _NORMS}.values())
    powers = [t for t in nodes(start, "matpow") if t.args[1].rational is None]
    bounds = {
        algebra.value_key(a): b
        for h in relations
        if h.op != "=="
        for a, b in [small_and_large(h)]
        if a.op in _NORMS
    }
    for node in small:
        [target] = node.args
        turned = [call("transpose", t) for t in at_hand if not t.is_vector] * ("transpose" in start.ops)
        factors = {algebra.value_key(t): t for t in reversed([*at_hand, *powers, *turned])}
        products = _products(algebra, list(factors.values())[::-1][:_MAX_FACTORS], target)
        known = {
            key: b
            for key, b in bounds.items()
            if key not in map(algebra.value_key, (n for n in start.show.subterms if n.op in _NORMS))
        }
        for split in _splits(algebra, products, algebra.words(target)):
            with suppress(Rejected):
                script.know(_bound(script.fork(), algebra, target, split, known))
    return None if script.goal == start else _as_numbers(script)


def _products(algebra: Algebra, factors: Sequence[Expr], target: Expr) -> dict[Product, Sum]:
    """Of up to three factors, with the target's shape; and the identity."""
    rows, own = target.sort.spaces[0], algebra.value_key(target)
    level: list[Product] = [(f,) for f in factors if f.sort.spaces[1:] == target.sort.spaces[1:]]
    found = [p for p in level if algebra.value_key(p[0]) != own]
    for _ in range(2):
        level = [(f, *p) for p in level for f in factors if f.sort.spaces[1:] == p[0].sort.spaces[:1]]
        found += level
    if target.sort.spaces == (rows, rows):
        found.insert(0, (call("matpow", target, 0),))
    return {p: _nonzero(algebra, algebra.words(times(*p))) for p in found if p[0].sort.spaces[0] == rows}


def _nonzero(algebra: Algebra, words: Sum) -> Sum:
    return {word: c for word, c in ((w, algebra.reduce(c)) for w, c in words.items()) if c.constant != 0}


def _splits(algebra: Algebra, products: dict[Product, Sum], target: Sum) -> list[Split]:
    """The shortest first. Each step cancels the longest word that is left."""
    steps = iter(range(_MAX_STEPS))

    def of(rest: Sum, count: int, used: frozenset[Product]) -> Iterator[Split]:
        if not rest or not count:
            yield from [[]] * (not rest and not count)
            return
        head = max(rest, key=lambda word: (len(word), word))
        for product, words in products.items():
            if head in words and product not in used and 0 not in algebra.sign(words[head]):
                if next(steps, None) is None:
                    return
                c = rest[head] / words[head]
                left = algebra.total([*rest.items(), *((w, -c * d) for w, d in words.items())])
                yield from (
                    [(c, product), *s] for s in of(_nonzero(algebra, left), count - 1, used | {product})
                )

    found: dict[frozenset[Product], Split] = {}
    for count in range(1, _MAX_TERMS + 1):
        splits = sorted(of(_nonzero(algebra, target), count, frozenset()), key=_length)
        for split in (
            s
            for s in splits
            if not found or _length(s) <= count + (count == len(next(iter(found)))) * _MAX_TERMS
        ):
            found.setdefault(frozenset(p for _, p in split), split)
        if found and count > 1:
            break
    return list(found.values())[:_MAX_SPLITS]


def _length(split: Split) -> int:
    return sum(len(product) for _, product in split)


def _bound(
    script: Script, algebra: Algebra, target: Expr, split: Split, known: dict[object, Expr]
) -> Theorem:
    """`known` are the hypotheses' bounds on norms."""
    outer, kind = script.goal, "norm" if target.is_vector else "operator norm"
    script = Script(script.search, outer)

    def side(goal: Claim) -> Theorem | None:
        if is_stated(goal, goal.show):
            return Script(script.search, goal).close("assumption")
        theorem = script.search.routine(outer.showing(goal.show))
        return theorem and weakened(theorem, goal)

    def bound(name: str, **values: Expr) -> Expr:
        script.use(name, values, side)
        return instance_of(from_library(name).claim, tuple(values.items()))[1]

    def by(name: str, **values: Expr) -> Expr:
        return bound(name, **values).args[1]

    def of_one(f: Expr) -> Expr:
        if (key := algebra.value_key(_norm(f))) in known:
            return known[key]
        if f.op == "matpow":
            return (
                by("bound on a power", A=f.args[0], n=f.args[1], p=of_one(f.args[0]))
                if f.args[1].rational != 0
                else by("operator norm of the identity", A=f.args[0])
            )
        if f.op == "transpose":
            return by("bound on a transpose", A=f.args[0], p=of_one(f.args[0]))
        return _norm(f)

    def of_product(f: Expr, *rest: Expr) -> Expr:
        return (
            by(f"bound on the {kind} of a product", A=f, B=times(*rest), p=of_one(f), q=of_product(*rest))
            if rest
            else of_one(f)
        )

    stated: Expr | None = None
    for c, product in split:
        b, part, q = algebra.expr(algebra.reduce(c)), times(*product), of_product(*product)
        if stated:
            values = {"A": stated.args[0].args[0], "B": part, "b": b, "p": stated.args[1], "q": q}
            stated = bound(f"bound on the {kind} of a sum", **values)
        else:
            stated = bound(f"bound on the {kind} of a multiple", a=b, A=part, p=q)
    if stated is None:
        raise Rejected("it is 0")
    whole = bound(f"bound on an equal {kind}", A=target, B=stated.args[0].args[0], p=stated.args[1])
    return script.again(outer.showing(whole)).close("assumption")


def _as_numbers(script: Script) -> Script:
    """With a variable for each norm."""
    algebra = algebra_of(script)
    groups: dict[object, list[Expr]] = {}
    for node in filter(algebra.is_defined, nodes(script.goal, *_NORMS)):
        groups.setdefault(algebra.value_key(node), []).append(node)
    for node, *_ in groups.values():
        if node.op == "norm":
            script.have(compare(node, ">="))
        else:
            add(script, "the operator norm is not negative", A=node.args[0])
    script.step("generalise", tuple(map(tuple, groups.values())))
    kept = (h for h in ground(script.goal) if not any(n.sort.spaces for n in h.subterms))
    return script.step("restate", tuple(kept))
