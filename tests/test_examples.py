"""Every file in examples/ is proved and rechecked, unless a line `# Verdict: refuted` says otherwise."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[1] / "examples"
FILES = sorted(path for path in FOLDER.rglob("*") if path.suffix in (".py", ".toml"))


def verify(*arguments, folder):
    command = [sys.executable, "-m", "verify", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_example_has_its_verdict(path, tmp_path):
    stated = re.search(r"^# Verdict: (\w+)", path.read_text("utf-8"), re.MULTILINE)
    done = verify("run", path, "--out", "out", "--timeout", 120, "--jobs", 1, folder=tmp_path)
    report = tmp_path / "out" / "report.json"
    assert report.exists(), done.stderr
    verdicts = {lemma["verdict"] for lemma in json.loads(report.read_text("utf-8"))["lemmas"]}
    assert verdicts == {stated[1] if stated else "proved"}, done.stdout
    assert verify("recheck", report, folder=tmp_path).returncode == 0
