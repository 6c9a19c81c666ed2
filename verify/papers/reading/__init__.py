"""From a main file to links and their contexts. Nothing is proved here."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from verify.claims.tex.sorts import Sorts
from verify.claims.tex.tables import declared_sorts
from verify.claims.tex.terms import Symbol, Term
from verify.claims.tex.tokens import TexError, spelled

from ..source.expansion import Expander
from ..source.structure import Block, Outline
from .model import Paper
from .reader import Reader
from .text import Text


def read_paper(main: Path) -> Paper:
    """What cannot be read is among its `problems`."""
    expander = Expander(main)
    try:
        outline = Outline(expander.tokens())
    except TexError as error:
        return Paper(problems=[*expander.files.problems[:10], error])
    text = Text(outline.blocks)
    for _ in range(3):  # a superscript on what proves to be a vector is an index, so read again
        reader = Reader(text)
        paper = reader.run()
        if not _settle_sorts(paper, reader):
            break
    problems = [*expander.files.problems, *outline.problems, *text.problems, *paper.problems]
    paper.problems = list({(error.token.file, error.token.line): error for error in problems[::-1]}.values())[
        ::-1
    ]
    paper.title, paper.units, paper.texts = outline.title, outline.units, expander.files.texts
    for block in outline.blocks:
        if block.unit.kind != "section" and not block.proof:
            paper.statements[block.unit] = f"{paper.statements.get(block.unit, '')} {_wording(block)}".strip()
    paper.constants = {s for terms in reader.at.terms.values() for s in _coefficients(terms)}
    return paper


def _settle_sorts(paper: Paper, reader: Reader) -> bool:
    """Give each unit its sorts, and say whether they show more superscripts to be indices."""
    declared = {unit: declared_sorts(reader.at.declared.get(unit, {})) for unit in reader.at.terms}
    votes: dict[Symbol, Counter[str]] = defaultdict(Counter)
    for unit, terms in reader.at.terms.items():
        for symbol, sort in Sorts(terms, declared[unit], None).evident.items():
            votes[symbol][sort] += 1
    usual, changed = {symbol: count.most_common(1)[0][0] for symbol, count in votes.items()}, False
    for unit, terms in reader.at.terms.items():
        sorts = Sorts(terms, declared[unit], usual)
        paper.sorts[unit] = sorts.known
        changed |= not sorts.raised_vectors <= reader.text.near[unit].indexed
        reader.text.near[unit].indexed |= sorts.raised_vectors
        reader.text.whole.indexed |= sorts.raised_vectors
    return changed


def _wording(block: Block) -> str:
    texts = {"words": "{0}", "inline": "${1}$", "display": " ${1}$ ", "ref": "{0}"}
    parts = (texts.get(piece.kind, " ").format(piece.text, spelled(piece.tokens)) for piece in block.pieces)
    return " ".join("".join(parts).split())


def _coefficients(terms: Iterable[Term]) -> Iterable[Symbol]:
    def has_mean(term: Term) -> bool:
        return any(part.is_call("expect", "expect_at") for part in term.walk())

    for product in (part for term in terms for part in term.walk() if part.kind == "mul"):
        if any(
            factor.is_call("expect") or (factor.is_call("sum") and has_mean(factor))
            for factor in product.args
        ):
            yield from (s for factor in product.args if not has_mean(factor) for s in factor.symbols)
