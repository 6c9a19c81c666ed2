"""Rules that pass between what holds almost surely and what holds on average.

A `time` is empty for plain means. With one integer in it, means are given the history up to that time.
"""

from __future__ import annotations

from collections.abc import Iterator

from verify.claims import Claim, Expr
from verify.claims.domain import defined as definedness
from verify.claims.expr import all_of, call, conjuncts, fresh, is_infinite, variables_of

from ..errors import Rejected
from .base import Formula, Scalar, Term, rule
from .sums import LINEAR_IN_THE_FIRST, MULTILINEAR
from .theorems import Values, instance_of

Time = tuple[Scalar, ...]
_MOMENTS = ("expect", "expect_at", "variance", "prob", "bernoulli")
_OVER_A_RANGE = ("sum", "prod", "min_over", "max_over", "forall_in", "exists_in")
_KEPT_BY_MEANS = ("<", "<=", ">", ">=", "==", "matrix<=", "matrix>=")


def mean(term: Expr, time: tuple[Expr, ...] = ()) -> Expr:
    if len(time) > 1 or any(t.is_random or not t.is_integer for t in time):
        raise Rejected("a time is one deterministic integer")
    return call("expect_at", term, *time) if time else call("expect", term)


def surely(formula: Expr) -> Expr:
    return call("surely", formula) if formula.is_random else formula


def product(u: Expr, v: Expr) -> Expr:
    return Expr("mul" if u.is_scalar else "dot", (u, v))


@rule("")
def at_some_outcome(goal: Claim) -> list[Claim]:
    """What does not depend on the outcome holds, if it holds almost surely."""
    if goal.show.is_random:
        raise Rejected("the conclusion depends on the outcome")
    return [goal.showing(call("surely", goal.show))]


@rule("")
def integrand(goal: Claim, term: Term) -> list[Claim]:
    """What has a mean is defined almost surely."""
    return [goal.showing(call("defined", mean(term))), goal.assuming(call("surely", call("defined", term)))]


@rule("Take means: they are linear, and keep what holds almost surely.")
def average(goal: Claim, pairs: tuple[tuple[Formula, Formula], ...], time: Time = ()) -> list[Claim]:
    """Each pair is a relation between means, and the relation at an outcome that it is the mean of.

    Only the conclusion's own means must be shown finite. For any finitely many finite means, conditional or
    not, some finite probability space has the same values of them and only outcomes that were possible
    before (Beiglböck and Nutz 2014, Theorem 5.1). The proof goes on in that space, where every mean is
    finite, with the hypotheses that carry over to it. Independence and continuous laws do not.
    """
    show = goal.show.args[0] if goal.show.op == "surely" else goal.show
    if goal.show.is_random or not _has_finitely_many_means(show):
        raise Rejected("the conclusion is not about finitely many means")
    constants: list[Expr] = []
    for averaged, pointwise in pairs:
        sides = (*averaged.args, *pointwise.args)
        if averaged.op != pointwise.op or averaged.op not in _KEPT_BY_MEANS:
            raise Rejected(f"means do not keep {pointwise!s:.200}")
        if any(side.may_be_infinite or is_infinite(side) for side in sides):
            raise Rejected(f"a side of {pointwise!s:.200} may be infinite")
        constants += (
            c for pair in zip(*(averaged.args, pointwise.args), strict=True) for c in _of(*pair, time)
        )
    parts = (part for formula in goal.given for part in conjuncts(formula))
    kept = tuple(dict.fromkeys(part for part in parts if not part.is_random and carries_over(part)))
    needed = (*dict.fromkeys(constants), surely(all_of(pointwise for _, pointwise in pairs)))
    return [
        *(goal.showing(surely(is_defined)) for is_defined in definedness(show)),
        *(Claim(kept, is_defined) for t in time for is_defined in definedness(t)),
        *(Claim(kept, formula) for formula in needed),
        Claim(kept, goal.show).assuming(*(surely(averaged) for averaged, _ in pairs)),
    ]


def _of(averaged: Expr, term: Expr, time: tuple[Expr, ...]) -> Iterator[Expr]:
    """What must be known for `averaged` to be the mean of `term`, by linearity. Raises if it cannot be."""
    op, args = term.op, term.args
    if averaged == mean(term, time) or (op == "indicator" and not time and averaged == call("prob", *args)):
        return
    if averaged == term:
        yield from _constant(term, time)
        return
    if (averaged.op, len(averaged.args)) != (op, len(args)):
        raise Rejected(f"{averaged!s:.200} is not the mean of {term!s:.200}")
    pairs = list(zip(averaged.args, args, strict=True))
    changed = [n for n, (a, b) in enumerate(pairs) if a != b]
    if op == "sum" and changed == [0] and not any(end.is_random for end in args[2:]):
        if args[1] in variables_of(time):
            raise Rejected("the sum binds the time")
        yield from (call("forall_in", known, *args[1:]) for known in _of(*pairs[0], time))
    elif (
        op == "add"
        or (op in MULTILINEAR and len(changed) == 1)
        or (op in LINEAR_IN_THE_FIRST and changed == [0])
    ):
        yield from (known for pair in pairs for known in _of(*pair, time))
    else:
        raise Rejected(f"{averaged!s:.200} is not the mean of {term!s:.200}")


def _constant(term: Expr, time: tuple[Expr, ...]) -> list[Expr]:
    if term.is_random and not time:
        raise Rejected(f"{term!s:.200} is random")
    return [call("known", term, *time)] if term.is_random else []


def _has_finitely_many_means(expr: Expr) -> bool:
    """And whether it is undefined wherever one that it looks at is."""
    if not any(node.is_probabilistic for node in expr.walk()):
        return True
    if expr.op == "defined" or (expr.is_probabilistic and expr.op not in _MOMENTS):
        return False
    return (not expr.is_binder or _is_finite(expr)) and all(map(_has_finitely_many_means, expr.args))


def _is_finite(binder: Expr) -> bool:
    return binder.op in _OVER_A_RANGE and not any(e.is_random or is_infinite(e) for e in binder.args[2:])


def carries_over(hypothesis: Expr) -> bool:
    op, args = hypothesis.op, hypothesis.args
    if not hypothesis.is_random and not any(node.is_probabilistic for node in hypothesis.walk()):
        return True
    if op in ("and", "surely"):
        return all(map(carries_over, args))
    if op == "forall_in" and _is_finite(hypothesis):
        return carries_over(args[0]) and all(map(_has_finitely_many_means, args[2:]))
    if op == "implies":
        return _has_finitely_many_means(args[0]) and carries_over(args[1])
    return all(map(_has_finitely_many_means, args if op in ("defined", "known") else [hypothesis]))


@rule("Means of products are inner products. First show in general that {show}, then use it.")
def mean_square(
    goal: Claim, given: tuple[Formula, ...], show: Formula, values: Values, random: Values, time: Time = ()
) -> list[Claim]:
    """Like `specialise`, for an elementary claim, with terms that have second moments for some vectors.

    Those vectors are named in `random`, and occur only in `dot` with another variable. That stands for the
    mean of the inner product, or for the covariance of two numbers.
    """
    lemma, terms, found = Claim(given, show), dict(values) | dict(random), dict(values)
    moving = {name for name, _ in random}
    if not lemma.is_elementary or len(terms) != len(values) + len(random):
        raise Rejected("the general claim must be elementary, with one value for each variable")
    names: dict[Expr, Expr] = {}

    def named(expr: Expr) -> Expr:
        if expr.op != "dot" or not all(a.op == "vec" and a.value in terms for a in expr.args):
            return expr.with_args(map(named, expr.args))
        if expr not in names and not moving.isdisjoint(expr.names):
            u, v = (terms[arg.value] for arg in expr.args)
            names[expr] = fresh("m", [*lemma.formulas, *names.values()])
            found[names[expr].value] = moment = mean(product(u, v), time)
            if u.is_scalar or v.is_scalar:
                found[names[expr].value] = moment - mean(u, time) * mean(v, time)
        return names.get(expr, expr)

    claim = Claim(tuple(map(named, given)), named(show))
    if any(v.value in moving or v.value not in found for v in claim.variables):
        raise Rejected("a variable has no value, or is random and stands outside an inner product")
    needed, conclusion = instance_of(claim, tuple((v.value, found[v.value]) for v in claim.variables))
    fixed = [terms[v.value] for v in lemma.variables if v.op == "vec" and v.value not in moving]
    if not all(term.is_vector for term in fixed):
        raise Rejected("a number cannot stand for a fixed vector")
    squares = (call("defined", mean(product(u, u), time)) for _, u in random)
    return [
        lemma,
        *(goal.showing(known) for term in fixed for known in _constant(term, time)),
        goal.showing(surely(all_of(dict.fromkeys((*squares, *needed))))),
        goal.assuming(surely(conclusion)),
    ]
