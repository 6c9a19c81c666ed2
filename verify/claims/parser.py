"""Read the claim language. The text is never evaluated as Python."""

from __future__ import annotations

import reprlib
from collections.abc import Callable, Collection
from decimal import Decimal
from difflib import get_close_matches
from fractions import Fraction
from math import log10

from .errors import ClaimError, error_at
from .expr import INFINITY, MAX_EXACT_BITS, PI, RELATIONS, ZERO, Expr, all_of, bits, call, variable
from .sorts import USAGE, mismatch
from .tokens import Token, tokenize

MAX_NESTING = 60
MAX_DEPTH = 150
MAX_DECIMAL_EXPONENT = 100_000
MAX_EXPONENT = 10**18
MAX_SIZE = 200_000
#: In all of a formula's numbers and powers of numbers, once they are written out.
MAX_DIGITS = 1_000_000
_INFINITY_NAMES = ("inf", "infty", "infinity")


def parse(text: str, *, integers: Collection[str] = (), vectors: Collection[str] = ()) -> Expr:
    """The term or formula that `text` spells. Raises ClaimError, which points at the place."""
    if not isinstance(text, str):
        raise ClaimError(f"expected a formula as text, got {type(text).__name__} {reprlib.repr(text)}")
    return Parser(text, integers, vectors).whole()


class Parser:
    """Recursive descent, with one method for each level of precedence."""

    def __init__(self, text: str, integers: Collection[str], vectors: Collection[str]) -> None:
        self.text, self.integers, self.vectors = text, integers, vectors
        self.tokens = tokenize(text)
        self.index = self.nesting = self.digits = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self, *symbols: str) -> Token | None:
        token = self.next
        if token.kind != "symbol" or token.text not in symbols:
            return None
        self.index += 1
        return token

    def error(self, token: Token, cause: str) -> ClaimError:
        return error_at(self.text, token.position, cause)

    def expect(self, symbol: str) -> None:
        if not self.take(symbol):
            raise self.unexpected(f"expected '{symbol}'")

    def unexpected(self, otherwise: str) -> ClaimError:
        token, before = self.next, self.tokens[self.index - 1]
        if token.kind in ("name", "number") or token.text == "(":
            left, right = before.text[:20], token.text[:20]
            grouping = "; and (1/2)*x or 1/(2*x) for 1/2x" if "/" in self.text[: token.position] else ""
            return self.error(token, f"an operator is missing: write {left}*{right} for a product{grouping}")
        if token.text == ",":
            return self.error(token, "unexpected comma: join formulas with 'and', and write decimals as 0.5")
        return self.error(token, otherwise)

    def node(self, token: Token, op: str, *args: Expr, value: str | None = None) -> Expr:
        node = Expr(op, args, value)
        if cause := mismatch(node):
            raise self.error(token, cause)
        if node.depth > MAX_DEPTH:
            raise self.error(token, f"the formula is more than {MAX_DEPTH} operations deep")
        if node.size > MAX_SIZE:  # a chain repeats its middle terms, so nested chains can double it
            raise self.error(token, f"the formula has more than {MAX_SIZE:,} parts")
        return node

    def count_digits(self, token: Token, digits: int) -> None:
        self.digits += digits
        if self.digits > MAX_DIGITS:
            raise self.error(token, f"written out, the numbers have more than {MAX_DIGITS:,} digits in all")

    def nested(self, read: Callable[[], Expr]) -> Expr:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.error(self.next, f"the formula nests more than {MAX_NESTING} levels deep")
        result = read()
        self.nesting -= 1
        return result

    def whole(self) -> Expr:
        result = self.joined()
        if self.next.kind != "end":
            raise self.unexpected(f"unexpected '{self.next.text}'")
        return result

    def joined(self, op: str = "or") -> Expr:
        start = self.next
        parts = [self.joined("and") if op == "or" else self.comparison()]
        while self.take(op):
            parts.append(self.joined("and") if op == "or" else self.comparison())
        return self.node(start, op, *parts) if len(parts) > 1 else parts[0]

    def comparison(self) -> Expr:
        if token := self.take("not"):
            return self.node(token, "not", self.nested(self.comparison))
        left, links = self.sum(), []
        while token := self.take(*RELATIONS):
            right = self.sum()
            sides = [left, right]
            if "limit" in (left.op, right.op) and any(map(_spells_infinity, sides)):
                raise self.error(token, "write oo for infinity")
            if ZERO in sides and token.text in ("==", "!="):
                sides = [call("norm", side) if side.is_vector else side for side in sides]
            links.append(self.node(token, token.text, *sides))
            left = right
        return all_of(links) if len(links) > 1 else links[0] if links else left

    def sum(self) -> Expr:
        start = self.next
        terms = [self.node(start, "neg", self.product()) if self.take("-") else self.product()]
        while token := self.take("+", "-"):
            terms.append(self.product() if token.text == "+" else self.node(token, "neg", self.product()))
        return self.node(start, "add", *terms) if len(terms) > 1 else terms[0]

    def product(self) -> Expr:
        start, factors = self.next, [self.power()]

        def so_far() -> Expr:
            return self.node(start, "mul", *factors) if len(factors) > 1 else factors[0]

        while token := self.take("*", "/"):
            if token.text == "*":
                factors.append(self.power())
            else:
                factors = [self.node(token, "div", so_far(), self.power())]
        return so_far()

    def power(self) -> Expr:
        if sign := self.take("+", "-"):
            operand = self.nested(self.power)
            return operand if sign.text == "+" else self.node(sign, "neg", operand)
        base = self.atom()
        if not (token := self.take("**")):
            return base
        exponent = self.nested(self.power)
        too_large_to_write = exponent.rational is None and _is_tower(exponent)
        if too_large_to_write or not -MAX_EXPONENT <= (exponent.rational or 0) <= MAX_EXPONENT:
            raise self.error(token, "the exponent is larger than the limit of 1e18")
        if base.rational is not None and exponent.rational is not None:
            length = (bits(base.rational) - 1) * abs(int(exponent.rational))
            self.count_digits(token, int(length * log10(2)) if length <= MAX_EXACT_BITS else 0)
        return self.node(token, "pow", base, exponent)

    def atom(self) -> Expr:
        token = self.next
        if self.take("("):
            inner = self.nested(self.joined)
            self.expect(")")
            return inner
        if token.kind not in ("number", "name"):
            found = f"'{token.text}'" if token.text else "the end of the formula"
            raise self.error(token, f"expected a number, a name or '(', but found {found}")
        self.index += 1
        if token.kind == "number":
            return self.number(token)
        if token.text in USAGE:
            return self.nested(lambda: self.function(token))
        if self.next.text == "(":
            near = get_close_matches(token.text.lower(), USAGE, 1)
            hint = f"did you mean {USAGE[near[0]]}?" if near else f"write {token.text}*(...) for a product"
            raise self.error(token, f"there is no function '{token.text}': {hint}")
        name = token.text
        sort = "int" if name in self.integers else "vec" if name in self.vectors else "var"
        return PI if name == "pi" else INFINITY if name == "oo" else variable(name, sort)

    def number(self, token: Token) -> Expr:
        digits, _, exponent = token.text.lower().partition("e")
        if len(exponent) > 8 or abs(int(exponent or 0)) > MAX_DECIMAL_EXPONENT:
            raise self.error(token, f"a number's exponent is limited to ±{MAX_DECIMAL_EXPONENT:,}")
        self.count_digits(token, len(digits) + abs(int(exponent or 0)))
        if digits[0] == "0" and digits[1:2].isdigit():
            raise self.error(token, "a number cannot start with 0: write 1000, not 1,000")
        return Expr("num", (), Fraction(Decimal(token.text)), token.text)

    def function(self, token: Token) -> Expr:
        name, side = token.text, None
        if not self.take("("):
            raise self.error(token, f"'{name}' is a function: write {USAGE[name]}")
        args = self.argument(name)
        while self.take(","):
            if name == "limit" and self.next.kind == "side":
                side = self.next.text
                self.index += 1
                break
            args += self.argument(name)
        self.expect(")")
        if name in ("diff", "diff_at", "limit", "sum") and len(args) > 1:
            return self.binder(token, args, side)
        if name == "diff_at":
            raise self.error(token, f"write {USAGE[name]}")
        return self.node(token, name, *args)

    def argument(self, name: str) -> list[Expr]:
        """One argument, or in `piecewise` a bracketed pair of them."""
        if name != "piecewise" or not self.pair_follows():
            return [self.joined()]
        self.expect("(")
        value = self.joined()
        self.expect(",")
        condition = self.joined()
        self.expect(")")
        return [value, condition]

    def pair_follows(self) -> bool:
        level = 0
        for index in range(self.index, len(self.tokens)):
            text = self.tokens[index].text
            level += (text == "(") - (text == ")")
            if level < 1 or (level == 1 and text == ","):
                break
        return level == 1

    def binder(self, token: Token, args: list[Expr], side: str | None) -> Expr:
        name, (body, bound, *outer) = token.text, args
        if name == "sum" and bound.op == "var":
            body, bound = body.substitute({bound: variable(bound.value, "int")}), variable(bound.value, "int")
        elif name != "sum" and bound.op == "int":
            raise self.error(token, f"{name} runs over the reals: take {bound} out of 'integers'")
        if name == "limit" and outer and _spells_infinity(outer[0]):
            raise self.error(token, "write oo for infinity")
        if name == "diff":
            outer.append(bound)
        return self.node(token, name.removesuffix("_at"), body, bound, *outer, value=side)


def _spells_infinity(expr: Expr) -> bool:
    name = expr.args[0] if expr.op == "neg" else expr
    return name.is_variable and name.value.lower() in _INFINITY_NAMES


def _is_tower(expr: Expr) -> bool:
    """Whether it holds a whole power of a number that is too long to write out."""
    powers = (node for node in expr.subterms if node.op == "pow" and node.rational is None)
    return any(power.args[0].rational and (power.args[1].rational or 0) > 1000 for power in powers)
