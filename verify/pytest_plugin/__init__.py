"""The pytest options. Every pytest run loads this module, so the rest is imported only for --verify."""

from __future__ import annotations

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("verify", "lemma modules and claim files")
    group.addoption("--verify", action="store_true", help="Collect each check of each lemma as a test.")
    group.addoption("--verify-timeout", type=float, metavar="SECONDS", help="Time limit for each check.")
    group.addoption("--verify-seed", type=int, default=0, metavar="N", help="Seed of every random choice.")


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("verify"):
        from .collection import Lemmas

        config.pluginmanager.register(Lemmas(config))
