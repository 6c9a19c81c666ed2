"""Instances of a general fact at the terms of one link, and how well each fits it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from math import fsum
from typing import NamedTuple

from verify.claims.tex.terms import (
    COMPARISONS,
    RANGED,
    UNKNOWN,
    Symbol,
    Term,
    all_of,
    call,
    conjuncts,
    moved,
    name,
    number,
    shifted,
)

from .tasks import Offer

Values = Mapping[Symbol, Term]
#: The most choices of values that are weighed for one fact.
_CHOICES = 24
_UNCHANGED, _BROUGHT_IN = 0.25, 0.4
_STRUCTURE = (*COMPARISONS, "and", "or", "implies", "forall", "sqrt", "", "as_vector", "as_matrix")
#: Calls that only describe or invert what they hold.
_PROPERTIES = ("smooth", "convex", "strongly_convex", "lipschitz", "known", "inv", "pd", "psd", "symmetric")


class General(NamedTuple):
    """`body` holds for all `variables` that meet the `guards`."""

    variables: tuple[Symbol, ...]
    integers: frozenset[Symbol]
    guards: tuple[Term, ...]
    body: Term


class Instance(NamedTuple):
    term: Term
    atoms: frozenset[Term]
    #: Below 1 if letters were renamed for it, or it has guards to be met.
    ease: float
    #: Its left side, if it is an equation.
    defined: Term | None


@lru_cache(maxsize=4096)
def opened(fact: Term) -> General:
    variables, integers, guards = list[Symbol](), set[Symbol](), list[Term]()
    while fact.is_call("implies") or (fact.is_call("forall") and Symbol(fact.binds) not in variables):
        if fact.value == "implies":
            guards += conjuncts(fact.args[0])
        else:
            variables.append(variable := Symbol(fact.binds))
            integers |= {variable} if len(fact.args) == 4 else {variable} & fact.args[0].indices
            if len(fact.args) == 4:
                ends = zip((">=", "<="), fact.args[2:], strict=True)
                guards += [call(sign, fact.args[1], end) for sign, end in ends if not end.is_call("oo")]
            else:
                guards += fact.args[2:]
        fact = fact.args[fact.value == "implies"]
    return General(tuple(variables), frozenset(integers), tuple(guards), fact)


@lru_cache(maxsize=16384)
def tidied(term: Term) -> Term:
    """With t - 1 + 1 as t."""
    return term.mapped(lambda part: moved(part, 0) if part.kind == "add" else part)


@lru_cache(maxsize=4096)
def atoms(term: Term) -> frozenset[Term]:
    """Its names and calls, apart from those in indices and limits."""
    if term.kind == "name":
        return frozenset([term] * (term != name("I")))
    if term.is_call(*RANGED):
        return atoms(term.args[0]) - {term.args[1]} | {term}
    is_atom = term.kind == "apply" or (term.kind == "call" and term.value not in (*_STRUCTURE, *_PROPERTIES))
    return frozenset([term] * (is_atom and bool(term.symbols))).union(*map(atoms, term.args))


def _key(term: Term) -> object:
    return term.symbol if term.kind in ("name", "apply") else (term.kind, term.value, len(term.args))


def _is_telling(pattern: Term) -> bool:
    """A bare square or quotient matches too much."""
    return pattern.kind in ("pow", "div") and all(part.symbols for part in pattern.args)


@lru_cache(maxsize=4096)
def _patterns(fact: General) -> list[Term]:
    holders = (p for p in tidied(fact.body).walk() if p.args and p.symbols & {*fact.variables})
    return [p for p in dict.fromkeys(holders) if p in atoms(p) or _is_telling(p)][:12]


@lru_cache(maxsize=16384)
def _at(body: Term, values: tuple[tuple[Symbol, Term], ...]) -> Term:
    return tidied(body.substituted(dict(values)))


def _matched(pattern: Term, target: Term, free: Sequence[Symbol], values: Values) -> Values | None:
    base, offset = shifted(pattern)
    if base and base.kind == "name" and base.symbol in free:
        value = moved(target, -offset)
        return {**values, base.symbol: value} if values.get(base.symbol, value) == value else None
    if _key(pattern) != _key(target) or pattern.kind != target.kind:
        return None
    if pattern.binds:
        if pattern.binds != target.binds:
            return None
        free = [symbol for symbol in free if symbol != Symbol(pattern.binds)]
    found: Values | None = values
    for part, other in zip(pattern.args, target.args, strict=True):
        found = found if found is None else _matched(part, other, free, found)
    return found


class Target:
    """The terms of a link that an instance should speak of."""

    def __init__(self, link: Term) -> None:
        self.link = link = tidied(link)
        left, right = map(atoms, link.args[:2])
        #: How much each atom calls for an explanation.
        self._weights = dict.fromkeys(left & right, _UNCHANGED) | dict.fromkeys(left ^ right, 1.0)
        if any(atom.args for atom in left ^ right):  # then its plain letters say little
            self._weights = {atom: weight / (1 if atom.args else 3) for atom, weight in self._weights.items()}
        self._parts: dict[object, dict[Term, None]] = defaultdict(dict)
        #: The sum or product that binds each letter.
        self._binders: dict[Symbol, Term] = {}
        self._integers = set(link.indices)
        self._add(link)

    def _add(self, term: Term) -> None:
        for part in term.walk():
            self._parts[_key(part)][part] = None
            if part.is_call(*RANGED) and Symbol(part.binds) not in self.link.symbols:
                self._binders.setdefault(Symbol(part.binds), part)
                self._integers.add(Symbol(part.binds))

    def take(self, instance: Instance) -> None:
        """What it speaks of matters less now, and what it brings in has to be explained too."""
        for atom in instance.atoms:
            self._weights[atom] = self._weights[atom] / 2 if atom in self._weights else _BROUGHT_IN
        self._add(opened(instance.term).body)

    def fit(self, instance: Instance) -> float:
        """High if it speaks of what changes across the link, and of little else."""
        foreign = sum(1 if atom.args or atom.takes else 0.5 for atom in instance.atoms - self._weights.keys())
        explained = fsum(self._weights.get(atom, 0) for atom in instance.atoms)
        if (
            not foreign
            and instance.defined is None
            and any(atom.args or atom.takes for atom in instance.atoms)
        ):
            explained = max(explained, 1.0)  # a property of what the link speaks of
        unfolds = self._weights.get(instance.defined or self.link, 0) > _UNCHANGED
        return float(instance.ease * explained / (1 + foreign) ** (0.7 if unfolds else 1.5))

    def _choices(self, fact: General, patterns: Sequence[Term], values: Values) -> Iterator[Values]:
        """Each pattern in turn is matched or passed over, until every variable has a value."""
        for at, pattern in enumerate(patterns):
            if not pattern.symbols & {*fact.variables} - values.keys():
                continue
            for part in self._parts.get(_key(pattern), ()):
                found = _matched(pattern, part, fact.variables, values)
                if found and len(found) > len(values) and self._are_whole(fact, found):
                    yield from self._choices(fact, patterns[at + 1 :], found)
        if all(s in values or (s in self.link.symbols and s not in fact.integers) for s in fact.variables):
            yield values

    def _are_whole(self, fact: General, values: Values) -> bool:
        def is_whole(term: Term) -> bool:
            if term.kind == "name":
                return term.symbol in self._integers
            return term.value.isdecimal() or (
                term.kind in ("add", "neg", "mul") and all(map(is_whole, term.args))
            )

        return all(is_whole(value) for symbol, value in values.items() if symbol in fact.integers)

    def instances(self, term: Term) -> list[Instance]:
        """Those that fit at all, the best first."""
        fact = opened(term)
        if not {*fact.variables} <= fact.body.symbols or fact.body in fact.guards:
            return []
        found: dict[Instance, None] = {}
        for values in islice(self._choices(fact, _patterns(fact), {}), _CHOICES):
            body = _at(fact.body, (*values.items(),))
            if self._says_something(body) and (whole := self._closed(fact, values, body, term)):
                renamed = [s for s, value in values.items() if value != name(s.name)]
                renamed = [s for s in renamed if s not in fact.integers or s in self.link.symbols]
                guards = frozenset[Term]().union(*map(atoms, opened(whole).guards)) - self._weights.keys()
                defined = body.args[0] if body.is_call("==") else None
                found[Instance(whole, atoms(body), 0.8 ** (len(renamed) + len(guards)), defined)] = None
        return sorted(filter(self.fit, found), key=self.fit, reverse=True)

    def _says_something(self, body: Term) -> bool:
        """Not if its sides are the same, or one is an unknown that stands nowhere else."""
        if not body.is_call(*COMPARISONS):
            return True
        is_lost = any(side.value.startswith(UNKNOWN) and side not in self._weights for side in body.args)
        return body.args[0] != body.args[1] and not is_lost

    def _is_evident(self, guard: Term) -> bool:
        """As 1 >= 0 and t <= t are, or k >= 0 in a sum from k = 1."""
        if not guard.is_call(">=", "<="):
            return False
        (base, offset), (other, limit) = map(shifted, guard.args)
        if base != other and base and base == name(base.value) and base.symbol in self._binders:
            base, end = shifted(self._binders[base.symbol].args[2 if guard.value == ">=" else 3])
            offset += end
        return base == other and (offset >= limit if guard.value == ">=" else offset <= limit)

    def _closed(self, fact: General, values: Values, body: Term, whole: Term) -> Term | None:
        """Under its guards, and over the ranges of the link's sums whose letters it holds."""
        guards = [_at(guard, (*values.items(),)) for guard in fact.guards]
        own = whole.symbols & self._binders.keys()
        guards = [
            guard for guard in dict.fromkeys(guards) if guard.symbols & own or not self._is_evident(guard)
        ]
        body = call("implies", all_of(guards), body) if guards else body
        for letter, binder in reversed(self._binders.items()):
            if letter in body.symbols:
                if letter in whole.symbols:
                    return None
                body = call("forall", body, *binder.args[1:])
        bound = self.link.mentioned - self.link.symbols - whole.symbols
        return None if body.symbols & bound else body  # as the variable of an integral is


def are_rivals(first: Offer, second: Offer) -> bool:
    """Two printed values for one name, which may belong to different cases or algorithms."""
    a, b = (opened(offer.term).body for offer in (first, second))
    return first.kind == second.kind == "printed" and a.value == b.value == "==" and a.args[0] == b.args[0]


def first_indices(instance: Term, indices: frozenset[Symbol]) -> Iterator[tuple[Term, Term]]:
    """Its guards that say where one of these indices starts, each with that bound on the index alone."""
    for guard in conjuncts(instance.args[0]) if instance.is_call("implies") else ():
        if guard.is_call(">="):
            (base, offset), (end, first) = map(shifted, guard.args)
            if base and base == name(base.value) and base.symbol in indices and end is None:
                yield guard, call(">=", base, moved(number(0), first - offset))


def members_in_range(instance: Term, link: Term) -> Iterator[Term]:
    """Its guards on an index that is itself a member of a sequence, as in f_{i_t}, which the link prints."""
    nested = {
        i for part in link.walk() if part.kind == "name" for i in part.args if i.kind == "name" and i.args
    }
    for guard in conjuncts(instance.args[0]) if instance.is_call("implies") else ():
        if guard.is_call(">=", "<=") and guard.args[0] in nested and not guard.args[1].indices:
            yield guard
