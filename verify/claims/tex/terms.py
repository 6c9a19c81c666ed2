"""A formula as it was read, before sorts say what its products and bars mean."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

#: Calls whose second argument is a variable that the first binds. Those with limits bind integers.
RANGED = ("sum", "prod", "max_over", "min_over")
BINDERS = (*RANGED, "forall", "exists", "sup", "inf", "integral", "limit", "vector", "iid")
UNKNOWN = "unknown"


class Symbol(NamedTuple):
    """A paper may use `f`, `f_i` and `f(x)` for three things, so each is a symbol of its own."""

    name: str
    indices: int = 0
    arguments: int = 0


@dataclass(frozen=True)
class Term:
    """By `kind`:

    - `number`: its digits are the `value`.
    - `name`: `value` with the indices `args`. If it `takes` arguments, it is a function.
    - `apply`: the function `args[0]` at the other `args`.
    - `call`: the claim language's function, relation or connective `value`.
    - `add`, `neg`, `mul`, `div`, `pow`: arithmetic.
    """

    kind: str
    value: str = ""
    args: tuple[Term, ...] = ()
    takes: int = 0
    #: The tokens that it was read from.
    span: tuple[int, int] = field(default=(0, 0), compare=False, repr=False)

    @cached_property
    def symbol(self) -> Symbol:
        """Of a name, or of the function that is applied."""
        return self.args[0].symbol if self.kind == "apply" else Symbol(self.value, len(self.args), self.takes)

    @cached_property
    def binds(self) -> str:
        return self.args[1].value if self.is_call(*BINDERS) and len(self.args) > 1 else ""

    @cached_property
    def _hash(self) -> int:
        return hash((self.kind, self.value, self.args, self.takes))

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, object]:
        return {key: self.__dict__[key] for key in self.__dataclass_fields__}

    def is_call(self, *names: str) -> bool:
        return self.kind == "call" and self.value in names

    def walk(self) -> Iterator[Term]:
        waiting = [self]
        while waiting:
            yield (part := waiting.pop())
            waiting += reversed(part.args)

    @cached_property
    def symbols(self) -> frozenset[Symbol]:
        """The free ones."""
        own = {self.symbol} if self.kind == "name" else set()
        found = frozenset(own.union(*(part.symbols for part in self.args)))
        if not self.binds:
            return found
        limits = self.args[2:] if len(self.args) == 4 else ()
        return (found - {Symbol(self.binds)}).union(*(limit.symbols for limit in limits))

    @cached_property
    def mentioned(self) -> frozenset[Symbol]:
        """Free or bound."""
        return frozenset({self.symbol} if self.kind == "name" else ()).union(
            *(p.mentioned for p in self.args)
        )

    @cached_property
    def indices(self) -> frozenset[Symbol]:
        """The free symbols that must be integers: those in indices and limits."""
        is_ranged = self.is_call(*RANGED, "forall", "exists", "iid") and len(self.args) == 4
        whole = self.args if self.kind == "name" or self.is_call("factorial", "binomial") else ()
        whole = (
            self.args[2:]
            if is_ranged
            else self.args[1:]
            if self.is_call("expect_at", "known", "entry")
            else whole
        )
        found = set().union(*map(_counted, whole), *(part.indices for part in self.args))
        return frozenset(found) & self.symbols

    def mapped(self, change: Callable[[Term], Term]) -> Term:
        """With `change` applied to each part, innermost first."""
        return change(
            replace(self, args=tuple(part.mapped(change) for part in self.args)) if self.args else self
        )

    def substituted(self, values: Mapping[Symbol, Term]) -> Term:
        """For plain names. A binder that would capture is given another variable."""
        if not self.symbols & values.keys():
            return self
        if self.kind == "name" and self.symbol in values:
            return values[self.symbol]
        inner = {key: value for key, value in values.items() if key in self.symbols}
        if Symbol(self.binds) in inner:  # it is free in the limits
            return self.rebound(f"{self.binds}1").substituted(inner)
        if self.binds and any(Symbol(self.binds) in value.symbols for value in inner.values()):
            return self.rebound(f"{self.binds}1").substituted(inner)
        return replace(self, args=tuple(part.substituted(inner) for part in self.args))

    def rebound(self, stem: str) -> Term:
        """A binder with a new variable, named after `stem`."""
        while any(symbol.name == stem for symbol in self.mentioned):
            stem += "1"
        new, scoped = (
            {Symbol(self.binds): name(stem)},
            2 if len(self.args) == 4 or self.value == "limit" else 3,
        )
        return replace(
            self, args=(*(part.substituted(new) for part in self.args[:scoped]), *self.args[scoped:])
        )


def _counted(index: Term) -> set[Symbol]:
    if index.kind == "name":
        return {index.symbol}
    return set().union(*map(_counted, index.args)) if index.kind in ("add", "neg", "mul") else set()


def number(value: int | str) -> Term:
    return Term("number", str(value))


def name(value: str, *indices: Term) -> Term:
    return Term("name", value, indices)


def call(function: str, *args: Term) -> Term:
    return Term("call", function, args)


def applied(function: Term, *args: Term) -> Term:
    return Term("apply", args=(replace(function, takes=len(args)), *args))


def plus(term: Term, amount: int) -> Term:
    if not amount:
        return term
    step = number(abs(amount))
    return Term("add", args=(term, step if amount > 0 else Term("neg", args=(step,))))


def shifted(limit: Term) -> tuple[Term | None, int]:
    """As a term plus a number."""
    if limit.kind == "number" and limit.value.isdecimal():
        return None, int(limit.value)
    if limit.kind == "neg" and limit.args[0].value.isdecimal():
        return None, -int(limit.args[0].value)
    if limit.kind == "add" and len(limit.args) == 2 and (last := shifted(limit.args[1]))[0] is None:
        base, offset = shifted(limit.args[0])
        return base, offset + last[1]
    return limit, 0


def moved(term: Term, amount: int) -> Term:
    """The term plus a number, which is joined to one that it ends with."""
    base, offset = shifted(term)
    if base:
        return plus(base, offset + amount)
    size = number(abs(offset + amount))
    return size if offset + amount >= 0 else Term("neg", args=(size,))


def all_of(parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else call("and", *parts)


def conjuncts(term: Term) -> list[Term]:
    return [found for part in term.args for found in conjuncts(part)] if term.is_call("and") else [term]


INFINITY = call("oo")
COMPARISONS = ("==", "<=", ">=", "<", ">", "!=")
