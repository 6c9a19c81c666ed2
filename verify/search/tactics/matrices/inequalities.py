"""Prove a comparison of numbers that are made from matrices."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import CONNECTIVES, RELATIONS, compare
from verify.kernel import OutOfBudget, Rejected, Theorem
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.rules.arithmetic import negation

from ...schedule import LEVELS
from ...script import Script
from ..logic.closing import with_what_it_has
from . import extremes
from .forms import at_its_vectors, prepared, with_forms, with_products
from .minors import Minor, Minors, products_in
from .selection import Selection
from .terms import algebra_of, fact, first, ground, has_matrices

_ROUNDS, _MAX_PLAIN = (6, 16), 12


def is_about_numbers(formula: Expr) -> bool:
    if formula.op in CONNECTIVES:
        return all(map(is_about_numbers, formula.args))
    return formula.op in RELATIONS and formula.args[0].is_scalar


def is_spectral(claim: Claim) -> bool:
    """Whether the conclusion is about one matrix, and no sequence."""
    kinds = [v.sort.kind for v in claim.show.variables]
    return kinds.count("matrix") == 1 and "map" not in kinds


def by_forms(script: Script, depth: int) -> Theorem | None:
    """From the minors of the forms. Each extreme is attained at some vector, or else at an eigenvector."""
    if not is_about_numbers(script.goal.show) or not has_matrices(script.goal):
        return None
    script = prepared(script)
    wanted = extremes.needed(script.goal)

    def anywhere(trial: Script) -> Theorem | None:
        for node in wanted:
            extremes.attain(trial, node, None)
        return by_minors(trial, depth)

    attempts: list[Callable[[Script], Theorem | None]] = [anywhere]
    attempts += [partial(at_eigenvectors, depth=depth)] * (bool(wanted) and depth >= 0)
    return first(script, attempts[::-1] if is_spectral(script.goal) else attempts)


def at_eigenvectors(script: Script, depth: int) -> Theorem | None:
    script = with_forms(script)
    algebra, wanted = algebra_of(script), extremes.needed(script.goal)
    options = [extremes.bases(algebra, node) for node in wanted]

    def attempt(n: int, trial: Script) -> Theorem | None:
        for node, bases in zip(wanted, options, strict=True):
            extremes.attain(trial, node, bases[min(n, len(bases) - 1)] if bases else None)
        return by_minors(trial, depth)

    return first(script, [partial(attempt, n) for n in range(min(2, max(map(len, options), default=0)))])


def by_minors(script: Script, depth: int) -> Theorem | None:
    search = script.search
    script = with_forms(at_its_vectors(script))
    is_thorough = depth >= 0 and search.plans > 2
    for is_wide in (False, True)[: 1 + (depth >= 0)]:
        stage = with_products(script) if is_wide else script
        budget = LEVELS[min(search.level, 2) if is_thorough else 0].z3
        key = by_minors, stage.goal, is_wide, budget, depth >= 0
        found = search.remember(
            key, partial(_selected, Script(search, stage.goal), is_wide, budget, depth >= 0)
        )
        if isinstance(found, Theorem):
            return stage.above(found)
        if found and (theorem := with_what_it_has(found, depth)):
            return stage.above(theorem)
    return None


def _selected(script: Script, is_wide: bool, budget: int, is_patient: bool) -> Theorem | Script | None:
    """A proof by z3; or else the goal with the minors that were chosen, if the scalar prover knows more."""
    script.prepared("cases", script.goal.show)  # the conclusion is defined
    script.step("restate", tuple(dict.fromkeys((*ground(script.goal), *conditions(script.goal.show)))))
    goal = script.goal
    problem = negation(goal, [], minors=1)
    algebra = problem.algebra
    known = products_in(algebra, _differences(algebra, [goal.show, *goal.given]))
    selection, is_hard = Selection(script.search, goal, problem, budget), False
    pool = Minors(algebra, goal, known, is_wide)
    try:
        if selection.suffices(pool, _ROUNDS[is_patient]):
            script = _with(script, selection.chosen)
            for ordering in (selection.ordering, *range(3)):
                with suppress(OutOfBudget):
                    return script.fork().close("polynomial", (), True, 1, False, ordering, budget=3 * budget)
    except OutOfBudget:
        is_hard = True
    used = (node for formula in (goal.show, *goal.given) for node in formula.subterms if node.is_scalar)
    is_hard |= any(n.op in ("exp", "log") or (n.op == "pow" and n.args[1].variables) for n in used)
    if not is_hard or is_wide:
        return None
    plain = [
        m for m in pool.up_to(1) if len(m.entries) == 1 and m.atoms <= {*known} and m not in selection.chosen
    ]
    return as_numbers(_with(script, [*selection.chosen, *{m.entries: m for m in plain}.values()]))


def with_plain_minors(script: Script) -> Script:
    """A fork with the hypotheses' forms at the shortest vectors, for the methods of other theories."""
    script = with_forms(script)
    algebra, goal = algebra_of(script), script.goal
    known = products_in(algebra, _differences(algebra, [goal.show, *goal.given]))
    pool = [
        m for m in Minors(algebra, goal, known, False).up_to(1) if len(m.entries) == 1 and m.atoms & {*known}
    ]
    pool = sorted(
        {m.entries: m for m in pool if m.values["A"].op != "identity"}.values(),
        key=lambda m: len(m.atoms - {*known}),
    )
    return _with(script, pool[:_MAX_PLAIN])


def _differences(algebra: Algebra, formulas: Sequence[Expr]) -> Iterator[Ratio]:
    for relation in (n for f in formulas for n in f.subterms if n.op in RELATIONS):
        with suppress(Rejected):
            yield algebra.difference(relation)


def _with(script: Script, minors: Sequence[Minor]) -> Script:
    return script.fork().know(
        *(t for minor in minors for t in fact(script, minor.fact, None, **minor.values))
    )


def as_numbers(script: Script) -> Script:
    """Go on with each inner product, norm and trace in normal form, and a real variable for each atom."""
    algebra = algebra_of(script)
    goal, lengths = script.goal, {}

    def plain(expr: Expr) -> Expr:
        if expr.op in ("dot", "trace"):
            return algebra.expr(algebra.normal(expr))
        if expr.op in ("norm", "fronorm"):
            square = algebra.dot(expr.args[0], expr.args[0])
            if square.constant is not None:
                return algebra.expr(algebra.normal(expr))
            lengths[expr] = algebra.expr(square)
            return expr
        return (
            expr.with_args(plain(a) if a.is_scalar or a.is_formula else a for a in expr.args)
            if expr.operator.roles == "s"
            else expr
        )

    given = [plain(h) for h in goal.given if is_about_numbers(h)]
    for node in [n for n in goal.show.subterms if n.op in ("dot", "trace", "norm", "fronorm")][::-1]:
        if node in script.goal.show.subterms and plain(node) != node:
            script.step(
                "replace", node, plain(node), False, side=lambda g: Script(script.search, g).close("identity")
            )
    given += [f for n, square in lengths.items() for f in (compare(n, ">="), compare(n**2, "==", square))]
    atoms = dict.fromkeys(
        n
        for f in (*given, script.goal.show)
        for n in f.subterms
        if n.op in ("dot", "trace", "norm", "fronorm")
    )
    given += [compare(n, ">=") for n in atoms if n.op != "norm" and algebra.truth(compare(n, ">="))]
    evident = [f for f in given if algebra.is_defined(f) and algebra.truth(f)]
    script.step("restate", tuple(dict.fromkeys((*goal.given, *evident))))
    for formula in (f for f in given if f not in evident):
        script.attempt(
            "cut",
            formula,
            side=lambda g: Script(script.search, g).close("polynomial", (), True, 0, budget=LEVELS[0].z3),
        )
    script.step("generalise", tuple((n,) for n in atoms))
    kept = (
        h
        for h in script.goal.given
        if h.ops.isdisjoint(("dot", "trace", "norm", "fronorm")) and is_about_numbers(h)
    )
    return script.step(
        "restate",
        tuple(dict.fromkeys((*kept, *(h for h in script.goal.given if h.op in ("psd", "symmetric"))))),
    )
