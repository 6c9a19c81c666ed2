import numpy as np

from verify.learning import families
from verify.learning.parts import parts


def test_the_parts_keep_labels_and_repeats():
    data = families.Dataset("mixed", [[3, 4], [6, 8], [0, -1]], [1, -1, -1], [2, 3, 4])
    split = parts(data)
    assert split.separable.rows.tolist() == [[0, 1]]
    assert (split.separable.size, split.inseparable.size) == (4, 5)
    assert np.allclose(split.on_span(np.array([25, 0])), [9, 12])
    assert np.allclose(split.off_span(np.array([25, 0])), [16, -12])


def test_only_the_separable_part_leaves_the_span():
    for data in families.mixed(np.random.default_rng(0), 10):
        split = parts(data)
        assert np.allclose(split.off_span(split.inseparable.rows), 0)
        assert np.linalg.norm(split.off_span(split.separable.rows), axis=1).min() > 1e-3


def test_either_part_may_be_empty():
    point = np.array([2.0])
    separable, inseparable = (parts(families.dataset("line", rows)) for rows in ([[1]], [[1], [-1]]))
    assert (separable.inseparable.size, separable.on_span(point)[0]) == (0, 0)
    assert (inseparable.separable.size, inseparable.off_span(point)[0]) == (0, 0)
