"""Decide a claim with constants: find values that make it true, or a family that defeats them all."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, product
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import add, all_of, call, term
from verify.kernel import Rejected, Theorem, Witness, families
from verify.kernel.evaluation import holds

from .decide import Decision

#: Loose values first, since they are the easiest to prove.
_VALUES = (
    10_000,
    Fraction(1, 10_000),
    10,
    Fraction(1, 10),
    1,
    2,
    Fraction(1, 2),
    10**12,
    Fraction(1, 10**12),
)
_MAX_TRIED, _MAX_MODELS = 30, 4
#: Decides a claim, which is the statement's at these values of the constants or else an obligation; briefly.
Decide = Callable[[Claim, dict[Expr, Expr] | None, bool], Decision]


class Family(NamedTuple):
    witness: Witness
    theorems: list[Theorem]


def settle_constants(
    claim: Claim, constants: Sequence[Expr], allowed: tuple[Expr, ...], decide: Decide
) -> tuple[dict[Expr, Expr], Decision] | Family:
    """Values with the decision at them, which is never a counterexample; or a family."""
    if not claim.is_elementary:
        from .models.growing import families as growing_models

        for witness in islice(growing_models(claim, constants), _MAX_MODELS):
            if family := _confirmed(claim, constants, allowed, witness, decide):
                return family
    open_, witnesses = [], []
    for values in islice(_choices(constants, allowed), _MAX_TRIED):
        decision = decide(claim.substitute(values), values, True)
        if decision.theorem:
            return values, decision
        if decision.counterexample:
            witnesses.append(decision.counterexample.witness)
        elif not decision.message:
            open_.append(values)
            break
    candidates = (found for witness in witnesses[:2] for found in _growing(claim, constants, witness))
    for witness in candidates:
        if family := _confirmed(claim, constants, allowed, witness, decide):
            return family
    for values in open_:
        if not (decision := decide(claim.substitute(values), values, False)).counterexample:
            return values, decision
    return {}, Decision(
        message="No values that were tried for the constants make it true, and no family defeats them all."
    )


def _choices(constants: Sequence[Expr], allowed: tuple[Expr, ...]) -> Iterator[dict[Expr, Expr]]:
    for count in range(1, len(_VALUES) + 1):
        for numbers in product(_VALUES[:count], repeat=len(constants)):
            values = dict(zip(constants, map(term, numbers), strict=True))
            whole = all(value.is_integer or c.op != "int" for c, value in values.items())
            with suppress(Rejected):
                if _VALUES[count - 1] in numbers and whole and holds(all_of(allowed).substitute(values)):
                    yield values


def _growing(claim: Claim, constants: Sequence[Expr], witness: Witness) -> Iterator[Witness]:
    """The witness as it is, and with one number in it running off to 0 or to infinity with the constants."""
    yield witness
    size = add([*constants, *(1 / c for c in constants[1:])])
    for large in (
        size + 2,
        (size + 2) ** 4,
        call("exp", size + 2),
        call("exp", (size + 2) ** 2),
        1 / size + 2,
    ):
        for v in (v for v in claim.variables if v.op in ("var", "int") and v not in constants):
            options = [call("ceil", large)] if v.op == "int" else [large, 1 / large, 1 - 1 / large]
            yield from ({**witness, v.value: value} for value in options)


def _confirmed(
    claim: Claim, constants: Sequence[Expr], allowed: tuple[Expr, ...], witness: Witness, decide: Decide
) -> Family | None:
    theorems = []
    with suppress(Rejected):
        for obligation in families.obligations(claim, constants, allowed, witness):
            if not (theorem := decide(obligation, None, True).theorem):
                return None
            theorems.append(theorem)
        return Family(witness, theorems)
    return None
