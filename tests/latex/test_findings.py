"""Which links follow and from what, and which are slips."""


def test_a_link_says_what_it_follows_from(draft):
    checks = draft(r"""\begin{lemma} Let $0 < \eta \le 1/L$ and $L > 0$. Then
    \[ \eta (1 - \eta L / 2) \ge \eta / 4. \] \end{lemma}
    \begin{proof} \begin{align*} \eta (1 - \eta L / 2)
      &= \eta - L\eta^2/2 \\
      &\ge \eta / 2. \end{align*} \end{proof}""").checked()
    assert [check.finding for check in checks.values()] == ["follows"] * 3
    assert checks[4].link.used == ()
    assert "main.tex:1: eta <= 1/L" in checks[5].link.used
    assert not any(name.startswith("printed") for check in checks.values() for name in check.trusts)


def test_an_unproved_line_is_trusted_as_printed_by_all_that_rest_on_it(draft):
    checks = draft(r"""\begin{proof} By a deep theorem,
    \[ a \le b. \]
    Hence \[ a + 1 \le b + 1, \]
    and \[ 2a + 2 \le 2b + 3. \] \end{proof}""").checked()
    assert checks[2].finding == "needs context"
    assert [(checks[n].finding, "printed main.tex:2" in checks[n].trusts) for n in (3, 4)] == [
        ("follows", True)
    ] * 2


def test_a_conclusion_does_not_prove_itself_even_if_stated_twice(draft):
    checks = draft(r"""\begin{theorem} It holds that $a \le b$. \end{theorem}
    \begin{theorem} It holds that $a \le b$. \end{theorem} \begin{proof}
    \[ a \le b \] \end{proof}""").checked()
    assert checks[3].finding == "needs context"


def test_a_slip_is_mended_in_the_authors_own_macros(draft):
    checks = draft(r"""\newcommand{\lr}{\eta}\newcommand{\sq}[1]{\left\|#1\right\|^2}
    \begin{proof} \[ \sq{x - \lr g} = \sq{x} - \lr \langle x, g\rangle + \lr^2 \sq{g} \]
    \end{proof}""").checked()
    assert (checks[2].finding, checks[2].verdict, checks[2].exit_code()) == ("suspect", "undecided", 1)
    assert checks[2].link.mend == r"write `- 2\lr \langle x, g\rangle` for `- \lr \langle x, g\rangle`"


def test_a_link_that_lacks_a_hypothesis_is_no_slip(draft):
    checks = draft(r"""% verify: given c > 0
    \begin{proof} \[ 3 a b \le 2 a (b + b) \] \end{proof}
    \begin{proof} \[ c \eta^2 + c \le c (\eta + 1) \] \end{proof}""").checked()
    assert [check.finding for check in checks.values()] == ["needs context"] * 2
    assert checks[2].link.settle == ("% verify: given a > 0", "% verify: given b > 0")
    assert r"% verify: given \eta \le 1" in checks[3].link.settle


def test_only_numbers_or_a_complete_context_make_a_link_false(draft):
    checks = draft(r"""\begin{proof} \[ \frac13 + \frac15 < \frac12 \] \end{proof}
    \begin{proof} \[ a \le b \] \end{proof}
    % verify: complete
    \begin{proof} \[ a \le b \] \end{proof}
    \begin{proof} \[ a \le b \otimes c \] \end{proof}
    \begin{lemma} Let $a \in \mathcal{S}(b)$. \end{lemma} \begin{proof} \[ a \le 0 \] \end{proof}
    \begin{proof} \[ \log 2 = 0.693 \] \end{proof}""").checked()
    assert [line for line, check in checks.items() if check.finding != "needs context"] == [1, 4]
    assert (checks[1].verdict, checks[4].verdict) == ("refuted", "refuted")


def test_a_slip_is_reported_once_and_hides_no_other(draft):
    checks = draft(r"""% verify: complete
    \begin{lemma} Let $a > 0$. \end{lemma} \begin{proof}
    \[ b = 2a \] \[ a + a = a \]
    Hence \[ 3 a = 5 a. \] \end{proof}
    \begin{lemma} Let $a > 0$ and $b = 3a$. \end{lemma} \begin{proof} We have \[ (a + c)^2 \le a^2 + c^2, \]
    and so \[ (a + c)^2 + b \le a^2 + c^2 + 3a. \] \end{proof}""").checked()
    assert [checks[line].finding for line in (3, 4, 5, 6)] == ["false", "false", "false", "follows"]
    assert "printed main.tex:5" in checks[6].trusts


def test_two_readings_are_told_with_the_line_that_settles_them(draft):
    checks = draft(r"""% verify: complete
    \begin{proof} \[ 2/3x = \frac{2x}{3} \]
    \[ u(1 + z) = u(2 + z) - u(z - z + 1) \] \end{proof}""").checked()
    assert [check.finding for check in checks.values()] == ["unread", "unread"]
    assert "two readings" in checks[2].message
    assert "% verify: reals u" in checks[3].link.settle[0]


def test_a_name_under_a_mean_is_random_unless_shown_otherwise(draft):
    checks = draft(r"\begin{proof} \[ \mathbb{E}[Z^2] = \mathbb{E}[Z]^2 \] \end{proof}").checked()
    assert checks[1].finding != "follows"
    assert checks[1].link.read_as == "expect(Z**2) == expect(Z)**2"


def test_a_mean_that_must_be_finite_is_named(draft):
    checks = draft(
        r"\begin{proof} \[ \mathbb{E}[(Z + 1)^2] = \mathbb{E}[Z^2 + 2Z] + 1 \] \end{proof}"
    ).checked()
    assert (checks[1].finding, len(checks[1].assumptions) > 0) == ("follows", True)


def test_a_step_after_a_slip_does_not_report_it_again(draft):
    checks = draft(r"""\begin{proof} \begin{align*} (a + b)^2
    &= a^2 + ab + b^2 \\
    &= (a - b)^2 + 4ab \end{align*} \end{proof}""").checked()
    assert [check.finding for check in checks.values()] == ["suspect", "needs context"]


def test_a_factor_is_mended_inside_a_function(draft):
    checks = draft(r"\begin{proof} \[ \exp(-a + a/2) = \exp(-\frac{ab}{b}) \] \end{proof}").checked()
    assert checks[1].link.mend == r"write `\exp(-\frac{ab}{2b})` for `\exp(-\frac{ab}{b})`"


def test_the_tightest_mend_of_a_bound_is_shown(draft):
    checks = draft(r"""% verify: complete
    \begin{proof}
    \[ 2ab - b^2 \le a^2 - 2(a - b)^2 \] \end{proof}""").checked()
    assert checks[3].link.mend == "write `- (a - b)^2` for `- 2(a - b)^2`"


def test_a_free_index_has_its_range_and_a_line_holds_throughout_it(draft):
    checks = draft(r"""% verify: given a_{t+1} \le a_t / 2 and a_t \ge 0 for t in 0..T-1
    % verify: given T \ge 3
    \begin{proof} \[ a_{t+1} \le a_t \]
    \[ b_{t+1} \le a_t + b_t \]
    \[ b_2 \le a_0 + a_1 + b_0 \] \end{proof}""").checked()
    assert "t >= 0" in checks[3].message
    assert "t <= T - 1" in checks[3].message
    assert (checks[5].finding, "printed main.tex:4" in checks[5].trusts) == ("follows", True)


def test_a_bound_for_one_step_is_summed_into_a_defined_total(draft):
    checks = draft(r"""% verify: given T \ge 1 and R = \sum_{t=1}^T (a_t - b_t)
    % verify: given \eta_t > 0 and a_t - b_t \le \frac{\|w_t\|^2}{2\eta_t} + \frac{\eta_t}{2} for t in 1..oo
    \begin{proof} \[ R \le \sum_{t=1}^T \frac{\|w_t\|^2}{2\eta_t} + \frac12 \sum_{t=1}^T \eta_t \]
    \end{proof}""").checked()
    assert checks[3].finding == "follows"


def test_events_that_imply_each_other_are_equally_likely(draft):
    checks = draft(r"""% verify: random X
    \begin{proof} \[ \Pr(X \ge u) = \Pr(2X \ge 2u) \]
    \[ \Pr(X \ge 1) = \Pr(X \ge 2) \] \end{proof}""").checked()
    assert [check.finding for check in checks.values()] == ["follows", "needs context"]


def test_a_bound_on_a_function_that_nothing_describes_is_no_slip(draft):
    checks = draft(r"""% verify: given L > 0 and a > 0
    \begin{proof} \[ \|\nabla f(u) - \nabla f(v)\| \le L \|u - v\| \] \end{proof}
    \begin{proof} \[ |f(a)| \le 3 |f(a + 1)| + |f(a)|/2 \] \end{proof}""").checked()
    assert [check.finding for check in checks.values()] == ["needs context"] * 2
    assert "what f is" in checks[3].message


def test_an_inner_sum_is_not_taken_to_have_terms(draft):
    checks = draft(r"""% verify: given n \ge 1
    \begin{proof} \[ \sum_{t=0}^{n-1} \sum_{k=1}^t a_k \le -1 \] \end{proof}""").checked()
    assert checks[2].finding == "needs context"


def test_a_proved_line_holds_only_under_the_hypotheses_that_its_proof_used(draft):
    checks = draft(r"""\begin{lemma} Let $u > 7$ and $g(u) = u^3$. \end{lemma}
    \begin{proof} \begin{equation}\label{square} g(u) \le u^3 + u^2 \end{equation} \end{proof}
    \begin{lemma} Let $u < 0$. \end{lemma}
    \begin{proof} By \eqref{square}, \[ g(u) \le u^3 + u^2 + 1 \] \end{proof}""").checked()
    assert [check.finding for check in checks.values()] == ["follows", "needs context"]


def test_a_proved_line_holds_only_where_its_terms_are_defined(draft):
    checks = draft(r"""\begin{lemma} Let $u > 7$. \end{lemma}
    \begin{proof} \begin{equation}\label{logs} \log(u^2) = 2\log(u) \end{equation} \end{proof}
    \begin{proof} By \eqref{logs}, \[ u \ge 0 \] \end{proof}""").checked()
    assert [check.finding for check in checks.values()] == ["follows", "needs context"]


def test_what_may_be_an_operator_is_no_ground_for_a_slip(draft):
    checks = draft(r"""\begin{proof} \[ \Delta x + \Delta x = 3 \Delta x \] \end{proof}
    \begin{proof} \[ (a + b)(u) = 2 a u + b u \] \end{proof}""").checked()
    assert [check.finding for check in checks.values()] == ["needs context"] * 2
    assert "increment" in checks[1].message
    assert "argument" in checks[2].message


def test_conditions_from_afar_that_clash_are_left_out(draft):
    checks = draft(r"""Assume that $a > 2$. Assume that $a < 1$.
    \[ (a + 1)^2 \ge 4a \]
    \[ a \ge 7 \]""").checked()
    assert [check.finding for check in checks.values()] == ["follows", "needs context"]


def test_a_transpose_or_a_power_of_a_bounded_number_is_no_doubtful_index(draft):
    checks = draft(r"""% verify: matrices A, P
    % verify: given 0 < r < 1 and n \ge 1
    % verify: complete
    \begin{proof} \[ (A + P)^{\mathsf{T}} A = A^{\mathsf{T}} A + P A \] \end{proof}
    \begin{proof} \[ r^n + r^n \le r^n \] \end{proof}
    \begin{proof} \[ s^n + s^n \le s^n \] \end{proof}""").checked()
    assert [check.finding for check in checks.values()] == ["false", "false", "needs context"]


def test_a_point_for_the_first_rounds_makes_a_slip_suspect_but_never_false(draft):
    checks = draft(r"""% verify: given a_t \ge 1 and a_{t+1} \le a_t - 1 for t in 1..oo
    % verify: complete
    \begin{proof} \[ a_2 + 2 \le a_1 \] \end{proof}""").checked()
    assert checks[3].finding == "suspect"
    assert "first rounds" in checks[3].link.point


def test_squares_that_were_lost_together_are_one_slip(draft):
    checks = draft(r"\begin{proof} \[ (1 - ab)(1 + ab) = 1 - ab \] \end{proof}").checked()
    assert checks[1].link.mend == "write `- a^{2} b^{2}` for `- ab`"


def test_words_on_the_range_of_an_index_hide_no_slip(draft):
    checks = draft(r"""% verify: given a_k \ge 0 for k in 0..K-1
    \begin{lemma} For every $u$ and every $k = 0, \dots, K-1$, the bound holds. \end{lemma}
    \begin{proof} \[ (a_k + 1)^2 \le a_k^2 + a_k + 1 \] \end{proof}""").checked()
    assert checks[3].finding == "suspect"


def test_a_rate_that_the_author_has_bounded_gets_no_further_bound(draft):
    checks = draft(r"""% verify: given 0 < \eta and \eta L \le 1 and L > 0
    \begin{proof} \[ L \eta^3 \le \eta \] \end{proof}""").checked()
    assert checks[2].finding == "suspect"


def test_a_slip_shows_where_no_point_is_found_for_distant_hypotheses(draft):
    checks = draft(r"""% verify: given 0 < u_t < 1 and u_t = v_t for t in 1..T
    % verify: given v_t = w_t and \exp(w_t) + \log(w_t) = 1 for t in 1..T
    \begin{proof} \[ (1 + u_t)^2 \le 1 + u_t + u_t^2 \] \end{proof}""").checked()
    assert (checks[3].finding, checks[3].link.mend) == ("suspect", "write `+ 2u_t` for `+ u_t`")


def test_a_distant_hypothesis_that_saves_a_link_prevents_an_alarm(draft):
    checks = draft(r"""% verify: given 0 < u_t < 1 and u_t = v_t for t in 1..T
    % verify: given v_t = w_t and 2 w_t \le 1 for t in 1..T
    \begin{proof} \[ 2 u_t^2 \le u_t \] \end{proof}""").checked()
    assert checks[3].finding == "follows"


def test_an_index_that_is_off_by_one_in_each_factor_is_one_slip(draft):
    checks = draft(r"\begin{proof} \[ n^2 a_n + n a_n = (n+2)(n+1) a_n \] \end{proof}").checked()
    assert checks[1].link.mend == "write `(n+1)(n) a_n` for `(n+2)(n+1) a_n`"


def test_a_recursion_is_unrolled_into_a_geometric_sum(draft):
    checks = draft(r"""% verify: given 0 < r < 1 and K \ge 1
    % verify: given a_{k+1} \le r a_k + c for k in 0..K-1
    \begin{proof} \[ a_K \le r^K a_0 + c \sum_{k=0}^{K-1} r^k \] \end{proof}""").checked()
    assert checks[3].finding == "follows"


def test_sequences_that_the_author_has_described_get_no_further_order(draft):
    checks = draft(r"""% verify: given a_k \ge 1 and b_k \ge 1 for k in 0..K
    \begin{proof} \[ 3 a_k + b_k \le 2 a_k + 2 b_k \] \end{proof}""").checked()
    assert checks[2].finding == "suspect"


def test_a_step_that_rests_on_words_that_were_not_read_is_no_slip(draft):
    source = r"""%% verify: given c > 0
    \begin{lemma} Let $u$ be %s. Then $u = u$. \end{lemma}
    \begin{proof} \[ c \|u + v\|^2 \le c \|u\|^2 + c \|v\|^2 \] \end{proof}"""
    assert draft(source % "a vector").checked()[3].finding == "suspect"
    assert draft(source % "orthogonal to $v$").checked()[3].finding == "needs context"


def test_conditionings_on_two_variables_are_not_taken_as_nested(draft):
    checks = draft(r"""% verify: random X, Y, Z
    \begin{proof} \[ \mathbb{E}[\mathbb{E}[X \mid Y] \mid Z] = \mathbb{E}[\mathbb{E}[X \mid Z] \mid Y] \]
    \[ \mathbb{E}[\mathbb{E}[X \mid Y]] = \mathbb{E}[X] \] \end{proof}""").checked()
    assert (checks[2].finding, checks[3].finding) == ("unread", "follows")


def test_a_step_is_not_false_for_want_of_a_name_that_the_statement_gives_in_passing(draft):
    source = r"""%% verify: complete
    \begin{lemma} Let $n > 0$. One pass costs $Q = 2n$ %s. \end{lemma}
    \begin{proof} \[ Q/n = 2 \] \end{proof}"""
    assert draft(source % "steps").checked()[3].finding == "follows"
    assert draft(source % "queries").checked()[3].finding == "needs context"
