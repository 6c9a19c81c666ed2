"""A claim's conclusion, its hypotheses and the candidate facts, as quadratic forms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import CONNECTIVES, RELATIONS, compare
from verify.kernel import Rejected
from verify.kernel.rules.base import is_stated

from ...script import Script
from ...terms import ORDERS, small_and_large
from ..logic.structure import obtain
from .candidates import EXACT, PLAIN, Candidate, Candidates
from .equations import Definitions
from .forms import Form, Forms, NotQuadratic, scaled, total
from .parameters import GENERIC, Parameters, is_about_points, is_atom
from .properties import cite, described
from .quantified import opened
from .selection import Selection

#: A hypothesis is cheaper than any fact.
_GIVEN = PLAIN / 4
_MAX_TIED = 6


def _sizes(formula: Expr) -> Iterator[Expr]:
    """A bound on a length is not negative, which the sampled parameters must respect."""
    small, large = small_and_large(formula) if formula.op in ORDERS else (formula,) * 2
    if small.op in ("norm", "abs") or (small.op == "pow" and small.args[1].rational == 2):
        yield large


class Problem:
    """`more` are terms to be read beside the claim's own. The parameters take so many `generic` settings."""

    def __init__(self, claim: Claim, more: Sequence[Expr] = (), generic: int = GENERIC) -> None:
        self.claim, self.removed = claim, Definitions(claim).removed
        stated = [h for h in claim.hypotheses if h.op in (*RELATIONS, *CONNECTIVES)]
        constants = [c for known in described(claim.given).values() for cs in known.values() for c in cs]
        constants += (node.args[2] for f in claim.formulas for node in f.subterms if node.op == "prox")
        others = [opened(h)[2] for h in claim.hypotheses if h.op in ("forall", "subgradient")]
        given = list(map(self.removed, stated))
        sizes = [size for h in (*given, *others) for size in _sizes(h) if not is_about_points(size)]
        given += (compare(size, ">=") for size in sizes)
        constants += sizes
        formulas = [*map(self.removed, (claim.show, *more, *others)), *given]
        self.forms = Forms(Parameters(formulas, given, map(self.removed, constants), generic))
        self._source = source = Candidates(claim, lambda point: self.forms.key(self.removed(point)))
        instances = list(source.of_hypotheses())
        source.take_values_from(instances)
        found = (*source.of_functions(), *source.of_sets(), *instances, *source.of_minimisers())
        self.candidates = [
            c for c in {c.formula: c for c in found}.values() if not is_stated(claim, c.formula)
        ]
        #: Whether the forms say all that the formulas do, so that nothing follows unless from them.
        self.is_exact = bool(self.forms.parameters.count) and not self.forms.parameters.coordinates
        #: What is not negative, and the candidate or the hypothesis that says so.
        self.gaps, self._owners = list[Form](), list[Candidate]()
        self._zeros: dict[Candidate, Form] = {}
        #: The lengths that bound something unsquared, and so must be tied to their squares.
        self._tied: set[int] = set()
        options = (*(Candidate(h, lambda script: None, _GIVEN) for h in stated), *self.candidates)
        for option in options if self.forms.parameters.count else ():
            try:
                self._read(option)
            except NotQuadratic:
                self.is_exact = False

    @property
    def work(self) -> int:
        """About what choosing among its facts takes, in the engine's units."""
        return 40 + 4 * len(self.gaps)

    def _read(self, option: Candidate) -> None:
        formula = self.removed(option.formula)
        if self.forms.parameters.cover(formula) or formula.args[0] == formula.args[-1]:
            return
        if formula.op not in (*ORDERS, "==") or formula.args[0].sort.kind == "matrix":
            raise NotQuadratic
        if formula.args[0].is_vector:
            if form := total(self.forms.of(formula.args[0]), scaled(self.forms.of(formula.args[1]), -1)):
                self._zeros[option] = form
            return
        found = self.forms.gaps(formula)
        self.is_exact &= len(found) <= 2 and not self._lengths(found[-1])
        self._tied |= set() if option.is_implied else self._lengths(found[-1])
        self._owners += [option] * len(found)
        self.gaps += found

    def _lengths(self, *forms: Form) -> set[int]:
        """The norms and absolute values that occur in them unsquared."""
        return {n for form in forms for place in form for n in place if self.forms.symbols[n].square}

    def target(self) -> Form:
        """Raises NotQuadratic."""
        found = self.forms.gaps(self.removed(self.claim.show)) if self.forms.parameters.count else []
        if not 1 <= len(found) <= 2:
            raise NotQuadratic
        return found[-1]

    def selection(self, target: Form, more: Sequence[Form] = ()) -> tuple[Selection, dict[int, float]]:
        """With the cost of each gap. Those of `more` come right after `gaps`. Raises NotQuadratic."""
        ones = np.ones(self.forms.parameters.count)
        gaps: list[Form] = [*self.gaps, *more]
        gaps += ({(n,): ones} for n in sorted(self._lengths(target, *self.gaps)))
        for n in sorted(self._tied)[:_MAX_TIED]:
            tie = total({(n, n): ones}, scaled(self.forms.symbols[n].square or {}, -1))
            gaps += [tie, scaled(tie, -1)]
        selection = Selection(self.forms, target, gaps, list(self._zeros.values()))
        self.is_exact &= all(s.square is not None or is_atom(s.term) for s in self.forms.symbols)
        self.is_exact &= selection.is_exact and not self._lengths(target)
        costs = [*(owner.cost for owner in self._owners), *[_GIVEN] * len(gaps)]
        return selection, dict(enumerate(costs[: len(gaps)]))

    def _strongest(self, costs: dict[int, float]) -> dict[int, float]:
        return {k: c for k, c in costs.items() if k >= len(self._owners) or not self._owners[k].is_implied}

    def seems_true(self) -> bool | None:
        """None if the forms cannot tell."""
        with suppress(NotQuadratic):
            selection, costs = self.selection(self.target())
            return selection.suffice(self._strongest(costs)) or (False if self.is_exact else None)
        return None

    def selections(self) -> Iterator[tuple[list[Candidate], list[Expr]]]:
        """Facts that seem to suffice, with the hypotheses that they leave unused. The simplest come first."""
        try:
            selection, costs = self.selection(target := self.target())
        except NotQuadratic:
            self.is_exact = False
            return
        strongest, tried = self._strongest(costs), list[list[int]]()
        tiers = ({k: cost for k, cost in costs.items() if cost < EXACT}, strongest, None)
        for tier in tiers if selection.suffice(strongest) else ():
            needed = list(strongest) if tier is None else selection.needed(tier)
            if needed is not None and needed not in tried:
                tried.append(needed)
                own = [k for k in needed if k < len(self._owners)]
                used = [self._owners[k] for k in own]
                symbols = {n for form in (target, *(self.gaps[k] for k in own)) for p in form for n in p}
                used += (c for c, form in self._zeros.items() if not symbols.isdisjoint(n for [n] in form))
                unused = [owner.formula for owner in self._owners if owner not in used]
                yield [c for c in dict.fromkeys(used) if c in self.candidates], unused

    def with_facts(self, script: Script, chosen: Sequence[Candidate], unused: Sequence[Expr] = ()) -> Script:
        """A fork with those of the facts whose conditions are met, and without the `unused` hypotheses."""
        script = script.fork()
        for g, (f, x) in self._source.unnamed.items():
            if any(g in candidate.formula.variables for candidate in chosen):
                cite("subgradients exist", f=f, x=x).add_to(script)
                obtain(script, script.goal.given[-1], g.value)
        theorems = []
        for candidate in chosen:
            with suppress(Rejected):
                candidate.add(own := script.showing(candidate.formula))
                theorems.append(own.finish())
        kept = (h for h in script.know(*theorems).goal.hypotheses if h.op in (*RELATIONS, *CONNECTIVES))
        dropped = set(unused) - {candidate.formula for candidate in chosen}
        facts = (*(h for h in kept if h not in dropped), *conditions(script.goal.show))
        return script.step("restate", tuple(dict.fromkeys(facts)))
