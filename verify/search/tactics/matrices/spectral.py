"""A gap that is linear in traces, or quadratic in one vector, comes from one matrix: show it semidefinite."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from verify.claims import Expr
from verify.claims.expr import add, call, compare
from verify.claims.operators.matrices import identity, size
from verify.kernel import Theorem, signs
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.rules.base import as_gap
from verify.kernel.words import Word

from ...goal import coefficient
from ...script import Script
from ...terms import ORDERS
from ..logic.closing import with_what_it_has
from .forms import stated
from .minors import products_in, word_of
from .terms import algebra_of, first, ground, is_symmetric, nodes, once, times

_MAX_TRIED = 3
#: Words with their weights. The sum of their traces is the part of a gap that depends on them.
Traces = list[tuple[Word, Ratio]]


def by_one_matrix(script: Script, depth: int) -> Theorem | None:
    show = script.goal.show
    if show.op not in ("<=", ">="):
        return None
    with once(script, by_one_matrix) as is_first:
        if not is_first:
            return None
        algebra = algebra_of(script)
        if any(
            algebra.atoms[i].op == "root" for i in algebra.difference(show).generators
        ) and not show.ops.isdisjoint(("norm", "fronorm")):
            algebra = algebra_of(script.step("raise_sides", 2))
        gap = algebra.normal(as_gap(script.goal.show)[0])
        options = [
            o for variant in _homogeneous(script, algebra, gap) for o in _options(script, algebra, variant)
        ]
        return first(script, (partial(_use, *option, depth=depth) for option in options[:_MAX_TRIED]))


def _use(name: str, values: dict[str, Expr], script: Script, depth: int) -> Theorem | None:
    script.have(call("psd", values["A"]), script.search.at(depth)).use(name, values)
    return with_what_it_has(script, depth)


def _homogeneous(script: Script, algebra: Algebra, gap: Ratio) -> Iterator[Ratio]:
    """The gap; or else with its constant part spread by a hypothesis that bounds a length or a trace."""
    parts = _traces(algebra, gap)
    if parts is None:
        return
    yield gap
    rest = parts[1]
    for h in (h for h in ground(script.goal) if h.op in (*ORDERS, "==") and rest.constant != 0):
        for measure, bound in (h.args, h.args[::-1]) if h.args[0].is_scalar else ():
            if measure.op in ("norm", "fronorm"):
                measure, bound = measure**2, bound**2
            if (
                bound.ops.isdisjoint(_PRODUCTS)
                and not measure.ops.isdisjoint(_PRODUCTS)
                and algebra.truth(compare(bound, ">"))
            ):
                yield gap - rest + rest * algebra.normal(measure / bound)


_PRODUCTS = ("dot", "norm", "trace", "fronorm")


def _traces(algebra: Algebra, gap: Ratio) -> tuple[Traces, Ratio] | None:
    """And what is left. None if it is not linear in them."""
    found, atoms = [], [i for i in products_in(algebra, [gap]) if i in gap.generators]
    for index in atoms:
        weight = coefficient(gap, index)
        if weight is None or not {*atoms}.isdisjoint(weight.generators):
            return None
        found.append((word_of(algebra, index), weight))
        gap -= weight * algebra.gen(index)
    return (found, gap) if found else None


def _options(script: Script, algebra: Algebra, gap: Ratio) -> Iterator[tuple[str, dict[str, Expr]]]:
    words, rest = _traces(algebra, gap) or ([], gap)
    rows = {algebra.letters[word[0]].kind == "row" for word, _ in words}
    if rows == {True} and algebra.sign(rest) <= signs.NONNEGATIVE:
        written = (t for t in nodes(script.goal) if t.is_vector)
        columns = (algebra.written(word[-1:]) for word, _ in words)
        for u in dict.fromkeys(u for u in (*columns, *written) if {*map(len, algebra.words(u))} == {1}):
            [x], scale = max(algebra.words(u).items(), key=lambda part: (part[1].constant != 0, part[0]))
            own = [(w[1:-1], c / scale**2) for w, c in words if w[-1] == x and w[:1] == algebra.flipped((x,))]
            matrix = own and 0 not in algebra.sign(scale) and _matrix(algebra, own, u.sort.spaces[0])
            if matrix and (algebra.dot(u, times(matrix, u)) - gap + rest).constant == 0:
                yield "a form is not negative", {"A": matrix, "u": u}
                return
    elif rows == {False}:
        yield from _of_traces(script, algebra, words, rest)


def _of_traces(
    script: Script, algebra: Algebra, words: Traces, rest: Ratio
) -> Iterator[tuple[str, dict[str, Expr]]]:
    """A semidefinite letter that each word has once is taken out, as a weight."""
    letters = dict.fromkeys(letter for word, _ in words for letter in word)
    terms = {letter: algebra.letters[letter].term for letter in letters}
    for x in (x for x in letters if terms[x] in stated(script.goal) and len(letters) > 1):
        if all(word.count(x) == 1 for word, _ in words) and algebra.sign(rest) <= signs.NONNEGATIVE:
            space = terms[x].sort.spaces[0]
            others = [(w[w.index(x) + 1 :] + w[: w.index(x)], c) for w, c in words]
            yield (
                "a trace form is not negative",
                {"A": _matrix(algebra, others, space), "B": terms[x], "u": identity(space)},
            )
    for space in dict.fromkeys(term.sort.spaces[0] for term in terms.values()):
        starts = [
            next((n for n, x in enumerate(w) if terms[x].sort.spaces[0] == space), None) for w, _ in words
        ]
        if None not in starts:
            turned = [(w[n:] + w[:n], c) for (w, c), n in zip(words, starts, strict=True)]
            constant = [((), rest / algebra.normal(size(space)))] * (rest.constant != 0)
            yield "trace of a form", {"A": _matrix(algebra, turned + constant, space)}


def _matrix(algebra: Algebra, words: Traces, space: str) -> Expr:
    """The symmetric part of their sum."""
    total = add(
        algebra.expr(algebra.reduce(c)) * algebra.written(word, identity(space).sort) for word, c in words
    )
    return total if is_symmetric(algebra, total) else (total + call("transpose", total)) / 2
