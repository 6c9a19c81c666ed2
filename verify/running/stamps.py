"""Tell the files that verify wrote from the user's own, and from those that the user has edited since."""

from __future__ import annotations

import hashlib
import json
import re
from contextlib import suppress

_COMMENTS = {"md": "\n[verify]: #{}\n", "latex": "% {}\n"}
_STAMP = re.compile(rb"(\[verify\]: #|<!-- |% )checksum-([0-9a-f]{16})( -->)?")
#: How version 0.1.0, which stamped nothing, began its Markdown, HTML, LaTeX and JUnit reports.
_UNSTAMPED = re.compile(
    rb"# Verification report\s+(.*\s+)?\*\*[\d,]+ results?: [\d,]+ false, [\d,]+ open, "
    rb'|(?s:<!doctype html>.*<body class="verify">\s*<header><h1>Verification report</h1>)'
    rb"|% Written by verify\. "
    rb'|<\?xml .*\s*<testsuites name="verify" '
)


def stamped(content: bytes, kind: str) -> bytes:
    """With a last line that readers do not see. `kind` is a format, or a file's suffix."""
    if kind == "json":
        return content
    return content + _COMMENTS.get(kind, "<!-- {} -->\n").format(f"checksum-{_checksum(content)}").encode()


def _checksum(content: bytes) -> str:
    """Git and editors may change white space."""
    return hashlib.sha256(content.translate(None, b" \t\r\n")).hexdigest()[:16]


def objection(content: bytes, is_json: bool = False) -> str:
    """Why a file with this content is not ours to replace, or ""."""
    if is_json:
        with suppress(ValueError, RecursionError, TypeError, KeyError):
            if content.startswith(b'{"format": ') and content[12:25] == b', "lemmas": [':
                return ""
            report = json.loads(content)
            if type(report["format"]) is int and isinstance(report["lemmas"], list):
                return ""
    elif stamp := _last_stamp(content):
        is_intact = stamp[2].decode() == _checksum(content[: stamp.start()] + content[stamp.end() :])
        return "" if is_intact else "was edited after verify wrote it"
    elif _UNSTAMPED.match(content):
        return ""
    return "was not written by verify" if content.strip() else ""


def _last_stamp(content: bytes) -> re.Match[bytes] | None:
    return _STAMP.search(content, max(content.rfind(b"checksum-") - len(b"[verify]: #"), 0))
