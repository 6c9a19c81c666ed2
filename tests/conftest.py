import pytest


@pytest.fixture(autouse=True)
def own_machine(tmp_path_factory, monkeypatch):
    """Each test has a cache of its own, and behaves alike in GitHub Actions."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
