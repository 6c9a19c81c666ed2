"""Put in force what a paper assumes or defines, in `% verify:` lines and in its own words."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from verify.claims.tex.brackets import outermost
from verify.claims.tex.cleaning import is_letter
from verify.claims.tex.reading import Reading, unknowns_of
from verify.claims.tex.tables import sorts_of
from verify.claims.tex.terms import Symbol, Term, call, conjuncts, name, number
from verify.claims.tex.tokens import TexError, Token, spelled
from verify.claims.tex.writing import SortError, Writer

from . import directives
from .clauses import Clause
from .definitions import as_smoothness, definable, head_of
from .model import Fact, Unread
from .position import Position
from .quantifiers import bound_on, for_all, parameters, subscripts, unquantified, usual_start

#: Bounds that pick out a case, and so say nothing of the number elsewhere.
_NARROW = ((">", "1"), (">", "2"))


def obey(at: Position, word: str, tokens: Sequence[Token], place: Token) -> None:
    """Raises TexError."""
    scope = at.scope
    if word in directives.LISTS:
        scope.declare(word, *(names := directives.names(word, tokens, at.notation())))
        scope.declare("integers", *names * (word == "dimension"))
    elif word == "shape":
        letter, sizes = directives.shape(tokens, at.notation())
        scope.shapes = scope.shapes | {letter: sizes}
        scope.declare("matrices" if "," in sizes else "vectors", letter)
        scope.declare("integers", *sizes.split(", "))
    elif word == "complete":
        scope.complete = True
    else:
        for reading in directives.hypotheses(tokens, at.notation(), defines=word == "let"):
            _declare(at, reading, place, defines=word == "let")


def _declare(at: Position, reading: Reading, place: Token, defines: bool) -> None:
    term, head = reading.term, head_of(unquantified(reading.term))
    if defines and not term.is_call("==", "forall"):
        raise TexError(place, "write `let name = formula`, with plain letters for the name's arguments")
    if defines and not head and term.is_call("=="):  # a notation, such as a norm with a subscript
        if not unknowns_of(term.args[0]):
            writer = Writer(sorts_of([term], at.notation().declared, {}), [term])
            with suppress(SortError):
                if writer.text(term.args[0]) == writer.text(term.args[1]):
                    return
            raise TexError(place, "write `let name = formula`; this left side has another meaning already")
        letters = (s for s in sorted(term.args[0].symbols & term.args[1].symbols) if s == Symbol(s.name))
        term = for_all(term, list(letters), (), ())
    if defines and head:
        term = for_all(term, [s for s in parameters(head) if s in term.symbols], (), ())
        at.scope.declare("functions", *[head.symbol.name] * (head.kind == "apply"))
    at.terms[at.unit].append(term)
    if not _only_sorts(at, term):
        fact = at.fact("given", reading._replace(term=term), place)
        at.scope.assume(replace(fact, declared=True, head=head.symbol if head else None))


def _only_sorts(at: Position, term: Term) -> bool:
    term, size = unquantified(term), call("trace", name("I"))
    if (
        term.is_call("==")
        and size in term.args
        and (other := term.args[term.args[0] == size]) == name(other.value)
    ):
        at.scope.declare("dimension", other.value)
        at.scope.declare("integers", other.value)
        return True
    if term.is_call("is_integer") and term.args[0].kind == "name":
        at.scope.declare("integers", term.args[0].value)
    return term.kind == "call" and term.value.startswith("is_")


def defines(at: Position, clause: Clause) -> bool:
    """With := it does. Without, an equation for a name that has no definition yet may."""
    if len(clause.chain.signs) != 1:
        return False
    head = head_of(clause.reading.term) if isinstance(clause.reading, Reading) else None
    if clause.is_definition or not head:
        return clause.is_definition
    is_displayed = clause.piece.kind == "display"
    if at.block.defines or (at.unit.kind == "definition" and is_displayed):
        return True
    is_new = all(fact.head != head.symbol for fact in at.in_force().hypotheses)
    in_text = at.unit.kind in ("section", "aside") and not at.block.proof
    is_announced = in_text and is_displayed and clause.role == "claim" and not clause.cites
    is_fresh = is_displayed and bool(at.block.proof) and head.symbol.name not in at.met[at.unit]
    is_fresh &= not any(head.symbol in fact.term.symbols for fact in at.in_force().hypotheses)
    return is_new and (clause.role == "aside" or is_announced or (is_fresh and head.kind == "apply"))


def opens_a_definition(at: Position, clause: Clause, first: Reading | TexError) -> bool:
    """As the first link does in "define $h = a = b$", for a name that nothing in force speaks of."""
    head = head_of(first.term) if isinstance(first, Reading) and clause.is_announced else None
    if not head or len(clause.chain.signs) < 2 or head.symbol.name in at.met[at.unit]:
        return False
    return not any(head.symbol in f.term.symbols and f.kind == "given" for f in at.context().hypotheses)


def is_base_case(at: Position, term: Term) -> bool:
    """Such as t = 0, which holds for its own sentence alone."""
    left, right = term.args if term.is_call("==") else (term, term)
    return left == name(left.value) and not right.symbols and at.notation().is_index(left.value)


def inherit(at: Position, labels: Sequence[str]) -> None:
    """Put in force the hypotheses of the earlier results that have these labels."""
    for (unit, proof), scope in list(at.scopes.items()):
        if not proof and unit.kind == "result" and unit is not at.unit and {*labels} & {*unit.labels}:
            for fact in scope.hypotheses:
                at.local.assume(replace(fact, unit=at.unit))
            at.local.unread += scope.unread


def restates(at: Position, clause: Clause) -> bool:
    """Whether a proof displays a value for a name that is defined already. That is a claim."""
    head = head_of(clause.reading.term) if isinstance(clause.reading, Reading) else None
    if not (head and at.block.proof and clause.role == "assumed" and clause.piece.kind == "display"):
        return False
    return any(
        fact.head == head.symbol and (fact.declared or fact.unit is at.unit)
        for fact in at.in_force().hypotheses
    )


def picks_an_index(at: Position, clause: Clause) -> bool:
    """In a proof, "at $k = n$" opens a case, and claims nothing."""
    head = head_of(clause.reading.term) if isinstance(clause.reading, Reading) else None
    is_inline_claim = clause.piece.kind == "inline" and clause.role == "claim" and bool(at.block.proof)
    return bool(head and is_inline_claim and not head.args and head.value in at.text.whole.counters)


def assume(at: Position, clause: Clause, quantifiers: Sequence[Clause] = ()) -> set[str]:
    """Put a hypothesis or a definition in force, and give the names over which it was quantified."""
    if not isinstance(clause.reading, Reading):
        is_finiteness = any(spelled(side).lstrip("+-") == "\\infty" for side in clause.chain.sides)
        is_bare = all(
            is_letter(t) or t.text in (",", "\\dots", "_", "^") for t in outermost(clause.chain.tokens)
        )
        if clause.names and not clause.is_list and not is_finiteness:
            is_brief = clause.is_premise or (at.in_running_text and not clause.is_definition)
            scope = at.sentence if is_brief else at.scope
            scope.unread.append(Unread(clause.place, clause.names, True, not clause.chain.signs, is_bare))
        return set()
    quantified: set[str] = set()
    for term in conjuncts(clause.reading.term):
        if _only_sorts(at, term):
            continue
        is_general = (
            at.in_statement
            and all(s.name in at.text.summed[at.unit] - at.local.universal for s in subscripts(term))
            and bool(subscripts(term))
        )
        head = head_of(term) if clause.role != "condition" or is_general or clause.is_definition else None
        binding = [each for each in quantifiers if each.variables & {s.name for s in (head or term).symbols}]
        variables = [Symbol(letter) for each in binding for letter in sorted(each.variables)]
        if head:
            variables += parameters(head)
        elif at.unit.kind == "assumption" or clause.is_family or is_general or clause.is_definition:
            variables += subscripts(term)
        variables = [s for s in dict.fromkeys(variables) if s in term.symbols]
        variables = [s for s in variables if s.name not in clause.reading.hidden]
        said = (each.reading.term for each in binding if isinstance(each.reading, Reading))
        guards = [g for t in said for g in conjuncts(t) if g.symbols & {*variables} and g.value[:3] != "is_"]
        unbounded = [s for s in variables if s in term.indices and not any(s in g.symbols for g in guards)]
        if guards or not definable(for_all(term, variables, (), ())):
            guards += [usual_start(term, symbol) for symbol in unbounded]
        quantified |= {symbol.name for symbol in variables}
        if smooth := as_smoothness(term, [s for s in variables if not any(s in g.symbols for g in guards)]):
            term, variables = smooth, [s for s in variables if s in smooth.symbols]
        reading = clause.reading._replace(term=for_all(term, variables, guards, term.indices))
        fact = at.fact("given", reading, clause.place, clause.chain.labels)
        is_narrower = any(not isinstance(each.reading, Reading) and not each.is_list for each in binding)
        is_doubtful = is_narrower or clause.is_guessed or any(doubt.settle for doubt in reading.doubts)
        _put(at, replace(fact, head=head.symbol if head else None), clause, is_doubtful)
    return quantified


def note_a_new_name(at: Position, clause: Clause) -> None:
    """An equation in a statement, for a name of which nothing else speaks, may be meant to define it."""
    head = head_of(clause.reading.term) if at.in_statement and isinstance(clause.reading, Reading) else None
    if head and not any(head.symbol in fact.term.symbols for fact in at.in_force().hypotheses):
        at.local.unread.append(Unread(clause.place, frozenset({head.symbol.name}), is_hypothesis=True))


def note_sign(at: Position, clause: Clause) -> None:
    """A paper says in passing that a number is positive, as in "with $\\eta > 0$", or sums up to it."""
    if not isinstance(clause.reading, Reading):
        return
    is_setting = at.in_running_text or (at.in_statement and clause.role in ("assumed", "each"))
    terms = conjuncts(clause.reading.term) if is_setting and clause.piece.kind == "inline" else []
    sums = (part.args for part in clause.reading.term.walk() if part.is_call("sum"))
    sizes = [top for _, _, low, top in sums if low == number(1) and top == name(top.value)]
    terms += [call(">=", size, number(1)) for size in sizes if size.value not in at.text.whole.counters]
    for term in terms:
        sign, limit = (len(term.symbols) == 1 and bound_on(term, *term.symbols)) or ("", term)
        is_lower = sign[:1] == ">" and limit.value in ("0", "1", "2") and (sign, limit.value) not in _NARROW
        if is_lower or (sign[:1] == "<" and limit == number(1) and len(terms) > 1):
            fact = at.fact("doubtful", Reading(term), clause.place)
            at.signs[min(term.symbols), sign[0]] = replace(fact, labels=frozenset())


def _put(at: Position, fact: Fact, clause: Clause, is_doubtful: bool) -> None:
    """Choose how long it lasts, and whether it is certain. What a `% verify:` line says has priority."""
    body, declared = unquantified(fact.term), [old for old in at.in_force().hypotheses if old.declared]
    if any(unquantified(old.term) == body or (fact.head and old.head == fact.head) for old in declared):
        return
    is_counter = fact.head and at.notation().is_index(fact.head.name) and len(fact.term.symbols) == 1
    if is_counter and (at.block.defines or at.in_running_text):  # as in "for t = 0, 1, ..."
        return
    scope = at.scope
    if clause.is_premise:
        scope = at.sentence
    elif at.in_statement:
        is_doubtful |= at.unit in at.concluded and not fact.head
        if clause.is_definition:
            at.document.assume(fact)
    elif at.unit.kind == "assumption" or fact.head:
        is_in_passing = at.in_running_text and clause.piece.kind == "inline" and not clause.is_definition
        is_doubtful |= is_in_passing or at.block.defines
    elif clause.role == "assumed":
        scope, is_doubtful = at.local, True
    else:
        scope = at.sentence
    scope.assume(at.doubted(fact) if is_doubtful else fact)
    if scope is at.document or (at.in_running_text and scope is at.local):
        at.passing[fact.term] = at.doubted(fact)
