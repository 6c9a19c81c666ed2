"""The claim language: its tree, parser, domain conditions and printers."""

from .claim import Claim
from .errors import ClaimError
from .expr import Expr
from .parser import parse

__all__ = ["Claim", "ClaimError", "Expr", "parse"]
