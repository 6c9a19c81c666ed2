"""A paper's results, proofs and sections, each as words, formulas, references and `% verify:` lines."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from verify.claims.tex import vocabulary as v
from verify.claims.tex.cleaning import plain_words, references
from verify.claims.tex.tokens import PARAGRAPH, Cursor, TexError, Token, spelled

Kind = Literal["result", "assumption", "definition", "aside", "section"]
_KINDS: dict[Kind, re.Pattern[str]] = {
    "assumption": re.compile(r"ass(um|$)|asm|cond|hypo"),
    "definition": re.compile(r"def|dfn|notation"),
    "aside": re.compile(r"rem|rmk|exam|exer|note|problem|solution|question|conj"),
}
_USUAL = "theorem lemma proposition corollary claim fact observation definition assumption remark example"
_DISPLAYS = re.compile(
    r"(equation|align|alignat|flalign|gather|multline|eqnarray|displaymath|dmath|IEEEeqnarray|empheq)\*?"
)
_UNREAD = re.compile(
    r"(figure|table|tabular[xy]?|longtable|tikzpicture|wrapfigure|thebibliography|abstract)\*?"
)
_SECTIONS = v.commands("part chapter section subsection subsubsection")
_SILENT = v.commands(
    "footnote todo caption marginpar index title author includegraphics color textcolor vspace hspace"
)
_CLOSERS = {"\\(": "\\)", "\\[": "\\]"}


class Piece(NamedTuple):
    """`text` holds words or a label, and `tokens` a formula or what follows `% verify:`."""

    kind: Literal["words", "inline", "display", "ref", "directive", "break", "item"]
    place: Token
    text: str = ""
    tokens: Sequence[Token] = ()


@dataclass(eq=False)
class Unit:
    """A theorem-like environment with its proofs, or the running text of a section."""

    kind: Kind
    id: str
    title: str
    place: Token
    #: The number of the section in which it stands.
    section: int
    labels: list[str] = field(default_factory=list)
    has_proof: bool = False


class Block(NamedTuple):
    unit: Unit
    #: 0 in a statement or in running text, and else a number for each proof.
    proof: int
    pieces: list[Piece]
    #: For an algorithm, all of whose formulas define.
    defines: bool = False


class Outline:
    """`blocks` are in the order of the text."""

    def __init__(self, tokens: Sequence[Token]) -> None:
        self.blocks: list[Block] = []
        self.units: list[Unit] = []
        self.problems: list[TexError] = []
        self.title = ""
        self._cursor = Cursor(tokens)
        self._theorems = {name: name.title() for name in _USUAL.split()}
        self._counts, self._section, self._proofs = Counter[str](), 0, 0
        self._last_result: Unit | None = None
        self._in_body = not any(token.text == "\\begin document" for token in tokens)
        first = tokens[0] if tokens else Token("")
        self._open = [("", Block(self._unit("section", "text", "Text", first), 0, []))]
        self.blocks.append(self._open[0][1])
        for token in self._cursor:
            try:
                self._token(token)
            except TexError as error:
                self.problems.append(error)
        self._name_units()

    @property
    def _block(self) -> Block:
        return self._open[-1][1]

    def _unit(self, kind: Kind, stem: str, title: str, place: Token) -> Unit:
        self._counts[stem] += 1
        self.units.append(Unit(kind, f"{stem}-{self._counts[stem]}", title, place, self._section))
        return self.units[-1]

    def _name_units(self) -> None:
        taken: set[str] = set()
        for unit in self.units:
            unit.id = next((label for label in unit.labels[:1] if label and label not in taken), unit.id)
            while unit.id in taken:
                unit.id += "'"
            taken.add(unit.id)

    def _enter(self, name: str, block: Block) -> None:
        self._open.append((name, block))
        self.blocks.append(block)

    def _token(self, token: Token) -> None:
        cursor, text, pieces = self._cursor, token.text, self._block.pieces
        if text[0] == "%":
            inside = self._until(token, "%")
            pieces.append(Piece("directive", token, text[1:], inside))
        elif text in (
            "\\newtheorem",
            "\\spnewtheorem",
            "\\declaretheorem",
            "\\newmdtheoremenv",
            "\\newtcbtheorem",
        ):
            cursor.accept("*")
            cursor.option()
            name = spelled(cursor.argument())
            cursor.option()
            self._theorems[name] = plain_words(cursor.argument()) if cursor.peek() == "{" else name.title()
        elif text in ("\\title", "\\icmltitle") and cursor.peek() in ("{", "["):
            cursor.option()
            self.title = plain_words(cursor.argument())
        elif not self._in_body:
            self._in_body = text == "\\begin document"
        elif (len(text) == 1 and text != "$") or (text in v.SPACES and text not in ("$", PARAGRAPH)):
            letter = "" if text in "{}" else text if len(text) == 1 and text != "~" else " "
            if pieces and pieces[-1].kind == "words":
                pieces[-1] = pieces[-1]._replace(text=pieces[-1].text + letter)
            else:
                pieces.append(Piece("words", token, letter))
        elif text == "$":
            is_display = cursor.at < len(cursor.tokens) and cursor.tokens[cursor.at].text == "$"
            cursor.at += is_display
            inside = self._until(token, "$")
            if is_display:
                cursor.accept("$")
            self._formula("display" if is_display else "inline", token, inside)
        elif text in _CLOSERS:
            self._formula("display" if text == "\\[" else "inline", token, self._until(token, _CLOSERS[text]))
        elif text.startswith("\\begin "):
            self._begin(token, text[7:])
        elif text.startswith("\\end "):
            if any(name == text[5:] for name, _ in self._open):
                while self._open.pop()[0] != text[5:]:
                    pass
                self._open[-1] = (self._open[-1][0], self._block._replace(pieces=[]))
                self.blocks.append(self._block)
        else:
            self._command(token)

    def _formula(
        self, kind: Literal["inline", "display"], token: Token, inside: Sequence[Token], name: str = ""
    ) -> None:
        """A `% verify:` line inside a display counts from the display's start."""
        cursor, kept = Cursor(inside), []
        for part in cursor:
            if part.text[0] == "%":
                rest = next((i for i in range(cursor.at, len(inside)) if inside[i].text == "%"), len(inside))
                self._block.pieces.append(Piece("directive", part, part.text[1:], inside[cursor.at : rest]))
                cursor.at = rest + 1
            else:
                kept.append(part)
        self._block.pieces.append(Piece(kind, token, name, kept))

    def _until(self, opening: Token, closer: str) -> Sequence[Token]:
        """What stands before `closer`. A formula that is left open ends with its paragraph or its proof."""
        cursor, depth, in_comment = self._cursor, 0, False
        tokens, ends = cursor.tokens, {f"\\end {name}" for name, _ in self._open} | {"\\end document"}
        for index in range(cursor.at, len(tokens)):
            text = tokens[index].text
            in_comment = in_comment != (text[0] == "%" and closer != "%")
            if in_comment:
                continue
            if text == closer and (depth <= 0 or closer != "$"):
                inside, cursor.at = tokens[cursor.at : index], index + 1
                return inside
            depth += (text == "{") - (text == "}")
            if text in ends or (text == PARAGRAPH and closer in ("$", "\\)")):
                break
        raise TexError(
            opening, f"this {opening.text.replace(' ', '{') + '}' * (' ' in opening.text)} is never closed"
        )

    def _command(self, token: Token) -> None:
        cursor, text, pieces = self._cursor, token.text, self._block.pieces
        if text in (PARAGRAPH, "\\item", "\\paragraph", "\\State", "\\STATE"):
            pieces.append(Piece("item" if text == "\\item" else "break", token))
        elif text == "\\ensuremath":
            self._formula("inline", token, cursor.argument())
        elif text == "\\label":
            self._block.unit.labels += [spelled(cursor.argument())][: not self._block.proof]
        elif text in v.REFERENCES or text in v.CITATIONS or text in _SILENT:
            start = cursor.at - 1
            with suppress(TexError):
                cursor.accept("*")
                cursor.option()
                cursor.argument()
            if text not in _SILENT:
                found = references(cursor.tokens[start : cursor.at])
                pieces += [Piece("ref", token, t.role if t.text == "\\ref" else "") for t in found]
        elif text in _SECTIONS and cursor.peek() in ("*", "[", "{"):
            cursor.accept("*")
            cursor.option()
            self._new_section(token, cursor.argument())

    def _new_section(self, token: Token, heading: Sequence[Token]) -> None:
        self._section += token.text in ("\\part", "\\chapter", "\\section")
        words = plain_words(heading)
        proved = self._result_named(heading) if re.search("proof", words, re.IGNORECASE) else None
        unit, self._last_result = proved or self._unit("section", "section", words, token), proved
        self._proofs += 1
        if len(self._open) == 1:
            self._open.clear()
            self._enter("", Block(unit, self._proofs * bool(proved), []))

    def _result_named(self, heading: Sequence[Token]) -> Unit | None:
        labels = [token.role for token in references(heading)]
        found = [unit for unit in self.units if unit.kind == "result" and set(labels) & set(unit.labels)]
        return found[0] if len(found) == 1 else None

    def _begin(self, token: Token, name: str) -> None:
        cursor, stem = self._cursor, name.rstrip("*")
        if _DISPLAYS.fullmatch(name):
            if stem in ("dmath", "empheq"):
                cursor.option()
            if stem in ("alignat", "IEEEeqnarray", "empheq"):
                cursor.argument()
            self._formula("display", token, self._until(token, f"\\end {name}"), stem)
        elif name == "math":
            self._formula("inline", token, self._until(token, "\\end math"))
        elif _UNREAD.fullmatch(name):
            with suppress(TexError):
                self._until(token, f"\\end {name}")
        elif stem.startswith("algorithm") and not self._block.defines:
            self._enter(name, self._block._replace(pieces=[], defines=True))
        elif stem == "restatable" or stem in self._theorems or name in self._theorems:
            note = plain_words(cursor.option())
            if stem == "restatable":
                stem = spelled(cursor.argument())
                cursor.argument()
            heading = self._theorems.get(name) or self._theorems.get(stem) or stem.title()
            kinds = (
                k
                for k, pattern in _KINDS.items()
                if pattern.match(stem.lower()) or pattern.match(heading.lower())
            )
            unit = self._unit(next(kinds, "result"), stem, f"{heading} ({note})" if note else heading, token)
            self._enter(name, Block(unit, 0, []))
            self._last_result = unit if unit.kind == "result" else self._last_result
        elif re.search("proof|^pf$", stem, re.IGNORECASE):
            self._begin_proof(token, name)

    def _begin_proof(self, token: Token, name: str) -> None:
        cursor = self._cursor
        heading = cursor.option() or (cursor.argument() if cursor.peek() == "{" and name != "proof" else ())
        around, last = self._block, self._last_result
        unit = self._result_named(heading)
        if not unit and around.unit.kind == "result" and not around.proof:
            unit = around.unit
        unit = unit or (last if last and not last.has_proof else around.unit if around.proof else None)
        unit = unit or self._unit("result", "proof", "Proof", token)
        unit.has_proof, self._proofs = True, self._proofs + 1
        self._enter(
            name, Block(unit, around.proof if around.unit is unit and around.proof else self._proofs, [])
        )
