"""Put a statement into a check's record. It loads no search, so it serves outside the workers too."""

from __future__ import annotations

from dataclasses import replace

from verify.claims import Statement
from verify.records import CheckResult, ClaimText


def stating(result: CheckResult, statement: Statement) -> CheckResult:
    variables = tuple(map(str, statement.claim.variables))
    return replace(result, claim=ClaimText.from_json(statement.table), variables=variables)
