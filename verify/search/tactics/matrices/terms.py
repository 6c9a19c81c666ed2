"""The matrix terms of a claim, and small steps that all the methods take."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, suppress

from verify.claims import Claim, Expr
from verify.claims.expr import add as add_up
from verify.claims.expr import call
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.premises import from_library
from verify.kernel.ratio import Ratio
from verify.kernel.rules.base import is_stated
from verify.kernel.rules.theorems import instance_of

from ...script import Prove, Script
from ...terms import EXISTENTIAL, UNIVERSAL

MATRIX_ORDERS = ("matrix<", "matrix<=", "matrix>", "matrix>=")
_QUANTIFIERS = (*UNIVERSAL, *EXISTENTIAL, "surely")


def times(*factors: Expr) -> Expr:
    return factors[0] if len(factors) == 1 else call("matmul", factors[0], times(*factors[1:]))


def ground(claim: Claim) -> list[Expr]:
    """The hypotheses that are not quantified."""
    return [h for h in claim.hypotheses if h.op not in _QUANTIFIERS]


def nodes(claim: Claim, *ops: str) -> list[Expr]:
    """The parts of the conclusion and then of the ground hypotheses, children first."""
    found = (node for formula in (claim.show, *ground(claim)) for node in formula.subterms)
    return [node for node in dict.fromkeys(found) if not ops or node.op in ops]


def has_matrices(claim: Claim) -> bool:
    return any(v.sort.value.kind == "matrix" for v in claim.variables) or not claim.ops.isdisjoint(
        ("outer", "identity", "diag")
    )


def algebra_of(script: Script) -> Algebra:
    return Algebra.of(script.goal.given, [script.goal.show])


def fact(script: Script, name: str, side: Prove | None = None, **values: Expr) -> list[Theorem]:
    """A library fact's conclusion, if it is new and its conditions are proved."""
    with suppress(Rejected):
        conclusion = instance_of(from_library(name).claim, tuple(values.items()))[1]
        if conclusion not in script.goal.given and not is_stated(script.goal, conclusion):
            return [script.showing(conclusion).use(name, values, side).close("assumption")]
    return []


def add(script: Script, name: str, side: Prove | None = None, **values: Expr) -> bool:
    """Go on with that conclusion. Returns whether it was added."""
    script.know(*(theorems := fact(script, name, side, **values)))
    return bool(theorems)


def evidently(script: Script) -> Prove:
    """For side goals that are to follow from the normal form, or not at all."""

    def prove(goal: Claim) -> Theorem | None:
        if goal.show.op == "defined" or is_stated(goal, goal.show) or not goal.show.args[0].sort.spaces:
            return script.search.routine(goal)
        return Script(script.search, goal).close("evident")

    return prove


def distinct(algebra: Algebra, terms: Iterable[Expr]) -> list[Expr]:
    """Those that are defined and not 0, and one of any that are multiples of each other."""
    found: dict[Hashable, Expr] = {}
    for term in terms:
        with suppress(Rejected):
            words = {w: c for w, c in algebra.words(term).items() if c.constant != 0}
            if words and algebra.is_defined(term):
                scale = words[max(words)]
                found.setdefault((term.sort, frozenset((w, c / scale) for w, c in words.items())), term)
    return list(found.values())


def commute(algebra: Algebra, a: Expr, b: Expr) -> bool:
    return a.sort == b.sort and algebra.is_zero(times(a, b) - times(b, a))


def is_symmetric(algebra: Algebra, a: Expr) -> bool:
    return len({*a.sort.spaces}) == 1 and bool(algebra.truth(call("symmetric", a)))


def letters(algebra: Algebra, term: Expr) -> list[Expr]:
    """The matrices that its normal form is made of."""
    found = (algebra.letters[letter] for word in algebra.words(term) for letter in word)
    return list(dict.fromkeys(letter.term for letter in found if letter.kind == "matrix"))


@contextmanager
def once(script: Script, key: Hashable) -> Iterator[bool]:
    """False while the same work is under way further up, where it would wait for itself."""
    waiting: list[Hashable] = script.search.remember(once, list)
    waiting.append(key)
    try:
        yield key not in waiting[:-1]
    finally:
        waiting.pop()


def first(script: Script, attempts: Iterable[Callable[[Script], Theorem | None]]) -> Theorem | None:
    for attempt in attempts:
        with suppress(Rejected):
            if theorem := attempt(script.fork()):
                return theorem
    return None


def rank_one(algebra: Algebra, matrix: Expr) -> tuple[Expr, Expr] | None:
    """Two vectors of which it is the outer product, if its normal form shows them."""
    table: dict[tuple[Expr, ...], Ratio] = {}
    for part, c in algebra.combination(matrix):
        if algebra.reduce(c).constant != 0:
            if part.op != "outer":
                return None
            table[part.args] = c
    for (u, v), c in (entry for entry in table.items() if 0 not in algebra.sign(entry[1]) or len(table) == 1):
        left = add_up(algebra.expr(d) * x for (x, y), d in table.items() if y == v)
        right = add_up(algebra.expr(d / c) * y for (x, y), d in table.items() if x == u)
        return (left, right) if algebra.is_zero(call("outer", left, right) - matrix) else None
    return None
