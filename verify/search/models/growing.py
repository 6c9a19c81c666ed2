"""Witnesses that are written in a claim's constants, and that seem to fail it whatever those are."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any

import numpy as np

from verify.claims import Claim, Expr
from verify.claims.expr import ZERO, add, call, term, variable
from verify.kernel import Rejected, Witness, refute
from verify.kernel.errors import within_bounds
from verify.kernel.models.arrays import entries
from verify.kernel.models.choices import with_choices

from .problem import Problem
from .search import counterexample, written
from .shapes import Outline
from .sketch import filled_in
from .walking import Walk, is_false

_PLAN = ((1, 1, 0), (2, 1, 0), (2, 2, 0), (2, 1, 1), (2, 1, 2))
#: The values of a constant at which floats test a family; and how many families they test in each shape.
_PROBES, _STEEP_PROBES, _DRAWS = (0.01, 1.0, 30.0, 1000.0), (0.1, 1.0, 4.0, 12.0), 3000
_POWERS = (0, 0, 0, 0, 0, 1, 1, -1, -1, 2, -2, -3)
_T = variable("t")


def families(claim: Claim, constants: Sequence[Expr]) -> Iterator[Witness]:
    outline = Outline(chosen := with_choices(claim))
    for shape in islice(outline.shapes(_PLAN, 0, usual_first=True), len(_PLAN)):
        found = None
        with suppress(Rejected), within_bounds(), np.errstate(all="ignore"):
            problem = Problem(written(chosen, shape), constants)
            found = _by_scaling(problem, constants, False)
            if not found and not claim.ops.isdisjoint(("log", "integral")):
                found = _by_scaling(problem, constants, True)
        yield from [found] if found else []
    if outline.lengths:
        yield from _by_lengthening(claim, constants, outline.lengths)


def _size(constants: Sequence[Expr]) -> Expr:
    return add([*constants, *(1 / c for c in constants[1:]), term(2)])


def _by_scaling(problem: Problem, constants: Sequence[Expr], is_steep: bool) -> Witness | None:
    """Each free unknown is a simple number times a power of the size or of its exp, or lies on a bound."""
    rng = np.random.default_rng(0)
    base = Walk(problem, rng).simple_draws(_DRAWS)
    powers = rng.choice(_POWERS, base.shape) * (np.isfinite(base) & (base != 0))
    works, rows = np.ones(_DRAWS, bool), list(problem.pinned)
    powers[rows] = 0
    probes = _STEEP_PROBES if is_steep else _PROBES
    scale = call("exp", _size(constants)) if is_steep else _size(constants)
    for probe in probes:
        size = len(constants) * probe + (len(constants) - 1) / probe + 2
        wishes = base * (np.exp(size) if is_steep else size) ** powers
        wishes[rows] = probe
        batch = problem.batch(wishes)
        works &= is_false(batch, np.inf) & (batch.values[rows] == probe).all(axis=0)
        works &= (np.isinf(batch.wishes) | (batch.values == wishes) | (powers == 0)).all(axis=0)
        if probe == probes[0]:
            first = batch.wishes
    works &= ((batch.wishes == first) | (powers != 0) | (wishes == probe)).all(axis=0)
    if not works.any():
        return None
    best = np.where(works, abs(powers).sum(axis=0) + (base != 0).sum(axis=0) / 2, np.inf).argmin()
    scales = {row: int(power) for row, power in enumerate(powers[:, best]) if power}
    formulas = {
        row: term(Fraction(str(base[row, best]))) * scale**power
        for row, power in scales.items()
        if np.isfinite(batch.wishes[row, best])
    }
    witness = problem.witness(wishes[:, best], formulas | problem.pinned)
    return {name: data for name, data in witness.items() if all(name != c.value for c in constants)}


def _by_lengthening(claim: Claim, constants: Sequence[Expr], lengths: Sequence[Expr]) -> Iterator[Witness]:
    """From a short counterexample at small constants, with each table continued by a formula."""
    small, probe = (dict.fromkeys(constants, value) for value in (term(1) / 2, term(3)))

    def fails(witness: Witness) -> bool:
        with suppress(Rejected):
            return bool(refute(claim.substitute(probe), filled_in(witness, probe)))
        return False

    if not (found := counterexample(claim.substitute(small), 0, 0, prove=False)):
        return
    size = _size(constants)
    for trend in (term(1), 1 / _T, 1 / call("sqrt", _T)):
        tables = {name: _continued(data, trend) for name, data in found.witness.items()}
        short, long, longest = (
            tables | {v.value: call("ceil", length) for v in lengths}
            for length in (size, size**3, call("exp", size))
        )
        if fails(long):
            yield from (short, long, longest) if fails(short) else (long, longest)


def _continued(data: Any, trend: Expr) -> Any:
    if not isinstance(data, Mapping) or not data or not all(key.lstrip("-").isdecimal() for key in data):
        return data
    values = [tuple(value) if isinstance(value, list) else value for value in data.values()]
    value = next((value for value in values if {*entries(value)} - {ZERO}), values[0])
    return {"at": _T, "is": _scaled(value, trend)}


def _scaled(data: Any, trend: Expr) -> Any:
    if isinstance(data, Expr):
        return data * trend
    return _continued(data, trend) if isinstance(data, Mapping) else [_scaled(part, trend) for part in data]
