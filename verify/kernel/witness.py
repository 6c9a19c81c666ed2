"""Check a point against a claim: the only source of refutations."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import InitVar, dataclass
from typing import Any

from flint import ctx

from verify.claims import Claim, ClaimError, Expr, parse
from verify.claims.expr import (
    FALSE,
    RELATIONS,
    TRUE,
    all_of,
    bits,
    call,
    compare,
    conjuncts,
    is_infinite,
    negate,
    term,
    variables_of,
)
from verify.claims.reading.plain import parse_stored
from verify.claims.vectors import in_coordinates

from . import interval
from .errors import Rejected, Undefined, within_bounds
from .evaluation import extended_value, holds, value
from .field import PRECISIONS, closed_signs
from .models.arrays import entries
from .models.choices import with_choices
from .models.failing import failing_part
from .models.grounding import Grounding
from .models.reading import NEWS, SOURCES, WEIGHTS, key, last_entry, model, size_keys, terms_in
from .models.recurrences import cut_short, recurrences
from .proof import Theorem
from .signs import POSITIVE

#: A closed term for each variable's name, or a sequence of them for a vector. The values of other sorts are
#: lists and tables of terms, which `models.reading` reads.
Witness = Mapping[str, Any]
Prove = Callable[[Claim], Theorem | None]

#: With this key, what evaluation leaves of the conclusion is to be proved undefined, and not false.
NO_VALUE = "the conclusion has no value"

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
    #: Of what evaluation could not settle, in the order in which they were asked for.
    theorems: tuple[Theorem, ...] = ()
    #: What it rests on outside the kernel, with what those theorems rest on.
    trusts: frozenset[str] = frozenset()

    def __post_init__(self, seal: object) -> None:
        if seal is not _SEAL:
            raise Rejected("only the kernel makes counterexamples")

    def reason(self) -> str:
        """Why the conclusion fails, with both sides of each false comparison evaluated."""
        if self.undefined:
            return self.undefined
        if self.claim.is_elementary:
            return "; ".join(filter(None, map(self._describe, conjuncts(self.claim.show))))
        claim = as_witnessed(self.claim, self.witness)
        with suppress(Rejected):
            part, where, sides = failing_part(model(claim, self.witness), claim.show)
            text = f"{part} is false{where}"
            is_shown = sides and all(Claim((), x).is_elementary and not x.variables for x in entries(sides))
            return f"{text}: {_sides(*sides)}" if is_shown else text
        return f"{self.claim.show} is false"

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


def _shown(value: Any) -> str:
    return approximate(value) if isinstance(value, Expr) else f"({', '.join(map(_shown, value))})"


def _sides(left: Any, right: Any) -> str:
    text = f"the left side is {_shown(left)} and the right side is {_shown(right)}"
    if not isinstance(left, Expr):
        return text
    margin = call("abs", left) - call("abs", left - right) * 10 ** (_SHOWN_DIGITS - 1)
    alike = "about" in text and closed_signs(margin, PRECISIONS[:1]) == POSITIVE
    return f"{text} (left minus right is {approximate(left - right)})" if alike else text


@within_bounds()
def refute(claim: Claim, witness: Witness, prove: Prove | None = None) -> Counterexample:
    """Confirm that `witness` is a counterexample, or raise Rejected.

    `prove` is asked, always in the same order, for each claim that evaluation leaves open.
    """
    if not claim.is_elementary:
        return _refute_in_a_model(claim, witness, prove)
    require_in_domain(claim, witness)
    covering = {v.value: witness[v.value] for v in claim.variables}
    try:
        if holds(at(claim.show, claim, witness)):
            raise Rejected("the conclusion holds at the witness")
    except Undefined as error:
        return Counterexample(claim, covering, str(error), _SEAL)
    return Counterexample(claim, covering, "", _SEAL)


def as_witnessed(claim: Claim, witness: Witness) -> Claim:
    """A claim whose counterexamples are this one's, given the witness's choices and finite tables."""
    chosen = with_choices(claim)
    claim = chosen if all(key(v) in witness or v in claim.variables for v in chosen.variables) else claim
    tables = {x: last_entry(witness.get(key(x))) for x in recurrences(claim)}
    if last := {x: term(index) for x, index in tables.items() if index is not None}:
        shorter, conditions = cut_short(claim, last)
        return shorter.assuming(*conditions)
    return claim


def _refute_in_a_model(claim: Claim, witness: Witness, prove: Prove | None) -> Counterexample:
    chosen = as_witnessed(claim, witness)
    grounding = model(chosen, witness)
    undefined = require_failure(grounding, chosen, NO_VALUE in witness)
    theorems = _theorems(grounding, prove)
    names = (*size_keys(chosen).values(), *map(key, chosen.variables), WEIGHTS, NEWS, SOURCES, NO_VALUE)
    given = {name.strip("{}"): data for name, data in witness.items()}
    trusts = frozenset(grounding.trusts).union(*(theorem.trusts for theorem in theorems))
    return Counterexample(
        claim, {n: given[n] for n in names if n in given}, undefined, _SEAL, theorems, trusts
    )


def require_failure(grounding: Grounding, claim: Claim, is_undefined: bool = False) -> str:
    """Require that the hypotheses hold and the conclusion does not. Returns what is undefined, or ""."""
    _require_hypotheses(grounding, claim)
    try:
        parts = conjuncts(grounding.of(claim.show))
    except Undefined as error:
        return str(error)
    if parts == [TRUE]:
        raise Rejected("the conclusion holds at the witness")
    if is_undefined:
        grounding.require(call("not", call("defined", all_of(parts))))
        return f"{claim.show} is undefined"
    if FALSE not in parts:
        grounding.require(negate(all_of(parts)))
    return ""


def _require_hypotheses(grounding: Grounding, claim: Claim) -> None:
    for hypothesis in claim.given:
        if (formula := grounding.of(hypothesis)) == FALSE:
            raise Rejected(f"the hypothesis {hypothesis} is false at the witness")
        grounding.require(formula)


def _theorems(grounding: Grounding, prove: Prove | None) -> tuple[Theorem, ...]:
    found = []
    for obligation in grounding.obligations:
        theorem = prove(obligation) if prove else None
        if not isinstance(theorem, Theorem) or theorem.claim != obligation:
            raise Rejected(f"the witness needs a proof of {obligation!s:.300}")
        found.append(theorem)
    return tuple(found)


@within_bounds()
def require_in_domain(claim: Claim, witness: Witness, prove: Prove | None = None) -> None:
    """Raise Rejected unless the witness gives each variable a value of its sort, and the hypotheses hold."""
    if not claim.is_elementary:
        chosen = as_witnessed(claim, witness)
        _require_hypotheses(grounding := model(chosen, witness), chosen)
        _theorems(grounding, prove)
        return
    dimensions = set()
    for v in claim.variables:
        given = witness.get(v.value)
        if given is None or not isinstance(given, list | tuple if v.op == "vec" else Expr):
            raise Rejected(f"the witness needs {'a list' if v.op == 'vec' else 'a number'} for {v}")
        numbers = [given] if isinstance(given, Expr) else given
        if any(not isinstance(x, Expr) or x.is_formula or x.variables for x in numbers):
            raise Rejected(f"the value of {v} is not a number")
        numbers = list(map(value, numbers))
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
    """A scalar term or formula of `claim` at the witness, in no variables but those of its values."""
    if not claim.is_elementary:
        grounding = model(claim, witness, variables_of(terms_in(witness)))
        grounding.obligations.clear()  # as for numbers, the values are the caller's concern
        result: Expr = grounding.of(expr)
        if grounding.obligations or grounding.trusts:
            raise Rejected(f"{expr!s:.200} cannot be written out at the witness")
        return result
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


def _mapped(function: Callable[[Any], Any], data: Any) -> Any:
    if isinstance(data, Mapping):
        return {name: _mapped(function, part) for name, part in data.items()}
    return [_mapped(function, part) for part in data] if isinstance(data, list | tuple) else function(data)


def witness_to_json(witness: Witness) -> dict[str, Any]:
    """The same lists and tables, with each term as text."""
    return {name.strip("{}"): _mapped(str, data) for name, data in witness.items()}


def witness_from_json(data: Any, constants: Sequence[Expr] = ()) -> Witness:
    if not isinstance(data, Mapping):
        raise Rejected("the witness is not a table of values")
    try:
        return dict(_mapped(lambda text: parse_stored(text, constants) if constants else parse(text), data))
    except ClaimError as error:
        raise Rejected(f"the witness cannot be read: {error}") from None
