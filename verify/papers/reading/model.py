"""What is read from a paper: links to check, and the facts that each may use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from verify.claims.tex.notation import Notation
from verify.claims.tex.reading import Reading
from verify.claims.tex.terms import Symbol, Term
from verify.claims.tex.tokens import TexError, Token
from verify.claims.tex.vocabulary import RELATIONS

from ..source.structure import Unit

FactKind = Literal["given", "doubtful", "line"]


@dataclass(eq=False)
class Fact:
    """A `given` is a hypothesis or a definition. A `doubtful` one may not be meant here, and a `line` is
    something that the paper claims; a proof that uses either trusts it as printed, unless it was proved.
    """

    kind: FactKind
    term: Term
    place: Token
    unit: Unit
    #: The names inside its unknowns, and what was guessed in reading it.
    hidden: frozenset[str] = frozenset()
    guesses: tuple[str, ...] = ()
    #: The symbol that it defines.
    head: Symbol | None = None
    #: It comes from a `% verify:` line.
    declared: bool = False
    labels: frozenset[str] = frozenset()
    #: For a line: the hypotheses in force where it stands, the links that together give it, and the names
    #: for all of whose values it is claimed.
    under: tuple[Fact, ...] = ()
    links: tuple[Link, ...] = ()
    universal: frozenset[str] = frozenset()
    #: Those of them that its result's statement introduces, and that so stay fixed in its proof.
    fixed: frozenset[str] = frozenset()
    #: For a lemma about numbers and vectors that it introduces itself: those, which its users may choose.
    arbitrary: frozenset[str] = frozenset()


class Unread(NamedTuple):
    """Something that the paper assumes or claims, of which only the names were read."""

    place: Token
    names: frozenset[str]
    is_hypothesis: bool
    #: It only introduces its names, of which the words around it may say more.
    introduces: bool = False
    #: It is those names and nothing else.
    is_bare: bool = False


class Context(NamedTuple):
    hypotheses: tuple[Fact, ...]
    #: Earlier lines of the same proof, and then what was stated elsewhere.
    lines: tuple[Fact, ...]
    results: tuple[Fact, ...]
    unread: tuple[Unread, ...]
    notation: Notation
    shapes: Mapping[str, str]
    complete: bool
    #: What earlier text assumed or defined, which may be meant again here.
    passing: tuple[Fact, ...] = ()


@dataclass(eq=False)
class Link:
    """`tokens` hold both sides, and the relation sign is at `sign`."""

    unit: Unit
    tokens: list[Token]
    sign: int
    #: Its chain's number in the paper.
    chain: int
    context: Context
    #: The labels that it cites, the nearest first. "" is a citation of other work.
    cites: tuple[str, ...]
    in_proof: bool
    reading: Reading | TexError

    @property
    def place(self) -> Token:
        return self.tokens[self.sign]


def as_link(reading: Reading | TexError, tokens: Sequence[Token], sign: int) -> Reading | TexError:
    """The reading, if it is the one relation at `sign` between two terms."""
    if (text := tokens[sign].text) not in RELATIONS:
        return TexError(
            tokens[sign], f"the relation {text.replace('?=', 'with this label')} cannot be checked"
        )
    if sign in (0, len(tokens) - 1):
        return TexError(tokens[sign], "one side of this relation is missing")
    if isinstance(reading, Reading) and not reading.term.is_call(RELATIONS[text]):
        return TexError(tokens[sign], "a side of this relation is a list")
    return reading


@dataclass
class Paper:
    title: str = ""
    units: list[Unit] = field(default_factory=list)
    #: In the order of checking: a result's conclusion comes after its proof.
    links: list[Link] = field(default_factory=list)
    problems: list[TexError] = field(default_factory=list)
    texts: Mapping[str, str] = field(default_factory=dict)
    #: By unit: its statement in words, its conclusions and their context, the labels that its proof
    #: cites, and the sorts that its formulas show.
    statements: dict[Unit, str] = field(default_factory=dict)
    stated: dict[Unit, list[Fact]] = field(default_factory=dict)
    contexts: dict[Unit, Context] = field(default_factory=dict)
    cites: dict[Unit, list[str]] = field(default_factory=dict)
    sorts: dict[Unit, dict[Symbol, str]] = field(default_factory=dict)
    #: The names that multiply an expectation somewhere, and so are not random.
    constants: set[Symbol] = field(default_factory=set)
