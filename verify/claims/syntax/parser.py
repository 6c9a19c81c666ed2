"""Read the claim language's grammar. The text is never evaluated as Python."""

from __future__ import annotations

import reprlib
from collections.abc import Callable
from functools import lru_cache

from ..errors import ClaimError, error_at
from ..expr import RELATIONS
from ..table import OPERATORS
from .node import Node
from .tokens import Token, tokenize

MAX_NESTING = 60
MAX_DECIMAL_EXPONENT = 100_000
MAX_QUOTIENTS = 150
#: These names are never variables. The name of any other function is one, unless a bracket follows it.
RESERVED_FUNCTIONS = frozenset(
    """exp log sqrt abs sign floor ceil sin cos tan asin acos atan sinh cosh tanh min max dot norm
    diff diff_at limit sum piecewise""".split()  # noqa: SIM905
)


def parse_syntax(text: str, *, stored: bool = False) -> Node:
    """The tree that `text` spells. Raises ClaimError, which points at the place."""
    if not isinstance(text, str):
        raise ClaimError(f"expected a formula as text, got {type(text).__name__} {reprlib.repr(text)}")
    return _parsed(text, stored)


@lru_cache(maxsize=1024)
def _parsed(text: str, stored: bool) -> Node:
    return _Parser(text, stored).whole()


class _Parser:
    """Recursive descent, with one method for each level of precedence."""

    def __init__(self, text: str, stored: bool) -> None:
        self.text, self.tokens = text, tokenize(text, stored=stored)
        self.index = self.nesting = 0

    @property
    def next(self) -> Token:
        return self.tokens[self.index]

    def take(self, *texts: str, kind: str = "symbol") -> Token | None:
        token = self.next
        if token.kind != kind or (texts and token.text not in texts):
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

    def node(self, token: Token, kind: str, text: str, *parts: Node) -> Node:
        return Node(kind, text, parts, self.text, token.position)

    def operator(self, token: Token, op: str, *parts: Node) -> Node:
        return self.node(token, "operator", op, *parts)

    def call(self, token: Token, name: str, *parts: Node) -> Node:
        return self.node(token, "call", "", self.node(token, "name", name), *parts)

    def nested(self, read: Callable[[], Node]) -> Node:
        self.nesting += 1
        if self.nesting > MAX_NESTING:
            raise self.error(self.next, f"the formula nests more than {MAX_NESTING} levels deep")
        result = read()
        self.nesting -= 1
        return result

    def whole(self) -> Node:
        result = self.quantified()
        if self.next.kind != "end":
            raise self.unexpected(f"unexpected '{self.next.text}'")
        return result

    def quantified(self, body: Node | None = None) -> Node:
        """`P for t in 1..T` and `P for all x, y`. A later range may be used in an earlier one."""
        body = body or self.implication()
        if not (token := self.take("for", kind="name")):
            return body
        if self.next.text == "all" and self.tokens[self.index + 1].kind == "name":
            self.index += 1
        bound = [self.name()]
        while self.next.text == "," and self.tokens[self.index + 1].kind == "name":
            self.index += 1
            bound.append(self.name())
        domain = self.range() if self.take("in", kind="name") else []
        for x in reversed(bound):
            guard = [self.operator(token, "in", x, *domain)] if len(domain) == 1 else domain
            body = self.call(token, "forall", body, x, *guard)
        return self.nested(lambda: self.quantified(body))

    def name(self) -> Node:
        if not (token := self.take(kind="name")):
            raise self.error(self.next, "write P for t in 1..T, or P for all x, y")
        return self.node(token, "name", token.text)

    def range(self) -> list[Node]:
        """Two ends, or one set."""
        first = self.sum()
        return [first, self.sum()] if self.take("..") else [first]

    def implication(self) -> Node:
        premise = self.joined()
        token = self.take("->")
        return self.call(token, "implies", premise, self.nested(self.implication)) if token else premise

    def joined(self, op: str = "or") -> Node:
        start = self.next
        parts = [self.joined("and") if op == "or" else self.comparison()]
        while self.take(op):
            parts.append(self.joined("and") if op == "or" else self.comparison())
        return self.operator(start, op, *parts) if len(parts) > 1 else parts[0]

    def comparison(self) -> Node:
        if token := self.take("not"):
            return self.operator(token, "not", self.nested(self.comparison))
        start, left, links = self.next, self.sum(), []
        if token := self.take("in", kind="name"):
            return self.operator(token, "in", left, self.sum())
        while token := self.take(*RELATIONS):
            right = self.sum()
            links.append(self.operator(token, token.text, left, right))
            left = right
        return self.operator(start, "and", *links) if len(links) > 1 else links[0] if links else left

    def sum(self) -> Node:
        start = self.next
        terms = [self.operator(start, "neg", self.product()) if self.take("-") else self.product()]
        while token := self.take("+", "-"):
            terms.append(self.product() if token.text == "+" else self.operator(token, "neg", self.product()))
        return self.operator(start, "add", *terms) if len(terms) > 1 else terms[0]

    def product(self) -> Node:
        start, factors, quotients = self.next, [self.power()], 0

        def so_far() -> Node:
            return self.operator(start, "mul", *factors) if len(factors) > 1 else factors[0]

        while token := self.take("*", "/"):
            if token.text == "*":
                factors.append(self.power())
            elif (quotients := quotients + 1) > MAX_QUOTIENTS:
                raise self.error(token, f"the formula is more than {MAX_QUOTIENTS} operations deep")
            else:
                factors = [self.operator(token, "div", so_far(), self.power())]
        return so_far()

    def power(self) -> Node:
        if sign := self.take("+", "-"):
            operand = self.nested(self.power)
            return operand if sign.text == "+" else self.operator(sign, "neg", operand)
        base = self.applied()
        if raised := self.take(kind="power"):  # it belongs to its base: x²^3 is (x²)^3
            size = self.number(raised._replace(text=raised.text.lstrip("-")))
            exponent = self.operator(raised, "neg", size) if raised.text[0] == "-" else size
            base = self.operator(raised, "pow", base, exponent)
        token = self.take("**")
        return self.operator(token, "pow", base, self.nested(self.power)) if token else base

    def applied(self) -> Node:
        """An atom with its indices, and then its arguments: f[i](x)."""
        start, node = self.next, self.atom()
        if start.kind == "name" or node.kind == "sort":
            for _ in range(2):  # fun(...) can be applied too
                if self.take("["):
                    node = self.node(start, "index", "", node, *self.entries("]"))
                if (node.kind != "call" or node.head == "fun") and self.take("("):
                    node = self.node(start, "call", "", node, *self.entries(")", node.text == "piecewise"))
        if self.next.text == "[":
            raise self.error(self.next, "only a name takes indices, as in x[i, t]; group with round brackets")
        return self.node(start, "sort", "", node, self.nested(self.applied)) if self.take(":") else node

    def atom(self) -> Node:
        token = self.next
        if self.take("("):
            entries = self.entries(")")
            return self.node(token, "tuple", "", *entries) if len(entries) > 1 else entries[0]
        if self.take(kind="number"):
            return self.number(token)
        if self.take(kind="name"):
            if token.text in RESERVED_FUNCTIONS and self.next.text != "(":
                usage = OPERATORS[token.text].usage if token.text in OPERATORS else "diff_at(f, x, a)"
                raise self.error(token, f"'{token.text}' is a function: write {usage}")
            return self.node(token, "name", token.text)
        found = f"'{token.text}'" if token.text else "the end of the formula"
        advice = ": square brackets are for indices" if token.text == "[" else ""
        raise self.error(token, f"expected a number, a name or '(', but found {found}{advice}")

    def entries(self, closing: str, pairs: bool = False) -> list[Node]:
        """With `pairs`, as in `piecewise`, the brackets of a pair are no further level of nesting."""
        found: list[Node] = []
        while not found or self.take(","):
            token = self.next
            if found and self.take(kind="side"):
                found.append(self.node(token, "side", token.text))
            elif pairs and self.pair_follows() and self.take("("):
                found.append(self.node(token, "tuple", "", *self.entries(")")))
            else:
                found.append(self.nested(self.quantified))
        self.expect(closing)
        return found

    def pair_follows(self) -> bool:
        level = 0
        for index in range(self.index, len(self.tokens)):
            text = self.tokens[index].text
            level += (text in ("(", "[")) - (text in (")", "]"))
            if level < 1 or (level == 1 and text == ","):
                break
        return level == 1

    def number(self, token: Token) -> Node:
        digits, _, exponent = token.text.lower().partition("e")
        if len(exponent) > 8 or abs(int(exponent or 0)) > MAX_DECIMAL_EXPONENT:
            raise self.error(token, f"a number's exponent is limited to ±{MAX_DECIMAL_EXPONENT:,}")
        if digits[0] == "0" and digits[1:2].isdigit():
            raise self.error(token, "a number cannot start with 0: write 1000, not 1,000")
        return self.node(token, "number", token.text)
