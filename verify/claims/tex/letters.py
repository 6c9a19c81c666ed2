"""A letter with its scripts and arguments: what is part of its name, an index, a power or a factor."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from .cleaning import is_letter
from .notation import MARKS, is_argument_list
from .scanner import Unreadable
from .terms import Term, applied, call, name, number

if TYPE_CHECKING:
    from .grammar import Parser

_ORDERS = re.compile(r"(O|o|Omega|Theta)(_cal|_scr)?(_tilde)?")
_PROJECTIONS = re.compile(r"Pi|P|P_cal|[Pp]roj|pi")
_USUAL_FUNCTIONS = re.compile(r"(f|g|h|F|ell|phi|varphi|psi|Phi|Psi|L_cal)(_.*)?")
_EIGENVALUES = {"lambda_max": "eigmax", "lambda_min": "eigmin"}


def read(parser: Parser) -> Term:
    start, notation = parser.at, parser.notation
    role = parser.tokens[start].role
    scripts, parser.at = parser.scripts(start + 1, parser.end)
    if _ORDERS.fullmatch(role) and parser.peek() == "(" and not notation.says("functions", role):
        raise Unreadable(
            parser.tokens[start], f"{parser.tokens[start].text}(...) hides a constant, and is not read"
        )
    if not scripts and _is_an_increment(parser, role):
        step = read(parser)
        if (
            not (head := next((part for part in step.walk() if part.kind == "name"), None))
            or step.kind == "call"
        ):
            raise parser.error("this increment is not read")
        return step.mapped(lambda part: replace(part, value=f"{role}_{part.value}") if part == head else part)
    if found := _projection(parser, role, scripts) or _proximal(parser, role, scripts):
        return found
    marks, label, indices, powers, opaque = "", "", [], [], False
    for kind, first, last in sorted(scripts, key=lambda script: script[0] != "_"):
        text = parser.text(first, last)
        if kind == "'" or (kind == "^" and text in MARKS):
            marks += f"_{MARKS.get(text, 'prime')}"
        elif kind == "^" and not _is_label_above(parser, role, first, last):
            powers.append((first, last))
        else:
            if kind == "^" and parser.partner.get(first) == last - 1 and parser.tokens[first].text in "([":
                first, last = first + 1, last - 1
                label += "_up" * (len(scripts) == 1 and _counts_below(parser, role))
            for part in parser.split(first, last, (",", ";")):
                if (found_indices := _indices(parser, role, *part, above=kind == "^")) is not None:
                    indices += found_indices
                elif any(x in parser.bound or notation.is_index(x) for x in _loose_letters(parser, *part)):
                    opaque = True
                else:
                    label += _label(parser, role, *part, above=kind == "^")
    head = name(notation.short(role) + marks + label, *indices)
    head = head if marks or label or indices else parser.variable(role)
    head = _entry(parser, head, role) if parser.peek() != "(" else head
    if opaque:
        head, powers = parser.unknown(start, parser.at), []
    elif head.value == "e" and not indices and _is_eulers(parser, role, bool(powers)):
        return call("exp", parser.expression(*powers[0]) if powers else number(1))
    head = parser.placed(head, start)
    has_subscript = any(kind == "_" for kind, _, _ in scripts)
    if parser.peek() in ("(", "[") and _is_called(parser, start, role + marks, has_subscript):
        if any(not parser.text(*power).isdecimal() for power in powers) or head.kind == "apply":
            head, powers = parser.unknown(start, parser.at, *_arguments(parser)), []
        else:
            head = _call(parser, head, role, marks, has_subscript)
    elif (
        notation.says("functions", head.value)
        and parser.starts_factor()
        and parser.is_plain_letter(parser.at)
    ):
        head = applied(head, parser.factor())  # an operator, as in TV
    elif _is_operator_word(parser, start, has_subscript):
        raise parser.error(f"{role} may be an operator")
    elif head == name("pi") and (
        notation.near.subscripts.get("pi") or notation.is_declared("pi") or "pi" in parser.bound
    ):
        parser.guesses["\\pi may be the constant"] = None
    elif head == name("pi"):
        head = call("pi")
        if notation.whole.subscripts.get("pi"):
            parser.guesses["\\pi was read as the constant"] = None
    for first, last in powers:
        if head.kind == "name" and parser.letters(first, last) and role not in notation.whole.raised:
            parser.guesses[f"% verify: index {parser.tokens[start].text}^k"] = None
        head = parser.power(parser.placed(head, start), first, last)
    return head


def _counts_below(parser: Parser, role: str) -> bool:
    """Whether x also has an index below, so that x^{(k)} is another sequence than x_k."""
    notation = parser.notation
    is_declared = notation.says("index", notation.short(role))
    return not is_declared and role in notation.whole.counted_below


def _entry(parser: Parser, head: Term, role: str) -> Term:
    """x_j is a coordinate if j counts the dimensions and x also stands alone. I_d is the identity."""
    notation, plain = parser.notation, [index.value for index in head.args if index.kind == "name"]
    size = head.value[2:] if head.value.startswith("I_") else "".join(plain) if head.value == "I" else ""
    if (
        size in tuple("dnmp")
        and not notation.is_declared("I")
        and not notation.whole.subscripts[role] & {"t", "i"}
    ):
        return name("I")
    count = 2 if notation.says("matrices", head.value) else 1
    last, depths = head.args[-count:], notation.near.depths.get(role, ())
    if len(last) < count or not all(
        index.kind == "name" and notation.is_coordinate(index.value) for index in last
    ):
        return head
    if count == 1 and len(head.args) - 1 not in depths:
        return head
    return call("entry", replace(head, args=head.args[:-count]), *last)


def _projection(parser: Parser, role: str, scripts: list[tuple[str, int, int]]) -> Term | None:
    if _PROJECTIONS.fullmatch(role) and len(scripts) == 1 and parser.peek() in ("(", "[", "\\{"):
        _, first, last = scripts[0]
        region = parser.notation.short(parser.tokens[first].role)
        if last == first + 1 and parser.notation.says("sets", region):
            return call("project", name(region), parser.expression(*parser.group()))
    return None


def _proximal(parser: Parser, role: str, scripts: list[tuple[str, int, int]]) -> Term | None:
    """As in prox_{\\eta h}(x), where the last letter is the function."""
    if role.lower() != "prox" or len(scripts) != 1 or parser.peek() not in ("(", "["):
        return None
    _, first, last = scripts[0]
    at = max((i for i in parser.outer(first, last) if is_letter(parser.tokens[i])), default=first)
    function, end = parser.expression(at, last), at - (parser.tokens[at - 1].text in (",", "\\cdot"))
    if function.kind != "name" or (parser.tokens[at - 1].text == "," and len(function.value) > 1):
        raise parser.error("this proximal operator is not read")
    step = parser.expression(first, end) if first < end else number(1)
    return call("prox", replace(function, takes=1), parser.expression(*parser.group()), step)


def _is_eulers(parser: Parser, role: str, is_raised: bool) -> bool:
    notation = parser.notation
    if role != "e" or role in parser.bound or notation.is_declared(role):
        return False
    if not is_raised and (notation.near.called[role, False] or notation.whole.is_function((role, False))):
        return False
    if not is_raised:
        parser.guesses["e was read as exp(1)"] = None
    return is_raised or not notation.near.subscripts.get("e")


def _is_label_above(parser: Parser, role: str, first: int, last: int) -> bool:
    """Whether a superscript is an index or a label, and so not a power or a transposition."""
    tokens, text = parser.tokens, parser.text(first, last)
    if role == "e" and not parser.notation.says("index", role):
        return False
    if parser.partner.get(first) == last - 1 and tokens[first].text in "([":
        return (
            len(parser.letters(first, last)) < 2
            and "/" not in text
            and not parser.notation.says("power", role)
        )
    if last == first + 1 and is_letter(tokens[first]) and tokens[first].text.startswith(("\\mathrm", "\\m")):
        return tokens[first].role not in ("T", "T_sf", "T_tt", "T_bold", "mu")
    if parser.in_index or tokens[first].text == "\\text":
        return True
    is_an_array = role[0].isupper() or parser.notation.whole.subscripts.get(role)
    if text in ("ii", "ij", "jj", "i,i", "i,j") and is_an_array and not parser.notation.says("power", role):
        return True
    if text == "\\top" or text.startswith("-") or not parser.notation.has_index_above(role):
        return False
    if text == "T" and parser.starts_factor():
        return parser.doubt(
            first, f"{tokens[first - 3].text}^T is a transpose", "T is an index", "write ^\\top"
        )
    return True


def _loose_letters(parser: Parser, first: int, last: int) -> list[str]:
    """The letters of a label, unless they spell a word such as `min` or `init`."""
    text = parser.text(first, last)
    is_word = re.fullmatch("[A-Za-z]{3,}", text) and not all(map(parser.notation.is_index, text))
    return [] if is_word else parser.letters(first, last)


def _indices(parser: Parser, role: str, first: int, last: int, above: bool) -> list[Term] | None:
    """The indices that a script holds, or None if it is a label."""
    notation, tokens = parser.notation, parser.tokens

    def counts(letter: str) -> bool:
        return parser.bound.get(letter, notation.is_index(letter))

    outer = [tokens[i] for i in parser.outer(first, last)]
    letters = [token.role for token in outer if is_letter(token)]
    if any(
        not (is_letter(t) or t.text.isdecimal() or t.text in ("+", "-", "_", "^", "{", "'", "("))
        for t in outer
    ):
        return None
    family = above or any(map(counts, notation.whole.subscripts.get(role, ())))
    if not outer or (not letters and not (family and outer[-1].text.isdecimal())):
        return None
    nested = len(letters) == 1 and any(map(counts, parser.letters(first + 1, last)))
    capital = family and all(x in "TKNMS" for x in letters)
    if not (all(map(counts, letters)) or nested or capital) or any(
        parser.bound.get(x) is False for x in letters
    ):
        return None
    if len(outer) == len(letters) > 1:
        return [replace(name(letter), span=(at, at + 1)) for at, letter in enumerate(letters, first)]
    before, parser.in_index = parser.in_index, True
    found = parser.attempt(lambda: parser.expression(first, last))
    parser.in_index = before
    return (
        [found]
        if found and all(t.kind in ("name", "number", "add", "neg", "mul") for t in found.walk())
        else None
    )


def _label(parser: Parser, role: str, first: int, last: int, above: bool) -> str:
    parser.hidden.update(map(parser.notation.short, _loose_letters(parser, first, last)))
    parts = [
        t.role
        if is_letter(t)
        else MARKS.get(t.text) or _spelled_out(t.role if t.text == "\\text" else t.text)
        for t in parser.tokens[first:last]
        if t.text not in "{}"
    ]
    text = "".join(parts).replace("_", "")
    return (
        f"_up{text}"
        if above
        else f"_sub{text}"
        if text in ("plus", "minus", "hat", "bar")
        or (text == "star" and role in parser.notation.whole.starred)
        else f"_{text}"
    )


def _spelled_out(text: str) -> str:
    """In letters and digits, so that different labels stay different names."""
    return re.sub("[^A-Za-z0-9]", lambda sign: f"c{ord(sign[0])}", text.removeprefix("\\").replace(" ", ""))


def _is_called(parser: Parser, start: int, role: str, has_subscript: bool) -> bool:
    """A product that is read as a call loses proofs, and the opposite invents them, so doubt means a call."""
    notation, letter = parser.notation, parser.tokens[start].text
    if parser.bound.get(role) or notation.says("reals", notation.short(role)):
        return False
    if role in parser.bound and not (_USUAL_FUNCTIONS.fullmatch(role) or is_argument_list(parser, parser.at)):
        return False
    if is_argument_list(parser, parser.at) or (letter.startswith("\\mathrm") and len(role) > 1):
        return notation.is_function(role, has_subscript) is not False or is_argument_list(parser, parser.at)
    if (known := notation.is_function(role, has_subscript)) is not None:
        return known
    if _USUAL_FUNCTIONS.fullmatch(role) and not notation.near.computed_with[role, has_subscript]:
        return True
    settle = f"% verify: functions {letter}   or   % verify: reals {letter}"
    return not parser.doubt(parser.at, f"{letter} is a function", f"{letter} is a factor", settle)


def _is_an_increment(parser: Parser, role: str) -> bool:
    """As in \\Delta x_n, where \\Delta never stands alone."""
    notation = parser.notation
    if role != "Delta" or not parser.peek() or not parser.is_plain_letter(parser.at):
        return False
    if notation.is_declared(role) or role in notation.near.alone:
        return False
    if parser.tokens[parser.at].role in parser.bound:
        raise parser.error("the increment of a bound variable is not read")
    parser.guesses[f"\\Delta {parser.peek()} was read as one name for an increment, but may be a product"] = (
        None
    )
    return True


def _is_operator_word(parser: Parser, start: int, has_subscript: bool) -> bool:
    """As in `rank A`: a word that something follows, and that never stands alone."""
    token = parser.tokens[start]
    is_word = token.text.startswith("\\mathrm") and len(token.role) > 1
    below = parser.notation.whole.subscripts.get(token.role, ())
    is_sequence = has_subscript and token.role in parser.notation.whole.counted_below and "t" in below
    is_declared = parser.notation.is_declared(token.role) or is_sequence
    return is_word and not is_declared and parser.starts_factor() and parser.peek() not in ("(", "[")


def _arguments(parser: Parser) -> list[Term]:
    return [parser.expression(*part) for part in parser.split(*parser.group(), (",", ";", "\\mid"))]


def _call(parser: Parser, head: Term, role: str, marks: str, has_subscript: bool) -> Term:
    notation, start = parser.notation, head.span[0]
    arguments = parser.attempt(lambda: _arguments(parser))
    if arguments is None:
        parser.group()
        return parser.unknown(start, parser.at)
    if len(arguments) == 1 and not notation.says("functions", head.value):
        if head.value in _EIGENVALUES:
            return call(_EIGENVALUES[head.value], *arguments)
        if head == name("Gamma"):
            parser.guesses["\\Gamma was read as the gamma function"] = None
            return call("gamma", *arguments)
        if marks == "_prime" and notation.is_function(role, has_subscript):
            function = replace(head, value=head.value.replace("_prime", ""), takes=1)
            return replace(call("grad", function, *arguments), takes=1)  # its argument need not be a vector
    return applied(head, *arguments)
