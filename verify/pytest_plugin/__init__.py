"""The pytest options. Every pytest run loads this module, so the rest is imported only for --verify."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

import pytest

_COLLECT = {"action": "store_true", "dest": "verify_lemmas"}
_OPTIONS: dict[str, dict[str, Any]] = {
    "--verify": _COLLECT | {"help": "Collect each check of each lemma as a test."},
    "--verify-lemmas": _COLLECT | {"help": "The same, for a project that has a --verify of its own."},
    "--verify-timeout": {"type": float, "metavar": "SECONDS", "help": "Time limit for each check."},
    "--verify-seed": {"type": int, "metavar": "N", "help": "Seed of every random choice."},
}


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(parser: pytest.Parser, args: list[str]) -> Generator[None]:
    """Add each option only if it was typed and the project has not taken its name."""
    yield
    typed = {argument.partition("=")[0] for argument in args}
    for name, settings in _OPTIONS.items():
        if typed & {name, "-h", "--help"} and _is_free(name, parser, args):
            parser.getgroup("verify", "lemma modules and claim files").addoption(name, **settings)


def _is_free(name: str, parser: pytest.Parser, args: list[str]) -> bool:
    try:
        return name in parser.parse_known_and_unknown_args([name, *args])[1]
    except pytest.UsageError:  # the project's option takes a value
        return False


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("verify_lemmas", False):
        from .collection import Lemmas

        config.pluginmanager.register(Lemmas(config))
