"""Formulas in LaTeX: `tokens`, then `cleaning`, `grammar`, `sorts`, and `writing` in the claim language."""


def is_latex(text: object) -> bool:
    return isinstance(text, str) and ("\\" in text or text.lstrip().startswith("$"))
