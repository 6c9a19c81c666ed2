"""Everything that one check's formulas can refer to, and the way from an author's values to expressions."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from verify.claims import ClaimError, Expr
from verify.claims.reading.notation import names
from verify.claims.symbolic import assumptions, from_sympy

from .errors import LemmaError
from .expectation import Randomness
from .lemma import Lemma, Options
from .notation import Reader
from .tuples import flatten


class Definition(NamedTuple):
    head: str
    #: Each is a variable, or a tuple of variables.
    parameters: list[Expr]
    body: Any


def evaluated(value: Any) -> Any:
    """The value, or what it returns if it is a function: so heavy work waits until the check runs."""
    return value() if callable(value) and not hasattr(value, "free_symbols") else value


def several(value: Any) -> list[Any]:
    """One value, or a list of them, as a list."""
    value = evaluated(value)
    return [] if value is None else list(value) if type(value) in (list, tuple) else [value]


class Scope:
    def __init__(self, lemma: Lemma, options: Options) -> None:
        self.integers = names(lemma.integers) + names(options.get("integers", ()))
        self.vectors = names(lemma.vectors) + names(options.get("vectors", ()))
        #: Hypotheses that came with what was read: those of sympy symbols, and of probabilities.
        self.implied: list[str] = []
        #: A sentence for each piece of notation that was used.
        self.used: dict[str, None] = {}
        self.definitions: dict[str, Definition] = {}
        self.bodies: dict[object, Expr] = {}
        self.functions = dict(lemma.functions)
        self.random = Randomness(self, lemma.distributions)
        shared = [_definition(*pair) for pair in lemma.definitions]
        own = [_definition(*pair) for pair in options.get("let", {}).items()]
        declared = [name for name, _ in (*shared, *lemma.functions)]
        declared += [name for _, outcomes in lemma.distributions for name in outcomes]
        for name in names(declared):
            if declared.count(name) > 1:
                raise LemmaError(f"{name} is defined twice; a check's own let= may replace a definition")
        self.definitions = dict(shared + own)

    def declares(self, name: str) -> bool:
        return name in self.definitions or name in self.functions or name in self.random

    def is_function(self, name: str) -> bool:
        return name in self.functions or self.random.is_function(name)

    def body_of(self, name: str) -> str:
        definition = self.definitions[name]
        text = self.text(definition.body)
        self.used[f"{definition.head} = {text}"] = None
        return text

    def text(self, value: Any) -> str:
        """The claim language for text, a number, a sympy expression, or a sequence of these as a vector."""
        value = evaluated(value)
        if isinstance(value, str):
            return value
        if isinstance(value, bool):
            raise LemmaError(
                f"Python evaluated a formula to {value}: write it as text, or use sympy.Eq for =="
            )
        if isinstance(value, Mapping | bytes | set):
            raise LemmaError(f"expected a formula, got {value!r:.60}")
        if isinstance(value, Iterable) or getattr(value, "is_Matrix", False):
            return f"({', '.join(map(self.text, value))})"
        if hasattr(value, "free_symbols"):
            self.implied += map(str, assumptions(value))
            value = from_sympy(value)
        if isinstance(value, Expr):
            self.integers += [v.value for v in value.variables if v.op == "int"]
            self.vectors += [v.value for v in value.variables if v.op == "vec"]
        elif not (isinstance(value, numbers.Real) and value - value == 0):
            raise LemmaError(f"expected a formula or a finite number, got {value!r:.60}")
        return str(value)

    def read(self, value: Any, place: str) -> Expr:
        """The expression, which may be a tuple and may still apply abstract functions."""
        try:
            return self.random.resolve(Reader(self.text(value), self).whole())
        except (ClaimError, LemmaError) as error:
            raise LemmaError(f"in '{place}': {error}") from None

    def formula(self, value: Any, place: str) -> Expr:
        if not (expr := self.read(value, place)).is_formula:
            raise LemmaError(
                f"in '{place}': {value!s:.200} is a term, not a statement: compare it, as in 'x >= 0'"
            )
        return expr

    def formulas(self, values: Any, place: str) -> list[Expr]:
        return [self.formula(value, place) for value in several(values)]

    def entries(self, value: Any, place: str) -> list[Expr]:
        """The entries of a point, which may be written "x, y" as well as "(x, y)"."""
        return flatten(self.read(f"({self.text(value)})", place))

    def implied_hypotheses(self) -> list[Expr]:
        """Call it after reading everything else."""
        return [self.formula(text, "given") for text in self.implied]  # the list may grow meanwhile


def _definition(head: Any, body: Any) -> tuple[str, Definition]:
    name, bracket, rest = str(head).partition("(")
    try:
        [name] = names(name)
        reader = Reader(bracket + rest, Scope(Lemma(""), {}))
        parameters = reader.arguments() if bracket else []
    except ValueError as error:
        raise LemmaError(f"{head!s:.60} cannot be defined: {error}") from None
    leaves = [leaf for pattern in parameters for leaf in flatten(pattern)]
    if reader.next.kind != "end" or len(set(leaves)) < len(leaves) or not all(v.is_variable for v in leaves):
        raise LemmaError(f"{head!s:.60} cannot be defined: write f(x, y), with distinct names as parameters")
    return name, Definition(str(head), parameters, body)
