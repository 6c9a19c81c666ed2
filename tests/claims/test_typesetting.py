from itertools import product
from xml.etree import ElementTree

import pytest

from verify.claims import ClaimError, parse
from verify.claims.latex import to_latex
from verify.claims.mathml import to_mathml
from verify.claims.printing.informal import parse_informal
from verify.claims.symbolic import UNARY_FUNCTIONS


def tight(source):
    return source.replace(" ", "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("z + a - 1 >= b*a", r"z+a-1\ge ba"),
        ("a - (b - c)", "a-(b-c)"),
        ("a - -b", "a-(-b)"),
        ("a*-b", "a(-b)"),
        ("-(a + b)*c", "-(a+b)c"),
        ("(-x)^2*-x^2", "(-x)^2(-x^2)"),
        ("(a^b)^c - a^b^c", "(a^b)^c-a^{b^c}"),
        ("(a/b)^2", r"\left(\frac{a}{b}\right)^2"),
        ("(a + 1)/(2*b)", r"\frac{a+1}{2b}"),
        ("2*3*x*2^k", r"2\cdot 3x\cdot 2^k"),
        ("2*(1/2)", r"2\cdot\frac{1}{2}"),
        ("n^(-1/(b + 1))", "n^{-1/(b+1)}"),
        ("x^(a/(b*c)) + x^(a/b*c)", "x^{a/(bc)}+x^{(a/b)c}"),
        ("0.10 + 1e-30 + 2.5e3^2", r"0.10+10^{-30}+(2.5\times 10^3)^2"),
        ("x1 + y_2^2 + z_t_1", "x_1+y_2^2+z_{t,1}"),
        ("gamma_hat + w_bar_t + lambda_max", r"\hat{\gamma}+\bar{w}_t+\lambda_{\mathrm{max}}"),
        ("f_star^2", r"(f^{\star})^2"),
        ("ε + ϵ + Gamma + pi", r"\varepsilon+\epsilon+\Gamma+\pi"),
        ("lr*x", r"\mathrm{lr}\,x"),
        ("sqrt(abs(x))", r"\sqrt{\lvert x\rvert}"),
        ("dot(u, v) <= norm(u)", r"\langle\boldsymbol{u},\boldsymbol{v}\rangle\le\lVert\boldsymbol{u}\rVert"),
        ("floor(x) != ceil(x)", r"\lfloor x\rfloor\ne\lceil x\rceil"),
        ("0 < x <= 1 or not x == 2", r"0<x\le 1\text{or}\neg(x=2)"),
        ("(a > 0 or b > 0) and c > 0", r"(a>0\text{or}b>0)\text{and}c>0"),
        ("sum(k + 1, k, 1, n)", r"\sum_{k=1}^n(k+1)"),
        ("sum(k, k, 1, n) + c", r"\left(\sum_{k=1}^n k\right)+c"),
        ('limit(x, x, 0, "-")', r"\lim_{x\to 0^-}x"),
        ("limit(x, x, -oo) == -oo", r"\lim_{x\to-\infty}x=-\infty"),
        ("diff(a*x, x)", r"\frac{\mathrm{d}}{\mathrm{d}x}(ax)"),
        ("diff_at(x, x, 0)", r"\left[\frac{\mathrm{d}}{\mathrm{d}x}x\right]_{x=0}"),
        (
            "piecewise((1, x > 0), 0)",
            r"\left.\begin{cases}1&\text{if}x>0\\0&\text{otherwise}\end{cases}\right\rbrace",
        ),
    ],
)
def test_latex_keeps_the_order_and_the_meaning(text, expected):
    assert tight(to_latex(parse(text, vectors=["u", "v"]))) == tight(expected)


THEORIES = [
    ("norm(grad(f[i], x[t]))^2", r"\lVert\nabla f_i(x_t)\rVert^2"),
    ("x_star[t]^2 + x[t]^2", r"(x_t^{\star})^2+x_t^2"),
    ("forall(a[t] > 0, t, 0, T - 1)", r"\forall t\in\lbrace 0,\dots,T-1\rbrace:a_t>0"),
    ("exists(a[t] > 0, t, 1, oo)", r"\exists t\in\lbrace 1,\dots\rbrace:a_t>0"),
    ("forall(forall(x < y, y), x) and c > 0", r"(\forall x,y:x<y)\text{and}c>0"),
    ("forall(exists(y > x, y), x, x > 0)", r"\forall x\text{with}x>0:\exists y:y>x"),
    ("implies(implies(a > 0, b > 0), c > 0)", r"(a>0\Longrightarrow b>0)\Longrightarrow c>0"),
    ("expect(X)^2 <= expect_at(X^2, t + 1)", r"\mathbb{E}[X]^2\le\mathbb{E}_{t+1}[X^2]"),
    ("prob(X > 1) == indicator(a > 0)", r"\mathbb{P}(X>1)=\mathbf{1}[a>0]"),
    ("normal(X, 0, 2*s)", r"X\sim\mathcal{N}(0,(2s)^2)"),
    ("transpose(A*B) + inv(A)^2", r"(AB)^{\top}+(A^{-1})^2"),
    ("outer(u + v, w)", r"(u+v)w^{\top}"),
    (
        "opnorm(A) + norminf(x) + entry(A, i, j)",
        r"\lVert A\rVert_{\mathrm{op}}+\lVert x\rVert_{\infty}+[A]_{i,j}",
    ),
    ("psd(A - B) or eigmin(A) < 0", r"A-B\succeq 0\text{or}\lambda_{\mathrm{min}}(A)<0"),
    ("prox(f, x, a + b) - project(K, x)", r"\mathrm{prox}_{(a+b)f}(x)-\Pi_K(x)"),
    ("subgradient(g, f, x)", r"g\in\partial f(x)"),
    ("integral(x + 1, x, 0, oo)", r"\int_0^{\infty}(x+1)\,\mathrm{d}x"),
    ("sup(x, x, x < 1) + 1", r"\left(\sup_{x:x<1}x\right)+1"),
    ("factorial(2*n)^2 + binomial(n, k)", r"((2n)!)^2+\binom{n}{k}"),
    ("normal_cdf(x) + gamma(x)", r"\Phi(x)+\Gamma(x)"),
    ("normal_cdf(x) + Phi(x)", r"\mathtt{normal\_cdf}(x)+\Phi(x)"),
]


@pytest.mark.parametrize(("text", "expected"), THEORIES)
def test_each_theory_has_its_usual_signs(text, expected):
    tree = parse_informal(text)
    assert tight(to_latex(tree)) == tight(expected)
    assert ElementTree.fromstring(f"<p>{to_mathml(tree).replace('<wbr>', '')}</p>").find("math") is not None


def test_different_groupings_look_different():
    binary = ["({}) + ({})", "({}) - ({})", "({})*({})", "({})/({})", "({})^({})"]
    unary = ["{}", "-({})", "sum({}, k, 1, n)", "diff({}, x)", "limit({}, x, 0)", "exp({})"]
    texts = set()
    for outer, inner, wrap, frame in product(binary, binary, unary, ["{}", "z^({})"]):
        for a, b, c in product([*"a2"], [wrap.format("b")], [*"c3"]):
            texts |= {frame.format(outer.format(inner.format(a, b), c))}
            texts |= {frame.format(outer.format(a, inner.format(b, c)))}
            texts |= {frame.format(outer.format(a, wrap.format(inner.format("b", c))))}
    trees = set(map(parse, texts))
    assert len({to_latex(tree) for tree in trees}) == len(trees) > 2000


def test_different_variables_look_different():
    names = "x x1 x_1 x_ x__1 x01 x_hat x̂ x_hat_1 x_1_hat x1_hat eps epsilon ε varepsilon ϵ A Alpha Α lam λ"
    names = [*names.split(), "x_star", "x_star_star", "x_s", "x_alpha", "x_α", "x_1_2", "x_12", "x12", "é"]
    for typeset in (to_latex, to_mathml):
        assert len({typeset(parse(name), names) for name in names}) == len(names)
    assert tight(to_latex(parse("x1 - x_1"))) == r"\mathtt{x1}-x_1"


@pytest.mark.parametrize(
    "text",
    [
        *(f"{name}(x/2) < 1" for name in UNARY_FUNCTIONS),
        "min(a, b, 1e-3) > max(w_bar, x_tilde_1^2) and not (dot(u, u) == norm(u)^2)",
        'limit(sum(1/k, k, 1, n), x, 0, "+") >= diff(piecewise((x, x < 0), (1, x < 1), 2), x)',
    ],
)
def test_mathml_is_well_formed(text):
    root = ElementTree.fromstring(f"<p>{to_mathml(parse(text, vectors=['u'])).replace('<wbr>', '')}</p>")
    arity = {"mfrac": 2, "msub": 2, "msup": 2, "mover": 2, "munder": 2, "msubsup": 3, "munderover": 3}
    assert all(len(node) == arity.get(node.tag, len(node)) for node in root.iter())
    assert "<" in root.itertext() or ">" in root.itertext()


def test_only_a_long_formula_can_break_across_lines():
    assert to_mathml(parse("x + 1 > 0")).count("<math") == 1
    assert to_mathml(parse(" + ".join(f"a_{n}*x^{n}" for n in range(6)) + " > 0")).count("<math") == 7


def test_prose_may_apply_functions_and_need_not_declare_vectors():
    assert tight(to_latex(parse_informal("f(w_t, 1)^2 <= norm(w - (0, 1))"))) == tight(
        r"f(w_t,1)^2\le\lVert w-(0,1)\rVert"
    )
    for text in ("norm(a, b)", "f(", "verify run", "(a,)"):
        with pytest.raises(ClaimError):
            parse_informal(text)
