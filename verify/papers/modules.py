"""A lemma module for each result of a paper, to go on from by hand."""

from __future__ import annotations

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from verify.claims import ClaimError
from verify.claims.reading.statement import Statement
from verify.claims.tex.reading import Reading, unknowns_of
from verify.claims.tex.terms import Term, all_of

from .checking.agenda import located, vocabulary_of
from .checking.claims import table
from .checking.lines import connected, index_bounds
from .checking.tasks import Offer
from .reading.definitions import definable
from .reading.model import Fact, Paper
from .reading.quantifiers import for_all, subscripts
from .source.structure import Unit


def modules(paper: Paper) -> dict[str, str]:
    """The text of each, by its file's name."""
    results = [unit for unit in paper.units if unit.kind == "result"]
    names: dict[Unit, str] = {}
    for unit in results:
        stem = re.sub(r"[^a-z0-9]+", "_", unit.id.lower()).strip("_")[:80]
        stem = stem if stem[:1].isalpha() else f"result_{stem}".strip("_")
        while stem in names.values():
            stem += "_"
        names[unit] = stem
    return {f"{names[unit]}.py": _module(paper, unit, names) for unit in results}


def _module(paper: Paper, unit: Unit, names: dict[Unit, str]) -> str:
    earlier = list(names)[: list(names).index(unit)]
    uses = [names[other] for other in earlier if set(other.labels) & set(paper.cites.get(unit, ()))]
    about = {"source": located(unit.place), "paper": paper.title, "uses": uses}
    wording = "\n".join(textwrap.wrap(paper.statements.get(unit) or unit.title, 100, break_long_words=False))
    wording = "".join(c for c in wording if c.isprintable() or c == "\n").replace('"', "'")
    lines = [
        f'r"""{wording}\n"""',
        "",
        "from verify import Lemma",
        "",
        *_call("lemma = Lemma", [unit.title], about),
        "",
    ]
    return "\n".join([*lines, *_statement(paper, unit), ""])


def _statement(paper: Paper, unit: Unit) -> Iterator[str]:
    stated = [f for f in paper.stated.get(unit, ()) if f.kind == "line" and len(f.links) < 2]
    conclusions = [fact for fact in stated if not unknowns_of(fact.term)]
    context = paper.contexts.get(unit)
    if not conclusions or not context:
        yield "# Its conclusion was not read. State it with lemma.statement(title, show, given=[...])."
        return
    show, vocabulary = all_of([fact.term for fact in conclusions]), vocabulary_of(paper, unit, context)
    hypotheses = connected(show.symbols, [fact for fact in context.hypotheses if fact.kind == "given"])
    given = [*(fact.term for fact in hypotheses), *index_bounds(show, hypotheses)]
    try:
        offers = [Offer(0, term, "given", definable(term)) for term in given]
        keys = table(show, offers, vocabulary)
        Statement(keys)
    except ClaimError as error:
        yield _comment(f"It could not be stated: {error}")
        return
    hints = []
    for hint in _steps(paper, unit, show, hypotheses):
        with suppress(ClaimError):
            text = table(show, offers, vocabulary, hints=[hint])["hints"]
            Statement(keys).hints(text)
            hints += text
    left_out = [
        item.place
        for item in context.unread
        if item.is_hypothesis and item.names & {s.name for s in show.symbols}
    ]
    left_out += [f.place for f in connected(show.symbols, context.hypotheses) if f.kind == "doubtful"]
    yield from (
        _comment(f"Not included: the hypothesis at {at}.") for at in dict.fromkeys(map(located, left_out))
    )
    yield from (
        _comment(f"Not included: the conclusion at {located(f.place)}.")
        for f in stated
        if f not in conclusions
    )
    yield "# Compare this with the paper. What the prose assumes may be missing."
    yield from _call(
        "lemma.statement", ["As read from the source", keys.pop("show")], keys | {"hints": hints}
    )


def _steps(paper: Paper, unit: Unit, show: Term, hypotheses: Sequence[Fact]) -> Iterator[Term]:
    """Its proof's links, each for all of the indices that the statement does not have."""
    known = show.symbols.union(*(fact.term.symbols for fact in hypotheses))
    for link in paper.links:
        if link.unit is unit and link.in_proof and isinstance(link.reading, Reading):
            term = link.reading.term
            loose = [symbol for symbol in subscripts(term) if symbol not in known]
            bounds = [b for b in index_bounds(term, link.context.hypotheses) if b.args[0].symbol in loose]
            if (term := for_all(term, loose, bounds, loose)).symbols <= known:
                yield term


def _comment(text: str) -> str:
    return "# " + "".join(c if c.isprintable() else " " for c in text)[:300]


def _call(head: str, arguments: Sequence[str], keys: dict[str, Any]) -> Iterator[str]:
    yield f"{head}("
    yield from (f"    {_literal(argument)}," for argument in arguments)
    for key, value in keys.items():
        if isinstance(value, list) and len(_literal(value)) > 90:
            yield from (f"    {key}=[", *(f"        {_literal(entry)}," for entry in value), "    ],")
        elif value:
            yield f"    {key}={_literal(value)},"
    yield ")"


def _literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)
