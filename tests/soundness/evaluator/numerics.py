"""Integrals, series, limits and suprema of Python functions on Fractions, for the evaluator.

Each returns a value with an estimate of its error, or raises Undefined or Unsure.
"""

import math
from contextlib import suppress
from fractions import Fraction
from itertools import accumulate, pairwise
from operator import itemgetter

from mpmath import mp, mpf

from .oracle import Undefined, Unsure, real, require

_STEP = 1 / 8
#: The double exponential rule on (0, 1): each node's distance from its end, and its weight.
_NODES = [
    (Fraction(u), _STEP * math.pi * math.cosh(k * _STEP) * u * (1 - u))
    for k in range(33)
    for u in [1 / (1 + math.exp(math.pi * math.sinh(k * _STEP)))]
]


def _growth(masses):
    """From what a function puts in ever further shells: the sign with which it diverges, or 0."""
    first, second, third = masses
    if abs(third) <= abs(second) / 30 <= abs(first) / 900 or abs(third) + abs(second) < 1e-30:
        return 0
    if first * second > 0 < second * third and abs(third) >= 0.999 * abs(second) >= 0.998 * abs(first):
        return int(mp.sign(third))
    raise Unsure


def _piece(f, a, b):
    """At most one end is infinite, and `f` is smooth between the ends."""

    def at(u, from_the_end):
        if b == mp.inf or a == -mp.inf:
            share = u if from_the_end else 1 - u
            distance = (1 - share) / share
            return real(f(a + distance if b == mp.inf else b - distance)) / real(share) ** 2
        return real(f(b - u * (b - a) if from_the_end else a + u * (b - a))) * real(b - a)

    shells = [Fraction(1, 10**k) for k in (7, 14, 21)]
    signs = {_growth([at(u, end) * real(u) for u in shells]) for end in (False, True)} - {0}
    if signs:
        require(len(signs) == 1)
        for u in range(1, 13):
            at(Fraction(u, 13), False)
        return mp.inf * signs.pop(), 0
    terms = []
    for k, (u, weight) in enumerate(_NODES):
        try:
            terms.append(weight * (at(u, False) + at(u, True)) / (1 if k else 2))
        except Undefined:
            if k and u > 1e-15:
                raise
            if not k:
                raise Unsure from None
            terms.append(0)
    total, coarse = mp.fsum(terms), 2 * mp.fsum(terms[::2])
    error = abs(total - coarse) + 10 * abs(terms[-1])
    if error > 1e-4 * (1 + abs(total)):
        raise Unsure
    return total, error


def integral(f, a, b, breaks):
    """Over a < b, in pieces between the `breaks`."""
    pieces = [_piece(f, *ends) for ends in pairwise([a, *sorted(breaks), b])]
    total = sum(value for value, _ in pieces)
    require(not mp.isnan(total))
    return total, sum(error for _, error in pieces)


def series(f, first):
    terms = [real(f(Fraction(first + k))) for k in range(26)]
    even, odd = ([real(f(Fraction(10**k + shift))) * 10**k for k in (5, 10, 15)] for shift in (0, 1))
    if even[-1] * odd[-1] < 0:
        sizes = [abs(mass) / 10**k for mass, k in zip(even, (5, 10, 15), strict=True)]
        if _growth(sizes):
            if abs(1 + odd[-1] / even[-1]) < 1e-9 or sizes[-1] > 1e100:
                raise Undefined
            raise Unsure
    elif sign := _growth(even) or _growth(odd):
        return mp.inf * sign, 0
    sums = list(accumulate(terms))
    if max(map(abs, terms[-4:])) < 1e-12 and abs(even[0]) + abs(odd[0]) < 1e-30:
        return sums[-1], 1e-10
    try:
        rough, fine = (mp.levin(method="levin", variant="u").update_psum(sums[5:n])[0] for n in (21, 26))
    except (ValueError, ZeroDivisionError):
        raise Unsure from None
    if abs(rough - fine) > 1e-6:
        raise Unsure
    return fine, abs(rough - fine)


def sequence_limit(f):
    def along(shift):
        values = [real(f(Fraction(10**k + shift))) for k in (5, 10, 15)]
        if abs(values[2] - values[1]) < 1e-8:
            return values[2]
        if abs(values[2]) > 30 * abs(values[1]) > 900 * abs(values[0]) and values[1] * values[2] > 0:
            return mp.inf * mp.sign(values[2])
        raise Unsure

    even, odd = along(0), along(1)
    require(even == odd or abs(even - odd) < 1e-6)
    return even, 1e-8


def supremum(f, probes):
    """`f` gives None outside the range. It climbs from the best probe, so it may miss a narrow peak."""
    found = [(real(value), x) for x in probes if (value := f(x)) is not None]
    if not found:
        raise Unsure
    (best, x), step, history = max(found, key=itemgetter(0)), Fraction(1, 2), []
    for _ in range(56):
        moves = [(real(value), y) for y in (x - step, x + step) if (value := f(y)) is not None]
        if moves and max(value for value, _ in moves) > best:
            (best, x), step = max(moves, key=itemgetter(0)), step * 4
        else:
            step /= 3
        history.append(best)
        if best > 1e9:
            return mp.inf, 0
    if best - history[-16] > 1e-5:
        raise Unsure
    return best, mpf(1e-4)


def root(f, a, b):
    """A point between a and b at which `f` changes sign, or None."""
    with suppress(Undefined, ValueError, ZeroDivisionError):
        if real(f(a)) * real(f(b)) < 0:
            return mp.findroot(lambda x: real(f(x)), (real(a), real(b)), "ridder", verify=False)
    return None
