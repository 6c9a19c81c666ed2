"""The `% verify:` lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from verify.claims import ClaimError
from verify.claims.tex import vocabulary as v
from verify.claims.tex.brackets import Brackets, with_bars_paired
from verify.claims.tex.cleaning import clean, is_letter
from verify.claims.tex.notation import Notation
from verify.claims.tex.plain import built_in, described, read_plain
from verify.claims.tex.reading import Reading, read
from verify.claims.tex.terms import INFINITY, Term, all_of, call, conjuncts
from verify.claims.tex.tokens import TexError, Token, spelled, tokenize

from ..source.structure import Piece

#: The words that are followed by names.
LISTS = (
    "vectors",
    "integers",
    "matrices",
    "reals",
    "functions",
    "random",
    "sets",
    "dimension",
    "index",
    "power",
)
WORDS = (*LISTS, "shape", "given", "let", "complete", "skip")
_SINGULAR = {
    "vector": "vectors",
    "integer": "integers",
    "matrix": "matrices",
    "function": "functions",
    "set": "sets",
}


def split(piece: Piece) -> tuple[str, list[Token]]:
    """The first word, and the tokens after it."""
    word = re.match(r"[A-Za-z]*", piece.text)[0]  # type: ignore[index]
    rest = list(piece.tokens[len(word) :])
    word = _SINGULAR.get(word.lower(), word.lower())
    if word not in WORDS:
        [nearest] = get_close_matches(word[:40], WORDS, 1, cutoff=0)
        raise TexError(
            piece.place, f"`% verify: {word:.40}` is not known; the nearest known word is {nearest!r}"
        )
    rest = _trimmed([token for token in rest if token.text != "$"])
    if bool(rest) == (word in ("complete", "skip")) and word != "skip":
        raise TexError(
            piece.place, f"`% verify: {word}` " + ("stands alone" if rest else "needs something after it")
        )
    return word, rest


def letters(piece: Piece, notation: Notation) -> frozenset[str]:
    """The paper's names that a line may speak of, even if it cannot be read."""
    words = re.findall(r"[A-Za-z]+", spelled(piece.tokens).partition(" ")[2])
    parts = {
        *words,
        *(
            letter
            for word in words
            if len(word) < 4 and word not in ("and", "for", "all", "in", "le", "ge", "leq", "geq")
            for letter in word
        ),
    }
    return frozenset(notation.short(name) for name in notation.whole.names if name.split("_")[0] in parts)


def _trimmed(tokens: Sequence[Token]) -> list[Token]:
    solid = [index for index, token in enumerate(tokens) if token.text != " "]
    if not solid:
        return []
    found = list(tokens[solid[0] : solid[-1] + 1])
    return found[:-1] if found[-1].text in ".;" else found


def _cut(tokens: Sequence[Token], separator: str) -> list[list[Token]]:
    """At a comma or a word that stands outside brackets."""
    parts: list[list[Token]] = [[]]
    depth, size, index = 0, len(separator), 0
    while index < len(tokens):
        token = tokens[index]
        depth += (token.text in v.BRACKETS) - (token.text in v.BRACKETS.values())
        is_here = "".join(t.text for t in tokens[index : index + size]) == separator
        if is_here and separator.isalpha():
            before, after = tokens[index - 1], tokens[min(index + size, len(tokens) - 1)]
            spaced = before.text == " " or (before.text[0] == "\\" or not before.text.isalpha())
            is_here = index > 0 and spaced and after.text == " "
        if is_here and not depth:
            parts.append([])
            index += size
        else:
            parts[-1].append(token)
            index += 1
    return list(map(_trimmed, parts))


def names(word: str, tokens: Sequence[Token], notation: Notation) -> list[str]:
    """The names in a list. Indices and arguments on them are left out."""
    found = []
    for part in _cut(tokens, ","):
        text = spelled(part)
        if re.fullmatch(r"[A-Za-z]{2,}\w*|[A-Za-z]_[a-z]{2,}\w*", text):
            found.append(text)
        elif re.fullmatch(r"[A-Za-z]( [A-Za-z])+", text):
            found += text.split()
        else:
            cleaned = clean(part)
            if not cleaned or not is_letter(cleaned[0]):
                raise TexError(tokens[0], f"{text!r:.60} is not a name")
            found.append(_name(word, cleaned, notation))
    return found


def _name(word: str, tokens: list[Token], notation: Notation) -> str:
    end = Brackets(tokens).scripts(1, len(tokens))[1]
    if end < len(tokens) and tokens[end].text not in "([":
        raise TexError(tokens[0], f"{spelled(tokens)!r:.60} is not a name; put commas between names")
    if end > 1 and word not in ("index", "power"):
        term = read(tokens[:end], notation, term=True).term
        while term.kind == "pow":
            term = term.args[0]
        if term.kind == "name" and not term.value.startswith("unknown"):
            return term.value
    return notation.short(tokens[0].role)


def shape(tokens: Sequence[Token], notation: Notation) -> tuple[str, str]:
    """`X n, d` as a name and its sizes."""
    first, *more = _cut(tokens, ",")
    cut = max((i for i, t in enumerate(first) if t.text == " "), default=len(first) - 1)
    if not cut or len(more) > 1:
        raise TexError(tokens[0], "write a shape as `% verify: shape X n, d`")
    sizes = [name for part in (_trimmed(first[cut:]), *more) for name in names("integers", part, notation)]
    return names("shape", _trimmed(first[:cut]), notation)[0], ", ".join(sizes)


def hypotheses(tokens: Sequence[Token], notation: Notation, defines: bool = False) -> list[Reading]:
    """`A and B for t in 1..T for all x`, as one reading for each part."""
    body, *ranges = _cut(tokens, "for")
    body = body[:-1] if ranges and body and body[-1].text == "," else body
    head = clean(_cut(body, "=")[0]) if defines else []
    if head and is_letter(head[0]) and any(token.text == "(" for token in head):
        word = re.match(r"[A-Za-z]\w*(?=\()", spelled(body))
        functions = notation.declared.get("functions", frozenset()) | {
            word[0] if word else notation.short(head[0].role)
        }
        notation = replace(notation, declared=notation.declared | {"functions": functions})
    parts = [_formula(part, notation) for part in _cut(body, "and")]
    found = [part._replace(term=term) for part in parts for term in conjuncts(part.term)]
    listed = (_cut(words, ",") for words in ranges)  # as in "for i in 1..n, t in 0..T"
    ranges = [
        r
        for words, parts in zip(ranges, listed, strict=True)
        for r in (parts if all(len(_cut(p, "in")) > 1 for p in parts) else [words])
    ]
    for words in [part for whole in ranges for part in _cut(whole, "and")]:
        words = words[len(each[0]) if (each := re.match("all|any|each|every", spelled(words))) else 0 :]
        words = [part for t in words for part in (map(t.reading, " in ") if t.text == "\\in" else [t])]
        variables, *domain = _cut([tokens[0].reading(" "), *words], "in")
        for letter in reversed(names("bound", variables, notation)):
            bound = Term("name", letter)
            if any(letter in part.hidden for part in found):
                cause = f"{letter} stands inside a label, or a term that is not read"
                raise TexError(tokens[0], cause, f"% verify: integers {letter}" * bool(domain))
            found = [p._replace(term=_quantified(p.term, bound, domain, notation)) for p in found]
    return found


def _quantified(body: Term, bound: Term, domain: list[list[Token]], notation: Notation) -> Term:
    if bound.symbol not in body.symbols:
        return body
    if not domain:
        return call("forall", body, bound)
    [tokens, *_] = domain
    dots = next((i for i in range(len(tokens) - 1) if tokens[i].text == "." == tokens[i + 1].text), None)
    if dots is None:
        member = [tokens[0].reading(bound.value, bound.value), tokens[0].reading("\\in"), *clean(tokens)]
        parts = conjuncts(read(member, notation).term)
        if len(parts) == 3 and parts[0].is_call("is_integer"):
            return call("forall", body, bound, parts[1].args[1], parts[2].args[1])
        guards = [part for part in parts if not part.value.startswith("is_")]
        return call("forall", body, bound, *([all_of(guards)] if guards else []))
    ends = (_trimmed(tokens[:dots]), _trimmed(tokens[dots + 2 :]))
    return call("forall", body, bound, *(_formula(end, notation, term=True).term for end in ends))


def _formula(tokens: Sequence[Token], notation: Notation, term: bool = False) -> Reading:
    """In the claim language if it is valid there and speaks of the paper's names, and else as LaTeX."""
    if not tokens:
        raise TexError(Token(""), "a formula is missing")
    text = spelled(tokens)
    if text in ("oo", "\\infty"):
        return Reading(INFINITY)
    failure = None
    if "\\" not in text and "{" not in text:
        try:
            found = read_plain(text, notation.declared.get("functions", ()))
            if not any(_is_latex(part, notation) for part in found.walk()):
                return Reading(found)
            if "*" in text.replace("^*", "") or re.search("[a-z]{3}", text):
                return Reading(found.mapped(lambda part: _as_in_the_paper(part, tokens[0], notation)))
        except ClaimError as error:
            failure = TexError(tokens[0], str(error).split(" (at character")[0])
            if "**" in text or (re.search(r"[a-z]{3}", text) and not re.match(r"\w+\(.*\)$", text)):
                raise failure from None
    head = re.fullmatch(r"([a-z_]+)\(.*\)", text)
    if head and head[1] in built_in() and _is_one_call(tokens, len(head[1])):
        arguments = _cut(tokens[len(head[1]) + 1 : -1], ",")
        readings = [_formula(part, notation, term=not _is_relation(part)) for part in arguments]
        hidden = frozenset[str]().union(*(reading.hidden for reading in readings))
        return Reading(described(head[1], *(reading.term for reading in readings)), hidden=hidden)
    found_reading = read(clean(tokens), notation, term=term)
    for doubt in found_reading.doubts:
        if doubt.settle:
            raise TexError(
                tokens[0], f"this can be read in two ways: {doubt.taken}, or {doubt.other}", doubt.settle
            )
    return found_reading


def _as_in_the_paper(part: Term, place: Token, notation: Notation) -> Term:
    """In a line of the claim language, `g_t`, `eta_t` and `x^k` mean what they do in the paper."""
    if not _is_latex(part, notation):
        return part
    if part.kind == "pow":
        return replace(part.args[0], args=(*part.args[0].args, part.args[1]))
    if part.kind == "apply":
        return Term("mul", args=(replace(part.args[0], takes=0), *part.args[1:]))
    latex = "\\" * (f"\\{part.value[:-2]}" in v.GREEK) + part.value
    found = read(clean([place.reading(token.text) for token in tokenize(latex)]), notation, term=True).term
    return replace(found, args=(*found.args, *part.args), takes=part.takes) if found.kind == "name" else found


def _is_one_call(tokens: Sequence[Token], opening: int) -> bool:
    return Brackets(with_bars_paired(tokens)).partner.get(opening) == len(tokens) - 1


def _is_relation(tokens: Sequence[Token]) -> bool:
    return any(v.SYNONYMS.get(t.text, t.text) in (*v.RELATIONS, "\\in") for t in tokens)


def _is_latex(part: Term, notation: Notation) -> bool:
    """Whether a claim-language reading has a part that LaTeX reads otherwise: x_t, x^k, Lr or a(b + c)."""
    if part.kind == "pow":
        return part.args[0].kind == "name" and notation.has_index_above(part.args[0].value)
    if part.kind == "apply":
        return notation.is_function(part.symbol.name, bool(part.symbol.indices)) is False
    if part.kind != "name" or any(part.value in listed for listed in notation.declared.values()):
        return False
    is_product = re.fullmatch("[A-Za-z]{2}", part.value) and f"\\{part.value}" not in v.GREEK
    stem, _, script = part.value.partition("_")
    is_scripted = len(script) == 1 and (len(stem) == 1 or f"\\{stem}" in v.GREEK)
    return bool(is_scripted or (is_product and part.value not in notation.whole.names))
