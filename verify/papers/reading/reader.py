"""Go through a paper in order, and make a link of each relation sign in a display."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from verify.claims.tex.reading import Reading
from verify.claims.tex.terms import Symbol, call, conjuncts
from verify.claims.tex.tokens import TexError, Token

from ..source.structure import Piece, Unit
from . import directives
from .clauses import Clause, annotated, clauses
from .definitions import head_of
from .hypotheses import (
    assume,
    defines,
    inherit,
    is_base_case,
    note_a_new_name,
    note_sign,
    obey,
    opens_a_definition,
    picks_an_index,
    restates,
)
from .model import Context, Fact, Link, Paper, Unread, as_link
from .position import Position
from .properties import described_by
from .prose import Sentence, seeks_a_contradiction
from .scopes import Scope
from .text import Text


class Reader:
    def __init__(self, text: Text) -> None:
        self.text, self.paper, self.at = text, Paper(), Position(text)
        self._conclusions: dict[Unit, list[Link]] = defaultdict(list)
        self._chains, self._skips, self._chooses = 0, False, False
        #: The names of which the present sentence says that they exist.
        self._chosen: set[str] = set()
        self._introduced: dict[Unit, set[str]] = defaultdict(set)
        #: The links of the last display, while the words after it may still explain them.
        self._shown: list[Link] = []

    def run(self) -> Paper:
        at, last = self.at, {block.unit: block for block in self.text.blocks}
        for block in self.text.blocks:
            at.block, at.cases, at.recent = block, [], []
            self._shown = []
            for sentence in self.text.sentences(block):
                self._sentence(sentence)
            if at.in_statement:
                self.paper.contexts[at.unit] = at.context()
            if last[at.unit] is block:
                self._conclude()
        return self.paper

    def _cite(self, labels: Sequence[str]) -> None:
        self.paper.cites.setdefault(self.at.unit, []).extend(labels if self.at.block.proof else ())

    def _sentence(self, sentence: Sentence) -> None:
        """A `% verify:` line counts for a sentence unless it follows all of its formulas."""
        at = self.at
        pieces = {index: at.block.pieces[index] for index in sentence.pieces}
        labels = [piece.text for piece in pieces.values() if piece.kind == "ref"]
        at.recent = labels + at.recent[:8]
        at.cited[at.unit] += labels * at.in_statement
        self._cite(labels)
        self._chooses = sentence.chooses and bool(at.block.proof)
        if sentence.inherits and at.in_statement:
            inherit(at, labels)
        if sentence.explains:
            for link in self._shown:
                link.cites = tuple(dict.fromkeys((*link.cites, *labels)))
        elif sentence.pieces:
            self._shown = []
        last = max(sentence.roles, default=-1)
        for index, piece in pieces.items():
            if index == last:
                self._formulas(sentence)
                at.sentence = Scope()
            elif piece.kind == "directive":
                self._directive(piece)
            elif piece.kind in ("break", "item"):
                at.cases = []
                at.concluded |= {at.unit} if piece.kind == "item" and at.in_statement else set()

    def _directive(self, piece: Piece) -> None:
        try:
            word, tokens = directives.split(piece)
            self._skips |= word == "skip"
            if word != "skip":
                obey(self.at, word, tokens, piece.place)
        except TexError as error:
            cause = f"in `% verify: {piece.text:.60}`: {error}"
            self.paper.problems.append(TexError(piece.place, cause, error.settle))
            self.at.scope.unread.append(
                Unread(piece.place, directives.letters(piece, self.at.notation()), True)
            )

    def _formulas(self, sentence: Sentence) -> None:
        at = self.at
        declared = frozenset[str]().union(*at.notation().declared.values())
        for region in described_by(sentence, at.block.pieces, self.text, at.notation()).sets:
            at.scope.declare("sets", *{region} - declared)
        found = clauses(sentence, at.block, self.text, at.notation())
        existing = (self.text.tokens(at.block.pieces[index]) for index in sentence.existing)
        self._chosen = {at.notation().short(tokens[0].role) for tokens in existing if tokens}
        if self._skips and (shown := next((c.piece for c in found if c.piece.kind == "display"), None)):
            self._skips, found = (
                False,
                [replace(c, is_checked=False) if c.piece is shown else c for c in found],
            )
        readings = (part.reading for clause in found for part in (*clause.premises, clause))
        at.terms[at.unit] += [reading.term for reading in readings if isinstance(reading, Reading)]
        remote, quoted = (
            {id(at.block.pieces[i]) for i in each} for each in (sentence.remote, sentence.quoted)
        )
        has_claim = any(c.role in ("claim", "concluded", "assumed") and c.chain.signs for c in found)
        each, assumed, claims = list[Clause](), list[Clause](), list[Clause]()
        for clause in found:
            note_sign(at, clause)
            if _is_another_case(clause, found) or (id(clause.piece) in remote and not has_claim):
                continue
            if clause.role == "each":
                each.append(clause)
            elif at.unit.kind == "assumption" or (clause.role != "condition" and defines(at, clause)):
                assumed.append(replace(clause, role="assumed"))
            elif restates(at, clause):
                claims.append(replace(clause, is_checked=True))
            elif picks_an_index(at, clause):
                assumed.append(replace(clause, role="condition", is_guessed=True))
            elif clause.role in ("assumed", "condition") or (clause.role == "aside" and at.in_statement):
                assumed.append(clause)
            else:
                claims.append(clause)
        for clause in (*each, *assumed):  # what proved to be a definition is no claim
            clause.is_last = any(other.order < clause.order and other.chain.signs for other in claims)
        qualified = {id(at.block.pieces[i]) for i in sentence.qualified}
        for clause in (c for c in assumed if id(c.piece) in qualified and not c.chain.signs):
            at.scope.unread.append(Unread(clause.place, clause.names, True, introduces=True, is_bare=True))
        self._introduced[at.unit].update(*(c.names for c in (*assumed, *each) if c.role != "aside"))
        quantified = set[str]()
        narrowing = [clause for clause in assumed if clause.narrows]
        for clause in [*(c for c in assumed if not c.narrows), *narrowing]:
            over = [c for c in each if clause.is_under(c, bool(claims))]
            letters = frozenset[str]().union(*(c.variables for c in over))
            guards = [replace(c, variables=c.names & letters, is_list=False) for c in narrowing]
            if not (clause.narrows and clause.names & quantified):
                quantified |= assume(at, clause, [*over, *guards])
        for clause in each:
            if not clause.variables & quantified and (claims or at.in_statement or at.block.proof):
                at.local.universal |= clause.variables
                assume(at, replace(clause, role="condition"))
        for piece in {id(c.piece): c.piece for c in claims if c.is_checked}.values():
            self._shown = []
            self._annotate(piece)
        reasons = {id(at.block.pieces[index]) for index in sentence.reasons}
        for clause in claims:
            count, before = len(at.local.lines), len(self.paper.links)
            shared, at.sentence = at.sentence, Scope.joined([at.sentence, Scope()])
            if id(clause.piece) in quoted:
                at.sentence.universal |= clause.names
            for premise in clause.premises:
                at.sentence.universal |= premise.variables if premise.role == "each" else set()
                assume(at, replace(premise, role="condition"))
            self._claim(clause)
            at.sentence = shared
            self._shown += self.paper.links[before:]
            if clause.piece.kind == "inline" and id(clause.piece) in reasons:
                for link in self._shown:
                    link.context = link.context._replace(lines=(*link.context.lines, *at.local.lines[count:]))
        at.met[at.unit].update(*(clause.names for clause in found if clause.chain.signs))
        at.concluded |= {at.unit} if claims and at.in_statement else set()
        if at.block.proof:
            about = {fact.term.symbols for fact in at.sentence.hypotheses}
            at.cases = [fact for fact in at.cases if fact.term.symbols not in about]
            points = [c.reading.term for c in found if c.is_point and isinstance(c.reading, Reading)]
            lasting = (f for f in at.sentence.hypotheses if f.term not in points)
            at.cases += (at.doubted(fact) for fact in lasting if not is_base_case(at, fact.term))
        if any(clause.piece.kind == "display" for clause in claims):
            at.recent = []

    def _annotate(self, display: Piece) -> None:
        at = self.at
        for clause in annotated(display, self.text, at.notation()):
            if isinstance(clause.reading, Reading):
                at.terms[at.unit].append(clause.reading.term)
                if clause.is_definition:
                    assume(at, replace(clause, role="assumed"))
                elif not at.in_statement:
                    parts = (clause.reading._replace(term=term) for term in conjuncts(clause.reading.term))
                    at.local.lines += [self._line(part, clause.place, (), at.context()) for part in parts]

    def _claim(self, clause: Clause) -> None:
        at, chain, reading, facts = self.at, clause.chain, clause.reading, []
        note_a_new_name(at, clause)
        if clause.is_checked and chain.signs and at.unit.kind != "definition":
            facts = list(self._links(clause))
        elif isinstance(reading, Reading) and (not at.in_running_text or clause.piece.kind == "display"):
            parts = [reading._replace(term=t) for t in conjuncts(reading.term) if t.value[:3] != "is_"]
            facts = [self._line(part, clause.place, chain.labels, at.context()) for part in parts]
            at.local.lines += facts * (not at.in_statement)
        if at.in_statement:
            self.paper.stated.setdefault(at.unit, []).extend(facts)
        elif chain.signs and not facts:
            at.local.unread.append(Unread(clause.place, clause.names, False))
        if at.in_running_text and clause.is_checked:
            at.passing |= {f.term: replace(f, links=()) for f in facts if head_of(f.term, at_any_point=True)}
        at.results += [fact for fact in facts if at.in_statement or fact.labels]

    def _line(
        self, reading: Reading, place: Token, labels: Iterable[str], context: Context, *links: Link
    ) -> Fact:
        if self._chooses:  # so it is claimed only for the values at hand
            reading = reading._replace(hidden=reading.hidden | {s.name for s in reading.term.symbols})
        fact, universal = self.at.fact("line", reading, place, labels), self.at.in_force().universal
        fixed = frozenset(self.at.scopes[fact.unit, 0].universal - self.at.local.universal)
        names = frozenset(symbol.name for symbol in fact.term.symbols)
        is_plain = all(symbol == Symbol(symbol.name) for symbol in fact.term.symbols) and not reading.hidden
        is_whole = self.at.in_statement and not self.at.local.unread
        arbitrary = names if is_plain and is_whole and names <= self._introduced[fact.unit] else frozenset()
        fact = replace(fact, under=context.hypotheses, links=links, arbitrary=arbitrary)
        return replace(fact, universal=frozenset(universal), fixed=fixed)

    def _links(self, clause: Clause) -> Iterator[Fact]:
        """Each link is a line for those after it, and so is the chain up to a label or its end."""
        at, chain = self.at, clause.chain
        self._chains += 1
        run: dict[Link, Reading] = {}
        for position, sign in enumerate(chain.signs, 1):
            left, right = chain.sides[position - 1 : position + 1]
            context, tokens = at.context(), [*left, sign, *right]
            if sign.text in (":=", "=:"):
                reading = self.text.read(
                    tokens if sign.text == ":=" else [*right, sign, *left], context.notation
                )
                assume(at, replace(clause, role="assumed", is_definition=True, reading=reading))
                run = {}
                continue
            reading = as_link(self.text.read(tokens, context.notation), tokens, len(left))
            reading = TexError(sign, clause.caveat) if clause.caveat else self._if_meant(reading)
            cites = dict.fromkeys((*chain.references[position], *chain.references[0], *at.recent))
            if position == 1 and opens_a_definition(at, clause, reading):
                assume(at, replace(clause, role="assumed", is_definition=True, reading=reading))
                continue
            link = Link(
                at.unit, tokens, len(left), self._chains, context, (*cites,), bool(at.block.proof), reading
            )
            (self._conclusions[at.unit] if at.in_statement else self.paper.links).append(link)
            self._cite(chain.references[position])
            if not isinstance(reading, Reading) or any(doubt.settle for doubt in reading.doubts):
                run = {}
                continue
            at.terms[at.unit].append(reading.term)
            labels = [label for label, count in chain.labels.items() if count == position]
            run[link] = reading
            facts = [self._line(reading, sign, labels, context, link)]
            if (labels or position == len(chain.signs)) and (whole := _composed(list(run.values()))):
                facts.append(self._line(whole, sign, labels, context, *run))
            at.local.lines += facts * (not at.in_statement)
            yield from facts

    def _if_meant(self, reading: Reading | TexError) -> Reading | TexError:
        """With the reasons for which a counterexample to it would show no slip."""
        if not isinstance(reading, Reading):
            return reading
        names = {symbol.name for symbol in reading.term.symbols}
        guesses = [f"it is claimed only for some {name}" for name in sorted(names & self._chosen)]
        if not names and seeks_a_contradiction(self.at.block.pieces):
            guesses.append("it may be the contradiction that its proof seeks")
        return reading._replace(guesses=(*reading.guesses, *guesses))

    def _conclude(self) -> None:
        """Check a result's displayed conclusions from its proofs, whose own hypotheses are only trusted."""
        at = self.at
        proofs = [scope for (unit, number), scope in at.scopes.items() if unit is at.unit and number]
        added = [
            f if f.head and not f.declared else at.doubted(f) for proof in proofs for f in proof.hypotheses
        ]
        for link in self._conclusions.pop(at.unit, ()):
            link.context = link.context._replace(
                hypotheses=(
                    *link.context.hypotheses,
                    *(at.doubted(f) if _narrows(f, link) else f for f in added),
                ),
                lines=tuple(line for proof in proofs for line in proof.lines),
                results=at.context().results,
                unread=(*link.context.unread, *(item for proof in proofs for item in proof.unread)),
            )
            link.cites = (*link.cites, *self.paper.cites.get(at.unit, ()))
            self.paper.links.append(link)


def _is_another_case(clause: Clause, found: Sequence[Clause]) -> bool:
    """As the last formula is in "for $n \\ge 1$ we have DISPLAY, and for $n = 0$ it is plain"."""
    is_pin = clause.role in ("each", "condition") and [sign.text for sign in clause.chain.signs] == ["="]
    earlier = (c for c in found[: clause.order] if c.role in ("each", "condition"))
    return is_pin and clause.is_last and any(c.variables & clause.variables for c in earlier)


def _narrows(fact: Fact, link: Link) -> bool:
    """Whether a proof's definition would narrow a name of the statement, as "take x = 0" does."""
    terms = [other.term for other in link.context.hypotheses]
    terms += [link.reading.term] if isinstance(link.reading, Reading) else []
    return fact.kind == "given" and any(fact.head in term.symbols for term in terms)


def _composed(run: Sequence[Reading]) -> Reading | None:
    """The first side against the last, if all the signs point one way."""
    signs = {reading.term.value for reading in run} - {"=="} or {"=="}
    if len(run) < 2 or "!=" in signs or len({sign[0] for sign in signs}) > 1:
        return None
    first, last = run[0], run[-1]
    whole = call(min(signs, key=len), first.term.args[0], last.term.args[1])
    return last._replace(term=whole, hidden=first.hidden | last.hidden)
