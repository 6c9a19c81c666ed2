"""import-linter keeps the papers to the public modules. Within those, each name must be in the user docs."""

import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_papers_import_only_documented_names():
    pages = (page for page in ROOT.glob("docs/*.md") if page.stem != "architecture")
    documented = set(re.findall(r"\w+", " ".join(page.read_text("utf-8") for page in pages)))
    imported = {
        alias.name
        for module in ROOT.glob("proofs_checks/**/*.py")
        for node in ast.walk(ast.parse(module.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and (node.module or "").startswith("verify")
        for alias in node.names
    }
    assert "Lemma" in imported
    assert imported - documented == set()
