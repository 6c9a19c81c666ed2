"""One proof as an `align` to paste into a paper. It needs amsmath and amssymb."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from verify.claims.expr import RELATIONS
from verify.claims.latex import to_latex
from verify.records import CheckResult, ClaimText, ProofLine, sentences

from .formulas import Formula, Scope
from .tex_text import ascii_math, escape

_SORTS = ("integers", "vectors", "matrices", "sets", "functions", "random")


def align(check: CheckResult) -> str:
    """For a proved check. Lines under an assumption state it, so that each holds as it stands."""
    assert check.claim
    scope = Scope.of([check])
    given = ", ".join(f"${_math(scope.formula(text))}$" for text in check.claim.given)
    defined = ", ".join(f"${_math(scope.formula(f'{h} == {body}'))}$" for h, body in check.claim.let.items())
    opening = [f"Let {defined}."] * bool(defined) + [f"Assume {given}."] * bool(given)
    rows = " \\\\\n".join(_rows(check.outline, scope))
    comments = _declarations(check.claim, _bases(check.outline, scope))
    return "\n".join([*comments, *opening, r"\begin{align}", rows, r"\end{align}"])


def _bases(outline: Sequence[ProofLine], scope: Scope) -> list[str]:
    """The names with a power that looks like an index."""
    trees = filter(None, (scope.formula(line.show).tree() for line in outline if line.show))
    powers = (node.args for tree in trees for node in tree.walk() if node.op == "pow")
    return sorted({str(base) for base, top in powers if base.is_variable and not top.rational})


def _declarations(claim: ClaimText, bases: Sequence[str]) -> Iterator[str]:
    """Comments that tell `verify run paper.tex` the sorts and the hypotheses."""
    lines = [f"{key} {', '.join(getattr(claim, key))}" for key in _SORTS if getattr(claim, key)]
    lines += [f"dimension {claim.dimension}"] * bool(claim.dimension)
    lines += [f"shape {name} {sizes}" for name, sizes in claim.shapes.items()]
    lines += [f"power {', '.join(bases)}"] * bool(bases)
    lines += [f"let {head} = {body}" for head, body in claim.let.items()]
    lines += [f"given {text}" for text in claim.given]
    return (f"% verify: {' '.join(line.split())}" for line in lines)


def _rows(outline: Sequence[ProofLine], scope: Scope) -> Iterator[str]:
    blocks: list[list[str]] = []
    for number, line in enumerate(outline, 1):
        del blocks[line.depth :]
        tag, reason = rf"\tag{{{number}}}", scope.printed(line.reason)
        if not line.show:
            blocks.append(list(line.given))
            given = [part for text in line.given for part in (", ", scope.formula(text))][1:]
            yield _remark([*reason, sentences.before_assumptions(line), *given, "."]) + tag
        elif line.reason == sentences.ASSUMED:
            blocks[-1].append(line.show)
            yield _remark(["Assume ", scope.formula(line.show), "."]) + tag
        elif line.show == sentences.CONTRADICTION:
            yield _remark(["A contradiction. ", *reason]) + tag
        elif not _is_a_comparison(formula := scope.formula(line.show)):
            yield _remark([formula, ". ", *reason]) + tag
        else:
            assumed = r",\ ".join(_math(scope.formula(text)) for block in blocks for text in block)
            arrow = assumed and rf"{assumed} \implies "
            yield f"&{arrow}{_math(formula)} {tag}"
            yield _remark(reason, r"\qquad") + r"\notag"


def _is_a_comparison(formula: Formula) -> bool:
    """Any other line, such as that a mean is finite, is set as a sentence."""
    tree = formula.tree()
    while tree and tree.op in ("forall", "forall_in"):
        tree = tree.args[0]
    return bool(tree and tree.op in RELATIONS)


def _remark(parts: Sequence[str | Formula], indent: str = "") -> str:
    text = "".join(escape(part) if isinstance(part, str) else f"${_math(part)}$" for part in parts)
    return rf"&{indent}\text{{\parbox[t]{{0.8\linewidth}}{{\raggedright\itshape {text}}}}} "


def _math(formula: Formula) -> str:
    tree = formula.tree()
    return ascii_math(to_latex(tree, formula.beside)) if tree else rf"\texttt{{{escape(formula.source)}}}"
