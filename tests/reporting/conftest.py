"""Stored reports to render. They are written out as records, so these tests need no prover."""

import html
import re

import pytest

from verify import reporting
from verify.records import (
    CheckResult,
    ClaimText,
    DerivationText,
    Figure,
    FormText,
    Label,
    LemmaResult,
    Obligation,
    ProofLine,
    Report,
    Series,
    Trial,
)

FIGURE = Figure(
    "Error against the radius",
    (
        Series("error", (1.0, 1e2, 1e4, 1e6), (0.5, 0.1, 0.02, 0.004)),
        Series("rate", (1.0, 1e6), (1.0, 0.008), "dashed"),
    ),
    (Label("start", 1.0, 0.5),),
    "radius",
    "error",
    log_x=True,
    log_y=True,
    caption="The error falls like `1/B^(1/3)`.",
)
OUTLINE = (
    ProofLine(0, (), "exp(x) >= 1 + x", "Either x >= 0, or not."),
    ProofLine(1, ("x >= 0",), "exp(x) >= 1 + x", "Put exp(x) - 1 for x**2/2."),
    ProofLine(1, ("x < 0",), "a contradiction", "This is a statement about polynomials, which z3 decides."),
)


def claim_check(id, role, verdict, show, *given, **more):
    return CheckResult(id, role, verdict, id.capitalize(), claim=ClaimText(show, given), **more)


@pytest.fixture(scope="session")
def text_of():
    """The words of a report's or a record's HTML, with formulas as they were typed."""

    def text(record):
        page = reporting.render(record, "html") if isinstance(record, Report) else reporting.fragment(record)
        page = re.sub(r"(?s)<(style|script).*?</\1>", "", page)
        page = re.sub(r'<span title="([^"]*)">.*?</span>', r"\1", page)
        page = re.sub(r"</?(a|span|strong|code)\b[^>]*>", "", page)
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", page)).split())

    return text


@pytest.fixture(scope="session")
def paper():
    """Every verdict, role and kind of erratum, in results that depend on each other."""
    false = LemmaResult(
        "paper.lemma_1",
        "Lemma 1",
        "For every real `x`, the square `x^2` is at least `x`.",
        "A. Author, On Squares, Lemma 1",
        typos=("The bound `gamma_hat` lacks its hat.",),
        checks=(
            claim_check(
                "squares grow",
                "statement",
                "refuted",
                "x**2 >= x",
                "x >= 0",
                erratum=True,
                erratum_kind="false statement",
                erratum_note="It fails between 0 and 1.",
                reading="`x` is any nonnegative real.",
                variables=("x",),
                witness={"x": "1/2"},
                sides="x**2 >= x is false: the left side is 1/4 and the right side is 1/2",
            ),
            claim_check("from one on", "correction", "proved", "x**2 >= x", "x >= 1", repairs="squares grow"),
        ),
    )
    proved = claim_check("tangent", "statement", "proved", "exp(x) >= 1 + x", outline=OUTLINE, trusts=("z3",))
    flawed = claim_check("sign", "step", "refuted", "-x >= 0", erratum=True, witness={"x": "1"}, seconds=0.25)
    tested = CheckResult(
        "rate",
        "statement",
        "tested",
        "Rate",
        trial=Trial(40, 2, "0.031", "a factor of 1.1"),
        figures=(FIGURE,),
    )
    base = Obligation("Base", ClaimText("1 > 0"), "proved", outline=OUTLINE)
    assuming = CheckResult(
        "invariant",
        "statement",
        "proved",
        "Invariant",
        claim=ClaimText(
            "x > 0", form=FormText("iterates", state="x", start="1", moves=(FormText(to="2*x"),))
        ),
        derivations=(DerivationText("Stationary points", ("2*x - lambda_1 = 0",), (base,)),),
        trusts=("the iterates exist",),
        applies=("paper.lemma_2/tangent",),
        assumptions=("the iterates exist",),
    )
    routine = claim_check("routine", "step", "proved", "zeta**2 >= 0")
    hard = claim_check("hard", "statement", "undecided", "sin(x) < 2", message="Out of time.")
    broken = CheckResult(
        "load", "statement", "error", message="/home/ada/paper/seven.py: bad\n    2x\n     ^"
    )
    lemmas = (
        false,
        LemmaResult("paper.lemma_2", "Lemma 2", uses=("paper.lemma_1",), checks=(proved, flawed, routine)),
        LemmaResult("paper.lemma_3", "Lemma 3", checks=(tested,)),
        LemmaResult(
            "paper.theorem_4", "Theorem 4", uses=("paper.lemma_2", "paper.lemma_3"), checks=(proved,)
        ),
        LemmaResult("paper.theorem_5", "Theorem 5", uses=("paper.lemma_3", "other.one"), checks=(assuming,)),
        LemmaResult("paper.lemma_6", "Lemma 6", checks=(hard,)),
        LemmaResult("paper.lemma_7", "Lemma 7", checks=(broken,)),
    )
    return Report(lemmas, "verify run /home/ada/paper", 7, {"z3": "4.13.9"})


@pytest.fixture(scope="session")
def long(paper):
    """Results of many screens each, of which the last is named in all the others."""
    proof = tuple(ProofLine(0, (), f"x^{n} + x/{n} >= 0", "By the last step. " * 9) for n in range(1, 40))
    check = CheckResult("c", "statement", "proved", claim=ClaimText("x^2 >= 0"), outline=proof)
    lemmas = (
        LemmaResult(f"long.r{n}", f"Fact 2.{n}", "Recall Fact 2.1 and `gamma`.\n\n" * 40, checks=(check,))
        for n in range(20, 0, -1)
    )
    return Report((*paper.lemmas, *lemmas))


@pytest.fixture(scope="session")
def saying():
    """Makes a report with the same text in every field that a user or a stored file controls."""

    def report(text):
        claim = ClaimText(text, (text,), (text,), (text,))
        outline = (ProofLine(0, (text,), text, text),) * 2
        part = Obligation(text, claim, "undecided", text, outline=outline)
        figure = Figure(text, (Series(text, (1.0,), (2.0,)),), (Label(text, 1, 2),), text, text, caption=text)
        check = CheckResult(
            text,
            "statement",
            "refuted",
            text,
            text,
            erratum=True,
            erratum_note=text,
            severity="grave",
            same_as=text,
            reading=text,
            claim=claim,
            remarks=(text,),
            variables=(text,),
            witness={text: text, "u": [text]},
            sides=text,
            outline=outline,
            trusts=(text,),
            assumptions=(text,),
            derivations=(DerivationText(text, (text,), (part,)),),
            trial=Trial(1, 0, text, text),
            figures=(figure,),
        )
        repair = CheckResult("repair", "correction", "error", text, f"{text}\n{text}", repairs=text)
        first = LemmaResult(text, text, text, text, (), (text,), (check, repair), text, {text: text})
        second = LemmaResult(f"{text}.b", text, uses=(text, f"{text}.c"), checks=(check,))
        return Report((first, second), text, 0, {text: text})

    return report


@pytest.fixture(scope="session")
def markup():
    """Text that means something in HTML, XML, Markdown, TeX or matplotlib."""
    return (
        "<u id=x>a</u> </script> <!-- ]]> &amp; \"q' *b* _c_ [d](e) ![f](g) ~~h~~ | # $\\bad$ \\input{i} "
        "% ^ } :smile: www.j.org http://k.org \x00\x1b\u202e ε ≤ é 漢 x₁²"
    )
