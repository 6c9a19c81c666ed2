"""Choose facts from anywhere in a link's context by how well an instance of each fits its terms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache, cached_property

from verify.claims.tex.tables import sorts_of
from verify.claims.tex.terms import COMPARISONS, Symbol, Term, all_of, call, conjuncts
from verify.claims.tex.writing import SortError, Writer

from ..reading.model import Fact
from ..reading.quantifiers import unquantified
from .context import Selection
from .lines import connected, stated
from .matching import Instance, Target, first_indices, members_in_range, opened, tidied
from .tasks import Offer

#: The most facts whose instances are weighed.
_WEIGHED = 40
#: The number of instances after each round. A later round matches what the earlier ones brought in too.
_MATCHES = (3, 11)


class Fitting(Selection):
    def matches(self) -> tuple[tuple[Offer, ...], ...]:
        """Each with the bounds on its numbers. The next explains most of what the earlier ones leave."""
        target, found, uses = Target(self.term), dict[Term, Fact](), Counter[object]()
        printed, general = cache(self._as_printed), cache(self._general)
        for count in _MATCHES:
            facts = self._nearest(self.term.symbols.union(*(term.symbols for term in found)))
            pool = {
                instance: (fact, self._weight(fact))
                for fact in map(printed, sorted(facts, key=self._weight))
                for instance in target.instances(general(fact))[:4]
                if instance.term not in found
            }
            while pool and len(found) < count:
                best = max(
                    pool, key=lambda one: target.fit(one) * pool[one][1] * 0.6 ** uses[_source(pool[one][0])]
                )
                fact, _ = pool.pop(best)
                if _is_new(best, fact, found) and self._has_its_sorts(best.term):
                    found[best.term] = fact
                    uses[_source(fact)] += not fact.head
                    target.take(best)
        groups = {term: self._with_bounds(term, fact) for term, fact in found.items()}
        return tuple(
            (*(offer for other in groups if _goes_with(other, term) for offer in groups[other]), *group)
            for term, group in groups.items()
        )

    @cached_property
    def _latest(self) -> list[Fact]:
        """What each of the last two displays came to."""
        shown = (f for f in self.link.context.lines if f.links and not self._is_in_chain(f))
        return [*{fact.links[-1].chain: fact for fact in shown}.values()][-2:]

    def _has_its_sorts(self, instance: Term) -> bool:
        terms = [instance, self.term]
        try:
            Writer(sorts_of(terms, self.link.context.notation.declared, self._sorts), terms).text(instance)
        except SortError:
            return False
        return True

    def _is_a_setting(self, fact: Fact) -> bool:
        """A value for a number in another part of the paper, such as its experiments."""
        is_value = (
            fact.term.is_call("==") and len(fact.term.symbols) == 1 and not self._heavy(fact.term.symbols)
        )
        return is_value and fact.kind == "doubtful" and fact.unit is not self.link.unit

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
        earlier = (f for f in context.passing if f.unit is not self.link.unit or f.kind != "line")
        surest = sorted((*earlier, *self._hypotheses), key=lambda fact: fact.kind == "given")
        assumed = {fact.term: fact for fact in surest}.values()
        facts = [*(f for f in assumed if not self._bounds(f, symbols) and not self._is_a_setting(f)), *lines]
        near = [f for f in reversed(facts) if f.term.symbols & symbols or self._is_cited(f) or f.universal]
        bodies = {f: opened(f.term).body.symbols & f.term.symbols for f in near}
        foreign = {f: {s.name for s in bodies[f] - symbols} - f.universal - f.arbitrary for f in near}
        return sorted(near, key=lambda fact: (len(foreign[fact]) + 0.1) / self._weight(fact))[:_WEIGHED]

    def _is_settled(self, line: Fact) -> bool:
        """It is no slip, and that does not depend on which links of other results happen to be done."""
        return not self.is_flawed(line) and (
            line.unit is self.link.unit or line in self.lines or not line.links
        )

    def _is_cited(self, fact: Fact) -> bool:
        return not fact.labels.isdisjoint(self.link.cites)

    def _weight(self, fact: Fact) -> float:
        nearness = 1.8 if fact.kind == "given" else 1.5 if fact.unit is self.link.unit else 1
        nearness *= 2.5 if fact in self._latest else 1
        is_apt = self.term.value != "==" or opened(fact.term).body.is_call("==")
        if _is_order(fact.term):
            return 3 * nearness
        is_plain = self.is_proved(fact) and all(self._standings[k].needs == frozenset() for k in fact.links)
        return nearness * (2 if self._is_cited(fact) else 1) * (1 if is_apt and not is_plain else 0.3)

    def _general(self, fact: Fact) -> Term:
        if fact.kind != "line":
            return fact.term
        if fact.unit is not self.link.unit:
            fact = replace(fact, universal=fact.universal | fact.arbitrary)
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
        """A guard slows the search. One that is itself offered is left out, and the instance rests on it."""
        sides = self._all_bounds(instance.symbols | self.term.symbols)
        bounds = [self._offer(f.term, "side" if f.kind == "given" else "printed", f) for f in sides]
        bounds += [self._offer(guard, "presupposed") for guard in members_in_range(instance, self.term)]
        met = {offer.term: offer for offer in (*self._own, *bounds)}
        met |= {
            guard: self._offer(start, "bound") for guard, start in first_indices(instance, self.term.indices)
        }
        guards = conjuncts(instance.args[0]) if instance.is_call("implies") else []
        needed = [met[guard] for guard in guards if guard in met]
        given = {tidied(f.term): f for f in self._hypotheses if f.kind == "given" and guards}
        unsaid = [self._offer(f.term, "given", f) for g in guards if g not in met and (f := given.get(g))]
        if needed or unsaid:
            guards = [guard for guard in guards if guard not in met and guard not in given]
            instance = call("implies", all_of(guards), instance.args[1]) if guards else instance.args[1]
        if instance not in self._offers:
            self.rests_on[len(self.offers)] = [offer.number for offer in (*needed, *unsaid)]
        return (*needed, *bounds, self._offer(instance, "given" if fact.kind == "given" else "printed", fact))


def _goes_with(other: Term, instance: Term) -> bool:
    """Floats cannot tell that a proof needs it: what is known at a time, or a matrix's second bound."""
    return other != instance and (
        opened(other).body.is_call("known") or (_is_order(other) and _is_order(instance))
    )


def _is_order(fact: Term) -> bool:
    """Whether it bounds a matrix by a multiple of the identity, which also makes it symmetric."""
    body = opened(fact).body
    return (
        body.is_call("<=", ">=", "<", ">")
        and Symbol("I") in body.symbols
        and any(s.kind == "name" for s in body.args)
    )


def _source(fact: Fact) -> object:
    """The lines of one chain say much the same."""
    return fact.links[0].chain if fact.links else fact.place


def _is_new(instance: Instance, fact: Fact, found: Mapping[Term, Fact]) -> bool:
    """Not if it says the same as one of these, or is a distant rival of a definition that is nearer."""
    body = opened(instance.term).body
    for term, other in found.items():
        known = opened(term).body
        is_rival = known.is_call("==") and known.args[0] == instance.defined and fact.kind != "given"
        is_nearer = other.kind == "given" or bool(other.kind == "line" and other.unit.has_proof)
        if known == body or (is_rival and is_nearer and fact.unit is not other.unit):
            return False
    return True
