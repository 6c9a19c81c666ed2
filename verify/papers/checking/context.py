"""Choose from a link's context what its proof might use, the likeliest first."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from verify.claims.tex.reading import Reading, unknowns_of
from verify.claims.tex.sorts import REAL, is_transpose
from verify.claims.tex.terms import COMPARISONS, UNKNOWN, Symbol, Term, call, number

from ..reading.definitions import definable, presuppositions
from ..reading.model import Fact, Link
from ..reading.quantifiers import ranges_in, unquantified
from .lines import RELATED, Standing, connected, index_bounds, ranked, stated
from .matching import Target, first_indices, opened
from .tasks import Offer, OfferKind, Tiers

#: The most facts that are handed to the search at once.
MAX_FACTS = 30
#: The most lines that are tried one at a time.
_SINGLES = 4
#: The most facts whose instances are weighed, and the most instances that are offered in each round.
_WEIGHED, _MATCHES = 40, (7, 3)
_SIGNS = {"smooth": ">", "lipschitz": ">=", "strongly_convex": ">="}


class Selection:
    """`facts[n]` is where offer n comes from, or None if it comes from the link itself."""

    def __init__(self, link: Link, sorts: Mapping[Symbol, str], standings: Mapping[Link, Standing]) -> None:
        assert isinstance(link.reading, Reading)
        self.link, self.term, self._sorts, self._standings = link, link.reading.term, sorts, standings
        self.facts: list[Fact | None] = []
        self.offers: list[Offer] = []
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
        if term not in self._offers:
            self._offers[term] = Offer(
                len(self.facts), term, kind, definable(term) if kind == "given" else None
            )
            self.facts.append(fact)
            self.offers.append(self._offers[term])
        return self._offers[term]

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
        for fact in (fact for fact in waiting if fact.kind == "given"):  # "L-smooth" says that L is positive
            body = unquantified(fact.term)
            size_of = body.args[-1].symbols if body.is_call(*_SIGNS) else frozenset()
            if size_of & symbols and size_of <= fact.term.symbols:
                chosen.append(self._offer(call(_SIGNS[body.value], body.args[-1], number(0)), "side", fact))
            if body.is_call("smooth") and body.args[0].symbol in symbols - self.term.symbols:
                weaker = fact.term.mapped(
                    lambda t: call("differentiable", t.args[0]) if t.is_call("smooth") else t
                )
                chosen.append(self._offer(weaker, "side", fact))
        return tuple(dict.fromkeys((*self._own, *sorted(chosen, key=lambda offer: offer.kind == "printed"))))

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
        cited = [self.closed(sound[:1], 0)] * any(f.labels & {*self.link.cites[:1]} for f in sound[:1])
        first, *rest = dict.fromkeys([*tiers[:2], *cited, tuple(kept), *tiers[2:]])
        own = self._heavy(self.term.symbols.union(*(offer.term.symbols for offer in self.closed((), 2))))
        beside = [f for f in unproved if not (heavy := self._heavy(f.term.symbols)) or heavy & own]
        near, whole = self.closed(beside, 2), self.closed(unproved, 3)
        related = [fact for fact in flawed if self.lines[fact] >= RELATED][:3]
        groups = [
            *([fact] for fact in related[:2]),
            *([fact, *sound[:2]] for fact in related[:2]),
            related + sound[:2],
        ]
        apart = [fact for fact in sound if not self._is_in_chain(fact)][:_SINGLES]
        few = [*([fact] for fact in apart), apart[:2], apart[:3]] if apart else []
        return Tiers(
            (first, *(tier for tier in rest if len(tier) <= MAX_FACTS)),
            near if len(near) <= MAX_FACTS else None,
            whole if len(whole) <= MAX_FACTS else None,
            tuple(dict.fromkeys(self.closed(group, int(len(group) > 1)) for group in groups if related)),
            self.closed(apart[:3], 1),
            tuple(dict.fromkeys(self.closed(group, -1) for group in few)),
        )

    def matches(self) -> tuple[tuple[Offer, ...], ...]:
        """Facts at the link's own terms, each with the bounds on its numbers, the fittest first.

        A second round explains what the first brought in.
        """
        target, found = Target(self.term), dict[Term, Fact]()
        for count in _MATCHES:
            symbols = self.term.symbols.union(*(term.symbols for term in found))
            scored = [
                (fit * self._weight(fact) / (1 + place / 4), term, fact)
                for fact in map(self._as_printed, self._nearest(symbols))
                for place, (fit, term) in enumerate(target.instances(self._general(fact))[:4])
                if term not in found
                and (not found or opened(term).body.symbols & symbols - self.term.symbols)
            ]
            for _, term, fact in sorted(scored, key=lambda entry: -entry[0])[:count]:
                found.setdefault(term, fact)
            target.widen(list(found)[:3])
        return tuple(self._with_bounds(term, fact) for term, fact in found.items())

    def restated(self) -> tuple[Offer, ...]:
        """The proof's last displayed bound, after what is said of its numbers, if the link may restate it."""
        shown = [f for f in self.link.context.lines if f.links and f.term.is_call("<", "<=", ">", ">=")]
        if (
            not shown
            or self.term.value == "=="
            or self._is_in_chain(line := shown[-1])
            or self.is_flawed(line)
        ):
            return ()
        symbols, definitions = set(line.term.symbols), list[Fact]()
        for fact in self._hypotheses:
            if fact.head in line.term.symbols - self.term.symbols and not self._heavy(fact.term.symbols):
                symbols = symbols - {fact.head} | fact.term.args[1].symbols
                definitions.append(fact)
        if symbols != self.term.symbols or len(symbols) < 3:
            return ()
        facts = (*definitions, *self._all_bounds(symbols))
        offers = (self._offer(f.term, "side" if f.kind == "given" else "printed", f) for f in facts)
        return (*dict.fromkeys((*self._own, *offers)), self._offer(line.term, "printed", line))

    def _nearest(self, symbols: frozenset[Symbol]) -> list[Fact]:
        """Those with the fewest other symbols. Bounds on numbers go with each instance in any case."""
        context = self.link.context
        lines = (
            f for f in (*context.results, *context.lines) if self._is_settled(f) and not self._is_in_chain(f)
        )
        facts = dict.fromkeys((*(f for f in self._hypotheses if not self._bounds(f, symbols)), *lines))
        near = [f for f in reversed(facts) if f.term.symbols & symbols or self._is_cited(f) or f.universal]
        foreign = {f: {s for s in f.term.symbols - symbols if s.name not in f.universal} for f in near}
        return sorted(near, key=lambda fact: len(foreign[fact]) / self._weight(fact))[:_WEIGHED]

    def _is_settled(self, line: Fact) -> bool:
        """It is no slip, and that does not depend on which links of other results happen to be done."""
        return not self.is_flawed(line) and (
            line.unit is self.link.unit or line in self.lines or not line.links
        )

    def _is_cited(self, fact: Fact) -> bool:
        return not fact.labels.isdisjoint(self.link.cites)

    def _weight(self, fact: Fact) -> float:
        nearness = 1.8 if fact.kind == "given" else 1.5 if fact.unit is self.link.unit else 1
        is_apt = self.term.value != "==" or opened(fact.term).body.is_call("==")
        return nearness * (2 if self._is_cited(fact) else 1) * (1 if is_apt else 0.3)

    def _general(self, fact: Fact) -> Term:
        if fact.kind != "line":
            return fact.term
        return stated(fact, self._standings, self._in_force, fact.unit is self.link.unit)

    def _as_printed(self, fact: Fact) -> Fact:
        """A line that rests on definitions which are in doubt here is trusted, whatever its proof."""
        if fact.unit is self.link.unit:
            return fact
        near = connected(fact.term.symbols, fact.under)
        doubted = {f for f in near if f.kind == "given" and f.head and f.term not in self._in_force}
        doubted = {f for f in doubted if f.unit.kind in ("section", "definition")}
        under = tuple(f for f in fact.under if f not in doubted)
        return replace(fact, under=under, links=()) if doubted else fact

    def _bounds(self, fact: Fact, symbols: Collection[Symbol]) -> bool:
        """Whether it only bounds numbers among these."""
        own, body = fact.term.symbols, unquantified(fact.term)
        is_sign = len(own) == 1 and body.is_call(*COMPARISONS) and not any(s.arguments for s in own)
        return not body.is_call("==") and (is_sign or not self._heavy(own)) and own.issubset(symbols)

    def _all_bounds(self, symbols: Collection[Symbol]) -> list[Fact]:
        """With those that the last words of the proof give, as in "since $c < 1$"."""
        said = (f for f in self.link.context.lines[-3:] if not f.links and len(f.term.symbols) == 1)
        return [fact for fact in (*self._hypotheses, *said) if self._bounds(fact, symbols)]

    def _with_bounds(self, instance: Term, fact: Fact) -> tuple[Offer, ...]:
        starts = first_indices(instance, self.term.indices)
        symbols = instance.symbols | self.term.symbols
        sides = self._all_bounds(symbols)
        return (
            *(self._offer(start, "bound") for start in starts),
            *(self._offer(f.term, "side" if f.kind == "given" else "printed", f) for f in sides),
            self._offer(instance, "given" if fact.kind == "given" else "printed", fact),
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
