"""Which earlier lines bear on a link, and what each says where the link stands."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from verify.claims.tex.terms import Symbol, Term, call, name

from ..reading.model import Fact, Link
from ..reading.quantifiers import bound_on, for_all, horizons, ranges_in, subscripts

#: The score from which a result that is not cited is offered, and a slip may have been handed down.
_ALIKE, RELATED = 1.0, 0.3


class Standing(NamedTuple):
    """What is known of a link that has been checked."""

    is_proved: bool
    #: It is a slip, or its proof trusts one.
    is_flawed: bool
    #: The bounds on its free indices under which it was proved, or is taken as printed.
    bounds: tuple[Term, ...]
    #: The hypotheses that its proof used, if it used no other line.
    needs: frozenset[Fact] | None = None
    #: The conditions that its proof took for granted, for its terms to be defined.
    presupposed: tuple[Term, ...] = ()


def ranked(link: Link, term: Term) -> dict[Fact, float]:
    """With their scores, the highest first: those that it cites, and those about what changes across it."""
    context, scores = link.context, dict[Fact, float]()
    wanted = _parts(term)
    changed = _parts(term.args[0]) ^ _parts(term.args[1]) or wanted
    summed_up = {other for fact in context.lines if len(fact.links) > 1 for other in fact.links}
    for age, fact in enumerate(reversed((*context.results, *context.lines))):
        rank = next((n for n, label in enumerate(link.cites) if label in fact.labels), None)
        if not fact.term.symbols & term.symbols and not (fact.universal and rank is not None):
            continue
        own = _parts(fact.term)
        score = 2 * _overlap(own, changed) + _overlap(own, wanted)
        if fact.links and fact.links[-1].chain == link.chain:
            score = min(score / 4, RELATED / 2)
        elif len(fact.links) == 1 and fact.links[0] in summed_up:
            score *= 0.6
        if not fact.links and age < 2 and fact.term.symbols <= term.symbols:
            score += 0.5  # as in "since a < b, DISPLAY"
        if rank is not None:
            score += (0.5 + 1 / (1 + rank)) * (1.2 if len(fact.links) > 1 else 1)
        if rank is not None or age < len(context.lines) or score >= _ALIKE:
            scores.setdefault(fact, score + 0.1 / (1 + age))
    return dict(sorted(scores.items(), key=lambda entry: -entry[1]))


def _overlap(first: frozenset[Term], second: frozenset[Term]) -> float:
    return len(first & second) / (len(first | second) or 1)


@lru_cache(maxsize=4096)
def _parts(term: Term) -> frozenset[Term]:
    """Its names, calls and products, whatever their indices."""
    erased = term.mapped(lambda part: name(part.value) if part.kind == "name" else part)
    parts = erased.walk() if not erased.is_call("==", "<=", ">=", "<", ">") else list(erased.walk())[1:]
    return frozenset(part for part in parts if part.kind not in ("number", "neg") and part.symbols)


def stated(fact: Fact, standings: Mapping[Link, Standing], in_force: Collection[Term], is_own: bool) -> Term:
    """A line for all values of its free indices, and under those of its hypotheses that are not in force.

    It `is_own` if it stands in the same result as the link that uses it.
    """
    term = fact.term
    if fact.links and all(link in standings for link in fact.links):
        bounds = [bound for link in fact.links for bound in standings[link].bounds]
    else:
        bounds = index_bounds(term, fact.under)
    under = [other for other in connected(term.symbols, fact.under) if other.kind == "given"]
    needs = [standings[link].needs if link in standings else None for link in fact.links]
    if needs and None not in needs and any(other.term not in in_force for other in under):
        bounds += [condition for link in fact.links for condition in standings[link].presupposed]
        under = [other for other in fact.under if any(other in (needed or ()) for needed in needs)]
    pinned = {s for other in under for s in other.term.symbols if not bound_on(other.term, s)}
    variables = [s for s in subscripts(term) if s not in pinned]
    universal = fact.universal - (fact.fixed if is_own else set())
    variables += [s for s in sorted(term.symbols) if s.name in universal and s == Symbol(s.name)]
    variables = [s for s in dict.fromkeys(variables) if s.name not in fact.hidden]
    integers = {bound.args[0].symbol for bound in index_bounds(term, fact.under)}
    guards = [f.term for f in under if f.term not in in_force or f.term.symbols & {*variables}]
    return for_all(term, variables, [*guards, *bounds], term.indices | integers)


def connected(symbols: Iterable[Symbol], facts: Sequence[Fact]) -> list[Fact]:
    reached, size = set(symbols), -1
    while size < (size := len(reached)):
        reached.update(*(fact.term.symbols for fact in facts if fact.term.symbols & reached))
    return [fact for fact in facts if fact.term.symbols & reached]


def index_bounds(term: Term, hypotheses: Sequence[Fact]) -> list[Term]:
    """Each free index has the ranges of the hypotheses on what it indexes, or of those with its letter."""
    ranged = [(fact.term, *found) for fact in hypotheses for found in ranges_in(fact.term)]
    fixed = set().union(*(horizons(whole) for whole, *_ in ranged))
    letters, bounds = {Symbol(letter) for _, letter, _, _ in ranged}, list[Term]()
    for index in sorted(({*subscripts(term)} | (letters & term.symbols)) - fixed):
        holders = _indexed_by(term, index.name)
        sharing = [entry for entry in ranged if holders & _indexed_by(entry[0], entry[1])]
        same = [entry for entry in ranged if entry[1] == index.name]
        for _, _, low, high in [entry for entry in sharing if entry[1] == index.name] or sharing or same:
            if not (low.symbols | high.symbols) & (letters - fixed - term.symbols | {index}):
                bounds.append(call(">=", name(index.name), low))
                bounds += [] if high.is_call("oo") else [call("<=", name(index.name), high)]
    return list(dict.fromkeys(bounds))


@lru_cache(maxsize=4096)
def _indexed_by(term: Term, letter: str) -> frozenset[tuple[Symbol, int]]:
    """The sequences in which the letter stands, each with the place of that index."""
    names = (part for part in term.walk() if part.kind == "name")
    return frozenset(
        (p.symbol, n)
        for p in names
        for n, index in enumerate(p.args)
        if Symbol(letter) in name("", index).indices
        and not any(q.kind == "name" and q.args for q in index.walk())
    )
