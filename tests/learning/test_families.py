import numpy as np
import pytest

from verify import learning
from verify.learning import families


@pytest.mark.parametrize("family", [families.separable, families.mixed])
def test_rows_lie_in_the_unit_ball_and_depend_on_the_seed_alone(family):
    first, again, other = ([data.X for data in family(np.random.default_rng(seed), 20)] for seed in (0, 0, 1))
    assert first == again != other
    for data in family(np.random.default_rng(0), 20):
        assert all(row @ row <= 1 for row in data.exact_rows)


def test_separable_data_has_no_inseparable_part():
    for data in families.separable(np.random.default_rng(2), 20):
        best = learning.max_margin(data.X, data.y)
        assert data.margin(7 * best.direction) == pytest.approx(best.margin)


def test_mixed_data_has_both_parts():
    for data in families.mixed(np.random.default_rng(3), 20):
        split = learning.decompose(data.X, data.y)
        assert split.separable
        assert split.inseparable


def test_size_counts_repeats():
    assert families.dataset("two axes", [[1, 0], [0, 1]], [27, 64]).size == 91


def test_log_risk_counts_repeats_and_outlasts_underflow():
    data = families.dataset("two axes", [[1, 0], [0, 1]], [1, 3])
    logs = data.log_risk(learning.EXPONENTIAL, np.array([[0, 1], [1e6, 2e6]]))
    assert logs == pytest.approx([np.log(1 / 4 + 3 / 4 / np.e), -1e6 - np.log(4)], rel=1e-12)


def test_directions_of_huge_vectors():
    assert families.direction([3e200, 4e200]) == pytest.approx([0.6, 0.8])
    assert families.direction_gap([[2, 0], [0, 5]], [1, 0]) == pytest.approx([0, 2**0.5])
