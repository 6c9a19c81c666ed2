"""The bundled papers tell the reader what their verdicts rest on."""

import inspect
import pkgutil
from importlib import import_module

import numpy as np
import pytest

from proofs_checks import continual_learning, regularization_path
from proofs_checks.continual_learning._instances import LOCAL_SEARCH
from verify.learning.continual import chain


def results(paper):
    names = [module.name for module in pkgutil.iter_modules(paper.__path__)]
    return {name: import_module(f"{paper.__name__}.{name}") for name in names if not name.startswith("_")}


INSTANCE_TESTS = {
    f"{name}.{check.test.__name__}": check
    for name, module in results(continual_learning).items()
    for check in module.lemma.checks.values()
    if check.test
}


class SearchedLocally(Exception):
    pass


def searches_locally(test, monkeypatch):
    def stop(*_):
        raise SearchedLocally

    monkeypatch.setattr(chain, "LocalStep", stop)
    try:
        list(test(*(np.random.default_rng(0) for _ in inspect.signature(test).parameters)))
    except SearchedLocally:
        return True
    return False


@pytest.mark.parametrize("name", INSTANCE_TESTS)
def test_a_local_search_is_declared_exactly_where_it_is_used(name, monkeypatch):
    check = INSTANCE_TESTS[name]
    declared = check.options.get("assuming") == LOCAL_SEARCH
    assert declared == searches_locally(check.test, monkeypatch)


def test_each_user_of_lemma_4_1_says_that_it_needs_only_the_true_case():
    users = [module for module in results(regularization_path).values() if "lemma_4_1" in module.lemma.uses]
    assert users
    assert all("nonempty D_c" in module.lemma.unaffected_by["lemma_4_1"] for module in users)
