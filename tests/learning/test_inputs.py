from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pandas as pd
import pytest
import sympy

from verify import learning

X, Y = [[1, 0], [0, 1]], [1, -1]
TASKS = [(X, Y)]


@pytest.mark.parametrize(
    ("rows", "labels"),
    [
        (np.array([[0.5, 1], [2, 0]], dtype=np.float32), np.array([[1], [-1]])),
        (pd.DataFrame({"a": [0.5, 2], "b": [1, 0]}), pd.Series([1, -1])),
        (pd.DataFrame({"a": ["1/2", "2"], "b": [1, 0]}), pd.DataFrame({"y": [1.0, -1.0]})),
        ([[Fraction(1, 2), " 1 "], [Decimal(2), 0.0]], ["+1", "−1"]),
        (((sympy.Rational(1, 2), mpmath.mpf(1)), (np.int8(2), "0e5")), (1, -1)),
    ],
)
def test_every_container_gives_the_same_answer(rows, labels):
    assert (
        learning.max_margin(rows, labels, digits=30).margin
        == learning.max_margin([[0.5, 1], [2, 0]], Y, digits=30).margin
    )


def test_entries_are_taken_exactly():
    assert learning.decompose([["1/10", 1], ["1/10", 1]], Y).separable == []
    assert learning.decompose([[0.1, 1], ["1/10", 1]], Y).separable == [0, 1]
    assert learning.decompose([[2**60, 1], [2**60 + 1, 1]], Y).separable == [0, 1]


def test_copies_act_as_weights():
    copies = learning.regularization_path(
        [X[0]] * 99_999 + [X[1]], [1] * 99_999 + [-1], "exp", [20], digits=30
    )
    assert (
        copies.points
        == learning.regularization_path(X, Y, "exp", [20], weights=[99_999, 1], digits=30).points
    ).all()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: learning.max_margin(X, [1, 0]), r"y\[1\] is 0.*\+1 or -1"),
        (lambda: learning.max_margin(X, [1]), "2 rows, but y has 1"),
        (lambda: learning.max_margin([[1, 0], [np.nan, 1]], Y), r"X\[1, 0\] is nan"),
        (lambda: learning.max_margin([[1, np.inf], [0, 1]], Y), r"X\[0, 1\] is inf"),
        (lambda: learning.max_margin([[1, "1/0"], [None, 1]], Y), r"X\[0, 1\] is '1/0'"),
        (lambda: learning.max_margin([[1, 0], [1j, 1]], Y), r"X\[1, 0\] is 1j"),
        (lambda: learning.max_margin([[1, "1e400"], [0, 1]], Y), "exceeds 1e308"),
        (lambda: learning.max_margin([[1, 1e200], [0, 1]], Y), "rescale"),
        (lambda: learning.max_margin([[1, 0], [1]], Y), "ragged"),
        (lambda: learning.max_margin([1, 2], Y), "one sample a row"),
        (lambda: learning.max_margin(np.zeros((0, 2)), []), "empty"),
        (lambda: learning.max_margin(X, Y, digits=0), "digits is 0"),
        (lambda: learning.regularization_path(X, Y, "hinge", [1]), "loss is 'hinge'"),
        (lambda: learning.regularization_path(X, Y, "squared", [1]), "strictly decreasing"),
        (lambda: learning.regularization_path(X, Y, "exp", [1, -2]), r"radii\[1\]"),
        (lambda: learning.regularization_path(X, Y, "exp", [1], weights=[1, 0]), r"weights\[1\]"),
        (lambda: learning.gradient_descent(X, Y, "exp", 0, [1]), "step is 0"),
        (lambda: learning.gradient_descent(X, Y, "exp", 1, [1.5]), "whole number"),
        (lambda: learning.gradient_descent(X, Y, "exp", 1, [1e30]), "gradient_flow"),
        (lambda: learning.gradient_flow(X, Y, "exp", [1], start=[1]), "start has 1 entries"),
        (lambda: learning.sequential_projections("cubic", TASKS, [0]), "model is 'cubic'"),
        (lambda: learning.sequential_projections("linear", TASKS, [0, 1]), r"order\[1\] is 1"),
        (lambda: learning.sequential_projections("linear", TASKS, [-1]), r"order\[0\]"),
        (lambda: learning.sequential_projections("linear", [], []), "tasks is empty"),
        (lambda: learning.sequential_projections("linear", [*TASKS, ([[1]], [1])], [0]), "1 features"),
        (
            lambda: learning.sequential_projections("linear", [*TASKS, (X, [1, 2])], [0]),
            r"tasks\[1\]: y\[1\]",
        ),
        (lambda: learning.sequential_projections("squared", TASKS, [0], start=[1, 1]), "4 parameters"),
        (lambda: learning.regularized_continual("linear", TASKS, [0], 1e-400), "lam is 0.0"),
        (lambda: learning.regularized_continual("linear", TASKS, [0], "1e-99999999999"), "exponent"),
        (lambda: learning.network([2], "tanh"), "activation is 'tanh'"),
        (lambda: learning.cyclic_order(0, 3), "tasks is 0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(learning.DataError, match=message):
        call()


def test_empty_requests(digits):
    assert learning.regularization_path(X, Y, "exp", [], digits=digits).points.shape == (0, 2)
    assert learning.sequential_projections("linear", TASKS, [], digits=digits).points.tolist() == [[0, 0]]


def test_a_sparse_matrix_is_read_like_a_dense_one():
    from scipy.sparse import csr_array

    assert learning.max_margin(csr_array([[2.0, 0], [0, 2]]), [1, 1]).margin == pytest.approx(2**0.5)
    with pytest.raises(learning.DataError, match="of type set"):
        learning.max_margin({1, 2}, [1, 1])
