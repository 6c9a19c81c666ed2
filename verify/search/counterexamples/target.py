"""A claim in coordinates, ready to be evaluated on many float points at once."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from verify.claims import Claim, Expr
from verify.claims.expr import FALSE, ONE, RELATIONS, ZERO, add, any_of, call, compare, conjuncts, negate
from verify.claims.program import Program
from verify.kernel.clock import seconds_left

from .climbing import bounded_last
from .floats import TINY, TRACKING, Floats, is_supported, number, tracked
from .rewriting import critical_terms, singular_terms, with_limits_taken
from .space import Frame, Space
from .sums import compile_with_sums, float_sum, outer_sums, parameters

_MAX_CONSTANTS, _MAX_LANDMARKS = 8, 24


class Setting(NamedTuple):
    """One way to look at a claim."""

    dimension: int = 1
    #: Whether to solve for kinks, peaks and equality too, besides the places where it may be undefined.
    thorough: bool = False
    #: Later coordinates are bounded, and solved for, in terms of earlier ones.
    backwards: bool = False
    eliminate: bool = True
    #: For how many of the delicate subterms to seek zeros by descent, since narrow peaks have no slope.
    lures: int = 0
    #: The most terms in a sum whose body has parameters, and in one whose body has none.
    terms: tuple[int, int] = (16, 1000)
    #: Only climb, in coordinates that the hypotheses bound: it reaches corners in many variables.
    climb: bool = False


class Reading(NamedTuple):
    """Which points floats show to fail, find undefined, and cannot judge."""

    failing: np.ndarray
    undefined: np.ndarray
    unclear: np.ndarray


class Target:
    """`show` is false or undefined at the counterexamples in `space`.

    If floats cannot evaluate the claim's conclusion, the target is `blind`, and `show` is false everywhere.
    """

    def __init__(self, claim: Claim, setting: Setting, variables: Sequence[Expr] = ()) -> None:
        self.claim, self.frame = claim, Frame(variables or claim.variables, setting.dimension)
        show = with_limits_taken(claim.show, claim.given) if setting.thorough else claim.show
        given, show = list(map(self.frame.scalar, claim.given)), self.frame.scalar(show)
        self.blind = not is_supported(show, "sum")
        sums = [node for part in (*given, show) for node in outer_sums(part)]
        lengths = [_at_most(node, setting.terms) for node in sums]
        landmarks = dict.fromkeys(
            [*singular_terms(show), *(critical_terms(show) if setting.thorough else ())]
        )
        coordinates = self.frame.coordinates
        if setting.climb:
            coordinates, landmarks = bounded_last(given, coordinates), {}
        self.space = Space(
            [*given, *(length for length in lengths if length.variables)],
            _backwards(coordinates) if setting.backwards else coordinates,
            [term for term in landmarks if term.variables][:_MAX_LANDMARKS],
            eliminate=setting.eliminate,
        )
        with_sums = [formula for formula in self.space.ignored if is_supported(formula, "sum")]
        self.show = any_of([FALSE if self.blind else show, *map(negate, with_sums)])
        delicate = (
            t for t in landmarks if (t.op == "cos" or t in show.subterms) and t.args and is_supported(t)
        )
        delicate = (t for t in delicate if {*t.variables} <= {*coordinates})  # and not under a sum
        self._lures = [compare(term, "!=") for term in islice(delicate, setting.lures)]
        self.size = self.show.size + sum(formula.size for formula in given)
        self.size += sum(node.size * setting.terms[0] for node in sums if not _is_shared(node))
        self._float_sum = partial(float_sum, setting.terms)

    @cached_property
    def constants(self) -> list[float]:
        nodes = (node for formula in self.claim.formulas for node in formula.walk())
        found = (node.rational for node in nodes if node.op in ("num", "div") and node.rational)
        return [abs(float(number(value))) for value in list(dict.fromkeys(found))[:_MAX_CONSTANTS]]

    @cached_property
    def measures(self) -> list[tuple[Expr, Expr]]:
        """Pairs of a part of the conclusion and a positive term to divide its slack by.

        A slack alone is smallest where everything is small; relative ones show where the claim is tight.
        """
        own = [(part, scale) for part in conjuncts(self.show) for scale in dict.fromkeys(_scales(part))]
        return [*own, *((lure, ONE) for lure in self._lures)]

    @cached_property
    def _show(self) -> Program:
        return compile_with_sums([self.show], self.space.inputs, TRACKING, self._float_sum)

    @cached_property
    def _measures(self) -> Program:
        terms = [term for measure in self.measures for term in measure]
        return compile_with_sums(terms, self.space.inputs, TRACKING, self._float_sum)

    def slack(self, points: Floats) -> tuple[Floats, Floats]:
        """The conclusion's slack and its rounding error."""
        seconds_left()
        zeros = np.zeros(points.shape[1])
        slack, error = self._show(tracked(points))[0]
        return slack + zeros, error + zeros

    def read(self, points: Floats) -> Reading:
        slack, error = self.slack(points)
        failing, undefined = (slack < -4 * error - TINY) & np.isfinite(slack), np.isnan(slack)
        return Reading(failing, undefined, ~(failing | undefined | (slack > 4 * error + TINY)))

    def scores(self, points: Floats) -> Floats:
        """A row for each measure: the most that it can be, given rounding, so that noise never looks low."""
        seconds_left()
        values, zeros = self._measures(tracked(points)), np.zeros(points.shape[1])
        pairs = zip(values[::2], values[1::2], strict=True)
        return np.array([(slack + 4 * error + TINY) / scale + zeros for (slack, error), (scale, _) in pairs])


def _backwards(coordinates: list[Expr]) -> list[Expr]:
    """Integers stay first, since only a real coordinate can be put exactly on a bound."""
    return [x for x in coordinates if x.op == "int"] + [x for x in reversed(coordinates) if x.op != "int"]


def _is_shared(node: Expr) -> bool:
    """Whether a sum has the same terms at every point."""
    return not (parameters(node) or node.args[2].variables)


def _at_most(node: Expr, terms: tuple[int, int]) -> Expr:
    body, _, first, last = node.args
    return compare(last - first, "<", terms[_is_shared(node) and "sum" not in body.ops])


def _scales(formula: Expr) -> Iterator[Expr]:
    yield ONE
    if formula.op in RELATIONS:
        if ZERO not in formula.args:
            yield add(call("abs", side) for side in formula.args)
        summands = [part for side in formula.args for part in _summands(side) if part != ZERO]
        if len(summands) > 1:
            yield add(call("abs", part) for part in summands)


def _summands(term: Expr) -> list[Expr]:
    return [part for arg in term.args for part in _summands(arg)] if term.op in ("add", "neg") else [term]
