"""Tokens that are yet to be read, to which macros and `\\input` add at the front."""

from __future__ import annotations

from collections.abc import Sequence

from verify.claims.tex.tokens import TexError, Token

#: Follows the last token of each file. No argument reaches past it.
END_OF_FILE = "\\end of file"


class Stream:
    def __init__(self) -> None:
        self.waiting: list[Token] = []
        #: The token that was taken last.
        self.last = Token("")

    def push(self, tokens: Sequence[Token]) -> None:
        self.waiting.extend(reversed(tokens))

    def peek(self) -> str:
        """The text of the next token that is not a space."""
        return next((token.text for token in reversed(self.waiting) if token.text != " "), END_OF_FILE)

    def take(self) -> Token:
        """The next token that is not a space."""
        if self.peek() in (END_OF_FILE, "}"):
            raise TexError(self.last, f"an argument is missing after {self.last.text}")
        while (token := self.waiting.pop()).text == " ":
            pass
        self.last = token
        return token

    def accept(self, text: str) -> bool:
        return self.peek() == text and bool(self.take())

    def argument(self) -> list[Token]:
        """A group without its braces, or one token."""
        token = self.take()
        return self.until(["}"]) if token.text == "{" else [token]

    def option(self) -> list[Token] | None:
        return self.until(["]"]) if self.accept("[") else None

    def word(self) -> str:
        return "".join(token.text for token in self.argument()).strip()

    def until(self, ending: Sequence[str]) -> list[Token]:
        """What precedes `ending` outside all braces. The ending is taken too."""
        waiting, depth, size = self.waiting, 0, len(ending)
        for index in range(len(waiting) - 1, size - 2, -1):
            text = waiting[index].text
            if (
                not depth
                and text == ending[0]
                and all(waiting[index - k].text == ending[k] for k in range(size))
            ):
                found, self.last = waiting[:index:-1], waiting[index - size + 1]
                del waiting[index - size + 1 :]
                return found
            depth += (text == "{") - (text == "}")
            if text == END_OF_FILE or depth < 0:
                break
        raise TexError(self.last, f"this {self.last.text} is never closed by {''.join(ending)}")
