"""Chains, notation that could be misread, and hypotheses."""

import pytest


def proof(text, before=""):
    return f"{before}\n\\begin{{proof}}\n{text}\n\\end{{proof}}"


def aligned(rows):
    return proof(rf"\begin{{align*}} {rows} \end{{align*}}")


@pytest.mark.parametrize(
    ("rows", "links"),
    [
        (r"a &= b \\ &\quad + c \\[2pt] &\le d.", ["a == b + c", "b + c <= d"]),
        (r"a ={}& b + \\ & + c", ["a == b + c"]),
        (r"a &\le b, \\ c &\le d", ["a <= b", "c <= d"]),
        (r"a &\le b & c &\le d", ["a <= b", "c <= d"]),
        (r"a \le b \quad\text{and}\quad c \le d", ["a <= b", "c <= d"]),
        (r"& a \\ &\le b \\ &\quad\times c", ["a <= b*c"]),
        (r"a &\le b && \text{(since $b > 0$)} \\ &< c \tag{by \eqref{x}}", ["a <= b", "b < c"]),
        (r"a &\le b \quad\text{for all } x > 0 \\ &< c", ["a <= b", "b < c"]),
        (r"a &\le \left( b \right. \\ & \left. + c \right)^2", ["a <= (b + c)**2"]),
        (r"a &\le b \intertext{and so, with $c = 1$,} &\le c", ["a <= b", "b <= c"]),
        (r"a &\stackrel{\text{def}}{=} b \le c", ["b <= c"]),
        (r"a &\le 2\underbrace{(b + c)}_{= 0} + \overbrace{d - e_1}^{\le 0}", ["a <= 2*(b + c) + d - e_1"]),
        (r"a \le b \in O(n)", ["a <= b"]),
        (r"a = \dots \le b", ["a <= b"]),
        (r"a > 1 \implies a^2 > 1", ["a**2 > 1"]),
    ],
)
def test_a_display_is_cut_into_links(draft, rows, links):
    assert draft(aligned(rows)).links == links


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (r"a &= (b + c) \\ &\quad (d + 1)", "line break"),
        (r"a &= b - \\ & - c", "line break"),
        (r"a &= -\underbrace{b + c}_{x}", "braces"),
        (r"a &= {b + c}^2", "braces"),
        (r"a &= O(1) - O(1)", "hides a constant"),
        (r"a &\lesssim b", "cannot be checked"),
        (r"a &\overset{d}{=} b", "cannot be checked"),
        (r"a &= b \pm c", "two formulas"),
        (r"a &= 2^10", "one digit"),
    ],
)
def test_what_could_be_misread_is_left_unread(draft, rows, cause):
    [link] = draft(aligned(rows)).links
    assert link.startswith("?")
    assert cause in link


@pytest.mark.parametrize(
    ("before", "formula", "read"),
    [
        ("", r"\|x^k\| \le q^k", "norm(x[k]) <= q**k"),
        ("$a^0$", r"a^k \le 1", "a[k] <= 1"),
        ("% verify: index y_m^k", r"y_m^{k+1} \le y_m^2", "y[m, k + 1] <= y[m, 2]"),
        ("", r"\|w^{(t)}\| \le 1", "norm(w[t]) <= 1"),
        ("% verify: vectors u, v", r"u^T v \le \rho^T", "dot(u, v) <= rho**T"),
        (r"$\gamma > 0$", r"\gamma(n + 1) \le 1", "gamma*(n + 1) <= 1"),
        (r"$\gamma(T)$", r"\gamma(n + 1) \le 1", "gamma_fn(n + 1) <= 1"),
        ("% verify: functions c", r"c(1 - x) \le 1", "c(1 - x) <= 1"),
        ("", r"\bar x + x^* + x' + \mathbf{x} \le x", "x_bar + x_star + x_prime + x_bold <= x"),
        ("", r"L_f + \sigma_{\max} + c_1 \le a_t", "L_f + sigma_max + c_1 <= a[t]"),
        ("", r"\int_0^1 t^2 \,\mathrm{d}t \le a_t", "integral(t_real**2, t_real, 0, 1) <= a[t]"),
        ("", r"\mathbb{V}\mathrm{ar}(X) \le 1", "variance(X) <= 1"),
        ("$w_t$", r"w^{(t)} \le w_t", "w_up[t] <= w[t]"),
        (
            "",
            r"\sum_{i=1}^n a_i \prod_{i<j<n} b_j \le 1",
            "sum(a[i]*prod(b[j], j, i + 1, n - 1), i, 1, n) <= 1",
        ),
        (r"$s(1)$", r"\int_0^1 s(y - x) \,ds \le 1", "integral(s*(y - x), s, 0, 1) <= 1"),
        ("", r"\exp\left(-a\right)^2 \le 1", "exp(-a)**2 <= 1"),
        ("", r"\frac{d}{dx} x^2 \le 1", "unknown1 <= 1"),
        ("", r"\sum_{i=1}^n (u_i \otimes v) \le u_j \otimes v", "sum(unknown1[i], i, 1, n) <= unknown1[j]"),
        ("", r"a_1 + a_2 + \dots + a_n \le 1", "sum(a[i], i, 1, n) <= 1"),
        ("", r"a_1 + a_3 + \dots + a_n \le a_1 - \dots + b_n", "unknown1[n] <= unknown2[n]"),
        ("", r"0 \le a_1 b_n + \dots + a_n b_1", "0 <= unknown1[n]"),
        ("", r"\mathbb{E}\left[\left. X \right| \mathcal{F}_t\right] \le 1", "expect_at(X, t) <= 1"),
        ("% verify: functions B", r"Bx \le 2B(x)", "B(x) <= 2*B(x)"),
        ("", r"\|\mathrm{prox}_{\eta h}(x)\| \le 1", "norm(prox(h, x, eta)) <= 1"),
        ("% verify: matrices M", r"\langle u, v\rangle_M \le \|u\|_M^2", "dot(u, M*v) <= dot(u, M*u)"),
        ("", r"\max_x xy - \exp\frac{x}{2} \le 1", "sup(x*y - exp(x/2), x) <= 1"),
        (
            r"\def\up#1#2{\raisebox{1pt}{$#1#2$}}\def\T{^{\mathpalette\up\top}}",
            r"u\T v \le 1",
            "dot(u, v) <= 1",
        ),
        (
            r"\makeatletter\def\mk#1{\expandafter\def\csname h#1\endcsname{\hat #1}}"
            r"\@tfor\x:=ab\do{\expandafter\mk\x}",
            r"\ha \le \hb",
            "a_hat <= b_hat",
        ),
        ("", r"a_1 + ... + a_n \le w^{\text{ols,full}}", "sum(a[i], i, 1, n) <= w_upolsfull"),
        ("", r"c_{A \cup B} \le c_{A \cap B}", "c_AcupB <= c_AcapB"),
        ("", r"w^{\text{a b}} \le w^{\text{a c}}", "w_upab <= w_upac"),
        ("", r"\prod_{i=1}^n (1 - a_i) b_0 \le 1", "prod(1 - a[i], i, 1, n)*b_0 <= 1"),
        ("", r"\sum_{h'=1}^h a_{h'} \le 1", "sum(a[h_prime], h_prime, 1, h) <= 1"),
        ("", r"\max_i a_i \le \sum_{i=1}^n a_i", "max_over(a[i], i, 1, n) <= sum(a[i], i, 1, n)"),
        ("", r"\sum_x p(x) \le \sum_x x", "sum(p(x), x, 1, unknown1) <= unknown2"),
        ("", r"\sum_{(i,j) \in [d]^2} a_{i,j} \le 1", "sum(sum(a[i, j], j, 1, d), i, 1, d) <= 1"),
        ("", r"\Pr(\eqref{a}) = \Pr(\eqref{b})", "prob(unknown1 > 0) == prob(unknown2 > 0)"),
        ("", r"e(t) \le e^t", "e(t) <= exp(t)"),
        ("", r"a_\star \le 1", "a_star <= 1"),
        ("", r"a_\star \le a^\star", "a_substar <= a_star"),
        ("", r"\sup_{x} g_x \le 1", "sup(unknown1(x), x) <= 1"),
    ],
)
def test_notation_is_settled_by_its_use(draft, before, formula, read):
    assert draft(proof(rf"\[ {formula} \]", before)).links == [read]


def result(statement, before=""):
    return proof(r"\[ 0 < 1 \]", f"{before}\n\\begin{{lemma}} {statement} \\end{{lemma}}")


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (r"Let $0 < \eta \le 1/L$. Then $\eta L \le 1$.", ["0 < eta", "eta <= 1/L"]),
        (r"If $a, b > 0$, then $ab > 0$.", ["a > 0", "b > 0"]),
        (r"For all $x \in (0, 1]$, $x^2 \le x$.", ["x > 0", "x <= 1"]),
        (r"For $a > 0$ and $b > 1$, we have $ab > a$ whenever $c > 0$.", ["c > 0", "a > 0", "b > 1"]),
        (r"Let $f$ be convex and $L$-smooth. Then $f(x) \ge 0$.", ["convex(f)", "smooth(f, L)"]),
        (r"Let $f$ be a non-convex function. The iterates satisfy $a \le 1$.", []),
        (r"Let $n$ be a positive integer. There is $c$ such that $c > n$.", ["n > 0"]),
        (r"Suppose $a_t \le 1$ for all $t \ge 1$. Then $a_5 \le 1$.", ["forall(a[t] <= 1, t, 1, oo)"]),
        (r"Suppose $a_t \le 1$. Then $a_{t+1} \le 1$.", ["a[t] <= 1"]),
        (r"Let $a > 0$. For all $x$ with $x < a$, it holds that $x < 2a$.", ["a > 0", "x < a"]),
        (r"With the choice $a = 2$, the method satisfies \[ b \le a. \]", ["a == 2"]),
        (r"Let $a > 0$, the bound $b \le a$ holds.", ["a > 0"]),
        (r"Given $a > 0$, the output obeys $b \le a$.", ["a > 0"]),
        (r"With probability $1 - \delta$, $b \le a$.", []),
        (r"Let $a_1, \dots, a_n > 0$. Then $b > 0$.", ["forall(a[i] > 0, i, 1, n)"]),
        (r"Let $f_1, \dots, f_n$ be convex. Then $b > 0$.", ["forall(convex(f[i]), i, 1, n)"]),
        (r"Let $\|\nabla f(x) - \nabla f(y)\| \le L \|x - y\|$ for all $x, y$.", ["smooth(f, L)"]),
        (r"Assume $f(x) \le 1$ for all $x$ with $x^2 < 1$.", ["forall(implies(x**2 < 1, f(x) <= 1), x)"]),
        (r"Assume $\forall t \ge 1 : a_t \le 1$.", ["forall(a[t] <= 1, t, 1, oo)"]),
        (r"The rate satisfies $q < 1$. Then $q^2 < 2$.", ["q < 1"]),
        (r"Run it with \[ a = 2b. \] Then $a > b$.", ["a == 2*b"]),
        (r"Draw \[ m = 2k \] samples. The error satisfies $c \le 1$.", ["m == 2*k"]),
        (r"Let $a > 0$. Then $b > 0$. In this case $c > 0$.", ["a > 0"]),
        (r"Let $a$ be at most $1/b$, and let $x$ have norm at most $R$.", ["a <= 1/b", "norm(x) <= R"]),
        (r"Let $a_t > 0$. Then $\sum_{t=0}^n a_t > 0$.", ["forall(a[t] > 0, t, 0, oo)"]),
    ],
)
def test_hypotheses_are_taken_from_a_statement_and_its_conclusion_is_not(draft, statement, given):
    found = draft(result(statement))
    assert found.hypotheses() == given
    assert not found.paper.links[0].context.results


def test_what_stands_before_an_arrow_is_assumed_for_its_row_alone(draft):
    found = draft(aligned(r"a > 0, b > 0 \implies ab > 0 \\ a < 0 \implies a^3 < 0 \\ a^2 \ge 0"))
    assert [found.hypotheses(number=n) for n in range(3)] == [["a > 0", "b > 0"], ["a < 0"], []]


def test_a_conclusion_after_a_display_is_no_hypothesis(draft):
    found = draft(result(r"It has \[ a \le 2b \] at most. The regret satisfies $R \le 4$."))
    assert found.hypotheses() == found.hypotheses("doubtful") == []


def test_a_sign_from_running_text_is_only_trusted_and_yields_to_the_statement(draft):
    found = draft(result(r"Let $b < 0$.", r"We use a step $a > 0$, a shift $b \ge 0$, and if $c > 1$ stop."))
    assert (found.hypotheses(), found.hypotheses("doubtful")) == (["b < 0"], ["a > 0"])


def test_a_let_may_restate_a_notation_but_not_change_it(draft):
    line = "% verify: matrices M\n% verify: let \\|z\\|_M = "
    assert draft(proof(r"\[ 0 < 1 \]", line + r"\sqrt{z^\top M z}")).problems == []
    [(_, _, problem)] = draft(proof(r"\[ 0 < 1 \]", line + r"\|Mz\|")).problems
    assert "another meaning" in problem


def test_an_assumption_that_a_result_passes_over_is_only_trusted(draft):
    assumptions = r"""
    \begin{assumption}\label{one} Each $f_i$ is $L$-smooth. \end{assumption}
    \begin{assumption}\label{two} For all $x$, $\|\nabla g(x)\| \le G$. \end{assumption}"""
    found = draft(result(r"Under Assumption~\ref{one}, $a \le b$.", assumptions))
    assert found.hypotheses() == ["forall(smooth(f[i], L), i, 1, oo)"]
    assert found.hypotheses("doubtful") == ["forall(norm(grad(g, x)) <= G, x)"]


@pytest.mark.parametrize(
    ("line", "given"),
    [
        (r"given 0 < \eta \le 1/L and T >= 1", ["0 < eta", "eta <= 1/L", "T >= 1"]),
        (r"given a_{t+1} \le a_t for t in 0..T-1", ["forall(a[t + 1] <= a[t], t, 0, T - 1)"]),
        (r"given a_t > 0 for t in 1..\infty", ["forall(a[t] > 0, t, 1, oo)"]),
        (r"given f(x) \ge f^\star for all x", ["forall(f(x) >= f_star, x)"]),
        (r"given smooth(f_i, \beta) for i in [n]", ["forall(smooth(f[i], beta), i, 1, n)"]),
        (r"given eta*L**2 <= 1", ["eta*L**2 <= 1"]),
        (r"given norm(g_t) <= eta_t for t in 1..T", ["forall(norm(g[t]) <= eta[t], t, 1, T)"]),
        (r"given 2ab < 1", ["2*a*b < 1"]),
        (r"let \Delta_t = 2 a_t", ["forall(Delta[t] == 2*a[t], t)"]),
        (r"let \phi(x, y) = xy", ["forall(forall(phi(x, y) == x*y, y), x)"]),
    ],
)
def test_a_comment_states_hypotheses_in_either_language(draft, line, given):
    found = draft(proof(r"\[ 0 < 1 \]", f"% verify: {line}"))
    assert (found.hypotheses(), found.problems) == (given, [])


def test_a_comment_lasts_to_the_end_of_its_proof_or_result(draft):
    text = "\\begin{lemma}\n% verify: given a > 0\n\\end{lemma}" + proof(
        "\\[0<1\\]\n% verify: given b > 0\n\\[0<2\\]"
    )
    found = draft(text + r"\[0<3\]")
    assert [found.hypotheses(number=n) for n in range(3)] == [["a > 0"], ["a > 0", "b > 0"], []]


def test_a_proof_belongs_to_the_result_that_it_names(draft):
    text = r"""\newtheorem{thm}{Theorem}
    \begin{thm}\label{main} Let $a > 0$. \end{thm} \begin{lemma} Let $b > 0$. \end{lemma}
    \begin{proof}[Proof of Theorem~\ref{main}] \[ 0 < 1 \] \end{proof}
    \section{Proof of Theorem \ref{main}} \[ 0 < 2 \] \section{More} \[ 0 < 3 \]"""
    found = draft(text)
    assert [link.unit.id for link in found.paper.links] == ["main", "main", "section-1"]
    assert found.hypotheses() == ["a > 0"]
