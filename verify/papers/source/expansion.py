"""A paper as one list of tokens: files put in, the author's macros expanded, and dead text left out."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from verify.claims.tex.tokens import TexError, Token, tokenize
from verify.claims.tex.vocabulary import SPACES

from .conditions import Conditions
from .files import Files, PastLimit
from .macros import BUILT_IN, DEFINERS, PACKAGES, Macro, made
from .stream import END_OF_FILE, Stream

#: The most tokens that one call of a macro may give, and that all calls together may.
MAX_CALL, MAX_EXPANSION = 50_000, 3_000_000
MAX_PROBLEMS = 50
#: How often one problem is listed. A macro that is not understood fails at each call.
_REPEATS = 5
#: Stands where a macro could not be expanded.
BROKEN = "\\broken macro"
#: Style files redefine these to change their look. Their meaning stays.
_FIXED = re.compile(
    r"\\(begin|end|label|(eq|c|C|auto)?ref|cite[a-z]*|item|par|(sub)*section|chapter|paragraph|appendix"
    r"|stackrel|overset|underset|frac|sqrt|left|right|input|include|newtheorem|footnote|text|tag|qed(here)?"
    r"|(under|over)(brace|line)|(wide)?(hat|tilde|bar)|maketitle|caption|[\[\]()\\]"
    r"|(begin|end) (proof|document|abstract|equation|align|theorem|lemma|proposition|corollary)\*?)"
)


class Expander:
    """Reads as TeX would, as far as definitions go. Problems are noted, and reading goes on.

    An environment's ends become single tokens such as `\\begin proof`, and a `% verify:` comment becomes
    itself, its expanded tokens, and `%`.
    """

    def __init__(self, main: Path) -> None:
        self.files, self.stream = Files(main), Stream()
        self.macros = dict(BUILT_IN)
        self._output: list[Token] = []
        self._open: list[str] = []
        self._dead_environments: set[str] = set()
        self._groups: list[tuple[Token, dict[str, Macro | None]]] = []
        self._in_body, self._causes = False, Counter[str]()
        self._calls: set[tuple[str, int]] = set()
        self._call, self._spent, self._total = Token(""), 0, 0
        self._conditions = Conditions(self.stream, self.macros)
        self._commands: dict[str, Callable[[Token], object]] = {
            **dict.fromkeys(DEFINERS, self._define),
            **dict.fromkeys(("\\input", "\\include", "\\subfile", "\\import", "\\subimport"), self._input),
            **dict.fromkeys(("\\usepackage", "\\RequirePackage"), self._package),
            **dict.fromkeys(("\\begin", "\\end"), self._environment),
            **dict.fromkeys(("{", "}"), self._brace),
            "\\let": self._let,
            "\\@tfor": self._loop,
            "\\csname": self._csname,
            "\\expandafter": self._expand_after,
            "\\excludecomment": lambda _: self._dead_environments.add(self.stream.word()),
            "\\endinput": lambda _: self._drop_until(END_OF_FILE),
            END_OF_FILE: self._end_file,
        }
        self._main = main.name

    def tokens(self) -> list[Token]:
        """Raises TexError if the main file cannot be read, or a limit is passed."""
        self._read(self._main, Token("", self._main))
        while self.stream.waiting:
            token = self.stream.waiting.pop()
            try:
                self._step(token)
            except PastLimit:
                raise
            except RecursionError:
                raise PastLimit(token, "commands nest too deeply") from None
            except TexError as error:
                self._note(error)
                self._output.append(token.reading(BROKEN))
        return self._output

    def _note(self, error: TexError) -> None:
        if not self._in_style:
            self._causes[error.cause] += 1
            self.files.problems += [error] * (self._causes[error.cause] <= _REPEATS)
            if len(self.files.problems) > MAX_PROBLEMS or self._causes.total() > MAX_PROBLEMS * 20:
                raise PastLimit(error.token, f"reading stopped after {self._causes.total():,} problems")

    @property
    def _in_style(self) -> bool:
        return any(name.endswith(".sty") for name in self._open)

    def _step(self, token: Token) -> None:
        text = token.text
        if text[0] not in "\\{}%":
            self._output.append(token)
        elif text in self.macros and token.role != "fixed":
            self._expand(token, self.macros[text])
        elif text in self._commands:
            self.stream.last = token
            self._commands[text](token)
        elif text[0] == "%" and token.role != "fixed":
            inside = (t._replace(typed=False) for t in tokenize(text[1:], token.file, token.line))
            marks = token._replace(role="fixed"), token.reading("%", "fixed")
            self.stream.push([marks[0], *inside, marks[1], Token(END_OF_FILE, role="comment")])
        elif not self._conditions.handle(token):
            self._output.append(token)

    def _expand(self, token: Token, macro: Macro) -> None:
        if (token.file, token.start) not in self._calls:
            self._calls.add((token.file, token.start))
            self._call, self._spent = token, 0
        result = macro.called(token, self.stream)
        self._spent, self._total = self._spent + len(result) + 1, self._total + len(result) + 1
        if self._total > MAX_EXPANSION:
            raise PastLimit(token, f"the macros expand to more than the limit of {MAX_EXPANSION:,} tokens")
        if self._spent <= MAX_CALL:
            return self.stream.push(result)
        call, self._spent = self._call, 0
        for tokens in (self.stream.waiting, self._output):
            while (
                tokens
                and not tokens[-1].typed
                and (tokens[-1].file, tokens[-1].start) == (call.file, call.start)
            ):
                tokens.pop()
        self._groups = [
            group for group in self._groups if (group[0].file, group[0].start) != (call.file, call.start)
        ]
        self.macros[call.text] = Macro((Token(BROKEN),))
        raise TexError(call, f"{call.text} is recursive, or expands to more than {MAX_CALL:,} tokens")

    def _assign(self, name: str, macro: Macro) -> None:
        if name not in SPACES and not _FIXED.fullmatch(name):
            if self._groups and self._in_body:
                self._groups[-1][1].setdefault(name, self.macros.get(name))
            self.macros[name] = macro

    def _define(self, token: Token) -> None:
        for name, macro, replaces in DEFINERS[token.text](self.stream):
            if replaces or name not in self.macros:
                self._assign(name, macro)

    def _let(self, _: Token) -> None:
        name = self.stream.take().text
        self.stream.accept("=")
        other = self.stream.take()
        self._assign(name, self.macros.get(other.text) or Macro((other._replace(role="fixed"),)))

    def _loop(self, token: Token) -> None:
        """`\\@tfor\\x:=ABC\\do{...}`, with which papers define a macro for each letter."""
        variable, items = self.stream.take(), self.stream.until(["\\do"])
        body = self.stream.argument()
        letters = [item for item in items if item.text not in " :={}"]
        rounds = made(*(made("\\def", [variable], "{", [item], "}", body) for item in letters[:200]))
        self._total += len(rounds)
        self._expand(token, Macro(()))  # checks the limits
        self.stream.push(rounds)

    def _csname(self, token: Token) -> None:
        self.stream.push([token.reading("\\" + self._plain(self.stream.until(["\\endcsname"])))])

    def _plain(self, tokens: Sequence[Token], depth: int = 0) -> str:
        """The text of a name, in which macros without arguments may stand."""
        return "".join(
            self._plain(macro.body[:200], depth + 1)
            if depth < 2 and (macro := self.macros.get(t.text))
            else t.text
            for t in tokens[:500]
        ).strip()

    def _expand_after(self, _: Token) -> None:
        first, following = self.stream.take(), self.stream.peek()
        if following in self.macros or following in ("\\csname", "\\expandafter", "\\else", "\\fi"):
            self._step(self.stream.take())
        self.stream.push([first])

    def _brace(self, token: Token) -> None:
        if token.text == "{":
            self._groups.append((token, {}))
        elif self._groups and self._groups[-1][0].text == "{":
            self._leave_group()
        else:
            raise TexError(token, "this } closes no {")
        self._output.append(token)

    def _leave_group(self) -> Token:
        opening, before = self._groups.pop()
        for name, macro in before.items():
            self.macros.pop(name, None)
            self.macros.update({name: macro} if macro else {})
        return opening

    def _environment(self, token: Token) -> None:
        name = self._plain(self.stream.argument())
        mark = token.reading(f"{token.text} {name}")
        if name == "document":
            self._in_body = True
            if token.text == "\\end":
                self._drop_until(END_OF_FILE)
        elif token.text == "\\begin" and self._is_dead(name):
            with suppress(TexError):
                while self._drop_until("\\end") and self.stream.take() and self.stream.word() != name:
                    pass
            return
        elif token.text == "\\begin":
            self._groups.append((mark, {}))
        elif any(opening.text == f"\\begin {name}" for opening, _ in self._groups[-20:]):
            while (opening := self._leave_group()).text != f"\\begin {name}":
                if opening.text == "{":
                    self._note(TexError(opening, "this { is never closed"))
        macro = self.macros.get(mark.text, Macro(()))
        inside = macro.called(token, self.stream)
        fixed = [mark._replace(role="fixed")]
        self._expand(token, Macro(()))  # counts towards the limits
        self.stream.push([*fixed, *inside] if token.text == "\\begin" else [*inside, *fixed])

    def _is_dead(self, name: str) -> bool:
        body = self.macros.get(f"\\begin {name}", Macro(())).body
        return name in self._dead_environments or any(t.text in ("\\comment", "\\setbox") for t in body)

    def _drop_until(self, text: str) -> bool:
        waiting = self.stream.waiting
        while waiting and waiting[-1].text != text and (waiting[-1].text != END_OF_FILE or waiting[-1].role):
            waiting.pop()
        return bool(waiting) and waiting[-1].text == text

    def _input(self, token: Token) -> None:
        folder = self.stream.word() if token.text.endswith("import") else ""
        written = self.stream.argument() if self.stream.peek() == "{" else self._bare_name()
        name = self.files.find(str(Path(folder, self._plain(written))), token)
        if name in self._open:
            raise TexError(token, f"{name} is already being read: this {token.text} is circular")
        if name:
            self._read(name, token)

    def _bare_name(self) -> list[Token]:
        name, waiting = [self.stream.take()], self.stream.waiting
        while len(waiting[-1].text) == 1 and waiting[-1].text not in " }":
            name.append(waiting.pop())
        return name

    def _package(self, token: Token) -> None:
        self.stream.option()
        for name in reversed(self.stream.word().split(",")):
            self.macros.update(PACKAGES.get(name.strip(), {}) | self.macros)
            if found := self.files.style(name, token):
                self._read(found, token)

    def _read(self, name: str, at: Token) -> None:
        self.stream.push([*self.files.tokens(name, at), Token(END_OF_FILE, name, start=len(self._groups))])
        self._open.append(name)
        self._calls = {call for call in self._calls if call[0] != name}

    def _end_file(self, token: Token) -> None:
        if token.role:
            return
        unclosed = [group for group in self._groups[token.start :] if group[0].text == "{"]
        if unclosed:
            self._note(TexError(unclosed[0][0], "this { is never closed"))
            self._groups[token.start :] = [
                group for group in self._groups[token.start :] if group[0].text != "{"
            ]
        self._open.pop()
        self._output += made("\\relax")
