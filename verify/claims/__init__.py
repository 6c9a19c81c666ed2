"""The claim language: its typed tree, operators, readers and printers."""

from .claim import Claim
from .errors import ClaimError
from .expr import Expr
from .reading.plain import parse
from .reading.statement import Statement

__all__ = ["Claim", "ClaimError", "Expr", "Statement", "parse"]
