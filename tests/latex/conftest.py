import pytest

from verify.claims.tex.reading import Reading
from verify.papers.checking.agenda import Agenda, vocabulary_of
from verify.papers.checking.claims import written
from verify.papers.checking.findings import check_link
from verify.papers.reading import read_paper


class Draft:
    """A source in a folder of its own. Its first line is line 1."""

    def __init__(self, folder, text, files):
        self.main = folder / "main.tex"
        for name, content in {"main.tex": text, **files}.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        self.paper = read_paper(self.main)

    def _text(self, term, link):
        return written(term, vocabulary_of(self.paper, link.unit, link.context))

    @property
    def links(self):
        """Each in the claim language, or the cause for which it was not read."""
        return [
            self._text(link.reading.term, link) if isinstance(link.reading, Reading) else f"? {link.reading}"
            for link in self.paper.links
        ]

    @property
    def places(self):
        return [(link.place.file, link.place.line) for link in self.paper.links]

    @property
    def problems(self):
        return [(error.token.file, error.token.line, str(error)) for error in self.paper.problems]

    def hypotheses(self, kind="given", number=0):
        link = self.paper.links[number]
        return [self._text(fact.term, link) for fact in link.context.hypotheses if fact.kind == kind]

    def checked(self):
        """The checks, by line."""
        agenda = Agenda(self.paper, "main.tex", self.paper.units)
        waiting = list(agenda.begin())
        while waiting:
            link, task = waiting.pop(0)
            waiting += agenda.answered(link, check_link(task, 0, 120))
        return {check.source.line: check for lemma in agenda.lemmas() for check in lemma.checks}


@pytest.fixture
def draft(tmp_path):
    return lambda text, **files: Draft(
        tmp_path, text, {k.replace("__", "/") + ".tex": v for k, v in files.items()}
    )
