"""Check a point against a claim: the only source of refutations."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import InitVar, dataclass
from typing import Any

from flint import ctx

from verify.claims import Claim, ClaimError, Expr, parse
from verify.claims.expr import RELATIONS, bits, call, compare, conjuncts, is_infinite
from verify.claims.vectors import in_coordinates

from . import interval
from .errors import Rejected, Undefined, within_bounds
from .evaluation import extended_value, holds, value
from .field import PRECISIONS, closed_signs
from .signs import POSITIVE

#: A closed term for each variable's name, or a sequence of them for a vector.
Witness = Mapping[str, Expr | Sequence[Expr]]

_SEAL = object()
_SHOWN_DIGITS = 8


@dataclass(frozen=True)
class Counterexample:
    """A point where the hypotheses hold and the conclusion is false or undefined. Only `refute` makes one."""

    claim: Claim
    witness: Witness
    #: What is undefined there, or "" if the conclusion is false.
    undefined: str
    seal: InitVar[object]

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise Rejected("only the kernel makes counterexamples")

    def reason(self) -> str:
        """Why the conclusion fails, with both sides of each false comparison evaluated."""
        if self.undefined:
            return self.undefined
        return "; ".join(filter(None, map(self._describe, conjuncts(self.claim.show))))

    def _describe(self, part: Expr) -> str:
        closed = at(part, self.claim, self.witness)
        try:
            if holds(closed):
                return ""
        except Rejected:
            return ""
        if part.op not in RELATIONS or part.args[0].is_vector:
            return f"{part} is false"
        return f"{part} is false: {_sides(*map(extended_value, closed.args))}"


def _sides(left: Expr, right: Expr) -> str:
    text = f"the left side is {approximate(left)} and the right side is {approximate(right)}"
    margin = call("abs", left) - call("abs", left - right) * 10 ** (_SHOWN_DIGITS - 1)
    alike = "about" in text and closed_signs(margin, PRECISIONS[:1]) == POSITIVE
    return f"{text} (left minus right is {approximate(left - right)})" if alike else text


@within_bounds()
def refute(claim: Claim, witness: Witness) -> Counterexample:
    """Confirm that `witness` is a counterexample, or raise Rejected."""
    require_in_domain(claim, witness)
    covering = {v.value: witness[v.value] for v in claim.variables}
    try:
        if holds(at(claim.show, claim, witness)):
            raise Rejected("the conclusion holds at the witness")
    except Undefined as error:
        return Counterexample(claim, covering, str(error), _SEAL)
    return Counterexample(claim, covering, "", _SEAL)


@within_bounds()
def require_in_domain(claim: Claim, witness: Witness) -> None:
    """Raise Rejected unless the witness gives each variable a value of its sort, and the hypotheses hold."""
    dimensions = set()
    for v in claim.variables:
        given = witness.get(v.value)
        if given is None or isinstance(given, Expr) == (v.op == "vec"):
            raise Rejected(f"the witness needs {'a list' if v.op == 'vec' else 'a number'} for {v}")
        entries = [given] if isinstance(given, Expr) else given
        if any(entry.is_formula or entry.variables for entry in entries):
            raise Rejected(f"the value of {v} is not a number")
        numbers = [value(entry) for entry in entries]
        if v.op == "vec":
            dimensions.add(len(numbers))
        if v.op == "int" and not holds(compare(call("floor", numbers[0]), "==", numbers[0])):
            raise Rejected(f"the value of {v} is not an integer")
    if len(dimensions) > 1 or 0 in dimensions:
        raise Rejected("the witness's vectors need one dimension, of at least 1")
    for hypothesis in claim.given:
        if not holds(at(hypothesis, claim, witness)):
            raise Rejected(f"the hypothesis {hypothesis} is false at the witness")


def at(expr: Expr, claim: Claim, witness: Witness) -> Expr:
    """A scalar term or formula of `claim` at the witness, as a closed expression."""
    values = {v: witness[v.value] for v in claim.variables}
    scalars = {v: given for v, given in values.items() if isinstance(given, Expr)}
    vectors = {v: given for v, given in values.items() if not isinstance(given, Expr)}
    return in_coordinates(expr, vectors).substitute(scalars)


def approximate(number: Expr) -> str:
    """A closed, defined term for a reader: exactly if that is short, otherwise to eight digits."""
    if is_infinite(number):
        return str(number)
    if number.rational is not None and bits(number.rational) < 64 and len(str(number.rational)) < 16:
        return str(number.rational)
    for precision in PRECISIONS:
        with ctx.workprec(precision):
            ball = interval.enclose(number, {}).ball
        if ball.rel_accuracy_bits() > 4 * _SHOWN_DIGITS:
            whole = ball.unique_fmpz() if abs(ball) < 10**_SHOWN_DIGITS else None
            is_whole = whole is not None and _equals(number, int(whole))
            return str(whole) if is_whole else f"about {ball.str(_SHOWN_DIGITS, radius=False)}"
    return "0" if _equals(number, 0) else "too large or small to print"


def _equals(number: Expr, whole: int) -> bool:
    with suppress(Rejected):
        return holds(compare(number, "==", whole))
    return False


def witness_to_json(witness: Witness) -> dict[str, str | list[str]]:
    return {name: str(v) if isinstance(v, Expr) else list(map(str, v)) for name, v in witness.items()}


def witness_from_json(data: Any) -> Witness:
    if not isinstance(data, Mapping):
        raise Rejected("the witness is not a table of values")
    try:
        return {name: list(map(parse, v)) if isinstance(v, list) else parse(v) for name, v in data.items()}
    except ClaimError as error:
        raise Rejected(f"the witness cannot be read: {error}") from None
