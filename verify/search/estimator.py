"""A search that follows true estimates, and hands what they leave to the prover.

Floats nearly always tell whether an estimate leaves a claim true, so the first one that does is followed.
A level's depth is the number of times that one branch may take another.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

from verify.claims import Claim, Expr
from verify.kernel import OutOfBudget, Rejected, Step, Theorem

from .counterexamples.probing import Probe
from .counterexamples.sums import outer_sums
from .plans import OPEN, By, Open
from .prover import Prover, is_immediate, leaves
from .tactics.estimates import (
    absorbing,
    coordinates,
    ends,
    facts,
    interpolating,
    peeling,
    preparing,
    sums,
    thresholds,
    trading,
    triangles,
)
from .tactics.estimates.goal import Inequality
from .tactics.estimates.steps import Move, by_rank
from .tactics.scalar import connectives, kinks, lengths, monotone, polynomial
from .terms import ORDERS

#: For each effort: second choices on a branch, kernel steps, and the prover's level and plans at a leaf.
EFFORTS = ((0, 500, 0, 1), (1, 1500, 0, 2), (2, 4000, 1, 2), (3, 12_000, 2, 3), (4, 40_000, 3, 4))
#: A sign that is proved loses nothing, and one that is not is no wrong turn.
_SIGNS = (preparing.signs_of_exponentials, preparing.signs_of_bases)
_FEW_FOR_Z3, _FEW_FOR_THE_PROVER = 4, 3


def _simpler(goal: Inequality) -> Iterator[By]:
    shorter = (move for move in peeling.multiply_out(goal) if move.rank < goal.own_cost - 0.5)
    logs = (move for move in peeling.take_logs(goal) if move.rank < goal.own_cost)
    decisive = (move for move in goal.remember(_classical) if move.rank < goal.own_cost * 0.8)
    return by_rank(
        chain(ends.everywhere(goal), peeling.peel(goal), peeling.clear_roots(goal), logs, shorter, decisive)
    )


def _classical(goal: Any) -> list[Move]:
    return list(facts.classical(goal))


def _in_a_plane(goal: Inequality) -> Iterator[By]:
    """Early, where a norm is a base or a coefficient: the kernel's normal form does not see through that."""
    nodes = goal.show.subterms
    hard = (n for n in nodes if (n.op == "pow" and n.args[1].variables) or (n.is_vector and n.args))
    return triangles.sides(goal) if any("norm" in node.ops for node in hard) else iter(())


def _if_implicit(goal: Inequality) -> Iterator[By]:
    """Early, where a variable is bounded by a term in which it stands."""
    sides = (f.args for f in goal.given if f.op in ORDERS)
    if any({*left.variables} & {*right.variables} & {*goal.show.variables} for left, right in sides):
        yield from chain(trading.subtract_a_hypothesis(goal), thresholds.by_contraposition(goal))


def _on_a_sum(goal: Inequality) -> Iterator[By]:
    return chain(
        sums.write_out(goal),
        sums.pull_out(goal),
        sums.telescope(goal),
        by_rank(sums.term_by_term(goal)),
        sums.halve(goal),
    )


def _lossy(goal: Inequality) -> Iterator[By]:
    sources = (
        absorbing.by_numbers,
        absorbing.into_neighbours,
        absorbing.against_logs,
        lambda goal: goal.remember(_classical),
        ends.somewhere,
        coordinates.name_a_part,
        coordinates.solve_for_a_part,
        peeling.join_logs,
        trading.young,
    )
    return by_rank(move for source in sources for move in source(goal)) if goal.is_inequality else iter(())


def _roundabout(goal: Inequality) -> Iterator[By]:
    sources = (absorbing.against_factors, peeling.split_logs, peeling.multiply_out, peeling.take_logs)
    return by_rank(move for source in sources for move in source(goal)) if goal.is_inequality else iter(())


def _thresholds(goal: Inequality) -> Iterator[By]:
    return by_rank(thresholds.from_an_end(goal))


def _easy_slopes(goal: Inequality) -> Iterator[By]:
    """These lose nothing, so they go before the estimates that do."""
    logged = {x for node in goal.show.subterms if node.op == "log" for x in node.variables}
    moves = thresholds.from_an_end(goal, logged) if "sum" not in goal.show.ops else ()
    return by_rank(move for move in moves if move.rank < goal.own_cost * 0.8)


def _sample_sizes(goal: Inequality) -> Iterator[By]:
    return by_rank(thresholds.beyond_a_threshold(goal))


def _z3_if_small(goal: Inequality) -> Iterator[By]:
    if len(goal.claim.variables) <= _FEW_FOR_Z3 and goal.is_algebraic:
        yield from polynomial.direct(goal)


def _z3(goal: Inequality) -> Iterator[By]:
    if goal.is_algebraic:
        yield from polynomial.direct(goal)


class Estimator(Prover):
    def __init__(self, deadline: float, prover: Prover) -> None:
        super().__init__(deadline, prover.pause)
        self._prover, self._effort = prover, 0
        self._probes: dict[Any, Probe] = {}
        #: For hypotheses that only add consequences to others: those others.
        self._shorter: dict[tuple[Any, ...], tuple[Any, ...]] = {}
        self._lemmas: dict[Expr, list[Theorem]] = {}
        self._schedule: tuple[Any, ...] = (
            connectives.closed,
            sums.defined,
            preparing.definitions,
            preparing.evident,
            preparing.linear,
            preparing.plain_hypotheses,
            preparing.smooth_hypotheses,
            preparing.signs_of_variables,
            preparing.conjunction,
            preparing.nonzero_square,
            ends.forget,
            preparing.signs_of_exponentials,
            preparing.definedness,
            connectives.alternatives,
            preparing.simplify,
            preparing.each_branch,
            ends.eliminate,
            _z3_if_small,
            self._on_a_line,
            preparing.hidden_branches,
            preparing.one_branch,
            preparing.signs_of_bases,
            preparing.zero_base,
            _on_a_sum,
            _in_a_plane,
            interpolating.in_exponents,
            _if_implicit,
            _sample_sizes,
            _simpler,
            coordinates.scale,
            ends.after_dividing,
            ends.forget_but_ranges,
            _z3,
            _easy_slopes,
            trading.subtract_a_hypothesis,
            _lossy,
            kinks.split,
            coordinates.scale_conclusion,
            _thresholds,
            triangles.sides,
            lengths.linked,
            self._if_small,
            interpolating.affine,
            ends.tightest,
            thresholds.by_contraposition,
            preparing.zero_variable,
            _roundabout,
            monotone.from_inside,
        )

    def estimate(self, claim: Claim, effort: int, share: int = 1) -> Theorem | None:
        """A proof within the budgets of one of `EFFORTS`, or one `share` of its steps. Raises OutOfTime."""
        self._effort, (depth, steps, level, _) = effort, EFFORTS[effort]
        if not self._goal(claim).probe.count or self.doubts(claim):
            return None
        return self._search(claim, level, depth, steps // share)

    def doubts(self, claim: Claim) -> bool:
        """Whether the claim fails in floats."""
        return not self._is_true(claim, OPEN)

    def _tactics(self) -> tuple[Any, ...]:
        return self._schedule

    def _effort_at(self, depth: int) -> tuple[int, int]:
        return self._effort, depth

    def _goal(self, claim: Claim) -> Inequality:
        if claim not in self._goals:
            self._goals[claim] = Inequality(claim, self._sample, self._probe)
        goal = self._goals[claim]
        assert isinstance(goal, Inequality)
        return goal

    def _probe(self, claim: Claim) -> Probe:
        given = self._shorter.get(claim.given, claim.given)
        key = (
            frozenset(given),
            frozenset(claim.variables),
            frozenset(n.args[2:] for n in outer_sums(claim.show)),
        )
        if key not in self._probes:
            self._probes[key] = Probe(Claim(given, claim.show), claim.variables)
        return self._probes[key]

    def _step(self, claim: Claim, plan: By, depth: int) -> Step:
        step = super()._step(claim, plan, depth)
        if plan.rule in ("cut", "apply", "specialise"):
            self._shorter.setdefault(step.subgoals[-1].given, self._shorter.get(claim.given, claim.given))
        return step

    def _supply(self, claim: Claim, condition: Expr, plan: By, depth: int) -> Any:
        sign = preparing.sharpened(self._goal(claim), condition)
        return super()._supply(claim, condition if sign in claim.given else sign, plan, depth)

    def _is_true(self, claim: Claim, leaf: Open) -> bool:
        if is_immediate(claim) or claim in self._proved:
            return True
        probe = self._goal(claim).probe
        return not probe.violates(claim.show) if leaf.routine else probe.survives(claim.show)

    def _try_tactics(
        self, claim: Claim, depth: int, tactics: tuple[Any, ...], needed: bool
    ) -> Theorem | None:
        for known in self._lemmas.get(claim.show, ()):
            if {*known.claim.given} <= {*claim.given}:
                return Step(claim, "restate", known.claim.given).conclude([known])
        if theorem := self._first_that_works(claim, depth, tactics):
            self._lemmas.setdefault(claim.show, []).append(
                theorem.premises[0] if theorem.rule.name == "restate" else theorem
            )
        return theorem

    def _first_that_works(self, claim: Claim, depth: int, tactics: tuple[Any, ...]) -> Theorem | None:
        if (
            claim.show.variables and not self._goal(claim).probe.count
        ):  # a case that cannot occur, or hardly can
            return next(self._by_the_prover(self._goal(claim)), None)
        for tactic in tactics:
            is_leaf = tactic in (self._on_a_line, self._if_small)
            for plan in (
                tactic(self._goal(claim)) if is_leaf else self._proposals(claim, tactic) if depth >= 0 else ()
            ):
                if isinstance(plan, Theorem):
                    return plan
                if plan.cost > depth:
                    continue
                try:
                    tree = self._expand(claim, plan, depth)
                except Rejected as error:
                    if plan.decisive and not isinstance(error, OutOfBudget):
                        return None
                    continue
                if all(self._is_true(*leaf) for leaf in leaves(tree)):
                    is_sign = tactic in _SIGNS
                    if is_sign and not self._prove(claim.showing(plan.args[0]), depth, OPEN):
                        continue
                    theorem = self._close(tree, depth, False)
                    if theorem or plan.commit or is_sign:
                        return theorem
                    if (depth := depth - 1) < 0:
                        break
        return None

    def _on_a_line(self, goal: Inequality) -> Iterator[Theorem]:
        return (
            self._by_the_prover(goal)
            if len(goal.claim.variables) <= 1 and "sum" not in goal.show.ops
            else iter(())
        )

    def _if_small(self, goal: Inequality) -> Iterator[Theorem]:
        is_small = len(goal.claim.variables) <= _FEW_FOR_THE_PROVER or not goal.is_inequality
        return self._by_the_prover(goal) if is_small and len(self._open) > 1 else iter(())

    def _by_the_prover(self, goal: Inequality) -> Iterator[Theorem]:
        theorem = self._prover.attempt(goal.claim, *EFFORTS[self._effort][2:])
        self.work += self._prover.work
        if theorem:
            yield theorem
