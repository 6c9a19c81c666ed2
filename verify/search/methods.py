"""The order in which the methods of all theories are tried on a claim."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from typing import TYPE_CHECKING, NamedTuple

from verify.claims import Claim, Expr
from verify.kernel import Theorem

from .script import Script
from .tactics.analysis import solving, special, totals, work
from .tactics.functions import averages, calculus, conditions, definitions, inequalities, properties, sets
from .tactics.functions.families import about_a_stationary_point
from .tactics.functions.flows import by_a_differential_inequality
from .tactics.functions.leaders import for_every_comparator
from .tactics.functions.naming import by_naming_the_steps
from .tactics.functions.potentials import by_a_potential, for_a_whole_run
from .tactics.logic import closing, indices, induction, instances, steps, structure, theorems
from .tactics.matrices import coordinates, determinants, updates
from .tactics.matrices import known as matrices
from .tactics.matrices.methods import about_matrices, about_numbers, at_last
from .tactics.matrices.steps import by_adding_steps
from .tactics.matrices.totals import through_sums
from .tactics.probability import (
    bounds,
    chernoff,
    coins,
    components,
    computing,
    covariances,
    densities,
    entries,
    events,
    factors,
    finiteness,
    freezing,
    histories,
    information,
    laws,
    layers,
    linear,
    maxima,
    moments,
    runs,
    signs,
    tails,
    terms,
)
from .tactics.sums import (
    chaining,
    exchange,
    growth,
    invariants,
    known,
    potentials,
    recursions,
    summing,
    termwise,
)
from .tactics.sums.formulas import that_has_formulas

if TYPE_CHECKING:
    from .engine import Method, Search

Hook = Callable[[Script, Sequence[Expr]], None]


class _Entry(NamedTuple):
    method: Method
    #: The least depth at which it is tried: -2 even at a glance, -1 for routine conditions, 1 if speculative.
    depth: int
    #: It is tried only on a claim with one of these operators, if there are any.
    ops: tuple[str, ...] = ()


def _venture(method: Method) -> Method:
    """The method, with a limit on its work."""
    return wraps(method)(lambda script, depth: script.search.venture(method, script, depth))


_CLASSES = ("prox", "project", "in", *properties.PROPERTIES)


def _for_sums(method: Method) -> Method:
    """A larger venture. The first stage leaves it out in an induction step, where the last terms often do."""

    @wraps(method)
    def unless_a_step(script: Script, depth: int) -> Theorem | None:
        waits = script.search.plans <= 2 and steps.is_a_plain_step(script.goal)
        return None if waits else script.search.venture(method, script, depth, 1 + (depth > 0))

    return unless_a_step


_MEANS = ("expect", "expect_at", "variance", "prob")

#: For a claim that is not elementary, and whose conclusion is defined and has no logical structure left.
_METHODS = (
    _Entry(closing.at_once, -2),
    _Entry(linear.without_chance, -1, ("random",)),
    _Entry(closing.without_the_theories, -1, ("limit", "diff")),
    _Entry(solving.by_values_or_bounds, -1, (*work.OPS, "limit")),
    _Entry(finiteness.with_finite_means, -2, _MEANS),
    _Entry(linear.by_fixing_an_outcome, -2, ("surely",)),
    _Entry(conditions.gradient_exists, -2, ("grad",)),
    _Entry(conditions.is_a_subgradient, -1, ("subgradient",)),
    _Entry(definitions.has_a_property, -1, properties.PROPERTIES),
    _Entry(sets.with_the_run_inside, 0, ("in",)),
    _Entry(averages.of_members, -1, ("in",)),
    _Entry(sets.is_a_member, -1, ("in",)),
    _Entry(about_matrices, -1),
    _Entry(_venture(by_adding_steps), 1, ("forall_in",)),
    _Entry(averages.by_jensen, 0, ("convex",)),
    _Entry(_venture(by_naming_the_steps), 1, ("forall_in",)),
    _Entry(_venture(summing.by_summing_as_written), 1, ("forall_in",)),
    _Entry(for_every_comparator, 1, ("sum",)),
    _Entry(_venture(about_a_stationary_point), 1, ("sum",)),
    _Entry(for_a_whole_run, 1, ("forall_in",)),
    _Entry(by_a_differential_inequality, 1, ("grad",)),
    _Entry(inequalities.about_points, 0, ("apply", "grad", *_CLASSES)),
    _Entry(by_a_potential, 1, ("forall_in",)),
    _Entry(instances.of_hypotheses, -2),
    _Entry(about_numbers, -1),
    _Entry(_venture(through_sums), 0, ("sum",)),
    _Entry(theorems.of_premises, 0),
    _Entry(coordinates.in_coordinates, 0, coordinates.OPERATORS),
    _Entry(structure.by_a_witness, 0, ("exists", "exists_in")),
    _Entry(structure.by_branches, -1, ("piecewise", "indicator")),
    _Entry(recursions.with_monotone_chains, 0, ("forall_in",)),
    _Entry(growth.by_growth, 1, ("forall_in",)),
    _Entry(_venture(chaining.by_increments), 1, ("sum",)),
    _Entry(_venture(chaining.by_one_term), 1, ("sum",)),
    _Entry(_venture(chaining.at_every_index), 1, ("max_over", "min_over")),
    _Entry(_venture(potentials.for_terms_that_cancel), 1, ("sum",)),
    _Entry(_venture(summing.by_summing_steps), 1, ("sum",)),
    _Entry(_venture(recursions.by_unrolling_at_first), 1, ("exp", "pow")),
    _Entry(_venture(induction.along_a_recursion), 1),
    _Entry(_venture(potentials.by_a_contraction), 1, ("forall_in",)),
    _Entry(_venture(recursions.by_solving), 1, ("forall_in",)),
    _Entry(_venture(recursions.by_unrolling), 1, ("forall_in",)),
    _Entry(_for_sums(termwise.by_terms_at_first), -1, ("sum",)),
    _Entry(_for_sums(summing.by_normal_forms), 0, summing.BINDERS),
    _Entry(_for_sums(termwise.by_terms), 0, ("sum",)),
    _Entry(_venture(chaining.by_the_worst_index), 1, ("sum",)),
    _Entry(_venture(chaining.by_a_bound), 1, ("sum", "prod")),
    _Entry(_venture(potentials.by_a_leftover), 1, summing.BINDERS),
    _Entry(_venture(exchange.by_exchange), 1, ("sum",)),
    _Entry(linear.from_an_outcome, -1, ("surely",)),
    _Entry(instances.by_a_boundary, -1),
    _Entry(_venture(induction.by_induction), 1),
    _Entry(inequalities.about_parameters, 0, _CLASSES),
    _Entry(invariants.at_last, 1, ("forall_in",)),
    _Entry(at_last, -1),
)

#: For a conclusion with logical structure, if taking it apart did not lead to a proof.
_FOR_THE_WHOLE = (_Entry(induction.as_a_whole, 1),)

#: In their place, for a conclusion that does not depend on the outcome, unless it is routine.
_FOR_MEANS = (
    _Entry(closing.at_once, 0),
    _Entry(finiteness.with_finite_means, 0, _MEANS),
    _Entry(linear.by_fixing_an_outcome, 0, ("surely",)),
    _Entry(chernoff.is_subgaussian, 0, ("subgaussian",)),
    _Entry(densities.has_a_law, 0, ("normal", "uniform", "bernoulli")),
    _Entry(linear.at_a_glance, 0),
    _Entry(theorems.of_premises, 0),
    _Entry(structure.by_branches, 0, ("piecewise", "indicator")),
    _Entry(bounds.by_jensen, 0, ("convex",)),
    _Entry(runs.along_the_steps, 0),
    _Entry(covariances.by_covariances, 0, ("outer", "matmul", "trace")),
    _Entry(entries.by_entries, 0, ("entry",)),
    _Entry(histories.by_the_last_term, 0, ("sum", "prod")),
    _Entry(computing.by_values, 0, _MEANS),
    _Entry(computing.of_sums, 0, ("sum",)),
    _Entry(events.by_covering, 0, ("prob",)),
    _Entry(tails.by_its_form, 0, ("prob",)),
    _Entry(computing.of_events, 0, ("prob",)),
    _Entry(chernoff.by_an_exponent, 0, ("exp", "pow")),
    _Entry(maxima.of_a_maximum, 0, ("log",)),
    _Entry(layers.by_its_tails, 0, ("prob",)),
    _Entry(layers.by_comparing_tails, 0, ("prob",)),
    _Entry(components.by_a_random_component, 0, ("smooth", "convex", "strongly_convex", "lipschitz")),
    _Entry(linear.by_counting, 0, ("sum",)),
    _Entry(linear.by_its_levels, 0, ("sum", "prob")),
    _Entry(linear.over_indices, 0, _MEANS),
    _Entry(linear.by_a_norm, 0, ("indicator", "max", "min")),
    _Entry(factors.by_small_factors, 0, ("prod",)),
    _Entry(coins.by_a_coin, 0, ("bernoulli", "or")),
    _Entry(_venture(bounds.by_a_second_moment), 0, ("variance",)),
    _Entry(moments.by_moments, 0, _MEANS),
    _Entry(bounds.by_a_change_of_measure, 0, ("log",)),
    _Entry(histories.given_the_history, 0, ("expect_at",)),
    _Entry(_venture(linear.by_one_inequality), 0, ("apply", "max_over", "min_over", "prod")),
    _Entry(_venture(freezing.by_freezing), 1, ("independent",)),
    _Entry(bounds.by_a_count, 1, ("prob",)),
    _Entry(bounds.by_a_root, 0, ("norm", "abs", "sqrt")),
    _Entry(bounds.by_all_terms, 0, ("sum", "max_over")),
    _Entry(runs.by_bounding_sums, 0, ("sum",)),
    _Entry(terms.by_their_terms, 0, ("sum",)),
    _Entry(linear.inside_sums, 0, ("sum",)),
    _Entry(runs.as_sequences, 0),
    _Entry(_venture(termwise.by_terms_at_first), 0, ("sum",)),
    _Entry(_venture(induction.along_a_recursion), 1),
    _Entry(linear.by_one_inequality, 0, _MEANS),
    _Entry(linear.by_a_norm, 0, ("norm", "abs")),
    _Entry(computing.by_all_values, 1, _MEANS),
    _Entry(linear.by_a_vanishing_mean, 1, ("surely",)),
    _Entry(linear.from_an_outcome, 0, ("surely",)),
    _Entry(instances.of_hypotheses, 0),
    _Entry(structure.by_a_witness, 0, ("exists", "exists_in")),
    _Entry(_venture(summing.by_normal_forms), 0, summing.BINDERS),
    _Entry(instances.by_a_boundary, 0),
    _Entry(_venture(induction.by_induction), 2),
)

#: For such a conclusion that has no random name either.
_FOR_NUMBERS = (
    _Entry(closing.at_once, 0),
    _Entry(linear.without_chance, 0),
    _Entry(conditions.gradient_exists, 0, ("grad",)),
    _Entry(linear.at_a_glance, 0),
    _Entry(theorems.of_premises, 0),
    _Entry(covariances.by_covariances, 0, ("outer",)),
    _Entry(runs.as_sequences, 0),
    _Entry(linear.from_an_outcome, 0, ("surely",)),
    _Entry(moments.of_parameters, 0, _MEANS),
    _Entry(runs.by_bounding_sums, 0, ("sum",)),
    _Entry(instances.of_hypotheses, 1),
)

#: For a conclusion that a mean is finite, or that terms are known or independent, in place of `_METHODS`.
_FOR_CHANCE = (
    _Entry(closing.at_once, -2),
    _Entry(finiteness.is_finite, -2),
    _Entry(information.is_known, -2),
    _Entry(information.is_independent, -2),
    _Entry(instances.by_a_boundary, -1),
    _Entry(theorems.of_premises, 0),
    _Entry(induction.by_induction, 1),
)

#: Before each leaf, each is given the terms at hand that it has not had yet, if one has one of its operators.
#: It adds what its theory knows of them to the script. It runs for side conditions too, so it must be quick.
_HOOKS: tuple[tuple[Hook, tuple[str, ...]], ...] = (
    (properties.spell_out, ("smooth", "lipschitz", "strongly_convex")),
    (known.of_extremes, ("max_over", "min_over")),
    (known.of_bases, ("sum", "prod")),
    (known.of_sums, ("sum", "prod")),
    (known.of_indicators, ("indicator",)),
    (known.of_powers, ("pow",)),
    (matrices.of_sums, ("sum",)),
    (updates.stay_definite, ("index",)),
    (determinants.are_positive, ("det", "pd")),
    (matrices.of_functions, matrices.FUNCTIONS),
    (matrices.of_norms, ("opnorm", "norm1", "norminf", "vector")),
    (calculus.of_formulas, ("grad",)),
    (laws.spell_out, ("random", "normal", "uniform", "bernoulli", "subgaussian", "prob")),
    (signs.of_means, ("expect", "variance", "prob")),
)


def methods_for(search: Search, claim: Claim, depth: int) -> Iterator[Method]:
    yield closing.by_assumption
    if claim.is_elementary and depth >= 0:
        yield from (theorems.of_premises,) if search.premises else ()
        yield from (totals.by_the_binomial_theorem,) if {"sum", "binomial"} <= claim.ops else ()
        yield from (closing.at_once, special.at_a_glance) if not claim.ops.isdisjoint(special.OPS) else ()
        yield closing.by_the_scalar_prover
        yield from (special.by_their_facts,) if not claim.ops.isdisjoint(special.OPS) else ()
        yield from (totals.by_its_series,) if "sum" in claim.show.ops else ()
        return
    yield indices.by_arithmetic
    if claim.is_elementary:
        yield closing.by_the_scalar_prover
        return
    if depth > 0 and (explicit := that_has_formulas(claim)):
        yield explicit
        if search.level == 0:
            return
    if depth > 0 and search.nesting == 1 and "forall_in" in claim.ops and "random" not in claim.ops:
        yield invariants.where_they_matter
    is_averaged = depth >= 0 and "random" in claim.ops and not any(f.is_random for f in claim.formulas)
    step = properties.that_spells_out(claim) or structure.that_loses_nothing(claim)
    is_a_guess = not step and depth >= 0 and search.nesting > 1
    is_a_guess &= not (is_averaged and search.is_asked(claim.show))
    # For function classes, the choice of instances tells a true goal sooner than a search for a model does.
    check_at: Method | None = _METHODS[0].method if claim.ops.isdisjoint(_CLASSES) else by_a_potential
    if finiteness.says_finite(claim.show) or (claim.show.op in information.OPERATORS and not step):
        yield from (entry.method for entry in _FOR_CHANCE if entry.depth <= depth)
        return
    yield from (step,) if step else ()
    chosen: tuple[_Entry, ...] = _FOR_THE_WHOLE if step else _METHODS
    if is_averaged and not step:
        is_plain = "random" not in claim.show.ops and claim.show.op != "surely"
        chosen, check_at = (_FOR_NUMBERS, None) if is_plain else (_FOR_MEANS, theorems.of_premises)
    for entry in chosen:
        if is_a_guess and entry.method is check_at and search.is_false(claim):
            return
        if entry.depth <= depth and (not entry.ops or not claim.ops.isdisjoint(entry.ops)):
            yield entry.method


def hooks_for(ops: set[str]) -> list[Hook]:
    return [hook for hook, wanted in _HOOKS if not ops.isdisjoint(wanted)]
