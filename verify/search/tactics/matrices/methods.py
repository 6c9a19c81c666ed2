"""Which method suits a claim about matrices."""

from __future__ import annotations

from functools import partial

from verify.claims import Claim
from verify.claims.expr import compare
from verify.kernel import Theorem

from ...script import Script
from ...terms import ORDERS, small_and_large
from ..functions.inequalities import by_instances
from ..logic.closing import with_what_it_has
from ..logic.indices import distance
from ..logic.induction import counters
from . import coordinates, equations, order
from .determinants import with_determinants
from .eigenvalues import by_eigenvalues
from .entries import as_an_order, by_unit_vectors, with_bounds_by_entries
from .forms import prepared
from .inequalities import by_forms, is_about_numbers, is_spectral, with_plain_minors
from .known import with_both_sides
from .maps import with_short_maps
from .norms import by_norms
from .spectral import by_one_matrix
from .terms import MATRIX_ORDERS, first, ground, has_matrices
from .updates import by_a_potential

_MEASURES = ("trace", "fronorm", "det")
_BY_THE_CONCLUSION = {
    **dict.fromkeys(MATRIX_ORDERS, order.by_definition),
    **dict.fromkeys(("psd", "pd"), order.is_definite),
    **dict.fromkeys(("symmetric", "=="), equations.by_algebra),
    **dict.fromkeys(("!=", "<", ">"), order.is_invertible),
}


def about_matrices(script: Script, depth: int) -> Theorem | None:
    goal = script.goal
    if not has_matrices(goal) and goal.ops.isdisjoint(coordinates.OPERATORS):
        return None
    if goal.show.op in ORDERS and depth >= 0:
        small, large = small_and_large(goal.show)
        if small.op == "max" or large.op == "min":
            for a in small.args if small.op == "max" else [small]:
                for b in large.args if large.op == "min" else [large]:
                    script.have(compare(a, goal.show.op.replace(">", "<"), b), script.search.at(depth))
            return with_what_it_has(script, depth)
    method = _BY_THE_CONCLUSION.get(goal.show.op)
    return method(script, depth) if method and has_matrices(goal) else None


def _is_for_others_first(claim: Claim, depth: int) -> bool:
    """Whether coordinates, a method for sums or induction is likelier."""
    show = claim.show
    if ("diag" in show.ops and "opnorm" not in show.ops) or (show.op == "==" and not is_about_numbers(show)):
        return depth >= 0
    if any(node.op == "sum" and node.is_scalar for node in show.subterms):
        return True
    steps = [node.args[-1] for node in show.subterms if node.op == "index"]
    is_long = any(distance(step, steps[0]) is None for step in steps)
    has_powers = any(n.op in ("pow", "matpow") and n.args[1].variables for n in show.subterms)
    return depth > 0 and bool(counters(claim)) and (is_long or (has_powers and not is_spectral(claim)))


def about_numbers(script: Script, depth: int) -> Theorem | None:
    if not has_matrices(script.goal):
        return None
    if depth >= 0 and (theorem := first(script, [partial(by_a_potential, depth=depth)])):
        return theorem
    return None if _is_for_others_first(script.goal, depth) else _by_estimates(script, depth)


def at_last(script: Script, depth: int) -> Theorem | None:
    is_left = has_matrices(script.goal) and _is_for_others_first(script.goal, depth)
    return _by_estimates(script, depth) if is_left else None


def _by_estimates(script: Script, depth: int) -> Theorem | None:
    if not is_about_numbers(script.goal.show):
        return equations.by_distance(script, depth) if depth >= 0 else None
    script = prepared(script)
    if depth < 0:
        return by_forms(script, depth)
    if "apply" in script.goal.show.ops:
        plain = with_plain_minors(script)
        if theorem := first(plain, [partial(by_instances, depth=depth)]):
            return theorem
    if "entry" in script.goal.show.ops and (
        theorem := first(script, [partial(by_unit_vectors, depth=depth)])
    ):
        return theorem
    script = with_determinants(with_bounds_by_entries(with_short_maps(with_both_sides(script), depth)))
    ways = (
        (by_forms, by_one_matrix, by_norms)
        if is_spectral(script.goal)
        else (by_norms, by_forms, by_one_matrix)
    )
    return first(
        script, (partial(way, depth=depth) for way in (*ways, by_eigenvalues, _at_the_bound, as_an_order))
    )


def _at_the_bound(script: Script, depth: int) -> Theorem | None:
    """With a trace or a norm in place of the number that only bounds it."""
    show = script.goal.show
    for h in (h for h in ground(script.goal) if h.op in ORDERS and h.args[0].is_scalar):
        for measure, name in (h.args, h.args[::-1]):
            if (
                name.op == "var"
                and name in show.variables
                and measure.op in _MEASURES
                and measure not in show.subterms
            ):
                script.have(show.substitute({name: measure}), script.search.at(depth))
                return with_what_it_has(script, depth) or by_forms(script, depth)
    return None
