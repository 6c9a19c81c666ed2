"""Choose from a link's context what its proof might use, the likeliest first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from verify.claims.tex.reading import Reading, unknowns_of
from verify.claims.tex.sorts import REAL
from verify.claims.tex.terms import Symbol, Term, all_of, call, name, number

from ..reading.model import Fact, Link
from ..reading.quantifiers import bound_on, for_all, head_of, horizons, ranges_in, subscripts, unquantified
from .claims import presuppositions
from .tasks import Offer

#: The most facts that are handed to the search at once.
MAX_FACTS = 30
_SIGNS = {"smooth": ">", "lipschitz": ">=", "strongly_convex": ">="}


class Standing(NamedTuple):
    """What is known of a link that has been checked."""

    is_proved: bool
    #: It is a slip, or its proof trusts one.
    is_flawed: bool
    #: The bounds on its free indices under which it was proved, or is taken as printed.
    bounds: tuple[Term, ...]


class Selection:
    """`facts[n]` is where offer n comes from, or None if it comes from the link itself."""

    def __init__(self, link: Link, sorts: Mapping[Symbol, str], standings: Mapping[Link, Standing]) -> None:
        assert isinstance(link.reading, Reading)
        self.link, self.term, self._sorts, self._standings = link, link.reading.term, sorts, standings
        self.facts: list[Fact | None] = []
        self.offers: list[Offer] = []
        self._offers: dict[Term, Offer] = {}
        self._hypotheses = link.context.hypotheses
        self._in_force = {fact.term for fact in self._hypotheses if fact.kind == "given"}
        self._own = self._heavy(self.term.symbols)

    def _heavy(self, symbols: Iterable[Symbol]) -> frozenset[Symbol]:
        """The functions, sequences, vectors and matrices among them."""
        return frozenset(s for s in symbols if s.indices or s.arguments or self._sorts.get(s, REAL) != REAL)

    def _offer(self, term: Term, kind: str, fact: Fact | None = None) -> Offer:
        if term not in self._offers:
            self._offers[term] = Offer(
                len(self.facts), term, kind, _definable(term) if kind == "given" else None
            )  # type: ignore[arg-type]
            self.facts.append(fact)
            self.offers.append(self._offers[term])
        return self._offers[term]

    def is_flawed(self, fact: Fact) -> bool:
        return any(self._standings[link].is_flawed for link in fact.links if link in self._standings)

    def is_proved(self, fact: Fact) -> bool:
        return bool(fact.links) and all(
            k in self._standings and self._standings[k].is_proved for k in fact.links
        )

    def lines(self) -> list[Fact]:
        """The earlier lines and results that bear on the link, the likeliest first."""
        context, cites = self.link.context, self.link.cites
        wanted, scored = _parts(self.term), []
        changed = _parts(self.term.args[0]) ^ _parts(self.term.args[1]) or wanted
        for age, fact in enumerate(reversed((*context.results, *context.lines))):
            if not fact.term.symbols & self.term.symbols and not (fact.universal and fact.labels & {*cites}):
                continue
            own, is_own_proof = _parts(fact.term), age < len(context.lines)
            rank = min((n for n, label in enumerate(cites) if label in fact.labels), default=None)
            score = 2 * len(own & changed) / (len(own | changed) or 1) + len(own & wanted) / (
                len(own | wanted) or 1
            )
            if fact.links and fact.links[-1].chain == self.link.chain:
                score = score / 4 if not self.is_flawed(fact) else score
            elif len(fact.links) == 1 and any(
                len(other.links) > 1 and fact.links[0] in other.links for other in context.lines
            ):
                score *= 0.7
            if rank is not None:
                score += 0.5 + 1 / (1 + rank)
            elif not is_own_proof and (score < 1 or not self._heavy(fact.term.symbols)):
                continue
            scored.append((-score - 0.1 / (1 + age), age, fact))
        return list(dict.fromkeys(fact for _, _, fact in sorted(scored, key=lambda entry: entry[:2])))

    def _stated(self, fact: Fact) -> Term:
        """A line for all values of its free indices, and under its hypotheses that are not in force here."""
        term = fact.term
        if fact.kind != "line":
            return term
        standing = [self._standings.get(link) for link in fact.links]
        bounds = (
            [b for s in standing if s for b in s.bounds]
            if standing and all(standing)
            else index_bounds(term, fact.under)
        )
        under = _connected(term.symbols, [f for f in fact.under if f.kind == "given"], through=fact.under)
        pinned = {s for f in under for s in f.term.symbols if not bound_on(f.term, s)}
        variables = [s for s in subscripts(term) if s not in pinned]
        variables += [s for s in sorted(term.symbols) if s.name in fact.universal and s == Symbol(s.name)]
        variables = [s for s in dict.fromkeys(variables) if s.name not in fact.hidden]
        guards = [f.term for f in under if f.term not in self._in_force or f.term.symbols & {*variables}]
        return for_all(term, variables, [*guards, *bounds], term.indices)

    def closed(self, facts: Sequence[Fact], reach: int) -> tuple[Offer, ...]:
        """These lines with the hypotheses that go with them and the link.

        At `reach` 0 those speak only of numbers, or define; at 1 they bring in no new function, sequence or
        vector; at 2 they are connected to the link through those; at 3 through anything.
        """
        chosen = [self._offer(self._stated(fact), "printed", fact) for fact in facts]
        symbols = set(self.term.symbols).union(*(offer.term.symbols for offer in chosen))
        waiting = [f for f in self._hypotheses if f.kind == "given" or reach > 1 or self._fits(f, symbols)]
        size = -1
        while size < (size := len(chosen)):
            for fact in list(waiting):
                heavy, shared = self._heavy(fact.term.symbols), fact.term.symbols & symbols
                is_defined = fact.head in symbols and fact.head not in unquantified(fact.term).args[1].symbols
                is_plain = not any(s.arguments or self._sorts.get(s, REAL) != REAL for s in heavy)
                tests = (
                    shared
                    and (
                        not heavy
                        or (heavy <= symbols and is_plain)
                        or (is_defined and (reach or is_plain or fact.declared))
                    ),
                    heavy and heavy <= symbols,
                    heavy & symbols,
                    shared,
                )
                if any(tests[: reach + 1]):
                    waiting.remove(fact)
                    symbols |= fact.term.symbols
                    kind = "printed" if fact.kind == "doubtful" else "given" if heavy else "side"
                    chosen.append(self._offer(fact.term, kind, fact))
        for fact in waiting:  # "L-smooth" says that L is positive
            body = unquantified(fact.term)
            if fact.kind == "given" and body.is_call(*_SIGNS) and body.args[-1].symbols & symbols:
                if body.args[-1].symbols <= fact.term.symbols:
                    chosen.append(
                        self._offer(call(_SIGNS[body.value], body.args[-1], number(0)), "side", fact)
                    )
        own = [self._offer(bound, "bound") for bound in index_bounds(self.term, self._hypotheses)]
        own += [self._offer(term, "presupposed") for term in presuppositions(self.term)]
        return tuple(dict.fromkeys((*own, *sorted(chosen, key=lambda offer: offer.kind == "printed"))))

    def _fits(self, fact: Fact, symbols: set[Symbol]) -> bool:
        """A doubtful hypothesis comes early only if it bounds the link's own numbers."""
        return fact.head is None and not self._heavy(fact.term.symbols) and fact.term.symbols <= symbols

    def tiers(self) -> tuple[list[tuple[Offer, ...]], int, tuple[Offer, ...] | None, list[tuple[Offer, ...]]]:
        """As the fields of a task."""
        lines = self.lines()
        sound = [fact for fact in lines if not self.is_flawed(fact)]
        flawed = [fact for fact in lines if self.is_flawed(fact)]
        unproved = [fact for fact in sound if not self.is_proved(fact)]
        steps = [((), 0), ((), 1), (sound[:1], 0), ((), 2), (sound[:3], 1), (sound[:6], 2)]
        tiers = [self.closed(*step) for step in steps]
        near, whole = tiers[3], self.closed(unproved, 3)
        tiers = [tier for tier in dict.fromkeys(tiers) if len(tier) <= MAX_FACTS or tier == tiers[0]]
        last = [self.closed(flawed[:1], 0), self.closed([*flawed[:3], *sound[:2]], 1)] if flawed else []
        kept = whole if len(whole) <= MAX_FACTS else None
        return tiers, tiers.index(near) if near in tiers else len(tiers), kept, list(dict.fromkeys(last))

    def gaps(self) -> Iterator[str]:
        """What was not read and might save the link."""
        near = _connected(self.term.symbols, self._hypotheses)
        names = {s.name for fact in (self, *near) for s in fact.term.symbols}
        names |= {letter.split("_")[0] for letter in names}
        for item in self.link.context.unread:
            if item.is_hypothesis and item.names & names - {s.name for s in self.term.indices}:
                yield f"the hypothesis at {item.place.file}:{item.place.line} was not read"
        for fact in near:
            if unknowns_of(fact.term) or fact.guesses:
                yield f"the hypothesis at {fact.place.file}:{fact.place.line} was read only in part"
        for symbol in self.term.symbols:
            others = [s for s in self.term.symbols if s.name == symbol.name and s.indices > symbol.indices]
            if others and not symbol.arguments:
                yield f"{symbol.name} with and without an index were read as unrelated"


def _connected(symbols: Iterable[Symbol], facts: Sequence[Fact], through: Sequence[Fact] = ()) -> list[Fact]:
    reached, size = set(symbols), -1
    while size < (size := len(reached)):
        reached.update(*(fact.term.symbols for fact in (*facts, *through) if fact.term.symbols & reached))
    return [fact for fact in facts if fact.term.symbols & reached]


def index_bounds(term: Term, hypotheses: Sequence[Fact]) -> list[Term]:
    """The range that the hypotheses give each free index: where they speak of what it indexes, or use its letter."""
    ranged = [(fact.term, *found) for fact in hypotheses for found in ranges_in(fact.term)]
    fixed = set().union(*(horizons(whole) for whole, *_ in ranged))
    letters = {Symbol(letter) for _, letter, _, _ in ranged}
    bounds = []
    for index in sorted(({*subscripts(term)} | (letters & term.symbols)) - fixed):
        holders = {
            p.symbol for p in term.walk() if p.kind == "name" and any(index in a.symbols for a in p.args)
        }
        sharing = [
            entry
            for entry in ranged
            if any(
                p.symbol in holders and Symbol(entry[1]) in p.symbols
                for p in entry[0].walk()
                if p.kind == "name"
            )
        ]
        same = [entry for entry in ranged if entry[1] == index.name]
        for _, _, low, high in (
            [entry for entry in sharing if entry in same]
            or (sharing if len(holders) == 1 and all(h.indices == 1 for h in holders) else [])
            or same
        ):
            if not (low.symbols | high.symbols) & letters:
                bounds += [call(">=", name(index.name), low)] + [call("<=", name(index.name), high)] * (
                    not high.is_call("oo")
                )
    return list(dict.fromkeys(bounds))


def _definable(term: Term) -> Symbol | None:
    """The symbol that it defines for all arguments, if it does so outright."""
    bound = []
    while term.is_call("forall") and len(term.args) == 2:
        bound.append(term.args[1])
        term = term.args[0]
    head = head_of(term)
    if not head or not bound or head.symbol in term.args[1].symbols:
        return None
    slots = [*head.args[0].args, *head.args[1:]] if head.kind == "apply" else list(head.args)
    return head.symbol if len(slots) == len(bound) and set(slots) == set(bound) else None


@cache
def _parts(term: Term) -> frozenset[Term]:
    """Its names, calls and products, whatever their indices."""
    erased = term.mapped(lambda part: name(part.value) if part.kind == "name" else part)
    return frozenset(
        p for side in erased.args for p in side.walk() if p.kind not in ("number", "neg") and p.symbols
    )
