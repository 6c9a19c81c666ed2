"""Plain text to a syntax tree, which has no sorts yet. `claims.reading` gives it its meaning."""

from .node import Node
from .parser import parse_syntax

__all__ = ["Node", "parse_syntax"]
