"""Once each step has its bound, the rest of a proof is about numbers. Name them, and forget the points.

Each term such as `norm(x[t] - u)**2` or `f(x[t])` becomes an entry of a new sequence. The claim about those
sequences is proved in general, and then specialised.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from string import ascii_uppercase

from verify.claims import Claim, Expr
from verify.claims.canonical import canonical, tidied
from verify.claims.expr import CONNECTIVES, RELATIONS, TWO, ZERO, call, compare, fresh, variables_of
from verify.claims.sorts import INTEGER, REAL, mapping
from verify.kernel import Rejected, Theorem
from verify.kernel.algebra import Algebra

from ...script import Script
from ...terms import ORDERS, maps_in, small_and_large
from ..logic.indices import distance, ends, slope
from ..logic.induction import counters
from ..logic.steps import clauses, indices
from ..sums.inside import Inside
from .parameters import is_about_points

_RANGED = ("sum", "prod", "min_over", "max_over", "forall_in")
_BOUNDS, _ZEROS = (*ORDERS, "=="), (ZERO, ZERO)


def by_naming_the_steps(script: Script, depth: int) -> Theorem | None:
    goal, search = script.goal, script.search
    if "random" in goal.ops or not is_about_points(goal.show) or not counters(goal):
        return None
    found = search.remember((_in_numbers, goal), lambda: _in_numbers(Script(search, goal)))
    if not found or search.is_false(found[0]) or not (theorem := search.prove(found[0], depth)):
        return None
    return script.use(theorem, found[1]).finish()


def _in_numbers(script: Script) -> tuple[Claim, dict[str, Expr]] | None:
    """A claim with no points, and the values at which it gives the goal."""
    goal = script.goal
    names = _Names(goal)
    stated = [
        around[0].with_args((clause, *around[0].args[1:])) if around else clause
        for around, clause in (pair for h in goal.hypotheses for pair in clauses(h) if len(pair[0]) < 2)
    ]
    stated = list(filter(names.can_write, stated))
    steps = [h for h in stated if h.op == "forall_in" and names.is_a_step(h)]
    if not steps or not names.can_write(goal.show):
        return None
    names.read([goal.show, *steps])
    facts = [*map(names.squared, stated), *(f for f in names.facts(script) if _holds(script, f))]
    given = dict.fromkeys(tidied(names.written(fact)) for fact in facts)
    return Claim(_bearing_on(show := tidied(names.written(goal.show)), list(given)), show), names.values


def _holds(script: Script, formula: Expr) -> bool:
    return bool(script.search.routine(script.goal.showing(formula)))


def _bearing_on(show: Expr, given: Sequence[Expr]) -> tuple[Expr, ...]:
    """Without the hypotheses on sequences that nothing links to the conclusion."""
    own = {h: maps_in(h) for h in (show, *given)}
    reached = set(own[show])
    for _ in given:
        reached.update(*(names for names in own.values() if names & reached))
    return tuple(h for h in given if own[h] <= reached)


class _Names:
    """`values` says what each new name stands for."""

    def __init__(self, goal: Claim) -> None:
        self._goal, self.values = goal, dict[str, Expr]()
        n = counters(goal)[0]
        self._horizons = {n, *variables_of(ends(goal, n, -1))}
        self._k = fresh("k", goal.formulas, "int")
        #: By the canonical form of a term, in which `_k` is the step if it has one.
        self._names: dict[Expr, Expr] = {}
        self._families: list[Expr] = []
        #: The norms that occur unsquared. Any other is named together with its square.
        self._lengths: set[Expr] = set()
        self._ranges: dict[Expr, list[tuple[Expr, Expr]]] = {}

    def _runs(self, node: Expr, bound: frozenset[Expr]) -> bool:
        """Whether it is a binder over the steps."""
        ends = node.args[2:] if node.op in _RANGED else ()
        return any(end.op == "oo" or (self._horizons | bound) & {*end.variables} for end in ends)

    def _is_named(self, node: Expr, bound: frozenset[Expr]) -> bool:
        if not node.is_scalar or not is_about_points(node) or self._runs(node, bound):
            return False
        return node.is_binder or not all(arg.is_scalar for arg in node.args)

    def _terms(self, expr: Expr, around: tuple[Expr, ...] = ()) -> Iterator[tuple[Expr, tuple[Expr, ...]]]:
        """The terms to name, with a norm's square, each with the binders around it."""
        bound = frozenset(binder.args[1] for binder in around)
        if self._is_named(expr.args[0] if _is_a_square(expr) else expr, bound):
            yield expr, around
        elif is_about_points(expr):
            is_plain = expr.is_scalar or expr.op in (*RELATIONS, *CONNECTIVES)
            if not (self._runs(expr, bound) if expr.is_binder else is_plain):
                raise Rejected(f"{expr} is not about numbers")
            inner = (*around, expr) if expr.is_binder else around
            yield from (found for arg in expr.args for found in self._terms(arg, inner))

    def can_write(self, formula: Expr) -> bool:
        with suppress(Rejected):
            steps = ({b.args[1] for b in around} & {*t.variables} for t, around in self._terms(formula))
            is_about_numbers = (
                all(v.sort.value.is_scalar for v in formula.variables) and "in" not in formula.ops
            )
            return all(len(step) < 2 for step in steps) and (is_about_numbers or is_about_points(formula))
        return False

    def is_a_step(self, quantifier: Expr) -> bool:
        """Whether it compares two or more terms about the points of a step."""
        return len({t for t, _ in self._terms(quantifier) if quantifier.args[1] in t.variables}) > 1

    def _family(self, term: Expr, step: Expr) -> tuple[Expr, Expr]:
        """The term at the step `_k`, and the step at which that gives the term."""
        index = next((i for _, i in indices(term) if slope(i, step) == 1), step)
        offset = distance(index, step) or 0
        return tidied(term.substitute({step: self._k - offset})), tidied(step + offset)

    def read(self, formulas: Sequence[Expr]) -> None:
        found = [pair for formula in formulas for pair in self._terms(formula)]
        for term, around in found:
            for binder in (b for b in around if b.args[1] in term.variables):
                family, index = self._family(term.args[0] if _is_a_square(term) else term, binder.args[1])
                self._families += [family] * (family not in self._families)
                if binder is around[0] and binder.args[3].op != "oo":
                    first, last = (tidied(index.substitute({binder.args[1]: e})) for e in binder.args[2:])
                    self._ranges.setdefault(family, []).append((first, last))
        self._lengths = {canonical(self._placed(t, a)[0]) for t, a in found if t.op == "norm"}

    def _placed(self, term: Expr, around: tuple[Expr, ...]) -> tuple[Expr, Expr | None]:
        """Its family and its step; or itself, if it is in none."""
        for step in (b.args[1] for b in around if b.args[1] in term.variables):
            return self._family(term, step)
        for family, index in ((f, i) for f in self._families for _, i in indices(term)):
            if canonical(family.substitute({self._k: index})) == canonical(term):
                return family, index
        return term, None

    def _is_only_squared(self, term: Expr, around: tuple[Expr, ...] = ()) -> bool:
        return term.op == "norm" and canonical(self._placed(term, around)[0]) not in self._lengths

    def squared(self, formula: Expr, around: tuple[Expr, ...] = ()) -> Expr:
        """A bound on a norm, in the form in which the norm is named."""
        if formula.op == "forall_in":
            return formula.with_args((self.squared(formula.args[0], (formula,)), *formula.args[1:]))
        small, large = small_and_large(formula) if formula.op in _BOUNDS else _ZEROS
        if self._is_only_squared(large if small == ZERO else small, around):
            return formula.with_args(side if side == ZERO else side**2 for side in formula.args)
        return formula

    def written(self, expr: Expr, around: tuple[Expr, ...] = ()) -> Expr:
        is_whole = _is_a_square(expr) and self._is_only_squared(expr.args[0], around)
        if not is_whole and not self._is_named(expr, frozenset(b.args[1] for b in around)):
            inner = (*around, expr) if expr.is_binder else around
            return expr.with_args(self.written(arg, inner) for arg in expr.args)
        family, index = self._placed(expr.args[0] if is_whole else expr, around)
        if (key := canonical(family := family**2 if is_whole else family)) not in self._names:
            stem = ascii_uppercase[len(self._names) % len(ascii_uppercase)]
            sort = REAL if index is None else mapping([INTEGER], REAL)
            self._names[key] = name = fresh(stem, [*self._goal.formulas, *self._names.values()], sort)
            self.values[name.value] = family if index is None else call("fun", family, self._k)
        return self._names[key] if index is None else call("index", self._names[key], index)

    def facts(self, script: Script) -> Iterator[Expr]:
        """Guesses: signs, the bounds that hold at all points, and values at the start."""
        for term, _ in (pair for pair in self._terms(self._goal.show) if not pair[1]):
            yield from [compare(term, ">=")] * (term.op in ("norm", "pow"))
        for family, ranges in self._ranges.items():
            for first, last in _joined(ranges):
                with suppress(Rejected):
                    whole = call("forall_in", compare(family, ">="), self._k, first, last)
                    inside = Inside(script, [call("sum", family, *whole.args[1:])])
                    yield from [self.squared(whole)] * (family.op == "norm")
                    for bound in (h for h in inside.facts() if _is_a_bound(h, inside.bodies[0], inside.k)):
                        if self.can_write(bound):
                            yield self.squared(call("forall_in", bound, inside.k, first, last))
                    yield from self._at_the_start(tidied(family.substitute({self._k: first})))

    def _at_the_start(self, term: Expr) -> Iterator[Expr]:
        term = term**2 if self._is_only_squared(term) else term
        equations = (h.args for h in self._goal.hypotheses if h.op == "==" and h.args[0].is_vector)
        for old, new in (pair for sides in equations for pair in (sides, sides[::-1])):
            if old.op == "index" and (same := term.replace(old, new)) != term:
                algebra = Algebra.of(self._goal.given, [same])
                value = algebra.normal(same)
                yield compare(term, "==", same if value.constant is None else algebra.expr(value))


def _is_a_square(term: Expr) -> bool:
    return term.op == "pow" and term.args[0].op == "norm" and term.args[1] == TWO


def _is_a_bound(formula: Expr, term: Expr, k: Expr) -> bool:
    return formula.op in ORDERS and [side for side in formula.args if k in side.variables] == [term]


def _joined(ranges: Sequence[tuple[Expr, Expr]]) -> list[tuple[Expr, Expr]]:
    """One range for those whose ends are a few steps apart."""
    found: list[tuple[Expr, Expr]] = []
    for first, last in ranges:
        for n, (a, b) in enumerate(found):
            if (before := distance(first, a)) is not None and (after := distance(last, b)) is not None:
                found[n] = first if before < 0 else a, last if after > 0 else b
                break
        else:
            found.append((first, last))
    return found
