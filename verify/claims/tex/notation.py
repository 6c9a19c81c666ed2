"""What a text's letters stand for: what its author declared, and what their use shows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from . import vocabulary as v
from .brackets import Brackets
from .cleaning import is_letter
from .tokens import TexError, Token

#: Letters that are taken for indices in a subscript, even if nothing sums over them.
USUAL_INDICES = frozenset("ijkmnt")
#: What a superscript adds to a name.
MARKS = {"*": "star", "\\star": "star", "+": "plus", "-": "minus", "\\dagger": "dagger", "\\prime": "prime"}
MARKS |= {"\\circ": "circ", "\\#": "sharp", "\\sharp": "sharp", "\\infty": "infty", "\\perp": "perp"}
_ARITHMETIC = frozenset(("+", "-", "/", "\\cdot", "\\le", "\\ge", "<", ">"))


@dataclass
class Usage:
    """Counts by name, and by whether it has a subscript."""

    called: Counter[tuple[str, bool]] = field(default_factory=Counter)
    computed_with: Counter[tuple[str, bool]] = field(default_factory=Counter)
    names: set[str] = field(default_factory=set)
    counters: set[str] = field(default_factory=set)
    #: For each counter, the ranges of its sums, as "1..n"; for each name, its numbers of subscripts.
    ranges: dict[str, set[str]] = field(default_factory=dict)
    depths: dict[str, set[int]] = field(default_factory=dict)
    #: The letters in the subscripts of each name.
    subscripts: dict[str, set[str]] = field(default_factory=dict)
    #: Names with a superscript that can only be an index.
    indexed: set[str] = field(default_factory=set)
    #: Names with a superscript that can only be a power.
    raised: set[str] = field(default_factory=set)
    #: Capitals that are used as only a matrix is.
    matrices: set[str] = field(default_factory=set)
    #: Names with a star above.
    starred: set[str] = field(default_factory=set)
    #: Names that stand with one of the usual indices below and nothing above.
    counted_below: set[str] = field(default_factory=set)
    #: Names that stand somewhere with no script or letter after them.
    alone: set[str] = field(default_factory=set)

    def add(self, other: Usage) -> None:
        self.called += other.called
        self.computed_with += other.computed_with
        for mine, theirs in zip(self._sets(), other._sets(), strict=True):
            mine |= theirs
        for key in ("subscripts", "ranges", "depths"):
            for name, found in getattr(other, key).items():
                getattr(self, key).setdefault(name, set()).update(found)

    def _sets(self) -> tuple[set[str], ...]:
        return (
            self.names,
            self.counters,
            self.indexed,
            self.raised,
            self.matrices,
            self.starred,
            self.counted_below,
            self.alone,
        )

    def is_function(self, key: tuple[str, bool]) -> bool | None:
        """None if the uses do not agree, or there are none."""
        called, computed = self.called[key], self.computed_with[key]
        return None if bool(called) == bool(computed) else bool(called)


def survey(formulas: Iterable[Sequence[Token]]) -> Usage:
    usage = Usage()
    for tokens in formulas:
        with suppress(TexError):
            _survey(Brackets(tokens), usage)
    return usage


def _survey(brackets: Brackets, usage: Usage) -> None:
    tokens, size, skip = brackets.tokens, len(brackets.tokens), 0
    texts = [*(token.text for token in tokens), "", ""]
    for at, token in enumerate(tokens):
        if token.text in ("\\sum", "\\prod"):
            for _, start, _ in brackets.scripts(at + 1, size)[0]:
                if texts[start + 1] in ("=", "}", "-", "+", "<", "\\le") and is_letter(tokens[start]):
                    usage.counters.add(tokens[start].role)
            limits = {kind: (start, end) for kind, start, end in brackets.scripts(at + 1, size)[0]}
            if "_" in limits and "^" in limits:
                (start, end), top = limits["_"], "".join(texts[slice(*limits["^"])])
                low = "".join(texts[start + 2 : end])
                usage.ranges.setdefault(tokens[start].role, set()).add(f"{low}..{top}")
        if not is_letter(token):
            continue
        usage.names.add(name := token.role)
        if (
            name[0].isupper()
            and "_cal" not in name
            and _is_matrix(texts, at, brackets.scripts(at + 1, size)[1])
        ):
            usage.matrices.add(name)
        if at < skip:  # in a subscript, as in f_{\pi_s^t}, a letter above is an index
            scripts = brackets.scripts(at + 1, skip)[0]
            usage.indexed.update(
                name for kind, a, _ in scripts if kind == "^" and is_letter(tokens[a]) and len(scripts) > 1
            )
            continue
        scripts, after = brackets.scripts(at + 1, size)
        below = [(start, end) for kind, start, end in scripts if kind == "_"]
        above = "".join(t for kind, start, end in scripts if kind == "^" for t in texts[start:end])
        usage.alone.update([name] * (not scripts and not any(map(is_letter, tokens[after : after + 1]))))
        usage.depths.setdefault(name, set()).add(sum(_depth(brackets, *part) for part in below))
        for start, end in below:
            skip = end
            usage.counted_below.update([name] * (not above and texts[start] in USUAL_INDICES))
            usage.subscripts.setdefault(name, set()).update(t.role for t in tokens[start:end] if is_letter(t))
            if end - start == 3 and texts[start + 1] in "+-" and texts[start + 2].isdecimal():
                usage.counters.add(tokens[start].role)
        whole_side = texts[at - 1] in ("", *v.RELATIONS) and texts[after] == "="
        if above == "0" or (whole_side and re.fullmatch(r"[a-z]\+1", above)):
            usage.indexed.add(name)
        elif re.fullmatch(r"[2-9]|-\d|\d/\d", above):
            usage.raised.add(name)
        if above in MARKS:
            usage.starred.update([name] * (MARKS[above] == "star"))
            name = f"{name}_{MARKS[above]}"
        key = (name + "_prime" * sum(kind == "'" for kind, _, _ in scripts), bool(below))
        if texts[at - 1] == "\\nabla" or (texts[after] == ":" and "\\to" in texts[after:]):
            usage.called[key] += 1
        elif texts[after] == "(":
            usage.called[key] += is_argument_list(brackets, after)
        elif texts[after] != "[" and _is_operand(tokens, texts, at, after, above):
            usage.computed_with[key] += 1


def _depth(brackets: Brackets, start: int, end: int) -> int:
    """The number of indices in a subscript, as in i,j or ij."""
    return (
        end - start
        if all(map(is_letter, brackets.tokens[start:end]))
        else len(brackets.split(start, end, (",",)))
    )


def _is_matrix(texts: list[str], at: int, after: int) -> bool:
    is_weight = texts[at - 3 : at] == ["\\|", "_", "{"] and "-1" in "".join(texts[at:after])
    return is_weight or texts[at - 2] in ("\\top", "\\det") or texts[after].startswith(("\\succ", "\\prec"))


def _is_operand(tokens: Sequence[Token], texts: list[str], at: int, after: int, above: str) -> bool:
    before, following = texts[at - 1], texts[after]
    return (
        before in _ARITHMETIC
        or following in _ARITHMETIC
        or before.isdecimal()
        or above.isdecimal()
        or (before == "{" and texts[at - 2] in ("\\frac", "}", "\\sqrt"))
        or (after < len(tokens) and (is_letter(tokens[after]) or tokens[after].role == "open"))
        or following in ("\\nabla", "\\langle", "\\sum", "\\frac", "\\sqrt")
    )


def is_argument_list(brackets: Brackets, at: int) -> bool:
    """Whether nobody would write these brackets around a factor: they hold a comma, or a single symbol."""
    end, tokens = brackets.partner[at], brackets.tokens
    if brackets.find(at + 1, end, (",", ";", "\\mid")) is not None:
        return True
    single = is_letter(tokens[at + 1]) or tokens[at + 1].text.isdecimal() or tokens[at + 1].text == "\\cdot"
    is_raised = end + 1 < len(tokens) and tokens[end + 1].text == "^" and tokens[at + 2].text != ")"
    return single and brackets.scripts(at + 2, end)[1] == end and not is_raised


@dataclass
class Notation:
    """`declared` holds names under the words of `% verify:` lines, such as `functions` and `index`."""

    declared: dict[str, frozenset[str]] = field(default_factory=dict)
    #: How letters are used in the result at hand, and in the whole text.
    near: Usage = field(default_factory=Usage)
    whole: Usage = field(default_factory=Usage)
    #: The LaTeX of each unknown subterm, with its number. It grows as formulas are read.
    unknowns: dict[str, int] = field(default_factory=dict)

    def says(self, word: str, name: str) -> bool:
        return name in self.declared.get(word, ())

    def is_declared(self, name: str) -> bool:
        return any(name in names for names in self.declared.values())

    def short(self, name: str) -> str:
        """Without its font, if no other letter of the text is called that."""
        for font in ("_bold", "_cal", "_vec"):
            if font in name and (plain := name.replace(font, "")) not in self.whole.names and plain != "pi":
                return plain
        return name

    def is_index(self, letter: str) -> bool:
        if self.says("integers", letter):
            return True
        other = any(self.says(word, letter) for word in ("vectors", "matrices", "functions", "sets", "reals"))
        plain = re.sub("_(hat|bar|tilde|prime)$", "", letter)
        return not other and (plain in USUAL_INDICES or plain in self.whole.counters)

    def is_coordinate(self, letter: str) -> bool:
        """Whether the letter counts up to the dimension, and to nothing else."""
        ranges = self.near.ranges.get(letter) or self.whole.ranges.get(letter, set())
        return bool(ranges) and all(self.says("dimension", r.rpartition("..")[2][:1]) for r in ranges)

    def has_index_above(self, role: str) -> bool:
        """Whether a superscript on this letter is an index."""
        name = self.short(role)
        if self.says("index", name) or self.says("power", name):
            return self.says("index", name)
        near, whole = (bool({role, name} & usage.indexed) for usage in (self.near, self.whole))
        return near or (whole and role not in self.near.raised)

    def is_function(self, role: str, has_subscript: bool) -> bool | None:
        name, key = self.short(role), (role, has_subscript)
        if self.says("functions", name):
            return True
        if any(self.says(word, name) for word in ("reals", "integers", "matrices")):
            return False
        near, whole = self.near.is_function(key), self.whole.is_function(key)
        if near is None and not self.near.called[key] and whole is None and not self.whole.called[key]:
            return self.whole.is_function((role, not has_subscript))
        return whole if near is None else near
