"""What the English around a formula says of it: that it is assumed, defined, claimed or quantified.

A claim taken for a hypothesis would prove itself, so a formula is a claim unless a cue says otherwise.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from ..source.structure import Piece

#: `assumed` follows "let" or "suppose", `condition` "if" or "with", `aside` "where", and `each` "for all".
Role = Literal["assumed", "condition", "aside", "each", "claim", "concluded"]

_CUES = re.compile(
    r"(?P<formula>⟨\d+⟩)|(?P<comma>[,:])|\b(?:"
    r"(?P<exists>there (?:exists?|is|are)|for some|one can (?:find|choose))"
    r"|(?P<assumed>let(?! us (?:show|prove|bound|note|now|first))|suppose|assume|put|define|denote|choose"
    r"|pick|set(?= ⟨\d+⟩(?! (?:of|is|be)))|defined (?:as|by)|fix|take|consider|introduce|write(?= ⟨))"
    r"|(?P<assuming>(?:lett|suppos|assum|putt|sett|defin|denot|choos|pick|tak|introduc|fix)ing)"
    r"|(?P<each>for (?:all|any|every|each|arbitrary)"
    r"|for(?= ⟨| (?:an? )?(?:positive|non-?negative|real|integer|vector|convex|fixed|given)))"
    r"|(?P<condition>if and only if|if|whenever|when|provided|as long as|case|given(?! by)"
    r"|with(?! (?:high )?prob| respect)|such that|satisfying)"
    r"|(?P<verb>guarantees|satisfies|satisfy|ensures|achieves|attains|obeys|enjoys|fulfill?s)"
    r"|(?P<aside>where|updates?(?= ⟨)|iterates(?= ⟨))"
    r"|(?P<concluded>then|thus|hence|therefore|so|consequently|one (?:has|gets)|it (?:holds|follows)"
    r"|we (?:have|get|obtain|see|find|conclude|can|know|claim)|impl(?:y|ies)|gives?|yields?|leads?|shows?"
    r"|prove|results? in|follows|since|because|note|notice|observe|recall|us(?:e|es|ed|ing)|by(?! ⟨)"
    r"|the following|which|becomes|is (?:at|bounded))"
    r")\b"
)
_SHORTENED = ("i.e", "e.g", "cf", "eq", "resp", "s.t", "w.r.t", "i.i.d", "w.p", "a.s")
_END = re.compile("".join(rf"(?<!\b{re.escape(word)})" for word in _SHORTENED) + r"[.;!?](?:\s|$)")
_F = r"⟨(\d+)⟩"
_PROPERTY = re.compile(
    rf"(?<!non)(?:{_F}[- ]+"
    r"(smooth|strongly[- ]convex|lipschitz(?:[- ]continuous)?(?: gradients?)?)"
    r"|\b((?:closed|compact),? (?:and )?convex|convex,? (?:and )?(?:closed|compact)|convex|differentiable"
    r"|symmetric|positive[- ]semi-?definite|positive[- ]definite|positive|non-?negative|integers?|vectors?"
    r"|matri(?:x|ces)|random variables?"
    r"|step[- ]?sizes?|learning rates?|metric(?: space)?|distance function)\b)"
)
#: What turns a property into another one, or takes it back.
_QUALIFIED = re.compile(
    r"(\b(non|quasi|pseudo|log|star|skew|anti|semi|para|exp|one-point)[- ]|\b(not|nor|n?either|or|necessarily"
    r"|possibly|locally|weakly|geodesically|relatively|piecewise|almost|nearly|approximately|operator) )"
    r"(strictly |continuously |twice )*$"
)
#: What may stand between a name and its property. ¤ masks the other properties.
_FILLER = (
    r"(?:[\s,¤-]|\b(?:an?|and|both|also|some|any|real|fixed|strictly|continuously|twice|non-?empty|two|three"
    r"|functions?|loss(?:es)?|numbers?|reals|constants?|scalars?|sets?|arbitrary)\b)*"
)
_SUBJECT_BEFORE = re.compile(rf"((?:⟨\d+⟩(?:,? and |, )?)+)\s*(?:is|are|be)\b{_FILLER}$")
_SUBJECT_AFTER = re.compile(rf"{_FILLER}((?:⟨\d+⟩(?:,? and |, )?)+)")
_PREDICATE = re.compile(r"((?:⟨\d+⟩(?:,? and |, )?)+)\s*(?:is|are|be) ([a-z¤ -]{1,80})")
#: Words that say nothing more of a name.
_PLAIN = re.compile(
    r"\b(?:the|given|points?|sequences?|parameters?|in|on|of|by|as|defined)\b"
    r"|\b(?:with|let|suppose|assume|such|satisfying|for|if|then|where)\b.*"
)
_COMPARED = re.compile(
    rf"{_F},? (?:(?:which |that )?(?:is|are|be) |(?:ha(?:s|ve)|of|with) (norms?) )?"
    rf"(?:(at most|no (?:larger|greater|more) than|bounded(?: above| from above)? by)"
    rf"|at least|no (?:smaller|less) than) {_F}"
)
_NAMED = re.compile(
    rf"{_F} (?:times|steps|samples|iterations|rounds|epochs|episodes|suffices?|ensures?|guarantees?"
    r"|achieves?|attains?|satisf(?:y|ies)|yields?|gives?|(?:is|are) (?!true|satisfied|met))"
)
#: What begins the sentence in which a result turns from its hypotheses to its conclusion.
_TURN = re.compile(r"(then|we claim|in th(is|at) case|under these|the following holds?)\b")
_REASONS = re.compile(r"since|because|us(e|es|ed|ing)|by|where|follows|recall")
_EXPLAINS = re.compile(
    r"(here|where|indeed|this (follows|holds|uses|is (because|due)))\b"
    r"|(in |for )?(the )?((first|second|third|fourth|last|final|latter|former|next|above) )+"
    r"(in)?(equality|equalities|equation|step|line|identity)\b"
    r"|(in |for )?(the )?(inequality|equality|step|line) (marked|\W*\w?\W* (follows|holds|uses|is))"
)
_QUOTED = re.compile(
    rf"\b(?:elementary|standard|known|basic|simple|classical) "
    rf"(?:inequality|bound|fact|identity)(?: that)? {_F}"
)
_REMOTE = re.compile(rf"(?<!⟩)(?<!following) holds? for (?:all |any |every |each )?{_F}")
_UNASSERTED = re.compile(
    r"(?:⟨\d+⟩, (?=⟨\d+⟩, or ))?⟨\d+⟩(?:,? or (?:if |when |else )?⟨\d+⟩)+"
    r"|(?:not true that|not the case that|unless) ⟨\d+⟩|⟨\d+⟩ (?:does not hold|is false|is violated|fails)"
)
_EXISTING = re.compile(rf"\b(?:there (?:exists?|is|are)|for some)(?: [a-z-]+){{0,3}} {_F}")
_CHOICE = re.compile(
    r"\bfor some\b|\bthere (exists?|is|are)\b(?!.*\bfor (all|any|every|each)\b)|\bfor .* there exist"
)
_INHERITS = re.compile(
    r"\b(under|assume|suppose|with|in) (all |that )?(the )?(same )?"
    r"(conditions?|assumptions?|hypothes[ei]s|setting|setup)( as)? (of|in|from)\b"
)


class Property(NamedTuple):
    """The formula `subject` is said to be `word`, as in "$f$ is $L$-smooth"."""

    subject: int
    word: str
    parameter: int | None


class Sentence(NamedTuple):
    """Formulas are named by their place among the pieces."""

    pieces: list[int]
    roles: dict[int, Role]
    properties: list[Property]
    #: The formulas that narrow a quantifier, as in "for all x with x > 0".
    narrowing: set[int]
    #: It begins as a conclusion does, with a word such as "Then".
    turns: bool = False
    #: The formulas that only name something, as in "the radius DISPLAY is valid".
    named: frozenset[int] = frozenset()
    #: The formulas after a bare "for", which may only bound a parameter.
    loose: frozenset[int] = frozenset()
    #: The formulas that are given as reasons, as after "since" or "where we used".
    reasons: frozenset[int] = frozenset()
    #: It says why the last display holds, as in "The second inequality uses ...".
    explains: bool = False
    #: It takes over the hypotheses of what it cites, as in "Under the conditions of Theorem 1".
    inherits: bool = False
    #: The formulas that are quoted as known, and so are meant for any values of their letters.
    quoted: frozenset[int] = frozenset()
    #: The quantifiers of a formula that is only cited, as in "(3) holds for all t < T".
    remote: frozenset[int] = frozenset()
    #: The formulas after "for", "at" or "in". One that gives a letter a value does so for this sentence only.
    points: frozenset[int] = frozenset()
    #: It says that something exists, which may depend on the other letters, as in "for some $c$".
    chooses: bool = False
    #: The formulas that need not hold, as in "$a > 0$ or $b > 0$" and "$a > 0$ does not hold".
    unasserted: frozenset[int] = frozenset()
    #: The formulas that name what exists, as in "there is a constant $c$".
    existing: frozenset[int] = frozenset()
    #: The formulas of which it says something in words that are not read, as in "$u$ is orthogonal to $v$".
    qualified: frozenset[int] = frozenset()


def sentences(pieces: Sequence[Piece], ends_sentence: set[int]) -> Iterator[Sentence]:
    """`ends_sentence` holds the displays that end with a full stop."""
    text, inside = "", list[int]()
    for index, piece in enumerate(pieces):
        if piece.kind == "words":
            *finished, rest = _END.split(re.sub("[⟨⟩¤]", "", piece.text.lower()))
            for part in finished:
                yield _sentence(text + part, inside)
                text, inside = "", []
            text += rest
            continue
        if piece.kind == "directive" and any(pieces[other].kind == "display" for other in inside):
            yield _sentence(text, inside)
            text, inside = "", []
        inside.append(index)
        text += f"⟨{index}⟩" if piece.kind == "inline" else f" ⟨{index}⟩ " if piece.kind == "display" else ""
        if piece.kind in ("break", "item") or index in ends_sentence:
            yield _sentence(text, inside)
            text, inside = "", []
    yield _sentence(text, inside)


def seeks_a_contradiction(pieces: Sequence[Piece]) -> bool:
    return any(
        re.search("contradict|absurd", piece.text.lower()) for piece in pieces if piece.kind == "words"
    )


def with_hypotheses_first(statement: list[Sentence]) -> list[Sentence]:
    """A result assumes all that stands before its "Then", unless it has concluded something already."""
    turn = next((number for number, sentence in enumerate(statement) if sentence.turns), 0)
    if any("concluded" in sentence.roles.values() for sentence in statement[:turn]):
        return statement
    before = (
        s._replace(
            roles={
                at: "assumed" if r in ("claim", "condition") and at not in s.narrowing else r
                for at, r in s.roles.items()
            }
        )
        if "claim" not in s.roles.values() or "condition" not in s.roles.values()
        else s
        for s in statement[:turn]
    )
    return [*before, *statement[turn:]]


def _sentence(text: str, pieces: list[int]) -> Sentence:
    text = " ".join(text.split())
    bare = Sentence(pieces, {}, [], set(), bool(_TURN.match(text)))
    bare = bare._replace(explains=bool(_EXPLAINS.match(text)), inherits=bool(_INHERITS.search(text)))
    if "⟨" not in text:
        return bare
    #: The last cue before each formula.
    cues: dict[int, str] = {}
    roles: dict[int, Role] = {}
    narrowing: set[int] = set()
    main: Role = "claim"
    clause: Role | None = None
    quantified = existential = False
    last, word, opening = 0, "", ""
    for cue in _CUES.finditer(text):
        kind, between, last = cue.lastgroup, text[last : cue.start()].split(), cue.end()
        word, was_open = word if kind in ("formula", "comma", "verb") else cue[0], clause is not None
        if kind == "formula":
            cues[index := int(cue[0][1:-1])] = word
            is_far = clause is not None and len(between) > 4
            clause = (
                None if is_far or (clause == "each" and between[-1:] in (["that"], ["holds"])) else clause
            )
            roles[index] = "concluded" if existential and clause != "each" else clause or main
            narrowing |= {index} if quantified and clause == "condition" else set()
        elif kind == "comma" and not (cue[0] == ":" and re.search(r"case \w+$", text[: cue.start()])):
            is_list = re.match(r" ?(and )?⟨\d+⟩(,| and ⟨| then| we)", text[last:]) and cue[0] == ","
            clause, quantified = (clause, quantified) if is_list else (None, False)
            if main == "assumed" and re.match(r" ?(the|this|it|we|one|our) | ⟨\d+⟩ ?$", text[last:]):
                main = "claim"
        elif kind == "assuming":
            clause, quantified = "assumed", False
        elif word in ("satisfying", "such that") and main == "concluded" and not quantified and not clause:
            pass  # as in "then it yields a sequence satisfying"
        elif (
            kind == "verb"
        ):  # it ends a phrase such as "the method with step $h$", but not a clause with "if"
            main = "concluded" if bare.turns else main
            clause = None if main == "concluded" and opening in ("with", "for", "given") else clause
        elif kind == "exists":
            existential = main != "assumed"
        elif kind in ("assumed", "concluded"):
            main, clause, quantified = kind, None, False  # type: ignore[assignment]
        elif kind != "comma" and not (
            kind == "condition" and "assumed" in (main, clause) and not quantified and cue[0] != "if"
        ):
            clause, quantified = kind, quantified or kind == "each"  # type: ignore[assignment]
            opening = opening if word in ("with", "for") and opening in ("if", "when") and was_open else word
    named = frozenset(map(int, _NAMED.findall(text)))
    return bare._replace(
        roles=roles,
        properties=list(_properties(text)),
        narrowing=narrowing,
        named=named,
        chooses=bool(_CHOICE.search(text)),
        points=frozenset(map(int, re.findall(rf"(?<!results )\b(?:for|at|in) {_F}", text))),
        quoted=frozenset(map(int, _QUOTED.findall(text))),
        remote=frozenset(map(int, _REMOTE.findall(text))),
        unasserted=frozenset(int(at) for run in _UNASSERTED.findall(text) for at in re.findall(r"\d+", run)),
        existing=frozenset(map(int, _EXISTING.findall(text))),
        qualified=frozenset(_qualified(text)),
        loose=frozenset(at for at, word in cues.items() if word == "for"),
        reasons=frozenset(at for at, word in cues.items() if _REASONS.fullmatch(word)),
    )


def _qualified(text: str) -> Iterator[int]:
    for subjects, words in _PREDICATE.findall(_PROPERTY.sub("¤", _COMPARED.sub("¤", text))):
        if not re.fullmatch(_FILLER, _PLAIN.sub("", words)):
            yield from map(int, re.findall(r"\d+", subjects))


def _properties(text: str) -> Iterator[Property]:
    for match in _COMPARED.finditer(text):
        if match[3] is None or "bounded" not in match[3] or match[2] or "above" in match[3]:
            word = "at most" if match[3] else "at least"
            yield Property(int(match[1]), f"norm {word}" if match[2] else word, int(match[4]))
    found = list(_PROPERTY.finditer(text))
    masked = text
    for match in found:
        masked = masked[: match.start()] + "¤" * len(match[0]) + masked[match.end() :]
    for match in found:
        if _QUALIFIED.search(text, max(match.start() - 60, 0), match.start()) or text.startswith(
            (" or ", " relative to"), match.end()
        ):
            continue
        subjects = _SUBJECT_BEFORE.search(masked, max(match.start() - 200, 0), match.start())
        subjects = subjects or _SUBJECT_AFTER.match(masked, match.end())
        if "gradient" in match[0] and not subjects:
            subjects = re.search(rf"({_F}) (?:has|have|with) (?:an? )?$", masked[: match.start()])
        for subject in re.findall(r"\d+", subjects[1]) if subjects else ():
            is_set = re.match(rf"{_FILLER}?\s*(?:sub)?sets?\b", masked[match.end() :])
            word = (match[2] or match[3]).replace("-", " ")
            if word != "convex" or not is_set:
                yield Property(int(subject), word, int(match[1]) if match[1] else None)
