"""Files, macros, dead text, and bad input."""

import pytest

from verify.papers.source import files


@pytest.mark.parametrize(
    ("definitions", "formula", "read"),
    [
        (r"\newcommand{\sq}[1]{#1^2}", r"\sq{a}", "a**2"),
        (r"\newcommand\sq[2][3]{#2^{#1}}", r"\sq{a} + \sq[4]{b}", "a**3 + b**4"),
        (r"\def\over#1|#2.{\frac{#1}{#2}}", r"\over a+b|c.", "(a + b)/c"),
        (r"\DeclareMathOperator{\lg}{log}", r"\lg(a)", "log(a)"),
        (r"\DeclarePairedDelimiter\norm\lVert\rVert", r"\norm*{a} + \norm[\big]{b}", "norm(a) + norm(b)"),
        (r"\DeclarePairedDelimiterX\ip[2]\langle\rangle{#1,#2}", r"\ip*{a}{b}", "dot(a, b)"),
        (r"\NewDocumentCommand\p{O{2} m}{#2^#1}", r"\p{a} + \p[3]{b}", "a**2 + b**3"),
        (r"\let\root\sqrt \let\e=\eta", r"\root{\e}", "sqrt(eta)"),
        (r"\let\old\eta \renewcommand\eta{2\old}", r"\eta", "2*eta"),
        (r"\newcommand\a{1}\providecommand\a{2}", r"\a", "1"),
        (r"\newcommand\wh{\ensuremath{\widehat}}", r"\wh a", "a_hat"),
        (r"\def\mk#1{\expandafter\def\csname v#1\endcsname{\bar #1}}\mk a", r"\va", "a_bar"),
        (r"\newif\iflong\longtrue\iflong\def\c{2}\else\def\c{3}\fi", r"\c", "2"),
        (r"\newcommand\norm{\mathcal{N}}", r"\norm(a, b)", "N(a, b)"),
        (r"\newcommand\diff[1]{\textcolor{red}{#1}}", r"\diff{a} + b", "a + b"),
        (
            r"\makeatletter\def\abs{\@ifstar\big@abs\big@abs}\def\big@abs#1{|#1|}\makeatother",
            r"\abs*{a}",
            "abs(a)",
        ),
    ],
)
def test_macros_mean_what_they_expand_to(draft, definitions, formula, read):
    found = draft(rf"{definitions} \[ 0 \le {formula} \]")
    assert (found.links, found.problems) == ([f"0 <= {read}"], [])


@pytest.mark.parametrize(
    "dead",
    [
        "% \\[ 1 < 0 \\]\n",
        r"\iffalse \[ 1 < 0 \] \ifx\a\b \fi \[ 1 < 0 \] \fi",
        r"\if0 \[ 1 < 0 \] \fi",
        r"\newcommand{\hide}[1]{} \hide{\begin{theorem} \[ 1 < 0 \] \end{theorem}}",
        r"\begin{comment} \[ 1 < 0 \] \end{comment}",
        r"\excludecomment{old} \begin{old} \[ 1 < 0 \] \end{old}",
        r"\begin{verbatim} \[ 1 < 0 \] { \end{verbatim} \verb|$|",
        "% verify: skip\n\\[ 1 < 0 \\]",
    ],
)
def test_dead_text_is_not_checked(draft, dead):
    found = draft(rf"\begin{{document}} {dead} \[ 0 < 1 \] \end{{document}} \[ 2 < 0 \]")
    assert (found.links, found.problems) == (["0 < 1"], [])


def test_a_definition_ends_with_its_environment(draft):
    found = draft(r"\def\c{1}\begin{document}\begin{proof}\def\c{2}\[0<\c\]\end{proof}\[0<\c\]\end{document}")
    assert found.links == ["0 < 2", "0 < 1"]


def test_each_link_has_the_file_and_line_of_its_sign(draft):
    main = "\\def\\be{\\begin{align}}\\def\\so#1{\\overset{#1}{\\le}}\n\\input{part/a}\n\\[ 4\n< 5 \\]"
    found = draft(main, part__a="% one\n\\be 1 &=\n1 \\\\\n\n&\\so{(a)} 2 \\\\ &\n+ 1\n< 4 \\end{align}")
    assert found.places == [("part/a.tex", 2), ("part/a.tex", 5), ("part/a.tex", 7), ("main.tex", 4)]


@pytest.mark.parametrize(
    "saved",
    [lambda b: b"\xef\xbb\xbf" + b, lambda b: b.replace(b"\n", b"\r\n"), lambda b: b.replace(b"\n", b"\r")],
)
def test_the_way_a_file_is_saved_does_not_matter(draft, saved):
    found = draft(saved(b"% verify: given a > 0\n\n\\[ 0 <\n a \\]\n"))
    assert (found.places, found.hypotheses(), found.problems) == ([("main.tex", 3)], ["a > 0"], [])


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (r"\input{absent}", "'absent' is missing"),
        (r"\input{main}", "circular"),
        (r"\input{../elsewhere}", "outside the main file's folder"),
        (r"\def\a{\a} \a", r"\a is recursive"),
        (r"\def\a#1{\a{#1#1}} \[ \a{x} = 1 \]", r"\a is recursive"),
        (r"\newenvironment{e}{\begin{e}}{} \begin{e}", "recursive"),
        (r"\[ \frac{1}{2 < 1 \]", "never closed"),
        (r"text } text", "closes no {"),
        (r"\begin{proof}\begin{align} 1 < 2 \end{proof}", "never closed"),
        ("caf\udce9", "not UTF-8"),
        ("% verify: vectrs x", "nearest known word is 'vectors'"),
        ("% verify: given x >", "missing"),
        ("% verify: let 2 x = 1", "let name = formula"),
    ],
)
def test_bad_input_is_placed_and_the_rest_is_read(draft, bad, cause):
    found = draft(f"\\[ 0 < 1 \\]\n{bad}\n\n\\[ 1 < 3 \\]\n".encode(errors="surrogateescape"))
    [(file, line, message)] = found.problems
    assert (file, line) == ("main.tex", 2)
    assert cause in message
    assert (found.links[0], found.links[-1]) == ("0 < 1", "1 < 3")


def test_a_link_to_a_file_outside_the_folder_is_not_followed(draft, tmp_path, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "other.tex"
    outside.write_text(r"\[ 7 < 8 \]")
    (tmp_path / "part.tex").symlink_to(outside)
    found = draft(r"\input{part}")
    assert found.links == []
    assert "outside" in found.problems[0][2]


def test_input_past_a_limit_is_refused(draft):
    assert "limit of 4 MiB" in draft("x" * (files.MAX_BYTES + 1)).problems[0][2]
    assert "nest more than" in draft(rf"\[ {'(' * 500}x{')' * 500} < 1 \]").links[0]
    assert "nest more than" in draft(rf"\[ {'{' * 500}x{'}' * 500} < 1 \]").problems[0][2]
    assert "longer than the limit" in draft(rf"\[ {'x+' * 3000}x < 1 \]").links[0]
