"""Formulas and sentences that look like others. Each is read as it is meant, or is not read."""

import pytest

from verify.claims import ClaimError
from verify.claims.tex.front import Translation


def read(latex):
    return Translation({"show": f"${latex}$"}).table["show"]


@pytest.mark.parametrize(
    ("latex", "meant"),
    [
        (r"0 < a, b < 1", "0 < a and 0 < b and a < 1 and b < 1"),
        (r"1 \le i, j \le n", "1 <= i and 1 <= j and i <= n and j <= n"),
        (r"0 < a, a < b", "0 < a and a < b"),
        (r"a > 0,0 < b", "a > 0 and 0 < b"),
        (r"x \in [0, \|y\|_\infty]", "x >= 0 and x <= norminf(y)"),
        (r"\min_{s \in [n]} (s - c)^2 = 0", "min_over((s - c)**2, s, 1, n) == 0"),
        (r"\max_{0 \le t \le T} a_t = 0", "max_over(a[t], t, 0, T) == 0"),
        (r"\sum_{k = m, m + 1, \dots, n - 1, n} k = 0", "sum(k, k, m, n) == 0"),
        (r"Ax \cdot y \le \det(A) \|x\| \|y\|", "dot(A*x, y) <= det(A)*norm(x)*norm(y)"),
        (r"\det(A^{-T}) = \det(A)", "det(transpose(inv(A))) == det(A)"),
        (r"q^{ij} = (q^i)^j", "q**(i*j) == (q**i)**j"),
    ],
)
def test_a_formula_is_read_as_it_is_meant(latex, meant):
    assert read(latex) == meant


@pytest.mark.parametrize(
    "latex",
    [
        r"0 < a, b < c",
        r"1,000 \le n",
        r"0,5 \le x",
        r"x \le 10,000 y \le z",
        r"\sum_{x \in \{a_1, \dots, a_n\}} x = 1",
        r"\sum_{k \in \{1, 2, 4, \dots, n\}} k = 1",
        r"\sum_{k \in \{m, 2m, \dots, nm\}} k = 1",
        r"\sum_{k = n, n - 1, \dots, 1} k = 1",
        r"\sup_{0 \le t \le 1} t(1 - t) \le 0",
        r"\min_{s \in \mathbb{Z}} (2s - 1)^2 = 0",
        r"\max_{i = 1, n} a_i \le a_1 + a_n",
        r"\Pr(\exists c > 0 : X > c) \le \Pr(X > 1)",
        r"n!! \ge n!",
        r"\int_0^1 dx\, x^2 = x^2",
        r"\overline{x^2} = \bar{x}^2",
        r"\|x\| \|y\| \ge x \times y",
        r"\sin^{(2)}(x) \ge 0",
        r"\sum_{t=1}^T \Delta t = T \Delta t",
        r"\begin{cases} 1 & k \ge 1 \text{ odd} \\ 0 & \text{otherwise} \end{cases} \ge 1",
        r"\begin{cases} 1 & \text{if not } k \ge 1 \\ 0 & \text{otherwise} \end{cases} \ge 1",
    ],
)
def test_a_formula_is_not_taken_for_another(latex):
    with pytest.raises(ClaimError, match=r"no reading|two ways|between digits|cannot multiply"):
        read(latex)


@pytest.mark.parametrize(
    ("words", "assumed"),
    [
        ("Let $0 < a, b < 1$", ["0 < a", "0 < b", "a < 1", "b < 1"]),
        ("Let $0 < a, a < 1$", ["0 < a", "a < 1"]),
        ("Let $a > 1$ or $b > 1$, and let $c > 0$", ["c > 0"]),
        (r"Suppose that \[ a > 1 \quad \text{or} \quad b > 1 \]", []),
        ("Suppose that $a > 1$ does not hold", []),
        ("Suppose that $f$ is convex or concave", []),
        ("Take a weakly convex function $f$ and a skew-symmetric matrix $A$", []),
        ("Take a not necessarily convex function $f$", []),
        ("Take a strictly convex function $f$", ["convex(f)"]),
    ],
)
def test_only_what_is_asserted_is_assumed(draft, words, assumed):
    assert draft(rf"\begin{{lemma}} {words}. Then \[ ab \le f(c) \] \end{{lemma}}").hypotheses() == assumed


@pytest.mark.parametrize(
    "latex", ["2^{10} = 1,024", "10^3 = 1{,}000", "1/2 = 0,5", r"x \ge 0 \quad \text{or} \quad x \le 0"]
)
def test_a_part_of_a_true_display_is_not_checked_alone(draft, latex):
    assert {link[0] for link in draft(rf"\[ {latex} \]").links} == {"?"}


def test_an_event_is_not_read_without_its_quantifier(draft):
    assert draft(r"\[ \Pr(\exists c \in [0, 1] : X > c) \le p \]").links == ["prob(unknown1 > 0) <= p"]


def test_a_directive_may_stand_between_dollars(draft):
    found = draft("$$ a^2 \\ge a\n% verify: given $a \\ge 1$\n$$")
    assert (found.links, found.hypotheses(), found.problems) == (["a**2 >= a"], ["a >= 1"], [])


@pytest.mark.parametrize(
    "text",
    [
        r"There is a constant $c > 0$ such that \[ x \le c \]",
        r"Let $x \in \mathbb{R}^d \setminus \{0\}$. Then \[ \|x\| > 0 \]",
        r"Otherwise \[ 1 \le 0. \] That is a contradiction.",
        r"\[ x \ge 0 \Leftarrow x \ge 1 \]",
        r"\[ 7 = 2 \quad (\mathrm{mod}\ 5) \]",
        r"\[ 7 = 2 \text{ mod } 5 \]",
        r"\[ 1\frac{1}{2} = 3/2 \]",
    ],
)
def test_a_true_sentence_is_no_slip(draft, text):
    checks = draft(f"\\begin{{lemma}}\n% verify: complete\n{text} \\end{{lemma}}").checked()
    assert {check.finding for check in checks.values()} in ({"unread"}, {"needs context"})
