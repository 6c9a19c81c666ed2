import json
import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner

from verify.cli import main


class Project:
    """An empty working folder, and the command line run in it."""

    def verify(self, *arguments, code=0):
        result = CliRunner().invoke(main, arguments, catch_exceptions=False)
        assert result.exit_code == code, result.output
        return result.output

    def write(self, name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(textwrap.dedent(text), "utf-8")

    def claims(self, name="claims.toml", **shows):
        tables = (f"[[claim]]\nid = {json.dumps(k)}\nshow = {json.dumps(v)}\n" for k, v in shows.items())
        self.write(name, "".join(tables))

    def module(self, name, body="", uses=()):
        """A lemma with one true statement, and then `body`."""
        head = f"from verify import Lemma\nlemma = Lemma('Title of {Path(name).stem}', uses={uses!r})\n"
        self.write(name, f"{head}lemma.statement('Square', 'x^2 >= 0')\n{textwrap.dedent(body)}")

    def report(self, folder="reports"):
        return json.loads(Path(folder, "report.json").read_text())

    def verdicts(self):
        return {lemma["id"]: lemma["verdict"] for lemma in self.report()["lemmas"]}

    def checks(self, name):
        [lemma] = (lemma for lemma in self.report()["lemmas"] if lemma["id"] == name)
        return lemma["checks"]

    def results(self, folder):
        """The report without its timings."""
        report = self.report(folder)
        for lemma in report["lemmas"]:
            for check in lemma["checks"]:
                del check["seconds"]
        return report


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project()
