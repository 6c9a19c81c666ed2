"""Closed-form projections and their certificates."""

import subprocess
import sys

import pytest
import sympy

from verify import derive, learning
from verify.claims import ClaimError
from verify.claims.symbolic import to_sympy
from verify.derive import euclidean

SYMBOLIC = {
    "half-space": lambda: derive.half_space("w", "a", "b"),
    "after a step": lambda: derive.half_space("x - eta*p", "a", 1, vectors="x, p"),
    "hyperplane": lambda: derive.affine_set("w", ["a"], ["b"]),
    "three equations": lambda: derive.affine_set("w", ["a1", "a2", "a3"], ["b1", "b2", "b3"]),
    "ball": lambda: derive.ball("w", "c", "r"),
    "disc": lambda: derive.ball(["s", "t"], [0, 0], 1),
    "circle": lambda: derive.quadric(["s", "t"], "x^2 + y^2 == 1", "x, y"),
    "hyperboloid": lambda: derive.quadric(
        [0, "s", "t"], "a*x^2 + y^2 - z^2 >= 1", "x, y, z", given="0 < a < 1"
    ),
}


@pytest.mark.parametrize("name", SYMBOLIC)
def test_the_certificate_is_proved(name):
    assert SYMBOLIC[name]().unproved() == {}


@pytest.mark.parametrize(
    ("derivation", "expected"),
    [
        (derive.half_space([0, 0], [3, 4], 25), [3, 4]),
        (derive.half_space([9, 1], [3, 4], 25), [9, 1]),
        (derive.affine_set([1, 1, 1], [[1, 0, 0], [1, 1, 0]], [2, 5]), [2, 3, 1]),
        (derive.ball([7, 9], [1, 1], 5), [4, 5]),
        (derive.ball([1, 1], [1, 1], 0), [1, 1]),
    ],
)
def test_known_points(derivation, expected):
    assert [to_sympy(entry) for entry in derivation.result.point] == expected
    assert derivation.unproved() == {}


@pytest.mark.parametrize(
    "derivation",
    [
        derive.half_space([1, 1], [0, 0], 1),
        derive.ball("w", "c", -1),
        derive.affine_set("w", ["a", "a"], [0, 1]),
    ],
)
def test_a_degenerate_set_is_refused(derivation):
    with pytest.raises(ClaimError, match="the formula needs"):
        derivation.unproved()


def test_the_quadric_keeps_only_the_global_minimiser_and_agrees_with_the_solver():
    constraint = "u1^2/9 + u2^2 - v1^2/9 - v2^2 >= 1"
    [branch] = derive.quadric([0, 0, 0, 10], constraint, "u1, u2, v1, v2").result.branches
    point = [sympy.sqrt(to_sympy(branch.squares["u2"])), to_sympy(branch.values["v2"])]
    run = learning.sequential_projections("squared", [([["1/9", 1]], [1])], [0], start=[0, 0, 0, 10])
    assert list(map(float, point)) == pytest.approx(run.points[1][1::2])


def test_the_kernel_rejects_a_feasible_point_that_is_not_nearest(monkeypatch):
    shifted = euclidean._shifted
    monkeypatch.setattr(euclidean, "_shifted", lambda w, moves: shifted(w, [(2 * t, a) for t, a in moves]))
    failed = derive.half_space("w", "a", "b").unproved()
    assert {title: d.verdict for title, d in failed.items()} == {
        "The angle at the projection is obtuse": "refuted"
    }


@pytest.mark.parametrize(
    ("derivation", "message"),
    [
        (derive.half_space([1, 2], [1], 0), "'normal' and 'point'"),
        (derive.half_space("w", [1], 0), "'normal' and 'point'"),
        (derive.ball("w", "c", "c"), "'radius': c is not a number"),
        (derive.affine_set("w", ["a"], [1, 2]), "one length"),
        (derive.quadric([0, 0], "x*y >= 1", "x, y"), "only as a constant times"),
        (derive.quadric([0], "x^2 + y^2 >= 1", "x, y"), "2 entries"),
        (derive.quadric([0], "1 <= x^2 <= 2", "x"), "one comparison"),
    ],
)
def test_bad_input_is_named(derivation, message):
    with pytest.raises(ClaimError, match=message):
        derivation.unproved()


def test_posing_a_problem_does_not_import_sympy():
    code = "import sys, verify.derive as d; d.kkt('x', 'x >= 0', 'x'); assert 'sympy' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
