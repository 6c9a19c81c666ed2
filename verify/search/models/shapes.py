"""The lengths, sizes and families that are tried for a claim, small ones first."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain, count
from random import Random
from typing import NamedTuple

from verify.claims import Claim, Expr
from verify.claims.expr import conjuncts, is_infinite, term, variables_of
from verify.claims.operators import ELEMENTARY
from verify.claims.sorts import Sort
from verify.kernel import Rejected
from verify.kernel.evaluation import holds
from verify.kernel.models.reading import size_keys

_MAX_LENGTH, _MAX_ORDER, _TRIES = 300, 6, 30
#: The variant in which functions are ridges or are clipped, and sets are half-spaces.
UNUSUAL = 4
_EIGENVALUES = frozenset({"eigmin", "eigmax", "opnorm"})
_MINORS = frozenset({"det", "inv", "psd", "pd", "matrix<", "matrix<=", "matrix>", "matrix>="})


class Shape(NamedTuple):
    integers: Mapping[Expr, int]
    sizes: Mapping[str, int]
    length: int
    #: Which family the functions come from, and how many outcomes there are: 0 is the simplest.
    variant: int
    #: For every other choice. With 0, each is the most usual one.
    seed: int
    #: The sequences of which infinitely many entries are read.
    endless: frozenset[str]
    #: Whether random names are formulas in sources with named laws, and not tables of outcomes.
    has_sources: bool
    is_diagonal: bool


class Outline:
    """What of a claim a shape has to fix."""

    def __init__(self, claim: Claim) -> None:
        nodes = list(dict.fromkeys(node for part in claim.formulas for node in part.walk()))
        ends = variables_of(a for n in nodes if n.is_binder and n.args[1].op == "int" for a in n.args[2:])
        places = (
            a for n in nodes if n.op in ("index", "entry", "matpow", "expect_at", "known") for a in n.args[1:]
        )
        structural = {*ends, *variables_of(places)}
        self.integers = [v for v in claim.variables if v.op == "int" and v in structural]
        self.lengths = [v for v in self.integers if v in ends] or self.integers
        self.spaces = list(size_keys(claim))
        self.counts_coordinates = "dim" in claim.ops or not claim.ops.isdisjoint(("norm1", "norminf"))
        self._largest_full = 2 if "matsqrt" in claim.ops else 3 if claim.ops & (_MINORS | _EIGENVALUES) else 4
        has_matrices = any(node.sort.kind == "matrix" for node in nodes)
        self._largest = _MAX_ORDER if has_matrices else _MAX_LENGTH
        self.has_functions = any(_is_function(v.sort) for v in claim.variables)
        self._has_sets = any(v.sort.kind == "set" for v in claim.variables)
        self.is_random = "random" in claim.ops
        self._has_laws = any(node.op in ("normal", "uniform") for part in claim.given for node in part.walk())
        self._is_a_product = not claim.ops.isdisjoint(("iid", "independent_over", "expect_at", "subgaussian"))
        self.endless = frozenset(
            str(v.value)
            for binder in filter(_is_endless, nodes)
            for node in binder.args[0].walk()
            if node.op == "index" and binder.args[1] in node.args[-1].variables
            for v in node.args[0].variables
        )
        parts = (part for formula in claim.given for part in conjuncts(formula))
        self._tests = [
            p for p in parts if {*p.variables} <= {*self.integers} and p.ops <= ELEMENTARY | {"dim"}
        ]
        numbers = (n.rational for test in self._tests for n in test.walk() if n.op == "num")
        self._least = max((int(n) for n in numbers if n and 3 < n <= _MAX_LENGTH), default=0)

    def shape(self, length: int, dimension: int, variant: int, seed: int) -> Shape | None:
        """One whose integers meet the hypotheses about them, with none far above `length`."""
        rng = Random(seed * 1009 + length)
        for attempt in range(_TRIES if self._tests else 1):
            top = length + (attempt // 10 if attempt % 2 else self._least * (attempt > 1))
            is_usual = not (seed or attempt > 2)
            sizes = {
                s: dimension if is_usual or s == self.spaces[0] else rng.randint(1, dimension + 1)
                for s in self.spaces
            }
            sizes = {space: min(size, self._largest) for space, size in sizes.items()}
            longest = rng.choice(self.lengths or [None])
            integers = {
                v: top
                if v == longest or (is_usual and v in self.lengths)
                else min(top, 1)
                if is_usual
                else rng.choice([1, 2, 2, top, rng.randint(0, top + 1)])
                for v in self.integers
            }
            if all(_holds(test, integers, sizes) for test in self._tests):
                top = max([top, *integers.values()])
                has_sources = self._has_laws or (self._is_a_product and (top > 5 or variant == 3))
                is_diagonal = max(sizes.values(), default=1) > self._largest_full
                return Shape(integers, sizes, top, variant, seed, self.endless, has_sources, is_diagonal)
        return None

    def shapes(self, plan: Sequence[tuple[int, int, int]], seed: int, usual_first: bool) -> Iterator[Shape]:
        """For each length, dimension and variant that makes a difference; then again with other choices."""
        seen: list[Shape] = []
        for turn in chain([0] * usual_first, count(seed + 1)):
            before = len(seen)
            for length, dimension, variant in plan:
                if self.counts_coordinates and not self.lengths:
                    dimension = max(dimension, length)
                varies = self._has_sets if variant == UNUSUAL else self.is_random or bool(self.endless)
                variant *= self.has_functions or varies
                shape = self.shape(length if self.integers or self.endless else 2, dimension, variant, turn)
                if shape and shape not in seen:
                    seen.append(shape)
                    yield shape
            if len(seen) == before:
                return


def _is_endless(node: Expr) -> bool:
    return (
        node.is_binder
        and node.args[1].op == "int"
        and (node.op in ("forall", "exists", "sup", "inf") or any(map(is_infinite, node.args)))
    )


def _is_function(sort: Sort) -> bool:
    parts = sort.parts
    return bool(parts) and (parts[0].kind != "integer" or _is_function(parts[1]))


def _holds(test: Expr, integers: Mapping[Expr, int], sizes: Mapping[str, int]) -> bool:
    for node in (node for node in test.walk() if node.op == "dim"):
        test = test.replace(node, term(sizes[node.value]))
    with suppress(Rejected):
        return holds(test.substitute({v: term(n) for v, n in integers.items()}))
    return False
