"""For a link that fails: the hypothesis that it may lack, and the edit that may mend it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations, takewhile, tee
from typing import NamedTuple

from verify.claims import Claim, ClaimError
from verify.claims.tex.reading import Reading, reading_of, unknowns_of
from verify.claims.tex.sorts import REAL
from verify.claims.tex.terms import RANGED, UNKNOWN, Term, call, number
from verify.claims.tex.tokens import TexError, spelled

from .attempts import Attempt, Attempts, fails_at
from .edits import Edit, Source, edits
from .tasks import Offer, Task

#: Letters for step sizes and probabilities, which are often small without saying so.
_RATES = ("eta", "gamma", "alpha", "beta", "delta", "epsilon", "varepsilon", "rho", "h", "p", "q")

Candidate = tuple[Edit, Term, Claim]


def _slack(bound: Term) -> Term:
    small, large = bound.args if bound.value[0] == "<" else bound.args[::-1]
    return Term("add", args=(large, Term("neg", args=(small,))))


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
            return fails_at(
                self.attempts.showing(failure, excuse.offer.term), failure.decision.counterexample
            )
        return True

    def signs(self, failure: Attempt) -> list[Excuse]:
        """That each number is positive, unless each is so at the counterexample."""
        found = [self._excuse(n, ">", number(0), f"{self._latex(n)} > 0") for n in self.numbers]
        return found if any(self._rules_out(excuse, failure) for excuse in found) else []

    def sizes(self, failure: Attempt, is_stated: bool) -> Iterator[Excuse]:
        """Other conditions that papers often leave to the text.

        If the context `is_stated` by the author, what it bounds has no further bound, unless it is a rate.
        """
        stated = {
            s for offer in failure.offers if offer.kind in ("side", "given") for s in offer.term.symbols
        }
        for excuse in self._sizes():
            symbols = excuse.offer.term.symbols
            is_rate = any(symbol.name.split("_")[0] in _RATES for symbol in symbols)
            if (is_rate or not is_stated or not symbols <= stated) and self._rules_out(excuse, failure):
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
        contexts: Sequence[Sequence[Offer]],
        kinds: Sequence[str],
        until: float = 0.03,
    ) -> Mend | None:
        """The likeliest edit with which it follows from one of the `contexts`, the last of which is largest.

        The counterexamples in `failures` meet that context, so they rule out most edits at once. The search
        stops when only the share `until` of the time is left.
        """
        task, attempts = self.task, self.attempts
        letters = [spelled(task.tokens[slice(*n.span)]) for n in self.numbers if not n.args][:6]
        points = [
            failure.decision.counterexample for failure in failures[1:] if failure.decision.counterexample
        ]
        candidates = self.candidates(kinds, letters, failures[0])
        # Where the link itself was refuted at once, so is a wrong edit. Those contexts go first.
        quick = [offers for offers in contexts if attempts.is_refuted_at_once(self.term, offers)]
        slow = [offers for offers in contexts if offers not in quick]
        quick = [a for a in quick if a is quick[0] or not any({*a} < {*b} for b in quick)]
        last = [*slow[:1], *slow[1:][-1:]]
        is_equation = self.term.value == "=="  # making it a bound is the last resort
        for group, is_last in ((quick, False), (last, False), ([*quick, *last] * is_equation, True)):
            candidates, fresh = tee(candidates)
            for edit, term, claim in fresh if group else ():
                if attempts.left < until * attempts.seconds:
                    return None
                if (is_equation and edit.kind == "relation") != is_last or any(
                    fails_at(claim, p) for p in points
                ):
                    continue
                if proof := self._proof(term, group, 0.1):
                    return self._mend(edit, proof, candidates, failures[0], slow[:1])
        return None

    def _proof(self, term: Term, contexts: Sequence[Sequence[Offer]], share: float) -> Attempt | None:
        tries = (self.attempts.run(term, offers, share) for offers in contexts)
        return next((tried for tried in tries if tried.is_proved), None)

    def _mend(
        self,
        edit: Edit,
        proof: Attempt,
        others: Iterable[Candidate],
        failure: Attempt,
        larger: Sequence[Sequence[Offer]],
    ) -> Mend:
        """Many edits make a bound true. The author meant the one that gives away the least."""
        attempts, point = self.attempts, failure.decision.counterexample
        stop = max(attempts.left - attempts.seconds / 5, 0)
        for other, term, _ in takewhile(lambda _: attempts.left > stop and self.term.value != "==", others):
            with suppress(ClaimError):
                no_tighter = attempts.showing(failure, call(">=", _slack(term), _slack(proof.show)))
                if point and fails_at(no_tighter, point):
                    better = self._proof(term, [proof.offers, *larger], 0.04)
                    edit, proof = (other, better) if better else (edit, proof)
        return Mend(edit, proof, *self.source.before_and_after(edit))

    def candidates(self, kinds: Sequence[str], letters: Sequence[str], base: Attempt) -> Iterator[Candidate]:
        """The edits after which it holds at the counterexample."""
        seen, point = {self.term}, base.decision.counterexample
        sides = (0, 1) if self.task.is_after_a_slip else (1, 0)
        for edit in edits(self.term, self.task.tokens, self.task.sign, sides, letters):
            term = self._edited(edit) if edit.kind in kinds and self.attempts.left > 0 else None
            if term is not None and term not in seen and term.args[0] != term.args[1]:
                seen.add(term)
                with suppress(ClaimError):
                    claim = self.attempts.showing(base, term)
                    if not (point and fails_at(claim, point)):
                        yield edit, term, claim

    def _edited(self, edit: Edit) -> Term | None:
        try:
            reading = reading_of(edit.applied(self.task.tokens), self.task.notation)
        except TexError:
            return None
        if not isinstance(reading, Reading) or unknowns_of(reading.term) or len(reading.term.args) != 2:
            return None
        return replace(reading.term) if reading.term.symbols <= self.term.symbols else None
