"""The formulas of one sentence, each read and with its part in the sentence."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from verify.claims.tex import vocabulary as v
from verify.claims.tex.brackets import outermost
from verify.claims.tex.cleaning import is_letter
from verify.claims.tex.notation import Notation
from verify.claims.tex.reading import Reading
from verify.claims.tex.terms import conjuncts
from verify.claims.tex.tokens import TexError, Token

from ..source.structure import Block, Piece
from .displays import NARROWING, Chain
from .extremes import optimality
from .properties import described_by
from .prose import Role, Sentence
from .quantifiers import unquantified
from .text import Text

_MODULO = re.compile(r"\\p?mod$|\W*mod(ulo)?\b")
_ARROWS = ("\\implies", "\\iff")
_LEADS: dict[Role, re.Pattern[str]] = {
    "concluded": re.compile(r"\\exists|for some|.*\\i(mplies|ff)$"),
    "each": re.compile(r".*\\forall|(and )?for\b"),
    "condition": re.compile(r"(and )?(if|when|whenever|provided|s\.?t\.?|such that|subject to|given)\b"),
    "aside": re.compile(r"(and )?(where|with)\b"),
}


@dataclass(eq=False)
class Clause:
    piece: Piece
    chain: Chain
    role: Role
    reading: Reading | TexError
    names: frozenset[str]
    #: Its number in the sentence, and whether a claim precedes it there.
    order: int = 0
    is_last: bool = False
    #: For a quantifier: the names that it binds, and whether it is only a list of those.
    variables: frozenset[str] = frozenset()
    is_list: bool = False
    narrows: bool = False
    #: It speaks of every member of a family, as in "each f_i is convex".
    is_family: bool = False
    #: No word said that it is a hypothesis.
    is_guessed: bool = False
    is_premise: bool = False
    #: It follows "let" or "define", but goes on to claim something.
    is_announced: bool = False
    #: It gives a letter a value in passing, as in "at $x = 0$".
    is_point: bool = False
    #: Why it does not say what its relation alone would.
    caveat: str = ""
    is_checked: bool = False
    is_definition: bool = False
    cites: tuple[str, ...] = ()
    #: What stands before its arrow, and is assumed for it alone.
    premises: tuple[Clause, ...] = ()

    def is_under(self, quantifier: Clause, has_claim: bool) -> bool:
        """Whether the quantifier is about this hypothesis, and not about a claim in the same sentence."""
        if self.narrows or self.is_last != quantifier.is_last:
            return False
        return self.role == "assumed" or not has_claim or quantifier.order > self.order

    @property
    def place(self) -> Token:
        return self.chain.signs[0] if self.chain.signs else self.piece.place


def clauses(sentence: Sentence, block: Block, text: Text, notation: Notation) -> list[Clause]:
    found: list[Clause] = []
    description = described_by(sentence, block.pieces, text, notation)
    stating = {
        index: role
        for index, role in sentence.roles.items()
        if any(t.text in (*v.RELATIONS, "\\in") for t in text.tokens(block.pieces[index]))
        or not sentence.turns
    }
    for index, role in sentence.roles.items():
        piece, premises, is_leading = block.pieces[index], list[Clause](), False
        for number, chain in enumerate(chains := text.chains(piece)):
            own = next((r for r, lead in _LEADS.items() if lead.match(chain.lead.lower())), role)
            is_listed = number and not chain.lead and not chain.is_quantified
            is_listed = is_listed and (chain.row == chains[number - 1].row or not _names_something(chain))
            if is_listed and found and found[-1].role == "each" and _is_simple(chain):
                own = "each"
            if number and [sign.text for sign in chain.signs] == ["="] and _is_list(chain.sides[1]):
                own = "each"
            is_restated = block.unit.kind == "assumption" and all(c.lead != "\\implies" for c in chains)
            if (
                is_premise := own in ("claim", "concluded")
                and _is_premise(chains[number:])
                and not is_restated
            ):
                own = "condition"
            elif piece.kind == "display" and not chain.lead and own == role in ("each", "condition", "aside"):
                own = (
                    own
                    if len(chain.signs) < 2 and own != "each" and not _ends(stating, index, own)
                    else "claim"
                )
            elif piece.kind == "display" and own == "assumed" and not _may_be_assumed(chain, block):
                own = "claim"
            if own == "claim" and index in sentence.named and not block.proof and _names_something(chain):
                own = "assumed"
            is_point = index in sentence.points and piece.kind == "inline" and _gives_a_value(chain)
            own = "condition" if is_point and block.proof and own != "assumed" else own
            narrows = chain.lead in NARROWING and bool(number) and "\\forall" in chains[number - 1].lead
            own = "condition" if narrows else own
            clause = _clause(piece, chain, own, text, notation, narrows or index in sentence.narrowing)
            clause.is_point = is_point
            is_unasserted = piece.kind == "inline" and index in sentence.unasserted
            if caveat := _caveat(text.tokens(piece), chains, number, is_unasserted):
                clause.caveat, clause.reading = caveat, TexError(clause.place, caveat)
            clause.is_announced = role == "assumed" and own == "claim"
            following = (other for other in chains[number + 1 :] if other.lead not in NARROWING)
            binds = (narrows or own == "each") and next(following, Chain()).is_quantified
            premises = premises if is_leading or chain.lead.startswith(_ARROWS) else []
            if is_leading := is_premise or (binds and role in ("claim", "concluded")):
                premises.append(replace(clause, is_premise=True))
            else:
                found.append(replace(clause, premises=tuple(premises)))
        for reading in description.facts.get(index, ()):
            is_general = reading.term.is_call("forall") and not reading.term.indices
            own = "assumed" if is_general else role
            found.append(Clause(piece, Chain(), own, reading, frozenset(), is_family=True))
    found = [_as_a_parameter(clause, found, sentence, block) for clause in found]
    if (
        block.unit.kind in ("result", "assumption")
        and not block.proof
        and set(sentence.roles.values()) == {"claim"}
    ):
        found = _without_cues(found, block)
    for order, clause in enumerate(found):
        clause.order, clause.is_last = (
            order,
            any(c.role in ("claim", "concluded") and c.chain.signs for c in found[:order]),
        )
        clause.cites = tuple(block.pieces[i].text for i in sentence.pieces if block.pieces[i].kind == "ref")
    return [c for c in found if c.role != "claim" or c.chain.signs or isinstance(c.reading, Reading)]


def _caveat(tokens: Sequence[Token], chains: Sequence[Chain], number: int, is_unasserted: bool) -> str:
    is_congruence = (_MODULO.match(token.role or token.text) for token in tokens)
    if any(sign.text == "=" for sign in chains[number].signs) and any(is_congruence):
        return "a congruence is not read"
    joints = pairwise(chains[max(number - 1, 0) : number + 2])
    is_joined = any(b.lead == "or" or (b.lead == "\\impliedby" and a.row == b.row) for a, b in joints)
    return "it is not claimed on its own" * (is_unasserted or is_joined)


def _as_a_parameter(clause: Clause, found: Sequence[Clause], sentence: Sentence, block: Block) -> Clause:
    """In "let $a \\le 1/q$ for $q > 0$", q is one number, since it is no index and no argument."""
    is_loose = any(block.pieces[index] is clause.piece for index in sentence.loose)
    is_bound = bool(clause.chain.signs) and all(sign.text != "=" for sign in clause.chain.signs)
    if clause.role != "each" or not is_loose or not is_bound or clause.piece.kind != "inline":
        return clause
    assumed = [c.reading.term for c in found if c.role == "assumed" and isinstance(c.reading, Reading)]
    holders = (p for term in assumed for p in term.walk() if p.kind in ("name", "apply") or p.is_call("grad"))
    held = {symbol.name for holder in holders for part in holder.args for symbol in part.symbols}
    is_spoken_of = any(s.name in clause.variables for term in assumed for s in term.symbols)
    return replace(clause, role="assumed") if is_spoken_of and not clause.variables & held else clause


def annotated(piece: Piece, text: Text, notation: Notation) -> list[Clause]:
    """What the braces in a display say. They are not checked."""
    inline = piece._replace(kind="inline")
    return [_clause(inline, chain, "claim", text, notation, False) for chain in text.annotations(piece)]


def _is_premise(chains: Sequence[Chain]) -> bool:
    """Whether the first stands before an arrow, alone or in a list on one row."""
    for chain, following in pairwise(chains):
        if chain.lead not in ("", "and") or (not following.lead and following.row != chain.row):
            break
        if following.lead.startswith(_ARROWS):
            return not chains[0].lead or chains[0].row == following.row
    return False


def _ends(roles: Mapping[int, Role], index: int, role: Role) -> bool:
    """Whether a condition would leave its sentence with no claim, as in "With this choice, DISPLAY."."""
    return role == "condition" and not any(
        other in ("claim", "concluded", "assumed") for at, other in roles.items() if at != index
    )


def _may_be_assumed(chain: Chain, block: Block) -> bool:
    """In a proof, "Taking expectations, DISPLAY" assumes nothing, unless the display names something."""
    if block.unit.kind in ("result", "assumption") and not block.proof:
        return True
    return _names_something(chain)


def _names_something(chain: Chain) -> bool:
    left = outermost(chain.sides[0])
    is_name = len([token for token in left if token.text not in "^_'"]) == 1 and is_letter(chain.sides[0][0])
    return is_name and [sign.text for sign in chain.signs] in (["="], [":="])


def _gives_a_value(chain: Chain) -> bool:
    return _names_something(chain) and len(chain.sides[0]) == 1 and not _is_list(chain.sides[1])


def _is_simple(chain: Chain) -> bool:
    """Whether it only bounds or places names, as `0 < a, b \\le 1/L` and `x \\in K` do."""
    parts = [part for side in chain.sides for part in ([side] if chain.signs else [_before(side, "\\in")])]
    plain = [
        all(is_letter(t) or t.text in (",", "\\dots", "_", "^") for t in outermost(p))
        and 0 < len(p) < 12
        and not any(t.text == "(" for t in p)
        for p in parts
    ]
    return any(plain) and (bool(chain.signs) or any(t.text == "\\in" for t in chain.sides[0]))


def _is_list(tokens: list[Token]) -> bool:
    return {",", "\\dots"} <= {token.text for token in outermost(tokens)}


def _before(tokens: list[Token], *texts: str) -> list[Token]:
    return tokens[: next((i for i, token in enumerate(tokens) if token.text in texts), len(tokens))]


def _without_cues(found: list[Clause], block: Block) -> list[Clause]:
    """In a language other than English: simple bounds before a display are taken for its conditions."""
    last = max((at for at, piece in enumerate(block.pieces) if piece.kind == "display"), default=0)
    before = set(map(id, block.pieces[: len(block.pieces) if last and block.unit.kind != "result" else last]))
    simple = [c for c in found if c.piece.kind == "inline" and id(c.piece) in before and _is_simple(c.chain)]
    role: Role = "each" if block.unit.kind == "assumption" else "condition"
    quantifies = {c for c in simple if role == "condition" or not c.chain.signs}
    return [_quantifier(replace(c, role=role, is_guessed=True)) if c in quantifies else c for c in found]


def _clause(piece: Piece, chain: Chain, role: Role, text: Text, notation: Notation, narrows: bool) -> Clause:
    tokens = chain.tokens
    if [sign.text for sign in chain.signs] == ["=:"]:
        tokens = [*chain.sides[1], chain.signs[0], *chain.sides[0]]
    elif role == "each" and [sign.text for sign in chain.signs] == ["="] and _is_list(chain.sides[1]):
        tokens = [*chain.sides[0], *map(chain.signs[0].reading, ("\\in", "\\{")), *chain.sides[1]]
        tokens.append(tokens[-1].reading("\\}"))
    reading: Reading | TexError = TexError(piece.place, "it states nothing")
    is_checked = piece.kind == "display" and role in ("claim", "concluded")
    if any(t.text in v.RELATIONS or t.text == "\\in" for t in tokens) and not (
        is_checked and len(chain.signs) > 1
    ):
        reading = text.read(tokens, notation)
    if role not in ("each", "concluded") and (optimum := optimality(tokens, notation)):
        return Clause(piece, chain, "assumed", optimum, frozenset(s.name for s in optimum.term.symbols))
    subject = tokens if chain.signs else outermost(_before(tokens, *v.OTHER_RELATIONS)) or tokens
    names = frozenset(notation.short(token.role) for token in subject if is_letter(token))
    is_definition = any(sign.text in (":=", "=:") for sign in chain.signs[:1])
    clause = Clause(
        piece,
        chain,
        role,
        reading,
        names,
        narrows=narrows,
        is_checked=is_checked,
        is_definition=is_definition,
    )
    clause.variables = frozenset(map(notation.short, _bound(chain)))
    return _quantifier(clause)


def _bound(chain: Chain) -> list[str]:
    """The letters that `x, y \\in K`, `t \\ge 1` or `1 \\le t \\le T` would quantify."""
    side = chain.sides[
        len(chain.sides) == 3 or (len(chain.sides) == 2 and not any(map(is_letter, chain.sides[0])))
    ]
    tokens = _before(side, "\\in")
    is_plain = all(is_letter(token) or token.text in ",()" for token in tokens)
    return [token.role for token in tokens if is_letter(token)] if is_plain else []


def _quantifier(clause: Clause) -> Clause:
    tokens = clause.chain.tokens
    only_sorts = isinstance(clause.reading, Reading) and all(
        unquantified(t).value.startswith("is_") for t in conjuncts(clause.reading.term)
    )
    clause.is_list = only_sorts or all(is_letter(token) or token.text == "," for token in tokens)
    return clause
