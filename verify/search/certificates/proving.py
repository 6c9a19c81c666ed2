"""Turn a certificate into kernel steps."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import call, compare, mul
from verify.kernel import Rejected, Step, Theorem, Unproved
from verify.kernel.algebra import Algebra
from verify.kernel.ratio import Ratio
from verify.kernel.rules.arithmetic import gap_of, is_plain
from verify.kernel.rules.base import as_gap

from ..writing import written
from .gram import gram_certificates
from .linear_goals import LinearGoal
from .polynomials import PolynomialGoal
from .premises import Summand, definitions, needs_squaring

_Z3_BUDGET = 100_000
_MAX_CONDITION = 200  # nodes
_MAX_DEGENERATE_CASES = 2  # on one branch
Prover = Callable[[Claim], Theorem]
Attempt = Callable[[Claim], Theorem | None]


class Options(NamedTuple):
    #: May prove the sign of a weight that has logarithms or exponentials.
    hard: Attempt = lambda goal: None
    #: Whether to take a goal with no vectors as linear in some unknowns, and not as a polynomial.
    is_linear: bool = False


_USUAL = Options()


def prove_by_certificate(goal: Claim, options: Options = _USUAL) -> Theorem | None:
    """A proof of an inequality between rational functions of atoms, if a certificate is found."""
    try:
        return _prove(goal, _MAX_DEGENERATE_CASES, options)
    except (Rejected, OverflowError):  # the latter from coefficients beyond the range of floats
        return None


def _by(step: Step, *provers: Prover) -> Theorem:
    return step.conclude([prove(subgoal) for prove, subgoal in zip(provers, step.subgoals, strict=True)])


def _evident(goal: Claim) -> Theorem:
    return Step(goal, "evident").conclude()


def _supplied(goal: Claim, prove: Prover) -> Theorem:
    """`prove`, after showing the conditions that it turns out to need, such as nonzero denominators."""
    try:
        return prove(goal)
    except Unproved as missing:
        if missing.condition.size > _MAX_CONDITION or missing.condition in (goal.show, *goal.given):
            raise
        return _by(Step(goal, "cut", missing.condition), _side_condition, lambda g: _supplied(g, prove))


def _side_condition(goal: Claim, hard: Attempt = _USUAL.hard) -> Theorem:
    """Evident, or else z3's from the hypotheses that are about no other vectors."""
    with suppress(Rejected):
        return _evident(goal)
    vectors = {v for v in goal.show.variables if v.op == "vec"}
    given = tuple(f for f in goal.given if all(v.op != "vec" or v in vectors for v in f.variables))
    step = Step(goal, "restate", given)
    if not goal.show.ops.isdisjoint(("log", "exp")) and (theorem := hard(*step.subgoals)):
        return step.conclude([theorem])
    return _by(step, lambda g: _supplied(g, _by_z3))


def _by_z3(goal: Claim) -> Theorem:
    return Step(goal, "polynomial", budget=_Z3_BUDGET).conclude()


def _prove(goal: Claim, cases: int, options: Options) -> Theorem:
    as_gap(goal.show)
    algebra = Algebra.of(goal.given, [goal.show])

    def again(subgoal: Claim) -> Theorem:
        return _prove(subgoal, cases, options)

    with suppress(Rejected):
        return _evident(goal)
    for x, meaning in definitions(goal, algebra) if "vec" in goal.ops else ():
        return _by(Step(goal, "replace", x, meaning), _side_condition, again)
    if needs_squaring(goal.show, algebra):
        return _by(Step(goal, "raise_sides", 2), _side_condition, again)
    for factor, summands in _certificates(goal, algebra, options):
        with suppress(Rejected):
            return _Assembly(algebra, factor, summands, cases, options).prove(goal)
    raise Rejected("no certificate was found")


def _certificates(goal: Claim, algebra: Algebra, options: Options) -> Iterator[tuple[Ratio, list[Summand]]]:
    if "vec" in goal.ops or options.is_linear:
        return ((algebra.one, summands) for summands in gram_certificates(LinearGoal(goal, algebra)))
    return PolynomialGoal(goal, algebra).certificates()


class _Assembly:
    """Shows that the weights are defined and nonnegative, and then that the gap is the sum."""

    def __init__(
        self, algebra: Algebra, factor: Ratio, summands: Sequence[Summand], cases: int, options: Options
    ) -> None:
        self._options = options
        self._algebra, self._factor, self._summands, self._cases = algebra, factor, summands, cases

    def prove(self, goal: Claim) -> Theorem:
        divisors = (f for s in self._summands for f, power in s.weight.factors if power < 0)
        return self._after(goal, [*self._doubts(dict.fromkeys(divisors), "!="), *self._signs(goal)])

    def _doubts(self, values: Iterable[Ratio], relation: str) -> Iterator[Expr]:
        formulas = (compare(self._algebra.expr(value), relation) for value in values)
        return (formula for formula in formulas if not self._algebra.truth(formula))

    def _signs(self, goal: Claim) -> Iterator[Expr]:
        weights = dict.fromkeys(s.weight for s in self._summands if not s.any_sign)
        return self._doubts(weights, ">" if as_gap(goal.show)[1] else ">=")

    def _after(self, goal: Claim, conditions: Sequence[Expr]) -> Theorem:
        if not conditions:
            hypotheses = {gap_of(h)[0]: h for h in goal.hypotheses if is_plain(h)}
            parts = tuple(self._part(summand, hypotheses) for summand in self._summands)
            factor = written(self._algebra, self._algebra.one / self._factor)
            return _supplied(goal, lambda g: Step(g, "combine", factor, parts).conclude())
        condition, *others = conditions

        def onwards(subgoal: Claim) -> Theorem:
            return self._after(subgoal, others)

        step = Step(goal, "cut", condition)
        try:
            shown = _side_condition(step.subgoals[0], self._options.hard)
        except Rejected:
            if condition.op == ">":  # another summand may be the positive one
                return self._after(goal, [call(">=", *condition.args), *others])
            if condition.op != "!=" or not self._cases:
                raise
            return _by(
                Step(goal, "cases", condition), onwards, lambda g: _prove(g, self._cases - 1, self._options)
            )
        return step.conclude([shown, onwards(step.subgoals[1])])

    def _part(self, summand: Summand, hypotheses: Mapping[Expr, Expr]) -> tuple[Expr, tuple[Expr, ...]]:
        """Its weight, and the hypotheses whose gaps are factors of it."""
        factors = list(_factors(summand.body, hypotheses))
        weight = mul([written(self._algebra, summand.weight), *(f for f in factors if f not in hypotheses)])
        return weight, tuple(hypotheses[f] for f in factors if f in hypotheses)


def _factors(body: Expr, whole: Mapping[Expr, Expr]) -> Iterator[Expr]:
    if body.op == "mul" and body not in whole:
        yield from (factor for arg in body.args for factor in _factors(arg, whole))
    else:
        yield body
