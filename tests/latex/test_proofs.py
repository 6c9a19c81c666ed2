"""What proofs leave to their words and to other pages, and where it is found."""

import pytest


def findings(checks):
    return [check.finding for check in checks.values()]


def lines(found, number=0):
    link = found.paper.links[number]
    return [found._text(fact.term, link) for fact in link.context.lines]


@pytest.mark.parametrize(
    "words",
    [
        r"Then the method with step $h = 1$ guarantees",
        r"Then for a step $h$ it yields a sequence satisfying",
        r"Then the rule that plays $h$ defined by the last section satisfies",
        r"Then the map $G$ is contracting with",
    ],
)
def test_a_conclusion_is_no_hypothesis_whatever_leads_up_to_it(draft, words):
    found = draft(rf"""\begin{{theorem}} Let $b > 0$. {words} \[ a \le b. \] \end{{theorem}}
    \begin{{proof}} \[ a \le 2b \] \end{{proof}}""")
    assert found.links == ["a <= 2*b", "a <= b"]
    assert "a <= b" not in found.hypotheses() + found.hypotheses("doubtful")


def test_a_row_after_a_quantifier_is_a_claim_of_its_own(draft):
    found = draft(r"""\begin{lemma} We have \begin{align} u_n &= 2 v_n \qquad \forall n \ge 1 \\
    v_{n+1} &= 3 u_n \end{align} \end{lemma}""")
    assert found.links == ["u[n] == 2*v[n]", "v[n + 1] == 3*u[n]"]


def test_a_bare_for_bounds_a_parameter_but_quantifies_an_index(draft):
    found = draft(r"""\begin{lemma} Let $b \le 1/c$ for $c > 0$. Let $a_k \le 3$ for $k \ge 2$. \end{lemma}
    \begin{proof} \[ b c \le 1 \] \end{proof}""")
    assert set(found.hypotheses()) == {"b <= 1/c", "c > 0", "forall(a[k] <= 3, k, 2, oo)"}


def test_a_count_with_two_first_values_is_a_range(draft):
    found = draft(r"""\begin{lemma} Assume $a_t \le 1$ for all $t = 1, 2, \dots, T$. \end{lemma}
    \begin{proof} \[ a_1 \le 1 \] \end{proof}""")
    assert found.hypotheses() == ["forall(a[t] <= 1, t, 1, T)"]


@pytest.mark.parametrize(
    "words", ["For $x = 0$ this is plain.", "The peak is at $x = 0$.", "The base case $t = 0$ is plain."]
)
def test_a_value_given_in_passing_ends_with_its_sentence(draft, words):
    found = draft(rf"\begin{{proof}} {words} Next, \[ x t = 0 \] \end{{proof}}")
    assert found.hypotheses() + found.hypotheses("doubtful") + lines(found) == []


def test_the_range_of_a_cited_formula_is_no_hypothesis(draft):
    found = draft(r"""\begin{lemma} If \eqref{a} holds for $t < T$, then it holds for $t = T$. \end{lemma}
    \begin{proof} \[ t \le T \] \end{proof}""")
    assert found.hypotheses() == []


def test_a_result_takes_over_the_conditions_that_it_cites(draft):
    found = draft(r"""\begin{theorem}\label{main} Let $a \le b$. Then $c \le d$. \end{theorem}
    \begin{lemma} Under the conditions of Theorem \ref{main}, $a \le b + 1$. \end{lemma}
    \begin{proof} \[ a - 1 \le b \] \end{proof}""")
    assert found.hypotheses() == ["a <= b"]


def test_a_brace_defines_or_bounds_what_it_holds(draft):
    found = draft(r"""\begin{proof} \[ \underbrace{a b}_{=: c} + \overbrace{u^2}^{\le 3} + \underbrace{v}_{0}
    \le c + 3 \] \end{proof}""")
    assert (found.hypotheses(), lines(found)) == (["c == a*b"], ["u**2 <= 3", "v == 0"])
    [check] = found.checked().values()
    assert (check.finding, "printed main.tex:1" in check.trusts) == ("follows", True)


def test_a_reason_after_a_display_counts_but_a_consequence_does_not(draft):
    found = draft(r"""\begin{proof} We get \[ a \le c, \] since $a \le b$, and so $a \le c + 1$.
    The last step uses $b \le c$. Later we use $b \le 0$. \end{proof}""")
    assert lines(found) == ["a <= b", "b <= c"]


def test_an_announced_chain_defines_with_its_first_sign(draft):
    found = draft(r"\begin{proof} Define \[ q(u) = (u + 1)^2 = u^2 + 2u + 1. \] \end{proof}")
    assert found.links == ["(u + 1)**2 == u**2 + 2*u + 1"]


def test_signs_of_parameters_carry_over_to_an_appendix(draft):
    found = draft(r"""\section{Setting} We use a step size $\eta$, some $\delta \in (0, 1)$ and $x > 0$.
    \section{Proofs} \begin{proof} \[ \eta \delta \le \eta + x^2 \] \end{proof}""")
    assert set(found.hypotheses("doubtful")) == {"eta > 0", "delta > 0", "delta < 1"}


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (r"Let $f \in \mathcal{F}^{1,1}_L$.", ["smooth(f, L)", "convex(f)"]),
        (r"Let $f \in \mathcal{S}_{\mu,L}^{1,1}(\mathbb{R}^d)$.", ["smooth(f, L)", "strongly_convex(f, mu)"]),
        (r"Let $f \in C^{1,1}_L$.", ["smooth(f, L)"]),
        (r"Let $f \in \mathcal{F}_L$.", []),
        (r"Let $z = \arg\min_x f(x)$.", ["forall(f(z) <= f(x), x)"]),
        (r"Let $z \in \arg\max_{x > 1} f(x)$.", ["forall(implies(x > 1, f(z) >= f(x)), x)", "z > 1"]),
    ],
)
def test_classes_of_functions_and_optimal_points(draft, words, said):
    found = draft(rf"\begin{{lemma}} {words} \end{{lemma}} \begin{{proof}} \[ f(z) \le f(y) \] \end{{proof}}")
    assert found.hypotheses() == said


@pytest.mark.parametrize(
    ("latex", "read"),
    [
        (r"\min_{s \in \{-1, 2\}} s a \le 0", "min((-1)*a, 2*a) <= 0"),
        (r"\max_{j=1,d} a_j \le 0", "max(a[1], a[d]) <= 0"),
        (r"\Delta x_{n+1} \le \Delta x_n", "Delta_x[n + 1] <= Delta_x[n]"),
        (
            r"a \le \begin{cases} 1 & b > 0 \quad \text{(rare)} \\ 2 & \text{else} \end{cases}",
            "a <= piecewise((1, b > 0), 2)",
        ),
    ],
)
def test_notation(draft, latex, read):
    assert draft(rf"\[ {latex} \]").links == [read]


def test_a_metric_obeys_the_triangle_inequality_and_nothing_more(draft):
    checks = draft(r"""Let $(X, \rho)$ be a metric space. \section{Proofs}
    \begin{proof} \[ \rho(a, b) \le \rho(a, c) + \rho(b, c) \] \end{proof}""")
    assert findings(checks.checked()) == ["follows"]
    assert len(checks.paper.links[0].context.passing) == 3


def test_a_replaced_definition_is_still_found_and_is_trusted(draft):
    checks = draft(r"""\section{One} The first rule is \[ u_{k+1} = u_k - 2 v_k. \]
    \section{Two} The second rule is \[ u_{k+1} := u_k + 5. \]
    \section{Proofs} \begin{proof} \[ u_n^2 = (u_{n-1} - 2 v_{n-1})^2 \] \end{proof}""").checked()
    assert checks[3].finding == "follows"
    assert "printed main.tex:1" in checks[3].trusts


def test_a_lemma_applies_to_other_terms_if_they_meet_its_hypotheses(draft):
    from verify.papers.checking.agenda import vocabulary_of
    from verify.papers.checking.fitting import Fitting

    found = draft(r"""\begin{lemma}\label{deep} Let $s > 2$. Then $\log \Gamma(s) \le s^2$. \end{lemma}
    \begin{proof}[Proof of another result] \end{proof} \section{Use}
    \begin{proof} By Lemma \ref{deep}, \[ \log \Gamma(a b) \le a^2 b^2 \] \end{proof}""")
    [link] = found.paper.links
    matches = Fitting(link, vocabulary_of(found.paper, link.unit, link.context).sorts, {}).matches()
    assert found._text(matches[0][-1].term, link) == "implies(a*b > 2, log(gamma(a*b)) <= (a*b)**2)"


def test_an_index_is_never_matched_with_a_real(draft):
    checks = draft(r"""% verify: given h(k) = 0 for k in 0..oo
    \begin{proof} \[ h(\frac12) = 0 \] \end{proof}""").checked()
    assert findings(checks) != ["follows"]


def test_lines_that_clash_prove_nothing(draft):
    checks = draft(r"""\begin{proof} Here $c = 1 - e^2$ and also $c = 2 + e^2$. Hence
    \[ c \ge 7 + u \] \end{proof}""").checked()
    assert findings(checks) != ["follows"]


@pytest.mark.parametrize(
    ("stated", "finding"), [(r"\frac{L \|u - v\|}{n}", "suspect"), (r"\frac{3 L \|u - v\|^2}{n}", "follows")]
)
def test_a_conclusion_must_not_misstate_the_last_bound_of_its_proof(draft, stated, finding):
    checks = draft(rf"""\begin{{theorem}} Let $w \in \mathcal{{W}}$, $L > 0$ and $n > 0$. Then
    \[ G(w) \le {stated}. \] \end{{theorem}}
    \begin{{proof}} So \[ G(w) \le \frac{{L \|u - v\|^2}}{{n}}. \] \end{{proof}}""").checked()
    assert checks[2].finding == finding
    assert (r"\|u - v\|^{2}" in checks[2].link.mend) == (finding == "suspect")


def test_a_rearranged_bound_is_a_slip_unless_a_usual_condition_explains_it(draft):
    checks = draft(r"""\begin{proof} Let $c > 1$. We need \[ m \log(c) \ge b, \]
    that is \[ m \ge b \log(c). \] \end{proof}
    \begin{proof} We know \[ a \le b \eta^2, \]
    and so \[ a \le b \eta. \] \end{proof}""").checked()
    assert (checks[2].finding, checks[4].finding) == ("suspect", "needs context")
    assert r"b /\log(c)" in checks[2].link.mend


def test_a_sign_that_a_line_needs_is_suggested_even_if_the_link_stays_open(draft):
    from verify.papers.checking.agenda import Agenda
    from verify.papers.checking.assembling import wanted_signs
    from verify.papers.checking.attempts import Attempts

    found = draft(r"\begin{proof} We know $a_t \le b_t$. Hence \[ c a_t \le c b_t \] \end{proof}")
    [(_, task)] = Agenda(found.paper, "main.tex", found.paper.units).begin()
    assert wanted_signs(task, Attempts(task.vocabulary, 0, 120), task.tiers.growing[0]) == ["c > 0"]


@pytest.mark.parametrize(
    ("assumed", "said"),
    [
        (r"$p, q \in \mathbb{R} : 0 < p < q$", ["0 < p", "p < q"]),
        (r"\[ p < q \Leftrightarrow 2p < 2q \]", ["p < q", "2*p < 2*q"]),
        (r"\[ p < q \implies 2p < 2q \]", None),
    ],
)
def test_an_assumption_may_introduce_or_restate_its_bound(draft, assumed, said):
    found = draft(rf"\begin{{assumption}} {assumed} \end{{assumption}} \[ p \le q \]")
    assert found.hypotheses() == said if said else "p < q" not in found.hypotheses()


def test_a_pair_of_indices_above_is_no_power(draft):
    assert draft(r"\[ D_t^{ij} \le 1 \]").links == ["D[t, i, j] <= 1"]


def test_a_line_about_something_chosen_is_not_claimed_for_all_values(draft):
    checks = draft(r"""\begin{proof} For any $u > 0$, we have $u = 2 c$ for some $c$. Hence
    \[ c \ge 5 \] \end{proof}""").checked()
    assert findings(checks) == ["needs context"]


def test_a_guard_that_was_left_out_is_still_reported(draft):
    checks = draft(r"""\section{Rule} The rule is \[ u_k = 3 u_{k-1} \quad \forall k \ge 4. \]
    \section{Proofs} \begin{proof} \[ u_{n+1}^2 = 9 u_n^2 \] \end{proof}""").checked()
    assert checks[2].finding == "follows"
    assert "n >= 3" in checks[2].message


def test_a_word_with_a_time_index_is_a_factor(draft):
    assert draft(r"\[ \mathrm{Gain}_t \le \mathrm{Gain}_{t-1} c \]").links == ["Gain[t] <= Gain[t - 1]*c"]
