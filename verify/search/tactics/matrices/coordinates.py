"""Write inner products and norms as sums over the coordinates, and compare those term by term."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import product
from math import prod

from verify.claims import Claim, Expr
from verify.claims.expr import ONE, add, call, compare, fresh
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.rules.base import as_gap

from ...script import Script
from ...terms import ORDERS
from ..logic.closing import with_what_it_has
from ..logic.equations import eliminate
from ..logic.instances import add_instances, enriched, quantified
from ..logic.patterns import holding, open_binders, terms_at_hand
from ..logic.steps import clauses
from ..sums.inside import from_fact
from .terms import algebra_of, first, ground, once

OPERATORS = ("entry", "norm1", "norminf", "vector", "diag")


def in_coordinates(script: Script, depth: int) -> Theorem | None:
    with once(script, in_coordinates) as is_first:
        if not is_first:
            return None
        if "inv" in script.goal.show.ops:
            script = enriched(script)
        add_instances(script, terms_at_hand(script.goal, [script.goal.show]))
        eliminate(script, lambda claim, x: not x.is_scalar)
        if script.goal.show.op in ORDERS and {"outer", "dot"} <= script.goal.show.ops:
            algebra = algebra_of(script)  # outer products become products of numbers
            script.attempt("rewrite", ONE, algebra.expr(algebra.normal(as_gap(script.goal.show)[0])))
        _with_signs(script)
        before = script.goal
        if script.step("coordinates").goal == before:
            return None
        return first(script, [partial(_as_a_polynomial, depth=depth), lambda s: s.finish(s.search.at(depth))])


def _with_signs(script: Script) -> None:
    """No space is empty, so a bound on the size of every entry is not negative."""
    for around, clause in (pair for h in quantified(script.goal) for pair in clauses(h)):
        first_entry = {b.args[1]: ONE for b in around if b.op == "forall_in" and b.args[3].op == "dim"}
        if len(first_entry) == len(around) and clause.op in ("<", "<=") and clause.args[0].op == "abs":
            sign = compare(clause.args[1], ">=")
            if first_entry.keys().isdisjoint(sign.variables) and not algebra_of(script).truth(sign):
                with suppress(Rejected):
                    script.know(script.showing(sign).have(clause.substitute(first_entry)).finish())


def _as_a_polynomial(script: Script, depth: int) -> Theorem | None:
    """For a gap that has degree 1 or 2 in the sums, once its sides are squared."""
    if script.goal.show.op not in ORDERS or not open_binders(script, [script.goal.show]):
        return None
    script = enriched(script)
    algebra = algebra_of(script)
    atoms = [algebra.atoms[i] for i in algebra.difference(script.goal.show).generators]
    if any(atom.op == "root" and "sum" in atom.expr.ops for atom in atoms):
        algebra = algebra_of(script.step("raise_sides", 2))
    gap, sums = as_gap(script.goal.show)[0], open_binders(script, [script.goal.show, *ground(script.goal)])
    count = sums[0].with_args((ONE, *sums[0].args[1:]))
    script.know(from_fact(script, "number of terms", a=count.args[2], b=count.args[3]))
    for h in (h for h in ground(script.goal) if h.op == "=="):
        for total, name in (h.args, h.args[::-1]):
            gap = gap.substitute({name: total}) if total.op == "sum" and name.is_variable else gap
    algebra = Algebra.of(script.goal.given, [gap, count])
    is_pairwise = any(h.op == h.args[0].op == "forall_in" for h in quantified(script.goal))
    sizes = [
        h.args for h in ground(script.goal) if h.op == "==" and h.args[0].op == "sum" and h.args[1].rational
    ]
    unit, size = next((pair for pair in sizes if pair[0].args[2:] == count.args[2:]), (count, count.args[3]))
    for formula, degree in _homogeneous(algebra, algebra.normal(gap), unit, size, is_pairwise):
        with suppress(Rejected):
            theorem = _by_terms(script.showing(formula), count, degree, depth)
            return with_what_it_has(script.fork().know(theorem), depth)
    return None


def _homogeneous(
    algebra: Algebra, gap: Ratio, unit: Expr, size: Expr, is_pairwise: bool
) -> Iterator[tuple[Expr, int]]:
    """That it is not negative, in symmetric monomials that `unit/size`, which is 1, raises to one degree."""
    sums = {i for i in gap.generators if algebra.atoms[i].op == "sum"}
    if any(algebra.atoms[i].expr.args[2:] != unit.args[2:] for i in sums) or sums & {
        *Ratio(gap.bottom).generators
    }:
        return
    parts = []
    for monomial, c in gap.terms[0]:
        factors = [algebra.atoms[i].expr for i, n in monomial if i in sums for _ in range(n)]
        rest = prod((algebra.gen(i) ** n for i, n in monomial if i not in sums), start=algebra.number(c))
        parts.append((algebra.expr(rest / Ratio(gap.bottom)), factors))
    least = max((len(factors) for _, factors in parts), default=0)
    for degree in [n for n in (1, 2) if n == least or (n > least > 0 and is_pairwise)]:
        filled = [
            (c / size ** (degree - len(f)) if len(f) < degree else c, [*f, unit, unit][:degree])
            for c, f in parts
        ]
        terms = (call("mul", c, *f[::way]) for (c, f), way in product(filled, (1, -1)[:degree]))
        yield compare(add(terms), ">="), degree


def _by_terms(script: Script, count: Expr, degree: int, depth: int) -> Theorem:
    def each(goal: Claim) -> Theorem | None:
        if degree > 1:
            return _by_terms(Script(script.search, goal), count, 1, depth)
        return script.search.prove(goal, min(depth, 0))

    with holding(script, open_binders(script, [script.goal.show, *ground(script.goal)])):
        return script.close("termwise", (fresh("i", script.goal.formulas, "int"), *count.args[2:]), each=each)
