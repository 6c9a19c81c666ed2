import math

import numpy as np
import pytest

from verify.learning import LINEAR, SQUARED
from verify.learning.regularity import (
    full_rank_constant,
    local_constants,
    normal_cosine,
    normal_part,
    regularity_ratio,
)
from verify.learning.task_families import Instance


def one_sample_tasks(model, rows, solution, regression=False):
    tasks = [(np.array([row], dtype=float), np.ones(1)) for row in rows]
    return Instance(model, tasks, np.array(solution, dtype=float), regression)


PARALLEL = one_sample_tasks(LINEAR, [[1, 0.1], [1, -0.1]], [1, 0], regression=True)
OUTSIDE_THE_CIRCLE = one_sample_tasks(SQUARED, [[1, 1]], [1, 0, 0, 0])


def test_constants_of_the_linear_and_squared_models():
    assert local_constants(PARALLEL, 5) == pytest.approx((math.sqrt(1.01), 0))
    assert local_constants(OUTSIDE_THE_CIRCLE, 0.5) == pytest.approx((3, 2))


def test_nearly_parallel_lines_attain_the_full_rank_constant():
    assert full_rank_constant(PARALLEL) == pytest.approx(math.sqrt(101))
    assert regularity_ratio(PARALLEL, np.array([1.0, 1])) == pytest.approx(math.sqrt(101))


def test_dependent_gradients_have_no_constant():
    assert full_rank_constant(one_sample_tasks(SQUARED, [[1, 1], [1, 2]], [1, 0, 0, 0], True)) == math.inf


def test_a_feasible_point_needs_no_constant():
    assert regularity_ratio(OUTSIDE_THE_CIRCLE, np.array([2.0, 0, 0, 0])) == 0


def test_the_cosine_on_a_circle_is_half_the_chord():
    point, other = np.array([0.5, 0, 0, 0]), np.array([0.3, 0.4, 0, 0])
    assert normal_cosine(OUTSIDE_THE_CIRCLE, point, other) == pytest.approx(math.sqrt(0.8) / 2)
    assert normal_cosine(OUTSIDE_THE_CIRCLE, point, point / 2) == 0


def test_the_normal_cone_has_only_active_constraints_and_their_sign():
    corner = one_sample_tasks(LINEAR, [[1, 0], [0, 1]], [1, 1])
    assert normal_part(corner, np.array([1.0, 1]), np.array([-2.0, 3])) == pytest.approx([-2, 0])
    assert normal_part(corner, np.array([2.0, 1]), np.array([-2.0, -3])) == pytest.approx([0, -3])
    assert normal_part(corner, np.array([2.0, 2]), np.array([-2.0, -3])) == pytest.approx([0, 0])
    assert normal_part(PARALLEL, PARALLEL.solution, np.array([2.0, 3])) == pytest.approx([2, 3])
