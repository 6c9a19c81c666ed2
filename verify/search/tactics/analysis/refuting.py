"""Counterexamples to claims of analysis: simple numbers, and formulas for sequences and functions.

Floats propose them. The kernel asks for a proof that the conclusion fails at one.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import islice, product
from typing import Any

import numpy as np

from verify.claims import Claim, Expr, parse
from verify.claims.expr import call, term, variable
from verify.kernel import Counterexample, Rejected, Witness, refute
from verify.kernel.models.reading import key

from ...counterexamples.floats import TINY
from ...models.obligations import Obligations
from ...models.search import EFFORTS
from .numeric import Numbers
from .work import mentions_analysis

_SIMPLEST = "1 2 1/2 0 3 -1 1/4 3/4 5 -1/2 3/2 1/10 10 9/10 -2 4 1/3 20 -5 1/100"
_NUMBERS = list(map(Fraction, _SIMPLEST.split()))
_SEQUENCES = """1; 0; 1/(t + 2); 1/(t + 2)**2; 1/2**t; 1 + 1/(t + 1); -1; 1/2; t; (-1)**t; 1/(t + 1);
    1 - 1/(t + 2); (-1)**t/(t + 1); 1/sqrt(t + 1); -1/2**t; 2; t + 1; -1/(t + 1); piecewise((1, t <= 1), 0);
    1/((t + 2)*log(t + 2))"""
_FUNCTIONS = """t; -t; 1; t**2; 0; t**2/2; -1; exp(-t); exp(t); -t**2; 1 - t; abs(t); 2*t; t**3; 1/(1 + t**2);
    exp(-abs(t)); t**2 - t"""
#: For each effort: points for the numbers, choices of formulas, and witnesses that the kernel may reject.
_EFFORTS = ((24, 4, 1), (120, 150, 2), (400, 1200, 4))
_DRAWS = 3000


@cache
def _formulas(is_sequence: bool) -> list[Expr]:
    return [
        call("fun", parse(text), variable("t"))
        for text in (_SEQUENCES if is_sequence else _FUNCTIONS).split(";")
    ]


def counterexample(claim: Claim, effort: int, seed: int) -> Counterexample | None:
    if not any(map(mentions_analysis, claim.formulas)) or not all(map(_can_take, claim.variables)):
        return None
    prover = Obligations(EFFORTS[effort].seconds / 2)
    with suppress(Rejected), np.errstate(all="ignore"):
        for witness in islice(_suspects(claim, effort, seed), _EFFORTS[effort][2]):
            with suppress(Rejected):
                return refute(claim, witness, prover)
    return None


def is_enough(claim: Claim) -> bool:
    """Whether finite models have nothing to add: only numbers are unknown, and functions under integrals."""
    unknown = [v for v in claim.variables if not v.is_scalar or v.is_random]
    are_plain = all("integral" in claim.ops and _can_take(v) and not v.sort.spaces for v in unknown)
    return are_plain and any(map(mentions_analysis, claim.formulas))


def _can_take(v: Expr) -> bool:
    parts = v.sort.parts or (v.sort,)
    return not v.is_random and all(part.is_scalar or part.kind == "vector" for part in parts)


def _suspects(claim: Claim, effort: int, seed: int) -> Iterator[Witness]:
    count, choices, _ = _EFFORTS[effort]
    maps = [v for v in claim.variables if v.sort.kind == "map"]
    given = [(h, [v for v in maps if v in h.variables]) for h in claim.hypotheses]
    plain = [h for h, own in given if not own and not mentions_analysis(h)]
    numbers, definitions = _points(claim, plain, max(count // (1 + 2 * len(maps)), 12), seed + effort)
    size = len(next(iter(numbers.values()), [0]))

    def meets(formulas: list[Expr], chosen: dict[Expr, Expr]) -> Any:
        met = np.ones(size, bool)
        for formula in (formula for formula in formulas if met.any()):
            slack, error = _estimate(formula, numbers | chosen, size)
            met &= slack >= -error
        return met

    own = {v: [h for h, used in given if used == [v]] for v in maps}
    options = [
        [
            f
            for f in _formulas(v.sort.parts[0].kind == "integer")[: 4 + 20 * effort]
            if meets(own[v], {v: f}).any()
        ]
        for v in maps
    ]
    ranks = sorted(islice(product(*(range(len(o)) for o in options)), 100_000), key=sum)
    for rank in ranks[:choices] if size else ():
        chosen = {v: formulas[n] for v, formulas, n in zip(maps, options, rank, strict=True)}
        slack, error = _estimate(claim.show, numbers | chosen, size)
        if (fails := (slack < -error - 1e-7) | ((slack == -TINY) & (error == 0))).any():
            for n in np.flatnonzero(fails & meets([h for h, _ in given if h not in plain], chosen))[:2]:
                exact = {v: term(Fraction(x[n]).limit_denominator(100)) for v, x in numbers.items()}
                exact |= {v: value.substitute(exact) for v, value in definitions.items()}
                yield {key(v): _data(v, (exact | chosen)[v]) for v in claim.variables}


def _estimate(formula: Expr, values: dict[Expr, Any], size: int) -> tuple[Any, Any]:
    """Its slack, and a generous bound on the error in that."""
    fine = Numbers(values, (size,), True).full(formula)
    is_exact = not mentions_analysis(formula) and "grad" not in formula.ops
    return fine, 0 if is_exact else 3 * abs(fine - Numbers(values, (size,), False).full(formula))


def _points(
    claim: Claim, given: list[Expr], count: int, seed: int
) -> tuple[dict[Expr, Any], dict[Expr, Expr]]:
    """Values that meet these hypotheses, the simplest first; and the variables that equations define."""
    rng, free = np.random.default_rng(seed), [v for v in claim.variables if v.sort.kind != "map"]
    definitions: dict[Expr, Expr] = {}
    for x, value in (pair for h in given if h.op == "==" for pair in (h.args, h.args[::-1])):
        used = {v for known in definitions.values() for v in known.variables}
        if (
            x.op == "var"
            and x not in (*value.variables, *used)
            and {*value.variables}.isdisjoint(definitions)
        ):
            definitions[x] = value
    ranks = np.minimum(rng.geometric(0.16, (len(free), _DRAWS)) - 1, len(_NUMBERS) - 1)
    ranks = np.unique(ranks, axis=1) if free else np.zeros((0, 1), int)
    ranks = ranks[:, np.argsort(ranks.sum(axis=0), kind="stable")]
    values = dict(zip(free, np.array(_NUMBERS, float)[ranks], strict=True))
    numbers = Numbers(values, ranks.shape[1:], True)
    values |= {x: numbers.full(value) for x, value in definitions.items()}
    met = np.ones(ranks.shape[1], bool)
    for test in (
        *(numbers.full(h) >= 0 for h in given),
        *(values[v] % 1 == 0 for v in free if v.op == "int"),
    ):
        met &= test
    kept = np.flatnonzero(met)
    kept = np.concatenate([kept[: count // 2], rng.permutation(kept[count // 2 :])[: count // 2]])
    if not kept.size:
        raise Rejected("no simple numbers meet the hypotheses")
    return {v: x[kept] for v, x in values.items()}, definitions


def _data(v: Expr, value: Expr) -> Any:
    """As a witness has it, in one dimension."""
    if v.sort.kind != "map":
        return [value] if v.is_vector else value
    (body, t), (argument, result) = value.args, v.sort.parts
    return {
        "at" if argument.kind == "integer" else "of": [t] if argument.spaces else t,
        "is": [body] if result.spaces else body,
    }
