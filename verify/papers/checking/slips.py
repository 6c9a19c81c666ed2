"""For a link that fails: the hypothesis that it may lack, and the edit that may mend it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, permutations
from typing import NamedTuple

from verify.claims import ClaimError, Expr
from verify.claims.tex.reading import Reading, reading_of, unknowns_of
from verify.claims.tex.sorts import REAL
from verify.claims.tex.terms import RANGED, UNKNOWN, Symbol, Term, call, number
from verify.claims.tex.tokens import TexError, spelled

from ..reading.quantifiers import unquantified
from .attempts import Attempt, Attempts, Mode, Point, point_of
from .edits import Edit, edits
from .quoting import Source
from .tasks import Offer, Task

#: Letters for step sizes and probabilities, which are often small without saying so.
_RATES = ("eta", "gamma", "alpha", "beta", "delta", "epsilon", "varepsilon", "rho", "h", "p", "q")

#: So many edits get a brief search before the first of them get a long one.
_WAITING = 3

Contexts = Sequence[Sequence[Offer]]
Candidate = tuple[Edit, Term, Expr]


def _slack(bound: Term) -> Term:
    small, large = bound.args if bound.value[0] == "<" else bound.args[::-1]
    return Term("add", args=(large, Term("neg", args=(small,))))


def _bounded_above(fact: Term) -> frozenset[Symbol]:
    """Those on the smaller side of a comparison, or that an equation gives."""
    body = unquantified(fact)
    return (
        body.args[body.value[0] == ">"].symbols if body.is_call("<", "<=", ">", ">=", "==") else frozenset()
    )


class Mend(NamedTuple):
    edit: Edit
    proof: Attempt
    before: str
    after: str


class Excuse(NamedTuple):
    """A hypothesis with which the link follows, and its LaTeX."""

    offer: Offer
    latex: str


class Slips:
    def __init__(self, task: Task, attempts: Attempts) -> None:
        self.task, self.attempts, self.term = task, attempts, task.reading.term
        self.source = Source(task.tokens, task.source, task.offset)
        #: Its numbers that have a name, each with the ranges that bind its indices.
        self.numbers = dict(self._numbers(self.term, ()))
        #: Where edits were seen to fail, and the time left at which no further edit is read.
        self._points, self._stop = list[Point](), 0.0

    def _numbers(self, term: Term, ranges: tuple[Term, ...]) -> Iterator[tuple[Term, tuple[Term, ...]]]:
        if term.kind == "name":
            is_number = self.task.vocabulary.sorts.get(term.symbol, REAL) == REAL and not term.takes
            is_number &= not term.value.startswith(UNKNOWN)
            is_number &= term.value not in self.task.vocabulary.declared.get("random", ())
            if is_number and term.symbol in self.term.symbols and term.span[0] < term.span[1]:
                yield term, tuple(r for r in ranges if r.args[1].symbol in term.symbols)
        else:
            for part in term.args:
                yield from self._numbers(part, (term, *ranges) if term.is_call(*RANGED) else ranges)

    def _excuse(self, left: Term, sign: str, right: Term, latex: str) -> Excuse:
        term = call(sign, left, right)
        for binder in self.numbers.get(left, ()):
            term = call("forall", term, *binder.args[1:])
            low, high = (self._latex(end) for end in binder.args[2:])
            latex += f" for {binder.binds} in {low}..{high}"
        return Excuse(Offer(-1, term, "excuse"), latex)

    def _latex(self, term: Term) -> str:
        if term.span[0] == term.span[1]:
            return term.value if term.kind != "add" else "..."
        text = self.source.quoted(term.span)
        return (
            text.removesuffix("^{2}").removesuffix("^2")
            if term.kind == "name" and "^2" in text.replace("{", "")
            else text
        )

    def _rules_out(self, excuse: Excuse, failure: Attempt) -> bool:
        """Whether the counterexample breaks it. If not, it cannot be what the link lacks."""
        assert failure.decision.counterexample
        with suppress(ClaimError):
            condition = self.attempts.showing(failure, excuse.offer.term)
            return point_of(failure.decision.counterexample).breaks(condition)
        return True

    def positives(self) -> list[Excuse]:
        return [self._excuse(n, ">", number(0), f"{self._latex(n)} > 0") for n in self.numbers]

    def signs(self, failure: Attempt) -> list[Excuse]:
        """That each number is positive, unless each is so at the counterexample."""
        found = self.positives()
        if self.task.is_annotated:  # then an index starts where the author says
            starts = {offer.term.args[0] for offer in failure.offers if offer.kind == "bound"}
            found = [excuse for excuse in found if excuse.offer.term.args[0] not in starts]
        return found if any(self._rules_out(excuse, failure) for excuse in found) else []

    def sizes(self, failure: Attempt, is_stated: bool) -> Iterator[Excuse]:
        """Other conditions that papers often leave to the text.

        If the context `is_stated` by the author, what it bounds has no further bound, unless it is a rate
        that is only said to be positive.
        """
        facts = [offer.term for offer in failure.offers if offer.kind in ("side", "given")]
        stated = {symbol for fact in facts for symbol in fact.symbols}
        stated |= {
            symbol for offer in failure.offers if offer.kind == "bound" for symbol in offer.term.symbols
        }
        settled = {symbol for fact in facts for symbol in _bounded_above(fact)}
        for excuse in self._sizes():
            small, large = excuse.offer.term.args if excuse.offer.term.is_call("<") else (number(0),) * 2
            rates = {symbol for symbol in small.symbols - settled if symbol.name.split("_")[0] in _RATES}
            is_usual = (rates and not large.symbols) or not excuse.offer.term.symbols <= stated
            if (is_usual or not is_stated) and self._rules_out(excuse, failure):
                yield excuse

    def _sizes(self) -> Iterator[Excuse]:
        plain = [n for n, ranges in self.numbers.items() if not ranges]
        for n in self.numbers:
            is_large = (
                n.value[0].isupper() or n.symbol in self.term.indices or n.value in ("kappa", "d", "n", "m")
            )
            for sign in (">",) if is_large else ("<",) if len(n.value) > 1 else "<>":
                yield self._excuse(n, sign, number(1), f"{self._latex(n)} \\{'g' if sign == '>' else 'l'}e 1")
        for part in self.term.walk():
            for factor in part.args if part.kind == "mul" else ():
                if factor.kind in ("add", "apply") and factor.symbols <= self.term.symbols:
                    yield self._excuse(factor, ">", number(0), f"{self._latex(factor)} \\ge 0")
        for a, b in permutations(plain[:4], 2):
            yield self._excuse(a, "<", b, f"{self._latex(a)} \\le {self._latex(b)}")
            if len(a.value) > 1 and b.value[0].isupper():
                yield self._excuse(
                    Term("mul", args=(a, b)), "<", number(1), f"{self._latex(a)} {self._latex(b)} \\le 1"
                )

    def sufficient(self, failure: Attempt, excuses: Sequence[Excuse]) -> tuple[Attempt, list[str]]:
        """The attempt with these as well, and if it is a proof, those of them that it needs."""
        tried = self.attempts.run(self.term, [*failure.offers, *(excuse.offer for excuse in excuses)], 0.08)
        tried = self.attempts.refuted(tried, 0, 0.08) if len(excuses) > 1 else tried
        spare = [excuse.offer for excuse in reversed(excuses)] * (len(excuses) > 1)
        needed = self.attempts.without(tried, spare).offers if tried.is_proved else ()
        return tried, [excuse.latex for excuse in excuses if excuse.offer in needed]

    def mend(
        self,
        failures: Sequence[Attempt],
        contexts: Contexts,
        kinds: Sequence[str],
        until: float = 0.03,
    ) -> Mend | None:
        """The likeliest edit with which it follows from one of the `contexts`, the smallest first.

        The counterexamples in `failures` meet each of those, so they rule out most edits at once, and so
        does each point at which an edit fails. The search stops when the share `until` of the time is left.
        """
        task, attempts = self.task, self.attempts
        letters = [spelled(task.tokens[slice(*n.span)]) for n in self.numbers if not n.args][:6]
        self._points = [point_of(found) for f in failures if (found := f.decision.counterexample)]
        start, stop, is_equation = attempts.left, until * attempts.seconds, self.term.value == "=="
        small, turned = (
            [kind for kind in kinds if (kind == "relation") == is_turn] for is_turn in (False, True)
        )
        first = self._plausible(self.candidates(small, letters, failures[0]), failures[0])
        turns = self._plausible(self.candidates(turned, letters, failures[0]), failures[0])
        # A bound that holds the other way round is likely meant so. For an equation, that is the last resort.
        candidates = chain(islice(first, None if is_equation else 1), turns, first)
        waiting: list[Candidate] = []
        for edit, term, show in candidates:
            if proof := self._glance(term, contexts, stop):
                return self._tightest(edit, proof, first, failures[0], contexts)
            if (
                not is_equation
                and edit.kind != "relation"
                and (point := attempts.objection(failures[0], show, 1))
            ):
                self._points.append(point)
                waiting = [other for other in waiting if not point.breaks(other[2])]
            else:
                waiting.append((edit, term, show))
            is_exact = is_equation and edit.kind != "relation"  # few wrong equations get this far
            if is_exact or len(waiting) == _WAITING or attempts.left - stop < (start - stop) / 2:
                if mend := self._persist(waiting, contexts, stop):
                    return mend
                waiting = []
            if attempts.left < stop:
                break
        return self._persist(waiting, contexts, stop)

    def _plausible(self, candidates: Iterable[Candidate], failure: Attempt) -> Iterator[Candidate]:
        for edit, term, show in candidates:
            if not any(point.breaks(show) for point in reversed(self._points[1:])):
                if point := self.attempts.objection(failure, show):
                    self._points.append(point)
                else:
                    yield edit, term, show

    def _likely(self, term: Term, contexts: Contexts) -> Iterator[Sequence[Offer]]:
        return (offers for offers in contexts if not self.attempts.seems_to_fail(term, offers))

    def _glance(self, term: Term, contexts: Contexts, stop: float, share: float = 0.06) -> Attempt | None:
        for offers in islice(self._likely(term, contexts), 1):
            share = min(
                max(share, 0.25 / self.attempts.seconds), (self.attempts.left - stop) / self.attempts.seconds
            )
            if (tried := self.attempts.run(term, offers, share, is_consistent=True)).is_proved:
                return tried
        return None

    def _persist(self, waiting: Sequence[Candidate], contexts: Contexts, stop: float) -> Mend | None:
        """A little longer for each, and then long searches for the first two, in other contexts too."""
        attempts = self.attempts
        for edit, term, _ in waiting if len(waiting) > 1 else ():
            if proof := self._glance(term, contexts, stop, 0.08):
                return Mend(edit, proof, *self.source.before_and_after(edit))
        for edit, term, _ in waiting[:2]:
            likely = list(islice(self._likely(term, contexts), 2)) if attempts.left > stop else []
            tries: list[tuple[Sequence[Offer], float, Mode]] = [(o, 0.06, "brief") for o in likely[1:]]
            tries += [(o, *way) for o in likely[:1] for way in ((0.12, "focused"), (0.2, "full"))]
            for offers, share, mode in tries:
                share = min(share, (attempts.left - stop) / attempts.seconds)
                if (tried := attempts.run(term, offers, share, mode=mode, is_consistent=True)).is_proved:
                    return Mend(edit, tried, *self.source.before_and_after(edit))
        return None

    def _tightest(
        self, edit: Edit, proof: Attempt, others: Iterable[Candidate], failure: Attempt, contexts: Contexts
    ) -> Mend:
        """Many edits make a bound true. The author meant the one that gives away the least."""
        attempts, side = self.attempts, int(self.task.is_after_a_slip)
        stop = self._stop = max(attempts.left - attempts.seconds / 7, attempts.seconds / 8)
        for other, term, _ in others if self.term.value != "==" else ():
            if term.args[side] != self.term.args[side] == proof.show.args[side]:
                continue  # that side came from the step before
            with suppress(ClaimError):
                no_tighter = attempts.showing(failure, call(">=", _slack(term), _slack(proof.show)))
                if self._points[0].breaks(no_tighter):
                    better = self._glance(term, [proof.offers, *contexts], stop)
                    edit, proof = (other, better) if better else (edit, proof)
        return Mend(edit, proof, *self.source.before_and_after(edit))

    def candidates(self, kinds: Sequence[str], letters: Sequence[str], base: Attempt) -> Iterator[Candidate]:
        """The edits after which it holds at the counterexample."""
        seen, found = {self.term}, base.decision.counterexample
        sides = (0, 1) if self.task.is_after_a_slip else (1, 0)
        for edit in edits(self.term, self.task.tokens, self.task.sign, sides, letters):
            term = self._edited(edit) if edit.kind in kinds and self.attempts.left > self._stop else None
            if term is not None and term not in seen and term.args[0] != term.args[1]:
                seen.add(term)
                with suppress(ClaimError):
                    show = self.attempts.showing(base, term)
                    if not (found and point_of(found).breaks(show)):
                        yield edit, term, show

    def _edited(self, edit: Edit) -> Term | None:
        try:
            reading = reading_of(edit.applied(self.task.tokens), self.task.notation)
        except TexError:
            return None
        if not isinstance(reading, Reading) or unknowns_of(reading.term) or len(reading.term.args) != 2:
            return None
        return reading.term if reading.term.symbols <= self.term.symbols else None
