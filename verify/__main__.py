"""`python -m verify` is the `verify` command."""

import os
import sys

if sys.path[0] in ("", os.getcwd()):  # a paper's queue.py must not stand in for Python's
    sys.path.append(sys.path.pop(0))

from verify.cli import main

main(prog_name="verify")
