"""Prove an inequality from the few facts about its functions and sets that it needs."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np

from verify.claims import Claim, Expr
from verify.claims.domain import conditions
from verify.claims.expr import CONNECTIVES, RELATIONS, call, compare
from verify.kernel import Rejected, Theorem
from verify.kernel.rules.base import is_stated

from ...certificates import prove_by_certificate
from ...script import Script
from ..logic.closing import as_elementary, with_what_it_has
from ..logic.equations import eliminate, is_an_argument
from ..logic.instances import rounds
from ..logic.structure import hypotheses
from .candidates import EXACT, PLAIN, Candidate, Candidates
from .equations import Definitions
from .forms import ORDERS, Form, Forms, NotQuadratic, scaled, total
from .parameters import Parameters
from .properties import cite, described
from .quantified import opened
from .selection import Selection

#: A hypothesis is cheaper than any fact.
_GIVEN = PLAIN / 4
_MAX_UNSELECTED = 30


def by_instances(script: Script, depth: int) -> Theorem | None:
    search, show = script.search, script.goal.show
    if not show.variables or show.op not in (*RELATIONS, *CONNECTIVES):
        return None
    for stage in rounds(script, 2):
        if theorem := with_what_it_has(stage, -2):
            return theorem
        goal = stage.goal
        found = search.remember((by_instances, goal), lambda: _attempt(Script(search, goal)))  # noqa: B023
        for trial in () if isinstance(found, Theorem) else found:
            if theorem := with_what_it_has(trial, depth):
                return stage.above(theorem)
        if isinstance(found, Theorem):
            return stage.above(found)
    return None


def _attempt(script: Script) -> Theorem | list[Script]:
    """A proof by a certificate, or else scripts with facts that the other provers could use."""
    show = script.goal.show
    with suppress(Rejected):
        return _by_sides(script.fork())
    with np.errstate(all="ignore"):
        problem = Problem(script.goal)
        trials = []
        for chosen, unused in problem.selections() if show.op in ORDERS else ():
            trials.append(problem.with_facts(script, chosen, unused))
            if theorem := _by_a_certificate(trials[-1].fork()):
                return theorem
    if not trials and problem.is_exact and show.op in (*ORDERS, "=="):
        return []
    plain = [candidate for candidate in problem.candidates if candidate.cost < EXACT]
    return [
        *trials[:1],
        *(problem.with_facts(script, plain) for _ in [0] if 0 < len(plain) <= _MAX_UNSELECTED),
    ]


def _by_sides(script: Script) -> Theorem:
    """An equation, or a bound on an absolute value, from plain inequalities."""

    def inequality(goal: Claim) -> Theorem | None:
        found = _attempt(Script(script.search, goal))
        return found if isinstance(found, Theorem) else None

    show = script.goal.show
    small, large = show.args[:: -1 if show.op[0] == ">" else 1] if show.op in RELATIONS else (show, show)
    if show.op == "==" and small.is_scalar:
        return script.close("split", each=inequality)
    if show.op == "==" and small.is_vector:
        return script.have(compare(call("norm", small - large) ** 2, "<="), inequality).finish()
    if show.op not in ORDERS or small.op != "abs":
        raise Rejected("the conclusion has one side")
    for signed in (small.args[0], -small.args[0]):
        script.have(compare(signed, show.op.replace(">", "<"), large), inequality)
    return script.finish()


def _by_a_certificate(script: Script) -> Theorem | None:
    with suppress(Rejected):
        eliminate(script, lambda claim, x: not x.is_scalar or is_an_argument(claim, x))
        return as_elementary(script).finish(prove_by_certificate)
    return None


class Problem:
    """A claim's conclusion, its hypotheses and the candidate facts, as quadratic forms."""

    def __init__(self, claim: Claim) -> None:
        self.claim, self.definitions = claim, Definitions(claim)
        self.stated = [h for h in hypotheses(claim) if h.op in (*RELATIONS, *CONNECTIVES)]
        removed = self.definitions.removed
        constants = [c for known in described(claim.given).values() for cs in known.values() for c in cs]
        constants += (node.args[2] for f in claim.formulas for node in f.subterms if node.op == "prox")
        given = [removed(h) for h in self.stated]
        slopes = [removed(h) for h in hypotheses(claim) if h.op == "subgradient"]
        bodies = [removed(opened(h)[2]) for h in hypotheses(claim) if h.op == "forall"]
        self.forms = Forms(
            Parameters([removed(claim.show), *given, *bodies, *slopes], given, map(removed, constants))
        )
        self.source = Candidates(claim, lambda point: self.forms.key(removed(point)))
        found = (*self.source.of_functions(), *self.source.of_sets(), *self.source.of_hypotheses(), *self.source.of_minimisers())
        self.candidates = [
            c for c in {c.formula: c for c in found}.values() if not is_stated(claim, c.formula)
        ]
        #: Whether the forms say all that the formulas do, so that nothing follows unless from them.
        self.is_exact = False

    def selections(self) -> Iterator[tuple[list[Candidate], list[Expr]]]:
        """Facts that seem to suffice, with the hypotheses that they leave unused. The simplest come first."""
        options = [*(Candidate(h, lambda script: None, _GIVEN) for h in self.stated), *self.candidates]
        owners, gaps, zeros = self._forms_of(options)
        with suppress(NotQuadratic):
            target = self.forms.gaps(self.definitions.removed(self.claim.show))
            if len(target) > 2:  # an absolute value, whose two signs `_by_sides` takes
                raise NotQuadratic
            lengths = {n for form in (target[-1], *gaps) for place in form for n in place}
            lengths = {n for n in lengths if self.forms.symbols[n].square is not None}
            self.is_exact &= lengths.isdisjoint(n for place in target[-1] for n in place)
            gaps += [{(n,): np.ones(self.forms.parameters.count)} for n in lengths]
            selection = Selection(self.forms, target[-1], gaps, list(zeros.values()))
            self.is_exact &= selection.is_exact and not self.forms.parameters.coordinates
            costs = {k: owners[k].cost if k < len(owners) else _GIVEN for k in range(len(gaps))}
            strongest = {k: cost for k, cost in costs.items() if k >= len(owners) or not owners[k].is_implied}
            if not selection.suffice(strongest):
                return
            plain = {k: cost for k, cost in costs.items() if cost < EXACT}
            tried = []
            for tier in (plain, strongest, None):
                needed = list(strongest) if tier is None else selection.needed(tier)
                if needed is not None and needed not in tried:
                    tried.append(needed)
                    used = [owners[k] for k in needed if k < len(owners)]
                    symbols = {n for form in (*target, *(gaps[k] for k in needed)) for p in form for n in p}
                    used += (owner for owner, form in zeros.items() if next(iter(form))[0] in symbols)
                    unused = [owner.formula for owner in owners if owner not in used]
                    yield [c for c in dict.fromkeys(used) if c in self.candidates], unused
            return
        self.is_exact = False

    def _forms_of(
        self, options: Sequence[Candidate]
    ) -> tuple[list[Candidate], list[Form], dict[Candidate, Form]]:
        """The gaps with the option that each comes from, and the equations between vectors."""
        owners, gaps, zeros, self.is_exact = [], [], {}, bool(self.forms.parameters.count)
        for option in options if self.is_exact else ():
            formula = self.definitions.removed(option.formula)
            if self.forms.parameters.cover(formula) or formula.args[0] == formula.args[-1]:
                continue
            try:
                if formula.op not in (*ORDERS, "==") or formula.args[0].sort.kind == "matrix":
                    raise NotQuadratic
                left, right = map(self.forms.of, formula.args)
                if formula.args[0].is_vector:
                    if form := total(left, scaled(right, -1)):
                        zeros[option] = form
                    continue
                found = self.forms.gaps(formula)
            except NotQuadratic:
                self.is_exact = False
                continue
            has_lengths = any(self.forms.symbols[n].square for place in found[-1] for n in place)
            self.is_exact &= not has_lengths and len(found) <= 2
            owners += [option] * len(found)
            gaps += found
        return owners, gaps, zeros

    def with_facts(self, script: Script, chosen: Sequence[Candidate], unused: Sequence[Expr] = ()) -> Script:
        """A fork with those of the facts whose conditions are met, and without the `unused` hypotheses."""
        script = script.fork()
        for g, (f, x) in self.source.unnamed.items():
            if any(g in candidate.formula.variables for candidate in chosen):
                cite("subgradients exist", f=f, x=x).add_to(script)
                script.step("obtain", exists := script.goal.given[-1], g.value)
                script.step("restate", tuple(h for h in script.goal.given if h != exists))
        theorems = []
        for candidate in chosen:
            with suppress(Rejected):
                candidate.add(own := script.showing(candidate.formula))
                theorems.append(own.finish())
        kept = (h for h in hypotheses(script.know(*theorems).goal) if h.op in (*RELATIONS, *CONNECTIVES))
        dropped = set(unused) - {candidate.formula for candidate in chosen}
        facts = (*(h for h in kept if h not in dropped), *conditions(script.goal.show))
        return script.step("restate", tuple(dict.fromkeys(facts)))
