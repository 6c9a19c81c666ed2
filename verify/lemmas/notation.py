"""The claim language with a lemma's own notation: definitions, tuples, abstract functions, expectations.

Definitions and tuples are expanded while reading. The rest is left in `value` and `map` nodes.
"""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from verify.claims import ClaimError, Expr
from verify.claims.expr import TWO
from verify.claims.parser import MAX_SIZE, Parser
from verify.claims.tokens import Token

from .errors import LemmaError
from .tuples import entrywise, flatten, paired, shaped_like, tuple_of

if TYPE_CHECKING:
    from .scope import Scope

_OPERATORS = {"grad": "grad(f, x)", "subgrad": "subgrad(f, x)", "prox": "prox(f, x, step)"}


def applies_functions(expr: Expr) -> bool:
    return bool(expr.ops & {"value", "map"})


class Reader(Parser):
    """Reads one text. In the body of the definitions `within`, `parameters` hide all other names."""

    def __init__(
        self,
        text: str,
        scope: Scope,
        parameters: Mapping[str, Expr] | None = None,
        within: tuple[str, ...] = (),
    ) -> None:
        super().__init__(text, scope.integers, scope.vectors)
        self.scope, self.parameters, self.within = scope, parameters or {}, within

    def node(self, token: Token, op: str, *args: Expr, value: str | None = None) -> Expr:
        if any(arg.op == "tuple" for arg in args):
            try:
                return entrywise(op, args, partial(self.node, token))
            except LemmaError as error:
                raise self.error(token, str(error)) from None
        if op == "pow" and args[0].spelling == "norm" and args[1] == TWO:
            return args[0].args[0]
        return super().node(token, op, *args, value=value)

    def atom(self) -> Expr:
        token, name = self.next, self.next.text
        if name == "(":
            entries = self.arguments()
            if len(entries) > 1 and any(entry.is_formula for entry in entries):
                raise self.error(token, "join formulas with 'and', not with commas")
            return tuple_of(entries) if len(entries) > 1 else entries[0]
        is_notation = name in (*_OPERATORS, "expect") and self.tokens[self.index + 1].text == "("
        if not (is_notation or name in self.parameters or self.scope.declares(name)):
            return super().atom()
        self.index += 1
        if name in self.parameters:
            return self.parameters[name]
        if name in self.scope.definitions:
            return self.expansion(token)
        if self.scope.is_function(name):
            return Expr("value", self.points(token, self.arguments(), f"{name}(x)"), ("value", name))
        if name in self.scope.random:
            return self.scope.random.stand_in(name)
        return self.expectation(token) if name == "expect" else self.operator(token)

    def arguments(self, opening: str = "(") -> list[Expr]:
        self.expect(opening)
        found = [self.nested(self.joined)]
        while self.take(","):
            found.append(self.nested(self.joined))
        self.expect(")")
        return found

    def expansion(self, token: Token) -> Expr:
        """The body is read with stand-ins and then substituted into, so that its binders capture nothing."""
        name, definition = token.text, self.scope.definitions[token.text]
        if name in self.within:
            raise self.error(token, f"{name} is defined in terms of itself")
        args = self.arguments() if definition.parameters else []
        parameters: dict[str, Expr] = {}
        values: dict[Expr, Expr] = {}
        try:
            for pattern, arg in zip(definition.parameters, args, strict=True):
                stand_in = shaped_like(arg, pattern.value) if pattern.is_variable else pattern
                parameters |= (
                    {pattern.value: stand_in}
                    if pattern.is_variable
                    else {v.value: v for v in flatten(pattern)}
                )
                values |= paired(stand_in, arg)
        except ValueError:
            raise self.error(token, f"the arguments do not fit {definition.head}") from None
        body = self.body(name, parameters)
        for v in body.variables:
            if v not in values and v.value in self.parameters:
                raise self.error(
                    token, f"{name} uses {v}, which is also a parameter here: rename the parameter"
                )
        if (expanded := body.substitute(values)).size > MAX_SIZE:
            raise self.error(token, f"written out, {name} has more than {MAX_SIZE:,} parts")
        return expanded

    def body(self, name: str, parameters: Mapping[str, Expr]) -> Expr:
        """Read once, or definitions that each use the last one twice would take exponential time."""
        text, read = self.scope.body_of(name), self.scope.bodies
        key = name, *parameters.values(), len({*self.scope.integers, *self.scope.vectors})
        if key not in read:
            try:
                read[key] = Reader(text, self.scope, parameters, (*self.within, name)).whole()
            except ClaimError as error:
                raise ClaimError(f"in the definition of {name}: {error}") from None
        return read[key]

    def operator(self, token: Token) -> Expr:
        usage = _OPERATORS[token.text]
        self.expect("(")
        if not self.scope.is_function(name := self.next.text):
            raise self.error(token, f"write {usage}, where f is declared with lemma.function")
        self.index += 1
        return Expr("map", self.points(token, self.arguments(","), usage), (token.text, name))

    def points(self, token: Token, args: list[Expr], usage: str) -> tuple[Expr, ...]:
        fits = len(args) == 1 + ("step" in usage) and not any(arg.is_vector for arg in args[1:])
        if not fits or any(arg.is_formula or arg.op == "tuple" for arg in args):
            raise self.error(
                token, f"write {usage}, where x is a number or made of names listed in 'vectors'"
            )
        return tuple(args)

    def expectation(self, token: Token) -> Expr:
        body, *rest = self.arguments()
        if rest or body.is_formula:
            raise self.error(token, "write expect(x), where x is a number or a vector")
        return _expected(body)


def _expected(body: Expr) -> Expr:
    return tuple_of(map(_expected, body.args)) if body.op == "tuple" else Expr("map", (body,), ("expect", ""))
