"""Projection on a convex set is unique and nonexpansive, and never moves a point away from the joint feasible
set. The feasible sets of a homogeneous model need not be convex, and all three properties can then fail.
"""

from verify import Exists, Minimiser, derive

from ._construction import define_tasks
from ._paper import result

lemma = result("Section 3.1", uses=["figure_1"], vectors="w, z, pw, pz")
define_tasks(lemma)
lemma.let(a1="1/4", b=1, a2="1/4", c=1)
lemma.let({"projects(start, end)": "f(x1, end) >= 1 and norm(end - start)^2 <= norm(theta - start)^2"})
lemma.let({"joint(point)": "f(x1, point) >= 1 and f(x2, point) >= 1"})
lemma.let({"obtuse(start, nearest, member)": "dot(start - nearest, member - nearest) <= 0"})
CONVEX = (
    "pw and pz are projections of w and z on a convex set, so the angles there are obtuse, by the step below."
)

lemma.statement(
    "Convex projection is nonexpansive, and so unique",
    "norm(pw - pz) <= norm(w - z)",
    given=["obtuse(w, pw, pz)", "obtuse(z, pz, pw)"],
    reading=CONVEX,
)
lemma.statement(
    "Convex projection never moves away from the joint feasible set",
    "norm(pw - z) <= norm(w - z)",
    given="obtuse(w, pw, z)",
    reading="pw is the projection of w on a task's convex set, and z the nearest jointly feasible point.",
)
lemma.step(
    "The angle at a projection on a convex set is obtuse",
    "t > 0 or obtuse(w, pw, z)",
    let={"slope": "max(0, dot(w - pw, z - pw))"},
    form=Minimiser(
        "t",
        "norm(pw + t*(z - pw) - w)^2",
        subject_to="0 <= t <= 1",
        competitors={"slope == 0": 0, "slope > 0": "slope/(slope + norm(z - pw)^2)"},
    ),
    reading="The segment from pw to any z of the set lies in it. If pw is nearest, t = 0 is a minimiser.",
)
lemma.evidence(
    "The projections on a linear task's set, with their obtuse angles",
    derivation=[derive.half_space("w", "a", 1), derive.affine_set("w", ["a1", "a2"], ["y1", "y2"])],
)

nearest = Exists("p", "(0, 1, 0, 0)", every="theta", where="f(x1, theta) >= 1")
lemma.statement(
    "The squared model has tied projections",
    ["p != -p", "projects((0, 0, 0, 0), p)", "projects((0, 0, 0, 0), -p)"],
    form=nearest,
)
lemma.statement(
    "Points arbitrarily close together can be projected 2 apart",
    ["norm(p - (-p)) == 2", "projects((0, delta, 0, 0), p)", "projects((0, -delta, 0, 0), -p)"],
    given="0 < delta <= 1",
    form=nearest,
)
lemma.statement(
    "A projection can move away from the joint feasible set",
    ["projects((0, 0, 0, 0), p)", "joint((2, 0, 0, 0))", "norm(p - star)^2 >= 9/2"],
    given=["f(x1, theta) >= 1", "joint(star)"],
    let={"p": "(0, 1, 0, 0)"},
    proof=["s1^2 >= 4 + s2^2 - t2^2", "(2*s2 - 1)^2 >= 0"],
    reading="The origin is within 2 of the joint feasible set. Its projection p is farther from all of it.",
)
