"""Set up .venv in this checkout if need be, then run a command from it.

    python3 bootstrap.py verify run     # check both papers and write reports/
    python3 bootstrap.py pytest         # run the tests

It needs only Python 3.11 or later, with pip.
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")


def install() -> None:
    """Install the project with its development tools, unless this pyproject.toml has been installed."""
    wanted, stamp = (ROOT / "pyproject.toml").read_bytes(), HOME / "installed.toml"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print(f"Installing into {HOME} ...", file=sys.stderr)
    venv.create(HOME, with_pip=True)
    pip = [PROGRAMS / "python", "-m", "pip", "--disable-pip-version-check", "--quiet"]
    if subprocess.call([*pip, "install", "--editable", ".[test,lint]"], cwd=ROOT):
        sys.exit("The installation failed; pip's message is above.")
    stamp.write_bytes(wanted)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("verify needs Python 3.11 or later.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    install()
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"
    sys.exit(subprocess.call([PROGRAMS / sys.argv[1], *sys.argv[2:]]))
