"""What the language knows about an operator. `verify.claims.operators` holds the entries.

No field has a default, so nothing is total, continuous or whole because its entry forgot to say.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from .expr import Expr
    from .sorts import Sort

#: From a node's arguments, formulas that all hold exactly where it is defined, given that its strict
#: arguments are. Each is defined once the earlier ones hold.
Conditions = Callable[..., list["Expr"]]


class Calculus(NamedTuple):
    """For a function of one number. `derivative` is a term in `u`, and is right where `analytic` holds."""

    derivative: str
    #: Conditions at a point under which the function is defined and analytic around it.
    analytic: Conditions
    #: On the set where it is defined.
    continuous: bool


@dataclass(frozen=True)
class Operator:
    name: str
    #: How it is written. Operators that are written alike are told apart by the sorts of their arguments.
    usage: str
    #: Signatures in the letters of `sorts.LETTERS`, or a function that gives a node's sort.
    sorts: tuple[str, ...] | Callable[[Expr], Sort]
    #: A letter for each argument; the last one repeats.
    #:   s  strict: it is defined wherever the node is
    #:   l  lazy: it need not be
    #:   x  the bound variable, always second
    #:   b  a body, in which that variable is bound
    #:   w  a random variable, read on the whole probability space; W is also a body
    #:   c  like w, but the node's value is random too
    roles: str
    #: None if no formula in its arguments says where it is defined.
    domain: Conditions | None
    #: Why it can be undefined, for a message.
    undefined: str
    #: "whole" is always an integer, and "closed" is one if its arguments or its body are.
    #: "extended" may be infinite, as a whole side of a comparison.
    values: Literal["plain", "whole", "closed", "extended"]
    calculus: Calculus | None
    #: The same value in other operators, with the arguments named as in `usage`. See `reading.meanings`.
    meaning: str
    #: A pair of fences, or the name to typeset before its brackets.
    notation: str

    @property
    def written(self) -> str:
        return self.usage.partition("(")[0]

    def role(self, position: int) -> str:
        return self.roles[min(position, len(self.roles) - 1)]


OPERATORS: dict[str, Operator] = {}


def register(entries: Sequence[Operator]) -> None:
    OPERATORS.update({entry.name: entry for entry in entries})
