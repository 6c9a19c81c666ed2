"""`python -m verify` is the `verify` command."""

from verify.cli import main

main(prog_name="verify")
