"""A link and some of its context as the keys of a claim."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from verify.claims.tex.reading import unknowns_of
from verify.claims.tex.sorts import REAL, Sorts
from verify.claims.tex.tables import apart, declarations, described_functions, sorts_of
from verify.claims.tex.terms import UNKNOWN, Symbol, Term, all_of, call
from verify.claims.tex.writing import SortError, Writer

from ..reading.definitions import head_of, presuppositions
from ..reading.quantifiers import unquantified
from .tasks import Offer, Vocabulary

MEANS = ("expect", "expect_at", "variance", "prob")
_PROBABILISTIC = (*MEANS, "known", "independent", "iid", "normal", "bernoulli", "uniform", "subgaussian")
#: Letters that are parameters by convention, unless the paper takes the mean of one.
_PARAMETERS = frozenset(
    [
        "eta",
        "gamma",
        "alpha",
        "beta",
        "lambda",
        "mu",
        "sigma",
        "delta",
        "kappa",
        "rho",
        "tau",
        "L",
        "G",
        "D",
        "C",
        "c",
        "h",
    ]
)


def table(
    show: Term,
    offers: Sequence[Offer],
    vocabulary: Vocabulary,
    hints: Sequence[Term] = (),
    *,
    lets: bool = True,
) -> dict[str, Any]:
    """Without `lets`, each definition stays a hypothesis. Raises SortError."""
    return _table(show, offers, vocabulary, hints, lets)[0]


def hypotheses(
    show: Term, offers: Sequence[Offer], vocabulary: Vocabulary, *, lets: bool
) -> dict[Offer, str]:
    """The text of each offer that the table has under `given`."""
    return _table(show, offers, vocabulary, (), lets)[1]


def _table(
    show: Term, offers: Sequence[Offer], vocabulary: Vocabulary, hints: Sequence[Term], lets: bool
) -> tuple[dict[str, Any], dict[Offer, str]]:
    offers = _in_one_filtration(show, offers)
    show, *others = terms = apart([show, *(offer.term for offer in offers), *hints])
    given, hints = dict(zip(offers, others, strict=False)), others[len(offers) :]
    sorts, needed = sorts_of(terms, vocabulary.declared, vocabulary.sorts), described_functions(terms)
    defined: dict[Symbol, Term] = {}
    for offer, term in list(given.items()):
        body = unquantified(term)
        is_plain = all(s == Symbol(s.name) and sorts[s] == REAL for s in body.symbols)
        if body is term and (is_plain or any(part.is_call("sum") for part in body.walk())):
            continue  # among numbers, and for a sum, an equation serves the search better
        if (
            lets
            and offer.defines
            and offer.defines not in {*needed, *defined}
            and not any(
                offer.defines in d.symbols and defined.keys() & body.symbols for d in defined.values()
            )
        ):
            defined[offer.defines] = body
            del given[offer]
        elif offer.defines:
            given[offer] = _where_defined(term)
    writer = Writer(sorts, terms, defined)
    conclusion, texts = writer.text(show), {offer: writer.text(term) for offer, term in given.items()}
    found = {"show": conclusion, "given": list(dict.fromkeys(texts.values()))}
    found |= declarations(terms, writer, vocabulary.declared, defined)
    names = {symbol: text for symbol, text in writer.names.items() if symbol not in defined}
    extra = {
        "hints": list(map(writer.text, hints)),
        "let": {writer.text(body.args[0]): writer.text(body.args[1]) for body in defined.values()},
        "random": [names[s] for s in sorted(random_symbols(terms, vocabulary, sorts)) if s in names],
        "shapes": {
            text: vocabulary.shapes[s.name] for s, text in names.items() if s.name in vocabulary.shapes
        },
        "dimension": min(vocabulary.declared.get("dimension", ()), default=""),
    }
    if Symbol(str(extra["dimension"])) not in names and not extra["shapes"]:
        del extra["dimension"]
    return found | {key: value for key, value in extra.items() if value}, texts


def _in_one_filtration(show: Term, offers: Sequence[Offer]) -> list[Offer]:
    """Histories are nested, but one that stands for another conditioning need not be."""

    def times(term: Term) -> set[Term]:
        return {part.args[-1] for part in term.walk() if part.is_call("expect_at", "known")}

    def are_nested(found: set[Term]) -> bool:
        return len(found) < 2 or not any(map(unknowns_of, found))

    if not are_nested(taken := times(show)):
        raise SortError(show, "it conditions on two things, of which neither need determine the other")
    kept = []
    for offer in offers:
        if are_nested(more := taken | times(offer.term)):
            taken = more
            kept.append(offer)
    return kept


def _where_defined(definition: Term, bound: frozenset[Symbol] = frozenset()) -> Term:
    """A definition for all arguments is meant for those at which its formula is defined."""
    if definition.is_call("forall"):
        body = _where_defined(definition.args[0], bound | {Symbol(definition.binds)})
        return call("forall", body, *definition.args[1:])
    needed = [
        t for t in presuppositions(definition) if t.symbols & bound and not t.is_call("differentiable", "==")
    ]
    return call("implies", all_of(needed), definition) if needed else definition


def written(term: Term, vocabulary: Vocabulary, beside: Sequence[Term] = ()) -> str:
    terms = [term, *beside]
    return Writer(sorts_of(terms, vocabulary.declared, vocabulary.sorts), terms).text(term)


def random_symbols(terms: Sequence[Term], vocabulary: Vocabulary, sorts: Sorts) -> set[Symbol]:
    """Those declared so, and those that they define. Where a mean has none: all that is not fixed."""
    means = [part for term in terms for part in term.walk() if part.is_call(*_PROBABILISTIC) and part.args]
    if not means:
        return set()
    free = frozenset[Symbol]().union(*(term.symbols for term in terms))
    declared = vocabulary.declared.get("random", frozenset())
    times = {s for mean in means if mean.is_call("expect_at", "known") for s in mean.args[-1].symbols}
    indices = {s for term in terms for s in term.indices}
    found = {
        s for s in free if s.name in declared or (s.name.startswith(UNKNOWN) and s not in times | indices)
    }
    equations = [body for body in map(unquantified, terms[1:]) if head_of(body)]

    def spread() -> None:
        for body in equations * len(equations):
            if found & _outside_means(body.args[1]):
                found.add(body.args[0].symbol)

    spread()
    for mean in means:
        if not declared or not found & mean.args[0].symbols:
            inside = (mean.args[0].symbols & free) - indices
            is_alone = len(inside) == 1
            found |= {s for s in inside if is_alone or not _is_fixed(s, vocabulary, sorts)}
    spread()
    return {s for s in found if not s.arguments or s.name in declared or s.name.startswith(UNKNOWN)}


def _outside_means(term: Term) -> set[Symbol]:
    if term.is_call("expect", "variance", "prob"):
        return set()
    return ({term.symbol} if term.kind == "name" else set()).union(*map(_outside_means, term.args))


def _is_fixed(symbol: Symbol, vocabulary: Vocabulary, sorts: Sorts) -> bool:
    is_parameter = symbol.name.split("_")[0] in _PARAMETERS and not symbol.indices and sorts[symbol] == REAL
    return (
        is_parameter
        or symbol in vocabulary.constants
        or (symbol.name.endswith("star") and not symbol.indices)
    )
