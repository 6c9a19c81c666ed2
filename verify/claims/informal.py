"""Read the mathematics in a sentence, to typeset it. The result is never a claim."""

from __future__ import annotations

from .expr import Expr, variable
from .parser import Parser
from .sorts import SIGNATURES, USAGE
from .tokens import Token


def parse_informal(text: str) -> Expr:
    """Like `parse`, but vectors need no declaring, `f(x)` is an `apply` node and `(a, b)` a `tuple`."""
    return _InformalParser(text, (), ()).whole()


class _InformalParser(Parser):
    def node(self, token: Token, op: str, *args: Expr, value: str | None = None) -> Expr:
        if op in ("norm", "dot") and len(args) == len(SIGNATURES[op]):
            return Expr(op, args)
        return super().node(token, op, *args, value=value)

    def atom(self) -> Expr:
        token = self.next
        if self.take("("):
            entries = self.nested(self.entries)
            return entries if len(entries.args) > 1 else entries.args[0]
        if token.kind == "name" and token.text not in USAGE and self.tokens[self.index + 1].text == "(":
            self.index += 2
            return Expr("apply", (variable(token.text), *self.nested(self.entries).args))
        return super().atom()

    def entries(self) -> Expr:
        """Up to the closing bracket."""
        entries = [self.joined()]
        while self.take(","):
            entries.append(self.joined())
        self.expect(")")
        return Expr("tuple", tuple(entries))
