"""Every example in the README and the manual runs, and prints what the page says it prints."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from verify.claims.reading.nodes import functions

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def execute(command, folder):
    environment = {**os.environ, "PYTHONUTF8": "1", "COLUMNS": "200"}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, encoding="utf-8")


def check_session(text, folder):
    """Each `$ verify` line is run, and each line under it must occur in the output; `...` skips text."""
    for entry in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
        command, *shown = entry.splitlines()
        program, *arguments = shlex.split(command)
        assert program == "verify", command
        done = execute([sys.executable, "-m", "verify", *arguments], folder)
        output = " ".join((done.stdout + done.stderr).split())
        assert "Traceback" not in output
        for piece in (piece for line in shown for piece in line.split("...")):
            assert " ".join(piece.split()) in output, command


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    script = []
    for language, text in BLOCK.findall(page.read_text("utf-8")):
        if named := re.match(r"[#%] file: (\S+)\n", text):
            (tmp_path / named[1]).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / named[1]).write_text(text[named.end() :], "utf-8")
        elif language == "python":
            script.append(text)
        elif language == "console":
            check_session(text, tmp_path)
    (tmp_path / "_examples.py").write_text("\n".join(script), "utf-8")
    done = execute([sys.executable, "_examples.py"], tmp_path)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text("utf-8"))
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", re.sub(r"`[^`]*`", "", prose)):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}


def test_each_function_of_the_language_is_described():
    pages = ("claims", "sequences", "functions", "matrices", "probability", "analysis", "lemmas")
    text = BLOCK.sub("", "".join((ROOT / "docs" / f"{page}.md").read_text() for page in pages))
    named = {word for code in re.findall("`([^`]+)`", text) for word in re.findall(r"\w+", code)}
    assert set(functions()) - named == set()
