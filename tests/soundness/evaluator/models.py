"""Random values for a claim's names, and the probability spaces that they live on."""

import copy
import math
import re
from fractions import Fraction
from itertools import product
from typing import Any, NamedTuple

from mpmath import mp

from . import linear
from .linear import add, entries, shaped, times
from .oracle import Unsure
from .shapes import HALF, NUMBERS, ONE, ZERO, Box, Function, HalfSpace, Ridge

#: Sequences in `n`, for claims that speak of all their entries.
_TAILS = ["{c}", "{c} + {b}*(1/2)**n", "{b}*(2/3)**n", "{c} + {b}/(abs(n) + 1)", "{b}/(n**2 + 1)"]
_TAILS += ["{c} + {b}*n", "{c} + {b}*n", "2 - n", "{b}*(-1)**n", "1 + {b}*n**2", "{b}*(-1)**n/(abs(n) + 1)"]
#: Random variables on a continuum of outcomes `n`.
_VARIABLES = ["{c}", "{c} + {b}*n", "{b}*n**2", "{b}*sqrt(abs(n))", "{b}/(1 + n**2)", "abs(n)"]


class Term(NamedTuple):
    """A formula that the evaluator works out when it is read, as text or as a tree."""

    text: Any
    names: dict


class Varying(NamedTuple):
    """A random value. `at` takes an outcome."""

    at: Any
    law: tuple = ()


class Finite(NamedTuple):
    """Outcomes 0, 1, ... with weights. `news` gives, for some times, a label to each outcome."""

    weights: list
    news: dict

    @property
    def outcomes(self):
        return range(len(self.weights))

    def history(self, outcome, time):
        return [labels[outcome] for when, labels in self.news.items() if when <= time]


class Continuum(NamedTuple):
    """Real outcomes `n` with a density. Nothing is known before time 1, and all from then on."""

    density: str
    low: Any
    high: Any
    #: A sample, for what must hold almost surely.
    outcomes: list

    def history(self, outcome, time):
        return [outcome] * (time >= 1)


LAWS = {
    "normal": Continuum(
        "exp(-n**2/2)/sqrt(2*pi)", -mp.inf, mp.inf, [Fraction(k, 7) for k in (1, -3, 9, -20, 999, -999)]
    ),
    "uniform": Continuum("1", ZERO, ONE, [Fraction(k, 1009) for k in (500, 1, 300, 800, 1008)]),
    #: n has no mean, and sqrt(n) has no variance.
    "heavy": Continuum("1/n**2", ONE, mp.inf, [Fraction(k, 1009) for k in (1010, 2000, 9000, 10**7, 10**15)]),
}


class Model:
    """`cells` maps a name and its indices to a value. One that is missing is drawn when it is first read."""

    def __init__(self, table, rng, space=None):
        self.table, self.rng, self.cells = table, rng, {}
        self._given = " ; ".join(table["given"])
        self.is_endless = bool(re.search(r"\boo\b", f"{self._given} {table['show']} {table.get('let')}"))
        self.dimension = rng.choice([1, 2, 2, 2, 3])
        self.shapes = {name: re.findall(r"\w+", str(text)) for name, text in table.get("shapes", {}).items()}
        for size in (size for sizes in self.shapes.values() for size in sizes):
            self.cells[size,] = Fraction(int(size) if size.isdecimal() else rng.randint(1, 3))
        if table.get("dimension"):
            self.cells[table["dimension"],] = Fraction(self.dimension)
        self._start, bias = (
            rng.choice([0, 1, 1, 2]),
            rng.choice([HALF, HALF, Fraction(1, 4), Fraction(1, 10)]),
        )
        self._tosses = list(product((0, 1), repeat=rng.choice([1, 2, 2, 3]) if table.get("random") else 0))
        weights = [math.prod((bias if coin else 1 - bias for coin in row), start=ONE) for row in self._tosses]
        news = dict(enumerate(zip(*self._tosses, strict=True), self._start))
        named = [law for name, law in LAWS.items() if f"{name}(" in self._given]
        self.space = space or (named[0] if named else Finite(weights, news))

    def __repr__(self):
        def shown(x):
            if isinstance(x, Varying):
                return [shown(x.at(outcome)) for outcome in self.space.outcomes]
            return vars(x) if isinstance(x, Ridge) else x

        text = f"{ {key: shown(x) for key, x in self.cells.items()} } on {self.space}"
        return re.sub(r"Fraction\((-?\d+), (\d+)\)", lambda m: m[1] + f"/{m[2]}" * (m[2] != "1"), text)

    def extended(self, table):
        """A copy for another table with the same declarations."""
        other = copy.copy(self)
        other.table, other.cells = table, dict(self.cells)
        return other

    def has(self, key, name):
        return name in self.table.get(key, ())

    def read(self, name, indices):
        if indices and self.is_endless and not self.has("functions", name):
            return self._entry(self._cell((name, "formula"), lambda: self._formula(name)), add(*indices))
        return self._cell((name, *indices), lambda: self.drawn(name, indices))

    def _cell(self, key, draw):
        if key not in self.cells:
            self.cells[key] = draw()
        return self.cells[key]

    def _entry(self, formula, n):
        if isinstance(formula, Varying):
            return Varying(lambda outcome: self._entry(formula.at(outcome), n))
        return shaped(formula, (Term(text, {"n": n}) for text in entries(formula)))

    def _texts(self, name, templates):
        def text():
            b, c = (f"({self.rng.choice(NUMBERS)})" for _ in "bc")
            found = self.rng.choice(templates).format(b=b, c=c)
            return f"floor({found})" if self.has("integers", name) else found

        return shaped(self.zero(name), iter(text, None))

    def _formula(self, name):
        if self.has("random", name):
            if isinstance(self.space, Continuum):
                raise Unsure
            return Varying([self._texts(name, _TAILS) for _ in self.space.outcomes].__getitem__)
        return self._texts(name, _TAILS)

    def zero(self, name):
        """Of the sort of a name's values."""
        rank = 2 if self.has("matrices", name) else int(self.has("vectors", name) or self.has("sets", name))
        value = ZERO
        sizes = [int(self.cells[size,]) for size in self.shapes.get(name, ())] or [
            self.dimension for _ in range(rank)
        ]
        for size in reversed(sizes):
            value = [value] * size
        return value

    def drawn(self, name, indices=()):
        if not self.has("random", name):
            return self.value(name)
        if isinstance(self.space, Continuum):
            if self.has("functions", name):
                raise Unsure
            formula = self._texts(name, _VARIABLES)
            return Varying(lambda outcome: self._entry(formula, outcome))
        coins = self._coins(indices)
        keys = [tuple(row[coin] for coin in coins) for row in self._tosses]
        values = {key: self.value(name) for key in dict.fromkeys(keys)}
        if f"iid({name}" in self._given:
            values = self._cell((name, "law"), lambda: {(side,): self.value(name) for side in (0, 1)})
        return Varying([values.get(key, values.get((0,))) for key in keys].__getitem__)

    def _coins(self, indices):
        """Those that a random value depends on. They overlap, unless the hypotheses ask otherwise."""
        rng, count = self.rng, len(self._tosses[0])
        if re.search(r"independent\(|iid\(", self._given):
            taken = sum(isinstance(value, Varying) for value in self.cells.values())
            return [taken] if taken < count else rng.choice([[], [rng.randrange(count)]])
        if re.search(r"known\(|expect_at\(", self._given):
            seen = (
                int(indices[-1]) - self._start + rng.choice([1, 1, 2]) if indices else rng.randint(0, count)
            )
            return range(max(0, min(count, seen)))
        return [coin for coin in range(count) if rng.random() < 0.75]

    def value(self, name):
        """A fixed value of the name's sort."""
        rng, zero = self.rng, self.zero(name)
        if self.has("functions", name):
            parts = [Ridge(rng, self._given) for _ in entries(zero)]
            if self.has("integers", name):
                raise Unsure
            if not isinstance(zero, list):
                return parts[0]
            return Function(lambda _, *args: shaped(zero, (part.at(_, *args) for part in parts)))
        if self.has("integers", name):
            return Fraction(rng.choice([0, 1, 1, 2, 2, 3, 3, 4, -1, -2]))
        if f"bernoulli({name}" in self._given:
            return Fraction(rng.randrange(2))
        if self.has("sets", name):
            corner, other = self.numbers(zero), self.numbers(zero)
            box = Box(corner, add(corner, list(map(abs, other))))
            return HalfSpace(corner, other[0]) if any(corner) and rng.random() < 0.4 else box
        return self._matrix(name, zero) if linear.is_matrix(zero) else self.numbers(zero)

    def numbers(self, like):
        return shaped(like, iter(lambda: self.rng.choice(NUMBERS), None))

    def _matrix(self, name, zero):
        """General, singular, nilpotent, symmetric, definite, diagonal, or commuting with an earlier one."""
        rng, a, size = self.rng, self.numbers(zero), len(zero)
        thin = linear.outer(self.numbers([0] * size), a[0])
        if size != len(a[0]):
            return rng.choice([a, a, thin])
        gram, one = linear.product(a, linear.transpose(a)), linear.diagonal([ONE] * size)
        earlier = [x for x in self.cells.values() if linear.is_matrix(x) and len(x) == len(x[0]) == size]
        earlier = [x for x in earlier if isinstance(x[0][0], Fraction)]
        commuting = [add(times(a[0][0], x), linear.product(x, x), one) for x in earlier[-1:]]
        positive = [gram, add(gram, one), linear.outer(a[0], a[0]), linear.diagonal(list(map(abs, a[0])))]
        symmetric = [add(a, linear.transpose(a)), linear.diagonal(a[0]), times(a[0][0], one)]
        upper = [[x if j > i else ZERO for j, x in enumerate(row)] for i, row in enumerate(a)]
        if re.search(rf"ps?d\({name}\b", self._given):
            return rng.choice(positive + commuting)
        if re.search(rf"symmetric\({name}\b", self._given):
            return rng.choice(symmetric * 2 + positive + commuting)
        return rng.choice(
            [a, a, a, thin, thin, upper, add(upper, one), *positive[:2], symmetric[0], *commuting]
        )
