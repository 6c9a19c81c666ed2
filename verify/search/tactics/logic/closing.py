"""Close a goal with what it has: at once, by z3, or by naming its opaque terms for the scalar prover."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import partial

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import CONNECTIVES, ONE, RELATIONS, TRUE, ZERO, any_of, compare, fresh, negate
from verify.claims.sorts import VECTOR
from verify.kernel import OutOfBudget, Rejected, Theorem, Unproved, signs
from verify.kernel.algebra import Algebra
from verify.kernel.rules.base import as_gap, is_stated

from ...goal import TRANSCENDENTAL, coefficient
from ...prover import PLANS_PER_LEVEL
from ...schedule import LEVELS
from ...script import Script
from ...terms import EXISTENTIAL, ORDERS, UNIVERSAL, is_elementary, linked_variables
from .equations import eliminate, is_an_argument, is_opaque

_WORK_OF_A_PLAN = 25
_QUANTIFIERS = (*UNIVERSAL, *EXISTENTIAL)
#: A goal that holds at so many sampled points is worth the scalar prover's next level at once.
_CONVINCING = 60


def by_assumption(script: Script, depth: int) -> Theorem | None:
    goal = script.goal
    if goal.show == TRUE:
        return script.close("evaluate")
    return script.close("assumption") if is_stated(goal, goal.show) else None


def by_the_scalar_prover(script: Script, depth: int) -> Theorem | None:
    """For an elementary claim."""
    search = script.search
    return search.scalar.attempt(script.goal, *((search.level, search.plans) if depth >= 0 else (0, 1)))


def without_the_theories(script: Script, depth: int) -> Theorem | None:
    """An elementary conclusion from the elementary hypotheses. Only the scalar prover takes its limits."""
    if not is_elementary(script.goal.show):
        return None
    script.step("restate", tuple(h for h in script.goal.hypotheses if is_elementary(h)))
    return script.finish(script.search.at(depth))


def at_once(script: Script, depth: int) -> Theorem | None:
    """From signs and ranges."""
    algebra = Algebra.of(script.goal.given, [script.goal.show])
    return script.close("evident") if algebra.truth(script.goal.show) else None


def with_what_it_has(script: Script, depth: int) -> Theorem | None:
    """Every term that is not elementary is taken as an unknown, and no quantifier is opened."""
    search, goal = script.search, script.goal
    found = search.remember((_quickly, goal), lambda: _quickly(Script(search, goal)))
    if isinstance(found, Script) and depth >= -1:
        found = search.remember((_reduced, goal), partial(_reduced, found))
        if found and (points := search.scalar.support(found.goal)) is not None:
            plans = (
                1 if depth < 0 else PLANS_PER_LEVEL if points else search.plans if search.nesting < 5 else 2
            )
            with suppress(Rejected):
                levels = {search.level * (plans > 2), max(search.level, points >= _CONVINCING and depth >= 0)}
                tries = (
                    search.scalar.attempt(found.goal, level, plans)
                    for level in sorted(levels)[: 1 + (plans > 2)]
                )
                theorem = next(filter(None, tries), None)
                found = found.finish(lambda _: theorem)
            search.tick(0 if isinstance(found, Theorem) else _WORK_OF_A_PLAN * plans)
    return script.finish(lambda _: found) if isinstance(found, Theorem) else None


def _quickly(script: Script) -> Theorem | Script | None:
    """A proof by signs or by z3; or else the goal with its equations used, if more effort could help."""
    script.search.tick(len(script.goal.given) * 1.5)
    for method in (by_assumption, at_once):
        with suppress(Rejected):
            if theorem := method(script.fork(), 0):
                return theorem
    try:
        script.prepared("cases", script.goal.show)  # the conclusion is defined
        ground = (h for h in script.goal.hypotheses if h.op not in _QUANTIFIERS)
        if script.goal.show.ops.isdisjoint(_QUANTIFIERS):
            script.step("restate", tuple(dict.fromkeys((*ground, *conditions(script.goal.show)))))
        eliminate(script, lambda claim, x: not x.is_scalar or is_an_argument(claim, x))
    except Rejected:
        return None
    with suppress(Rejected):
        if theorem := _by_logs(script.fork()):
            return theorem
    goal = script.goal
    has_vectors = any(node.sort.spaces for formula in goal.formulas for node in formula.subterms)
    counts = "floor" in goal.ops or "ceil" in goal.ops or all(side.is_integer for side in goal.show.args)
    try:
        for options in [((), True, 1)] * has_vectors + [((), True, 2, True)] * counts:
            with suppress(Rejected):
                return script.fork().close("polynomial", *options, budget=LEVELS[0].z3 // 2)
        return script.fork().close("polynomial", budget=LEVELS[0].z3 // (4 if has_vectors else 1))
    except (OutOfBudget, Unproved):
        return None if _has_a_loose_term(goal) else script
    except Rejected:
        if _has_a_loose_term(goal):
            return None
        atoms = Algebra.of(goal.given, [goal.show]).atoms
        knows_more = any(atom.op in TRANSCENDENTAL and atom.op != "sum" for atom in atoms)
        return script if knows_more or has_vectors or "piecewise" in goal.ops else None


def _has_a_loose_term(claim: Claim) -> bool:
    """Whether an unknown can grow until the conclusion fails, since no hypothesis holds it back."""
    if claim.show.op not in ORDERS or any(side.may_be_infinite for side in claim.show.args):
        return False
    with suppress(Rejected):
        algebra = Algebra.of(claim.given, [claim.show])
        gap = algebra.normal(as_gap(claim.show)[0])
        telling = [
            h
            for h in claim.hypotheses
            if h.op in (*RELATIONS, *CONNECTIVES, "implies") and h.args[0] != h.args[-1]
        ]
        telling = [
            h for h in telling if not (h.op in (">", ">=") and h.args[1] == ZERO and is_opaque(h.args[0]))
        ]
        bound = {
            algebra.value_key(n)
            for h in telling
            for n in h.subterms
            if n.is_scalar and n.args and is_opaque(n)
        }
        for index in (
            i
            for i in gap.generators
            if algebra.atoms[i].op in ("sum", "opaque") and algebra.gen(i) not in bound
        ):
            rate, node = coefficient(gap, index), algebra.atoms[index].expr
            is_nested = any(node in algebra.atoms[i].expr.walk() for i in gap.generators if i != index)
            if node.args and not is_nested and rate is not None and algebra.sign(rate) == signs.NEGATIVE:
                return not any(h.op == "implies" for h in telling)
    return False


def _by_logs(script: Script) -> Theorem | None:
    """For a conclusion about logs, take the log of each hypothesis that bounds a power or a product."""
    goal, known = script.goal, []
    for relation in (h for h in goal.hypotheses if "log" in goal.show.ops and h.op in (*ORDERS, "==")):
        powers = (
            n for n in relation.subterms if n.op in ("exp", "prod") or (n.op == "pow" and n.args[1].variables)
        )
        if any(powers) and relation.args[0] != relation.args[1] and "log" not in relation.ops:
            with suppress(Rejected):
                for side in relation.args:
                    script.have(compare(side, ">"), lambda sign: _quickly_true(Script(script.search, sign)))
                known.append(("log increases", relation.args))
    signs = [("log increases", (n.args[0], ONE)) for n in goal.show.subterms if n.op == "log"]
    return script.close("polynomial", (*known, *signs), budget=LEVELS[0].z3) if known else None


def _quickly_true(script: Script) -> Theorem:
    return at_once(script, 0) or script.close("polynomial", budget=LEVELS[0].z3 // 4)


def _reduced(script: Script) -> Script | None:
    script.search.tick(len(script.goal.given) * 2)
    with suppress(Rejected):
        return as_elementary(script) if _is_about_terms(script.goal.show) else None
    return None


def as_elementary(script: Script) -> Script:
    """Go on with a variable for each opaque term, no equations that define one, and only what bears on it."""
    script = script.fork()
    for implication in (h for h in script.goal.hypotheses if h.op == "implies"):
        if _is_about_terms(either := any_of([negate(implication.args[0]), implication.args[1]])):
            script.attempt("cut", either, side=lambda goal: Script(script.search, goal).close("polynomial"))
    if "zero" in script.goal.ops:
        eliminate(script, lambda claim, x: not x.is_scalar)
        anything = next(
            (v for v in script.goal.variables if v.op == "vec"), fresh("o", script.goal.formulas, VECTOR)
        )
        script.attempt("replace", Expr("zero", declared=VECTOR), Expr("mul", (ZERO, anything)))
    algebra = Algebra.of(script.goal.given, [script.goal.show])
    usable = [h for h in algebra.facts if _is_about_terms(h) and all(map(algebra.is_defined, _opaque(h)))]
    groups: dict[Hashable, dict[Expr, None]] = {}
    for node in (node for formula in (script.goal.show, *usable) for node in _opaque(formula)):
        groups.setdefault((node.sort.widened, algebra.value_key(node)), {})[node] = None
    script.step("restate", tuple(dict.fromkeys((*script.goal.given, *usable))))
    script.step("generalise", tuple(map(tuple, groups.values())))
    script.step("restate", tuple(h for h in script.goal.hypotheses if is_elementary(h)))
    eliminate(script, lambda claim, x: x.op in ("var", "vec"))
    script.step("restate", _bearing_on(script.goal))
    if not script.goal.is_elementary:
        raise Rejected("the conclusion is not elementary")
    return script


def _bearing_on(claim: Claim) -> tuple[Expr, ...]:
    """The hypotheses, less those that say nothing, or only bound a number that nothing else speaks of."""
    kept = [h for h in claim.hypotheses if h.op not in ("==", "<=", ">=") or h.args[0] != h.args[1]]
    while True:
        counts = Counter(v for formula in (*kept, claim.show) for v in formula.variables)
        idle = {h for h in kept if h.op in RELATIONS and any(counts[v] == 1 for v in _free_to_move(h))}
        if not idle:
            break
        kept = [h for h in kept if h not in idle]
    reached = linked_variables(claim.show, kept)
    return tuple(h for h in kept if not reached or reached.issuperset(h.variables))


def _free_to_move(relation: Expr) -> Iterator[Expr]:
    """Real variables that occur once in it, as a term of a side."""
    terms = [part for side in relation.args for part in (side.args if side.op == "add" else [side])]
    for x in (part.args[0] if part.op == "neg" else part for part in terms):
        if x.op == "var" and sum(x in part.variables for part in terms) == 1:
            yield x


def _is_about_terms(formula: Expr) -> bool:
    if formula.op in CONNECTIVES:
        return all(map(_is_about_terms, formula.args))
    return formula.op in RELATIONS and all(side.sort.kind != "matrix" for side in formula.args)


def _opaque(expr: Expr) -> Iterator[Expr]:
    """The largest numbers and vectors in it that are not elementary."""
    if "sum" not in expr.ops and is_elementary(expr):
        return
    is_plain = expr.operator.roles == "s" and is_elementary(expr.with_args(()))
    if is_plain and not expr.is_variable and all(arg.sort.kind != "matrix" for arg in expr.args):
        yield from (node for arg in expr.args for node in _opaque(arg))
    else:
        yield expr
