"""Which files of a folder count as lemmas. Nothing here runs any of them."""

import os

import pytest

from verify.running.discovery.folders import Skipped
from verify.running.discovery.targets import resolve

LEMMA = "from verify import Lemma\nlemma = Lemma('L')\n"
GUARD = "if __name__ == '__main__':\n    "
HELPERS = {
    "tools/making.py": "import verify\ndef make(s):\n    verify.Lemma('L').statement('S', s)\nRATE = 2\n",
    "tools/__init__.py": "from .making import make as result, RATE\n",
}


def found(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    skipped = Skipped()
    ids = [source.id for source in resolve([str(folder)], skipped)]
    return ids, {path.name: reason for path, reason in skipped.reasons.items()}, len(skipped.files)


@pytest.mark.parametrize(
    "text",
    [
        LEMMA,
        "\ufeff" + LEMMA.replace("\n", "\r\n"),
        "import verify as v\nfirst = v.Lemma('L')",
        "from verify import Lemma as L\nfor n in range(3):\n    L(n)",
        "from tools import result\ntheorem = result('x > 0')",
        "import tools.making\ndef main():\n    tools.making.make('x > 0')\nmain()",
        "import sys\nsys.path.append('tools')\nfrom making import make\nmake('x > 0')",
        LEMMA + "def broken(",
    ],
)
def test_a_module_that_makes_lemmas_is_found_however_it_does(tmp_path, text):
    assert found(tmp_path, HELPERS | {"mine.py": text})[0] == ["mine"]


@pytest.mark.parametrize(
    "text",
    [
        "# the exploration dilemma\nopen('results.csv', 'w')",
        "'''\nfrom verify import Lemma\n'''\nprint('verify the lemma')",
        "from verify.learning import max_margin\noptimiser.step()  # as in the lemma",
        "from tools import RATE\nopen('results.csv', 'w')",
        "from nltk.corpus.reader import Lemma\nprint(Lemma)",
        "print 'Python 2 lemma'",
    ],
)
def test_a_script_is_counted_and_left_alone(tmp_path, text):
    assert found(tmp_path, HELPERS | {"a.py": "import tools\ntools.result('1 > 0')", "train.py": text}) == (
        ["a"],
        {},
        1,
    )


@pytest.mark.parametrize("marker", ["env/conda-meta/history", "env/pyvenv.cfg"])
def test_an_environment_is_not_entered(tmp_path, marker):
    files = {marker: "", "env/lib/a.py": LEMMA, "lib/site-packages/b.py": LEMMA, ".git/c.py": LEMMA}
    assert found(tmp_path, files) == ([], {}, 0)


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.py", f"from verify import Lemma\n{GUARD}Lemma('L')", "not under __main__"),
        (
            "a.py",
            f"from tools import result\ndef main():\n    result('1 > 2')\n{GUARD}main()",
            "not under __main__",
        ),
        ("a.py", "from verify import Lemma\ndef never():\n    Lemma('L')", "at its top level"),
        ("a.py", f"{LEMMA}{GUARD}lemma.statement('S', '1 > 2')", "on line 3"),
        ("a.py", "from elsewhere import make\nlemma = make('L')", "do not lead to verify"),
        ("_a.py", LEMMA, "begins with _"),
        ("_old/a.toml", "[[claim]]", "begins with _"),
        ("a.toml", "[[lemma]]\nshow = '1 > 2'", "no line [[claim]]"),
        ("main.tex", "\\begin{document}", "name it as a target"),
        ("a.ipynb", '"lemma = Lemma(1)"', "notebook"),
    ],
)
def test_what_looks_like_a_lemma_is_named(tmp_path, name, text, reason):
    assert reason in found(tmp_path, HELPERS | {name: text})[1][os.path.basename(name)]


def test_helpers_outside_the_folder_count(tmp_path):
    files = {f"paper/{name}": text for name, text in HELPERS.items()} | {"paper/__init__.py": ""}
    files |= {
        "paper/part/__init__.py": "",
        "paper/part/a.py": "from ..tools import (\n  result,\n)\nresult('1')",
    }
    found(tmp_path, files)
    assert found(tmp_path / "paper/part", {})[0] == ["paper.part.a"]


def test_running_a_lemma_under_main_is_no_cause_for_a_remark(tmp_path):
    text = f"{LEMMA}import verify\ndef main():\n    print(verify.run(lemma))\n{GUARD}main()"
    assert found(tmp_path, {"a.py": text}) == (["a"], {}, 0)


@pytest.mark.parametrize(
    "text",
    [
        "claim = [{id = 'c', show = '1 > 2'}]",
        "claim = [  # mine\n  {id = 'c', show = '1 > 2'},\n]",
        "\ufeff[[ \"claim\" ]]\nid = 'c'\nshow = '1 > 2'",
    ],
)
def test_a_claim_file_is_found_in_any_spelling(tmp_path, text):
    files = {"a.toml": text, "settings.toml": "# see [[claim]]\n[tool.x]\nnote = 'a [claim]'"}
    assert found(tmp_path, files) == (["c"], {}, 1)


def test_an_unreadable_folder_a_link_and_a_pipe_cost_nothing_else(tmp_path, monkeypatch):
    scan = os.scandir

    def scandir(path):
        if os.path.basename(path) == "locked":
            raise PermissionError(13, "Permission denied")
        return scan(path)

    monkeypatch.setattr(os, "scandir", scandir)
    os.mkfifo(tmp_path / "pipe.py")
    (tmp_path / "loop").symlink_to(tmp_path)
    ids, reasons, _ = found(tmp_path, {"a.py": LEMMA, "locked/b.py": LEMMA})
    assert (ids, reasons) == (["a"], {"locked": "it cannot be read: Permission denied"})
