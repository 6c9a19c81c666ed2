"""An author's own LaTeX as MathML."""

from __future__ import annotations

import re
from html import escape, unescape
from xml.etree.ElementTree import Element

from .document import printable

_TAGS = re.compile(
    r"m(ath|row|i|n|o|text|space|sub|sup|subsup|frac|sqrt|root|under|over|underover|table|tr|td|style)"
)
_ATTRIBUTES = ("stretchy", "accent", "fence", "form", "linethickness", "mathvariant", "displaystyle")
_LONGEST = 5000


def to_mathml(latex: str) -> str:
    """Empty if it cannot be typeset. Only known elements are kept, and all text stays text."""
    from latex2mathml.converter import convert_to_element

    try:
        return _markup(convert_to_element(latex)) if 0 < len(latex) <= _LONGEST else ""
    except Exception:  # its errors share no base class
        return ""


def _markup(element: Element) -> str:
    tag = element.tag if _TAGS.fullmatch(element.tag) else "mrow"
    kept = {key: value for key, value in element.attrib.items() if key in _ATTRIBUTES and value.isalnum()}
    attributes = "".join(f' {key}="{value}"' for key, value in kept.items())
    text = escape(printable(unescape(element.text or "")))
    return f"<{tag}{attributes}>{text}{''.join(map(_markup, element))}</{tag}>"
