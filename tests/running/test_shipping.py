from pathlib import Path

from verify.running.workers.shipping import moved, pack, unpack

FILES = {
    "paper/__init__.py": "",
    "paper/lemma.py": "import numpy, helper\nfrom . import common\nfrom paper.tools.deep import f\n",
    "paper/helper.py": "def load():\n    import later\n    return open('data.csv')",
    "paper/later.py": "not Python (",
    "paper/common.py": "from . import lemma",
    "paper/tools/deep.py": "",
    "paper/data.csv": "1,2",
}


def test_only_what_a_module_needs_is_sent(tmp_path):
    for name, text in (FILES | {"paper/private.py": "", "paper/notes.txt": "", "other.py": ""}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    files = pack(tmp_path / "paper/lemma.py")
    assert {str(Path(name).relative_to(tmp_path)) for name in files} == set(FILES)
    unpack(files, tmp_path / "elsewhere")
    assert moved(str(tmp_path / "paper/data.csv"), tmp_path / "elsewhere").read_text() == "1,2"


def test_an_installed_lemma_travels_without_the_libraries_beside_it(tmp_path):
    texts = {
        "library-1.0.dist-info/METADATA": "",
        "library.py": "",
        "paper/__init__.py": "",
        "paper/helper.py": "",
        "paper/lemma.py": "import library, paper.helper",
    }
    for name, text in texts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert set(pack(tmp_path / "paper/lemma.py")) == {
        str(tmp_path / name) for name in texts if "paper" in name
    }


def test_a_path_from_windows_keeps_its_drive_and_stays_below_the_root(tmp_path):
    assert moved(r"C:\paper\a.py", tmp_path) == tmp_path / "C/paper/a.py"
    assert moved(r"D:\paper\a.py", tmp_path) == tmp_path / "D/paper/a.py"
    assert moved(r"\\server\share\a.py", tmp_path) == tmp_path / "servershare/a.py"
