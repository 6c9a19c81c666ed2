"""LaTeX as tokens that remember where the author wrote them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pylatexenc.latexwalker import LatexWalker, LatexWalkerEndOfStream
from pylatexenc.macrospec import LatexContextDb

PARAGRAPH = "\\par"
_VERBATIM = re.compile(
    r"\\begin\s*\{((?:[Vv]erbatim|lstlisting|minted|comment|filecontents|py[a-z]+|alltt)\*?)\}"
    r"(?s:.*?)(?:\\end\s*\{\1\}|\Z)|\\(?:verb\*?|lstinline)([^a-zA-Z\s\[{]).*?\2|\\(?:url|href)\{[^{}\n]*\}"
)
_PLAIN = re.compile(r"(?: ?[\w{}^+=,.()-])+")
_COMMAND = re.compile(r"\\(?:[a-zA-Z]+|.)", re.DOTALL)
_INTERNAL = re.compile(r"\\[a-zA-Z]*@[a-zA-Z@]*")
_DIRECTIVE = re.compile(r"%+\s*verify\s*:", re.IGNORECASE)
_UNPRINTED = {"\\hidden group": "", "\\broken line": "\\quad", "\\broken macro": "?", "?=": "\\overset{?}{=}"}


class Token(NamedTuple):
    """A character, a command with its backslash, or a whole `% verify:` comment.

    What a macro's body supplies has the place of the whole call, and is not `typed`.
    """

    text: str
    file: str = ""
    line: int = 1
    start: int = 0
    end: int = 0
    typed: bool = True
    #: For a letter, its name in the claim language; for a bar, "open" or "close" if the author said which.
    role: str = ""

    def reading(self, text: str, role: str = "") -> Token:
        return Token(text, self.file, self.line, self.start, self.end, self.typed, role)


class TexError(ValueError):
    """What could not be read, where, and the `% verify:` line that would settle it, if one would."""

    def __init__(self, token: Token, cause: str, settle: str = "") -> None:
        super().__init__(token, cause, settle)
        self.token, self.cause, self.settle = token, cause, settle

    def __str__(self) -> str:
        return self.cause


def tokenize(text: str, file: str = "", line: int = 1, internal: bool = False) -> Iterator[Token]:
    """Without comments and verbatim text. In `internal` code, as in a style file, @ is a letter."""
    walker = LatexWalker(text, latex_context=LatexContextDb())
    state, position, counted = walker.make_parsing_state(), 0, 0
    while True:
        if run := _PLAIN.match(text, position):  # most of a source, and the walker takes a call for each
            line, counted, position = line + text.count("\n", counted, position), position, run.end()
            yield from (Token(char, file, line, at, at + 1) for at, char in enumerate(run[0], counted))
        try:
            found = walker.get_token(position, environments=False, parsing_state=state)
        except LatexWalkerEndOfStream:
            return
        start, position = found.pos, found.pos + found.len
        if found.pre_space:
            yield Token(" ", file, line, start - len(found.pre_space), start)
        line, counted = line + text.count("\n", counted, start), start
        if found.tok == "comment":
            if prefix := _DIRECTIVE.match(text, start):
                end = start + 1 + len(found.arg)
                yield Token(f"%{text[prefix.end() : end].strip()}", file, line, prefix.end(), end)
            continue
        if found.tok != "macro":
            if found.arg == "$$":
                position -= 1
            yield Token(
                PARAGRAPH if found.arg == "\n\n" else text[start:position], file, line, start, position
            )
            continue
        if dead := _VERBATIM.match(text, start):
            position = dead.end()
            continue
        command = (internal and _INTERNAL.match(text, start)) or _COMMAND.match(text, start)
        assert command
        if command[0] != f"\\{found.arg}":
            position = command.end()
        internal = {"\\makeatletter": True, "\\makeatother": False}.get(command[0], internal)
        yield Token("\\ " if command[0][1].isspace() else command[0], file, line, start, command.end())


def spelled(tokens: Iterable[Token]) -> str:
    """LaTeX that gives these tokens."""
    parts: list[str] = []
    for token in tokens:
        if parts and token.text[:1].isalpha() and parts[-1][0] == "\\" and parts[-1][-1].isalpha():
            parts.append(" ")
        text = _UNPRINTED.get(token.text, token.text)
        if text.startswith(("\\begin ", "\\end ")):
            text = text.replace(" ", "{", 1) + "}"
        parts.append(f"\\text{{ {token.role} }}" if text == "\\text" and token.role else text or " ")
    return "".join(parts).strip()


def closing(tokens: Sequence[Token], at: int, close: str = "}") -> int:
    """Where the brace or square bracket at `at` closes."""
    depth = 0
    for index in range(at, len(tokens)):
        text = tokens[index].text
        depth += (text == "{") - (text == "}")
        if depth == 0 and text == close:
            return index
    raise TexError(tokens[at], f"this {tokens[at].text} is never closed")


class Cursor:
    """Reads tokens in turn, and commands' arguments."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.at = tokens, 0

    def __iter__(self) -> Iterator[Token]:
        while self.at < len(self.tokens):
            self.at += 1
            yield self.tokens[self.at - 1]

    def peek(self) -> str:
        """The next token's text, after any spaces, or nothing at the end."""
        return next((self.tokens[i].text for i in self._solid()), "")

    def accept(self, text: str) -> bool:
        if found := self.peek() == text:
            self.at = next(self._solid()) + 1
        return found

    def argument(self) -> Sequence[Token]:
        """A group without its braces, or one token."""
        start = next(self._solid(), None)
        if start is None or self.tokens[start].text == "}":
            raise TexError(self.tokens[self.at - 1], f"{self.tokens[self.at - 1].text} lacks an argument")
        if self.tokens[start].text != "{":
            self.at = start + 1
            return self.tokens[start : self.at]
        self.at = closing(self.tokens, start) + 1
        return self.tokens[start + 1 : self.at - 1]

    def option(self) -> Sequence[Token]:
        """What stands in square brackets, if they come next."""
        if self.peek() != "[":
            return ()
        start = next(self._solid())
        self.at = closing(self.tokens, start, "]") + 1
        return self.tokens[start + 1 : self.at - 1]

    def _solid(self) -> Iterator[int]:
        return (i for i in range(self.at, len(self.tokens)) if self.tokens[i].text != " ")
