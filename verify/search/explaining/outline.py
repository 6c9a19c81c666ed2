"""A proof as numbered lines, each of which follows from earlier ones for the reason that it gives."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from verify.claims import Expr
from verify.claims.expr import FALSE, conjuncts
from verify.kernel import Theorem
from verify.records import ProofLine
from verify.records.sentences import ASSUMED, CONTRADICTION

from . import wording
from .notation import Notation
from .origins import named_terms, origins
from .steps import (
    block_title,
    is_as_wanted,
    is_domain_condition,
    is_granted,
    is_routine,
    link_of,
    only_changes_hypotheses,
    tidy_slope,
    used_by,
)
from .wording import Cite, citing, listed

#: A formula with no more nodes is quoted where it is used, and has no line of its own if it is routine.
_SMALL = 7
#: The places of the subgoals that are mere side conditions. After a rule in `_OPENING`, all but the last are.
_SIDE_CONDITIONS = {
    **dict.fromkeys(("replace", "differentiate", "last_term", "write_out", "raise_sides", "pull_out"), (0,)),
    **dict.fromkeys(("split_sum", "telescope", "tabulate"), (0,)),
    "induction": (0, 2),
    "monotone": (0, 2, 3),
    "estimate": (1,),
}
_OPENING = ("introduce", "exhibit")
#: Rules that add to the hypotheses, or only spell the goal another way.
_ADDING = (
    *("cut", "apply", "specialise", "instantiate", "obtain", "define"),
    *("restate", "keep", "tidy", "generalise"),
)
#: A rule, its words and what it cites.
_Step = tuple[str, list[str], list[Cite]]


class _Known(NamedTuple):
    """A formula is what `cites` say, once `changes` have been made to that."""

    cites: tuple[Cite, ...] = ()
    changes: tuple[str, ...] = ()
    #: It is the first of `cites`, with the equations that the others give put in.
    is_rewritten: bool = False


@dataclass(frozen=True)
class _Context:
    depth: int = 0
    known: dict[Expr, _Known] = field(default_factory=dict)
    #: The term that each variable of the rule `generalise` stands for.
    terms: Mapping[Expr, Expr] = field(default_factory=dict)


class Outline:
    """Lines are numbered from 1. A line cites all the hypotheses of its step, so trim the theorems first."""

    def __init__(self, notation: Notation, preface: str = "") -> None:
        self.lines = [ProofLine(0, (), "", preface)] if preface else []
        self._notation = notation
        #: That of the last line, into which a further step of the same rule is merged.
        self._last: _Step = "", [], []

    def add(self, theorem: Theorem, title: str = "") -> None:
        """With a `title`, as a block that assumes its own hypotheses."""
        context = _Context(depth=1 if title else 0)
        if title:
            self._open(title, used_by(theorem), context)
        else:
            self._learn(used_by(theorem), "Hypothesis.", context)
        before, show = len(self.lines), theorem.claim.show
        cites = self._walk(theorem, context)
        last = [(line.depth, line.show) for line in self.lines[before:][-1:]]
        if last != [(context.depth, self._text(show, context))]:
            self._emit(show, wording.reason("evident", (), cites), context)

    def _text(self, expr: Expr, context: _Context) -> str:
        return CONTRADICTION if expr == FALSE else self._notation.text(expr.substitute(context.terms))

    def _quote(self, context: _Context, expr: Expr) -> str:
        return f"`{self._text(expr, context)}`"

    def _earlier(self, show: Expr, context: _Context) -> tuple[Cite, ...]:
        """A line of the present block that says this already."""
        text = self._text(show, context)
        for number, line in reversed(list(enumerate(self.lines, 1))):
            if line.depth < context.depth:
                break
            if (line.depth, line.show) == (context.depth, text):
                return (number,)
        return ()

    def _emit(
        self, show: Expr, reason: str, context: _Context, last: _Step | None = None
    ) -> tuple[Cite, ...]:
        self._last = "", [], []
        if earlier := self._earlier(show, context):
            return earlier
        self.lines.append(ProofLine(context.depth, (), self._text(show, context), reason))
        self._last = last or self._last
        return (len(self.lines),)

    def _quoted(self, formula: Expr, context: _Context) -> tuple[Cite, ...] | None:
        """None if it deserves a line."""
        if is_domain_condition(formula) or not (formula.variables or formula == FALSE):
            return () if formula.size <= 3 * _SMALL or formula.variables else None
        is_small = self._notation.folded(formula.substitute(context.terms)).size <= _SMALL
        return (self._quote(context, formula),) if is_small and formula != FALSE else None

    def _learn(self, formulas: Iterable[Expr], reason: str, context: _Context) -> None:
        for formula in formulas:
            quoted = self._quoted(formula, context)
            if quoted is None:
                quoted = self._emit(formula, reason, context)
            context.known[formula] = _Known(quoted)

    def _open(self, title: str, assumed: Sequence[Expr], context: _Context) -> None:
        """One long assumption is cited by the opening line. More get a line each."""
        long = [h for h in assumed if self._quoted(h, context) is None]
        apart = long if long[1:] else []
        shown = (self._text(h, context) for h in assumed if h not in apart and not is_domain_condition(h))
        self.lines.append(ProofLine(context.depth - 1, tuple(shown), "", title))
        context.known.update(dict.fromkeys(long, _Known((len(self.lines),))))
        self._learn((h for h in assumed if h in apart or h not in long), ASSUMED, context)

    def _cite(self, formulas: Iterable[Expr], context: _Context) -> list[Cite]:
        found: list[Cite] = []
        for formula in formulas:
            if (known := context.known.get(formula, _Known())).changes:
                self._learn([formula], citing("From {}. ", known.cites) + " ".join(known.changes), context)
            found += context.known.get(formula, known).cites
        return found

    def _walk(self, theorem: Theorem, context: _Context, is_side: bool = False) -> Sequence[Cite]:
        """Writes the lines of its proof, and returns how to cite its conclusion."""
        quoted = self._quoted(theorem.claim.show, context)
        is_minor = is_side and quoted is not None and is_routine(theorem)
        if is_minor and not (quoted and _numbers(self._cite(used_by(theorem), context))):
            return quoted or ()
        if earlier := self._earlier(theorem.claim.show, context):
            return earlier
        while theorem.rule.name in _ADDING or only_changes_hypotheses(theorem):
            context, theorem = self._added(theorem, context), theorem.premises[-1]
        claim, rule, quote = theorem.claim, theorem.rule.name, partial(self._quote, context)
        if rule == "assumption":
            parts = conjuncts(claim.show)
            return self._cite(parts if {*parts} <= {*claim.hypotheses} else claim.hypotheses, context)
        if rule == "combine":
            return self._emit(claim.show, self._combination(theorem, context), context)
        says = [wording.said(theorem, quote)] if theorem.rule.says else []
        if not theorem.premises:
            reason = wording.reason(rule, says, self._cite(claim.hypotheses, context), is_leaf=True)
            return self._emit(claim.show, reason, context)
        sides = _SIDE_CONDITIONS.get(rule, range((rule in _OPENING) * len(theorem.premises) - 1))
        cites: list[Cite] = []
        for place, premise in enumerate(theorem.premises):
            if (rule, place) == ("estimate", 2):
                cites = [*self._emit(link_of(theorem), wording.reason("evident", says, cites), context)]
            is_trifling = place in sides or self._quoted(premise.claim.show, context) == ()
            if (is_trifling and is_routine(premise) and rule != "replace") or is_as_wanted(theorem, place):
                continue
            if is_granted(theorem, premise):
                continue
            inner, before = self._inside(theorem, place, context, cites), len(self.lines)
            found = self._walk(premise, inner, place in sides)
            is_new = [*found] == [len(self.lines)] != [before]
            if is_new and rule == "replace" and cites and self.lines[-1].depth == context.depth:
                return self._with_an_equation(claim.show, cites, context)
            if rule in ("replace", "estimate") and self._last[0] == rule and is_new:
                if premise is theorem.premises[-1]:
                    self.lines.pop()
                    says, found = [*says, *self._last[1]], self._last[2]
            elif (rule, place) == ("monotone", 4) and is_new:
                self.lines[-1] = replace(self.lines[-1], show=self._text(tidy_slope(premise), inner))
            cites += _numbers(found) if place in sides and rule != "replace" else found
        reason = wording.reason("evident" if is_as_wanted(theorem, 0) else rule, says, cites)
        return self._emit(claim.show, reason, context, (rule, says, cites))

    def _with_an_equation(self, show: Expr, equation: Sequence[Cite], context: _Context) -> tuple[Cite, ...]:
        """The last line says `show` instead, which it is once the equation has been put in."""
        reason, known = self.lines.pop().reason, self._last[2] if self._last[0] == "equation" else []
        bare, cites = self._last[1][0] if known else reason, [*equation, *known]
        reason = bare + citing(" Put in {}.", (cite for cite in cites if listed([cite]) not in bare))
        return self._emit(show, reason, context, ("equation", [bare], cites))

    def _inside(self, theorem: Theorem, place: int, context: _Context, by: Sequence[Cite] = ()) -> _Context:
        """For a subgoal. What it assumes anew opens a block. `by` is why the step may change hypotheses."""
        premise, rule = theorem.premises[place], theorem.rule.name
        sources = origins(theorem.claim, rule, theorem.args, premise.claim)
        says = [wording.said(theorem, partial(self._quote, context))] if sources and theorem.rule.says else []
        says = [] if by and rule == "replace" else says
        inner = replace(context, known=dict(context.known))
        for formula, old in sources.items():
            parts = [context.known.get(h, _Known()) for h in old]
            cites = (*(cite for part in parts for cite in part.cites), *(by if rule == "replace" else ()))
            changes = (*(c for part in parts for c in part.changes), *says)
            is_one = len(parts) == 1 and not changes
            is_one = is_one and (parts[0].is_rewritten or (len(parts[0].cites) == 1 and rule == "replace"))
            inner.known[formula] = _Known(cites, changes, is_one)
        assumed = [h for h in used_by(premise) if h not in sources and h not in theorem.claim.hypotheses]
        if rule not in _ADDING and ((title := block_title(theorem, place)) or assumed):
            inner = replace(inner, depth=context.depth + 1)
            self._open(title or "Suppose", assumed, inner)
        return inner

    def _added(self, theorem: Theorem, context: _Context) -> _Context:
        """Writes what a step adds to the hypotheses, and returns the context for the rest of the proof."""
        rule, args, (*sides, rest) = theorem.rule.name, theorem.args, theorem.premises
        if rule == "keep":
            return context
        new = [h for h in used_by(rest) if h not in theorem.claim.hypotheses]
        general = self._in_general(sides.pop(0), context) if rule == "specialise" else args[:1]
        if rule == "instantiate":
            sides = [side for side in sides if not is_routine(side)]
        cites = [cite for side in sides for cite in self._walk(side, context, True)]
        inner = self._inside(theorem, -1, context, cites if rule == "replace" else _numbers(cites))
        if rule == "generalise":
            terms = {v: t.substitute(context.terms) for v, t in named_terms(args[0], rest.claim).items()}
            return replace(inner, terms={**context.terms, **terms})
        if rule == "cut":
            inner.known.update(dict.fromkeys(new, _Known(tuple(cites))))
        elif rule in ("apply", "specialise"):
            reason = wording.applying(general[0], args[-1], cites, partial(self._quote, context))
            for formula in (h for h in new if not is_domain_condition(h)):
                inner.known[formula] = _Known(self._emit(formula, reason, inner))
        elif rule == "instantiate":
            for formula, source in origins(theorem.claim, rule, args, rest.claim).items():
                if formula in new:
                    reason = citing("An instance of {}", self._cite(source, context), "An instance")
                    self._learn([formula], reason + citing(", given {}", _numbers(cites)) + ".", inner)
        elif rule == "restate":
            for formula in (h for h in new if not is_domain_condition(h)):
                self._learn(
                    [formula],
                    wording.reason("evident", (), self._cite(theorem.claim.hypotheses, context)),
                    inner,
                )
        elif rule in ("obtain", "define") and new:
            title = (
                citing(f"Take `{args[1]}` as in {{}}", self._cite(args[:1], context))
                if rule == "obtain"
                else ""
            )
            self._open(title or "Let", new, inner := replace(inner, depth=inner.depth + 1))
        return inner

    def _in_general(self, theorem: Theorem, context: _Context) -> Sequence[Cite]:
        self._open("In general", used_by(theorem), inner := _Context(context.depth + 1))
        return self._walk(theorem, inner) or ["that"]

    def _combination(self, theorem: Theorem, context: _Context) -> str:
        equations: list[Cite] = []

        def cite(relation: Expr) -> Cite:
            """By its line, if it has one to itself."""
            text = self._text(relation, context)
            cites = self._cite([relation], context)
            for number in _numbers(cites):
                if text in (self.lines[number - 1].show, *self.lines[number - 1].given):
                    return number
            if context.known.get(relation, _Known()).is_rewritten:
                equations.extend(cites[1:])
                return cites[0]
            return f"`{text}`"

        parts = [(weight, list(map(cite, relations))) for weight, relations in theorem.args[1]]
        rest = (h for h in theorem.claim.hypotheses if all(h not in own for _, own in theorem.args[1]))
        named = {cite for _, cites in parts for cite in cites}
        others = [cite for cite in (*equations, *self._cite(rest, context)) if cite not in named]
        return wording.combination(theorem.args[0], parts, others, partial(self._quote, context))


def _numbers(cites: Iterable[Cite]) -> list[int]:
    return [cite for cite in cites if isinstance(cite, int)]
