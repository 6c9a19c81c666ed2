"""A digest of all that a check says, for a check that is only data."""

from __future__ import annotations

import hashlib
import io
import pickle
from types import FunctionType
from typing import Any

from verify.lemmas.lemma import Check, Lemma


def fingerprint(check: Check) -> str:
    """Empty if the check holds code, or an object of a kind that might."""
    if check.test:
        return ""
    text = io.BytesIO()
    try:
        _DataPickler(text, check).dump(check)
    except Exception:
        return ""
    return hashlib.sha256(text.getvalue()).hexdigest()


class _DataPickler(pickle.Pickler):
    """It leaves out where things were written. Another check is only named: what it says is a premise."""

    def __init__(self, file: io.BytesIO, check: Check) -> None:
        super().__init__(file)
        self._check = check

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Check) and value is not self._check:
            return tuple, ((Check, value.id, value.lemma is self._check.lemma),)
        if isinstance(value, Lemma | Check):
            return dict, (), {k: v for k, v in vars(value).items() if k not in ("checks", "file", "line")}
        owner = value if isinstance(value, type | FunctionType) else type(value)
        if owner.__module__.partition(".")[0] not in _DATA:
            raise pickle.PicklingError
        return NotImplemented


_DATA = (
    "builtins",
    "copyreg",
    "collections",
    "decimal",
    "fractions",
    "flint",
    "mpmath",
    "numpy",
    "sympy",
    "verify",
)
