"""Print an expression as LaTeX that both amsmath and GitHub's Markdown accept."""

from __future__ import annotations

from collections.abc import Iterable

from .expr import Expr
from .printing.layout import typeset
from .printing.symbols import GREEK

_SIGNS = """
    ≤ le  ≥ ge  ≠ ne  ⪯ preceq  ⪰ succeq  ≺ prec  ≻ succ  ∈ in  ∼ sim  → to  ↦ mapsto  ⟹ Longrightarrow
    ⋅ cdot  × times  ¬ neg  ∀ forall  ∃ exists  ∇ nabla  ∂ partial  ∑ sum  ∏ prod  ∫ int  … dots
    ∞ infty  ⋆ star  ′ prime  ⊤ top  𝔼 mathbb{E}  ℙ mathbb{P}  ℤ mathbb{Z}  𝒩 mathcal{N}
    ‖ Vert  ⌊ lfloor  ⌋ rfloor  ⌈ lceil  ⌉ rceil  ⟨ langle  ⟩ rangle
""".split()  # noqa: SIM905
#: The command, in mathematics mode, for each character that the layout uses.
COMMANDS = {"−": "-"} | {
    sign: f"\\{name}" for sign, name in (*GREEK.items(), *zip(_SIGNS[::2], _SIGNS[1::2], strict=True))
}
_FENCES = {"||": (r"\lvert", r"\rvert"), "‖‖": (r"\lVert", r"\rVert"), "{}": (r"\lbrace", r"\rbrace")}
_FUNCTIONS = frozenset({"exp", "log", "sin", "cos", "tan"})


def to_latex(expr: Expr, beside: Iterable[str] = ()) -> str:
    """Mathematics-mode source. Variables look different from each other and from those named in `beside`."""
    return " ".join(latex_pieces(expr, beside))


def latex_pieces(expr: Expr, beside: Iterable[str] = ()) -> list[str]:
    """The same, cut wherever a line may end."""
    return typeset(expr, _Latex(), beside)


def _command(sign: str) -> str:
    return COMMANDS.get(sign, sign)


def _argument(source: str) -> str:
    return source if len(source) == 1 and source.isascii() else f"{{{source}}}"


class _Latex:
    def row(self, items: list[str]) -> str:
        return " ".join(items)

    def number(self, digits: str) -> str:
        return digits

    def letter(self, letter: str, bold: bool = False) -> str:
        return rf"\boldsymbol{{{_command(letter)}}}" if bold else _command(letter)

    def word(self, word: str, bold: bool = False) -> str:
        if bold:
            return rf"\mathbf{{{word}}}"
        return f"\\{word}" if word in _FUNCTIONS else rf"\mathrm{{{word}}}"

    def literal(self, name: str) -> str:
        escaped = name.replace("_", r"\_")
        return rf"\mathtt{{{escaped}}}"

    def operator(self, sign: str) -> str:
        return _command(sign)

    prefix = operator

    def text(self, words: str) -> str:
        return rf"\text{{ {words} }}"

    def gap(self) -> str:
        return r"\,"

    def accent(self, base: str, accent: str) -> str:
        return f"\\{accent}{{{base}}}"

    def scripts(self, base: str, below: str, above: str) -> str:
        return base + (f"_{_argument(below)}" if below else "") + (f"^{_argument(above)}" if above else "")

    def large(self, name: str, below: str, above: str) -> str:
        return self.scripts(COMMANDS.get(name, f"\\{name}"), below, above)

    def fenced(self, fences: str, inside: str, tall: bool) -> str:
        left, right = _FENCES.get(fences) or map(_command, fences)
        return rf"\left{left} {inside} \right{right}" if tall else f"{left} {inside} {right}"

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def binomial(self, top: str, bottom: str) -> str:
        return rf"\binom{{{top}}}{{{bottom}}}"

    def root(self, inside: str) -> str:
        return rf"\sqrt{{{inside}}}"

    def cases(self, rows: list[tuple[str, str]]) -> str:
        lines = r" \\ ".join(f"{value} & {condition}" for value, condition in rows)
        return rf"\left. \begin{{cases}} {lines} \end{{cases}} \right\rbrace"
