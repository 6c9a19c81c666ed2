"""Two regression tasks for a linear model in the plane, each with one sample, as notation for a lemma."""

NOTATION = {
    "project(w, sample, label)": "w + (label - dot(sample, w))/norm(sample)^2*sample",
    "x1": "(1, 1/10)",
    "x2": "(1, -1/10)",
    "G": "max(norm(x1), norm(x2))",
    "star": "(s1, s2)",
    "theta": "(t1, t2)",
}
SOLVES_BOTH = ["dot(x1, star) == 1", "dot(x2, star) == 1"]
READING = (
    "A linear model with the samples x1 and x2 as its two tasks, both with label 1. So r and the least label "
    "are 1, M = 2, and star is the only solution. Every δ > 0 is allowed, which covers every β."
)
