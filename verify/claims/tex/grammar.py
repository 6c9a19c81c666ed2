"""Arithmetic, brackets and relations. `letters` reads names, and `operators` what binds or reaches."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import pairwise, product
from typing import NamedTuple

from . import letters, operators
from . import vocabulary as v
from .brackets import BARS
from .cleaning import HIDDEN_GROUP, is_letter
from .commas import joins_digits, lies_between_bounds, parts_thousands
from .notation import is_argument_list
from .ranges import membership, quantified, spanned
from .scanner import Scanner, Unreadable
from .terms import Term, all_of, call, conjuncts, number
from .tokens import TexError

_TIMES = ("\\cdot", "\\times", "*")
_STARTS = frozenset(
    (*v.BRACKETS, "\\frac", "\\sqrt", "\\root", "\\binom", "\\nabla", "\\partial", "\\begin cases")
)
_STARTS |= {*operators.BIG, HIDDEN_GROUP, "\\begin dcases"}
_TRANSPOSES = ("\\top", "\\mathsf{T}", "\\mathrm{T}", "\\mathtt{T}", "\\mathbf{T}")
_IN_A_NUMBER = "a comma between digits is not read; write a number as 1000 or 0.5"
_NEVER = {
    "\\pm": "a formula with \\pm is two formulas",
    "\\mp": "a formula with \\mp is two formulas",
    "\\infty": "infinity is read only as a limit of a sum or an integral",
    HIDDEN_GROUP: "braces, which do not print, hold this sum together; put brackets around it",
    "\\broken macro": "a macro here could not be expanded",
    "\\broken line": "this line break may be a product, or begin a new formula; write \\cdot or a comma",
    "\ufffd": "a character here is not UTF-8",
}


class Member(NamedTuple):
    """One term of a list, or the general one with its index and the ends of that."""

    term: Term
    over: tuple[Term, ...] = ()

    def said(self, formula: Term) -> Term:
        """The formula, for each member that this stands for."""
        if not self.over:
            return formula
        return all_of([call("forall", part, *self.over) for part in conjuncts(formula)])


class Parser(Scanner):
    def formula(self) -> Term:
        """Relations, perhaps chained or joined by commas, `and` or `or`."""
        for word, signs in (("or", ("\\vee",)), ("and", ("\\wedge",))):
            cuts = [
                i
                for i in self.outer(self.at, self.end)
                if self.tokens[i].text in signs
                or (self.tokens[i].text, self.tokens[i].role) == ("\\text", word)
            ]
            parts = list(zip([self.at, *(i + 1 for i in cuts)], [*cuts, self.end], strict=True))
            if cuts and all(self.has_relation(*part) for part in parts):
                self.at = self.end
                return call(word, *(self.within(*part, self.formula) for part in parts))
        parts = self.split(self.at, self.end, (":",))
        if len(parts) == 2 and self.find(*parts[0], ("\\in",)) and self.has_relation(*parts[1]):
            self.at = self.end  # as in "a, b \in R : a < b"
            return all_of([self.within(*part, self.formula) for part in parts])
        found, start = [], self.at
        for first, last in self.split(self.at, self.end, (",",)):
            is_a_number = parts_thousands(self.tokens, last) or not self.has_relation(last, self.end)
            if last < self.end and joins_digits(self.tokens, last) and is_a_number:
                raise TexError(self.tokens[last], _IN_A_NUMBER)
            if last == self.end or (self.has_relation(first, last) and not self._is_in_a_list(start, last)):
                found.append(self.within(start, last, self._chain))
                start = last + 1
        self.at = self.end
        return all_of(found)

    def _is_in_a_list(self, start: int, comma: int) -> bool:
        """`0 < a, b < 1` bounds both. So does `0 < a, b < c`, but it may be two formulas."""
        if not lies_between_bounds(self.tokens, start, comma, self.end):
            return False
        _, upper, *_ = self.split(comma, self.end, ("<", "\\le"))
        bounded = self.letters(start, upper[0])
        return (
            not self.letters(*upper)
            or all(map(self.notation.is_index, bounded))
            or not self.doubt(comma, "both bounds are for each name between them", "the comma parts them")
        )

    def has_relation(self, start: int, end: int) -> bool:
        return self.find(start, end, (*v.RELATIONS, "\\in")) is not None

    def _chain(self) -> Term:
        """As in `0 < a \\le b`, `a, b > 0` and `x \\in [0, 1]`."""
        start, end, self.at = self.at, self.end, self.end
        if (at := self.find(start, end, ("\\in",))) is not None:
            return all_of(
                [each.said(membership(self, each.term, at + 1, end)) for each in self.listed(start, at)]
            )
        sides = self.split(start, end, v.RELATIONS)
        if len(sides) == 1:
            if self.partner.get(start) == end - 1 and self.has_relation(start + 1, end - 1):
                return self.within(start + 1, end - 1, self.formula)
            raise self.error("a relation is missing")
        values = [self.listed(*side) for side in sides]
        signs = [self.tokens[last].text for _, last in sides[:-1]]
        pairs = zip(signs, pairwise(values), strict=True)
        return all_of(
            [a.said(b.said(related(a.term, sign, b.term))) for sign, both in pairs for a, b in product(*both)]
        )

    def listed(self, start: int, end: int) -> list[Member]:
        """The terms between commas. A list with dots is its general member."""
        parts = self.split(start, end, (",",))
        items = [self.expression(*part) for part in parts if self.text(*part) != "\\dots"]
        if len(items) == len(parts):
            for comma in (last for _, last in parts[:-1] if joins_digits(self.tokens, last)):
                raise TexError(self.tokens[comma], _IN_A_NUMBER)
            return list(map(Member, items))
        if len(items) < 2 or self.text(*parts[-2]) != "\\dots" or not (found := spanned(items)):
            raise self.error("the dots in this list are not read")
        return [Member(found[0], found[1:])]

    def _sum_with_dots(self, start: int) -> Term:
        parts = self.split(start, self.end, ("+",))
        if len(parts) > 2 and self.text(*parts[-2]) == "\\dots":
            items = [self.attempt(partial(self.expression, *part)) for part in (*parts[:-2], parts[-1])]
            if all(item and item.kind != "add" for item in items) and (
                found := spanned([*filter(None, items)])
            ):
                return self.placed(call("sum", *found), start)
        return self.unknown(start, self.end)

    def expression(self, start: int, end: int) -> Term:
        return self.within(start, end, self.sum)

    def condition(self, start: int, end: int) -> Term:
        """An event. One that is not read is an unknown."""
        if self.find(start, end, ("\\mid",)) is not None:
            raise self.error("conditioning on an event is not read")
        found = self.attempt(lambda: quantified(self, start, end))
        if not any(token.text in ("\\forall", "\\exists") for token in self.tokens[start:end]):
            found = found or self.attempt(lambda: self.within(start, end, self.formula))
        return found or call(">", self.unknown(start, end, tag="the event "), number(0))

    def sum(self) -> Term:
        start = self.at
        if self.find(start, self.end, ("\\dots",)) is not None:
            self.at = self.end
            return self._sum_with_dots(start)
        for sign, function in (("\\wedge", "min"), ("\\vee", "max")):
            if len(parts := self.split(start, self.end, (sign,))) > 1:
                self.at = self.end
                return self.placed(call(function, *(self.within(*p, self.product) for p in parts)), start)
        terms: list[Term] = []
        while not terms or self.peek() in ("+", "-"):
            first, negative = self.at, False
            while self.peek() in ("+", "-"):
                negative, self.at = negative != (self.peek() == "-"), self.at + 1
            term = self.attempt(self._summand) or self.unknown_term()
            terms.append(self.placed(Term("neg", args=(term,)), first) if negative else term)
        return terms[0] if len(terms) == 1 else self.placed(Term("add", args=tuple(terms)), start)

    def _summand(self) -> Term:
        term = self.product()
        if self.peek() not in ("", "+", "-"):
            raise self.error()
        return term

    def term_end(self, start: int) -> int:
        signs = (i for i in self.outer(start, self.end) if self.tokens[i].text in ("+", "-") and i > start)
        return next((i for i in signs if self.tokens[i - 1].text not in (*_TIMES, "/")), self.end)

    def unknown_term(self) -> Term:
        """All up to the next sign, or further if an operator here may bind a letter that comes later."""
        start, end = self.at, self.term_end(self.at)
        for index in range(start, end):
            if (token := self.tokens[index]).text in _NEVER and (token.text != "\\infty" or end == start + 1):
                raise Unreadable(token, _NEVER[token.text])
        stray = self.find(
            start, end, (",", ";", ":", "\\text", "\\mid", "&", *v.RELATIONS, *v.OTHER_RELATIONS)
        )
        if stray is not None or start == end:
            self.at = start if stray is None else stray
            raise self.error()
        for index in self.outer(start, end):
            if self.tokens[index].text.startswith("\\") and not self.is_plain_letter(index):
                below = [(a, b) for kind, a, b in self.scripts(index + 1, end)[0] if kind == "_"]
                reaches = self.tokens[index].text == "\\int" and not operators.differential(self, index, end)
                if reaches or (
                    below and operators.is_free_in(self, self.letters(*below[0])[:1], end, self.end)
                ):
                    end = self.end
        self.at = end
        return self.unknown(start, end)

    def is_plain_letter(self, at: int) -> bool:
        token = self.tokens[at]
        return is_letter(token) and not operators.is_operator(token) and not token.role.startswith("arg")

    def starts_factor(self) -> bool:
        if not (text := self.peek()):
            return False
        token = self.tokens[self.at]
        return text in _STARTS or is_letter(token) or text.isdecimal() or token.role == "open"

    def product(self) -> Term:
        start, factors, dotted = self.at, [self.factor()], False
        while True:
            if self.accept(*_TIMES):
                dotted |= self.tokens[self.at - 1].text != "\\times"
                factors.append(Term("neg", args=(self.factor(),)) if self.accept("-") else self.factor())
            elif self.peek() == "/":
                top = self._joined(factors, start, dotted)
                factors = [self.placed(Term("div", args=(top, self._divisor())), start)]
            elif self.starts_factor():
                self._refuse_split_number()
                self._note_an_argument(factors[-1])
                factors.append(self.factor())
                if factors[-1].kind == "div" and all(
                    t.kind == "number" for t in (factors[-2], *factors[-1].args)
                ):
                    self.guesses[
                        "a number before a fraction was read as a factor, and not as its whole part"
                    ] = None
            else:
                return self._joined(factors, start, dotted)

    def _note_an_argument(self, before: Term) -> None:
        """As in (f + g)(x), where a bracket is applied and not multiplied."""
        if self.peek() == "(" and self.tokens[self.at - 1].text in ")]" and is_argument_list(self, self.at):
            inside = self.letters(self.at, self.partner[self.at])
            if inside and not {*inside} & {*self.letters(*before.span)}:
                text = self.text(self.at, self.partner[self.at] + 1)
                self.guesses[f"{text} was read as a factor, but may be an argument"] = None

    def _refuse_split_number(self) -> None:
        """As in 2^10, which prints as 2 to the 1, and a 0."""
        if self.peek().isdecimal() and self.at > 3:
            script, _, digit, brace = self.tokens[self.at - 4 : self.at]
            if (
                script.text in ("^", "_")
                and digit.text.isdecimal()
                and brace.start == brace.end == self.tokens[self.at].start
            ):
                raise Unreadable(digit, "a script takes one digit; put braces around the number")

    def _joined(self, factors: list[Term], start: int, dotted: bool = False) -> Term:
        return (
            factors[0] if len(factors) == 1 else self.placed(Term("mul", "." * dotted, tuple(factors)), start)
        )

    def _divisor(self) -> Term:
        """After a slash, as in 1/2L. Plain letters that follow are in the denominator by convention."""
        slash, self.at = self.at, self.at + 1
        factors, first_end = [self.factor()], self.at
        if not self.starts_factor():
            return factors[0]
        while self.starts_factor() and (self.peek() == "\\sqrt" or self.is_plain_letter(self.at)):
            factors.append(self.factor())
        short, long = (
            f"/{self.text(slash + 1, first_end)} ends there",
            "the denominator takes what follows too",
        )
        if len(factors) == 1:
            return self.within_product(slash + 1) if self.doubt(slash, short, long) else factors[0]
        if self.doubt(slash, f"all of {self.text(slash + 1, self.at)} is the denominator", short):
            self.at = first_end
            return factors[0]
        return self._joined(factors, slash + 1)

    def within_product(self, start: int) -> Term:
        self.at = start
        return self.product()

    def factor(self) -> Term:
        start = self.at
        found = self.attempt(lambda: self.raised(self._atom(), start))
        if found:
            return found
        if start in self.partner and self.at < self.end:
            self.within(*self.group(), self._refuse_what_no_unknown_hides)
            self.at = self.scripts(self.at, self.end)[1]
            return self.unknown(start, self.at)
        if self.peek() in (*operators.BIG, "\\frac", "\\nabla", "\\partial") or (
            self.peek() and is_letter(self.tokens[start])
        ):
            return self.unknown_term()
        raise self.error()

    def _refuse_what_no_unknown_hides(self) -> None:
        for token in self.tokens[self.at : self.end]:
            if token.text in _NEVER and token.text != "\\infty":
                raise Unreadable(token, _NEVER[token.text])
        self.at = self.end

    def raised(self, base: Term, start: int) -> Term:
        """`base` with the scripts and factorial signs that follow."""
        base = self.placed(base, start)
        while self.peek() in ("^", "_", "!"):
            if self.accept("!"):
                if self.peek() == "!":
                    raise self.error("a double factorial is not read")
                base = call("factorial", base)
            else:
                kind, self.at = self.peek(), self.at + 1
                first, last = self.group()
                if self.text(first, last) == "+" and self.tokens[start].text in ("(", "[", "\\lceil"):
                    base = call("max", base, number(0))
                elif kind == "^":
                    base = self.power(base, first, last)
                elif self.notation.declared.get("dimension") and self._are_indices(first, last):
                    base = call(
                        "entry",
                        base,
                        *(
                            self.expression(i, i + 1)
                            for i in range(first, last)
                            if self.tokens[i].text != ","
                        ),
                    )
                else:
                    raise self.error("a subscript on a bracket is not read")
            base = self.placed(base, start)
        return base

    def _are_indices(self, start: int, end: int) -> bool:
        roles = [token.role for token in self.tokens[start:end] if token.text != ","]
        return 0 < len(roles) < 3 and all(map(self.notation.is_index, roles))

    def power(self, base: Term, start: int, end: int) -> Term:
        text = self.text(start, end)
        if text in _TRANSPOSES:
            return call("transpose", base)
        if text.startswith("-") and text[1:] in _TRANSPOSES:
            return call("transpose", call("inv", base))
        if len(self.tokens[start:end]) == 1 and not (text.isdecimal() or is_letter(self.tokens[start])):
            raise self.error(f"the superscript {text} is not read")
        return Term("pow", args=(base, self.expression(start, end)))

    def _atom(self) -> Term:
        if not (text := self.peek()):
            raise self.error()
        token = self.tokens[self.at]
        if text.isdecimal() or (text == "." and self.peek(1).isdecimal()):
            return self._number()
        if (
            text in operators.BIG
            or text == "\\nabla"
            or text.endswith("cases")
            or operators.is_operator(token)
        ):
            return operators.read(self)
        if is_letter(token):
            return letters.read(self)
        if text in ("\\frac", "\\binom", "\\root", "\\sqrt"):
            self.at += 1
            parts = [self.group() for _ in range(1 if text == "\\sqrt" else 2)]
            return self._built(text, parts)
        if self.at not in self.partner or text.startswith("\\begin"):
            raise self.error()
        start, end = self.group()
        if self.tokens[end].text != v.BRACKETS.get(text, text):
            raise self.error(f"{text} is closed by {self.tokens[end].text}")
        if text == "\\langle":
            parts = self.split(start, end, (",", "\\mid", ";"))
            if len(parts) != 2 or (self.peek() == "_" and not self._is_weight(self.at + 2)):
                raise self.error("this inner product is not read")
            left, right = (self.expression(*part) for part in parts)
            return (
                _weighted(left, self.expression(*self.group()), right)
                if self.accept("_")
                else call("dot", left, right)
            )
        inside = self.expression(start, end)
        if text in BARS:
            return self._norm(inside, text)
        return call(text[2:], inside) if text in ("\\lfloor", "\\lceil") else inside

    def _number(self) -> Term:
        start = self.at
        while self.peek().isdecimal() or (self.peek() == "." and self.peek(1).isdecimal()):
            self.at += 1
        digits = self.text(start, self.at)
        if digits.count(".") > 1 or len(digits) > 200:
            raise self.error(f"{digits:.20} is not read as a number")
        return number(
            f"0{digits}" if digits[0] == "." else digits.lstrip("0") or "0" if "." not in digits else digits
        )

    def _built(self, command: str, parts: list[tuple[int, int]]) -> Term:
        leading = [self.tokens[start].role or self.tokens[start].text for start, _ in parts]
        (start, end), is_d = parts[-1], leading in (["d", "d"], ["\\partial", "\\partial"])
        if command == "\\frac" and is_d and end > start + 1 and self.tokens[start + 1].text not in "+-_":
            raise self.error("a derivative in this form is not read")
        first, *rest = (self.expression(*part) for part in parts)
        if command == "\\root":
            return Term("pow", args=(rest[0], Term("div", args=(number(1), first))))
        if command == "\\frac":
            return Term("div", args=(first, *rest))
        return call("sqrt" if command == "\\sqrt" else "binomial", first, *rest)

    def _is_weight(self, at: int) -> bool:
        role, notation = self.tokens[at].role, self.notation
        return role in notation.whole.matrices or notation.says("matrices", notation.short(role))

    def _norm(self, inside: Term, bar: str) -> Term:
        """`norm` and `abs` are settled once the sort is known. Any other norm is an unknown function."""
        scripts, after = self.scripts(self.at, self.end)
        below = next(((start, end) for kind, start, end in scripts if kind == "_"), None)
        if below is None:
            return call("abs" if bar == "|" else "norm", inside)
        kind = "".join(t.role if is_letter(t) else t.text for t in self.tokens[slice(*below)])
        known = {"2": "norm", "1": "norm1", "\\infty": "norminf", "F": "fronorm", "op": "opnorm"}.get(kind)
        if known in ("norm1", "norminf") and any(
            s.name in self.notation.whole.matrices for s in inside.symbols
        ):
            known = known if any(part.kind == "mul" for part in inside.walk()) else None
        if known:
            found = call(known, inside)
        elif self._is_weight(below[0]):
            found = call("sqrt", _weighted(inside, self.expression(*below), inside))
        else:
            found = call("abs", self.unknown(*below, inside, tag="the norm "))
        self.at = after
        for kind, start, end in scripts:
            if kind == "^" and found.is_call("sqrt") and self.text(start, end) == "2":
                found = found.args[0]
            elif kind != "_":
                found = self.power(found, start, end)
        return found


def _weighted(left: Term, weight: Term, right: Term) -> Term:
    image = Term("mul", args=(call("as_matrix", weight), call("as_vector", right)))
    return call("dot", call("as_vector", left), image)


def related(left: Term, sign: str, right: Term) -> Term:
    """The Loewner order is marked, since it says that its sides are matrices."""
    found = call(v.RELATIONS[sign], left, right)
    return replace(found, takes=1) if sign.startswith(("\\prec", "\\succ")) else found
