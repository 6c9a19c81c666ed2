"""KKT points and projections in every dimension."""

import pytest

from verify import derive
from verify.claims import ClaimError

DESIGN = {"shapes": {"X": "n, d", "y": "n"}, "dimension": "d", "matrices": "H"}


@pytest.mark.parametrize(
    ("objective", "constraints", "given", "point", "conditions"),
    [
        ("norm(w)^2", "X*w == y", [], "transpose(X)*(inv(X*transpose(X))*y)", ["det(X*transpose(X)) != 0"]),
        ("dot(w, H*w)/2 - dot(b, w)", [], "pd(H)", "inv(H)*b", []),
        ("norm(X*w - y)^2", [], [], "inv(transpose(X)*X)*(transpose(X)*y)", ["pd(transpose(X)*X)"]),
        ("(dot(a, w) - r)^2 + norm(w)^2", [], [], "inv(outer(a, a) + I)*(r*a)", []),
    ],
)
def test_the_solution_is_derived_and_proved(objective, constraints, given, point, conditions):
    problem = derive.kkt(objective, constraints, "w", given=given, **DESIGN)
    [branch] = problem.result.branches
    assert (str(branch.values["w"]), list(map(str, branch.conditions))) == (point, conditions)
    assert len(problem.claims) == 5 and not problem.unproved()


@pytest.mark.parametrize(
    ("objective", "constraints", "more", "message"),
    [
        ("norm(w)", [], {}, "not quadratic in w"),
        ("norm(w)^4", [], {}, "not quadratic in w"),
        ("dot(a, w)", [], {}, "not quadratic in w"),
        ("norm(w)^2/(1 + dot(a, w))", [], {}, "not quadratic in w"),
        ("-norm(w)^2", [], {}, "not strictly convex"),
        ("norm(v)^2", [], {}, "the name of one vector"),
        ("norm(w)^2 +", [], {}, "in 'objective'"),
        ("norm(w)^2", "dot(a, w) >= 1", {}, "at most one equation"),
        ("norm(w)^2", "norm(w)*X*w == y", {}, "not a linear equation"),
        ("norm(w)^2", [], {"given": "norm(w) <= 1"}, "parameters only"),
        ("norm(w)^2", [], {"matrix": "A"}, "no argument 'matrix'"),
    ],
)
def test_bad_input_names_its_cause(objective, constraints, more, message):
    with pytest.raises(ClaimError, match=message):
        str(derive.kkt(objective, constraints, "w", **DESIGN, **more))
