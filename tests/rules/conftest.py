import pytest


@pytest.fixture(autouse=True)
def no_suggestions(monkeypatch):
    """Looking for changes that would give a plan takes many solves, which these tests have no use for."""
    monkeypatch.setattr("llmp.conversation.suggesting.MAX_SECONDS", 0)
