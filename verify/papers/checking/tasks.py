"""All that a worker needs to check one link, as plain data."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from verify.claims.tex.notation import Notation
from verify.claims.tex.reading import Reading
from verify.claims.tex.terms import Symbol, Term
from verify.claims.tex.tokens import Token
from verify.records import CheckResult

OfferKind = Literal["side", "given", "printed", "bound", "presupposed", "excuse"]


class Offer(NamedTuple):
    """Something that a proof may use. `number` is its place among the link's offers.

    A `side` condition speaks only of numbers, a `bound` is the range of a free index, and a `presupposed`
    condition makes the link's own terms defined.
    """

    number: int
    term: Term
    kind: OfferKind
    #: The symbol for which it can stand as a `let`.
    defines: Symbol | None = None


class Vocabulary(NamedTuple):
    """What is known of the symbols."""

    declared: Mapping[str, frozenset[str]]
    shapes: Mapping[str, str]
    sorts: Mapping[Symbol, str]
    constants: frozenset[Symbol]


class Tiers(NamedTuple):
    """Parts of a link's context. Only `flawed` has lines that are themselves slips."""

    #: From which to seek a proof, the smallest first.
    growing: Sequence[tuple[Offer, ...]]
    #: All that is said of the link's own functions, sequences and vectors, and all that bears on it at all.
    #: Each is None if it is too much to try.
    near: tuple[Offer, ...] | None
    whole: tuple[Offer, ...] | None
    flawed: Sequence[tuple[Offer, ...]]
    #: For a search that chooses among them itself.
    focus: tuple[Offer, ...]
    #: One earlier line each, the likeliest first, and then the first few together.
    singles: Sequence[tuple[Offer, ...]]


class Task(NamedTuple):
    pending: CheckResult
    tokens: tuple[Token, ...]
    sign: int
    #: The source from the character `offset` on, as far as the tokens reach.
    source: str
    offset: int
    reading: Reading
    notation: Notation
    vocabulary: Vocabulary
    tiers: Tiers
    #: What was not read, and might save the link.
    gaps: tuple[str, ...]
    complete: bool
    #: The author has stated hypotheses in `% verify:` lines.
    is_annotated: bool
    #: Its result states hypotheses, and all that its proof has said or cited so far was read.
    is_self_contained: bool
    #: The link before it in its chain is a slip, so its own left side may be what is wrong.
    is_after_a_slip: bool
    #: Instances of facts at the link's own terms, the fittest first. Each ends a group with its bounds.
    matches: Sequence[tuple[Offer, ...]] = ()
    #: The last line before it, after the bounds on its numbers, if both speak of just the same things.
    restated: tuple[Offer, ...] = ()
    is_conclusion: bool = False

    @property
    def essence(self) -> str:
        """All that its answer depends on, whichever line the link stands on."""
        growing, near, whole, flawed, focus, singles = self.tiers
        parts = (*growing, near, whole, *flawed, focus, *singles, *self.matches, self.restated)
        offers = dict.fromkeys(offer for tier in parts for offer in tier or ())
        symbols = self.reading.term.mentioned.union(*(offer.term.mentioned for offer in offers))
        declared, shapes, sorts, constants = self.vocabulary
        known = [(s, sorts.get(s), s in constants, shapes.get(s.name)) for s in sorted(symbols)]
        tiers = [tier and [offer.number for offer in tier] for tier in parts]
        words = sorted((word, sorted(names)) for word, names in declared.items())
        link = self.pending.link and (
            self.pending.link.notes,
            self.pending.link.left,
            self.pending.link.right,
        )
        flags = (
            len(growing),
            self.gaps,
            self.complete,
            self.is_annotated,
            self.is_self_contained,
            self.is_after_a_slip,
            self.is_conclusion,
        )
        return repr((link, self.source, self.reading[:3], [*offers], tiers, known, words, flags))


class Answer(NamedTuple):
    check: CheckResult
    #: The numbers of the offers that its proof used.
    used: tuple[int, ...] = ()

    @property
    def verdict(self) -> str:
        return self.check.verdict
