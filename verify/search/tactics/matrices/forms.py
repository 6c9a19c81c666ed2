"""Collect the semidefinite matrices of a claim, as hypotheses `psd(F)` and `pd(F)`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations

from verify.claims import Claim, Expr
from verify.claims.expr import call, compare
from verify.kernel import Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.rules.base import is_stated

from ...script import Script
from ..logic.indices import follows
from ..logic.instances import rounds
from ..logic.patterns import indices_for
from .extremes import directions
from .terms import (
    MATRIX_ORDERS,
    add,
    algebra_of,
    commute,
    distinct,
    evidently,
    fact,
    ground,
    is_symmetric,
    nodes,
    once,
)

_MAX_PRODUCTS, _MAX_INSTANCES = 4, 4


def prepared(script: Script) -> Script:
    """A fork with the instances and equations for all its terms."""
    *_, stage = rounds(script, 2)
    return stage


def at_its_vectors(script: Script) -> Script:
    """A fork with each hypothesis on a form at all vectors taken at those at hand. No term suggests them."""
    goal, script = script.goal, script.fork()
    measured = (arg for node in goal.show.subterms if node.op in ("norm", "dot") for arg in node.args)
    vectors = list(dict.fromkeys((*(t for t in nodes(goal) if t.is_variable), *measured)))
    for h in goal.hypotheses:
        if h.op == "forall" and h.args[1].is_vector and "matmul" in h.ops and "apply" not in h.ops:
            for v in [v for v in vectors if v.sort == h.args[1].sort and not v.is_random][:_MAX_INSTANCES]:
                script.attempt("instantiate", ((h, (v,)),))
    return script


def stated(claim: Claim) -> dict[Expr, bool]:
    """Each form, and whether it is definite."""
    found = {h.args[0]: False for h in ground(claim) if h.op == "psd"}
    return found | {h.args[0]: True for h in ground(claim) if h.op == "pd"}


def with_forms(script: Script) -> Script:
    """A fork that states the forms which its hypotheses and terms bring.

    The conditions for an inverse or a power to be one are proved without any further such form.
    """
    search, goal = script.search, script.goal
    with once(script, with_forms) as is_first:
        key = with_forms, goal, is_first
        return script.then(search.remember(key, lambda: _collect(Script(search, goal), is_first)))


def _collect(script: Script, is_first: bool) -> Script:
    algebra = algebra_of(script)
    script.know(*_from_the_order(script), *_from_bounds(script, algebra), *_from_sums(script))
    for node in nodes(script.goal, "inv", "matpow") if is_first else ():
        base = node.args[0]
        if node not in stated(script.goal) and algebra.is_defined(node) and is_symmetric(algebra, base):
            if node.op == "inv":
                add(script, "semidefinite and invertible", A=base)
            elif node.args[1].rational is None:
                add(script, "power of a form", A=base, n=node.args[1])
    script.know(*_from_roots(script, algebra) if is_first else ())
    for a, b in unused_equations(algebra, script.goal) if "trace" in script.goal.ops else ():
        add(script, "equal traces", A=a, B=b)
    definite = (form for form, is_strict in stated(script.goal).items() if is_strict)
    return script.know(*(t for form in definite for t in fact(script, "definite is semidefinite", A=form)))


def unused_equations(algebra: Algebra, claim: Claim) -> Iterator[tuple[Expr, Expr]]:
    """Those between matrices that give no rule, since a coefficient may be 0."""
    equations = (h.args for h in ground(claim) if h.op == "==" and h.args[0].sort.kind == "matrix")
    yield from ((a, b) for a, b in equations if not algebra.is_zero(a - b))


def _from_roots(script: Script, algebra: Algebra) -> Iterator[Theorem]:
    """The order passes to the roots at hand, and bounds by a multiple of the identity do."""
    roots = [t.args[0] for t in nodes(script.goal, "matsqrt") if algebra.is_defined(t)]
    for a, form in ((a, form) for a in roots for form in stated(script.goal) if a.sort == form.sort):
        for side, rest in (("lower", a - form), ("upper", a + form)):
            words = {w: c for w, c in algebra.words(rest).items() if c.constant != 0}
            if [*words] == [()]:
                yield from fact(script, f"{side} bound on a root", A=a, c=algebra.expr(words[()]))
    for a, b in permutations(roots, 2) if "trace" in script.goal.ops or "dot" in script.goal.ops else ():
        if a.sort == b.sort and any(
            f.sort == a.sort and algebra.is_zero(b - a - f) for f in stated(script.goal)
        ):
            yield from fact(script, "the root is monotone", A=a, B=b)


def _from_the_order(script: Script) -> Iterator[Theorem]:
    for h in (h for h in ground(script.goal) if h.op in MATRIX_ORDERS):
        small, large = h.args[:: -1 if ">" in h.op else 1]
        formula = call("psd" if "=" in h.op else "pd", large - small)
        if not is_stated(script.goal, formula):
            alone = Script(script.search, Claim((h,), formula)).step("unfold", h.op)
            yield alone.close("assumption") if is_stated(alone.goal, formula) else alone.finish()


def _from_bounds(script: Script, algebra: Algebra) -> Iterator[Theorem]:
    """Not of an operator norm that is only to be bounded from above."""
    given = (
        h for h in ground(script.goal) if h.op != "defined" and not (h.op == "==" and h.args[0].op == "dot")
    )
    found = [*directions(script.goal.show, 1), *(pair for h in given for pair in directions(h, -1))]
    for node in filter(
        algebra.is_defined, dict.fromkeys(n for n, sign in found if sign >= 0 or n.op != "opnorm")
    ):
        [matrix] = node.args
        if node.op != "opnorm":
            yield from fact(script, "Rayleigh's " + "upper " * (node.op == "eigmax") + "bound", A=matrix)
            continue
        yield from fact(script, "the operator norm bounds", A=matrix)
        if is_symmetric(algebra, matrix):
            yield from fact(script, "the operator norm bounds a form", A=matrix)
        else:
            yield from fact(script, "the operator norm bounds the transpose", A=matrix)


def _from_sums(script: Script) -> Iterator[Theorem]:
    """A sum of forms, less a term that is at hand."""
    goal = script.goal
    at_hand = [t for t in goal.show.subterms if t.op == "index"]
    for node in (form for form in stated(goal) if form.op == "sum" and at_hand):
        body, k, a, b = node.args
        for c in indices_for(node, at_hand)[:2]:
            if follows(goal, compare(a, "<=", c)) and follows(goal, compare(c, "<=", b)):
                yield from fact(script, "one term of a sum of forms", x=call("fun", body, k), a=a, b=b, c=c)


def with_products(script: Script) -> Script:
    """A fork that also has the products of forms that commute, and each form's bound by its trace."""
    algebra, forms = algebra_of(script), list(stated(script.goal))
    pairs = [(a, b) for a, b in combinations(distinct(algebra, forms), 2) if commute(algebra, a, b)]
    pairs.sort(key=lambda pair: (pair[0].op != "add") + (pair[1].op != "add"))
    theorems = [
        theorem
        for a, b in pairs[:_MAX_PRODUCTS]
        for theorem in fact(script, "product of commuting forms", evidently(script), A=a, B=b)
    ]
    traced = [t.args[0] for t in nodes(script.goal, "trace")]
    traced += [call("matmul", call("transpose", t.args[0]), t.args[0]) for t in nodes(script.goal, "fronorm")]
    is_alone = script.goal.ops.isdisjoint(("dot", "norm", "opnorm", "eigmax", "eigmin")) and len(traced) < 2
    for matrix in (m for m in traced if is_symmetric(algebra, m) and not is_alone):
        theorems += fact(script, "the trace bounds a form", A=matrix)
    return script.fork().know(*theorems)
