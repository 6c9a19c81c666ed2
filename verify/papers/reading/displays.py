"""Cut a display into its chains, and each chain into its sides and relation signs."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from verify.claims.tex import vocabulary as v
from verify.claims.tex.brackets import nesting
from verify.claims.tex.cleaning import clean
from verify.claims.tex.commas import joins_digits, lies_between_bounds, parts_thousands
from verify.claims.tex.tokens import Cursor, Token

_LAYOUT = re.compile(
    r"\\(begin|end) (aligned|alignedat|split|gathered|multlined|lgathered|subequations|array)"
)
_SIGNS = frozenset((*v.RELATIONS, *v.LOOSE_RELATIONS))
_OPERATORS = frozenset(("+", "-", "\\cdot", "\\times", "/", "\\pm", "\\otimes", "\\circ", "\\wedge", "\\vee"))
_ARROWS = ("\\implies", "\\iff", "\\impliedby")
NARROWING = ("with", "such that", "s.t.", "satisfying")
_PUNCTUATION = (",", ".", ";")
_NO_CONDITION = re.compile(r"\(|\[|(since|because|by|as|using|from|due|so|thus|hence|then)\b", re.IGNORECASE)


@dataclass(eq=False)
class Chain:
    """`signs[i]` stands between `sides[i]` and `sides[i + 1]`, and cites `references[i]`."""

    sides: list[list[Token]] = field(default_factory=lambda: [[]])
    signs: list[Token] = field(default_factory=list)
    references: list[list[str]] = field(default_factory=lambda: [[]])
    #: Each label, with the number of signs before the end of its row.
    labels: dict[str, int] = field(default_factory=dict)
    #: What stands before it: "", an arrow, `\forall`, or words such as "where".
    lead: str = ""
    #: Orders the chains of a display by where they begin.
    start: int = 0
    row: int = 0
    #: It follows the colon of a quantifier.
    is_quantified: bool = False

    @property
    def tokens(self) -> list[Token]:
        return [
            *self.sides[0],
            *(t for sign, side in zip(self.signs, self.sides[1:], strict=True) for t in (sign, *side)),
        ]


def flattened(tokens: Sequence[Token]) -> list[Token]:
    """Cleaned, and without the environments that only lay out rows."""
    cursor, kept, arrays = Cursor(tokens), [], list[bool]()
    for token in cursor:
        if not (found := _LAYOUT.fullmatch(token.text)):
            kept.append(token)
        elif found[1] == "begin":
            before = next((t.text for t in reversed(kept) if t.text != " "), "")
            arrays.append(found[2] == "array" and before in ("(", "[", "\\{", "|"))
            kept += [token] * arrays[-1]
            if re.match(r"\[[tbc]\]", "".join(t.text for t in tokens[cursor.at :][:3])):
                cursor.option()
            if found[2] in ("array", "alignedat"):
                cursor.argument()
        elif arrays and arrays.pop():
            kept.append(token)
    return clean(kept)


def chains(tokens: Sequence[Token]) -> list[Chain]:
    """Of cleaned tokens. One without signs is a formula of another kind, such as `x \\in K`."""
    return _Cutter(tokens).run()


class _Cutter:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens, self.found = tokens, [Chain()]
        self.depths, depth, self.cases = [], 0, []
        inside: list[str] = []
        for token in tokens:
            change = nesting(token)
            self.depths.append(max(depth + min(change, 0), 0))
            depth = max(depth + change, 0)
            inside = (
                [*inside, token.text]
                if token.text.startswith("\\begin")
                else inside[: len(inside) - token.text.startswith("\\end")]
            )
            self.cases.append(bool(inside))
        if depth:  # a bracket is left open, so let it end with the row before the next aligned sign
            self._contain_open_bracket()
        self.labels: list[str] = []
        #: Where a sign that begins a row continues.
        self.main = self.found[0]

    def _contain_open_bracket(self) -> None:
        depth = 0
        for index, token in enumerate(self.tokens):
            if (
                token.text in _SIGNS
                and index
                and self.tokens[index - 1].text in ("&", "\\\\")
                and not self.cases[index]
            ):
                depth = 0
            self.depths[index] = max(depth + min(nesting(token), 0), 0)
            depth = max(depth + nesting(token), 0)

    def _next(
        self, index: int, passing: Sequence[str] = ("&", "\\quad", "\\label", "\\ref", "\\cite")
    ) -> str:
        return next((t.text for t in self.tokens[index + 1 :] if t.text not in passing), "")

    def _row_has_sign(self, index: int) -> bool:
        for at in range(index + 1, len(self.tokens)):
            if not self.depths[at] and self.tokens[at].text in (
                "\\\\",
                *_SIGNS,
                *v.OTHER_RELATIONS,
                *_ARROWS,
            ):
                return self.tokens[at].text != "\\\\"
        return False

    def _begin(self, lead: str = "") -> None:
        chain = self.found[-1]
        if chain.signs or chain.sides[0]:
            self.found.append(Chain(lead=lead, start=max(other.start for other in self.found) + 1))
        else:
            chain.lead = f"{chain.lead} {lead}".strip()

    def run(self) -> list[Chain]:
        in_remark, row = False, 0
        for index, token in enumerate(self.tokens):
            text, chain = token.text, self.found[-1]
            side = chain.sides[-1]
            row += text == "\\\\"
            chain.row = chain.row if chain.sides[0] else row
            if text == "\\label":
                self.labels.append(token.role)
            elif text == "\\ref" and self._is_a_term(index):
                side.append(token.reading("\\text", f"({token.role})"))
            elif text in ("\\ref", "\\cite"):
                (chain if chain.signs else self.main).references[-1].append(
                    token.role if text == "\\ref" else ""
                )
            elif self.cases[index]:
                side.append(token)
            elif text == "\\\\":
                in_remark = False
                self._row_ends(index)
            elif in_remark:
                pass
            elif text in ("&", "\\quad"):
                in_remark = self._gap(index)
            elif self.depths[index]:
                side.append(token)
            else:
                in_remark = self._outer(index, token)
        self._row_ends(len(self.tokens))
        return sorted((chain for chain in self.found if chain.tokens), key=lambda chain: chain.start)

    def _is_a_term(self, index: int) -> bool:
        """Whether a reference stands for an event, as in P(\\eqref{a} fails)."""
        ends_row = self._next(index) in ("", "\\\\") or self.tokens[index - 1].text in _SIGNS
        return bool(self.depths[index]) and not ends_row and not self.cases[index]

    def _is_in_a_quantifier(self) -> bool:
        *_, before, chain = Chain(), *self.found
        return (before if chain.lead in NARROWING else chain).lead.endswith("\\forall")

    def _is_a_map(self, colon: int) -> bool:
        return any(token.text == "\\to" for token in self.tokens[colon : colon + 12])

    def _begins_a_count(self, comma: int) -> bool:
        """As the first comma does in t = 1, 2, ..., T."""
        ahead = "".join(token.text for token in self.tokens[comma : comma + 8])
        return bool(re.match(r"(,\d+)+,?\\dots", ahead))

    def _holds_together(self, comma: int) -> bool:
        """As in 1,024, in 0,5 and in 0 < a, b < 1."""
        tokens, read = self.tokens, self.found[-1].tokens
        if joins_digits(tokens, comma):
            return parts_thousands(tokens, comma) or not self._row_has_sign(comma)
        around = [*read, *tokens[comma : comma + 40]]
        return tokens[comma].text == "," and lies_between_bounds(around, 0, len(read), len(around))

    def _gap(self, index: int) -> bool:
        """A gap between two complete terms begins another formula, or a remark: say whether a remark."""
        side, following = self.found[-1].sides[-1], self._next(index, ("&", "\\quad"))
        has_sign = bool(self.found[-1].signs)
        is_wide = self.tokens[index].text == "\\quad" or self._next(index, ()) == "&" or has_sign
        is_continued = following in ("", "\\\\", "\\text", "\\label", *_SIGNS, *_OPERATORS, *_PUNCTUATION)
        if not is_wide or is_continued or self.depths[index] or not side or side[-1].text in _OPERATORS:
            return False
        if side[-1].text == "\\broken line":
            return False
        if self._row_has_sign(index) or following in ("\\forall", *_ARROWS):
            self._begin()
            return False
        return has_sign and (following in ("(", "\\ref") or following.startswith("\\mathrm"))

    def _outer(self, index: int, token: Token) -> bool:
        """Take a token outside all brackets, and say whether a remark begins with it."""
        text, chain = token.text, self.found[-1]
        side = chain.sides[-1]
        if text in _SIGNS:
            if not side and not chain.signs and chain.lead not in _ARROWS and len(self.found) > 1:
                self.found.pop()
                self.found.remove(chain := self.main if self.main in self.found else self.found[-1])
                self.found.append(chain)
            if [t.text for t in side] == ["\\dots"] and chain.signs and chain.signs[-1].text in (text, "="):
                chain.signs[-1], side[:] = token, []  # steps are left out
            elif side or not chain.signs or chain.signs[-1].text != text:  # some repeat it after a break
                chain.signs.append(token)
                chain.sides.append([])
                chain.references.append([])
            self.main = chain if not chain.lead or chain.lead in _ARROWS else self.main
        elif (text == "\\text" and _NO_CONDITION.match(token.role) and (side or chain.signs)) or (
            text in v.OTHER_RELATIONS and chain.signs and side and not chain.lead
        ):
            return True
        elif text in ("\\text", "\\forall", "\\exists", *_ARROWS):
            self._begin(token.role if text == "\\text" else text)
        elif text == ":" and side and self._is_in_a_quantifier() and not self._is_a_map(index):
            self._begin()
            self.found[-1].is_quantified = True
        elif text in _PUNCTUATION and not (text == "." and self._next(index, ()).isdecimal()):
            is_list = not chain.signs or "\\dots" in (self._next(index), side[-1].text if side else "")
            is_list = is_list or self._begins_a_count(index) or self._holds_together(index)
            is_list = is_list or (bool(chain.lead) and not self._row_has_sign(index))
            if (
                text == ","
                and is_list
                and self._next(index) not in ("", "\\\\", "\\text", "\\forall")
                and side
            ) and (chain.signs or not any(t.text in v.OTHER_RELATIONS for t in side)):
                side.append(token)
                return False
            if self._next(index, ("&", "\\quad", "\\\\", "\\label", "\\ref")) not in _OPERATORS or chain.lead:
                self._begin()
        elif (
            text in _OPERATORS
            and side
            and side[-1].text == text
            and self.tokens[index - 1].text in ("&", "\\\\", "\\quad")
        ):
            if text == "-":
                side.append(token.reading("\\broken line"))
        else:
            side.append(token)
        return False

    def _row_ends(self, index: int) -> None:
        chain = self.found[-1]
        named = (
            chain
            if chain.signs and not chain.lead
            else next((c for c in reversed(self.found) if c.signs), chain)
        )
        named = self.main if self.main.signs and named.lead not in ("", *_ARROWS) else named
        named.labels |= dict.fromkeys(self.labels, len(named.signs))
        self.labels.clear()
        side, following = chain.sides[-1], self._next(index, ("&", "\\quad", "\\\\", "\\label", "\\ref"))
        if index >= len(self.tokens) or self.depths[index] or not following:
            return
        if chain.lead and chain.lead not in _ARROWS and side:
            self._begin()
        elif chain.lead and not chain.tokens and chain.lead.endswith("."):  # a sentence in a row of its own
            chain.lead = ""
        elif (
            side
            and side[-1].text not in _OPERATORS
            and following not in (*_SIGNS, *_OPERATORS, *_PUNCTUATION, "\\text")
        ):
            if (
                (self._row_has_sign(index) and chain.signs)
                or following in _ARROWS
                or (
                    chain.signs
                    and self._next_row_continues(index)
                    and self.tokens[index + 1].text == "&" != self._next(index + 1, ())
                    and not self._is_indented(index)
                )
            ):
                self._begin()
            else:
                side.append(self.tokens[index].reading("\\broken line"))

    def _is_indented(self, index: int) -> bool:
        return self._next(index, ("&",)) == "\\quad"

    def _next_row_continues(self, index: int) -> bool:
        """Whether the next row is a left side on its own, as the first row was."""
        ends = [i for i, t in enumerate(self.tokens) if t.text == "\\\\" and not self.depths[i]]
        later = next((i for i in ends if i > index), None)
        return later is not None and self._next(later) in _SIGNS and not self._row_has_sign(-1)
