"""Choose from a link's context what its proof might use, the likeliest first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from verify.claims.tex.reading import Reading, unknowns_of
from verify.claims.tex.sorts import REAL, is_transpose
from verify.claims.tex.terms import UNKNOWN, Symbol, Term, call, number

from ..reading.definitions import definable, presuppositions
from ..reading.model import Fact, Link
from ..reading.quantifiers import ranges_in, unquantified
from .lines import RELATED, Standing, index_bounds, ranked, stated
from .tasks import Offer, OfferKind, Tiers

#: The most facts that are handed to the search at once.
MAX_FACTS = 30
#: The most lines that are tried one at a time.
_SINGLES = 4
_SIGNS = {"smooth": ">", "lipschitz": ">=", "strongly_convex": ">="}


class Selection:
    """`facts[n]` is where offer n comes from, or None if it comes from the link itself."""

    def __init__(self, link: Link, sorts: Mapping[Symbol, str], standings: Mapping[Link, Standing]) -> None:
        assert isinstance(link.reading, Reading)
        self.link, self.term, self._sorts, self._standings = link, link.reading.term, sorts, standings
        self.facts: list[Fact | None] = []
        self.offers: list[Offer] = []
        #: By the number of an offer: the offers without which it does not hold.
        self.rests_on: dict[int, list[int]] = {}
        self._offers: dict[Term, Offer] = {}
        self._hypotheses = [fact for fact in link.context.hypotheses if not self._pins_an_index(fact)]
        self._in_force = {fact.term for fact in self._hypotheses if fact.kind == "given"}
        self.lines = ranked(link, self.term)
        self._own = [self._offer(bound, "bound") for bound in index_bounds(self.term, self._hypotheses)]
        self._own += [
            self._offer(term, "presupposed")
            for term in presuppositions(self.term)
            if term not in self._in_force
        ]

    def _pins_an_index(self, fact: Fact) -> bool:
        """As "t = 0" does in a distant algorithm. The link is about each index."""
        is_afar = fact.kind == "doubtful" and fact.unit is not self.link.unit and fact.term.is_call("==")
        return is_afar and len(fact.term.symbols) == 1 and fact.term.symbols <= self.term.indices

    def _heavy(self, symbols: Iterable[Symbol]) -> frozenset[Symbol]:
        """The functions, sequences, vectors and matrices among them."""
        return frozenset(s for s in symbols if s.indices or s.arguments or self._sorts.get(s, REAL) != REAL)

    def _offer(self, term: Term, kind: OfferKind, fact: Fact | None = None) -> Offer:
        key = term.rebound("#") if term.is_call("forall") else term  # whichever letter it binds
        if key not in self._offers:
            self._offers[key] = Offer(
                len(self.facts), term, kind, definable(term) if kind == "given" else None
            )
            self.facts.append(fact)
            self.offers.append(self._offers[key])
        return self._offers[key]

    def is_flawed(self, fact: Fact) -> bool:
        return any(self._standings[link].is_flawed for link in fact.links if link in self._standings)

    def is_proved(self, fact: Fact) -> bool:
        return bool(fact.links) and all(
            k in self._standings and self._standings[k].is_proved for k in fact.links
        )

    def closed(self, facts: Sequence[Fact], reach: int) -> tuple[Offer, ...]:
        """These lines with the hypotheses that go with them and the link.

        At `reach` -1 those only bound the link's own numbers. At 0 they speak only of numbers, or define; at
        1 they bring in no new function, sequence or vector; at 2 they are connected to the link through
        those; at 3 through anything.
        """
        chosen = [
            self._offer(
                stated(fact, self._standings, self._in_force, fact.unit is self.link.unit), "printed", fact
            )
            for fact in facts
        ]
        symbols = set(self.term.symbols).union(*(offer.term.symbols for offer in chosen))
        waiting = [f for f in self._hypotheses if f.kind == "given" or reach > 1 or self._fits(f, symbols)]
        size = -1
        while size < (size := len(chosen)):
            for fact in list(waiting):
                heavy, shared = self._heavy(fact.term.symbols), fact.term.symbols & symbols
                is_defined = fact.head in symbols and fact.head not in unquantified(fact.term).args[1].symbols
                if fact.head and not is_defined and self._is_idle(fact, reach):
                    continue
                is_plain = not any(s.arguments or self._sorts.get(s, REAL) != REAL for s in heavy)
                is_inside = bool(heavy) and heavy <= symbols
                is_side = not heavy or (is_inside and is_plain) or is_defined
                is_bound = is_plain and not fact.head and fact.term.symbols <= symbols
                tests = (
                    shared and is_bound,
                    shared and is_side,
                    is_inside or is_defined,
                    heavy & symbols,
                    shared,
                )
                if any(tests[: reach + 2]):
                    waiting.remove(fact)
                    symbols |= fact.term.symbols
                    kind: OfferKind = "printed" if fact.kind == "doubtful" else "given" if heavy else "side"
                    chosen.append(self._offer(fact.term, kind, fact))
        for fact in (
            fact for fact in self._hypotheses if fact.kind == "given"
        ):  # "L-smooth" says that L is positive
            body = unquantified(fact.term)
            size_of = body.args[-1].symbols if body.is_call(*_SIGNS) else frozenset()
            if size_of & symbols and size_of <= fact.term.symbols:
                chosen.append(self._offer(call(_SIGNS[body.value], body.args[-1], number(0)), "side", fact))
            if (
                fact in waiting
                and body.is_call("smooth")
                and body.args[0].symbol in symbols - self.term.symbols
            ):
                weaker = fact.term.mapped(
                    lambda t: call("differentiable", t.args[0]) if t.is_call("smooth") else t
                )
                chosen.append(self._offer(weaker, "side", fact))
        return tuple(dict.fromkeys((*self._own, *sorted(chosen, key=lambda offer: offer.kind == "printed"))))

    def _inside(self, offers: Sequence[Offer]) -> tuple[Offer, ...]:
        """Those that bring in no other function, sequence or vector, even by a definition."""
        return tuple(offer for offer in offers if self._heavy(offer.term.symbols) <= self.term.symbols)

    def _is_idle(self, definition: Fact, reach: int) -> bool:
        """Whether it only gives a name that nothing here uses."""
        if definition.head in unquantified(definition.term).args[1].symbols:
            return False
        others = (fact for fact in self._hypotheses if fact.head != definition.head)
        return reach < 2 or not any(definition.head in fact.term.symbols for fact in others)

    def _fits(self, fact: Fact, symbols: set[Symbol]) -> bool:
        """A doubtful hypothesis comes early only if it bounds the link's own numbers."""
        return fact.head is None and not self._heavy(fact.term.symbols) and fact.term.symbols <= symbols

    def _is_in_chain(self, fact: Fact) -> bool:
        return bool(fact.links) and fact.links[-1].chain == self.link.chain

    def tiers(self) -> Tiers:
        sound = [fact for fact in self.lines if not self.is_flawed(fact)]
        flawed = [fact for fact in self.lines if self.is_flawed(fact)]
        unproved = [fact for fact in sound if not self.is_proved(fact)]
        mine = self._heavy(self.term.symbols.union(*(offer.term.symbols for offer in self.closed((), 0))))
        inside = [f for f in sound if self._heavy(f.term.symbols) <= mine and not self._is_in_chain(f)]
        steps: list[tuple[Sequence[Fact], int]] = [((), -1), ((), 0), ((), 1)]
        steps += [(inside[:3], 0)] * (not mine) + [(sound[:1], 0), (inside[:3], 1), (sound[:3], 1)]
        steps += [((), 2), (sound[:6], 2)]
        tiers = [self.closed(*step) for step in steps]
        is_equation = self.term.value == "=="  # an equation mostly needs only equations, and a bound none
        kept = (
            o
            for o in tiers[2]
            if o in tiers[1]
            or unquantified(o.term).is_call("==") == is_equation
            or not self._heavy(o.term.symbols)
        )
        is_deep = len(self._heavy(s for o in tiers[1] for s in o.term.symbols) - self.term.symbols) > 1
        unopened = [self._inside(tiers[2])] * is_deep
        cited = [self.closed(sound[:1], 0)] * any(f.labels & {*self.link.cites[:1]} for f in sound[:1])
        first, *rest = dict.fromkeys([tiers[0], *unopened, tiers[1], *cited, tuple(kept), *tiers[2:]])
        own = self._heavy(self.term.symbols.union(*(offer.term.symbols for offer in self.closed((), 2))))
        beside = [f for f in unproved if not (heavy := self._heavy(f.term.symbols)) or heavy & own]
        near, whole = self.closed(beside, 2), self.closed(unproved, 3)
        related = [fact for fact in flawed if self.lines[fact] >= RELATED][:3]
        groups = [
            *(([fact, *sound[:count]], -1) for count in (0, 2) for fact in related[:1]),
            *(([fact], reach) for reach in (0, 1) for fact in related[:2]),
            *(([fact, *sound[:2]], 1) for fact in related[:2]),
            (related + sound[:2], 1),
        ]
        apart = [fact for fact in sound if not self._is_in_chain(fact)][:_SINGLES]
        few = [*([fact] for fact in apart), apart[:2], apart[:3]] if apart else []
        return Tiers(
            (first, *(tier for tier in rest if len(tier) <= MAX_FACTS)),
            near if len(near) <= MAX_FACTS else None,
            whole if len(whole) <= MAX_FACTS else None,
            tuple(dict.fromkeys(self.closed(*group) for group in groups if related)),
            self.closed(apart[:3], 1),
            tuple(dict.fromkeys(self.closed(group, -1) for group in few)),
        )

    def is_self_contained(self) -> bool:
        link, context = self.link, self.link.context
        stated = {
            s for f in self._hypotheses if f.unit is link.unit and f.kind == "given" for s in f.term.symbols
        }
        labels = {
            label for fact in (*self._hypotheses, *context.lines, *context.results) for label in fact.labels
        }
        return (
            link.in_proof
            and self.term.symbols - self.term.indices <= stated
            and labels.issuperset(link.cites)
            and all(item.is_hypothesis for item in context.unread)
        )

    def _bears_on(self, fact: Fact, symbols: set[Symbol]) -> bool:
        """A fact about other functions and sequences says nothing of the numbers in it."""
        known = frozenset(s for s in fact.term.symbols if not s.name.startswith(UNKNOWN))
        return fact.head in symbols or bool((self._heavy(known) or known) & symbols)

    def _undescribed(self) -> list[Symbol]:
        """The functions whose values change across the link, and of which no hypothesis speaks."""
        left, right = (
            {part for part in side.walk() if part.kind == "apply" or part.is_call("grad")}
            for side in self.term.args
        )
        described = {s.name for fact in self._hypotheses for s in fact.term.symbols if s.arguments}
        return sorted({s for part in left ^ right if (s := part.args[0].symbol).name not in described})

    def unsettled(self, term: Term, guesses: Sequence[str]) -> tuple[str, ...]:
        """A superscript is no index where it transposes, or stands on a number that a hypothesis bounds."""
        facts = (fact.term for fact in self._hypotheses if fact.term.is_call("<", "<=", ">", ">=", "=="))
        numbers = {
            side.symbol for fact in facts for side in fact.args if side.kind == "name" and not side.args
        }
        powers = (
            p for p in term.walk() if p.kind == "pow" and p.args[0].kind == "name" and p.args[1].symbols
        )
        is_settled = all(
            is_transpose(power)
            if self._sorts.get(base := power.args[0].symbol, REAL) != REAL
            else base in numbers
            for power in powers
        )
        return tuple(guess for guess in guesses if not (is_settled and guess.startswith("% verify: index")))

    def gaps(self) -> Iterator[str]:
        """What was not read and might save the link."""
        symbols, size = set(self.term.symbols), -1
        while size < (size := len(symbols)):
            near = [fact for fact in self._hypotheses if self._bears_on(fact, symbols)]
            symbols.update(*(fact.term.symbols for fact in near))
        names = {part for s in symbols - self.term.indices for part in (s.name, s.name.split("_")[0])}
        described = {s.name for fact in self._hypotheses if fact.declared for s in fact.term.symbols}
        ranges = [found for fact in self._hypotheses if fact.declared for found in ranges_in(fact.term)]
        counters = {letter for letter, _, _ in ranges}  # the author has said where these run
        limits = {s.name for _, *ends in ranges for end in ends for s in end.symbols}
        for item in self.link.context.unread:
            if (
                item.is_hypothesis
                and item.names & names
                and not (item.introduces and item.names <= described)
                and not (item.is_bare and self.link.context.complete)
                and not (item.names & counters and item.names <= counters | limits)
            ):
                yield f"the hypothesis at {item.place.file}:{item.place.line} was not read"
        for fact in near:
            if unknowns_of(fact.term) or self.unsettled(fact.term, fact.guesses):
                yield f"the hypothesis at {fact.place.file}:{fact.place.line} was read only in part"
        if not self.link.context.complete and self.term.value != "==":
            yield from (f"nothing that was read says what {s.name} is" for s in self._undescribed())
        for symbol in self.term.symbols:
            others = [s for s in self.term.symbols if s.name == symbol.name and s.indices > symbol.indices]
            if others and not symbol.arguments:
                yield f"{symbol.name} with and without an index were read as unrelated"
