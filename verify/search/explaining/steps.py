"""What a step of a proof amounts to for a reader."""

from __future__ import annotations

from verify.claims import Expr
from verify.claims.expr import TRUE, call, conjuncts, negate
from verify.kernel import Theorem
from verify.kernel.algebra import Algebra

from ..writing import written

_ROUTINE = ("assumption", "evident", "evaluate", "identity", "combine", "polynomial", "split", "cut")


def used_by(theorem: Theorem) -> tuple[Expr, ...]:
    """The hypotheses that a trimmed proof needs."""
    return (theorem.premises[0] if theorem.rule.name == "keep" else theorem).claim.hypotheses


def is_domain_condition(formula: Expr) -> bool:
    if formula.op in ("and", "surely", "forall", "forall_in"):
        return all(map(is_domain_condition, formula.args if formula.op == "and" else formula.args[:1]))
    return (
        formula == TRUE
        or formula.op == "defined"
        or (formula.op == "==" and formula.args[0] == formula.args[1])
    )


def is_routine(theorem: Theorem) -> bool:
    is_plain = theorem.rule.name in _ROUTINE or not theorem.rule.says
    return is_domain_condition(theorem.claim.show) or (is_plain and all(map(is_routine, theorem.premises)))


def only_changes_hypotheses(theorem: Theorem) -> bool:
    return (
        theorem.rule.name in ("replace", "unfold") and theorem.premises[-1].claim.show == theorem.claim.show
    )


def is_granted(theorem: Theorem, premise: Theorem) -> bool:
    """Whether a rule that gives a new hypothesis has given the conclusion itself."""
    show = theorem.claim.show
    is_new = premise.claim.show == show and show not in theorem.claim.hypotheses
    return is_new and used_by(premise) == (show,) and theorem.rule.name not in ("cases", "either", "branches")


def block_title(theorem: Theorem, place: int) -> str:
    if theorem.rule.name == "induction" and place % 2:
        n, base = theorem.args
        return f"Base case, `{n} = {base}`" if place == 1 else f"Step from `{n}` to `{n} + 1`"
    is_case = theorem.rule.name in ("cases", "either", "branches") and not is_as_wanted(theorem, 0)
    return f"Case {place + 1}" if is_case else ""


def is_as_wanted(theorem: Theorem, place: int) -> bool:
    """Whether it is the case in which the conclusion, or one of its alternatives, is simply assumed."""
    is_first = theorem.rule.name == "cases" and place == 0
    return is_first and negate(theorem.args[0]) in conjuncts(negate(theorem.claim.show))


def link_of(theorem: Theorem) -> Expr:
    """What one estimate does to its side of the inequality."""
    side, before, after = theorem.args[2], theorem.claim.show, theorem.premises[-1].claim.show
    sides = (before.args[0], after.args[0]) if side == 0 else (after.args[1], before.args[1])
    return call(before.op[0] + "=" * (theorem.args[4:] != (True,)), *sides)


def tidy_slope(theorem: Theorem) -> Expr:
    """A comparison of a derivative with 0, with the derivative simplified if that makes it shorter."""
    show = theorem.claim.show
    algebra = Algebra.of(theorem.claim.given, [show])
    return show.with_args(
        (
            min(show.args[0], written(algebra, algebra.normal(show.args[0])), key=lambda e: e.size),
            show.args[1],
        )
    )
