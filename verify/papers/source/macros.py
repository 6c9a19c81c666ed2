"""The ways to define a macro, and what a call of one stands for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from verify.claims.tex.tokens import TexError, Token

from .stream import Stream


class Parameter(NamedTuple):
    """An argument in braces, unless it is optional and has a `default`, has an `ending`, or is a `star`."""

    default: tuple[Token, ...] | None = None
    ending: tuple[str, ...] = ()
    star: bool = False

    def read(self, stream: Stream) -> Sequence[Token]:
        if self.star:
            return made("\\BooleanTrue" if stream.accept("*") else "\\BooleanFalse")
        if self.default is not None:
            given = stream.option()
            return [t._replace(typed=False) for t in self.default] if given is None else given
        return stream.until(self.ending) if self.ending else stream.argument()


class Macro(NamedTuple):
    body: tuple[Token, ...]
    parameters: tuple[Parameter, ...] = ()
    #: What must stand before the first argument.
    opening: tuple[str, ...] = ()

    def called(self, call: Token, stream: Stream) -> list[Token]:
        """Take the arguments from the stream. They keep their places, and all else has that of the call."""
        stream.last = call
        if not all(map(stream.accept, self.opening)):
            raise TexError(call, f"{call.text} is not used as it was defined")
        try:
            arguments = [parameter.read(stream) for parameter in self.parameters]
        except TexError as error:
            if "is missing" not in error.cause:
                raise
            raise TexError(call, f"an argument is missing after {call.text}") from None
        end = max(call.end, stream.last.end) if stream.last.file == call.file else call.end
        place = (call.file, call.line, call.start, end, False)
        result: list[Token] = []
        body = iter(self.body)
        for token in body:
            if token.text == "#" and (token := next(body, token)).text in "123456789"[: len(arguments)]:
                given = arguments[int(token.text) - 1]
                default = given and not given[0].typed and self.parameters[int(token.text) - 1].default
                result += [Token(t.text, *place, t.role) for t in given] if default else given
            else:
                result.append(Token(token.text, *place, token.role))
        return result


#: A name, its macro, and whether it replaces an earlier one.
Definition = tuple[str, Macro, bool]


def made(*parts: str | Sequence[Token]) -> tuple[Token, ...]:
    """Tokens, where a string holds several with spaces between them."""
    pieces = ([Token(t, typed=False) for t in p.split()] if isinstance(p, str) else p for p in parts)
    return tuple(token for piece in pieces for token in piece)


def _parameters(stream: Stream) -> tuple[Parameter, ...]:
    count = "".join(token.text for token in stream.option() or made("0")).strip()
    if count not in tuple("0123456789"):
        raise TexError(stream.last, f"a macro takes 0 to 9 arguments, not {count!r:.20}")
    default = stream.option()
    first = [] if default is None else [Parameter(tuple(default))]
    return (*first, *[Parameter()] * (int(count) - len(first)))


def _command(stream: Stream, replaces: bool = True) -> Iterator[Definition]:
    stream.accept("*")
    name, parameters = stream.word(), _parameters(stream)
    yield name, Macro(tuple(stream.argument()), parameters), replaces


def _def(stream: Stream) -> Iterator[Definition]:
    name = stream.take().text
    opening, *parts = "\0".join(token.text for token in stream.until(["{"])).split("#")
    endings = [tuple(filter(None, part.split("\0")))[1:] for part in parts]
    parameters = tuple(Parameter(ending=ending) for ending in endings)
    yield name, Macro(tuple(stream.until(["}"])), parameters, tuple(opening.replace("\0", " ").split())), True


def _document_command(stream: Stream) -> Iterator[Definition]:
    name, kinds, parameters = stream.word(), Stream(), []
    kinds.push([token for token in stream.argument() if token.text not in " +!"])
    body = tuple(stream.argument())
    while kinds.waiting:
        kind = kinds.take().text
        if kind not in "msoO":
            return  # it stays an unknown command
        default = made("\\NoValue") if kind == "o" else tuple(kinds.argument()) if kind == "O" else None
        parameters.append(Parameter(default, star=kind == "s"))
    yield name, Macro(body, tuple(parameters)), True


def _operator(stream: Stream) -> Iterator[Definition]:
    stream.accept("*")
    yield stream.word(), Macro(made("\\operatorname {", stream.argument(), "}")), True


def _delimiter(stream: Stream, extended: bool = False, flanked: bool = False) -> Iterator[Definition]:
    name = stream.word()
    parameters = _parameters(stream) if extended else (Parameter(),)
    before = stream.argument() if flanked else []
    left, right = stream.argument(), stream.argument()
    after = stream.argument() if flanked else []
    inside = list(stream.argument() if extended else made("# 1"))
    for index, token in enumerate(inside):  # the star and the size come first
        if index and inside[index - 1].text == "#" and token.text.isdecimal():
            inside[index] = token.reading(str(int(token.text) + 2))
    sizes = (
        made("\\left" if len(left) == 1 else ""),
        made("\\right" if len(left) == 1 == len(right) else ""),
    )
    body = made(before, sizes[0], left, inside, sizes[1], right, after)
    yield name, Macro(body, (Parameter(star=True), Parameter(()), *parameters)), True


def _environment(stream: Stream) -> Iterator[Definition]:
    stream.accept("*")
    name, parameters = stream.word(), _parameters(stream)
    yield f"\\begin {name}", Macro(tuple(stream.argument()), parameters), True
    yield f"\\end {name}", Macro(tuple(stream.argument())), True


DEFINERS: dict[str, Callable[[Stream], Iterator[Definition]]] = {
    **dict.fromkeys(("\\newcommand", "\\renewcommand", "\\DeclareRobustCommand", "\\newrobustcmd"), _command),
    "\\providecommand": lambda stream: _command(stream, replaces=False),
    **dict.fromkeys(("\\def", "\\gdef", "\\edef", "\\xdef"), _def),
    **{f"\\{verb}DocumentCommand": _document_command for verb in ("New", "Renew", "Declare", "Provide")},
    "\\DeclareMathOperator": _operator,
    "\\DeclarePairedDelimiter": _delimiter,
    "\\DeclarePairedDelimiterX": lambda stream: _delimiter(stream, extended=True),
    "\\DeclarePairedDelimiterXPP": lambda stream: _delimiter(stream, extended=True, flanked=True),
    **dict.fromkeys(("\\newenvironment", "\\renewenvironment"), _environment),
}


def _simple(body: str, count: int = 1, sized: bool = False) -> Macro:
    shift = (Parameter(star=True),) if sized else ()
    return Macro(made(body), (*shift, *[Parameter()] * count))


#: TeX's own ways to choose a symbol's size.
BUILT_IN = {"\\mathpalette": _simple("# 1 { } { # 2 }", 2), "\\mathchoice": _simple("{ # 1 }", 4)}
#: What a package defines, where that is notation.
PACKAGES: dict[str, dict[str, Macro]] = {
    "physics": {
        "\\norm": _simple("\\left \\| # 2 \\right \\|", sized=True),
        "\\abs": _simple("\\left | # 2 \\right |", sized=True),
        "\\qty": _simple("", 0),
        "\\grad": _simple("\\nabla", 0),
        **{f"\\{name}": _simple("\\operatorname { t r }", 0) for name in ("tr", "Tr")},
    },
    "commath": {
        "\\norm": Macro(made("\\left \\| # 2 \\right \\|"), (Parameter(()), Parameter())),
        "\\abs": Macro(made("\\left | # 2 \\right |"), (Parameter(()), Parameter())),
        "\\del": Macro(made("( # 2 )"), (Parameter(()), Parameter())),
        "\\sbr": Macro(made("[ # 2 ]"), (Parameter(()), Parameter())),
        "\\cbr": Macro(made("\\{ # 2 \\}"), (Parameter(()), Parameter())),
    },
    "braket": {name: _simple("\\{ # 1 \\}") for name in ("\\Set", "\\set")},
}
