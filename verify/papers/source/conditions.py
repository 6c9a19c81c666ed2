"""TeX's conditionals, with which authors switch text off."""

from __future__ import annotations

import operator
import re
from collections.abc import Mapping

from verify.claims.tex.tokens import Token

from .macros import Macro
from .stream import END_OF_FILE, Stream

#: A test that depends on the typesetting counts as true.
_UNDECIDABLE = "dim odd hmode vmode inner cat void hbox vbox eof case csname pdf mmode"
_COMPARISONS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}


class Conditions:
    def __init__(self, stream: Stream, macros: Mapping[str, Macro]) -> None:
        self._stream, self._macros, self._depth = stream, macros, 0
        self._switches = {f"\\if{name}": True for name in (*_UNDECIDABLE.split(), "true")} | {
            "\\iffalse": False
        }
        self._toggles: dict[str, bool] = {}

    def handle(self, token: Token) -> bool:
        """Act on the token if it belongs to a conditional, and say whether it did."""
        text, stream = token.text, self._stream
        if self._is_test(text):
            if self._test(text) or self._skip(("\\else", "\\fi")) == "\\else":
                self._depth += 1
        elif text in ("\\else", "\\fi"):
            if self._depth and text == "\\else":
                self._skip(("\\fi",))
            self._depth = max(self._depth - 1, 0)
        elif text == "\\newif":
            self._switches[stream.take().text] = False
        elif (name := re.fullmatch(r"\\(.+)(true|false)", text)) and f"\\if{name[1]}" in self._switches:
            self._switches[f"\\if{name[1]}"] = name[2] == "true"
        elif name := re.fullmatch(r"\\(?:toggle|bool)(true|false)", text):
            self._toggles[stream.word()] = name[1] == "true"
        elif text in ("\\setboolean", "\\settoggle", "\\setbool"):
            key = stream.word()
            self._toggles[key] = stream.word() == "true"
        elif (chosen := self._choice(text)) is not None:
            branches = stream.argument(), stream.argument()
            stream.push(branches[not chosen])
        else:
            return False
        return True

    def _choice(self, text: str) -> bool | None:
        """For a command that is followed by two branches, whether the first applies."""
        stream = self._stream
        match text:
            case "\\@ifstar":
                branches = stream.argument(), stream.argument()
                chosen = branches[not stream.accept("*")]
                stream.push([Token("{"), *chosen, Token("}"), Token("{"), Token("}")])
                return True
            case "\\iftoggle" | "\\ifbool":
                return self._toggles.get(stream.word(), False)
            case "\\IfBooleanTF":
                return stream.word() == "\\BooleanTrue"
            case "\\IfNoValueTF" | "\\IfValueTF":
                return (stream.word() == "\\NoValue") == (text == "\\IfNoValueTF")
            case "\\ifstrempty" | "\\ifblank":
                return not stream.word()
            case "\\ifthenelse":
                test = stream.word()
                if found := re.fullmatch(r"\\equal\{(.*)\}\{(.*)\}", test):
                    return found[1] == found[2]
                if found := re.fullmatch(r"\\boolean\{(.*)\}", test):
                    return self._toggles.get(found[1], False)
                return test == "\\isempty{}" or not test.startswith("\\isempty")
        return None

    def _is_test(self, text: str) -> bool:
        return text in self._switches or text in ("\\if", "\\ifx", "\\ifnum", "\\ifdefined")

    def _test(self, text: str) -> bool:
        stream = self._stream
        if text in self._switches:
            return self._switches[text]
        if text == "\\ifdefined":
            return stream.take().text in self._macros
        if text == "\\ifnum":
            left, sign, right = self._number(), stream.take().text, self._number()
            return left is None or right is None or _COMPARISONS.get(sign, operator.eq)(left, right)
        first, second = (stream.waiting.pop().text if stream.peek() != END_OF_FILE else "" for _ in range(2))
        if text == "\\ifx" and len(first) > 1 and len(second) > 1 and "\\undefined" in (first, second):
            return first not in self._macros and second not in self._macros
        return self._value(first) == self._value(second)

    def _value(self, text: str) -> str:
        return "".join(t.text for t in self._macros[text].body) if text in self._macros else text

    def _number(self) -> int | None:
        digits = self._value(self._stream.take().text)
        while self._stream.waiting[-1].text.isdecimal():
            digits += self._stream.take().text
        return int(digits) if digits.isdecimal() and len(digits) < 12 else None

    def _skip(self, ends: tuple[str, ...]) -> str:
        waiting, depth = self._stream.waiting, 0
        while waiting and waiting[-1].text != END_OF_FILE:
            text = waiting.pop().text
            if not depth and text in ends:
                return text
            depth += self._is_test(text) - (text == "\\fi")
        return ""
