import gc
import itertools
import signal

import pytest

_CACHES = itertools.count()

# A run in the background inherits these as ignored, and so would the programs that tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)


def pytest_collection_modifyitems(items):
    """The longest test goes first, so that no core waits for it at the end."""
    items.sort(key=lambda item: item.path.name != "test_examples.py")


def pytest_collection_finish():
    """As in a worker: the search keeps many small objects, and frequent collections slow it."""
    gc.freeze()
    gc.set_threshold(100_000, 20, 20)


@pytest.fixture(autouse=True)
def own_machine(tmp_path_factory, monkeypatch):
    """Each test has a cache of its own, and behaves alike in GitHub Actions."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.getbasetemp() / f"cache-{next(_CACHES)}"))
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
