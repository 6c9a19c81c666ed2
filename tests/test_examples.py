"""Every file in examples/ is proved and rechecked, unless a line `# Verdict: refuted` says otherwise."""

import json
import re
import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parents[1] / "examples"


def verify(*arguments, folder):
    command = [sys.executable, "-m", "verify", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")


def test_each_example_has_its_verdict(tmp_path):
    done = verify("run", FOLDER, "--out", "out", "--timeout", 120, "--jobs", 1, folder=tmp_path)
    report = tmp_path / "out" / "report.json"
    assert report.exists(), done.stderr
    lemmas = json.loads(report.read_text("utf-8"))["lemmas"]
    found = {(Path(lemma["checks"][0]["source"]["file"]).name, lemma["verdict"]) for lemma in lemmas}
    stated = {
        p.name: re.search(r"^# Verdict: (\w+)", p.read_text("utf-8"), re.M) for p in FOLDER.glob("*.toml")
    }
    assert found == {(name, line[1] if line else "proved") for name, line in stated.items()}, done.stdout
    assert verify("recheck", report, folder=tmp_path).returncode == 0
