"""Go through a paper in order, keeping what is in force, and make a link of each relation sign in a display."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from verify.claims.tex import vocabulary as v
from verify.claims.tex.notation import Notation, Usage
from verify.claims.tex.reading import Reading, read
from verify.claims.tex.terms import Symbol, Term, call, conjuncts
from verify.claims.tex.tokens import TexError, Token

from ..source.structure import Block, Piece, Unit
from . import directives
from .clauses import Clause, clauses
from .model import Context, Fact, Link, Paper, Unread, as_link
from .properties import described_by
from .prose import Sentence
from .quantifiers import for_all, head_of, parameters, subscripts, unquantified, usual_start
from .scopes import Scope, doubted
from .text import Text

_COMPOSED = {frozenset(signs.split()): signs.split()[0] for signs in ("==", "<=", ">=", "<", ">")}
for _sign in "<>":
    _COMPOSED |= {frozenset({_sign, *more}): _sign for more in (["=="], [f"{_sign}="], ["==", f"{_sign}="])}
    _COMPOSED[frozenset({f"{_sign}=", "=="})] = f"{_sign}="


class Reader:
    def __init__(self, text: Text) -> None:
        self.text, self.paper = text, Paper()
        #: Every formula that was read in each unit, for its sorts.
        self.terms: dict[Unit, list[Term]] = defaultdict(list)
        self.declared: dict[Unit, dict[str, frozenset[str]]] = {}
        self._document = Scope()
        self._scopes: dict[tuple[Unit, int], Scope] = defaultdict(Scope)
        self._results: list[Fact] = []
        self._assumptions: dict[Unit, list[str]] = defaultdict(list)
        self._conclusions: dict[Unit, list[Link]] = defaultdict(list)
        self._proofs: dict[Unit, list[int]] = defaultdict(list)
        self._doubted = cache(doubted)
        self._chains, self._skips, self._concluded = 0, False, set[Unit]()
        self._recent: list[str] = []
        #: Conditions such as "if x > 0", which may outlast their sentence.
        self._cases: list[Fact] = []
        self._sentence = Scope()

    def run(self) -> Paper:
        last = {block.unit: block for block in self.text.blocks}
        for self.block in self.text.blocks:
            self._cases, self._recent = [], []
            if self.block.proof and self.block.proof not in self._proofs[self.unit]:
                self._proofs[self.unit].append(self.block.proof)
            for sentence in self.text.sentences(self.block):
                self._read_sentence(sentence)
            if last[self.unit] is self.block:
                self._conclude()
        return self.paper

    block: Block

    @property
    def unit(self) -> Unit:
        return self.block.unit

    @property
    def _is_statement(self) -> bool:
        return self.unit.kind == "result" and not self.block.proof

    @property
    def _scope(self) -> Scope:
        """Where what is said here goes."""
        is_local = self.block.proof or self.unit.kind in ("result", "aside")
        return self._scopes[self.unit, self.block.proof] if is_local else self._document

    def _in_force(self) -> Scope:
        found = self._document.with_(self._scopes[self.unit, 0])
        found = found.with_(self._scopes[self.unit, self.block.proof]) if self.block.proof else found
        return found.with_(self._sentence)

    def notation(self) -> Notation:
        scopes = (self._document, self._scopes[self.unit, 0], self._scopes[self.unit, self.block.proof])
        found = Scope()
        for scope in scopes:
            found = found.with_(Scope(scope.declared))
        self.declared[self.unit] = found.declared
        return Notation(
            found.declared, self.text.near.get(self.unit, Usage()), self.text.whole, self.text.unknowns
        )

    def _context(self) -> Context:
        scope = self._in_force()
        cited = set(self._assumptions[self.unit])
        selective = any(f.unit.kind == "assumption" and cited & f.labels for f in scope.hypotheses)

        def as_meant(fact: Fact) -> Fact:
            """An assumption that the result passes over, or a definition from afar, may not hold here."""
            if fact.declared or fact.unit is self.unit or fact.labels & {*cited, *self._recent}:
                return fact
            if fact.unit.kind == "assumption":
                return self._doubted(fact) if selective else fact
            return (
                fact
                if fact.unit.section == self.unit.section and fact.unit.kind != "result"
                else self._doubted(fact)
            )

        hypotheses = (*map(as_meant, scope.hypotheses), *self._cases)
        lines = self._scopes[self.unit, self.block.proof].lines
        results = tuple(fact for fact in self._results if fact.unit is not self.unit)
        unread = tuple(scope.unread)
        return Context(
            hypotheses, tuple(lines), results, unread, self.notation(), scope.shapes, scope.complete
        )

    def _read_sentence(self, sentence: Sentence) -> None:
        pieces = self.block.pieces
        labels = [pieces[index].text for index in sentence.pieces if pieces[index].kind == "ref"]
        self._recent = labels + self._recent
        self._assumptions[self.unit] += labels * self._is_statement
        self.paper.cites.setdefault(self.unit, []).extend(labels * bool(self.block.proof))
        self._sentence = Scope()
        formulas = [index for index in sentence.pieces if index in sentence.roles]
        # a line that stands after the sentence's last formula does not count for it
        for index in sentence.pieces:
            if pieces[index].kind == "directive" and (not formulas or index < formulas[-1]):
                self._directive(pieces[index])
        if formulas:
            self._read_formulas(sentence)
        for index in sentence.pieces:
            if pieces[index].kind == "directive" and formulas and index > formulas[-1]:
                self._directive(pieces[index])
            elif pieces[index].kind in ("break", "item"):
                self._cases = []
                self._concluded |= (
                    {self.unit} if pieces[index].kind == "item" and self._is_statement else set()
                )

    def _directive(self, piece: Piece) -> None:
        scope = self._scope
        try:
            word, tokens = directives.split(piece)
            if word in directives.LISTS:
                scope.declare(word, *(names := directives.names(word, tokens, self.notation())))
                scope.declare("integers", *names * (word == "dimension"))
            elif word == "shape":
                letter, sizes = directives.shape(tokens, self.notation())
                scope.shapes = scope.shapes | {letter: sizes}
                scope.declare("matrices" if "," in sizes else "vectors", letter)
                scope.declare("integers", *sizes.split(", "))
            elif word in ("given", "let"):
                for reading in directives.hypotheses(tokens, self.notation()):
                    self._declared(word, reading, piece.place)
            scope.complete, self._skips = scope.complete or word == "complete", self._skips or word == "skip"
        except TexError as error:
            self.paper.problems.append(
                TexError(piece.place, f"in `% verify: {piece.text:.60}`: {error}", error.settle)
            )
            scope.unread.append(Unread(piece.place, frozenset(self.text.whole.names), True))

    def _declared(self, word: str, reading: Reading, place: Token) -> None:
        term, head = reading.term, head_of(unquantified(reading.term))
        if word == "let" and not head:
            raise TexError(
                place, "write a definition as `let name = formula`, with plain letters as its arguments"
            )
        if head and word == "let" and not term.is_call("forall"):
            term = for_all(term, parameters(head), (), ())
            self._scope.declare("functions", *[head.symbol.name] * (head.kind == "apply"))
        self.terms[self.unit].append(term)
        if not term.value.startswith("is_"):
            fact = self._fact("given", reading._replace(term=term), place)
            self._scope.assume(replace(fact, declared=True, head=head and head.symbol))

    def _fact(self, kind: str, reading: Reading, place: Token, labels: Sequence[str] = ()) -> Fact:
        own = self.unit.labels if self.unit.kind != "section" and not self.block.proof else ()
        guesses = (*reading.guesses, *(doubt.settle for doubt in reading.doubts if doubt.settle))
        return Fact(
            kind, reading.term, place, self.unit, reading.hidden, guesses, labels=frozenset((*labels, *own))
        )  # type: ignore[arg-type]

    def _read_formulas(self, sentence: Sentence) -> None:
        for word, names in described_by(sentence, self.block.pieces, self.text, self.notation()).declarations:
            if self.unit.kind != "section" or self.block.proof or word == "sets":
                self._scope.declare(word, *(n for n in names if not self._is_declared(n)))
        found = clauses(sentence, self.block, self.text, self.notation())
        if self._skips and (shown := next((c.piece for c in found if c.piece.kind == "display"), None)):
            self._skips, found = (
                False,
                [replace(c, is_checked=False) if c.piece is shown else c for c in found],
            )
        self.terms[self.unit] += [c.reading.term for c in found if isinstance(c.reading, Reading)]
        each = [clause for clause in found if clause.role == "each"]
        assumed = [c for c in found if c.role in ("assumed", "condition", "aside")]
        claims = [c for c in found if c.role in ("claim", "concluded")]
        if self.unit.kind == "assumption":
            assumed, claims = [c for c in found if c.role != "each"], []
        for clause in list(claims):
            if self._defines(clause):
                claims.remove(clause)
                assumed.append(replace(clause, role="assumed"))
        quantified = set[str]()
        for clause in assumed:
            if (
                clause.role == "aside"
                and not self._is_statement
                and not self._defines(clause)
                and self.unit.kind != "assumption"
            ):
                claims.append(clause)
            else:
                quantified |= self._assume(clause, each, bool(claims))
        for clause in each:
            if not clause.variables & quantified and (claims or self._is_statement or self.block.proof):
                self._scope.universal |= clause.variables if self._scope is not self._document else set()
                self._assume(replace(clause, role="condition"), [], bool(claims))
        for clause in claims:
            self._claim(clause)
        if claims and self._is_statement:
            self._concluded.add(self.unit)
        if self.block.proof and self._sentence.hypotheses:
            about = {fact.term.symbols for fact in self._sentence.hypotheses}
            self._cases = [f for f in self._cases if f.term.symbols not in about]
            self._cases += map(self._doubted, self._sentence.hypotheses)
        self._recent = [] if any(c.piece.kind == "display" for c in claims) else self._recent[:8]

    def _is_declared(self, letter: str) -> bool:
        return any(letter in names for word, names in self.notation().declared.items() if word != "random")

    def _defines(self, clause: Clause) -> bool:
        """With := it does. Without, an equation for a name that has no definition yet may."""
        if not isinstance(clause.reading, Reading) or len(clause.chain.signs) != 1:
            return clause.is_definition and len(clause.chain.signs) == 1
        head = head_of(clause.reading.term)
        if clause.is_definition or not head:
            return clause.is_definition
        if self.block.defines or (self.unit.kind == "definition" and clause.piece.kind == "display"):
            return True
        is_new = all(fact.head != head.symbol for fact in self._in_force().hypotheses)
        in_text = (
            self.unit.kind in ("section", "aside") and not self.block.proof and clause.piece.kind == "display"
        )
        return is_new and (
            clause.role == "aside" or (in_text and clause.role == "claim" and not clause.cites)
        )

    def _assume(self, clause: Clause, each: Sequence[Clause], has_claim: bool) -> set[str]:
        """Put a hypothesis or a definition in force, and give the names over which it was quantified."""
        if not isinstance(clause.reading, Reading):
            if clause.names and (clause.chain.signs or clause.role != "condition" or self._is_statement):
                scope = (
                    self._scope
                    if self.unit.kind != "section" or self.block.proof or clause.is_definition
                    else self._sentence
                )
                scope.unread.append(Unread(clause.place, clause.names, True))
            return set()
        quantified: set[str] = set()
        for term in conjuncts(clause.reading.term):
            if term.value.startswith("is_"):
                if term.value == "is_integer" and term.args[0].kind == "name":
                    self._scope.declare("integers", term.args[0].value)
                continue
            head = head_of(term) if clause.role != "condition" or self._is_statement else None
            binding = (
                [] if clause.narrows else [c for c in each if c.variables & {s.name for s in term.symbols}]
            )
            binding = (
                binding
                if clause.role == "assumed"
                or not has_claim
                or clause.role == "condition"
                and binding
                and binding[0].order > clause.order
                and not binding[0].is_last
                else []
            )
            variables = [
                s
                for s in sorted(term.symbols)
                if s == Symbol(s.name) and any(s.name in c.variables for c in binding)
            ]
            guards = [g for c in binding if isinstance(c.reading, Reading) for g in conjuncts(c.reading.term)]
            if head and clause.role != "condition":
                variables += parameters(head)
            elif self.unit.kind == "assumption" or clause.is_family:
                variables += subscripts(term)
            variables = [s for s in dict.fromkeys(variables) if s.name not in clause.reading.hidden]
            guards = [g for g in guards if g.symbols & {*variables} and not g.value.startswith("is_")]
            integers = term.indices
            guards += [
                usual_start(term, s)
                for s in variables
                if s in integers and not any(s in g.symbols for g in guards)
            ]
            quantified |= {s.name for s in variables}
            reading = clause.reading._replace(term=for_all(term, variables, guards, integers))
            fact = self._fact("given", reading, clause.place, clause.chain.labels)
            is_narrow = any(not isinstance(c.reading, Reading) and not c.is_list for c in binding)
            self._put(replace(fact, head=head and head.symbol), clause, is_narrow)
        return quantified

    def _put(self, fact: Fact, clause: Clause, is_doubtful: bool) -> None:
        body, in_force = unquantified(fact.term), self._in_force().hypotheses
        if any(
            old.declared and (unquantified(old.term) == body or (fact.head and old.head == fact.head))
            for old in in_force
        ):
            return
        is_doubtful |= clause.is_guessed or bool(
            fact.guesses and any(d.settle for d in clause.reading.doubts)
        )  # type: ignore[union-attr]
        if self._is_statement:
            is_doubtful |= self.unit in self._concluded and not (fact.head and clause.role != "condition")
            self._scope.assume(self._doubted(fact) if is_doubtful else fact)
            self.paper.stated.setdefault(self.unit, []).append(fact)
            if clause.is_definition:
                self._document.assume(fact)
        elif self.unit.kind == "assumption" or (
            fact.head and (self.block.proof or clause.role != "condition")
        ):
            is_setting = (
                self.unit.kind == "section" and not self.block.proof and clause.piece.kind == "inline"
            )
            is_doubtful |= (is_setting and not clause.is_definition) or self.block.defines
            self._scope.assume(self._doubted(fact) if is_doubtful else fact)
        elif clause.role == "assumed" and (self.block.proof or self.unit.kind != "definition"):
            scope = (
                self._scope if self.block.proof or self.unit.kind == "aside" else self._scopes[self.unit, 0]
            )
            scope.assume(self._doubted(fact))
        else:
            self._sentence.assume(self._doubted(fact) if is_doubtful else fact)

    def _claim(self, clause: Clause) -> None:
        chain, scope = clause.chain, self._scopes[self.unit, self.block.proof]
        if clause.is_checked and chain.signs and self.unit.kind != "definition":
            facts = list(self._links(clause))
        elif isinstance(clause.reading, Reading) and (
            self.block.proof or self.unit.kind == "result" or clause.piece.kind == "display"
        ):
            parts = [t for t in conjuncts(clause.reading.term) if not t.value.startswith("is_")]
            facts = [
                self._line(clause.reading._replace(term=t), clause.place, chain.labels, self._context())
                for t in parts
            ]
        else:
            facts = []
        if not facts and clause.chain.signs and not self._is_statement:
            scope.unread.append(Unread(clause.place, clause.names, False))
        if self._is_statement:
            self.paper.stated.setdefault(self.unit, []).extend(facts)
        else:
            scope.lines += [fact for fact in facts if fact not in scope.lines]
        self._results += [fact for fact in facts if self._is_statement or fact.labels]

    def _line(
        self, reading: Reading, place: Token, labels: Sequence[str], context: Context, *links: Link
    ) -> Fact:
        fact = self._fact("line", reading, place, labels)
        return replace(
            fact, under=context.hypotheses, links=links, universal=frozenset(self._in_force().universal)
        )

    def _links(self, clause: Clause) -> Iterator[Fact]:
        """Make the links of a chain. Each is a line for those after it, and so is the chain up to a label or its end."""
        chain, lines = clause.chain, self._scopes[self.unit, self.block.proof].lines
        self._chains += 1
        run: list[tuple[Link, Reading]] = []
        for position, sign in enumerate(chain.signs):
            left, right = chain.sides[position : position + 2]
            context, tokens = self._context(), [*left, sign, *right]
            reading = as_link(self.text.read(tokens, context.notation), tokens, len(left))
            if sign.text in (":=", "=:"):
                parts = [right, left] if sign.text == "=:" else [left, right]
                part = replace(
                    clause,
                    role="assumed",
                    is_definition=True,
                    reading=self.text.read([*parts[0], sign, *parts[1]], context.notation),
                )
                self._assume(part, [], False)
                run = []
                continue
            cites = (*chain.references[position + 1], *chain.references[0], *self._recent, *clause.cites)
            link = Link(
                self.unit,
                tokens,
                len(left),
                self._chains,
                context,
                tuple(dict.fromkeys(cites)),
                bool(self.block.proof),
                reading,
                self._is_statement,
            )
            (self._conclusions[self.unit] if self._is_statement else self.paper.links).append(link)
            self.paper.cites.setdefault(self.unit, []).extend(
                chain.references[position + 1] * bool(self.block.proof)
            )
            if not isinstance(reading, Reading) or any(doubt.settle for doubt in reading.doubts):
                run = []
                continue
            self.terms[self.unit].append(reading.term)
            labels = [label for label, count in chain.labels.items() if count == position + 1]
            run.append((link, reading))
            facts = [self._line(reading, sign, labels, context, link)]
            relation = _COMPOSED.get(frozenset(r.term.value for _, r in run))
            if len(run) > 1 and relation and (labels or position == len(chain.signs) - 1):
                whole = replace(
                    call(relation, run[0][1].term.args[0], reading.term.args[1]), takes=reading.term.takes
                )
                hidden = run[0][1].hidden | reading.hidden
                facts.append(
                    self._line(
                        reading._replace(term=whole, hidden=hidden),
                        sign,
                        labels,
                        context,
                        *(l for l, _ in run),
                    )
                )
            lines += facts * (not self._is_statement)
            yield from facts

    def _conclude(self) -> None:
        """Check a result's displayed conclusions from the lines of its proofs."""
        proofs = [self._scopes[self.unit, number] for number in self._proofs[self.unit]]
        for link in self._conclusions.pop(self.unit, ()):
            context = link.context
            later = self._context() if self.block.proof else context
            added = [
                f
                if f.kind != "given" or (f.head and not f.declared) or f.unit is not self.unit
                else self._doubted(f)
                for f in later.hypotheses
                if f not in context.hypotheses
            ]
            link.context = later._replace(
                hypotheses=(*context.hypotheses, *added),
                lines=tuple(line for proof in proofs for line in proof.lines),
                unread=(*context.unread, *(item for proof in proofs for item in proof.unread)),
                notation=context.notation,
                complete=context.complete,
            )
            link.cites = (*link.cites, *self.paper.cites.get(self.unit, ()))
            self.paper.links.append(link)
