"""For a link that fails: the hypothesis that it may lack, and the edit that may mend it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import permutations
from typing import NamedTuple

from verify.claims import ClaimError
from verify.claims.tex.reading import Reading, reading_of, unknowns_of
from verify.claims.tex.sorts import REAL
from verify.claims.tex.terms import RANGED, Term, call, number
from verify.claims.tex.tokens import TexError, spelled

from .attempts import Attempt, Attempts, fails_at
from .edits import Edit, Source, edits
from .tasks import Offer, Task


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

    def signs(self) -> list[Excuse]:
        """That each number is positive."""
        return [self._excuse(n, ">", number(0), f"{self._latex(n)} > 0") for n in self.numbers]

    def sizes(self) -> Iterator[Excuse]:
        """Other conditions that papers often leave to the text."""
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
        tried = self.attempts.run(self.term, [*failure.offers, *(excuse.offer for excuse in excuses)], 0.12)
        needed = self.attempts.pruned(tried, ["excuse"]).offers if tried.is_proved else ()
        return tried, [excuse.latex for excuse in excuses if excuse.offer in needed]

    def mend(
        self, failures: Sequence[Attempt], contexts: Sequence[Sequence[Offer]], kinds: Sequence[str]
    ) -> Mend | None:
        """The likeliest edit with which it follows from one of the `contexts`, the last of which is largest.

        The counterexamples in `failures` meet that context, so they rule out most edits at once.
        """
        task, attempts = self.task, self.attempts
        letters = [spelled(task.tokens[slice(*n.span)]) for n in self.numbers if not n.args][:6]
        points = [failure.decision.counterexample for failure in failures if failure.decision.counterexample]
        seen, base = {self.term}, failures[0]
        for edit in edits(self.term, task.tokens, task.sign, (1, 0), letters):
            if attempts.left < attempts.seconds / 20:
                break
            term = self._edited(edit) if edit.kind in kinds else None
            if term is None or term in seen or term.args[0] == term.args[1]:
                continue
            seen.add(term)
            with suppress(ClaimError):
                claim = attempts.showing(base, term)
                if any(fails_at(claim, point) for point in points):
                    continue
                for offers in contexts:
                    tried = attempts.run(term, offers, 0.1)
                    if tried.is_proved:
                        return Mend(edit, tried, *self.source.before_and_after(edit))
                points[:0] = [tried.decision.counterexample] if tried.decision.counterexample else []
        return None

    def _edited(self, edit: Edit) -> Term | None:
        try:
            reading = reading_of(edit.applied(self.task.tokens), self.task.notation)
        except TexError:
            return None
        if not isinstance(reading, Reading) or unknowns_of(reading.term) or len(reading.term.args) != 2:
            return None
        return replace(reading.term) if reading.term.symbols <= self.term.symbols else None
