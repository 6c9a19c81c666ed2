"""The frozen results behind report.json. Imports the standard library only.

Every record has `to_json()` and a validating `from_json(data)`, which raises ReportError.
"""

from .figures import Figure, Label, Series
from .plain import InconsistentReport, ReportError
from .results import (
    FORMAT,
    ROLES,
    STATUS,
    CheckResult,
    ClaimText,
    DerivationText,
    ErratumKind,
    Finding,
    FormText,
    HintResult,
    LawText,
    LemmaResult,
    LinkText,
    Obligation,
    Place,
    ProofLine,
    Report,
    Role,
    Severity,
    Status,
    Trial,
    Verdict,
    worst_exit_code,
)

__all__ = [
    "FORMAT",
    "ROLES",
    "STATUS",
    "CheckResult",
    "ClaimText",
    "DerivationText",
    "ErratumKind",
    "Figure",
    "Finding",
    "FormText",
    "HintResult",
    "InconsistentReport",
    "Label",
    "LawText",
    "LemmaResult",
    "LinkText",
    "Obligation",
    "Place",
    "ProofLine",
    "Report",
    "ReportError",
    "Role",
    "Series",
    "Severity",
    "Status",
    "Trial",
    "Verdict",
    "worst_exit_code",
]
