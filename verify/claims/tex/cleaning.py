"""Reduce a formula's tokens to those that carry meaning, each in one spelling.

Afterwards a decorated letter or an upright word is one token, whose `role` is its name. Every argument and
script stands in braces, and braces stand nowhere else. Words of prose are `\\text` tokens, and references and
labels are `\\ref` and `\\label` tokens, with their content in `role`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from . import vocabulary as v
from .brackets import MAX_DEPTH, outermost, with_bars_paired, with_lone_bars_freed
from .tokens import Cursor, TexError, Token, spelled, tokenize

#: Stands before a sum that only invisible braces hold together.
HIDDEN_GROUP = "\\hidden group"
_ARGUMENTS = {"\\frac": 2, "\\binom": 2, "\\sqrt": 1, "^": 1, "_": 1}
_DEFINING = re.compile(r".*(def|\\triangle|\\Delta|\\vartriangle).*", re.IGNORECASE)
_OTHER_EQUALITY = re.compile(r"(\\[a-z]+\{)*(d|D|L|law|\?|!)\}*")
_CONNECTIVES = re.compile(
    r"and|or|if|for|where|with|when|so|as|by|otherwise|else|then|i\.?e\.?|s\.?t\.?|a\.s\."
)
_DIMENSION = re.compile(r"-?[\d.]*(mu|pt|em|ex|mm|cm)")


def is_letter(token: Token) -> bool:
    """Whether a cleaned token is a name."""
    return bool(token.role) and token.role not in ("open", "close") and token.text not in NOTES


NOTES = ("\\text", "\\ref", "\\label", "\\cite")


def clean(tokens: Sequence[Token], depth: int = 0) -> list[Token]:
    if depth > MAX_DEPTH:
        raise TexError(tokens[0], f"braces nest more than {MAX_DEPTH} deep")
    found = _Cleaner(tokens, depth).run() if tokens else []
    return found if depth else _with_primes_joined(with_lone_bars_freed(found))


def _with_primes_joined(tokens: list[Token]) -> list[Token]:
    """A small letter with a prime and nothing else is one token, so that it can be bound or be an index."""
    texts, found, at = [*(token.text for token in tokens), ""], list[Token](), 0
    while at < len(tokens):
        token, at = tokens[at], at + 1
        size = 1 if texts[at] == "'" else 4 * (texts[at : at + 4] == ["^", "{", "\\prime", "}"])
        if size and re.fullmatch("[a-z]", token.role) and texts[at + size] not in ("(", "[", "_", "^", "'"):
            at += size
            token = token._replace(end=max(token.end, tokens[at - 1].end))
            token = token.reading(f"{token.text}'", f"{token.role}_prime")
        found.append(token)
    return found


class _Cleaner:
    def __init__(self, tokens: Sequence[Token], depth: int) -> None:
        self.cursor, self.depth = Cursor(tokens), depth
        self.out: list[Token] = []

    def run(self) -> list[Token]:
        for token in self.cursor:
            self._token(token)
        for index, token in enumerate(self.out):
            if token.text in ("\\over", "\\choose"):
                head = token.reading("\\frac" if token.text == "\\over" else "\\binom")
                return [head, *braced(self.out[:index], token), *braced(self.out[index + 1 :], token)]
        return self.out

    def _inner(self, tokens: Sequence[Token]) -> list[Token]:
        return clean(tokens, self.depth + 1)

    def _argument(self) -> list[Token]:
        """One argument, cleaned. Without braces it may be a command with its own arguments."""
        cursor = self.cursor
        if cursor.peek() == "{" or not cursor.peek():
            return self._inner(cursor.argument())
        [first], outer, self.out = cursor.argument(), self.out, []
        self._token(first, alone=True)
        found, self.out = self.out, outer
        return found

    def _through(self, token: Token) -> Token:
        """The token, stretched over all that has been read since."""
        last = self.cursor.tokens[self.cursor.at - 1]
        return token._replace(end=max(token.end, last.end)) if last.file == token.file else token

    def _token(self, token: Token, alone: bool = False) -> None:
        cursor, out, text = self.cursor, self.out, token.text
        if text in v.SPACES or text.isspace():
            return
        if len(text) == 1 and not text.isascii():
            from pylatexenc.latexencode import unicode_to_latex

            known = {"−": "-", "²": "^2", "³": "^3"}.get(text) or unicode_to_latex(
                text, unknown_char_warning=False
            )
            parts = [token.reading(t.text) for t in tokenize(known)]
            out += self._inner(parts) if known.isascii() else [token.reading(text)]
        elif text in v.GREEK:
            out.append(token.reading(text, text[1:]))
        elif text.isalpha():
            out.append(token.reading(text, text) if alone else self._letters(token))
        elif text in v.OPERATORS or text == "\\ln":
            out.append(token.reading(text, text[1:]))
        elif text == "{":
            cursor.at -= 1
            self._group(self._inner(cursor.argument()), token)
        elif text in ("\\begin", "\\end"):
            out.append(token.reading(f"{text} {spelled(cursor.argument())}"))
        elif text == "}":
            raise TexError(token, "this } closes no {")
        elif text in _ARGUMENTS or v.SYNONYMS.get(text) in _ARGUMENTS:
            self._with_arguments(token.reading(v.SYNONYMS.get(text, text)))
        elif text in v.SIZES:
            self._sized(token)
        elif text in v.SWITCHES:
            rest, cursor.at = cursor.tokens[cursor.at :], len(cursor.tokens)
            out += self._inner([token.reading(v.SWITCHES[text]), *braced(rest, token)])
        elif text in v.DECORATIONS or text in v.UPRIGHT:
            cursor.accept("*")
            self._decorated(token)
        elif text in v.TEXT or text in ("\\condition", "\\intertext", "\\shortintertext"):
            self._text(token)
        elif text in ("\\overset", "\\stackrel", "\\underset"):
            label = cursor.argument()
            self._labelled(token, label, self._argument())
        elif text in ("\\underbrace", "\\overbrace", "\\underbracket", "\\overbracket"):
            inside = self._argument()
            if cursor.accept("_" if "under" in text else "^"):
                self._argument()
            self._group(inside, token, marked=True)
        elif not self._unprinted(token):
            self._sign(token)

    def _letters(self, token: Token) -> Token:
        """One letter, or a word that was typed without \\mathrm."""
        cursor, end = self.cursor, self.cursor.at
        while end < len(cursor.tokens) and cursor.tokens[end].text.isalpha() and cursor.tokens[end].typed:
            end += 1
        word = token.text + "".join(t.text for t in cursor.tokens[cursor.at : end])
        called = end < len(cursor.tokens) and cursor.tokens[end].text in ("(", "[", "\\left", "_", "\\{")
        if token.typed and (
            (called and word in v.WORDS) or re.fullmatch(r"[A-Za-z](?=.*[aeiou])[a-z]{3,}", word)
        ):
            cursor.at = end
            return self._through(token).reading(f"\\mathrm{{{word}}}", word)
        return token.reading(token.text, token.text)

    def _sign(self, token: Token) -> None:
        text, out = v.SYNONYMS.get(token.text, token.text), self.out
        side = {"\\lv": "open", "\\lV": "open", "\\rv": "close", "\\rV": "close"}.get(token.text[:3], "")
        pair = out[-1].text + text if out else ""
        joined = {
            ":=": ":=",
            "=:": "=:",
            "\\not=": "\\ne",
            "\\not\\in": "\\notin",
            "<=": "\\le",
            ">=": "\\ge",
        }
        if text == "." and [t.text for t in out[-2:]] == [".", "."]:
            out[-2:] = [self._through(out[-2]).reading("\\dots")]
        elif pair in joined or (text == "|" and self._doubles(token, side)):
            out[-1] = self._through(out[-1]).reading(joined.get(pair, "\\|"))
        else:
            out.append(token.reading(text, side))

    def _doubles(self, bar: Token, side: str) -> bool:
        """Whether this bar and the last one are a norm's, typed as two."""
        if not self.out or (last := self.out[-1]).text != "|" or last.role != side:
            return False
        adjacent = last.end == bar.start if bar.typed else last.start == bar.start
        return adjacent and sum(token.text == "|" for token in self.out) % 2 == 1

    def _sized(self, token: Token) -> None:
        if self.cursor.peek() in ("", "}"):
            return
        for bracket in self._argument():
            side = v.SIZES[token.text] or bracket.role
            text = {("<", "open"): "\\langle", (">", "close"): "\\rangle"}.get(
                (bracket.text, side), bracket.text
            )
            if text == "|" and self._doubles(token, side):
                self.out[-1] = self._through(self.out[-1]).reading("\\|", side)
            elif text != ".":
                self.out.append(self._through(token).reading(text, side if text in ("|", "\\|") else ""))

    def _with_arguments(self, token: Token) -> None:
        out = self.out
        if token.text in "^_" and out and out[-1].text in v.RELATIONS:
            self._labelled(token, self.cursor.argument(), [out.pop()])
            return
        out.append(token)
        if token.text == "\\sqrt" and (degree := self.cursor.option()):
            out[-1:] = [token.reading("\\root"), *braced(self._inner(degree), token)]
        for _ in range(_ARGUMENTS[token.text]):
            written = self.cursor.peek() == "{"
            opening = next((t for t in self.cursor.tokens[self.cursor.at :][:9] if t.text != " "), token)
            inside = [t for t in self._argument() if t.text not in ("\\quad", "&")]
            last = self.cursor.tokens[self.cursor.at - 1]
            out += [opening, *inside, last] if written else braced(inside, token)
        if token.text in "^_" and len(out) > 2 and [t.text for t in out[-3:]] == [token.text, "{", "}"]:
            del out[-3:]

    def _group(self, inside: list[Token], token: Token, marked: bool = False) -> None:
        """Braces print nothing, so they group nothing. Where the author may have meant them to, say so."""
        before = next((t.text for t in reversed(self.out) if t.text not in ("&", "\\\\", "\\quad")), "+")
        following = v.SYNONYMS.get(self.cursor.peek(), self.cursor.peek())
        apart = before in ("+", ",", "|", "\\|", *v.BRACKETS, *v.RELATIONS) and (
            following in ("", "+", "-", ",", ".", "\\\\", "&", "|", "\\|", *v.BRACKETS.values(), *v.RELATIONS)
            or following in v.SPACES
            or v.SIZES.get(following) in ("close", "")
        )
        if (following == "^" or (marked and not apart)) and any(
            t.text in "+-" and t is not inside[0] for t in outermost(with_bars_paired(inside))
        ):
            self.out.append(token.reading(HIDDEN_GROUP))
        self.out += inside

    def _decorated(self, token: Token) -> None:
        ending, inside = v.DECORATIONS.get(token.text, ""), self._argument()
        whole = self._through(token)
        word = "".join(t.role if is_letter(t) else t.text for t in inside)
        plain = all(len(t.text) == 1 or t.text.startswith("\\mathrm") for t in inside)
        is_word = len(word) > (2 if ending == "bold" else 1) or word in v.WORDS
        if not ending and self._completes_a_word(word, whole):
            return
        if plain and is_word and re.fullmatch(r"[A-Za-z][A-Za-z\d.-]*", word) and ending in ("", *v.FONTS):
            self.out.append(whole.reading(f"\\mathrm{{{word}}}", re.sub(r"\W", "", word)))
        elif word == "1" and ending:
            self.out.append(whole.reading(f"{token.text}{{1}}", f"one_{ending}"))
        elif word in ("d", "T", "e") and not ending:
            self.out.append(whole.reading(f"\\mathrm{{{word}}}", word))
        elif not ending or not inside:
            self.out += inside
        elif ending in v.FONTS or (
            is_letter(inside[0])
            and all(t.text in "^_'" for t in outermost(inside[1:]))
            and not (ending == "bar" and re.search(r"\^\{[2-9]\}", word))  # the mean of a power
        ):
            marked = set(map(id, outermost(inside) if ending in v.FONTS else inside[:1]))
            for part in inside:
                if id(part) in marked and is_letter(part) and not part.role.endswith(f"_{ending}"):
                    place = whole if len(inside) == 1 else part
                    part = place.reading(f"{token.text}{{{part.text}}}", f"{part.role}_{ending}")
                self.out.append(part)
        else:
            self.out += [token.reading(token.text), *braced(inside, token)]

    def _completes_a_word(self, rest: str, token: Token) -> bool:
        """Join an upright ending to its initial, as in \\mathbb{V}\\mathrm{ar}."""
        initial = self.out[-1] if self.out and is_letter(self.out[-1]) and "_" in self.out[-1].role else None
        if not initial or (word := initial.role.partition("_")[0] + rest) not in v.WORDS or not rest:
            return False
        self.out[-1] = initial._replace(end=max(initial.end, token.end)).reading(f"\\mathrm{{{word}}}", word)
        return True

    def _text(self, token: Token) -> None:
        content = self.cursor.argument()
        whole, words = self._through(token), plain_words(content)
        if self._completes_a_word(words, whole):
            return
        is_word = re.fullmatch(r"[A-Za-z](,?[A-Za-z\d-])*", words) and not _CONNECTIVES.fullmatch(words)
        if is_word and content[0].text != " " and not any(t.text in (*v.REFERENCES, "$") for t in content):
            self.out.append(whole.reading(f"\\mathrm{{{words}}}", re.sub("[-,]", "", words)))
            return
        pieces: list[list[Token]] = [[]]
        for part in content:
            pieces.append([]) if part.text in ("$", "\\(", "\\)") else pieces[-1].append(part)
        self.out += references(content)
        if token.text.endswith("intertext"):
            self.out.append(whole.reading("\\\\"))
            return
        remark = words.startswith(("(", "["))
        for number, piece in enumerate([list(content)] if remark else pieces):
            if number % 2:
                self.out += self._inner(piece)
            elif (words := plain_words(piece)) in (",", ".", ";", "*"):
                self.out.append(whole.reading(words))
            elif words:
                self.out.append(whole.reading("\\text", words))

    def _labelled(self, token: Token, label: Sequence[Token], base: list[Token]) -> None:
        signs = [t for t in base if t.text not in (*NOTES, "&")]
        if len(signs) != 1 or is_letter(signs[0]):
            self.out += [token.reading("\\overset"), *braced(self._inner(label), token), *braced(base, token)]
            return
        [sign], words = signs, spelled(label)
        if sign.text == "=" and not references(label):
            other = "?=" if _OTHER_EQUALITY.fullmatch(words) else "="
            named = _DEFINING.fullmatch(words) and len(plain_words(label)) < 6
            sign = sign.reading(":=" if named else other)
        whole = self._through(token)
        sign = sign._replace(start=min(sign.start, token.start), end=max(sign.end, whole.end))
        self.out += [sign, *references(label), *(t for t in base if t.text in NOTES)]

    def _unprinted(self, token: Token) -> bool:
        cursor, text = self.cursor, token.text
        if text in v.INVISIBLE:
            cursor.accept("*")
            cursor.option()
            for _ in range(v.INVISIBLE[text]):
                self.out += references(cursor.argument())
        elif text in v.TRANSPARENT:
            cursor.option()
            for _ in range(v.TRANSPARENT[text]):
                cursor.argument()
            start = cursor.at
            inside = [t for t in cursor.argument() if t.text != " "] if cursor.peek() else []
            if len(inside) == 1 and inside[0].text in v.DECORATIONS:  # its own argument comes next
                self._token(inside[0])
            elif inside:
                cursor.at = start
                self.out += self._argument()
        elif text in v.REFERENCES or text in v.CITATIONS or text == "\\label":
            start = cursor.at - 1
            cursor.option()
            name = spelled(cursor.argument())
            self.out += (
                [token.reading(text, name)]
                if text == "\\label"
                else references(cursor.tokens[start : cursor.at])
            )
        elif text in ("\\mkern", "\\kern", "\\hskip", "\\mskip"):
            ahead = "".join(t.text if len(t.text) == 1 else "?" for t in cursor.tokens[cursor.at :][:12])
            cursor.at += size.end() if (size := _DIMENSION.match(ahead)) else ahead.startswith("-")
        elif text in ("\\\\", "\\MoveEqLeft"):
            cursor.accept("*")
            if re.match(r"\[[-\d. ]+([a-z]{2}|\\[a-z]+)?\]", spelled(cursor.tokens[cursor.at :][:12])):
                cursor.option()
            self.out += [token] * (text == "\\\\")
        else:
            return False
        return True


def braced(tokens: Sequence[Token], near: Token) -> list[Token]:
    """In braces that take no room in the source."""
    first, last = (tokens[0], tokens[-1]) if tokens else (near, near)
    return [first.reading("{")._replace(end=first.start), *tokens, last.reading("}")._replace(start=last.end)]


def references(tokens: Sequence[Token]) -> list[Token]:
    """A `\\ref` token for each label that is referred to, and a `\\cite` token for each citation."""
    cursor, found = Cursor(tokens), []
    for token in cursor:
        if token.text in v.REFERENCES and cursor.peek():
            cursor.accept("*")
            names = spelled(cursor.argument())
            listed = names.split(",") if "cref" in token.text.lower() else [names]
            found += [token.reading("\\ref", name.strip()) for name in listed]
        elif token.text in v.CITATIONS:
            found.append(token.reading("\\cite", "cite"))
    return found


def plain_words(tokens: Sequence[Token]) -> str:
    """The letters and signs of some text, without its commands and references."""
    cursor, parts = Cursor(tokens), []
    for token in cursor:
        if (token.text in v.REFERENCES or token.text in v.INVISIBLE) and cursor.peek() == "{":
            cursor.argument()
        elif token.text in v.SPACES:
            parts.append(" ")
        elif len(token.text) == 1 and token.text not in "{}":
            parts.append(token.text)
    return " ".join("".join(parts).split())
